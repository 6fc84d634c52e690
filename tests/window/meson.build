with_xvfb = find_program(meson.project_source_root() / 'build-aux' / 'with-xvfb')
driver_dep = declare_dependency(
  link_with: static_library('window-driver', 'driver.c', dependencies: [window_dep, support_dep]),
  sources: address_sanitizer_source,
  dependencies: [window_dep, support_dep],
)

foreach name : ['launching', 'viewing', 'layout']
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: driver_dep)
  test(name, with_xvfb, args: program, suite: 'window', protocol: 'tap', env: test_env, timeout: 240)
endforeach

test(
  'timing',
  with_xvfb,
  args: executable('test-timing', 'test-timing.c', dependencies: [driver_dep, chart_fixtures_dep]),
  suite: 'window',
  protocol: 'tap',
  env: test_env,
  timeout: 240,
)

test(
  'why',
  with_xvfb,
  args: executable('test-why', 'test-why.c', dependencies: [driver_dep, chart_fixtures_dep]),
  suite: 'window',
  protocol: 'tap',
  env: test_env,
  timeout: 240,
)

test(
  'other-computer',
  with_xvfb,
  args: executable('test-other-computer', 'test-other-computer.c', dependencies: driver_dep),
  suite: 'window',
  protocol: 'tap',
  env: test_env,
  depends: warpglass,
  timeout: 240,
)

if not gui
  subdir_done()
endif

# GTK 4.16 moved its switches for GL from GDK_DEBUG to GDK_DISABLE.
new_switches = gtk_dep.version().version_compare('>= 4.16')
test_drawing = executable('test-drawing', 'test-drawing.c', dependencies: driver_dep)

foreach name, kind : {
  'glx': ['gl', new_switches ? 'GDK_DISABLE=egl' : 'GDK_DEBUG=gl-glx'],
  'gles': ['gles', new_switches ? 'GDK_DISABLE=glx,gl-api' : 'GDK_DEBUG=gl-egl,gl-gles'],
  'scale-2': ['gl', 'GDK_SCALE=2'],
  'no-gl': ['none', new_switches ? 'GDK_DISABLE=gl' : 'GDK_DEBUG=gl-disable'],
}
  test(
    'drawing-' + name,
    with_xvfb,
    args: ['env', kind[1], test_drawing, kind[0]],
    suite: 'window',
    protocol: 'tap',
    env: test_env,
    timeout: 240,
  )
endforeach

test(
  'drawing-wayland',
  find_program(meson.project_source_root() / 'build-aux' / 'with-weston'),
  args: [test_drawing, 'wayland'],
  suite: 'window',
  protocol: 'tap',
  env: test_env,
  timeout: 240,
)

test_renderer = executable('test-renderer', 'test-renderer.c', dependencies: [driver_dep, support_dep])

test(
  'renderer',
  with_xvfb,
  args: test_renderer,
  suite: 'window',
  protocol: 'tap',
  env: test_env,
  timeout: 240,
)

benchmark(
  'window',
  with_xvfb,
  args: executable('benchmark-window', 'benchmark.c', dependencies: driver_dep),
  suite: 'window',
  env: test_env,
  timeout: 300,
  verbose: true,
)

executable('photograph', 'photograph.c', dependencies: driver_dep)
