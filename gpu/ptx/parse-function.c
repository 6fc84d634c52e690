/* Kernels and functions: their signatures, and the statements of their bodies. */
#include "gpu/ptx/parser.h"

#include <glib/gi18n.h>

/* No source has more lines, but a #line can claim any. */
#define MAX_LINE (4 << 20)

static void parse_statement (WgPtxParser *self);

/* position = integer integer integer */
static WgPtxPosition
parse_position (WgPtxParser *self)
{
  WgPtxPosition position;

  position.file = wg_ptx_expect_integer (self);
  uint64_t line = wg_ptx_expect_integer (self);
  position.line = line <= MAX_LINE ? line : 0;
  position.column = wg_ptx_expect_integer (self);
  return position;
}

/* location = ".loc" position ("," "function_name" (name | directive) addend "," "inlined_at" position)? */
static void
parse_location (WgPtxParser *self)
{
  WgPtxPosition position = parse_position (self);
  if (!wg_ptx_accept (self, ",")) {
    self->line_mark = wg_ptx_lines_mark (self->lines, position, NULL);
    return;
  }

  wg_ptx_expect (self, "function_name");
  wg_ptx_advance (self);
  wg_ptx_parse_addend (self);
  wg_ptx_expect (self, ",");
  wg_ptx_expect (self, "inlined_at");

  WgPtxPosition inlined_at = parse_position (self);
  self->line_mark = wg_ptx_lines_mark (self->lines, position, &inlined_at);
}

/* label = name ":" (targets | prototype)?
 * prototype = ".callprototype" ... ";", which says nothing that the call's own operands do not */
static void
parse_label (WgPtxParser *self)
{
  const char *name = wg_ptx_expect_name (self);
  WgPtxOperand label = { .kind = WG_PTX_LABEL, .index = self->instructions->len };

  /* Debug sections name a place in the code by its label, and get its offset in the text. */
  g_hash_table_insert (self->section_labels, (char *) name, GUINT_TO_POINTER (wg_ptx_offset (self)));
  wg_ptx_expect (self, ":");
  if (wg_ptx_accept (self, ".branchtargets") || wg_ptx_accept (self, ".calltargets")) {
    wg_ptx_parse_targets (self, &label);
  } else if (wg_ptx_accept (self, ".callprototype")) {
    while (wg_ptx_until (self, ";"))
      wg_ptx_advance (self);
  }
  wg_ptx_define (self, name, label);
}

/* block = "{" statement* "}" */
static void
parse_block (WgPtxParser *self)
{
  wg_ptx_descend (self);
  wg_ptx_open_scope (self);
  while (wg_ptx_until (self, "}"))
    parse_statement (self);
  wg_ptx_close_scope (self);
  wg_ptx_ascend (self);
}

static gboolean
at_label (const WgPtxParser *self)
{
  if (self->token.kind != WG_TOKEN_NAME || *self->lexer.next == '.')
    return FALSE;

  WgToken after = wg_ptx_peek (self);
  return wg_token_is (&after, ":");
}

/* statement = block | location | declaration | label | annotation | ";" | instruction */
static void
parse_statement (WgPtxParser *self)
{
  if (wg_ptx_accept (self, "{"))
    parse_block (self);
  else if (wg_ptx_accept (self, ".loc"))
    parse_location (self);
  else if (self->token.kind == WG_TOKEN_DIRECTIVE && wg_ptx_at_declaration (self))
    wg_ptx_parse_declaration (self, FALSE);
  else if (at_label (self))
    parse_label (self);
  else if (!wg_ptx_accept_annotation (self) && !wg_ptx_accept (self, ";"))
    wg_ptx_parse_instruction (self);
}

static void *
keep_and_empty (WgPtxParser *self, GArray *array, uint32_t *count)
{
  void *kept = wg_ptx_keep (self, array->data, (size_t) array->len * g_array_get_element_size (array));

  *count = array->len;
  g_array_set_size (array, 0);
  return kept;
}

/* body = block */
static void
parse_body (WgPtxParser *self, WgPtxFunction *function)
{
  function->has_body = TRUE;
  function->body.start = self->previous_end;
  self->line_mark = 0;
  parse_block (self);
  function->body.end = self->previous_end - 1;
  function->registers = keep_and_empty (self, self->registers, &function->n_registers);
  function->instructions = keep_and_empty (self, self->instructions, &function->n_instructions);
}

