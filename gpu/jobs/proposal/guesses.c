/* Guesses a launch from the habits of CUDA code: "i < n" bounds an axis, and "a[row * width + ...]" gives a
 * row's length. All sizes start equal and whole numbers of blocks, so a wrong guess seldom makes a finding.
 */
#include "gpu/jobs/proposal/guesses.h"

#include "gpu/base/text.h"

#include "gpu/compile/type.h"

#include <stdio.h>

#define N_AXES 3
#define MAX_BLOCK_THREADS 1024
#define BLOCKS_AN_AXIS 3
/* Several blocks of a larger tile would make a product slow to simulate. */
#define LONGEST_REPEATED_SIDE 64
#define MAX_MACRO_DEPTH 4
#define NUMBERS_IN_A_STRUCT "16"
/* Random whole numbers lie below this, so a histogram of them needs as many bins. */
#define RANDOM_VALUES "256"

/* Square brackets with their contents, which may hold one more pair. */
#define INDEX "\\[(?:[^][]|\\[[^]]*\\])*\\]"
#define FACTOR "(\\w+(?:\\.[xyz])?|\\([^()]*\\))"
#define BELOW "(?:<=?|>=)"

/* The strings belong to @strings. */
typedef struct {
  WgProposal *proposal;
  const char *source;
  const WgDeclaration *declaration;
  const char *body;
  GStringChunk *strings;
  GString *constants;
  GHashTable *sizes; /* from a parameter or a macro to the constant that stands for it */
  uint32_t rank;
  uint64_t size;               /* that each starts with */
  const char *extents[N_AXES]; /* the constant that each axis of the grid covers */
  uint64_t covered[N_AXES];    /* by one block, where that is more than it has threads; or 0 */
  const char *inner;           /* one that no axis covers, as the K of a product; or NULL */
} Guess;

/* Takes @text, which may be NULL. */
static const char *
keep (Guess *self, char *text)
{
  g_autofree char *taken = text;
  return text == NULL ? NULL : g_string_chunk_insert_const (self->strings, taken);
}

#define FIND(self, ...) keep (self, wg_text_find_match ((self)->body, __VA_ARGS__))

/* What follows the name of the macro, or NULL if there is none. */
static const char *
find_macro (Guess *self, const char *name)
{
  return keep (self, wg_text_find_match (self->source, "#\\s*define\\s+%s[ \\t]+(.*)", name));
}

static uint64_t value_within (Guess *self, const char *word, uint32_t depth);

/* Of a macro such as "(TILE * EACH)". 0 if it is not a product of known values. */
static uint64_t
value_of_product (Guess *self, const char *word, uint32_t depth)
{
  const char *macro = find_macro (self, word);
  g_autofree char *product =
      macro == NULL ? NULL : wg_text_find_match (macro, "^\\(?(\\w+(?: *\\* *\\w+)*)\\)?\\s*(?:$|/[/*])");
  if (product == NULL || depth == MAX_MACRO_DEPTH)
    return 0;

  g_auto (GStrv) factors = g_strsplit (product, "*", MAX_MACRO_DEPTH);
  uint64_t value = 1;
  for (char **factor = factors; *factor != NULL; factor++)
    value *= value_within (self, g_strstrip (*factor), depth + 1);
  return value;
}

static uint64_t
value_within (Guess *self, const char *word, uint32_t depth)
{
  g_auto (GStrv) arguments = g_strsplit (self->proposal->template_arguments, ",", -1);
  GStrv parameters = self->declaration->template_parameters;
  for (uint32_t i = 0; parameters[i] != NULL && arguments[i] != NULL; i++) {
    if (g_str_equal (parameters[i], word))
      return g_ascii_strtoull (arguments[i], NULL, 0);
  }

  const char *digits = keep (
      self, wg_text_find_match (
                self->source,
                "(?m)(?:#\\s*define\\s+|\\bconst[\\w ]+ )%s[ \\t=(]+(\\d+)[ \\t)]*(?:$|;|/[/*])", word));
  uint64_t value = g_ascii_strtoull (digits != NULL ? digits : word, NULL, 0);
  return value != 0 ? value : value_of_product (self, word, depth);
}

/* The value of a number, or of a macro, constant or template parameter that is one. 0 if it is unknown. */
static uint64_t
value_of (Guess *self, const char *word)
{
  return value_within (self, word, 0);
}

