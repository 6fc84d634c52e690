/* Loads an expected buffer, and judges it as a header's reference is judged. */
#include "gpu/inspect/expected.h"

#include "gpu/formats/image-file.h"
#include "gpu/formats/npy.h"
#include "gpu/jobs/verdicts/verdicts.h"

/* For floats, as in a header's reference. */
#define TOLERANCE 1e-5

WgReport *
wg_expected_compare (const WgRun *run, uint32_t buffer, GFile *file, GCancellable *cancellable,
                     GError **error)
{
  g_autofree char *name = g_file_get_basename (file);
  WgBuffer expected = { run->launch->arrays[buffer].array };
  g_autoptr (WgContents) contents = wg_image_file_is_named (name)
                                        ? wg_image_file_load (file, &expected.array, &expected.image, error)
                                        : wg_npy_load (file, &expected.array, error);
  g_autoptr (WgReport) report = wg_report_copy (run->report);

  expected.initial = (WgInitialValues){ WG_FILL_CONTENTS, .contents = contents };
  g_array_set_size (report->findings, 0);
  if (contents == NULL || !wg_judge_buffer (run->launch, run->maps, &(WgReference){ .tolerance = TOLERANCE },
                                            &expected, report, cancellable, error))
    return NULL;
  return g_steal_pointer (&report);
}
