// A quicksort in which each kernel launches two more, and a tail launch that prints.
#include "../check.h"

__global__ void sort(int *values, int low, int high, char depth, double unused) {
  int pivot = values[high], end = low;
  for (int i = low; i <= high; i++) {
    int value = values[i];
    if (value > pivot) continue;
    values[i] = values[end];
    values[end++] = value;
  }
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (low < end - 2) sort<<<1, 1, 0, stream>>>(values, low, end - 2, depth + 1, 0);
  if (end < high) sort<<<1, 1, 0, cudaStreamFireAndForget>>>(values, end, high, depth + 1, 0);
  cudaStreamDestroy(stream);
}

__global__ void show(const int *values, int n) {
  for (int i = 0; i < n; i++) printf("%d%c", values[i], i + 1 < n ? ' ' : '\n');
}

__global__ void sort_and_show(int *values, int n) {
  show<<<1, 1, 0, cudaStreamTailLaunch>>>(values, n);
  sort<<<1, 1>>>(values, 0, n - 1, 0, 0);
}

int main() {
  int *values;
  CHECK(cudaMallocManaged(&values, 24 * sizeof(int)));
  for (int i = 0; i < 24; i++) values[i] = next_random() % 100;
  sort_and_show<<<1, 1>>>(values, 24);
  CHECK(cudaDeviceSynchronize());
  printf("from %d to %d\n", values[0], values[23]);
}
