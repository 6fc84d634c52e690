/* What can honestly be said of a report, in words. Any thread may call these. */
#pragma once

#include "gpu/model/report.h"

typedef enum {
  WG_VERDICT_PENDING,
  WG_VERDICT_CLEAN,
  WG_VERDICT_PARTLY_CHECKED,
  WG_VERDICT_MISTAKES,
  WG_VERDICT_NOT_RUN,
} WgVerdictKind;

typedef struct {
  WgVerdictKind kind;
  char *title;
  char *detail; /* may be NULL */
} WgVerdict;

/* The caller clears it. */
WgVerdict wg_verdict_of_report (const WgReport *report);
void wg_verdict_clear (WgVerdict *self);

/* "Race in shared memory". */
const char *wg_verdict_finding_title (const WgFinding *finding);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgVerdict, wg_verdict_clear)
