/* Lowers mbarrier, which cuda::barrier and cuda::pipeline rest on. The object is one word of shared memory,
 * and each use of it an atomic that releases or acquires, so the checks need to know nothing more. */
#include "gpu/engine/sim/code/decoder.h"

typedef union {
  uint64_t bits;
  struct {
    uint64_t expected : 20; /* arrivals in each phase */
    uint64_t pending : 20;
    uint64_t bytes : 23; /* that bulk copies are still to bring; they may also come early */
    uint64_t phase : 1;
  };
} State;

static uint64_t
settle (State state)
{
  if (state.pending == 0 && state.bytes == 0) {
    state.pending = state.expected;
    state.phase ^= 1;
  }
  return state.bits;
}

/* The operands of these are a number of arrivals, and one of bytes to expect. */
static uint64_t
arrive (uint64_t old, uint64_t count, uint64_t bytes, WgSpace space G_GNUC_UNUSED)
{
  State state = { old };
  state.pending -= count;
  state.bytes += bytes;
  return settle (state);
}

static uint64_t
arrive_and_drop (uint64_t old, uint64_t count, uint64_t bytes, WgSpace space)
{
  State state = { old };
  state.expected -= count;
  return arrive (state.bits, count, bytes, space);
}

static uint64_t
complete (uint64_t old, uint64_t count, uint64_t bytes, WgSpace space)
{
  return arrive (old, count, -bytes, space);
}

static void
make_states (uint8_t *registers, const WgAluCall *call)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    uint32_t count = ((const uint32_t *) (registers + call->slots[1]))[lane];
    State state = { .expected = count, .pending = count };
    ((uint64_t *) (registers + call->slots[0]))[lane] = state.bits;
  }
}

/* Whether the phase has moved on: from a parity if the call has a mode, or else from an earlier state. */
static void
test_phases (uint8_t *registers, const WgAluCall *call)
{
  uint32_t lanes = 0;
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    State now = { ((const uint64_t *) (registers + call->slots[1]))[lane] };
    uint32_t then = call->modes != 0
                        ? ((const uint32_t *) (registers + call->slots[2]))[lane] & 1
                        : (State){ ((const uint64_t *) (registers + call->slots[2]))[lane] }.phase;
    lanes |= (uint32_t) (now.phase != then) << lane;
  }
  *(uint32_t *) (registers + call->slots[0]) = lanes;
}

static gboolean
has (const WgDecoder *self, const char *modifier)
{
  return wg_ptx_instruction_has (self->instruction, modifier);
}

static uint32_t
take_number (WgDecoder *self, uint32_t index)
{
  return wg_decoder_source (self, wg_decoder_operand (self, index), WG_PTX_U32);
}

static WgOp
begin_access (WgDecoder *self, WgOpKind kind, WgAccessKind access, uint32_t result, uint32_t address)
{
  WgOp op = wg_decoder_begin (self, kind);
  self->code->has_atomics = self->code->has_fences = TRUE;
  op.variant = access;
  op.type = WG_PTX_B64;
  op.parts = 1;
  op.part_bytes = sizeof (State);
  op.banned_spaces = (uint8_t) ~(1U << WG_SPACE_SHARED);
  if (kind != WG_OP_STORE) {
    op.traits = (WgTraits){ .role = WG_ROLE_BLOCK_SCOPED,
                            .is_strong = TRUE,
                            .acquires = kind == WG_OP_LOAD,
                            .releases = kind == WG_OP_ATOMIC,
                            .is_block_scoped = TRUE };
    wg_decoder_add_result (self, &op, result);
  }
  gboolean is_generic = wg_ptx_instruction_space (self->instruction) == WG_SPACE_GENERIC;
  wg_decoder_add_address (self, &op, wg_decoder_operand (self, address),
                          is_generic ? WG_SPACE_GENERIC : WG_SPACE_SHARED);
  return op;
}

/* An operand of WG_NO_SLOT is 0, and such a @result is thrown away. */
static void
emit_change (WgDecoder *self, WgAtomicFunction change, uint32_t result, uint32_t address, uint32_t count,
             uint32_t bytes)
{
  uint32_t zero = wg_decoder_constant (self, WG_WIDTH_32, 0);
  WgOp op = begin_access (self, WG_OP_ATOMIC, WG_ACCESS_ATOMIC,
                          result != WG_NO_SLOT ? result : wg_decoder_new_value (self, WG_WIDTH_64), address);
  op.combine = change;
  wg_decoder_add_source (self, &op, count != WG_NO_SLOT ? count : zero);
  wg_decoder_add_source (self, &op, bytes != WG_NO_SLOT ? bytes : zero);
  wg_decoder_emit (self, op);
}

