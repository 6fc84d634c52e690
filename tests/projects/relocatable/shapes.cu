#include "shapes.cuh"

__device__ int n_made;
__constant__ int scale = 2;

struct Square : Shape {
  int side;
  __device__ Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

struct Strip : Shape {
  int *lengths;
  __device__ Strip(int length) : lengths(new int[2]{length, 1}) {}
  __device__ ~Strip() { delete[] lengths; }
  __device__ int area() const override { return larger(lengths[0], lengths[1]) * scale; }
};

__device__ Shape *make_shape(int kind, int size) {
  atomicAdd(&n_made, 1);
  return kind ? (Shape *)new Strip(size) : new Square(size);
}

__device__ int twice(int value) { return 2 * value; }
