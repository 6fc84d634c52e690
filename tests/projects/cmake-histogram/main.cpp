#include <cuda_runtime.h>

#include "../check.h"

void count_letters(const char *text, int length, int *bins);

int main() {
  static const char words[] = "a quick warp jumps over the lazy block";
  char *text;
  int *bins, counts[8];
  CHECK(cudaMalloc(&text, sizeof words));
  CHECK(cudaMalloc(&bins, sizeof counts));
  CHECK(cudaMemcpy(text, words, sizeof words, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(bins, 0, sizeof counts));
  count_letters(text, sizeof words - 1, bins);
  CHECK(cudaMemcpy(counts, bins, sizeof counts, cudaMemcpyDeviceToHost));
  for (int count : counts) printf("%d\n", count);
}
