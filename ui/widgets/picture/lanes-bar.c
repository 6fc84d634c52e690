/* Buttons for stepping, the boxes that go to any thread, and news of the search for a breakpoint. */
#include "ui/widgets/picture/lanes-bar.h"

#include "ui/state/debugger.h"

#include <glib/gi18n.h>

struct _WgLanesBar {
  WgPanel parent_instance;

  GtkWidget *controls;
  GtkWidget *origin;
  GtkEditable *block;
  GtkEditable *thread;
  GtkLabel *news;
  WgStop shown; /* in the two boxes */
};

G_DEFINE_FINAL_TYPE (WgLanesBar, wg_lanes_bar, WG_TYPE_PANEL)

/* "3" or "3,1". A single number may also count through all the axes. */
static gboolean
read_index (GtkEditable *box, WgDim3 size, uint64_t *number)
{
  g_auto (GStrv) parts = g_strsplit (gtk_editable_get_text (box), ",", 4);
  guint count = g_strv_length (parts);
  const uint64_t limits[] = { count == 1 ? wg_dim3_volume (size) : size.x, size.y, size.z };
  guint64 index[3] = { 0 };
  gboolean is_valid = count >= 1 && count <= 3;

  for (guint i = 0; is_valid && i < count; i++)
    is_valid = g_ascii_string_to_unsigned (g_strstrip (parts[i]), 10, 0, limits[i] - 1, &index[i], NULL);
  *number = wg_dim3_flatten ((WgDim3){ index[0], index[1], index[2] }, size);
  if (!is_valid)
    gtk_widget_add_css_class (GTK_WIDGET (box), "error");
  return is_valid;
}

static void
show_index (GtkEditable *box, uint64_t number, WgDim3 size)
{
  g_autofree char *text = wg_dim3_format_index (number, size);
  g_autofree char *last = wg_dim3_format_index (wg_dim3_volume (size) - 1, size);
  g_autofree char *range = g_strdup_printf (_ ("Type an index from 0 up to %s, and press Enter"), last);

  gtk_editable_set_text (box, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (box), range);
  gtk_widget_remove_css_class (GTK_WIDGET (box), "error");
}

static void
on_activate (WgLanesBar *self)
{
  const WgStage *stage = wg_playback_get_stage (wg_panel_get_playback (self));
  uint64_t block = 0, thread = 0;

  if (stage == NULL || stage->run->maps == NULL ||
      !read_index (self->block, stage->run->report->grid, &block) ||
      !read_index (self->thread, stage->run->report->block, &thread))
    return;
  self->shown.block = WG_NO_BLOCK;
  gtk_widget_activate_action (GTK_WIDGET (self), "play.thread", "(tu)", (guint64) block, (uint32_t) thread);
}

static void
wg_lanes_bar_playback_changed (WgPanel *panel, WgPlayback *playback)
{
  WgLanesBar *self = WG_LANES_BAR (panel);
  const WgStage *stage = wg_playback_get_stage (playback);
  const WgViewState *view = wg_playback_get_view (playback);
  gboolean has_run = stage != NULL && stage->run->maps != NULL;
  WgStop place = { wg_view_state_focus_block (view),
                   view->selection.thread != WG_NO_THREAD ? view->selection.thread : 0 };

  gtk_widget_set_visible (self->controls, has_run && view->view == &wg_lanes_view);
  gtk_widget_set_visible (self->origin,
                          has_run && (view->view == &wg_lanes_view || view->selection.array != WG_NO_ARRAY));
  if (!has_run || view->view != &wg_lanes_view ||
      (place.block == self->shown.block && place.thread == self->shown.thread))
    return;

  self->shown = place;
  show_index (self->block, place.block, stage->run->report->grid);
  show_index (self->thread, place.thread, stage->run->report->block);
}

static void
wg_lanes_bar_run_shown (WgPanel *panel, WgPlayback *playback)
{
  WG_LANES_BAR (panel)->shown.block = WG_NO_BLOCK;
  wg_lanes_bar_playback_changed (panel, playback);
}

static void
show_news (WgLanesBar *self, WgDebugger *debugger)
{
  const char *news = wg_debugger_is_searching (debugger)
                         ? _ ("Looking for a breakpoint… Any step stops the search.")
                         : wg_debugger_get_news (debugger);

  gtk_label_set_text (self->news, news != NULL ? news : "");
  gtk_widget_set_visible (GTK_WIDGET (self->news), news != NULL);
}

static void
wg_lanes_bar_constructed (GObject *object)
{
  G_OBJECT_CLASS (wg_lanes_bar_parent_class)->constructed (object);
  g_signal_connect_object (wg_debugger_get (wg_panel_get_playback (object)), "changed",
                           G_CALLBACK (show_news), object, G_CONNECT_SWAPPED);
}

static void
wg_lanes_bar_class_init (WgLanesBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->constructed = wg_lanes_bar_constructed;
  WG_PANEL_CLASS (class)->playback_changed = wg_lanes_bar_playback_changed;
  WG_PANEL_CLASS (class)->run_shown = wg_lanes_bar_run_shown;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/lanes-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, controls);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, origin);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, block);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, thread);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, news);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
}

static void
wg_lanes_bar_init (WgLanesBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
