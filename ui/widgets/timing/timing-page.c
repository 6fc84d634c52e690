/* Feeds the run controller's runs to the charts, and holds the page's actions. */
#include "ui/widgets/timing/timing-page.h"

#include "gpu/formats/results.h"
#include "ui/base/task.h"
#include "ui/state/recall.h"
#include "ui/state/sweeper.h"
#include "ui/widgets/common/compat.h"
#include "ui/widgets/timing/recording-card.h"
#include "ui/widgets/timing/remedy-buttons.h"
#include "ui/widgets/timing/run-editor.h"
#include "ui/widgets/timing/sweep-form.h"

#include <glib/gi18n.h>

/* From this width the recording lies beside the user's chart, not below it. */
#define SIDE_BY_SIDE_WIDTH 1400

struct _WgTimingPage {
  WgPanel parent_instance;

  GtkMenuButton *runs_button;
  WgRunEditor *editor;
  GtkMenuButton *sweep_button;
  WgSweepForm *form;
  GtkAdjustment *across;
  GtkPaned *why_panes;
  GtkBox *cards;
  WgCallsCard *calls_card;
  WgChartCard *own_card;
  GtkLabel *own_heading;
  WgRecordingCard *recording_card;
  GtkRevealer *progress_revealer;
  GtkLabel *progress_label;
  GtkProgressBar *progress_bar;

  WgRunList *runs;
  WgSweeper *sweeper;
  WgReport *latest; /* the run controller's report that was last added to the runs */
  WgChartKind kind;
  gboolean has_gpu;
  gboolean awaits_run;
  gboolean chose_recordings; /* until then, they are shown where there are no times of the user's */
  gboolean shows_recordings;
  gboolean features_recording; /* a lesson has put one before the user's runs */
  guint update_source;
};

G_DEFINE_FINAL_TYPE (WgTimingPage, wg_timing_page, WG_TYPE_PANEL)

typedef enum {
  PROP_KIND = 1,
  PROP_WARM_CACHE,
  PROP_PINNED,
  PROP_RECORDINGS,
  N_PROPS,
} Property;

static GParamSpec *properties[N_PROPS];

static gboolean
find_current (WgTimingPage *self, guint *index)
{
  return g_ptr_array_find ((GPtrArray *) wg_run_list_get_reports (self->runs),
                           wg_run_list_get_current (self->runs), index);
}

static const WgChart *
get_own_chart (WgTimingPage *self)
{
  return wg_chart_view_get_chart (wg_chart_card_get_view (self->own_card));
}

/* Showing */

static void
update_actions (WgTimingPage *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const WgExperiment *experiment = wg_document_get_experiment (wg_panel_get_document (self));
  gboolean can_sweep = experiment != NULL && !wg_sweeper_is_busy (self->sweeper);
  guint n_runs = wg_run_list_get_reports (self->runs)->len;

  gtk_widget_action_set_enabled (widget, "timing.warm-cache", self->has_gpu);
  gtk_widget_action_set_enabled (widget, "timing.recordings", self->kind != WG_CHART_WHY);
  gtk_widget_action_set_enabled (widget, "timing.pin", find_current (self, NULL));
  gtk_widget_action_set_enabled (widget, "timing.save-results", n_runs > 0);
  gtk_widget_action_set_enabled (widget, "timing.start-sweep", can_sweep);
  gtk_widget_set_sensitive (GTK_WIDGET (self->sweep_button), can_sweep);
  gtk_widget_set_sensitive (GTK_WIDGET (self->runs_button), n_runs > 0);
  for (guint id = PROP_WARM_CACHE; id < N_PROPS; id++)
    g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
}

/* The report to explain, or NULL. The last one stays while a quick job runs, so that the page does not blink.
 */
static WgReport *
choose_explained (WgTimingPage *self)
{
  WgRunController *runs = wg_panel_get_runs (self);
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  WgReport *fresh = wg_run_controller_get_fresh_report (runs);

  if (!status->busy || (status->preview && wg_why_get_estimate (fresh) != NULL))
    return fresh;
  return status->slow || status->unrelated ? NULL : wg_run_list_get_current (self->runs);
}

