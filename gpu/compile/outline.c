/* Cuts texts into declarations, and tells the kind of each from the words before its body. */
#include "gpu/compile/outline.h"

#include "gpu/base/cxx-text.h"
#include "gpu/base/text.h"

#define SPACES " \t\r\n\f\v\\"
#define DIRECTIVE "(?m)^[ \\t]*#(?:.*\\\\\\n)*.*"
/* What says nothing about a declaration's kind or name: attributes, and a template's brackets. */
#define ORNAMENT                                                                                             \
  "\\b(?:__(?:align|attribute|launch_bounds|declspec)(?:__)?|alignas|decltype)\\s*\\([^()]*\\)|\\bfinal\\b|" \
  "\\[\\[.*?\\]\\]|(<(?:[^<>;{}]++|(?1))*>)"

typedef struct {
  GPtrArray *pieces;
  GHashTable *macros;       /* their names */
  GHashTable *device_words; /* __device__ and its like, and the macros that hold one */
  GRegex *ornament;
  char *text; /* the one in hand */
  char *code; /* a copy in which all else is spaces, so that both have the same offsets */
} Reader;

static gboolean
matches (const char *text, const char *pattern)
{
  return g_regex_match_simple (pattern, text, G_REGEX_RAW, 0);
}

/* The first group of each match. */
static GStrv
find_all (const char *text, const char *pattern)
{
  g_autoptr (GStrvBuilder) found = g_strv_builder_new ();
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree char *name = g_match_info_fetch (match, 1);
    g_strv_builder_add (found, name);
  }
  return g_strv_builder_end (found);
}

static gboolean
has_word_of (const char *code, GHashTable *words)
{
  for (size_t length = 0; *code != '\0'; code += MAX (length, 1)) {
    length = strspn (code, WG_NAME_CHARACTERS);
    g_autofree char *word = length == 0 ? NULL : g_strndup (code, length);
    if (word != NULL && g_hash_table_contains (words, word))
      return TRUE;
  }
  return FALSE;
}

static void
blank (char *start, size_t length)
{
  for (char *at = start; at < start + length; at++)
    *at = *at == '\n' ? '\n' : ' ';
}

static void
free_piece (void *data)
{
  g_autofree WgPiece *piece = data;
  g_free (piece->code);
  g_strfreev (piece->names);
}

/* Takes @names. */
static void
add_piece (Reader *self, WgPieceKind kind, const char *start, const char *end, GStrv names)
{
  size_t length = (size_t) (end - start);
  WgPiece piece = { kind, self->text + (start - self->code), length, g_strndup (start, length), names };
  g_ptr_array_add (self->pieces, g_memdup2 (&piece, sizeof piece));
}

/* Macros */

static char *
blank_all_but_code (const char *text)
{
  char *code = g_strdup (text);
  for (char *token = code; *token != '\0';) {
    size_t length = wg_cxx_measure_token (token);
    if ((*token == '/' && length > 1) || strchr ("\"'", *token) != NULL || g_str_has_prefix (token, "R\""))
      blank (token, length);
    token += length;
  }
  return code;
}

static int32_t
count_open_brackets (const char *start, const char *end)
{
  int32_t count = 0;
  for (const char *at = start; at < end; at++)
    count += (strchr ("([{", *at) != NULL) - (strchr (")]}", *at) != NULL);
  return count;
}

/* An #if whose #endif is still to come. */
typedef struct {
  char *start;
  char *first_branch_end; /* or NULL */
} Conditional;

/* Where each branch opens the same brace, as two heads of one function do, only the first may count. @line is
 * a directive, which stood at @place. */
static void
follow_conditional (GArray *open, const char *line, char *place)
{
  Conditional *last = open->len == 0 ? NULL : &g_array_index (open, Conditional, open->len - 1);
  if (matches (line, "^\\s*#\\s*if")) {
    g_array_append_vals (open, &(Conditional){ place }, 1);
  } else if (last != NULL && last->first_branch_end == NULL && matches (line, "^\\s*#\\s*el")) {
    last->first_branch_end = place;
  } else if (last != NULL && matches (line, "^\\s*#\\s*endif")) {
    if (last->first_branch_end != NULL && count_open_brackets (last->start, last->first_branch_end) != 0)
      blank (last->first_branch_end, (size_t) (place - last->first_branch_end));
    g_array_set_size (open, open->len - 1);
  }
}

