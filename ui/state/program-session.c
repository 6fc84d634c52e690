/* Follows the document, starts and ends the program's task, and looks at its news ten times a second. */
#include "ui/state/program-session.h"

#include "gpu/base/error.h"
#include "gpu/programs/building/build.h"
#include "gpu/programs/own-test.h"
#include "gpu/programs/shapes.h"
#include "ui/base/object.h"
#include "ui/state/program-task.h"
#include "ui/state/program-verdict.h"

#include <glib/gi18n.h>

#define LOOK_INTERVAL_MS 100

struct _WgProgramSession {
  GObject parent_instance;

  WgDocument *document;
  WgRunController *runs;
  WgProgramSessionState state;
  GHashTable *trusted; /* the URIs of the files and folders that the user has allowed to run */
  char *arguments;
  char *input;

  char *ran_source;    /* of the latest run, or NULL */
  WgProgramTask *task; /* NULL unless it is running */
  guint look_source;
};

G_DEFINE_FINAL_TYPE (WgProgramSession, wg_program_session, G_TYPE_OBJECT)

static void
emit_changed (WgProgramSession *self)
{
  g_auto (WgVerdict) verdict = wg_verdict_of_program (&self->state);
  wg_run_controller_set_program_verdict (self->runs, &verdict);
  g_signal_emit_by_name (self, "changed");
}

static void
take_news (WgProgramSession *self, gboolean has_ended)
{
  g_autofree char *text = wg_program_task_take_printed (self->task, has_ended);
  if (text[0] != '\0')
    g_signal_emit_by_name (self, "printed", text);

  g_free (self->state.progress);
  self->state.progress = wg_program_task_describe_progress (self->task, &self->state.fraction);
  self->state.may_hurry = !has_ended && wg_program_task_may_hurry (self->task);
}

static gboolean
look (void *self)
{
  take_news (self, FALSE);
  emit_changed (self);
  return G_SOURCE_CONTINUE;
}

static void
leave_task (WgProgramSession *self)
{
  g_clear_handle_id (&self->look_source, g_source_remove);
  self->task = NULL;
  self->state.is_running = FALSE;
}

static void show (WgProgramSession *self, WgLaunch *captured, gboolean keeps_dims);

/* Takes both. */
static void
set_programs (WgProgramSession *self, GStrv programs, char *program)
{
  g_strfreev (self->state.programs);
  g_free (self->state.program);
  self->state.programs = programs;
  self->state.program = program;
}

static void
on_ended (WgProgramTask *task, WgProgramOutcome *outcome, void *user_data)
{
  g_autoptr (WgProgramSession) self = user_data;
  WgProgramSessionState *state = &self->state;
  if (task != self->task)
    return;

  take_news (self, TRUE);
  leave_task (self);
  if (outcome->programs != NULL)
    set_programs (self, g_steal_pointer (&outcome->programs), g_steal_pointer (&outcome->program));
  state->execution = g_steal_pointer (&outcome->execution);
  state->error = g_steal_pointer (&outcome->error);
  state->failed_test = wg_output_find_failure (outcome->output);
  state->is_output_cut = strlen (outcome->output) >= WG_MAX_PROGRAM_OUTPUT_BYTES;
  if (state->execution != NULL)
    wg_program_session_choose (self, wg_execution_find_most_telling (state->execution));
  emit_changed (self);
}

void
wg_program_session_close (WgProgramSession *self)
{
  wg_program_session_stop (self);
  leave_task (self);
  g_clear_pointer (&self->state.execution, wg_execution_free);
  g_clear_error (&self->state.error);
  g_clear_pointer (&self->state.failed_test, g_free);
  g_clear_pointer (&self->ran_source, g_free);
  self->state.is_asking = self->state.is_stale = self->state.offers_build = FALSE;
}

/* Its files are listed anew for each build. */
static void
read_project (WgProgramSession *self)
{
  g_clear_pointer (&self->state.project, wg_project_unref);
  if (wg_file_is_folder (self->state.file))
    self->state.project = wg_project_new (g_file_peek_path (self->state.file));
}

