/* Watches one block op by op, and writes its trace. */
#include "gpu/engine/sim/block/tracer.h"

#include "gpu/engine/sim/block/origins.h"

#define DEFAULT_MAX_EVENTS 32768
#define SPARE_EVENTS 128
#define CHUNK_BYTES ((size_t) 32 << 10)
#define N_EVENT_KINDS (WG_EVENT_LINE + 1)

/* How often a warp has had an event from one PTX line in a phase. */
typedef struct {
  uint32_t phase;
  uint32_t count;
} Repeats;

typedef struct {
  WgLineIndex line;
  uint32_t lanes;
  uint32_t n_events; /* in this phase */
  uint32_t latest_event;
  GHashTable *repeats;
} WarpLog;

struct WgTracer {
  WgBlock *block;
  WgTrace *trace;
  uint8_t *spare; /* what is left of the trace's latest chunk of storage */
  size_t spare_bytes;
  uint32_t max_events;
  gboolean is_recording; /* the phase in hand lies in the window */
  WgPhase phase;
  uint32_t first_result;
  WarpLog warps[WG_MAX_WARPS];
  WgOrigins origins;
  uint8_t **written; /* for each shared array and byte */

  uint32_t op_first_event; /* of the op in hand */
};

static void *
allocate (WgTracer *self, size_t bytes)
{
  size_t rounded = (bytes / sizeof (uint64_t) + 1) * sizeof (uint64_t);
  if (rounded > self->spare_bytes) {
    self->spare_bytes = MAX (rounded, CHUNK_BYTES);
    self->spare = g_malloc0 (self->spare_bytes);
    g_ptr_array_add (self->trace->storage, self->spare);
  }
  self->spare += rounded;
  self->spare_bytes -= rounded;
  return self->spare - rounded;
}

static WgEvent *
event_at (const WgTracer *self, uint32_t index)
{
  return &g_array_index (self->trace->events, WgEvent, index);
}

static void
open_window (WgTracer *self)
{
  const WgBlock *block = self->block;
  self->is_recording = TRUE;
  for (uint32_t i = 0; i < block->layout->launch->n_arrays; i++) {
    size_t bytes = block->layout->launch->arrays[i].array.bytes;
    if (self->written[i] == NULL)
      continue;

    uint8_t *values = allocate (self, bytes);
    if (self->trace->phases->len > 0)
      memcpy (values, block->targets[i].data, block->targets[i].bytes);
    WgSnapshot snapshot = { i, values, memcpy (allocate (self, bytes), self->written[i], bytes) };
    g_array_append_val (self->trace->snapshots, snapshot);
  }
}

static void
begin_phase (WgTracer *self)
{
  WgTrace *trace = self->trace;
  self->phase = (WgPhase){ .first_extent = trace->extents->len, .first_event = trace->events->len };
  self->first_result = trace->results->len;
  for (uint32_t i = 0; i < trace->n_warps; i++)
    self->warps[i].n_events = self->warps[i].lanes = 0;
  if (trace->phases->len == trace->request.first_phase)
    open_window (self);
}

WgTracer *
wg_tracer_new (WgBlock *block, WgTraceRequest request)
{
  const WgLaunch *launch = block->layout->launch;
  WgTracer *self = g_new0 (WgTracer, 1);
  self->block = block;
  self->trace = wg_trace_new (request, block->n_warps);
  self->trace->end_phase = request.first_phase;
  self->max_events = request.max_events != 0 ? request.max_events : DEFAULT_MAX_EVENTS;
  wg_origins_init (&self->origins, block);

  self->written = g_new0 (uint8_t *, launch->n_arrays);
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    if (launch->arrays[i].array.space == WG_SPACE_SHARED)
      self->written[i] = g_malloc0 (launch->arrays[i].array.bytes + 1);
  }
  for (uint32_t i = 0; i < block->n_warps; i++)
    self->warps[i].repeats = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  begin_phase (self);
  return self;
}

static void
close_phase (WgTracer *self, WgLocation barrier)
{
  WgTrace *trace = self->trace;
  gboolean overflows =
      trace->events->len > self->max_events && trace->phases->len > trace->request.first_phase;
  if (self->is_recording && overflows) {
    g_array_set_size (trace->events, self->phase.first_event);
    g_array_set_size (trace->results, self->first_result);
    self->phase.truncated = self->is_recording = FALSE;
  }

  self->phase.barrier = barrier;
  self->phase.n_extents = trace->extents->len - self->phase.first_extent;
  self->phase.n_events = trace->events->len - self->phase.first_event;
  g_array_append_val (trace->phases, self->phase);
  if (self->is_recording)
    trace->end_phase = trace->phases->len;
  /* What follows a gap would not fit the shared memory that the events before it leave. */
  self->is_recording &= !self->phase.truncated;
}

