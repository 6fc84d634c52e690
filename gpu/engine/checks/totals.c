/* Adds up what atomic additions lose to rounding. */
#include "gpu/engine/checks/totals.h"

#include <glib/gi18n.h>
#include <math.h>

/* Any sum drops a tiny addend now and then. It is worth advice once several vanish, and this share of all is
 * lost. */
#define FEWEST_LOST 8
#define LEAST_SHARE 1e-3

void
wg_totals_init (WgTotals *self, WgFindingLog *log, uint32_t n_lines)
{
  *self = (WgTotals){ log, n_lines, g_new0 (WgLineTotal, n_lines) };
}

void
wg_totals_clear (WgTotals *self)
{
  g_clear_pointer (&self->lines, g_free);
}

static inline double
read_real (WgPtxType type, uint64_t bits)
{
  float value = 0;
  memcpy (&value, &bits, sizeof value);
  return type == WG_PTX_F16 ? wg_element_to_double (WG_ELEMENT_F16, bits) : value;
}

void
wg_totals_observe (WgTotals *self, const WgAddition *addition)
{
  WgLineTotal *line = &self->lines[addition->line];
  double before = read_real (addition->type, addition->before);
  double addend = read_real (addition->type, addition->addend);
  double after = read_real (addition->type, addition->after);
  if (!isfinite (after) || addend == 0)
    return;

  line->added += fabs (addend);
  line->dropped += fabs (after - before - addend);
  if (after != before || line->n_lost++ > 0)
    return;
  line->array = addition->array;
  line->offset = addition->offset;
  line->moment = wg_finding_log_moment (self->log, addition->thread, addition->line);
  line->total = before;
  line->addend = addend;
}

void
wg_totals_merge (WgTotals *self, const WgTotals *other)
{
  for (uint32_t i = 0; i < self->n_lines; i++) {
    WgLineTotal ours = self->lines[i];
    const WgLineTotal *theirs = &other->lines[i];
    if (theirs->n_lost > 0 && (ours.n_lost == 0 || theirs->moment.block < ours.moment.block))
      self->lines[i] = *theirs;
    self->lines[i].added = ours.added + theirs->added;
    self->lines[i].dropped = ours.dropped + theirs->dropped;
    self->lines[i].n_lost = ours.n_lost + theirs->n_lost;
  }
}

void
wg_totals_finish (WgTotals *self)
{
  for (const WgLineTotal *line = self->lines; line < self->lines + self->n_lines; line++) {
    if (line->n_lost < FEWEST_LOST || line->dropped < LEAST_SHARE * line->added)
      continue;

    WgFinding *finding = wg_finding_log_note (self->log, WG_FINDING_LOST_ADDENDS, line->array,
                                              line->moment.location, WG_NOWHERE, line->n_lost);
    if (finding == NULL)
      continue;
    finding->offset = line->offset;
    finding->moment = line->moment;
    g_autofree char *element =
        wg_array_format_element (wg_finding_log_array (self->log, line->array), line->offset);
    finding->message = g_strdup_printf (
        _ ("%s grows so large on %s that it rounds addends away: %g + %g leaves it unchanged, and so do %.0f more; add up in each block first, or keep the total in a double"),
        element, wg_finding_log_name_line (self->log, finding, line->moment), line->total, line->addend,
        (double) line->n_lost - 1);
  }
}
