/* Puts an experiment's constants into its source, and gathers the headers that it includes. */
#include "gpu/compile/unit.h"

#include "gpu/base/cxx-text.h"
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/compile/device-only.h"
#include "gpu/compile/instance.h"
#include "gpu/compile/stand-ins.h"

#include <glib/gi18n.h>

#define MAX_HEADERS 256
#define SPACES " \t"
/* A cell that is copied from a notebook begins with a line such as %%writefile. */
#define NOTEBOOK_COMMAND "%%"

/* If @line is the preprocessor's @directive, what follows it. */
static const char *
skip_directive (const char *line, const char *directive)
{
  line += strspn (line, SPACES);
  if (*line != '#')
    return NULL;
  line += 1 + strspn (line + 1, SPACES);
  if (!g_str_has_prefix (line, directive))
    return NULL;
  line += strlen (directive);
  return line + strspn (line, SPACES);
}

/* A submission is told such a constant by its parameter, so a #define of that name is the student's own. */
static gboolean
is_left_to_submission (const WgExperiment *experiment, const WgConstant *constant)
{
  const char *header = experiment->settings.header_text;
  return constant->is_passed && header != NULL && !g_str_equal (header, experiment->source);
}

static const WgConstant *
find_defined_constant (const WgExperiment *experiment, const char *line)
{
  const char *name = skip_directive (line, "define");
  size_t length = name == NULL ? 0 : strspn (name, WG_NAME_CHARACTERS);
  for (uint32_t i = 0; length > 0 && name[length] != '(' && i < experiment->n_constants; i++) {
    const WgConstant *constant = &experiment->constants[i];
    if (strlen (constant->name) == length && strncmp (constant->name, name, length) == 0)
      return is_left_to_submission (experiment, constant) ? NULL : constant;
  }
  return NULL;
}

static void
append_definition (GString *text, const WgConstant *constant, const char *old_line)
{
  g_string_append_printf (
      text, constant->value < 0 ? "#define %s (%" G_GINT64_FORMAT ")" : "#define %s %" G_GINT64_FORMAT,
      constant->name, constant->value);
  /* A comment that goes on below must still be opened. */
  const char *comment = g_strrstr (old_line, "/*");
  const char *line_comment = strstr (old_line, "//");
  if (comment != NULL && strstr (comment, "*/") == NULL && (line_comment == NULL || line_comment > comment))
    g_string_append (text, " /*");
}

/* Every line keeps its number. */
static char *
replace_definitions (const WgExperiment *experiment, const char *source)
{
  g_autofree char *mended = wg_text_mend (source);
  GString *text = g_string_sized_new (strlen (mended));
  gboolean is_continued = FALSE;
  for (char *rest = mended; rest != NULL;) {
    const char *line = strsep (&rest, "\n");
    const WgConstant *constant = is_continued ? NULL : find_defined_constant (experiment, line);
    if (constant != NULL)
      append_definition (text, constant, line);
    else if (!is_continued && !g_str_has_prefix (line, NOTEBOOK_COMMAND))
      g_string_append (text, line);
    is_continued = (constant != NULL || is_continued) && g_str_has_suffix (line, "\\");
    g_string_append_c (text, '\n');
  }
  return g_string_free (text, FALSE);
}

/* If @line includes a header, its name, with a Windows path's backslashes turned round. @rest is what
 * follows. */
static char *
read_include (const char *line, gboolean *is_quoted, const char **rest)
{
  const char *start = skip_directive (line, "include");
  if (start == NULL || (*start != '"' && *start != '<'))
    return NULL;
  *is_quoted = *start == '"';
  const char *end = strchr (start + 1, *is_quoted ? '"' : '>');
  if (end == NULL)
    return NULL;
  *rest = end + 1;
  return g_strdelimit (g_strndup (start + 1, (size_t) (end - start - 1)), "\\", '/');
}

typedef struct {
  const WgExperiment *experiment;
  GHashTable *headers;
  GPtrArray *sources; /* so far */
} Gathering;

static char *prepare_text (Gathering *self, GError **error);

static GFile *
find_beside (GFile *file, const char *name)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autoptr (GFile) header = folder == NULL ? NULL : g_file_resolve_relative_path (folder, name);
  if (header == NULL || wg_file_query_type (header) != G_FILE_TYPE_REGULAR)
    return NULL;
  return g_steal_pointer (&header);
}

/* Labs keep their headers in a folder that their build names with -I. */
static GFile *
find_in_usual_folders (GFile *kernel, const char *name)
{
  static const char *const folders[] = {
    ".", "include", "inc", "common", "../include", "../inc", "../common"
  };
  GFile *header = NULL;
  for (size_t i = 0; i < (wg_file_is_internal (kernel) ? 1 : G_N_ELEMENTS (folders)) && header == NULL; i++) {
    g_autofree char *path = g_build_filename (folders[i], name, NULL);
    header = find_beside (kernel, i == 0 ? name : path);
  }
  return header;
}

