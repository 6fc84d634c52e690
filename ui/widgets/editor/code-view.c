/* Code whose lines can be tinted, and can carry a figure in the gutter and a tooltip. */
#include "ui/widgets/editor/code-view.h"

#include "ui/base/object.h"
#include "ui/widgets/editor/cost-gutter.h"
#include "ui/widgets/editor/indent.h"
#include "ui/widgets/editor/legible-ink.h"

#include <adwaita.h>

#define REVEAL_MARGIN 0.2
#define INDENT_COLUMNS 2
#define HIGHLIGHT_REACH_LINES 300
#define HANGING_INDENT_PIXELS 28

typedef struct {
  GString *tooltip;
  char *figure;
  WgTint problem; /* WG_TINT_RELATED if there is none */
} LineNote;

struct _WgCodeView {
  GtkSourceView parent_instance;

  GtkTextTag *tints[WG_N_TINTS];
  GtkTextMark *revealed;
  gboolean has_revealed;
  GtkSourceGutterRenderer *figures;
  WgCostGutter *costs;
  GHashTable *notes; /* from a line to its LineNote */
  WgValueBadges *badges;
  GtkEventController *reading_keys;
  guint layout_source;
  double scroll_range; /* as last seen: GTK also reports changes that are none */
  gboolean dark;
  double pointer_x;
  double pointer_y;
  gboolean is_stepping;
  gboolean has_begun_edit;
};

G_DEFINE_FINAL_TYPE (WgCodeView, wg_code_view, GTK_SOURCE_TYPE_VIEW)

static const struct {
  const char *background[2]; /* light, dark */
  const char *ink[2];
  const char *sign; /* so that no meaning rests on colour alone */
} looks[WG_N_TINTS] = {
  [WG_TINT_RELATED] = { { "#fdf7cf", "#322f20" }, { "#77767b", "#9a9996" }, "" },
  [WG_TINT_ADVICE] = { { "#fdeedd", "#42321f" }, { "#9c5a00", "#f8c76d" }, "▲" },
  [WG_TINT_ERROR] = { { "#fbdcdc", "#52252a" }, { "#c01c28", "#ff7b63" }, "✖" },
  [WG_TINT_CURRENT] = { { "#fcf1a4", "#453d12" } },
};

static GtkTextBuffer *
buffer_of (WgCodeView *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static gboolean
find_line (WgCodeView *self, uint32_t line, GtkTextIter *start)
{
  return line > 0 && line <= INT32_MAX &&
         gtk_text_buffer_get_iter_at_line (buffer_of (self), start, (int32_t) line - 1);
}

static void
set_language (WgCodeView *self, const char *language)
{
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (buffer_of (self)),
                                  gtk_source_language_manager_get_language (languages, language));
}

gboolean
wg_code_view_set_code (WgCodeView *self, const char *language, const char *text)
{
  g_autofree char *shown = NULL;
  g_object_get (buffer_of (self), "text", &shown, NULL);
  if (g_str_equal (shown, text))
    return FALSE;

  set_language (self, language);
  gtk_text_buffer_set_text (buffer_of (self), text, -1);

  GtkTextIter start;
  gtk_text_buffer_get_start_iter (buffer_of (self), &start);
  gtk_text_buffer_place_cursor (buffer_of (self), &start);
  return TRUE;
}

void
wg_code_view_set_stepping (WgCodeView *self, gboolean is_stepping)
{
  if (self->is_stepping != is_stepping)
    self->has_begun_edit = FALSE;
  self->is_stepping = is_stepping;
}

gboolean
wg_code_view_is_typing (WgCodeView *self)
{
  return gtk_text_view_get_editable (GTK_TEXT_VIEW (self)) && gtk_widget_is_focus (GTK_WIDGET (self)) &&
         (!self->is_stepping || self->has_begun_edit);
}

void
wg_code_view_tint (WgCodeView *self, uint32_t line, WgTint tint)
{
  GtkTextIter start;
  if (!find_line (self, line, &start) || gtk_text_iter_ends_line (&start))
    return;

  /* GTK 4.8 carries the style at a line's end over to the next line that it lays out, wherever that is. */
  GtkTextIter end = start;
  gtk_text_iter_forward_to_line_end (&end);
  gtk_text_buffer_apply_tag (buffer_of (self), self->tints[tint], &start, &end);
}

