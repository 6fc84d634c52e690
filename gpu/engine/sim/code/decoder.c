/* Finds the functions that a kernel can reach, and decodes each into segments. */
#include "gpu/engine/sim/code/decoder.h"

#include "gpu/base/error.h"
#include "gpu/engine/engine.h"

#include <glib/gi18n-lib.h>

#define FRAME_ALIGNMENT 16

static uint32_t
round_up (uint32_t bytes, uint32_t alignment)
{
  return (bytes + alignment - 1) / alignment * alignment;
}

void *
wg_decoder_allocate (WgDecoder *self, size_t bytes)
{
  void *memory = g_malloc0 (bytes + 1);
  g_ptr_array_add (self->code->storage, memory);
  return memory;
}

static WgRoutine *
routine_of (const WgCode *code, const WgPtxFunction *function)
{
  return &code->routines[wg_function_get_address (code->layout->launch->kernel->module, function) -
                         WG_FUNCTION_ADDRESSES];
}

/* An instruction in a library's function has no line of its own. */
static WgLineIndex
line_to_blame (const WgDecoder *self)
{
  if (self->instruction == NULL)
    return 0;
  if (self->instruction->line_index != 0)
    return self->instruction->line_index;
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->call_lines, self->flow->function));
}

WgRoutineKind
wg_routine_find_builtin (const char *name)
{
  static const struct {
    const char *name;
    WgRoutineKind kind;
  } builtins[] = {
    { "vprintf", WG_ROUTINE_PRINTF },
    { "__assertfail", WG_ROUTINE_ASSERT },
    { "malloc", WG_ROUTINE_MALLOC },
    { "free", WG_ROUTINE_FREE },
    { WG_DEVICE_RUNTIME_PREFIX "Malloc", WG_ROUTINE_CUDA_MALLOC },
    { WG_DEVICE_RUNTIME_PREFIX "Free", WG_ROUTINE_FREE },
    { WG_DEVICE_RUNTIME_PREFIX "GetParameterBufferV2", WG_ROUTINE_BEGIN_LAUNCH },
    { WG_DEVICE_RUNTIME_PREFIX "LaunchDeviceV2", WG_ROUTINE_SEND_LAUNCH },
    { WG_DEVICE_RUNTIME_PREFIX "LaunchDeviceV2_ptsz", WG_ROUTINE_SEND_LAUNCH },
    { WG_DEVICE_RUNTIME_PREFIX "StreamCreateWithFlags", WG_ROUTINE_CREATE },
    { WG_DEVICE_RUNTIME_PREFIX "EventCreateWithFlags", WG_ROUTINE_CREATE },
    { WG_DEVICE_RUNTIME_PREFIX "StreamDestroy", WG_ROUTINE_SUCCEED },
    { WG_DEVICE_RUNTIME_PREFIX "StreamWaitEvent", WG_ROUTINE_SUCCEED },
    { WG_DEVICE_RUNTIME_PREFIX "EventRecord", WG_ROUTINE_SUCCEED },
    { WG_DEVICE_RUNTIME_PREFIX "EventDestroy", WG_ROUTINE_SUCCEED },
    { WG_DEVICE_RUNTIME_PREFIX "GetLastError", WG_ROUTINE_SUCCEED },
    { WG_DEVICE_RUNTIME_PREFIX "PeekAtLastError", WG_ROUTINE_SUCCEED },
    /* No call fails, so these two are never asked for a text. */
    { WG_DEVICE_RUNTIME_PREFIX "GetErrorString", WG_ROUTINE_SUCCEED },
    { WG_DEVICE_RUNTIME_PREFIX "GetErrorName", WG_ROUTINE_SUCCEED },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (builtins); i++) {
    if (g_str_equal (name, builtins[i].name))
      return builtins[i].kind;
  }
  return WG_ROUTINE_UNUSED;
}

void
wg_decoder_want_function (WgDecoder *self, const WgPtxFunction *function)
{
  WgRoutine *routine = routine_of (self->code, function);
  if (routine->kind != WG_ROUTINE_UNUSED)
    return;

  const WgLaunch *launch = self->code->layout->launch;
  if (function->is_entry && function != launch->kernel->entry)
    return;

  WgRoutineKind builtin = wg_routine_find_builtin (function->name);
  routine->kind = function->has_body                                    ? WG_ROUTINE_CODE
                  : builtin < WG_ROUTINE_MALLOC || launch->heap != NULL ? builtin
                                                                        : WG_ROUTINE_UNUSED;
  if (function->has_body) {
    g_ptr_array_add (self->wanted, (void *) function);
    g_hash_table_insert (self->call_lines, (void *) function, GUINT_TO_POINTER (line_to_blame (self)));
  } else if (routine->kind == WG_ROUTINE_UNUSED) {
    self->refused = TRUE;
    self->refused_name = function->name;
  }
}

