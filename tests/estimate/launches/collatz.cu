// The length of each number's Collatz sequence, in 64-bit integers.
__global__ void collatz(int *length, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int steps = 0;
  for (unsigned long long v = i + 1; v != 1; steps++)
    v = v % 2 ? 3 * v + 1 : v / 2;
  length[i] = steps;
}

// let: N=512
// launch: grid=auto block=256
// args: length=i32[N]:out n=N
