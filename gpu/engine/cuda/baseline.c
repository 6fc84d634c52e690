/* NVIDIA's own way of doing a kernel's job: cudaMemcpy, or cuBLAS, which is looked for at run time. */
#include "gpu/engine/cuda/cublas.h"
#include "gpu/engine/cuda/workload.h"

/* From cublas_api.h, which need not be installed. The default mode allows no TF32. */
#define CUBLAS_OP_N 0
#define CUBLAS_DEFAULT_MATH 0

/* cuBLAS reads matrices by columns, and so sees each of ours transposed. Asking it for B A gives our A B. */
static gboolean
launch_product (const WgWorkload *self, const WgDeviceBuffer *buffers, GError **error)
{
  static const float float_factors[] = { 1, 0 };
  static const double double_factors[] = { 1, 0 };
  const uint32_t *operands = self->baseline.buffers;
  const WgArray *a = &self->launch->arrays[operands[0]].array;
  uint64_t rows = a->shape[1];
  uint64_t depth = a->shape[2];
  uint64_t columns = self->launch->arrays[operands[1]].array.shape[2];
  gboolean is_double = a->element == WG_ELEMENT_F64;
  const void *alpha = is_double ? (const void *) &double_factors[0] : &float_factors[0];
  const void *beta = is_double ? (const void *) &double_factors[1] : &float_factors[1];
  const uint64_t words[WG_CUBLAS_WORDS] = { CUBLAS_OP_N,
                                            CUBLAS_OP_N,
                                            columns,
                                            rows,
                                            depth,
                                            (uint64_t) alpha,
                                            (uint64_t) buffers[operands[1]].values,
                                            columns,
                                            (uint64_t) buffers[operands[0]].values,
                                            depth,
                                            (uint64_t) beta,
                                            (uint64_t) buffers[operands[2]].values,
                                            columns };
  return wg_cublas_queue (is_double ? "cublasDgemm_v2" : "cublasSgemm_v2", words, CUBLAS_DEFAULT_MATH, error);
}

static gboolean
launch_copy (const WgWorkload *self, const WgDeviceBuffer *buffers, GError **error)
{
  uint32_t source = self->baseline.buffers[0];

  return wg_cuda_check (cudaMemcpyAsync (self->data, buffers[source].values,
                                         self->launch->arrays[source].array.bytes, cudaMemcpyDeviceToDevice,
                                         wg_gpu_get ()->job_stream),
                        error);
}

WgWorkload *
wg_workload_new_baseline (const WgCudaMaps *maps, const WgBaseline *baseline, GError **error)
{
  g_autoptr (WgWorkload) self = wg_workload_new (maps);
  self->baseline = *baseline;

  if (baseline->kind == WG_BASELINE_CUBLAS_GEMM) {
    self->queue = launch_product;
    return wg_cublas_load (error) && wg_workload_copy_buffer (self, baseline->buffers[2], error)
               ? g_steal_pointer (&self)
               : NULL;
  }

  self->queue = launch_copy;
  self->free_data = wg_gpu_free;
  self->data = wg_gpu_allocate (self->launch->arrays[baseline->buffers[0]].array.bytes, error);
  return self->data != NULL ? g_steal_pointer (&self) : NULL;
}
