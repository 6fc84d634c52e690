/* Answers the runtime's questions about a kernel, and keeps what the program sets for it. */
#include "gpu/programs/server.h"

#include "gpu/compile/symbol.h"
#include "gpu/jobs/verdicts/verdicts.h"

#include <cuda_occupancy.h>
#include <glib/gi18n.h>

#define FIRST_CAPABILITY_WITH_CLUSTERS 90
/* Of blocks. More than half of this needs cudaFuncAttributeNonPortableClusterSizeAllowed. */
#define LARGEST_CLUSTER 16

void
wg_program_kernel_free (WgProgramKernel *self)
{
  wg_kernel_accesses_clear (&self->accesses);
  wg_kernel_unref (self->compiled);
  g_array_unref (self->extras);
  g_free (self);
}

static uint64_t
leave_for_dynamic (uint64_t block_bytes, const WgKernel *kernel)
{
  return block_bytes - MIN (kernel->static_shared_bytes, block_bytes);
}

char *
wg_server_name_symbol (WgServer *self, const WgQuestion *question)
{
  char *symbol = wg_build_find_symbol (self->build, question->bytes);
  if (symbol != NULL || self->execution->error != NULL)
    return symbol;
  const char *colon = strchr (question->bytes, ':');
  g_autofree char *name = wg_symbol_format_kernel (colon != NULL ? colon + 1 : question->bytes);
  g_autofree char *message = g_strdup_printf (
      _ ("%s comes from a file that was compiled without Warpglass, or from a library that is loaded with dlopen. Build all of the program again from scratch, as with “warpglass build -- make -B”."),
      name);
  wg_server_give_up (self, question, message);
  return NULL;
}

WgProgramKernel *
wg_server_find_kernel (WgServer *self, WgQuestion *question)
{
  WgProgramKernel *kernel = g_hash_table_lookup (self->kernels, question->bytes);
  if (kernel != NULL)
    return kernel;
  g_autofree char *symbol = wg_server_name_symbol (self, question);
  WgKernel *compiled = symbol == NULL ? NULL : wg_kernel_new_built (&self->build->code, symbol);
  if (compiled == NULL) {
    question->reason =
        g_strdup (_ ("the kernel was not compiled for the GPU; is it under #ifndef __CUDA_ARCH__?"));
    return NULL;
  }

  kernel = g_new (WgProgramKernel, 1);
  *kernel =
      (WgProgramKernel){ compiled, .extras = g_array_new (FALSE, FALSE, sizeof (uint64_t)),
                         .most_dynamic_bytes = leave_for_dynamic (self->device->block_shared_bytes, compiled),
                         .carveout = SHAREDMEM_CARVEOUT_DEFAULT };
  kernel->is_library_code = !wg_kernel_has_own_lines (compiled);
  wg_kernel_accesses_init (&kernel->accesses, compiled);
  g_hash_table_insert (self->kernels, g_strdup (question->bytes), kernel);
  return kernel;
}

cudaError_t
wg_server_list_parameters (WgServer *self, WgQuestion *question)
{
  const WgProgramKernel *kernel = wg_server_find_kernel (self, question);
  if (kernel == NULL)
    return cudaErrorInvalidDeviceFunction;
  const WgPtxFunction *entry = kernel->compiled->entry;
  for (uint32_t i = 0; i < entry->n_parameters; i++) {
    uint32_t bytes = (uint32_t) entry->parameters[i]->bytes;
    g_byte_array_append (question->answer, (const uint8_t *) &bytes, sizeof bytes);
  }
  return cudaSuccess;
}

/* How many blocks fit in the share of L1 that the program has wished to be shared memory. */
static uint32_t
count_blocks_in_carveout (const WgDevice *device, const WgProgramKernel *kernel, uint64_t dynamic_bytes)
{
  cudaOccDeviceProp properties = {
    .computeMajor = (int) device->compute_capability / 10,
    .computeMinor = (int) device->compute_capability % 10,
    .sharedMemPerBlock = device->block_shared_bytes,
    .sharedMemPerMultiprocessor = device->sm_shared_bytes,
    .sharedMemPerBlockOptin = device->block_shared_bytes_optin,
    .reservedSharedMemPerBlock = device->reserved_shared_bytes,
  };
  cudaOccFuncAttributes attributes = { .sharedSizeBytes = kernel->compiled->static_shared_bytes,
                                       .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                       .maxDynamicSharedSizeBytes = dynamic_bytes };
  cudaOccDeviceState state = { (cudaOccCacheConfig) kernel->cache_preference, kernel->carveout };
  cudaOccResult result = { 0 };
  int n_blocks = 0;
  return cudaOccMaxBlocksPerSMSmemLimit (&n_blocks, &result, &properties, &attributes, &state, 1,
                                         dynamic_bytes) == CUDA_OCC_SUCCESS
             ? (uint32_t) n_blocks
             : UINT32_MAX;
}

