/* Turns messages into lines, and lines into messages. */
#include "gpu/remote/message.h"

#include "gpu/base/error.h"

#include <glib/gi18n.h>

#define PREFIX "@warpglass "
#define FASTEST_LEVEL 1
#define STEP_BYTES 65536

static const struct {
  const char *name;
  const char *type;
} kinds[WG_N_MESSAGE_KINDS] = {
  [WG_MESSAGE_RUN] = { "run", "(" WG_SOURCE_TYPE "m" WG_SOURCE_TYPE WG_SETTINGS_TYPE WG_OPTIONS_TYPE ")" },
  [WG_MESSAGE_BASELINE] = { "baseline", "(u" WG_OPTIONS_TYPE ")" },
  [WG_MESSAGE_READ] = { "read", "(uu(utttt))" },
  [WG_MESSAGE_PAINT] = { "paint", "(uay)" },
  [WG_MESSAGE_FORGET] = { "forget", "()" },
  [WG_MESSAGE_PROGRESS] = { "progress", "(ud)" },
  [WG_MESSAGE_RESULT] = { "result", "(ssmsu)" },
  [WG_MESSAGE_REPORT] = { "report", "s" },
  [WG_MESSAGE_BYTES] = { "bytes", "ay" },
  [WG_MESSAGE_FAILURE] = { "failure", "(usu)" },
};

/* NULL if the input is damaged, or if it gives more than @max_bytes. */
static GBytes *
convert (GConverter *converter, const uint8_t *input, size_t length, size_t max_bytes)
{
  g_autoptr (GByteArray) output = g_byte_array_new ();
  for (GConverterResult result = G_CONVERTER_CONVERTED; result != G_CONVERTER_FINISHED;) {
    guint start = output->len;
    size_t n_read = 0;
    size_t n_written = 0;
    g_byte_array_set_size (output, start + STEP_BYTES);
    result = g_converter_convert (converter, input, length, output->data + start, STEP_BYTES,
                                  G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL);
    if (result == G_CONVERTER_ERROR || start + n_written > max_bytes)
      return NULL;
    g_byte_array_set_size (output, start + n_written);
    input += n_read;
    length -= n_read;
  }
  return g_byte_array_free_to_bytes (g_steal_pointer (&output));
}

GBytes *
wg_message_format (WgMessageKind kind, uint32_t number, GVariant *body, GError **error)
{
  g_autoptr (GVariant) owned = g_variant_ref_sink (body);
  g_assert (g_variant_is_of_type (owned, G_VARIANT_TYPE (kinds[kind].type)));
  size_t length = g_variant_get_size (owned);
  if (length > WG_MAX_BODY_BYTES) {
    g_set_error (
        error, WG_ERROR, WG_ERROR_LIMIT,
        _ ("A kernel and its files may take %u MiB when they are sent. Use smaller files, or a fill such as “random”."),
        WG_MAX_BODY_BYTES >> 20);
    return NULL;
  }

  g_autoptr (GZlibCompressor) compressor =
      g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, FASTEST_LEVEL);
  g_autoptr (GBytes) deflated =
      convert (G_CONVERTER (compressor), length > 0 ? g_variant_get_data (owned) : "", length, SIZE_MAX);
  g_autofree char *text = g_base64_encode (g_bytes_get_data (deflated, NULL), g_bytes_get_size (deflated));
  g_autofree char *start = g_strdup_printf (PREFIX "%s %u ", kinds[kind].name, number);
  char *line = g_strconcat (start, text, "\n", NULL);
  return g_bytes_new_take (line, strlen (line));
}

gboolean
wg_message_recognise (const char *line)
{
  return strncmp (line, PREFIX, strlen (PREFIX)) == 0;
}

WgMessage *
wg_message_parse (const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", 4);
  guint64 number = 0;
  if (g_strv_length (words) != 4 || !g_ascii_string_to_unsigned (words[2], 10, 0, UINT32_MAX, &number, NULL))
    return NULL;
  WgMessageKind kind = 0;
  while (kind < WG_N_MESSAGE_KINDS && !g_str_equal (words[1], kinds[kind].name))
    kind++;
  if (kind == WG_N_MESSAGE_KINDS)
    return NULL;

  size_t length = 0;
  g_autofree uint8_t *deflated = g_base64_decode (words[3], &length);
  g_autoptr (GZlibDecompressor) decompressor = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  g_autoptr (GBytes) bytes =
      length == 0 ? NULL : convert (G_CONVERTER (decompressor), deflated, length, WG_MAX_BODY_BYTES);
  if (bytes == NULL)
    return NULL;

  /* In any other form, a small body could claim a huge number of members. */
  g_autoptr (GVariant) body =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (kinds[kind].type), bytes, FALSE));
  if (!g_variant_is_normal_form (body))
    return NULL;
  return g_memdup2 (&(WgMessage){ kind, number, g_steal_pointer (&body) }, sizeof (WgMessage));
}

void
wg_message_free (WgMessage *self)
{
  g_variant_unref (self->body);
  g_free (self);
}

GVariant *
wg_message_wrap_bytes (const void *bytes, size_t length)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, length, 1);
}

char *
wg_message_clean_text (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *clean = g_string_new (NULL);
  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at)) {
    gunichar character = g_utf8_get_char (at);
    if (!g_unichar_iscntrl (character) || character == '\n' || character == '\t')
      g_string_append_unichar (clean, character);
  }
  return g_string_free (clean, FALSE);
}
