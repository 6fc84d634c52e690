/* The whole program that a document holds, as one file or as a folder: its build and its run on a worker, and
 * the launches that this captured. Main thread only.
 *
 * Signals:
 *   changed   its state
 *   starting  it is about to build a folder, whose files are to be saved now; return TRUE if one could not be
 *   printed   (const char *text) more of the program's output, as UTF-8 */
#pragma once

#include "gpu/programs/building/project.h"
#include "gpu/programs/execution.h"
#include "ui/state/run-controller.h"

#define WG_TYPE_PROGRAM_SESSION (wg_program_session_get_type ())
G_DECLARE_FINAL_TYPE (WgProgramSession, wg_program_session, WG, PROGRAM_SESSION, GObject)

typedef struct {
  GFile *file;         /* the document's, or NULL */
  gboolean is_program; /* the open file is one, or is a folder */
  WgProject *project;  /* NULL unless it is a folder */
  GStrv programs;      /* the paths of those that the folder has, once that is known; or NULL */
  char *program;       /* the one of them to run; NULL while the user has yet to choose */
  gboolean is_asking;  /* whether it may be run */
  gboolean is_running;
  gboolean may_hurry;
  gboolean is_stale;      /* a source has changed since it ran */
  gboolean offers_build;  /* and that change, in a folder, is on disk */
  char *progress;         /* in words, while it runs */
  double fraction;        /* negative if unknown */
  WgExecution *execution; /* these two may be NULL */
  GError *error;          /* why there is none */
  char *failed_test;      /* the line in which the program says that it has failed; or NULL */
  gboolean is_output_cut; /* so such a line may have been lost */
} WgProgramSessionState;

WgProgramSession *wg_program_session_new (WgDocument *document, WgRunController *runs);

const WgProgramSessionState *wg_program_session_get_state (WgProgramSession *self);
/* @arguments are split as a shell would. */
void wg_program_session_set_inputs (WgProgramSession *self, const char *arguments, const char *input);
/* The first time for a file or a folder this only sets is_asking, and wg_program_session_answer runs it. */
void wg_program_session_run (WgProgramSession *self);
void wg_program_session_answer (WgProgramSession *self, gboolean may_run);
void wg_program_session_stop (WgProgramSession *self);
void wg_program_session_hurry (WgProgramSession *self);
/* Runs another of the folder's programs. */
void wg_program_session_choose_program (WgProgramSession *self, uint32_t index);
/* For the editor: one of the folder's files has been edited, or has changed on disk. */
void wg_program_session_note_change (WgProgramSession *self, gboolean is_on_disk);
/* Stops, and drops the result. A running program keeps its session alive, so call this before letting go of
 * one. */
void wg_program_session_close (WgProgramSession *self);

/* The group of launches that the document holds, or WG_NO_LAUNCH. */
uint32_t wg_program_session_get_chosen (WgProgramSession *self);
void wg_program_session_choose (WgProgramSession *self, uint32_t launch);
/* Gives one of the chosen launch's buffers another shape. */
gboolean wg_program_session_reshape (WgProgramSession *self, uint32_t buffer, const char *text,
                                     GError **error);
