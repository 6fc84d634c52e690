/* One build and run of a whole program, on a worker. A program can launch and print far more often than a
 * window can draw, so the worker does not report each time: the main thread asks for its news. */
#pragma once

#include "gpu/programs/building/project.h"
#include "gpu/programs/execution.h"
#include "ui/keys/setup.h"

typedef struct WgProgramTask WgProgramTask;

/* The task copies all of it. */
typedef struct {
  const WgSetup *setup; /* with its source, unless it is a folder's */
  WgProject *project;   /* NULL unless it is a folder's */
  const char *program;  /* which of the folder's to run if it has several; or NULL */
  const char *const *arguments;
  const char *input;
} WgProgramRequest;

/* Whoever gets it owns its parts, any of which may be NULL. There is neither an execution nor an error if
 * the user has yet to choose among the programs. */
typedef struct {
  GStrv programs;
  char *program;
  WgExecution *execution;
  char *output; /* the program's own, without the build's */
  GError *error;
} WgProgramOutcome;

/* @ended is always called, on the main thread. The task goes when that returns, and with it all that has
 * been left in the outcome. */
WgProgramTask *wg_program_task_start (const WgProgramRequest *request,
                                      void (*ended) (WgProgramTask *task, WgProgramOutcome *outcome,
                                                     void *user_data),
                                      void *user_data);
/* A program that is stopped still has an execution. */
void wg_program_task_stop (WgProgramTask *self);
/* Its launches then have only their bounds checked. That is offered once they have taken a few seconds. */
void wg_program_task_hurry (WgProgramTask *self);
gboolean wg_program_task_may_hurry (WgProgramTask *self);

/* What the build and the program have printed since the last call, as UTF-8. */
char *wg_program_task_take_printed (WgProgramTask *self, gboolean has_ended);
/* @fraction is negative if it is not known. */
char *wg_program_task_describe_progress (WgProgramTask *self, double *fraction);
