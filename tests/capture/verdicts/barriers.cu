// cuda::barrier and cuda::pipeline order the copies that they watch, and nothing else does.
#include "scenario.cuh"

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

template <int ALIGNMENT> __global__ void reverse(int *values, bool waits) {
  __shared__ alignas(16) int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, 64);
  block.sync();
  cuda::memcpy_async(block, tile, values, cuda::aligned_size_t<ALIGNMENT>(sizeof tile), barrier);
  auto token = barrier.arrive();
  if (waits) barrier.wait(std::move(token));
  values[64 + threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void add_in_stages(int *values, bool) {
  __shared__ int stages[2][16];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int used = 0, fetched = 0; used < 4; used++) {
    for (; fetched < 4 && fetched < used + 2; fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[fetched % 2], values + 16 * fetched, sizeof stages[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += stages[used % 2][15 - threadIdx.x % 16];
    pipeline.consumer_release();
  }
  values[64 + threadIdx.x] = sum;
}

static void run(void (*kernel)(int *, bool), bool waits) {
  int *values = managed<int>(128);
  for (int i = 0; i < 64; i++) values[i] = i;
  kernel<<<1, 64>>>(values, waits);
  cudaDeviceSynchronize();
  printf("%d\n", values[65]);
}

SCENARIO(copy_by_all_threads) { // prints: 62
  run(reverse<4>, true);
}

SCENARIO(copy_in_bulk) { // prints: 62
  run(reverse<16>, true);
}

SCENARIO(copy_not_waited_for) {
  run(reverse<16>, false); // anywhere, shared-race: tile
}

SCENARIO(pipeline) { // prints: 152
  run(add_in_stages, true);
}
