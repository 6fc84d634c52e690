// One generation of the game of life on a torus.
// let: N=64
// launch: grid=ceil(N*N/block.x) block=256
// args: now=u8[N,N]:random next=u8[N,N]:out n=N

__global__ void life(const unsigned char *now, unsigned char *next, int n)
{
    int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= n * n) return;
    int row = cell / n, column = cell % n, alive = 0;
    for (int i = -1; i <= 1; i++)
        for (int j = -1; j <= 1; j++)
            if (i || j) alive += now[(row + i + n) % n * n + (column + j + n) % n] & 1;
    next[cell] = alive == 3 || (alive == 2 && (now[cell] & 1));
}
