/* Finds the rows of a flat buffer that the kernel indexes in 2-D or 3-D, and wraps long buffers into rows. */
#include "ui/views/mapping/layout.h"

#define MAX_SINGLE_ROW 20
/* A 1-D buffer is wrapped into about this many columns for each row. */
#define WRAPPED_ASPECT 2.5
/* Its rows can be this many times longer than that, to go with the blocks. */
#define WRAPPING_SLACK 3
/* A short buffer has cells large enough to read, so its rows may grow less to match a loop. */
#define MAX_SHORT_LENGTH 4096
#define SHORT_SLACK 1.75
/* A matrix that is longer than this, and that many times as long as it is broad, would be a hairline. */
#define MIN_THIN_LENGTH 256
#define MIN_THIN_ASPECT 24
#define MIN_LIST_LENGTH 32
#define MIN_LIST_ASPECT 8

enum {
  THREAD_X,
  THREAD_Y,
  THREAD_Z,
  BLOCK_X,
  BLOCK_Y,
  BLOCK_Z,
};

static gboolean
is_thin (uint64_t rows, uint64_t columns)
{
  return MAX (rows, columns) > MIN_THIN_LENGTH &&
         MAX (rows, columns) / MIN (rows, columns) >= MIN_THIN_ASPECT;
}

/* Short records, such as points or structs, that a 1-D launch works along. */
static gboolean
is_list (const WgArray *array, const WgFit *fit)
{
  return fit->grid.y == 1 && fit->block.y == 1 && array->shape[1] > MIN_LIST_LENGTH &&
         array->shape[1] / array->shape[2] >= MIN_LIST_ASPECT;
}

/* How far a thread's elements lie from its lowest where they first leave a gap, or 0. */
static int64_t
first_jump (const WgFit *fit)
{
  for (uint32_t i = 1; i < fit->n_repeats; i++)
    if (fit->repeats[i].on[WG_AXIS_COLUMN] != i)
      return fit->repeats[i].on[WG_AXIS_COLUMN];
  return 0;
}

/* The `width` of `buffer[y * width + x]`, or at most 1 if the kernel shows none. */
static int64_t
find_row_length (const WgFit *fit)
{
  const int64_t *steps = fit->steps;
  int64_t length =
      fit->block.y > 1 ? MAX (ABS (steps[THREAD_X]), ABS (steps[THREAD_Y])) : ABS (steps[BLOCK_Y]);
  int64_t jump = first_jump (fit);

  if (fit->block.y == 1 && fit->grid.y == 1)
    return 0;
  /* A thread that walks down a column, or has several rows to itself, shows the length in its own steps. */
  if (length <= 1 || (jump > ABS (steps[THREAD_X]) * fit->counts[THREAD_X] && length % jump == 0))
    length = jump;

  /* If each block just takes the next run of elements, the buffer is no matrix, even if the blocks are 2-D.
   */
  gboolean stacked =
      length > 0 && steps[BLOCK_X] != 0 && steps[BLOCK_X] % length == 0 && steps[BLOCK_Y] % length == 0;
  return stacked ? 0 : length;
}

static WgArray
fold (const WgArray *array, const WgFit *fit)
{
  WgArray layout = *array;
  int64_t count = (int64_t) wg_array_count (array);
  int64_t row = find_row_length (fit);
  int64_t slice = fit->steps[fit->block.z > 1 ? THREAD_Z : BLOCK_Z];

  if (row <= 1 || row >= count || count % row != 0)
    return layout;
  if (slice <= row || slice % row != 0 || count % slice != 0)
    slice = count;

  const uint64_t sizes[] = { (uint64_t) (count / slice), (uint64_t) (slice / row), (uint64_t) row };
  if (!is_thin (sizes[1], sizes[2]))
    wg_array_set_shape (&layout, slice < count ? sizes : sizes + 1, slice < count ? 3 : 2);
  return layout;
}

