/* Multiplies tiles as an H200's tensor cores do, and moves them between lanes. */
#include "gpu/engine/sim/alu/matrices.h"

#include "gpu/engine/sim/alu/real.h"
#include "gpu/model/lanes.h"

#define MAX_DEPTH 32
/* The products of one step and its accumulator are cut to this many bits below the largest of them, and then
 * summed exactly. A float has 23. */
#define SUM_FRACTION_BITS 25
#define TF32_DROPPED_BITS 0x1FFFU
#define HALF_NAN 0x7FFF

/* Up to 32 numbers of each of a tile's lines. A scale is the power of two of a number's exponent, or 0 for a
 * zero. */
typedef struct {
  double values[MAX_DEPTH][WG_TILE_LINES];
  double scales[MAX_DEPTH][WG_TILE_LINES];
} Lines;

static uint32_t *
words (uint8_t *registers, const WgAluCall *call, uint32_t operand)
{
  return (uint32_t *) (registers + call->slots[operand]);
}

static uint32_t
count_part_elements (WgMatrixType type)
{
  return type <= WG_MATRIX_BF16 ? 2 : type == WG_MATRIX_S8 || type == WG_MATRIX_U8 ? 4 : 1;
}

WG_HOT double
take_element (uint32_t word, uint32_t index, WgMatrixType type)
{
  switch (type) {
  case WG_MATRIX_F16:
    return wg_half_to_double ((uint16_t) (word >> 16 * index));
  case WG_MATRIX_BF16:
    return wg_bits_float (word >> 16 * index << 16);
  case WG_MATRIX_TF32:
    return wg_bits_float (word & ~TF32_DROPPED_BITS);
  case WG_MATRIX_S8:
    return (int8_t) (word >> 8 * index);
  case WG_MATRIX_U8:
    return (uint8_t) (word >> 8 * index);
  case WG_MATRIX_S32:
    return (int32_t) word;
  default:
    return wg_bits_float (word);
  }
}

/* A subnormal number keeps the least exponent of its type. */
WG_HOT double
find_scale (double value, WgMatrixType type)
{
  double scale = wg_bits_double (wg_double_bits (value) & wg_double_bits (INFINITY));
  return value == 0 ? 0 : MAX (scale, type == WG_MATRIX_F16 ? 0x1p-14 : 0x1p-126);
}

WG_HOT void
read_lines (uint8_t *registers, const WgAluCall *call, uint32_t operand, WgMatrixType type, Lines *lines)
{
  uint32_t count = count_part_elements (type);
  for (uint32_t tile = 0; tile < (WgMatrixModes){ call->modes }.product.depth; tile++) {
    for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
      for (uint32_t i = 0; i < count; i++) {
        uint32_t k = (tile * WG_TILE_PARTS + lane % WG_TILE_PARTS) * count + i;
        double value = take_element (words (registers, call, operand + tile)[lane], i, type);
        lines->values[k][lane / WG_TILE_PARTS] = value;
        lines->scales[k][lane / WG_TILE_PARTS] = find_scale (value, type);
      }
    }
  }
}

/* Adds row @row of A times B to @sums. The exponent of a product is that of its factors together. */
WG_HOT void
sum_reals (const Lines *a, const Lines *b, uint32_t row, uint32_t depth, WgMatrixType type, double *sums)
{
  double units[WG_TILE_LINES];
  double plain[WG_TILE_LINES];
  for (uint32_t column = 0; column < WG_TILE_LINES; column++) {
    units[column] = MAX (find_scale (sums[column], type), 0x1p-300);
    plain[column] = sums[column];
  }
  for (uint32_t k = 0; k < depth; k++) {
    for (uint32_t column = 0; column < WG_TILE_LINES; column++) {
      units[column] = MAX (units[column], a->scales[k][row] * b->scales[k][column]);
      plain[column] += a->values[k][row] * b->values[k][column];
    }
  }

  double steps[WG_TILE_LINES];
  for (uint32_t column = 0; column < WG_TILE_LINES; column++) {
    steps[column] = (1 << SUM_FRACTION_BITS) / units[column];
    sums[column] = trunc (sums[column] * steps[column]);
  }
  for (uint32_t k = 0; k < depth; k++) {
    for (uint32_t column = 0; column < WG_TILE_LINES; column++)
      sums[column] += trunc (a->values[k][row] * b->values[k][column] * steps[column]);
  }
  for (uint32_t column = 0; column < WG_TILE_LINES; column++)
    sums[column] = isfinite (plain[column]) ? sums[column] / steps[column] + 0.0 : plain[column];
}

/* A float is rounded towards zero, and a half to the nearest. */
static uint32_t
round_sum (double sum, WgMatrixModes modes)
{
  if (modes.product.d == WG_MATRIX_S32)
    return (uint32_t) (int64_t) (modes.product.saturates ? CLAMP (sum, INT32_MIN, INT32_MAX) : sum);
  if (modes.product.d == WG_MATRIX_F16)
    return isnan (sum) ? HALF_NAN : wg_half_from_double (sum);
  float nearest = (float) sum;
  return wg_float_result (nearest) - (fabs ((double) nearest) > fabs (sum) && fabs (sum) < 0x1p128);
}

static void
multiply_doubles (uint8_t *registers, const WgAluCall *call)
{
  const double *a = (const double *) words (registers, call, 2);
  const double *b = (const double *) words (registers, call, 4);
  for (size_t i = 0; i < 2; i++) {
    for (size_t lane = 0; lane < WG_WARP_LANES; lane++) {
      size_t column = 2 * (lane % WG_TILE_PARTS) + i;
      double sum = ((const double *) words (registers, call, 6 + i))[lane];
      for (size_t k = 0; k < WG_TILE_PARTS; k++)
        sum = fma (a[lane - lane % WG_TILE_PARTS + k], b[column * WG_TILE_PARTS + k], sum);
      ((double *) words (registers, call, i))[lane] = sum;
    }
  }
}

