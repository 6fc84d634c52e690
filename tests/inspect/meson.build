foreach name : ['printed']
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
