/* What can honestly be said of a report, in words. */
#include "ui/base/report-verdict.h"

#include <glib/gi18n.h>

const char *
wg_verdict_finding_title (const WgFinding *finding)
{
  static const char *const titles[WG_N_FINDING_KINDS] = {
    [WG_FINDING_INVALID_LAUNCH] = N_ ("Illegal launch"),
    [WG_FINDING_OUT_OF_BOUNDS] = N_ ("Out of bounds"),
    [WG_FINDING_MISALIGNED] = N_ ("Misaligned access"),
    [WG_FINDING_SHARED_RACE] = N_ ("Race in shared memory"),
    [WG_FINDING_GLOBAL_RACE] = N_ ("Race in global memory"),
    [WG_FINDING_BARRIER_DIVERGENCE] = N_ ("Divided barrier"),
    [WG_FINDING_UNINITIALIZED_READ] = N_ ("Read before written"),
    [WG_FINDING_UNWRITTEN_OUTPUT] = N_ ("Output never written"),
    [WG_FINDING_WRONG_RESULT] = N_ ("Wrong result"),
    [WG_FINDING_ASSERTION] = N_ ("Failed assertion"),
    [WG_FINDING_DID_NOT_FINISH] = N_ ("Did not finish"),
    [WG_FINDING_FAILED_CALL] = N_ ("Failed call"),
    [WG_FINDING_MISSING_WAIT] = N_ ("Missing wait"),
    [WG_FINDING_INVALID_SHUFFLE] = N_ ("Invalid shuffle"),
    [WG_FINDING_DIVISION_BY_ZERO] = N_ ("Division by zero"),
    [WG_FINDING_WRONG_ADDRESS_SPACE] = N_ ("Wrong kind of memory"),
    [WG_FINDING_STACK_OVERFLOW] = N_ ("Stack overflow"),
    [WG_FINDING_POSSIBLE_RACE] = N_ ("Possible race"),
    [WG_FINDING_INNER_OVERRUN] = N_ ("Past its row or member"),
    [WG_FINDING_CONDITIONAL_BARRIER] = N_ ("Barrier in a condition"),
    [WG_FINDING_SHARED_ALIAS] = N_ ("Two names, one array"),
    [WG_FINDING_LOST_ADDENDS] = N_ ("Addends rounded away"),
    [WG_FINDING_TYPE_MISMATCH] = N_ ("Types disagree"),
    [WG_FINDING_UNFILLED_CONSTANT] = N_ ("Constants never filled"),
    [WG_FINDING_PARTIAL_OUTPUT] = N_ ("Output partly written"),
    [WG_FINDING_UNREAD_OUTPUT] = N_ ("Output never read"),
    [WG_FINDING_SHORT_COPY] = N_ ("Elements for bytes"),
    [WG_FINDING_MEMSET_VALUE] = N_ ("Not a byte pattern"),
    [WG_FINDING_EARLY_CLOCK] = N_ ("Clock read too early"),
    [WG_FINDING_HANDLED_FAILURE] = N_ ("Handled failure"),
    [WG_FINDING_UNCOALESCED] = N_ ("Uncoalesced access"),
    [WG_FINDING_BANK_CONFLICT] = N_ ("Bank conflict"),
    [WG_FINDING_DIVERGENCE] = N_ ("Divergent warps"),
    [WG_FINDING_SMALL_BLOCKS] = N_ ("Blocks too small"),
    [WG_FINDING_FEW_BLOCKS] = N_ ("Too few blocks"),
    [WG_FINDING_IDLE_LANES] = N_ ("Idle lanes"),
    [WG_FINDING_LOCAL_MEMORY] = N_ ("Local memory"),
    [WG_FINDING_DOUBLE_PRECISION] = N_ ("Costly doubles"),
    [WG_FINDING_ATOMIC_CONTENTION] = N_ ("Queueing atomics"),
  };
  return _ (titles[finding->kind]);
}

static char *
describe_coverage (const WgReport *report)
{
  /* The type that gettext knows how to print. */
  unsigned long long blocks = wg_dim3_volume (report->grid);
  unsigned long long checked = report->blocks_checked;
  gboolean ran_on_gpu = report->engine == WG_ENGINE_GPU && report->blocks_run == blocks;

  if (report->complete)
    return g_strdup_printf (
        ngettext ("%'llu block was checked, which is all of them.", "All %'llu blocks were checked.", blocks),
        blocks);
  if (ran_on_gpu && report->unchecked_reason != NULL)
    return g_strdup_printf (_ ("The GPU checked every address, but races were not checked. %s"),
                            report->unchecked_reason);
  if (!ran_on_gpu && report->blocks_run == blocks)
    return g_strdup_printf (ngettext ("Every address was checked, and all else in %'llu of %'llu block.",
                                      "Every address was checked, and all else in %'llu of %'llu blocks.",
                                      blocks),
                            checked, blocks);
  if (ran_on_gpu)
    return g_strdup_printf (
        ngettext ("The GPU checked every address. Races were checked in %'llu of %'llu block.",
                  "The GPU checked every address. Races were checked in %'llu of %'llu blocks.", blocks),
        checked, blocks);
  return g_strdup_printf (
      ngettext ("Checked: %'llu of %'llu block.", "Checked: %'llu of %'llu blocks.", blocks), checked,
      blocks);
}

WgVerdict
wg_verdict_of_report (const WgReport *report)
{
  uint32_t mistakes = 0;
  for (uint32_t i = 0; i < report->findings->len; i++)
    mistakes += wg_finding_kind_is_error (g_array_index (report->findings, WgFinding, i).kind);

  g_autofree char *coverage = describe_coverage (report);
  g_autofree char *fault = report->reference_note == NULL
                               ? NULL
                               : g_strndup (report->reference_note, strcspn (report->reference_note, "\n"));
  char *detail =
      g_strjoin (" ", coverage, fault == NULL ? NULL : _ ("The reference cannot be used."), fault, NULL);
  if (mistakes > 0)
    return (WgVerdict){
      WG_VERDICT_MISTAKES,
      g_strdup_printf (ngettext ("%u mistake found", "%u mistakes found", mistakes), mistakes), detail
    };
  if (fault != NULL)
    return (WgVerdict){ WG_VERDICT_NOT_RUN, g_strdup (_ ("Result not checked")), detail };
  if (report->complete)
    return (WgVerdict){ WG_VERDICT_CLEAN, g_strdup (_ ("No mistakes found")), detail };
  return (WgVerdict){ WG_VERDICT_PARTLY_CHECKED, g_strdup (_ ("Partly checked")), detail };
}

void
wg_verdict_clear (WgVerdict *self)
{
  g_clear_pointer (&self->title, g_free);
  g_clear_pointer (&self->detail, g_free);
}
