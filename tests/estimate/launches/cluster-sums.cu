// Adds each point to the sums of its cluster, as in k-means: directly, or through shared memory.
__global__ void direct(const float2 *points, const int *label, float *sums, int n, int k)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int c = label[i] % k;
    atomicAdd(&sums[2 * c], points[i].x);
    atomicAdd(&sums[2 * c + 1], points[i].y);
  }
}

__global__ void staged(const float2 *points, const int *label, float *sums, int n, int k)
{
  extern __shared__ float part[];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (t < 2 * k)
    part[t] = 0;
  __syncthreads();
  if (i < n) {
    int c = label[i] % k;
    atomicAdd(&part[2 * c], points[i].x);
    atomicAdd(&part[2 * c + 1], points[i].y);
  }
  __syncthreads();
  if (t < 2 * k)
    atomicAdd(&sums[t], part[t]);
}

// let: N=1024 K=16
// launch: kernel=direct grid=ceil(N/block.x) block=512 shared=8*K
// args: points=f32[N,2]:random label=i32[N]:random sums=f32[K,2]:zeros n=N k=K
