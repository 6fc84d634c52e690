/* Compares a buffer, as a launch left it, with a file that says what it should hold. */
#pragma once

#include "gpu/jobs/job.h"

/* @file is a .npy file or an image. The report has one finding, for the first wrong element, or none. It
 * blocks. */
WgReport *wg_expected_compare (const WgRun *run, uint32_t buffer, GFile *file, GCancellable *cancellable,
                               GError **error);
