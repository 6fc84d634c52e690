#include <curand_kernel.h>
#include <curand.h>

#include "../check.h"

constexpr int N = 10000;

__global__ void count_hits(const float2 *points, int *hits) {
  for (int i = threadIdx.x; i < N / 2; i += blockDim.x)
    if (points[i].x * points[i].x + points[i].y * points[i].y < 1) atomicAdd(hits, 1);
}

__global__ void draw(unsigned *numbers) {
  curandState state;
  curand_init(7, threadIdx.x, 0, &state);
  numbers[threadIdx.x] = curand(&state);
}

int main() {
  float *numbers, host[4];
  int *hits;
  CHECK(cudaMalloc(&numbers, N * sizeof(float)));
  CHECK(cudaMallocManaged(&hits, sizeof(int)));
  for (curandRngType_t kind : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32}) {
    curandGenerator_t generator;
    CHECK(curandCreateGenerator(&generator, kind));
    CHECK(curandSetPseudoRandomGeneratorSeed(generator, 1234));
    CHECK(curandGenerateUniform(generator, numbers, N));
    *hits = 0;
    count_hits<<<1, 128>>>((float2 *)numbers, hits);
    CHECK(curandGenerateNormal(generator, numbers, N, 5, 2));
    CHECK(cudaMemcpy(host, numbers, sizeof host, cudaMemcpyDeviceToHost));
    printf("pi is about %.4f; normal %.3f %.3f\n", 8.0 * *hits / N, host[0], host[3]);
    CHECK(curandDestroyGenerator(generator));
  }
  draw<<<1, 4>>>((unsigned *)numbers);
  CHECK(cudaMemcpy(host, numbers, sizeof host, cudaMemcpyDeviceToHost));
  printf("%08x\n", digest(host, sizeof host));
}