void
wg_code_view_clear_tint (WgCodeView *self, WgTint tint)
{
  GtkTextIter start;
  GtkTextIter end;
  gtk_text_buffer_get_bounds (buffer_of (self), &start, &end);
  gtk_text_buffer_remove_tag (buffer_of (self), self->tints[tint], &start, &end);
}

static gboolean
is_in_sight (WgCodeView *self, const GtkTextIter *line)
{
  GdkRectangle visible;
  int32_t top;
  int32_t height;
  gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (self), &visible);
  gtk_text_view_get_line_yrange (GTK_TEXT_VIEW (self), line, &top, &height);
  return height > 0 && top >= visible.y && top + height <= visible.y + visible.height;
}

static gboolean
has_cursor (WgCodeView *self, const GtkTextIter *line)
{
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (buffer_of (self), &cursor, gtk_text_buffer_get_insert (buffer_of (self)));
  return gtk_widget_is_focus (GTK_WIDGET (self)) &&
         gtk_text_iter_get_line (&cursor) == gtk_text_iter_get_line (line);
}

/* The text must hold still for someone who is typing in another line. */
static void
scroll_to_revealed (WgCodeView *self, gboolean is_measured)
{
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_mark (buffer_of (self), &start, self->revealed);
  /* A tab that has never been shown has no height yet, and would put the line at its very top. */
  if (gtk_widget_get_height (GTK_WIDGET (self)) == 0 ||
      (wg_code_view_is_typing (self) && !has_cursor (self, &start)))
    return;

  /* Nor may it move under a pointer that has just clicked the line. It is still asked to scroll, by nothing,
   * since that replaces an earlier scroll that may be waiting. */
  double margin = has_cursor (self, &start) && is_in_sight (self, &start) ? 0 : REVEAL_MARGIN;

  /* A scroll to a mark waits while any line is unmeasured, and is forgotten if those on screen already have
   * been. One to an iterator is done at once, by the heights known so far. */
  if (is_measured)
    gtk_text_view_scroll_to_iter (GTK_TEXT_VIEW (self), &start, margin, FALSE, 0, 0);
  gtk_text_view_scroll_to_mark (GTK_TEXT_VIEW (self), self->revealed, margin, FALSE, 0, 0);
  /* Without a new layout, GTK may still scroll by the height of the previous text. */
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static gboolean
scroll_again (void *data)
{
  WgCodeView *self = data;
  self->layout_source = 0;
  scroll_to_revealed (self, TRUE);
  return G_SOURCE_REMOVE;
}

static void
queue_scroll (WgCodeView *self)
{
  if (self->layout_source == 0 && gtk_widget_get_root (GTK_WIDGET (self)) != NULL)
    self->layout_source = g_idle_add_full (G_PRIORITY_DEFAULT, scroll_again, self, NULL);
}

/* A scroll that is asked for before the lines have been measured falls short, and so does one for another
 * size of the view. This is called within a layout, where it cannot be done again at once. */
static void
on_height_changed (WgCodeView *self, GtkAdjustment *scroll)
{
  double range = gtk_adjustment_get_upper (scroll) - gtk_adjustment_get_page_size (scroll);
  if (range == self->scroll_range)
    return;

  self->scroll_range = range;
  if (self->has_revealed)
    queue_scroll (self);
}

static void
watch_height (WgCodeView *self)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self));
  if (scroll != NULL)
    g_signal_connect_object (scroll, "changed", G_CALLBACK (on_height_changed), self, G_CONNECT_SWAPPED);
}

void
wg_code_view_reveal (WgCodeView *self, uint32_t line)
{
  GtkTextIter start;
  if (!find_line (self, line, &start))
    return;

  self->has_revealed = TRUE;
  gtk_text_buffer_move_mark (buffer_of (self), self->revealed, &start);
  scroll_to_revealed (self, FALSE);
  /* If the text has its final height already, nothing else would make up for a scroll that GTK forgets. */
  if (self->scroll_range > 0)
    queue_scroll (self);
}

