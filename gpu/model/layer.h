/* A raster layer: one buffer drawn pixel by pixel, wherever its maps are. Host and GPU share this file. */
#pragma once

#include "gpu/model/element.h"

/* An element's entry in the writer map. 0 is "never written". Otherwise it names the highest-numbered
 * thread that wrote any byte of it, so that both engines agree whatever their order; the lowest bit says
 * that other threads did too. */
typedef uint64_t WgWriter;

WG_PORTABLE WgWriter
wg_writer_make (uint64_t block, uint32_t thread)
{
  return (block + 1) << 11 | thread << 1;
}

WG_PORTABLE uint64_t
wg_writer_block (WgWriter writer)
{
  return (writer >> 11) - 1;
}

WG_PORTABLE uint32_t
wg_writer_thread (WgWriter writer)
{
  return (uint32_t) (writer >> 1) & 1023;
}

WG_PORTABLE int
wg_writer_is_one_of_several (WgWriter writer)
{
  return (int) (writer & 1);
}

/* Where and when a GPU ran one block. */
typedef struct {
  uint64_t start_ns; /* from the first block's start */
  uint64_t end_ns;
  uint32_t sm;
  uint32_t start_rank; /* how many blocks started before it */
} WgBlockRun;

typedef enum {
  WG_COLOURING_BLOCK,
  WG_COLOURING_WARP,
  WG_COLOURING_THREAD,
  WG_COLOURING_VALUE,
  WG_COLOURING_READS,
  WG_COLOURING_SM,
} WgColouring;

#define WG_N_HUES 6
#define WG_RAMP_STOPS 5
#define WG_LAYER_MAX_BOXES 12
/* Shares of a colour are whole numbers out of this, so that every compiler mixes alike. */
#define WG_WHOLE 256
/* Positions in a layer are fixed-point numbers of cells, for the same reason. */
#define WG_CELL_BITS 24
#define WG_CELL_UNIT ((int64_t) 1 << WG_CELL_BITS)

/* Opaque 0xAARRGGBB. */
typedef struct {
  uint32_t hues[WG_N_HUES];     /* for blocks, warps and SMs */
  uint32_t ramp[WG_RAMP_STOPS]; /* for threads, values and reads, from low to high */
  uint32_t background;          /* what blocks that have not played yet fade into */
  uint32_t unwritten;
  uint32_t neutral; /* never read, or written by no one thread */
  uint32_t several; /* the pattern over an element that several threads wrote; 0 is none */
} WgLayerColours;

/* Tints a box of elements, given by its first and last row and column. It is never thinner than a pixel. */
typedef struct {
  uint64_t top, left, bottom, right;
  uint32_t colour; /* its alpha says how strongly */
  uint32_t unused;
} WgLayerBox;

/* Plain data without pointers: it is passed to the painting kernel by value. */
typedef struct {
  uint32_t buffer;
  uint32_t width; /* in device pixels */
  uint32_t height;
  WgColouring colouring;
  uint32_t shows_initial_values;
  uint32_t gap; /* the share of a cell's side that is left clear between cells */

  /* The elements from @first on are laid out in rows of @columns. */
  uint64_t first;
  uint64_t count;
  uint64_t columns;
  double left; /* the column and row at the layer's top left corner */
  double top;
  double columns_per_pixel;
  double rows_per_pixel;

  WgLayerColours colours;
  uint32_t grid[3];
  /* Patterns finer than a few pixels would alias. So 2^group_bits blocks along each axis share a hue, and
   * warps and threads fade into their mean colour by the share @blur. */
  uint32_t group_bits[3];
  uint32_t blur;
  uint32_t sample_bits; /* a square of 2^sample_bits cells a side shows the first of them */

  /* An image has 1 or 3 @channels to show, and is drawn in its own colours, with @high as white. Its cells
   * are pixels, and the steps are those of its WgImage. Other buffers have no channels. */
  uint32_t channels;
  uint64_t pixel_step;
  uint64_t channel_step;

  double low; /* the threads, values or numbers of reads at the ramp's ends */
  double high;

  /* If @plays, the first @played blocks are done, and the next has faded in by the share @progress. */
  uint32_t plays;
  uint32_t progress;
  uint64_t played;
  uint32_t seed;
  uint32_t hardware_order;
  uint32_t marks_unwritten; /* even when colouring by value */

  uint32_t n_boxes;
  WgLayerBox boxes[WG_LAYER_MAX_BOXES]; /* later ones lie on top */
} WgLayer;

