// One piece of work, queued in the way that the argument names: pinned, pageable, default or events.
#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void churn(float *values, int rounds)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = values[i];
    for (int round = 0; round < rounds; round++)
        value = value * 0.5f + 1;
    values[i] = value;
}

const int PARTS = 3;
const size_t PART_BYTES = 4 << 20;

int main(int argc, char **argv)
{
    const char *way = argc > 1 ? argv[1] : "pinned";
    char *host, *device;
    if (strcmp(way, "pageable") == 0)
        host = (char *)malloc(PARTS * PART_BYTES);
    else
        cudaMallocHost(&host, PARTS * PART_BYTES);
    memset(host, 0, PARTS * PART_BYTES);
    cudaMalloc(&device, PARTS * PART_BYTES);
    cudaStream_t streams[PARTS];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    cudaEvent_t done;
    cudaEventCreate(&done);

    for (int part = 0; part < PARTS; part++) {
        cudaStream_t stream = streams[part];
        size_t offset = part * PART_BYTES;
        if (strcmp(way, "events") == 0)
            cudaStreamWaitEvent(stream, done);
        cudaMemcpyAsync(device + offset, host + offset, PART_BYTES, cudaMemcpyHostToDevice, stream);
        churn<<<2, 32, 0, strcmp(way, "default") == 0 ? 0 : stream>>>((float *)(device + offset), 60000);
        cudaMemcpyAsync(host + offset, device + offset, PART_BYTES, cudaMemcpyDeviceToHost, stream);
        cudaEventRecord(done, stream);
    }
    cudaDeviceSynchronize();
    printf("%g\n", *(float *)host);
}
