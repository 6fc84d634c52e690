#include <cublas_v2.h>
#include <cuda_runtime.h>

#include "../check.h"

void use_vectors(cublasHandle_t blas) {
  double host[] = {3, -4, 12, 0, 1, 2, -7, 5}, *x, *y, result, two = 2, cosine = 0.6, sine = 0.8, mixture[] = {-1, 1, 2, 3, 4};
  int largest, smallest;
  CHECK(cudaMalloc(&x, sizeof host));
  CHECK(cudaMalloc(&y, sizeof host));
  CHECK(cublasSetVector(8, sizeof(double), host, 1, x, 1));
  CHECK(cublasDnrm2(blas, 3, x, 1, &result));
  printf("norm %.6g\n", result);
  CHECK(cublasDasum(blas, 4, x, 2, &result));
  CHECK(cublasIdamax(blas, 8, x, 1, &largest));
  CHECK(cublasIdamin(blas, 8, x, 1, &smallest));
  printf("sum %g, largest at %d, smallest at %d\n", result, largest, smallest);

  CHECK(cublasDcopy(blas, 8, x, 1, y, -1));
  CHECK(cublasDscal(blas, 4, &two, y, 2));
  CHECK(cublasDaxpy(blas, 8, &two, x, 1, y, 1));
  CHECK(cublasDswap(blas, 2, x, 1, y, 3));
  CHECK(cublasDrotm(blas, 8, x, 1, y, 1, mixture));
  CHECK(cublasDrot(blas, 8, x, 1, y, 1, &cosine, &sine));
  CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  CHECK(cublasDdot(blas, 7, x, 1, y, 1, y + 7));
  CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
  CHECK(cublasGetMatrix(2, 4, sizeof(double), y, 2, host, 2));
  for (double value : host) printf("%.3f\n", value);

  double a = 3, b = 4;
  CHECK(cublasDrotg(blas, &a, &b, &cosine, &sine));
  printf("rotation %.3f %.3f %.3f\n", a, cosine, sine);
}
