// The second launch reads what the first has left, and what the host has.
__global__ void square(int *squares)
{
  int t = threadIdx.x;
  squares[t] = t * t;
}

__global__ void flip(const int *in, int *out)
{
  out[threadIdx.x] = in[7 - threadIdx.x];
}

int main()
{
  int *a, *b, seven = 7;
  cudaMalloc(&a, 32);
  cudaMalloc(&b, 32);
  square<<<1, 8>>>(a);
  cudaMemcpy(a, &seven, sizeof seven, cudaMemcpyHostToDevice);
  flip<<<1, 8>>>(a, b);
  return cudaDeviceSynchronize();
}
