/* Follows undefined values into and out of memory, and asynchronous copies until they are waited for. */
#include "gpu/engine/sim/block/values.h"

/* One warp's asynchronous copy. */
typedef struct {
  WgAccess access;
  WgPattern pattern;              /* its lanes are those that still wait */
  uint32_t groups[WG_WARP_LANES]; /* how many each lane had committed before */
} AsyncCopy;

/* A piece of memory, as one lane's access sees it. */
typedef struct {
  WgDefinedness *records;
  uint64_t start;            /* of the place, in those */
  uint64_t offset;           /* from there */
  const WgArrayCopy *copy;   /* NULL in shared and local memory */
  gboolean starts_undefined; /* for those */
  uint32_t array;            /* or WG_NO_ARRAY */
} Place;

static Place
find_place (WgValues *self, const WgAccess *access, uint32_t lane)
{
  const WgBlock *block = self->block;
  WgArrayCopy *copy = block->targets[access->array].copy;
  uint64_t offset = (uint64_t) (access->base + access->pattern->deltas[lane]);
  if (copy != NULL)
    return (Place){ &copy->definedness, 0, offset, copy, FALSE, access->array };
  return (Place){ &self->shared, block->layout->places[access->array].shared_start, offset, NULL, TRUE,
                  access->array };
}

static Place
find_local (WgValues *self, const WgWarp *warp, uint32_t lane, uint32_t offset)
{
  WgWarpValues *values = &self->warps[warp->index];
  return (Place){
    &values->stacks, (uint64_t) lane * values->stack_bytes, offset, NULL, self->block->plan->is_strict,
    WG_NO_ARRAY
  };
}

static WgCause
make_cause (const WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane, const Place *place,
            WgCauseKind kind, uint64_t offset)
{
  const WgFindingLog *log = &self->block->log;
  WgCause cause = wg_cause_make (log, kind, wg_warp_thread (warp, 1U << lane), wg_warp_line (warp, op));
  if (place->array != WG_NO_ARRAY) {
    cause.array = MIN (place->array, UINT16_MAX);
    cause.element =
        (uint32_t) (offset / wg_element_bytes (wg_finding_log_array (log, place->array)->element));
  }
  return cause;
}

static WgTaint
load (const WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane, const Place *place,
      uint32_t bytes)
{
  WgTaint taint = { 0 };
  for (uint32_t i = bytes; i-- > 0;) {
    uint64_t offset = place->offset + i;
    uint16_t record = place->records->bytes[place->start + offset];
    if (record == 0 && (place->copy != NULL ? wg_array_copy_starts_unwritten (place->copy, offset, 1)
                                            : place->starts_undefined)) {
      taint.bits |= (uint64_t) UINT8_MAX << 8 * i;
      taint.cause = make_cause (self, warp, op, lane, place,
                                place->array == WG_NO_ARRAY ? WG_CAUSE_LOCAL : WG_CAUSE_UNWRITTEN, offset);
    } else if ((uint8_t) record != 0) {
      taint.bits |= (uint64_t) (uint8_t) record << 8 * i;
      taint.cause = place->records->causes[(place->start + offset) / WG_CAUSE_BYTES];
      if (taint.cause.kind == WG_CAUSE_IN_FLIGHT)
        taint.cause = make_cause (self, warp, op, lane, place, WG_CAUSE_ASYNC, offset);
    }
  }
  return taint;
}

static void
store (const Place *place, uint32_t bytes, WgTaint taint)
{
  for (uint32_t i = 0; i < bytes; i++) {
    uint64_t at = place->start + place->offset + i;
    uint8_t bits = (uint8_t) (taint.bits >> 8 * i);
    /* Most buffers never hold anything undefined, and then their records take no memory. */
    if (bits != 0 || place->copy == NULL || place->copy->has_unwritten || place->records->bytes[at] != 0)
      place->records->bytes[at] = WG_WAS_STORED | bits;
    if (bits != 0)
      place->records->causes[at / WG_CAUSE_BYTES] = taint.cause;
  }
}

