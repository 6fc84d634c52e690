#include <cuda_runtime.h>
#include <fstream>
#include <string>
#include <vector>

#include "../check.h"
#include "blur.h"

int main(int, char **argv) {
  std::ifstream file(argv[1]);
  std::string magic;
  int width, height, value;
  file >> magic >> width >> height >> value;
  std::vector<unsigned char> pixels;
  while (file >> value) pixels.push_back(value);

  unsigned char *in, *out;
  CHECK(cudaMalloc(&in, pixels.size()));
  CHECK(cudaMalloc(&out, pixels.size()));
  CHECK(cudaMemcpy(in, pixels.data(), pixels.size(), cudaMemcpyHostToDevice));
  blur(in, out, width, height, atoi(argv[2]));
  CHECK(cudaMemcpy(pixels.data(), out, pixels.size(), cudaMemcpyDeviceToHost));
  for (size_t i = 0; i < pixels.size(); i++) printf("%4d%s", pixels[i], (i + 1) % width ? "" : "\n");
}
