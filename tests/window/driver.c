/* Drives the real window, and reads back what it shows. */
#include "tests/window/driver.h"

#include "gpu/jobs/library.h"
#include "tests/support/support.h"
#include "ui/base/task.h"
#include "ui/render/renderer.h"

#include <epoxy/gl.h>

/* Ample for a sanitized build on a busy machine. */
#define DEADLINE_S 180

struct DriverDeadline {
  guint source;
};

/* A run that switches desktop GL off is meant to try OpenGL ES, and would prove nothing if it fell back to
 * cairo. */
static void
assert_gles_if_asked (void)
{
  const char *disabled = g_getenv ("GDK_DISABLE");
  if (disabled == NULL || strstr (disabled, "gl-api") == NULL)
    return;

  g_autoptr (GError) error = NULL;
  g_autoptr (GdkGLContext) context = gdk_display_create_gl_context (gdk_display_get_default (), &error);
  g_assert_no_error (error);
  gdk_gl_context_realize (context, &error);
  g_assert_no_error (error);
  gdk_gl_context_make_current (context);
  g_assert_true (g_str_has_prefix ((const char *) glGetString (GL_VERSION), "OpenGL ES"));
  gdk_gl_context_clear_current ();
}

gboolean
driver_init (void)
{
  /* Tests run side by side, and must not share GTK's list of recent files with each other or with the user.
   */
  g_autofree char *data = wg_test_scratch_path ("data");
  g_setenv ("XDG_DATA_HOME", data, TRUE);
  if (!gtk_init_check ())
    return FALSE;

  assert_gles_if_asked ();
  adw_init ();
  driver_set_animations (FALSE);
  wg_renderer_choose (gdk_display_get_default ());
  /* GTK 4.8 leaks a date each time it looks for recent files that have grown too old. */
  g_object_set (gtk_settings_get_default (), "gtk-recent-files-max-age", -1, NULL);
  return TRUE;
}

void
driver_finish (void)
{
  g_assert_true (wg_task_wait_for_all (DEADLINE_S));
}

static void
on_deadline (void *what)
{
  g_error ("Still waiting after %d s at %s", DEADLINE_S, (const char *) what);
}

DriverDeadline *
driver_deadline_new (const char *what)
{
  DriverDeadline *self = g_new (DriverDeadline, 1);
  self->source = g_timeout_add_once (DEADLINE_S * 1000, on_deadline, (void *) what);
  return self;
}

void
driver_deadline_free (DriverDeadline *self)
{
  g_source_remove (self->source);
  g_free (self);
}

int32_t
driver_skip_all (void)
{
  puts ("1..0 # SKIP there is no display, and Xvfb is not installed");
  return 0;
}

int32_t
driver_run_tests (void)
{
  int32_t status = g_test_run ();
  driver_finish ();
  return status;
}

void
driver_set_animations (gboolean enabled)
{
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", enabled, NULL);
}

static void
raise_flag (void *flag)
{
  *(gboolean *) flag = TRUE;
}

void
driver_wait_ms (uint32_t milliseconds)
{
  gboolean over = FALSE;
  g_timeout_add_once (milliseconds, raise_flag, &over);
  WAIT_UNTIL (over);
}

void
driver_wait_for_frame (GtkWidget *widget)
{
  WAIT_UNTIL (gtk_widget_get_mapped (GTK_WIDGET (gtk_widget_get_root (widget))));

  gboolean painted = FALSE;
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (gtk_widget_get_root (widget)));
  gulong handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (raise_flag), &painted);
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  WAIT_UNTIL (painted);
  g_signal_handler_disconnect (clock, handler);
}

GFile *
driver_find_kernel (const char *kernel)
{
  if (strchr (kernel, '/') == NULL)
    return wg_library_get_file (kernel);
  return g_file_new_build_filename (g_getenv ("G_TEST_SRCDIR"), kernel, NULL);
}

WgWindow *
driver_present (const char *kernel, WgEngineKind engine)
{
  WgWindow *window = wg_window_new (NULL);
  g_autoptr (GFile) file = driver_find_kernel (kernel);

  wg_document_set_setup (wg_window_get_document (window), &(WgSetup){ .file = file, .engine = engine });
  gtk_window_set_default_size (GTK_WINDOW (window), 1280, 800);
  g_main_context_iteration (NULL, FALSE);
  gtk_window_present (GTK_WINDOW (window));
  return window;
}

WgWindow *
driver_open (const char *kernel)
{
  WgWindow *window = driver_present (kernel, WG_ENGINE_SIMULATOR);
  driver_settle (window);
  return window;
}

/* Another kernel's picture fades to nothing, and GTK does not draw it again to let it catch up. */
static gboolean
picture_is_behind (WgWindow *window)
{
  const WgRunStatus *status = wg_run_controller_get_status (wg_window_get_runs (window));
  return !(status->unrelated && status->faded) && wg_scene_area_is_behind (driver_get_area (window));
}

