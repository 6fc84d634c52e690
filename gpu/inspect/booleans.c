/* A truth value becomes a bool by "selp.u16 %rs1, 1, 0, %p1", and the source line says which bool that is. */
#include "gpu/inspect/booleans.h"

#define ENCODING_BOOL 2

static const WgDwarfDetails bool_type = { { WG_DWARF_BASE_TYPE, "bool", .bytes = 1,
                                            .encoding = ENCODING_BOOL } };

static gboolean
makes_bool (const WgPtxInstruction *instruction)
{
  const WgPtxOperand *operands = instruction->operands;
  return g_str_equal (instruction->mnemonic, "selp.u16") && instruction->n_operands == 4 &&
         operands[0].kind == WG_PTX_REGISTER && operands[1].kind == WG_PTX_INTEGER &&
         operands[1].value == 1 && operands[2].kind == WG_PTX_INTEGER && operands[2].value == 0;
}

static WgSourceVariable *
find_variable (const WgScopes *self, uint32_t index, const char *name, uint32_t line)
{
  const WgSourceScope *scope = wg_scopes_get (self, index);

  for (guint i = 0; i < scope->variables->len; i++) {
    WgSourceVariable *variable = scope->variables->pdata[i];
    if (g_str_equal (variable->name, name) && variable->line <= line)
      return variable;
  }
  return scope->function != index ? find_variable (self, scope->parent, name, line) : NULL;
}

static WgSourceVariable *
declare (WgScopes *self, uint32_t scope, const char *name, uint32_t line)
{
  GPtrArray *siblings = wg_scopes_get (self, scope)->variables;
  WgSourceVariable *variable = g_new (WgSourceVariable, 1);
  guint place = 0;

  *variable = (WgSourceVariable){ g_intern_string (name), &bool_type.entry, 1, line, self->variables->len };
  while (place < siblings->len && ((WgSourceVariable *) siblings->pdata[place])->line <= line)
    place++;
  g_ptr_array_insert (siblings, (int) place, variable);
  g_ptr_array_add (self->variables, variable);
  return variable;
}

static gboolean
is_assigned (const WgRoutineScopes *routine, const WgSourceVariable *variable, uint32_t first, uint32_t end)
{
  for (uint32_t i = first; i < end; i++) {
    const GArray *bindings = routine->instructions[i].bindings;
    for (guint j = 0; bindings != NULL && j < bindings->len; j++) {
      if (g_array_index (bindings, WgBinding, j).variable == variable)
        return TRUE;
    }
  }
  return FALSE;
}

/* The text of a statement up to the line at @location, which is moved to its first line. */
static char *
quote_statement (const GPtrArray *sources, WgLocation *location)
{
  GString *text = g_string_new (NULL);

  for (;; location->line--) {
    g_autofree char *own = wg_source_files_quote (sources, *location);
    g_autofree char *before =
        location->line > 1
            ? wg_source_files_quote (sources, wg_location_make (location->file, location->line - 1))
            : g_strdup ("");
    g_string_prepend (g_string_prepend_c (text, '\n'), own);
    if (location->line == 1 || (!g_regex_match_simple ("^[&|]", own, 0, 0) &&
                                !g_regex_match_simple ("^[^/]*[&|=]\\s*(//.*)?$", before, 0, 0)))
      return g_string_free (text, FALSE);
  }
}

/* The instructions from @first to @end are one line's. Its names and its truth values are paired from the
 * end. */
static void
recover_in_line (WgScopes *self, const WgCode *code, uint32_t index, uint32_t first, uint32_t end)
{
  const WgRoutineScopes *routine = &self->routines[index];
  const WgPtxInstruction *instructions = routine->function->instructions;
  WgLocation location = instructions[first].location;
  g_autofree char *text = quote_statement (code->layout->launch->kernel->module->sources, &location);
  gboolean declares = g_regex_match_simple ("^(const\\s+)?(bool|auto)\\s", text, 0, 0);
  /* Every second piece is a name that is assigned to. */
  g_auto (GStrv) pieces = g_regex_split_simple ("//.*|(?<![.>\\w])(\\w+)\\s*[|&^]?=(?!=)", text, 0, 0);
  uint32_t made = end;

  for (guint i = g_strv_length (pieces); i-- > 0;) {
    if (i % 2 == 0 || pieces[i][0] == '\0')
      continue;
    while (made > first && !makes_bool (&instructions[made - 1]))
      made--;
    if (made == first)
      return;

    WgInstructionScope *info = &routine->instructions[made - 1];
    WgSourceVariable *variable = find_variable (self, info->scope, pieces[i], location.line);
    if (declares && (variable == NULL || variable->line != location.line))
      variable = declare (self, info->scope, pieces[i], location.line);
    if (variable == NULL || variable->type->encoding != ENCODING_BOOL ||
        variable->storage > WG_STORAGE_REGISTERS)
      continue;

    WgSlot slot = wg_routine_get_register (&code->routines[index], instructions[--made].operands[0].index);
    if (!is_assigned (routine, variable, made, end)) {
      variable->storage = WG_STORAGE_REGISTERS;
      wg_instruction_scope_bind (info, (WgBinding){ variable, FALSE, slot, .bytes = 1 });
    }
  }
}

void
wg_scopes_recover_booleans (WgScopes *self, const WgCode *code, uint32_t routine)
{
  const WgRoutineScopes *scopes = &self->routines[routine];
  const WgPtxInstruction *instructions = scopes->function->instructions;

  for (uint32_t first = 0, end = 0; first < scopes->function->n_instructions; first = end) {
    gboolean has_bool = FALSE;
    for (; end < scopes->function->n_instructions &&
           instructions[end].line_index == instructions[first].line_index;
         end++)
      has_bool |= scopes->instructions[end].has_line && makes_bool (&instructions[end]);
    if (has_bool)
      recover_in_line (self, code, routine, first, end);
  }
}
