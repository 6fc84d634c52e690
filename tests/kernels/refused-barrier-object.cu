// launch: grid=1 block=32
// args: out=i32[32]:out
__global__ void wait_on_object(int *out)
{
    __shared__ unsigned long long object;
    unsigned address = __cvta_generic_to_shared(&object);
    asm volatile("mbarrier.init.shared.b64 [%0], 32;" ::"r"(address)); // refused: mbarrier.init
    out[threadIdx.x] = 1;
}
