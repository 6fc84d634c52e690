/* A folder that holds a program: its files, how it is built, and what that build makes. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

typedef enum {
  WG_PROJECT_MAKE,
  WG_PROJECT_CMAKE,
  WG_PROJECT_SOURCES, /* it has no build file */
} WgProjectKind;

/* Immutable and reference-counted. All paths are whole. */
typedef struct {
  char *folder;
  WgProjectKind kind;
  GStrv files; /* to edit: CUDA sources, other sources, headers, and then build files */
} WgProject;

/* Whether @file is a folder on this computer. */
gboolean wg_file_is_folder (GFile *file);

/* It only lists files, to a bounded depth and number, and runs nothing. */
WgProject *wg_project_new (const char *folder);
WgProject *wg_project_ref (WgProject *self);
void wg_project_unref (WgProject *self);

/* The one of its files that a compiler means by @path, or NULL. */
const char *wg_project_find_file (const WgProject *self, const char *path);

/* Without a build file, each source with a main() is a program. */
GStrv wg_project_list_mains (const WgProject *self);
/* The sources that another file includes, as if they were headers. */
GStrv wg_project_list_included_sources (const WgProject *self);
/* These go into each such program: the sources that have no main() and that no file includes. */
GStrv wg_project_list_shared_sources (const WgProject *self);
/* An -I for each folder that has headers. */
GStrv wg_project_list_include_options (const WgProject *self);

/* Gives each plain file below @folder to @visit, but for hidden ones and CMake's own. */
void wg_folder_walk (const char *folder, gboolean enters_cmake_builds,
                     void (*visit) (const char *path, void *user_data), void *user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgProject, wg_project_unref)
