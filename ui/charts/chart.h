/* Charts of reports. Each is a pure function from reports to a scene, which cairo draws. Any thread may call
 * these, and the caller frees scenes and texts. */
#pragma once

#include "ui/charts/measure.h"
#include "ui/scene/scene.h"
#include "ui/views/base/view-state.h"

typedef enum {
  WG_CHART_COMPARE,
  WG_CHART_SWEEP,
  WG_CHART_SHAPES,
  WG_CHART_TIMELINE,
  WG_CHART_ROOFLINE,
  WG_CHART_WHY,
  WG_N_CHART_KINDS,
} WgChartKind;

typedef enum {
  WG_SCALE_AUTO,
  WG_SCALE_LINEAR,
  WG_SCALE_LOG,
  WG_N_SCALES,
} WgScale;

#define WG_CHART_MAX_QUOTES 4

/* What to chart. It borrows everything. All zeros but for @reports is a Compare chart. */
typedef struct {
  const GPtrArray *reports; /* of WgReport, from any engines and devices */
  WgChartKind kind;
  WgMeasure measure;
  WgScale scale;      /* of a Sweep or Compare chart's axes */
  const char *across; /* what a Sweep chart goes along: a constant, "block" or "options"; NULL chooses */
  const char *title;  /* NULL makes one from the reports */
  const WgReport *baseline; /* what speed-ups are against; NULL chooses one */
  const WgReport *current;  /* the run that stands out, and is the one that the Timeline shows; may be NULL */
  gboolean recorded;        /* the runs were not made here, and the chart says when and where they were */
  gboolean awaits_run;      /* a run is under way */
  guint n_unrelated;        /* runs that the caller has left out of @reports, for the small print */

  /* Only the Why chart uses these. */
  gboolean is_live;        /* it lies in the window, beside the source, and leaves room for buttons */
  gboolean has_large_size; /* the kernel has one, and this run is not of it */
  const WgReport *beside;  /* the run of a Why chart beside this one, or NULL: both get one scale */
  const char *quotes[WG_CHART_MAX_QUOTES]; /* the text of the costliest lines, each interned or NULL */
} WgChart;

/* "compare", "sweep", "shapes", "timeline", "roofline" or "why"; an unknown one gives WG_N_CHART_KINDS. */
const char *wg_chart_kind_get_id (WgChartKind kind);
WgChartKind wg_chart_kind_from_id (const char *id);

/* "auto", "linear" or "log"; an unknown one gives WG_N_SCALES. */
const char *wg_scale_get_id (WgScale scale);
WgScale wg_scale_from_id (const char *id);

/* A chart with nothing to show says why, and what to do. Every hit has a tooltip. */
WgScene *wg_chart_build (const WgChart *self, const WgViewport *viewport);
/* The height at which everything fits, up to a limit; a lower chart says how many runs it leaves out. */
float wg_chart_get_height (const WgChart *self, float width);
/* What an empty chart would say, or NULL if it has something to show. */
char *wg_chart_explain_emptiness (const WgChart *self);
/* The run that a hit of the chart's scene stands for, or NULL. */
WgReport *wg_chart_get_report (const WgChart *self, const WgHit *hit);
