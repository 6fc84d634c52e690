/* Runs nvcc in a folder of the cache, on copies of the sources. */
#include "gpu/programs/building/recipe.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/compile/log.h"
#include "gpu/programs/building/cache.h"
#include "gpu/programs/building/includes.h"
#include "gpu/programs/building/lacking.h"
#include "gpu/programs/building/object.h"
#include "gpu/programs/building/runtime-folder.h"
#include "gpu/programs/building/sources.h"

#include <glib/gi18n.h>

/* The linker's words for code that has, or has not, to be relocatable. */
#define WANTS_OTHER_LINKING "requires separate compilation|[Mm]ultiple definition"

typedef struct {
  const char *nvcc;
  const WgBuild *build;
  GCancellable *cancellable;
  GPtrArray *sources; /* of WgSourceFile: those to compile, and later their headers */
  guint n_compiled;
  GPtrArray *options;   /* for each compilation */
  GPtrArray *libraries; /* for the link */
  GString *log;
} Recipe;

static void
clear_recipe (Recipe *self)
{
  g_ptr_array_unref (self->options);
  g_ptr_array_unref (self->libraries);
  g_string_free (self->log, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recipe, clear_recipe)

static const WgSourceFile *
get_source (const Recipe *self, guint index)
{
  return self->sources->pdata[index];
}

/* Any ending but those of C and C++ is taken for CUDA. */
static const char *
find_ending (const Recipe *self, guint index)
{
  const char *name = get_source (self, index)->name;
  if (self->n_compiled > 1 && g_regex_match_simple ("\\.(cpp|cc|cxx|C)$", name, 0, 0))
    return ".cpp";
  return self->n_compiled > 1 && g_str_has_suffix (name, ".c") ? ".c" : ".cu";
}

/* The preprocessor's output names each header as it enters it. */
static void
list_inputs (const char *folder, GString *inputs)
{
  g_autoptr (GRegex) entry = g_regex_new ("^# 1 \"(/.*)\" 1$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  for (const char *name = NULL; files != NULL && (name = g_dir_read_name (files)) != NULL;) {
    g_autofree char *text = g_str_has_suffix (name, ".ii") || g_str_has_suffix (name, ".i")
                                ? wg_folder_read (folder, name, NULL)
                                : NULL;
    g_autoptr (GMatchInfo) match = NULL;
    for (g_regex_match (entry, text != NULL ? text : "", 0, &match); g_match_info_matches (match);
         g_match_info_next (match, NULL)) {
      g_autofree char *quoted = g_match_info_fetch (match, 1);
      g_autofree char *path = g_strcompress (quoted);
      g_autofree char *stamp = wg_file_stamp (path);
      if (!g_str_has_prefix (path, folder))
        g_string_append_printf (inputs, "%s\n", stamp);
    }
  }
}

static gboolean
are_unchanged (const char *inputs)
{
  g_auto (GStrv) lines = g_strsplit (inputs, "\n", -1);
  for (char **line = lines; *line != NULL && strchr (*line, ' ') != NULL; line++) {
    g_autofree char *stamp = wg_file_stamp (strchr (*line, ' ') + 1);
    if (!g_str_equal (stamp, *line))
      return FALSE;
  }
  return TRUE;
}

static void
add_headers (const Recipe *self, const char *inputs)
{
  g_auto (GStrv) lines = g_strsplit (inputs, "\n", -1);
  for (char **line = lines; *line != NULL && strchr (*line, ' ') != NULL; line++)
    wg_sources_add_users_file (self->sources, strchr (*line, ' ') + 1, self->build->runtime_folder);
}

/* A source's own folder serves only #include "…": it often holds built programs, and one called "vector" must
 * not be taken for the header. The option goes into a file of gcc's, where a backslash escapes. */
static gboolean
write_source (const Recipe *self, guint index, const char *folder, const char *name, GError **error)
{
  const WgSourceFile *source = get_source (self, index);
  g_autoptr (GFile) parent = g_file_get_parent (source->file);
  const char *path = parent != NULL && g_file_peek_path (parent) != NULL ? g_file_peek_path (parent) : ".";
  g_autoptr (GString) option = g_string_new ("-iquote");
  for (const char *at = path; *at != '\0'; at++)
    g_string_append_printf (option, "\\%c", *at);
  g_autofree char *text = g_strdup_printf ("#line 1 \"%s\"\n%s\n", source->compiler_path, source->text);
  return wg_folder_write (folder, "quoted-folder", option->str, error) &&
         wg_folder_write (folder, name, text, error);
}

/* nvcc hands its arguments to a shell, so folders with any name are given to the preprocessor in CPATH. */
static char *
list_include_folders (const Recipe *self)
{
  GString *path = g_string_new (NULL);
  for (guint i = 0; i < self->options->len; i++) {
    if (g_str_has_prefix (self->options->pdata[i], "-I"))
      g_string_append_printf (path, "%s:", (const char *) self->options->pdata[i] + strlen ("-I"));
  }
  return g_string_free (g_string_append (path, g_getenv ("CPATH") != NULL ? g_getenv ("CPATH") : "."), FALSE);
}

/* The assembler runs once, for the whole program; but the device linker wants machine code. */
static GPtrArray *
begin_command (const Recipe *self, gboolean is_relocatable)
{
  GPtrArray *command = wg_words_new ();
  wg_words_add (command, self->nvcc, "--extended-lambda", "--expt-relaxed-constexpr",
                "-Wno-deprecated-gpu-targets", "-Iruntime/" WG_RUNTIME_HEADERS,
                "-Xcompiler=-pthread,@quoted-folder", NULL);
  g_ptr_array_add (command, g_strdup_printf ("-arch=%s_%u", is_relocatable ? "sm" : "compute",
                                             self->build->code.architecture));
  for (guint i = 0; i < self->options->len; i++) {
    if (!g_str_has_prefix (self->options->pdata[i], "-I"))
      wg_words_add (command, self->options->pdata[i], NULL);
  }
  return command;
}

static int
keep_log (Recipe *self, const WgToolPlace *place, int status)
{
  g_autofree char *raw = wg_folder_read (place->folder, "log", NULL);
  g_autofree char *log = g_utf8_make_valid (raw != NULL ? raw : "", -1);
  g_string_append (self->log, log);
  return status;
}

static int
compile (Recipe *self, const WgToolPlace *place, guint index, gboolean is_relocatable, GError **error)
{
  g_autofree char *name = g_strdup_printf ("program-%u%s", index, find_ending (self, index));
  g_autofree char *object = g_strdup_printf ("program-%u.o", index);
  g_autoptr (GPtrArray) command = begin_command (self, is_relocatable);
  if (!write_source (self, index, place->folder, name, error))
    return -1;
  if (!g_str_has_suffix (name, ".cu")) {
    wg_words_add (command, "-g", "-Xcompiler=-save-temps", "-c", name, "-o", object, NULL);
    return keep_log (self, place, wg_tool_run (place, command, "log", error));
  }

  WgObjectRecipe recipe = { command, NULL, name, object, ".", is_relocatable };
  for (guint i = 0; i < command->len; i++) {
    const char *word = command->pdata[i];
    recipe.is_debug |= g_str_equal (word, "-G");
    if (g_regex_match_simple ("^--?maxrregcount=", word, 0, 0))
      recipe.max_registers = (uint32_t) g_ascii_strtoull (strchr (word, '=') + 1, NULL, 10);
  }
  return keep_log (self, place, wg_object_compile (place, &recipe, "log", error));
}

/* In the runtime's folder, "cudart" is ours. */
static int
compile_and_link (Recipe *self, const WgToolPlace *place, gboolean is_relocatable, GError **error)
{
  g_autoptr (GPtrArray) link = begin_command (self, is_relocatable);
  wg_words_add (link, "-cudart=shared", "-Lruntime", "-Lruntime/" WG_RUNTIME_WHEEL_LIBRARIES, "-o", "program",
                is_relocatable ? NULL : "-nodlink", NULL);
  g_string_truncate (self->log, 0);
  for (guint i = 0; i < self->n_compiled; i++) {
    int status = compile (self, place, i, is_relocatable, error);
    if (status != 0)
      return status;
    g_ptr_array_add (link, g_strdup_printf ("program-%u.o", i));
  }
  wg_words_add_all (link, (const char *const *) self->libraries->pdata);
  wg_words_add (link, "-ldl", "-Xlinker", "--no-as-needed,runtime/" WG_RUNTIME_LIBRARY, NULL);
  return keep_log (self, place, wg_tool_run (place, link, "log", error));
}

static char *
explain_header (const char *header)
{
  g_autofree char *library = wg_text_find_match (header, "^(cublas|curand)");
  if (library != NULL)
    return g_strdup_printf (
        _ ("The header “%s” was not found. It belongs to NVIDIA’s package nvidia-%s, which this CUDA lacks; the manual’s page on whole programs says how to add it."),
        header, library);
  if (g_regex_match_simple ("^(cufft|cusparse|cusolver|cudnn|nccl|npp|nvjpeg)", header, 0, 0))
    return g_strdup_printf (
        _ ("The program includes “%s”, and Warpglass does not have that library. As it is, it runs only on a GPU, built without Warpglass."),
        header);
  return g_strdup_printf (
      _ ("The header “%s” was not found. Put it beside the program, or give its folder with -I."), header);
}

static void
explain_failure (const Recipe *self, GError **error)
{
  const char *log = self->log->str;
  const char *name = get_source (self, 0)->compiler_path;
  g_autofree char *header = wg_text_find_match (log, "fatal error: (.+): No such file");
  g_autoptr (GPtrArray) calls = wg_link_log_list_undefined (log, TRUE);
  g_autoptr (GPtrArray) others = wg_link_log_list_undefined (log, FALSE);
  g_autofree char *text = wg_log_translate (log, self->sources);
  g_autofree char *reason = header != NULL    ? explain_header (header)
                            : calls->len > 0  ? wg_describe_lacking_calls (calls)
                            : others->len > 0 ? g_strjoinv (", ", (char **) others->pdata)
                                              : NULL;
  if (header != NULL || calls->len > 0)
    wg_set_error_at (error, header != NULL ? WG_ERROR_COMPILE : WG_ERROR_UNSUPPORTED, name, 0, "%s", reason);
  else if (others->len > 0)
    wg_set_error_at (
        error, WG_ERROR_COMPILE, name, 0,
        _ ("The program needs %s, which it does not define. Name all its source files and libraries, as in “warpglass exec main.cu more.cpp -l z”."),
        reason);
  else if (strstr (text, "texture is not a template") != NULL)
    wg_set_error_at (
        error, WG_ERROR_UNSUPPORTED, name, 0,
        _ ("The program uses texture references, as in “texture<float, 2> image”, which CUDA 12 removed. Make a cudaTextureObject_t with cudaCreateTextureObject, and pass it to the kernel."));
  else if (strstr (text, ": error: ") != NULL)
    g_set_error_literal (error, WG_ERROR, WG_ERROR_COMPILE, text);
  else
    wg_set_error_at (error, WG_ERROR_COMPILE, name, 0, _ ("nvcc could not build the program:\n%s"), text);

  if (error != NULL)
    wg_log_place_error (log, self->sources, *error);
}

/* Several CUDA files may use each other's device code, and one mostly stands alone. If that guess is wrong,
 * the compiler says so. */
static gboolean
fill (const char *folder, void *recipe, GError **error)
{
  Recipe *self = recipe;
  g_autofree char *include_path = list_include_folders (self);
  WgToolPlace place = { folder, include_path, self->cancellable };
  guint n_cuda_files = 0;
  for (guint i = 0; i < self->n_compiled; i++) {
    const WgSourceFile *source = get_source (self, i);
    n_cuda_files += g_str_equal (find_ending (self, i), ".cu");
    if (!wg_check_includes (source->file, source->compiler_path, source->text, self->options, error))
      return FALSE;
  }
  if (!wg_folder_link (folder, "runtime", self->build->runtime_folder, error))
    return FALSE;

  int status = compile_and_link (self, &place, n_cuda_files > 1, error);
  if (status > 0 && g_regex_match_simple (WANTS_OTHER_LINKING, self->log->str, 0, 0))
    status = compile_and_link (self, &place, n_cuda_files <= 1, error);
  g_autoptr (GString) inputs = g_string_new (NULL);
  list_inputs (folder, inputs);
  if (status > 0) {
    add_headers (self, inputs->str);
    explain_failure (self, error);
  }
  if (status != 0)
    return FALSE;
  wg_folder_clear (folder, (const char *[]){ "program", NULL });
  return wg_folder_write (folder, "log", self->log->str, error) &&
         wg_folder_write (folder, "inputs", inputs->str, error);
}

static void
add_source (Recipe *self, GFile *file, const char *text)
{
  g_autofree char *name = g_strdelimit (wg_file_describe (file), "\"\\\n", '_');
  wg_source_files_add (self->sources, file, name, text);
  self->n_compiled++;
  if (strstr (text, "omp.h") != NULL)
    wg_words_add (self->options, "-Xcompiler=-fopenmp", NULL);
}

static void
add_option (Recipe *self, const char *option)
{
  gboolean is_for_link = g_str_has_prefix (option, "-l") || g_str_has_prefix (option, "-L");
  if (g_str_has_prefix (option, "-I") || g_str_has_prefix (option, "-L")) {
    g_autofree char *folder = g_canonicalize_filename (option + strlen ("-I"), NULL);
    g_ptr_array_add (is_for_link ? self->libraries : self->options,
                     g_strdup_printf ("%.2s%s", option, folder));
  } else if (!is_for_link || !wg_library_is_nvidias (option + strlen ("-l"))) {
    wg_words_add (is_for_link && !g_str_equal (option, "-lineinfo") ? self->libraries : self->options, option,
                  NULL);
  }
}

static char *
name_folder (const Recipe *self)
{
  g_autoptr (GString) key = g_string_new (NULL);
  g_string_printf (key, "%s %u\n", self->build->runtime_folder, self->build->code.architecture);
  for (guint i = 0; i < self->n_compiled; i++) {
    g_autofree char *uri = g_file_get_uri (get_source (self, i)->file);
    g_string_append_printf (key, "%s\n%s\n%s\n", uri, get_source (self, i)->compiler_path,
                            get_source (self, i)->text);
  }
  for (guint i = 0; i < self->options->len; i++)
    g_string_append_printf (key, "%s\n", (const char *) self->options->pdata[i]);
  /* A library of the user's may have changed, which nothing here would show. */
  for (guint i = 0; i < self->libraries->len; i++) {
    const char *word = self->libraries->pdata[i];
    g_string_append_printf (key, "%s %u\n", word, g_str_has_prefix (word, "-L") ? g_random_int () : 0);
  }
  return wg_cache_name_folder ("programs", key->str);
}

gboolean
wg_recipe_build (WgBuild *build, const WgBuildInputs *inputs, const char *nvcc, GPtrArray *sources,
                 GCancellable *cancellable, GError **error)
{
  g_auto (Recipe)
      self = { nvcc, build, cancellable, sources, 0, wg_words_new (), wg_words_new (), g_string_new (NULL) };
  add_source (&self, inputs->file, inputs->source);
  for (const char *const *path = inputs->more_sources; path != NULL && *path != NULL; path++) {
    g_autoptr (GFile) file = g_file_new_for_path (*path);
    g_autofree char *text = wg_text_load (file, WG_MAX_SOURCE_BYTES, error);
    if (text == NULL)
      return FALSE;
    add_source (&self, file, text);
  }
  for (const char *const *option = inputs->options; option != NULL && *option != NULL; option++)
    add_option (&self, *option);

  g_autofree char *folder = name_folder (&self);
  g_autofree char *earlier = wg_folder_read (folder, "inputs", NULL);
  build->executable = g_build_filename (folder, "program", NULL);
  if (earlier == NULL || !are_unchanged (earlier) || !g_file_test (build->executable, G_FILE_TEST_EXISTS))
    wg_folder_clear (folder, NULL);
  if (!wg_cache_use (folder) && !wg_cache_fill (folder, fill, &self, error))
    return FALSE;

  g_autofree char *used = wg_folder_read (folder, "inputs", NULL);
  g_autofree char *log = wg_folder_read (folder, "log", NULL);
  add_headers (&self, used != NULL ? used : "");
  build->warnings = wg_log_translate (log != NULL ? log : "", sources);
  return TRUE;
}
