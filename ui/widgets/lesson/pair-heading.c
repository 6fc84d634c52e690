/* Heads a launch by the figure that differs, or by its verdict while there are not two runs to compare. */
#include "ui/widgets/lesson/pair-heading.h"

#include "ui/lessons/pair.h"
#include "ui/state/verdict.h"

static WgRun *
get_fresh_run (WgRunController *runs)
{
  WgRun *run = wg_run_controller_get_run (runs);

  return run != NULL && run->report == wg_run_controller_get_fresh_report (runs) ? run : NULL;
}

void
wg_pair_heading_show (GtkLabel *label, const WgLessonStep *step, WgRunController *const runs[WG_N_SIDES],
                      uint32_t page, WgSide side)
{
  WgStepRuns both = { { get_fresh_run (runs[WG_SIDE_ORIGINAL]), get_fresh_run (runs[WG_SIDE_MENDED]) } };
  g_auto (WgVerdict) verdict = wg_verdict_make (runs[side]);
  g_autofree char *detail = both.runs[WG_SIDE_ORIGINAL] != NULL && both.runs[WG_SIDE_MENDED] != NULL
                                ? wg_pair_describe (step, &both, page, side)
                                : g_strdup (verdict.title);
  g_autofree char *markup = g_markup_printf_escaped (
      "%s\n<big><b>%s</b></big>", wg_pair_get_name (step, side), detail != NULL ? detail : "");

  if (!g_str_equal (gtk_label_get_label (label), markup))
    gtk_label_set_markup (label, markup);
}
