/* Works out the points of a sweep, and runs a job for each. */
#include "gpu/jobs/sweep.h"

#include "gpu/base/error.h"
#include "gpu/jobs/engine-choice.h"

#include <glib/gi18n.h>

typedef struct {
  GFile *file;
  char *source;
  WgLaunch *captured; /* or NULL */
} Kernel;

struct WgSweep {
  WgSettings settings;
  char *title;
  GArray *kernels; /* of Kernel */
  GPtrArray *axes; /* of WgSweepAxis */
  gboolean times_baselines;
};

typedef struct {
  WgExperiment *base; /* the kernel before any axis is applied; borrowed */
  const WgLaunch *captured;
  WgSettings settings;
  WgDim3 block_parts; /* what block.x, block.y and block.z ask for */
  guint block_mask;   /* a bit for each of them that is swept */
  GString *description;
} Point;

static void
clear_kernel (void *data)
{
  Kernel *kernel = data;

  g_object_unref (kernel->file);
  g_free (kernel->source);
  g_clear_pointer (&kernel->captured, wg_launch_unref);
}

static void
clear_point (void *data)
{
  Point *point = data;

  wg_settings_clear (&point->settings);
  g_string_free (point->description, TRUE);
}

WgSweep *
wg_sweep_new (const WgSettings *settings, const char *title)
{
  WgSweep *self = g_new0 (WgSweep, 1);

  wg_settings_copy (settings, &self->settings);
  self->title = title != NULL ? g_utf8_make_valid (title, -1) : NULL;
  self->kernels = g_array_new (FALSE, FALSE, sizeof (Kernel));
  g_array_set_clear_func (self->kernels, clear_kernel);
  self->axes = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_sweep_axis_free);
  return self;
}

void
wg_sweep_free (WgSweep *self)
{
  wg_settings_clear (&self->settings);
  g_free (self->title);
  g_array_unref (self->kernels);
  g_ptr_array_unref (self->axes);
  g_free (self);
}

void
wg_sweep_add_kernel (WgSweep *self, GFile *file, const char *source)
{
  Kernel kernel = { g_object_ref (file), g_strdup (source) };

  g_array_append_val (self->kernels, kernel);
}

void
wg_sweep_add_captured (WgSweep *self, GFile *file, const char *source, WgLaunch *captured)
{
  wg_sweep_add_kernel (self, file, source);
  g_array_index (self->kernels, Kernel, self->kernels->len - 1).captured = wg_launch_ref (captured);
}

void
wg_sweep_add_baselines (WgSweep *self)
{
  self->times_baselines = TRUE;
}

static gboolean
is_swept (const WgSweep *self, const char *name)
{
  for (guint i = 0; i < self->axes->len; i++) {
    const WgSweepAxis *axis = self->axes->pdata[i];

    if (g_strv_contains ((const char *const *) axis->names, name))
      return TRUE;
  }
  return FALSE;
}

gboolean
wg_sweep_add_axis (WgSweep *self, const char *text, GError **error)
{
  g_autoptr (WgSweepAxis) axis = wg_sweep_axis_parse (text, error);
  if (axis == NULL)
    return FALSE;

  /* Options add up, so several axes of them make sense. */
  for (guint i = 0; axis->kind != WG_SWEEP_OPTIONS && axis->names[i] != NULL; i++) {
    if (is_swept (self, axis->names[i])) {
      g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
                   _ ("“%s” is swept twice. Give all its values in one list."), axis->names[i]);
      return FALSE;
    }
  }

  g_ptr_array_add (self->axes, g_steal_pointer (&axis));
  return TRUE;
}

/* Planning */

