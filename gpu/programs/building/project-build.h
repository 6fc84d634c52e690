/* Runs a folder's own Makefile or CMakeLists.txt so that it builds for Warpglass. */
#pragma once

#include "gpu/model/location.h"
#include "gpu/programs/building/project.h"

/* Gets each line that the build prints, as UTF-8 and without its end, on the building thread. */
typedef void (*WgBuildLineFunction) (const char *line, void *user_data);

/* Blocks, and gives the paths of the programs that the project has then; there is at least one. Make works in
 * the project's folder, and CMake in one of the cache. With no build file nothing is run, and the programs
 * are the sources that have a main().
 *
 * A build that fails is WG_ERROR_COMPILE. Its message lists the compilers' errors as "FILE:LINE: error: ...",
 * and it has the place of the first. */
GStrv wg_project_build (const WgProject *self, uint32_t capability, WgBuildLineFunction printed,
                        void *user_data, GCancellable *cancellable, GError **error);

/* The line of one of the project's files at which nvcc, GCC, make or CMake points in @line; or nowhere. */
WgLocation wg_project_locate_message (const WgProject *self, const char *line);
