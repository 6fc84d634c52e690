// launch: grid=2 block=48
// args: in=i32[128]:iota out=i32[128]:zeros n=90 origin={3,4}
#include <cuda_fp16.h>

#include "show.cuh"

#define HERE(...) SHOW("variables.cu", __VA_ARGS__)

struct Point { float x; int y; };
struct Base { short tag; };
struct Shape : Base {
    Point corners[2];
    double area;
    __device__ int sum(int extra) const
    {
        int total = corners[0].y + corners[1].y + extra;
        HERE("extra=%d total=%d", extra, total);
        return total;
    }
};
struct Packed { unsigned low : 3; int middle : 7; };

__device__ int factorial(int k)
{
    int below = k > 1 ? factorial(k - 1) : 1;
    HERE("k=%d below=%d", k, below);
    return k * below;
}

__device__ void bump(Point &point, int *counter) { point.y++; *counter += 2; }

__device__ Point mirror(Point point)
{
    point.x = -point.x;
    HERE("point.x=%.9g point.y=%d", point.x, point.y);
    return point;
}

__device__ int loops(const int *in, int i)
{
    int total = 0, last = -1;
    for (int k = 0; k < 4; k++) {
        if (k == i % 4)
            continue;
        int total = in[k] * 3;
        HERE("k=%d total=%d last=%d", k, total, last);
        last = total;
        if (k > i % 3)
            break;
    }
    HERE("total=%d last=%d", total, last);
    int a = 1, b = i;
    do {
        int old = a;
        a = b;
        b = old + b;
        HERE("a=%d b=%d old=%d", a, b, old);
    } while (b < 200);
    HERE("a=%d b=%d", a, b);
    switch (i % 3) {
    case 0: total = 7; break;
    case 1: total = a;
    default: total += 2;
    }
    int chosen = i % 2 ? a : b;
    HERE("total=%d chosen=%d a=%d b=%d", total, chosen, a, b);
    while (a > 50)
        a /= 2;
    HERE("a=%d i=%d", a, i);
    return total + a;
}

__global__ void variables(const int *in, int *out, int n, Point origin)
{
    __shared__ int tile[48];
    const int step = -4;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int copy = i;
    i += 1;
    signed char small = -i;
    unsigned short half_word = 1000 * i;
    long long wide = -5000000000LL * i;
    unsigned big = 0xF0000000u + i;
    double third = i / 4.0;
    bool inside = i < n;
    bool odd = copy % 2;
    HERE("i=%d copy=%d small=%d half_word=%d wide=%lld big=%u", i, copy, small, half_word, wide, big);
    HERE("third=%.17g step=%d n=%d origin.x=%.9g origin.y=%d", third, step, n, origin.x, origin.y);
    HERE("inside=%d odd=%d", inside, odd);
    if (i % 5 == 0)
        inside = !inside;
    HERE("inside=%d", inside);

    const int *row = in + copy;
    row++;
    n -= i;
    HERE("row=&in[%d] n=%d", (int) (row - in), n);

    int window[2][3] = {};
    for (int k = 0; k < 3; k++)
        window[(i + k) % 2][k] = row[k];
    HERE("window[0][0]=%d window[0][1]=%d window[1][1]=%d window[1][2]=%d", window[0][0], window[0][1], window[1][1], window[1][2]);

    float4 four = make_float4(i, 0.5f, -1.25f, 8);
    four.w += four.x;
    __half halved = __float2half(i * 0.5f);
    Packed packed;
    packed.low = i;
    packed.middle = -copy / 2;
    HERE("four.x=%.9g four.z=%.9g four.w=%.9g halved=%.9g", four.x, four.z, four.w, __half2float(halved));
    HERE("packed.low=%d packed.middle=%d", packed.low, packed.middle);

    int counter = i;
    Shape shape;
    shape.tag = 9;
    shape.corners[0] = origin;
    shape.corners[1] = mirror(origin);
    shape.area = third;
    bump(shape.corners[1], &counter);
    HERE("shape.tag=%d shape.corners[1].x=%.9g shape.corners[1].y=%d shape.area=%.17g counter=%d", shape.tag, shape.corners[1].x, shape.corners[1].y, shape.area, counter);

    auto add = [&](int more) {
        int sum = counter + more;
        HERE("more=%d sum=%d", more, sum);
        return sum;
    };
    int x = shape.sum(i) + add(3);
    x += factorial(2 + i % 3);
    x += loops(in, i);
    x += scale<int, 3>(i) + (int) scale<double, 2>(third);
    x += clamp(i, 60);
    x += clamp(x, 500);
    HERE("x=%d", x);

    tile[threadIdx.x] = x;
    __syncthreads();
    int neighbour = tile[47 - threadIdx.x];
    unsigned mask = threadIdx.x < 32 ? 0xFFFFFFFFu : 0xFFFFu;
    for (int d = 8; d > 0; d /= 2) {
        x += __shfl_xor_sync(mask, x, d);
        HERE("d=%d x=%d", d, x);
    }
    unsigned votes = __ballot_sync(mask, odd);
    int n_odd = __syncthreads_count(odd);
    HERE("neighbour=%d votes=%u n_odd=%d", neighbour, votes, n_odd);
    out[copy] = x + inside;
}
