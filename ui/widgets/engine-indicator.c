/* Says in the header bar which engine ran and how it is painted, or how far a long job has come. */
#include "ui/widgets/engine-indicator.h"

#include "gpu/remote/remote.h"

#include <glib/gi18n.h>

#define PULSE_MS 150

struct _WgEngineIndicator {
  WgPanel parent_instance;

  GtkWidget *hurry_button;
  GtkStack *stack;
  GtkLabel *engine;
  GtkLabel *detail;
  GtkLabel *explanation;
  GtkLabel *activity;
  GtkProgressBar *progress;
  guint pulse_source;
};

G_DEFINE_FINAL_TYPE (WgEngineIndicator, wg_engine_indicator, WG_TYPE_PANEL)

static gboolean
pulse (void *data)
{
  gtk_progress_bar_pulse (data);
  return G_SOURCE_CONTINUE;
}

static void
show_progress (WgEngineIndicator *self, const WgRunStatus *status)
{
  static const char *const activities[] = {
    [WG_ACTIVITY_COMPILING] = N_ ("Compiling…"),
    [WG_ACTIVITY_SIMULATING] = N_ ("Simulating…"),
    [WG_ACTIVITY_PROBING] = N_ ("Checking on the GPU…"),
    [WG_ACTIVITY_COMPARING] = N_ ("Checking the result…"),
    [WG_ACTIVITY_TIMING] = N_ ("Timing…"),
    [WG_ACTIVITY_WAITING] = N_ ("Waiting for the other computer…"),
  };
  const char *activity = _ (activities[status->activity]);
  g_autofree char *with_share = g_strdup_printf (_ ("%s %.0f %%"), activity, floor (100 * status->fraction));

  WgRemote *remote = wg_document_get_setup (wg_panel_get_document (self))->remote;
  /* Such as "srun: job 12 queued and waiting for resources". */
  g_autofree char *talk = status->activity == WG_ACTIVITY_WAITING ? wg_remote_dup_talk (remote) : NULL;

  wg_widget_update_label (self->activity, talk != NULL ? talk : status->fraction < 0 ? activity : with_share);
  if (status->fraction >= 0)
    gtk_progress_bar_set_fraction (self->progress, status->fraction);
  else if (self->pulse_source == 0 && wg_playback_may_animate ())
    self->pulse_source = g_timeout_add (PULSE_MS, pulse, self->progress);
}

static void
show_simulator (WgEngineIndicator *self, const WgRun *run)
{
  g_autofree char *limits = g_strdup_printf (_ ("%s limits"), run->report->device_name);
  g_autofree char *explanation = g_strjoin (
      "\n\n",
      _ ("The compiled kernel runs in a simulator, and the CPU paints its pictures. The simulator finds mistakes and counts memory traffic. Its times are estimates, not measurements."),
      run->why_no_gpu, NULL);

  wg_widget_update_label (self->engine, _ ("Simulated on the CPU"));
  wg_widget_update_label (self->detail, limits);
  wg_widget_update_label (self->explanation, explanation);
}

static void
show_gpu (WgEngineIndicator *self, const WgRun *run, const WgPainting *painting)
{
  const char *path = _ ("Run on this GPU");
  const char *how = NULL;
  if (painting->path == WG_PAINT_PATH_INTEROP) {
    path = _ ("Painted through interop");
    how = _ ("CUDA paints large pictures straight into OpenGL, so nothing is copied to the host.");
  } else if (painting->path == WG_PAINT_PATH_COPY) {
    path = _ ("Painted through the host");
    how = _ ("CUDA paints large pictures, and their pixels are copied to OpenGL through the host.");
  }

  g_autofree char *explanation = g_strjoin ("\n\n", _ ("The kernel runs and is timed on this GPU."), how,
                                            painting->why_no_interop, NULL);
  wg_widget_update_label (self->engine, run->report->device_name);
  wg_widget_update_label (self->detail, path);
  wg_widget_update_label (self->explanation, explanation);
}

static void
show_remote (WgEngineIndicator *self, const WgRun *run)
{
  gboolean has_gpu = run->report->engine == WG_ENGINE_GPU;
  g_autofree char *detail = g_strdup_printf (_ ("through “%s”"), run->via);
  g_autofree char *explanation = g_strjoin (
      "\n\n",
      has_gpu
          ? _ ("The kernel runs and is timed on another computer’s GPU. Choose another engine to give that GPU back.")
          : _ ("The kernel runs in a simulator on another computer. Its times are estimates, not measurements."),
      run->why_no_gpu, NULL);

  wg_widget_update_label (self->engine, has_gpu ? run->report->device_name : _ ("Simulated on the CPU"));
  wg_widget_update_label (self->detail, detail);
  wg_widget_update_label (self->explanation, explanation);
}

static void
wg_engine_indicator_runs_changed (WgPanel *panel, WgRunController *runs)
{
  WgEngineIndicator *self = WG_ENGINE_INDICATOR (panel);
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  const WgRun *run = wg_run_controller_get_run (runs);

  if (!status->slow || status->fraction >= 0)
    g_clear_handle_id (&self->pulse_source, g_source_remove);
  /* Even a hidden bar that has pulsed asks for frames until it is given a fraction. */
  if (!status->slow) {
    gtk_progress_bar_set_fraction (self->progress, 0);
    /* A hidden page takes room too, and a queue's news is long. */
    wg_widget_update_label (self->activity, "");
  }
  gtk_widget_set_visible (GTK_WIDGET (self->stack), status->slow || run != NULL);
  gtk_widget_set_visible (self->hurry_button, status->may_hurry);
  gtk_stack_set_visible_child_name (self->stack, status->slow ? "progress" : "engine");

  if (status->slow)
    show_progress (self, status);
  else if (run != NULL && run->via != NULL)
    show_remote (self, run);
  else if (run != NULL && run->report->engine == WG_ENGINE_GPU)
    show_gpu (self, run, wg_run_controller_get_painting (runs));
  else if (run != NULL)
    show_simulator (self, run);
}

static void
on_hurry (GtkWidget *self, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  wg_run_controller_hurry (wg_panel_get_runs (self));
}

static void
wg_engine_indicator_dispose (GObject *object)
{
  g_clear_handle_id (&WG_ENGINE_INDICATOR (object)->pulse_source, g_source_remove);
  G_OBJECT_CLASS (wg_engine_indicator_parent_class)->dispose (object);
}

static void
wg_engine_indicator_class_init (WgEngineIndicatorClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->dispose = wg_engine_indicator_dispose;
  WG_PANEL_CLASS (class)->runs_changed = wg_engine_indicator_runs_changed;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/engine-indicator.ui");
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_install_action (widget_class, "job.hurry", NULL, on_hurry);
  gtk_widget_class_bind_template_child (widget_class, WgEngineIndicator, hurry_button);
  gtk_widget_class_bind_template_child (widget_class, WgEngineIndicator, stack);
  gtk_widget_class_bind_template_child (widget_class, WgEngineIndicator, engine);
  gtk_widget_class_bind_template_child (widget_class, WgEngineIndicator, detail);
  gtk_widget_class_bind_template_child (widget_class, WgEngineIndicator, explanation);
  gtk_widget_class_bind_template_child (widget_class, WgEngineIndicator, activity);
  gtk_widget_class_bind_template_child (widget_class, WgEngineIndicator, progress);
}

static void
wg_engine_indicator_init (WgEngineIndicator *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
