/* Makes CUDA's arrays and texture objects for one launch. */
#include "gpu/engine/cuda/textures.h"

#include "gpu/engine/cuda/gpu.h"

typedef struct {
  cudaTextureObject_t object;
  cudaArray_t array; /* or NULL */
} Texture;

struct WgGpuTextures {
  GPtrArray *arguments;
  GArray *textures;
};

/* The instruction that sets the register @index, if only one does. */
static const WgPtxInstruction *
find_definition (const WgPtxFunction *function, uint32_t index)
{
  const WgPtxInstruction *found = NULL;
  for (const WgPtxInstruction *at = function->instructions;
       at < function->instructions + function->n_instructions; at++) {
    if (at->n_operands == 0 || at->operands[0].kind != WG_PTX_REGISTER || at->operands[0].index != index)
      continue;
    if (found != NULL)
      return NULL;
    found = at;
  }
  return found;
}

static gboolean
is_passed (const WgLaunch *launch, const WgPtxOperand *handle)
{
  const WgPtxFunction *entry = launch->kernel->entry;
  const WgPtxInstruction *load =
      handle->kind == WG_PTX_REGISTER ? find_definition (entry, handle->index) : NULL;
  for (uint32_t i = 0;
       load != NULL && g_str_has_prefix (load->mnemonic, "ld.param") && i < entry->n_parameters; i++) {
    const WgPtxOperand *place = &load->operands[1];
    uint64_t offset = (uint64_t) (place->value + place->items[0].value);
    if (place->items[0].variable == entry->parameters[i] && offset < entry->parameters[i]->bytes) {
      const WgTexture *texture = wg_textures_find (
          launch->textures, wg_element_read (WG_ELEMENT_U64, launch->parameters[i].value + offset, 0));
      return texture != NULL && !texture->is_surface;
    }
  }
  return FALSE;
}

gboolean
wg_launch_passes_its_textures (const WgLaunch *launch)
{
  const WgReach *reach = launch->kernel->reach;
  for (guint i = 0; reach->uses_textures && i < reach->functions->len; i++) {
    const WgPtxFunction *function = reach->functions->pdata[i];
    for (const WgPtxInstruction *at = function->instructions;
         at < function->instructions + function->n_instructions; at++) {
      if ((g_str_equal (at->opcode, "tex") || g_str_equal (at->opcode, "tld4")) &&
          (!function->is_entry || !is_passed (launch, &at->operands[1].items[0])))
        return FALSE;
    }
  }
  return !reach->uses_surfaces;
}

static struct cudaChannelFormatDesc
describe_format (const WgTexture *texture)
{
  int bits = 8 * (int) wg_element_bytes (texture->element);
  return (struct cudaChannelFormatDesc){ bits, texture->n_channels > 1 ? bits : 0,
                                         texture->n_channels > 2 ? bits : 0,
                                         texture->n_channels > 2 ? bits : 0,
                                         wg_element_is_float (texture->element) ? cudaChannelFormatKindFloat
                                         : wg_element_is_signed_integer (texture->element)
                                             ? cudaChannelFormatKindSigned
                                             : cudaChannelFormatKindUnsigned };
}

static gboolean
make_array (const WgLaunch *launch, const WgTexture *texture, cudaArray_t *array, GError **error)
{
  const WgLaunchArray *source = &launch->arrays[wg_launch_find_address (launch, texture->address)];
  g_autofree uint8_t *texels = g_malloc (source->array.bytes);
  wg_contents_read (source->initial.contents, 0, source->array.bytes, texels);

  const uint64_t *sizes = texture->sizes;
  struct cudaChannelFormatDesc format = describe_format (texture);
  if (!wg_cuda_check (cudaMalloc3DArray (array, &format, (struct cudaExtent){ sizes[0], sizes[1], sizes[2] },
                                         texture->is_layered ? cudaArrayLayered : 0),
                      error))
    return FALSE;
  struct cudaMemcpy3DParms copy = { .srcPtr = { texels, texture->pitch, sizes[0], MAX (sizes[1], 1) },
                                    .dstArray = *array,
                                    .extent = { sizes[0], MAX (sizes[1], 1), MAX (sizes[2], 1) },
                                    .kind = cudaMemcpyHostToDevice };
  cudaStream_t stream = wg_gpu_get ()->job_stream;
  return wg_cuda_check (cudaMemcpy3DAsync (&copy, stream), error) &&
         wg_cuda_check (cudaStreamSynchronize (stream), error);
}

