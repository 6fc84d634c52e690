chart_fixtures_dep = declare_dependency(
  link_with: static_library('chart-fixtures', 'fixtures.c', dependencies: picture_dep),
  dependencies: [picture_dep, support_dep],
)

foreach name : ['charts', 'estimates', 'recordings', 'sweeps']
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: chart_fixtures_dep)
  test(name, program, suite: 'charts', protocol: 'tap', env: test_env, depends: warpglass, timeout: 120)
endforeach

test(
  'why',
  executable('test-why', 'test-why.c', dependencies: chart_fixtures_dep),
  suite: 'charts',
  protocol: 'tap',
  env: test_env,
)
