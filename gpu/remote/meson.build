gpu_sources += files(
  'bounds.c',
  'connection.c',
  'lines.c',
  'message.c',
  'remote-maps.c',
  'remote.c',
  'request.c',
  'server.c',
)