void
wg_tracer_end_phase (WgTracer *self, WgLocation barrier)
{
  close_phase (self, barrier);
  begin_phase (self);
}

WgTrace *
wg_tracer_finish (WgTracer *self)
{
  WgTrace *trace = self->trace;
  close_phase (self, WG_NOWHERE);
  trace->finished = self->block->state == WG_BLOCK_DONE;

  for (uint32_t i = 0; i < self->block->layout->launch->n_arrays; i++)
    g_free (self->written[i]);
  for (uint32_t i = 0; i < trace->n_warps; i++)
    g_hash_table_unref (self->warps[i].repeats);
  g_free (self->written);
  wg_origins_clear (&self->origins);
  g_free (self);
  return trace;
}

/* Each warp has an equal share, so that a long phase shows the start of every warp and not all of the first.
 */
static uint32_t
share_of_events (const WgTracer *self)
{
  return MAX (1, self->max_events / self->trace->n_warps);
}

static gboolean
has_room (const WgTracer *self, const WgWarp *warp)
{
  return self->is_recording && self->warps[warp->index].n_events < share_of_events (self);
}

/* A long loop often ends with the store of its result, which is what Mapping is about. */
static gboolean
has_spare_room (const WgTracer *self, const WgWarp *warp, WgEventKind kind)
{
  return self->is_recording && (kind == WG_EVENT_STORE || kind == WG_EVENT_ATOMIC) &&
         self->warps[warp->index].n_events < share_of_events (self) + SPARE_EVENTS;
}

static uint32_t
count_repeat (WgTracer *self, WarpLog *log, WgEventKind kind, uint32_t ptx_line)
{
  void *key = GSIZE_TO_POINTER ((size_t) ptx_line * N_EVENT_KINDS + kind);
  Repeats *repeats = g_hash_table_lookup (log->repeats, key);
  if (repeats == NULL)
    g_hash_table_insert (log->repeats, key, repeats = g_new0 (Repeats, 1));
  if (repeats->phase != self->trace->phases->len)
    *repeats = (Repeats){ self->trace->phases->len };
  return repeats->count++;
}

static WgLocation
locate (const WgTracer *self, const WgWarp *warp, const WgOp *op)
{
  if (op->line != 0 && op->instruction != NULL)
    return op->instruction->location;
  return wg_launch_locate (self->block->layout->launch, op->line != 0 ? op->line : warp->caller_line);
}

static WgEvent *
add_event (WgTracer *self, const WgWarp *warp, const WgOp *op, WgEventKind kind, uint32_t active)
{
  if (!has_room (self, warp)) {
    self->phase.truncated |= self->is_recording;
    if (!has_spare_room (self, warp, kind))
      return NULL;
  }

  WarpLog *log = &self->warps[warp->index];
  WgEvent event = {
    .kind = kind,
    .warp = warp->index,
    .phase = self->trace->phases->len,
    .location = locate (self, warp, op),
    .ptx_line = op->instruction->ptx_line,
    .repeat = count_repeat (self, log, kind, op->instruction->ptx_line),
    .active = active,
    .array = WG_NO_ARRAY,
  };
  log->n_events++;
  log->latest_event = self->trace->events->len;
  g_array_append_val (self->trace->events, event);
  return event_at (self, log->latest_event);
}

static gboolean
follows_lane (const WgTracer *self, const WgWarp *warp, uint32_t *lane)
{
  *lane = self->trace->request.thread % WG_WARP_LANES;
  return self->trace->request.thread / WG_WARP_LANES == warp->index;
}

void
wg_tracer_begin_op (WgTracer *self, const WgWarp *warp, const WgOp *op, uint32_t lanes)
{
  if (!self->is_recording || op->instruction == NULL)
    return;

  WarpLog *log = &self->warps[warp->index];
  if (log->line != wg_warp_line (warp, op) || log->lanes != lanes) {
    log->line = wg_warp_line (warp, op);
    log->lanes = lanes;
    add_event (self, warp, op, WG_EVENT_LINE, lanes);
  }
  self->op_first_event = self->trace->events->len;
}

/* Those of the value that a store or an atomic is given, which is the operand after its address. */
static const WgInputs *
copy_inputs (WgTracer *self, const WgWarp *warp, const WgOp *op)
{
  WgInputs *inputs = allocate (self, sizeof (WgInputs) * WG_WARP_LANES);
  const WgOrigin *origins = wg_origins_of (&self->origins, warp, op, op->n_results + 1);

  for (uint32_t lane = 0; lane < WG_WARP_LANES && has_room (self, warp); lane++)
    inputs[lane] = origins[lane].inputs;
  return inputs;
}

