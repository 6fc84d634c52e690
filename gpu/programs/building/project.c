/* Lists a folder's files, and tells from them how it is built. */
#include "gpu/programs/building/project.h"

#include "gpu/base/text.h"
#include "gpu/formats/experiment.h"
#include "gpu/programs/building/build.h"

#include <glib/gstdio.h>

/* Someone may open their home folder. */
#define MAX_DEPTH 6
#define MAX_ENTRIES 20000
#define MAX_FILES 200

typedef enum {
  FILE_CUDA,
  FILE_HOST,
  FILE_HEADER,
  FILE_BUILD,
  FILE_OTHER,
} FileKind;

gboolean
wg_file_is_folder (GFile *file)
{
  return file != NULL && g_file_is_native (file) && wg_file_query_type (file) == G_FILE_TYPE_DIRECTORY;
}

static gboolean
holds (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  return g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

/* Level by level, so that the limit on entries drops the deepest. Links to folders are not followed. */
void
wg_folder_walk (const char *folder, gboolean enters_cmake_builds,
                void (*visit) (const char *path, void *user_data), void *user_data)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  uint32_t n_entries = 0;
  g_ptr_array_add (folders, g_strdup (folder));
  for (guint i = 0, depth = 0, level_end = 1; i < folders->len; i++) {
    if (i == level_end) {
      depth++;
      level_end = folders->len;
    }
    g_autoptr (GDir) entries = g_dir_open (folders->pdata[i], 0, NULL);
    for (const char *name = NULL;
         entries != NULL && (name = g_dir_read_name (entries)) != NULL && n_entries++ < MAX_ENTRIES;) {
      g_autofree char *path = g_build_filename (folders->pdata[i], name, NULL);
      GStatBuf status;
      if (name[0] == '.' || g_str_equal (name, "CMakeFiles") || g_lstat (path, &status) != 0)
        continue;
      if (!S_ISDIR (status.st_mode) && g_file_test (path, G_FILE_TEST_IS_REGULAR))
        visit (path, user_data);
      else if (S_ISDIR (status.st_mode) && depth < MAX_DEPTH &&
               (enters_cmake_builds || !holds (path, "CMakeCache.txt")))
        g_ptr_array_add (folders, g_steal_pointer (&path));
    }
  }
}

static FileKind
classify (const char *path)
{
  static const char *const names[] = {
    [FILE_CUDA] = " .cu ",
    [FILE_HOST] = " .cpp .cc .cxx .c .C ",
    [FILE_HEADER] = " .cuh .h .hpp .hh .hxx .inl ",
    [FILE_BUILD] = " Makefile makefile GNUmakefile CMakeLists.txt .mk ",
  };
  const char *name = strrchr (path, '/') + 1;
  const char *ending = strrchr (name, '.');
  g_autofree char *word =
      g_strconcat (" ", ending == NULL || g_str_equal (ending, ".txt") ? name : ending, " ", NULL);
  FileKind kind = FILE_CUDA;
  while (kind < FILE_OTHER && strstr (names[kind], word) == NULL)
    kind++;
  return kind;
}

static void
add_if_editable (const char *path, void *files)
{
  if (((GPtrArray *) files)->len < MAX_FILES && classify (path) != FILE_OTHER)
    g_ptr_array_add (files, g_strdup (path));
}

static int
compare_files (const void *a, const void *b)
{
  const char *first = *(char *const *) a;
  const char *second = *(char *const *) b;
  int order = (int) classify (first) - (int) classify (second);
  return order != 0 ? order : strcmp (first, second);
}

/* CMake comes first, since it builds aside, and since a Makefile beside it is often its work or calls it. */
static WgProjectKind
find_kind (const char *folder)
{
  if (holds (folder, "CMakeLists.txt"))
    return WG_PROJECT_CMAKE;
  return holds (folder, "GNUmakefile") || holds (folder, "makefile") || holds (folder, "Makefile")
             ? WG_PROJECT_MAKE
             : WG_PROJECT_SOURCES;
}

