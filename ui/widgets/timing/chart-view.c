/* Draws a chart with cairo, and follows the pointer and the keys over its runs. */
#include "ui/widgets/timing/chart-view.h"

#include "ui/base/object.h"
#include "ui/render/scene-cairo.h"
#include "ui/state/run-list.h"
#include "ui/widgets/timing/remedy-buttons.h"

#include <math.h>

#define LEAST_WIDTH 360
#define NO_HIT G_MAXUINT

struct _WgChartView {
  GtkWidget parent_instance;

  WgChart chart;
  GPtrArray *reports;
  WgScene *scene;      /* NULL until it is needed */
  GskRenderNode *node; /* the scene as drawn, so that hovering does not draw it again */
  guint hovered;       /* one of the scene's hits */
  WgRemedyButtons remedies;
};

G_DEFINE_FINAL_TYPE (WgChartView, wg_chart_view, GTK_TYPE_WIDGET)

/* Larger text enlarges the whole chart, so that its layout still holds. */
static float
get_zoom (WgChartView *self)
{
  const float usual_dpi = 96 * PANGO_SCALE;
  int dpi = 0;

  g_object_get (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-xft-dpi", &dpi, NULL);
  return CLAMP (dpi / usual_dpi, 1, 2);
}

static void
invalidate (WgChartView *self)
{
  g_clear_pointer (&self->scene, wg_scene_free);
  g_clear_pointer (&self->node, gsk_render_node_unref);
  self->hovered = NO_HIT;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
restyle (WgChartView *self)
{
  invalidate (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

/* The chart as it is drawn here. Copies and exports take the plain one. */
static WgChart
get_live_chart (WgChartView *self)
{
  WgChart chart = self->chart;

  chart.is_live = TRUE;
  return chart;
}

void
wg_chart_view_set_chart (WgChartView *self, const WgChart *chart)
{
  GPtrArray *reports = wg_run_list_copy_reports (chart->reports);

  g_ptr_array_unref (self->reports);
  self->reports = reports;
  self->chart = *chart;
  self->chart.reports = reports;

  WgChart live = get_live_chart (self);
  wg_remedy_buttons_update (&self->remedies, &live);
  restyle (self);
}

const WgChart *
wg_chart_view_get_chart (WgChartView *self)
{
  return &self->chart;
}

WgViewport
wg_chart_view_get_viewport (WgChartView *self)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  return (WgViewport){ .width = gtk_widget_get_width (GTK_WIDGET (self)) / get_zoom (self),
                       .height = gtk_widget_get_height (GTK_WIDGET (self)) / get_zoom (self),
                       .text_scale = 1,
                       .dark = adw_style_manager_get_dark (style),
                       .high_contrast = adw_style_manager_get_high_contrast (style) };
}

const WgScene *
wg_chart_view_get_scene (WgChartView *self)
{
  WgViewport viewport = wg_chart_view_get_viewport (self);
  WgChart chart = get_live_chart (self);

  if (self->scene == NULL)
    self->scene = wg_chart_build (&chart, &viewport);
  return self->scene;
}

/* Hits */

static const WgHit *
get_hit (WgChartView *self, guint index)
{
  const GArray *hits = wg_chart_view_get_scene (self)->hits;

  return index < hits->len ? &g_array_index (hits, WgHit, index) : NULL;
}

static guint
find_hit (WgChartView *self, WgPoint point)
{
  for (guint i = wg_chart_view_get_scene (self)->hits->len; i-- > 0;)
    if (wg_rect_contains (get_hit (self, i)->rect, point))
      return i;
  return NO_HIT;
}

static WgPoint
to_scene (WgChartView *self, double x, double y)
{
  return (WgPoint){ (float) x / get_zoom (self), (float) y / get_zoom (self) };
}

static void
hover (WgChartView *self, guint index)
{
  const WgHit *hit = get_hit (self, index);
  if (index == self->hovered)
    return;

  self->hovered = index;
  gboolean takes_clicks = self->chart.kind != WG_CHART_TIMELINE && self->chart.kind != WG_CHART_WHY;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), hit != NULL && takes_clicks ? "pointer" : NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  hit != NULL ? hit->target.tooltip : "", -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
activate_hit (WgChartView *self, guint index)
{
  const WgHit *hit = get_hit (self, index);
  WgReport *report = hit != NULL ? wg_chart_get_report (&self->chart, hit) : NULL;
  if (report == NULL)
    return FALSE;

  g_autoptr (WgReport) kept = wg_report_ref (report);
  g_signal_emit_by_name (self, "run-activated", kept);
  return TRUE;
}

void
wg_chart_view_activate_at (WgChartView *self, WgPoint point)
{
  activate_hit (self, find_hit (self, point));
}

static void
on_motion (WgChartView *self, double x, double y)
{
  hover (self, find_hit (self, to_scene (self, x, y)));
}

static void
on_leave (WgChartView *self)
{
  hover (self, NO_HIT);
}

static void
on_released (WgChartView *self, int n_presses G_GNUC_UNUSED, double x, double y)
{
  wg_chart_view_activate_at (self, to_scene (self, x, y));
}

/* Enter on a remedy presses its button. */
static gboolean
activate_hovered (WgChartView *self)
{
  const WgHit *hit = get_hit (self, self->hovered);
  uint32_t row = hit != NULL ? wg_why_get_row (hit) : WG_WHY_N_ROWS;

  if (row < WG_WHY_N_ROWS)
    return gtk_widget_activate (self->remedies.buttons[row]);
  return activate_hit (self, self->hovered);
}

/* A chart can be taller than the page that it is on. */
static void
scroll_to_hovered (WgChartView *self)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_VIEWPORT);
  WgRect rect = get_hit (self, self->hovered)->rect;
  graphene_point_t top;
  if (viewport == NULL ||
      !gtk_widget_compute_point (GTK_WIDGET (self), viewport,
                                 &GRAPHENE_POINT_INIT (0, rect.y * get_zoom (self)), &top))
    return;

  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport));
  double y = gtk_adjustment_get_value (scroll) + top.y;
  gtk_adjustment_clamp_page (scroll, y, y + rect.height * get_zoom (self));
}

