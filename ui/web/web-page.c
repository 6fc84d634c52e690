/* Writes the parts that the pages of runs and lessons share, and packs a page into one file. */
#include "ui/web/web-page.h"

#include "gpu/base/text.h"
#include "ui/base/names.h"
#include "ui/base/report-verdict.h"
#include "ui/scene/palette.h"

#include <glib/gi18n.h>

#define RESOURCES "/org/warpglass/web/"
#define SHA256_BYTES 32

gboolean
wg_web_page_recognise_file (GFile *file)
{
  return wg_names_file_ends_in (file, ".html") || wg_names_file_ends_in (file, ".htm");
}

WgWebPage *
wg_web_page_new (const WgViewport *style, GCancellable *cancellable)
{
  WgWebPage *self = g_new (WgWebPage, 1);

  *self = (WgWebPage){ *style, g_string_new (NULL), wg_shapes_new (), json_array_new (), cancellable };
  return self;
}

void
wg_web_page_free (WgWebPage *self)
{
  json_array_unref (self->reels);
  wg_shapes_free (self->shapes);
  g_string_free (self->body, TRUE);
  g_free (self);
}

WgViewport
wg_web_page_get_viewport (const WgWebPage *self, WgWebLayout layout, gboolean is_of_pair)
{
  WgViewport viewport = { 900, 540, 1, self->style.dark, self->style.high_contrast };

  if (layout == WG_LAYOUT_NARROW)
    viewport.width = 420;
  else if (is_of_pair)
    viewport.width = 520;
  return viewport;
}

void
wg_web_page_write (WgWebPage *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped (format, arguments);
  va_end (arguments);
  g_string_append (self->body, markup);
}

static gboolean
has_mistake_on (const WgRun *run, uint32_t line)
{
  const GArray *findings = run->report->findings;

  for (guint i = 0; i < findings->len; i++) {
    const WgFinding *finding = &g_array_index (findings, WgFinding, i);
    for (uint32_t at = 0; wg_finding_kind_is_error (finding->kind) && at < finding->n_locations; at++)
      if (wg_location_get_line_in (finding->locations[at], run->launch->kernel->file_name) == line)
        return TRUE;
  }
  return FALSE;
}

/* "32 in this run", if @line gives one of the run's constants another value; or NULL. The caller frees it. */
static char *
note_constant (const WgRun *run, const char *line)
{
  const GArray *constants = run->report->constants;

  for (guint i = 0; strstr (line, "define") != NULL && i < constants->len; i++) {
    const WgConstant *constant = &g_array_index (constants, WgConstant, i);
    g_autofree char *written = wg_text_find_match (line, "^\\s*#\\s*define\\s+%s\\s+(\\S+)", constant->name);
    g_autofree char *value = g_strdup_printf ("%" G_GINT64_FORMAT, constant->value);
    if (written != NULL && !g_str_equal (written, value))
      return g_strdup_printf (_ ("%s in this run"), value);
  }
  return NULL;
}

void
wg_web_page_write_source (WgWebPage *self, const WgRun *run)
{
  g_auto (GStrv) lines = g_strsplit (run->experiment->source, "\n", -1);
  g_autofree char *name = wg_names_show_file (run->experiment->file);

  wg_web_page_write (self, "<div class='source'><h2>%s</h2><ol class='code' tabindex='0' translate='no'>\n",
                     name);
  for (uint32_t i = 0; lines[i] != NULL && (lines[i][0] != '\0' || lines[i + 1] != NULL); i++) {
    g_autofree char *note = note_constant (run, lines[i]);
    wg_web_page_write (self, "<li class='%s' data-note='%s'>%s</li>\n",
                       has_mistake_on (run, i + 1) ? "mistake" : "", note != NULL ? note : "", lines[i]);
  }
  wg_web_page_write (self, "</ol></div>\n");
}

void
wg_web_page_write_findings (WgWebPage *self, const WgReport *report, uint32_t n_marked)
{
  g_auto (WgVerdict) verdict = wg_verdict_of_report (report);

  wg_web_page_write (self, "<div class='findings'><h2 class='%s'>%s</h2><p class='dim'>%s</p>\n",
                     verdict.kind == WG_VERDICT_MISTAKES ? "mistake" : "", verdict.title, verdict.detail);
  for (uint32_t i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);

    wg_web_page_write (self, "<button class='finding %s' data-mark='%u'%s><b>%s</b> %s</button>\n",
                       wg_finding_kind_is_error (finding->kind) ? "mistake" : "advice", i + 1,
                       i < n_marked ? "" : " disabled", wg_verdict_finding_title (finding), finding->message);
  }
  wg_web_page_write (self, "</div>\n");
}

static void
write_button (WgWebPage *self, const char *action, const char *name, const char *icon_path)
{
  wg_web_page_write (self,
                     "<button data-action='%s' title='%s' aria-label='%s'>"
                     "<svg viewBox='0 0 16 16'><path d='%s'/></svg></button>",
                     action, name, name, icon_path);
}

