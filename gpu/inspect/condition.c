/* Evaluates a breakpoint's condition while it parses it, once for each lane. */
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/compile/dwarf-types.h"
#include "gpu/inspect/arithmetic.h"
#include "gpu/inspect/breakpoint.h"

#include <glib/gi18n.h>

#define MAX_CONDITION_BYTES 500
#define MAX_LEAVES 65536

typedef struct {
  const char *at;
  GError *error;
  const WgJournal *journal; /* NULL to check the grammar only */
  uint32_t step;
  uint32_t lane;
  GPtrArray *variables;
  GHashTable *readouts; /* by variable */
  GHashTable *leaves;   /* by type */
  WgConditionMemory *memory;
} Parser;

/* Loosest first. Where one sign begins another, the longer is tried first. */
static const struct {
  const char *sign;
  uint32_t precedence;
} operators[] = {
  { "||", 1 }, { "&&", 2 }, { "|", 3 },  { "^", 4 },  { "&", 5 },  { "==", 6 },
  { "!=", 6 }, { "<<", 8 }, { ">>", 8 }, { "<=", 7 }, { ">=", 7 }, { "<", 7 },
  { ">", 7 },  { "+", 9 },  { "-", 9 },  { "*", 10 }, { "/", 10 }, { "%", 10 },
};

static const WgOperand undefined = { 0 };

static WgOperand parse_choice (Parser *self);

static gboolean
peek (Parser *self, const char *text)
{
  while (g_ascii_isspace (*self->at))
    self->at++;
  return g_str_has_prefix (self->at, text);
}

static gboolean
accept (Parser *self, const char *text)
{
  gboolean found = peek (self, text);
  self->at += found ? strlen (text) : 0;
  return found;
}

static WgOperand
fail (Parser *self)
{
  if (self->error == NULL && *self->at == '\0')
    g_set_error_literal (&self->error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("The condition ends too soon. Write one such as i == 37."));
  else if (self->error == NULL)
    g_set_error (&self->error, WG_ERROR, WG_ERROR_USAGE,
                 _ ("The condition cannot be read from “%s” on. Write one such as i == 37."), self->at);
  self->at = "";
  return undefined;
}

static gboolean
look_up_builtin (const Parser *self, const char *name, const char *path, WgOperand *value)
{
  static const char *const names[] = { "threadIdx", "blockIdx", "blockDim", "gridDim" };
  const WgLaunch *launch = self->journal->debuggee->launch;
  const WgDim3 dims[] = { wg_dim3_unflatten (self->journal->warp * WG_WARP_LANES + self->lane, launch->block),
                          wg_dim3_unflatten (self->journal->block, launch->grid), launch->block,
                          launch->grid };

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++) {
    if (g_str_equal (name, names[i]) && strlen (path) == 2 && path[1] >= 'x' && path[1] <= 'z') {
      *value = wg_operand_from_whole (WG_ELEMENT_U32, path[1] == 'x'   ? dims[i].x
                                                      : path[1] == 'y' ? dims[i].y
                                                                       : dims[i].z);
      return TRUE;
    }
  }
  return FALSE;
}

static WgOperand
refuse_path (Parser *self, const char *name, const char *path)
{
  if (self->error == NULL)
    g_set_error (&self->error, WG_ERROR, WG_ERROR_USAGE, _ ("“%s%s” is not a number that the thread holds."),
                 name, path);
  return undefined;
}

static gboolean
peek_memory (Parser *self, uint64_t address, uint32_t bytes, uint64_t *bits)
{
  WgBlock *block = self->memory->block;

  self->memory->is_missed |= block == NULL;
  return block != NULL && bytes > 0 && bytes <= sizeof *bits &&
         wg_warp_peek (block, &block->warps[self->journal->warp], self->lane, address, bytes, bits);
}

/* Reads the "[3]" that *@path begins with, and moves past it. */
static int64_t
take_index (const char **path)
{
  char *end = NULL;
  int64_t index = g_ascii_strtoll (*path + 1, &end, 10);
  *path = end + 1;
  return index;
}

