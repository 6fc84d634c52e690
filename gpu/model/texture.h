/* A texture or a surface object: where its texels lie in device memory, and how they are sampled. */
#pragma once

#include "gpu/model/element.h"

#include <glib.h>

/* In the order of cudaTextureAddressMode. */
typedef enum {
  WG_EDGE_WRAP,
  WG_EDGE_CLAMP,
  WG_EDGE_MIRROR,
  WG_EDGE_BORDER,
} WgTextureEdge;

typedef enum {
  WG_TEXTURE_ARRAY, /* here it lies in rows with no gaps; on a GPU, in a form of that GPU's own */
  WG_TEXTURE_LINEAR,
  WG_TEXTURE_PITCHED,
} WgTextureMemory;

typedef struct {
  /* It lies a little below the allocation, so whatever holds it leads there as a pointer would. */
  uint64_t handle;
  uint64_t address;
  uint64_t
      sizes[3]; /* in texels; 0 for an axis that it does not have. The last counts layers, if it has those. */
  uint64_t pitch;
  WgTextureMemory memory;
  gboolean is_layered;
  gboolean is_surface;
  WgElement element;
  uint32_t n_channels;
  WgTextureEdge edges[3];
  gboolean is_filtered;
  gboolean has_normalized_coordinates;
  gboolean has_normalized_values;
  float border[4];
} WgTexture;

static inline uint32_t
wg_texture_texel_bytes (const WgTexture *self)
{
  return self->n_channels * wg_element_bytes (self->element);
}

/* Its place in @textures, which may be NULL; or NULL. */
static inline const WgTexture *
wg_textures_find (const GArray *textures, uint64_t handle)
{
  for (guint i = 0; textures != NULL && i < textures->len; i++) {
    if (g_array_index (textures, WgTexture, i).handle == handle)
      return &g_array_index (textures, WgTexture, i);
  }
  return NULL;
}
