/* The selection, in words and numbers. */
#include "ui/widgets/picture/inspector-panel.h"

struct _WgInspectorPanel {
  WgPanel parent_instance;

  GtkTextView *text;
  GtkTextBuffer *buffer;
  char *shown; /* the notes' styles and texts, to tell when they change */

  int32_t tallest;
  int32_t width;      /* at which that was measured */
  const WgView *view; /* and for which */
};

G_DEFINE_FINAL_TYPE (WgInspectorPanel, wg_inspector_panel, WG_TYPE_PANEL)

static char *
flatten (const GArray *notes)
{
  GString *text = g_string_new (NULL);
  for (uint32_t i = 0; i < notes->len; i++)
    g_string_append_printf (text, "%d%s\n", g_array_index (notes, WgNote, i).style,
                            g_array_index (notes, WgNote, i).text);
  return g_string_free (text, FALSE);
}

static void
wg_inspector_panel_playback_changed (WgPanel *panel, WgPlayback *playback)
{
  static const char *const tags[] = {
    [WG_NOTE_TITLE] = "title",
    [WG_NOTE_DIM] = "dim",
    [WG_NOTE_CODE] = "code",
    [WG_NOTE_TEXT] = "text",
  };
  WgInspectorPanel *self = WG_INSPECTOR_PANEL (panel);
  const WgStage *stage = wg_playback_get_stage (playback);
  if (stage == NULL)
    return;

  if (self->view != wg_playback_get_view (playback)->view)
    self->tallest = 0;
  self->view = wg_playback_get_view (playback)->view;

  g_autoptr (GArray) notes = wg_view_describe (stage, wg_playback_get_view (playback));
  g_autofree char *before = self->shown;
  self->shown = flatten (notes);
  if (g_strcmp0 (before, self->shown) == 0)
    return;

  GtkTextIter end;
  gtk_text_buffer_set_text (self->buffer, "", 0);
  gtk_text_buffer_get_end_iter (self->buffer, &end);
  for (uint32_t i = 0; i < notes->len; i++) {
    const WgNote *note = &g_array_index (notes, WgNote, i);
    g_autofree char *paragraph = g_strconcat (note->text, i + 1 < notes->len ? "\n" : "", NULL);
    gtk_text_buffer_insert_with_tags_by_name (self->buffer, &end, paragraph, -1, tags[note->style], NULL);
  }
}

static void
wg_inspector_panel_run_shown (WgPanel *panel, WgPlayback *playback G_GNUC_UNUSED)
{
  WG_INSPECTOR_PANEL (panel)->view = NULL;
}

int32_t
wg_inspector_panel_measure_text (WgInspectorPanel *self)
{
  GtkTextIter end;
  int32_t top;
  int32_t height;
  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_view_get_line_yrange (self->text, &end, &top, &height);
  height += top + gtk_text_view_get_top_margin (self->text) + gtk_text_view_get_bottom_margin (self->text);

  int32_t width = gtk_widget_get_width (GTK_WIDGET (self));
  self->tallest = width == self->width ? MAX (self->tallest, height) : height;
  self->width = width;
  return self->tallest;
}

static void
wg_inspector_panel_runs_changed (WgPanel *panel, WgRunController *runs)
{
  wg_widget_follow_staleness (GTK_WIDGET (panel), wg_run_controller_get_status (runs));
}

static void
follow_style (WgInspectorPanel *self)
{
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  g_object_set (gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (self->buffer), "dim"), "foreground",
                dark ? "#b0afac" : "#5e5c64", NULL);
}

static void
wg_inspector_panel_finalize (GObject *object)
{
  g_free (WG_INSPECTOR_PANEL (object)->shown);
  G_OBJECT_CLASS (wg_inspector_panel_parent_class)->finalize (object);
}

static void
wg_inspector_panel_class_init (WgInspectorPanelClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_inspector_panel_finalize;
  WG_PANEL_CLASS (class)->playback_changed_slowly = wg_inspector_panel_playback_changed;
  WG_PANEL_CLASS (class)->run_shown = wg_inspector_panel_run_shown;
  WG_PANEL_CLASS (class)->runs_changed = wg_inspector_panel_runs_changed;

  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (class),
                                               "/org/warpglass/ui/inspector-panel.ui");
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), WgInspectorPanel, buffer);
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), WgInspectorPanel, text);
}

static void
wg_inspector_panel_init (WgInspectorPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  wg_widget_guard_scrolling (GTK_SCROLLED_WINDOW (gtk_widget_get_first_child (GTK_WIDGET (self))));
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (follow_style), self,
                           G_CONNECT_SWAPPED);
  follow_style (self);
}
