/* A factor is a setting that can differ from run to run, such as a constant or the block. The names of runs,
 * a sweep's axis and its series, and a chart's heading all come from which factors differ. Any thread may
 * call these, and the caller frees whatever is not const. */
#pragma once

#include "gpu/model/report.h"

typedef enum {
  WG_FACTOR_KERNEL,
  WG_FACTOR_EDIT, /* which text of the one file */
  WG_FACTOR_CONSTANT,
  WG_FACTOR_BLOCK,
  WG_FACTOR_OPTIONS,
  WG_FACTOR_CACHE,
  WG_FACTOR_DEVICE,
  WG_FACTOR_GRID,
  WG_FACTOR_ESTIMATED, /* see wg_factors_mark_estimates */
} WgFactorKind;

typedef struct {
  WgFactorKind kind;
  char *name;      /* of a constant; "M = N" for several that are always equal */
  char **values;   /* for each run: "TILE = 16", "block 16 × 16"; NULL where it has none */
  double *numbers; /* for each run: a constant's value */
  guint n_distinct;
  gboolean follows_block; /* a constant that varies, and is always one of the block's sides */
} WgFactor;

typedef struct {
  const GPtrArray *reports; /* borrowed */
  GPtrArray *factors;       /* of WgFactor, in the order of their kinds */
  char *family;             /* what the kernels' titles start with, or NULL */
} WgFactors;

WgFactors *wg_factors_new (const GPtrArray *reports);
void wg_factors_free (WgFactors *self);
/* For a chart of times. If only some runs are from a GPU, the others get "estimated" in their names, and so
 * never share a series with those. */
void wg_factors_mark_estimates (WgFactors *self);

/* The first of that kind. There is one of every kind up to the grid, but for constants. */
const WgFactor *wg_factors_find (const WgFactors *self, WgFactorKind kind);

/* A different name for each run: its label, or else what sets it apart. */
GStrv wg_factors_name_runs (const WgFactors *self);
/* For each run, what sets it apart other than @across. Runs that get the same name, which may be empty, form
 * one series along @across. */
GStrv wg_factors_name_series (const WgFactors *self, const WgFactor *across);
/* "N = 4096, block 32 × 32": the settings that all runs share. */
char *wg_factors_describe_shared (const WgFactors *self);

/* The names of all the constants of @reports, borrowed from those, in order of first appearance. */
GPtrArray *wg_factors_list_constants (const GPtrArray *reports);

/* A number for each of @names, counted from 0 in order of first appearance. Equal names get the same one. */
guint *wg_factors_number_groups (const char *const *names, guint *n_groups);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgFactors, wg_factors_free)
