/* Follows the names that device code uses, and blanks the declarations that they do not lead to. */
#include "gpu/compile/device-only.h"

#include "gpu/base/cxx-text.h"
#include "gpu/base/text.h"
#include "gpu/compile/outline.h"

/* Sets of the names in the code that stays. */
typedef struct {
  GHashTable *words;
  GHashTable *functions; /* that it calls */
  GHashTable *methods;
  GHashTable *declared; /* for the GPU */
} Uses;

/* Whether @word is a type, so that "sum(0)" after it declares a variable and calls nothing. */
static gboolean
is_number_type (const char *word, size_t length)
{
  g_autofree char *name = g_strndup (word, length);
  return g_strv_contains ((const char *[]){ "int", "unsigned", "long", "float", "double", NULL }, name);
}

static void
note_uses (const Uses *uses, const char *code)
{
  char before = ' ';
  gboolean is_after_type = FALSE;
  for (size_t length = 0; *code != '\0'; code += MAX (length, 1)) {
    length = strspn (code, WG_NAME_CHARACTERS);
    const char *after = code + length + strspn (code + length, " ");
    if (length > 0)
      g_hash_table_add (uses->words, g_strndup (code, length));
    if (length > 0 && *after == '(' && before != ':' && !is_after_type)
      g_hash_table_add (before == '.' ? uses->methods : uses->functions, g_strndup (code, length));
    if (g_ascii_isspace (*code))
      continue;
    before = g_str_has_prefix (code, "->") || (before == '.' && *code == '>') ? '.' : *code;
    is_after_type = is_number_type (code, length);
  }
}

static gboolean
has_name_in (const WgPiece *piece, GHashTable *names)
{
  for (char **name = piece->names; *name != NULL; name++) {
    if (g_hash_table_contains (names, *name))
      return TRUE;
  }
  return FALSE;
}

/* A host function that a kernel calls stays, so that the compiler can say that it lacks __device__. */
static gboolean
is_needed (const WgPiece *piece, const Uses *uses)
{
  static const char *const also_on_gpu[] = { "operator", "min", "max", "abs", NULL };
  switch (piece->kind) {
  case WG_PIECE_DEVICE:
    return TRUE;
  case WG_PIECE_SHARED:
  case WG_PIECE_MACRO:
    return piece->names[0] == NULL || has_name_in (piece, uses->words);
  case WG_PIECE_HOST_FUNCTION:
    return has_name_in (piece, uses->functions) && !has_name_in (piece, uses->declared) &&
           !g_strv_contains (also_on_gpu, piece->names[0]);
  case WG_PIECE_HOST_METHOD:
    return has_name_in (piece, uses->methods) && !has_name_in (piece, uses->declared);
  default:
    return FALSE;
  }
}

static GHashTable *
new_name_set (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean
is_host_function (const WgPiece *piece)
{
  return piece->kind == WG_PIECE_HOST_FUNCTION || piece->kind == WG_PIECE_HOST_METHOD;
}

/* Returns whether a host function is among them. */
static gboolean
remove_needed (GPtrArray *pieces, const char *wanted)
{
  g_autoptr (GHashTable) words = new_name_set ();
  g_autoptr (GHashTable) functions = new_name_set ();
  g_autoptr (GHashTable) methods = new_name_set ();
  g_autoptr (GHashTable) declared = new_name_set ();
  const Uses uses = { words, functions, methods, declared };
  note_uses (&uses, wanted);
  for (guint i = 0; i < pieces->len; i++) {
    const WgPiece *piece = pieces->pdata[i];
    for (char **name = piece->names; piece->kind == WG_PIECE_DEVICE && *name != NULL; name++)
      g_hash_table_add (declared, g_strdup (*name));
  }

  gboolean needs_host_function = FALSE;
  for (guint n_before = 0; n_before != pieces->len;) {
    n_before = pieces->len;
    for (guint i = pieces->len; i-- > 0;) {
      const WgPiece *piece = pieces->pdata[i];
      if (!is_needed (piece, &uses))
        continue;
      if (piece->kind != WG_PIECE_HOST_METHOD)
        note_uses (&uses, piece->code);
      needs_host_function |= is_host_function (piece);
      g_ptr_array_remove_index (pieces, i);
    }
  }
  return needs_host_function;
}

static gboolean
is_pragma (const char *directive)
{
  return g_str_has_prefix (directive + 1 + strspn (directive + 1, " \t"), "pragma");
}

/* Its directives stay, since an #if may end outside it and a #define holds for the rest of the file. */
static void
blank_piece (const WgPiece *piece)
{
  gboolean is_in_directive = FALSE;
  for (char *token = piece->place; token < piece->place + piece->length;) {
    size_t length = wg_cxx_measure_token (token);
    if (*token == '#' && !is_in_directive)
      is_in_directive = !is_pragma (token);
    else if (*token == '\n' && token[-1] != '\\')
      is_in_directive = FALSE;
    for (size_t i = 0; i < length && !is_in_directive; i++)
      token[i] = token[i] == '\n' ? '\n' : ' ';
    token += length;
  }
}

gboolean
wg_keep_only_device_code (char *const *texts, const char *wanted, gboolean *calls_host_function)
{
  g_autoptr (GPtrArray) pieces = wg_outline_read (texts);
  *calls_host_function = remove_needed (pieces, wanted);

  gboolean has_host_code = FALSE;
  for (guint i = 0; i < pieces->len; i++)
    has_host_code |= is_host_function (pieces->pdata[i]);
  for (guint i = 0; has_host_code && i < pieces->len; i++) {
    if (((const WgPiece *) pieces->pdata[i])->kind != WG_PIECE_MACRO)
      blank_piece (pieces->pdata[i]);
  }
  return has_host_code;
}