static const char *
add_constant (Guess *self, const char *name, uint64_t value)
{
  g_autofree char *known = wg_text_find_match (self->constants->str, "\\b(%s)=", name);
  if (known == NULL)
    g_string_append_printf (self->constants, " %s=%" G_GUINT64_FORMAT, name, value);
  return name;
}

/* A constant replaces the macro of its name, so a new one must not have such a name. */
static const char *
add_new_size (Guess *self, const char *word)
{
  const char *name = keep (self, g_ascii_strup (word, -1));
  while (find_macro (self, name) != NULL ||
         g_strv_contains ((const char *const *) self->declaration->template_parameters, name))
    name = keep (self, g_strconcat (name, "_", NULL));
  return add_constant (self, name, self->size);
}

/* The block */

/* What blockIdx is multiplied by on @axis, if that is how many elements a block covers; or NULL. */
static const char *
find_block_step (Guess *self, uint32_t axis)
{
  const char *step =
      FIND (self, "(?|blockIdx\\.%c\\*(\\w+)|(\\w+)\\*blockIdx\\.%c)", "xyz"[axis], "xyz"[axis]);
  return step != NULL && value_of (self, step) > 2 && strstr (self->body, "blockDim") == NULL ? step : NULL;
}

/* The kernel's own word for the threads in a row of its block, as in "threadIdx.y * TILE + threadIdx.x". */
static const char *
find_row_of_threads (Guess *self)
{
  const char *x = FIND (self, "(\\w+)=threadIdx\\.x[,;]");
  const char *row = FIND (self, "\\w\\*(\\w+)\\+(?:threadIdx\\.x|%s);", x != NULL ? x : "threadIdx\\.x");
  return row != NULL && value_of (self, row) > 1 && strstr (self->body, "blockDim") == NULL ? row : NULL;
}

static const char *
find_tile (Guess *self, uint32_t axis)
{
  const char *step = find_block_step (self, axis);
  if (step != NULL)
    return step;

  const char *side =
      FIND (self, "__shared__[^;[]*(?:" INDEX "){%u}\\[(?:\\d+\\*)?(\\w+)[^]]*\\](?:" INDEX "){%u}[;,]",
            self->rank - 1 - axis, axis);
  return side != NULL && value_of (self, side) > 1 ? side : NULL;
}

/* Where each thread makes several results, the block is smaller than the tile that it covers. */
static const char *
find_side (Guess *self, uint32_t axis)
{
  if (FIND (self, "(threadIdx\\.%c)", "xyz"[axis]) == NULL && self->rank > 1)
    return "1";
  if (strstr (self->body, "threadIdx.y") == NULL && self->rank > 1) {
    const char *bound =
        keep (self, wg_text_find_match (self->source, "__launch_bounds__\\s*\\(\\s*(\\w+)\\s*[,)]"));
    return bound != NULL && value_of (self, bound) > 0 ? bound : NULL;
  }
  const char *row = self->rank == 2 ? find_row_of_threads (self) : NULL;
  const char *step = find_block_step (self, 0);
  return row != NULL && step != NULL && value_of (self, row) < value_of (self, step) ? row
                                                                                     : find_tile (self, axis);
}

static void
guess_block (Guess *self)
{
  static const char *const usual_sides[N_AXES] = { "32", "8", "4" };
  const char *sides[N_AXES + 1] = { NULL };
  uint64_t threads = 1;
  for (uint32_t axis = 0; axis < self->rank; axis++) {
    const char *tile = find_side (self, axis);
    sides[axis] = tile != NULL ? tile : usual_sides[self->rank - 1];
    threads *= MIN (value_of (self, sides[axis]), MAX_BLOCK_THREADS + 1);
  }

  for (uint32_t axis = 0; axis < self->rank; axis++) {
    if (threads > MAX_BLOCK_THREADS)
      sides[axis] = usual_sides[self->rank - 1];
    uint64_t side = value_of (self, sides[axis]);
    const char *step = find_block_step (self, axis);
    self->covered[axis] = step != NULL && value_of (self, step) > side ? value_of (self, step) : 0;
    self->size = MAX (self->size, MAX (side, self->covered[axis]));
    /* The grid is then written with a number, which would not follow a constant. */
    sides[axis] = find_macro (self, sides[axis]) != NULL && self->covered[axis] == 0
                      ? add_constant (self, sides[axis], side)
                      : keep (self, g_strdup_printf ("%" G_GUINT64_FORMAT, side));
  }
  if (strstr (self->body, "blockIdx") != NULL && (self->rank == 1 || self->size <= LONGEST_REPEATED_SIDE))
    self->size *= BLOCKS_AN_AXIS;
  self->proposal->block = g_strjoinv (",", (char **) sides);
}