static WgTaint
take_stored (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane, uint32_t part,
             const Place *place)
{
  const WgWarpValues *values = &self->warps[warp->index];
  WgTaint taint = wg_lanes_have (values->stray_lanes, lane)
                      ? (WgTaint){ UINT64_MAX, values->strays[lane].cause }
                      : wg_values_get (self, warp, op->call.slots[1 + part], lane);
  taint.bits &= UINT64_MAX >> (64 - 8 * op->part_bytes);
  if (taint.bits == 0 && op->is_async)
    return (WgTaint){ UINT64_MAX, { .kind = WG_CAUSE_IN_FLIGHT } };
  if (taint.bits != 0 && taint.cause.line == 0 && place->array != WG_NO_ARRAY)
    taint.cause.line = wg_warp_line (warp, op);

  /* Idle threads often compute with leftovers in shared memory, and nobody looks at what they leave there. */
  if (taint.bits == 0 || place->copy == NULL || !taint.cause.is_computed)
    return taint;

  /* So do programs with the padding of a buffer, which is harmless unless they go on to use the result. */
  const WgLaunch *launch = self->block->layout->launch;
  if (!launch->is_last && taint.cause.kind == WG_CAUSE_UNWRITTEN && taint.cause.array < launch->n_arrays &&
      launch->arrays[taint.cause.array].array.space == WG_SPACE_GLOBAL)
    return taint;
  wg_values_use (self, warp, op, taint.cause);
  return (WgTaint){ 0 };
}

static void
access_lane (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane, Place place)
{
  for (uint32_t part = 0; part < op->parts; part++, place.offset += op->part_bytes) {
    if (op->kind == WG_OP_STORE) {
      store (&place, op->part_bytes, take_stored (self, warp, op, lane, part, &place));
      continue;
    }

    WgTaint taint = load (self, warp, op, lane, &place, op->part_bytes);
    if (op->kind == WG_OP_ATOMIC) {
      if (taint.bits != 0 && op->variant != WG_ACCESS_EXCHANGE)
        wg_values_use (self, warp, op, taint.cause);
      store (&place, op->part_bytes, (WgTaint){ 0 });
    }
    if (op->kind == WG_OP_LOAD || op->variant == WG_ACCESS_EXCHANGE) {
      taint.bits = wg_bits_read ((const uint8_t *) &taint.bits, op->part_bytes, op->is_signed) &
                   wg_width_get_mask (op->widths[part]);
      wg_values_set (self, warp, op->call.slots[part], lane, taint);
    }
  }
}

static void
note_copy (WgValues *self, const WgAccess *access)
{
  WgWarpValues *values = &self->warps[access->warp];
  AsyncCopy copy = { *access, *access->pattern };

  memcpy (copy.groups, values->n_commits, sizeof copy.groups);
  if (values->copies == NULL)
    values->copies = g_array_new (FALSE, FALSE, sizeof (AsyncCopy));
  g_array_append_val (values->copies, copy);
}

/* The lanes of a shared load that find only stored and defined bytes, as nearly all do. */
static uint32_t
find_settled_lanes (const WgValues *self, const WgAccess *access)
{
  const WgPattern *pattern = access->pattern;
  const uint16_t *records =
      self->shared.bytes + self->block->layout->places[access->array].shared_start + access->base;
  uint32_t settled = 0;
  WG_FOR_EACH_LANE (lane, pattern->lanes) {
    uint32_t odd_bits = 0;
    for (uint32_t i = 0; i < pattern->bytes; i++)
      odd_bits |= (records + pattern->deltas[lane])[i] ^ WG_WAS_STORED;
    settled |= (uint32_t) (odd_bits == 0) << lane;
  }
  return settled;
}

void
wg_values_access (WgValues *self, const WgWarp *warp, const WgOp *op, const WgAccess *access)
{
  WgArrayCopy *copy = self->block->targets[access->array].copy;
  uint32_t tainted = 0;
  for (uint32_t part = 0; op->kind == WG_OP_STORE && part < op->parts; part++)
    tainted |= *wg_values_lanes (self, warp, op->call.slots[1 + part]) & access->pattern->lanes;

  if (copy != NULL && tainted != 0 && !copy->holds_undefined)
    copy->holds_undefined = TRUE;
  if (copy != NULL && !copy->has_unwritten && !copy->holds_undefined)
    return;
  uint32_t settled = copy == NULL && op->kind == WG_OP_LOAD ? find_settled_lanes (self, access) : 0;
  WG_FOR_EACH_LANE (lane, access->pattern->lanes & ~settled)
    access_lane (self, warp, op, lane, find_place (self, access, lane));
  if (op->is_async)
    note_copy (self, access);
}

void
wg_values_access_local (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane, uint32_t offset)
{
  access_lane (self, warp, op, lane, find_local (self, warp, lane, offset));
}

