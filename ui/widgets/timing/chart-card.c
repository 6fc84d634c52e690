/* The controls of one chart, and its way to the clipboard and to files. */
#include "ui/widgets/timing/chart-card.h"

#include "ui/base/object.h"
#include "ui/base/task.h"
#include "ui/charts/chart-file.h"
#include "ui/state/run-list.h"
#include "ui/widgets/common/compat.h"
#include "ui/widgets/common/slide.h"
#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

struct _WgChartCard {
  GtkWidget parent_instance;

  AdwBin *heading;
  GtkWidget *export_button;
  GtkMenuButton *measure_button;
  GMenu *times_menu;
  GMenu *counts_menu;
  GtkLabel *advice;
  WgChartView *view;

  WgMeasure measure;
  guint offered_times; /* a bit for each measure in times_menu */
  WgScale scale;
  gboolean is_brief;
  gboolean is_empty;
};

G_DEFINE_FINAL_TYPE (WgChartCard, wg_chart_card, GTK_TYPE_WIDGET)

enum {
  PROP_HEADING = 1,
  PROP_MEASURE,
  PROP_SCALE
};

typedef struct {
  WgChart chart; /* owns its reports */
  WgViewport style;
  GFile *file;
} ChartSaveRequest;

/* Whether @reports have anything to show for @measure. */
static gboolean
offers (const GPtrArray *reports, WgMeasure measure)
{
  gboolean has_times = wg_measure_resolve (WG_MEASURE_AUTO, reports) == WG_MEASURE_TIME;

  if (measure == WG_MEASURE_TIME)
    return has_times;
  if (measure == WG_MEASURE_ESTIMATE)
    return wg_measure_any_estimate (reports);
  return !wg_measure_is_timed (measure) || has_times || wg_measure_any_estimate (reports);
}

/* A choice that the runs cannot show waits until they can. If the latest run was simulated and there are no
 * estimates, the chart shows a count, even where recorded times have been added to it: a chart of times would
 * leave that run out. */
static WgMeasure
choose_measure (WgMeasure wanted, const GPtrArray *reports)
{
  const WgReport *latest = reports->len > 0 ? reports->pdata[reports->len - 1] : NULL;

  if (wanted != WG_MEASURE_AUTO && offers (reports, wanted))
    return wanted;
  if (latest != NULL && latest->engine != WG_ENGINE_GPU && !wg_measure_any_estimate (reports))
    return wg_measure_choose_count (reports);
  return wg_measure_resolve (WG_MEASURE_AUTO, reports);
}

/* The menu is left alone unless it changes, since it may be open. */
static void
list_times (WgChartCard *self, const GPtrArray *reports)
{
  guint offered = 0;

  for (WgMeasure measure = WG_MEASURE_TIME; wg_measure_is_timed (measure); measure++)
    offered |= offers (reports, measure) ? 1U << measure : 0;
  if (offered == self->offered_times)
    return;

  self->offered_times = offered;
  g_menu_remove_all (self->times_menu);
  for (WgMeasure measure = WG_MEASURE_TIME; wg_measure_is_timed (measure); measure++)
    if (offered & 1U << measure)
      wg_widget_append_menu_choice (self->times_menu, wg_measure_get_name (measure), "chart.measure",
                                    wg_measure_get_id (measure));
}

void
wg_chart_card_set_chart (WgChartCard *self, const WgChart *chart, gboolean brief)
{
  WgChart shown = *chart;

  list_times (self, chart->reports);
  shown.measure = choose_measure (self->measure, chart->reports);
  shown.scale = self->scale;
  g_autofree char *emptiness = wg_chart_explain_emptiness (&shown);
  self->is_empty = emptiness != NULL;
  self->is_brief = brief;
  wg_chart_view_set_chart (self->view, &shown);

  wg_widget_update_label (self->advice, emptiness);
  wg_widget_update_menu_button (self->measure_button, wg_measure_get_name (shown.measure));
  gtk_widget_set_visible (GTK_WIDGET (self->measure_button), shown.kind < WG_CHART_TIMELINE);
  gtk_widget_set_visible (GTK_WIDGET (self->advice), self->is_empty && brief);
  gtk_widget_set_visible (GTK_WIDGET (self->view), !(self->is_empty && brief));
  gtk_widget_set_sensitive (self->export_button, !self->is_empty);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "chart.copy", !self->is_empty);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "chart.export", !self->is_empty);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "chart.scale",
                                 shown.kind == WG_CHART_SWEEP || shown.kind == WG_CHART_COMPARE);
}

WgChartView *
wg_chart_card_get_view (WgChartCard *self)
{
  return self->view;
}

gboolean
wg_chart_card_is_empty (WgChartCard *self)
{
  return self->is_empty;
}

static void
copy_image (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *target G_GNUC_UNUSED)
{
  WgChartCard *self = WG_CHART_CARD (widget);
  const WgChart *chart = wg_chart_view_get_chart (self->view);
  WgViewport style = wg_chart_view_get_viewport (self->view), slide = wg_chart_get_slide (chart, &style);
  g_autoptr (WgScene) scene = wg_chart_build (chart, &slide);
  wg_slide_copy (widget, scene);
}

static void
free_saving (void *data)
{
  ChartSaveRequest *saving = data;

  g_ptr_array_unref ((GPtrArray *) saving->chart.reports);
  g_object_unref (saving->file);
  g_free (saving);
}