/* mbarrier.init [a], count */
static void
lower_start (WgDecoder *self)
{
  uint32_t state = wg_decoder_new_value (self, WG_WIDTH_64);
  wg_decoder_emit_move (self, make_states, state, take_number (self, 1));
  WgOp op = begin_access (self, WG_OP_STORE, WG_ACCESS_STORE, WG_NO_SLOT, 0);
  wg_decoder_add_source (self, &op, state);
  wg_decoder_emit (self, op);
}

/* mbarrier.arrive state, [a] {, count}  or  mbarrier.arrive.expect_tx state, [a], bytes */
static void
lower_arrival (WgDecoder *self)
{
  gboolean has_count = self->instruction->n_operands > 2 && !has (self, "expect_tx");
  emit_change (self, has (self, "arrive") ? arrive : arrive_and_drop,
               wg_decoder_result (self, wg_decoder_operand (self, 0), WG_PTX_B64), 1,
               has_count ? take_number (self, 2) : wg_decoder_constant (self, WG_WIDTH_32, 1),
               has (self, "expect_tx") ? take_number (self, 2) : WG_NO_SLOT);
}

/* mbarrier.try_wait is_over, [a], state or parity */
static void
lower_test (WgDecoder *self)
{
  uint32_t now = wg_decoder_new_value (self, WG_WIDTH_64);
  WgOp load = begin_access (self, WG_OP_LOAD, WG_ACCESS_ORDERED_LOAD, now, 1);
  load.is_poll = load.traits.observes = TRUE;
  wg_decoder_emit (self, load);

  WgOp test = wg_decoder_begin (self, WG_OP_COMPUTE);
  test.compute = test_phases;
  test.call.modes = (uint32_t) has (self, "parity");
  wg_decoder_add_result (self, &test, wg_decoder_result (self, wg_decoder_operand (self, 0), WG_PTX_PRED));
  wg_decoder_add_source (self, &test, now);
  wg_decoder_add_source (
      self, &test,
      wg_decoder_source (self, wg_decoder_operand (self, 2), has (self, "parity") ? WG_PTX_U32 : WG_PTX_B64));
  wg_decoder_emit (self, test);
}

void
wg_decoder_lower_barrier_object (WgDecoder *self)
{
  if (has (self, "init"))
    lower_start (self);
  else if (has (self, "arrive") || has (self, "arrive_drop"))
    lower_arrival (self);
  else if (has (self, "test_wait") || has (self, "try_wait"))
    lower_test (self);
  else if (has (self, "expect_tx") || has (self, "complete_tx"))
    emit_change (self, has (self, "expect_tx") ? arrive : complete, WG_NO_SLOT, 0, WG_NO_SLOT,
                 take_number (self, 1));
  else
    self->refused |= !has (self, "inval");
}

/* cp.async.bulk [shared], [global], bytes, [a] */
static void
lower_bulk_copy (WgDecoder *self)
{
  WgOp op = wg_decoder_begin (self, WG_OP_BULK_COPY);
  wg_decoder_add_address (self, &op, wg_decoder_operand (self, 0), WG_SPACE_SHARED);
  uint64_t destination_offset = op.offset;
  wg_decoder_add_address (self, &op, wg_decoder_operand (self, 1), WG_SPACE_GLOBAL);
  uint32_t source_offset = wg_decoder_constant (self, WG_WIDTH_64, op.offset);
  op.offset = destination_offset;
  wg_decoder_add_source (self, &op, source_offset);
  wg_decoder_add_source (self, &op, take_number (self, 2));
  wg_decoder_emit (self, op);
  emit_change (self, complete, WG_NO_SLOT, 3, WG_NO_SLOT, take_number (self, 2));
}

/* cp.async.mbarrier.arrive [a] adds an arrival to those that are pending, unless it is "noinc", and makes it
 * when the thread's copies are done. Here they are done at once. */
void
wg_decoder_lower_watched_copy (WgDecoder *self)
{
  if (has (self, "mbarrier")) {
    WgOp wait = wg_decoder_begin (self, WG_OP_WAIT);
    wait.offset = UINT64_MAX;
    wg_decoder_emit (self, wait);
    if (has (self, "noinc"))
      emit_change (self, arrive, WG_NO_SLOT, 0, wg_decoder_constant (self, WG_WIDTH_32, 1), WG_NO_SLOT);
  } else if (has (self, "mbarrier::complete_tx::bytes") && has (self, "global") && !has (self, "tensor") &&
             !has (self, "multicast::cluster")) {
    lower_bulk_copy (self);
  } else {
    self->refused = TRUE;
  }
}
