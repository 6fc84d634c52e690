/* Holds the part of the time that is shown, and hands the pointer's doings to the chart's hits. */
#include "ui/widgets/program/streams-card.h"

#include "ui/charts/streams.h"
#include "ui/widgets/common/compat.h"
#include "ui/widgets/common/slide.h"
#include "ui/widgets/picture/scene-area.h"

#include <glib/gi18n.h>
#include <math.h>

#define ZOOM_STEP 2.0
#define WHEEL_ZOOM_STEP 1.3
#define LEAST_SHOWN_MS 0.01
#define USUAL_DPI (96.0F * PANGO_SCALE)

struct _WgStreamsCard {
  AdwBin parent_instance;

  GtkLabel *summary;
  AdwBin *chart_home;
  GtkWidget *scrollbar;
  GtkAdjustment *time; /* in milliseconds; its page is what is shown */

  WgProgramSession *session;
  WgSceneArea *area;
  double pointer_x;
};

G_DEFINE_FINAL_TYPE (WgStreamsCard, wg_streams_card, ADW_TYPE_BIN)

static const WgExecution *
get_execution (WgStreamsCard *self)
{
  return wg_program_session_get_state (self->session)->execution;
}

static float
get_text_scale (void)
{
  int32_t dpi = 0;
  g_object_get (gtk_settings_get_default (), "gtk-xft-dpi", &dpi, NULL);
  return dpi > 0 ? (float) dpi / USUAL_DPI : 1;
}

static WgScene *
draw (const WgViewport *viewport, void *user_data)
{
  WgStreamsCard *self = user_data;
  double start_ms = gtk_adjustment_get_value (self->time);
  return wg_streams_chart_draw (get_execution (self),
                                (WgSpan){ start_ms, start_ms + gtk_adjustment_get_page_size (self->time) },
                                viewport);
}

/* The part of the time that is shown, at the size of a slide. */
static WgScene *
draw_slide (WgStreamsCard *self)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  WgViewport colours = { .dark = adw_style_manager_get_dark (style),
                         .high_contrast = adw_style_manager_get_high_contrast (style) };
  WgViewport slide = wg_streams_chart_get_slide (get_execution (self), &colours);
  return draw (&slide, self);
}

static void
on_copy (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  g_autoptr (WgScene) scene = draw_slide (WG_STREAMS_CARD (widget));
  wg_slide_copy (widget, scene);
}

void
wg_streams_card_save (WgStreamsCard *self, GFile *file)
{
  wg_slide_save (GTK_WIDGET (self), draw_slide (self), file);
}

/* The program may have been run again while the file was being chosen. */
static void
on_file_chosen (GtkWidget *widget, GFile *file)
{
  if (gtk_widget_get_root (widget) != NULL)
    wg_streams_card_save (WG_STREAMS_CARD (widget), file);
}

static void
on_export (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *ending)
{
  g_autofree char *name = g_strconcat ("streams.", g_variant_get_string (ending, NULL), NULL);
  wg_compat_choose_file (widget, WG_CHOOSE_FILE_TO_SAVE, _ ("Export Chart"), name, NULL, on_file_chosen);
}

static void
fit_text_size (WgStreamsCard *self)
{
  float height = wg_streams_chart_measure_height (get_execution (self), get_text_scale ());
  gtk_widget_set_size_request (GTK_WIDGET (self->area), -1, (int32_t) ceilf (height));
}

/* The time at the @anchor, a share of the width, stays where it is. */
static void
zoom (WgStreamsCard *self, double factor, double anchor)
{
  WgSpan whole = wg_streams_chart_get_extent (get_execution (self));
  double whole_ms = whole.end_ms - whole.start_ms;
  double before_ms = gtk_adjustment_get_page_size (self->time);
  double shown_ms = MIN (MAX (before_ms / factor, LEAST_SHOWN_MS), whole_ms);
  gtk_adjustment_configure (self->time,
                            gtk_adjustment_get_value (self->time) + anchor * (before_ms - shown_ms),
                            whole.start_ms, whole.end_ms, shown_ms / 10, shown_ms, shown_ms);

  gtk_widget_set_visible (self->scrollbar, shown_ms < whole_ms);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "streams.zoom-in", shown_ms > LEAST_SHOWN_MS);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "streams.zoom-out", shown_ms < whole_ms);
  wg_scene_area_invalidate (self->area);
}

