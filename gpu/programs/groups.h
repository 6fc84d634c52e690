/* Files a program's launches with those that are like them, and keeps one of each group for looking at. */
#pragma once

#include "gpu/programs/coverage.h"
#include "gpu/programs/execution.h"

typedef struct WgLaunchGroups WgLaunchGroups;

/* They are added to @execution's. */
WgLaunchGroups *wg_launch_groups_new (WgExecution *execution);
void wg_launch_groups_free (WgLaunchGroups *self);

/* Counts @launch in its group, and returns that group's index. A new group has no report yet. */
uint32_t wg_launch_groups_join (WgLaunchGroups *self, const WgLaunch *launch, const WgDeviceMemory *memory);
/* Makes @launch the one that @group shows, unless the memory that is kept would pass the budget. */
void wg_launch_groups_keep (WgLaunchGroups *self, WgLaunchGroup *group, WgLaunch *launch);
/* Takes in the @report of @launch. */
void wg_launch_groups_file (WgLaunchGroups *self, WgLaunchGroup *group, WgLaunch *launch,
                            const WgReport *report);

/* Notes which buffers @launch, of the group at @index, has written to. */
void wg_launch_groups_note_writes (WgLaunchGroups *self, uint32_t index, const WgLaunch *launch,
                                   const WgCoverage *coverage);

/* The timed repeats of a benchmark find their own results in place, and would change nothing again. So a
 * launch that left memory as it was is noted, and one just like it need not be run. */
void wg_launch_groups_note_idle (WgLaunchGroups *self, const WgLaunchGroup *group, WgLaunch *launch,
                                 WgCoverage *coverage);
/* The coverage of the noted launch that @launch is just like, or NULL. */
WgCoverage *wg_launch_groups_find_idle (const WgLaunchGroups *self, const WgLaunchGroup *group,
                                        const WgLaunch *launch);
/* Whether they have the same kernel, dims and arguments. */
gboolean wg_launch_is_repeat (const WgLaunch *self, const WgLaunch *other);

/* From now on it is a mistake if the kept launch leaves a part of the buffer at @address unwritten. */
void wg_launch_group_expect_output (WgLaunchGroup *self, uint64_t address);
