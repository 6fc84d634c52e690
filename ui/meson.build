# Pictures that need no display come first; GTK and GL are only in the window's library.
picture_deps = [gpu_dep, dependency('pangocairo'), dependency('cairo-svg'), dependency('cairo-pdf')]
picture_sources = files()
window_sources = files()

subdir('base')
subdir('scene')
subdir('views')
subdir('render')
subdir('charts')
subdir('keys')
subdir('lessons')
subdir('web')
subdir('marking')

picture_dep = declare_dependency(
  link_with: static_library('wg-picture', picture_sources, dependencies: picture_deps),
  link_whole: static_library('wg-picture-resources', lesson_resources, web_resources, dependencies: gpu_deps),
  dependencies: picture_deps,
)

# Whatever depends on a disabler is left out of the build, as the window's tests then are.
if not gui
  gtk_dep = disabler()
  window_dep = disabler()
  subdir_done()
endif

subdir('state')
subdir('widgets')

gtk_dep = dependency('gtk4', version: '>= 4.8', include_type: 'system')
window_deps = [
  picture_dep,
  gtk_dep,
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', include_type: 'system'),
  dependency('epoxy'),
]

window_dep = declare_dependency(
  link_with: static_library('wg-window', window_sources, dependencies: window_deps),
  link_whole: static_library('wg-window-resources', window_resources, dependencies: gpu_deps),
  dependencies: window_deps,
)
