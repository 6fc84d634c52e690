/* The rows in which a buffer is drawn, and the course that a warp's lanes take through them. Any thread may
 * call these. */
#pragma once

#include "ui/views/script/access-cost.h"

/* A buffer as rows of elements. The slices of a 3-D one lie one under another. */
typedef struct {
  int64_t n_rows;
  int64_t n_columns;
  int64_t channels;    /* columns to a pixel, where the last of three indices is as short as a colour's */
  gboolean is_wrapped; /* the buffer was declared flat */
  gboolean is_matrix;  /* the rows are the declared ones, or those that a 2-D block's indices imply */
} WgRows;

/* They are the same for all of the script's accesses to @array. */
WgRows wg_rows_find (const WgScript *script, uint32_t array);

/* The bytes from each served lane's address to the next one's, or 0 unless that is the same for all. Here and
 * below, @access serves at least one lane. */
int64_t wg_course_find_stride (const WgAccessCost *access);
/* "Down a column". The caller frees it. */
char *wg_course_describe (const WgAccessCost *access, const WgRows *rows);
