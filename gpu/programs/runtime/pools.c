/* The runtime's memory pools. Their memory is allocated like any other, so a pool only counts it. */
#include "link.h"

/* A pool takes memory from the device in steps of this. */
#define POOL_STEP_BYTES ((uint64_t) 32 << 20)
#define N_POOL_ATTRIBUTES (cudaMemPoolAttrUsedMemHigh + 1)

struct CUmemPoolHandle_st {
  uint64_t attributes[N_POOL_ATTRIBUTES];
};

static cudaMemPool_t default_pool;
static cudaMemPool_t current_pool;

static cudaMemPool_t
new_pool (void)
{
  cudaMemPool_t pool = wg_handle_new (WG_HANDLE_POOL, sizeof *pool);
  for (int i = cudaMemPoolReuseFollowEventDependencies; i <= cudaMemPoolReuseAllowInternalDependencies; i++)
    pool->attributes[i] = 1;
  return pool;
}

cudaMemPool_t
wg_pool_resolve (cudaMemPool_t pool)
{
  wg_lock ();
  if (default_pool == NULL)
    default_pool = current_pool = new_pool ();
  pool = pool != NULL ? pool : current_pool;
  wg_unlock ();
  return pool;
}

/* Keeps no more than is used, or than @kept_bytes. */
static void
trim (cudaMemPool_t pool, uint64_t kept_bytes)
{
  uint64_t *values = pool->attributes;
  uint64_t bytes = kept_bytes < values[cudaMemPoolAttrReservedMemCurrent]
                       ? kept_bytes
                       : values[cudaMemPoolAttrReservedMemCurrent];
  bytes = bytes > values[cudaMemPoolAttrUsedMemCurrent] ? bytes : values[cudaMemPoolAttrUsedMemCurrent];
  values[cudaMemPoolAttrReservedMemCurrent] =
      (bytes + POOL_STEP_BYTES - 1) / POOL_STEP_BYTES * POOL_STEP_BYTES;
}

void
wg_pool_count (cudaMemPool_t pool, int64_t bytes)
{
  wg_lock ();
  if (wg_handle_is (pool, WG_HANDLE_POOL)) {
    uint64_t *values = pool->attributes;
    values[cudaMemPoolAttrUsedMemCurrent] += (uint64_t) bytes;
    trim (pool, bytes > 0 ? UINT64_MAX : values[cudaMemPoolAttrReleaseThreshold]);
    /* Each current value is followed by its peak. */
    for (int i = cudaMemPoolAttrReservedMemCurrent; i < N_POOL_ATTRIBUTES; i += 2)
      values[i + 1] = values[i] > values[i + 1] ? values[i] : values[i + 1];
  }
  wg_unlock ();
}

static cudaError_t
check_pool (const char *call, cudaMemPool_t pool, int attribute)
{
  if (!wg_handle_is (pool, WG_HANDLE_POOL))
    return wg_refuse (call, WG_REFUSAL_HANDLE, 0);
  return attribute < 0 || attribute >= N_POOL_ATTRIBUTES ? wg_refuse (call, WG_REFUSAL_FLAGS, attribute)
                                                         : wg_note (call);
}

static cudaError_t
give_pool (const char *call, cudaMemPool_t *result, int device, cudaMemPool_t pool)
{
  if (device != 0 || result == NULL)
    return wg_refuse (call, device != 0 ? WG_REFUSAL_DEVICE : WG_REFUSAL_NULL_RESULT, device);
  *result = pool;
  return wg_note (call);
}

cudaError_t
cudaDeviceGetMemPool (cudaMemPool_t *pool, int device)
{
  return give_pool (__func__, pool, device, wg_pool_resolve (NULL));
}

cudaError_t
cudaDeviceGetDefaultMemPool (cudaMemPool_t *pool, int device)
{
  wg_pool_resolve (NULL);
  return give_pool (__func__, pool, device, default_pool);
}

cudaError_t
cudaDeviceSetMemPool (int device, cudaMemPool_t pool)
{
  cudaError_t status = check_pool (__func__, pool, 0);
  return status == cudaSuccess ? give_pool (__func__, &current_pool, device, wg_pool_resolve (pool)) : status;
}

cudaError_t
cudaMemPoolCreate (cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
  if (properties == NULL || properties->location.type != cudaMemLocationTypeDevice)
    return wg_refuse (__func__, WG_REFUSAL_PLACE, 0);
  return give_pool (__func__, pool, properties->location.id, new_pool ());
}

cudaError_t
cudaMemPoolDestroy (cudaMemPool_t pool)
{
  cudaError_t status = check_pool (__func__, pool == default_pool ? NULL : pool, 0);
  if (status != cudaSuccess)
    return status;
  current_pool = current_pool == pool ? default_pool : current_pool;
  wg_handle_free (pool);
  return cudaSuccess;
}

cudaError_t
cudaMemPoolTrimTo (cudaMemPool_t pool, size_t kept_bytes)
{
  cudaError_t status = check_pool (__func__, pool, 0);
  if (status == cudaSuccess)
    trim (pool, kept_bytes);
  return status;
}

static size_t
measure_attribute (enum cudaMemPoolAttr attribute)
{
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof (int) : sizeof (uint64_t);
}

cudaError_t
cudaMemPoolSetAttribute (cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
  cudaError_t status = check_pool (__func__, pool, (int) attribute);
  if (status == cudaSuccess)
    memcpy (&pool->attributes[attribute], value, measure_attribute (attribute));
  return status;
}

cudaError_t
cudaMemPoolGetAttribute (cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
  cudaError_t status = check_pool (__func__, pool, (int) attribute);
  if (status == cudaSuccess)
    memcpy (value, &pool->attributes[attribute], measure_attribute (attribute));
  return status;
}

cudaError_t
cudaMemPoolSetAccess (cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses, size_t count)
{
  return check_pool (__func__, pool, 0);
}