/* What an engine knows of the element under a pixel. What it did not record is 0. */
typedef struct {
  WgWriter writer;
  double value;
  uint32_t reads;
  WgBlockRun block_run; /* of the writer's block */
  uint32_t pixel;       /* of an image: 0xRRGGBB after the launch, */
  uint32_t old_pixel;   /* and before it */
  uint32_t has_unwritten_channel;
} WgSample;

#define WG_NO_ELEMENT (~(uint64_t) 0)
#define WG_SHUFFLE_ROUNDS 4

/* A Feistel network over the numbers below @count, walked until it lands among them: a shuffle that needs no
 * table, and that can be undone. Seed 0 leaves the order alone. */
WG_PORTABLE uint64_t
wg_shuffle (uint64_t number, uint64_t count, uint32_t seed, int undo)
{
  if (seed == 0 || number >= count)
    return number;

  uint32_t half = 1;
  while (half < 32 && (count - 1) >> 2 * half != 0)
    half++;
  uint64_t mask = ((uint64_t) 1 << half) - 1;

  do {
    uint64_t halves[2] = { number & mask, number >> half };
    for (uint32_t i = 0; i < WG_SHUFFLE_ROUNDS; i++) {
      uint32_t turn = undo ? WG_SHUFFLE_ROUNDS - 1 - i : i;
      uint64_t hash =
          (halves[turn & 1] + ((uint64_t) seed << 32) + turn * 0x632BE5ABULL) * 0x9E3779B97F4A7C15ULL;
      hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9ULL;
      halves[~turn & 1] ^= hash >> 32 & mask;
    }
    number = halves[1] << half | halves[0];
  } while (number >= count);
  return number;
}

/* @share of @to, and the rest of @from. */
WG_PORTABLE uint32_t
wg_colour_blend (uint32_t from, uint32_t to, uint32_t share)
{
  const uint32_t even = 0x00FF00FF;
  uint32_t rest = WG_WHOLE - share;
  uint32_t red_blue = ((from & even) * rest + (to & even) * share) >> 8;
  uint32_t alpha_green = (from >> 8 & even) * rest + (to >> 8 & even) * share;
  return (red_blue & even) | (alpha_green & ~even);
}

/* Blocks that touch, even at a corner, get different hues. */
WG_PORTABLE uint32_t
wg_hue_of_block (uint32_t x, uint32_t y, uint32_t z)
{
  return (x + 3 * y + 2 * z) % WG_N_HUES;
}

/* @position runs from 0 to 1. */
WG_PORTABLE uint32_t
wg_ramp_colour (const uint32_t *ramp, double position)
{
  if (!(position > 0))
    return ramp[0];
  if (position >= 1)
    return ramp[WG_RAMP_STOPS - 1];

  uint32_t steps = (uint32_t) (position * ((WG_RAMP_STOPS - 1) * WG_WHOLE));
  return wg_colour_blend (ramp[steps / WG_WHOLE], ramp[steps / WG_WHOLE + 1], steps % WG_WHOLE);
}

WG_PORTABLE uint32_t
wg_layer_ramp_colour (const WgLayer *layer, double value)
{
  double range = layer->high - layer->low;
  return wg_ramp_colour (layer->colours.ramp, range > 0 ? (value - layer->low) / range : 0.5);
}

WG_PORTABLE uint32_t
wg_layer_block_colour (const WgLayer *layer, uint64_t block)
{
  /* Narrow division is several times faster, and nearly every grid fits it. */
  uint32_t row = block >> 32 == 0 ? (uint32_t) block / layer->grid[0] : (uint32_t) (block / layer->grid[0]);
  uint32_t x = (uint32_t) block - row * layer->grid[0];
  uint32_t z = layer->grid[2] > 1 ? row / layer->grid[1] : 0;
  uint32_t y = row - z * layer->grid[1];
  const uint32_t *bits = layer->group_bits;
  return layer->colours.hues[wg_hue_of_block (x >> bits[0], y >> bits[1], z >> bits[2])];
}

/* There are more SMs than hues, so each hue comes in three shades. */
WG_PORTABLE uint32_t
wg_layer_sm_colour (const WgLayer *layer, uint32_t sm)
{
  uint32_t turn = sm / WG_N_HUES;
  uint32_t hue = layer->colours.hues[(sm + turn) % WG_N_HUES];
  return wg_colour_blend (hue, turn % 3 == 1 ? 0xFF000000 : 0xFFFFFFFF, turn % 3 == 0 ? 0 : WG_WHOLE / 5);
}

