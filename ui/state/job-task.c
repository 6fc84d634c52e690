/* Runs a setup on a worker, and reports to the main thread as it goes. */
#include "ui/state/job-task.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/engine/cuda/cuda.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/building/project.h"
#include "ui/base/task.h"

#include <glib/gi18n.h>

/* Nothing is painted from a GPU while it is being timed, so a preview gets this long to reach the screen. */
#define PREVIEW_PAUSE_MS 300
/* The closer look that follows a whole run would take the processor from its first picture. */
#define FIRST_PICTURE_PAUSE_MS 40
#define PREVIEW_POLL_MS 10

typedef struct {
  WgSetup setup;
  WgExtras extras;
  int *hurries;
  GCancellable *cancellable;
  GAsyncReadyCallback on_news;
  void *user_data;
  const WgLaunch *captured; /* the setup's, if it fits the source that was read */
} Job;

static void
free_job (void *data)
{
  g_autofree Job *job = data;
  wg_setup_clear (&job->setup);
  g_atomic_rc_box_release (job->hurries);
  g_object_unref (job->cancellable);
}

static void
release_run (void *run)
{
  wg_task_release (run, (GDestroyNotify) wg_run_unref);
}

void
wg_job_news_free (WgJobNews *self)
{
  g_free (self->source);
  g_clear_pointer (&self->experiment, wg_experiment_unref);
  release_run (self->run);
  g_clear_error (&self->error);
  g_free (self);
}

static void
post (const Job *job, WgJobNews news)
{
  wg_task_report (g_memdup2 (&news, sizeof news), (GDestroyNotify) wg_job_news_free, job->cancellable,
                  job->on_news, job->user_data);
}

static void
on_progress (WgActivity activity, double fraction, void *user_data)
{
  post (user_data, (WgJobNews){ WG_JOB_NEWS_PROGRESS, .activity = activity, .fraction = fraction });
}

static void
on_preview (WgRun *run, void *user_data)
{
  Job *job = user_data;
  post (job, (WgJobNews){ WG_JOB_NEWS_PREVIEW, .run = wg_run_ref (run) });
  uint32_t pause_ms = run->report->engine == WG_ENGINE_GPU ? PREVIEW_PAUSE_MS
                      : run->report->complete              ? FIRST_PICTURE_PAUSE_MS
                                                           : 0;
  for (uint32_t waited_ms = 0; waited_ms < pause_ms && !g_cancellable_is_cancelled (job->cancellable);
       waited_ms += PREVIEW_POLL_MS)
    g_usleep (PREVIEW_POLL_MS * G_TIME_SPAN_MILLISECOND);
}

static WgExperiment *
read_experiment (Job *job, GError **error)
{
  const WgSetup *setup = &job->setup;
  gboolean is_folder = wg_file_is_folder (setup->file);
  char *source = is_folder               ? g_strdup ("")
                 : setup->source != NULL ? g_strdup (setup->source)
                                         : wg_text_load (setup->file, WG_MAX_SOURCE_BYTES, error);
  if (source == NULL)
    return NULL;

  g_auto (WgSettings) settings = { 0 };
  wg_setup_get_settings (setup, &settings);
  WgExperiment *experiment = NULL;
  job->captured = wg_setup_get_captured (setup, source);
  if ((is_folder || wg_source_is_program (source)) && job->captured == NULL)
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("This is a whole program. Run it to capture its launches."));
  else
    experiment = wg_job_make_experiment (setup->file, source, job->captured, &settings, error);

  post (job, (WgJobNews){ WG_JOB_NEWS_READ, .source = source,
                          .experiment = experiment == NULL ? NULL : wg_experiment_ref (experiment) });
  return experiment;
}

/* If the GPU has been lost, this also reports that. */
static gboolean
check_for_lost_gpu (Job *job)
{
  g_autoptr (GError) error = NULL;
  if (job->setup.engine == WG_ENGINE_SIMULATOR || job->setup.remote != NULL ||
      wg_cuda.get_device (&wg_cuda, &error) != NULL)
    return FALSE;
  if (!g_error_matches (error, WG_ERROR, WG_ERROR_CONTEXT_LOST))
    return FALSE;

  post (job, (WgJobNews){ WG_JOB_NEWS_GPU_LOST, .error = g_steal_pointer (&error) });
  return TRUE;
}

static void *
run_job (void *input, GCancellable *cancellable, GError **error)
{
  Job *job = input;
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  g_autoptr (WgExperiment) experiment = read_experiment (job, error);
  if (experiment == NULL)
    return NULL;

  WgJobOptions options = wg_setup_get_job_options (&job->setup);
  options.run.count_reads = (job->extras & WG_EXTRA_READS) != 0;
  options.run.block_runs = (job->extras & WG_EXTRA_BLOCK_RUNS) != 0;
  options.run.hurries = job->hurries;
  options.run.progress = on_progress;
  options.run.user_data = job;
  options.preview = on_preview;
  WgRun *run = wg_job_run_captured (experiment, job->captured, &options, cancellable, error);
  if (!check_for_lost_gpu (job) || run != NULL)
    return run;

  g_clear_error (error);
  options.engine = WG_ENGINE_SIMULATOR;
  return wg_job_run_captured (experiment, job->captured, &options, cancellable, error);
}

void
wg_job_task_start (const WgSetup *setup, WgExtras extras, int *hurries, GCancellable *cancellable,
                   GAsyncReadyCallback on_news, GAsyncReadyCallback on_ended, void *user_data)
{
  Job *job = g_new (Job, 1);

  *job = (Job){
    .extras = extras, g_atomic_rc_box_acquire (hurries), g_object_ref (cancellable), on_news, user_data
  };
  wg_setup_copy (setup, &job->setup);
  wg_task_start (run_job, job, free_job, release_run, cancellable, on_ended, user_data);
}
