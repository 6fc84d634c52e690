/* Understands the buffers and scalars that a header passes to its kernel. */
#include "gpu/formats/arguments.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/formats/expression.h"
#include "gpu/formats/image-file.h"
#include "gpu/formats/npy.h"

#include <glib/gi18n.h>

gboolean
wg_argument_is_buffer (const char *text)
{
  return strpbrk (text, "[:") != NULL;
}

static gboolean
parse_element (const char *name, WgElement *element, GError **error)
{
  if (wg_element_from_name (name, element))
    return TRUE;

  const char *names[WG_ELEMENT_F64 + 2] = { NULL };
  const char *c_names[WG_ELEMENT_F64 + 2] = { NULL };
  for (WgElement known = 0; known <= WG_ELEMENT_F64; known++) {
    names[known] = wg_element_name (known);
    c_names[known] = wg_element_c_name (known);
  }
  g_autofree char *suggestion =
      wg_text_suggest (name, wg_text_find_nearest (name, c_names) != NULL ? c_names : names);
  g_set_error (error, WG_ERROR, WG_ERROR_HEADER, _ ("There is no element type “%s”. %s"), name, suggestion);
  return FALSE;
}

static gboolean
check_bytes (WgArray *array, const uint64_t *sizes, uint32_t rank, GError **error)
{
  if (!wg_array_set_shape (array, sizes, rank) || array->bytes > WG_MAX_BUFFER_BYTES) {
    g_autofree char *limit = g_format_size_full (WG_MAX_BUFFER_BYTES, G_FORMAT_SIZE_IEC_UNITS);
    g_set_error (error, WG_ERROR, WG_ERROR_LIMIT,
                 _ ("“%s” is larger than %s, the limit for a buffer. Use smaller sizes."), array->name,
                 limit);
    return FALSE;
  }
  if (array->bytes == 0) {
    g_set_error (error, WG_ERROR, WG_ERROR_HEADER,
                 _ ("“%s” has no elements. Each of its sizes must be at least 1."), array->name);
    return FALSE;
  }
  return TRUE;
}

gboolean
wg_argument_parse_shape (const char *text, const GArray *constants, WgArray *array, GError **error)
{
  const char *bracket = strchr (text, '[');
  if (bracket == NULL || !g_str_has_suffix (bracket, "]")) {
    g_set_error (error, WG_ERROR, WG_ERROR_HEADER,
                 _ ("“%s” should be a type and a shape, such as f32[5,10]."), text);
    return FALSE;
  }
  g_autofree char *type = g_strstrip (g_strndup (text, bracket - text));
  if (!parse_element (type, &array->element, error))
    return FALSE;

  g_autoptr (GString) list = g_string_new_len (bracket + 1, (gssize) strlen (bracket) - 2);
  g_string_replace (list, "][", ",", 0);
  uint64_t sizes[3] = { 0 };
  uint32_t rank = wg_expression_evaluate_sizes (list->str, constants, sizes, error);
  return rank > 0 && check_bytes (array, sizes, rank, error);
}

char *
wg_argument_unquote (const char *text)
{
  size_t length = strlen (text);
  gboolean is_quoted = length >= 2 && (text[0] == '"' || text[0] == '\'') && text[length - 1] == text[0];
  return is_quoted ? g_strndup (text + 1, length - 2) : g_strdup (text);
}

GFile *
wg_argument_resolve_file (GFile *source, const char *path)
{
  g_autofree char *plain = wg_argument_unquote (path);
  g_autoptr (GFile) folder = g_file_get_parent (source);
  return g_file_resolve_relative_path (folder != NULL ? folder : source, plain);
}

WgContents *
wg_argument_load_file (GFile *source, const char *path, WgBuffer *buffer, GError **error)
{
  g_autoptr (GFile) file = wg_argument_resolve_file (source, path);
  return wg_image_file_is_named (path) ? wg_image_file_load (file, &buffer->array, &buffer->image, error)
                                       : wg_npy_load (file, &buffer->array, error);
}

