/* Flattens a lesson's text into blocks of markup, which the window and the PDF lay out alike. */
#include "ui/lessons/prose-tree.h"

#define CODE_INDENT "    "
/* Deeper lists and quotations are indented no further, and deeper emphasis adds nothing. */
#define MAX_DEPTH 6

typedef struct {
  const WgLessonStep *step;
  WgProseMedium medium;
  GArray *blocks;
  GString *markup;   /* of the block that is being written */
  gboolean has_text; /* that markup is more than tags */
  char *marker;      /* for the next block */
  uint32_t depth;
  GPtrArray *open;   /* the nodes whose tags are open, the outermost first */
  cmark_node *image; /* whose description is being written, or NULL */
  GArray *numbers;   /* of int32_t: the next item's number, for each list that is open */
} Writer;

static void
append_escaped (GString *markup, const char *text)
{
  g_autofree char *escaped = g_markup_escape_text (text, -1);
  g_string_append (markup, escaped);
}

static void
write_tag (Writer *self, cmark_node *node, gboolean opens)
{
  switch (cmark_node_get_type (node)) {
  case CMARK_NODE_HEADING:
    g_string_append (self->markup, opens ? "<big><b>" : "</b></big>");
    break;
  case CMARK_NODE_STRONG:
    g_string_append (self->markup, opens ? "<b>" : "</b>");
    break;
  case CMARK_NODE_EMPH:
    g_string_append (self->markup, opens ? "<i>" : "</i>");
    break;
  default:
    if (self->medium == WG_PROSE_FOR_PAPER) {
      g_string_append (self->markup, opens ? "<u>" : "</u>");
    } else if (opens) {
      g_autofree char *tag = g_markup_printf_escaped ("<a href=\"%s\">", cmark_node_get_url (node));
      g_string_append (self->markup, tag);
    } else {
      g_string_append (self->markup, "</a>");
    }
  }
}

/* An image ends a block in the middle of a paragraph, so the open tags are closed, and opened again. */
static void
end_block (Writer *self, const WgLessonImage *image)
{
  for (guint i = self->open->len; i-- > 0;)
    write_tag (self, self->open->pdata[i], FALSE);
  if (self->has_text || image != NULL) {
    WgProseBlock block = { g_strdup (self->markup->str), g_steal_pointer (&self->marker),
                           MIN (self->depth, MAX_DEPTH), image };
    g_array_append_val (self->blocks, block);
  }
  g_string_truncate (self->markup, 0);
  self->has_text = FALSE;
  for (guint i = 0; i < self->open->len; i++)
    write_tag (self, self->open->pdata[i], TRUE);
}

static void
write_text (Writer *self, const char *text, gboolean is_code)
{
  /* The space after an image would indent the text that follows it. */
  if (self->markup->len == 0 && !is_code)
    text += strspn (text, " ");
  self->has_text |= *text != '\0';
  g_string_append (self->markup, is_code ? "<tt>" : "");
  append_escaped (self->markup, text);
  g_string_append (self->markup, is_code ? "</tt>" : "");
}

static void
write_code_block (Writer *self, const char *code)
{
  g_auto (GStrv) lines = g_strsplit (code, "\n", -1);

  /* The code ends with a newline, so the last of these is empty. */
  for (char **line = lines; *line != NULL && line[1] != NULL; line++) {
    g_autofree char *indented = g_strconcat (CODE_INDENT, *line, NULL);
    g_string_append (self->markup, line > lines ? "\n" : "");
    write_text (self, indented, TRUE);
  }
  end_block (self, NULL);
}

static gboolean
is_in_link (const Writer *self)
{
  for (guint i = 0; i < self->open->len; i++)
    if (cmark_node_get_type (self->open->pdata[i]) == CMARK_NODE_LINK)
      return TRUE;
  return FALSE;
}

static void
write_span (Writer *self, cmark_node *node, gboolean enters)
{
  gboolean is_link = cmark_node_get_type (node) == CMARK_NODE_LINK;

  if (enters && self->open->len < MAX_DEPTH && !(is_link && is_in_link (self))) {
    g_ptr_array_add (self->open, node);
    write_tag (self, node, TRUE);
  } else if (!enters && g_ptr_array_remove (self->open, node)) {
    write_tag (self, node, FALSE);
  }
  if (enters || !is_link || self->medium != WG_PROSE_FOR_PAPER)
    return;

  /* Paper cannot be clicked, so it gives the address, unless that is the link's own text. */
  const char *url = cmark_node_get_url (node);
  const char *address = g_str_has_prefix (url, "mailto:") ? url + strlen ("mailto:") : url;
  if (g_strcmp0 (cmark_node_get_literal (cmark_node_first_child (node)), address) != 0) {
    g_autofree char *aside = g_strdup_printf (" (%s)", address);
    write_text (self, aside, FALSE);
  }
}