/* The leaf of @type that is all of @path, or else the pointer that @path goes through; or NULL. */
static const WgLeaf *
find_leaf (Parser *self, const WgDwarfEntry *type, const char *path)
{
  if (!g_hash_table_contains (self->leaves, type))
    g_hash_table_insert (self->leaves, (void *) type,
                         wg_leaves_list (&(WgSourceVariable){ .type = type }, MAX_LEAVES));

  const GArray *leaves = g_hash_table_lookup (self->leaves, type);
  for (guint i = 0; i < leaves->len; i++) {
    const WgLeaf *leaf = &g_array_index (leaves, WgLeaf, i);
    if (g_str_equal (leaf->path, path) || (wg_leaf_is_pointer (leaf) && g_str_has_prefix (path, leaf->path) &&
                                           strchr ("[.", path[strlen (leaf->path)]) != NULL))
      return leaf;
  }
  return NULL;
}

static gboolean
is_array (const WgDwarfEntry *type)
{
  type = wg_dwarf_strip_aliases (type);
  return type != NULL && type->tag == WG_DWARF_ARRAY;
}

/* Follows @path into the variable, and on through its pointers and references into memory. */
static WgOperand
read_variable (Parser *self, WgSourceVariable *variable, const char *path)
{
  const WgDwarfEntry *type = variable->type;
  const char *rest = path;
  uint64_t address = 0, bits = 0;

  if (!g_hash_table_contains (self->readouts, variable))
    g_hash_table_insert (self->readouts, variable,
                         wg_readout_new_at_step (self->journal, variable, self->step));
  for (gboolean is_in_memory = FALSE;; is_in_memory = TRUE) {
    const WgLeaf *leaf = type != NULL ? find_leaf (self, type, rest) : NULL;
    /* An index may be out of range in some lanes only. */
    if (leaf == NULL && is_array (type) && rest[0] == '[')
      return undefined;
    if (leaf == NULL || (is_in_memory && leaf->bit_field != NULL))
      return refuse_path (self, variable->name, path);
    if (is_in_memory
            ? !peek_memory (self, address + leaf->offset, leaf->bytes, &bits)
            : !wg_readout_get (g_hash_table_lookup (self->readouts, variable), leaf, self->lane, &bits))
      return undefined;

    gboolean is_reference = wg_leaf_is_pointer (leaf) && leaf->type->tag != WG_DWARF_POINTER;
    rest += strlen (leaf->path);
    if (!is_reference && rest[0] == '\0') {
      WgElement element = wg_leaf_normalise (leaf, &bits);
      return wg_operand_from_bits (element, bits);
    }
    if (!is_reference && rest[0] != '[')
      return refuse_path (self, variable->name, path);
    type = leaf->type->type;
    address = bits + (is_reference ? 0 : (uint64_t) take_index (&rest) * wg_dwarf_measure (type));
  }
}

/* A shared array, a module's variable or a buffer, with an index for each axis or one for all. */
static WgOperand
read_array (Parser *self, uint32_t index, const char *path)
{
  const WgArray *array = &self->journal->debuggee->launch->arrays[index].array;
  const char *rest = path;
  uint64_t indices[3] = { 0 };
  uint32_t count = 0;

  while (rest[0] == '[' && count < G_N_ELEMENTS (indices))
    indices[count++] = (uint64_t) take_index (&rest);
  if (rest[0] != '\0' || (count != array->rank && count != 1))
    return refuse_path (self, array->name, path);

  uint64_t element = indices[0], bits = 0;
  for (uint32_t i = 1; i < count; i++)
    element = element * array->shape[3 - count + i] + indices[i];
  uint32_t bytes = wg_element_bytes (array->element);
  if (element >= wg_array_count (array) ||
      !peek_memory (self, self->journal->debuggee->layout->places[index].address + element * bytes, bytes,
                    &bits))
    return undefined;
  return wg_operand_from_bits (array->element, bits);
}

