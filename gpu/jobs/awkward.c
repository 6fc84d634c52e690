/* Finds which constants are sizes by changing each in turn, then chooses awkward values and runs them. */
#include "gpu/jobs/awkward.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"

#include <glib/gi18n.h>

#define TRIAL_TIME_LIMIT_S 20
/* Several sizes multiply, so they are not made to span long blocks. */
#define LONGEST_SHARED_SIDE 32
#define LONGEST_SIDE 1024
/* More than any block covers, so that a grid which follows a size must grow. */
#define PROBING_STEP 4096
#define PLAN_SIZES 3

/* A size is so many halves of the block's longest side, and so many elements more. */
static const struct {
  int8_t halves;
  int8_t more;
} plans[][PLAN_SIZES] = {
  { { 1, 1 }, { 1, -1 }, { 1, 0 } },   /* less than a block */
  { { 2, 1 }, { 2, 2 }, { 2, 3 } },    /* just over one */
  { { 6, -1 }, { 4, -1 }, { 2, -1 } }, /* just short of several */
  { { 2, 1 }, { 8, 1 }, { 5, 0 } },    /* wide */
  { { 8, 1 }, { 2, 1 }, { 7, 0 } },    /* tall */
  { { 0, 1 }, { 5, 0 }, { 2, 1 } },    /* one row */
  { { 5, 0 }, { 0, 1 }, { 4, 1 } },    /* one column */
};

static WgExperiment *
vary (const WgExperiment *base, const WgSettings *settings, GError **error)
{
  return wg_experiment_parse (base->file, base->source, settings, error);
}

static WgExperiment *
enlarge (const WgExperiment *base, const WgSettings *settings, const WgConstant *constant)
{
  g_auto (WgSettings) larger = { 0 };
  wg_settings_copy (settings, &larger);
  wg_settings_set_constant (&larger, constant->name, CLAMP (constant->value, 0, INT32_MAX) + PROBING_STEP);
  return vary (base, &larger, NULL);
}

/* A macro is as likely a tile or a number of bins, so it counts only if the grid follows it. */
static gboolean
is_size (const WgExperiment *base, const WgExperiment *larger, const char *name)
{
  g_autofree char *macro = wg_text_find_match (base->source, "#\\s*define\\s+(%s)\\b", name);
  if (!wg_dim3_equal (base->block, larger->block) || g_strcmp0 (base->kernel, larger->kernel) != 0 ||
      (macro != NULL && wg_dim3_volume (larger->grid) <= wg_dim3_volume (base->grid)))
    return FALSE;

  for (uint32_t i = 0; i < base->n_buffers; i++) {
    if (larger->buffers[i].array.bytes > base->buffers[i].array.bytes)
      return TRUE;
  }
  return FALSE;
}

/* The names belong to @base. A constant that is worked out from another is left to follow it. */
static GPtrArray *
list_sizes (const WgExperiment *base, const WgSettings *settings)
{
  GPtrArray *names = g_ptr_array_new ();
  g_autofree gboolean *is_derived = g_new0 (gboolean, base->n_constants);
  for (uint32_t i = 0; i < base->n_constants; i++) {
    g_autoptr (WgExperiment) larger = is_derived[i] ? NULL : enlarge (base, settings, &base->constants[i]);
    if (larger == NULL || !is_size (base, larger, base->constants[i].name))
      continue;
    g_ptr_array_add (names, base->constants[i].name);
    for (uint32_t later = i + 1; later < base->n_constants; later++)
      is_derived[later] |= larger->constants[later].value != base->constants[later].value;
  }
  return names;
}

/* A grid of plain numbers that just covers the output is meant to cover it at any size. */
static void
let_grid_follow (const WgExperiment *base, WgSettings *settings, const GPtrArray *sizes)
{
  for (uint32_t i = 0; i < base->n_constants; i++) {
    if (!g_ptr_array_find ((GPtrArray *) sizes, base->constants[i].name, NULL))
      continue;
    g_autoptr (WgExperiment) larger = enlarge (base, settings, &base->constants[i]);
    if (larger == NULL || !wg_dim3_equal (larger->grid, base->grid))
      return;
  }

  settings->fit_grid = TRUE;
  g_autoptr (WgExperiment) fitted = vary (base, settings, NULL);
  settings->fit_grid = fitted != NULL && wg_dim3_equal (fitted->grid, base->grid);
}

static gboolean
is_awkward (int64_t value, WgDim3 block, const int64_t *others, uint32_t n_others)
{
  const uint64_t sides[] = { block.x, block.y, block.z };
  for (size_t i = 0; i < G_N_ELEMENTS (sides); i++) {
    if (sides[i] > 1 && value % sides[i] == 0)
      return FALSE;
  }
  for (uint32_t i = 0; i < n_others; i++) {
    if (others[i] == value)
      return FALSE;
  }
  return TRUE;
}

static void
free_trial (void *data)
{
  WgTrial *self = data;
  wg_settings_clear (&self->settings);
  g_free (self->sizes);
  g_clear_pointer (&self->report, wg_report_unref);
  g_free (self->failure);
  g_free (self);
}

static WgTrial *
plan_trial (size_t plan, WgDim3 block, const WgSettings *settings, const GPtrArray *names)
{
  uint64_t longest = MAX (block.x, MAX (block.y, block.z));
  int64_t side = (int64_t) CLAMP (longest, 2, names->len > 1 ? LONGEST_SHARED_SIDE : LONGEST_SIDE);
  WgTrial *self = g_new0 (WgTrial, 1);
  wg_settings_copy (settings, &self->settings);

  GString *sizes = g_string_new (NULL);
  g_autofree int64_t *values = g_new (int64_t, names->len);
  for (guint i = 0; i < names->len; i++) {
    const char *name = g_ptr_array_index (names, i);
    values[i] = MAX (plans[plan][i % PLAN_SIZES].halves * side / 2 + plans[plan][i % PLAN_SIZES].more, 1);
    while (!is_awkward (values[i], block, values, i))
      values[i]++;
    wg_settings_set_constant (&self->settings, name, values[i]);
    g_string_append_printf (sizes, "%s%s=%" G_GINT64_FORMAT, i == 0 ? "" : " ", name, values[i]);
  }
  self->sizes = g_string_free (sizes, FALSE);
  return self;
}