WG_PORTABLE uint32_t
wg_layer_writer_colour (const WgLayer *layer, const WgSample *sample)
{
  const WgLayerColours *colours = &layer->colours;
  uint32_t thread = wg_writer_thread (sample->writer);
  uint32_t mean = wg_colour_blend (colours->hues[0], colours->hues[3], WG_WHOLE / 4);

  switch (layer->colouring) {
  case WG_COLOURING_WARP:
    return wg_colour_blend (colours->hues[thread / 32 % WG_N_HUES], mean, layer->blur);
  case WG_COLOURING_THREAD:
    return wg_colour_blend (wg_layer_ramp_colour (layer, thread), colours->ramp[WG_RAMP_STOPS / 2],
                            layer->blur);
  case WG_COLOURING_SM:
    return wg_layer_sm_colour (layer, sample->block_run.sm);
  default:
    return wg_layer_block_colour (layer, wg_writer_block (sample->writer));
  }
}

/* How much of its colour the element has at the playhead. */
WG_PORTABLE uint32_t
wg_layer_played_share (const WgLayer *layer, const WgSample *sample)
{
  if (!layer->plays || sample->writer == 0)
    return WG_WHOLE;

  uint64_t n_blocks = (uint64_t) layer->grid[0] * layer->grid[1] * layer->grid[2];
  uint64_t position = layer->hardware_order
                          ? sample->block_run.start_rank
                          : wg_shuffle (wg_writer_block (sample->writer), n_blocks, layer->seed, 1);
  if (position == layer->played)
    return layer->progress;
  return position < layer->played ? WG_WHOLE : 0;
}

/* From 0 for black to 255 for @white and beyond. NaN is black. */
WG_PORTABLE uint32_t
wg_level_of_value (double value, double white)
{
  if (!(value > 0))
    return 0;
  return value >= white ? 255 : (uint32_t) rint (value * 255 / white);
}

/* An engine samples an image's pixel by calling this for each of the layer's channels. */
WG_PORTABLE void
wg_sample_add_channel (WgSample *sample, const WgLayer *layer, uint32_t channel, WgWriter writer,
                       double value, double old_value)
{
  uint32_t place = layer->channels == 1 ? 0x010101 : 0x010000 >> 8 * channel;

  sample->pixel |= place * wg_level_of_value (value, layer->high);
  sample->old_pixel |= place * wg_level_of_value (old_value, layer->high);
  sample->has_unwritten_channel |= writer == 0;
  if (writer > sample->writer)
    sample->writer = writer;
}

/* Until its block has played, a pixel is as the launch found it, or blank in an output. */
WG_PORTABLE uint32_t
wg_layer_pixel_colour (const WgLayer *layer, const WgSample *sample)
{
  const uint32_t opaque = 0xFF000000;
  uint32_t before = layer->marks_unwritten ? layer->colours.neutral : opaque | sample->old_pixel;

  if (layer->shows_initial_values)
    return before;
  if (layer->marks_unwritten && sample->has_unwritten_channel)
    return layer->colours.unwritten;
  return wg_colour_blend (before, opaque | sample->pixel, wg_layer_played_share (layer, sample));
}

/* The colour of a whole element. Views that draw cells one by one use it too. */
WG_PORTABLE uint32_t
wg_layer_sample_colour (const WgLayer *layer, const WgSample *sample)
{
  const uint32_t waiting = WG_WHOLE * 5 / 16;
  uint32_t colour;

  if (layer->channels > 0)
    return wg_layer_pixel_colour (layer, sample);
  if (layer->colouring == WG_COLOURING_READS)
    return sample->reads == 0 ? layer->colours.neutral : wg_layer_ramp_colour (layer, sample->reads);
  if (sample->writer == 0 && (layer->marks_unwritten || layer->colouring != WG_COLOURING_VALUE))
    return layer->colours.unwritten;

  if (layer->colouring == WG_COLOURING_VALUE)
    colour = wg_layer_ramp_colour (layer, sample->value);
  else if (wg_writer_is_one_of_several (sample->writer))
    colour = layer->colours.neutral;
  else
    colour = wg_layer_writer_colour (layer, sample);

  uint32_t share = waiting + wg_layer_played_share (layer, sample) * (WG_WHOLE - waiting) / WG_WHOLE;
  return wg_colour_blend (layer->colours.background, colour, share);
}

/* The cells that one pixel spans along one axis. */
typedef struct {
  int64_t start;
  int64_t length;
} WgFootprint;

WG_PORTABLE WgFootprint
wg_footprint_of_pixel (double origin, double cells_per_pixel, uint32_t pixel)
{
  WgFootprint footprint;
  footprint.length = (int64_t) (cells_per_pixel * WG_CELL_UNIT);
  footprint.start = (int64_t) (origin * WG_CELL_UNIT) + footprint.length * pixel;
  return footprint;
}