uint32_t
wg_server_count_resident_blocks (const WgServer *self, const WgProgramKernel *kernel, uint64_t threads,
                                 uint64_t dynamic_bytes)
{
  if (threads == 0 || threads > self->device->max_block_threads || dynamic_bytes > kernel->most_dynamic_bytes)
    return 0;
  WgLaunch launch = { kernel->compiled, self->device, { 1, 1, 1 }, { threads, 1, 1 }, dynamic_bytes };
  uint32_t n_blocks = wg_occupancy_compute (&launch).blocks_per_sm;
  uint32_t n_in_carveout = count_blocks_in_carveout (self->device, kernel, dynamic_bytes);
  return MIN (n_blocks, n_in_carveout);
}

cudaError_t
wg_server_find_occupancy (WgServer *self, WgQuestion *question)
{
  const WgProgramKernel *kernel = wg_server_find_kernel (self, question);
  const uint64_t *numbers = question->request.numbers;
  if (kernel == NULL)
    return cudaErrorInvalidDeviceFunction;
  if ((int64_t) numbers[0] <= 0)
    return wg_question_refuse (question, g_strdup (_ ("a block must have at least one thread")));
  question->reply.numbers[0] = wg_server_count_resident_blocks (self, kernel, numbers[0], numbers[1]);
  return cudaSuccess;
}

/* Of the variables in @space that belong to @owner, or to the module if that is NULL. */
static uint64_t
sum_variables (const WgPtxModule *module, WgSpace space, const WgPtxFunction *owner)
{
  uint64_t bytes = 0;
  for (guint i = 0; i < module->variables->len; i++) {
    const WgPtxVariable *variable = module->variables->pdata[i];
    bytes += variable->space == space && variable->owner == owner ? variable->bytes : 0;
  }
  return bytes;
}

cudaError_t
wg_server_describe_kernel (WgServer *self, WgQuestion *question)
{
  const WgProgramKernel *found = wg_server_find_kernel (self, question);
  if (found == NULL)
    return cudaErrorInvalidDeviceFunction;

  WgKernel *kernel = found->compiled;
  uint64_t *facts = question->reply.numbers;
  facts[WG_KERNEL_REGISTERS] = kernel->registers;
  facts[WG_KERNEL_SHARED_BYTES] = kernel->static_shared_bytes;
  facts[WG_KERNEL_LOCAL_BYTES] =
      sum_variables (kernel->module, WG_SPACE_LOCAL, kernel->entry) + kernel->spill_bytes;
  facts[WG_KERNEL_CONSTANT_BYTES] = sum_variables (kernel->module, WG_SPACE_CONSTANT, NULL);
  facts[WG_KERNEL_MOST_THREADS] = wg_occupancy_find_largest_block (kernel, self->device);
  facts[WG_KERNEL_MOST_DYNAMIC_BYTES] = found->most_dynamic_bytes;
  facts[WG_KERNEL_CARVEOUT] = (uint64_t) found->carveout;
  facts[WG_KERNEL_ARCHITECTURE] = kernel->architecture;
  facts[WG_KERNEL_TARGET] = wg_build_find_target (self->build, question->bytes);
  return cudaSuccess;
}

static cudaError_t
check_range (WgQuestion *question, int64_t value, int64_t least, int64_t most)
{
  if (value >= least && value <= most)
    return cudaSuccess;
  return wg_question_refuse (question,
                             g_strdup_printf (_ ("its value is %.0f, and must be from %.0f to %.0f"),
                                              (double) value, (double) least, (double) most));
}

const char *
wg_describe_lack_of_clusters (void)
{
  return _ (
      "Warpglass cannot run a kernel whose blocks work together in clusters. As it is, the program runs only on a GPU, built without Warpglass.");
}

