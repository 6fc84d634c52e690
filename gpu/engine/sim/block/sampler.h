/* The arithmetic of a texture unit: which texels a sample takes, and how it mixes them. */
#pragma once

#include "gpu/model/texture.h"

#define WG_MAX_TAPS 8
/* A tap's weight is a fraction of this. */
#define WG_WHOLE_WEIGHT 256

/* One texel that a sample takes. */
typedef struct {
  uint64_t address; /* 0 for the border */
  uint32_t weight;
} WgTap;

typedef struct {
  uint32_t n_axes;
  uint32_t layer;
  float coordinates[3];
  gboolean takes_neighbours; /* as filtering and gathering do */
} WgSamplePlace;

/* Returns how many there are. Bit i of a tap's index says that it is the upper neighbour on axis i. */
uint32_t wg_sampler_find_taps (const WgTexture *texture, const WgSamplePlace *place, WgTap *taps);
/* Where a texel lies, by whole coordinates that are inside the texture. */
uint64_t wg_sampler_locate (const WgTexture *texture, const int64_t *indices, uint32_t layer);
/* What a kernel gets for one channel, from that channel's bits in each tap. A border's are not looked at. */
uint32_t wg_sampler_mix (const WgTexture *texture, uint32_t channel, const WgTap *taps,
                         const uint32_t *texels, uint32_t n_taps);
