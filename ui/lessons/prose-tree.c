/* Parses a lesson's text, takes out what a lesson may not do, and fills in its figures. */
#include "ui/lessons/prose-tree.h"

#include "gpu/base/error.h"
#include "ui/lessons/figure.h"

typedef struct {
  const WgLessonStep *step;
  const WgStepRuns *step_runs;
  WgProseSources *sources;
  uint32_t line;
} Filler;

GPtrArray *
wg_prose_tree_find (cmark_node *root, cmark_node_type type)
{
  GPtrArray *nodes = g_ptr_array_new ();
  g_autoptr (cmark_iter) iter = cmark_iter_new (root);

  while (cmark_iter_next (iter) != CMARK_EVENT_DONE)
    if (cmark_iter_get_event_type (iter) == CMARK_EVENT_ENTER &&
        cmark_node_get_type (cmark_iter_get_node (iter)) == type)
      g_ptr_array_add (nodes, cmark_iter_get_node (iter));
  return nodes;
}

/* The new text lies in a node of the type @around, unless that is CMARK_NODE_NONE. */
static void
insert_text (cmark_node *before, cmark_node_type around, const char *text)
{
  cmark_node *node = cmark_node_new (CMARK_NODE_TEXT);

  cmark_node_set_literal (node, text);
  if (around != CMARK_NODE_NONE) {
    cmark_node *outer = cmark_node_new (around);
    cmark_node_append_child (outer, node);
    node = outer;
  }
  cmark_node_insert_before (before, node);
}

static void
replace_with_children (cmark_node *node)
{
  while (cmark_node_first_child (node) != NULL)
    cmark_node_insert_before (node, cmark_node_first_child (node));
  cmark_node_free (node);
}

static void
turn_into_text (cmark_node *root, cmark_node_type type)
{
  g_autoptr (GPtrArray) nodes = wg_prose_tree_find (root, type);

  for (guint i = 0; i < nodes->len; i++) {
    cmark_node *node = nodes->pdata[i];
    g_autofree char *text = type == CMARK_NODE_SOFTBREAK
                                ? g_strdup ("\n")
                                : g_strchomp (g_strdup (cmark_node_get_literal (node)));
    insert_text (node, type == CMARK_NODE_HTML_BLOCK ? CMARK_NODE_PARAGRAPH : CMARK_NODE_NONE, text);
    cmark_node_free (node);
  }
}

static void
drop_closed_links (cmark_node *root)
{
  g_autoptr (GPtrArray) links = wg_prose_tree_find (root, CMARK_NODE_LINK);

  for (guint i = 0; i < links->len; i++) {
    const char *scheme = g_uri_peek_scheme (cmark_node_get_url (links->pdata[i]));
    if (scheme == NULL || !g_strv_contains ((const char *const[]){ "http", "https", "mailto", NULL }, scheme))
      replace_with_children (links->pdata[i]);
  }
}

/* Its description stays, followed by the reason. */
static void
drop_missing_images (cmark_node *root, const WgLessonStep *step)
{
  g_autoptr (GPtrArray) nodes = wg_prose_tree_find (root, CMARK_NODE_IMAGE);

  for (guint i = 0; i < nodes->len; i++) {
    cmark_node *node = nodes->pdata[i];
    const WgLessonImage *image =
        step->images != NULL ? g_hash_table_lookup (step->images, cmark_node_get_url (node)) : NULL;
    if (image != NULL && image->problem == NULL)
      continue;

    if (image != NULL) {
      g_autofree char *reason = g_strdup_printf (" [%s]", image->problem);
      cmark_node *text = cmark_node_new (CMARK_NODE_TEXT);
      cmark_node_set_literal (text, reason);
      cmark_node_append_child (node, text);
    }
    replace_with_children (node);
  }
}

static gboolean
insert_figure (Filler *self, cmark_node *before, const char *name, GError **error)
{
  g_auto (WgFigure) figure = { 0 };
  if (!wg_figure_find (name, self->step, self->step_runs, &figure, error))
    return FALSE;

  gboolean is_of_run = !g_str_has_prefix (name, "recorded");
  g_autoptr (GString) text = g_string_new (figure.known                           ? figure.text
                                           : self->step_runs == NULL && is_of_run ? "…"
                                                                                  : "?");

  /* A number stays on one line with its unit. */
  g_string_replace (text, " ", "\u00a0", 0);
  insert_text (before, CMARK_NODE_STRONG, text->str);
  self->sources->uses_run |= is_of_run && figure.estimated_for == NULL;
  self->sources->n_unknown += !figure.known;
  if (figure.recorded != NULL)
    self->sources->recorded = figure.recorded;
  if (figure.estimated_for != NULL)
    self->sources->estimated_for = figure.estimated_for;
  return TRUE;
}

/* An editor may have broken a line anywhere, even within a figure. */
static gboolean
fill_text (Filler *self, cmark_node *node, GError **error)
{
  g_autoptr (GString) plain = g_string_new (NULL);

  for (const char *at = cmark_node_get_literal (node); *at != '\0';) {
    gboolean is_brace = g_str_has_prefix (at, "{{");
    const char *closing = *at == '{' && !is_brace ? strchr (at, '}') : NULL;
    const char *end = closing != NULL ? closing + 1 : at + 1 + is_brace;

    if (closing == NULL) {
      g_string_append_c (plain, *at == '\n' ? ' ' : *at);
    } else {
      g_autofree char *name = g_strstrip (g_strndup (at + 1, (size_t) (closing - at - 1)));
      insert_text (node, CMARK_NODE_NONE, plain->str);
      g_string_truncate (plain, 0);
      if (!insert_figure (self, node, name, error))
        return FALSE;
    }
    for (; at < end; at++)
      self->line += *at == '\n';
  }
  cmark_node_set_literal (node, plain->str);
  return TRUE;
}

static gboolean
fill_figures (Filler *self, cmark_node *root, GError **error)
{
  g_autoptr (cmark_iter) iter = cmark_iter_new (root);

  while (cmark_iter_next (iter) != CMARK_EVENT_DONE) {
    cmark_node *node = cmark_iter_get_node (iter);
    cmark_node_type type = cmark_node_get_type (node);
    GError *failure = NULL;

    if (type <= CMARK_NODE_LAST_BLOCK)
      self->line = MAX (self->line, (uint32_t) cmark_node_get_start_line (node));
    self->line += type == CMARK_NODE_LINEBREAK;
    if (type == CMARK_NODE_TEXT && !fill_text (self, node, &failure)) {
      wg_error_set_place (failure, NULL, self->line);
      g_propagate_error (error, failure);
      return FALSE;
    }
  }
  return TRUE;
}

cmark_node *
wg_prose_tree_parse (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                     WgProseSources *sources, GError **error)
{
  const char *given = text != NULL ? text : "";
  g_autoptr (cmark_node) root = cmark_parse_document (given, strlen (given), CMARK_OPT_VALIDATE_UTF8);

  turn_into_text (root, CMARK_NODE_HTML_BLOCK);
  turn_into_text (root, CMARK_NODE_HTML_INLINE);
  turn_into_text (root, CMARK_NODE_SOFTBREAK);
  drop_closed_links (root);
  cmark_consolidate_text_nodes (root);
  if (!fill_figures (&(Filler){ step, step_runs, sources, 1 }, root, error))
    return NULL;

  drop_missing_images (root, step);
  return g_steal_pointer (&root);
}