static void
write_item (Writer *self, cmark_node *item, gboolean enters)
{
  int32_t *number = &g_array_index (self->numbers, int32_t, self->numbers->len - 1);

  /* An item that is empty, or begins with another list, has its marker on a line of its own. */
  self->has_text = self->marker != NULL;
  end_block (self, NULL);
  self->depth = enters ? self->depth + 1 : self->depth - 1;
  if (enters && cmark_node_get_list_type (cmark_node_parent (item)) == CMARK_ORDERED_LIST)
    self->marker = g_strdup_printf ("%d.", (*number)++);
  else if (enters)
    self->marker = g_strdup (self->numbers->len % 2 == 1 ? "•" : "–");
}

static void
write_node (Writer *self, cmark_node *node, gboolean enters)
{
  switch (cmark_node_get_type (node)) {
  case CMARK_NODE_TEXT:
  case CMARK_NODE_CODE:
    write_text (self, cmark_node_get_literal (node), cmark_node_get_type (node) == CMARK_NODE_CODE);
    break;
  case CMARK_NODE_LINEBREAK:
    g_string_append_c (self->markup, '\n');
    break;
  case CMARK_NODE_STRONG:
  case CMARK_NODE_EMPH:
  case CMARK_NODE_LINK:
    write_span (self, node, enters);
    break;
  case CMARK_NODE_HEADING:
    write_span (self, node, enters);
    G_GNUC_FALLTHROUGH;
  case CMARK_NODE_PARAGRAPH:
    if (!enters)
      end_block (self, NULL);
    break;
  case CMARK_NODE_IMAGE:
    if (self->image == (enters ? NULL : node)) {
      end_block (self, enters ? NULL : g_hash_table_lookup (self->step->images, cmark_node_get_url (node)));
      self->image = enters ? node : NULL;
    }
    break;
  case CMARK_NODE_CODE_BLOCK:
    write_code_block (self, cmark_node_get_literal (node));
    break;
  case CMARK_NODE_THEMATIC_BREAK:
    write_text (self, "———", FALSE);
    end_block (self, NULL);
    break;
  case CMARK_NODE_BLOCK_QUOTE:
    self->depth = enters ? self->depth + 1 : self->depth - 1;
    break;
  case CMARK_NODE_LIST:
    if (enters)
      g_array_append_vals (self->numbers, &(int32_t){ cmark_node_get_list_start (node) }, 1);
    else
      g_array_set_size (self->numbers, self->numbers->len - 1);
    break;
  case CMARK_NODE_ITEM:
    write_item (self, node, enters);
    break;
  default:
    break;
  }
}

static void
clear_block (void *data)
{
  WgProseBlock *block = data;

  g_free (block->markup);
  g_free (block->marker);
}

GArray *
wg_prose_blocks_new (void)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (WgProseBlock));

  g_array_set_clear_func (blocks, clear_block);
  return blocks;
}

GArray *
wg_prose_to_blocks (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                    WgProseMedium medium, WgProseSources *sources, GError **error)
{
  g_autoptr (cmark_node) root = wg_prose_tree_parse (text, step, step_runs, sources, error);
  if (root == NULL)
    return NULL;

  g_autoptr (cmark_iter) iter = cmark_iter_new (root);
  g_autoptr (GString) markup = g_string_new (NULL);
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (int32_t));
  Writer writer = { step, medium, wg_prose_blocks_new (), markup, .open = open, .numbers = numbers };

  while (cmark_iter_next (iter) != CMARK_EVENT_DONE)
    write_node (&writer, cmark_iter_get_node (iter), cmark_iter_get_event_type (iter) == CMARK_EVENT_ENTER);
  return writer.blocks;
}

char *
wg_prose_format (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                 WgProseSources *sources, GError **error)
{
  g_autoptr (GArray) blocks = wg_prose_to_blocks (text, step, step_runs, WG_PROSE_FOR_PAPER, sources, error);
  if (blocks == NULL)
    return NULL;

  GString *markup = g_string_new (NULL);
  for (guint i = 0; i < blocks->len; i++) {
    const WgProseBlock *block = &g_array_index (blocks, WgProseBlock, i);
    g_string_append (markup, i > 0 ? "\n" : "");
    if (block->marker != NULL)
      g_string_append_printf (markup, "%s ", block->marker);
    g_string_append (markup, block->markup);
  }
  return g_string_free (markup, FALSE);
}