/* The names of the language, and those of the header. */
static gboolean
look_up_constant (const Parser *self, const char *name, WgOperand *value)
{
  static const struct {
    const char *name;
    uint32_t value;
  } words[] = {
    { "false", 0 }, { "true", 1 }, { "NULL", 0 }, { "nullptr", 0 }, { "warpSize", WG_WARP_LANES }
  };
  const WgConstant *constant = wg_experiment_find_constant (self->journal->debuggee->run->experiment, name);

  for (size_t i = 0; i < G_N_ELEMENTS (words); i++) {
    if (g_str_equal (name, words[i].name))
      *value = wg_operand_from_whole (WG_ELEMENT_I32, words[i].value);
  }
  if (constant != NULL)
    *value =
        wg_operand_from_whole (constant->value == (int32_t) constant->value ? WG_ELEMENT_I32 : WG_ELEMENT_I64,
                               (uint64_t) constant->value);
  return value->is_defined;
}

static WgOperand
look_up (Parser *self, const char *name, const char *path)
{
  WgOperand value = undefined;
  if (self->journal == NULL || look_up_builtin (self, name, path, &value))
    return value;

  for (guint i = 0; i < self->variables->len; i++) {
    if (g_str_equal (((WgSourceVariable *) self->variables->pdata[i])->name, name))
      return read_variable (self, self->variables->pdata[i], path);
  }
  for (uint32_t i = 0; i < self->journal->debuggee->launch->n_arrays; i++) {
    if (g_str_equal (self->journal->debuggee->launch->arrays[i].array.name, name))
      return read_array (self, i, path);
  }
  if (look_up_constant (self, name, &value))
    return path[0] == '\0' ? value : refuse_path (self, name, path);
  if (self->error == NULL)
    g_set_error (&self->error, WG_ERROR, WG_ERROR_USAGE, _ ("There is no variable “%s” on line %u."), name,
                 wg_journal_get_step (self->journal, self->step)->location.line);
  return undefined;
}

static char *
parse_name (Parser *self)
{
  size_t length = strspn (self->at, WG_NAME_CHARACTERS);
  char *name = g_strndup (self->at, length);
  self->at += length;
  if (length == 0)
    fail (self);
  return name;
}

/* variable = "*"* name ("." name | "->" name | "[" choice "]")* */
static WgOperand
parse_variable (Parser *self)
{
  uint32_t n_stars = 0;
  while (accept (self, "*"))
    n_stars++;

  g_autofree char *name = parse_name (self);
  g_autoptr (GString) path = g_string_new (NULL);
  gboolean is_defined = TRUE;

  for (;;) {
    gboolean has_arrow = accept (self, "->");
    if (has_arrow || accept (self, ".")) {
      g_autofree char *member = parse_name (self);
      g_string_append_printf (path, has_arrow ? "[0].%s" : ".%s", member);
    } else if (accept (self, "[")) {
      WgOperand index = parse_choice (self);
      is_defined &= index.is_defined && !wg_element_is_float (index.type);
      g_string_append_printf (path, "[%" G_GINT64_FORMAT "]", (int64_t) index.whole);
      if (!accept (self, "]"))
        return fail (self);
    } else {
      for (; n_stars > 0; n_stars--)
        g_string_append (path, "[0]");
      return is_defined ? look_up (self, name, path->str) : undefined;
    }
  }
}

static WgOperand
parse_number (Parser *self)
{
  char *whole_end = NULL, *real_end = NULL;
  gboolean is_decimal = *self->at != '0';
  uint64_t whole = g_ascii_strtoull (self->at, &whole_end, 0);
  double real = g_ascii_strtod (self->at, &real_end);
  const char *suffix = MAX (real_end, whole_end);

  self->at = suffix + strspn (suffix, "fFuUlL");
  g_autofree char *letters = g_ascii_strdown (suffix, self->at - suffix);
  if (real_end > whole_end || letters[0] == 'f')
    return wg_operand_from_real (letters[0] == 'f' ? WG_ELEMENT_F32 : WG_ELEMENT_F64, real);

  /* It has the first type that holds it. A decimal number is unsigned only if it says so, or must be. */
  gboolean is_unsigned = strchr (letters, 'u') != NULL;
  if (strchr (letters, 'l') == NULL && whole <= (is_unsigned || !is_decimal ? UINT32_MAX : INT32_MAX))
    return wg_operand_from_whole (is_unsigned || whole > INT32_MAX ? WG_ELEMENT_U32 : WG_ELEMENT_I32, whole);
  return wg_operand_from_whole (is_unsigned || whole > INT64_MAX ? WG_ELEMENT_U64 : WG_ELEMENT_I64, whole);
}

