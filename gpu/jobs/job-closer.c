/* A closer look at a few blocks, in the simulator, after either engine has run them all.
 *
 * The optimiser may erase a mistake, such as a race on a variable that it keeps in a register, or a sum that
 * was never set to zero. The -G build keeps those, and shows which row or local array each index is meant
 * for. */
#include "gpu/jobs/job-private.h"

#include "gpu/engine/sim/sim.h"

#define N_CORNERS 4
/* Blocks between the corners are added while their optimised code ran no more than this in all. Someone who
 * asks for -G has asked for more. */
#define SAMPLE_INSTRUCTIONS (1 << 16)
#define DEBUG_SAMPLE_INSTRUCTIONS (1 << 24)
/* What a block may run, in warp instructions: this many, or that share of the whole launch's if it is more.
 */
#define LEAST_INSTRUCTIONS (1 << 17)
#define SHARE_OF_LAUNCH 1000
/* An index that is negative, or that starts this far into an array, may have overflowed. */
#define FAR_BYTES ((int64_t) 1 << 31)

static WgReport *
sample (const WgJob *self, WgLaunch *launch, WgSampling sampling)
{
  WgEngineOptions options = { .seed = self->options->run.seed, .sampling = &sampling };
  g_autoptr (WgReport) report = wg_report_new ();

  sampling.max_instructions =
      MAX (LEAST_INSTRUCTIONS, self->report->counters.warp_instructions / SHARE_OF_LAUNCH);
  g_autoptr (WgMaps) maps =
      wg_simulator.run (&wg_simulator, launch, &options, report, self->cancellable, NULL);
  return maps != NULL ? g_steal_pointer (&report) : wg_report_new ();
}

static void
explain_overflow (const WgJob *self, WgFinding *finding)
{
  g_autoptr (WgReport) closer =
      sample (self, self->launch, (WgSampling){ &finding->moment.block, 1, .follows_overflows = TRUE });
  for (guint i = 0; i < closer->findings->len; i++) {
    WgFinding *explained = &g_array_index (closer->findings, WgFinding, i);
    if (wg_finding_is_like (explained, finding) && explained->moment.thread == finding->moment.thread) {
      g_free (finding->message);
      finding->message = g_steal_pointer (&explained->message);
    }
  }
}

static void
explain_overflows (const WgJob *self)
{
  for (guint i = 0; i < self->report->findings->len; i++) {
    WgFinding *finding = &g_array_index (self->report->findings, WgFinding, i);
    if (finding->kind == WG_FINDING_OUT_OF_BOUNDS && finding->array != WG_NO_ARRAY &&
        finding->moment.thread != WG_NO_THREAD && (finding->offset < 0 || finding->offset >= FAR_BYTES))
      explain_overflow (self, finding);
  }
}

static int
compare_blocks (const uint64_t *a, const uint64_t *b)
{
  return *a < *b ? -1 : *a > *b;
}

/* The first and the last, the far ends of the first row and column, and others at even steps. */
static GArray *
choose_blocks (const WgJob *self)
{
  WgDim3 grid = self->launch->grid;
  uint64_t n_blocks = wg_dim3_volume (grid);
  uint64_t n_instructions = self->report->counters.warp_instructions;
  uint64_t budget = self->launch->kernel->is_debug ? DEBUG_SAMPLE_INSTRUCTIONS : SAMPLE_INSTRUCTIONS;
  uint64_t n_others =
      n_instructions == 0 ? 0 : MIN (self->report->blocks_checked * budget / n_instructions, n_blocks);

  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  g_array_append_vals (blocks, (const uint64_t[]){ 0, grid.x - 1, grid.x * (grid.y - 1), n_blocks - 1 },
                       N_CORNERS);
  for (uint64_t i = 0; i < n_others; i++)
    g_array_append_vals (
        blocks, &(uint64_t){ (uint64_t) (((double) i + 0.5) / (double) n_others * (double) n_blocks) }, 1);

  g_array_sort (blocks, (GCompareFunc) compare_blocks);
  uint64_t *sorted = &g_array_index (blocks, uint64_t, 0);
  guint n_distinct = 1;
  for (guint i = 1; i < blocks->len; i++)
    if (sorted[i] != sorted[n_distinct - 1])
      sorted[n_distinct++] = sorted[i];
  return g_array_set_size (blocks, n_distinct);
}

