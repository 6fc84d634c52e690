// The price of a call option, in floats and in doubles.
// let: N=1024
// launch: kernel=price<float> grid=ceil(N/block.x) block=256
// args: spot=f32[N]:random strike=f32[N]:random years=f32[N]:random call=f32[N]:out n=N
template <class T> __global__ void price(const float *spot, const float *strike, const float *years, float *call, int n)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  T s = 50 + 50 * spot[i], k = 50 + 50 * strike[i], t = T(0.25) + years[i], spread = T(0.3) * sqrt(t);
  T d = (log(s / k) + T(0.065) * t) / spread;
  call[i] = s * normcdf(d) - k * exp(T(-0.02) * t) * normcdf(d - spread);
}
