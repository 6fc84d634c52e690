// A whole program, with a header of its own that would launch too few threads.
// launch: grid=1 block=1
// argz: nonsense=1
#include <chrono>
#include <map>
#include <thrust/inner_product.h>
#include <vector> // not under __CUDACC_RTC__
#include <cuda_runtime.h>
#include "common.h"
#include "helper_cuda.h"
using namespace std;

const int ONE = 1;
const char *const TITLE = "doubling; {";
constexpr int square(int x) { return x * x; }
static float *host_in, host_out[1024];
vector<float> expected;
int n = 1000;
const dim3 block(256);
enum Mode { PLAIN, FANCY };
typedef struct { float value; } Cell;
typedef vector<float> Row;
struct Bench { Timer timer; int rounds; };

template <typename T> struct Box {
  T value;
  __device__ Box(T v) : value{v} {}
  __device__ T get() const { return value; }
  void print() const { printf("%f\n", value); }
  void load(const char *path);
};

void fill(float *values, int count); __device__ float nothing(int i);

namespace lab {
template <typename T> T largest(const vector<T> &values) { return values[0]; }

extern "C" __global__ void __launch_bounds__(256) scale(const float *in, float *out, int n)
{
  constexpr int step = square(ONE);
  int i = blockIdx.x * blockDim.x + threadIdx.x * step;
  Cell cell = { i < n ? in[i] + nothing(i) : 0 };
  if (i < n + PLAIN)
    out[i] = twice(Box<float>(cell.value).get());
}
}

int min(int a, int b) { return a < b ? a : b; }
float zero(float *values) { return values[0] = 0; }

#ifdef _WIN32
void fill(float *values, long count) {
#else
void fill(float *values, int count) {
#endif
#pragma omp parallel for
  for (int i = 0; i < count; i++)
    values[i] = '}';
}

__device__ float nothing(int i) { float zero(0); return min(i, 0) * zero; }

int main(int argc, char **argv)
{
#ifdef VERBOSE
  printf("%s\n", TITLE);
#endif
  float *in, *out;
  CHECK(cudaMalloc(&in, n * sizeof(float)));
  CHECK(cudaMalloc(&out, n * sizeof(float)));
  lab::scale<<<4, block>>>(in, out, n);
  fopen("the-host-code-ran", "w");
}
