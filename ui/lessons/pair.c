/* Finds the figure in which two launches differ, and puts it in words. */
#include "ui/lessons/pair.h"

#include "ui/lessons/figure.h"

#include <glib/gi18n.h>
#include <math.h>

#define ON(kind) (1U << WG_SUMMARY_##kind)
/* A smaller ratio than this is no difference to speak of. */
#define LEAST_RATIO 1.02

typedef struct {
  const char *figure;
  const char *label; /* %s is the array that follows the figure */
  uint32_t pages;    /* the kinds of page that it may be chosen for */
} Label;

/* Of two that differ equally, the earlier is chosen. */
static const Label labels[] = {
  { "estimate", N_ ("Estimated time"), ON (TIMING) },
  { "bank-passes", N_ ("Bank passes"), ON (WASTE) },
  { "sectors-per-load", N_ ("Sectors a load"), ON (WASTE) },
  { "load-sectors", N_ ("Sectors loaded"), ON (WASTE) | ON (SHARED_MEMORY) },
  { "store-sectors", N_ ("Sectors stored"), ON (WASTE) },
  { "active-lanes", N_ ("Active lanes"), ON (WASTE) },
  { "instructions", N_ ("Instructions"), ON (SHARED_MEMORY) },
  { "occupancy", N_ ("Occupancy"), ON (THREADS) },
  { "blocks", N_ ("Blocks"), ON (THREADS) },
  { "block-threads", N_ ("Threads a block"), ON (THREADS) },
  { "threads", N_ ("Threads"), ON (THREADS) },
  { "grid", N_ ("Grid") },
  { "block", N_ ("Block") },
  { "block-warps", N_ ("Warps a block") },
  { "idle-threads", N_ ("Idle threads") },
  { "load-requests", N_ ("Loads") },
  { "load-efficiency", N_ ("Loaded bytes that are used") },
  { "excess-passes", N_ ("Needless bank passes") },
  { "registers", N_ ("Registers") },
  { "shared-bytes", N_ ("Bytes of shared memory") },
  { "blocks-per-sm", N_ ("Blocks an SM") },
  { "warps-per-sm", N_ ("Warps an SM") },
  { "unwritten-output", N_ ("Elements never written") },
  { "elements", N_ ("Elements of %s") },
  { "reads", N_ ("Reads of %s") },
  { "reads-each", N_ ("Reads of each element of %s") },
  { "writes", N_ ("Writes to %s") },
};

const char *
wg_pair_get_name (const WgLessonStep *step, WgSide side)
{
  if (step->names[side] != NULL)
    return step->names[side];
  return side == WG_SIDE_ORIGINAL ? _ ("Original") : _ ("Mended");
}

/* The caller clears it. */
static WgFigure
find (const char *name, const WgLessonStep *step, const WgStepRuns *step_runs, WgSide side)
{
  WgFigure figure = { 0 };

  wg_figure_find (name, step, &(WgStepRuns){ { step_runs->runs[side] } }, &figure, NULL);
  return figure;
}

/* The larger of the two over the smaller; 1 if either is not known. */
static double
compare (const char *name, const WgLessonStep *step, const WgStepRuns *step_runs)
{
  g_auto (WgFigure) left = find (name, step, step_runs, WG_SIDE_ORIGINAL);
  g_auto (WgFigure) right = find (name, step, step_runs, WG_SIDE_MENDED);

  if (!left.known || !right.known || left.value <= 0 || right.value <= 0)
    return 1;
  return MAX (left.value, right.value) / MIN (left.value, right.value);
}

/* Figures that are about another page are tried only if none of this one's differs. */
static const char *
choose_figure (const WgLessonStep *step, const WgStepRuns *step_runs, uint32_t page)
{
  const WgView *view = wg_views_find (page);
  const uint32_t masks[] = { view != NULL ? 1U << view->summary : ON (TIMING), ~ON (TIMING) };
  const char *chosen = NULL;
  double largest = LEAST_RATIO;

  for (size_t pass = 0; pass < G_N_ELEMENTS (masks) && chosen == NULL; pass++) {
    for (size_t i = 0; i < G_N_ELEMENTS (labels); i++) {
      double ratio = (labels[i].pages & masks[pass]) != 0 ? compare (labels[i].figure, step, step_runs) : 1;
      if (ratio > largest) {
        largest = ratio;
        chosen = labels[i].figure;
      }
    }
  }
  return chosen;
}

/* A figure that has no label goes by its name. */
static char *
describe_figure (const char *name, const WgLessonStep *step, const WgStepRuns *step_runs, WgSide side)
{
  g_auto (WgFigure) figure = find (name, step, step_runs, side);
  g_auto (GStrv) words = g_regex_split_simple ("\\s+", name, 0, 0);
  g_autoptr (GString) label = g_string_new (name);

  for (size_t i = 0; i < G_N_ELEMENTS (labels); i++) {
    gboolean has_array = strstr (labels[i].label, "%s") != NULL;
    if (!g_str_equal (labels[i].figure, words[0]) || has_array != (words[1] != NULL))
      continue;
    g_string_assign (label, _ (labels[i].label));
    if (has_array)
      g_string_replace (label, "%s", words[1], 1);
  }
  return g_strdup_printf (_ ("%s: %s"), label->str, figure.known ? figure.text : "?");
}

static uint32_t
count_mistakes (const WgRun *run)
{
  const GArray *findings = run->report->findings;
  uint32_t count = 0;

  for (guint i = 0; i < findings->len; i++)
    count += wg_finding_kind_is_error (g_array_index (findings, WgFinding, i).kind) != FALSE;
  return count;
}

char *
wg_pair_describe (const WgLessonStep *step, const WgStepRuns *step_runs, uint32_t page, WgSide side)
{
  uint32_t own = count_mistakes (step_runs->runs[side]);
  gboolean differ_in_mistakes = own != count_mistakes (step_runs->runs[1 - side]);
  const char *name = step->compared != NULL ? step->compared
                     : differ_in_mistakes   ? NULL
                                            : choose_figure (step, step_runs, page);
  g_autofree char *figure = name != NULL ? describe_figure (name, step, step_runs, side) : NULL;

  if (own == 0 && figure == NULL && differ_in_mistakes)
    return g_strdup (step_runs->runs[side]->report->complete ? _ ("No mistakes found")
                                                             : _ ("Partly checked"));
  if (own == 0)
    return g_steal_pointer (&figure);

  g_autofree char *mistakes = g_strdup_printf (ngettext ("%u mistake", "%u mistakes", own), own);
  return figure != NULL ? g_strconcat (figure, " · ", mistakes, NULL) : g_steal_pointer (&mistakes);
}
