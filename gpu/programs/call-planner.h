/* Places a program's calls in time as a GPU would run them, in the order in which they are made.
 *
 * A piece of work starts when the host has queued it, all that it follows by work-order.h is over, and its
 * part of the GPU has room. There is one copy engine each way, and kernels share the SMs. */
#pragma once

#include "gpu/programs/execution.h"
#include "gpu/programs/work-order.h"

typedef struct WgCallPlanner WgCallPlanner;

/* It reads @order, which must outlast it. */
WgCallPlanner *wg_call_planner_new (const WgWorkOrder *order);
void wg_call_planner_free (WgCallPlanner *self);

/* Completes the placement of @call, which has just been answered. Only a copy has to say what its task is.
 * @stream may be NULL, and @report is NULL unless it is a launch. */
void wg_call_planner_place (WgCallPlanner *self, WgRuntimeCall *call, const WgStreamOrder *stream,
                            const WgReport *report, const WgDevice *device);
/* Takes whatever has been queued in @stream, and not been placed, for work that needs no time. */
void wg_call_planner_pass_over (WgCallPlanner *self, const WgStreamOrder *stream);