/* GtkSourceView would colour new text while it draws it. That can wrap a line anew, and move the scrollbar in
 * the middle of a frame, which GTK warns of. */
static void
highlight_before_drawing (WgCodeView *self)
{
  GdkRectangle visible;
  GtkTextIter start;
  GtkTextIter end;
  gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (self), &visible);
  gtk_text_view_get_line_at_y (GTK_TEXT_VIEW (self), &start, visible.y, NULL);
  end = start;
  gtk_text_iter_backward_lines (&start, HIGHLIGHT_REACH_LINES);
  gtk_text_iter_forward_lines (&end, HIGHLIGHT_REACH_LINES);
  gtk_source_buffer_ensure_highlight (GTK_SOURCE_BUFFER (buffer_of (self)), &start, &end);
}

/* While a scroll is animated, GTK does not tell the scrollbar of a new height, nor does it afterwards.
 * Setting the value ends the animation, and on_height_changed() starts another. */
static void
interrupt_scroll (WgCodeView *self, int32_t height)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self));
  if (scroll != NULL && gtk_adjustment_get_page_size (scroll) != height)
    gtk_adjustment_set_value (scroll, gtk_adjustment_get_value (scroll));
}

static void
wg_code_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  interrupt_scroll (WG_CODE_VIEW (widget), height);
  highlight_before_drawing (WG_CODE_VIEW (widget));
  GTK_WIDGET_CLASS (wg_code_view_parent_class)->size_allocate (widget, width, height, baseline);
}

/* Notes */

static void
note_free (void *data)
{
  LineNote *note = data;
  g_string_free (note->tooltip, TRUE);
  g_free (note->figure);
  g_free (note);
}

static char *
format_gutter_markup (WgCodeView *self, const LineNote *note)
{
  return g_markup_printf_escaped (
      "<span size='smaller' color='%s'>%s%s</span>", looks[note->problem].ink[self->dark],
      note->figure == NULL || note->problem == WG_TINT_ERROR ? looks[note->problem].sign : "",
      note->figure == NULL || note->problem == WG_TINT_ERROR ? "" : note->figure);
}

static void
on_query_figure (WgCodeView *self, GObject *lines G_GNUC_UNUSED, guint line_from_0)
{
  const LineNote *note = g_hash_table_lookup (self->notes, GUINT_TO_POINTER (line_from_0 + 1));
  g_autofree char *markup = note == NULL ? g_strdup ("") : format_gutter_markup (self, note);
  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->figures), markup, -1);
}

static void
fit_gutter (WgCodeView *self)
{
  int32_t widest = 0;
  GHashTableIter iter;
  void *note;

  g_hash_table_iter_init (&iter, self->notes);
  while (g_hash_table_iter_next (&iter, NULL, &note)) {
    int32_t width;
    g_autofree char *markup = format_gutter_markup (self, note);
    gtk_source_gutter_renderer_text_measure_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->figures), markup,
                                                    &width, NULL);
    widest = MAX (widest, width + 2 * gtk_source_gutter_renderer_get_xpad (self->figures));
  }
  gtk_widget_set_size_request (GTK_WIDGET (self->figures), widest, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self->figures));
}

static LineNote *
add_note (WgCodeView *self, uint32_t line, const char *text)
{
  LineNote *note = g_hash_table_lookup (self->notes, GUINT_TO_POINTER (line));
  if (note != NULL) {
    g_string_append_printf (note->tooltip, "\n\n%s", text);
    return note;
  }

  note = g_new0 (LineNote, 1);
  note->tooltip = g_string_new (text);
  g_hash_table_insert (self->notes, GUINT_TO_POINTER (line), note);
  return note;
}

void
wg_code_view_add_problem (WgCodeView *self, uint32_t line, WgTint tint, const char *message)
{
  LineNote *note = add_note (self, line, message);
  note->problem = MAX (note->problem, tint);
  wg_code_view_tint (self, line, tint);
  fit_gutter (self);
}

