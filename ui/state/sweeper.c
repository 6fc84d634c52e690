/* Carries a sweep's news from its thread to the main loop. */
#include "ui/state/sweeper.h"

#include "gpu/remote/remote.h"
#include "ui/base/object.h"
#include "ui/base/task.h"

#include <glib/gi18n.h>

/* A large launch would hold the simulator up for hours. The charts mark counts that cover only part of one.
 */
#define SIMULATOR_BUDGET_S 2.0
/* An estimate takes its own sample of the blocks, so this is only for the checks and the counts. */
#define BUDGET_BESIDE_ESTIMATES_S 0.25

struct _WgSweeper {
  GObject parent_instance;

  WgRunList *runs;
  GCancellable *cancellable; /* NULL unless it is busy */
  WgRemote *remote;          /* the sweep's, or NULL */
  double fraction;
  char *activity;
};

G_DEFINE_FINAL_TYPE (WgSweeper, wg_sweeper, G_TYPE_OBJECT)

typedef struct {
  WgSweep *sweep;
  WgJobOptions options;
} SweepRequest;

/* Either a report, or the start of a point. */
typedef struct {
  WgReport *report;
  char *activity;
  double fraction;
} SweepNews;

static void
receive (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autofree SweepNews *news = wg_task_finish (result, NULL);
  g_autoptr (WgSweeper) self = user_data;
  g_autoptr (WgReport) report = news->report;

  if (report != NULL) {
    wg_run_list_add (self->runs, report, WG_RUN_FROM_SWEEP);
    return;
  }

  g_free (self->activity);
  self->activity = news->activity;
  self->fraction = news->fraction;
  g_signal_emit_by_name (self, "changed");
}

static void
post (WgSweeper *self, SweepNews news)
{
  /* Not cancellable, since a sweep that is stopped keeps its results so far. */
  wg_task_report (g_memdup2 (&news, sizeof news), NULL, NULL, receive, g_object_ref (self));
}

static void
on_point_started (uint32_t point, uint32_t n_points, const char *description, void *user_data)
{
  post (user_data,
        (SweepNews){ .activity = g_strdup_printf (_ ("%u of %u: %s"), point + 1, n_points, description),
                     .fraction = (double) point / n_points });
}

static gboolean
on_point_finished (WgReport *report, void *user_data, GError **error G_GNUC_UNUSED)
{
  post (user_data, (SweepNews){ .report = wg_report_ref (report) });
  return TRUE;
}

static void *
sweep_in_thread (void *data, GCancellable *cancellable, GError **error)
{
  static const WgSweepObserver observer = { on_point_started, on_point_finished };
  const SweepRequest *work = data;

  wg_sweep_run (work->sweep, &work->options, &observer, cancellable, error);
  return NULL;
}

static void
on_ended (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (WgSweeper) self = user_data;
  g_autoptr (GError) error = NULL;

  wg_task_finish (result, &error);
  g_clear_object (&self->cancellable);
  g_signal_emit_by_name (self, "changed");
  g_signal_emit_by_name (self, "ended", error);
}

static void
free_work (void *data)
{
  wg_sweep_free (((SweepRequest *) data)->sweep);
  g_free (data);
}

/* The sweep varies the current run, so it is likely to get estimates if that has one in place of a time. */
static double
choose_budget_s (WgSweeper *self)
{
  const WgReport *current = wg_run_list_get_current (self->runs);
  gboolean is_estimated = current != NULL && current->engine != WG_ENGINE_GPU && current->estimate != NULL;

  return is_estimated ? BUDGET_BESIDE_ESTIMATES_S : SIMULATOR_BUDGET_S;
}

void
wg_sweeper_start (WgSweeper *self, WgSweep *sweep, const WgSetup *setup)
{
  g_return_if_fail (!wg_sweeper_is_busy (self));

  SweepRequest work = {
    sweep,
    { .engine = setup->engine,
      .profile = setup->profile,
      .run = { .seed = setup->seed, .budget_s = choose_budget_s (self), .user_data = self },
      .timing = setup->timing,
      .remote = setup->remote }
  };
  self->cancellable = g_cancellable_new ();
  self->remote = setup->remote;
  self->fraction = 0;
  g_clear_pointer (&self->activity, g_free);

  wg_task_start (sweep_in_thread, g_memdup2 (&work, sizeof work), free_work, NULL, self->cancellable,
                 on_ended, g_object_ref (self));
  g_signal_emit_by_name (self, "changed");
}

void
wg_sweeper_stop (WgSweeper *self)
{
  g_cancellable_cancel (self->cancellable);
  if (wg_sweeper_is_busy (self))
    wg_remote_stop_waiting (self->remote);
}

gboolean
wg_sweeper_is_busy (WgSweeper *self)
{
  return self->cancellable != NULL;
}

double
wg_sweeper_get_fraction (WgSweeper *self)
{
  return self->fraction;
}

const char *
wg_sweeper_get_activity (WgSweeper *self)
{
  return self->activity != NULL ? self->activity : _ ("Starting…");
}

static void
wg_sweeper_finalize (GObject *object)
{
  WgSweeper *self = WG_SWEEPER (object);

  g_object_unref (self->runs);
  g_free (self->activity);
  G_OBJECT_CLASS (wg_sweeper_parent_class)->finalize (object);
}

static void
wg_sweeper_class_init (WgSweeperClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_sweeper_finalize;
  wg_object_add_signal (class, "changed", G_TYPE_NONE);
  wg_object_add_signal (class, "ended", G_TYPE_POINTER);
}

static void
wg_sweeper_init (WgSweeper *self G_GNUC_UNUSED)
{
}

WgSweeper *
wg_sweeper_new (WgRunList *runs)
{
  WgSweeper *self = g_object_new (WG_TYPE_SWEEPER, NULL);

  self->runs = g_object_ref (runs);
  return self;
}