/* NVRTC knows a header only by its name, which two folders may share. So each gets a number for a name, and a
 * #line gives messages its path. */
static char *
add_local_header (Gathering *self, GFile *header, GError **error)
{
  guint number = 1;
  while (number < self->sources->len &&
         !g_file_equal (((const WgSourceFile *) self->sources->pdata[number])->file, header))
    number++;
  g_autofree char *name = g_strdup_printf ("warpglass-local-%u.h", number);
  if (number < self->sources->len)
    return g_steal_pointer (&name);
  if (number > MAX_HEADERS) {
    wg_set_error_at (error, WG_ERROR_LIMIT, self->experiment->file_name, 0,
                     _ ("A kernel may include %d local headers."), MAX_HEADERS);
    return NULL;
  }

  g_autofree char *written = wg_text_load (header, WG_MAX_SOURCE_BYTES, error);
  if (written == NULL)
    return NULL;

  g_autoptr (GFile) folder = g_file_get_parent (self->experiment->file);
  g_autofree char *path = g_file_get_relative_path (folder, header);
  if (path == NULL)
    path = g_file_get_parse_name (header);
  wg_source_files_add (self->sources, header, g_strcanon (path, WG_NAME_CHARACTERS "-./", '_'), written);
  g_autofree char *text = prepare_text (self, error);
  if (text == NULL)
    return NULL;
  g_hash_table_insert (self->headers, g_strdup (name), g_strdup_printf ("#line 1 \"%s\"\n%s", path, text));
  return g_steal_pointer (&name);
}

/* A submission may name a header of the course's host code, and come without it. So that is only a warning,
 * which explains any errors that follow. */
static char *
add_missing_header (Gathering *self, const char *name, const WgSourceFile *includer, uint32_t line)
{
  char *own_name = g_strdup_printf ("warpglass-missing-%u.h", g_hash_table_size (self->headers));
  g_hash_table_insert (self->headers, g_strdup (own_name),
                       g_strdup_printf ("#if __has_include(<%s>)\n#include <%s>\n#else\n#line %u \"%s\"\n"
                                        "#warning \"%s\" is not among the files, and is left out\n#endif\n",
                                        name, name, line, includer->compiler_path, name));
  return own_name;
}

/* We read local headers ourselves, so that the cache sees them change and they may come in any encoding.
 * One that is not there is left to the compiler, which may have it, or may never reach the line. */
static gboolean
append_line (Gathering *self, const WgSourceFile *source, uint32_t number, const char *line, GString *text,
             GError **error)
{
  gboolean is_submission = self->experiment->settings.header_file != NULL;
  gboolean is_quoted = FALSE;
  const char *rest = NULL;
  g_autofree char *written_name = read_include (line, &is_quoted, &rest);
  g_autoptr (GFile) header =
      written_name != NULL && is_quoted ? find_beside (source->file, written_name) : NULL;
  /* A submission's build may have had -I, with which <...> finds its own headers too. */
  if (written_name != NULL && header == NULL && (is_quoted || is_submission))
    header = find_in_usual_folders (self->experiment->file, written_name);
  if (header == NULL &&
      (written_name == NULL || !is_quoted || !is_submission || strchr (written_name, '>') != NULL)) {
    g_string_append (text, line);
    return TRUE;
  }

  g_autofree char *name = header != NULL ? add_local_header (self, header, error)
                                         : add_missing_header (self, written_name, source, number);
  if (name != NULL)
    g_string_append_printf (text, "#include \"%s\"%s", name, rest);
  return name != NULL;
}

/* Of the source that was added last. */
static char *
prepare_text (Gathering *self, GError **error)
{
  const WgSourceFile *source = self->sources->pdata[self->sources->len - 1];
  g_autofree char *defined = replace_definitions (self->experiment, source->text);
  g_autoptr (GString) text = g_string_sized_new (strlen (defined));
  uint32_t number = 1;
  for (char *rest = defined; rest != NULL && *rest != '\0'; number++) {
    if (!append_line (self, source, number, strsep (&rest, "\n"), text, error))
      return NULL;
    g_string_append_c (text, '\n');
  }
  return g_string_free (g_steal_pointer (&text), FALSE);
}

/* All that the user wrote for the compiler, without comments and strings. */
static char *
join_code (const WgUnit *self, const WgExperiment *experiment)
{
  g_autofree char *options = g_strjoinv ("\n", experiment->options);
  GString *all = g_string_new (options);
  g_string_append_printf (all, "\n%s\n", self->instance != NULL ? self->instance : "");
  for (guint i = 0; i < self->sources->len; i++) {
    g_autofree char *code = wg_cxx_keep_code (((const WgSourceFile *) self->sources->pdata[i])->text);
    g_string_append (all, code);
  }
  return g_string_free (all, FALSE);
}