void
driver_settle (WgWindow *window)
{
  /* Text is brought up to date ten times a second. */
  const uint32_t text_delay_ms = 120;

  do {
    WAIT_UNTIL (wg_playback_is_settled (wg_window_get_playback (window)) && !picture_is_behind (window));
    driver_wait_ms (text_delay_ms);
    driver_wait_for_frame (GTK_WIDGET (window));
  } while (!wg_playback_is_settled (wg_window_get_playback (window)) || picture_is_behind (window));
}

void
driver_close (WgWindow *window)
{
  gtk_window_destroy (GTK_WINDOW (window));
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

void
driver_activate (WgWindow *window, const char *detailed_action)
{
  g_assert_true (wg_widget_activate_detailed (GTK_WIDGET (window), detailed_action));
}

void
driver_type (WgWindow *window, const char *field, const char *text)
{
  GtkWidget *entry = driver_find (window, field);
  g_assert_nonnull (entry);
  gtk_editable_set_text (GTK_EDITABLE (entry), text);
  g_signal_emit_by_name (entry, "activate");
}

gboolean
driver_rerun_unless_faded (WgWindow *window, GtkWidget *widget)
{
  if (gtk_widget_has_css_class (widget, "faded"))
    return TRUE;

  driver_activate (window, "launch.run");
  return FALSE;
}

GtkWidget *
driver_find (void *root, const char *name)
{
  if (g_str_equal (gtk_widget_get_name (root), name) ||
      g_strcmp0 (gtk_buildable_get_buildable_id (root), name) == 0)
    return root;

  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = driver_find (child, name);
  return found;
}

WgSceneArea *
driver_get_area (WgWindow *window)
{
  return wg_canvas_get_area (WG_CANVAS (driver_find (window, "WgCanvas")));
}

static char *
read_text (GtkWidget *widget)
{
  char *text = NULL;
  if (GTK_IS_LABEL (widget))
    text = g_strdup (gtk_label_get_text (GTK_LABEL (widget)));
  else if (GTK_IS_INSCRIPTION (widget))
    g_object_get (widget, "text", &text, NULL);
  else if (GTK_IS_TEXT_VIEW (widget))
    g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), "text", &text, NULL);
  return text;
}

gboolean
driver_shows (void *root, const char *text)
{
  if (!gtk_widget_get_mapped (root))
    return FALSE;

  g_autofree char *own = read_text (root);
  gboolean found = own != NULL && strstr (own, text) != NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && !found;
       child = gtk_widget_get_next_sibling (child))
    found = driver_shows (child, text);
  return found;
}

const WgLabel *
driver_find_label (WgWindow *window, const char *text)
{
  const GArray *items = wg_scene_area_get_scene (driver_get_area (window))->items;
  for (uint32_t i = 0; i < items->len; i++) {
    const WgItem *item = &g_array_index (items, WgItem, i);
    if (item->kind == WG_ITEM_LABEL && g_str_equal (item->label.text, text))
      return &item->label;
  }
  return NULL;
}

/* NULL between a request to draw the widget again and the frame that does so. */
static GskRenderNode *
take_drawing (GtkWidget *widget)
{
  float scale = (float) gtk_widget_get_scale_factor (widget);
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (widget);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  gtk_snapshot_scale (snapshot, scale, scale);
  gdk_paintable_snapshot (paintable, snapshot, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  return gtk_snapshot_free_to_node (snapshot);
}

GskRenderNode *
driver_wait_for_drawing (GtkWidget *widget)
{
  GskRenderNode *node = NULL;
  WAIT_UNTIL (node != NULL || (node = take_drawing (widget)) != NULL);
  return node;
}

cairo_surface_t *
driver_photograph (GtkWidget *widget)
{
  g_autoptr (GskRenderNode) node = driver_wait_for_drawing (widget);
  int32_t scale = gtk_widget_get_scale_factor (widget);
  int32_t width = gtk_widget_get_width (widget);
  int32_t height = gtk_widget_get_height (widget);

  GskRenderer *renderer = gtk_native_get_renderer (gtk_widget_get_native (widget));
  g_autoptr (GdkTexture) texture = gsk_renderer_render_texture (
      renderer, node, &GRAPHENE_RECT_INIT (0, 0, (float) (width * scale), (float) (height * scale)));

  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);
  gdk_texture_download (texture, cairo_image_surface_get_data (image),
                        (size_t) cairo_image_surface_get_stride (image));
  cairo_surface_mark_dirty (image);
  return image;
}

gboolean
driver_needs_xdotool (void)
{
  g_autofree char *xdotool = g_find_program_in_path ("xdotool");
  if (xdotool != NULL && g_getenv ("WARPGLASS_OWN_DISPLAY") != NULL)
    return TRUE;

  g_test_skip ("this needs xdotool and Xvfb");
  return FALSE;
}

void
driver_xdotool (WgWindow *window, const char *arguments)
{
  g_autofree char *command = g_strconcat ("xdotool ", arguments, NULL);
  g_assert_true (g_spawn_command_line_sync (command, NULL, NULL, NULL, NULL));
  driver_settle (window);
}
