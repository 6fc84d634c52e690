/* Chooses the commands of a project's build, reads what they print, and finds what they have made. */
#include "gpu/programs/building/project-build.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/programs/building/binary.h"
#include "gpu/programs/building/cache.h"
#include "gpu/programs/building/child.h"
#include "gpu/programs/building/runtime-folder.h"
#include "gpu/programs/building/wrappers.h"
#include "gpu/programs/runtime/protocol.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define MAX_LISTED_ERRORS 50
/* It holds a stamp of each object, executable, header and Makefile, as our last build with make left them. */
#define STAMPS_NAME "stamps"
/* "a.cu(7): error: ...", "a.cpp:7:3: error: ...", "Makefile:7: *** ..." or "CMake Error at a.txt:7 (...):".
 */
#define MESSAGE "^(?:CMake \\w+ at |.*?\\bfrom )?(.+?)(?|\\((\\d+)\\)|:(\\d+)(?::\\d+)?)(?:[:,] *| |$)(.*)"

typedef struct {
  const WgProject *project;
  WgBuildLineFunction printed;
  void *user_data;
  GCancellable *cancellable;
  GStrv environment;
  char *own_folder; /* in the cache */
  GString *errors;
  uint32_t n_errors;
  WgLocation first_error;
} Building;

static void
clear_building (Building *self)
{
  g_strfreev (self->environment);
  g_free (self->own_folder);
  g_string_free (self->errors, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Building, clear_building)

/* What the build prints */

/* @rest, unless NULL, gets the words after the place. */
static WgLocation
read_message (const WgProject *project, const char *line, char **rest)
{
  g_auto (GStrv) parts = g_regex_split_simple (MESSAGE, line, 0, 0);
  const char *path = g_strv_length (parts) < 4 ? NULL : wg_project_find_file (project, parts[1]);
  if (path == NULL)
    return WG_NOWHERE;

  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *name = wg_file_describe (file);
  if (rest != NULL)
    *rest = g_strdup (parts[3]);
  return wg_location_make (name, (uint32_t) g_ascii_strtoull (parts[2], NULL, 10));
}

WgLocation
wg_project_locate_message (const WgProject *self, const char *line)
{
  return read_message (self, line, NULL);
}

static void
note_error (Building *self, const char *line)
{
  if (self->n_errors == MAX_LISTED_ERRORS ||
      !g_regex_match_simple ("\\berror\\b.*:|^CMake Error|\\d: (\\*\\*\\*|undefined reference)", line, 0, 0))
    return;
  g_autofree char *rest = NULL;
  WgLocation location = read_message (self->project, line, &rest);
  if (location.line == 0)
    return;

  g_autofree char *words = wg_text_find_match (rest, "^(?:(?:\\w+ )?error[^:]*: |\\*\\*\\* )(.*)");
  g_string_append_printf (self->errors, "\n%s:%u: error: %s", location.file, location.line,
                          words != NULL                      ? words
                          : g_str_has_prefix (line, "CMake") ? line
                                                             : rest);
  if (self->n_errors++ == 0)
    self->first_error = location;
}

static gboolean
run_command (Building *self, const char *const *command, GError **error)
{
  g_autofree char *program = g_find_program_in_path (command[0]);
  if (program == NULL) {
    g_set_error (error, WG_ERROR, WG_ERROR_COMPILE,
                 _ ("This folder is built with %s, which was not found. Install it, and build again."),
                 command[0]);
    return FALSE;
  }
  g_autoptr (GSubprocessLauncher) launcher =
      wg_child_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, TRUE);
  g_subprocess_launcher_set_environ (launcher, self->environment);
  g_subprocess_launcher_set_cwd (launcher, self->project->folder);
  g_subprocess_launcher_setenv (launcher, "PWD", self->project->folder, TRUE);
  /* The compilers' words are read. */
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  g_autoptr (GSubprocess) child = g_subprocess_launcher_spawnv (launcher, command, error);
  if (child == NULL)
    return FALSE;

  g_autoptr (GDataInputStream) output = g_data_input_stream_new (g_subprocess_get_stdout_pipe (child));
  for (char *bytes = NULL;
       (bytes = g_data_input_stream_read_line (output, NULL, self->cancellable, NULL)) != NULL;
       g_free (bytes)) {
    g_autofree char *line = g_utf8_make_valid (bytes, -1);
    note_error (self, line);
    self->printed (line, self->user_data);
  }
  if (!wg_child_wait (child, self->cancellable, error))
    return FALSE;
  if (g_subprocess_get_successful (child))
    return TRUE;

  g_set_error (error, WG_ERROR, WG_ERROR_COMPILE, "%s%s", _ ("The build failed."), self->errors->str);
  if (error != NULL && self->n_errors > 0)
    wg_error_set_place (*error, self->first_error.file, self->first_error.line);
  return FALSE;
}

