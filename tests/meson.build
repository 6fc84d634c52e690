test_env = environment(
  {
    'G_DEBUG': 'fatal-warnings',
    'G_TEST_SRCDIR': meson.current_source_dir(),
    'G_TEST_BUILDDIR': meson.current_build_dir(),
    'GSETTINGS_BACKEND': 'memory',
    'LC_ALL': 'C.UTF-8',
    'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
    'XDG_STATE_HOME': meson.current_build_dir() / 'state',
  },
)

subdir('support')
subdir('model')
subdir('compile')
subdir('ptx')
subdir('fuzz')
subdir('alu')
subdir('engine')
subdir('sim')
subdir('estimate')
subdir('kernels')
subdir('cuda')
subdir('library')
subdir('mapping')
subdir('playback')
subdir('charts')
subdir('commands')
subdir('class')
subdir('window')
subdir('inspect')
subdir('access')
subdir('lessons')
subdir('released')
subdir('editor')
subdir('capture')
subdir('endurance')
subdir('scripts')
