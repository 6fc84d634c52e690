/* What every view's picture has around it: margins, headings, a legend, and an export's title and caption.
 * Any thread may call these. */
#pragma once

#include "gpu/model/report.h"
#include "ui/scene/font.h"
#include "ui/scene/palette.h"

/* What two pictures need in common to be compared by eye. All zeros is none. */
typedef struct {
  double cell_pixels;    /* of a flat buffer at zoom 1 */
  WgColouring colouring; /* by value or by reads, if there is a range */
  double range[2];       /* at the ramp's ends */
} WgSheetScales;

/* A scene that is being laid out, like a sheet of paper. Headings and legends take their room out of @area.
 */
typedef struct {
  WgScene *scene;
  const WgPalette *palette;
  WgRect area;
  float text_size;  /* of headings and sentences */
  float small_size; /* of legends and axes */
  float spacing;    /* between the parts of the picture */
  gboolean titled;
  gboolean is_compared; /* it lies beside another picture */
  WgSheetScales shared; /* those of the picture beside this one */
  WgSheetScales own;    /* what this one was drawn with */
} WgSheet;

typedef struct {
  WgCell swatch; /* without its rectangle; all zeros for text alone */
  const char *text;
  /* If set, the swatch is a strip of these instead, with @start_text before it. */
  const WgColour *colours;
  uint32_t n_colours;
  gboolean smooth; /* blend them into a ramp */
  const char *start_text;
} WgLegendEntry;

/* The caller takes the scene. */
WgSheet wg_sheet_new (const WgViewport *viewport);

/* These cut a strip off the area, and return it. */
WgRect wg_sheet_take_top (WgSheet *self, float height);
WgRect wg_sheet_take_bottom (WgSheet *self, float height);

/* Secondary text, such as the numbers on an axis: plain and dim. The arguments are as in WgLabel. */
void wg_sheet_add_remark (WgSheet *self, const char *text, WgPoint at, float align, float size,
                          float max_width);
/* Bold @title, then @detail, which may be NULL, on one line in the middle of @rect. */
void wg_sheet_draw_heading (WgSheet *self, WgRect rect, const char *title, const char *detail);
/* The same, across the top of the area. */
void wg_sheet_add_heading (WgSheet *self, const char *title, const char *detail);
/* Across the bottom of the area, in as many lines as it needs. */
void wg_sheet_add_legend (WgSheet *self, const WgLegendEntry *entries, uint32_t n_entries);
/* The height that it would take. */
float wg_sheet_measure_legend (const WgSheet *self, const WgLegendEntry *entries, uint32_t n_entries);
/* The line of an export's title that has the dims, the constants and the engine. The caller frees it. */
char *wg_sheet_describe_launch (const WgReport *report);
/* An export's kernel, dims and engine at the top, and its @caption, which may be NULL, at the bottom. */
void wg_sheet_add_title (WgSheet *self, const WgReport *report, const char *caption);
/* Says in the middle of the area why there is no picture. @detail may be NULL. */
void wg_sheet_add_status (WgSheet *self, const char *title, const char *detail);

/* The outline that marks the selection in every view. */
void wg_sheet_draw_selection (WgSheet *self, WgRect rect);
