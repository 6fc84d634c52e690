picture_sources += files(
  'append.c',
  'catalogue.c',
  'estimate-figure.c',
  'figure.c',
  'handout.c',
  'lesson.c',
  'prose.c',
  'read.c',
  'step-keys.c',
)
