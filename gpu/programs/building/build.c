/* Takes an executable and its own libraries apart: their device code, their sources, and the calls they need.
 */
#include "gpu/programs/building/build.h"

#include "gpu/base/cxx-text.h"
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/compile/nvrtc.h"
#include "gpu/compile/toolkit.h"
#include "gpu/programs/building/binary.h"
#include "gpu/programs/building/device-code.h"
#include "gpu/programs/building/lacking.h"
#include "gpu/programs/building/object.h"
#include "gpu/programs/building/recipe.h"
#include "gpu/programs/building/runtime-folder.h"
#include "gpu/programs/building/sources.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
  WgBuild *build;
  char *name; /* what messages call the program */
  GPtrArray *sources;
  GPtrArray *binaries; /* the executable, and its libraries that are the user's */
  GArray *codes;       /* of WgObjectCode, in those */
  time_t built_s;      /* when the latest of them was */
} Loading;

static void
clear_loading (Loading *self)
{
  g_free (self->name);
  g_ptr_array_unref (self->sources);
  g_array_unref (self->codes);
  g_ptr_array_unref (self->binaries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loading, clear_loading)

gboolean
wg_source_is_program (const char *source)
{
  if (strstr (source, "main") == NULL || strstr (source, "__CUDACC_RTC__") != NULL)
    return FALSE;
  g_autofree char *code = wg_cxx_keep_code (source);
  return g_regex_match_simple ("(^|\\b(int|void|auto)\\s+)main\\s*\\(", code, G_REGEX_RAW | G_REGEX_MULTILINE,
                               0);
}

gboolean
wg_file_is_executable (GFile *file)
{
  const char *path = g_file_peek_path (file);
  g_autoptr (WgBinary) binary =
      path != NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR) ? wg_binary_open (path) : NULL;
  return binary != NULL;
}

char *
wg_build_list_library_folders (const WgBuild *self)
{
  const char *given = g_getenv ("LD_LIBRARY_PATH");
  g_autofree char *own = g_path_get_dirname (self->executable);
  g_autofree char *toolkit = wg_toolkit_find_library_folder ();
  return g_strjoin (":", given != NULL && given[0] != '\0' ? given : own, own, toolkit, NULL);
}

static time_t
find_change_s (const char *path)
{
  GStatBuf status = { 0 };
  return path != NULL && g_stat (path, &status) == 0 ? status.st_mtime : 0;
}

static gboolean
refuse_as_foreign (const Loading *self, GError **error)
{
  wg_set_error_at (
      error, WG_ERROR_USAGE, self->name, 0,
      _ ("This program was built without Warpglass. Build it again from scratch with “warpglass build --” before your command, as in “warpglass build -- make -B”."));
  return FALSE;
}

static gboolean
add_binary (Loading *self, const char *path, GError **error)
{
  WgBinary *binary = wg_binary_open (path);
  if (binary == NULL)
    return refuse_as_foreign (self, error);
  g_ptr_array_add (self->binaries, binary);
  self->built_s = MAX (self->built_s, find_change_s (path));

  size_t bytes = 0;
  const char *section = wg_binary_find_section (binary, WG_CODE_SECTION, &bytes);
  return section == NULL || wg_object_read_codes (section, bytes, self->codes) ||
         refuse_as_foreign (self, error);
}

/* ldd says where each library is, in lines such as "libm.so.6 => /lib/libm.so.6 (0x7f00)". */
static gboolean
open_binaries (Loading *self, GError **error)
{
  g_autofree char *folders = wg_build_list_library_folders (self->build);
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "LD_LIBRARY_PATH", folders, TRUE);
  g_autofree char *list = NULL;
  if (!add_binary (self, self->build->executable, error) ||
      !g_spawn_sync (NULL, (char *[]){ "ldd", self->build->executable, NULL }, environment,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &list, NULL, NULL, error))
    return FALSE;
  if (strstr (list, WG_RUNTIME_LIBRARY) == NULL)
    return refuse_as_foreign (self, error);

  g_auto (GStrv) lines = g_strsplit (list, "\n", -1);
  for (char **line = lines; *line != NULL; line++) {
    g_autofree char *path = wg_text_find_match (*line, "^\\t(?:.* => )?(.*/.*) \\(0x");
    g_autofree char *missing = wg_text_find_match (*line, "^\\t(.*) => not found");
    if (missing != NULL && !g_str_equal (missing, WG_RUNTIME_LIBRARY)) {
      wg_set_error_at (error, WG_ERROR_USAGE, self->name, 0,
                       _ ("Its library %s was not found. Name the folder that holds it in LD_LIBRARY_PATH."),
                       missing);
      return FALSE;
    }
    if (path != NULL && !g_str_has_suffix (path, WG_RUNTIME_LIBRARY) &&
        !wg_path_is_foreign (path, self->build->runtime_folder) && !add_binary (self, path, error))
      return FALSE;
  }
  return TRUE;
}

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static gboolean
check_calls (const Loading *self, GError **error)
{
  g_autoptr (GHashTable) offered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) needed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *path = g_build_filename (self->build->runtime_folder, WG_RUNTIME_LIBRARY, NULL);
  g_autoptr (WgBinary) runtime = wg_binary_open (path);
  if (runtime != NULL)
    wg_binary_list_symbols (runtime, offered, needed);
  for (guint i = 0; i < self->binaries->len; i++)
    wg_binary_list_symbols (self->binaries->pdata[i], offered, needed);
  self->build->registers_memory = g_hash_table_contains (needed, "cudaHostRegister");

  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();
  GHashTableIter names;
  g_hash_table_iter_init (&names, needed);
  for (void *name = NULL; g_hash_table_iter_next (&names, &name, NULL);) {
    if (!g_hash_table_contains (offered, name) && wg_call_is_nvidias (name))
      g_ptr_array_add (lacking, name);
  }
  if (lacking->len == 0)
    return TRUE;
  g_ptr_array_sort (lacking, compare_names);
  g_autofree char *sentence = wg_describe_lacking_calls (lacking);
  wg_set_error_at (error, WG_ERROR_UNSUPPORTED, self->name, 0, "%s", sentence);
  return FALSE;
}