void
wg_code_view_add_figure (WgCodeView *self, uint32_t line, const char *figure, const char *explanation)
{
  LineNote *note = add_note (self, line, explanation);
  g_free (note->figure);
  note->figure = g_strdup (figure);
  if (figure != NULL)
    fit_gutter (self);
}

void
wg_code_view_add_cost (WgCodeView *self, uint32_t line, double share, const char *explanation)
{
  add_note (self, line, explanation);
  wg_cost_gutter_add (self->costs, line, share);
}

void
wg_code_view_clear_notes (WgCodeView *self)
{
  if (g_hash_table_size (self->notes) == 0)
    return;

  g_hash_table_remove_all (self->notes);
  wg_cost_gutter_clear (self->costs);
  wg_code_view_clear_tint (self, WG_TINT_ADVICE);
  wg_code_view_clear_tint (self, WG_TINT_ERROR);
  fit_gutter (self);
}

const char *
wg_code_view_get_note (WgCodeView *self, uint32_t line)
{
  const LineNote *note = g_hash_table_lookup (self->notes, GUINT_TO_POINTER (line));
  return note == NULL ? NULL : note->tooltip->str;
}

WgValueBadges *
wg_code_view_get_badges (WgCodeView *self)
{
  return self->badges;
}

static void
wg_code_view_snapshot_layer (GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  GTK_TEXT_VIEW_CLASS (wg_code_view_parent_class)->snapshot_layer (view, layer, snapshot);
  if (layer == GTK_TEXT_VIEW_LAYER_ABOVE_TEXT)
    wg_value_badges_snapshot (WG_CODE_VIEW (view)->badges, snapshot);
}

/* Input */

static uint32_t
line_at (WgCodeView *self, int32_t y)
{
  GtkTextIter iter;
  gtk_text_view_window_to_buffer_coords (GTK_TEXT_VIEW (self), GTK_TEXT_WINDOW_WIDGET, 0, y, NULL, &y);
  gtk_text_view_get_line_at_y (GTK_TEXT_VIEW (self), &iter, y, NULL);
  return (uint32_t) gtk_text_iter_get_line (&iter) + 1;
}

static uint32_t
cursor_line (WgCodeView *self)
{
  GtkTextIter iter;
  gtk_text_buffer_get_iter_at_mark (buffer_of (self), &iter, gtk_text_buffer_get_insert (buffer_of (self)));
  return (uint32_t) gtk_text_iter_get_line (&iter) + 1;
}

static gboolean
wg_code_view_query_tooltip (GtkWidget *widget, int x G_GNUC_UNUSED, int y, gboolean from_keyboard,
                            GtkTooltip *tooltip)
{
  WgCodeView *self = WG_CODE_VIEW (widget);
  uint32_t line = from_keyboard ? cursor_line (self) : line_at (self, y);
  g_autofree char *values = wg_value_badges_explain (self->badges, line);
  const char *note = wg_code_view_get_note (self, line);
  gtk_tooltip_set_text (tooltip, note != NULL ? note : values);
  return note != NULL || values != NULL;
}

static void
begin_edit (WgCodeView *self)
{
  self->has_begun_edit = TRUE;
}

static void
end_edit (WgCodeView *self)
{
  self->has_begun_edit = FALSE;
}

/* An input method's keys change the text only at their end. */
static void
on_preedit_changed (WgCodeView *self, const char *preedit)
{
  if (preedit[0] != '\0')
    begin_edit (self);
}

static gboolean
points_at_breakpoints (WgCodeView *self)
{
  GtkWidget *gutter = gtk_text_view_get_gutter (GTK_TEXT_VIEW (self), GTK_TEXT_WINDOW_LEFT);
  return self->is_stepping && self->pointer_x < gtk_widget_get_width (gutter);
}