/* Each lane's records keep their place in a stack that has grown. */
static void
grow_stacks (WgWarpValues *values, uint32_t stack_bytes)
{
  WgDefinedness grown = { 0 };
  wg_definedness_resize (&grown, (uint64_t) stack_bytes * WG_WARP_LANES);
  for (uint64_t lane = 0; lane < WG_WARP_LANES && values->stack_bytes > 0; lane++) {
    uint64_t from = lane * values->stack_bytes;
    memcpy (grown.bytes + lane * stack_bytes, values->stacks.bytes + from,
            values->stack_bytes * sizeof *grown.bytes);
    memcpy (grown.causes + lane * stack_bytes / WG_CAUSE_BYTES, values->stacks.causes + from / WG_CAUSE_BYTES,
            values->stack_bytes / WG_CAUSE_BYTES * sizeof *grown.causes);
  }
  wg_definedness_resize (&values->stacks, 0);
  values->stacks = grown;
  values->stack_bytes = stack_bytes;
}

void
wg_values_begin_frame (WgValues *self, const WgWarp *warp, uint32_t lane, uint32_t offset, uint32_t bytes)
{
  WgWarpValues *values = &self->warps[warp->index];
  if (values->stack_bytes < warp->stack_bytes)
    grow_stacks (values, warp->stack_bytes);
  if (bytes > 0)
    memset (values->stacks.bytes + (uint64_t) lane * values->stack_bytes + offset, 0,
            bytes * sizeof *values->stacks.bytes);
}

void
wg_values_copy_local (WgValues *self, const WgWarp *warp, uint32_t lane, uint32_t to, uint32_t from,
                      uint32_t bytes)
{
  const Place stack = find_local (self, warp, lane, 0);
  for (uint32_t i = 0; i < bytes; i++) {
    uint16_t record = stack.records->bytes[stack.start + to + i] =
        stack.records->bytes[stack.start + from + i];
    if ((uint8_t) record != 0)
      stack.records->causes[(stack.start + to + i) / WG_CAUSE_BYTES] =
          stack.records->causes[(stack.start + from + i) / WG_CAUSE_BYTES];
  }
}

void
wg_values_define_local (WgValues *self, const WgWarp *warp, uint32_t lane, uint32_t offset, uint32_t bytes)
{
  Place place = find_local (self, warp, lane, offset);
  store (&place, bytes, (WgTaint){ 0 });
}

void
wg_values_use_local (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lane, uint32_t offset,
                     uint32_t bytes)
{
  Place place = find_local (self, warp, lane, offset);
  place.starts_undefined = FALSE;
  WgTaint taint = load (self, warp, op, lane, &place, bytes);
  if (taint.bits != 0)
    wg_values_use (self, warp, op, taint.cause);
}

void
wg_values_commit (WgValues *self, const WgWarp *warp, uint32_t lanes)
{
  WG_FOR_EACH_LANE (lane, lanes)
    self->warps[warp->index].n_commits[lane]++;
}

/* For other threads, a copy is made when its own thread has waited for it. */
static void
land (WgValues *self, AsyncCopy *copy, uint32_t lanes)
{
  WgPattern pattern = copy->pattern;
  WgAccess access = copy->access;
  pattern.lanes = lanes;
  access.pattern = &pattern;
  access.changed = access.traits.data_axes = 0;

  WG_FOR_EACH_LANE (lane, lanes) {
    Place place = find_place (self, &access, lane);
    for (uint64_t at = place.start + place.offset; at < place.start + place.offset + pattern.bytes; at++)
      if (place.records->causes[at / WG_CAUSE_BYTES].kind == WG_CAUSE_IN_FLIGHT)
        place.records->bytes[at] = WG_WAS_STORED;
  }
  wg_races_examine_write (&self->block->checks->races, &access);
  copy->pattern.lanes &= ~lanes;
}

void
wg_values_wait (WgValues *self, const WgWarp *warp, const WgOp *op, uint32_t lanes)
{
  const WgWarpValues *values = &self->warps[warp->index];
  guint n_left = 0;
  for (guint i = 0; values->copies != NULL && i < values->copies->len; i++) {
    AsyncCopy *copy = &g_array_index (values->copies, AsyncCopy, i);
    uint32_t landed = 0;
    WG_FOR_EACH_LANE (lane, lanes & copy->pattern.lanes)
      landed |= (uint32_t) ((int64_t) values->n_commits[lane] - copy->groups[lane] > (int64_t) op->offset)
                << lane;
    if (landed != 0)
      land (self, copy, landed);
    if (copy->pattern.lanes != 0)
      g_array_index (values->copies, AsyncCopy, n_left++) = *copy;
  }
  if (values->copies != NULL)
    g_array_set_size (values->copies, n_left);
}