static void
start (WgProgramSession *self)
{
  gboolean is_unsaved = FALSE;
  g_signal_emit_by_name (self, "starting", &is_unsaved);
  if (is_unsaved)
    return;
  wg_program_session_close (self);
  read_project (self);
  emit_changed (self);
  if (self->state.project != NULL && wg_document_get_setup (self->document)->captured != NULL)
    show (self, NULL, FALSE);

  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = NULL;
  if (self->arguments != NULL && !g_shell_parse_argv (self->arguments, NULL, &words, &error) &&
      !g_error_matches (error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING)) {
    g_set_error (&self->state.error, WG_ERROR, WG_ERROR_USAGE, _ ("The arguments could not be read: %s"),
                 error->message);
    return;
  }
  WgSetup setup = *wg_document_get_setup (self->document);
  if (setup.source == NULL)
    setup.source = (char *) wg_document_get_source (self->document);
  if (self->state.project == NULL) {
    self->ran_source = g_strdup (setup.source);
    wg_run_controller_stop (self->runs);
  }

  WgProgramRequest request = { &setup, self->state.project, self->state.program, (const char *const *) words,
                               self->input };
  self->task = wg_program_task_start (&request, on_ended, g_object_ref (self));
  self->state.is_running = TRUE;
  take_news (self, FALSE);
  self->look_source = g_timeout_add (LOOK_INTERVAL_MS, look, self);
}

static gboolean
is_trusted (WgProgramSession *self)
{
  g_autofree char *uri = g_file_get_uri (self->state.file);
  return g_hash_table_contains (self->trusted, uri);
}

void
wg_program_session_run (WgProgramSession *self)
{
  if (!self->state.is_program || self->state.is_running)
    return;
  if (is_trusted (self))
    start (self);
  else
    self->state.is_asking = TRUE;
  emit_changed (self);
}

void
wg_program_session_choose_program (WgProgramSession *self, uint32_t index)
{
  if (self->state.is_running || self->state.programs == NULL || index >= g_strv_length (self->state.programs))
    return;
  g_free (self->state.program);
  self->state.program = g_strdup (self->state.programs[index]);
  wg_program_session_run (self);
}

void
wg_program_session_note_change (WgProgramSession *self, gboolean is_on_disk)
{
  WgProgramSessionState *state = &self->state;
  if (state->project == NULL || !(state->is_running || state->execution != NULL || state->error != NULL))
    return;
  state->is_stale = TRUE;
  state->offers_build |= is_on_disk;
  emit_changed (self);
}

void
wg_program_session_answer (WgProgramSession *self, gboolean may_run)
{
  if (self->state.is_asking && may_run) {
    g_hash_table_add (self->trusted, g_file_get_uri (self->state.file));
    wg_program_session_run (self);
  }
  self->state.is_asking = FALSE;
  emit_changed (self);
}

void
wg_program_session_stop (WgProgramSession *self)
{
  if (self->task != NULL)
    wg_program_task_stop (self->task);
}

void
wg_program_session_hurry (WgProgramSession *self)
{
  if (self->task != NULL)
    wg_program_task_hurry (self->task);
}

void
wg_program_session_set_inputs (WgProgramSession *self, const char *arguments, const char *input)
{
  g_free (self->arguments);
  g_free (self->input);
  self->arguments = g_strdup (arguments);
  self->input = g_strdup (input);
}

const WgProgramSessionState *
wg_program_session_get_state (WgProgramSession *self)
{
  return &self->state;
}

static WgLaunchGroup *
get_group (WgProgramSession *self, uint32_t launch)
{
  const WgExecution *execution = self->state.execution;
  return execution == NULL || launch >= execution->launches->len ? NULL : execution->launches->pdata[launch];
}

/* A folder's launches can still be looked at after an edit, since they carry the text that they were built
 * from. */
static gboolean
has_launches (WgProgramSession *self)
{
  return self->state.execution != NULL && (!self->state.is_stale || self->state.project != NULL);
}

