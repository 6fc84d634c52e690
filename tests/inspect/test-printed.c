/* Holds the variables against what printf gave for them on an H200. See printed/host.cu. */
#include "gpu/inspect/readout.h"
#include "tests/support/support.h"

#define PRINTING_BLOCK 1
#define MAX_LEAVES 64
#define LEAST_VALUES 250

/* Takes @message. The test goes on, so that one run shows every difference. */
static void
fail (char *message)
{
  g_test_message ("%s", message);
  g_test_fail ();
  g_free (message);
}

/* "name=value", where the name may go on to a member or an element. */
static void
check_pair (const WgJournal *journal, uint32_t lane, const char *pair, const char *row)
{
  g_autoptr (GPtrArray) variables = wg_journal_list_variables (journal, journal->goal_step);
  const char *printed = strchr (pair, '=') + 1;

  for (guint i = 0; i < variables->len; i++) {
    const WgSourceVariable *variable = variables->pdata[i];
    g_autoptr (GArray) leaves = wg_leaves_list (variable, MAX_LEAVES);
    for (guint j = 0; j < leaves->len; j++) {
      const WgLeaf *leaf = &g_array_index (leaves, WgLeaf, j);
      g_autofree char *start = g_strconcat (variable->name, leaf->path, "=", NULL);
      if (!g_str_has_prefix (pair, start))
        continue;

      g_autoptr (WgReadout) readout = wg_readout_new_at_step (journal, variable, journal->goal_step);
      uint64_t bits = 0;
      g_autofree char *found = wg_readout_get (readout, leaf, lane, &bits)
                                   ? wg_leaf_format (leaf, journal, bits, WG_STYLE_EXACT)
                                   : g_strdup ("?");
      const char *number = g_str_equal (found, "true") ? "1" : g_str_equal (found, "false") ? "0" : found;
      if (!g_str_equal (number, printed))
        fail (g_strdup_printf ("%s%s in “%s”", start, found, row));
      return;
    }
  }
  fail (g_strdup_printf ("no variable for %s in “%s”", pair, row));
}

static const char *
find_file (const WgRun *run, const char *last_part)
{
  const GPtrArray *sources = run->launch->kernel->module->sources;
  guint i = 0;

  while (!g_str_has_suffix (((const WgSourceFile *) sources->pdata[i])->name, last_part))
    i++;
  return ((const WgSourceFile *) sources->pdata[i])->name;
}

static void
test_agrees_with_printf (void)
{
  g_autoptr (WgRun) run = wg_test_run ("inspect/printed/variables.cu", NULL);
  g_autoptr (WgDebuggee) debuggee = wg_debuggee_new (run, NULL);
  g_autofree char *text =
      wg_test_read_file (g_test_get_filename (G_TEST_DIST, "inspect", "printed", "variables.txt", NULL));
  g_auto (GStrv) rows = g_strsplit (g_strchomp (text), "\n", -1);
  g_autoptr (GHashTable) visits = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  uint32_t n_values = 0;

  for (char **row = rows; *row != NULL; row++) {
    g_auto (GStrv) words = g_strsplit (*row, " ", -1);
    uint32_t line = (uint32_t) g_ascii_strtoull (words[1], NULL, 10);
    uint32_t thread = (uint32_t) g_ascii_strtoull (words[2], NULL, 10);
    char *place = g_strjoin (" ", words[0], words[1], words[2], NULL);
    uint32_t visit = GPOINTER_TO_UINT (g_hash_table_lookup (visits, place)) + 1;
    g_hash_table_insert (visits, place, GUINT_TO_POINTER (visit));

    WgGoal goal = { WG_GOAL_VISIT, visit, thread % WG_WARP_LANES,
                    wg_location_make (find_file (run, words[0]), line) };
    g_autoptr (WgJournal) journal =
        wg_journal_record (debuggee, PRINTING_BLOCK, thread / WG_WARP_LANES, goal, NULL, NULL);
    if (journal->goal_step == WG_NO_STEP)
      g_error ("visit %u is never made: “%s”", visit, *row);
    for (char **pair = words + 3; *pair != NULL; pair++, n_values++)
      check_pair (journal, goal.lane, *pair, *row);
  }
  g_assert_cmpuint (n_values, >=, LEAST_VALUES);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/inspect/agrees-with-printf", test_agrees_with_printf);
  return g_test_run ();
}
