// Finds where each key belongs in a sorted array.
// let: N=512 SIZE=1024
// launch: grid=ceil(N/block.x) block=256
// args: sorted=i32[SIZE]:iota keys=f32[N]:random place=i32[N]:out n=N size=SIZE

__global__ void lowerBound(const int *sorted, const float *keys, int *place, int n, int size)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int key = keys[i] * size, low = 0, high = size;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    place[i] = low;
}
