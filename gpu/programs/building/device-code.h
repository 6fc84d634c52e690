/* Makes one module, and its machine code, of the device code that a program's objects carry. */
#pragma once

#include "gpu/programs/building/build.h"

/* Blocks. @codes are WgObjectCode, and @sources the user's files. It fills in the build's code, whose
 * architecture is set, and what goes with that. */
gboolean wg_build_link_device_code (WgBuild *self, const GArray *codes, GPtrArray *sources, const char *nvcc,
                                    GCancellable *cancellable, GError **error);