WgFramePart
wg_decoder_find_in_frame (WgDecoder *self, const WgPtxVariable *variable)
{
  void *known = NULL;
  if (g_hash_table_lookup_extended (self->frame, variable, NULL, &known))
    return (WgFramePart){ GPOINTER_TO_UINT (known), (uint32_t) variable->bytes };

  uint32_t offset = round_up (self->routine->frame_bytes, CLAMP (variable->alignment, 8, FRAME_ALIGNMENT));
  /* A frame past the limit is never entered, so it only has to stay too large. */
  self->routine->frame_bytes =
      (uint32_t) MIN (offset + MIN (variable->bytes, UINT32_MAX), WG_MAX_LOCAL_BYTES + 1);
  g_hash_table_insert (self->frame, (void *) variable, GUINT_TO_POINTER (offset));
  return (WgFramePart){ offset, (uint32_t) variable->bytes };
}

static void
lay_out_parameters (WgDecoder *self, const WgPtxFunction *function)
{
  WgFramePart *parts =
      wg_decoder_allocate (self, (function->n_parameters + function->n_returns) * sizeof (WgFramePart));
  for (uint32_t i = 0; i < function->n_parameters; i++)
    parts[i] = wg_decoder_find_in_frame (self, function->parameters[i]);
  for (uint32_t i = 0; i < function->n_returns; i++)
    parts[function->n_parameters + i] = wg_decoder_find_in_frame (self, function->returns[i]);

  self->routine->parameters = parts;
  self->routine->n_parameters = function->n_parameters;
  self->routine->n_returns = function->n_returns;
}

static gboolean
refuse (const WgDecoder *self, GError **error)
{
  const char *name = self->refused_name != NULL ? self->refused_name : self->instruction->mnemonic;
  WgLocation location = wg_launch_locate (self->code->layout->launch, line_to_blame (self));
  wg_set_error_at (error, WG_ERROR_UNSUPPORTED, location.file, location.line,
                   _ ("the simulator cannot run “%s” (line %u of the PTX); this kernel needs a real GPU"),
                   name, self->instruction->ptx_line);
  return FALSE;
}

/* The segment's pointers are set later, once the array of ops has stopped moving. */
static gboolean
decode_basic_block (WgDecoder *self, uint32_t index, GError **error)
{
  const WgBasicBlock *basic_block = &self->flow->basic_blocks[index];
  GArray *ops = self->code->ops;
  uint32_t first_op = ops->len;
  uint32_t base = self->routine->first_segment;
  WgSegment segment = {
    .next = basic_block->next == WG_FLOW_NOWHERE ? WG_NO_SEGMENT : base + basic_block->next,
    .join = WG_NO_SEGMENT,
    .instructions = &self->flow->function->instructions[basic_block->first],
    .n_instructions = basic_block->count,
  };

  for (uint32_t i = 0; i < basic_block->count; i++) {
    self->instruction = &segment.instructions[i];
    self->code->n_lines = MAX (self->code->n_lines, self->instruction->line_index + 1);
    self->needs_whole_warp = FALSE;
    wg_decoder_lower (self);
    if (self->needs_whole_warp && segment.for_whole_warp == NULL)
      segment.for_whole_warp = self->instruction;
    if (self->refused)
      return refuse (self, error);
  }

  if (ops->len == first_op || g_array_index (ops, WgOp, ops->len - 1).kind < WG_OP_JUMP) {
    /* A jump with no target goes on to the next segment. */
    WgOp last = { .kind = segment.next == WG_NO_SEGMENT ? WG_OP_RETURN : WG_OP_JUMP, .guard = WG_NO_SLOT };
    last.line = basic_block->count == 0 ? 0 : self->instruction->line_index;
    g_array_append_val (ops, last);
  }

  if (g_array_index (ops, WgOp, ops->len - 1).kind == WG_OP_BARRIER && self->flow->function->is_entry) {
    uint32_t join = wg_flow_find_join (self->flow, index);
    segment.join = join == WG_FLOW_NOWHERE ? WG_NO_SEGMENT : base + join;
  }
  segment.n_ops = ops->len - first_op - 1;
  g_array_append_val (self->code->segments, segment);
  return TRUE;
}

