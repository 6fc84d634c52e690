/* A program that is ready to run: built from its sources, or taken as a project's own build has left it. */
#pragma once

#include "gpu/compile/built.h"

typedef struct {
  char *executable;
  char *runtime_folder;
  char *warnings;
  WgDeviceCode code;
  GArray *fingerprints;      /* of uint64_t: one for each file of device code, by its number */
  GArray *targets;           /* of uint32_t, likewise: the architecture that it was compiled for */
  GHashTable *marked;        /* as in WgLinkedPtx */
  gboolean registers_memory; /* it may call cudaHostRegister */
} WgBuild;

typedef struct {
  GFile *file;
  const char *source;              /* its text; NULL if it is an executable */
  const char *const *more_sources; /* paths; this and the next may be NULL */
  const char *const *options;      /* for nvcc, -l and -L among them */
} WgBuildInputs;

/* Whether @source defines a main() that a kernel's compiler would see. */
gboolean wg_source_is_program (const char *source);
gboolean wg_file_is_executable (GFile *file);

/* Blocks. Builds are cached by content. */
WgBuild *wg_build_new (const WgBuildInputs *inputs, const WgDevice *device, GCancellable *cancellable,
                       GError **error);
void wg_build_free (WgBuild *self);

/* The module's name for a kernel or a variable, which the runtime calls "FINGERPRINT:NAME". NULL if its file
 * was compiled without us. */
char *wg_build_find_symbol (const WgBuild *self, const char *runtime_name);
/* The architecture that its file was compiled for, by which CUB chooses its kernels. */
uint32_t wg_build_find_target (const WgBuild *self, const char *runtime_name);
/* Where the program is to look for its libraries: a value for LD_LIBRARY_PATH. */
char *wg_build_list_library_folders (const WgBuild *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgBuild, wg_build_free)
