// Levenshtein distance from each word to one query.
// let: N=128 LENGTH=16
// launch: grid=ceil(N/block.x) block=128
// args: words=u8[N,LENGTH]:random query=u8[LENGTH]:random out=i32[N]:out n=N length=LENGTH

__global__ void distance(const unsigned char *words, const unsigned char *query, int *out, int n, int length)
{
    int word = blockIdx.x * blockDim.x + threadIdx.x;
    if (word >= n) return;
    int row[129];
    for (int j = 0; j <= length; j++) row[j] = j;
    for (int i = 1; i <= length; i++) {
        int letter = words[word * length + i - 1], diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= length; j++) {
            int above = row[j];
            row[j] = min(min(above, row[j - 1]) + 1, diagonal + (letter != query[j - 1]));
            diagonal = above;
        }
    }
    out[word] = row[length];
}