/* Gives the name of the file. */
static void *
save_in_thread (void *input, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  const ChartSaveRequest *saving = input;
  WgViewport slide = wg_chart_get_slide (&saving->chart, &saving->style);
  g_autofree char *path = g_file_get_parse_name (saving->file);

  return wg_chart_save (&saving->chart, &slide, saving->file, error) ? g_path_get_basename (path) : NULL;
}

void
wg_chart_card_save (WgChartCard *self, GFile *file)
{
  ChartSaveRequest *saving = g_new (ChartSaveRequest, 1);

  *saving = (ChartSaveRequest){ *wg_chart_view_get_chart (self->view),
                                wg_chart_view_get_viewport (self->view), g_object_ref (file) };
  saving->chart.reports = wg_run_list_copy_reports (saving->chart.reports);
  wg_task_start (save_in_thread, saving, free_saving, g_free, NULL, wg_slide_on_saved, g_object_ref (self));
}

static void
on_file_chosen (GtkWidget *widget, GFile *file)
{
  wg_chart_card_save (WG_CHART_CARD (widget), file);
}

static void
choose_file (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *target)
{
  const WgChart *chart = wg_chart_view_get_chart (WG_CHART_CARD (widget)->view);
  g_autofree char *name =
      g_strdup_printf ("%s.%s", wg_chart_kind_get_id (chart->kind), g_variant_get_string (target, NULL));

  wg_compat_choose_file (widget, WG_CHOOSE_FILE_TO_SAVE, _ ("Export Chart"), name, NULL, on_file_chosen);
}

static void
on_run_activated (WgChartCard *self, WgReport *report)
{
  g_signal_emit_by_name (self, "run-activated", report);
}

static void
wg_chart_card_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
  WgChartCard *self = WG_CHART_CARD (object);

  g_value_set_string (value, id == PROP_SCALE
                                 ? wg_scale_get_id (self->scale)
                                 : wg_measure_get_id (wg_chart_view_get_chart (self->view)->measure));
}

static void
wg_chart_card_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
  WgChartCard *self = WG_CHART_CARD (object);

  if (id == PROP_HEADING) {
    adw_bin_set_child (self->heading, g_value_get_object (value));
    return;
  }

  /* An unknown name gives WG_N_SCALES or WG_N_MEASURES, which the remainder turns into 0, the automatic
   * choice. */
  if (id == PROP_SCALE)
    self->scale = wg_scale_from_id (g_value_get_string (value)) % WG_N_SCALES;
  else
    self->measure = wg_measure_from_id (g_value_get_string (value)) % WG_N_MEASURES;
  wg_chart_card_set_chart (self, wg_chart_view_get_chart (self->view), self->is_brief);
}

/* What is measured also changes by itself, as runs come and go. */
static void
on_measure_label_changed (WgChartCard *self)
{
  g_object_notify (G_OBJECT (self), "measure");
}

static void
wg_chart_card_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (wg_chart_card_parent_class)->dispose (object);
}

static void
wg_chart_card_class_init (WgChartCardClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = wg_chart_card_get_property;
  object_class->set_property = wg_chart_card_set_property;
  object_class->dispose = wg_chart_card_dispose;
  g_object_class_install_property (
      object_class, PROP_HEADING,
      g_param_spec_object ("heading", NULL, NULL, GTK_TYPE_WIDGET, flags & ~G_PARAM_READABLE));
  g_object_class_install_property (object_class, PROP_MEASURE,
                                   g_param_spec_string ("measure", NULL, NULL, "auto", flags));
  g_object_class_install_property (object_class, PROP_SCALE,
                                   g_param_spec_string ("scale", NULL, NULL, "auto", flags));
  wg_object_add_signal (class, "run-activated", G_TYPE_POINTER);

  gtk_widget_class_install_property_action (widget_class, "chart.measure", "measure");
  gtk_widget_class_install_property_action (widget_class, "chart.scale", "scale");
  gtk_widget_class_install_action (widget_class, "chart.copy", NULL, copy_image);
  gtk_widget_class_install_action (widget_class, "chart.export", "s", choose_file);

  g_type_ensure (WG_TYPE_CHART_VIEW);
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/chart-card.ui");
  gtk_widget_class_bind_template_child (widget_class, WgChartCard, heading);
  gtk_widget_class_bind_template_child (widget_class, WgChartCard, export_button);
  gtk_widget_class_bind_template_child (widget_class, WgChartCard, measure_button);
  gtk_widget_class_bind_template_child (widget_class, WgChartCard, times_menu);
  gtk_widget_class_bind_template_child (widget_class, WgChartCard, counts_menu);
  gtk_widget_class_bind_template_child (widget_class, WgChartCard, advice);
  gtk_widget_class_bind_template_child (widget_class, WgChartCard, view);
  gtk_widget_class_bind_template_callback (widget_class, on_run_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_measure_label_changed);
}

static void
wg_chart_card_init (WgChartCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (WgMeasure measure = WG_MEASURE_SECTORS; measure < WG_N_MEASURES; measure++)
    wg_widget_append_menu_choice (self->counts_menu, wg_measure_get_name (measure), "chart.measure",
                                  wg_measure_get_id (measure));
}
