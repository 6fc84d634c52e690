/* A program's calls as a GPU would run them: a track for the host, and one for each stream. */
#pragma once

#include "gpu/programs/execution.h"
#include "ui/scene/scene.h"

/* From the start of the first work on the GPU until the end of the last; empty if there is none. */
WgSpan wg_streams_chart_get_extent (const WgExecution *execution);
/* Such as "The GPU is done after ≈ 1.2 ms. One after another, ...". The caller frees it. */
char *wg_streams_chart_summarize (const WgExecution *execution);
/* How long a task takes, with "≈" unless it was measured. The caller frees it. */
char *wg_streams_chart_format_length (double length_ms, WgTimeSource source);

float wg_streams_chart_measure_height (const WgExecution *execution, float text_scale);
/* The surface of an export, in the colours of @style. */
WgViewport wg_streams_chart_get_slide (const WgExecution *execution, const WgViewport *style);
/* It shows the time in @shown. Each bar has a hit whose index is its call's, and a tooltip. */
WgScene *wg_streams_chart_draw (const WgExecution *execution, WgSpan shown, const WgViewport *viewport);
/* The share of @shown that lies left of @x. */
double wg_streams_chart_find_share (float x, float width, float text_scale);
