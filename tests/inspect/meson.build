foreach name : ['printed', 'command']
  test(
    'inspect-' + name,
    executable('test-inspect-' + name, 'test-@0@.c'.format(name), dependencies: support_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'inspect',
    depends: warpglass,
    timeout: 300,
  )
endforeach

test(
  'lanes',
  executable('test-lanes', 'test-view.c', link_with: playback_show, dependencies: [picture_dep, support_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'inspect',
  timeout: 180,
)

benchmark(
  'stepping',
  executable('benchmark-stepping', 'benchmark-stepping.c', link_with: playback_show, dependencies: [picture_dep, support_dep]),
  env: test_env,
  suite: 'inspect',
  timeout: 180,
)

test(
  'lanes-window',
  with_xvfb,
  args: executable('test-lanes-window', 'test-window.c', dependencies: [driver_dep, support_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'inspect',
  timeout: 240,
)
