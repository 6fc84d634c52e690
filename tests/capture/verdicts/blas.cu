// What a program gives cuBLAS and cuRAND is checked as a kernel's buffers are.
#include "scenario.cuh"

#include <cublas_v2.h>
#include <curand.h>

static const float one = 1, zero = 0;

static cublasHandle_t new_blas() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  return blas;
}

// c is 4 by 2, and the product's inner size is 3.
static void multiply(const float *a, int leading, const float *beta, float *c) {
  cublasSgemm(new_blas(), CUBLAS_OP_N, CUBLAS_OP_N, 4, 2, 3, &one, a, leading, cleared<float>(6), 3, beta, c, 4);
}

SCENARIO(result_counts_as_written) { // prints: 0
  float *c = on_device<float>(8);
  multiply(cleared<float>(12), 4, &zero, c);
  printf("%g\n", fetch(c + 7));
}

SCENARIO(adds_to_what_is_unwritten) {
  multiply(cleared<float>(12), 4, &one, on_device<float>(8)); // anywhere, uninitialized-read: reads 32 bytes of C
}

SCENARIO(leading_dimension_too_large) {
  multiply(cleared<float>(12), 5, &zero, on_device<float>(8)); // anywhere, out-of-bounds: uses 56 bytes of A, which has only 48
}

SCENARIO(leading_dimension_too_small) {
  multiply(cleared<float>(12), 3, &zero, on_device<float>(8)); // anywhere, failed-call: lda is 3
}

SCENARIO(matrix_on_the_host) {
  float a[12] = {};
  multiply(a, 4, &zero, on_device<float>(8)); // anywhere, failed-call: a pointer for A that is the host’s
}

SCENARIO(result_not_waited_for) {
  float *c = managed<float>(8);
  multiply(cleared<float>(12), 4, &zero, c);
  printf("%g\n", c[0]); // missing-wait: while cublasSgemm on line 17
}

SCENARIO(random_numbers_past_the_end) {
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, on_device<float>(8), 32); // failed-call: has 32 bytes, but the call needs 128
}
