/* Works out a lesson's figures from runs and recordings, and checks its claims. */
#include "ui/lessons/figure.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/formats/expression.h"
#include "ui/lessons/estimate-figure.h"

#include <glib/gi18n.h>

#define PER_CENT 100.0
/* How far apart the sides of a claim with "~" may be, as a share. */
#define CLOSENESS 0.05
/* A recording's name without a GPU means this one's. */
#define USUAL_GPU "/h100-"

typedef enum {
  GRID,
  BLOCK,
  BLOCKS,
  THREADS,
  BLOCK_THREADS,
  BLOCK_WARPS,
  REGISTERS,
  SHARED_BYTES,
  BLOCKS_PER_SM,
  WARPS_PER_SM,
  MAX_WARPS_PER_SM,
  OCCUPANCY,
  /* From here on, every block must have been checked. */
  ERRORS,
  MATCHES,
  IDLE_THREADS,
  LOAD_REQUESTS,
  LOAD_SECTORS,
  SECTORS_PER_LOAD,
  LOAD_EFFICIENCY,
  STORE_SECTORS,
  BANK_PASSES,
  EXCESS_PASSES,
  INSTRUCTIONS,
  ACTIVE_LANES,
  /* These are followed by an array's name. */
  ELEMENTS,
  READS,
  WRITES,
  READS_EACH,
  /* The kinds of finding come after these. */
  N_QUANTITIES,
} Quantity;

static const char *const quantity_names[N_QUANTITIES] = {
  "grid",
  "block",
  "blocks",
  "threads",
  "block-threads",
  "block-warps",
  "registers",
  "shared-bytes",
  "blocks-per-sm",
  "warps-per-sm",
  "max-warps-per-sm",
  "occupancy",
  "errors",
  "matches",
  "idle-threads",
  "load-requests",
  "load-sectors",
  "sectors-per-load",
  "load-efficiency",
  "store-sectors",
  "bank-passes",
  "excess-passes",
  "instructions",
  "active-lanes",
  "elements",
  "reads",
  "writes",
  "reads-each",
};

/* The bars of the Timeline chart. */
typedef struct {
  const char *name;
  WgStep step;
  gboolean on_gpu;
} TripPart;

static const TripPart trip_parts[] = {
  { "allocation", WG_STEP_ALLOCATE, FALSE }, { "upload", WG_STEP_UPLOAD, TRUE },
  { "launch-call", WG_STEP_LAUNCH, FALSE },  { "kernel", WG_STEP_LAUNCH, TRUE },
  { "download", WG_STEP_DOWNLOAD, TRUE },
};

void
wg_figure_clear (WgFigure *self)
{
  g_clear_pointer (&self->text, g_free);
}

static char *
format_number (double value)
{
  return value == floor (value) ? g_strdup_printf ("%'.0f", value) : g_strdup_printf ("%'.1f", value);
}

/* Runs */

static double
ratio (uint64_t part, uint64_t whole)
{
  return whole == 0 ? NAN : (double) part / (double) whole;
}

/* For WG_N_FINDING_KINDS, how many findings are errors. */
static double
count_findings (const WgReport *report, WgFindingKind kind)
{
  uint64_t count = 0;

  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (finding->kind == kind)
      count += MAX (finding->count, 1);
    else if (kind == WG_N_FINDING_KINDS && wg_finding_kind_is_error (finding->kind))
      count++;
  }
  return (double) count;
}

static double
measure_array (const WgReport *report, Quantity quantity, const char *name)
{
  for (guint i = 0; i < report->arrays->len; i++) {
    const WgArrayCounters *array = &g_array_index (report->arrays, WgArrayCounters, i);
    if (!g_str_equal (array->name, name))
      continue;
    if (quantity == READS_EACH)
      return ratio (array->reads, array->elements);
    return (double) (quantity == READS ? array->reads : quantity == WRITES ? array->writes : array->elements);
  }
  return NAN;
}

