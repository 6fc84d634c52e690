/* Real texture objects for a launch's own, so that a GPU samples and times them with its texture units. */
#pragma once

#include "gpu/engine/launch.h"

typedef struct WgGpuTextures WgGpuTextures;

/* Whether the kernel uses no surface, and takes every handle straight from an argument that is one of the
 * launch's textures. Only then can real handles be put in their place. This needs no GPU. */
gboolean wg_launch_passes_its_textures (const WgLaunch *launch);

/* For the job whose turn it is, while the launch's arrays are at their addresses. */
WgGpuTextures *wg_gpu_textures_new (const WgLaunch *launch, GError **error);
/* The GPU must be idle. */
void wg_gpu_textures_free (WgGpuTextures *self);
/* The bytes of a parameter, with the real handles in them. */
void *wg_gpu_textures_get_argument (const WgGpuTextures *self, uint32_t parameter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgGpuTextures, wg_gpu_textures_free)
