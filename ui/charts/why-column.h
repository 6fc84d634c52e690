/* A column of the Why chart, which its sections fill from the top. They work in lengths of their own, and
 * these functions enlarge all that they draw by the column's zoom. Only the why*.c files use it. */
#pragma once

#include "ui/charts/why.h"
#include "ui/scene/palette.h"

#define WG_WHY_TEXT 14.0F
#define WG_WHY_SMALL_TEXT 12.0F
#define WG_WHY_GAP 8.0F
#define WG_WHY_RADIUS 6.0F
#define WG_WHY_NARROW_WIDTH 520.0F /* a column below this saves room where it can */

typedef struct {
  const WgChart *chart;
  const WgReport *report;
  const WgEstimate *estimate;
  const WgPalette *palette;
  WgScene *scene;
  float zoom;
  float x;
  float y; /* where the next thing goes */
  float width;
} WgWhyColumn;

float wg_why_measure (const WgWhyColumn *self, const char *text, float size, WgFont font);
/* From one line of text of that size to the next. */
float wg_why_get_line_height (float size);

/* A label without a colour gets that of text. */
void wg_why_add_label (WgWhyColumn *self, WgLabel label);
void wg_why_add_cell (WgWhyColumn *self, WgCell cell);
void wg_why_add_polygon (WgWhyColumn *self, WgPolygon polygon);
/* Hatched, as everything is that stands for an estimate. */
void wg_why_add_bar (WgWhyColumn *self, WgRect rect, WgColour hue);
/* @row is as wg_why_get_row gives it back. */
void wg_why_add_hit (WgWhyColumn *self, WgRect rect, uint32_t row, const char *tooltip);

/* These move the column's y down. A paragraph ignores its label's place and max_width. */
void wg_why_add_heading (WgWhyColumn *self, const char *text);
void wg_why_add_paragraph (WgWhyColumn *self, WgLabel label, uint32_t most_lines);
void wg_why_add_remark (WgWhyColumn *self, const char *text);

/* The hue of the limit and of the lines' costs; and that of the other parts. */
WgColour wg_why_get_strong_hue (const WgWhyColumn *self);
WgColour wg_why_get_quiet_hue (const WgWhyColumn *self);

/* The sections, each in a file of its name. One that has nothing to say adds nothing. */
void wg_why_add_parts (WgWhyColumn *self);
void wg_why_add_bytes (WgWhyColumn *self);
void wg_why_add_lines (WgWhyColumn *self);
void wg_why_add_remedies (WgWhyColumn *self);
