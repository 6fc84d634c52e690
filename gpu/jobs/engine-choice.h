/* Which engine runs, and when the simulator takes over from a GPU. It is decided here and nowhere else. */
#pragma once

#include "gpu/jobs/job.h"

typedef struct {
  const WgEngine *engine;
  const WgDevice *device;
  char *why_no_gpu; /* set if the options left it open, and the simulator had to be taken */
} WgEngineChoice;

/* It fails only if the options insist on a GPU and there is none. */
gboolean wg_engine_choice_init (WgEngineChoice *self, const WgJobOptions *options, GError **error);
/* After the engine has failed to run a launch: turns to the simulator, if that is allowed and could help. */
gboolean wg_engine_choice_fall_back (WgEngineChoice *self, const WgJobOptions *options,
                                     const GError *failure);
void wg_engine_choice_clear (WgEngineChoice *self);

/* The report of a launch that could not start. It names the engine that would have run it here. */
WgReport *wg_report_failure (const WgExperiment *experiment, const WgJobOptions *options,
                             const GError *cause);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgEngineChoice, wg_engine_choice_clear)
