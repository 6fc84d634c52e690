/* The part of `warpglass inspect` that says where a value came from. All of it blocks. */
#pragma once

#include "app/commands/inspect-output.h"
#include "gpu/programs/execution.h"

/* These two set the origin: of a variable at the first sight or an element, and of a wrong result. */
gboolean wg_inspection_trace_name (WgInspection *inspection, WgDebuggee *debuggee, const char *text,
                                   GError **error);
gboolean wg_inspection_trace_finding (WgInspection *inspection, WgDebuggee *debuggee,
                                      const WgFinding *finding, GError **error);
/* Follows that origin's first inputs into the launches that come before number @index of @execution. */
gboolean wg_inspection_trace_earlier (WgInspection *self, const WgExecution *execution, uint32_t index,
                                      const WgJobOptions *options, GError **error);

/* @expectation is "BUFFER=FILE". The report has one finding, for the first wrong element, or none. */
WgReport *wg_inspection_compare (const WgRun *run, const char *expectation, GError **error);
