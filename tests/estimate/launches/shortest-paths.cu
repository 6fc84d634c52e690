// One round of Floyd and Warshall's algorithm.
// let: N=64
// launch: kernel=alongRows grid=N/block.x,N/block.y block=32,8
// args: in=i32[N,N]:random out=i32[N,N]:out n=N k=7
__global__ void alongRows(const int *in, int *out, int n, int k)
{
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  out[i * n + j] = min(in[i * n + j], in[i * n + k] + in[k * n + j]);
}

__global__ void downColumns(const int *in, int *out, int n, int k)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  out[i * n + j] = min(in[i * n + j], in[i * n + k] + in[k * n + j]);
}
