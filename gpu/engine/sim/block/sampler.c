/* Samples as an H200 does. Its coordinates have eight bits of fraction, and so have its weights. */
#include "gpu/engine/sim/block/sampler.h"

#include "gpu/engine/sim/alu/real.h"

#define FARTHEST_TEXEL 0x1p40

/* Wrapping and mirroring need normalized coordinates, and clamp without them. */
static gboolean
clamps (const WgTexture *texture, uint32_t axis)
{
  return texture->edges[axis] == WG_EDGE_CLAMP ||
         (texture->edges[axis] != WG_EDGE_BORDER && !texture->has_normalized_coordinates);
}

/* -1 is the border. */
static int64_t
apply_edge (const WgTexture *texture, uint32_t axis, int64_t index)
{
  int64_t size = (int64_t) MAX (texture->sizes[axis], 1);
  WgTextureEdge edge = texture->edges[axis];
  if (edge == WG_EDGE_BORDER)
    return index >= 0 && index < size ? index : -1;
  if (clamps (texture, axis))
    return CLAMP (index, 0, size - 1);
  int64_t folded = (index % (2 * size) + 2 * size) % (2 * size);
  return folded < size ? folded : edge == WG_EDGE_WRAP ? folded - size : 2 * size - 1 - folded;
}

uint64_t
wg_sampler_locate (const WgTexture *texture, const int64_t *indices, uint32_t layer)
{
  uint64_t slice = texture->is_layered ? MIN (layer, texture->sizes[2] - 1) : (uint64_t) indices[2];
  return texture->address + (slice * MAX (texture->sizes[1], 1) + (uint64_t) indices[1]) * texture->pitch +
         (uint64_t) indices[0] * wg_texture_texel_bytes (texture);
}

/* Splits each weight between its tap and that tap's upper neighbour on @axis. @done has the earlier axes. */
static void
split_weights (WgTap *taps, uint32_t done, uint32_t axis, uint32_t fraction)
{
  for (uint32_t i = 0; i < WG_MAX_TAPS; i++) {
    if (i & ~done)
      continue;
    uint32_t rounding = WG_WHOLE_WEIGHT / 2 - (axis == 1 && i % 2 == 0);
    taps[i | 1U << axis].weight = (taps[i].weight * fraction + rounding) / WG_WHOLE_WEIGHT;
    taps[i].weight -= taps[i | 1U << axis].weight;
  }
}

uint32_t
wg_sampler_find_taps (const WgTexture *texture, const WgSamplePlace *place, WgTap *taps)
{
  static const uint32_t order[] = { 2, 0, 1 };
  int64_t lowest[3] = { 0 };
  uint32_t done = 0;
  taps[0].weight = WG_WHOLE_WEIGHT;
  for (size_t i = place->n_axes < 3; i < (place->n_axes == 1 ? 2 : 3); i++) {
    uint32_t axis = order[i];
    double size = (double) MAX (texture->sizes[axis], 1);
    double at = isnan (place->coordinates[axis]) ? 0 : place->coordinates[axis];
    at = CLAMP (texture->has_normalized_coordinates ? at * size : at, -FARTHEST_TEXEL, FARTHEST_TEXEL);
    at = place->takes_neighbours ? floor ((at - 0.5) * WG_WHOLE_WEIGHT + 0.5) / WG_WHOLE_WEIGHT : at;
    lowest[axis] = (int64_t) floor (at);
    gboolean is_clamped = clamps (texture, axis) && (at < 0 || at >= size - 1);
    if (place->takes_neighbours) {
      split_weights (taps, done, axis, is_clamped ? 0 : (uint32_t) ((at - floor (at)) * WG_WHOLE_WEIGHT));
      done |= 1U << axis;
    }
  }

  uint32_t count = done + 1;
  for (uint32_t tap = 0; tap < count; tap++) {
    int64_t indices[3] = { 0 };
    for (uint32_t axis = 0; axis < place->n_axes; axis++)
      indices[axis] = apply_edge (texture, axis, lowest[axis] + (tap >> axis & 1));
    taps[tap].address =
        (indices[0] | indices[1] | indices[2]) < 0 ? 0 : wg_sampler_locate (texture, indices, place->layer);
  }
  return count;
}

/* Whole numbers that are read as fractions are widened to 16 bits, and mixed as such. */
static float
mix_fractions (const WgTexture *texture, uint32_t channel, const WgTap *taps, const uint32_t *texels,
               uint32_t n_taps)
{
  gboolean is_signed = wg_element_is_signed_integer (texture->element);
  double largest = (double) ((1U << (8 * wg_element_bytes (texture->element) - is_signed)) - 1);
  double steps = n_taps == 1 ? largest : is_signed ? INT16_MAX : UINT16_MAX;
  double sum = 0;
  for (uint32_t i = 0; i < n_taps; i++) {
    double fraction = taps[i].address == 0 ? texture->border[channel]
                                           : wg_element_to_double (texture->element, texels[i]) / largest;
    sum += taps[i].weight * rint (CLAMP (fraction, is_signed ? -1 : 0, 1) * steps);
  }
  return (float) (floor (sum / WG_WHOLE_WEIGHT + 0.5) / steps);
}

uint32_t
wg_sampler_mix (const WgTexture *texture, uint32_t channel, const WgTap *taps, const uint32_t *texels,
                uint32_t n_taps)
{
  WgElement element = texture->element;
  if (texture->has_normalized_values)
    return wg_float_bits (mix_fractions (texture, channel, taps, texels, n_taps));
  if (n_taps == 1 && element != WG_ELEMENT_F16)
    return taps->address == 0          ? wg_float_bits (texture->border[channel])
           : element == WG_ELEMENT_F32 ? *texels
                                       : (uint32_t) (int64_t) wg_element_to_double (element, *texels);

  double sum = 0;
  for (uint32_t i = 0; i < n_taps; i++) {
    double value =
        taps[i].address == 0 ? texture->border[channel] : wg_element_to_double (element, texels[i]);
    sum += taps[i].weight == 0 ? 0 : value * taps[i].weight / WG_WHOLE_WEIGHT;
  }
  /* A tie is rounded away from zero. */
  sum *= 1 + DBL_EPSILON;
  return wg_float_result (element == WG_ELEMENT_F16 ? (float) wg_half_to_double (wg_half_from_double (sum))
                                                    : (float) sum);
}
