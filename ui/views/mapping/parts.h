/* The functions that mapping.c makes the view of. They are as in WgView, unless more is said. */
#pragma once

#include "ui/views/mapping/mapping.h"

/* picture.c */
void wg_mapping_draw (WgSheet *sheet, const WgStage *stage, const WgViewState *state);

/* gestures.c */
void wg_mapping_click (const WgStage *stage, WgViewState *state, WgPick target);
void wg_mapping_move_selection (const WgStage *stage, WgViewState *state, int32_t columns, int32_t rows);
/* Finds the thread of an element that was selected before its cell had been fetched, and the element of a
 * thread that was selected before its block had been traced. */
void wg_mapping_complete_selection (const WgStage *stage, WgViewState *state);
/* Turns to the selected element's buffer and slice, and pans to it. */
void wg_mapping_reveal_selection (const WgStage *stage, WgViewState *state);

/* timeline.c */
extern const WgTimeline wg_mapping_timeline;
char *wg_mapping_caption (const WgStage *stage, const WgViewState *state);

/* text.c */
char *wg_mapping_tooltip (const WgStage *stage, const WgViewState *state, WgPick target);
/* What the block that is shown does as a whole. The caller frees it. */
char *wg_mapping_caption_block (const WgStage *stage, const WgViewState *state);
/* How a thread finds its element of the buffer that is shown, as lines for a monospace font:
 *
 *   column = 4·blockIdx.x + threadIdx.x
 *          = 4·1 + 2 = 6
 *
 * NULL unless such arithmetic is exact. The caller frees it. */
GStrv wg_mapping_explain_index (const WgStage *stage, uint64_t block, uint32_t thread);

/* How far the playhead's block has got, from 0 to 1. It is the playhead's `within` while its phase is 0. */
double wg_mapping_block_progress (const WgViewState *state);