/* The event of the op in hand for @array, with room for its lanes' details. NULL outside the window. */
static WgEvent *
find_access_event (WgTracer *self, const WgWarp *warp, const WgOp *op, uint32_t array)
{
  for (uint32_t i = self->op_first_event; self->is_recording && i < self->trace->events->len; i++) {
    if (event_at (self, i)->array == array && event_at (self, i)->bytes == op->parts * op->part_bytes)
      return event_at (self, i);
  }

  WgEventKind kind = op->kind == WG_OP_LOAD    ? WG_EVENT_LOAD
                     : op->kind == WG_OP_STORE ? WG_EVENT_STORE
                                               : WG_EVENT_ATOMIC;
  WgEvent *event = add_event (self, warp, op, kind, 0);
  if (event == NULL)
    return NULL;

  event->array = array;
  event->parts = op->parts;
  event->bytes = op->parts * op->part_bytes;
  event->offsets = allocate (self, WG_WARP_LANES * sizeof (int64_t));
  event->values = allocate (self, (size_t) WG_WARP_LANES * event->bytes);
  if (kind != WG_EVENT_LOAD)
    event->inputs = copy_inputs (self, warp, op);
  if (kind != WG_EVENT_STORE)
    return event;

  WgSource *sources = allocate (self, sizeof (WgSource) * WG_WARP_LANES * op->parts);
  for (uint32_t part = 0; part < op->parts; part++) {
    const WgOrigin *origins = wg_origins_of (&self->origins, warp, op, 1 + part);
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
      sources[lane * op->parts + part] = has_room (self, warp) ? origins[lane].source : WG_NO_ORIGIN.source;
  }
  event->sources = sources;
  return event;
}

static WgExtent *
find_extent (WgTracer *self, uint32_t array, gboolean written)
{
  GArray *extents = self->trace->extents;
  for (uint32_t i = self->phase.first_extent; i < extents->len; i++) {
    WgExtent *extent = &g_array_index (extents, WgExtent, i);
    if (extent->array == array && extent->written == written)
      return extent;
  }
  WgExtent extent = { array, written, 0, { UINT64_MAX, UINT64_MAX, UINT64_MAX } };
  g_array_append_val (extents, extent);
  return &g_array_index (extents, WgExtent, extents->len - 1);
}

/* Widens @extent to hold the elements at two offsets. Returns whether they are in one row. */
static gboolean
extend (WgExtent *extent, const WgArray *array, int64_t low, int64_t high)
{
  uint32_t element_bits = wg_log2 (wg_element_bytes (array->element));
  uint64_t rows[2];
  for (uint32_t end = 0; end < 2; end++) {
    uint64_t element = (uint64_t) (end == 0 ? low : high) >> element_bits;
    rows[end] = element / array->shape[2];
    const uint64_t index[3] = { rows[end] / array->shape[1], rows[end] % array->shape[1],
                                element % array->shape[2] };
    for (uint32_t axis = 0; axis < 3; axis++) {
      extent->first[axis] = MIN (extent->first[axis], index[axis]);
      extent->last[axis] = MAX (extent->last[axis], index[axis]);
    }
  }
  return rows[0] == rows[1];
}

static void
note_extent (WgTracer *self, const WgAccess *access)
{
  const WgArray *array = &self->block->layout->launch->arrays[access->array].array;
  const WgPattern *pattern = access->pattern;
  WgExtent *extent = find_extent (self, access->array, wg_access_kind_writes (access->kind));
  extent->accesses += wg_lanes_count (pattern->lanes);

  int64_t last_byte = access->base + pattern->bytes - 1;
  if (extend (extent, array, access->base + pattern->lowest, last_byte + pattern->highest))
    return;
  if (array->shape[0] == 1 && extent->first[2] == 0 && extent->last[2] == array->shape[2] - 1)
    return;
  WG_FOR_EACH_LANE (lane, pattern->representatives)
    extend (extent, array, access->base + pattern->deltas[lane], last_byte + pattern->deltas[lane]);
}

void
wg_tracer_access (WgTracer *self, const WgWarp *warp, const WgOp *op, const WgAccess *access,
                  const uint8_t *data)
{
  const WgPattern *pattern = access->pattern;
  self->trace->busy[warp->index] |= pattern->lanes;
  note_extent (self, access);

  uint8_t *written = self->written[access->array];
  if (written != NULL && op->kind != WG_OP_LOAD &&
      self->trace->phases->len < self->trace->request.first_phase) {
    WG_FOR_EACH_LANE (lane, pattern->lanes)
      memset (written + access->base + pattern->deltas[lane], TRUE, pattern->bytes);
  }

  WgEvent *event = find_access_event (self, warp, op, access->array);
  if (event == NULL)
    return;
  event->active |= pattern->lanes;
  WG_FOR_EACH_LANE (lane, pattern->lanes) {
    int64_t offset = access->base + pattern->deltas[lane];
    ((int64_t *) event->offsets)[lane] = offset;
    memcpy ((uint8_t *) event->values + (size_t) lane * event->bytes, data + offset, event->bytes);
  }
}

