mapping_pictures = static_library('mapping-pictures', 'picture.c', dependencies: picture_dep)

foreach name : ['colours', 'export', 'hardware', 'images', 'layout', 'view']
  test(
    'mapping-' + name,
    executable('test-' + name, 'test-' + name + '.c', link_with: mapping_pictures, dependencies: [picture_dep, support_dep]),
    suite: 'mapping',
    timeout: 180,
    protocol: 'tap',
    env: test_env,
  )
endforeach

benchmark(
  'mapping-frames',
  executable('bench-frames', 'bench-frames.c', link_with: mapping_pictures, dependencies: picture_dep),
  env: test_env,
  timeout: 120,
)

test(
  'fit',
  executable('test-fit', 'test-fit.c', dependencies: picture_dep),
  suite: 'mapping',
  protocol: 'tap',
  env: test_env,
)
