/* Links PTX as text. Names that belong to one file are kept apart, and each shared name is defined once. */
#include "gpu/ptx/link.h"

#include "gpu/ptx/items.h"

typedef struct {
  GArray *items[2];    /* of the optimised text, and of the one built with -G */
  GHashTable *renamed; /* from a name to its marked form */
  gboolean is_relocatable;
} Unit;

/* One of the two texts, while it is put together. */
typedef struct {
  gboolean is_debug;
  GString *parts[WG_N_PTX_ITEM_KINDS];
  GHashTable *definitions; /* from each shared name to the item that is kept for it */
  GHashTable *declared;
  uint64_t first_file; /* what the numbers of the unit's files are raised by */
  uint64_t last_file;
} Output;

static GHashTable *
new_names (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean
is_definition (const WgPtxItem *item)
{
  return item->kind >= WG_PTX_ITEM_VARIABLE && item->kind <= WG_PTX_ITEM_FUNCTION &&
         !g_str_equal (item->linkage, ".extern");
}

/* An extern shared array is the launch's dynamic memory, which no file defines. */
static gboolean
has_shared_name (const Unit *unit, const WgPtxItem *item)
{
  if (g_str_equal (item->linkage, ".extern"))
    return !item->is_shared;
  return unit->is_relocatable && item->linkage[0] != '\0';
}

static void
list_names (const Unit *unit, gboolean shared, GHashTable *names)
{
  for (guint version = 0; version < G_N_ELEMENTS (unit->items); version++) {
    for (guint i = 0; i < unit->items[version]->len; i++) {
      const WgPtxItem *item = &g_array_index (unit->items[version], WgPtxItem, i);
      if (item->name != NULL && item->kind != WG_PTX_ITEM_SECTION && has_shared_name (unit, item) == shared)
        g_hash_table_add (names, g_strdup (item->name));
      if (!shared && (item->kind == WG_PTX_ITEM_FUNCTION || item->kind == WG_PTX_ITEM_SECTION))
        wg_ptx_item_list_inner_names (item, names);
    }
  }
}

/* Both builds of a unit get the same names, since kernels and variables are paired by them. */
static void
choose_names (Unit *units, guint n_units, GHashTable *marked)
{
  g_autoptr (GHashTable) taken = new_names ();
  for (guint i = 0; i < n_units; i++)
    list_names (&units[i], TRUE, taken);

  for (guint i = 0; i < n_units; i++) {
    g_autoptr (GHashTable) own = new_names ();
    list_names (&units[i], FALSE, own);
    GHashTableIter names;
    g_hash_table_iter_init (&names, own);
    for (char *name = NULL; g_hash_table_iter_next (&names, (void **) &name, NULL);) {
      if (g_hash_table_add (taken, g_strdup (name)))
        continue;
      char *new_name = g_strdup_printf ("%s" WG_PTX_UNIT_MARK "%u", name, i);
      g_hash_table_add (marked, new_name);
      g_hash_table_insert (units[i].renamed, g_strdup (name), new_name);
    }
  }
}

/* Writes @token as the linked module has it, if that differs. An opcode may be spelled like a variable, but
 * has its modifiers after it. */
static gboolean
translate (Output *self, const Unit *unit, guint number, const WgToken *previous, const WgToken *token,
           GString *text)
{
  g_autofree char *word = token->kind == WG_TOKEN_NAME ? g_strndup (token->text, token->length) : NULL;
  const char *renamed =
      word == NULL || token->text[token->length] == '.' ? NULL : g_hash_table_lookup (unit->renamed, word);
  if (renamed != NULL) {
    g_string_assign (text, renamed);
  } else if (token->kind == WG_TOKEN_INTEGER &&
             (wg_token_is (previous, ".loc") || wg_token_is (previous, ".file") ||
              wg_token_is (previous, "inlined_at"))) {
    self->last_file = MAX (self->last_file, self->first_file + token->bits);
    g_string_printf (text, "%" G_GUINT64_FORMAT, self->first_file + token->bits);
  } else if (token->kind == WG_TOKEN_DIRECTIVE && wg_token_is (previous, ".b32") &&
             g_str_has_prefix (token->text, ".debug_")) {
    g_string_printf (text, "$%.*s" WG_PTX_UNIT_MARK "%u", (int) token->length - 1, token->text + 1, number);
  } else {
    return FALSE;
  }
  return TRUE;
}

static void
write_item (Output *self, const Unit *unit, guint number, const WgPtxItem *item, const char *linkage)
{
  GString *part = self->parts[item->kind];
  /* Sections of one name are joined, and this label is where the unit's share begins. */
  if (item->kind == WG_PTX_ITEM_SECTION && self->is_debug)
    g_string_append_printf (part, ".section %s { $%s" WG_PTX_UNIT_MARK "%u: }\n", item->name, item->name + 1,
                            number);
  g_string_append_printf (part, "%s ", linkage);

  g_autoptr (GString) text = g_string_new (NULL);
  WgLexer lexer = { item->start };
  const char *copied = item->start;
  for (WgToken previous = { 0 }, token; (token = wg_lexer_next (&lexer)).text < item->end; previous = token) {
    if (!translate (self, unit, number, &previous, &token, text))
      continue;
    g_string_append (g_string_append_len (part, copied, token.text - copied), text->str);
    copied = token.text + token.length;
  }
  g_string_append_c (g_string_append_len (part, copied, item->end - copied), '\n');
}

static void
add_item (Output *self, const Unit *unit, guint number, const WgPtxItem *item)
{
  /* The assembler would miss the labels of dropped functions in the other sections. */
  if ((item->kind == WG_PTX_ITEM_HEADING && number > 0) ||
      (item->kind == WG_PTX_ITEM_SECTION && !self->is_debug && !g_str_equal (item->name, ".debug_str")))
    return;
  if (!has_shared_name (unit, item)) {
    write_item (self, unit, number, item, item->linkage);
    return;
  }

  const WgPtxItem *definition = g_hash_table_lookup (self->definitions, item->name);
  gboolean declares = item->kind == WG_PTX_ITEM_PROTOTYPE || definition == NULL;
  if (declares ? g_hash_table_add (self->declared, item->name) : item == definition)
    write_item (self, unit, number, item, definition != NULL ? definition->linkage : item->linkage);
}

/* Of weak definitions, such as those of inline functions, the first is kept. */
static GHashTable *
choose_definitions (const Unit *units, guint n_units, gboolean is_debug)
{
  GHashTable *definitions = g_hash_table_new (g_str_hash, g_str_equal);
  for (const Unit *unit = units; unit < units + n_units; unit++) {
    for (guint i = 0; i < unit->items[is_debug]->len; i++) {
      WgPtxItem *item = &g_array_index (unit->items[is_debug], WgPtxItem, i);
      if (is_definition (item) && has_shared_name (unit, item) &&
          !g_hash_table_contains (definitions, item->name))
        g_hash_table_insert (definitions, item->name, item);
    }
  }
  return definitions;
}

/* PTX wants a name declared before it is used, which the order of the kinds sees to. */
static char *
join (const Unit *units, guint n_units, gboolean is_debug)
{
  g_autoptr (GHashTable) definitions = choose_definitions (units, n_units, is_debug);
  g_autoptr (GHashTable) declared = g_hash_table_new (g_str_hash, g_str_equal);
  Output output = { is_debug, .definitions = definitions, .declared = declared };
  for (WgPtxItemKind kind = 0; kind < WG_N_PTX_ITEM_KINDS; kind++)
    output.parts[kind] = g_string_new (NULL);

  for (guint number = 0; number < n_units; number++) {
    const GArray *items = units[number].items[is_debug];
    output.first_file = output.last_file;
    for (guint i = 0; i < items->len; i++)
      add_item (&output, &units[number], number, &g_array_index (items, WgPtxItem, i));
  }

  GString *text = output.parts[WG_PTX_ITEM_HEADING];
  g_string_replace (text, " .", "\n.", 0);
  g_string_replace (text, ", debug", "", 0);
  for (WgPtxItemKind kind = WG_PTX_ITEM_HEADING + 1; kind < WG_N_PTX_ITEM_KINDS; kind++) {
    g_string_append_len (text, output.parts[kind]->str, (gssize) output.parts[kind]->len);
    g_string_free (output.parts[kind], TRUE);
  }
  return g_string_free (text, FALSE);
}

void
wg_ptx_link (const WgPtxUnit *units, guint n_units, WgLinkedPtx *linked)
{
  *linked = (WgLinkedPtx){ .marked = new_names () };
  if (n_units == 1) {
    linked->text = g_strdup (units->text);
    linked->debug_text = g_strdup (units->debug_text);
    return;
  }

  gboolean has_debug = TRUE;
  g_autofree Unit *cut = g_new (Unit, n_units);
  for (guint i = 0; i < n_units; i++) {
    has_debug &= units[i].debug_text != NULL;
    cut[i] = (Unit){ { wg_ptx_list_items (units[i].text),
                       wg_ptx_list_items (has_debug ? units[i].debug_text : "") },
                     new_names (),
                     units[i].is_relocatable };
  }
  choose_names (cut, n_units, linked->marked);
  linked->text = join (cut, n_units, FALSE);
  linked->debug_text = has_debug ? join (cut, n_units, TRUE) : NULL;

  for (Unit *unit = cut; unit < cut + n_units; unit++) {
    g_array_unref (unit->items[0]);
    g_array_unref (unit->items[1]);
    g_hash_table_unref (unit->renamed);
  }
}

void
wg_linked_ptx_clear (WgLinkedPtx *self)
{
  g_free (self->text);
  g_free (self->debug_text);
  g_clear_pointer (&self->marked, g_hash_table_unref);
}

gboolean
wg_ptx_has_code (const char *text)
{
  WgLexer lexer = { text };
  for (WgToken token; (token = wg_lexer_next (&lexer)).kind != WG_TOKEN_END;) {
    if (wg_token_is (&token, ";"))
      return TRUE;
  }
  return FALSE;
}

void
wg_ptx_list_files (const char *text, GPtrArray *paths)
{
  for (const char *at = text; (at = strstr (at, "\t.file\t")) != NULL; at++) {
    WgLexer lexer = { at };
    wg_lexer_next (&lexer);
    wg_lexer_next (&lexer);
    WgToken path = wg_lexer_next (&lexer);
    g_autofree char *escaped =
        path.kind == WG_TOKEN_STRING ? g_strndup (path.text + 1, path.length - 2) : NULL;
    if (escaped != NULL)
      g_ptr_array_add (paths, g_strcompress (escaped));
  }
}
