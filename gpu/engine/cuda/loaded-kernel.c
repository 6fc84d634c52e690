/* Loads a build of the user's kernel, and launches it with the launch's arguments. */
#include "gpu/engine/cuda/loaded-kernel.h"

#include "gpu/engine/cuda/assembler.h"
#include "gpu/engine/cuda/probe/relocation.h"
#include "gpu/engine/cuda/textures.h"

/* With this many, a block of 1024 threads still fits an SM. */
#define SAFE_REGISTERS 64
/* Beside the recursion itself: the frames of the last call and of the probe's own functions. */
#define STACK_MARGIN_BYTES 4096

typedef struct {
  void *address;
  void *initial;
  size_t bytes;
} Variable;

struct WgLoadedKernel {
  const WgLaunch *launch;
  GBytes *image;
  cudaLibrary_t library;
  cudaKernel_t function;
  GArray *variables;
  WgGpuTextures *textures;
};

/* A launch that is legal for the untouched kernel is legal for any build with no more registers than this. */
static uint32_t
register_cap (const WgKernel *kernel)
{
  return MAX (kernel->registers, SAFE_REGISTERS);
}

static GBytes *
assemble (const WgLaunch *launch, const char *text, gboolean unoptimised, GError **error)
{
  g_autofree char *final =
      wg_launch_needs_relocation (launch) ? wg_relocate (launch, text, error) : g_strdup (text);
  WgAssembly assembly = { final, launch->kernel->architecture, register_cap (launch->kernel), unoptimised };
  return final == NULL ? NULL : wg_assemble (&assembly, error);
}

/* The assembler works out the stack of any other kernel by itself. */
static gboolean
make_room_for_recursion (const WgLoadedKernel *self, GError **error)
{
  const GPtrArray *variables = self->launch->kernel->module->variables;
  size_t bytes = WG_PROBE_RECURSION_BYTES + STACK_MARGIN_BYTES;

  for (uint32_t i = 0; i < variables->len; i++) {
    const WgPtxVariable *variable = variables->pdata[i];
    if (variable->space == WG_SPACE_LOCAL)
      bytes += variable->bytes;
  }
  /* The probe is always optimised, so its frames can be smaller than those of a -G kernel. */
  if (self->launch->kernel->is_debug)
    bytes += WG_PROBE_RECURSION_BYTES;

  return wg_gpu_enlarge_stacks (bytes, error);
}

/* Fails for a variable that the assembler dropped, because the kernel turned out not to need it. */
static gboolean
find_global (const WgLoadedKernel *self, const char *name, Variable *variable)
{
  return wg_cuda_check (cudaLibraryGetGlobal (&variable->address, &variable->bytes, self->library, name),
                        NULL);
}

