/* Reads the window's inputs and results as a person sees them, and compares the two. */
#include "tests/endurance/freshness.h"

#include "ui/widgets/sidebar/number-field.h"

/* The inputs */

static char *
read_source (WgWindow *window)
{
  char *text = NULL;
  g_object_get (typist_get_buffer (window), "text", &text, NULL);
  return text;
}

/* A field that holds no number is marked, and stands for the last one that it held. */
static int64_t
read_field (GtkWidget *sidebar, const char *name)
{
  GtkWidget *field = driver_find (sidebar, name);
  g_assert_nonnull (field);
  if (gtk_widget_has_css_class (field, "error"))
    return wg_number_field_get_value (WG_NUMBER_FIELD (field));
  return g_ascii_strtoll (gtk_editable_get_text (GTK_EDITABLE (field)), NULL, 10);
}

static WgDim3
read_dims (GtkWidget *sidebar, const char *variable)
{
  uint64_t sizes[3];
  for (size_t i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autofree char *name = g_strdup_printf ("%s.%c", variable, "xyz"[i]);
    sizes[i] = (uint64_t) read_field (sidebar, name);
  }
  return (WgDim3){ sizes[0], sizes[1], sizes[2] };
}

/* The results */

static gboolean
looks_fresh (GtkWidget *widget)
{
  return gtk_widget_is_visible (widget) && !gtk_widget_has_css_class (widget, "outdated");
}

static gboolean
shows_verdict (GtkWidget *findings)
{
  return looks_fresh (driver_find (findings, "content")) &&
         (driver_shows (findings, " found") || driver_shows (findings, "Partly checked"));
}

static void
assert_dims_equal (WgDim3 ran, WgDim3 shown)
{
  g_assert_cmpuint (ran.x, ==, shown.x);
  g_assert_cmpuint (ran.y, ==, shown.y);
  g_assert_cmpuint (ran.z, ==, shown.z);
}

static void
assert_is_of_fields (const WgReport *report, GtkWidget *sidebar)
{
  assert_dims_equal (report->block, read_dims (sidebar, "blockDim"));
  assert_dims_equal (report->grid, read_dims (sidebar, "gridDim"));
  for (guint i = 0; i < report->constants->len; i++) {
    const WgConstant *constant = &g_array_index (report->constants, WgConstant, i);
    g_assert_cmpint (constant->value, ==, read_field (sidebar, constant->name));
  }
}

/* The menus show the setup's options. */
static void
assert_is_of_options (const WgRun *run, const WgSetup *setup)
{
  g_assert_cmpint (g_strv_contains ((const char *const *) run->report->options, "-G"), ==,
                   setup->unoptimised);
  if (setup->engine != WG_ENGINE_AUTO)
    g_assert_cmpint (run->report->engine, ==, setup->engine);
  if (run->report->engine != WG_ENGINE_SIMULATOR)
    return;

  g_assert_cmpuint (run->seed, ==, setup->seed);
  g_assert_cmpstr (run->launch->device->id, ==,
                   setup->profile == NULL ? WG_DEFAULT_DEVICE : setup->profile->id);
}

/* A long list moves from the sidebar to the tray under the source. */
static void
assert_lists_findings (WgWindow *window, const WgReport *report)
{
  GtkWidget *in_tray = driver_find (driver_find (window, "findings_tray"), "list");
  GtkListBox *list = GTK_LIST_BOX (
      in_tray != NULL ? in_tray : driver_find (driver_find (window, "WgFindingsPanel"), "list"));
  g_assert_null (gtk_list_box_get_row_at_index (list, (int32_t) report->findings->len));
  /* On a page without the tray, it moves back with the next frame. */
  if (in_tray != NULL && !gtk_widget_get_mapped (in_tray))
    return;
  for (guint i = 0; i < report->findings->len; i++)
    g_assert_true (driver_shows (list, g_array_index (report->findings, WgFinding, i).message));
}

static void
assert_counts_threads (GtkWidget *summary, const WgReport *report)
{
  g_autofree char *total = g_strdup_printf ("= %.0f", (double) wg_dim3_volume (report->grid) *
                                                          (double) wg_dim3_volume (report->block));
  g_assert_true (driver_shows (summary, total));
}

