/* Engine › Another Computer, with a script that stands in for a cluster's queue. */
#include "tests/support/support.h"
#include "tests/window/driver.h"

#include <glib/gstdio.h>

static void
connect_through (WgWindow *window, const char *command)
{
  driver_activate (window, "launch.engine::remote");
  GListModel *windows = gtk_window_get_toplevels ();
  for (guint i = 0; i < g_list_model_get_n_items (windows); i++) {
    g_autoptr (GtkWindow) dialog = g_list_model_get_item (windows, i);
    if (gtk_window_get_transient_for (dialog) != GTK_WINDOW (window))
      continue;
    gtk_editable_set_text (GTK_EDITABLE (driver_find (dialog, "command")), command);
    g_assert_true (gtk_widget_activate_action (GTK_WIDGET (dialog), "remote.connect", NULL));
    return;
  }
  g_assert_not_reached ();
}

/* It notes each start in @log, and waits until @gate exists. */
static char *
make_queue (const char *log, const char *gate)
{
  g_autofree char *program = wg_test_find_program ();
  g_autofree char *script = g_strdup_printf ("echo started >>'%s'; echo 'job 7 <b>queued' >&2\n"
                                             "until [ -e '%s' ]; do sleep 0.05; done; exec '%s' serve\n",
                                             log, gate, program);
  g_autofree char *path = wg_test_write ("queue", script, -1);
  return g_strdup_printf ("sh '%s'", path);
}

static void
assert_starts (const char *log, const char *expected)
{
  g_autofree char *text = wg_test_read_file (log);
  g_assert_cmpstr (text, ==, expected);
}

static void
test_one_connection_serves_the_edits (void)
{
  g_autofree char *log = wg_test_scratch_path ("log");
  g_autofree char *gate = wg_test_scratch_path ("gate");
  g_autofree char *command = make_queue (log, gate);
  WgWindow *window = driver_open ("matrix-add");
  WgRunController *runs = wg_window_get_runs (window);
  WgDocument *document = wg_window_get_document (window);

  connect_through (window, command);
  WAIT_UNTIL (driver_shows (window, "job 7 <b>queued"));
  wg_document_set_constant (document, "ROWS", 7);
  g_free (wg_test_write ("gate", "", -1));
  driver_settle (window);
  wg_document_set_constant (document, "ROWS", 9);
  driver_settle (window);
  g_assert_cmpstr (wg_run_controller_get_run (runs)->via, ==, command);
  g_assert_cmpuint (wg_run_controller_get_run (runs)->report->grid.y, ==, 3);
  assert_starts (log, "started\n");

  driver_activate (window, "launch.engine::sim");
  driver_settle (window);
  g_assert_null (wg_run_controller_get_run (runs)->via);

  /* That has ended the connection, and Stop ends the next. */
  g_unlink (gate);
  connect_through (window, command);
  WAIT_UNTIL (driver_shows (window, "job 7 <b>queued"));
  driver_activate (window, "launch.stop");
  g_free (wg_test_write ("gate", "", -1));
  driver_activate (window, "launch.run");
  driver_settle (window);
  assert_starts (log, "started\nstarted\nstarted\n");
  driver_close (window);
}

static void
test_a_command_that_fails_is_explained (void)
{
  WgWindow *window = driver_open ("matrix-add");
  connect_through (window, "sh -c 'echo Permission denied >&2; exit 255'");
  driver_settle (window);
  g_assert_true (driver_shows (window, "The Other Computer Cannot Be Reached"));
  g_assert_true (driver_shows (window, "this one.\n\nPermission denied"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/other-computer/one-connection-serves-the-edits", test_one_connection_serves_the_edits);
  g_test_add_func ("/other-computer/a-command-that-fails-is-explained",
                   test_a_command_that_fails_is_explained);
  return driver_run_tests ();
}