static gboolean
have_same_sizes (const void *a, const void *b)
{
  return g_str_equal (((const WgTrial *) a)->sizes, ((const WgTrial *) b)->sizes);
}

GPtrArray *
wg_plan_awkward_sizes (const WgExperiment *experiment, const WgSettings *given, GError **error)
{
  /* The block stays as it is, but a grid that the user typed was for other sizes. */
  g_auto (WgSettings) settings = { 0 };
  wg_settings_copy (given, &settings);
  settings.has_grid = FALSE;
  g_autoptr (WgExperiment) base = vary (experiment, &settings, error);
  if (base == NULL)
    return NULL;

  g_autoptr (GPtrArray) names = list_sizes (base, &settings);
  if (names->len == 0) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("The header has no size to change. Name one, as in “// let: N=64”, and use it in the shapes of the buffers."));
    return NULL;
  }
  if (!settings.fit_grid)
    let_grid_follow (base, &settings, names);

  GPtrArray *trials = g_ptr_array_new_with_free_func (free_trial);
  for (size_t plan = 0; plan < G_N_ELEMENTS (plans); plan++) {
    WgTrial *trial = plan_trial (plan, base->block, &settings, names);
    if (g_ptr_array_find_with_equal_func (trials, trial, have_same_sizes, NULL))
      free_trial (trial);
    else
      g_ptr_array_add (trials, trial);
  }
  return trials;
}

/* FALSE if the other computer cannot be reached, which each later trial would only try again. */
static gboolean
run_trial (WgTrial *self, const WgExperiment *base, const WgJobOptions *options, GCancellable *cancellable,
           GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (WgExperiment) experiment = vary (base, &self->settings, &cause);
  g_autoptr (WgRun) run = experiment == NULL ? NULL : wg_job_run (experiment, options, cancellable, &cause);
  if (g_error_matches (cause, WG_ERROR, WG_ERROR_CONNECTION)) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  if (run == NULL) {
    self->outcome = WG_TRIAL_NOT_RUN;
    self->failure = g_strdup (cause->message);
    return TRUE;
  }

  self->report = wg_report_ref (run->report);
  self->failure = g_strdup (run->report->reference_note);
  if (wg_report_has_errors (run->report))
    self->outcome = WG_TRIAL_FAILED;
  else if (self->failure != NULL)
    self->outcome = WG_TRIAL_NOT_COMPARED;
  else if (!run->report->complete)
    self->outcome = WG_TRIAL_PARTLY_CHECKED;
  return TRUE;
}

GPtrArray *
wg_try_awkward_sizes (const WgExperiment *experiment, const WgSettings *settings, const WgJobOptions *options,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) trials = wg_plan_awkward_sizes (experiment, settings, error);
  WgJobOptions job = { .engine = options->engine,
                       .remote = options->remote,
                       .profile = options->profile,
                       .run = options->run,
                       .skip_timing = TRUE };
  job.run.progress = NULL;
  if (job.run.time_limit_s == 0)
    job.run.time_limit_s = TRIAL_TIME_LIMIT_S;

  for (guint i = 0; trials != NULL && i < trials->len; i++) {
    if (options->run.progress != NULL)
      options->run.progress (WG_ACTIVITY_COMPARING, (double) i / trials->len, options->run.user_data);
    if (!run_trial (g_ptr_array_index (trials, i), experiment, &job, cancellable, error) ||
        g_cancellable_set_error_if_cancelled (cancellable, error))
      return NULL;
  }
  return g_steal_pointer (&trials);
}

uint32_t
wg_trials_count (const GPtrArray *trials, WgTrialOutcome outcome)
{
  uint32_t count = 0;
  for (guint i = 0; i < trials->len; i++)
    count += ((const WgTrial *) g_ptr_array_index (trials, i))->outcome == outcome;
  return count;
}

char *
wg_trials_summarise (const GPtrArray *trials)
{
  uint32_t failed = wg_trials_count (trials, WG_TRIAL_FAILED);
  uint32_t unsure = trials->len - wg_trials_count (trials, WG_TRIAL_PASSED);
  if (failed > 0)
    return g_strdup_printf (
        ngettext ("%u of %u awkward sizes fails.", "%u of %u awkward sizes fail.", failed), failed,
        trials->len);
  if (unsure > 0)
    return g_strdup_printf (ngettext ("%u of %u awkward sizes was not fully checked.",
                                      "%u of %u awkward sizes were not fully checked.", unsure),
                            unsure, trials->len);
  return g_strdup_printf (ngettext ("No mistakes found at %u awkward size.",
                                    "No mistakes found at %u awkward sizes.", trials->len),
                          trials->len);
}

const char *
wg_trial_outcome_title (WgTrialOutcome outcome)
{
  switch (outcome) {
  case WG_TRIAL_PASSED:
    return _ ("No mistakes found");
  case WG_TRIAL_PARTLY_CHECKED:
    return _ ("Partly checked");
  case WG_TRIAL_NOT_COMPARED:
    return _ ("Result not checked");
  case WG_TRIAL_FAILED:
    return _ ("Fails");
  default:
    return _ ("Could not run");
  }
}
