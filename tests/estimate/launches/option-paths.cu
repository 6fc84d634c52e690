// Prices a call by Monte Carlo paths from hashed normal numbers, in fast floats or in doubles.
__device__ float uniform(unsigned &state)
{
  state = state * 1664525 + 1013904223;
  return ((state >> 8) + 1) * (1.0f / 16777216);
}

__global__ void fast(float *payoff, int steps)
{
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, state = i * 2654435761u;
  float price = 100;
  for (int s = 0; s < steps; s++) {
    float u = uniform(state), v = uniform(state);
    price *= __expf(0.01f * __powf(fabsf(2 * __logf(u)), 0.5f) * __cosf(6.2831853f * v));
  }
  payoff[i] = fmaxf(price - 100, 0);
}

__global__ void doubles(float *payoff, int steps)
{
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, state = i * 2654435761u;
  double price = 100;
  for (int s = 0; s < steps; s++) {
    double u = uniform(state), v = uniform(state);
    price *= exp(0.01 * sqrt(-2 * log(u)) * cospi(2 * v));
  }
  payoff[i] = fmax(price - 100, 0.0);
}

// let: N=256 STEPS=16
// launch: kernel=fast grid=N/block.x block=128
// args: payoff=f32[N]:out steps=STEPS