/* The cell that stands for the footprint; negative before the first. Where a pixel holds several, it comes
 * from a lattice that is fixed to the buffer, so that the picture does not shimmer as it moves. */
WG_PORTABLE int64_t
wg_footprint_cell (WgFootprint footprint)
{
  int64_t cell = (footprint.start + footprint.length / 2) >> WG_CELL_BITS;
  if (footprint.length <= WG_CELL_UNIT)
    return cell;

  int64_t below = (footprint.length - 1) >> WG_CELL_BITS;
  for (uint32_t shift = 1; shift < 64 && (below & (below + 1)) != 0; shift *= 2)
    below |= below >> shift;
  return cell & ~below;
}

/* The share of the footprint that lies on its cell and not in the gap around it. */
WG_PORTABLE uint32_t
wg_footprint_coverage (WgFootprint footprint, uint32_t gap)
{
  int64_t margin = gap * (WG_CELL_UNIT / WG_WHOLE / 2);
  int64_t start = ((footprint.start + footprint.length / 2) & (WG_CELL_UNIT - 1)) - footprint.length / 2;
  int64_t before = start < margin ? margin - start : 0;
  int64_t end = start + footprint.length;
  int64_t after = end > WG_CELL_UNIT - margin ? end - (WG_CELL_UNIT - margin) : 0;

  if (before + after == 0)
    return WG_WHOLE;
  if (before + after >= footprint.length)
    return 0;
  return (uint32_t) ((footprint.length - before - after) * WG_WHOLE / footprint.length);
}

WG_PORTABLE int
wg_footprint_meets (WgFootprint footprint, uint64_t first, uint64_t last)
{
  if (footprint.length <= WG_CELL_UNIT)
    return wg_footprint_cell (footprint) >= (int64_t) first &&
           wg_footprint_cell (footprint) <= (int64_t) last;
  return (footprint.start + footprint.length - 1) >> WG_CELL_BITS >= (int64_t) first &&
         footprint.start >> WG_CELL_BITS <= (int64_t) last;
}

/* An engine paints a pixel in three steps: find its element, sample that, and ask for the colour. */
WG_PORTABLE uint64_t
wg_layer_element_at (const WgLayer *layer, uint32_t x, uint32_t y)
{
  int64_t column = wg_footprint_cell (wg_footprint_of_pixel (layer->left, layer->columns_per_pixel, x));
  int64_t row = wg_footprint_cell (wg_footprint_of_pixel (layer->top, layer->rows_per_pixel, y));
  if (column < 0 || row < 0 || (uint64_t) column >= layer->columns)
    return WG_NO_ELEMENT;

  uint64_t index = (uint64_t) row * layer->columns + (uint64_t) column;
  if (index >= layer->count)
    return WG_NO_ELEMENT;

  uint64_t within = ((uint64_t) 1 << layer->sample_bits) - 1;
  return layer->first + index - ((uint64_t) row & within) * layer->columns - ((uint64_t) column & within);
}

/* Premultiplied 0xAARRGGBB, which is cairo's format. @element may be WG_NO_ELEMENT. */
WG_PORTABLE uint32_t
wg_layer_colour (const WgLayer *layer, uint32_t x, uint32_t y, uint64_t element, const WgSample *sample)
{
  const uint32_t cross_period = 7;
  if (element == WG_NO_ELEMENT)
    return 0;

  uint32_t colour = wg_layer_sample_colour (layer, sample);
  if (layer->colours.several != 0 && wg_writer_is_one_of_several (sample->writer) &&
      ((x + y) % cross_period == 0 || x % cross_period == y % cross_period))
    colour = layer->colours.several;
  if (layer->n_boxes == 0 && layer->gap == 0)
    return colour;

  WgFootprint across = wg_footprint_of_pixel (layer->left, layer->columns_per_pixel, x);
  WgFootprint down = wg_footprint_of_pixel (layer->top, layer->rows_per_pixel, y);
  for (uint32_t i = 0; i < layer->n_boxes; i++) {
    const WgLayerBox *box = &layer->boxes[i];
    uint32_t alpha = box->colour >> 24;
    if (wg_footprint_meets (down, box->top, box->bottom) &&
        wg_footprint_meets (across, box->left, box->right))
      colour = wg_colour_blend (colour, box->colour | 0xFF000000, alpha + (alpha >> 7));
  }
  if (layer->gap == 0)
    return colour;
  return wg_colour_blend (0, colour,
                          wg_footprint_coverage (across, layer->gap) *
                              wg_footprint_coverage (down, layer->gap) / WG_WHOLE);
}
