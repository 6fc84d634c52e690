/* Tries awkward sizes on a worker, and again after each edit for as long as the list is open. */
#include "ui/widgets/sidebar/awkward-panel.h"

#include "gpu/jobs/awkward.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/building/project.h"
#include "ui/base/task.h"
#include "ui/state/verdict.h"

#include <glib/gi18n.h>

struct _WgAwkwardPanel {
  WgPanel parent_instance;

  GtkWidget *button;
  GtkWidget *results;
  GtkLabel *summary;
  GtkListBox *list;

  WgExperiment *tried; /* NULL while the list is closed */
  const WgDevice *tried_profile;
  uint32_t tried_seed;
  GPtrArray *trials; /* that the rows show, or NULL */
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (WgAwkwardPanel, wg_awkward_panel, WG_TYPE_PANEL)

typedef struct {
  WgExperiment *experiment;
  WgSetup setup;
} TrialRequest;

static void
free_request (void *data)
{
  g_autofree TrialRequest *request = data;
  wg_experiment_unref (request->experiment);
  wg_setup_clear (&request->setup);
}

static GtkWidget *
make_row (const WgTrial *trial)
{
  static const struct {
    const char *icon;
    const char *style;
  } looks[WG_N_TRIAL_OUTCOMES] = {
    [WG_TRIAL_PASSED] = { "object-select-symbolic", "success" },
    [WG_TRIAL_PARTLY_CHECKED] = { "dialog-question-symbolic", "warning" },
    [WG_TRIAL_NOT_COMPARED] = { "dialog-warning-symbolic", "warning" },
    [WG_TRIAL_FAILED] = { "dialog-error-symbolic", "error" },
    [WG_TRIAL_NOT_RUN] = { "dialog-warning-symbolic", "warning" },
  };
  const WgFinding *first =
      trial->outcome == WG_TRIAL_FAILED ? &g_array_index (trial->report->findings, WgFinding, 0) : NULL;
  g_autofree char *markup = g_markup_printf_escaped ("<tt>%s</tt>\n<small>%s</small>", trial->sizes,
                                                     first != NULL ? wg_verdict_finding_title (first)
                                                                   : wg_trial_outcome_title (trial->outcome));

  GtkWidget *icon = g_object_new (GTK_TYPE_IMAGE, "icon-name", looks[trial->outcome].icon, "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  gtk_widget_add_css_class (icon, looks[trial->outcome].style);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  gtk_box_append (GTK_BOX (row), icon);
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign",
                                               0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL));
  gtk_widget_set_tooltip_text (row, first != NULL ? first->message : trial->failure);
  return row;
}

static int
compare_failures_first (const void *a, const void *b)
{
  return ((*(const WgTrial *const *) b)->outcome == WG_TRIAL_FAILED) -
         ((*(const WgTrial *const *) a)->outcome == WG_TRIAL_FAILED);
}

/* Takes @trials, which may be NULL. */
static void
show_trials (WgAwkwardPanel *self, GPtrArray *trials)
{
  wg_widget_clear_list (self->list);
  g_clear_pointer (&self->trials, g_ptr_array_unref);
  self->trials = trials;
  gtk_widget_set_sensitive (GTK_WIDGET (self->list), TRUE);
  gtk_widget_set_visible (GTK_WIDGET (self->list), trials != NULL);
  if (trials == NULL)
    return;

  g_ptr_array_sort (trials, compare_failures_first);
  for (guint i = 0; i < trials->len; i++)
    gtk_list_box_append (self->list, make_row (g_ptr_array_index (trials, i)));
}

