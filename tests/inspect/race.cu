// launch: grid=1 block=64
// args: out=i32[1]:zeros
__global__ void race(int *out)
{
  int mine = 100 + threadIdx.x;
  if (threadIdx.x == 3 || threadIdx.x == 40)
    out[0] = mine;
}
