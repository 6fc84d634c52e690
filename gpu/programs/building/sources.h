/* Which of the files that went into a program are the user's own. */
#pragma once

#include "gpu/model/source-file.h"

/* Whether @path belongs to the system, a compiler, the toolkit of that runtime, or to us. */
gboolean wg_path_is_foreign (const char *path, const char *runtime_folder);
/* Adds the file at @path to @sources, unless it is foreign, gone, or among them. */
void wg_sources_add_users_file (GPtrArray *sources, const char *path, const char *runtime_folder);
