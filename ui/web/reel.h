/* The figures of a web page. A reel is a view's animation, drawn ahead as frames, or a chart's one frame:
 *
 *   { "seconds": 12, "frames": [FRAME…], "marks": { "0": FRAME… } }
 *
 * A FRAME has its position "at", whether a step will "stop" there, its source "line" and "caption", and for
 * each layout its "scenes" and "bars". The frames ascend. A mark is a moment with a selection of its own,
 * such as a finding's, and the figure opens at mark 0. These block. */
#pragma once

#include "ui/views/views.h"
#include "ui/web/web-page.h"

/* The budget of one view. Spent in full, it adds from 1 to 1.5 MB to a page. */
#define WG_REEL_BUDGET (12 << 20)

typedef struct {
  uint32_t number;
  WgViewState state;
} WgReelMark;

typedef struct {
  WgStage *stage;
  WgViewState state; /* where it opens */
  const WgReelMark *marks;
  uint32_t n_marks;
  /* What lies beside it, as for wg_view_draw_beside; or NULL. */
  const WgStage *other;
  const WgViewState *other_state;
  /* Frames are added, ever closer together, until they have raised the shapes' cost by this much. With 0
   * there are only the marks. */
  uint64_t budget;
} WgReel;

/* The line of the kernel's own file that stands for the moment, or 0. */
uint32_t wg_reel_find_line (const WgStage *stage, const WgViewState *state);

/* Each writes a <figure>. */
gboolean wg_reel_write (const WgReel *self, WgWebPage *page, WgProgress progress, GError **error);
gboolean wg_reel_write_chart (const WgChart *chart, WgWebPage *page, gboolean is_of_pair, GError **error);
/* It takes the scenes, of which there is one for each layout. @line is the source's current one, or 0. */
gboolean wg_reel_write_still (WgScene *scenes[WG_N_LAYOUTS], uint32_t line, WgWebPage *page, GError **error);