static void
update_why (WgTimingPage *self)
{
  WgDocument *document = wg_panel_get_document (self);
  const WgExperiment *experiment = wg_document_get_experiment (document);
  const WgRun *run = wg_run_controller_get_run (wg_panel_get_runs (self));
  WgReport *report = choose_explained (self);
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  WgChart chart = { .reports = reports,
                    .kind = WG_CHART_WHY,
                    .awaits_run = self->awaits_run,
                    .has_large_size = experiment != NULL && experiment->has_large_sizes &&
                                      !wg_document_get_setup (document)->settings.large };

  if (report != NULL)
    g_ptr_array_add (reports, report);
  if (run != NULL && run->report == report)
    wg_why_quote_lines (&chart, run);
  wg_chart_card_set_chart (self->own_card, &chart, FALSE);
  wg_recording_card_update (self->recording_card, WG_CHART_COMPARE, NULL, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->own_card), TRUE);
  gtk_widget_set_vexpand (GTK_WIDGET (self->own_card), TRUE);
}

static void
update_charts (WgTimingPage *self)
{
  const WgExperiment *experiment = wg_document_get_experiment (wg_panel_get_document (self));
  gboolean is_broken = wg_run_controller_get_status (wg_panel_get_runs (self))->error != NULL;
  WgChart chart = { .reports = wg_run_list_get_reports (self->runs),
                    .kind = self->kind,
                    .baseline = wg_run_list_get_baseline (self->runs),
                    .current = wg_run_list_get_current (self->runs),
                    .recorded = !self->has_gpu,
                    .awaits_run = self->awaits_run };

  if (self->features_recording)
    self->shows_recordings = TRUE;
  else if (!self->chose_recordings)
    self->shows_recordings =
        chart.reports->len > 0 && wg_measure_resolve (WG_MEASURE_AUTO, chart.reports) != WG_MEASURE_TIME;
  /* After an error the experiment may be that of an earlier text. */
  wg_recording_card_update (
      self->recording_card, self->kind,
      self->shows_recordings && experiment != NULL && !is_broken ? experiment->source_sha256 : NULL,
      wg_run_list_get_current (self->runs));

  gboolean has_recording = gtk_widget_get_visible (GTK_WIDGET (self->recording_card));
  g_autoptr (GPtrArray) related = wg_run_list_copy_related (self->runs);
  if (self->kind == WG_CHART_COMPARE) {
    chart.n_unrelated = chart.reports->len - related->len;
    chart.reports = related;
  }
  wg_chart_card_set_chart (self->own_card, &chart, has_recording);

  /* The lesson's recording has the page to itself, until the user puts recordings away. */
  gboolean is_alone = has_recording && self->features_recording;
  /* Under a program's own timeline, an empty chart would only say that there is none. */
  gboolean is_needless = self->kind == WG_CHART_TIMELINE && !self->has_gpu &&
                         wg_chart_card_is_empty (self->own_card) &&
                         adw_bin_get_child (ADW_BIN (self->calls_card)) != NULL;
  gtk_widget_set_visible (GTK_WIDGET (self->own_card), !is_alone && !is_needless);

  gboolean is_beside = has_recording && !is_alone && !wg_chart_card_is_empty (self->own_card) &&
                       gtk_adjustment_get_page_size (self->across) >= SIDE_BY_SIDE_WIDTH;
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->cards),
                                  is_beside ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL);
  gtk_box_set_homogeneous (self->cards, is_beside);
  gtk_widget_set_vexpand (GTK_WIDGET (self->own_card), !has_recording || is_beside);
}

/* Allocation and copies take far longer than most kernels, so they are measured only once they are wanted. */
static void
ask_for_round_trip (WgTimingPage *self)
{
  WgTimingOptions timing = wg_document_get_setup (wg_panel_get_document (self))->timing;

  if (self->kind == WG_CHART_TIMELINE && self->has_gpu && !timing.round_trip) {
    timing.round_trip = TRUE;
    wg_document_set_timing_options (wg_panel_get_document (self), timing);
  }
}

static void
update (void *data)
{
  WgTimingPage *self = data;

  self->update_source = 0;
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  gtk_widget_set_visible (GTK_WIDGET (self->calls_card), self->kind == WG_CHART_TIMELINE);
  wg_widget_update_label (self->own_heading, self->kind == WG_CHART_WHY ? _ ("This run") : _ ("Your runs"));
  if (self->kind == WG_CHART_WHY)
    update_why (self);
  else
    update_charts (self);
  update_actions (self);
  ask_for_round_trip (self);
}