/* The view's own gestures claim a press, so no gesture of ours would see the release. */
static gboolean
on_event (WgCodeView *self, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);
  if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN ||
      (type == GDK_KEY_PRESS && gdk_key_event_get_keyval (event) == GDK_KEY_Escape))
    end_edit (self);

  gboolean released = type == GDK_BUTTON_RELEASE && gdk_button_event_get_button (event) == GDK_BUTTON_PRIMARY;
  if (released && !points_at_breakpoints (self) && !gtk_text_buffer_get_has_selection (buffer_of (self)))
    g_signal_emit_by_name (self, "line-chosen", line_at (self, (int32_t) self->pointer_y));
  return GDK_EVENT_PROPAGATE;
}

static void
on_motion (WgCodeView *self, double x, double y)
{
  self->pointer_x = x;
  self->pointer_y = y;
}

static void
on_choose (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  g_signal_emit_by_name (widget, "line-chosen", cursor_line (WG_CODE_VIEW (widget)));
}

/* The highlighter makes and colours its tags as it needs them. */
static void
on_tag_changed (WgCodeView *self, GtkTextTag *tag)
{
  for (WgTint tint = 0; tint < WG_N_TINTS; tint++)
    wg_legible_ink_adjust (tag, looks[tint].background[self->dark]);
}

static void
follow_style (WgCodeView *self)
{
  self->dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  GtkSourceStyleScheme *scheme = gtk_source_style_scheme_manager_get_scheme (
      gtk_source_style_scheme_manager_get_default (), self->dark ? "Adwaita-dark" : "Adwaita");

  gtk_source_buffer_set_style_scheme (GTK_SOURCE_BUFFER (buffer_of (self)), scheme);
  for (WgTint tint = 0; tint < WG_N_TINTS; tint++)
    g_object_set (self->tints[tint], "paragraph-background", looks[tint].background[self->dark], NULL);
}

static GtkEventController *
add_keys (WgCodeView *self, const char *choosing, const char *playing)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (choosing), gtk_named_action_new ("code.choose")));
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (playing), gtk_named_action_new ("play.toggle")));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  return keys;
}

/* An edit goes on after a look at another window. */
static void
on_focus_changed (WgCodeView *self)
{
  if (!gtk_widget_is_focus (GTK_WIDGET (self)))
    end_edit (self);
}

static void
add_controllers (WgCodeView *self)
{
  GtkEventController *events = gtk_event_controller_legacy_new ();
  gtk_event_controller_set_propagation_phase (events, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (events, "event", G_CALLBACK (on_event), self);
  gtk_widget_add_controller (GTK_WIDGET (self), events);

  GtkEventController *motion = gtk_event_controller_motion_new ();
  gtk_event_controller_set_propagation_phase (motion, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);

  /* The view takes these keys for typing even while it is read-only. */
  self->reading_keys = add_keys (self, "Return", "space");
}

static void
watch_edits (WgCodeView *self)
{
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (on_focus_changed), NULL);
  g_signal_connect (self, "move-cursor", G_CALLBACK (begin_edit), NULL);
  g_signal_connect (self, "preedit-changed", G_CALLBACK (on_preedit_changed), NULL);
  g_signal_connect_object (buffer_of (self), "begin-user-action", G_CALLBACK (begin_edit), self,
                           G_CONNECT_SWAPPED);
}

void
wg_code_view_allow_editing (WgCodeView *self, const char *language)
{
  gtk_widget_remove_controller (GTK_WIDGET (self), g_steal_pointer (&self->reading_keys));
  add_keys (self, "<Alt>Return", "<Control>space");
  g_object_set (self, "editable", TRUE, "indent-width", INDENT_COLUMNS, "insert-spaces-instead-of-tabs", TRUE,
                "smart-backspace", TRUE, "smart-home-end", GTK_SOURCE_SMART_HOME_END_BEFORE, NULL);
  wg_indent_attach (GTK_TEXT_VIEW (self));
  watch_edits (self);
  set_language (self, language);
  gtk_source_buffer_set_highlight_matching_brackets (GTK_SOURCE_BUFFER (buffer_of (self)), TRUE);
}