static gboolean
on_key_pressed (WgChartView *self, guint key)
{
  guint count = wg_chart_view_get_scene (self)->hits->len;
  gboolean forward = key == GDK_KEY_Down || key == GDK_KEY_Right;

  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    return activate_hovered (self);
  if (count == 0 || !(forward || key == GDK_KEY_Up || key == GDK_KEY_Left))
    return FALSE;

  hover (self, self->hovered == NO_HIT ? 0 : (self->hovered + (forward ? 1 : count - 1)) % count);
  scroll_to_hovered (self);
  return TRUE;
}

static gboolean
wg_chart_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  WgChartView *self = WG_CHART_VIEW (widget);
  const WgHit *hit = get_hit (self, by_keyboard ? self->hovered : find_hit (self, to_scene (self, x, y)));
  if (hit == NULL)
    return FALSE;

  gtk_tooltip_set_text (tooltip, hit->target.tooltip);
  return TRUE;
}

/* Drawing */

static GskRenderNode *
draw_scene (WgChartView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GskRenderNode *node = gsk_cairo_node_new (
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  cairo_scale (cr, get_zoom (self), get_zoom (self));
  /* Only rasters can fail, and a chart has none. */
  wg_scene_render_cairo (wg_chart_view_get_scene (self), cr, 1, NULL);
  cairo_destroy (cr);
  return node;
}

static void
mark_hovered (WgChartView *self, GtkSnapshot *snapshot)
{
  const WgHit *hit = get_hit (self, self->hovered);
  if (hit == NULL)
    return;

  float ink = wg_chart_view_get_viewport (self).dark ? 1 : 0;
  gtk_snapshot_save (snapshot);
  gtk_snapshot_scale (snapshot, get_zoom (self), get_zoom (self));
  gtk_snapshot_append_color (
      snapshot, &(GdkRGBA){ ink, ink, ink, 0.1F },
      &GRAPHENE_RECT_INIT (hit->rect.x, hit->rect.y, hit->rect.width, hit->rect.height));
  gtk_snapshot_restore (snapshot);
}

static void
wg_chart_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WgChartView *self = WG_CHART_VIEW (widget);

  if (self->node == NULL)
    self->node = draw_scene (self);
  gtk_snapshot_append_node (snapshot, self->node);
  mark_hovered (self, snapshot);
  GTK_WIDGET_CLASS (wg_chart_view_parent_class)->snapshot (widget, snapshot);
}

static GtkSizeRequestMode
wg_chart_view_get_request_mode (GtkWidget *widget G_GNUC_UNUSED)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
wg_chart_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline G_GNUC_UNUSED, int *natural_baseline G_GNUC_UNUSED)
{
  WgChartView *self = WG_CHART_VIEW (widget);
  WgChart chart = get_live_chart (self);
  float zoom = get_zoom (self);

  /* Only the natural height follows the chart: GTK wants the least one never to grow with the width. */
  *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? LEAST_WIDTH : 1;
  *natural = *minimum;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *natural = (int) ceilf (zoom * wg_chart_get_height (&chart, MAX (for_size, LEAST_WIDTH) / zoom));
}

static void
wg_chart_view_size_allocate (GtkWidget *widget, int width G_GNUC_UNUSED, int height G_GNUC_UNUSED,
                             int baseline G_GNUC_UNUSED)
{
  WgChartView *self = WG_CHART_VIEW (widget);

  invalidate (self);
  if (self->chart.kind == WG_CHART_WHY)
    wg_remedy_buttons_allocate (&self->remedies, wg_chart_view_get_scene (self), get_zoom (self));
}

static void
wg_chart_view_dispose (GObject *object)
{
  wg_remedy_buttons_clear (&WG_CHART_VIEW (object)->remedies);
  G_OBJECT_CLASS (wg_chart_view_parent_class)->dispose (object);
}

static void
wg_chart_view_finalize (GObject *object)
{
  WgChartView *self = WG_CHART_VIEW (object);

  g_clear_pointer (&self->scene, wg_scene_free);
  g_clear_pointer (&self->node, gsk_render_node_unref);
  g_ptr_array_unref (self->reports);
  G_OBJECT_CLASS (wg_chart_view_parent_class)->finalize (object);
}

static void
wg_chart_view_class_init (WgChartViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wg_chart_view_dispose;
  G_OBJECT_CLASS (class)->finalize = wg_chart_view_finalize;
  widget_class->get_request_mode = wg_chart_view_get_request_mode;
  widget_class->measure = wg_chart_view_measure;
  widget_class->size_allocate = wg_chart_view_size_allocate;
  widget_class->snapshot = wg_chart_view_snapshot;
  widget_class->query_tooltip = wg_chart_view_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  wg_object_add_signal (class, "run-activated", G_TYPE_POINTER);
}

static void
wg_chart_view_init (WgChartView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new (), *keys = gtk_event_controller_key_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  self->reports = g_ptr_array_new ();
  self->chart.reports = self->reports;
  self->hovered = NO_HIT;
  wg_remedy_buttons_init (&self->remedies, widget);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, keys);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_focusable (widget, TRUE);

  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (restyle), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_settings (widget), "notify::gtk-xft-dpi", G_CALLBACK (restyle),
                           self, G_CONNECT_SWAPPED);
}
