/* A program's arguments, input and output, the question before its first run, and the choice of a program and
 * a launch. */
#include "ui/widgets/program/program-bar.h"

#include "gpu/model/estimate.h"
#include "gpu/programs/building/project-build.h"
#include "ui/base/names.h"
#include "ui/charts/streams.h"
#include "ui/widgets/common/widget.h"
#include "ui/widgets/program/output-links.h"

#include <glib/gi18n.h>

#define MAX_SHAPE_ROWS 12
/* A share of the output's height, which keeps its last line off the edge. */
#define OUTPUT_MARGIN 0.05
#define BUFFER_KEY "wg-buffer"

struct _WgProgramBar {
  AdwBin parent_instance;

  GtkDropDown *programs;
  GtkEditable *arguments;
  GtkTextBuffer *input;
  GtkWidget *run_button;
  GtkWidget *stop_button;
  GtkWidget *hurry_button;
  GtkProgressBar *progress;
  GtkDropDown *launches;
  GtkWidget *shapes_button;
  GtkGrid *shapes;
  GtkLabel *shape_problem;
  GtkToggleButton *output_button;
  GtkWidget *question;
  GtkLabel *question_text;
  GtkWidget *offer;
  GtkTextView *output;

  WgProgramSession *session;
  gboolean was_running;
  gboolean shows_result;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (WgProgramBar, wg_program_bar, ADW_TYPE_BIN)

static void
append_output (WgProgramBar *self, const char *text, const char *tag)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  GtkTextIter end;
  gtk_text_buffer_get_end_iter (buffer, &end);
  if (tag != NULL && !gtk_text_iter_starts_line (&end))
    gtk_text_buffer_insert (buffer, &end, "\n", -1);
  gtk_text_buffer_insert_with_tags_by_name (buffer, &end, text, -1, tag, NULL);
  gtk_text_buffer_place_cursor (buffer, &end);
  gtk_text_view_scroll_to_mark (self->output, gtk_text_buffer_get_insert (buffer), OUTPUT_MARGIN, FALSE, 0,
                                0);
}

static int32_t
count_lines (WgProgramBar *self)
{
  return gtk_text_buffer_get_line_count (gtk_text_view_get_buffer (self->output));
}

/* The compilers' messages lead to their lines. */
static void
link_messages (WgProgramBar *self, const WgProject *project)
{
  g_autofree char *text = NULL;
  g_object_get (gtk_text_view_get_buffer (self->output), "text", &text, NULL);
  g_auto (GStrv) lines = g_regex_split_simple ("\r\n|[\r\n\u2029]", text, 0, 0);
  for (int32_t i = 0; lines[i] != NULL; i++) {
    if (strstr (lines[i], "error") != NULL || strstr (lines[i], "warning") != NULL ||
        strstr (lines[i], "CMake ") != NULL)
      wg_output_links_add (self->output, i, wg_project_locate_message (project, lines[i]));
  }
}

static void
on_printed (WgProgramBar *self, const char *text)
{
  append_output (self, text, NULL);
}

static char *
describe_finding (const WgFinding *finding, const char *line)
{
  gboolean is_error = wg_finding_kind_is_error (finding->kind);
  if (finding->n_locations == 0)
    return g_strdup_printf (is_error ? _ ("Mistake: %s") : _ ("Advice: %s"), finding->message);
  return g_strdup_printf (is_error ? _ ("Mistake on line %s: %s") : _ ("Advice on line %s: %s"), line,
                          finding->message);
}

/* Advice about speed is left to the launch's own page. */
static void
append_findings (WgProgramBar *self, const WgReport *report, const char *main_file, GHashTable *seen)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    const char *line = wg_location_format_line (finding->locations[0], main_file);
    g_autofree char *text = describe_finding (finding, line);
    if (finding->kind < WG_FINDING_UNCOALESCED &&
        g_hash_table_add (seen, g_strdup_printf ("%u %s %u", finding->kind, line, finding->array))) {
      append_output (self, text, wg_finding_kind_is_error (finding->kind) ? "mistake" : "note");
      wg_output_links_add (self->output, count_lines (self) - 1, finding->locations[0]);
    }
  }
}

