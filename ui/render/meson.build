picture_sources += files(
  'export.c',
  'film.c',
  'picture.c',
  'scene-cairo.c',
  'video.c',
)

window_sources += files(
  'gl-program.c',
  'gl-raster.c',
  'host-paint.c',
  'label-cache.c',
  'renderer.c',
  'scene-gl.c',
)
