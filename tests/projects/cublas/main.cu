// Small whole numbers, so that every way of summing them gives the same.
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include "../check.h"

void use_vectors(cublasHandle_t blas);

template <class T> __global__ void count(T *values, int step) { values[threadIdx.x] = T(int(threadIdx.x) * step % 7 - 3); }

template <class T> static T *make(int step) {
  T *values;
  CHECK(cudaMalloc(&values, 256 * sizeof(T)));
  count<<<1, 256>>>(values, step);
  return values;
}

template <class T> static void show(const char *name, const T *values) {
  T host[256];
  double sum = 0;
  CHECK(cublasGetVector(256, sizeof(T), values, 1, host, 1));
  for (int i = 0; i < 256; i++) sum += double(host[i]) * (i + 1);
  printf("%-12s %g\n", name, sum);
}

int main() {
  const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
  cublasHandle_t blas;
  CHECK(cublasCreate(&blas));
  use_vectors(blas);

  float *a = make<float>(1), *b = make<float>(3), *c = make<float>(5), two = 2, one = 1, zero = 0;
  CHECK(cublasSgemm(blas, T, N, 3, 4, 5, &two, a, 6, b, 5, &one, c, 7));
  show("gemm", c);
  CHECK(cublasSgemv(blas, T, 4, 3, &two, a, 5, b, 2, &one, c, -1));
  show("gemv", c);
  CHECK(cublasSgeam(blas, T, N, 4, 3, &one, a, 3, &zero, NULL, 4, c, 4));
  show("geam", c);
  CHECK(cublasSger(blas, 4, 3, &two, a, 1, b, 1, c, 4));
  show("ger", c);
  CHECK(cublasSgemmStridedBatched(blas, N, T, 4, 4, 2, &one, a, 4, 8, b, 4, 0, &zero, c, 4, 20, 5));
  show("strided", c);
  float **lists, *members[] = {a, a + 32, b + 16, b, c + 64, c};
  CHECK(cudaMalloc(&lists, sizeof members));
  CHECK(cudaMemcpy(lists, members, sizeof members, cudaMemcpyHostToDevice));
  CHECK(cublasSgemmBatched(blas, N, N, 4, 4, 4, &one, lists, 4, lists + 2, 4, &two, lists + 4, 4, 2));
  show("batched", c);

  half *x = make<half>(2), *y = make<half>(4), *z = make<half>(1), half_one = 1;
  CHECK(cublasGemmEx(blas, N, N, 8, 8, 16, &two, x, CUDA_R_16F, 8, y, CUDA_R_16F, 16, &zero, c, CUDA_R_32F, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  show("gemmEx", c);
  CHECK(cublasHgemm(blas, N, N, 8, 8, 8, &half_one, x, 8, y, 8, &half_one, z, 8));
  show("halves", z);
  int *sums = make<int>(1), whole = 1;
  CHECK(cublasGemmEx(blas, T, N, 8, 8, 16, &whole, make<int8_t>(3), CUDA_R_8I, 16, make<int8_t>(2), CUDA_R_8I, 16, &whole, sums, CUDA_R_32I, 8, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  show("bytes", sums);
  cuDoubleComplex *w = (cuDoubleComplex *)make<double>(2), turn = {0, 1};
  CHECK(cublasZgemm(blas, CUBLAS_OP_C, N, 3, 3, 4, &turn, w, 4, w + 16, 4, &turn, w + 64, 3));
  show("complex", (double *)w);
  CHECK(cublasDestroy(blas));
}
