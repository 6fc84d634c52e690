# CUDA's smallest installations have no nvcc. The tests are then still built, but skipped.
has_nvcc = find_program('nvcc', cuda_root / 'bin' / 'nvcc', required: false).found()
test_program_bar = executable('test-program-bar', 'test-program-bar.c', dependencies: driver_dep)
test_folder = executable('test-folder', 'test-folder.c', dependencies: typist_dep)

foreach name : ['building', 'exec', 'programs', 'projects', 'streams', 'verdicts']
  program = executable(
    'test-' + name,
    'test-@0@.c'.format(name),
    c_args: '-DWG_TEST_CUDA_PROGRAMS="@0@"'.format(cuda_root / 'bin'),
    dependencies: support_dep,
  )
  if has_nvcc
    test(name, program, suite: 'capture', protocol: 'tap', env: test_env, depends: warpglass, timeout: 600)
  endif
endforeach

if has_nvcc
  test('program-bar', with_xvfb, args: test_program_bar, suite: 'capture', protocol: 'tap', env: test_env, timeout: 240)
  test('folder', with_xvfb, args: test_folder, suite: 'capture', protocol: 'tap', env: test_env, depends: warpglass, timeout: 600)
else
  test('programs', find_program('echo'), args: '1..0 # SKIP There is no nvcc.', suite: 'capture', protocol: 'tap')
endif

# Its project builds it for the test. This only has it checked.
static_library('project-in-c', '../projects/shared-library/main.c')
