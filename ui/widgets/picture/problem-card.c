/* Lies over the canvas, and says why its picture is missing, out of date or unfinished. */
#include "ui/widgets/picture/problem-card.h"

#include "gpu/base/error.h"
#include "ui/widgets/picture/compiler-log.h"

#include <glib/gi18n.h>

struct _WgProblemCard {
  WgPanel parent_instance;

  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *message;
  GtkLabel *footnote;
  GtkButton *remedy;
  const char *action;
};

G_DEFINE_FINAL_TYPE (WgProblemCard, wg_problem_card, WG_TYPE_PANEL)

/* All but the title may be NULL. */
typedef struct {
  const char *title;
  const char *message;
  const char *remedy;
  const char *action; /* with its target */
} Problem;

static const char *
title_of_error (const GError *error)
{
  static const char *const titles[] = {
    [WG_ERROR_HEADER] = N_ ("The Launch Could Not Be Worked Out"),
    [WG_ERROR_COMPILE] = N_ ("The Kernel Does Not Compile"),
    [WG_ERROR_ARGUMENTS] = N_ ("The Arguments Do Not Fit the Kernel"),
    [WG_ERROR_LIMIT] = N_ ("This Is Too Large to Run"),
    [WG_ERROR_NO_GPU] = N_ ("No GPU Can Be Used"),
    [WG_ERROR_CONNECTION] = N_ ("The Other Computer Cannot Be Reached"),
  };
  gboolean known = error->domain == WG_ERROR && (size_t) error->code < G_N_ELEMENTS (titles) &&
                   titles[error->code] != NULL;
  return known ? _ (titles[error->code]) : _ ("Could Not Run");
}

static Problem
describe_error (const GError *error, const WgSetup *setup)
{
  Problem problem = { title_of_error (error), error->message, _ ("_Run Again"), "launch.run" };
  gboolean is_gpus =
      g_error_matches (error, WG_ERROR, WG_ERROR_NO_GPU) || g_error_matches (error, WG_ERROR, WG_ERROR_CUDA);

  if (g_error_matches (error, WG_ERROR, WG_ERROR_UNFINISHED)) {
    /* The message reads "FILE:LINE: warning: Could not finish checking: REASON", and the title says that
     * much. */
    const char *reason = g_strrstr (error->message, ": ") + strlen (": ");
    return (Problem){ _ ("Could Not Finish Checking"), reason };
  }
  if (is_gpus && setup->engine != WG_ENGINE_SIMULATOR) {
    problem.remedy = _ ("Use the _Simulator");
    problem.action = "launch.engine::sim";
  } else if (wg_setup_changes_launch (setup) && !g_error_matches (error, WG_ERROR, WG_ERROR_CONNECTION)) {
    problem.remedy = _ ("_Reset the Launch");
    problem.action = "launch.reset";
  }
  return problem;
}

static Problem
find_problem (WgRunController *runs, const WgSetup *setup)
{
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  gboolean fresh = wg_run_controller_get_fresh_report (runs) != NULL;

  if (status->needs_program_run && status->program.kind == WG_VERDICT_NOT_RUN)
    return (Problem){ _ ("Could Not Run"), status->program.detail };
  if (status->needs_program_run)
    return (Problem){
      _ ("This Is a Whole Program"),
      _ ("Run Program builds it and runs it on this computer. Each kernel that it launches can then be looked at here.")
    };
  if (status->needs_header)
    return (Problem){
      _ ("How Should This Be Launched?"),
      _ ("A few comment lines say what grid, block and arguments a kernel gets. This file has none yet, but they can be guessed from its code."),
      _ ("_Propose a Launch…"), "file.propose-header"
    };
  if (status->error != NULL)
    return describe_error (status->error, setup);
  if (status->refusal != NULL)
    return (Problem){ _ ("This Launch Is Illegal"),
                      g_array_index (status->refusal->findings, WgFinding, 0).message,
                      wg_setup_changes_launch (setup) ? _ ("_Reset the Launch") : NULL, "launch.reset" };
  if (status->stopped && !fresh)
    return (Problem){ _ ("Stopped"), NULL, _ ("_Run Again"), "launch.run" };
  if (status->slow && !fresh)
    return (Problem){ _ ("Running…") };
  return (Problem){ NULL };
}

/* A finding reads as a compiler's message does. A name such as "blockDim.x" keeps its case. */
static char *
make_sentence (const char *finding)
{
  gboolean starts_with_word = finding[strspn (finding, G_CSET_a_2_z)] == ' ';
  char *sentence = g_strconcat (finding, g_str_has_suffix (finding, ".") ? "" : ".", NULL);
  if (starts_with_word)
    sentence[0] = g_ascii_toupper (sentence[0]);
  return sentence;
}

static void
show_message (WgProblemCard *self, const WgRunStatus *status, const char *message)
{
  const WgExperiment *experiment = wg_document_get_experiment (wg_panel_get_document (self));
  gboolean is_log = g_error_matches (status->error, WG_ERROR, WG_ERROR_COMPILE);

  g_autofree char *reworded = NULL;
  if (is_log)
    reworded = wg_compiler_log_abridge (message, experiment == NULL ? "" : experiment->file_name);
  else if (status->refusal != NULL || g_error_matches (status->error, WG_ERROR, WG_ERROR_UNFINISHED))
    reworded = make_sentence (message);
  wg_widget_show_text (self->message, reworded != NULL ? reworded : message);
  wg_widget_set_css_class (GTK_WIDGET (self->message), "code", is_log);
}

static void
wg_problem_card_runs_changed (WgPanel *panel, WgRunController *runs)
{
  WgProblemCard *self = WG_PROBLEM_CARD (panel);
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  Problem problem = find_problem (runs, wg_document_get_setup (wg_panel_get_document (panel)));

  gtk_widget_set_visible (GTK_WIDGET (self), problem.title != NULL);
  if (problem.title == NULL)
    return;

  gtk_widget_set_visible (GTK_WIDGET (self->icon),
                          problem.message != NULL && !status->needs_program_run &&
                              !g_error_matches (status->error, WG_ERROR, WG_ERROR_UNFINISHED));
  wg_widget_update_label (self->title, problem.title);
  show_message (self, status, problem.message);
  wg_widget_show_text (self->footnote,
                       status->outdated && !status->unrelated ? _ ("The picture is out of date.") : NULL);

  gtk_widget_set_visible (GTK_WIDGET (self->remedy), problem.remedy != NULL);
  if (problem.remedy == NULL)
    return;

  gtk_button_set_label (self->remedy, problem.remedy);
  self->action = problem.action;
}

static void
on_remedy_clicked (WgProblemCard *self)
{
  wg_widget_activate_detailed (GTK_WIDGET (self), self->action);
}

static void
wg_problem_card_class_init (WgProblemCardClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  WG_PANEL_CLASS (class)->runs_changed = wg_problem_card_runs_changed;

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/problem-card.ui");
  gtk_widget_class_bind_template_child (widget_class, WgProblemCard, icon);
  gtk_widget_class_bind_template_child (widget_class, WgProblemCard, title);
  gtk_widget_class_bind_template_child (widget_class, WgProblemCard, message);
  gtk_widget_class_bind_template_child (widget_class, WgProblemCard, footnote);
  gtk_widget_class_bind_template_child (widget_class, WgProblemCard, remedy);
  gtk_widget_class_bind_template_callback (widget_class, on_remedy_clicked);
}

static void
wg_problem_card_init (WgProblemCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
