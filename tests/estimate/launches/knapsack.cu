// The 0/1 knapsack, one problem for each block and one capacity for each thread.
// let: N=2 ITEMS=16
// launch: grid=N block=512
// args: weight=i32[N,ITEMS]:random value=i32[N,ITEMS]:random out=i32[N]:out items=ITEMS

__global__ void pack(const int *weight, const int *value, int *out, int items)
{
    __shared__ int best[2][1024];
    int room = threadIdx.x, now = 0;
    best[0][room] = 0;
    __syncthreads();
    for (int i = 0; i < items; i++) {
        int item = blockIdx.x * items + i, worth = best[now][room];
        if (weight[item] <= room) worth = max(worth, best[now][room - weight[item]] + value[item]);
        now = 1 - now;
        best[now][room] = worth;
        __syncthreads();
    }
    if (room == blockDim.x - 1) out[blockIdx.x] = best[now][room];
}