static gboolean
fill_constants (const WgLoadedKernel *self, const WgCudaMaps *maps, GError **error)
{
  for (uint32_t i = self->launch->n_buffers; i < maps->n_buffers; i++) {
    const WgLaunchArray *array = &self->launch->arrays[i];
    Variable variable = { 0 };
    if (array->array.space == WG_SPACE_CONSTANT && find_global (self, array->variable->name, &variable) &&
        !wg_gpu_copy (variable.address, maps->buffers[i].contents, array->array.bytes, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
fill_from_header (const WgLoadedKernel *self, GError **error)
{
  for (uint32_t i = self->launch->n_buffers; i < self->launch->n_arrays; i++) {
    const WgLaunchArray *array = &self->launch->arrays[i];
    Variable variable = { 0 };
    if (!array->is_filled_by_header || !find_global (self, array->variable->name, &variable))
      continue;
    g_autofree uint8_t *values = g_malloc (array->array.bytes);
    wg_contents_read (array->initial.contents, 0, array->array.bytes, values);
    if (!wg_gpu_copy (variable.address, values, array->array.bytes, error))
      return FALSE;
  }
  return TRUE;
}

/* Takes @image, which may be NULL after an error. */
static WgLoadedKernel *
load (const WgCudaMaps *maps, GBytes *image, GError **error)
{
  const WgLaunch *launch = maps->launch;
  if (image == NULL)
    return NULL;

  g_autoptr (WgLoadedKernel) self = g_new0 (WgLoadedKernel, 1);
  enum cudaJitOption option = cudaJitMaxRegisters;
  void *value = GUINT_TO_POINTER (register_cap (launch->kernel));
  struct cudaFuncAttributes attributes;
  int shared_bytes = (int) launch->dynamic_shared_bytes;

  self->launch = launch;
  self->image = image;
  self->variables = g_array_new (FALSE, FALSE, sizeof (Variable));
  if (!wg_cuda_check (cudaLibraryLoadData (&self->library, g_bytes_get_data (image, NULL), &option, &value, 1,
                                           NULL, NULL, 0),
                      error) ||
      !wg_cuda_check (cudaLibraryGetKernel (&self->function, self->library, launch->kernel->entry->name),
                      error) ||
      !wg_cuda_check (cudaFuncGetAttributes (&attributes, self->function), error))
    return NULL;
  if (shared_bytes > attributes.maxDynamicSharedSizeBytes &&
      !wg_cuda_check (
          cudaFuncSetAttribute (self->function, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
          error))
    return NULL;
  self->textures = wg_gpu_textures_new (launch, error);
  if (self->textures == NULL)
    return NULL;
  if (launch->kernel->reach->may_recurse && !make_room_for_recursion (self, error))
    return NULL;
  return fill_constants (self, maps, error) && fill_from_header (self, error) ? g_steal_pointer (&self)
                                                                              : NULL;
}

WgLoadedKernel *
wg_loaded_kernel_new_probe (const WgCudaMaps *maps, const WgProbe *probe, GError **error)
{
  return load (maps, assemble (maps->launch, probe->text, FALSE, error), error);
}

static gboolean
remember_variable (WgLoadedKernel *self, const char *name, GError **error)
{
  Variable variable = { 0 };

  if (!find_global (self, name, &variable))
    return TRUE;

  variable.initial = wg_gpu_allocate (variable.bytes, error);
  if (variable.initial == NULL)
    return FALSE;

  g_array_append_val (self->variables, variable);
  return wg_gpu_copy (variable.initial, variable.address, variable.bytes, error);
}

WgLoadedKernel *
wg_loaded_kernel_new_plain (const WgCudaMaps *maps, gboolean block_runs, GError **error)
{
  const WgLaunch *launch = maps->launch;
  const WgKernel *kernel = launch->kernel;
  const WgReach *reach = kernel->reach;
  gboolean is_rewritten = block_runs || reach->prints || wg_launch_needs_relocation (launch);
  g_autofree char *text = is_rewritten ? wg_quiet_build_new (kernel, block_runs) : NULL;
  GBytes *image =
      is_rewritten ? assemble (launch, text, kernel->is_debug, error) : g_bytes_ref (kernel->cubin);
  g_autoptr (WgLoadedKernel) self = load (maps, image, error);

  for (uint32_t i = 0; self != NULL && !launch->keeps_addresses && i < reach->variables->len; i++) {
    const WgPtxVariable *variable = reach->variables->pdata[i];
    gboolean is_string = variable->name[0] == '$';
    if (variable->space == WG_SPACE_GLOBAL && !is_string && !remember_variable (self, variable->name, error))
      return NULL;
  }
  return g_steal_pointer (&self);
}

static void
unload (void *data)
{
  WgLoadedKernel *self = data;

  if (self->library != NULL)
    wg_cuda_check (cudaLibraryUnload (self->library), NULL);
  for (uint32_t i = 0; i < self->variables->len; i++)
    wg_cuda_check (cudaFree (g_array_index (self->variables, Variable, i).initial), NULL);
  g_array_unref (self->variables);
  g_clear_pointer (&self->textures, wg_gpu_textures_free);
  g_bytes_unref (self->image);
  g_free (self);
}

void
wg_loaded_kernel_free (WgLoadedKernel *self)
{
  wg_gpu_free_later (unload, self);
}

void *
wg_loaded_kernel_find_variable (const WgLoadedKernel *self, const char *name, GError **error)
{
  void *address = NULL;

  return wg_cuda_check (cudaLibraryGetGlobal (&address, NULL, self->library, name), error) ? address : NULL;
}

static dim3
to_cuda (WgDim3 size)
{
  return (dim3){ (uint32_t) size.x, (uint32_t) size.y, (uint32_t) size.z };
}

gboolean
wg_loaded_kernel_launch (const WgLoadedKernel *self, WgDim3 grid, const WgDeviceBuffer *buffers,
                         GError **error)
{
  const WgLaunch *launch = self->launch;
  uint32_t count = launch->kernel->entry->n_parameters;
  g_autofree void **arguments = g_new (void *, count + 1);
  for (uint32_t i = 0; i < count; i++) {
    const WgParameter *parameter = &launch->parameters[i];
    gboolean has_moved = parameter->buffer != WG_NO_ARRAY && !launch->keeps_addresses;
    arguments[i] = has_moved ? (void *) &buffers[parameter->buffer].values
                             : wg_gpu_textures_get_argument (self->textures, i);
  }
  return wg_cuda_check (cudaLaunchKernel (self->function, to_cuda (grid), to_cuda (launch->block), arguments,
                                          launch->dynamic_shared_bytes, wg_gpu_get ()->job_stream),
                        error);
}

gboolean
wg_loaded_kernel_restore (const WgLoadedKernel *self, GError **error)
{
  for (uint32_t i = 0; i < self->variables->len; i++) {
    const Variable *variable = &g_array_index (self->variables, Variable, i);
    if (!wg_cuda_check (cudaMemcpyAsync (variable->address, variable->initial, variable->bytes,
                                         cudaMemcpyDefault, wg_gpu_get ()->job_stream),
                        error))
      return FALSE;
  }
  return TRUE;
}
