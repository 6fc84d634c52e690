/* Goes through a source one declaration at a time, and blanks those that are not for the GPU. It does not
 * parse C++: a declaration ends at its semicolon or with its body, and is judged by the words before that. */
#include "gpu/compile/host-code.h"

#include "gpu/base/cxx-text.h"
#include "gpu/base/text.h"

#define MAX_NESTING 64

#define DEVICE_WORDS "__global__ __device__ __constant__ __shared__ __managed__"
#define AFTER_PARAMETERS "(\\s|const|noexcept|override|final|->[^(){}]*)*"
#define OPENS_SCOPE "^\\s*((inline\\s+)?namespace\\b[\\w\\s:]*|extern\\s*)$"
/* The second form is a constructor whose last initialiser is in braces. */
#define OPENS_FUNCTION "\\)" AFTER_PARAMETERS "$|\\)\\s*:.*\\}\\s*$"
#define IS_METHOD                                                                                            \
  "^(?!\\s*(static_assert|typedef|using)\\b)([^=(]|operator\\s*\\S+)*\\((?!\\s*\\*).*\\)" AFTER_PARAMETERS "$"
#define IS_ACCESS_LABEL "^\\s*(public|protected|private)\\s*$"
#define IS_TYPE                                                                                              \
  "^\\s*((template\\s*<[^{]*>\\s*)?(typedef|using|namespace|static_assert)\\b|"                              \
  "(template\\s*<[^{]*>\\s*)?(struct|class|union|enum)\\b([^=]*\\{.*\\}|\\s+\\w+)\\s*$)"
/* Device code may read the host's constants only if they are plain numbers. */
#define IS_CONSTANT "\\bconstexpr\\b|^(?![^=]*\\bdim3\\b)[\\w\\s:]*\\bconst\\b[\\w\\s:]*[={]"
#define NAMES_HOST_TYPE                                                                                      \
  "\\b(cuda[A-Z]\\w*_t|cudaDeviceProp|cublas\\w+|FILE|timeval|timespec|chrono|thrust|mt19937\\w*|"           \
  "std\\s*::\\s*(string|[io]?f?stream|cout|cerr|endl)|(vector|map|set|list|deque|function|\\w+_ptr)(?=\\s*<))\\b"
#define TYPE_NAME "\\b(?:struct|class|union|using)\\s+(\\w+)\\s*[={:]"
#define DEVICE_HEADERS                                                                                       \
  "cuda|cooperative_groups|mma\\.h|cub/|nv/|sm_|vector_|device_|math|cuComplex|curand_kernel|"               \
  "c?(math|float|limits|stdint|inttypes|assert|stddef)\\b|type_traits|utility|array|tuple|algorithm"

typedef struct {
  char *text;               /* the result */
  char *code;               /* the same length, with spaces for comments, literals and directives */
  gboolean *is_directive;   /* for each byte; such lines stay, so that every #if keeps its #endif */
  GHashTable *device_words; /* CUDA's, and the macros that stand for them */
  GHashTable *host_types;   /* those that were blanked */
} Remover;

static gboolean
matches (const char *text, const char *pattern)
{
  return g_regex_match_simple (pattern, text, G_REGEX_DOTALL, 0);
}

static gboolean
has_word (const char *code, GHashTable *words)
{
  for (const char *at = code; *at != '\0';) {
    size_t length = strspn (at, WG_NAME_CHARACTERS);
    g_autofree char *word = length == 0 ? NULL : g_strndup (at, length);
    if (word != NULL && g_hash_table_contains (words, word))
      return TRUE;
    at += MAX (length, 1);
  }
  return FALSE;
}

static size_t
measure_directive (const char *start)
{
  const char *at = start;
  while (*at != '\0' && (*at != '\n' || at[-1] == '\\'))
    at += wg_cxx_measure_token (at);
  return (size_t) (at - start);
}

static void
read_directive (Remover *self, size_t start, size_t length)
{
  g_autofree char *line = g_strndup (self->text + start, length);
  g_autofree char *code = wg_cxx_keep_code (line);
  if (has_word (code, self->device_words)) {
    char *macro = wg_text_find_match (code, "^#\\s*define\\s+(\\w+)");
    if (macro != NULL)
      g_hash_table_add (self->device_words, macro);
  }
  /* A loop's pragma goes with its loop. */
  gboolean stays = !matches (code, "^#\\s*pragma\\s+(unroll|omp)");
  for (size_t i = 0; i < length; i++)
    self->is_directive[start + i] = stays;
}

static void
find_code (Remover *self)
{
  for (size_t at = 0, length = 0; self->text[at] != '\0'; at += length) {
    const char *token = self->text + at;
    length = *token == '#' ? measure_directive (token) : wg_cxx_measure_token (token);
    if (*token == '#')
      read_directive (self, at, length);
    if (strchr ("#\"'", *token) != NULL || (*token == '/' && length > 1) || g_str_has_prefix (token, "R\""))
      memset (self->code + at, ' ', length);
  }
}

