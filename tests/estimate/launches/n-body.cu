// The pull of every body on every other. N is a multiple of the block.
__device__ void pull(float4 p, float4 q, float4 &a)
{
  float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
  float r = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f), s = q.w * r * r * r;
  a.x += s * dx;
  a.y += s * dy;
  a.z += s * dz;
}

__global__ void direct(const float4 *bodies, float4 *force, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = bodies[i], a = {};
  for (int j = 0; j < n; j++)
    pull(p, bodies[j], a);
  force[i] = a;
}

__global__ void tiled(const float4 *bodies, float4 *force, int n)
{
  extern __shared__ float4 tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = bodies[i], a = {};
  for (int first = 0; first < n; first += blockDim.x) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++)
      pull(p, tile[j], a);
    __syncthreads();
  }
  force[i] = a;
}

// let: N=256
// launch: kernel=direct grid=N/block.x block=128 shared=16*block.x
// args: bodies=f32[N,4]:random force=f32[N,4]:out n=N
