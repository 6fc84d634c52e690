test(
  'proposals',
  executable('test-proposals', 'test-proposals.c', dependencies: support_dep),
  depends: warpglass,
  suite: 'editor',
  protocol: 'tap',
  env: test_env,
  timeout: 120,
)

typist_dep = declare_dependency(
  link_with: static_library('typist', 'typist.c', dependencies: driver_dep),
  dependencies: [driver_dep, support_dep],
)

foreach name : ['editor', 'full-disk', 'source-pane']
  test(
    name,
    with_xvfb,
    args: executable('test-' + name, 'test-@0@.c'.format(name), dependencies: typist_dep),
    depends: warpglass,
    suite: 'editor',
    protocol: 'tap',
    env: test_env,
    timeout: 240,
  )
endforeach
