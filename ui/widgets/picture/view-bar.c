/* The controls above the canvas: zoom, and those of Mapping and Lanes. */
#include "ui/widgets/picture/view-bar.h"

#include "ui/views/mapping/mapping.h"
#include "ui/widgets/picture/lanes-bar.h"

#include <glib/gi18n.h>

struct _WgViewBar {
  WgPanel parent_instance;

  GtkWidget *mapping_controls;
  GtkMenuButton *buffer_button;
  GtkMenuButton *colouring_button;
  GtkWidget *order_toggle;
  GtkWidget *solid_controls;
  GtkWidget *spread_controls;
  GtkAdjustment *spread;
  GtkAdjustment *slice;
  GtkWidget *slice_controls;
  gboolean showing; /* the adjustments are being set from the playback */
};

G_DEFINE_FINAL_TYPE (WgViewBar, wg_view_bar, WG_TYPE_PANEL)

static const struct {
  const char *item;
  const char *button;
} colourings[] = {
  [WG_COLOURING_BLOCK] = { N_ ("Block"), N_ ("Colour by: block") },
  [WG_COLOURING_WARP] = { N_ ("Warp"), N_ ("Colour by: warp") },
  [WG_COLOURING_THREAD] = { N_ ("Thread"), N_ ("Colour by: thread") },
  [WG_COLOURING_VALUE] = { N_ ("Value"), N_ ("Colour by: value") },
  [WG_COLOURING_READS] = { N_ ("Times Read"), N_ ("Colour by: times read") },
  [WG_COLOURING_SM] = { N_ ("Multiprocessor (SM)"), N_ ("Colour by: SM") },
};

static void
fill_buffer_menu (GtkMenuButton *button, void *user_data)
{
  const WgLaunch *launch = wg_run_controller_get_run (wg_panel_get_runs (user_data))->launch;
  g_autoptr (GMenu) menu = g_menu_new ();

  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    const WgArray *array = &launch->arrays[i].array;
    g_autofree char *shape = wg_array_format_shape (array);
    g_autofree char *label = g_strdup_printf ("%s · %s", array->name, shape);
    wg_widget_append_menu_choice (menu, label, "view.buffer", array->name);
  }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
fill_colouring_menu (GtkMenuButton *button, void *user_data)
{
  const WgRun *run = wg_run_controller_get_run (wg_panel_get_runs (user_data));
  g_autoptr (GMenu) menu = g_menu_new ();

  for (WgColouring colouring = 0; colouring < G_N_ELEMENTS (colourings); colouring++)
    if (wg_mapping_offers_colouring (run, colouring))
      wg_widget_append_menu_choice (menu, _ (colourings[colouring].item), "view.colouring",
                                    wg_mapping_colouring_names[colouring]);
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
show_solid_controls (WgViewBar *self, const WgRun *run, const WgViewState *view)
{
  uint64_t n_slices = wg_mapping_count_slices (run, view);
  gboolean is_solid = wg_mapping_is_solid (run, view);

  gtk_widget_set_visible (self->solid_controls, is_solid || n_slices > 1);
  gtk_widget_set_visible (self->spread_controls, is_solid);
  gtk_widget_set_visible (self->slice_controls, !is_solid);

  self->showing = TRUE;
  gtk_adjustment_set_value (self->spread, wg_mapping_options (view)->spread);
  gtk_adjustment_set_upper (self->slice, (double) MAX (n_slices, 1) - 1);
  gtk_adjustment_set_value (self->slice, (double) MAX (wg_mapping_options (view)->slice, 0));
  self->showing = FALSE;
}

static void
wg_view_bar_playback_changed (WgPanel *panel, WgPlayback *playback)
{
  WgViewBar *self = WG_VIEW_BAR (panel);
  WgRunController *runs = wg_panel_get_runs (panel);
  const WgRun *run = wg_run_controller_get_run (runs);
  const WgViewState *view = wg_playback_get_view (playback);
  uint32_t buffer = !wg_run_controller_has_picture (runs) || view->view != &wg_mapping_view
                        ? WG_NO_ARRAY
                        : wg_view_state_buffer (view, run);

  gtk_widget_set_visible (self->mapping_controls, buffer != WG_NO_ARRAY);
  if (buffer == WG_NO_ARRAY) {
    gtk_widget_set_visible (self->solid_controls, FALSE);
    return;
  }

  g_autofree char *label = g_strdup_printf (_ ("Buffer: %s"), run->launch->arrays[buffer].array.name);
  wg_widget_update_menu_button (self->buffer_button, label);
  wg_widget_update_menu_button (self->colouring_button,
                                _ (colourings[wg_mapping_options (view)->colouring].button));
  gtk_widget_set_visible (self->order_toggle, wg_mapping_offers_colouring (run, WG_COLOURING_SM));
  show_solid_controls (self, run, view);
}

static void
wg_view_bar_runs_changed (WgPanel *panel, WgRunController *runs G_GNUC_UNUSED)
{
  wg_view_bar_playback_changed (panel, wg_panel_get_playback (panel));
}

static void
on_spread_changed (WgViewBar *self)
{
  if (!self->showing)
    gtk_widget_activate_action (GTK_WIDGET (self), "view.spread", "d",
                                gtk_adjustment_get_value (self->spread));
}

static void
on_slice_changed (WgViewBar *self)
{
  if (!self->showing)
    gtk_widget_activate_action (GTK_WIDGET (self), "view.slice", "x",
                                (int64_t) round (gtk_adjustment_get_value (self->slice)));
}

static void
wg_view_bar_constructed (GObject *object)
{
  GtkWidget *before = WG_VIEW_BAR (object)->mapping_controls;

  G_OBJECT_CLASS (wg_view_bar_parent_class)->constructed (object);
  gtk_box_insert_child_after (
      GTK_BOX (gtk_widget_get_parent (before)),
      g_object_new (WG_TYPE_LANES_BAR, "playback", wg_panel_get_playback (object), NULL), before);
}

static void
wg_view_bar_class_init (WgViewBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->constructed = wg_view_bar_constructed;
  WG_PANEL_CLASS (class)->playback_changed = wg_view_bar_playback_changed;
  WG_PANEL_CLASS (class)->runs_changed = wg_view_bar_runs_changed;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/view-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, mapping_controls);
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, buffer_button);
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, colouring_button);
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, order_toggle);
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, solid_controls);
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, spread_controls);
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, slice_controls);
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, spread);
  gtk_widget_class_bind_template_child (widget_class, WgViewBar, slice);
  gtk_widget_class_bind_template_callback (widget_class, on_spread_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_slice_changed);
}

static void
wg_view_bar_init (WgViewBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->buffer_button, fill_buffer_menu, self, NULL);
  gtk_menu_button_set_create_popup_func (self->colouring_button, fill_colouring_menu, self, NULL);
}