static void
read_directives (Reader *self)
{
  g_autofree char *code = g_strdup (self->code);
  g_autoptr (GRegex) directive = g_regex_new (DIRECTIVE, G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) definition = g_regex_new ("^\\s*#\\s*define\\s+(\\w+)", G_REGEX_RAW, 0, NULL);
  g_autoptr (GArray) conditionals = g_array_new (FALSE, FALSE, sizeof (Conditional));
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (directive, code, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    int start = 0;
    int end = 0;
    g_match_info_fetch_pos (match, 0, &start, &end);
    g_autofree char *line = g_match_info_fetch (match, 0);
    g_auto (GStrv) parts = g_regex_split (definition, line, 0);
    if (parts[1] != NULL) {
      g_hash_table_add (self->macros, g_strdup (parts[1]));
      add_piece (self, WG_PIECE_MACRO, self->code + start, self->code + end,
                 g_strdupv ((char *[]){ parts[1], NULL }));
    }
    blank (self->code + start, (size_t) (end - start));
    follow_conditional (conditionals, line, self->code + start);
  }
}

static void
find_device_words (Reader *self)
{
  static const char *const words[] = { "__global__", "__device__", "__constant__", "__shared__",
                                       "__managed__" };
  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    g_hash_table_add (self->device_words, (char *) words[i]);

  for (gboolean has_grown = TRUE; has_grown;) {
    has_grown = FALSE;
    for (guint i = 0; i < self->pieces->len; i++) {
      const WgPiece *macro = self->pieces->pdata[i];
      if (has_word_of (macro->code, self->device_words))
        has_grown |= g_hash_table_add (self->device_words, macro->names[0]);
    }
  }
}

/* Declarations */

/* Just after the bracket that closes the one @at, or the end of the code. */
static char *
skip_brackets (char *at)
{
  int32_t depth = 0;
  do {
    depth += (strchr ("([{", *at) != NULL) - (strchr (")]}", *at) != NULL);
    at++;
  } while (*at != '\0' && depth > 0);
  return at;
}

/* The first of @stops that no brackets enclose, or the end of the code. */
static char *
skip_to (char *at, const char *stops)
{
  while (strchr (stops, *at) == NULL)
    at = strchr ("([{", *at) != NULL ? skip_brackets (at) : at + 1;
  return at;
}

/* The declaration without ornaments, and with its brackets empty but for a pointer's name, as in "(*f)()". */
static char *
flatten (const Reader *self, char *start, const char *end)
{
  g_autoptr (GString) flat = g_string_new (NULL);
  for (char *at = start; at < end;) {
    char *next = strchr ("([{", *at) != NULL ? skip_brackets (at) : at + 1;
    if (*at == '(' && strchr ("*&", at[1]) != NULL)
      g_string_append_len (flat, at, next - at);
    else
      g_string_append_len (g_string_append_c (flat, *at), next - 1, next - at > 1);
    at = next;
  }
  char *plain = g_regex_replace_literal (self->ornament, flat->str, -1, 0, " ", 0, NULL);
  return plain != NULL ? plain : g_strdup (flat->str);
}

/* NULL unless @head is a function's. */
static char *
find_function_name (const char *head)
{
  if (matches (head, "\\b(typedef|using|static_assert)\\b"))
    return NULL;
  return matches (head, "\\boperator\\b") ? g_strdup ("operator")
                                          : wg_text_find_match (head, "^[^=(\\[]*?(\\w+)\\s*\\(\\)");
}

/* The braces of a constructor's initialisers come before those of its body. */
static char *
skip_function_body (char *at)
{
  while (*at == '{') {
    char *end = skip_brackets (at);
    at = end + strspn (end, SPACES);
    if (*at != ',' && *at != '{')
      return end;
    at = skip_to (at, ";{}");
  }
  return at + (*at == ';');
}

static char *
read_function (Reader *self, char *start, char *head_end, const char *head, gboolean is_member)
{
  g_autofree char *name = find_function_name (head);
  char *end = skip_function_body (head_end);
  /* A macro in the name's place may hide anything, unless a function's body follows it. */
  gboolean is_hidden = g_hash_table_contains (self->macros, name) &&
                       (*head_end != '{' || matches (head, "\\b(struct|class|union)\\b"));
  gboolean is_understood = !is_hidden && !matches (head, "=\\s*(default|delete)\\s*$");
  gboolean is_constant = matches (head, "\\bconst(expr|eval)\\b");
  WgPieceKind kind = is_member ? WG_PIECE_HOST_METHOD : WG_PIECE_HOST_FUNCTION;
  if (!is_understood || has_word_of (head, self->device_words) ||
      (is_constant && (is_member || g_str_equal (name, "operator"))))
    kind = WG_PIECE_DEVICE;
  else if (is_constant)
    kind = WG_PIECE_SHARED;

  /* A method for the GPU stays in its struct's code, and so counts only if the struct is used. */
  add_piece (self, kind, start, is_member && kind == WG_PIECE_DEVICE ? start : end,
             g_strdupv ((char *[]){ name, NULL }));
  if (kind == WG_PIECE_HOST_METHOD)
    blank (start, (size_t) (end - start));
  return end;
}

