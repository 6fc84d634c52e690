/* Tells the user's files from the others by where they lie. */
#include "gpu/programs/building/sources.h"

#include "gpu/base/text.h"
#include "gpu/formats/experiment.h"
#include "gpu/programs/building/runtime-folder.h"

#include <stdlib.h>

static gboolean
lies_in (const char *real_path, const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *real = realpath (path, NULL);
  return real != NULL && g_str_has_prefix (real_path, real) && real_path[strlen (real)] == '/';
}

gboolean
wg_path_is_foreign (const char *path, const char *runtime_folder)
{
  static const char *const places[] = { WG_RUNTIME_TOOLKIT "/include", WG_RUNTIME_TOOLKIT "/targets",
                                        WG_RUNTIME_TOOLKIT "/lib",     WG_RUNTIME_TOOLKIT "/lib64",
                                        WG_RUNTIME_TOOLKIT "/bin",     ".." };
  g_autofree char *real = realpath (path, NULL);
  for (size_t i = 0; real != NULL && i < G_N_ELEMENTS (places); i++) {
    if (lies_in (real, runtime_folder, places[i]))
      return TRUE;
  }
  return real == NULL ||
         g_regex_match_simple ("^(/usr(/local)?)?/(include|lib(64)?)/|/(include/c\\+\\+|lib/gcc|sysroot)/|"
                               "/include/(cccl|crt)/|\\.(cudafe1\\.\\w+(\\.c)?|fatbin\\.c|reg\\.c)$",
                               real, G_REGEX_RAW, 0);
}

void
wg_sources_add_users_file (GPtrArray *sources, const char *path, const char *runtime_folder)
{
  if (wg_source_files_identify (sources, path, NULL) != NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR) ||
      wg_path_is_foreign (path, runtime_folder))
    return;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *text = wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL);
  wg_source_files_add (sources, file, path, text != NULL ? text : "");
}
