/* Lists the shipped titles, for gettext to find. */
#include "gpu/model/titles.h"

#include <glib/gi18n.h>

/* clang-format off */
static const char *const titles[] = {
  /* The library's topics */
  N_("Threads and indices"),
  N_("Global memory"),
  N_("Transpose"),
  N_("Reduction"),
  N_("Stencil and histogram"),
  N_("Images"),
  N_("Matrix product"),

  /* Translators: charts leave out the part before the first comma where all their kernels share it. */
  N_("Array of structs"),
  N_("Colour to greyscale"),
  N_("Copy, 16 bytes a thread"),
  N_("Copy, offset"),
  N_("Copy, plain"),
  N_("Copy, strided"),
  N_("Histogram"),
  N_("Image blur"),
  N_("Indices in 1-D"),
  N_("Indices in 2-D"),
  N_("Indices in 3-D"),
  N_("Matrix addition"),
  N_("Matrix product, many results a thread"),
  N_("Matrix product, naive"),
  N_("Matrix product, tiled"),
  N_("Matrix product, tiled, #pragma unroll"),
  N_("Matrix product, tiled, in doubles"),
  N_("Matrix product, tiled, loop kept"),
  N_("Matrix product, tiled, unrolled by hand"),
  N_("Matrix product, uncoalesced"),
  N_("Matrix product, vector loads"),
  N_("Matrix product, warp tiles"),
  N_("Reduction, divergent"),
  N_("Reduction, sequential"),
  N_("Reduction, strided"),
  N_("Reduction, warp shuffles"),
  N_("Stencil with a halo"),
  N_("Struct of arrays"),
  N_("The Mandelbrot set"),
  N_("Transpose, naive"),
  N_("Transpose, tiled"),
  N_("Transpose, tiled and padded"),
  N_("Vector addition"),
  N_("Vector addition, grid-stride loop"),

  /* The recordings */
  N_("A 16384 × 16384 product"),
  N_("A histogram, by bins"),
  N_("A stencil, by tile"),
  N_("Array of structs against struct of arrays"),
  N_("Copies"),
  N_("Does unrolling help?"),
  N_("Matrix addition, by block shape"),
  N_("Reductions"),
  N_("Strided reads, with and without L1"),
  N_("The matrix product, by size"),
  N_("The matrix product, step by step"),
  N_("The matrix product, with its copies"),
  N_("The naive product, by block shape"),
  N_("The product in doubles, by tile"),
  N_("Transposes"),
  N_("Vector additions"),
  N_("Writing indices"),
  NULL,
};
/* clang-format on */

gboolean
wg_title_is_shipped (const char *title)
{
  return g_strv_contains (titles, title);
}

const char *
wg_title_translate (const char *title)
{
  return title != NULL && wg_title_is_shipped (title) ? _ (title) : title;
}
