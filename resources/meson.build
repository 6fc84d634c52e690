# Each layer compiles in its own resources, all under /org/warpglass/.
gpu_resources = gnome.compile_resources(
  'gpu-resources',
  'gpu.gresource.xml',
  source_dir: [meson.project_source_root(), meson.current_source_dir()],
  c_name: 'wg_gpu',
)

recording_resources = gnome.compile_resources(
  'recording-resources',
  meson.project_source_root() / 'data/recordings/recordings.gresource.xml',
  source_dir: meson.project_source_root() / 'data/recordings',
  c_name: 'wg_recordings',
)

lesson_resources = gnome.compile_resources(
  'lesson-resources',
  'lessons/lessons.gresource.xml',
  source_dir: 'lessons',
  c_name: 'wg_lessons',
)

web_resources = gnome.compile_resources('web-resources', 'web/web.gresource.xml', source_dir: 'web', c_name: 'wg_web')

window_resources = gnome.compile_resources('window-resources', 'window.gresource.xml', c_name: 'wg_window')
