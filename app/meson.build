# The program itself is declared in the top folder, so that it is built as BUILD/warpglass.
advice_source = files('doctor/advice.c')
# For every program that may load GTK. It is empty in a build without the sanitizer.
address_sanitizer_source = files('../build-aux/address-sanitizer.c')
app_sources = advice_source + address_sanitizer_source + files(
  'base/folders.c',
  'base/terminal-signals.c',
  'base/terminal.c',
  'commands/awkward.c',
  'commands/build.c',
  'commands/calibrate.c',
  'commands/chart.c',
  'commands/exec.c',
  'commands/inspect-origin.c',
  'commands/inspect-output.c',
  'commands/inspect.c',
  'commands/list.c',
  'commands/mark.c',
  'commands/options.c',
  'commands/program-launch.c',
  'commands/render-output.c',
  'commands/render.c',
  'commands/report-text.c',
  'commands/run.c',
  'commands/serve.c',
  'commands/why-text.c',
  'commands/why.c',
  'commands/sweep.c',
  'commands/view-options.c',
  'cuda/forward.c',
  'cuda/libraries.c',
  'doctor/doctor.c',
  'doctor/facts.c',
  'main.c',
)
if gui
  app_sources += files('commands/open.c', 'doctor/facts-graphics.c', 'window/application.c', 'window/missing-cuda.c')
endif

# These are from the prefix, unless they lie outside it.
own_data_dir = get_option('datadir') / 'warpglass'
prefix_from_program = '.'
foreach folder : get_option('bindir').split('/')
  prefix_from_program = prefix_from_program / '..'
endforeach

app_args = [
  '-DWG_HAS_WINDOW=@0@'.format(gui.to_int()),
  '-DWG_PREFIX="@0@"'.format(get_option('prefix')),
  '-DWG_PREFIX_FROM_PROGRAM="@0@"'.format(prefix_from_program),
  '-DWG_LOCALE_DIR="@0@"'.format(get_option('localedir')),
  '-DWG_SCHEMA_DIR="@0@"'.format(own_data_dir),
]
app_deps = [
  gui ? window_dep : picture_dep,
  cuda_dep.partial_dependency(compile_args: true),
  declare_dependency(compile_args: app_args),
]
