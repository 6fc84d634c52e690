/* Takes evidence from the traces of some blocks. Where tracing is too slow or impossible, it reads a corner
 * of the writer map instead, which says who wrote each element. Either way, the fit is then checked against
 * that map. */
#include "ui/views/mapping/evidence.h"

#include "ui/views/mapping/layout.h"

/* Costs are in accesses by lanes. */
#define COST_OF_A_TRACE 4000
#define BUDGET_FOR_ALL_BLOCKS 400000
#define BUDGET_FOR_SOME_BLOCKS 4000000
#define N_CHOSEN_BLOCKS 9
#define MAX_TRACING_THREADS 4

#define CORNER_ELEMENTS 262144
#define CORNER_SIDE 512
#define CORNER_SIDE_3D 64
#define N_SPOT_CHECKS 128

static double
cost_of_block (const WgTrace *trace)
{
  double cost = COST_OF_A_TRACE;

  for (uint32_t i = 0; i < trace->extents->len; i++)
    cost += (double) g_array_index (trace->extents, WgExtent, i).accesses;
  return cost;
}

static void
add_once (GArray *blocks, WgDim3 index, WgDim3 grid)
{
  uint64_t block = wg_dim3_flatten (index, grid);

  if (index.x >= grid.x || index.y >= grid.y || index.z >= grid.z)
    return;
  for (uint32_t i = 0; i < blocks->len; i++)
    if (g_array_index (blocks, uint64_t, i) == block)
      return;
  g_array_append_val (blocks, block);
}

/* The first block with its neighbours, the far end of each axis, the middle and the last. */
static GArray *
choose_blocks (WgDim3 grid, gboolean all)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  const WgDim3 chosen[N_CHOSEN_BLOCKS] = {
    { 0, 0, 0 },
    { 1, 0, 0 },
    { 0, 1, 0 },
    { 0, 0, 1 },
    { grid.x - 1, 0, 0 },
    { 0, grid.y - 1, 0 },
    { 0, 0, grid.z - 1 },
    { grid.x / 2, grid.y / 2, grid.z / 2 },
    { grid.x - 1, grid.y - 1, grid.z - 1 },
  };

  for (uint64_t block = 0; all && block < wg_dim3_volume (grid); block++)
    g_array_append_val (blocks, block);
  for (uint32_t i = 0; !all && i < N_CHOSEN_BLOCKS; i++)
    add_once (blocks, chosen[i], grid);
  return blocks;
}

static int
compare_numbers (const void *a, const void *b)
{
  const int64_t *first = a;
  const int64_t *second = b;
  return (*first > *second) - (*first < *second);
}

static void
sort_distinct (GArray *numbers)
{
  int64_t *values = (int64_t *) numbers->data;
  uint32_t kept = 0;

  g_array_sort (numbers, compare_numbers);
  for (uint32_t i = 0; i < numbers->len; i++)
    if (kept == 0 || values[i] != values[kept - 1])
      values[kept++] = values[i];
  g_array_set_size (numbers, kept);
}

static WgFit
solve_for (const WgArray *layout, const WgRun *run, const GArray *evidence, const GArray *repeats)
{
  return wg_fit_solve (run->report->grid, run->report->block, layout, (const WgEvidence *) evidence->data,
                       evidence->len, (const int64_t *) repeats->data, repeats->len);
}

static void
solve (WgSurvey *self, const WgRun *run, const GArray *evidence, GArray *repeats)
{
  sort_distinct (repeats);
  if (self->image.channels > 0) {
    self->fit = solve_for (&self->layout, run, evidence, repeats);
    return;
  }

  self->layout = *self->array;
  self->fit = solve_for (self->array, run, evidence, repeats);

  WgArray layout = wg_layout_choose (self->array, &self->fit);
  if (layout.rank == self->array->rank)
    return;

  /* The better shape is dropped if the grid could then no longer be laid over the buffer. */
  WgFit fit = solve_for (&layout, run, evidence, repeats);
  if (fit.overlays || !self->fit.overlays) {
    self->layout = layout;
    self->fit = fit;
  }
}

static void
add_repeats (GArray *repeats, const WgVisit *visit)
{
  for (uint32_t i = 0; i < visit->touches->len; i++) {
    const WgTouch *touch = &g_array_index (visit->touches, WgTouch, i);
    for (uint32_t part = 0; part < touch->n_elements; part++) {
      int64_t repeat = touch->element + part - visit->lowest[touch->thread];
      g_array_append_val (repeats, repeat);
    }
  }
}

/* Whether two threads of the block touch one element, as when each reads its neighbours. */
static gboolean
threads_share (const WgVisit *visit, uint32_t n_repeats)
{
  return n_repeats > 1 && visit->n_outside == 0 && visit->n_elements < visit->touches->len && !visit->writes;
}

