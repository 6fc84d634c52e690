/* What the window or a lesson's step is asked to run: a kernel, the changes to its launch, and the engine. */
#pragma once

#include "gpu/jobs/job.h"

/* It owns what it points to. A worker gets a copy. All zeros but for @file is the launch that the
 * kernel's header describes. */
typedef struct {
  GFile *file;
  char *source;       /* text that stands in for the file's, or NULL */
  WgLaunch *captured; /* the launch of a program that is shown, or NULL; see wg_setup_get_captured */
  WgSettings settings;
  WgEngineKind engine;
  WgRemote *remote;        /* or NULL. It is not owned, and only the user sets it: it has no key. */
  const WgDevice *profile; /* the simulator's limits; NULL is the H100's */
  uint32_t seed;           /* not 0: shuffle the order of blocks and warps */
  gboolean unoptimised;    /* compile with -G */
  WgTimingOptions timing;

  /* Only the command line sets these. They are as in WgJobOptions. */
  gboolean skip_timing;
  double time_limit_s;
  double budget_s;
  uint32_t n_threads;
} WgSetup;

/* Here and below, what @to held is overwritten, not freed. Clear it afterwards. */
void wg_setup_copy (const WgSetup *from, WgSetup *to);
void wg_setup_clear (WgSetup *self);

/* The settings to run with, which have -G among their options if the setup is unoptimised. */
void wg_setup_get_settings (const WgSetup *self, WgSettings *to);
/* The reverse: takes -G out of the options, and sets `unoptimised`, which the window has a switch for. */
void wg_setup_extract_debug_option (WgSetup *self);
WgJobOptions wg_setup_get_job_options (const WgSetup *self);

/* The captured launch, as long as the setup's file and @source are those that the program was built from. */
WgLaunch *wg_setup_get_captured (const WgSetup *self, const char *source);
/* Reads the source or else the file, with the settings as they are. It blocks. The caller unrefs it. */
WgExperiment *wg_setup_load_experiment (const WgSetup *self, GError **error);

/* Whether the user has changed the header's constants, size or dims. */
gboolean wg_setup_changes_launch (const WgSetup *self);
/* Forgets each such change whose part of the header differs between the two sources. Otherwise, typing a new
 * N in the header would do nothing once N had been changed in the sidebar. */
void wg_setup_yield_to_edit (WgSetup *self, const char *before, const char *after);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgSetup, wg_setup_clear)