/* Sizes */

static gboolean
is_whole_number (const WgType *type)
{
  if (type->kind != WG_TYPE_NUMBER)
    return FALSE;
  const WgField *field = &g_array_index (type->fields, WgField, 0);
  return !field->is_bool && !wg_element_is_float (field->element);
}

static gboolean
is_size (Guess *self, const char *name)
{
  return g_regex_match_simple (
             "^([mnkwh]|n[xyz]|num.*|.*(size|len|length|count|width|height|depth|rows|cols|columns))$", name,
             G_REGEX_CASELESS, 0) ||
         FIND (self, "[\\w)]" BELOW "(%s)\\b", name) != NULL;
}

/* The constant for @word, if that is a size or a macro. */
static const char *
constant_for (Guess *self, const char *word)
{
  const char *constant = word == NULL ? NULL : g_hash_table_lookup (self->sizes, word);
  if (word == NULL || constant != NULL || find_macro (self, word) == NULL)
    return constant;
  uint64_t value = value_of (self, word);
  return add_constant (self, word, value != 0 ? value : self->size);
}

/* The constant that @expression is compared with, or NULL. */
static const char *
find_bound (Guess *self, const char *expression)
{
  if (expression == NULL)
    return NULL;
  g_autofree char *bare = g_strstrip (g_strdelimit (g_strdup (expression), "()", ' '));
  return constant_for (self, FIND (self, "(?<![\\w+])\\Q%s\\E\\)?" BELOW "(\\w+)", bare));
}

static gboolean
is_extent (const Guess *self, const char *constant)
{
  for (uint32_t axis = 0; axis < N_AXES; axis++) {
    if (g_strcmp0 (self->extents[axis], constant) == 0)
      return TRUE;
  }
  return FALSE;
}

/* The constant of the first size whose name matches @pattern, and which no axis has yet. */
static const char *
find_named_size (const Guess *self, const char *pattern)
{
  for (char **name = self->declaration->parameters; *name != NULL; name++) {
    const char *constant = g_hash_table_lookup (self->sizes, *name);
    if (constant != NULL && !is_extent (self, constant) &&
        g_regex_match_simple (pattern, *name, G_REGEX_CASELESS, 0))
      return constant;
  }
  return NULL;
}

static const char *
guess_extent (Guess *self, uint32_t axis)
{
  static const char *const habits[N_AXES] = { "^(n|w|nx)$|width|col", "^(m|h|ny)$|height|row",
                                              "^(d|nz)$|depth|layer" };
  static const char *const new_names[N_AXES] = { "columns", "rows", "layers" };
  const char *origin = strstr (self->body, "blockIdx") != NULL ? "blockIdx" : "threadIdx";
  const char *extent = find_bound (self, FIND (self, "(\\w+)=[^;,=]*%s\\.%c", origin, "xyz"[axis]));
  if (extent == NULL)
    extent = find_named_size (self, habits[axis]);
  if (extent == NULL)
    extent = find_named_size (self, "");
  if (extent == NULL && axis > 0 && g_hash_table_size (self->sizes) > 0)
    extent = self->extents[0];
  if (extent == NULL && self->rank > 1)
    extent = constant_for (self, FIND (self, "\\[\\w+\\*([A-Z_]+)\\+"));
  return extent != NULL ? extent : add_new_size (self, self->rank == 1 ? "n" : new_names[axis]);
}

static void
guess_grid (Guess *self)
{
  const char *parts[N_AXES + 1] = { NULL };
  for (uint32_t axis = 0; axis < self->rank; axis++) {
    self->extents[axis] = guess_extent (self, axis);
    g_autofree char *step = self->covered[axis] != 0
                                ? g_strdup_printf ("%" G_GUINT64_FORMAT, self->covered[axis])
                                : g_strdup_printf ("block.%c", "xyz"[axis]);
    parts[axis] = keep (self, g_strdup_printf ("ceil(%s/%s)", self->extents[axis], step));
  }
  self->inner = find_named_size (self, "");
  self->proposal->grid =
      strstr (self->body, "blockIdx") != NULL ? g_strjoinv (",", (char **) parts) : g_strdup ("1");
}