cudaError_t
wg_server_adjust_kernel (WgServer *self, WgQuestion *question)
{
  WgProgramKernel *kernel = wg_server_find_kernel (self, question);
  if (kernel == NULL)
    return cudaErrorInvalidDeviceFunction;
  uint64_t attribute = question->request.numbers[0];
  int64_t value = (int64_t) question->request.numbers[1];
  cudaError_t status = cudaSuccess;

  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    uint64_t block_bytes = MAX (self->device->block_shared_bytes_optin, self->device->block_shared_bytes);
    question->is_attempt = TRUE;
    status = check_range (question, value, 0, (int64_t) leave_for_dynamic (block_bytes, kernel->compiled));
    kernel->most_dynamic_bytes = status == cudaSuccess ? (uint64_t) value : kernel->most_dynamic_bytes;
  } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    status = check_range (question, value, SHAREDMEM_CARVEOUT_DEFAULT, SHAREDMEM_CARVEOUT_MAX_SHARED);
    kernel->carveout = status == cudaSuccess ? (int) value : kernel->carveout;
  } else if (attribute == WG_CACHE_PREFERENCE) {
    status = check_range (question, value, cudaFuncCachePreferNone, cudaFuncCachePreferEqual);
    kernel->cache_preference = status == cudaSuccess ? (int) value : kernel->cache_preference;
  } else if (attribute < cudaFuncAttributeClusterDimMustBeSet || attribute >= cudaFuncAttributeMax) {
    status = wg_question_refuse (question,
                                 g_strdup_printf (_ ("%.0f is no cudaFuncAttribute"), (double) attribute));
  } else if (kernel->accesses.uses_clusters) {
    status = wg_server_give_up (self, question, wg_describe_lack_of_clusters ());
  }
  return status;
}

/* A kernel that has no instruction about clusters runs the same in any. */
static cudaError_t
check_cluster (WgServer *self, WgQuestion *question, const WgProgramKernel *kernel)
{
  const uint64_t *grid = &question->request.numbers[WG_LAUNCH_GRID];
  const uint64_t *cluster = &question->request.numbers[WG_LAUNCH_CLUSTER];
  if ((cluster[0] | cluster[1] | cluster[2]) == 0)
    return cudaSuccess;
  double n_blocks = (double) cluster[0] * (double) cluster[1] * (double) cluster[2];
  if (n_blocks > 1 && self->device->compute_capability < FIRST_CAPABILITY_WITH_CLUSTERS)
    return wg_question_fail (question, cudaErrorInvalidClusterSize,
                             g_strdup_printf (_ ("the %s has no clusters"), self->device->name));
  if (n_blocks == 0 || n_blocks > LARGEST_CLUSTER)
    return wg_question_fail (question, cudaErrorInvalidClusterSize,
                             g_strdup_printf (_ ("a cluster has %.0f blocks, and must have from 1 to %d"),
                                              n_blocks, LARGEST_CLUSTER));
  for (uint32_t axis = 0; axis < 3; axis++) {
    if (grid[axis] % cluster[axis] != 0)
      return wg_question_fail (
          question, cudaErrorInvalidClusterSize,
          g_strdup_printf (_ ("grid.%c is %.0f, which is no multiple of the cluster’s %.0f"), "xyz"[axis],
                           (double) grid[axis], (double) cluster[axis]));
  }
  return n_blocks > 1 && kernel->accesses.uses_clusters
             ? wg_server_give_up (self, question, wg_describe_lack_of_clusters ())
             : cudaSuccess;
}

static cudaError_t
check_cooperation (WgServer *self, WgQuestion *question, const WgProgramKernel *kernel)
{
  const uint64_t *numbers = question->request.numbers;
  const uint64_t *grid = &numbers[WG_LAUNCH_GRID];
  const uint64_t *block = &numbers[WG_LAUNCH_BLOCK];
  double n_blocks = (double) grid[0] * (double) grid[1] * (double) grid[2];
  double n_resident = (double) self->device->n_sms *
                      wg_server_count_resident_blocks (self, kernel, block[0] * block[1] * block[2],
                                                       numbers[WG_LAUNCH_DYNAMIC_BYTES]);
  /* If not even one fits, the launch breaks a limit, which its own report names. */
  if (n_resident > 0 && n_blocks > n_resident)
    return wg_question_fail (
        question, cudaErrorCooperativeLaunchTooLarge,
        g_strdup_printf (
            _ ("all %.0f blocks of a cooperative launch must be resident at once, and only %.0f fit"),
            n_blocks, n_resident));
  return cudaSuccess;
}

cudaError_t
wg_server_check_attributes (WgServer *self, WgQuestion *question, const WgProgramKernel *kernel)
{
  const uint64_t *numbers = question->request.numbers;
  if (numbers[WG_LAUNCH_UNKNOWN_ATTRIBUTE] != 0) {
    g_autofree char *message =
        g_strdup_printf (_ ("Warpglass cannot honour launch attribute %.0f. Launch the kernel without it."),
                         (double) numbers[WG_LAUNCH_UNKNOWN_ATTRIBUTE]);
    return wg_server_give_up (self, question, message);
  }
  cudaError_t status = check_cluster (self, question, kernel);
  return status == cudaSuccess && numbers[WG_LAUNCH_IS_COOPERATIVE]
             ? check_cooperation (self, question, kernel)
             : status;
}
