/* Finds where each item of a module ends, and what it is called. */
#include "gpu/ptx/items.h"

static gboolean
is_one_of (const WgToken *token, const char *const *words)
{
  while (*words != NULL && !wg_token_is (token, *words))
    words++;
  return *words != NULL;
}

static void
clear_item (void *item)
{
  g_free (((WgPtxItem *) item)->name);
}

/* A function or a section ends with its closing brace, and anything else with a semicolon. */
static void
read_declaration (WgLexer *lexer, WgToken token, WgPtxItem *item)
{
  gboolean is_function = FALSE;
  gboolean has_initialiser = FALSE;
  int32_t depth = 0;
  for (; token.kind != WG_TOKEN_END; token = wg_lexer_next (lexer)) {
    is_function |= wg_token_is (&token, ".func") || wg_token_is (&token, ".entry");
    item->is_shared |= item->name == NULL && wg_token_is (&token, ".shared");
    has_initialiser |= depth == 0 && wg_token_is (&token, "=");
    if (token.kind == WG_TOKEN_NAME && has_initialiser)
      item->kind = WG_PTX_ITEM_POINTING_VARIABLE;
    if (token.kind == WG_TOKEN_NAME && depth == 0 && item->name == NULL)
      item->name = g_strndup (token.text, token.length);
    if (token.kind != WG_TOKEN_PUNCTUATION)
      continue;

    depth += (strchr ("({", *token.text) != NULL) - (strchr (")}", *token.text) != NULL);
    if (depth > 0 || (*token.text != ';' && (*token.text != '}' || has_initialiser)))
      continue;
    if (is_function)
      item->kind = *token.text == ';' ? WG_PTX_ITEM_PROTOTYPE : WG_PTX_ITEM_FUNCTION;
    return;
  }
}

static WgPtxItem
read_item (WgLexer *lexer, WgToken token)
{
  WgPtxItem item = { WG_PTX_ITEM_VARIABLE, g_intern_static_string ("") };
  if (is_one_of (&token, (const char *[]){ ".visible", ".weak", ".common", ".extern", NULL })) {
    g_autofree char *linkage = g_strndup (token.text, token.length);
    item.linkage = g_intern_string (linkage);
    token = wg_lexer_next (lexer);
  }

  item.start = token.text;
  if (is_one_of (&token, (const char *[]){ ".version", ".target", ".address_size", ".file", NULL })) {
    item.kind = wg_token_is (&token, ".file") ? WG_PTX_ITEM_FILE : WG_PTX_ITEM_HEADING;
    lexer->next += strcspn (lexer->next, "\n");
  } else if (wg_token_is (&token, ".section")) {
    token = wg_lexer_next (lexer);
    item.kind = WG_PTX_ITEM_SECTION;
    item.name = g_strndup (token.text, token.length);
    read_declaration (lexer, token, &item);
  } else {
    read_declaration (lexer, token, &item);
  }
  item.end = lexer->next;
  return item;
}

GArray *
wg_ptx_list_items (const char *text)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (WgPtxItem));
  g_array_set_clear_func (items, clear_item);
  WgLexer lexer = { text };
  for (WgToken token; (token = wg_lexer_next (&lexer)).kind != WG_TOKEN_END;) {
    WgPtxItem item = read_item (&lexer, token);
    if (item.name != NULL || item.kind != WG_PTX_ITEM_VARIABLE)
      g_array_append_val (items, item);
  }
  return items;
}

void
wg_ptx_item_list_inner_names (const WgPtxItem *self, GHashTable *names)
{
  WgLexer lexer = { self->start };
  gboolean declares = FALSE;
  for (WgToken token; (token = wg_lexer_next (&lexer)).text < self->end;) {
    /* In "ld.shared" the space follows the opcode directly. */
    declares |= token.kind == WG_TOKEN_DIRECTIVE && token.text > self->start &&
                g_ascii_isspace (token.text[-1]) &&
                is_one_of (&token, (const char *[]){ ".shared", ".local", NULL });
    if (token.kind != WG_TOKEN_NAME)
      continue;
    if (declares || (token.text[0] == '$' && token.text[token.length] == ':'))
      g_hash_table_add (names, g_strndup (token.text, token.length));
    declares = FALSE;
  }
}