static double
measure_run (const WgReport *report, Quantity quantity)
{
  const WgCounters *counters = &report->counters;
  const WgOccupancy *occupancy = &report->occupancy;
  double blocks = (double) wg_dim3_volume (report->grid);
  double block_threads = (double) wg_dim3_volume (report->block);
  const double values[ELEMENTS] = {
    [GRID] = blocks,
    [BLOCK] = block_threads,
    [BLOCKS] = blocks,
    [THREADS] = blocks * block_threads,
    [BLOCK_THREADS] = block_threads,
    [BLOCK_WARPS] = ceil (block_threads / WG_WARP_LANES),
    [REGISTERS] = occupancy->registers,
    [SHARED_BYTES] = (double) occupancy->shared_bytes,
    [BLOCKS_PER_SM] = occupancy->blocks_per_sm,
    [WARPS_PER_SM] = occupancy->warps_per_sm,
    [MAX_WARPS_PER_SM] = occupancy->max_warps_per_sm,
    [OCCUPANCY] = PER_CENT * ratio (occupancy->warps_per_sm, occupancy->max_warps_per_sm),
    [ERRORS] = count_findings (report, WG_N_FINDING_KINDS),
    [MATCHES] = report->reference == WG_REFERENCE_MATCHES,
    [IDLE_THREADS] = (double) report->idle_threads,
    [LOAD_REQUESTS] = (double) counters->global_load_requests,
    [LOAD_SECTORS] = (double) counters->global_load_sectors,
    [SECTORS_PER_LOAD] = ratio (counters->global_load_sectors, counters->global_load_requests),
    [LOAD_EFFICIENCY] =
        PER_CENT * ratio (counters->global_load_bytes, counters->global_load_sectors * WG_SECTOR_BYTES),
    [STORE_SECTORS] = (double) counters->global_store_sectors,
    [BANK_PASSES] = (double) counters->shared_wavefronts,
    [EXCESS_PASSES] = (double) counters->shared_excess_wavefronts,
    [INSTRUCTIONS] = (double) counters->warp_instructions,
    [ACTIVE_LANES] = ratio (counters->active_lanes, counters->warp_instructions),
  };
  return values[quantity];
}

static void
read_run (const WgRun *run, uint32_t quantity, const char *array, WgFigure *figure)
{
  const WgReport *report = run->report;
  if (quantity >= ERRORS && !report->complete && run->maps != NULL)
    return;

  if (quantity >= N_QUANTITIES)
    figure->value = count_findings (report, quantity - N_QUANTITIES);
  else
    figure->value = array != NULL ? measure_array (report, quantity, array) : measure_run (report, quantity);
  figure->known = !isnan (figure->value);
  if (!figure->known)
    return;

  g_autofree char *number = format_number (figure->value);
  if (quantity == GRID || quantity == BLOCK)
    figure->text = wg_dim3_format_size (quantity == GRID ? report->grid : report->block);
  else
    figure->text =
        g_strconcat (number, quantity == OCCUPANCY || quantity == LOAD_EFFICIENCY ? " %" : "", NULL);
}

static gboolean
find_in_run (char **words, const WgRun *run, WgFigure *figure, GError **error)
{
  const char *names[N_QUANTITIES + WG_N_FINDING_KINDS + 1] = { NULL };
  const char *word = words[0] != NULL ? words[0] : "";

  for (uint32_t i = 0; i + 1 < G_N_ELEMENTS (names); i++) {
    names[i] = i < N_QUANTITIES ? quantity_names[i] : wg_finding_kind_name (i - N_QUANTITIES);
    if (!g_str_equal (names[i], word))
      continue;

    gboolean is_of_array = i >= ELEMENTS && i < N_QUANTITIES;
    if (g_strv_length (words) != (is_of_array ? 2 : 1)) {
      g_set_error (error, WG_ERROR, WG_ERROR_FORMAT,
                   is_of_array ? _ ("Name one array after the figure “%s”.")
                               : _ ("Nothing may follow the figure “%s”."),
                   word);
      return FALSE;
    }
    if (run != NULL)
      read_run (run, i, words[1], figure);
    return TRUE;
  }

  const char *nearest = wg_text_find_nearest (word, names);
  if (nearest != NULL)
    g_set_error (error, WG_ERROR, WG_ERROR_FORMAT, _ ("There is no figure “%s”. Did you mean “%s”?"), word,
                 nearest);
  else
    g_set_error (error, WG_ERROR, WG_ERROR_FORMAT,
                 _ ("There is no figure “%s”. For a plain brace, write “{{”."), word);
  return FALSE;
}

