picture_sources += files(
  'names.c',
  'report-verdict.c',
  'task.c',
)