typedef struct {
  const WgSurvey *survey;
  const WgRun *run;
  WgTrace *trace;
  GCancellable *cancellable;
  uint64_t block;
  WgVisit *visit; /* the result; or NULL, with the error */
  GError *error;
} VisitRequest;

static void
load_visit (void *data, void *user_data G_GNUC_UNUSED)
{
  VisitRequest *request = data;
  request->visit = wg_visit_load (request->run, request->trace, request->block, request->survey->buffer,
                                  request->survey->written, request->cancellable, &request->error);
}

/* Tracing these blocks is most of the wait between a run and its picture, so the cores share it. */
static gboolean
load_visits (WgSurvey *self, const WgRun *run, WgTrace *trace, const GArray *blocks,
             GCancellable *cancellable, GError **error)
{
  g_autofree VisitRequest *requests = g_new (VisitRequest, blocks->len);
  GThreadPool *pool = g_thread_pool_new (
      load_visit, NULL, (int) MIN (g_get_num_processors (), MAX_TRACING_THREADS), FALSE, NULL);
  for (uint32_t i = 0; i < blocks->len; i++) {
    requests[i] = (VisitRequest){ self, run, trace, cancellable, g_array_index (blocks, uint64_t, i) };
    g_thread_pool_push (pool, &requests[i], NULL);
  }
  g_thread_pool_free (pool, FALSE, TRUE);

  gboolean loaded = TRUE;
  for (uint32_t i = 0; i < blocks->len; i++) {
    if (requests[i].visit != NULL) {
      g_ptr_array_add (self->visits, requests[i].visit);
      continue;
    }
    g_propagate_error (loaded ? error : NULL, requests[i].error);
    loaded = FALSE;
  }
  return loaded;
}

static gboolean
fit_to_traces (WgSurvey *self, const WgRun *run, WgTrace *trace, gboolean all, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (GArray) blocks = choose_blocks (run->report->grid, all);
  g_autoptr (GArray) evidence = g_array_new (FALSE, FALSE, sizeof (WgEvidence));
  g_autoptr (GArray) repeats = g_array_new (FALSE, FALSE, sizeof (int64_t));
  const WgVisit *first = NULL;
  if (!load_visits (self, run, trace, blocks, cancellable, error))
    return FALSE;

  for (uint32_t i = 0; i < self->visits->len; i++) {
    const WgVisit *visit = g_ptr_array_index (self->visits, i);
    WgEvidence piece = { visit->block, visit->lowest };
    g_array_append_val (evidence, piece);
    if (first == NULL && visit->n_touching > 0)
      first = visit;
  }

  if (first != NULL)
    add_repeats (repeats, first);
  solve (self, run, evidence, repeats);
  if (first != NULL && threads_share (first, repeats->len))
    self->fit.overlays = self->fit.tiles = FALSE;
  return TRUE;
}

typedef struct {
  GArray *blocks;
  uint32_t n_threads;
  int64_t *lowest; /* for each thread of each of the blocks */
  GArray *repeats;
} Corner;

/* Elements come in ascending order, so the first that a thread is seen at is its lowest. */
static void
note_writer (Corner *corner, WgWriter writer, int64_t element)
{
  for (uint32_t i = 0; writer != 0 && i < corner->blocks->len; i++) {
    if (g_array_index (corner->blocks, uint64_t, i) != wg_writer_block (writer))
      continue;

    int64_t *lowest = &corner->lowest[i * corner->n_threads + wg_writer_thread (writer)];
    if (*lowest == WG_NO_INDEX)
      *lowest = element;
    int64_t repeat = element - *lowest;
    g_array_append_val (corner->repeats, repeat);
  }
}

static gboolean
read_corner (const WgSurvey *self, const WgRun *run, Corner *corner, GError **error)
{
  const uint64_t *shape = self->layout.shape;
  uint64_t side = self->layout.rank == 3 ? CORNER_SIDE_3D : CORNER_SIDE;
  gboolean is_linear = self->layout.rank < 2 || (run->report->grid.y == 1 && run->report->block.y == 1);
  WgRegion region = { self->buffer, 0, MIN (shape[2], side), MIN (shape[1], side), shape[2] };

  if (is_linear)
    region = (WgRegion){ self->buffer, 0, MIN ((uint64_t) self->count, CORNER_ELEMENTS), 1,
                         (uint64_t) self->count };

  g_autofree WgWriter *writers = g_new (WgWriter, region.rows * region.columns);
  for (uint64_t slice = 0; slice < (is_linear ? 1 : MIN (shape[0], side)); slice++) {
    region.first = slice * shape[1] * shape[2];
    if (!wg_maps_read (run->maps, WG_MAP_WRITERS, region, writers, error))
      return FALSE;
    for (uint64_t i = 0; i < region.rows * region.columns; i++)
      note_writer (corner, writers[i],
                   (int64_t) (region.first + i / region.columns * region.stride + i % region.columns));
  }
  return TRUE;
}