WG_VECTORIZED void
wg_matrix_multiply (uint8_t *registers, const WgAluCall *call)
{
  WgMatrixModes modes = { call->modes };
  if (modes.product.d == WG_MATRIX_F64) {
    multiply_doubles (registers, call);
    return;
  }

  Lines a;
  Lines b;
  read_lines (registers, call, 2, modes.product.a, &a);
  read_lines (registers, call, 4, modes.product.b, &b);
  uint32_t depth = modes.product.depth * WG_TILE_PARTS * count_part_elements (modes.product.a);
  for (uint32_t row = 0; row < WG_TILE_LINES; row++) {
    double sums[WG_TILE_LINES];
    for (uint32_t column = 0; column < WG_TILE_LINES; column++)
      sums[column] = take_element (words (registers, call, 6 + column % 2)[row * WG_TILE_PARTS + column / 2],
                                   column % 2, modes.product.c);

    if (modes.product.d != WG_MATRIX_S32)
      sum_reals (&a, &b, row, depth, modes.product.c, sums);
    for (uint32_t k = 0; modes.product.d == WG_MATRIX_S32 && k < depth; k++) {
      for (uint32_t column = 0; column < WG_TILE_LINES; column++)
        sums[column] += a.values[k][row] * b.values[k][column];
    }

    for (size_t part = 0; part < WG_TILE_PARTS; part++) {
      uint32_t first = round_sum (sums[2 * part], modes);
      uint32_t second = round_sum (sums[2 * part + 1], modes);
      size_t lane = (size_t) row * WG_TILE_PARTS + part;
      words (registers, call, 0)[lane] = modes.product.d == WG_MATRIX_F16 ? first | second << 16 : first;
      words (registers, call, 1)[lane] = second;
    }
  }
}

void
wg_matrix_locate (uint8_t *registers, const WgAluCall *call)
{
  WgMatrixModes modes = { call->modes };
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    uint64_t line = lane / WG_TILE_PARTS;
    uint64_t along = (uint64_t) (lane % WG_TILE_PARTS) * modes.place.part_elements;
    uint64_t major = modes.place.major + (modes.place.lines_are_minor ? along : line);
    uint64_t minor = modes.place.minor + (modes.place.lines_are_minor ? line : along);
    ((uint64_t *) words (registers, call, 0))[lane] =
        ((const uint64_t *) words (registers, call, 1))[lane] +
        (major * words (registers, call, 2)[lane] + minor) * modes.place.element_bytes;
  }
}

static void
transpose (uint32_t *to, const uint32_t *from)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    uint32_t line = lane / WG_TILE_PARTS;
    uint32_t first = 2 * (lane % WG_TILE_PARTS) * WG_TILE_PARTS + line / 2;
    uint32_t shift = 16 * (line % 2);
    to[lane] = (from[first] >> shift & UINT16_MAX) | from[first + WG_TILE_PARTS] >> shift << 16;
  }
}

void
wg_matrix_transpose (uint8_t *registers, const WgAluCall *call)
{
  transpose (words (registers, call, 0), words (registers, call, 1));
}

void
wg_matrix_pack_bytes (uint8_t *registers, const WgAluCall *call)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < sizeof word; i++)
      word |= (words (registers, call, 1 + i)[lane] & UINT8_MAX) << 8 * i;
    words (registers, call, 0)[lane] = word;
  }
}

void
wg_matrix_spread_rows (uint8_t *registers, const WgAluCall *call)
{
  WgMatrixModes modes = { call->modes };
  uint32_t tile[WG_WARP_LANES];
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    tile[lane] = words (registers, call,
                        1 + lane % WG_TILE_PARTS)[modes.rows.index * WG_TILE_LINES + lane / WG_TILE_PARTS];
  if (modes.rows.transposes)
    transpose (words (registers, call, 0), tile);
  else
    memcpy (words (registers, call, 0), tile, sizeof tile);
}

void
wg_matrix_gather_rows (uint8_t *registers, const WgAluCall *call)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    const uint32_t *tile = words (registers, call, WG_TILE_PARTS + lane / WG_TILE_LINES);
    for (uint32_t part = 0; part < WG_TILE_PARTS; part++)
      words (registers, call, part)[lane] = tile[lane % WG_TILE_LINES * WG_TILE_PARTS + part];
  }
}

/* Adds @bias, and the last kept bit if @is_even, before the other bits are dropped. */
static void
round_to_tf32 (uint8_t *registers, const WgAluCall *call, uint32_t bias, gboolean is_even)
{
  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++) {
    uint32_t bits = words (registers, call, 1)[lane];
    bits += isfinite (wg_bits_float (bits)) ? bias + (is_even && (bits & (TF32_DROPPED_BITS + 1)) != 0) : 0;
    words (registers, call, 0)[lane] =
        (isnan (wg_bits_float (bits)) ? WG_FLOAT_NAN : bits) & ~TF32_DROPPED_BITS;
  }
}

void
wg_matrix_round_away (uint8_t *registers, const WgAluCall *call)
{
  round_to_tf32 (registers, call, TF32_DROPPED_BITS / 2 + 1, FALSE);
}

void
wg_matrix_round_even (uint8_t *registers, const WgAluCall *call)
{
  round_to_tf32 (registers, call, TF32_DROPPED_BITS / 2, TRUE);
}

void
wg_matrix_round_down (uint8_t *registers, const WgAluCall *call)
{
  round_to_tf32 (registers, call, 0, FALSE);
}
