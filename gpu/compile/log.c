/* Reads the compiler's log. */
#include "gpu/compile/log.h"

#include "gpu/base/error.h"
#include "gpu/base/pack.h"

#include <glib/gi18n.h>

#define MAX_SHOWN_LINES 60
/* The made-up file in which NVRTC compiles a name expression. */
#define NAME_EXPRESSION_FILE "__nv_name_map"
#define DIAGNOSTIC "^(.+?)\\((\\d+)\\): (?:catastrophic )?(error|warning|note|remark)(?: #[\\w-]+)?: (.*)"

static gboolean
is_noise (const char *line)
{
  return g_regex_match_simple (
      "^(\\s*$|ptxas info|ptxas +\\.|\\s+\\d+ bytes stack frame|Remark: |Compilation terminated|"
      "\\d+ (catastrophic )?errors? detected)",
      line, 0, 0);
}

/* The log spells a path as the compiler was given it. */
static const char *
find_source_name (const GPtrArray *sources, const char *path)
{
  size_t folder_length = 0;
  const WgSourceFile *source = wg_source_files_identify (sources, path, &folder_length);
  return source != NULL && folder_length == 0 ? source->name : NULL;
}

char *
wg_log_translate (const char *log, const GPtrArray *sources)
{
  g_autoptr (GRegex) diagnostic = g_regex_new (DIAGNOSTIC, 0, 0, NULL);
  g_auto (GStrv) lines = g_strsplit (log, "\n", -1);
  GString *text = g_string_new (NULL);
  uint32_t n_shown = 0;
  gboolean is_hidden = FALSE;
  for (char **line = lines; *line != NULL && n_shown < MAX_SHOWN_LINES; line++) {
    g_auto (GStrv) parts = g_regex_split (diagnostic, *line, 0);
    const char *name = parts[0] == NULL || parts[1] == NULL ? NULL : find_source_name (sources, parts[1]);
    /* Warnings inside the toolkit's headers are nothing that the user can mend. Indented lines go on. */
    if (**line != ' ')
      is_hidden = name == NULL && g_path_is_absolute (*line) && strstr (*line, "): warning") != NULL;
    if (is_hidden || is_noise (*line))
      continue;
    g_string_append (text, n_shown++ == 0 ? "" : "\n");
    if (parts[1] == NULL)
      g_string_append (text, *line);
    else
      g_string_append_printf (text, "%s:%s: %s: %s", name != NULL ? name : parts[1], parts[2], parts[3],
                              parts[4]);
  }
  return g_string_free (text, FALSE);
}

/* The number that @pattern's group matches first in @text, or 0. */
static uint32_t
find_number (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (regex, text, 0, &match))
    return 0;
  g_autofree char *digits = g_match_info_fetch (match, 1);
  return (uint32_t) g_ascii_strtoull (digits, NULL, 0);
}

static const char *
find_next_step (const char *log, const WgExperiment *experiment)
{
  if (strstr (log, "host function") != NULL || strstr (log, "host variable") != NULL)
    return _ (
        "A kernel can use only what is marked __device__ or __constant__. Mark it so, or put host code under #ifndef __CUDACC_RTC__.");
  if (strstr (log, "open source file") != NULL && wg_file_is_internal (experiment->file))
    return _ (
        "A kernel that is built in or comes from a lesson can include only the lesson’s own files and the toolkit’s headers. Once it is saved as a file, it can include others.");
  if (strstr (log, "open source file") != NULL && wg_file_is_packed (experiment->file))
    return _ (
        "Here a kernel can include only the toolkit’s headers and the files that came with it. Name each in quotes, without a macro.");
  if (strstr (log, "open source file") != NULL)
    return _ (
        "A header in quotes is looked for beside the kernel, and must be a plain file. Of the host’s headers, only the common C ones can be included.");
  if (strstr (log, "unrecognized token") != NULL)
    return _ (
        "A character here is not part of C++, and may have come from a slide or a web page. Type it again.");
  if (strstr (log, "too much shared data") != NULL)
    return _ (
        "Shared arrays of a fixed size may take 48 KiB in all. Make them smaller, or use “extern __shared__” with shared= in the launch.");
  return NULL;
}

