/* What a step and a jump cost in products of 1024 × 1024 × 1024, against what feels immediate. */
#include "tests/playback/show.h"
#include "tests/support/support.h"
#include "ui/views/lanes/lanes.h"

#include <time.h>

#define SIZE 1024
#define N_STEPS 200
#define STEP_TARGET_MS 50
#define JUMP_TARGET_MS 1000

static double
get_cpu_ms (void)
{
  return 1000.0 * (double) clock () / CLOCKS_PER_SEC;
}

/* The slowest of some steps, each with its picture and its inspector. */
static double
measure_steps_ms (Show *show, int32_t direction)
{
  double slowest_ms = 0;

  for (uint32_t i = 0; i < N_STEPS; i++) {
    double start_ms = get_cpu_ms ();
    show_step (show, WG_STEP_BY_LINE, direction);
    show_draw (show);
    g_array_unref (wg_view_describe (show->stage, &show->state));
    slowest_ms = MAX (slowest_ms, get_cpu_ms () - start_ms);
  }
  return slowest_ms;
}

static void
measure (const char *kernel)
{
  g_auto (WgSettings) settings = { .large = TRUE };
  for (const char *name = "MNK"; *name != '\0'; name++)
    wg_settings_set_constant (&settings, (const char[]){ *name, '\0' }, SIZE);

  g_autoptr (WgExperiment) experiment = wg_test_load (kernel, &settings);
  WgJobOptions options = { WG_ENGINE_SIMULATOR, .run.budget_s = 0.2, .skips_estimate = TRUE };
  g_autoptr (Show) show = g_new0 (Show, 1);
  *show = (Show){
    wg_job_run (experiment, &options, NULL, NULL), NULL, wg_views_initial_state (), { 1280, 720, 1 }
  };
  show->state.view = &wg_lanes_view;
  show_settle (show);

  const WgReport *report = show->run->report;
  double start_ms = get_cpu_ms ();
  wg_lanes_view_select (show->stage, &show->state, wg_dim3_volume (report->grid) - 1,
                        (uint32_t) wg_dim3_volume (report->block) - 1);
  wg_timeline_seek (show->stage, &show->state, 1);
  show_settle (show);
  double jump_ms = get_cpu_ms () - start_ms;
  double back_ms = measure_steps_ms (show, -1);
  double forward_ms = measure_steps_ms (show, 1);

  WgStop place = { 0 };
  const WgJournal *journal = wg_lanes_view_get_place (show->stage, &show->state, &place);
  g_print (
      "%s, %u steps: reaching the last thread's last line takes %.2f of %d ms; the slowest step takes %.2f of %d ms "
      "forwards and %.2f back; the journal holds %.1f MiB\n",
      kernel, journal->n_steps, jump_ms / JUMP_TARGET_MS, JUMP_TARGET_MS, forward_ms / STEP_TARGET_MS,
      STEP_TARGET_MS, back_ms / STEP_TARGET_MS, (double) wg_journal_measure (journal) / (1 << 20));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  measure ("matmul-naive");
  measure ("matmul-tiled");
  measure ("matmul-registers");
  return 0;
}