static gboolean
any_has_constant (const GPtrArray *experiments, const char *name)
{
  for (guint i = 0; i < experiments->len; i++)
    if (wg_experiment_find_constant (experiments->pdata[i], name) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
check_constant (const GPtrArray *experiments, const char *name, GError **error)
{
  if (any_has_constant (experiments, name))
    return TRUE;

  g_set_error (
      error, WG_ERROR, WG_ERROR_USAGE,
      _ ("No kernel of this sweep has a constant “%s”. Use a name from a “// let:” line; a sweep can "
         "also go over block, block.x, block.y, block.z and options."),
      name);
  return FALSE;
}

static gboolean
check_constants (const WgSweep *self, const GPtrArray *experiments, GError **error)
{
  const GArray *set = self->settings.constants;

  for (guint i = 0; set != NULL && i < set->len; i++)
    if (!check_constant (experiments, g_array_index (set, WgConstant, i).name, error))
      return FALSE;

  for (guint i = 0; i < self->axes->len; i++) {
    const WgSweepAxis *axis = self->axes->pdata[i];

    for (guint j = 0; axis->kind == WG_SWEEP_CONSTANTS && axis->names[j] != NULL; j++)
      if (!check_constant (experiments, axis->names[j], error))
        return FALSE;
  }
  return TRUE;
}

/* An axis of constants that a kernel lacks would only run it several times alike. */
static gboolean
applies (const WgSweepAxis *axis, const WgExperiment *experiment)
{
  for (guint i = 0; axis->names[i] != NULL; i++)
    if (axis->kind != WG_SWEEP_CONSTANTS || wg_experiment_find_constant (experiment, axis->names[i]) != NULL)
      return TRUE;
  return FALSE;
}

static void
add_options (WgSettings *settings, GStrv options)
{
  for (; options != NULL && *options != NULL; options++)
    wg_settings_add_option (settings, *options);
}

static uint64_t *
get_part (WgDim3 *dim, guint part)
{
  uint64_t *parts[] = { &dim->x, &dim->y, &dim->z };

  return parts[part];
}

static void
apply_value (Point *point, const WgSweepAxis *axis, const WgSweepValue *value)
{
  g_autofree char *names = g_strjoinv (",", axis->names);
  g_autofree char *text = NULL;

  switch (axis->kind) {
  case WG_SWEEP_CONSTANTS:
    for (guint i = 0; axis->names[i] != NULL; i++)
      wg_settings_set_constant (&point->settings, axis->names[i], value->number);
    break;
  case WG_SWEEP_BLOCK:
    point->settings.has_block = TRUE;
    point->settings.block = value->block;
    text = wg_dim3_format_size (value->block);
    break;
  case WG_SWEEP_BLOCK_X:
  case WG_SWEEP_BLOCK_Y:
  case WG_SWEEP_BLOCK_Z:
    *get_part (&point->block_parts, axis->kind - WG_SWEEP_BLOCK_X) = value->number;
    point->block_mask |= 1u << (axis->kind - WG_SWEEP_BLOCK_X);
    break;
  case WG_SWEEP_OPTIONS:
    add_options (&point->settings, value->options);
    text = value->options[0] != NULL ? g_strjoinv (" ", value->options) : g_strdup ("none");
    break;
  }

  if (text == NULL)
    text = g_strdup_printf ("%" G_GINT64_FORMAT, value->number);
  g_string_append_printf (point->description, " %s=%s", names, text);
}

/* How many points one kernel has; anything above the limit is the limit and one. */
static uint64_t
count_points (const WgSweep *self, const WgExperiment *base)
{
  uint64_t count = 1;

  for (guint i = 0; i < self->axes->len; i++) {
    const WgSweepAxis *axis = self->axes->pdata[i];

    if (applies (axis, base))
      count = MIN (count * axis->values->len, WG_SWEEP_MAX_POINTS + 1);
  }
  return count;
}

static Point
make_point (const WgSweep *self, WgExperiment *base, uint64_t number)
{
  Point point = { .base = base, .description = g_string_new (base->name) };
  uint64_t period = count_points (self, base);

  wg_settings_copy (&self->settings, &point.settings);
  point.settings.skips_unknown_constants = TRUE;

  for (guint i = 0; i < self->axes->len; i++) {
    const WgSweepAxis *axis = self->axes->pdata[i];
    if (!applies (axis, base))
      continue;

    period /= axis->values->len;
    apply_value (&point, axis, &g_array_index (axis->values, WgSweepValue, number / period));
    number %= period;
  }
  return point;
}

static gboolean
varies_options (const WgSweep *self)
{
  for (guint i = 0; i < self->axes->len; i++)
    if (((const WgSweepAxis *) self->axes->pdata[i])->kind == WG_SWEEP_OPTIONS)
      return TRUE;
  return FALSE;
}

static GArray *
plan (const WgSweep *self, const GPtrArray *bases, GError **error)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (Point));

  g_array_set_clear_func (points, clear_point);
  for (guint i = 0; i < bases->len; i++) {
    uint64_t count = count_points (self, bases->pdata[i]);

    if (points->len + count > WG_SWEEP_MAX_POINTS) {
      g_set_error (error, WG_ERROR, WG_ERROR_LIMIT,
                   _ ("This sweep has more than %u points. Give fewer values, or split it in several."),
                   WG_SWEEP_MAX_POINTS);
      return NULL;
    }
    for (uint64_t number = 0; number < count; number++) {
      Point point = make_point (self, bases->pdata[i], number);
      point.captured = g_array_index (self->kernels, Kernel, i).captured;
      g_array_append_val (points, point);
      if (point.captured != NULL && varies_options (self)) {
        g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                             _ ("A program’s launch is compiled already, so only its dims can be swept."));
        return NULL;
      }
    }
  }
  return g_steal_pointer (&points);
}

