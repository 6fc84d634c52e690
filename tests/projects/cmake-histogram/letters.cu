__device__ int find_bin(char letter) { return letter >= 'a' && letter <= 'z' ? (letter - 'a') / 4 : 7; }
