/* A folder in the window: its build, its tabs, and what is said of its program. */
#include "tests/editor/typist.h"
#include "tests/support/support.h"
#include "ui/state/verdict.h"
#include "ui/widgets/editor/file-tabs.h"

#include <glib/gstdio.h>

static const char *const sources[] = { "src/main.cpp", "src/scale.cu", "include/scale.h",
                                       "include/times.cuh" };

static void
write_file (const char *folder, const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);
  g_mkdir_with_parents (parent, 0700);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
copy_file (const char *folder, const char *name)
{
  g_autofree char *text =
      wg_test_read_file (g_test_get_filename (G_TEST_DIST, "capture", "folder", name, NULL));
  write_file (folder, name, text);
}

static gboolean
has_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  return g_file_test (path, G_FILE_TEST_EXISTS);
}

/* With no build file. */
static char *
copy_lab (const char *name)
{
  char *folder = wg_test_scratch_path (name);
  for (size_t i = 0; i < G_N_ELEMENTS (sources); i++)
    copy_file (folder, sources[i]);
  return folder;
}

static WgWindow *
open_folder (const char *folder)
{
  WgWindow *window = driver_open ("vector-add");
  g_autoptr (GFile) file = g_file_new_for_path (folder);
  wg_window_open (window, file);
  driver_settle (window);
  return window;
}

static const WgProgramSessionState *
get_state (WgWindow *window)
{
  return wg_program_session_get_state (wg_window_get_program (window));
}

static void
finish (WgWindow *window)
{
  WAIT_UNTIL (!get_state (window)->is_running);
  driver_settle (window);
}

static void
press (WgWindow *window, const char *action)
{
  g_assert_true (gtk_widget_activate_action (driver_find (window, "WgProgramBar"), action, NULL));
  finish (window);
}

static WgVerdictKind
get_verdict (WgWindow *window)
{
  g_auto (WgVerdict) verdict = wg_verdict_make (wg_window_get_runs (window));
  return verdict.kind;
}

static WgFileTabs *
get_tabs (WgWindow *window)
{
  return WG_FILE_TABS (driver_find (window, "WgFileTabs"));
}

static const char *
get_shown_name (WgWindow *window)
{
  return wg_file_tabs_get_name (get_tabs (window), wg_file_tabs_get_current (get_tabs (window)));
}

static WgCodeView *
get_shown_view (WgWindow *window)
{
  return wg_file_tabs_get_view (get_tabs (window), wg_file_tabs_get_current (get_tabs (window)));
}

/* It leaves the first tab shown. */
static void
edit (WgWindow *window, const char *old, const char *new)
{
  for (guint i = 0;; i++) {
    GtkTextBuffer *buffer =
        gtk_text_view_get_buffer (GTK_TEXT_VIEW (wg_file_tabs_get_view (get_tabs (window), i)));
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_start_iter (buffer, &start);
    if (gtk_text_iter_forward_search (&start, old, 0, &start, &end, NULL)) {
      gtk_text_buffer_delete (buffer, &start, &end);
      gtk_text_buffer_insert (buffer, &start, new, -1);
      wg_file_tabs_show (get_tabs (window), wg_file_tabs_get_name (get_tabs (window), 0));
      return;
    }
  }
}

static void
test_a_makefile_is_built_edited_and_built_again (void)
{
  g_autofree char *folder = copy_lab ("make lab");
  copy_file (folder, "Makefile");
  write_file (folder, "scale.o", "left by a build without Warpglass");
  WgWindow *window = open_folder (folder);
  g_assert_true (driver_shows (window, "with its Makefile"));
  g_assert_false (has_file (folder, "main.o"));
  press (window, "program.allow");
  g_assert_true (driver_shows (window, "0 errors"));
  g_assert_true (driver_shows (window, "Estimated time"));
  g_assert_cmpint (get_verdict (window), ==, WG_VERDICT_CLEAN);

  driver_activate (window, "view.page::memory");
  driver_settle (window);
  driver_activate (window, "play.seek(0.0)");
  driver_activate (window, "play.forward");
  WAIT_UNTIL (g_str_has_suffix (get_shown_name (window), "times.cuh"));

  edit (window, "errors += value", "erors += value");
  g_assert_cmpint (get_verdict (window), ==, WG_VERDICT_PENDING);
  g_assert_false (get_state (window)->offers_build);
  driver_activate (window, "file.save");
  driver_settle (window);
  g_assert_true (driver_shows (window, "Build and Run Again"));
  press (window, "program.run");
  g_assert_cmpint (get_verdict (window), ==, WG_VERDICT_NOT_RUN);
  g_assert_true (g_str_has_suffix (get_shown_name (window), "main.cpp"));
  wg_assert_contains (wg_code_view_get_note (get_shown_view (window), 11), "erors");

  edit (window, "erors += value", "errors += 1 + value");
  press (window, "program.run");
  g_assert_false (driver_shows (window, "-c src/scale.cu"));
  g_assert_cmpint (get_verdict (window), ==, WG_VERDICT_MISTAKES);
  g_assert_true (driver_shows (window, "It printed “100 errors”."));

  /* The Makefile does not know that anything depends on this header. */
  edit (window, "*value *= factor", "value[100] *= factor");
  press (window, "program.run");
  g_assert_true (g_str_has_suffix (get_shown_name (window), "times.cuh"));
  wg_assert_contains (wg_code_view_get_note (get_shown_view (window), 5), "past the end");
  driver_close (window);
}

