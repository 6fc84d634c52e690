/* Finds which of a program's earlier launches left a value in device memory. */
#pragma once

#include "gpu/jobs/job.h"

typedef struct {
  uint32_t index; /* among the program's */
  WgLaunch *launch;
} WgEarlierLaunch;

typedef struct {
  WgRun *run; /* of that launch, which the caller unrefs; NULL if none left it */
  uint32_t index;
  uint32_t buffer;
  uint64_t element;
} WgEarlierWrite;

/* A GArray of WgEarlierLaunch that owns a reference to each launch. */
GArray *wg_earlier_launches_new (void);

/* The buffer of @launch that holds @address, or WG_NO_ARRAY. @launch may be NULL. */
uint32_t wg_earlier_find_buffer (const WgLaunch *launch, uint64_t address);

/* Runs @launches again, from the last back, until one writes to @address. Host code may have written there
 * since, and only one of a launch's repeats is kept, so it counts only if it leaves @bits. @launches is of
 * WgEarlierLaunch, and @later is the experiment of one after them. It blocks. */
gboolean wg_earlier_find_write (const GArray *launches, const WgExperiment *later, uint64_t address,
                                uint64_t bits, const WgJobOptions *options, WgEarlierWrite *write,
                                GCancellable *cancellable, GError **error);