static WgPieceKind
classify (const Reader *self, const char *flat)
{
  if (matches (flat, "\\busing\\s+namespace\\s+(std\\s*::|cv\\b|thrust\\b)"))
    return WG_PIECE_HOST_OTHER;
  if (has_word_of (flat, self->device_words) ||
      matches (flat, "\\b(enum|static_assert|using\\s+namespace)\\b"))
    return WG_PIECE_DEVICE;
  if (matches (flat, "\\b(typedef|using|namespace|template|concept|const|constexpr)\\b|"
                     "\\b(struct|class|union)\\b([^=]*\\{|\\s*\\w+\\s*;)"))
    return WG_PIECE_SHARED;
  /* A macro may stand for "const". */
  g_autofree char *first = wg_text_find_match (flat, "(\\w+)");
  return first == NULL || g_hash_table_contains (self->macros, first) ? WG_PIECE_SHARED : WG_PIECE_HOST_OTHER;
}

/* A macro that is used on a line of its own needs no semicolon. NULL if there is none at @start. */
static char *
skip_macro_call (const Reader *self, char *start)
{
  size_t length = strspn (start, WG_NAME_CHARACTERS);
  g_autofree char *word = g_strndup (start, length);
  char *bracket = start + length + strspn (start + length, " \t");
  if (*bracket != '(' || !g_hash_table_contains (self->macros, word))
    return NULL;
  char *end = skip_brackets (bracket);
  return strchr ("\n;", end[strspn (end, " \t")]) != NULL && end[strspn (end, SPACES)] != '{' ? end : NULL;
}

static char *read_declaration (Reader *self, char *start, gboolean is_member);

static void
read_members (Reader *self, char *brace)
{
  const char *end = skip_brackets (brace);
  for (char *at = brace + 1; (at += strspn (at, SPACES ";:}")) < end;) {
    size_t length = strspn (at, G_CSET_a_2_z);
    g_autofree char *word = g_strndup (at, length);
    gboolean is_label = g_strv_contains ((const char *[]){ "public", "protected", "private", NULL }, word);
    at = is_label && strchr (" :", at[length]) != NULL ? at + length : read_declaration (self, at, TRUE);
  }
}

/* Returns its end. A namespace's opening is passed over, so what it holds is read like the rest. */
static char *
read_declaration (Reader *self, char *start, gboolean is_member)
{
  char *end = skip_macro_call (self, start);
  if (end != NULL) {
    g_autofree char *call = g_strndup (start, (size_t) (end - start));
    add_piece (self, WG_PIECE_DEVICE, start, end, find_all (call, "(\\w+)"));
    return end;
  }

  char *head_end = skip_to (start, ";{}");
  g_autofree char *head = flatten (self, start, head_end);
  g_autofree char *function = find_function_name (head);
  if (*head_end == '{' && matches (head, "\\bnamespace\\b|\\bextern\\s*$"))
    return head_end + 1;
  if (function != NULL)
    return read_function (self, start, head_end, head, is_member);

  if (*head_end == '{' && matches (head, "^[^=]*\\b(struct|class|union)\\b[^=]*$") && !is_member)
    read_members (self, head_end);
  end = skip_to (head_end, ";}");
  end += *end == ';';
  g_autofree char *flat = is_member ? NULL : flatten (self, start, end);
  if (flat != NULL)
    add_piece (self, classify (self, flat), start, end, find_all (flat, "(\\w+)\\s*(?:[;,=\\[{)]|:(?!:)|$)"));
  return end;
}

GPtrArray *
wg_outline_read (char *const *texts)
{
  g_autoptr (GHashTable) macros = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) device_words = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GRegex) ornament = g_regex_new (ORNAMENT, G_REGEX_RAW, 0, NULL);
  g_autoptr (GPtrArray) codes = g_ptr_array_new_with_free_func (g_free);
  Reader self = { g_ptr_array_new_with_free_func (free_piece), macros, device_words, ornament };
  for (guint i = 0; texts[i] != NULL; i++) {
    self.text = texts[i];
    self.code = blank_all_but_code (texts[i]);
    g_ptr_array_add (codes, self.code);
    read_directives (&self);
  }
  find_device_words (&self);

  for (guint i = 0; texts[i] != NULL; i++) {
    self.text = texts[i];
    self.code = codes->pdata[i];
    for (char *at = self.code; *(at += strspn (at, SPACES ";}")) != '\0';)
      at = read_declaration (&self, at, FALSE);
  }
  return self.pieces;
}
