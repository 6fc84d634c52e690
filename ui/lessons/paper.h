/* The pages of a lesson's PDF, and the text and listings on them. It belongs to one thread at a time. */
#pragma once

#include "ui/lessons/prose.h"
#include "ui/scene/palette.h"

#include <cairo.h>

/* In pixels, and in the proportions of A4 on its side. */
#define WG_PAPER_WIDTH 1188.0F
#define WG_PAPER_HEIGHT 840.0F
#define WG_PAPER_MARGIN 36.0F
#define WG_PAPER_TEXT_WIDTH (WG_PAPER_WIDTH - 2 * WG_PAPER_MARGIN)

typedef struct {
  cairo_t *cr;
  const WgPalette *palette;
  GByteArray *pdf;
  uint32_t n_columns; /* that listings have filled */
} WgPaper;

WgPaper wg_paper_make (const char *title, const WgPalette *palette);
/* Gives the PDF, which the caller unrefs. The paper must still be cleared. */
GBytes *wg_paper_finish (WgPaper *self, GError **error);
void wg_paper_clear (WgPaper *self);

/* cairo_show_page ends it. */
void wg_paper_begin_page (WgPaper *self, float height);

typedef struct {
  float size; /* of the text */
  float max_image_height;
} WgPaperType;

/* Sets @blocks, of WgProseBlock, from @top down, and returns where they end. It only measures unless it
 * @draws. */
float wg_paper_set_blocks (WgPaper *self, const GArray *blocks, WgPaperType type, float top, gboolean draws);

/* Fills as many columns as @source needs, two to a page, with the numbers of its lines. Only other listings
 * may follow. */
void wg_paper_add_listing (WgPaper *self, const char *heading_markup, const char *source);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgPaper, wg_paper_clear)
