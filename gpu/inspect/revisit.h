/* A journal has no copy of memory. This runs its block again, and stops at its steps, to look at that. */
#pragma once

#include "gpu/inspect/journal.h"

/* @block is as it is just before the step. Return FALSE to end the run. */
typedef gboolean (*WgRevisitFunction) (uint32_t step, WgBlock *block, void *user_data);

/* Calls @function for each step from @first to @last, which are in the journal's page. It blocks. */
gboolean wg_revisit_steps (const WgJournal *journal, uint32_t first, uint32_t last,
                           WgRevisitFunction function, void *user_data, GCancellable *cancellable,
                           GError **error);