void
wg_web_page_write_transport (WgWebPage *self)
{
  wg_web_page_write (self, "<div class='transport'>");
  write_button (self, "back", _ ("Step back (Left)"), "M3 3h2v10H3zM13 3v10L5.5 8z");
  write_button (self, "play", _ ("Play (Space)"), "M4 2v12l10-6z");
  write_button (self, "pause", _ ("Pause (Space)"), "M3 2h4v12H3zM9 2h4v12H9z");
  write_button (self, "forward", _ ("Step forward (Right)"), "M11 3h2v10h-2zM3 3v10l7.5-5z");
  wg_web_page_write (self,
                     "<div class='bar'><div class='scene'></div>"
                     "<input type='range' min='0' max='1' step='any' aria-label='%s'></div></div>\n",
                     _ ("Position"));
}

static GBytes *
compress (const char *text, size_t length, GCancellable *cancellable, GError **error)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GOutputStream) stream = g_converter_output_stream_new (memory, G_CONVERTER (compressor));

  if (!g_output_stream_write_all (stream, text, length, NULL, cancellable, error) ||
      !g_output_stream_close (stream, cancellable, error))
    return NULL;
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

/* JSON, gzipped, in base 64: nothing in that can end the element that holds it. */
static char *
pack_pictures (const WgWebPage *self, GError **error)
{
  g_autoptr (JsonObject) root = json_object_new ();
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), root);
  JsonArray *pieces = json_array_sized_new (self->shapes->pieces->len);

  for (guint i = 0; i < self->shapes->pieces->len; i++)
    json_array_add_string_element (pieces, self->shapes->pieces->pdata[i]);
  json_object_set_array_member (root, "pieces", pieces);
  json_object_set_array_member (root, "reels", json_array_ref (self->reels));

  g_autofree char *json = json_to_string (node, FALSE);
  g_autoptr (GBytes) packed = compress (json, strlen (json), self->cancellable, error);
  return packed != NULL ? g_base64_encode (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed)) : NULL;
}

static char *
hash_in_base_64 (const char *text)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  uint8_t digest[SHA256_BYTES];
  size_t length = sizeof digest;

  g_checksum_update (checksum, (const uint8_t *) text, -1);
  g_checksum_get_digest (checksum, digest, &length);
  return g_base64_encode (digest, length);
}

static void
append_colours (GString *css, const WgViewport *style)
{
  const WgPalette *palette = wg_palette_get (style);
  const struct {
    const char *name;
    WgColour colour;
  } colours[] = {
    { "background", palette->background },
    { "panel", palette->panel },
    { "border", palette->border },
    { "text", palette->text },
    { "dim", palette->dim },
    { "error", palette->error },
    { "warning", palette->warning },
    { "accent", palette->hues[0] },
    { "highlight", wg_palette_pale (palette, palette->hues[0]) },
  };

  g_string_append_printf (css, ":root { color-scheme: %s", style->dark ? "dark" : "light");
  for (size_t i = 0; i < G_N_ELEMENTS (colours); i++) {
    g_string_append_printf (css, "; --%s: ", colours[i].name);
    wg_shapes_append_colour (css, colours[i].colour);
  }
  g_string_append (css, " }\n");
}

GBytes *
wg_web_page_finish (WgWebPage *self, const char *title, GError **error)
{
  g_autofree char *pictures = pack_pictures (self, error);
  if (pictures == NULL)
    return NULL;

  /* A resource's bytes are followed by a zero. */
  g_autoptr (GBytes) css = g_resources_lookup_data (RESOURCES "page.css", 0, NULL);
  g_autoptr (GBytes) script = g_resources_lookup_data (RESOURCES "page.js", 0, NULL);
  g_autofree char *script_hash = hash_in_base_64 (g_bytes_get_data (script, NULL));
  /* The policy has the browser refuse the network, and every script but ours. */
  g_autofree char *head = g_markup_printf_escaped (
      "<!DOCTYPE html>\n<html lang='%s'>\n<meta charset='utf-8'>\n"
      "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; img-src data:; "
      "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
      "<meta name='generator' content='Warpglass'>\n<title>%s</title>\n",
      /* Translators: the code of your language, such as "de". */
      C_ ("language", "en"), script_hash, title);
  GString *html = g_string_new (head);

  g_string_append (html, "<style>\n");
  append_colours (html, &self->style);
  g_string_append_printf (html, "%s</style>\n<body>\n", (const char *) g_bytes_get_data (css, NULL));
  /* The script removes this once it has unpacked the pictures. */
  wg_web_page_write (self, "<p id='waiting'>%s</p>\n",
                     _ ("The pictures need JavaScript, and a browser from 2023 or later."));
  g_string_append_printf (
      html,
      "%s<svg id='patterns'>%s</svg>\n<script id='pictures' type='text/plain'>%s</script>\n"
      "<script type='module'>%s</script>\n</html>\n",
      self->body->str, self->shapes->patterns->str, pictures, (const char *) g_bytes_get_data (script, NULL));
  return g_string_free_to_bytes (html);
}
