/* Goes through a kernel's instructions once, and notes each access with the parameter that it comes from. */
#include "gpu/programs/access-kinds.h"

#include "gpu/engine/cuda/probe/provenance.h"
#include "gpu/programs/buffers.h"

static gboolean
has_any (const WgPtxInstruction *instruction, const char *const *modifiers)
{
  while (*modifiers != NULL && !wg_ptx_instruction_has (instruction, *modifiers))
    modifiers++;
  return *modifiers != NULL;
}

static WgAccessKinds
classify (const WgPtxInstruction *instruction)
{
  static const char *const strong[] = { "volatile", "relaxed", "acquire", "release", NULL };
  const char *opcode = instruction->opcode;
  gboolean is_load = g_str_equal (opcode, "ld") || g_str_equal (opcode, "ldu");
  gboolean is_atomic = g_str_equal (opcode, "atom") || g_str_equal (opcode, "red");
  if (g_regex_match_simple ("^(tex|tld4|suld|wmma\\.load|ldmatrix)\\.", instruction->mnemonic, G_REGEX_RAW,
                            0))
    return WG_MAY_LOAD;
  if (!is_load && !is_atomic && !g_str_equal (opcode, "st"))
    return WG_MAY_LOAD | WG_MAY_STORE;

  WgSpace space = wg_ptx_instruction_space (instruction);
  if (space != WG_SPACE_GLOBAL && space != WG_SPACE_CONSTANT && space != WG_SPACE_GENERIC)
    return 0;
  return (is_load ? WG_MAY_LOAD : WG_MAY_STORE) |
         (is_atomic || has_any (instruction, strong) ? WG_MAY_BE_ATOMIC : 0);
}

static void
note_access (WgKernelAccesses *self, WgProvenance source, WgAccessKinds kinds)
{
  if (source.kind == WG_FROM_BUFFER) {
    self->by_parameter[source.buffer] |= kinds;
  } else if (source.kind == WG_FROM_VARIABLE) {
    kinds |= GPOINTER_TO_UINT (g_hash_table_lookup (self->by_variable, source.variable));
    g_hash_table_insert (self->by_variable, (void *) source.variable, GUINT_TO_POINTER (kinds));
  } else {
    self->unknown |= kinds;
  }
}

static void
note_instruction (WgKernelAccesses *self, const WgProvenance *provenances,
                  const WgPtxInstruction *instruction)
{
  static const char *const ordering[] = { "acquire", "release", "acq_rel", NULL };
  self->has_fences |= g_str_equal (instruction->opcode, "membar") ||
                      g_str_equal (instruction->opcode, "fence") || has_any (instruction, ordering);
  self->signals_host |= wg_ptx_instruction_has (instruction, "sys");
  self->uses_clusters |=
      strstr (instruction->mnemonic, "cluster") != NULL || g_str_equal (instruction->opcode, "mapa");

  for (uint32_t i = 0; i < instruction->n_operands; i++) {
    const WgPtxOperand *operand = &instruction->operands[i];
    if (operand->kind == WG_PTX_ADDRESS && operand->n_items > 0)
      note_access (self, wg_provenance_of (provenances, &operand->items[0]), classify (instruction));
    self->uses_clusters |= operand->kind == WG_PTX_SPECIAL && strstr (operand->name, "cluster") != NULL;
  }
}

void
wg_kernel_accesses_init (WgKernelAccesses *self, WgKernel *kernel)
{
  uint32_t n_parameters = kernel->entry->n_parameters;
  *self = (WgKernelAccesses){ g_new0 (WgAccessKinds, n_parameters + 1), g_hash_table_new (NULL, NULL) };

  /* In this launch each pointer has a buffer of its own number, so that the answer holds for any other. */
  g_autoptr (WgLaunch) launch = wg_launch_new (kernel, NULL);
  for (uint32_t i = 0; i < n_parameters; i++) {
    if (((const WgType *) kernel->signature->pdata[i])->kind == WG_TYPE_POINTER)
      launch->parameters[i].buffer = i;
  }
  for (guint i = 0; i < kernel->reach->functions->len; i++) {
    const WgPtxFunction *function = kernel->reach->functions->pdata[i];
    g_autofree WgProvenance *provenances = wg_provenances_find (launch, function);
    for (uint32_t at = 0; at < function->n_instructions; at++)
      note_instruction (self, provenances, &function->instructions[at]);
  }
}

void
wg_kernel_accesses_clear (WgKernelAccesses *self)
{
  g_free (self->by_parameter);
  g_hash_table_unref (self->by_variable);
}

WgAccessKinds
wg_kernel_accesses_find (const WgKernelAccesses *self, const WgLaunch *launch, uint32_t array)
{
  const WgLaunchArray *wanted = &launch->arrays[array];
  WgAccessKinds kinds =
      self->unknown | GPOINTER_TO_UINT (g_hash_table_lookup (self->by_variable, wanted->variable));
  for (uint32_t i = 0; i < launch->kernel->entry->n_parameters; i++) {
    if (self->by_parameter[i] != 0 && launch->kernel->entry->parameters[i]->bytes == sizeof (uint64_t) &&
        wg_address_distance (wg_element_read (WG_ELEMENT_U64, launch->parameters[i].value, 0),
                             wanted->address, wanted->array.bytes) <= WG_POINTER_REACH)
      kinds |= self->by_parameter[i];
  }
  return wanted->array.space == WG_SPACE_CONSTANT ? kinds & WG_MAY_LOAD : kinds;
}