/* "{1, 2, 1}", with a value for each element. */
static WgContents *
parse_list (const char *text, const GArray *constants, const WgArray *array, GError **error)
{
  g_autofree char *list = wg_argument_evaluate_scalar (text, constants, error);
  if (list == NULL)
    return NULL;

  g_auto (GStrv) texts = g_strsplit (g_strstrip (g_strdelimit (list, "{}", ' ')), ",", -1);
  uint32_t count = g_strv_length (texts);
  if (count != wg_array_count (array)) {
    g_autofree char *shape = wg_array_format_shape (array);
    g_set_error (error, WG_ERROR, WG_ERROR_HEADER,
                 ngettext ("“%s” is %s, but its list has %u value. Give one for each element.",
                           "“%s” is %s, but its list has %u values. Give one for each element.", count),
                 array->name, shape, count);
    return NULL;
  }

  g_autoptr (WgContents) contents = wg_contents_new (array->bytes, FALSE);
  uint64_t bytes = wg_element_bytes (array->element);
  for (uint32_t i = 0; i < count; i++) {
    WgNumber number = { 0 };
    uint64_t bits = 0;
    if (!wg_expression_evaluate (texts[i], NULL, &number, error))
      return NULL;
    if (!wg_number_to_element (number, array->element, &bits)) {
      g_set_error (error, WG_ERROR, WG_ERROR_HEADER,
                   _ ("“%s” is given %s, which %s cannot hold. Change the value, or the type."), array->name,
                   texts[i], wg_element_name (array->element));
      return NULL;
    }
    wg_contents_write (&contents, i * bytes, bytes, (const uint8_t *) &bits, NULL);
  }
  return g_steal_pointer (&contents);
}

static gboolean
parse_fill (const char *text, const GArray *constants, GFile *source, WgBuffer *buffer, GError **error)
{
  static const char *const names[] = { "zeros", "ones", "iota", "random", "digits", "out", "picture", NULL };
  static const WgFill fills[] = { WG_FILL_ZEROS,  WG_FILL_ONES,   WG_FILL_IOTA,
                                  WG_FILL_RANDOM, WG_FILL_DIGITS, WG_FILL_OUT };
  for (size_t i = 0; i < G_N_ELEMENTS (fills); i++) {
    if (g_ascii_strcasecmp (text, names[i]) == 0) {
      buffer->initial.fill = fills[i];
      return TRUE;
    }
  }

  buffer->initial.fill = WG_FILL_CONTENTS;
  if (g_ascii_strcasecmp (text, "picture") == 0) {
    buffer->initial.contents = wg_image_file_load_builtin (&buffer->array, &buffer->image, error);
  } else if (text[0] == '{' && g_str_has_suffix (text, "}")) {
    buffer->initial.contents = parse_list (text, constants, &buffer->array, error);
  } else if (wg_image_file_is_named (text) ||
             g_regex_match_simple ("\\.npy[\"']?$", text, G_REGEX_CASELESS, 0)) {
    buffer->initial.contents = wg_argument_load_file (source, text, buffer, error);
  } else {
    g_autofree char *suggestion = wg_text_suggest (text, names);
    g_set_error (error, WG_ERROR, WG_ERROR_HEADER,
                 _ ("“%s” is neither a fill nor a .npy, .png, .jpg, .pgm or .ppm file. %s"), text,
                 suggestion);
  }
  return buffer->initial.contents != NULL;
}

gboolean
wg_argument_parse_buffer (const char *text, const GArray *constants, GFile *source, WgBuffer *buffer,
                          GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", 2);
  if (!wg_argument_parse_shape (g_strstrip (parts[0]), constants, &buffer->array, error))
    return FALSE;
  if (parts[1] != NULL)
    return parse_fill (g_strstrip (parts[1]), constants, source, buffer, error);

  g_set_error (error, WG_ERROR, WG_ERROR_HEADER,
               _ ("Say what “%1$s” starts with, as in %1$s=%2$s:random. The kernel’s result is “out”."),
               buffer->array.name, text);
  return FALSE;
}

static char *
evaluate_number (const char *text, const GArray *constants, GError **error)
{
  if (g_str_equal (text, "nullptr") || g_str_equal (text, "NULL"))
    return g_strdup ("nullptr");
  WgNumber number = { 0 };
  return wg_expression_evaluate (text, constants, &number, error) ? wg_number_format (number) : NULL;
}

char *
wg_argument_evaluate_scalar (const char *text, const GArray *constants, GError **error)
{
  if (text[0] != '{' || !g_str_has_suffix (text, "}"))
    return evaluate_number (text, constants, error);

  /* As in C, the inner braces of an initialiser say nothing that its order does not. */
  g_autofree char *flat = g_strdelimit (g_strdup (text), "{}", ' ');
  g_auto (GStrv) members = wg_expression_split (flat);
  g_autoptr (GString) list = g_string_new (NULL);
  for (char **member = members; *member != NULL; member++) {
    if (**member == '\0' && member[1] == NULL)
      break;
    g_autofree char *value = evaluate_number (*member, constants, error);
    if (value == NULL)
      return NULL;
    g_string_append_printf (list, "%s%s", member == members ? "" : ",", value);
  }
  return g_strdup_printf ("{%s}", list->str);
}