/* Buffers */

static const char *
guess_fill (Guess *self, const char *name, const WgType *type)
{
  if (type->points_to_const)
    return "random";
  if (FIND (self, "(atomic\\w+\\([&(]*%s\\b)", name) != NULL)
    return "zeros";
  gboolean is_stored = FIND (self, "(\\b%s(?:" INDEX ")*=(?!=))", name) != NULL;
  gboolean is_used_otherwise = FIND (self, "(\\b%s\\b(?!(?:" INDEX ")*=(?!=)))", name) != NULL;
  return is_stored && !is_used_otherwise ? "out" : "random";
}

/* "ROWS,COLUMNS" if @index has the form "row * columns + column", or else NULL. */
static char *
guess_matrix (Guess *self, const char *index, gboolean is_output)
{
  const char *left = keep (self, wg_text_find_match (index, FACTOR "\\*\\w"));
  const char *right = keep (self, wg_text_find_match (index, "[\\w)]\\*" FACTOR));
  gboolean is_swapped = left != NULL && g_hash_table_contains (self->sizes, left);
  const char *row = is_swapped ? right : left;
  const char *length = is_swapped ? left : right;
  const char *columns = length == NULL ? NULL : g_hash_table_lookup (self->sizes, length);
  if (columns == NULL)
    return NULL;

  const char *rows = find_bound (self, row);
  if (rows == NULL && self->inner != NULL && !is_output && g_str_equal (columns, self->extents[0]))
    rows = self->inner;
  if (rows == NULL)
    rows = self->extents[self->rank > 1 && g_str_equal (columns, self->extents[0]) ? 1 : 0];
  if (self->rank > 1 && g_strcmp0 (columns, self->inner) == 0 && find_bound (self, row) == NULL)
    rows = self->extents[1];
  return g_strdup_printf ("%s,%s", rows, columns);
}

static char *
guess_shape (Guess *self, const char *name, const char *fill)
{
  const char *index = FIND (self, "\\b%s\\[((?:[^][]|" INDEX ")*)\\]", name);
  gboolean is_input = g_str_equal (fill, "random");
  if (!is_input && (index == NULL || g_str_equal (index, "0")))
    return g_strdup ("1");
  if (g_strcmp0 (index, "blockIdx.x") == 0)
    return g_strdup ("grid.x");
  if (g_str_equal (fill, "zeros"))
    return g_strdup (RANDOM_VALUES);

  const char *definition = index == NULL ? NULL : FIND (self, "\\b\\Q%s\\E=([^;,]*)", index);
  char *matrix = index == NULL || self->rank == N_AXES
                     ? NULL
                     : guess_matrix (self, definition != NULL ? definition : index, !is_input);
  if (matrix != NULL)
    return matrix;
  const char *bound = self->rank == 1 ? find_bound (self, index) : NULL;
  if (bound != NULL && g_strcmp0 (bound, self->inner) == 0)
    return g_strdup (bound);

  const char *sizes[N_AXES + 1] = { NULL };
  for (uint32_t axis = 0; axis < self->rank; axis++)
    sizes[self->rank - 1 - axis] = self->extents[axis];
  return g_strjoinv (",", (char **) sizes);
}

/* Gives how many numbers the pointer's target holds, or NULL for one. */
static const char *
guess_element (Guess *self, const char *type_name, WgElement *element)
{
  const char *target =
      keep (self, wg_text_find_match (type_name, "^_*(.*?)(?: const| volatile)*(?:\\*| \\(\\*\\))"));
  *element = WG_ELEMENT_F32;
  if (target == NULL || wg_element_from_name (target, element))
    return NULL;
  if (g_str_equal (target, "bool")) {
    *element = WG_ELEMENT_U8;
    return NULL;
  }

  const char *lane = keep (self, wg_text_find_match (target, "^(\\w+)[1-4]$"));
  return lane != NULL && wg_element_from_name (lane, element) ? target + strlen (lane) : NUMBERS_IN_A_STRUCT;
}

