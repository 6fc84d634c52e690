#include <stdio.h>

void saxpy (int n, float a, const float *x, float *y);

int
main (void)
{
  float x[] = { 1, 2, 3 };
  float y[] = { 10, 20, 30 };
  saxpy (3, 0.5F, x, y);
  printf ("%g %g %g\n", y[0], y[1], y[2]);
  return 0;
}
