/* What was learnt from one launch. It stands alone, so that it can be saved and read back. */
#pragma once

#include "gpu/model/array.h"
#include "gpu/model/constant.h"
#include "gpu/model/device.h"
#include "gpu/model/finding.h"
#include "gpu/model/timing.h"

typedef struct WgEstimate WgEstimate;

typedef enum {
  WG_ENGINE_AUTO,
  WG_ENGINE_SIMULATOR,
  WG_ENGINE_GPU,
} WgEngineKind;

/* Counted from PTX, so they can differ from the machine code's. */
typedef struct {
  uint64_t global_load_requests;
  uint64_t global_load_sectors;
  uint64_t global_load_fewest_sectors;
  uint64_t global_load_bytes; /* what the lanes asked for */
  uint64_t global_store_requests;
  uint64_t global_store_sectors;
  uint64_t global_store_fewest_sectors;
  uint64_t global_store_bytes;
  uint64_t atomic_requests;
  uint64_t shared_load_requests;
  uint64_t shared_store_requests;
  uint64_t shared_wavefronts; /* passes over the banks */
  uint64_t shared_excess_wavefronts;
  uint64_t warp_instructions;
  uint64_t active_lanes; /* summed over those instructions */
} WgCounters;

typedef struct {
  WgLocation location;
  WgCounters counters;
} WgLineCounters;

typedef struct {
  char *name;
  uint64_t elements;
  uint64_t reads; /* of elements, by lanes; reads / elements is the mean for each */
  uint64_t writes;
} WgArrayCounters;

typedef enum {
  WG_LIMIT_WARPS,
  WG_LIMIT_BLOCKS,
  WG_LIMIT_REGISTERS,
  WG_LIMIT_SHARED_MEMORY,
  WG_LIMIT_BARRIERS,
} WgOccupancyLimit;

typedef struct {
  uint32_t warps_per_sm; /* 0 if the launch is illegal */
  uint32_t max_warps_per_sm;
  uint32_t blocks_per_sm;
  uint32_t registers; /* a thread */
  uint64_t shared_bytes;
  WgOccupancyLimit limit;
} WgOccupancy;

typedef enum {
  WG_REFERENCE_NOT_CHECKED,
  WG_REFERENCE_MATCHES,
  WG_REFERENCE_DIFFERS,
} WgReferenceVerdict;

/* Reference-counted. The job fills it in; once handed out it does not change. */
typedef struct {
  WgEngineKind engine;
  char *device_name;
  char *name; /* the experiment's */
  char *title;
  char *label;   /* a name that the user gave the run; this and the next three may be NULL */
  char *failure; /* why a sweep's point could not run */
  char *date;    /* "2026-12-25", when a sweep made it */
  char *sweep_title;
  char *file_name;
  char *kernel;
  char *source_sha256;
  GArray *constants; /* of WgConstant */
  GStrv options;
  WgDim3 grid;
  WgDim3 block;
  double work_flops;
  double work_bytes;
  gboolean is_baseline; /* a library such as cuBLAS did the kernel's work: it has only a timing */

  uint64_t blocks_run;     /* by the engine: the buffers and maps show these */
  uint64_t blocks_checked; /* by the simulator: the races and counters cover these */
  gboolean complete;
  char *unchecked_reason; /* why the simulator refused a kernel that a GPU ran, or NULL */
  WgReferenceVerdict reference;
  char *reference_note; /* why a reference that the header names was not compared, or NULL */
  GArray *findings;     /* of WgFinding, errors first */
  GString *output;      /* what the kernel printed */
  gboolean output_cut;  /* it printed more; the last line of @output says so */

  WgCounters counters;
  GArray *lines;         /* of WgLineCounters, ascending */
  GArray *arrays;        /* of WgArrayCounters, in the order of the launch's arrays */
  uint64_t idle_threads; /* that touched neither global nor shared memory */
  WgOccupancy occupancy;
  WgTiming *timing;      /* NULL unless a GPU timed it */
  WgEstimate *estimate;  /* or NULL; see gpu/model/estimate.h */
  char *why_no_estimate; /* a sentence, if one was wanted and cannot be had; or NULL */
} WgReport;

/* With no names and no results. */
WgReport *wg_report_new (void);
WgReport *wg_report_copy (const WgReport *self);
WgReport *wg_report_ref (WgReport *self);
void wg_report_unref (WgReport *self);

/* Takes the message. A finding of the same kind, array and locations is kept once: the first stays. */
void wg_report_add_finding (WgReport *self, WgFinding finding);
/* Adds copies of the findings of @from, likewise. */
void wg_report_add_findings (WgReport *self, const WgReport *from);
/* Call it once, after the last of the output. */
void wg_report_mark_output_cut (WgReport *self);
gboolean wg_report_has_finding (const WgReport *self, WgFindingKind kind);
gboolean wg_report_has_errors (const WgReport *self);
/* Whether both are of the same text with the same constants, dims and options, on whatever engine. */
gboolean wg_report_same_experiment (const WgReport *a, const WgReport *b);

const char *wg_engine_kind_name (WgEngineKind engine); /* "auto", "sim" or "gpu" */

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgReport, wg_report_unref)
