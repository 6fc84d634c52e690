picture_sources += files(
  'lesson-page.c',
  'reel.c',
  'run-page.c',
  'shapes.c',
  'web-page.c',
)
