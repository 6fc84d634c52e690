test(
  'files',
  executable('test-lesson-files', 'test-files.c', dependencies: [picture_dep, support_dep]),
  suite: 'lessons',
  protocol: 'tap',
  env: test_env,
  depends: warpglass,
  timeout: 240,
)

test(
  'confinement',
  executable('test-confinement', 'test-confinement.c', dependencies: [picture_dep, support_dep]),
  suite: 'lessons',
  protocol: 'tap',
  env: test_env,
  timeout: 120,
)

test(
  'format',
  executable('test-lesson-format', 'test-format.c', dependencies: [picture_dep, support_dep]),
  suite: 'lessons',
  protocol: 'tap',
  env: test_env,
  timeout: 120,
)

test(
  'prose',
  executable('test-prose', 'test-prose.c', dependencies: [picture_dep, support_dep]),
  suite: 'lessons',
  protocol: 'tap',
  env: test_env,
)

test(
  'handout',
  executable('test-handout', 'test-handout.c', dependencies: [picture_dep, support_dep]),
  suite: 'lessons',
  protocol: 'tap',
  env: test_env,
  depends: warpglass,
  timeout: 120,
)

test(
  'keys',
  executable('test-keys', 'test-keys.c', dependencies: picture_dep),
  suite: 'lessons',
  protocol: 'tap',
  env: test_env,
)

test(
  'teaching',
  with_xvfb,
  args: executable('test-teaching', 'test-teaching.c', dependencies: [driver_dep, support_dep]),
  suite: 'lessons',
  protocol: 'tap',
  env: test_env,
  timeout: 300,
)
