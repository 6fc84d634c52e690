// The CRC-32 of each packet.
// let: N=256 BYTES=32
// launch: grid=N/256 block=256
// args: data=u8[N,BYTES]:random out=u32[N]:out bytes=BYTES

__device__ unsigned shiftByte(unsigned crc)
{
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >> 1) ^ 0xEDB88320u : crc >> 1;
    return crc;
}

__global__ void bitwise(const unsigned char *data, unsigned *out, int bytes)
{
    unsigned packet = blockIdx.x * 256 + threadIdx.x, crc = ~0u;
    for (int i = 0; i < bytes; i++) crc = shiftByte(crc ^ data[packet * bytes + i]);
    out[packet] = ~crc;
}

__global__ void tabled(const unsigned char *data, unsigned *out, int bytes)
{
    __shared__ unsigned table[256];
    table[threadIdx.x] = shiftByte(threadIdx.x);
    __syncthreads();
    unsigned packet = blockIdx.x * 256 + threadIdx.x, crc = ~0u;
    for (int i = 0; i < bytes; i++) crc = table[(crc ^ data[packet * bytes + i]) & 255] ^ (crc >> 8);
    out[packet] = ~crc;
}
