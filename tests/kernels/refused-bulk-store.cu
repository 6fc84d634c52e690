// launch: grid=1 block=32
// args: out=i32[32]:out
__global__ void store_in_bulk(int *out)
{
    out[threadIdx.x] = 1;
    asm volatile("cp.async.bulk.commit_group;"); // refused: cp.async.bulk
}
