// Products of numbers of very different sizes, so that every bit of a sum tells how it was rounded. With an argument it
// prints each result.
#include <cstdint>
#include <cuda_bf16.h>
#include <mma.h>
#include <type_traits>

#include "../check.h"

using namespace nvcuda::wmma;
constexpr int SIDE = 32, COUNT = SIDE * SIDE;
static void *memory[4];
static bool prints_all;

template <int M, int N, int K, class Kind, class In, class Out, class OrderA, class OrderB>
__global__ void by_wmma(const In *a, const In *b, const Out *c, Out *d) {
  constexpr layout_t order = std::is_same<OrderA, row_major>::value ? mem_row_major : mem_col_major;
  __shared__ __align__(32) In staged[COUNT];
  for (int i = threadIdx.x; i < COUNT; i += 32) staged[i] = b[i];
  __syncwarp();
  fragment<matrix_a, M, N, K, Kind, OrderA> x;
  fragment<matrix_b, M, N, K, Kind, OrderB> y;
  fragment<accumulator, M, N, K, Out> sum;
  load_matrix_sync(x, a, SIDE);
  load_matrix_sync(y, staged, SIDE);
  load_matrix_sync(sum, c, SIDE, order);
  if constexpr (std::is_same<Kind, precision::tf32>::value)
    for (int i = 0; i < x.num_elements; i++) x.x[i] = __float_to_tf32(x.x[i]);
  mma_sync(sum, x, y, sum);
  // Programs rely on which lane holds what, though CUDA does not promise it.
  if (threadIdx.x == 6) sum.x[sum.num_elements / 2] = Out(3);
  store_matrix_sync(d, sum, SIDE, order);
}

#define MMA(shape, a, b) "mma.sync.aligned." shape " {%0, %1, %2, %3}, " a ", " b ", {%0, %1, %2, %3};"
#define OPERANDS : "+r"(sum.x), "+r"(sum.y), "+r"(sum.z), "+r"(sum.w) : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "r"(y.x), "r"(y.y)

template <int FORM> __global__ void by_mma(const uint4 *a, const uint4 *b, const uint4 *c, uint4 *d) {
  __shared__ uint4 rows[64];
  rows[threadIdx.x] = a[threadIdx.x];
  rows[32 + threadIdx.x] = b[threadIdx.x];
  __syncwarp();
  uint4 x, y = b[threadIdx.x], sum = c[threadIdx.x];
  unsigned row = __cvta_generic_to_shared(&rows[threadIdx.x * 5 % 32]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w) : "r"(row) : "memory");
  if (FORM < 3) asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2+512];" : "=r"(y.x), "=r"(y.y) : "r"(row) : "memory");
  if (FORM == 0) asm(MMA("m16n8k16.row.col.f32.f16.f16.f32", "{%4, %5, %6, %7}", "{%8, %9}") OPERANDS);
  if (FORM == 1) asm(MMA("m16n8k8.row.col.f32.f16.f16.f32", "{%4, %5}", "{%8}") OPERANDS);
  if (FORM == 2) asm(MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "{%4, %5, %6, %7}", "{%8, %9}") OPERANDS);
  if (FORM == 3) asm(MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "{%4, %5, %6, %7}", "{%8, %9}") OPERANDS);
  if (FORM == 4) asm(MMA("m16n8k32.row.col.s32.s8.u8.s32", "{%4, %5, %6, %7}", "{%8, %9}") OPERANDS);
  if (FORM == 5) asm(MMA("m16n8k16.row.col.satfinite.s32.u8.s8.s32", "{%4, %5}", "{%8}") OPERANDS);
  __syncwarp();
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(sum.x), "r"(sum.y), "r"(sum.z), "r"(sum.w) : "memory");
  __syncwarp();
  d[threadIdx.x] = rows[threadIdx.x];
}

struct Doubles {
  double x, y, z, w;
};

__global__ void by_mma_in_doubles(const Doubles *a, const double2 *b, const Doubles *c, Doubles *d) {
  Doubles x = a[threadIdx.x], sum = c[threadIdx.x];
  double2 y = b[threadIdx.x];
  asm(MMA("m16n8k8.row.col.f64.f64.f64.f64", "{%4, %5, %6, %7}", "{%8, %9}")
      : "+d"(sum.x), "+d"(sum.y), "+d"(sum.z), "+d"(sum.w) : "d"(x.x), "d"(x.y), "d"(x.z), "d"(x.w), "d"(y.x), "d"(y.y));
  d[threadIdx.x] = sum;
}

template <class T> static void fill(void *start) {
  for (int i = 0; i < COUNT; i++) {
    double value = ldexp(next_random() / 8388607.0 - 1, (int)(next_random() % 20) - 16);
    ((T *)start)[i] = std::is_integral<T>::value ? T(int(next_random() << 8) >> (sizeof(T) == 1 ? 24 : 0)) : T(i % 37 ? value : 0.0);
  }
}

template <class In, class Out, class A, class B, class C> static void run(const char *name, void (*kernel)(A *, B *, const C *, C *)) {
  fill<In>(memory[0]);
  fill<In>(memory[1]);
  fill<Out>(memory[2]);
  memset(memory[3], 0, COUNT * sizeof(Out));
  kernel<<<1, 32>>>((A *)memory[0], (B *)memory[1], (C *)memory[2], (C *)memory[3]);
  CHECK(cudaDeviceSynchronize());
  printf("%-28s %08x\n", name, digest(memory[3], COUNT * sizeof(Out)));
  for (int i = 0; prints_all && i < COUNT; i++) printf("%a\n", double(((Out *)memory[3])[i]));
}

#define WMMA(M, N, K, Kind, In, Out) \
  run<In, Out>(#M "x" #N "x" #K " " #In " " #Out, by_wmma<M, N, K, Kind, In, Out, row_major, col_major>); \
  run<In, Out>("  the other way round", by_wmma<M, N, K, Kind, In, Out, col_major, row_major>)

int main(int argc, char **) {
  using bfloat = __nv_bfloat16;
  prints_all = argc > 1;
  for (void *&start : memory) CHECK(cudaMallocManaged(&start, COUNT * sizeof(double)));
  WMMA(16, 16, 16, half, half, float);
  WMMA(16, 16, 16, half, half, half);
  WMMA(32, 8, 16, half, half, float);
  WMMA(8, 32, 16, half, half, half);
  WMMA(16, 16, 16, bfloat, bfloat, float);
  WMMA(8, 32, 16, bfloat, bfloat, float);
  WMMA(16, 16, 8, precision::tf32, float, float);
  WMMA(8, 8, 4, double, double, double);
  WMMA(16, 16, 16, int8_t, int8_t, int);
  WMMA(32, 8, 16, uint8_t, uint8_t, int);
  run<half, float>("mma half", by_mma<0>);
  run<half, float>("mma half, shallow", by_mma<1>);
  run<bfloat, float>("mma bfloat", by_mma<2>);
  run<float, float>("mma tf32", by_mma<3>);
  run<int8_t, int>("mma bytes", by_mma<4>);
  run<int8_t, int>("mma bytes, saturated", by_mma<5>);
  run<double, double>("mma double", by_mma_in_doubles);
}
