/* What every submission is held to: a teacher's header, at each of several sizes. */
#pragma once

#include "gpu/jobs/job.h"

typedef struct {
  char *label; /* "M=5 N=13" */
  gboolean is_awkward;
  WgSettings settings;
  GVariant *header; /* with its files; see wg_request_pack_header */
} WgExerciseSize;

/* Any thread may read it once its sizes are added. */
typedef struct {
  WgExperiment *experiment; /* the header's file alone, at the first size */
  char *parameters;         /* "float *in, float *out, n" */
  WgJobOptions options;
  uint64_t max_memory_bytes; /* of one submission's process */
  GPtrArray *sizes;          /* of WgExerciseSize */
} WgExercise;

/* @settings name the header, and give the first size. Here and below the reference is run once, blocking, so
 * that a fault of the teacher's is never blamed on a submission. */
WgExercise *wg_exercise_new (const WgSettings *settings, const WgJobOptions *options,
                             uint64_t max_memory_bytes, GCancellable *cancellable, GError **error);
void wg_exercise_free (WgExercise *self);

gboolean wg_exercise_add_size (WgExercise *self, const WgSettings *settings, GCancellable *cancellable,
                               GError **error);
/* Adds those at which the header and its reference work. For each other, a sentence is added to @notes. */
void wg_exercise_add_awkward_sizes (WgExercise *self, GStrvBuilder *notes, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgExercise, wg_exercise_free)