static void
wg_code_view_constructed (GObject *object)
{
  WgCodeView *self = WG_CODE_VIEW (object);
  G_OBJECT_CLASS (wg_code_view_parent_class)->constructed (object);
  g_object_set (self, "editable", FALSE, "monospace", TRUE, "show-line-numbers", TRUE, "tab-width", 4,
                "wrap-mode", GTK_WRAP_WORD_CHAR, "indent", -HANGING_INDENT_PIXELS, "top-margin", 6,
                "bottom-margin", 6, "left-margin", 4, "right-margin", 4, "pixels-above-lines", 1,
                "pixels-below-lines", 1, "has-tooltip", TRUE, NULL);
  gtk_source_buffer_set_highlight_matching_brackets (GTK_SOURCE_BUFFER (buffer_of (self)), FALSE);

  GtkTextIter start;
  gtk_text_buffer_get_start_iter (buffer_of (self), &start);
  self->revealed = gtk_text_buffer_create_mark (buffer_of (self), NULL, &start, TRUE);
  for (WgTint tint = 0; tint < WG_N_TINTS; tint++)
    self->tints[tint] = gtk_text_buffer_create_tag (buffer_of (self), NULL, NULL);
  self->badges = wg_value_badges_new (GTK_TEXT_VIEW (self));

  self->figures = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xalign", 1.0, "yalign", 0.5, "xpad", 3,
                                "alignment-mode", GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_FIRST, NULL);
  g_signal_connect_swapped (self->figures, "query-data", G_CALLBACK (on_query_figure), self);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self), GTK_TEXT_WINDOW_LEFT),
                            self->figures, GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1);
  self->costs = g_object_new (WG_TYPE_COST_GUTTER, NULL);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self), GTK_TEXT_WINDOW_LEFT),
                            GTK_SOURCE_GUTTER_RENDERER (self->costs),
                            GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 2);

  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (follow_style), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_text_buffer_get_tag_table (buffer_of (self)), "tag-changed",
                           G_CALLBACK (on_tag_changed), self, G_CONNECT_SWAPPED);
  follow_style (self);
  add_controllers (self);
  /* Not just a new allocation: if the text then turned out taller, GTK 4.8 would hear of that too late for
   * the widgets around it, and leave them blank. */
  g_signal_connect_object (buffer_of (self), "changed", G_CALLBACK (gtk_widget_queue_resize), self,
                           G_CONNECT_SWAPPED);
}

static void
wg_code_view_dispose (GObject *object)
{
  g_clear_handle_id (&WG_CODE_VIEW (object)->layout_source, g_source_remove);
  g_clear_pointer (&WG_CODE_VIEW (object)->badges, wg_value_badges_free);
  G_OBJECT_CLASS (wg_code_view_parent_class)->dispose (object);
}

static void
wg_code_view_finalize (GObject *object)
{
  g_hash_table_unref (WG_CODE_VIEW (object)->notes);
  G_OBJECT_CLASS (wg_code_view_parent_class)->finalize (object);
}

static void
wg_code_view_class_init (WgCodeViewClass *class)
{
  G_OBJECT_CLASS (class)->constructed = wg_code_view_constructed;
  G_OBJECT_CLASS (class)->dispose = wg_code_view_dispose;
  G_OBJECT_CLASS (class)->finalize = wg_code_view_finalize;
  GTK_WIDGET_CLASS (class)->query_tooltip = wg_code_view_query_tooltip;
  GTK_WIDGET_CLASS (class)->size_allocate = wg_code_view_size_allocate;
  GTK_TEXT_VIEW_CLASS (class)->snapshot_layer = wg_code_view_snapshot_layer;

  gtk_widget_class_install_action (GTK_WIDGET_CLASS (class), "code.choose", NULL, on_choose);
  wg_object_add_signal (class, "line-chosen", G_TYPE_UINT);

  gtk_source_init ();
  gtk_source_language_manager_append_search_path (gtk_source_language_manager_get_default (),
                                                  "resource:///org/warpglass/languages");
}

static void
wg_code_view_init (WgCodeView *self)
{
  self->notes = g_hash_table_new_full (NULL, NULL, NULL, note_free);
  gtk_widget_add_css_class (GTK_WIDGET (self), "code");
  g_signal_connect (self, "notify::vadjustment", G_CALLBACK (watch_height), NULL);
}