static void
queue_update (WgTimingPage *self)
{
  if (self->update_source == 0 && self->runs != NULL)
    self->update_source = g_idle_add_once (update, self);
}

static void
on_document_changed (WgPanel *panel, WgDocument *document G_GNUC_UNUSED)
{
  queue_update (WG_TIMING_PAGE (panel));
}

/* Goes by the fresh report and not by the run, so that an illegal launch is charted too. */
static void
on_runs_changed (WgPanel *panel, WgRunController *runs)
{
  WgTimingPage *self = WG_TIMING_PAGE (panel);
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  gboolean is_partial = status->busy || (status->preview && status->refusal == NULL);
  WgReport *report = is_partial ? NULL : wg_run_controller_get_fresh_report (runs);

  if (self->awaits_run != status->busy ||
      (self->kind == WG_CHART_WHY && choose_explained (self) != wg_why_get_report (get_own_chart (self))))
    queue_update (self);
  self->awaits_run = status->busy;
  if (status->error != NULL || status->stopped) {
    wg_run_list_forget_current (self->runs);
    queue_update (self);
  }
  if (report == NULL || report == self->latest)
    return;

  g_clear_pointer (&self->latest, wg_report_unref);
  self->latest = wg_report_ref (report);
  self->has_gpu = report->engine == WG_ENGINE_GPU;
  wg_run_list_add (self->runs, report, WG_RUN_FROM_WINDOW);
}

static void
on_run_activated (WgTimingPage *self, WgReport *report, WgChartCard *card)
{
  if (self->kind == WG_CHART_COMPARE && card == self->own_card)
    wg_run_list_set_baseline (self->runs, report);
  else if (self->kind == WG_CHART_COMPARE)
    wg_recording_card_set_baseline (self->recording_card, report);
  else if (self->kind != WG_CHART_TIMELINE && !report->is_baseline)
    wg_recall_start (wg_panel_get_document (self), report);
}

static void
follow_remedy (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *row)
{
  WgTimingPage *self = WG_TIMING_PAGE (widget);
  WgChart chart = *get_own_chart (self);

  chart.is_live = TRUE;
  wg_remedy_buttons_follow (&chart, g_variant_get_uint32 (row), wg_panel_get_document (self), widget);
}

gboolean
wg_timing_page_shows_why (WgTimingPage *self)
{
  return self->kind == WG_CHART_WHY;
}

GtkPaned *
wg_timing_page_get_panes (WgTimingPage *self)
{
  return self->why_panes;
}

/* Sweeps */

static void
on_sweep_form_shown (WgTimingPage *self)
{
  const WgExperiment *experiment = wg_document_get_experiment (wg_panel_get_document (self));

  if (experiment != NULL)
    wg_sweep_form_propose (self->form, experiment, self->kind, self->has_gpu);
}

static void
start_sweep (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *target G_GNUC_UNUSED)
{
  WgTimingPage *self = WG_TIMING_PAGE (widget);
  WgChartKind kind = self->kind;
  WgSweep *sweep = wg_sweep_form_make_sweep (self->form, wg_panel_get_document (self), &kind);
  if (sweep == NULL)
    return;

  WgSetup setup = *wg_document_get_setup (wg_panel_get_document (self));
  setup.timing.round_trip = FALSE;
  gtk_menu_button_popdown (self->sweep_button);
  g_object_set (self, "kind", wg_chart_kind_get_id (kind), NULL);
  wg_sweeper_start (self->sweeper, sweep, &setup);
}

static void
stop_sweep (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *target G_GNUC_UNUSED)
{
  wg_sweeper_stop (WG_TIMING_PAGE (widget)->sweeper);
}

static void
on_sweeper_changed (WgTimingPage *self)
{
  gtk_revealer_set_reveal_child (self->progress_revealer, wg_sweeper_is_busy (self->sweeper));
  gtk_progress_bar_set_fraction (self->progress_bar, wg_sweeper_get_fraction (self->sweeper));
  wg_widget_update_label (self->progress_label, wg_sweeper_get_activity (self->sweeper));
  update_actions (self);
}