static void
append_failure (WgProgramBar *self, const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    append_output (self, _ ("Stopped."), "note");
  else if (error != NULL)
    append_output (self, error->message, "mistake");
}

static char *
describe_group (const WgLaunchGroup *group)
{
  g_autofree char *description = wg_launch_group_describe (group);
  const WgReport *report = group->report;
  if (wg_report_has_errors (report))
    return g_strconcat ("⚠ ", description, NULL);
  g_autofree char *time =
      report->timing != NULL ? wg_streams_chart_format_length (report->timing->median_ms, WG_TIME_MEASURED)
      : report->estimate != NULL ? wg_streams_chart_format_length (report->estimate->ms, WG_TIME_ESTIMATED)
                                 : NULL;
  return g_strjoin (" · ", description, time, NULL);
}

static void
show_execution (WgProgramBar *self, const WgProgramSessionState *state)
{
  const WgExecution *execution = state->execution;
  /* In a folder, each line is named with its file. */
  const char *main_file = state->project != NULL ? "" : execution->host->file_name;
  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *[]){ _ ("Choose a Launch"), NULL });
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < execution->notes->len; i++)
    append_output (self, execution->notes->pdata[i], "note");
  if (execution->error == NULL) {
    g_autofree char *status = g_strdup_printf (_ ("The program ended with status %d."), execution->status);
    append_output (self, status, "note");
  }
  if (execution->launches->len == 0)
    append_output (self, _ ("It launched no kernel."), "note");
  append_findings (self, execution->host, main_file, seen);
  for (guint i = 0; i < execution->launches->len; i++) {
    const WgLaunchGroup *group = execution->launches->pdata[i];
    gtk_string_list_take (names, describe_group (group));
    append_findings (self, group->report, main_file, seen);
  }
  append_failure (self, execution->error);
  gtk_drop_down_set_model (self->launches, G_LIST_MODEL (names));
}

static gboolean
needs_choice (const WgProgramSessionState *state)
{
  return state->programs != NULL && state->program == NULL && state->error == NULL && !state->is_running;
}

static void
update_output (WgProgramBar *self, const WgProgramSessionState *state)
{
  gboolean has_result = state->execution != NULL || state->error != NULL || needs_choice (state);
  if (!has_result && (self->shows_result || state->is_running != self->was_running)) {
    wg_output_links_clear (self->output);
    gtk_toggle_button_set_active (self->output_button, state->is_running);
  } else if (has_result && !self->shows_result) {
    if (state->execution != NULL)
      show_execution (self, state);
    append_failure (self, state->error);
    if (needs_choice (state))
      append_output (self, _ ("The folder has several programs. Choose the one to run."), "note");
    if (state->project != NULL)
      link_messages (self, state->project);
    gtk_toggle_button_set_active (self->output_button, TRUE);
  }
  self->shows_result = has_result;
  self->was_running = state->is_running;
}

static char *
format_question (const WgProgramSessionState *state)
{
  g_autofree char *name = wg_names_show_file (state->file);
  if (state->project == NULL)
    return g_strdup_printf (
        _ ("Run “%s”? It is a program like any other on this computer, and can read, change and delete your files. Run it only if you trust it."),
        name);

  const char *const questions[] = {
    [WG_PROJECT_MAKE] = _ ("Build “%s” with its Makefile, and run it?"),
    [WG_PROJECT_CMAKE] = _ ("Build “%s” with its CMakeLists.txt, and run it?"),
    [WG_PROJECT_SOURCES] = _ ("Build the sources in “%s” with nvcc, and run them?"),
  };
  g_autofree char *question = g_strdup_printf (questions[state->project->kind], name);
  return g_strjoin (
      " ", question,
      _ ("The build and the program can read, change and delete your files. Go on only if you trust them."),
      NULL);
}

/* By its name alone, unless another has that too. */
static char *
name_program (char *const *programs, const char *path)
{
  const char *name = strrchr (path, '/');
  size_t shared_bytes = (size_t) (name - path);
  gboolean has_namesake = FALSE;
  for (char *const *other = programs; *other != NULL; other++) {
    has_namesake |= *other != path && g_str_has_suffix (*other, name);
    while (shared_bytes > 0 && (path[shared_bytes] != '/' || strncmp (*other, path, shared_bytes + 1) != 0))
      shared_bytes--;
  }
  return g_filename_display_name ((has_namesake ? path + shared_bytes : name) + 1);
}

