// Samples textures of every kind at many places, also outside them. With an argument it prints each sample.
#include <cuda_fp16.h>
#include <vector>

#include "../check.h"

constexpr int N = 512, W = 16, H = 5, D = 3;
static float3 *places;
static float *results;
static bool prints_all;

__global__ void sample(cudaTextureObject_t texture, int kind, float3 scale, const float3 *places, float *results) {
  int i = threadIdx.x;
  float x = places[i].x * scale.x, y = places[i].y * scale.y, z = places[i].z * scale.z;
  if (kind == 0) results[i] = tex1Dfetch<float>(texture, i - 8);
  if (kind == 1) results[i] = tex1D<float>(texture, x);
  if (kind == 2) results[i] = tex2D<float>(texture, x, y);
  if (kind == 3) results[i] = tex3D<float>(texture, x, y, z);
  if (kind == 4) results[i] = tex2DLayered<float>(texture, x, y, i % 4);
  if (kind == 5) results[i] = tex2D<float4>(texture, x, y).z;
  if (kind == 6) results[i] = tex2D<short2>(texture, x, y).y;
  if (kind == 7) {
    float4 four = tex2Dgather<float4>(texture, x, y, 0);
    results[i] = i % 4 == 0 ? four.x : i % 4 == 1 ? four.y : i % 4 == 2 ? four.z : four.w;
  }
}

__global__ void flip(cudaSurfaceObject_t from, cudaSurfaceObject_t to, float *results) {
  int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(surf2Dread<float>(from, 4 * (x + 2), y, cudaBoundaryModeClamp), to, 4 * x, H - 1 - y);
  results[y * W + x] = surf2Dread<float>(from, 4 * x, y - 1, cudaBoundaryModeZero);
}

static void show(const char *name, int edge, int filter, int is_normalized) {
  CHECK(cudaDeviceSynchronize());
  double sum = 0;
  for (int i = 0; i < N; i++) sum += results[i];
  printf("%s, edge %d, filter %d, normalized %d: mean %.2f\n", name, edge, filter, is_normalized, sum / N);
  printf("  digest %08x\n", digest(results, N * sizeof(float)));
  for (int i = 0; prints_all && i < N; i++) printf("%a %a %a %a\n", places[i].x, places[i].y, places[i].z, results[i]);
}

template <class T> static cudaResourceDesc make_array(cudaChannelFormatDesc format, cudaExtent size, int flags, T (*make)()) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  std::vector<T> texels(W * H * D);
  for (T &texel : texels) texel = make();
  CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), W * sizeof(T), W, H);
  copy.dstArray = resource.res.array.array;
  copy.extent = {size.width, size.height ? size.height : 1, size.depth ? size.depth : 1};
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  return resource;
}

static void try_modes(const char *name, cudaResourceDesc resource, int kind, int n_edges, int n_filters, int reads_fractions = 0) {
  for (int mode = 0; mode < n_edges * n_filters; mode++) {
    int edge = n_edges == 1 ? 1 : mode / n_filters % 4, filter = mode % n_filters, is_normalized = n_edges > 1 && mode / n_filters < 4;
    cudaTextureAddressMode address = (cudaTextureAddressMode)edge;
    cudaTextureDesc how = {{address, address, address}, (cudaTextureFilterMode)filter, (cudaTextureReadMode)reads_fractions};
    how.normalizedCoords = is_normalized;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &how, NULL));
    sample<<<1, N>>>(texture, kind, is_normalized ? float3{1, 1, 1} : float3{W, H, D}, places, results);
    show(name, edge, filter, is_normalized);
    CHECK(cudaDestroyTextureObject(texture));
  }
}

static float whole() { return next_random() % 16; }
static float fraction() { return next_random() / 4194304.0f - 1; }

int main(int argc, char **) {
  prints_all = argc > 1;
  CHECK(cudaMallocManaged(&places, N * sizeof(float3)));
  CHECK(cudaMallocManaged(&results, N * sizeof(float)));
  for (int i = 0; i < N; i++) {
    float spread = i % 4 ? 1 : 3, start = i % 4 ? 0 : -1;
    for (int axis = 0; axis < 3; axis++) (&places[i].x)[axis] = start + spread * next_random() / 16777216;
  }

  cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  cudaResourceDesc plane = make_array(floats, {W, H, 0}, cudaArraySurfaceLoadStore | cudaArrayTextureGather, whole);
  try_modes("2D", plane, 2, 8, 2);
  try_modes("gather", plane, 7, 1, 1);
  try_modes("1D", make_array(floats, {W, 0, 0}, 0, whole), 1, 1, 2);
  try_modes("3D", make_array(floats, {W, H, D}, 0, whole), 3, 1, 2);
  try_modes("layers", make_array(floats, {W, H, D}, cudaArrayLayered, whole), 4, 1, 2);
  try_modes("fractions", make_array(floats, {W, H, 0}, 0, fraction), 2, 1, 2);
  try_modes("halves", make_array<__half>(cudaCreateChannelDescHalf(), {W, H, 0}, 0, [] { return __half(fraction()); }), 2, 1, 2);
  try_modes("colours", make_array<unsigned>(cudaCreateChannelDesc<uchar4>(), {W, H, 0}, 0, next_random), 5, 1, 2, 1);
  try_modes("pairs", make_array<unsigned>(cudaCreateChannelDesc<short2>(), {W, H, 0}, 0, [] { return next_random() << 8; }), 6, 1, 1);

  cudaResourceDesc pitched = {cudaResourceTypePitch2D}, linear = {cudaResourceTypeLinear};
  pitched.res.pitch2D = {NULL, floats, W, H};
  CHECK(cudaMallocPitch(&pitched.res.pitch2D.devPtr, &pitched.res.pitch2D.pitchInBytes, W * 4, H));
  CHECK(cudaMemcpy2DFromArray(pitched.res.pitch2D.devPtr, pitched.res.pitch2D.pitchInBytes, plane.res.array.array, 0, 0, W * 4, H, cudaMemcpyDefault));
  try_modes("pitched", pitched, 2, 1, 2);
  linear.res.linear = {pitched.res.pitch2D.devPtr, floats, W * 4};
  try_modes("linear", linear, 0, 1, 1);

  cudaResourceDesc target = {cudaResourceTypeArray};
  cudaSurfaceObject_t from, to;
  CHECK(cudaMallocArray(&target.res.array.array, &floats, W, H, cudaArraySurfaceLoadStore));
  CHECK(cudaCreateSurfaceObject(&from, &plane));
  CHECK(cudaCreateSurfaceObject(&to, &target));
  flip<<<1, dim3(W, H)>>>(from, to, results);
  CHECK(cudaMemcpy2DFromArray(results + W * H, W * 4, target.res.array.array, 0, 0, W * 4, H, cudaMemcpyDefault));
  show("surfaces", 0, 0, 0);
  CHECK(cudaFreeArray(target.res.array.array));
}
