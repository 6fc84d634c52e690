// One PageRank step on a regular graph with hashed edges.
// let: N=512 DEGREE=8
// launch: grid=ceil(N/block.x) block=256
// args: rank=f32[N]:random next=f32[N]:zeros n=N degree=DEGREE

__device__ unsigned neighbour(unsigned edge, unsigned n)
{
    unsigned h = edge * 2654435761u;
    h = (h ^ h >> 15) * 2246822519u;
    return (h ^ h >> 13) % n;
}

__global__ void push(const float *rank, float *next, int n, int degree)
{
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n) return;
    float share = 0.85f * rank[v] / degree;
    for (int e = 0; e < degree; e++) atomicAdd(&next[neighbour(v * degree + e, n)], share);
}

__global__ void pull(const float *rank, float *next, int n, int degree)
{
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n) return;
    float sum = 0;
    for (int e = 0; e < degree; e++) sum += rank[neighbour(v * degree + e, n)];
    next[v] = 0.85f * sum / degree;
}
