gpu_sources += files(
  'cxx-text.c',
  'error.c',
  'file.c',
  'held-files.c',
  'host-memory.c',
  'json.c',
  'pages.c',
  'ranges.c',
  'saving.c',
  'text-format.c',
  'text.c',
)
