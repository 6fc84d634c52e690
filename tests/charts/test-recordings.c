/* The shipped recordings are of the built-in kernels as they are now. */
#include "gpu/jobs/recordings.h"

#include "gpu/jobs/library.h"
#include "tests/support/support.h"

static WgReport *
make_todays_report (const WgReport *recorded, const char *edit)
{
  WgSettings settings = { .constants = recorded->constants,
                          .has_block = TRUE,
                          .block = recorded->block,
                          .large = TRUE,
                          .options = recorded->options };
  g_autoptr (WgExperiment) builtin = wg_test_load (recorded->name, NULL);
  g_autofree char *source = g_strconcat (builtin->source, edit, NULL);
  g_autoptr (WgExperiment) experiment = wg_experiment_parse (builtin->file, source, &settings, NULL);

  return wg_experiment_make_report (experiment, WG_ENGINE_SIMULATOR, wg_device_find ("h100", NULL));
}

static void
test_each_matches_its_built_in (void)
{
  const GPtrArray *recordings = wg_recordings_list ();

  for (guint i = 0; i < recordings->len; i++) {
    const WgRecording *recording = recordings->pdata[i];

    for (guint j = 0; j < recording->reports->len; j++) {
      const WgReport *recorded = recording->reports->pdata[j];

      g_assert_true (recorded->engine == WG_ENGINE_GPU && recorded->sweep_title != NULL &&
                     recorded->date != NULL);
      g_assert_true (recorded->timing != NULL || wg_report_has_finding (recorded, WG_FINDING_INVALID_LAUNCH));
      if (recorded->is_baseline)
        continue;

      g_autoptr (WgReport) today = make_todays_report (recorded, "");
      if (wg_recording_find (recording, today) != recorded)
        g_test_fail_printf ("%s has changed since %s was made. Run build-aux/record-timings on a GPU.",
                            recorded->name, recording->path);
    }
  }
}

static void
test_every_built_in_has_one (void)
{
  const GPtrArray *recordings = wg_recordings_list ();
  uint32_t count;
  const WgBuiltin *builtins = wg_library_list (&count);

  for (uint32_t i = 0; i < count; i++) {
    g_autoptr (WgExperiment) experiment = wg_test_load (builtins[i].name, NULL);
    gboolean covered = FALSE;

    for (guint j = 0; j < recordings->len; j++)
      covered = covered || wg_recording_covers (recordings->pdata[j], experiment->source_sha256);
    if (!covered)
      g_test_fail_printf ("%s has no recording. Add it to build-aux/record-timings.", builtins[i].name);
  }
}

static void
test_none_stands_in_for_other_text_or_settings (void)
{
  g_assert_cmpuint (wg_recordings_list ()->len, >, 0);

  const WgRecording *recording = wg_recordings_list ()->pdata[0];
  g_autoptr (WgReport) edited = make_todays_report (recording->reports->pdata[0], "// edited\n");
  g_autoptr (WgReport) resized = make_todays_report (recording->reports->pdata[0], "");
  g_array_index (resized->constants, WgConstant, 0).value++;

  g_assert_false (wg_recording_covers (recording, edited->source_sha256));
  g_assert_null (wg_recording_find (recording, edited));
  g_assert_null (wg_recording_find (recording, resized));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/recordings/each-matches-its-built-in", test_each_matches_its_built_in);
  g_test_add_func ("/recordings/every-built-in-has-one", test_every_built_in_has_one);
  g_test_add_func ("/recordings/none-stands-in-for-another", test_none_stands_in_for_other_text_or_settings);
  return g_test_run ();
}