static gboolean
fit_to_writers (WgSurvey *self, const WgRun *run, GError **error)
{
  g_autoptr (GArray) blocks = choose_blocks (run->report->grid, FALSE);
  g_autoptr (GArray) evidence = g_array_new (FALSE, FALSE, sizeof (WgEvidence));
  g_autoptr (GArray) repeats = g_array_new (FALSE, FALSE, sizeof (int64_t));
  uint32_t n_threads = (uint32_t) wg_dim3_volume (run->report->block);
  g_autofree int64_t *lowest = g_new (int64_t, (size_t) blocks->len * n_threads);

  for (uint32_t i = 0; i < blocks->len * n_threads; i++)
    lowest[i] = WG_NO_INDEX;
  if (!read_corner (self, run, &(Corner){ blocks, n_threads, lowest, repeats }, error))
    return FALSE;

  for (uint32_t i = 0; i < blocks->len; i++) {
    WgEvidence piece = { g_array_index (blocks, uint64_t, i), &lowest[(size_t) i * n_threads] };
    g_array_append_val (evidence, piece);
  }
  solve (self, run, evidence, repeats);

  /* A block that the corner does not show may lie further out, or not have been simulated yet. */
  WgFit *fit = &self->fit;
  for (uint32_t i = WG_FIRST_BLOCK_INDEX; i < WG_N_INDICES; i++)
    if (fit->counts[i] > 1 && !fit->known[i] && fit->steps[i] == 0)
      fit->exact = fit->overlays = fit->tiles = FALSE;
  return TRUE;
}

/* Asks the writer map about threads all over the grid: one of them may show that the fit is not exact. */
static gboolean
check_against_writers (WgSurvey *self, const WgRun *run, GError **error)
{
  const uint32_t seed = 1;
  WgFit *fit = &self->fit;
  uint64_t n_blocks = wg_dim3_volume (fit->grid);
  uint64_t n_threads = wg_dim3_volume (fit->block);

  for (uint32_t i = 0; i < N_SPOT_CHECKS && fit->exact; i++) {
    WgOwner owner = { wg_shuffle (i % n_blocks, n_blocks, seed, FALSE), 0 };
    if (fit->overlays)
      owner.thread = (uint32_t) wg_shuffle (i % n_threads, n_threads, seed, FALSE);
    WgFitPlace place = wg_fit_place_of (fit, owner);
    if (wg_fit_axes_outside (fit, place) != 0)
      continue;

    WgWriter writer;
    WgRegion region = { self->buffer, (uint64_t) wg_fit_element_at (fit, place), 1, 1, 1 };
    if (!wg_maps_read (run->maps, WG_MAP_WRITERS, region, &writer, error))
      return FALSE;
    if (writer == 0 || wg_writer_is_one_of_several (writer))
      continue;

    WgOwner real = { wg_writer_block (writer), wg_writer_thread (writer) };
    if (wg_fit_element_at (fit, wg_fit_place_of (fit, real)) != (int64_t) region.first)
      fit->exact = fit->overlays = fit->tiles = FALSE;
  }
  return TRUE;
}

gboolean
wg_survey_find_fit (WgSurvey *self, const WgRun *run, WgTrace *trace, GCancellable *cancellable,
                    GError **error)
{
  double n_blocks = (double) wg_dim3_volume (run->report->grid);
  /* The trace of a block that never ends looks cheap, since it has few events, but it takes a second to time
   * out. A block that is stuck at a barrier stops at once. */
  gboolean is_endless = trace != NULL && !trace->finished &&
                        !wg_report_has_finding (run->report, WG_FINDING_BARRIER_DIVERGENCE);
  /* Where blocks interact, a trace replays half of the others on average. */
  double cost = trace == NULL || is_endless
                    ? INFINITY
                    : cost_of_block (trace) * (run->blocks_interact ? MAX (1, n_blocks / 2) : 1);
  gboolean all = cost * n_blocks <= BUDGET_FOR_ALL_BLOCKS;

  self->layout = self->image.channels > 0 ? wg_layout_of_image (self->array, &self->image)
                                          : wg_layout_choose (self->array, &self->fit);
  if (cost * MIN (n_blocks, N_CHOSEN_BLOCKS) <= BUDGET_FOR_SOME_BLOCKS) {
    if (!fit_to_traces (self, run, trace, all, cancellable, error))
      return FALSE;
  } else if (self->written) {
    if (!fit_to_writers (self, run, error))
      return FALSE;
    /* The first pass found the rows of a flat buffer. Only with those can a second reach the blocks further
     * down. */
    if (self->layout.rank > self->array->rank && !fit_to_writers (self, run, error))
      return FALSE;
  }
  return all || !self->written || check_against_writers (self, run, error);
}