static void
on_sweep_ended (WgTimingPage *self, const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    wg_widget_announce (self, "%s", _ ("Sweep stopped; its results so far are kept"));
  else
    wg_widget_announce (self, "%s", error != NULL ? error->message : _ ("Sweep finished"));
}

/* Files */

WgRunList *
wg_timing_page_get_runs (WgTimingPage *self)
{
  return self->runs;
}

WgCallsCard *
wg_timing_page_get_calls_card (WgTimingPage *self)
{
  return self->calls_card;
}

static void *
open_in_thread (void *file, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  return wg_results_load (file, error);
}

static void
on_opened (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (WgTimingPage) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) reports = wg_task_finish (result, &error);
  if (reports == NULL) {
    wg_widget_announce (self, "%s", error->message);
    return;
  }

  /* The Why chart is only about the window's own run. */
  if (self->kind == WG_CHART_WHY && self->runs != NULL)
    g_object_set (self, "kind", wg_chart_kind_get_id (WG_CHART_COMPARE), NULL);
  for (guint i = 0; i < reports->len && self->runs != NULL; i++)
    wg_run_list_add (self->runs, reports->pdata[i], WG_RUN_FROM_FILE);
  wg_widget_announce (self, ngettext ("Opened %u run", "Opened %u runs", reports->len), reports->len);
}

void
wg_timing_page_open_results (WgTimingPage *self, GFile *file)
{
  wg_task_start (open_in_thread, g_object_ref (file), g_object_unref, (GDestroyNotify) g_ptr_array_unref,
                 NULL, on_opened, g_object_ref (self));
}

typedef struct {
  GFile *file;
  GPtrArray *reports;
} SaveRequest;

/* Gives the number of runs. */
static void *
save_in_thread (void *input, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  const SaveRequest *request = input;
  g_autoptr (GFile) file = request->file;
  g_autoptr (GPtrArray) reports = request->reports;

  return GUINT_TO_POINTER (wg_results_save (reports, file, error) ? reports->len : 0);
}

static void
on_saved (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (WgTimingPage) self = user_data;
  g_autoptr (GError) error = NULL;
  guint count = GPOINTER_TO_UINT (wg_task_finish (result, &error));

  if (error != NULL)
    wg_widget_announce (self, "%s", error->message);
  else
    wg_widget_announce (self, ngettext ("Saved %u run", "Saved %u runs", count), count);
}

void
wg_timing_page_save_results (WgTimingPage *self, GFile *file)
{
  const GPtrArray *reports = wg_run_list_get_reports (self->runs);
  if (reports->len == 0)
    return;

  SaveRequest request = { g_object_ref (file), wg_run_list_copy_reports (reports) };
  wg_task_start (save_in_thread, g_memdup2 (&request, sizeof request), g_free, NULL, NULL, on_saved,
                 g_object_ref (self));
}

static void
on_file_to_open (GtkWidget *widget, GFile *file)
{
  wg_timing_page_open_results (WG_TIMING_PAGE (widget), file);
}

static void
on_file_to_save (GtkWidget *widget, GFile *file)
{
  wg_timing_page_save_results (WG_TIMING_PAGE (widget), file);
}

static void
choose_results (GtkWidget *widget, const char *action, GVariant *target G_GNUC_UNUSED)
{
  g_autoptr (GtkFileFilter) filter =
      wg_compat_new_file_filter (_ ("Results"), (const char *const[]){ "json", NULL });

  if (g_str_equal (action, "timing.open-results"))
    wg_compat_choose_file (widget, WG_CHOOSE_FILE_TO_OPEN, _ ("Open Results"), NULL, filter, on_file_to_open);
  else
    wg_compat_choose_file (widget, WG_CHOOSE_FILE_TO_SAVE, _ ("Save Results"), "results.json", filter,
                           on_file_to_save);
}

static void
overlay_recording (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *target G_GNUC_UNUSED)
{
  WgTimingPage *self = WG_TIMING_PAGE (widget);
  WgChartView *view = wg_chart_card_get_view (wg_recording_card_get_card (self->recording_card));
  const GPtrArray *reports = wg_chart_view_get_chart (view)->reports;

  self->chose_recordings = TRUE;
  for (guint i = 0; i < reports->len; i++)
    if (!g_ptr_array_find ((GPtrArray *) wg_run_list_get_reports (self->runs), reports->pdata[i], NULL))
      wg_run_list_add (self->runs, reports->pdata[i], WG_RUN_FROM_FILE);
}