/* The list can change only with a build, and is hidden during one. */
static void
update_programs (WgProgramBar *self, const WgProgramSessionState *state)
{
  gboolean has_choice = state->programs != NULL && state->programs[1] != NULL && !state->is_running;
  gboolean appears = has_choice && !gtk_widget_get_visible (GTK_WIDGET (self->programs));
  gtk_widget_set_visible (GTK_WIDGET (self->programs), has_choice);
  if (!appears)
    return;

  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *[]){ _ ("Choose a Program"), NULL });
  guint selected = 0;
  for (guint i = 0; state->programs[i] != NULL; i++) {
    gtk_string_list_take (names, name_program (state->programs, state->programs[i]));
    selected = g_strcmp0 (state->programs[i], state->program) == 0 ? i + 1 : selected;
  }
  gtk_drop_down_set_model (self->programs, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->programs, selected);
}

static void
update_question (WgProgramBar *self, const WgProgramSessionState *state)
{
  gboolean appears = state->is_asking && !gtk_widget_get_visible (self->question);
  gtk_widget_set_visible (self->question, state->is_asking);
  if (!state->is_asking)
    return;
  g_autofree char *text = format_question (state);
  wg_widget_update_label (self->question_text, text);
  if (appears)
    gtk_widget_child_focus (self->question, GTK_DIR_TAB_FORWARD);
}

static void
update (WgProgramBar *self)
{
  const WgProgramSessionState *state = wg_program_session_get_state (self->session);
  uint32_t chosen = wg_program_session_get_chosen (self->session);
  gboolean has_launches = state->execution != NULL && state->execution->launches->len > 0 &&
                          (!state->is_stale || state->project != NULL);
  self->is_updating = TRUE;
  update_output (self, state);
  update_programs (self, state);
  gtk_drop_down_set_selected (self->launches, chosen == WG_NO_LAUNCH ? 0 : chosen + 1);
  self->is_updating = FALSE;

  gtk_widget_set_visible (GTK_WIDGET (self), state->is_program || state->is_running);
  gtk_widget_set_visible (self->run_button, !state->is_running && !state->is_asking);
  gtk_widget_set_visible (self->stop_button, state->is_running);
  gtk_widget_set_visible (self->hurry_button, state->is_running && state->may_hurry);
  gtk_widget_set_visible (GTK_WIDGET (self->progress), state->is_running);
  gtk_widget_set_visible (GTK_WIDGET (self->launches), has_launches);
  gtk_widget_set_visible (self->shapes_button, chosen != WG_NO_LAUNCH);
  gtk_widget_set_visible (self->offer, state->offers_build && !state->is_running);
  update_question (self, state);
  if (!state->is_running)
    return;
  gtk_progress_bar_set_text (self->progress, state->progress);
  gtk_progress_bar_set_fraction (self->progress, MAX (state->fraction, 0));
}

static void
on_inputs_changed (WgProgramBar *self)
{
  g_autofree char *input = NULL;
  g_object_get (self->input, "text", &input, NULL);
  wg_program_session_set_inputs (self->session, gtk_editable_get_text (self->arguments), input);
}

static void
on_launch_chosen (WgProgramBar *self)
{
  guint position = gtk_drop_down_get_selected (self->launches);
  if (self->is_updating || position == GTK_INVALID_LIST_POSITION)
    return;
  if (position > 0)
    wg_program_session_choose (self->session, position - 1);
  update (self);
}

static void
on_program_chosen (WgProgramBar *self)
{
  guint position = gtk_drop_down_get_selected (self->programs);
  if (!self->is_updating && position != GTK_INVALID_LIST_POSITION && position > 0)
    wg_program_session_choose_program (self->session, position - 1);
}