/* Each file is read once, so that saving it during a sweep does not change the later points. */
static GPtrArray *
load_bases (const WgSweep *self, GError **error)
{
  g_autoptr (GPtrArray) bases = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_experiment_unref);
  const WgSettings header = { .header_file = self->settings.header_file,
                              .header_text = self->settings.header_text };

  for (guint i = 0; i < self->kernels->len; i++) {
    const Kernel *kernel = &g_array_index (self->kernels, Kernel, i);
    WgExperiment *base = kernel->source != NULL ? wg_job_make_experiment (kernel->file, kernel->source,
                                                                          kernel->captured, &header, error)
                                                : wg_experiment_load (kernel->file, &header, error);
    if (base == NULL)
      return NULL;

    g_ptr_array_add (bases, base);
  }
  return g_steal_pointer (&bases);
}

/* Running */

static WgExperiment *
parse_point (const Point *point, const WgSettings *settings, GError **error)
{
  return wg_job_make_experiment (point->base->file, point->base->source, point->captured, settings, error);
}

/* A block of another shape is only comparable if the grid still covers the same threads. */
static WgDim3
keep_threads (const WgExperiment *before, WgDim3 block)
{
  WgDim3 grid = before->grid, old_block = before->block;

  for (guint part = 0; part < 3; part++) {
    uint64_t size = *get_part (&block, part), threads = 0;

    if (size > 0 && g_uint64_checked_mul (&threads, *get_part (&grid, part), *get_part (&old_block, part)))
      *get_part (&grid, part) = threads / size + (threads % size != 0);
  }
  return grid;
}

/* Whether the header's grid stays as it is whatever the block, unlike ceil(N/block.x). */
static gboolean
has_fixed_grid (const Point *point, const WgExperiment *before)
{
  static const WgDim3 trials[] = { { 1, 1, 1 }, { 1024, 1024, 64 } };
  WgSettings settings = point->settings;
  gboolean is_fixed = !before->grid_is_fitted;

  for (guint i = 0; is_fixed && i < G_N_ELEMENTS (trials); i++) {
    settings.block = trials[i];
    g_autoptr (WgExperiment) trial = parse_point (point, &settings, NULL);
    is_fixed = trial != NULL && wg_dim3_equal (trial->grid, before->grid);
  }
  return is_fixed;
}

static WgExperiment *
make_experiment (const WgSweep *self, Point *point, GError **error)
{
  WgSettings *settings = &point->settings;

  if (point->block_mask == 0 && !is_swept (self, "block"))
    return parse_point (point, settings, error);

  WgSettings unswept = *settings;
  unswept.has_block = self->settings.has_block;
  unswept.block = self->settings.block;
  g_autoptr (WgExperiment) before = parse_point (point, &unswept, error);
  if (before == NULL)
    return NULL;

  if (!settings->has_block)
    settings->block = before->block;
  settings->has_block = TRUE;
  for (guint part = 0; part < 3; part++)
    if (point->block_mask & 1u << part)
      *get_part (&settings->block, part) = *get_part (&point->block_parts, part);

  if (!settings->has_grid && has_fixed_grid (point, before)) {
    settings->has_grid = TRUE;
    settings->grid = keep_threads (before, settings->block);
  }
  return parse_point (point, settings, error);
}

