/* The actions that change what is run. */
#include "ui/state/actions/actions.h"

#include "gpu/remote/remote.h"
#include "ui/base/names.h"

#include <glib/gi18n.h>

/* What the actions need that do more than edit the document. Their group owns it. */
typedef struct {
  WgDocument *document;
  WgRunController *runs;
  WgProgramSession *program;
} LaunchTargets;

static void
on_run (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *data)
{
  const LaunchTargets *targets = data;
  const WgProgramSessionState *program = wg_program_session_get_state (targets->program);

  if (wg_run_controller_get_status (targets->runs)->needs_program_run ||
      (program->project != NULL && program->is_stale))
    wg_program_session_run (targets->program);
  else
    wg_run_controller_run (targets->runs);
}

static void
on_stop (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *data)
{
  const LaunchTargets *targets = data;
  wg_run_controller_stop (targets->runs);
  wg_remote_stop_waiting (wg_document_get_setup (targets->document)->remote);
}

static void
on_reset (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *document)
{
  WgSetup setup = *wg_document_get_setup (document);
  setup.settings = (WgSettings){ .options = setup.settings.options, .kernel = setup.settings.kernel };
  wg_document_set_setup (document, &setup);
}

static void
on_reset_block (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *document)
{
  WgSetup setup = *wg_document_get_setup (document);
  setup.settings.has_block = FALSE;
  wg_document_set_setup (document, &setup);
}

static void
on_kernel (GSimpleAction *action G_GNUC_UNUSED, GVariant *name, void *document)
{
  g_autoptr (GFile) file = wg_library_get_file (g_variant_get_string (name, NULL));
  wg_document_open (document, file);
}

/* The header gives each size constants and dims of its own, so the user's changes, which would hide those,
 * go. */
static void
on_size (GSimpleAction *action G_GNUC_UNUSED, GVariant *size, void *document)
{
  WgSetup setup = *wg_document_get_setup (document);
  setup.settings = (WgSettings){ .large = g_str_equal (g_variant_get_string (size, NULL), "large"),
                                 .options = setup.settings.options,
                                 .kernel = setup.settings.kernel };
  wg_document_set_setup (document, &setup);
}

static void
on_fit_grid (GSimpleAction *action G_GNUC_UNUSED, GVariant *fit, void *document)
{
  if (g_variant_get_boolean (fit))
    wg_document_fit_grid (document);
  else
    wg_document_set_grid (document, wg_document_get_experiment (document)->grid);
}

static void
on_engine (GSimpleAction *action G_GNUC_UNUSED, GVariant *name, void *data)
{
  const LaunchTargets *targets = data;
  if (g_str_equal (g_variant_get_string (name, NULL), "remote")) {
    g_signal_emit_by_name (targets->runs, "computer-wanted");
    return;
  }

  WgDocument *document = targets->document;
  WgSetup setup = *wg_document_get_setup (document);
  setup.remote = NULL;
  for (WgEngineKind engine = WG_ENGINE_AUTO; engine <= WG_ENGINE_GPU; engine++)
    if (g_str_equal (g_variant_get_string (name, NULL), wg_engine_kind_name (engine)))
      setup.engine = engine;
  wg_document_set_setup (document, &setup);
}

static void
on_device (GSimpleAction *action G_GNUC_UNUSED, GVariant *id, void *data)
{
  const LaunchTargets *targets = data;
  WgDocument *document = targets->document;
  WgSetup setup = *wg_document_get_setup (document);
  const WgRun *run = wg_run_controller_get_run (targets->runs);
  setup.profile = wg_device_find (g_variant_get_string (id, NULL), NULL);

  if (setup.engine == WG_ENGINE_GPU || (run != NULL && run->report->engine == WG_ENGINE_GPU)) {
    setup.engine = WG_ENGINE_SIMULATOR;
    setup.remote = NULL;
    wg_document_announce (document, _ ("Switched to the simulator, since a GPU has its own limits"));
  }
  wg_document_set_setup (document, &setup);
}

static void
on_unoptimised (GSimpleAction *action G_GNUC_UNUSED, GVariant *on, void *document)
{
  WgSetup setup = *wg_document_get_setup (document);
  setup.unoptimised = g_variant_get_boolean (on);
  wg_document_set_setup (document, &setup);
}

static void
on_shuffle (GSimpleAction *action G_GNUC_UNUSED, GVariant *on, void *document)
{
  WgSetup setup = *wg_document_get_setup (document);
  setup.seed = g_variant_get_boolean (on) ? 1 : 0;
  wg_document_set_setup (document, &setup);
}

static void
update_states (GActionMap *actions, WgDocument *document)
{
  const WgSetup *setup = wg_document_get_setup (document);
  const WgSettings *settings = &setup->settings;
  const WgExperiment *experiment = wg_document_get_experiment (document);
  const WgBuiltin *builtin = wg_names_find_builtin_file (setup->file);
  gboolean fitted =
      settings->fit_grid || (!settings->has_grid && experiment != NULL && experiment->grid_is_fitted);

  wg_actions_set_choice (actions, "kernel", builtin != NULL ? builtin->name : "");
  wg_actions_set_choice (actions, "size", settings->large ? "large" : "small");
  wg_actions_set_choice (actions, "engine",
                         setup->remote != NULL ? "remote" : wg_engine_kind_name (setup->engine));
  wg_actions_set_choice (actions, "device", setup->profile == NULL ? WG_DEFAULT_DEVICE : setup->profile->id);
  wg_actions_set_flag (actions, "fit-grid", fitted);
  wg_actions_set_flag (actions, "unoptimised", setup->unoptimised);
  wg_actions_set_flag (actions, "shuffle", setup->seed != 0);

  wg_actions_enable (actions, "size", experiment != NULL && experiment->has_large_sizes);
  wg_actions_enable (actions, "fit-grid", experiment != NULL);
  wg_actions_enable (actions, "reset", wg_setup_changes_launch (setup));
  wg_actions_enable (actions, "reset-block", settings->has_block);
}

static void
update_stop (GActionMap *actions, WgRunController *runs)
{
  wg_actions_enable (actions, "stop", wg_run_controller_get_status (runs)->busy);
}

GActionGroup *
wg_launch_actions_new (WgDocument *document, WgRunController *runs, WgProgramSession *program)
{
  static const GActionEntry job_entries[] = {
    { "run", on_run },
    { "stop", on_stop },
    { "engine", NULL, "s", "''", on_engine },
    { "device", NULL, "s", "''", on_device },
  };
  static const GActionEntry entries[] = {
    { "reset", on_reset },
    { "reset-block", on_reset_block },
    { "kernel", NULL, "s", "''", on_kernel },
    { "size", NULL, "s", "''", on_size },
    { "fit-grid", NULL, NULL, "false", on_fit_grid },
    { "unoptimised", NULL, NULL, "false", on_unoptimised },
    { "shuffle", NULL, NULL, "false", on_shuffle },
  };
  GActionMap *actions = G_ACTION_MAP (g_simple_action_group_new ());
  LaunchTargets *targets = g_memdup2 (&(LaunchTargets){ document, runs, program }, sizeof *targets);

  g_object_set_data_full (G_OBJECT (actions), "targets", targets, g_free);
  g_action_map_add_action_entries (actions, job_entries, G_N_ELEMENTS (job_entries), targets);
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update_states), actions, G_CONNECT_SWAPPED);
  g_signal_connect_object (runs, "changed", G_CALLBACK (update_stop), actions, G_CONNECT_SWAPPED);
  update_states (actions, document);
  update_stop (actions, runs);
  return G_ACTION_GROUP (actions);
}
