test('scripts', find_program('test-scripts.py'), suite: 'scripts', protocol: 'tap', env: test_env)
test(
  'install',
  find_program('test-install.py'),
  args: [meson.project_build_root(), cuda_root, gui ? 'gui' : 'no-gui'],
  depends: [warpglass, catalogues, desktop_data],
  suite: 'install',
  protocol: 'tap',
  env: test_env,
  timeout: 240,
)

foreach name : ['films', 'web-page']
  test(
    name,
    find_program('test-@0@.py'.format(name)),
    args: [warpglass],
    suite: 'export',
    protocol: 'tap',
    env: test_env,
    timeout: 300,
  )
endforeach