/* For a point whose header cannot be worked out: the report still has to say which point it was. */
static void
describe_settings (WgReport *report, const WgSettings *settings)
{
  for (guint i = 0; settings->constants != NULL && i < settings->constants->len; i++) {
    const WgConstant *set = &g_array_index (settings->constants, WgConstant, i);

    for (guint j = 0; j < report->constants->len; j++)
      if (g_str_equal (g_array_index (report->constants, WgConstant, j).name, set->name))
        g_array_index (report->constants, WgConstant, j).value = set->value;
  }

  WgSettings all = { .options = report->options };
  add_options (&all, settings->options);
  report->options = all.options;
  if (settings->has_block)
    report->block = settings->block;
}

static WgReport *
report_failure (const Point *point, const WgExperiment *experiment, const WgJobOptions *options,
                const GError *cause)
{
  WgReport *report = wg_report_failure (experiment != NULL ? experiment : point->base, options, cause);

  if (experiment == NULL)
    describe_settings (report, &point->settings);
  return report;
}

/* These would only repeat at every later point. */
static gboolean
ends_sweep (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
         g_error_matches (error, WG_ERROR, WG_ERROR_NO_GPU) ||
         g_error_matches (error, WG_ERROR, WG_ERROR_CONNECTION) ||
         g_error_matches (error, WG_ERROR, WG_ERROR_CONTEXT_LOST);
}

static gboolean
hand_out (const WgSweep *self, WgReport *report, const WgJobOptions *options, const WgSweepObserver *observer,
          GError **error)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();

  report->date = g_date_time_format (now, "%F");
  report->sweep_title = g_strdup (self->title);
  return observer->finished (report, options->run.user_data, error);
}

static gboolean
run_point (const WgSweep *self, Point *point, const WgJobOptions *options, const WgSweepObserver *observer,
           GHashTable *baselines, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (WgExperiment) experiment = make_experiment (self, point, &cause);
  g_autoptr (WgRun) run =
      experiment != NULL ? wg_job_run_captured (experiment, point->captured, options, cancellable, &cause)
                         : NULL;

  if (run == NULL && ends_sweep (cause)) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }

  g_autoptr (WgReport) report =
      run != NULL ? wg_report_copy (run->report) : report_failure (point, experiment, options, cause);
  if (!hand_out (self, report, options, observer, error))
    return FALSE;
  if (report->timing == NULL || !self->times_baselines)
    return TRUE;

  /* Kernels that do the same work share one baseline. */
  char *work =
      g_strdup_printf ("%d %a %a", experiment->baseline.kind, experiment->work_flops, experiment->work_bytes);
  if (!g_hash_table_add (baselines, work))
    return TRUE;

  WgJobOptions kernel_only = *options;
  kernel_only.timing.round_trip = FALSE;
  g_autoptr (WgReport) baseline = wg_run_time_baseline (run, &kernel_only, cancellable);
  if (baseline == NULL)
    return !g_cancellable_set_error_if_cancelled (cancellable, error);
  return hand_out (self, baseline, options, observer, error);
}

gboolean
wg_sweep_run (const WgSweep *self, const WgJobOptions *options, const WgSweepObserver *observer,
              GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) bases = load_bases (self, error);
  if (bases == NULL || !check_constants (self, bases, error))
    return FALSE;

  g_autoptr (GArray) points = plan (self, bases, error);
  if (points == NULL)
    return FALSE;

  g_autoptr (GHashTable) baselines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < points->len; i++) {
    Point *point = &g_array_index (points, Point, i);

    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return FALSE;
    if (observer->started != NULL)
      observer->started (i, points->len, point->description->str, options->run.user_data);
    if (!run_point (self, point, options, observer, baselines, cancellable, error))
      return FALSE;
  }
  return TRUE;
}
