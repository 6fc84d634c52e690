foreach name : ['clock', 'findings', 'grid', 'speed-ups', 'trace', 'traffic']
  test(
    'sim-' + name,
    executable('test-sim-' + name, 'test-@0@.c'.format(name), 'simulate.c', dependencies: gpu_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'sim',
    timeout: 300,
  )
endforeach

benchmark('simulator', find_program('speed/benchmark.py'), args: warpglass, timeout: 900, verbose: true)