static void
blank (Remover *self, size_t start, size_t end)
{
  for (size_t at = start + strspn (self->code + start, " \t\n"); at < end; at++) {
    if (!self->is_directive[at] && self->text[at] != '\n')
      self->text[at] = self->code[at] = ' ';
  }
}

/* The bracket that closes the one at @open, or @end. */
static size_t
find_closing (const Remover *self, size_t open, size_t end)
{
  char opening = self->code[open];
  char closing = opening == '{' ? '}' : ')';
  uint32_t depth = 0;
  for (size_t at = open; at < end; at++) {
    depth += self->code[at] == opening;
    if (self->code[at] == closing && --depth == 0)
      return at;
  }
  return end;
}

static gboolean
is_for_device (const Remover *self, const char *head)
{
  return has_word (head, self->device_words) || strstr (head, "constexpr") != NULL;
}

static gboolean
names_host_type (const Remover *self, const char *code)
{
  return matches (code, NAMES_HOST_TYPE) || has_word (code, self->host_types);
}

/* A class loses only the members that are for the host, since another file may name it. */
static gboolean
keeps_member (const Remover *self, const char *code)
{
  return is_for_device (self, code) || (!matches (code, IS_METHOD) && !names_host_type (self, code));
}

/* For a declaration that ends in a semicolon, and is no member. */
static gboolean
keeps_declaration (Remover *self, const char *code)
{
  if (has_word (code, self->device_words))
    return TRUE;
  if (!matches (code, IS_TYPE) && !matches (code, IS_CONSTANT))
    return FALSE;
  if (!names_host_type (self, code))
    return TRUE;

  char *name = wg_text_find_match (code, TYPE_NAME);
  if (name != NULL)
    g_hash_table_add (self->host_types, name);
  return FALSE;
}

static void remove_from_scope (Remover *self, size_t start, size_t end, gboolean is_class, uint32_t depth);

/* Deals with the braces from @open to @close, and returns whether they end the declaration at @start. */
static gboolean
read_braces (Remover *self, size_t start, size_t open, size_t close, uint32_t depth)
{
  g_autofree char *head = g_strndup (self->code + start, open - start);
  if (matches (head, OPENS_SCOPE)) {
    remove_from_scope (self, open + 1, close, FALSE, depth + 1);
    return TRUE;
  }
  if (matches (head, OPENS_FUNCTION)) {
    if (!is_for_device (self, head))
      blank (self, start, close + 1);
    return TRUE;
  }
  if (matches (head, "\\b(struct|class|union)\\b[^=]*$"))
    remove_from_scope (self, open + 1, close, TRUE, depth + 1);
  return FALSE;
}

/* Returns where the next declaration starts. One that never ends is left for the compiler to complain of. */
static size_t
read_declaration (Remover *self, size_t start, size_t end, gboolean is_class, uint32_t depth)
{
  for (size_t at = start; at < end; at++) {
    char mark = self->code[at];
    if (mark == '(' || mark == '{') {
      size_t open = at;
      at = find_closing (self, open, end);
      if (mark == '{' && at < end && read_braces (self, start, open, at, depth))
        return at + 1;
    } else if (mark == ';' || (mark == ':' && is_class)) {
      g_autofree char *code = g_strndup (self->code + start, at - start);
      if (mark == ':' && !matches (code, IS_ACCESS_LABEL))
        continue;
      if (is_class ? !keeps_member (self, code) : !keeps_declaration (self, code))
        blank (self, start, at + 1);
      return at + 1;
    }
  }
  return end;
}

static void
remove_from_scope (Remover *self, size_t start, size_t end, gboolean is_class, uint32_t depth)
{
  while (start < end && depth < MAX_NESTING)
    start = read_declaration (self, start, end, is_class, depth);
}

char *
wg_host_code_remove (const char *source)
{
  size_t length = strlen (source);
  g_autofree char *code = g_strdup (source);
  g_autofree gboolean *is_directive = g_new0 (gboolean, length + 1);
  g_autoptr (GHashTable) device_words = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) host_types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) words = g_strsplit (DEVICE_WORDS, " ", -1);
  for (char **word = words; *word != NULL; word++)
    g_hash_table_add (device_words, g_strdup (*word));

  Remover self = { g_strdup (source), code, is_directive, device_words, host_types };
  find_code (&self);
  remove_from_scope (&self, 0, length, FALSE, 0);
  return self.text;
}

gboolean
wg_host_code_is_include (const char *line)
{
  return strstr (line, "include") != NULL &&
         matches (line, "^\\s*#\\s*include\\s*[<\"](?!" DEVICE_HEADERS ")");
}