static void
on_tried (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (GError) error = NULL;
  GPtrArray *trials = wg_task_finish (result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  WgAwkwardPanel *self = user_data;
  g_autofree char *summary = trials == NULL ? g_strdup (error->message) : wg_trials_summarise (trials);
  wg_widget_update_label (self->summary, summary);
  show_trials (self, trials);
}

/* Always in the simulator, which checks everything and does not disturb a GPU that is being timed. */
static void *
try_in_thread (void *input, GCancellable *cancellable, GError **error)
{
  const TrialRequest *request = input;
  g_auto (WgSettings) settings = { 0 };
  wg_setup_get_settings (&request->setup, &settings);
  WgJobOptions options = { .engine = WG_ENGINE_SIMULATOR,
                           .profile = request->setup.profile,
                           .run.seed = request->setup.seed };

  return wg_try_awkward_sizes (request->experiment, &settings, &options, cancellable, error);
}

static void
stop (WgAwkwardPanel *self)
{
  wg_task_cancel (&self->cancellable);
  g_clear_pointer (&self->tried, wg_experiment_unref);
}

static void
start (WgAwkwardPanel *self)
{
  WgDocument *document = wg_panel_get_document (self);
  stop (self);
  self->tried = wg_experiment_ref (wg_document_get_experiment (document));
  self->tried_profile = wg_document_get_setup (document)->profile;
  self->tried_seed = wg_document_get_setup (document)->seed;
  self->cancellable = g_cancellable_new ();
  wg_widget_update_label (self->summary, _ ("Trying…"));
  gtk_widget_set_sensitive (GTK_WIDGET (self->list), FALSE);
  gtk_widget_set_visible (self->results, TRUE);
  gtk_widget_set_visible (self->button, FALSE);

  TrialRequest *request = g_new0 (TrialRequest, 1);
  request->experiment = wg_experiment_ref (self->tried);
  wg_setup_copy (wg_document_get_setup (document), &request->setup);
  wg_task_start (try_in_thread, request, free_request, (GDestroyNotify) g_ptr_array_unref, self->cancellable,
                 on_tried, self);
}

static void
on_close (WgAwkwardPanel *self)
{
  stop (self);
  show_trials (self, NULL);
  gtk_widget_set_visible (self->results, FALSE);
  gtk_widget_set_visible (self->button, TRUE);
}

static void
on_row_activated (WgAwkwardPanel *self, GtkListBoxRow *row)
{
  WgDocument *document = wg_panel_get_document (self);
  const WgTrial *trial = g_ptr_array_index (self->trials, gtk_list_box_row_get_index (row));
  WgSetup setup = *wg_document_get_setup (document);
  GStrv options = setup.settings.options;
  setup.settings = trial->settings;
  setup.settings.options = options;
  wg_document_set_setup (document, &setup);
}

/* The trials choose the sizes and the grid themselves, so those do not count. */
static gboolean
has_tried (WgAwkwardPanel *self, const WgExperiment *experiment, const WgSetup *setup)
{
  return g_str_equal (experiment->source_sha256, self->tried->source_sha256) &&
         wg_dim3_equal (experiment->block, self->tried->block) &&
         g_strv_equal ((const char *const *) experiment->options,
                       (const char *const *) self->tried->options) &&
         setup->profile == self->tried_profile && setup->seed == self->tried_seed;
}

static void
wg_awkward_panel_runs_changed (WgPanel *panel, WgRunController *runs)
{
  WgAwkwardPanel *self = WG_AWKWARD_PANEL (panel);
  WgDocument *document = wg_panel_get_document (panel);
  const WgExperiment *experiment = wg_document_get_experiment (document);
  gboolean has_run = experiment != NULL && wg_run_controller_get_fresh_report (runs) != NULL;
  gtk_widget_set_visible (GTK_WIDGET (self), experiment != NULL &&
                                                 !wg_source_is_program (experiment->source) &&
                                                 !wg_file_is_folder (wg_document_get_setup (document)->file));
  gtk_widget_set_sensitive (self->button,
                            experiment != NULL && wg_run_controller_get_status (runs)->error == NULL);
  if (self->tried == NULL)
    return;

  if (experiment == NULL || !g_file_equal (experiment->file, self->tried->file)) {
    on_close (self);
    return;
  }

  const WgSetup *setup = wg_document_get_setup (document);
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  if (has_run && !has_tried (self, experiment, setup))
    start (self);
  /* A job that was stopped may not even have read the new text. */
  gboolean is_in_doubt = status->error != NULL || (status->stopped && !has_run);
  gboolean outdated = is_in_doubt || !has_tried (self, experiment, setup);
  wg_widget_follow_staleness (self->results, &(WgRunStatus){ .outdated = outdated, .faded = outdated });
}

static void
wg_awkward_panel_dispose (GObject *object)
{
  WgAwkwardPanel *self = WG_AWKWARD_PANEL (object);
  stop (self);
  g_clear_pointer (&self->trials, g_ptr_array_unref);
  G_OBJECT_CLASS (wg_awkward_panel_parent_class)->dispose (object);
}

static void
wg_awkward_panel_class_init (WgAwkwardPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->dispose = wg_awkward_panel_dispose;
  WG_PANEL_CLASS (class)->runs_changed = wg_awkward_panel_runs_changed;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/awkward-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, WgAwkwardPanel, button);
  gtk_widget_class_bind_template_child (widget_class, WgAwkwardPanel, results);
  gtk_widget_class_bind_template_child (widget_class, WgAwkwardPanel, summary);
  gtk_widget_class_bind_template_child (widget_class, WgAwkwardPanel, list);
  gtk_widget_class_bind_template_callback_full (widget_class, "on_try", G_CALLBACK (start));
  gtk_widget_class_bind_template_callback (widget_class, on_close);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
wg_awkward_panel_init (WgAwkwardPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