/* The commands */

/* A shared library names no interpreter. */
static gboolean
is_executable (const char *path)
{
  g_autoptr (WgBinary) binary = g_file_test (path, G_FILE_TEST_IS_EXECUTABLE) ? wg_binary_open (path) : NULL;
  size_t bytes = 0;
  return binary != NULL && wg_binary_find_section (binary, ".interp", &bytes) != NULL;
}

static void
add_stamp (const char *path, void *stamps)
{
  if (!is_executable (path) &&
      !g_regex_match_simple ("(\\.(o|obj|a|so|h|hh|hpp|hxx|cuh|inl|mk)|[Mm]akefile)$", path, G_REGEX_RAW, 0))
    return;
  g_autofree char *stamp = wg_file_stamp (path);
  g_string_append_printf (stamps, "%s\n", stamp);
}

static char *
take_stamps (const Building *self)
{
  GString *stamps = g_string_new (NULL);
  wg_folder_walk (self->project->folder, TRUE, add_stamp, stamps);
  g_auto (GStrv) included = wg_project_list_included_sources (self->project);
  for (char **path = included; *path != NULL; path++) {
    g_autofree char *stamp = wg_file_stamp (*path);
    g_string_append_printf (stamps, "%s\n", stamp);
  }
  return g_string_free (stamps, FALSE);
}

static gboolean
needs_our_runtime (const char *path)
{
  g_autoptr (WgBinary) binary = wg_binary_open (path);
  size_t bytes = 0;
  const char *names = binary == NULL ? NULL : wg_binary_find_section (binary, ".dynstr", &bytes);
  return names != NULL && memmem (names, bytes, WG_RUNTIME_LIBRARY, strlen (WG_RUNTIME_LIBRARY)) != NULL;
}

typedef struct {
  int64_t since_s;
  gboolean is_found;
} Search;

static void
look_for_new_program (const char *path, void *search)
{
  Search *self = search;
  GStatBuf status = { 0 };
  self->is_found |= is_executable (path) && g_stat (path, &status) == 0 && status.st_mtime > self->since_s &&
                    needs_our_runtime (path);
}

/* Make would keep objects that were compiled without us. And few Makefiles know which objects a header or a
 * changed flag belongs to. So all is made anew, unless only compiled sources have changed since our last
 * build. */
static gboolean
run_make (Building *self, GError **error)
{
  g_autofree char *earlier = wg_folder_read (self->own_folder, STAMPS_NAME, NULL);
  g_autofree char *before = take_stamps (self);
  gboolean is_ours = g_strcmp0 (earlier, before) == 0;
  Search search = { g_get_real_time () / G_USEC_PER_SEC };
  g_autoptr (GError) failure = NULL;
  self->environment = g_environ_setenv (self->environment, WG_ONLY_BUILDS, "1", TRUE);
  gboolean is_built = run_command (self, (const char *[]){ "make", is_ours ? NULL : "-B", NULL }, &failure);

  /* A default target may go on to run the program, to profile it, or to compare what it prints. */
  if (g_error_matches (failure, WG_ERROR, WG_ERROR_COMPILE) && self->n_errors == 0)
    wg_folder_walk (self->project->folder, TRUE, look_for_new_program, &search);
  is_built |= search.is_found;
  if (!is_built)
    g_propagate_error (error, g_steal_pointer (&failure));

  g_autofree char *after = is_built || is_ours ? take_stamps (self) : g_strdup ("unknown");
  wg_folder_write (self->own_folder, STAMPS_NAME, after, NULL);
  return is_built;
}