static void
test_cmake_builds_aside (void)
{
  g_autofree char *cmake = g_find_program_in_path ("cmake");
  if (cmake == NULL) {
    g_test_skip ("There is no CMake.");
    return;
  }
  g_autofree char *folder = copy_lab ("cmake");
  write_file (folder, "build/CMakeCache.txt", "the user's own");
  write_file (
      folder, "CMakeLists.txt",
      "cmake_minimum_required(VERSION 3.18)\nproject(lab CXX CUDA)\nadd_libary(kernels SHARED src/scale.cu)\n"
      "target_include_directories(kernels PUBLIC include)\nadd_executable(scale src/main.cpp)\ntarget_link_libraries(scale kernels)\n");
  WgWindow *window = open_folder (folder);
  press (window, "program.allow");
  wg_assert_contains (wg_code_view_get_note (get_shown_view (window), 3), "CMake Error");

  edit (window, "add_libary", "add_library");
  press (window, "program.run");
  g_assert_true (driver_shows (window, "0 errors"));
  g_assert_cmpint (get_verdict (window), ==, WG_VERDICT_CLEAN);
  g_assert_false (has_file (folder, "CMakeFiles") || has_file (folder, "build/CMakeFiles"));
  driver_close (window);
}

static void
test_one_of_several_programs_is_chosen (void)
{
  g_autofree char *folder = copy_lab ("sources");
  write_file (folder, "test.cpp",
              "#include \"scale.h\"\nint main() { std::vector<float> v(3); scale_all(v, 2); return 3; }\n");
  WgWindow *window = open_folder (folder);
  press (window, "program.allow");
  g_assert_true (driver_shows (window, "several programs"));
  gtk_drop_down_set_selected (GTK_DROP_DOWN (driver_find (window, "programs")), 2);
  finish (window);
  g_assert_false (wg_report_has_errors (wg_run_controller_get_fresh_report (wg_window_get_runs (window))));
  g_assert_cmpint (get_verdict (window), ==, WG_VERDICT_MISTAKES);
  g_assert_true (driver_shows (driver_find (window, "WgFindingsPanel"), "status 3"));
  driver_close (window);
}

static void
test_a_build_can_be_stopped (void)
{
  g_autofree char *folder = wg_test_scratch_path ("endless");
  write_file (folder, "Makefile", "all:\n\t@echo begun; sleep 1000\n");
  WgWindow *window = open_folder (folder);
  wg_program_session_answer (wg_window_get_program (window), TRUE);
  WAIT_UNTIL (driver_shows (driver_find (window, "output"), "begun"));
  press (window, "program.stop");
  g_assert_error (get_state (window)->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  driver_close (window);
}

static void
answer (WgWindow *window, const char *label)
{
  typist_answer ("Save Changes?", label);
  driver_settle (window);
}

static void
test_unsaved_tabs_are_not_dropped_unasked (void)
{
  g_autofree char *folder = copy_lab ("unsaved");
  g_autofree char *path = g_build_filename (folder, "include", "scale.h", NULL);
  WgWindow *window = open_folder (folder);
  edit (window, "BLOCK = 32", "BLOCK = 64");
  driver_activate (window, "launch.kernel::vector-add");
  answer (window, "Cancel");
  g_assert_nonnull (get_state (window)->project);
  g_assert_true (wg_file_tabs_are_unsaved (get_tabs (window)));

  driver_activate (window, "launch.kernel::vector-add");
  answer (window, "Save");
  g_autofree char *text = wg_test_read_file (path);
  wg_assert_contains (text, "BLOCK = 64");
  g_assert_null (wg_file_tabs_get_view (get_tabs (window), 0));
  g_assert_cmpint (get_verdict (window), ==, WG_VERDICT_CLEAN);
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();
  g_autofree char *program = wg_test_find_program ();
  g_setenv ("WARPGLASS_LAUNCHER", program, TRUE);
  g_test_add_func ("/folder/a-makefile-is-built-again", test_a_makefile_is_built_edited_and_built_again);
  g_test_add_func ("/folder/cmake-builds-aside", test_cmake_builds_aside);
  g_test_add_func ("/folder/one-of-several-programs-is-chosen", test_one_of_several_programs_is_chosen);
  g_test_add_func ("/folder/a-build-can-be-stopped", test_a_build_can_be_stopped);
  g_test_add_func ("/folder/unsaved-tabs-are-not-dropped-unasked", test_unsaved_tabs_are_not_dropped_unasked);
  return driver_run_tests ();
}
