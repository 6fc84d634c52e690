/* A kernel file with its settings applied: everything that decides what a run does. */
#pragma once

#include "gpu/base/text-format.h"
#include "gpu/formats/baseline.h"
#include "gpu/model/report.h"

#include <gio/gio.h>

/* Where the built-in kernels are, among the resources. */
#define WG_BUILTIN_FOLDER "/org/warpglass/kernels/"

typedef struct {
  char *name;
  uint32_t buffer; /* index into the experiment's buffers, or WG_NO_ARRAY for a scalar */
  char *value;     /* a scalar's value, with constants and arithmetic worked out; a struct's is "{1,2.5}" */
  uint32_t line;   /* of the header */
} WgArgument;

/* What the user changed from the header. All zeros changes nothing. */
typedef struct {
  GArray *constants; /* of WgConstant, or NULL */
  gboolean has_grid;
  gboolean fit_grid; /* grid=auto, whatever the header says */
  gboolean has_block;
  WgDim3 grid;
  WgDim3 block;
  gboolean large;                   /* start from the header's `sizes` */
  GStrv options;                    /* compiler options beside the header's, such as -G */
  gboolean skips_unknown_constants; /* otherwise one that the header lacks is WG_ERROR_USAGE */
  char *kernel;                     /* instead of the header's kernel=, or NULL */
  /* A file whose header is taken in place of the kernel's own, and its text; or both NULL. The kernel's host
   * code is then left out. */
  GFile *header_file;
  char *header_text;
} WgSettings;

/* The header's word on the element type and shape of a shared, constant or device array, and on what
 * fills one of the last two. */
typedef struct {
  WgArray array;
  uint32_t line;
  gboolean is_filled;
  WgInitialValues initial;
} WgDeclaredShape;

/* What the results are compared with: another kernel, or buffers from files, or both. */
typedef struct {
  GFile *file;             /* that holds the other kernel, or NULL if there is none */
  gboolean is_own;         /* it is in the experiment's own source */
  WgSettings settings;     /* for it: this experiment's constants, and what the header says of its launch */
  GArray *expected;        /* of WgBuffer, each named as the buffer that should come to equal it */
  char *failure;           /* why one of those could not be had, or NULL; the kernel can still run */
  double tolerance;        /* 0 asks for equal values */
  const char *header_name; /* the experiment's */
  uint32_t line;
} WgReference;

/* Immutable and reference-counted, so any thread may read it. */
typedef struct {
  char *name;      /* a built-in's name, or the file's without its ending */
  char *title;     /* the header's, or else the name */
  char *file_name; /* what messages call the file */
  GFile *file;     /* resource:// for a built-in */
  char *source;    /* UTF-8 with LF line ends, as the user wrote it */
  char *source_sha256;
  char *kernel;  /* the header's kernel=, or NULL */
  GStrv options; /* the header's and the settings' */

  WgConstant *constants;
  uint32_t n_constants;
  WgArgument *arguments;
  uint32_t n_arguments;
  WgBuffer *buffers;
  uint32_t n_buffers;

  WgDim3 grid;
  WgDim3 block;
  gboolean grid_is_fitted;
  uint64_t dynamic_shared_bytes;

  gboolean has_large_sizes;
  double work_flops; /* 0 if the header does not say */
  double work_bytes;
  WgBaseline baseline;

  WgSettings settings;     /* that it was made with */
  const char *header_name; /* what messages call the file that holds the header; interned */
  uint32_t launch_line;    /* of the header, or 0 */
  GArray *shapes;          /* of WgDeclaredShape */
  WgReference *reference;  /* or NULL */
} WgExperiment;

void wg_settings_set_constant (WgSettings *settings, const char *name, int64_t value);
void wg_settings_add_option (WgSettings *settings, const char *option);
/* Copies @text. Both it and @file may be NULL. */
void wg_settings_set_header (WgSettings *settings, GFile *file, const char *text);
/* What @to held is overwritten, not freed. */
void wg_settings_copy (const WgSettings *from, WgSettings *to);
void wg_settings_clear (WgSettings *settings);

/* @settings may be NULL. These read files (the source, fills), so keep them off the main thread. */
WgExperiment *wg_experiment_load (GFile *file, const WgSettings *settings, GError **error);
WgExperiment *wg_experiment_parse (GFile *file, const char *source, const WgSettings *settings,
                                   GError **error);
/* One with only its names, file and source, for the caller to fill in. */
WgExperiment *wg_experiment_new (GFile *file, const char *source, GError **error);

/* A report with the experiment's names and settings, and no results yet. */
WgReport *wg_experiment_make_report (const WgExperiment *self, WgEngineKind engine, const WgDevice *device);

/* The experiment that runs @self's reference kernel, whose buffers start as @self's of the same name do. */
WgExperiment *wg_experiment_load_reference (const WgExperiment *self, GError **error);
/* The index of the buffer, or WG_NO_ARRAY. */
uint32_t wg_experiment_find_buffer (const WgExperiment *self, const char *name);
/* NULL if the header has none of that name. */
const WgConstant *wg_experiment_find_constant (const WgExperiment *self, const char *name);
WgExperiment *wg_experiment_ref (WgExperiment *self);
void wg_experiment_unref (WgExperiment *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgExperiment, wg_experiment_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgSettings, wg_settings_clear)