static gboolean
make_texture (const WgLaunch *launch, const WgTexture *texture, Texture *real, GError **error)
{
  struct cudaResourceDesc resource = { cudaResourceTypeArray };
  void *start = GSIZE_TO_POINTER (texture->address);
  if (texture->memory == WG_TEXTURE_LINEAR)
    resource =
        (struct cudaResourceDesc){ cudaResourceTypeLinear,
                                   .res.linear = { start, describe_format (texture),
                                                   texture->sizes[0] * wg_texture_texel_bytes (texture) } };
  else if (texture->memory == WG_TEXTURE_PITCHED)
    resource =
        (struct cudaResourceDesc){ cudaResourceTypePitch2D,
                                   .res.pitch2D = { start, describe_format (texture), texture->sizes[0],
                                                    texture->sizes[1], texture->pitch } };
  else if (make_array (launch, texture, &real->array, error))
    resource.res.array.array = real->array;
  else
    return FALSE;

  struct cudaTextureDesc sampling = {
    .filterMode = texture->is_filtered ? cudaFilterModeLinear : cudaFilterModePoint,
    .readMode = texture->has_normalized_values ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
    .normalizedCoords = texture->has_normalized_coordinates
  };
  memcpy (sampling.borderColor, texture->border, sizeof sampling.borderColor);
  for (uint32_t axis = 0; axis < 3; axis++)
    sampling.addressMode[axis] = (enum cudaTextureAddressMode) texture->edges[axis];
  return wg_cuda_check (cudaCreateTextureObject (&real->object, &resource, &sampling, NULL), error);
}

WgGpuTextures *
wg_gpu_textures_new (const WgLaunch *launch, GError **error)
{
  const WgPtxFunction *entry = launch->kernel->entry;
  g_autoptr (WgGpuTextures) self = g_new (WgGpuTextures, 1);
  *self =
      (WgGpuTextures){ g_ptr_array_new_with_free_func (g_free), g_array_new (FALSE, TRUE, sizeof (Texture)) };
  for (uint32_t i = 0; i < entry->n_parameters; i++) {
    uint64_t *words = g_memdup2 (launch->parameters[i].value, entry->parameters[i]->bytes + 1);
    g_ptr_array_add (self->arguments, words);
    for (uint64_t *word = words; word < words + entry->parameters[i]->bytes / sizeof *word; word++) {
      const WgTexture *texture = wg_textures_find (launch->textures, *word);
      if (texture == NULL || texture->is_surface)
        continue;
      g_array_set_size (self->textures, self->textures->len + 1);
      Texture *real = &g_array_index (self->textures, Texture, self->textures->len - 1);
      if (!make_texture (launch, texture, real, error))
        return NULL;
      *word = real->object;
    }
  }
  return g_steal_pointer (&self);
}

void
wg_gpu_textures_free (WgGpuTextures *self)
{
  for (guint i = 0; i < self->textures->len; i++) {
    Texture *real = &g_array_index (self->textures, Texture, i);
    wg_cuda_check (cudaDestroyTextureObject (real->object), NULL);
    wg_cuda_check (cudaFreeArray (real->array), NULL);
  }
  g_array_unref (self->textures);
  g_ptr_array_unref (self->arguments);
  g_free (self);
}

void *
wg_gpu_textures_get_argument (const WgGpuTextures *self, uint32_t parameter)
{
  return self->arguments->pdata[parameter];
}