static GtkWidget *
get_main_card (WgTimingPage *self)
{
  gboolean has_only_recording = (self->features_recording || wg_chart_card_is_empty (self->own_card)) &&
                                gtk_widget_get_visible (GTK_WIDGET (self->recording_card));

  return GTK_WIDGET (has_only_recording ? wg_recording_card_get_card (self->recording_card) : self->own_card);
}

void
wg_timing_page_feature (WgTimingPage *self, const char *path, WgMeasure measure)
{
  WgChartCard *card = path != NULL ? wg_recording_card_get_card (self->recording_card) : self->own_card;

  self->features_recording = path != NULL;
  if (path != NULL)
    g_object_set (self->recording_card, "recording", path, NULL);
  if (measure != WG_N_MEASURES)
    g_object_set (card, "measure", wg_measure_get_id (measure), NULL);
  queue_update (self);
}

char *
wg_timing_page_describe (WgTimingPage *self, WgMeasure *measure)
{
  GtkWidget *card = get_main_card (self);
  g_autofree char *id = NULL;
  char *path = NULL;

  g_object_get (card, "measure", &id, NULL);
  *measure = wg_measure_from_id (id);
  if (card != GTK_WIDGET (self->own_card))
    g_object_get (self->recording_card, "recording", &path, NULL);
  return path;
}

/* A program's streams head the page where they are shown. */
static GtkWidget *
get_card_to_take (WgTimingPage *self)
{
  GtkWidget *streams = self->kind == WG_CHART_TIMELINE ? wg_calls_card_find_streams (self->calls_card) : NULL;
  return streams != NULL ? streams : get_main_card (self);
}

void
wg_timing_page_copy (WgTimingPage *self)
{
  gtk_widget_activate_action (get_card_to_take (self), "chart.copy", NULL);
}

void
wg_timing_page_export (WgTimingPage *self)
{
  gtk_widget_activate_action (get_card_to_take (self), "chart.export", "s", "png");
}

/* Properties, each of which is also an action */

static void
set_warm_cache (WgDocument *document, gboolean warm_cache)
{
  WgTimingOptions timing = wg_document_get_setup (document)->timing;

  timing.warm_cache = warm_cache;
  wg_document_set_timing_options (document, timing);
}

static void
wg_timing_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
  WgTimingPage *self = WG_TIMING_PAGE (object);
  const WgSetup *setup =
      wg_panel_get_document (self) != NULL ? wg_document_get_setup (wg_panel_get_document (self)) : NULL;
  guint index;

  if (id == PROP_KIND)
    g_value_set_string (value, wg_chart_kind_get_id (self->kind));
  else if (id == PROP_WARM_CACHE)
    g_value_set_boolean (value, setup != NULL && setup->timing.warm_cache);
  else if (id == PROP_PINNED)
    g_value_set_boolean (value, self->runs != NULL && find_current (self, &index) &&
                                    wg_run_list_is_pinned (self->runs, index));
  else
    g_value_set_boolean (value, self->shows_recordings);
}

static void
wg_timing_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
  WgTimingPage *self = WG_TIMING_PAGE (object);
  guint index;

  if (id == PROP_KIND) {
    self->kind = wg_chart_kind_from_id (g_value_get_string (value)) % WG_N_CHART_KINDS;
  } else if (id == PROP_WARM_CACHE) {
    set_warm_cache (wg_panel_get_document (self), g_value_get_boolean (value));
  } else if (id == PROP_RECORDINGS) {
    self->chose_recordings = TRUE;
    self->features_recording = FALSE;
    self->shows_recordings = g_value_get_boolean (value);
  } else if (find_current (self, &index)) {
    wg_run_list_set_pinned (self->runs, index, g_value_get_boolean (value));
  }
  queue_update (self);
}