static gboolean
decode_function (WgDecoder *self, const WgPtxFunction *function, GError **error)
{
  g_autoptr (WgFlow) flow = wg_flow_new (function, wg_instruction_ends_segment);
  g_autoptr (GHashTable) frame = g_hash_table_new (NULL, NULL);
  self->flow = flow;
  self->frame = frame;
  self->routine = routine_of (self->code, function);
  self->routine->first_segment = self->code->segments->len;
  self->routine->registers = g_array_new (FALSE, FALSE, sizeof (WgSlot));

  const WgKernel *kernel = self->code->layout->launch->kernel;
  guint index = 0;
  if (kernel->stack_frames != NULL && g_ptr_array_find (kernel->reach->functions, function, &index))
    self->routine->real_frame_bytes = g_array_index (kernel->stack_frames, uint32_t, index);

  self->carry = wg_decoder_new_value (self, WG_WIDTH_PREDICATE);
  self->first_register = self->values->len;
  for (uint32_t i = 0; i < function->n_registers; i++)
    wg_decoder_new_value (self, wg_width_of (function->registers[i].type));
  if (!function->is_entry)
    lay_out_parameters (self, function);

  for (uint32_t i = 0; i < flow->n_basic_blocks; i++) {
    if (!decode_basic_block (self, i, error))
      return FALSE;
  }
  self->routine->frame_bytes = round_up (self->routine->frame_bytes, FRAME_ALIGNMENT);
  return TRUE;
}

static void
link_segments (WgCode *code)
{
  const WgOp *op = &g_array_index (code->ops, WgOp, 0);
  for (uint32_t i = 0; i < code->segments->len; i++) {
    WgSegment *segment = &g_array_index (code->segments, WgSegment, i);
    segment->ops = op;
    segment->last = op + segment->n_ops;
    op = segment->last + 1;
    if (segment->join != WG_NO_SEGMENT)
      g_array_index (code->segments, WgSegment, segment->join).is_join = TRUE;
  }
}

const WgOp **
wg_decoder_list_definitions (const WgDecoder *self)
{
  const WgOp **definitions = g_new0 (const WgOp *, self->values->len);
  g_autofree uint8_t *is_set = g_new0 (uint8_t, self->values->len);
  for (guint i = 0; i < self->code->ops->len; i++) {
    const WgOp *op = &g_array_index (self->code->ops, WgOp, i);
    for (const uint32_t *result = op->call.slots; result < op->call.slots + op->n_results; result++) {
      definitions[*result] = is_set[*result] ? NULL : op;
      is_set[*result] = TRUE;
    }
  }
  return definitions;
}

const WgInput *
wg_decoder_find_input (const WgDecoder *self, uint32_t value)
{
  const WgValue *described = &g_array_index (self->values, WgValue, value);
  return described->is_input ? &g_array_index (self->code->inputs, WgInput, described->input) : NULL;
}

WgCode *
wg_code_new (const WgLayout *layout, GError **error)
{
  const WgKernel *kernel = layout->launch->kernel;
  g_autoptr (WgCode) code = g_new0 (WgCode, 1);
  code->layout = layout;
  code->ops = g_array_new (FALSE, FALSE, sizeof (WgOp));
  code->segments = g_array_new (FALSE, FALSE, sizeof (WgSegment));
  code->inputs = g_array_new (FALSE, FALSE, sizeof (WgInput));
  code->locals = g_array_new (FALSE, FALSE, sizeof (WgLocal));
  code->storage = g_ptr_array_new_with_free_func (g_free);
  code->n_routines = kernel->module->functions->len;
  code->routines = g_new0 (WgRoutine, code->n_routines);
  code->entry = routine_of (code, kernel->entry);
  code->n_lines = 1;

  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (WgValue));
  g_autoptr (GHashTable) inputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
  g_autoptr (GArray) epilogue = g_array_new (FALSE, FALSE, sizeof (WgOp));
  g_autoptr (GHashTable) call_lines = g_hash_table_new (NULL, NULL);
  WgDecoder decoder = { code, values, inputs, wanted, call_lines, .epilogue = epilogue };

  wg_decoder_want_function (&decoder, kernel->entry);
  for (uint32_t i = 0; i < kernel->reach->targets->len; i++)
    wg_decoder_want_function (&decoder, kernel->reach->targets->pdata[i]);
  for (uint32_t i = 0; i < wanted->len; i++) {
    if (!decode_function (&decoder, g_ptr_array_index (wanted, i), error))
      return NULL;
  }
  link_segments (code);
  wg_decoder_find_traits (&decoder);
  if (kernel->locals != NULL)
    wg_decoder_find_index_bounds (&decoder);
  wg_decoder_assign_slots (&decoder);
  wg_decoder_find_families (&decoder);
  return g_steal_pointer (&code);
}

void
wg_code_free (WgCode *self)
{
  for (uint32_t i = 0; i < self->n_routines; i++)
    g_clear_pointer (&self->routines[i].registers, g_array_unref);
  g_free (self->routines);
  g_array_unref (self->ops);
  g_array_unref (self->segments);
  g_array_unref (self->inputs);
  g_array_unref (self->locals);
  g_ptr_array_unref (self->storage);
  g_free (self);
}
