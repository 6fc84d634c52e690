/* A named piece of memory with a shape: a buffer, a shared array or a variable of the module. */
#pragma once

#include "gpu/model/contents.h"
#include "gpu/model/element.h"

#include <glib.h>

#define WG_NO_ARRAY UINT32_MAX
#define WG_MAX_BUFFER_BYTES (G_GUINT64_CONSTANT (64) << 30)

typedef enum {
  WG_SPACE_GLOBAL,
  WG_SPACE_SHARED,
  WG_SPACE_CONSTANT,
  WG_SPACE_LOCAL,
  WG_SPACE_PARAMETER,
  WG_SPACE_GENERIC,
} WgSpace;

typedef struct {
  char *name; /* as the user wrote it */
  WgSpace space;
  WgElement element;
  uint32_t rank;     /* 0 for a scalar, at most 3 */
  uint64_t shape[3]; /* slices, rows, columns; the leading 3 - rank are 1 */
  uint64_t bytes;
} WgArray;

/* What an array holds before a launch. */
typedef struct {
  WgFill fill;
  uint32_t position;    /* among the parameters; it seeds WG_FILL_RANDOM */
  WgContents *contents; /* for WG_FILL_CONTENTS */
} WgInitialValues;

/* Where the pixels of an image lie among an array's elements. See image.h. */
typedef struct {
  uint64_t rows;
  uint64_t columns;
  uint32_t channels;   /* 1 is grey, 3 is red, green and blue, 4 adds alpha; 0 means that there is no image */
  uint32_t pixel_step; /* in elements, from one pixel to the next */
  uint64_t channel_step; /* and from one channel to the next */
} WgImage;

/* An array that a header passes to its kernel, or expects back. */
typedef struct {
  WgArray array;
  WgInitialValues initial;
  WgImage image; /* if an image filled it */
} WgBuffer;

const char *wg_element_name (WgElement element);   /* "f32" */
const char *wg_element_c_name (WgElement element); /* "float" */
/* Takes either kind of name, in any letter case. */
gboolean wg_element_from_name (const char *name, WgElement *element);
/* The bits of element @index of those at @data. */
uint64_t wg_element_read (WgElement element, const uint8_t *data, uint64_t index);
/* Every digit that tells it from its neighbours, whatever the locale. */
char *wg_element_format_exactly (WgElement element, uint64_t bits);
/* Short enough for a cell: "46", "0.731", "1.2e9". */
char *wg_element_format (WgElement element, uint64_t bits);

/* Sets the rank, shape and bytes from @rank sizes, slowest first. FALSE if the bytes overflow. */
gboolean wg_array_set_shape (WgArray *array, const uint64_t *sizes, uint32_t rank);
uint64_t wg_array_count (const WgArray *array);
/* "b_tile[0][3]" for the element @offset bytes from the start. Outside the array, the slowest index is the
 * one that is negative or too large. */
char *wg_array_format_element (const WgArray *array, int64_t offset);
/* "5 × 10 float". */
char *wg_array_format_shape (const WgArray *array);

/* Writes @count values of the type @element, from number @first on, to @destination. */
void wg_initial_values_read (const WgInitialValues *self, WgElement element, uint64_t first, uint64_t count,
                             uint8_t *destination);
double wg_initial_values_get (const WgInitialValues *self, WgElement element, uint64_t index);