static void
wg_timing_page_dispose (GObject *object)
{
  WgTimingPage *self = WG_TIMING_PAGE (object);

  if (self->sweeper != NULL) {
    g_signal_handlers_disconnect_by_data (self->sweeper, self);
    g_signal_handlers_disconnect_by_data (self->runs, self);
    wg_sweeper_stop (self->sweeper);
  }
  g_clear_object (&self->sweeper);
  g_clear_object (&self->runs);
  g_clear_pointer (&self->latest, wg_report_unref);
  g_clear_handle_id (&self->update_source, g_source_remove);
  G_OBJECT_CLASS (wg_timing_page_parent_class)->dispose (object);
}

static void
install_actions (GtkWidgetClass *class)
{
  static const char *const flags[N_PROPS][2] = {
    [PROP_WARM_CACHE] = { "warm-cache", "timing.warm-cache" },
    [PROP_PINNED] = { "pinned", "timing.pin" },
    [PROP_RECORDINGS] = { "recordings", "timing.recordings" },
  };
  const GParamFlags access = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  properties[PROP_KIND] = g_param_spec_string ("kind", NULL, NULL, "why", access);
  for (guint id = PROP_WARM_CACHE; id < N_PROPS; id++)
    properties[id] = g_param_spec_boolean (flags[id][0], NULL, NULL, FALSE, access);
  g_object_class_install_properties (G_OBJECT_CLASS (class), N_PROPS, properties);

  gtk_widget_class_install_property_action (class, "timing.kind", "kind");
  for (guint id = PROP_WARM_CACHE; id < N_PROPS; id++)
    gtk_widget_class_install_property_action (class, flags[id][1], flags[id][0]);
  gtk_widget_class_install_action (class, "timing.remedy", "u", follow_remedy);
  gtk_widget_class_install_action (class, "timing.start-sweep", NULL, start_sweep);
  gtk_widget_class_install_action (class, "timing.stop-sweep", NULL, stop_sweep);
  gtk_widget_class_install_action (class, "timing.open-results", NULL, choose_results);
  gtk_widget_class_install_action (class, "timing.save-results", NULL, choose_results);
  gtk_widget_class_install_action (class, "timing.overlay-recording", NULL, overlay_recording);
}

static void
wg_timing_page_class_init (WgTimingPageClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->get_property = wg_timing_page_get_property;
  object_class->set_property = wg_timing_page_set_property;
  object_class->dispose = wg_timing_page_dispose;
  WG_PANEL_CLASS (class)->document_changed = on_document_changed;
  WG_PANEL_CLASS (class)->runs_changed = on_runs_changed;
  install_actions (widget_class);

  g_type_ensure (WG_TYPE_CALLS_CARD);
  g_type_ensure (WG_TYPE_CHART_CARD);
  g_type_ensure (WG_TYPE_RECORDING_CARD);
  g_type_ensure (WG_TYPE_RUN_EDITOR);
  g_type_ensure (WG_TYPE_SWEEP_FORM);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/timing-page.ui");
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, runs_button);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, editor);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, sweep_button);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, form);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, across);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, why_panes);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, cards);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, own_heading);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, calls_card);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, own_card);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, recording_card);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, progress_revealer);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, progress_label);
  gtk_widget_class_bind_template_child (widget_class, WgTimingPage, progress_bar);
  gtk_widget_class_bind_template_callback (widget_class, on_sweep_form_shown);
  gtk_widget_class_bind_template_callback (widget_class, queue_update);
}

static void
wg_timing_page_init (WgTimingPage *self)
{
  self->kind = WG_CHART_WHY;
  self->runs = wg_run_list_new ();
  self->sweeper = wg_sweeper_new (self->runs);
  gtk_widget_init_template (GTK_WIDGET (self));

  wg_run_editor_set_runs (self->editor, self->runs);
  g_signal_connect_object (self->own_card, "run-activated", G_CALLBACK (on_run_activated), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (wg_recording_card_get_card (self->recording_card), "run-activated",
                           G_CALLBACK (on_run_activated), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "map", G_CALLBACK (queue_update), NULL);
  g_signal_connect_swapped (self->runs, "changed", G_CALLBACK (queue_update), self);
  g_signal_connect_swapped (self->sweeper, "changed", G_CALLBACK (on_sweeper_changed), self);
  g_signal_connect_swapped (self->sweeper, "ended", G_CALLBACK (on_sweep_ended), self);
}
