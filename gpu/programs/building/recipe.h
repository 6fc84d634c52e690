/* Builds sources that have no build file. */
#pragma once

#include "gpu/programs/building/build.h"

/* Blocks. Sets the build's executable and warnings, and adds the user's files to @sources. */
gboolean wg_recipe_build (WgBuild *build, const WgBuildInputs *inputs, const char *nvcc, GPtrArray *sources,
                          GCancellable *cancellable, GError **error);