uint32_t
wg_program_session_get_chosen (WgProgramSession *self)
{
  const WgLaunch *shown =
      !has_launches (self) ? NULL
                           : wg_setup_get_captured (wg_document_get_setup (self->document), self->ran_source);
  for (uint32_t i = 0; shown != NULL && get_group (self, i) != NULL; i++) {
    if (get_group (self, i)->launch == shown)
      return i;
  }
  return WG_NO_LAUNCH;
}

static void
show (WgProgramSession *self, WgLaunch *captured, gboolean keeps_dims)
{
  WgSetup setup = *wg_document_get_setup (self->document);
  setup.captured = captured;
  if (!keeps_dims)
    setup.settings = (WgSettings){ .options = setup.settings.options };
  wg_document_set_setup (self->document, &setup);
}

void
wg_program_session_choose (WgProgramSession *self, uint32_t launch)
{
  const WgLaunchGroup *group = get_group (self, launch);
  if (group == NULL || !has_launches (self))
    return;
  if (group->launch != NULL) {
    show (self, group->launch, FALSE);
    return;
  }
  g_autofree char *budget = g_format_size_full (WG_CAPTURE_BUDGET_BYTES, G_FORMAT_SIZE_IEC_UNITS);
  wg_document_announce (self->document, _ ("This launch was not kept: earlier ones had filled %s."), budget);
  emit_changed (self);
}

gboolean
wg_program_session_reshape (WgProgramSession *self, uint32_t buffer, const char *text, GError **error)
{
  WgLaunchGroup *group = get_group (self, wg_program_session_get_chosen (self));
  g_return_val_if_fail (group != NULL && buffer < group->launch->n_buffers, FALSE);
  WgLaunch *reshaped = wg_launch_reshape (group->launch, buffer, text, error);
  if (reshaped == NULL)
    return FALSE;
  wg_launch_unref (group->launch);
  group->launch = reshaped;
  show (self, reshaped, TRUE);
  return TRUE;
}

static void
on_setup_changed (WgProgramSession *self)
{
  const WgSetup *setup = wg_document_get_setup (self->document);
  const char *source = setup->source != NULL ? setup->source : wg_document_get_source (self->document);
  if (setup->file != NULL && (self->state.file == NULL || !g_file_equal (self->state.file, setup->file))) {
    wg_program_session_close (self);
    g_clear_object (&self->state.file);
    self->state.file = g_file_dup (setup->file);
    set_programs (self, NULL, NULL);
    read_project (self);
    self->state.is_asking = self->state.project != NULL && !is_trusted (self);
  }
  self->state.is_program = self->state.project != NULL || (source != NULL && wg_source_is_program (source));
  if (self->state.project == NULL)
    self->state.is_stale = self->ran_source != NULL && g_strcmp0 (source, self->ran_source) != 0;
  emit_changed (self);
}

WgProgramSession *
wg_program_session_new (WgDocument *document, WgRunController *runs)
{
  WgProgramSession *self = g_object_new (WG_TYPE_PROGRAM_SESSION, NULL);

  self->document = g_object_ref (document);
  self->runs = g_object_ref (runs);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_setup_changed), self, G_CONNECT_SWAPPED);
  on_setup_changed (self);
  return self;
}

static void
wg_program_session_finalize (GObject *object)
{
  WgProgramSession *self = WG_PROGRAM_SESSION (object);
  wg_program_session_close (self);
  wg_program_session_set_inputs (self, NULL, NULL);
  set_programs (self, NULL, NULL);
  g_clear_pointer (&self->state.project, wg_project_unref);
  g_free (self->state.progress);
  g_clear_object (&self->state.file);
  g_hash_table_unref (self->trusted);
  g_object_unref (self->document);
  g_object_unref (self->runs);
  G_OBJECT_CLASS (wg_program_session_parent_class)->finalize (object);
}

static void
wg_program_session_class_init (WgProgramSessionClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_program_session_finalize;
  wg_object_add_signal (class, "changed", G_TYPE_NONE);
  g_signal_new ("starting", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0,
                g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 0);
  wg_object_add_signal (class, "printed", G_TYPE_STRING);
}

static void
wg_program_session_init (WgProgramSession *self)
{
  self->trusted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}