static gboolean
run_cmake (Building *self, GError **error)
{
  g_autofree char *n_jobs = g_strdup_printf ("%u", g_get_num_processors ());
  return run_command (self, (const char *[]){ "cmake", "-S", ".", "-B", self->own_folder, NULL }, error) &&
         run_command (self, (const char *[]){ "cmake", "--build", self->own_folder, "-j", n_jobs, NULL },
                      error);
}

/* What they have made */

static void
add_if_executable (const char *path, void *programs)
{
  if (is_executable (path) && !g_file_test (path, G_FILE_TEST_IS_SYMLINK))
    g_ptr_array_add (programs, g_strdup (path));
}

static int
compare_paths (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* Those that use CUDA. If none does so itself, it may be through a library, so all are listed. */
static GStrv
list_executables (const char *folder, gboolean enters_cmake_builds)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_free);
  wg_folder_walk (folder, enters_cmake_builds, add_if_executable, all);
  g_ptr_array_sort (all, compare_paths);
  gboolean has_ours = FALSE;
  for (guint i = 0; i < all->len; i++)
    has_ours |= needs_our_runtime (all->pdata[i]);

  g_autoptr (GStrvBuilder) programs = g_strv_builder_new ();
  for (guint i = 0; i < all->len; i++) {
    if (!has_ours || needs_our_runtime (all->pdata[i]))
      g_strv_builder_add (programs, all->pdata[i]);
  }
  return g_strv_builder_end (programs);
}

static GStrv
find_programs (const Building *self, GError **error)
{
  gboolean is_cmake = self->project->kind == WG_PROJECT_CMAKE;
  GStrv programs = list_executables (is_cmake ? self->own_folder : self->project->folder, TRUE);
  /* A CMakeLists.txt may put its programs among the sources. */
  if (is_cmake && programs[0] == NULL) {
    g_strfreev (programs);
    programs = list_executables (self->project->folder, FALSE);
  }
  if (programs[0] != NULL)
    return programs;

  g_strfreev (programs);
  g_set_error_literal (
      error, WG_ERROR, WG_ERROR_USAGE,
      _ ("The build succeeded, but left no program in this folder. Make the program its default target."));
  return NULL;
}

static GStrv
find_mains (const WgProject *project, GError **error)
{
  g_auto (GStrv) mains = wg_project_list_mains (project);
  if (mains[0] != NULL)
    return g_steal_pointer (&mains);
  g_set_error_literal (
      error, WG_ERROR, WG_ERROR_USAGE,
      _ ("This folder has no Makefile, no CMakeLists.txt and no source with a main(). To run a kernel alone, open its file."));
  return NULL;
}

static gboolean
leave_empty (const char *folder G_GNUC_UNUSED, void *user_data G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
  return TRUE;
}

GStrv
wg_project_build (const WgProject *self, uint32_t capability, WgBuildLineFunction printed, void *user_data,
                  GCancellable *cancellable, GError **error)
{
  if (self->kind == WG_PROJECT_SOURCES)
    return find_mains (self, error);

  g_auto (Building) building = { self, printed, user_data, cancellable, .errors = g_string_new (NULL) };
  building.environment = wg_wrappers_make_environment (capability, cancellable, error);
  if (building.environment == NULL)
    return NULL;

  /* What was built for another device or with another runtime is of no use. */
  g_autofree char *key = g_strdup_printf ("%s\n%u\n%s", self->folder, capability,
                                          g_environ_getenv (building.environment, "LD_PRELOAD"));
  building.own_folder = wg_cache_name_folder ("projects", key);
  if (!wg_cache_use (building.own_folder) && !wg_cache_fill (building.own_folder, leave_empty, NULL, error))
    return NULL;
  gboolean is_built =
      self->kind == WG_PROJECT_MAKE ? run_make (&building, error) : run_cmake (&building, error);
  return is_built ? find_programs (&building, error) : NULL;
}
