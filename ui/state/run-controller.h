/* Runs the document whenever it is edited, and holds the result. A new job cancels the one before, and the
 * edits of one turn of the main loop start a single job. Main thread only; nothing here waits for a compiler
 * or a kernel. Whatever a getter returns belongs to the controller, and lasts until the main loop next runs.
 *
 * A job's run is first only "incoming". It becomes the current run when the playback has a picture of it
 * ready and publishes it, so that the picture, the findings and the figures all change in one frame.
 *
 * Its "document" property is set when it is made. Signals:
 *   changed           the status, the current run, or how it is painted
 *   incoming-changed  a run has come in, or the one that had has been withdrawn
 *   opened            the document's, passed on
 *   computer-wanted   an action asks the window to let the user name another computer */
#pragma once

#include "ui/base/report-verdict.h"
#include "ui/render/gl-raster.h"
#include "ui/state/document.h"
#include "ui/views/base/stage.h"

#define WG_TYPE_RUN_CONTROLLER (wg_run_controller_get_type ())
G_DECLARE_FINAL_TYPE (WgRunController, wg_run_controller, WG, RUN_CONTROLLER, GObject)

/* Reads the file again, and runs. */
void wg_run_controller_run (WgRunController *self);
/* A job keeps its controller alive, so call this before letting go of one. */
void wg_run_controller_stop (WgRunController *self);

/* The job runs its remaining blocks with only their bounds checked. */
void wg_run_controller_hurry (WgRunController *self);

typedef struct {
  gboolean busy;
  gboolean slow; /* busy for long enough that progress is worth showing */
  WgActivity activity;
  double fraction;            /* negative if unknown */
  gboolean may_hurry;         /* the simulator has long to go, and is still checking everything */
  gboolean stopped;           /* the user ended the latest job */
  gboolean outdated;          /* the current run is not of the document as it is now */
  gboolean unrelated;         /* nor even of the same kernel */
  gboolean faded;             /* outdated, and not just for the moment that most jobs take */
  gboolean preview;           /* the current run is of the document, but its job has not finished */
  GError *error;              /* why the latest job could not run, or NULL */
  gboolean needs_header;      /* that error is because the kernel has no header */
  gboolean needs_program_run; /* or because the file is a whole program, and none of its launches is chosen */
  WgReport *refusal;          /* the report of the latest job if its launch was illegal, or NULL */
  char *gpu_loss;    /* why this process can no longer use CUDA, or NULL; the simulator has taken over */
  WgVerdict program; /* what must be said of the whole program; its title is NULL if nothing must */
} WgRunStatus;

const WgRunStatus *wg_run_controller_get_status (WgRunController *self);
/* For the program session. It copies @verdict. */
void wg_run_controller_set_program_verdict (WgRunController *self, const WgVerdict *verdict);

/* The last run that gave a picture, or NULL. */
WgRun *wg_run_controller_get_run (WgRunController *self);
/* Whether that run is to be shown. Another kernel's is not, once the open one has failed to run. */
gboolean wg_run_controller_has_picture (WgRunController *self);
/* The report that is about the document as it is now: the run's, the refusal, or NULL. */
WgReport *wg_run_controller_get_fresh_report (WgRunController *self);

/* For the playback. The incoming run may be NULL. */
WgRun *wg_run_controller_get_incoming (WgRunController *self);
void wg_run_controller_publish (WgRunController *self);
/* What jobs are to record from now on. If the latest was not asked for one of them, it is run again. */
void wg_run_controller_set_extras (WgRunController *self, WgExtras extras);

/* How the run's maps reach the screen. The canvas sets this, for the header bar to show. */
typedef struct {
  WgPaintPath path;
  char *why_no_interop; /* these may be NULL */
  char *why_no_gl;
} WgPainting;

const WgPainting *wg_run_controller_get_painting (WgRunController *self);
void wg_run_controller_set_painting (WgRunController *self, const WgPainting *painting);
/* Says that a run's maps could not be read or painted. */
void wg_run_controller_report_failure (WgRunController *self, const GError *error);
