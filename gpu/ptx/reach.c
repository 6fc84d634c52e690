/* Walks from a kernel through everything that it names. */
#include "gpu/ptx/reach.h"

typedef struct {
  WgReach *reach;
  GPtrArray *callers;
  gboolean has_loose_product;
  gboolean has_loose_sum;
} Walk;

static void visit_function (Walk *walk, const WgPtxFunction *function);

const WgPtxOperand *
wg_instruction_get_callee (const WgPtxInstruction *instruction)
{
  if (!g_str_equal (instruction->opcode, "call"))
    return NULL;
  return &instruction->operands[instruction->operands[0].kind == WG_PTX_LIST ? 1 : 0];
}

gboolean
wg_instruction_calls (const WgPtxInstruction *instruction, const char *name)
{
  const WgPtxOperand *callee = wg_instruction_get_callee (instruction);

  return callee != NULL && callee->kind == WG_PTX_FUNCTION && g_str_equal (callee->function->name, name);
}

static gboolean
add_once (GPtrArray *set, const void *item)
{
  if (g_ptr_array_find (set, item, NULL))
    return FALSE;

  g_ptr_array_add (set, (void *) item);
  return TRUE;
}

static void
visit_target (Walk *walk, const WgPtxFunction *function)
{
  if (function->has_body && !function->is_entry && add_once (walk->reach->targets, function))
    visit_function (walk, function);
}

static void
visit_variable (Walk *walk, const WgPtxVariable *variable)
{
  if (variable->space == WG_SPACE_LOCAL || variable->space == WG_SPACE_PARAMETER ||
      !add_once (walk->reach->variables, variable))
    return;

  for (uint32_t i = 0; i < variable->n_relocations; i++) {
    if (variable->relocations[i].variable != NULL)
      visit_variable (walk, variable->relocations[i].variable);
    if (variable->relocations[i].function != NULL)
      visit_target (walk, variable->relocations[i].function);
  }
}

static void
visit_operand (Walk *walk, const WgPtxOperand *operand)
{
  if (operand->kind == WG_PTX_VARIABLE)
    visit_variable (walk, operand->variable);
  else if (operand->kind == WG_PTX_FUNCTION)
    visit_target (walk, operand->function);
  /* The driver leaves the address of the grid's barrier in these registers. */
  walk->reach->uses_grid_barrier |=
      operand->kind == WG_PTX_SPECIAL && g_str_has_prefix (operand->name, "%envreg");

  for (uint32_t i = 0; i < operand->n_items; i++)
    visit_operand (walk, &operand->items[i]);
}

static void
note_rounding (Walk *walk, const WgPtxInstruction *instruction)
{
  if (wg_ptx_instruction_type (instruction) < WG_PTX_F16 || wg_ptx_instruction_has (instruction, "rn"))
    return;

  walk->has_loose_product |= g_str_equal (instruction->opcode, "mul");
  walk->has_loose_sum |= g_str_equal (instruction->opcode, "add") || g_str_equal (instruction->opcode, "sub");
}

static void
visit_instruction (Walk *walk, const WgPtxInstruction *instruction)
{
  const WgPtxOperand *callee = wg_instruction_get_callee (instruction);

  note_rounding (walk, instruction);
  walk->reach->prints |= wg_instruction_calls (instruction, "vprintf");
  walk->reach->uses_textures |=
      g_str_equal (instruction->opcode, "tex") || g_str_equal (instruction->opcode, "tld4");
  walk->reach->uses_surfaces |=
      g_str_equal (instruction->opcode, "suld") || g_str_equal (instruction->opcode, "sust");
  if (callee == NULL) {
    for (uint32_t i = 0; i < instruction->n_operands; i++)
      visit_operand (walk, &instruction->operands[i]);
  } else if (callee->kind == WG_PTX_FUNCTION) {
    visit_function (walk, callee->function);
  } else {
    walk->reach->may_recurse = walk->reach->calls_through_pointer = TRUE;
  }
}

static void
visit_function (Walk *walk, const WgPtxFunction *function)
{
  walk->reach->may_recurse |= g_ptr_array_find (walk->callers, function, NULL);
  walk->reach->uses_heap |= !function->has_body &&
                            (g_str_equal (function->name, "malloc") || g_str_equal (function->name, "free") ||
                             g_str_has_prefix (function->name, WG_DEVICE_RUNTIME_PREFIX));
  if (!function->has_body || !add_once (walk->reach->functions, function))
    return;

  g_ptr_array_add (walk->callers, (void *) function);
  for (uint32_t i = 0; i < function->n_instructions; i++)
    visit_instruction (walk, &function->instructions[i]);
  g_ptr_array_remove_index (walk->callers, walk->callers->len - 1);
}

static void
visit_every_target (Walk *walk, const WgPtxModule *module)
{
  for (guint i = 0; i < module->variables->len; i++) {
    const WgPtxVariable *variable = module->variables->pdata[i];
    for (uint32_t j = 0; j < variable->n_relocations; j++) {
      if (variable->relocations[j].function != NULL)
        visit_target (walk, variable->relocations[j].function);
    }
  }
  for (guint i = 0; i < module->functions->len; i++) {
    const WgPtxFunction *function = module->functions->pdata[i];
    for (uint32_t j = 0; j < function->n_instructions; j++) {
      const WgPtxInstruction *instruction = &function->instructions[j];
      if (instruction->n_operands == 2 && instruction->operands[1].kind == WG_PTX_FUNCTION &&
          wg_instruction_get_callee (instruction) == NULL)
        visit_target (walk, instruction->operands[1].function);
    }
  }
}

static void
put_variables_in_order (WgReach *self, const WgPtxModule *module)
{
  g_autoptr (GPtrArray) found = g_steal_pointer (&self->variables);
  self->variables = g_ptr_array_sized_new (found->len);
  for (guint i = 0; i < module->variables->len; i++) {
    if (g_ptr_array_find (found, module->variables->pdata[i], NULL))
      g_ptr_array_add (self->variables, module->variables->pdata[i]);
  }
}

WgReach *
wg_reach_new (const WgPtxModule *module, const WgPtxFunction *entry)
{
  g_autoptr (GPtrArray) callers = g_ptr_array_new ();
  WgReach *self = g_new0 (WgReach, 1);
  Walk walk = { .reach = self, .callers = callers };

  self->functions = g_ptr_array_new ();
  self->targets = g_ptr_array_new ();
  self->variables = g_ptr_array_new ();
  visit_function (&walk, entry);
  if (self->calls_through_pointer)
    visit_every_target (&walk, module);
  put_variables_in_order (self, module);
  self->may_fuse = walk.has_loose_product && walk.has_loose_sum;
  return self;
}

void
wg_reach_free (WgReach *self)
{
  g_ptr_array_unref (self->functions);
  g_ptr_array_unref (self->targets);
  g_ptr_array_unref (self->variables);
  g_free (self);
}
