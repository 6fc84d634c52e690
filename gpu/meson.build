# Everything without pixels on a screen.
gpu_deps = [
  dependency('gdk-pixbuf-2.0'),
  dependency('gio-2.0', version: '>= 2.74'),
  dependency('icu-i18n'),
  dependency('json-glib-1.0'),
  dependency('libdw', version: '>= 0.180'),
  dependency('libelf'),
  dependency('threads'),
  cc.find_library('m'),
  # For its demangler.
  cc.find_library('stdc++'),
]

gpu_sources = []
subdir('base')
subdir('model')
subdir('formats')
subdir('ptx')
subdir('compile')
subdir('engine')
subdir('estimate')
subdir('jobs')
subdir('inspect')
subdir('remote')
subdir('marking')
subdir('programs')

gpu_lib = static_library(
  'wg-gpu',
  gpu_sources,
  link_whole: alu_lib,
  include_directories: root,
  dependencies: [gpu_deps, cuda_dep],
)

# Resources register themselves, so nothing refers to them and they must be linked whole.
gpu_resources_lib = static_library('wg-gpu-resources', gpu_resources, recording_resources, dependencies: gpu_deps)

# It is declared in every build, so that lint knows how to compile it.
thread_sanitizer_lib = static_library(
  'wg-thread-sanitizer',
  '../build-aux/thread-sanitizer.c',
  dependencies: gpu_deps,
  build_by_default: false,
)

gpu_dep = declare_dependency(
  link_with: gpu_lib,
  link_whole: [gpu_resources_lib, get_option('b_sanitize') == 'thread' ? [thread_sanitizer_lib] : []],
  include_directories: root,
  dependencies: gpu_deps,
)