/* parameters = ("(" (parameter ("," parameter)*)? ")")? */
static const WgPtxVariable *const *
parse_parameters (WgPtxParser *self, uint32_t *count, WgPtxSpan *span)
{
  g_autoptr (GArray) parameters = g_array_new (FALSE, FALSE, sizeof (const WgPtxVariable *));
  gboolean is_listed = wg_ptx_accept (self, "(");

  *span = (WgPtxSpan){ self->previous_end, self->previous_end };
  if (!is_listed)
    return keep_and_empty (self, parameters, count);

  if (!wg_ptx_at (self, ")")) {
    do {
      const WgPtxVariable *parameter = wg_ptx_parse_parameter (self);
      g_array_append_val (parameters, parameter);
    } while (wg_ptx_accept (self, ","));
  }
  span->end = wg_ptx_offset (self);
  wg_ptx_expect (self, ")");
  return keep_and_empty (self, parameters, count);
}

/* tuning = directive (integer ("," integer)*)?, as in .maxntid 256, 1, 1 */
static void
parse_tuning (WgPtxParser *self, WgPtxFunction *function)
{
  gboolean is_most = wg_ptx_at (self, ".maxntid");
  gboolean is_required = wg_ptx_at (self, ".reqntid");
  uint32_t sizes[3] = { 1, 1, 1 };

  function->has_clusters |= wg_ptx_at (self, ".explicitcluster") || wg_ptx_at (self, ".reqnctapercluster");
  wg_ptx_advance (self);
  for (size_t i = 0; i < G_N_ELEMENTS (sizes) && self->token.kind == WG_TOKEN_INTEGER; i++) {
    sizes[i] = wg_ptx_expect_integer (self);
    if (!wg_ptx_accept (self, ","))
      break;
  }

  if (is_most)
    function->max_threads = sizes[0] * sizes[1] * sizes[2];
  if (is_required)
    memcpy (function->required_threads, sizes, sizeof sizes);
}

/* The name stands after the results, but must be known outside the scope that they open. */
static const char *
peek_function_name (WgPtxParser *self)
{
  WgLexer lexer = self->lexer;
  WgToken token = self->token;

  if (wg_ptx_accept (self, "(")) {
    while (wg_ptx_until (self, ")"))
      wg_ptx_advance (self);
  }

  const char *name = wg_ptx_expect_name (self);
  if (self->error == NULL) {
    self->lexer = lexer;
    self->token = token;
  }
  return name;
}

/* A function's declarations and its definition are one object, so that earlier calls reach the body. */
static WgPtxFunction *
find_or_add_function (WgPtxParser *self, const char *name)
{
  const WgPtxOperand *earlier = wg_ptx_look_up (self, name);
  if (earlier != NULL && earlier->function != NULL)
    return (WgPtxFunction *) earlier->function;

  WgPtxFunction *function = wg_ptx_keep (self, &(WgPtxFunction){ .name = name }, sizeof *function);
  g_ptr_array_add (self->module->functions, function);
  wg_ptx_define (self, name, (WgPtxOperand){ .kind = WG_PTX_FUNCTION, .function = function });
  return function;
}

/* signature = parameters name parameters (annotation | tuning)* */
static void
parse_signature (WgPtxParser *self, WgPtxFunction *function)
{
  WgPtxSpan results;

  function->returns = parse_parameters (self, &function->n_returns, &results);
  wg_ptx_advance (self);
  function->parameters = parse_parameters (self, &function->n_parameters, &function->parameter_list);
  while (self->token.kind == WG_TOKEN_DIRECTIVE && !wg_ptx_at_module_item (self))
    if (!wg_ptx_accept_annotation (self))
      parse_tuning (self, function);
}

/* function = (".entry" | ".func") annotation? signature (body | ";"?) */
void
wg_ptx_parse_function (WgPtxParser *self)
{
  WgPtxFunction read = { .is_entry = wg_ptx_at (self, ".entry") };
  uint32_t n_variables = self->module->variables->len;

  wg_ptx_advance (self);
  wg_ptx_accept_annotation (self);
  read.name = peek_function_name (self);
  self->function = find_or_add_function (self, read.name);

  wg_ptx_open_scope (self);
  parse_signature (self, &read);
  if (wg_ptx_accept (self, "{"))
    parse_body (self, &read);
  else
    g_ptr_array_set_size (self->module->variables, (int) n_variables);
  wg_ptx_close_scope (self);

  if (!self->function->has_body)
    *self->function = read;
  else if (read.has_body)
    wg_ptx_fail (self, _ ("“%s” is defined twice."), read.name);
  self->function = NULL;
}
