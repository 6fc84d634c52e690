// Tests odd numbers by trial division, so threads of a warp finish far apart.
__global__ void primes(unsigned char *prime, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  unsigned v = 2 * i + 3, d = 3;
  while (d * d <= v && v % d != 0)
    d += 2;
  prime[i] = d * d > v;
}

// let: N=1024
// launch: grid=auto block=256
// args: prime=u8[N]:out n=N
