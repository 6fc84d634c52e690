// For each element, counts the larger ones before it: triangular work.
__global__ void inversions(const float *__restrict__ v, int *__restrict__ count, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int larger = 0;
  for (int j = 0; j < i; j++)
    larger += v[j] > v[i];
  count[i] = larger;
}

// let: N=256
// launch: grid=auto block=128
// args: v=f32[N]:random count=i32[N]:out n=N