/* What follows the first quote of 'a' or '\n'. */
static WgOperand
parse_character (Parser *self)
{
  const char *end =
      *self->at != '\0' ? strchr (self->at + 1 + g_str_has_prefix (self->at, "\\'"), '\'') : NULL;
  if (end == NULL)
    return fail (self);

  g_autofree char *written = g_strndup (self->at, end - self->at);
  g_autofree char *meant =
      g_str_has_suffix (written, "\\") && !g_str_equal (written, "\\\\") ? NULL : g_strcompress (written);
  if (meant == NULL || strlen (meant) > 1)
    return fail (self);
  self->at = end + 1;
  return wg_operand_from_whole (WG_ELEMENT_I8, (uint8_t) meant[0]);
}

/* operand = ("!" | "-" | "+" | "~") operand | "(" choice ")" | character | number | variable */
static WgOperand
parse_operand (Parser *self)
{
  if (peek (self, "!") || peek (self, "-") || peek (self, "+") || peek (self, "~")) {
    char sign = *self->at++;
    return wg_operand_apply_prefix (sign, parse_operand (self));
  }
  if (accept (self, "'"))
    return parse_character (self);
  if (accept (self, "(")) {
    WgOperand value = parse_choice (self);
    return accept (self, ")") ? value : fail (self);
  }
  return g_ascii_isdigit (self->at[*self->at == '.']) ? parse_number (self) : parse_variable (self);
}

/* expression = operand (operator operand)* */
static WgOperand
parse_expression (Parser *self, uint32_t least_precedence)
{
  WgOperand left = parse_operand (self);

  for (;;) {
    size_t i = 0;
    while (i < G_N_ELEMENTS (operators) && !peek (self, operators[i].sign))
      i++;
    if (i == G_N_ELEMENTS (operators) || operators[i].precedence < least_precedence)
      return left;

    accept (self, operators[i].sign);
    WgOperand right = parse_expression (self, operators[i].precedence + 1);
    left = wg_operand_apply (operators[i].sign, left, right);
  }
}

/* choice = expression ("?" choice ":" choice)? */
static WgOperand
parse_choice (Parser *self)
{
  WgOperand test = parse_expression (self, 1);
  if (!accept (self, "?"))
    return test;

  WgOperand if_true = parse_choice (self);
  WgOperand if_false = accept (self, ":") ? parse_choice (self) : fail (self);
  return wg_operand_choose (test, if_true, if_false);
}

static gboolean
holds (Parser *self, const char *condition)
{
  self->at = condition;
  WgOperand value = parse_choice (self);
  if (*self->at != '\0')
    fail (self);
  return wg_operand_is_true (value);
}

gboolean
wg_condition_check (const char *condition, GError **error)
{
  Parser parser = { 0 };

  if (strlen (condition) > MAX_CONDITION_BYTES)
    g_set_error_literal (&parser.error, WG_ERROR, WG_ERROR_USAGE, _ ("The condition is too long."));
  else
    holds (&parser, condition);
  if (parser.error != NULL)
    g_propagate_error (error, parser.error);
  return parser.error == NULL;
}

gboolean
wg_condition_test (const char *condition, const WgJournal *journal, uint32_t step, WgConditionMemory *memory,
                   uint32_t *lanes, GError **error)
{
  if (!wg_condition_check (condition, error))
    return FALSE;

  g_autoptr (GPtrArray) variables = wg_journal_list_variables (journal, step);
  g_autoptr (GHashTable) readouts =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) wg_readout_free);
  g_autoptr (GHashTable) leaves = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  Parser parser = { NULL, NULL, journal, step, 0, variables, readouts, leaves, memory };

  WG_FOR_EACH_LANE (lane, *lanes) {
    parser.lane = lane;
    *lanes &= holds (&parser, condition) ? WG_ALL_LANES : ~(1U << lane);
  }
  if (parser.error != NULL)
    g_propagate_error (error, parser.error);
  return parser.error == NULL;
}
