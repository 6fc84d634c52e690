/* Holds each of tests/projects, built by its own build, to what it printed when built plainly and run on an
 * H200. None has a mistake. */
#include "tests/support/support.h"

static void
test_it_prints_what_the_gpu_did (const void *test_path)
{
  g_auto (GStrv) parts = g_strsplit (test_path, "/", -1);
  if (g_str_equal (parts[1], "gpu") && !wg_test_needs_gpu ())
    return;
  g_autofree char *program = wg_test_find_program ();
  g_autofree char *script = g_test_build_filename (G_TEST_DIST, "projects", "run", NULL);
  g_autofree char *expected =
      wg_test_read_file (g_test_get_filename (G_TEST_DIST, "projects", parts[2], "expected", NULL));

  g_autofree char *output = NULL;
  g_autofree char *errors = NULL;
  int status = 0;
  g_assert_true (g_spawn_sync (NULL, (char *[]){ script, parts[2], program, "--engine", parts[1], NULL },
                               NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &errors, &status, NULL));
  g_test_message ("%s", errors);
  g_assert_cmpstr (output, ==, expected);
  g_assert_cmpint (status, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_autofree char *projects = g_test_build_filename (G_TEST_DIST, "projects", NULL);
  g_autoptr (GDir) folder = g_dir_open (projects, 0, NULL);
  for (const char *name = NULL; (name = g_dir_read_name (folder)) != NULL;) {
    g_autofree char *description = g_build_filename (projects, name, "project.ini", NULL);
    for (WgEngineKind engine = WG_ENGINE_SIMULATOR;
         g_file_test (description, G_FILE_TEST_EXISTS) && engine <= WG_ENGINE_GPU; engine++) {
      char *path = g_strdup_printf ("/%s/%s", wg_engine_kind_name (engine), name);
      g_test_add_data_func_full (path, path, test_it_prints_what_the_gpu_did, g_free);
    }
  }
  return g_test_run ();
}