WgProject *
wg_project_new (const char *folder)
{
  WgProject *self = g_atomic_rc_box_new0 (WgProject);
  self->folder = g_canonicalize_filename (folder, NULL);
  self->kind = find_kind (folder);

  GPtrArray *files = g_ptr_array_new ();
  wg_folder_walk (self->folder, FALSE, add_if_editable, files);
  g_ptr_array_sort (files, compare_files);
  g_ptr_array_add (files, NULL);
  self->files = (GStrv) g_ptr_array_free (files, FALSE);
  return self;
}

WgProject *
wg_project_ref (WgProject *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_project (void *data)
{
  WgProject *self = data;
  g_free (self->folder);
  g_strfreev (self->files);
}

void
wg_project_unref (WgProject *self)
{
  g_atomic_rc_box_release_full (self, clear_project);
}

/* A build may compile in any of its folders, so a relative path that leads nowhere is looked for by its end.
 */
const char *
wg_project_find_file (const WgProject *self, const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, self->folder);
  for (char **file = self->files; *file != NULL; file++) {
    if (g_str_equal (*file, whole))
      return *file;
  }

  g_autofree char *ending = g_canonicalize_filename (path, "/");
  g_autofree char *real = realpath (whole, NULL);
  const char *found = NULL;
  for (char **file = self->files; *file != NULL; file++) {
    g_autofree char *real_file = real == NULL ? NULL : realpath (*file, NULL);
    if (real != NULL && g_strcmp0 (real, real_file) == 0)
      return *file;
    if (found == NULL && !g_path_is_absolute (path) && g_str_has_suffix (*file, ending))
      found = *file;
  }
  return found;
}

/* "" if it cannot be read. */
static char *
read_text (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  char *text = wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL);
  return text != NULL ? text : g_strdup ("");
}

GStrv
wg_project_list_mains (const WgProject *self)
{
  g_autoptr (GStrvBuilder) mains = g_strv_builder_new ();
  for (char **file = self->files; *file != NULL && classify (*file) <= FILE_HOST; file++) {
    g_autofree char *text = read_text (*file);
    if (wg_source_is_program (text))
      g_strv_builder_add (mains, *file);
  }
  return g_strv_builder_end (mains);
}

GStrv
wg_project_list_included_sources (const WgProject *self)
{
  g_autoptr (GString) all = g_string_new (NULL);
  for (char **file = self->files; *file != NULL; file++) {
    g_autofree char *text = read_text (*file);
    g_string_append_printf (all, "%s\n", text);
  }

  g_autoptr (GStrvBuilder) sources = g_strv_builder_new ();
  for (char **file = self->files; *file != NULL && classify (*file) <= FILE_HOST; file++) {
    g_autofree char *name = g_filename_display_basename (*file);
    g_autofree char *pattern = g_regex_escape_string (name, -1);
    g_autofree char *include =
        wg_text_find_match (all->str, "(?m)^[ \\t]*#\\s*include\\s*[\"<](?:.*/)?(%s)[\">]", pattern);
    if (include != NULL)
      g_strv_builder_add (sources, *file);
  }
  return g_strv_builder_end (sources);
}

GStrv
wg_project_list_shared_sources (const WgProject *self)
{
  g_auto (GStrv) mains = wg_project_list_mains (self);
  g_auto (GStrv) included = wg_project_list_included_sources (self);
  g_autoptr (GStrvBuilder) sources = g_strv_builder_new ();
  for (char **file = self->files; *file != NULL && classify (*file) <= FILE_HOST; file++) {
    if (!g_strv_contains ((const char *const *) included, *file) &&
        !g_strv_contains ((const char *const *) mains, *file))
      g_strv_builder_add (sources, *file);
  }
  return g_strv_builder_end (sources);
}

GStrv
wg_project_list_include_options (const WgProject *self)
{
  GPtrArray *options = g_ptr_array_new ();
  for (char **file = self->files; *file != NULL; file++) {
    g_autofree char *folder = g_path_get_dirname (*file);
    g_autofree char *option = g_strconcat ("-I", folder, NULL);
    if (classify (*file) == FILE_HEADER &&
        !g_ptr_array_find_with_equal_func (options, option, g_str_equal, NULL))
      g_ptr_array_add (options, g_steal_pointer (&option));
  }
  g_ptr_array_add (options, NULL);
  return (GStrv) g_ptr_array_free (options, FALSE);
}