static void
guess_buffer (Guess *self, WgProposedArgument *argument, const WgType *type)
{
  WgElement element;
  const char *numbers = guess_element (self, argument->type_name, &element);
  const char *row_length = keep (self, wg_text_find_match (argument->type_name, "\\(\\*\\) \\[(\\d+)\\]$"));
  /* The colours of a pixel, as in "in[3 * pixel + 1]". */
  if (numbers == NULL && element == WG_ELEMENT_U8 && self->rank == 2)
    numbers = FIND (self, "\\b%s\\[(?|([34])\\*|[^]]*\\*([34])(?:\\+\\w+)?\\])", argument->name);
  argument->element = g_strdup (wg_element_name (element));
  argument->fill = g_strdup (guess_fill (self, argument->name, type));

  g_autofree char *shape = row_length != NULL
                               ? g_strconcat (self->extents[self->rank > 1], ",", row_length, NULL)
                               : guess_shape (self, argument->name, argument->fill);
  argument->value = g_strjoin (self->rank == N_AXES ? "*" : ",", shape, numbers, NULL);
}

static const char *
guess_scalar (const Guess *self, const char *name, const WgType *type)
{
  if (g_hash_table_contains (self->sizes, name))
    return g_hash_table_lookup (self->sizes, name);
  if (type->kind != WG_TYPE_NUMBER)
    return "{}";
  if (g_array_index (type->fields, WgField, 0).is_bool)
    return "true";
  if (!is_whole_number (type))
    return "2";
  if (g_regex_match_simple ("^ld.?$|pitch", name, G_REGEX_CASELESS, 0))
    return self->extents[0];
  return g_regex_match_simple ("offset|start|shift", name, G_REGEX_CASELESS, 0) ? "0" : "1";
}

static void
guess_shared_bytes (Guess *self)
{
  const char *type = FIND (self, "extern __shared__ ([\\w ]+) \\w+\\[");
  WgElement element = WG_ELEMENT_F64;
  if (type != NULL)
    wg_element_from_name (type, &element);
  self->proposal->shared =
      type == NULL ? g_strdup ("0")
                   : g_strdup_printf ("%u*block.x%s%s", wg_element_bytes (element),
                                      self->rank > 1 ? "*block.y" : "", self->rank > 2 ? "*block.z" : "");
}

static void
name_arguments (Guess *self, const GPtrArray *signature)
{
  GStrv names = self->declaration->parameters;
  for (guint i = 0; i < signature->len; i++) {
    const WgType *type = g_ptr_array_index (signature, i);
    WgProposedArgument *argument = g_new0 (WgProposedArgument, 1);
    gboolean is_named = g_strv_length (names) == signature->len && names[i][0] != '\0';
    argument->name = is_named ? g_strdup (names[i]) : g_strdup_printf ("argument%u", i + 1);
    argument->type_name = g_strdup (type->name != NULL ? type->name : "");
    g_ptr_array_add (self->proposal->arguments, argument);
    if (is_whole_number (type) && is_size (self, argument->name))
      g_hash_table_insert (self->sizes, argument->name, (char *) add_new_size (self, argument->name));
  }
}

void
wg_guess_launch (WgProposal *proposal, const char *source, const WgDeclaration *declaration,
                 const GPtrArray *signature)
{
  g_autoptr (GStringChunk) strings = g_string_chunk_new (BUFSIZ);
  g_autoptr (GString) constants = g_string_new (NULL);
  g_autoptr (GHashTable) sizes = g_hash_table_new (g_str_hash, g_str_equal);
  Guess self = { proposal, source, declaration, declaration->body, strings, constants, sizes, .rank = 1 };
  if (strstr (self.body, "Idx.z") != NULL)
    self.rank = 3;
  else if (strstr (self.body, "Idx.y") != NULL)
    self.rank = 2;

  guess_block (&self);
  name_arguments (&self, signature);
  guess_grid (&self);
  guess_shared_bytes (&self);
  for (guint i = 0; i < signature->len; i++) {
    WgProposedArgument *argument = g_ptr_array_index (proposal->arguments, i);
    const WgType *type = g_ptr_array_index (signature, i);
    if (type->kind == WG_TYPE_POINTER)
      guess_buffer (&self, argument, type);
    else
      argument->value = g_strdup (guess_scalar (&self, argument->name, type));
  }
  proposal->constants = g_strchug (g_strdup (constants->str));
}
