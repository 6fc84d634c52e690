/* What the tests of estimates share. */
#pragma once

#include "gpu/model/estimate.h"
#include "tests/support/support.h"

/* As `warpglass why` runs it: the checks see one block or so. */
static inline WgRun *
wg_test_estimate (const char *source, const char *profile)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WgExperiment) experiment = wg_test_parse (source, NULL);
  WgJobOptions options = { WG_ENGINE_SIMULATOR, .profile = wg_device_find (profile, NULL),
                           .run.budget_s = 0.001, .skips_closer_look = TRUE };
  WgRun *run = wg_job_run (experiment, &options, NULL, &error);
  g_assert_no_error (error);
  return run;
}

#define wg_assert_near(found, expected, share)                                                               \
  g_assert_cmpfloat_with_epsilon ((found), (expected), (share) * (expected))
