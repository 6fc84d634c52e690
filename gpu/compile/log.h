/* What NVRTC and ptxas say, in the forms that we need. */
#pragma once

#include "gpu/compile/kernel.h"

/* The warnings and errors of @log as "file:line: error: ...". */
char *wg_log_translate (const char *log, const GPtrArray *sources);
/* Makes @error about the first line of one of the @sources that has an error in @log, if any has. */
void wg_log_place_error (const char *log, const GPtrArray *sources, GError *error);

/* Turns the @log of a compilation that failed into an error that knows its first line. @instance is the
 * template's that was asked for, if any. */
void wg_log_set_error (const char *log, const GPtrArray *sources, const WgExperiment *experiment,
                       const char *instance, GError **error);

/* Sets @kernel's registers, barriers, shared bytes and spills, for its entry. */
void wg_log_read_resources (const char *log, WgKernel *kernel);
/* Sets the stack frames of a kernel that may recurse. It needs the kernel's reach. */
void wg_log_read_stack_frames (const char *log, WgKernel *kernel);
