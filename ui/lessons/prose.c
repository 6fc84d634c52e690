/* Writes a lesson's text as HTML, and says where its figures are from. */
#include "ui/lessons/prose.h"

#include "ui/lessons/prose-tree.h"

#include <glib/gi18n.h>
#include <stdlib.h>

char *
wg_prose_to_html (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                  WgProseSources *sources, GError **error)
{
  g_autoptr (cmark_node) root = wg_prose_tree_parse (text, step, step_runs, sources, error);
  if (root == NULL)
    return NULL;

  g_autoptr (GPtrArray) nodes = wg_prose_tree_find (root, CMARK_NODE_IMAGE);
  for (guint i = 0; i < nodes->len; i++) {
    const WgLessonImage *image = g_hash_table_lookup (step->images, cmark_node_get_url (nodes->pdata[i]));
    g_autofree char *base64 =
        g_base64_encode (g_bytes_get_data (image->bytes, NULL), g_bytes_get_size (image->bytes));
    g_autofree char *url = g_strconcat ("data:", image->mime_type, ";base64,", base64, NULL);
    cmark_node_set_url (nodes->pdata[i], url);
  }

  char *rendered = cmark_render_html (root, CMARK_OPT_DEFAULT);
  char *html = g_strdup (rendered);
  free (rendered);
  return html;
}

GStrv
wg_prose_list_images (const char *text)
{
  g_autoptr (cmark_node) root = cmark_parse_document (text, strlen (text), CMARK_OPT_VALIDATE_UTF8);
  g_autoptr (GPtrArray) nodes = wg_prose_tree_find (root, CMARK_NODE_IMAGE);
  g_autoptr (GStrvBuilder) addresses = g_strv_builder_new ();

  for (guint i = 0; i < nodes->len; i++)
    g_strv_builder_add (addresses, cmark_node_get_url (nodes->pdata[i]));
  return g_strv_builder_end (addresses);
}

char *
wg_prose_describe_sources (const WgProseSources *self, const WgLesson *lesson)
{
  GString *text = g_string_new (NULL);

  if (self->uses_run)
    g_string_append_printf (text, "%s ", _ ("Counts are the simulator’s, for this step’s own launch."));
  if (self->estimated_for != NULL) {
    g_string_append_printf (text, _ ("Figures with ≈ are estimates for the %s, not measurements."),
                            self->estimated_for);
    g_string_append_c (text, ' ');
  }
  if (self->recorded != NULL) {
    g_string_append_printf (text, _ ("Today’s times were recorded on %s."), self->recorded->device_name);
    g_string_append_c (text, ' ');
  }
  if (lesson->note != NULL)
    g_string_append (text, lesson->note);
  return g_strchomp (g_string_free (text, FALSE));
}