gboolean
assert_nothing_stale_looks_fresh (const User *user)
{
  WgWindow *window = user->window;
  GtkWidget *sidebar = driver_find (user->window, "sidebar");
  GtkWidget *findings = driver_find (sidebar, "WgFindingsPanel");
  GtkWidget *summary = driver_find (sidebar, "WgSummaryPanel");
  gboolean has_verdict = shows_verdict (findings);
  gboolean has_figures = looks_fresh (driver_find (summary, "rows"));
  if (!has_verdict && !has_figures && !looks_fresh (driver_find (user->window, "WgCanvas")))
    return FALSE;

  const WgRun *run = wg_run_controller_get_run (wg_window_get_runs (window));
  assert_is_of_fields (run->report, sidebar);
  assert_is_of_options (run, wg_document_get_setup (wg_window_get_document (window)));
  if (user->typing_source == 0 && !user->is_asked) {
    g_autofree char *source = read_source (user->window);
    g_assert_cmpstr (run->experiment->source, ==, source);
  }

  if (has_verdict)
    assert_lists_findings (window, run->report);
  if (has_figures)
    assert_counts_threads (summary, run->report);
  return TRUE;
}

/* Fading */

static gboolean
is_yet_to_fade (GtkWidget *widget)
{
  return gtk_widget_is_visible (widget) && gtk_widget_has_css_class (widget, "outdated") &&
         !gtk_widget_has_css_class (widget, "faded");
}

static void
on_status_changed (WgWindow *window, WgRunController *runs)
{
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  gboolean waits = is_yet_to_fade (driver_find (window, "WgCanvas")) ||
                   is_yet_to_fade (driver_find (driver_find (window, "WgFindingsPanel"), "content")) ||
                   is_yet_to_fade (driver_find (driver_find (window, "WgSummaryPanel"), "rows"));
  g_assert_true (!waits || (status->busy && !status->slow));
}

void
watch_that_marks_fade (WgWindow *window)
{
  g_signal_connect_object (wg_window_get_runs (window), "changed", G_CALLBACK (on_status_changed), window,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

/* The second run */

static WgRun *
run_inputs (WgWindow *window, const WgReport *shown)
{
  const WgSetup *setup = wg_document_get_setup (wg_window_get_document (window));
  GtkWidget *sidebar = driver_find (window, "sidebar");
  g_auto (WgSettings) settings = { .has_block = TRUE,
                                   .block = read_dims (sidebar, "blockDim"),
                                   .has_grid = TRUE,
                                   .grid = read_dims (sidebar, "gridDim") };
  for (guint i = 0; i < shown->constants->len; i++) {
    const char *name = g_array_index (shown->constants, WgConstant, i).name;
    wg_settings_set_constant (&settings, name, read_field (sidebar, name));
  }
  if (setup->unoptimised)
    wg_settings_add_option (&settings, "-G");

  g_autoptr (GError) error = NULL;
  g_autofree char *source = read_source (window);
  g_autoptr (WgExperiment) experiment = wg_experiment_parse (setup->file, source, &settings, &error);
  g_assert_no_error (error);

  WgJobOptions options = { .engine = WG_ENGINE_SIMULATOR,
                           .profile = setup->profile,
                           .run.seed = setup->seed };
  WgRun *run = wg_job_run (experiment, &options, NULL, &error);
  g_assert_no_error (error);
  return run;
}

gboolean
assert_a_second_run_agrees (const User *user)
{
  WgRunList *runs = wg_timing_page_get_runs (WG_TIMING_PAGE (driver_find (user->window, "WgTimingPage")));
  const WgReport *charted = wg_run_list_get_current (runs);
  gboolean is_over = charted != NULL && (charted->complete || charted->occupancy.warps_per_sm == 0) &&
                     !wg_report_has_finding (charted, WG_FINDING_DID_NOT_FINISH);
  if (!is_over || charted->engine != WG_ENGINE_SIMULATOR)
    return FALSE;

  g_autoptr (WgRun) run = run_inputs (user->window, charted);
  assert_is_of_fields (charted, driver_find (user->window, "sidebar"));
  g_assert_true (wg_report_same_experiment (charted, run->report));
  g_assert_cmpmem (&charted->counters, sizeof (WgCounters), &run->report->counters, sizeof (WgCounters));
  assert_lists_findings (user->window, run->report);
  return TRUE;
}
