/* A click anywhere in the gutter sets or clears a breakpoint, and a right click asks for its condition. */
#include "ui/widgets/editor/debug-gutter.h"

#include "ui/state/debugger.h"

#include <glib/gi18n.h>

#define WIDTH 18
#define DOT_RADIUS 5.0
/* The first 6 pixels belong to the handle of the pane beside the source. */
#define DOT_X 12.0

struct _WgDebugGutter {
  GtkSourceGutterRenderer parent_instance;

  WgPlayback *playback;
  WgFileGetter get_file;
  void *user_data;

  GtkPopover *popover;
  GtkEditable *condition;
  GtkLabel *problem;
  WgLocation edited; /* whose condition the popover has */
};

G_DEFINE_FINAL_TYPE (WgDebugGutter, wg_debug_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static GtkTextView *
get_view (WgDebugGutter *self)
{
  return GTK_TEXT_VIEW (gtk_source_gutter_renderer_get_view (GTK_SOURCE_GUTTER_RENDERER (self)));
}

/* @line counts from 0, as GTK's do. */
static WgLocation
locate (WgDebugGutter *self, int32_t line)
{
  const char *file = self->get_file (GTK_SOURCE_VIEW (get_view (self)), self->user_data);
  return file != NULL ? wg_location_make (file, (uint32_t) line + 1) : WG_NOWHERE;
}

static WgLocation
locate_height (WgDebugGutter *self, double y)
{
  GtkTextIter iter;
  int32_t buffer_y = 0, top = 0, height = 0;

  gtk_text_view_window_to_buffer_coords (get_view (self), GTK_TEXT_WINDOW_LEFT, 0, (int32_t) y, NULL,
                                         &buffer_y);
  gtk_text_view_get_line_at_y (get_view (self), &iter, buffer_y, NULL);
  gtk_text_view_get_line_yrange (get_view (self), &iter, &top, &height);
  return buffer_y < top + height ? locate (self, gtk_text_iter_get_line (&iter)) : WG_NOWHERE;
}

/* One with a condition is a ring. */
static void
wg_debug_gutter_snapshot_line (GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                               GtkSourceGutterLines *lines, guint line)
{
  WgDebugGutter *self = WG_DEBUG_GUTTER (renderer);
  const WgBreakpoint *breakpoint =
      wg_debugger_find_breakpoint (wg_debugger_get (self->playback), locate (self, (int32_t) line));
  int32_t y = 0, height = 0;
  if (breakpoint == NULL)
    return;

  /* What replaces it in a current GtkSourceView is missing from 5.6. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gtk_source_gutter_lines_get_line_yrange (lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_FIRST, &y,
                                           &height);
  G_GNUC_END_IGNORE_DEPRECATIONS
  cairo_t *cairo =
      gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, (float) y, WIDTH, (float) height));
  cairo_set_source_rgb (cairo, 0.85, 0.2, 0.25);
  cairo_set_line_width (cairo, DOT_RADIUS / 2);
  cairo_arc (cairo, DOT_X, y + height / 2.0, breakpoint->condition != NULL ? 0.8 * DOT_RADIUS : DOT_RADIUS, 0,
             2 * G_PI);
  if (breakpoint->condition != NULL)
    cairo_stroke (cairo);
  else
    cairo_fill (cairo);
  cairo_destroy (cairo);
}

/* So that the next key steps, and is not typed into the source. */
static void
focus_picture (WgDebugGutter *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-picture", NULL);
}

static void
on_condition_entered (WgDebugGutter *self)
{
  g_autoptr (GError) error = NULL;

  if (wg_debugger_set_breakpoint (wg_debugger_get (self->playback), self->edited,
                                  gtk_editable_get_text (self->condition), &error))
    gtk_popover_popdown (self->popover);
  else
    gtk_label_set_text (self->problem, error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), error != NULL);
}

static void
on_pressed (WgDebugGutter *self, int n_presses G_GNUC_UNUSED, double x G_GNUC_UNUSED, double y,
            GtkGesture *click)
{
  WgDebugger *debugger = wg_debugger_get (self->playback);
  WgLocation location = locate_height (self, y);
  const WgBreakpoint *breakpoint = wg_debugger_find_breakpoint (debugger, location);

  if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    return;

  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  focus_picture (self);
  if (location.line == 0)
    return;
  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (click)) != GDK_BUTTON_SECONDARY) {
    wg_debugger_toggle_breakpoint (debugger, location);
    return;
  }

  self->edited = location;
  gtk_editable_set_text (self->condition,
                         breakpoint != NULL && breakpoint->condition != NULL ? breakpoint->condition : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), FALSE);
  gtk_popover_set_pointing_to (self->popover, &(GdkRectangle){ (int32_t) DOT_X, (int32_t) y, 1, 1 });
  gtk_popover_popup (self->popover);
}

static gboolean
wg_debug_gutter_query_tooltip (GtkWidget *widget, int x G_GNUC_UNUSED, int y, gboolean from_keyboard,
                               GtkTooltip *tooltip)
{
  WgDebugGutter *self = WG_DEBUG_GUTTER (widget);
  const WgBreakpoint *breakpoint =
      wg_debugger_find_breakpoint (wg_debugger_get (self->playback), locate_height (self, y));

  gtk_tooltip_set_text (tooltip, breakpoint != NULL && breakpoint->condition != NULL
                                     ? breakpoint->condition
                                     : _ ("Click for a breakpoint, or right-click for one with a condition"));
  return !from_keyboard;
}

/* Names */

static gboolean
is_in_name (gunichar character)
{
  return character == '_' || g_unichar_isalnum (character);
}