void
wg_tracer_skip (WgTracer *self, const WgWarp *warp, const WgOp *op, const WgBadAccess *access)
{
  uint32_t lane = access->thread % WG_WARP_LANES;
  self->trace->busy[warp->index] |= 1U << lane;
  WgEvent *event = find_access_event (self, warp, op, access->array);
  if (event == NULL)
    return;
  event->active |= 1U << lane;
  event->skipped |= 1U << lane;
  ((int64_t *) event->offsets)[lane] = access->offset;
}

static void
mark_loaded (WgTracer *self, const WgWarp *warp, const WgOp *op, uint32_t active)
{
  for (uint32_t part = 0; part < op->n_results; part++) {
    WgOrigin *origins = wg_origins_of (&self->origins, warp, op, part);
    WG_FOR_EACH_LANE (lane, active)
      origins[lane] = (WgOrigin){ { WG_NO_EVENT, 0 }, TRUE };
    for (uint32_t i = self->op_first_event; op->kind != WG_OP_ATOMIC && i < self->trace->events->len; i++) {
      WG_FOR_EACH_LANE (lane, event_at (self, i)->active)
        origins[lane] = (WgOrigin){ { i, part * op->part_bytes }, TRUE, { 1, { i } } };
    }
  }
}

static gboolean
is_shared_access (const WgTracer *self, uint32_t event)
{
  return event < self->trace->events->len && event_at (self, event)->array != WG_NO_ARRAY &&
         self->block->layout->launch->arrays[event_at (self, event)->array].array.space == WG_SPACE_SHARED;
}

/* A thread that keeps a running sum both in a register and in a shared cell need not load that cell again. */
static void
mark_stored (WgTracer *self, const WgWarp *warp, const WgOp *op)
{
  WgOrigin *origins = wg_origins_of (&self->origins, warp, op, 1);

  for (uint32_t i = self->op_first_event; i < self->trace->events->len; i++) {
    WG_FOR_EACH_LANE (lane, is_shared_access (self, i) ? event_at (self, i)->active : 0) {
      if (origins[lane].is_data && !is_shared_access (self, origins[lane].source.event))
        origins[lane].inputs = (WgInputs){ 1, { i } };
    }
  }
}

static WgElement
element_of (WgPtxType type)
{
  if (type == WG_PTX_F16 || type == WG_PTX_F32 || type == WG_PTX_F64)
    return type == WG_PTX_F16 ? WG_ELEMENT_F16 : type == WG_PTX_F32 ? WG_ELEMENT_F32 : WG_ELEMENT_F64;
  gboolean is_unsigned = type >= WG_PTX_U8 && type <= WG_PTX_U64;
  return (WgElement) (2 * wg_log2 (MAX (1, wg_ptx_type_bytes (type))) + is_unsigned);
}

static void
follow_computation (WgTracer *self, const WgWarp *warp, const WgOp *op, uint32_t active)
{
  uint32_t lane = 0;
  gboolean is_followed = follows_lane (self, warp, &lane) && op->kind == WG_OP_COMPUTE;
  WgResult result = { self->warps[warp->index].latest_event, locate (self, warp, op), element_of (op->type) };
  for (uint32_t i = 0; i < G_N_ELEMENTS (result.sources); i++) {
    uint32_t operand = op->n_results + i;
    gboolean has_source =
        is_followed && operand < op->n_operands && op->widths[operand] != WG_WIDTH_PREDICATE;
    result.sources[i] =
        has_source ? wg_origins_of (&self->origins, warp, op, operand)[lane].source : WG_NO_ORIGIN.source;
  }

  uint32_t computed = wg_origins_follow (&self->origins, warp, op, active);
  if (is_followed && wg_lanes_have (computed, lane) && self->trace->results->len < self->max_events) {
    result.bits = wg_warp_get (warp, op, 0, lane);
    g_array_append_val (self->trace->results, result);
  }
}

void
wg_tracer_end_op (WgTracer *self, const WgWarp *warp, const WgOp *op, uint32_t active)
{
  if (active == 0 || !self->is_recording)
    return;

  if (op->kind == WG_OP_BARRIER)
    add_event (self, warp, op, WG_EVENT_BARRIER, active);
  if (op->kind == WG_OP_STORE)
    mark_stored (self, warp, op);
  if (op->kind == WG_OP_LOAD || op->kind == WG_OP_ATOMIC || op->kind == WG_OP_TEXTURE)
    mark_loaded (self, warp, op, active);
  else if (has_room (self, warp))
    follow_computation (self, warp, op, active);
}
