// Counts the places where a pattern occurs in a text of four letters.
// let: N=1024 M=8
// launch: grid=ceil(N/block.x) block=256
// args: text=u8[N]:random word=u8[M]:random count=i32[1]:zeros n=N m=M

__global__ void search(const unsigned char *text, const unsigned char *word, int *count, int n, int m)
{
    int start = blockIdx.x * blockDim.x + threadIdx.x;
    if (start > n - m) return;
    for (int j = 0; j < m; j++)
        if (text[start + j] % 4 != word[j] % 4) return;
    atomicAdd(count, 1);
}
