/* What a step and a jump cost in products of 1024 × 1024 × 1024, against what feels immediate. */
#include "tests/playback/show.h"
#include "tests/support/support.h"
#include "ui/views/lanes/lanes.h"

#include <time.h>

#define SIZE 1024
#define N_STEPS 50000
#define DRAWN_STEPS 200
#define STEP_TARGET_MS 50
#define JUMP_TARGET_MS 1000

static double
get_cpu_ms (void)
{
  return 1000.0 * (double) clock () / CLOCKS_PER_SEC;
}

typedef struct {
  double slowest_ms; /* of a step, with its picture and its inspector */
  uint32_t n_pages;
  double page_ms;        /* the longest that one took to record */
  uint32_t fewest_steps; /* that were left in the page before it, when it was asked for */
} Walk;

/* The window draws a step from the stage that it has, while a worker loads the next. So a step waits only if
 * that stage lacks it. The first steps are drawn, and those on which a page is asked for. */
static void
walk (Show *show, int32_t direction, Walk *self)
{
  for (uint32_t i = 0; i < N_STEPS; i++) {
    double start_ms = get_cpu_ms ();
    WgStop place = { 0 };
    if (!wg_timeline_step (show->stage, &show->state, WG_STEP_BY_LINE, direction))
      return;

    const WgJournal *journal = wg_lanes_view_get_place (show->stage, &show->state, &place);
    uint32_t behind = place.step - journal->first_step;
    uint32_t steps_left = direction > 0 ? journal->steps->len - 1 - behind : behind;
    if (wg_journal_get_step (journal, place.step) == NULL)
      show_settle (show);
    gboolean needs_page = !wg_views_stage_covers (show->stage, &show->state, &show->viewport);
    if (i < DRAWN_STEPS || needs_page) {
      wg_scene_free (wg_view_draw (show->stage, &show->state, &show->viewport));
      g_array_unref (wg_view_describe (show->stage, &show->state));
    }
    self->slowest_ms = MAX (self->slowest_ms, get_cpu_ms () - start_ms);
    if (!needs_page)
      continue;

    start_ms = get_cpu_ms ();
    uint32_t goal_step = journal->goal_step;
    show_settle (show);
    /* The stage may have lacked only the other views' trace. */
    if (wg_lanes_view_get_place (show->stage, &show->state, &place)->goal_step == goal_step)
      continue;
    self->page_ms = MAX (self->page_ms, get_cpu_ms () - start_ms);
    self->fewest_steps = self->n_pages++ == 0 ? steps_left : MIN (self->fewest_steps, steps_left);
  }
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
  Walk steps = { 0 };
  show_draw (show);
  walk (show, -1, &steps);
  walk (show, 1, &steps);

  WgStop place = { 0 };
  const WgJournal *journal = wg_lanes_view_get_place (show->stage, &show->state, &place);
  g_print (
      "%s, %u steps: reaching the last thread's last line takes %.2f of %d ms; the slowest step takes %.2f of %d ms "
      "either way; the journal holds %.1f MiB\n",
      kernel, journal->n_steps, jump_ms / JUMP_TARGET_MS, JUMP_TARGET_MS, steps.slowest_ms / STEP_TARGET_MS,
      STEP_TARGET_MS, (double) wg_journal_measure (journal) / (1 << 20));
  if (steps.n_pages > 0)
    g_print (
        "  %u pages were recorded ahead, each in %.2f of %d ms at most, with at least %u steps in hand\n",
        steps.n_pages, steps.page_ms / JUMP_TARGET_MS, JUMP_TARGET_MS, steps.fewest_steps);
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
