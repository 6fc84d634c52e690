struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};

extern __device__ int n_made;
extern __constant__ int scale;
__device__ Shape *make_shape(int kind, int size);
__device__ int twice(int value);
template <class T> __device__ __noinline__ T larger(T a, T b) { return a > b ? a : b; }