/* NULL if @iter is in no name, or in a member's. */
static char *
read_name (const GtkTextIter *iter)
{
  GtkTextIter start = *iter, end = *iter, before = *iter;

  while (is_in_name (gtk_text_iter_get_char (&end)))
    gtk_text_iter_forward_char (&end);
  while (gtk_text_iter_backward_char (&before) && is_in_name (gtk_text_iter_get_char (&before)))
    start = before;
  return gtk_text_iter_equal (iter, &end) || gtk_text_iter_get_char (&before) == '.'
             ? NULL
             : gtk_text_iter_get_text (&start, &end);
}

static gboolean
on_view_tooltip (WgDebugGutter *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  const WgStage *stage = wg_playback_get_stage (self->playback);
  GtkTextView *view = get_view (self);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter iter;
  if (stage == NULL || !gtk_widget_get_visible (GTK_WIDGET (self)))
    return FALSE;

  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_WIDGET, x, y, &x, &y);
  if (from_keyboard)
    gtk_text_buffer_get_iter_at_mark (buffer, &iter, gtk_text_buffer_get_insert (buffer));
  else if (!gtk_text_view_get_iter_at_position (view, &iter, NULL, x, y))
    return FALSE;

  g_autofree char *name = read_name (&iter);
  g_autofree char *text =
      name != NULL ? wg_lanes_view_explain_name (stage, wg_playback_get_view (self->playback), name,
                                                 locate (self, gtk_text_iter_get_line (&iter)))
                   : NULL;
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

/* Edits. Replacing the whole text, as opening a file does, is none. */

static void
on_inserting (WgDebugGutter *self, GtkTextIter *where, const char *text, int length, GtkTextBuffer *buffer)
{
  int32_t count = 0;

  for (int32_t i = 0; i < length; i++)
    count += text[i] == '\n';
  if (count > 0 && gtk_text_buffer_get_char_count (buffer) > 0)
    wg_debugger_shift_lines (
        wg_debugger_get (self->playback),
        locate (self, gtk_text_iter_get_line (where) + !gtk_text_iter_starts_line (where)), count);
}

static void
on_deleting (WgDebugGutter *self, GtkTextIter *start, GtkTextIter *end)
{
  int32_t count = gtk_text_iter_get_line (end) - gtk_text_iter_get_line (start);

  if (count > 0 && (!gtk_text_iter_is_start (start) || !gtk_text_iter_is_end (end)))
    wg_debugger_shift_lines (
        wg_debugger_get (self->playback),
        locate (self, gtk_text_iter_get_line (start) + !gtk_text_iter_starts_line (start)), -count);
}

/* The object */

static void
follow_page (WgDebugGutter *self)
{
  gboolean shows_lanes = wg_playback_get_page (self->playback) == WG_LANES_PAGE;

  gtk_widget_set_visible (GTK_WIDGET (self), shows_lanes);
  if (get_view (self) != NULL)
    wg_code_view_set_stepping (WG_CODE_VIEW (get_view (self)), shows_lanes);
}

static void
wg_debug_gutter_dispose (GObject *object)
{
  WgDebugGutter *self = WG_DEBUG_GUTTER (object);

  if (self->popover != NULL)
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->popover)));
  G_OBJECT_CLASS (wg_debug_gutter_parent_class)->dispose (object);
}

static void
wg_debug_gutter_size_allocate (GtkWidget *widget, int width G_GNUC_UNUSED, int height G_GNUC_UNUSED,
                               int baseline G_GNUC_UNUSED)
{
  gtk_popover_present (WG_DEBUG_GUTTER (widget)->popover);
}

static void
wg_debug_gutter_class_init (WgDebugGutterClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wg_debug_gutter_dispose;
  widget_class->query_tooltip = wg_debug_gutter_query_tooltip;
  widget_class->size_allocate = wg_debug_gutter_size_allocate;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (class)->snapshot_line = wg_debug_gutter_snapshot_line;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/breakpoint-gutter.ui");
  gtk_widget_class_bind_template_child (widget_class, WgDebugGutter, popover);
  gtk_widget_class_bind_template_child (widget_class, WgDebugGutter, condition);
  gtk_widget_class_bind_template_child (widget_class, WgDebugGutter, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_condition_entered);
  gtk_widget_class_bind_template_callback (widget_class, focus_picture);
}

static void
wg_debug_gutter_init (WgDebugGutter *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, -1);
}

/* The line numbers and the marks of problems take these clicks too. */
static void
watch_clicks (WgDebugGutter *self, GtkSourceGutter *gutter)
{
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect_object (click, "pressed", G_CALLBACK (on_pressed), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (GTK_WIDGET (gutter), GTK_EVENT_CONTROLLER (click));
}

void
wg_debug_gutter_attach (WgCodeView *view, WgPlayback *playback, WgFileGetter get_file, void *user_data)
{
  WgDebugGutter *self = g_object_new (WG_TYPE_DEBUG_GUTTER, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  GtkSourceGutter *gutter = gtk_source_view_get_gutter (GTK_SOURCE_VIEW (view), GTK_TEXT_WINDOW_LEFT);

  self->playback = playback;
  self->get_file = get_file;
  self->user_data = user_data;
  gtk_source_gutter_insert (gutter, GTK_SOURCE_GUTTER_RENDERER (self),
                            GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 3);
  watch_clicks (self, gutter);
  g_signal_connect_object (playback, "changed", G_CALLBACK (follow_page), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (wg_debugger_get (playback), "changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "query-tooltip", G_CALLBACK (on_view_tooltip), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "insert-text", G_CALLBACK (on_inserting), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "delete-range", G_CALLBACK (on_deleting), self, G_CONNECT_SWAPPED);
  follow_page (self);
}
