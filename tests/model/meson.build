foreach name : ['arithmetic', 'elements', 'header', 'npy', 'pace', 'results', 'text', 'variables']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep)
  test(name, program, suite: 'model', protocol: 'tap', env: test_env, timeout: 120)
endforeach

foreach name : ['as-they-come', 'full-disk', 'images', 'limits']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: support_dep)
  test(name, program, suite: 'model', protocol: 'tap', env: test_env, depends: warpglass, timeout: 240)
endforeach
