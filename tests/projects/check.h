// What the projects share: an end at the first call that fails, and a digest of many numbers.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                          \
  do {                                                                                                       \
    int status = (int) (call);                                                                               \
    if (status != 0) {                                                                                       \
      printf ("line %d: %s gives %d\n", __LINE__, #call, status);                                            \
      exit (3);                                                                                              \
    }                                                                                                        \
  } while (0)

static inline unsigned
digest (const void *data, size_t bytes)
{
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < bytes; i++)
    hash = (hash ^ ((const unsigned char *) data)[i]) * 16777619u;
  return hash;
}

static inline unsigned
next_random (void)
{
  static unsigned state = 1;
  state = state * 1664525u + 1013904223u;
  return state >> 8;
}
