# A GPU has no errno and no traps. Saying so changes no result, and lets the lane loops become vector code.
alu_lib = static_library(
  'wg-alu',
  files(
    'approximate.c',
    'atomics.c',
    'bits.c',
    'compare.c',
    'convert.c',
    'decode.c',
    'floats.c',
    'halves.c',
    'integers.c',
    'matrices.c',
    'moves.c',
    'pattern.c',
    'plain.c',
    'real.c',
    'video.c',
  ),
  c_args: ['-fno-math-errno', '-fno-trapping-math', '-ftree-vectorize'],
  include_directories: root,
  dependencies: gpu_deps,
)
