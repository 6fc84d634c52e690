test(
  'remote',
  executable('test-remote', 'test-remote.c', dependencies: support_dep),
  suite: 'class',
  protocol: 'tap',
  env: test_env,
  timeout: 240,
)

class_env = test_env
class_env.set('PYTHONPATH', meson.project_source_root() / 'tests/scripts')
foreach name : ['marking', 'via']
  script = find_program('test-@0@.py'.format(name))
  test(name, script, args: [warpglass], suite: 'class', protocol: 'tap', env: class_env, timeout: 300)
endforeach
