playback_show = static_library('playback-show', 'show.c', dependencies: picture_dep)

foreach name : ['script', 'timeline', 'tiles', 'tile-races', 'memory', 'legibility', 'inspector', 'exercises',
                'rounds', 'matrix', 'one-moment', 'mapping-labels']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: playback_show, dependencies: picture_dep),
    suite: 'playback',
    protocol: 'tap',
    env: test_env,
    timeout: 180,
  )
endforeach

benchmark(
  'scenes',
  executable('benchmark-scenes', 'benchmark-scenes.c', link_with: playback_show, dependencies: picture_dep),
  suite: 'playback',
  env: test_env,
  timeout: 180,
)