/* The others are about speed or about how a launch ends, on which only the real build has a say. */
static gboolean
may_be_erased (WgFindingKind kind)
{
  return kind == WG_FINDING_OUT_OF_BOUNDS || wg_finding_kind_is_race (kind) ||
         kind == WG_FINDING_UNINITIALIZED_READ || kind == WG_FINDING_DIVISION_BY_ZERO ||
         kind == WG_FINDING_WRONG_ADDRESS_SPACE || kind == WG_FINDING_INNER_OVERRUN ||
         kind == WG_FINDING_CONDITIONAL_BARRIER;
}

/* The optimiser leaves a trap where it sees that the code means nothing. */
static gboolean
has_only_traps (const WgReport *report)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (wg_finding_kind_is_error (finding->kind) && !finding->is_trap)
      return FALSE;
  }
  return TRUE;
}

static gboolean
has_advice_on (const WgReport *report, const WgFinding *race)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *advice = &g_array_index (report->findings, WgFinding, i);
    if (advice->kind == WG_FINDING_POSSIBLE_RACE && advice->array == race->array)
      return TRUE;
  }
  return FALSE;
}

static void
take_findings (WgJob *self, WgReport *closer)
{
  for (guint i = 0; i < closer->findings->len; i++) {
    WgFinding *finding = &g_array_index (closer->findings, WgFinding, i);
    if (!may_be_erased (finding->kind) ||
        (wg_finding_kind_is_race (finding->kind) && has_advice_on (self->report, finding)))
      continue;

    while (wg_finding_kind_is_error (finding->kind) && wg_report_has_errors (self->report) &&
           g_array_index (self->report->findings, WgFinding, 0).is_trap)
      g_array_remove_index (self->report->findings, 0);
    finding->array = finding->array < self->launch->n_arrays ? finding->array : WG_NO_ARRAY;
    wg_report_add_finding (self->report, *finding);
    finding->message = NULL;
  }
}

static gboolean
may_look_closer (const WgJob *self)
{
  return !self->options->run.unchecked && !self->options->skips_closer_look &&
         wg_kernel_has_own_lines (self->launch->kernel);
}

gboolean
wg_job_look_closer (WgJob *self)
{
  if (!may_look_closer (self))
    return FALSE;
  explain_overflows (self);
  if (!has_only_traps (self->report))
    return FALSE;

  wg_job_send_preview (self);
  self->has_shown_result = TRUE;
  wg_job_begin_estimate (self);
  if (self->unoptimised_compile != NULL)
    g_thread_join (g_steal_pointer (&self->unoptimised_compile));
  WgKernel *unoptimised = g_cancellable_is_cancelled (self->cancellable)
                              ? NULL
                              : wg_kernel_get_unoptimised (self->launch->kernel, self->experiment);
  g_autoptr (WgLaunch) launch = unoptimised == NULL ? NULL : wg_launch_copy_for (self->launch, unoptimised);
  if (launch == NULL)
    return FALSE;

  g_autoptr (GArray) blocks = choose_blocks (self);
  g_autoptr (WgReport) closer = sample (
      self, launch, (WgSampling){ &g_array_index (blocks, uint64_t, 0), blocks->len, .is_strict = TRUE });
  take_findings (self, closer);
  return wg_report_has_errors (self->report);
}

static void *
compile_unoptimised (void *job)
{
  const WgJob *self = job;
  return wg_kernel_get_unoptimised (self->launch->kernel, self->experiment);
}

void
wg_job_prepare_closer_look (WgJob *self)
{
  /* Where someone waits for a first picture, that gets the processor. */
  if (may_look_closer (self) && self->options->preview == NULL && self->launch->kernel->hash != NULL)
    self->unoptimised_compile = g_thread_new ("unoptimised", compile_unoptimised, self);
}
