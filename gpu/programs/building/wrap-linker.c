/* Runs a project's link with the stand-in runtime in place of NVIDIA's libraries. */
#include "gpu/programs/building/wrappers.h"

#include "gpu/base/text.h"
#include "gpu/programs/building/lacking.h"
#include "gpu/programs/building/runtime-folder.h"
#include "gpu/programs/building/tool.h"

#include <stdio.h>

static gboolean
names_nvidias_library (const char *word)
{
  g_autofree char *name = g_str_has_prefix (word, "-l") && word[2] != ':'
                              ? g_strdup (word + strlen ("-l"))
                              : wg_text_find_match (word, "(?:^|/|:)lib([^/.]+)\\.(?:a|so[.\\d]*)$");
  return name != NULL && wg_library_is_nvidias (name);
}

/* "@FILE" stands for the words in that file. GCC hands the libraries on so if it was given any such file
 * itself, as it is by CMake. */
static GPtrArray *
expand_response_files (const char *const *command)
{
  GPtrArray *words = wg_words_new ();
  for (const char *const *word = command; *word != NULL; word++) {
    g_autofree char *text = NULL;
    g_auto (GStrv) held = NULL;
    if (**word == '@' && g_file_get_contents (*word + 1, &text, NULL, NULL) &&
        g_shell_parse_argv (text, NULL, &held, NULL))
      wg_words_add_all (words, (const char *const *) held);
    else
      wg_words_add (words, *word, NULL);
  }
  return words;
}

/* NULL if the link has nothing to do with CUDA. Symbols are kept, for the lines of host code. */
static GPtrArray *
rewrite (const char *const *command, const char *runtime_folder)
{
  g_autoptr (GPtrArray) words = wg_words_new ();
  gboolean has_cuda = FALSE;
  for (const char *const *word = command; *word != NULL; word++) {
    if (g_str_equal (*word, "-r"))
      return NULL;
    gboolean is_apart = g_str_equal (*word, "-l") && word[1] != NULL && wg_library_is_nvidias (word[1]);
    gboolean is_nvidias = is_apart || names_nvidias_library (*word);
    has_cuda |= is_nvidias;
    if (!is_nvidias &&
        !g_strv_contains ((const char *[]){ "-s", "-S", "--strip-all", "--strip-debug", NULL }, *word))
      wg_words_add (words, *word, NULL);
    word += is_apart;
  }

  g_autofree char *runtime = g_build_filename (runtime_folder, WG_RUNTIME_LIBRARY, NULL);
  g_ptr_array_add (words, g_strconcat ("-L", runtime_folder, "/" WG_RUNTIME_WHEEL_LIBRARIES, NULL));
  wg_words_add (words, "-Bdynamic", "--no-as-needed", runtime, "-rpath", runtime_folder, NULL);
  return has_cuda ? g_steal_pointer (&words) : NULL;
}

/* @log gets what it says. Its words are read, so they are not translated. */
static int
try_link (const GPtrArray *command, char **log, GError **error)
{
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "LC_ALL", "C", TRUE);
  int status = 0;
  if (!g_spawn_sync (NULL, (char **) command->pdata, environment, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL,
                     NULL, log, &status, error))
    return -1;
  return !g_spawn_check_wait_status (status, NULL);
}

/* A call that we lack does not fail the build, whose other programs may do without it. The program that has
 * it is refused when it is run. */
int
wg_wrap_linker (const char *const *command, const char *runtime_folder, GError **error)
{
  g_autoptr (GPtrArray) expanded = expand_response_files (command);
  g_autoptr (GPtrArray) words = rewrite ((const char *const *) expanded->pdata, runtime_folder);
  if (words == NULL) {
    words = wg_words_new ();
    wg_words_add_all (words, command);
    return wg_tool_run (&(WgToolPlace){ 0 }, words, "", error);
  }

  g_autofree char *log = NULL;
  int status = try_link (words, &log, error);
  g_autoptr (GPtrArray) lacking = wg_link_log_list_undefined (status > 0 ? log : "", TRUE);
  if (lacking->len == 0) {
    fputs (log != NULL ? log : "", stderr);
    return status;
  }

  g_autofree char *sentence = wg_describe_lacking_calls (lacking);
  g_printerr ("warpglass: %s\n", sentence);
  for (guint i = 0; i < lacking->len; i++)
    wg_words_add (words, "--ignore-unresolved-symbol", lacking->pdata[i], "--export-dynamic-symbol",
                  lacking->pdata[i], NULL);
  return wg_tool_run (&(WgToolPlace){ 0 }, words, "", error);
}