static void
on_shape_entered (WgProgramBar *self, GtkEditable *entry)
{
  g_autoptr (GError) error = NULL;
  uint32_t buffer = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (entry), BUFFER_KEY));
  gboolean is_good =
      wg_program_session_reshape (self->session, buffer, gtk_editable_get_text (entry), &error);
  wg_widget_set_css_class (GTK_WIDGET (entry), "error", !is_good);
  wg_widget_show_text (self->shape_problem, error != NULL ? error->message : "");
}

static void
on_shapes_shown (WgProgramBar *self)
{
  uint32_t chosen = wg_program_session_get_chosen (self->session);
  while (gtk_grid_get_child_at (self->shapes, 0, 0) != NULL)
    gtk_grid_remove_row (self->shapes, 0);
  gtk_widget_set_visible (GTK_WIDGET (self->shape_problem), FALSE);
  if (chosen == WG_NO_LAUNCH)
    return;

  const WgLaunchGroup *group =
      wg_program_session_get_state (self->session)->execution->launches->pdata[chosen];
  for (guint i = 0; i < MIN (group->launch->n_buffers, MAX_SHAPE_ROWS); i++) {
    const WgArray *array = &group->launch->arrays[i].array;
    g_autofree char *shape = wg_array_format_shape (array);
    GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", shape, "hexpand", TRUE, NULL);
    g_object_set_data (G_OBJECT (entry), BUFFER_KEY, GUINT_TO_POINTER (i));
    g_signal_connect_swapped (entry, "activate", G_CALLBACK (on_shape_entered), self);
    gtk_grid_attach (
        self->shapes,
        g_object_new (GTK_TYPE_LABEL, "label", array->name, "xalign", 0.0, "mnemonic-widget", entry, NULL), 0,
        (int) i, 1, 1);
    gtk_grid_attach (self->shapes, entry, 1, (int) i, 1, 1);
  }
}

static void
on_action (GtkWidget *widget, const char *action, GVariant *parameter G_GNUC_UNUSED)
{
  WgProgramSession *session = WG_PROGRAM_BAR (widget)->session;
  if (g_str_equal (action, "program.run"))
    wg_program_session_run (session);
  else if (g_str_equal (action, "program.stop"))
    wg_program_session_stop (session);
  else if (g_str_equal (action, "program.hurry"))
    wg_program_session_hurry (session);
  else
    wg_program_session_answer (session, g_str_equal (action, "program.allow"));
}

static void
on_arguments_entered (WgProgramBar *self)
{
  wg_program_session_run (self->session);
}

void
wg_program_bar_watch (WgProgramBar *self, WgProgramSession *session)
{
  self->session = session;
  g_signal_connect_object (self->session, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "printed", G_CALLBACK (on_printed), self, G_CONNECT_SWAPPED);
  update (self);
}

/* As the drop-down list is taken apart, its selection changes. That is no choice of the user's. */
static void
wg_program_bar_unroot (GtkWidget *widget)
{
  WG_PROGRAM_BAR (widget)->is_updating = TRUE;
  GTK_WIDGET_CLASS (wg_program_bar_parent_class)->unroot (widget);
}

static void
wg_program_bar_class_init (WgProgramBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  widget_class->unroot = wg_program_bar_unroot;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  static const char *const actions[] = { "program.run", "program.stop", "program.hurry", "program.allow",
                                         "program.refuse" };
  for (size_t i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i], NULL, on_action);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/program-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, programs);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, offer);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, arguments);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, input);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, run_button);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, stop_button);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, hurry_button);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, progress);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, launches);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, shapes_button);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, shapes);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, shape_problem);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, output_button);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, question);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, question_text);
  gtk_widget_class_bind_template_child (widget_class, WgProgramBar, output);
  gtk_widget_class_bind_template_callback (widget_class, on_inputs_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_arguments_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_program_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_launch_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_shapes_shown);
}

static void
wg_program_bar_init (WgProgramBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  wg_output_links_attach (self->output);
  gtk_text_buffer_set_enable_undo (buffer, FALSE);
  gtk_text_buffer_create_tag (buffer, "note", "family", "sans-serif", "style", PANGO_STYLE_ITALIC, NULL);
  gtk_text_buffer_create_tag (buffer, "mistake", "weight", PANGO_WEIGHT_BOLD, NULL);
}