static void
find_sources (Loading *self, GFile *executable)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < self->binaries->len; i++)
    wg_binary_list_sources (self->binaries->pdata[i], paths);
  for (guint i = 0; i < self->codes->len; i++) {
    const WgPtxUnit *unit = &g_array_index (self->codes, WgObjectCode, i).ptx;
    wg_ptx_list_files (unit->debug_text != NULL ? unit->debug_text : unit->text, paths);
  }
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < paths->len; i++) {
    if (g_hash_table_add (seen, paths->pdata[i]))
      wg_sources_add_users_file (self->sources, paths->pdata[i], self->build->runtime_folder);
  }
  if (self->sources->len == 0)
    wg_source_files_add (self->sources, executable, self->build->executable, "");
}

/* Findings would name lines that have moved, about code that may have been mended. */
static char *
warn_of_changes (const Loading *self)
{
  for (guint i = 0; i < self->sources->len; i++) {
    const WgSourceFile *source = self->sources->pdata[i];
    if (find_change_s (g_file_peek_path (source->file)) > self->built_s)
      return g_strdup_printf (
          _ ("%s: warning: This file has changed since the program was built. Build it again."),
          source->name);
  }
  return g_strdup ("");
}

WgBuild *
wg_build_new (const WgBuildInputs *inputs, const WgDevice *device, GCancellable *cancellable, GError **error)
{
  g_autoptr (WgBuild) self = g_new0 (WgBuild, 1);
  g_autofree char *nvcc = wg_tool_find_nvcc (error);
  self->fingerprints = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  self->targets = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  self->code.architecture = wg_nvrtc_nearest_architecture (device->compute_capability);
  self->runtime_folder = nvcc == NULL ? NULL : wg_runtime_folder_get (nvcc, cancellable, error);
  if (self->runtime_folder == NULL)
    return NULL;

  g_auto (Loading) loading = { self, wg_file_describe (inputs->file), wg_source_files_new (),
                               g_ptr_array_new_with_free_func ((GDestroyNotify) wg_binary_free),
                               g_array_new (FALSE, FALSE, sizeof (WgObjectCode)) };
  if (inputs->source == NULL)
    self->executable = g_file_get_path (inputs->file);
  else if (!wg_recipe_build (self, inputs, nvcc, loading.sources, cancellable, error))
    return NULL;
  if (!open_binaries (&loading, error) || !check_calls (&loading, error))
    return NULL;
  if (inputs->source == NULL) {
    find_sources (&loading, inputs->file);
    self->warnings = warn_of_changes (&loading);
  }
  return wg_build_link_device_code (self, loading.codes, loading.sources, nvcc, cancellable, error)
             ? g_steal_pointer (&self)
             : NULL;
}

char *
wg_build_find_symbol (const WgBuild *self, const char *runtime_name)
{
  char *colon = NULL;
  uint64_t fingerprint = g_ascii_strtoull (runtime_name, &colon, 10);
  if (*colon != ':')
    return NULL;
  /* Relocatable files are registered all together, under none. */
  if (fingerprint == 0)
    return g_strdup (colon + 1);

  for (guint unit = 0; unit < self->fingerprints->len; unit++) {
    if (g_array_index (self->fingerprints, uint64_t, unit) != fingerprint)
      continue;
    g_autofree char *marked = g_strdup_printf ("%s" WG_PTX_UNIT_MARK "%u", colon + 1, unit);
    return g_strdup (g_hash_table_contains (self->marked, marked) ? marked : colon + 1);
  }
  return NULL;
}

uint32_t
wg_build_find_target (const WgBuild *self, const char *runtime_name)
{
  uint64_t fingerprint = g_ascii_strtoull (runtime_name, NULL, 10);
  for (guint unit = 0; unit < self->targets->len; unit++) {
    if (fingerprint == 0 || g_array_index (self->fingerprints, uint64_t, unit) == fingerprint)
      return g_array_index (self->targets, uint32_t, unit);
  }
  return self->code.architecture;
}

void
wg_build_free (WgBuild *self)
{
  g_free (self->executable);
  g_free (self->runtime_folder);
  g_free (self->warnings);
  g_free (self->code.log);
  g_array_unref (self->fingerprints);
  g_array_unref (self->targets);
  g_clear_pointer (&self->marked, g_hash_table_unref);
  g_clear_pointer (&self->code.cubin, g_bytes_unref);
  g_clear_pointer (&self->code.dwarf, wg_dwarf_free);
  g_clear_pointer (&self->code.module, wg_ptx_module_unref);
  g_clear_pointer (&self->code.debug_module, wg_ptx_module_unref);
  g_free (self);
}
