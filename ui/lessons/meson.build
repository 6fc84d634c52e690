picture_sources += files(
  'append.c',
  'catalogue.c',
  'estimate-figure.c',
  'figure.c',
  'givens.c',
  'handout.c',
  'image.c',
  'lesson.c',
  'pair.c',
  'paper.c',
  'prose-blocks.c',
  'prose-tree.c',
  'prose.c',
  'read.c',
  'step-keys.c',
  'typed-text.c',
)
picture_deps += [dependency('libcmark'), dependency('gdk-pixbuf-2.0', include_type: 'system')]