static WgLocation
find_first_error (const char *log, const GPtrArray *sources)
{
  g_autoptr (GRegex) diagnostic = g_regex_new (DIAGNOSTIC, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (diagnostic, log, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_auto (GStrv) parts = g_match_info_fetch_all (match);
    const char *name = find_source_name (sources, parts[1]);
    if (name != NULL && g_str_equal (parts[3], "error"))
      return wg_location_make (name, (uint32_t) g_ascii_strtoull (parts[2], NULL, 10));
  }
  return WG_NOWHERE;
}

void
wg_log_place_error (const char *log, const GPtrArray *sources, GError *error)
{
  WgLocation first = find_first_error (log, sources);
  if (first.line != 0 && error->domain == WG_ERROR)
    wg_error_set_place (error, first.file, first.line);
}

void
wg_log_set_error (const char *log, const GPtrArray *sources, const WgExperiment *experiment,
                  const char *instance, GError **error)
{
  const char *about_name = strstr (log, NAME_EXPRESSION_FILE);
  if (find_first_error (log, sources).line == 0 && about_name != NULL &&
      strstr (about_name, "error: ") != NULL) {
    const char *reason = strstr (about_name, "error: ") + strlen ("error: ");
    g_autofree char *first_line = g_strndup (reason, strcspn (reason, "\n"));
    /* A file that nvcc would take is not blamed for an instance that we chose. */
    gboolean was_asked = g_strcmp0 (instance, experiment->kernel) == 0;
    wg_set_error_at (error, was_asked ? WG_ERROR_COMPILE : WG_ERROR_HEADER, experiment->file_name,
                     experiment->launch_line, _ ("“%s” names no kernel of this file: %s."), instance,
                     first_line);
    return;
  }

  g_autofree char *translated = wg_log_translate (log, sources);
  g_autofree char *message = g_strjoin ("\n", translated, find_next_step (log, experiment), NULL);
  if (find_number ("^.+\\((\\d+)\\): ", log) == 0)
    wg_set_error_at (error, WG_ERROR_COMPILE, experiment->file_name, 0, "%s", message);
  else
    g_set_error_literal (error, WG_ERROR, WG_ERROR_COMPILE, message);
  if (error != NULL)
    wg_log_place_error (log, sources, *error);
}

void
wg_log_read_resources (const char *log, WgKernel *kernel)
{
  g_autofree char *heading = g_strdup_printf ("Compiling entry function '%s'", kernel->entry->name);
  const char *start = strstr (log, heading);
  const char *used = start == NULL ? NULL : strstr (start, ": Used ");
  if (used == NULL)
    return;

  g_autofree char *part = g_strndup (start, used - start + strcspn (used, "\n"));
  kernel->registers = find_number ("Used (\\d+) registers", part);
  kernel->barriers = find_number ("used (\\d+) barriers", part);
  kernel->static_shared_bytes = find_number ("(\\d+) bytes smem", part);
  kernel->spill_bytes = find_number ("(\\d+) bytes spill stores", part);
}

void
wg_log_read_stack_frames (const char *log, WgKernel *kernel)
{
  const GPtrArray *functions = kernel->reach->functions;
  kernel->stack_frames = g_array_new (FALSE, TRUE, sizeof (uint32_t));
  g_array_set_size (kernel->stack_frames, functions->len);

  for (guint i = 0; kernel->reach->may_recurse && i < functions->len; i++) {
    g_autofree char *name = g_regex_escape_string (((const WgPtxFunction *) functions->pdata[i])->name, -1);
    g_autofree char *pattern =
        g_strdup_printf ("Function properties for %s\\s.*?(\\d+) bytes stack frame", name);
    g_array_index (kernel->stack_frames, uint32_t, i) = find_number (pattern, log);
  }
}
