// title: Matrix product, naive
// c = a b, where a is m x k and b is k x n.
// Each thread walks along a row of a and down a
// column of b, so every element is fetched from
// global memory again and again.

__global__ void matmul(const float *a,
                       const float *b, float *c,
                       int m, int n, int k)
{
  int column = blockIdx.x * blockDim.x
             + threadIdx.x;
  int row = blockIdx.y * blockDim.y
          + threadIdx.y;
  if (row >= m || column >= n)
    return;

  float sum = 0;
  for (int i = 0; i < k; i++)
    sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

// let: M=10 N=11 K=14
// launch: grid=auto block=4,4
// args: a=f32[M,K]:digits b=f32[K,N]:digits
// args: c=f32[M,N]:out m=M n=N k=K
// sizes: M=4096 N=4096 K=4096 block=32,8
// work: flops=2*M*N*K bytes=4*(M*K+K*N+M*N)
// reference: reference/matmul.cu tolerance=1e-4
// baseline: cublas-gemm a=a b=b c=c
