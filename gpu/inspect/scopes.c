/* Reads a -G build's scopes and variables from its debugging entries.
 *
 * Those say which register holds a variable in each stretch of the text. That is wrong for a lane that jumps
 * in from elsewhere, so it is turned into assignments, which happen only in the lanes that pass them. */
#include "gpu/inspect/scopes.h"

#include "gpu/compile/dwarf-types.h"
#include "gpu/inspect/booleans.h"

#define MAX_VARIABLE_BYTES 65536

typedef struct {
  WgScopes *scopes;
  const WgCode *code;
  const WgPtxModule *module;
  const WgRoutine *routine;
  WgRoutineScopes *result;
  GPtrArray *entries; /* for each scope */
} Reader;

static void
free_variable (void *variable)
{
  g_free (((WgSourceVariable *) variable)->constant);
  g_free (variable);
}

static void
add_scope (Reader *self, const WgDwarfEntry *entry, uint32_t parent)
{
  GArray *scopes = self->scopes->scopes;
  uint32_t index = scopes->len;
  WgSourceScope scope =
      parent == WG_NO_SCOPE ? (WgSourceScope){ 0 } : g_array_index (scopes, WgSourceScope, parent);

  if (entry == NULL || entry->tag != WG_DWARF_BLOCK) {
    scope.function = index;
    scope.level += parent != WG_NO_SCOPE;
    scope.name = entry != NULL && entry->name != NULL ? entry->name : "";
  }
  scope.parent = parent;
  scope.code = parent == WG_NO_SCOPE ? self->result->function->body : wg_dwarf_get_details (entry)->code;
  scope.variables = g_ptr_array_new ();
  g_array_append_val (scopes, scope);
  g_ptr_array_add (self->entries, (void *) entry);

  for (const WgDwarfEntry *child = entry != NULL ? entry->first_child : NULL; child != NULL;
       child = child->next) {
    if (child->tag == WG_DWARF_BLOCK || child->tag == WG_DWARF_INLINED_CALL)
      add_scope (self, child, index);
  }
}

/* Whether a branch on another line leads to instruction @index. */
static gboolean
is_joined_from_elsewhere (const WgPtxFunction *function, uint32_t index)
{
  for (uint32_t i = 0; i < index; i++) {
    const WgPtxInstruction *branch = &function->instructions[i];
    if (g_str_equal (branch->opcode, "bra") && branch->operands[0].index == index &&
        branch->location.line != function->instructions[index].location.line)
      return TRUE;
  }
  return FALSE;
}

/* All of a function's returns meet in code that hands the result over. That has no .loc, and so seems to be a
 * part of the last return. */
static gboolean
hands_result_over (const WgPtxFunction *function, uint32_t index, gboolean has_begun)
{
  const char *opcode = function->instructions[index].opcode;
  if (has_begun)
    return g_str_equal (opcode, "mov") || g_str_equal (opcode, "st") || g_str_equal (opcode, "ret");
  return (g_str_equal (opcode, "mov") || g_str_equal (opcode, "ret")) && index > 0 &&
         g_str_equal (function->instructions[index - 1].opcode, "bra") &&
         is_joined_from_elsewhere (function, index);
}

/* Finds each instruction's scope, and reads its own ".loc FILE LINE COLUMN". Column 0 marks a function's
 * preamble, in which the parameters have no values yet. */
static void
place_instructions (Reader *self)
{
  const WgPtxFunction *function = self->result->function;
  uint64_t line = 0;
  gboolean is_handover = FALSE;

  for (uint32_t i = 0; i < function->n_instructions; i++) {
    const WgPtxInstruction *instruction = &function->instructions[i];
    WgInstructionScope *info = &self->result->instructions[i];
    uint32_t start = i == 0 ? function->body.start : instruction[-1].span.end;
    g_autofree char *gap =
        g_strdelimit (g_strndup (self->module->text + start, instruction->span.start - start), "\t", ' ');
    char *numbers = g_strrstr (gap, ".loc ");

    if (numbers != NULL) {
      g_ascii_strtoull (numbers + strlen (".loc "), &numbers, 10);
      line = g_ascii_strtoull (numbers, &numbers, 10);
      line = g_ascii_strtoull (numbers, NULL, 10) != 0 ? line : 0;
    }
    is_handover = numbers == NULL && hands_result_over (function, i, is_handover);
    info->has_line = line != 0 && line == instruction->location.line && !is_handover;
    info->scope = self->result->first_scope;
    for (uint32_t scope = info->scope + 1; scope < self->result->end_scope; scope++)
      info->scope = wg_scope_holds (wg_scopes_get (self->scopes, scope), instruction) ? scope : info->scope;
  }
}

