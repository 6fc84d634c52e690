foreach name : ['figures', 'reasons', 'profiles']
  test(
    'estimate-' + name,
    executable('test-estimate-' + name, 'test-@0@.c'.format(name), dependencies: support_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'estimate',
    depends: warpglass,
    timeout: 300,
  )
endforeach

# It is arithmetic on recorded times, which a sanitizer would only make slow.
if get_option('b_sanitize') == 'none'
  test('estimate-accuracy', find_program('judge.py'), args: [warpglass, 'h200'], env: test_env, suite: 'estimate', timeout: 600)
endif