/* Returns whether there was any. A file that tests __CUDACC_RTC__ sees to this itself. */
static gboolean
remove_host_code (WgUnit *self, const WgExperiment *experiment)
{
  g_autofree char *code = wg_cxx_keep_code (experiment->source);
  if (strstr (code, "__CUDACC_RTC__") != NULL)
    return FALSE;

  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_ptr_array_add (texts, self->text);
  GHashTableIter headers;
  g_hash_table_iter_init (&headers, self->headers);
  for (void *text = NULL; g_hash_table_iter_next (&headers, NULL, &text);)
    g_ptr_array_add (texts, text);
  g_autofree char *options = g_strjoinv (" ", experiment->options);
  g_autofree char *wanted =
      g_strjoin (" ", options, self->instance != NULL ? self->instance : experiment->kernel, NULL);
  return wg_keep_only_device_code ((char *const *) texts->pdata, wanted, &self->calls_host_function);
}

/* The toolkit has these libraries, but NVRTC cannot read many of their headers. */
static const struct {
  const char *header_prefix;
  const char *use;
} libraries[] = {
  { "thrust/", "\\bthrust\\s*(::|;)" },
  { "cub/", "\\bcub\\s*(::|;)|\\bCUB_" },
  { "curand", "\\bcurand\\w*+(?!\\.h)" },
};

typedef struct {
  GHashTable *headers;
  gboolean is_used[G_N_ELEMENTS (libraries)]; /* by the code that has stayed */
} Includes;

static void
note_libraries (void *name G_GNUC_UNUSED, void *text, void *includes)
{
  g_autofree char *code = wg_cxx_keep_code (text);
  for (size_t i = 0; i < G_N_ELEMENTS (libraries); i++)
    ((Includes *) includes)->is_used[i] |= g_regex_match_simple (libraries[i].use, code, G_REGEX_RAW, 0);
}

/* The host code may have needed any header of the system's. So each #include <...> goes to one of ours, which
 * includes it only if NVRTC has it. Those of a library that no kernel uses are dropped. */
static gboolean
make_include_optional (const GMatchInfo *match, GString *text, void *data)
{
  const Includes *includes = data;
  g_autofree char *name = g_match_info_fetch (match, 1);
  for (size_t i = 0; i < G_N_ELEMENTS (libraries); i++) {
    if (!includes->is_used[i] && g_str_has_prefix (name, libraries[i].header_prefix))
      return FALSE;
  }
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_MD5, name, -1);
  char *own_name = g_strdup_printf ("warpglass-optional-%s.h", hash);
  g_string_append_printf (text, "#include \"%s\"", own_name);
  g_hash_table_insert (includes->headers, own_name,
                       g_strdup_printf ("#if __has_include(<%s>)\n#include <%s>\n#endif\n", name, name));
  return FALSE;
}

static void
make_includes_optional (WgUnit *self)
{
  g_autoptr (GRegex) include =
      g_regex_new ("^[ \\t]*#[ \\t]*include[ \\t]*<([^>\\n]+)>", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GHashTable) old_headers = self->headers;
  g_autofree char *old_text = self->text;
  self->headers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  Includes includes = { self->headers };
  note_libraries (NULL, old_text, &includes);
  g_hash_table_foreach (old_headers, note_libraries, &includes);
  self->text = g_regex_replace_eval (include, old_text, -1, 0, 0, make_include_optional, &includes, NULL);

  GHashTableIter headers;
  g_hash_table_iter_init (&headers, old_headers);
  for (void *name = NULL, *text = NULL; g_hash_table_iter_next (&headers, &name, &text);)
    g_hash_table_insert (
        self->headers, g_strdup (name),
        g_regex_replace_eval (include, text, -1, 0, 0, make_include_optional, &includes, NULL));
}

WgUnit *
wg_unit_prepare (const WgExperiment *experiment, GError **error)
{
  g_autoptr (WgUnit) self = g_new0 (WgUnit, 1);
  g_autofree char *name = g_strconcat (experiment->name, ".cu", NULL);
  /* NVRTC would take the name for an option. */
  if (name[0] == '-')
    name[0] = '_';
  self->sources = wg_source_files_new ();
  wg_source_files_add (self->sources, experiment->file, g_strcanon (name, WG_NAME_CHARACTERS "-.", '_'),
                       experiment->source);
  self->headers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  Gathering gathering = { experiment, self->headers, self->sources };
  self->text = prepare_text (&gathering, error);
  if (self->text == NULL)
    return NULL;
  self->instance = wg_instance_choose (experiment, self->text);
  if (remove_host_code (self, experiment) || experiment->settings.header_file != NULL)
    make_includes_optional (self);
  g_autofree char *code = join_code (self, experiment);
  wg_stand_ins_add (self->headers, code);
  return g_steal_pointer (&self);
}

void
wg_unit_free (WgUnit *self)
{
  g_ptr_array_unref (self->sources);
  g_free (self->text);
  g_free (self->instance);
  g_hash_table_unref (self->headers);
  g_free (self);
}
