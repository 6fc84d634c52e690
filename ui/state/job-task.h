/* Runs a setup on a worker, and reports to the main thread as it goes. */
#pragma once

#include "ui/keys/setup.h"
#include "ui/views/base/stage.h"

typedef enum {
  WG_JOB_NEWS_READ,     /* source; and experiment, unless the header is wrong */
  WG_JOB_NEWS_PROGRESS, /* activity and fraction */
  WG_JOB_NEWS_PREVIEW,  /* run: the first blocks of a long one */
  WG_JOB_NEWS_GPU_LOST, /* error; the job carries on with the simulator */
} WgJobNewsKind;

/* It owns what it points to. */
typedef struct {
  WgJobNewsKind kind;
  char *source;
  WgExperiment *experiment;
  WgActivity activity;
  double fraction;
  WgRun *run;
  GError *error;
} WgJobNews;

void wg_job_news_free (WgJobNews *self);

/* With wg_task_finish, @on_news gets a WgJobNews, and @on_ended a WgRun. @hurries is an atomic box, as for
 * WgEngineOptions. */
void wg_job_task_start (const WgSetup *setup, WgExtras extras, int *hurries, GCancellable *cancellable,
                        GAsyncReadyCallback on_news, GAsyncReadyCallback on_ended, void *user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgJobNews, wg_job_news_free)
