/* Takes apart what the C++ library's demangler makes of a symbol. */
#include "gpu/compile/symbol.h"

#include "gpu/ptx/link.h"

#include <stdlib.h>

/* The optimiser may split a small array into variables named NAME_$_0, NAME_$_1... */
#define PART_MARK "_$_"

/* <cxxabi.h> is for C++ only. */
char *cxa_demangle (const char *symbol, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

/* With -rdc, a static name begins with this, a length, and as many characters that tell its file. */
#define STATIC_PREFIX "__nv_static_"

char *
wg_symbol_dup_plain (const char *symbol)
{
  if (g_str_has_prefix (symbol, STATIC_PREFIX)) {
    char *rest = NULL;
    size_t length = g_ascii_strtoull (symbol + strlen (STATIC_PREFIX), &rest, 10) + strlen ("__");
    symbol = length < strlen (rest) ? rest + length : symbol;
  }
  const char *mark = strstr (symbol, WG_PTX_UNIT_MARK);
  return mark != NULL ? g_strndup (symbol, mark - symbol) : g_strdup (symbol);
}

static char *
demangle (const char *linked_symbol)
{
  g_autofree char *symbol = wg_symbol_dup_plain (linked_symbol);
  int status = 0;
  char *plain = g_str_has_prefix (symbol, "_Z") ? cxa_demangle (symbol, NULL, NULL, &status) : NULL;
  GString *text = g_string_new (plain != NULL ? plain : symbol);
  free (plain);
  g_string_replace (text, "(anonymous namespace)::", "", 0);
  return g_string_free (text, FALSE);
}

/* The last @wanted in @text that no brackets enclose, or NULL. */
static char *
find_last_outside_brackets (char *text, char wanted)
{
  char *found = NULL;
  int32_t depth = 0;
  for (char *at = text; *at != '\0'; at++) {
    if (*at == wanted && depth == 0)
      found = at;
    depth += (strchr ("<([", *at) != NULL) - (strchr (">)]", *at) != NULL);
  }
  return found;
}

char *
wg_symbol_format_kernel (const char *symbol)
{
  g_autofree char *text = demangle (symbol);
  char *parameters = find_last_outside_brackets (text, '(');
  if (parameters != NULL)
    *parameters = '\0';
  return g_strdup (g_str_has_prefix (text, "void ") ? text + strlen ("void ") : text);
}

char *
wg_symbol_format_variable (const char *symbol)
{
  g_autofree char *plain = wg_symbol_dup_plain (symbol);
  g_auto (GStrv) parts = g_strsplit (plain, PART_MARK, 2);
  g_autofree char *text = demangle (parts[0]);
  const char *colon = strrchr (text, ':');
  return g_strjoin (".", colon == NULL ? text : colon + 1, parts[1], NULL);
}

static WgType *
read_type (char *name)
{
  WgType *type = wg_type_new (g_strdup (g_strstrip (name)));
  WgField field = { .kind = WG_TYPE_NUMBER, .is_bool = g_str_equal (name, "bool") };
  if (find_last_outside_brackets (name, '*') != NULL || strstr (name, " (*)") != NULL) {
    field = (WgField){ .kind = WG_TYPE_POINTER, .element = WG_ELEMENT_U64 };
    type->points_to_const = g_str_has_suffix (name, " const*");
  } else if (!wg_element_from_name (name, &field.element)) {
    return type;
  }
  type->kind = field.kind;
  g_array_append_val (type->fields, field);
  return type;
}

GPtrArray *
wg_symbol_read_parameters (const char *symbol)
{
  GPtrArray *types = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_type_free);
  g_autofree char *text = demangle (symbol);
  char *list = find_last_outside_brackets (text, '(');
  if (list == NULL || g_str_equal (list, "()"))
    return types;

  list[strlen (list) - 1] = '\0';
  list++;
  for (char *comma = NULL; (comma = find_last_outside_brackets (list, ',')) != NULL; *comma = '\0')
    g_ptr_array_insert (types, 0, read_type (comma + 1));
  g_ptr_array_insert (types, 0, read_type (list));
  return types;
}
