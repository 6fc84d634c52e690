/* Answers the runtime's calls that make and destroy texture and surface objects. */
#include "gpu/programs/server.h"

#include <glib/gi18n.h>

/* A handle lies at most this far below its allocation, where a stray access still leads to that. */
#define N_HANDLES (WG_GPU_PAGE_BYTES / 2)
#define START_ALIGNMENT 512
#define PITCH_ALIGNMENT 32

static WgElement
find_element (const WgTextureRequest *wanted)
{
  uint32_t doublings = wanted->channel_bits / 16;
  if (wanted->format == cudaChannelFormatKindFloat)
    return doublings == 1 ? WG_ELEMENT_F16 : WG_ELEMENT_F32;
  return (WgElement) (2 * MIN (doublings, 2) + (wanted->format == cudaChannelFormatKindUnsigned));
}

static WgTexture
read_request (const WgQuestion *question)
{
  WgTextureRequest wanted = { 0 };
  memcpy (&wanted, question->bytes, MIN (sizeof wanted, question->request.n_bytes));
  WgTexture texture = {
    .address = wanted.address,
    .pitch = wanted.pitch,
    .memory = wanted.resource == cudaResourceTypeArray    ? WG_TEXTURE_ARRAY
              : wanted.resource == cudaResourceTypeLinear ? WG_TEXTURE_LINEAR
                                                          : WG_TEXTURE_PITCHED,
    .is_layered = wanted.is_layered != 0,
    .is_surface = wanted.is_surface != 0,
    .element = find_element (&wanted),
    .n_channels = CLAMP (wanted.n_channels, 1, 4),
    .is_filtered = wanted.is_filtered != 0 && wanted.resource != cudaResourceTypeLinear,
    .has_normalized_coordinates =
        wanted.has_normalized_coordinates != 0 && wanted.resource != cudaResourceTypeLinear,
    .has_normalized_values = wanted.has_normalized_values != 0 && wanted.format != cudaChannelFormatKindFloat,
  };
  memcpy (texture.sizes, wanted.sizes, sizeof texture.sizes);
  memcpy (texture.border, wanted.border, sizeof texture.border);
  for (uint32_t axis = 0; axis < 3; axis++)
    texture.edges[axis] = MIN (wanted.address_modes[axis], WG_EDGE_BORDER);
  return texture;
}

static cudaError_t
check_texture (WgQuestion *question, const WgTexture *texture, const WgAllocation *allocation)
{
  if (allocation == NULL)
    return wg_question_refuse (question, g_strdup (_ ("its memory is not the device’s, or has been freed")));
  if (texture->address % START_ALIGNMENT != 0 ||
      (texture->memory == WG_TEXTURE_PITCHED && texture->pitch % PITCH_ALIGNMENT != 0))
    return wg_question_refuse (
        question,
        g_strdup (_ (
            "its memory must start at a multiple of 512 bytes, with a pitch that is a multiple of 32; use cudaMallocPitch")));
  if (texture->is_filtered && !wg_element_is_float (texture->element) && !texture->has_normalized_values)
    return wg_question_fail (
        question, cudaErrorInvalidFilterSetting,
        g_strdup (_ ("whole numbers can be filtered only with cudaReadModeNormalizedFloat")));
  if (texture->has_normalized_values && wg_element_bytes (texture->element) == 4)
    return wg_question_fail (
        question, cudaErrorInvalidNormSetting,
        g_strdup (_ ("only numbers of 8 and 16 bits can be read with cudaReadModeNormalizedFloat")));
  return cudaSuccess;
}

cudaError_t
wg_server_create_texture (WgServer *self, WgQuestion *question)
{
  WgTexture texture = read_request (question);
  WgAllocation *allocation = wg_server_find_allocation (self, &texture.address);
  cudaError_t status = check_texture (question, &texture, allocation);
  if (status != cudaSuccess)
    return status;

  texture.handle = question->reply.numbers[0] = allocation->address - 1 - self->n_textures++ % N_HANDLES;
  g_array_append_val (self->textures, texture);
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  details->is_sampled = TRUE;
  details->texel_element = texture.element;
  return cudaSuccess;
}

cudaError_t
wg_server_destroy_texture (WgServer *self, WgQuestion *question)
{
  const WgTexture *texture = wg_textures_find (self->textures, question->request.numbers[0]);
  if (texture != NULL)
    g_array_remove_index (self->textures, (guint) (texture - (const WgTexture *) self->textures->data));
  return cudaSuccess;
}

void
wg_server_give_textures (const WgServer *self, WgLaunch *launch)
{
  launch->textures = g_array_new (FALSE, FALSE, sizeof (WgTexture));
  for (guint i = 0; i < self->textures->len; i++) {
    const WgTexture *texture = &g_array_index (self->textures, WgTexture, i);
    const WgAllocation *allocation = wg_device_memory_find (self->memory, texture->address, 0);
    uint32_t array = allocation == NULL ? WG_NO_ARRAY : wg_launch_find_address (launch, allocation->address);
    if (array == WG_NO_ARRAY)
      continue;
    g_array_append_val (launch->textures, *texture);
    launch->arrays[array].is_sampled =
        launch->kernel->reach->uses_textures || launch->kernel->reach->uses_surfaces;
  }
}
