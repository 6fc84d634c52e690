// What a course hands out: helpers for the host and for the GPU, in one header.
#pragma once
#include <cstdio>
#include <sys/stat.h>

#define HD __host__ __device__
#define CHECK(call)                                                                                          \
  do {                                                                                                       \
    if ((call) != cudaSuccess) {                                                                             \
      printf ("failed }\n");                                                                                 \
      exit (1);                                                                                              \
    }                                                                                                        \
  } while (0)

HD inline float
twice (float x)
{
  return 2 * x;
}

inline double
seconds ()
{
  return clock () / 1e6;
}

class Timer
{
  cudaEvent_t start;

public:
  Timer ()
  {
    cudaEventCreate (&start);
  }
  ~Timer ()
  {
    cudaEventDestroy (start);
  }
};