WgArray
wg_layout_choose (const WgArray *array, const WgFit *fit)
{
  WgArray layout = *array;
  uint64_t count = wg_array_count (array);

  if (array->rank == 1 && fit->exact)
    return fold (array, fit);
  if (array->rank == 2 && (is_thin (array->shape[1], array->shape[2]) || is_list (array, fit)))
    wg_array_set_shape (&layout, &count, 1);
  return layout;
}

WgArray
wg_layout_of_image (const WgArray *array, const WgImage *image)
{
  WgArray layout = *array;

  if (image->pixel_step == image->channels)
    wg_array_set_shape (&layout, (uint64_t[]){ image->rows, image->columns * image->channels }, 2);
  return layout;
}

/* The elements that all the blocks together get through in one turn of a grid-stride loop, or 0. */
static int64_t
find_grid_stride (const WgFit *fit)
{
  int64_t turn = fit->steps[BLOCK_X] * fit->counts[BLOCK_X];

  return fit->exact && !fit->planar && fit->counts[BLOCK_X] > 1 && first_jump (fit) == turn ? turn : 0;
}

static int64_t
largest_divisor (int64_t number, int64_t most)
{
  int64_t divisor = CLAMP (most, 1, number);

  while (number % divisor != 0)
    divisor--;
  return divisor;
}

/* The width at which a 1-D buffer is wrapped. If possible, a row holds whole iterations of a grid-stride loop
 * or whole blocks, or a block holds whole rows. */
static int64_t
wrapped_width (const WgFit *fit, int64_t length)
{
  double ideal = sqrt ((double) length * WRAPPED_ASPECT);
  int64_t turn = find_grid_stride (fit);
  int64_t row = fit->exact && !fit->planar ? find_row_length (fit) : 0;
  int64_t width = 1;

  if (length <= MAX_SINGLE_ROW)
    return length;
  /* A buffer that is not a whole number of rows cannot be made 2-D, but can still be wrapped at the row's
   * length. */
  if (row > 1 && row < length && !is_thin ((uint64_t) (length / row), (uint64_t) row))
    return row;
  if (turn > 0 && (double) turn <= ideal * (length > MAX_SHORT_LENGTH ? WRAPPING_SLACK : SHORT_SLACK))
    width = turn;
  else if (fit->overlays)
    width = fit->counts[BLOCK_X] > 1 ? fit->steps[BLOCK_X] : fit->counts[THREAD_X];

  int64_t part = largest_divisor (width, (int64_t) (ideal * G_SQRT2));
  if (width != turn && part < width && (double) part * 2 >= ideal)
    return part;
  if ((double) width > ideal * WRAPPING_SLACK)
    width = 1;
  while ((double) width * G_SQRT2 < ideal)
    width *= 2;
  return width;
}

/* A grid that is far too large must not shrink the buffer to a speck. */
static int64_t
with_overhang (const WgFit *fit, WgBufferAxis axis, int64_t length)
{
  int64_t most = length + MAX (length, fit->tiles ? 2 * fit->block_size.on[axis] : 0);
  return fit->overlays ? CLAMP (wg_fit_reach (fit).on[axis], length, most) : length;
}

void
wg_survey_lay_out (WgSurvey *self)
{
  const WgFit *fit = &self->fit;
  const uint64_t *shape = self->layout.shape;

  self->size = (WgSpot){ (int64_t) shape[0], (int64_t) shape[1], (int64_t) shape[2] };
  if (fit->planar) {
    self->extent = (WgSpot){ with_overhang (fit, WG_AXIS_SLICE, self->size.slice),
                             with_overhang (fit, WG_AXIS_ROW, self->size.row),
                             with_overhang (fit, WG_AXIS_COLUMN, self->size.column) };
    return;
  }

  int64_t length = with_overhang (fit, WG_AXIS_COLUMN, self->count);
  int64_t turn = find_grid_stride (fit);
  if (self->layout.rank < 2) {
    self->size.column = wrapped_width (fit, length);
    self->size.row = (self->count + self->size.column - 1) / self->size.column;
  }
  self->striped = fit->overlays && turn > 0 && self->size.column % turn == 0;
  self->extent = self->size;
  self->extent.row = wg_survey_spot_of_element (self, length - 1).row + 1;
}
