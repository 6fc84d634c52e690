// title: Reference for the double products
// One thread for each element of the flattened
// result. It sums backwards.

__global__ void product(const double *a,
                        const double *b,
                        double *c, size_t m,
                        size_t n, size_t k)
{
  size_t i = blockIdx.x * 256ull + threadIdx.x;
  if (i >= m * n)
    return;

  const double *row = a + i / n * k;
  const double *column = b + i % n;
  double sum = 0.0;
  for (size_t left = k; left > 0; left--)
    sum += row[left - 1]
         * column[(left - 1) * n];
  c[i] = sum;
}

// let: M=10 N=11 K=14
// launch: grid=ceil(M*N/256) block=256
// args: a=f64[M,K]:random b=f64[K,N]:random
// args: c=f64[M,N]:out m=M n=N k=K
