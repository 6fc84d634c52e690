// Moves particles of eight floats each, kept as structs or as arrays.
__global__ void structs(float *p, int n, float dt)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int axis = 0; axis < 3; axis++)
      p[8 * i + axis] += dt * p[8 * i + 3 + axis];
}

__global__ void arrays(float *p, int n, float dt)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int axis = 0; axis < 3; axis++)
      p[axis * n + i] += dt * p[(3 + axis) * n + i];
}

// let: N=512
// launch: kernel=structs grid=ceil(N/block.x) block=256
// args: p=f32[8*N]:random n=N dt=0.01
