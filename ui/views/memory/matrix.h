/* The part of a buffer that lies around one access, laid out as a matrix. Only this folder uses it. */
#pragma once

#include "ui/views/memory/course.h"
#include "ui/views/memory/diagram.h"
#include "ui/views/memory/ruler.h"

/* In pixels. Gaps are left out rather than make cells smaller than this. */
#define WG_SMALLEST_MATRIX_CELL 4.0F
/* Right of the cells and under them. */
#define WG_ARROW_ROOM 9.0F

typedef struct {
  WgDiagram *diagram;
  const WgArray *array;
  WgRows shape;
  int64_t element_bytes;
  int64_t row_bytes;
  WgRuler rows;
  WgRuler columns;
  WgRect rect; /* of all the cells that are shown */
  float cell_width;
  float cell_height;
} WgMatrix;

/* For the diagram's access, which fetches the @sectors of those numbers. @room includes heading and numbers.
 */
WgMatrix wg_matrix_lay_out (WgDiagram *diagram, const int64_t *sectors, uint32_t n_sectors, WgRect room);

/* Cells that have no break among them. Part of a column is an access narrower than the element. */
WgRect wg_matrix_box (const WgMatrix *self, int64_t row, double column, int64_t n_rows, double n_columns);
/* The bytes from *@start up to @end, as far as one box holds them; *@start moves on past it. */
WgRect wg_matrix_take_box (const WgMatrix *self, int64_t *start, int64_t end);

/* The numbers along its edges. The texts belong to the scene. */
float wg_matrix_number_size (const WgSheet *sheet);
const char *wg_matrix_name_row (const WgMatrix *self, int64_t row);
const char *wg_matrix_name_column (const WgMatrix *self, int64_t column);
