// Undefined values that a kernel computes with. They are a mistake only if the result is used.
#include "scenario.cuh"

__global__ void twice(const float *in, float *out) { out[thread_index()] = 2 * in[thread_index()]; }
__global__ void blur(float *out) { if (threadIdx.x > 0 && threadIdx.x < 63) out[threadIdx.x] = 1; }
__global__ void pick(const float *in, float *out) { if (in[threadIdx.x] > 0) out[threadIdx.x] = 1; }

__global__ void twice4(const float4 *in, float4 *out) {
  float4 v = in[threadIdx.x];
  out[threadIdx.x] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
}

static float host[8192];

static float *with_unwritten_border(float *out) {
  float *blurred = on_device<float>(64);
  blur<<<1, 64>>>(blurred);
  twice<<<1, 64>>>(blurred, out);
  return out;
}

SCENARIO(round_up_to_vectors) {
  float4 *in = on_device<float4>(26), *out = on_device<float4>(26);
  cudaMemcpy(in, host, 101 * sizeof(float), cudaMemcpyHostToDevice);
  twice4<<<1, 26>>>(in, out);
  cudaMemcpy(host, out, 101 * sizeof(float), cudaMemcpyDeviceToHost);
}

SCENARIO(round_up_managed_memory) { // prints: 2
  float4 *in = managed<float4>(26), *out = managed<float4>(26);
  for (int i = 0; i < 101; i++) ((float *)in)[i] = 1;
  twice4<<<1, 26>>>(in, out);
  cudaDeviceSynchronize();
  printf("%g\n", out[25].x);
}

static float sum_in_place(int n_filled, int n_summed) {
  float *in = managed<float>(4096), *out = managed<float>(4096), sum = 0;
  for (int i = 0; i < n_filled; i++) in[i] = 1;
  twice<<<32, 128>>>(in, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < n_summed; i++) sum += out[i];
  return sum;
}

SCENARIO(leave_managed_padding_unread) { // prints: 8000
  printf("%g\n", sum_in_place(4000, 4000));
}

SCENARIO(read_one_managed_element_too_many) {
  printf("%g\n", sum_in_place(4000, 4001)); // anywhere, uninitialized-read: reads in[4000]
}

SCENARIO(pad_many_rows) {
  float *in = on_device<float>(200 * 32), *out = on_device<float>(200 * 32);
  cudaMemcpy2D(in, 128, host, 120, 120, 200, cudaMemcpyHostToDevice);
  twice<<<200, 32>>>(in, out);
  cudaMemcpy2D(host, 120, out, 128, 120, 200, cudaMemcpyDeviceToHost);
}

SCENARIO(fetch_the_padding_of_the_last_row) {
  float *in = on_device<float>(200 * 32), *out = on_device<float>(200 * 32);
  cudaMemcpy2D(in, 128, host, 120, 120, 200, cudaMemcpyHostToDevice);
  twice<<<200, 32>>>(in, out); // anywhere, uninitialized-read: before anything has written it
  fetch(out + 200 * 32 - 1);
}

__global__ void twice_by_rows(float *image, int step) { image[blockIdx.x * step + threadIdx.x] *= 2; }

static void double_an_image(bool steps_by_pitch) {
  float *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 30 * sizeof(float), 8);
  cudaMemcpy2D(image, pitch, host, 120, 120, 8, cudaMemcpyHostToDevice);
  twice_by_rows<<<8, steps_by_pitch ? 32 : 30>>>(image, steps_by_pitch ? pitch / sizeof(float) : 30);
  cudaMemcpy2D(host, 120, image, pitch, 120, 8, cudaMemcpyDeviceToHost);
}

SCENARIO(run_over_into_the_pitch) {
  double_an_image(true);
}

SCENARIO(step_by_the_width) {
  double_an_image(false); // anywhere, uninitialized-read: a pitch of 512 bytes
}

SCENARIO(leave_the_border_behind) {
  float *scaled = with_unwritten_border(on_device<float>(64)), *again = on_device<float>(64);
  twice<<<1, 64>>>(scaled, again);
  cudaMemcpy(host, again + 1, 62 * sizeof(float), cudaMemcpyDeviceToHost);
}

SCENARIO(fetch_the_far_border) {
  fetch(with_unwritten_border(on_device<float>(64)) + 63); // anywhere, uninitialized-read: ends up in out[63]
}

SCENARIO(fetch_the_border_two_kernels_later) {
  float *scaled = with_unwritten_border(cleared<float>(64)), *again = cleared<float>(64);
  twice<<<1, 64>>>(scaled, again);
  fetch(again); // anywhere, uninitialized-read: reads in[0]
}

SCENARIO(branch_on_the_border) {
  float *out = cleared<float>(64);
  pick<<<1, 64>>>(with_unwritten_border(cleared<float>(64)), out); // anywhere, uninitialized-read: ends up in out[0]
}

SCENARIO(fetch_a_copy_of_the_border) {
  float *copy = cleared<float>(64);
  cudaMemcpy(copy, with_unwritten_border(on_device<float>(64)), 256, cudaMemcpyDeviceToDevice);
  fetch(copy); // anywhere, uninitialized-read: reads in[0]
}

SCENARIO(verify_and_then_time) {
  float *scaled = with_unwritten_border(on_device<float>(64));
  cudaMemcpy(host, scaled + 1, 62 * sizeof(float), cudaMemcpyDeviceToHost);
  with_unwritten_border(scaled);
}

SCENARIO(fetch_one_of_two_copied_borders) {
  float *copy = cleared<float>(128);
  cudaMemcpy(copy + 64, with_unwritten_border(on_device<float>(64)), 256, cudaMemcpyDeviceToDevice);
  fetch(copy + 127); // anywhere, uninitialized-read: reads in[63]
}

SCENARIO(mend_the_border) {
  float *scaled = with_unwritten_border(on_device<float>(64));
  cudaMemset(scaled, 0, sizeof(float));
  cudaMemset(scaled + 63, 0, sizeof(float));
  cudaMemcpy(host, scaled, 64 * sizeof(float), cudaMemcpyDeviceToHost);
}