/* Recordings */

/* A path ends in "GPU.NUMBER-NAME.json". */
static char *
name_recording (const char *path, gboolean with_gpu)
{
  static GRegex *pattern;
  if (g_once_init_enter (&pattern))
    g_once_init_leave (&pattern, g_regex_new ("/([^/]+)\\.[0-9]+-([^.]+)\\.json$", 0, 0, NULL));
  g_auto (GStrv) parts = g_regex_split (pattern, path, 0);

  if (g_strv_length (parts) < 3)
    return NULL;
  return with_gpu ? g_strconcat (parts[1], "/", parts[2], NULL) : g_strdup (parts[2]);
}

char *
wg_recording_dup_name (const char *path)
{
  return name_recording (path, TRUE);
}

const WgRecording *
wg_recording_find_by_name (const char *name)
{
  const GPtrArray *recordings = name != NULL ? wg_recordings_list () : NULL;
  const WgRecording *found = NULL;

  for (guint i = 0; recordings != NULL && i < recordings->len; i++) {
    const WgRecording *recording = recordings->pdata[i];
    g_autofree char *own_name = name_recording (recording->path, strchr (name, '/') != NULL);
    if (g_strcmp0 (own_name, name) == 0 && (found == NULL || strstr (recording->path, USUAL_GPU) != NULL))
      found = recording;
  }
  return found;
}

/* @word is a kernel's name, an option, "block=X,Y" or "CONSTANT=VALUE". */
static gboolean
run_matches (const WgReport *report, const char *word)
{
  g_auto (GStrv) parts = g_strsplit (word, "=", 2);
  WgDim3 block;

  if (*word == '-')
    return report->options != NULL && g_strv_contains ((const char *const *) report->options, word);
  if (parts[1] == NULL)
    return g_str_equal (report->name, word);
  if (g_str_equal (parts[0], "block"))
    return wg_expression_evaluate_dims (parts[1], NULL, &block, NULL) && wg_dim3_equal (block, report->block);

  const WgConstant *constant = wg_constant_list_find (report->constants, parts[0]);
  return constant != NULL && constant->value == g_ascii_strtoll (parts[1], NULL, 10);
}

static const WgReport *
find_recorded_run (char **words, guint n_words)
{
  const WgRecording *recording = wg_recording_find_by_name (words[0]);

  for (guint i = 0; recording != NULL && i < recording->reports->len; i++) {
    guint matched = 1;
    while (matched < n_words && run_matches (recording->reports->pdata[i], words[matched]))
      matched++;
    if (matched == n_words)
      return recording->reports->pdata[i];
  }
  return NULL;
}

static WgReading
read_trip (const WgReport *report, const TripPart *part)
{
  const double seconds_a_ms = 1e-3;
  if (report->timing == NULL || !report->timing->pageable.measured)
    return (WgReading){ 0 };

  const WgRoundTrip *trip = &report->timing->pageable;
  WgSpan span = part->on_gpu ? trip->gpu[part->step] : trip->host[part->step];
  return (WgReading){ .known = TRUE, .value = (span.end_ms - span.start_ms) * seconds_a_ms };
}

