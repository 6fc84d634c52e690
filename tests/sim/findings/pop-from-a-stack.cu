// launch: grid=4 block=64
// args: words=i32[4]:{1,0,99,0} out=i32[256]:out
// expect: no-error
struct Stack {
  int is_open, unused, top;
  __device__ __noinline__ int pop() {
    if (is_open && top >= 0) {
      int taken = atomicAdd(&top, -1);
      if (taken >= 0) return taken;
    }
    return -1;
  }
};

__global__ void k(int *words, int *out) { out[blockIdx.x * 64 + threadIdx.x] = ((Stack *)words)->pop(); }