static void
on_zoom (GtkWidget *widget, const char *action, GVariant *parameter G_GNUC_UNUSED)
{
  zoom (WG_STREAMS_CARD (widget), g_str_equal (action, "streams.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP, 0.5);
}

/* The wheel alone is left to scroll the page. */
static gboolean
on_scroll (WgStreamsCard *self, double dx, double dy, GtkEventController *controller)
{
  float width = (float) gtk_widget_get_width (GTK_WIDGET (self->area));
  if (gtk_event_controller_get_current_event_state (controller) & GDK_CONTROL_MASK) {
    zoom (self, pow (WHEEL_ZOOM_STEP, -dy),
          wg_streams_chart_find_share ((float) self->pointer_x, width, get_text_scale ()));
    return GDK_EVENT_STOP;
  }
  gtk_adjustment_set_value (self->time, gtk_adjustment_get_value (self->time) +
                                            dx * gtk_adjustment_get_step_increment (self->time));
  return fabs (dx) > fabs (dy);
}

static WgPick
pick (WgStreamsCard *self, double x, double y)
{
  return wg_scene_pick (wg_scene_area_get_scene (self->area), (WgPoint){ (float) x, (float) y });
}

static uint32_t
find_launch (WgStreamsCard *self, double x, double y)
{
  WgPick bar = pick (self, x, y);
  return bar.kind == WG_PICK_NONE
             ? WG_NO_LAUNCH
             : g_array_index (get_execution (self)->calls, WgRuntimeCall, bar.index).launch;
}

static void
on_motion (WgStreamsCard *self, double x, double y)
{
  self->pointer_x = x;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->area),
                                   find_launch (self, x, y) != WG_NO_LAUNCH ? "pointer" : NULL);
}

static void
on_released (WgStreamsCard *self, int n_presses G_GNUC_UNUSED, double x, double y)
{
  wg_program_session_choose (self->session, find_launch (self, x, y));
}

static gboolean
on_query_tooltip (WgStreamsCard *self, int x, int y, gboolean by_keyboard G_GNUC_UNUSED, GtkTooltip *tooltip)
{
  WgPick bar = pick (self, x, y);
  gtk_tooltip_set_text (tooltip, bar.tooltip);
  return bar.tooltip != NULL;
}

GtkWidget *
wg_streams_card_new (WgProgramSession *session)
{
  WgStreamsCard *self = g_object_new (WG_TYPE_STREAMS_CARD, NULL);
  self->session = session;
  self->area = wg_scene_area_new (FALSE, draw, self);
  adw_bin_set_child (self->chart_home, GTK_WIDGET (self->area));

  g_autofree char *summary = wg_streams_chart_summarize (get_execution (self));
  gtk_label_set_text (self->summary, summary);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_LABEL, summary, -1);
  fit_text_size (self);
  gtk_adjustment_set_page_size (self->time, G_MAXFLOAT);
  zoom (self, 1, 0);
  g_signal_connect_object (self->time, "value-changed", G_CALLBACK (wg_scene_area_invalidate), self->area,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_settings_get_default (), "notify::gtk-xft-dpi", G_CALLBACK (fit_text_size),
                           self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
wg_streams_card_class_init (WgStreamsCardClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  gtk_widget_class_install_action (widget_class, "streams.zoom-in", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "streams.zoom-out", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "chart.copy", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "chart.export", "s", on_export);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/streams-card.ui");
  gtk_widget_class_bind_template_child (widget_class, WgStreamsCard, summary);
  gtk_widget_class_bind_template_child (widget_class, WgStreamsCard, chart_home);
  gtk_widget_class_bind_template_child (widget_class, WgStreamsCard, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, WgStreamsCard, time);
  gtk_widget_class_bind_template_callback (widget_class, on_scroll);
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
  gtk_widget_class_bind_template_callback (widget_class, on_released);
  gtk_widget_class_bind_template_callback (widget_class, on_query_tooltip);
}

static void
wg_streams_card_init (WgStreamsCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