/* A lesson may name a recording that this release lacks. That is no error: its figures are just not known. */
static gboolean
find_in_recording (char **words, WgFigure *figure, GError **error)
{
  guint count = g_strv_length (words);
  const char *last = count >= 2 ? words[count - 1] : "";
  WgMeasure measure = wg_measure_from_id (last);
  const TripPart *part = NULL;

  for (size_t i = 0; i < G_N_ELEMENTS (trip_parts); i++)
    if (g_str_equal (trip_parts[i].name, last))
      part = &trip_parts[i];
  if (part == NULL && (measure == WG_N_MEASURES || measure == WG_MEASURE_AUTO)) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT,
                         _ ("Write a recorded figure like “recorded strides STRIDE=8 time”."));
    return FALSE;
  }

  const WgReport *report = find_recorded_run (words, count - 1);
  if (report == NULL)
    return TRUE;

  WgReading reading = part != NULL ? read_trip (report, part) : wg_measure_read (measure, report);
  if (reading.known)
    *figure =
        (WgFigure){ TRUE, reading.value,
                    wg_measure_format (part != NULL ? WG_MEASURE_TIME : measure, reading.value), report };
  return TRUE;
}

gboolean
wg_figure_find (const char *name, const WgLessonStep *step, const WgStepRuns *step_runs, WgFigure *figure,
                GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (name));
  g_auto (GStrv) words = g_regex_split_simple ("\\s+", trimmed, 0, 0);
  gboolean is_mended = g_strcmp0 (words[0], "mended") == 0;
  const WgRun *run =
      step_runs != NULL ? step_runs->runs[is_mended ? WG_SIDE_MENDED : WG_SIDE_ORIGINAL] : NULL;

  if (g_strcmp0 (words[0], "recorded") == 0)
    return find_in_recording (words + 1, figure, error);
  if (wg_lesson_step_is_text_alone (step)) {
    g_set_error (error, WG_ERROR, WG_ERROR_FORMAT,
                 _ ("This step has no kernel, and so no figure “%s”. For a plain brace, write “{{”."),
                 trimmed);
    return FALSE;
  }
  if (is_mended && !step->has_mended) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT,
                         _ ("This step has no mended launch. Give it one, such as with “mended-kernel”."));
    return FALSE;
  }

  char **own_words = is_mended ? words + 1 : words;
  if (g_strcmp0 (own_words[0], "estimate") == 0)
    return wg_estimate_figure_find (own_words + 1, run != NULL ? run->report : NULL, figure, error);
  return find_in_run (own_words, run, figure, error);
}

/* Claims */

/* A number, a figure, or "NUMBER * FIGURE". */
static gboolean
evaluate (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs, double *value,
          GError **error)
{
  g_auto (WgFigure) figure = { 0 };
  char *end;

  *value = g_ascii_strtod (text, &end);
  if (end != text && *end == '\0')
    return TRUE;

  gboolean has_factor = end != text && g_str_has_prefix (end, " * ");
  if (!wg_figure_find (has_factor ? end + strlen (" * ") : text, step, step_runs, &figure, error))
    return FALSE;
  *value = (has_factor ? *value : 1) * (figure.known ? figure.value : NAN);
  return TRUE;
}

static gboolean
holds (double left, char relation, double right)
{
  switch (relation) {
  case '<':
    return left < right;
  case '>':
    return left > right;
  case '~':
    return fabs (left - right) <= CLOSENESS * fabs (right);
  default:
    return left == right;
  }
}

gboolean
wg_claim_check (const char *claim, const WgLessonStep *step, const WgStepRuns *step_runs, GError **error)
{
  g_auto (GStrv) parts = g_regex_split_simple ("\\s+([=<>~])\\s+", claim, 0, 0);
  double left;
  double right;

  if (g_strv_length (parts) != 3) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT,
                         _ ("Write a claim like “blocks = 3”, with spaces around =, <, > or ~."));
    return FALSE;
  }
  if (!evaluate (parts[0], step, step_runs, &left, error) ||
      !evaluate (parts[2], step, step_runs, &right, error))
    return FALSE;
  if (step_runs == NULL || holds (left, *parts[1], right))
    return TRUE;

  g_set_error (error, WG_ERROR, WG_ERROR_FORMAT, _ ("“%s” does not hold: its sides are %g and %g."), claim,
               left, right);
  return FALSE;
}
