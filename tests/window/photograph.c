/* Takes pictures of the real window, for the contact sheets and the docs.
 *
 *   photograph WIDTHxHEIGHT STEP...
 *
 * A step is a kernel to open (KERNEL.cu, or a built-in's name), a named action ("view.page::tiles"), a field
 * to type into ("blockDim.x=8"), a label in the picture to click ("@2,1"), or a picture to save (FILE.png).
 */
#include "tests/window/driver.h"

#include "gpu/jobs/library.h"
#include "ui/render/scene-cairo.h"
#include "ui/views/base/view.h"
#include "ui/widgets/common/panel.h"

#define LAST_TOUCHES_MS 250

static void
open_kernel (WgWindow *window, const char *kernel)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = wg_library_resolve (kernel, &error);
  g_assert_no_error (error);
  wg_window_open (window, file);
}

static void
click_label (WgWindow *window, const char *text)
{
  WgViewState view = *wg_playback_get_view (wg_window_get_playback (window));
  const WgLabel *label = driver_find_label (window, text);

  g_assert_nonnull (label);
  wg_view_click (wg_playback_get_stage (wg_window_get_playback (window)), &view,
                 wg_scene_area_get_scene (driver_get_area (window)), label->at);
  wg_playback_jump (wg_window_get_playback (window), &view);
}

static void
save_picture (WgWindow *window, const char *path)
{
  /* The source scrolls, and a chart loads, a moment after the playback has settled. */
  driver_settle (window);
  driver_wait_ms (LAST_TOUCHES_MS);
  driver_settle (window);
  g_autoptr (cairo_surface_t) image =
      driver_photograph (adw_application_window_get_content (ADW_APPLICATION_WINDOW (window)));

  /* The background is the window's, not its content's. */
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  cairo_t *cr = cairo_create (image);
  cairo_set_operator (cr, CAIRO_OPERATOR_DEST_OVER);
  wg_cairo_set_colour (cr, dark ? 0xFF242424 : 0xFFFAFAFA);
  cairo_paint (cr);
  cairo_destroy (cr);
  g_assert_cmpint (cairo_surface_write_to_png (image, path), ==, CAIRO_STATUS_SUCCESS);
}

static void
take_step (WgWindow *window, const char *step)
{
  g_auto (GStrv) field = g_strsplit (step, "=", 2);

  if (g_str_has_suffix (step, ".png"))
    save_picture (window, step);
  else if (step[0] == '@')
    click_label (window, step + 1);
  else if (g_str_has_prefix (step, "canvas."))
    g_assert_true (wg_widget_activate_detailed (GTK_WIDGET (driver_get_area (window)), step));
  else if (g_str_has_prefix (step, "timing."))
    g_assert_true (wg_widget_activate_detailed (driver_find (window, "WgTimingPage"), step));
  else if (field[1] != NULL)
    driver_type (window, field[0], field[1]);
  else if (g_regex_match_simple ("^(win|launch|view|play)\\.", step, 0, 0))
    driver_activate (window, step);
  else
    open_kernel (window, step);
  WAIT_UNTIL (wg_playback_is_settled (wg_window_get_playback (window)));
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) sides = g_strsplit (argc > 1 ? argv[1] : "", "x", 2);
  if (g_strv_length (sides) != 2 || !driver_init ()) {
    g_printerr ("Usage, on a display: photograph WIDTHxHEIGHT STEP...\n");
    return 2;
  }

  /* As on GNOME. */
  g_object_set (gtk_settings_get_default (), "gtk-font-name", "Cantarell 11", "gtk-decoration-layout",
                ":close", NULL);
  WgWindow *window = wg_window_new (NULL);
  gtk_window_set_default_size (GTK_WINDOW (window), (int32_t) g_ascii_strtoll (sides[0], NULL, 10),
                               (int32_t) g_ascii_strtoll (sides[1], NULL, 10));
  gtk_window_present (GTK_WINDOW (window));
  driver_wait_for_frame (GTK_WIDGET (window));

  for (int32_t i = 2; i < argc; i++)
    take_step (window, argv[i]);
  driver_close (window);
  driver_finish ();
  return 0;
}
