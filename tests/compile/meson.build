foreach name : ['compile', 'device-only', 'guesses', 'job', 'stand-ins']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep)
  test(name, program, suite: 'compile', protocol: 'tap', env: test_env, depends: warpglass, timeout: 180)
endforeach

benchmark(
  'editing',
  executable('benchmark-editing', 'benchmark-editing.c', dependencies: support_dep),
  env: test_env,
  timeout: 120,
)