static gboolean
names_register (const WgPtxOperand *operand, uint32_t index)
{
  for (uint32_t i = 0; operand->kind == WG_PTX_LIST && i < operand->n_items; i++) {
    if (names_register (&operand->items[i], index))
      return TRUE;
  }
  return operand->kind == WG_PTX_REGISTER && operand->index == index;
}

static gboolean
sets_register (const WgPtxInstruction *instruction, uint32_t index)
{
  return instruction->n_operands > 0 && names_register (&instruction->operands[0], index);
}

void
wg_instruction_scope_bind (WgInstructionScope *info, WgBinding binding)
{
  if (info->bindings == NULL)
    info->bindings = g_array_new (FALSE, FALSE, sizeof (WgBinding));
  g_array_append_val (info->bindings, binding);
}

/* The first instruction that starts at or after @offset in the text. */
static uint32_t
find_instruction (const WgPtxFunction *function, uint32_t offset)
{
  uint32_t low = 0;
  for (uint32_t high = function->n_instructions; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (function->instructions[middle].span.start < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Where paths join, each moves its value into one register. The entries take that register for whichever
 * variable was moved last, as for both a and b in "x = c ? a : b", so those moves must not count as
 * assignments. */
static gboolean
joins_paths (const WgPtxFunction *function, uint32_t index)
{
  uint32_t n_moves = 0;

  for (uint32_t i = 0; i < function->n_instructions; i++) {
    if (!sets_register (&function->instructions[i], index))
      continue;
    if (!g_str_equal (function->instructions[i].opcode, "mov"))
      return FALSE;
    n_moves++;
  }
  return n_moves > 1;
}

static void
bind_place (Reader *self, const WgSourceVariable *variable, const WgDwarfPlace *place)
{
  const WgPtxFunction *function = self->result->function;
  uint32_t bytes = place->bytes != 0 ? place->bytes : variable->bytes;
  WgBinding binding = { variable,        FALSE,         { WG_NO_SLOT },
                        place->constant, place->offset, MIN (bytes, sizeof (uint64_t)) };
  uint32_t index = 0;

  while (index < function->n_registers &&
         !g_str_equal (function->registers[index].name, place->register_name))
    index++;
  if ((place->register_name[0] != '\0' && index == function->n_registers) || joins_paths (function, index) ||
      (uint64_t) binding.offset + binding.bytes > variable->bytes)
    return;
  if (index < function->n_registers)
    binding.slot = wg_routine_get_register (self->routine, index);

  uint32_t first = find_instruction (function, place->code.start);
  uint32_t end = find_instruction (function, place->code.end);
  for (uint32_t i = first; i < end; i++) {
    if (sets_register (&function->instructions[i], index))
      wg_instruction_scope_bind (&self->result->instructions[i], binding);
  }
  if (first == 0 || first == function->n_instructions)
    return;

  const WgPtxInstruction *before = &function->instructions[first - 1];
  binding.is_before =
      g_strv_contains ((const char *const[]){ "bra", "brx", "call", "ret", "exit", NULL }, before->opcode);
  wg_instruction_scope_bind (&self->result->instructions[binding.is_before ? first : first - 1], binding);
}

static void
place_in_memory (Reader *self, WgSourceVariable *variable, const WgDwarfEntry *entry)
{
  const WgPtxVariable *holder = self->module->variables->pdata[entry->depot - 1];
  const WgPlace *place = wg_layout_find_variable (self->code->layout, holder);

  if (place != NULL && place->space == WG_SPACE_PARAMETER && place->bytes >= variable->bytes) {
    variable->storage = WG_STORAGE_CONSTANT;
    variable->constant = g_memdup2 (place->value, variable->bytes);
    return;
  }
  for (guint i = 0; i < self->code->ops->len; i++) {
    const WgOp *op = &g_array_index (self->code->ops, WgOp, i);
    if (op->kind == WG_OP_FRAME_ADDRESS && op->instruction->n_operands > 1 &&
        op->instruction->operands[1].variable == holder) {
      variable->storage = WG_STORAGE_FRAME;
      variable->frame_offset = (uint32_t) (op->offset + entry->member_offset);
      g_ptr_array_add (self->result->in_frame, variable);
      return;
    }
  }
}

/* Shared and static variables belong to no one thread, and are left out. */
static void
add_variable (Reader *self, const WgSourceScope *scope, const WgDwarfEntry *entry)
{
  const WgDwarfDetails *details = wg_dwarf_get_details (entry);
  const WgPtxVariable *holder = entry->depot - 1 < self->module->variables->len
                                    ? self->module->variables->pdata[entry->depot - 1]
                                    : NULL;
  const WgDwarfEntry *type = wg_dwarf_strip_aliases (entry->type);
  gboolean is_reference =
      type != NULL && (type->tag == WG_DWARF_REFERENCE || type->tag == WG_DWARF_RVALUE_REFERENCE);
  uint64_t bytes = is_reference ? sizeof (uint64_t) : wg_dwarf_measure (type);
  if (entry->name == NULL || bytes == 0 || (holder != NULL && holder->space < WG_SPACE_LOCAL))
    return;

  WgSourceVariable *variable = g_new (WgSourceVariable, 1);
  *variable = (WgSourceVariable){ entry->name, type, bytes <= MAX_VARIABLE_BYTES ? (uint32_t) bytes : 0,
                                  entry->tag == WG_DWARF_PARAMETER ? 0 : details->line,
                                  self->scopes->variables->len };
  g_ptr_array_add (self->scopes->variables, variable);
  g_ptr_array_add (scope->variables, variable);
  if (variable->bytes == 0)
    return;

  g_autoptr (GArray) places = wg_dwarf_list_places (self->scopes->dwarf, entry);
  if (holder != NULL) {
    place_in_memory (self, variable, entry);
  } else if (details->has_constant && bytes <= sizeof details->constant) {
    variable->storage = WG_STORAGE_CONSTANT;
    variable->constant = g_memdup2 (&details->constant, bytes);
  } else if (places->len > 0) {
    variable->storage = WG_STORAGE_REGISTERS;
    for (guint i = 0; i < places->len; i++)
      bind_place (self, variable, &g_array_index (places, WgDwarfPlace, i));
  }
}

static int
compare_declarations (const void *a, const void *b)
{
  uint32_t first = (*(const WgSourceVariable *const *) a)->line;
  uint32_t second = (*(const WgSourceVariable *const *) b)->line;
  return first < second ? -1 : first > second;
}

static void
read_function (Reader *self)
{
  WgRoutineScopes *result = self->result;
  uint32_t n_instructions = result->function->n_instructions;

  result->instructions = g_new0 (WgInstructionScope, n_instructions + 1);
  result->in_frame = g_ptr_array_new ();
  result->first_scope = self->scopes->scopes->len;
  add_scope (self, wg_dwarf_find_function (self->scopes->dwarf, result->function), WG_NO_SCOPE);
  result->end_scope = self->scopes->scopes->len;
  place_instructions (self);

  g_autofree gboolean *is_users = g_new0 (gboolean, result->end_scope);
  for (uint32_t i = 0; i < n_instructions; i++)
    is_users[wg_scopes_get (self->scopes, result->instructions[i].scope)->function] |=
        result->instructions[i].has_line;

  for (uint32_t i = result->first_scope; i < result->end_scope; i++) {
    const WgSourceScope *scope = wg_scopes_get (self->scopes, i);
    const WgDwarfEntry *entry = is_users[scope->function] ? self->entries->pdata[i] : NULL;
    for (entry = entry != NULL ? entry->first_child : NULL; entry != NULL; entry = entry->next) {
      if (entry->tag == WG_DWARF_VARIABLE || entry->tag == WG_DWARF_PARAMETER)
        add_variable (self, scope, entry);
    }
    g_ptr_array_sort (scope->variables, compare_declarations);
  }
}

WgScopes *
wg_scopes_new (const WgCode *code)
{
  const WgPtxModule *module = code->layout->launch->kernel->module;
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();
  WgScopes *self = g_new (WgScopes, 1);

  *self = (WgScopes){ wg_dwarf_read (module), g_array_new (FALSE, FALSE, sizeof (WgSourceScope)),
                      g_ptr_array_new_with_free_func (free_variable),
                      g_new0 (WgRoutineScopes, code->n_routines), code->n_routines };
  for (uint32_t i = 0; i < code->n_routines; i++) {
    self->routines[i].function = module->functions->pdata[i];
    if (code->routines[i].kind != WG_ROUTINE_CODE)
      continue;
    read_function (&(Reader){ self, code, module, &code->routines[i], &self->routines[i], entries });
    wg_scopes_recover_booleans (self, code, i);
  }
  return self;
}

void
wg_scopes_free (WgScopes *self)
{
  for (WgRoutineScopes *routine = self->routines; routine < self->routines + self->n_routines; routine++) {
    for (uint32_t i = 0; routine->instructions != NULL && i < routine->function->n_instructions; i++)
      g_clear_pointer (&routine->instructions[i].bindings, g_array_unref);
    g_free (routine->instructions);
    g_clear_pointer (&routine->in_frame, g_ptr_array_unref);
  }
  for (guint i = 0; i < self->scopes->len; i++)
    g_ptr_array_unref (wg_scopes_get (self, i)->variables);
  g_free (self->routines);
  g_array_unref (self->scopes);
  g_ptr_array_unref (self->variables);
  wg_dwarf_free (self->dwarf);
  g_free (self);
}
