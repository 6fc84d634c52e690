/* The actions that lead through a lesson, for buttons, keys and a presenter's remote control. */
#include "ui/widgets/lesson/lesson-actions.h"

#include "gpu/base/file.h"
#include "ui/base/names.h"
#include "ui/base/task.h"
#include "ui/lessons/catalogue.h"
#include "ui/state/actions/actions.h"
#include "ui/widgets/common/compat.h"
#include "ui/widgets/lesson/pdf-saver.h"
#include "ui/widgets/lesson/step-dialog.h"
#include "ui/widgets/timing/timing-state.h"

#include <glib/gi18n.h>

#define CONTEXT_KEY "lesson-actions"
/* The catalogue begins with the lessons that answer a learner's question. */
#define N_QUESTIONS 5

/* It lives as long as the window. */
typedef struct {
  GtkWidget *window;
  WgGuide *guide;
  WgTimingPage *timing_page;
  GtkMenuButton *button;
  GActionMap *actions;
  GFile *target;       /* the lesson that a step was last added to, or NULL */
  gboolean hid_source; /* to make room for two pictures */
  gboolean hides_spoilers;
  WgHandoutKind pdf_kind; /* that a file is being chosen for */
  GCancellable *saving;   /* for every PDF */
} LessonActions;

static const char *const side_names[] = { "original", "mended", "both" };

static void
on_builtin (GSimpleAction *action G_GNUC_UNUSED, GVariant *name, void *data)
{
  const LessonActions *self = data;
  g_autoptr (GFile) file = wg_catalogue_find (g_variant_get_string (name, NULL), g_get_language_names ());

  if (file != NULL)
    wg_guide_open (self->guide, file);
}

static void
on_file_chosen (GtkWidget *window, GFile *file)
{
  const LessonActions *self = g_object_get_data (G_OBJECT (window), CONTEXT_KEY);
  wg_guide_open (self->guide, file);
}

static void
on_step_added (GtkWidget *window, GFile *file)
{
  LessonActions *self = g_object_get_data (G_OBJECT (window), CONTEXT_KEY);
  g_autofree char *shown = wg_names_show_file (file);

  g_set_object (&self->target, file);
  wg_guide_refresh (self->guide, file);
  wg_widget_announce (window, _ ("Step added to “%s”"), shown);
}

static void
add_step (const LessonActions *self)
{
  const WgLesson *lesson = wg_guide_get_state (self->guide)->lesson;
  GFile *target = lesson != NULL && g_file_is_native (lesson->file) ? lesson->file : self->target;
  WgLessonStep *step = wg_guide_capture_step (self->guide);

  if (step == NULL)
    return;

  if (step->bookmark.page == WG_PAGE_TIMING)
    wg_timing_state_capture_step (self->timing_page, step);
  gtk_window_present (wg_step_dialog_new (GTK_WINDOW (self->window), step, target, on_step_added));
}

static void
on_pdf_chosen (GtkWidget *window, GFile *file)
{
  const LessonActions *self = g_object_get_data (G_OBJECT (window), CONTEXT_KEY);
  WgLesson *lesson = wg_guide_get_state (self->guide)->lesson;

  if (lesson != NULL)
    wg_pdf_saver_start (window, lesson, self->pdf_kind, file, self->saving);
}

static void
on_save_pdf (GSimpleAction *action, GVariant *parameter G_GNUC_UNUSED, void *data)
{
  LessonActions *self = data;
  gboolean has_answers = g_str_equal (g_action_get_name (G_ACTION (action)), "save-pdf");
  g_autoptr (GtkFileFilter) filter = wg_compat_new_file_filter (_ ("PDF"), (const char *[]){ "pdf", NULL });
  g_autofree char *stem = wg_file_dup_stem (wg_guide_get_state (self->guide)->lesson->file);
  g_autofree char *name = g_strdup_printf (has_answers ? "%s.pdf" : _ ("%s-questions.pdf"), stem);

  self->pdf_kind = has_answers ? WG_HANDOUT_WITH_ANSWERS : WG_HANDOUT_WITHOUT_ANSWERS;
  wg_compat_choose_file (self->window, WG_CHOOSE_FILE_TO_SAVE, _ ("Save as PDF"), name, filter,
                         on_pdf_chosen);
}

static void
on_action (GSimpleAction *action, GVariant *parameter G_GNUC_UNUSED, void *data)
{
  const LessonActions *self = data;
  const WgGuideState *state = wg_guide_get_state (self->guide);
  const char *name = g_action_get_name (G_ACTION (action));

  if (g_str_equal (name, "next") || g_str_equal (name, "previous")) {
    wg_guide_move (self->guide, g_str_equal (name, "next") ? 1 : -1);
  } else if (g_str_equal (name, "put-back")) {
    wg_guide_put_back (self->guide);
  } else if (g_str_equal (name, "swap")) {
    wg_guide_show (self->guide, state->side == WG_SIDE_ORIGINAL ? WG_SIDE_MENDED : WG_SIDE_ORIGINAL, FALSE);
  } else if (g_str_equal (name, "compare")) {
    wg_guide_show (self->guide, WG_SIDE_ORIGINAL, !state->side_by_side);
  } else if (g_str_equal (name, "close")) {
    wg_guide_close (self->guide);
  } else if (g_str_equal (name, "dismiss")) {
    wg_guide_dismiss_problem (self->guide);
  } else if (g_str_equal (name, "list")) {
    if (gtk_widget_get_mapped (GTK_WIDGET (self->button)))
      gtk_menu_button_popup (self->button);
  } else if (g_str_equal (name, "add-step")) {
    add_step (self);
  } else {
    g_autoptr (GtkFileFilter) filter =
        wg_compat_new_file_filter (_ ("Lessons"), (const char *[]){ "lesson", "lesson.txt", NULL });
    wg_compat_choose_file (self->window, WG_CHOOSE_FILE_TO_OPEN, _ ("Open Lesson"), NULL, filter,
                           on_file_chosen);
  }
}

static void
on_show (GSimpleAction *action G_GNUC_UNUSED, GVariant *value, void *data)
{
  const LessonActions *self = data;

  for (uint32_t i = 0; i < G_N_ELEMENTS (side_names); i++)
    if (g_str_equal (g_variant_get_string (value, NULL), side_names[i]))
      wg_guide_show (self->guide, i % WG_N_SIDES, i == WG_N_SIDES);
}

static void
make_room (LessonActions *self, gboolean for_two)
{
  GActionGroup *window = G_ACTION_GROUP (self->window);
  g_autoptr (GVariant) shown = g_action_group_get_action_state (window, "show-source");

  if (for_two == self->hid_source || (for_two && !g_variant_get_boolean (shown)))
    return;
  self->hid_source = for_two;
  g_action_group_change_action_state (
      window, "show-source",
      g_variant_new_boolean (!for_two && !gtk_widget_has_css_class (self->window, "presenting")));
}

/* The style makes them invisible. This keeps them from tooltips, the keyboard and screen readers too. */
static void
hide_spoilers (GtkWidget *widget, gboolean hidden)
{
  if (gtk_widget_has_css_class (widget, "spoiler")) {
    gtk_widget_set_can_target (widget, !hidden);
    gtk_widget_set_can_focus (widget, !hidden);
    gtk_accessible_update_state (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_STATE_HIDDEN,
                                 hidden || !gtk_widget_get_visible (widget), -1);
  }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    hide_spoilers (child, hidden);
}

static void
on_guide_changed (GtkWidget *window)
{
  LessonActions *self = g_object_get_data (G_OBJECT (window), CONTEXT_KEY);
  const WgGuideState *state = wg_guide_get_state (self->guide);
  gboolean is_open = state->lesson != NULL;
  gboolean has_pair = is_open && state->step->has_mended && !state->asking;

  wg_actions_enable (self->actions, "next", wg_guide_can_move (self->guide, 1));
  wg_actions_enable (self->actions, "previous", wg_guide_can_move (self->guide, -1));
  wg_actions_enable (self->actions, "put-back", is_open);
  wg_actions_enable (self->actions, "close", is_open);
  wg_actions_enable (self->actions, "save-pdf", is_open);
  wg_actions_enable (self->actions, "save-questions", is_open);
  wg_actions_enable (self->actions, "swap", has_pair);
  wg_actions_enable (self->actions, "compare", has_pair);
  wg_actions_enable (self->actions, "show", has_pair);
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (self->actions, "show")),
      g_variant_new_string (side_names[state->side_by_side ? WG_N_SIDES : state->side]));
  wg_widget_set_css_class (window, "in-lesson", is_open);
  wg_widget_set_css_class (window, "predicting", state->asking);
  if (self->hides_spoilers != state->asking)
    hide_spoilers (window, state->asking);
  self->hides_spoilers = state->asking;
  make_room (self, state->side_by_side && !state->asking);
}

static void
on_status_changed (GActionMap *actions, WgRunController *runs)
{
  wg_actions_enable (actions, "add-step", wg_run_controller_get_fresh_report (runs) != NULL);
}

/* The titles are read only once they are wanted, to keep the start quick. */
static void
fill_menu (GtkMenuButton *button, void *user_data G_GNUC_UNUSED)
{
  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;

  g_auto (GStrv) names = wg_catalogue_list ();
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) questions = g_menu_new ();
  g_autoptr (GMenu) topics = g_menu_new ();
  g_autoptr (GMenu) own = g_menu_new ();

  for (uint32_t i = 0; names[i] != NULL; i++) {
    g_autoptr (GFile) file = wg_catalogue_find (names[i], g_get_language_names ());
    g_autoptr (WgLesson) lesson = wg_lesson_load (file, NULL);
    wg_widget_append_menu_choice (i < N_QUESTIONS ? questions : topics, lesson->title, "lesson.builtin",
                                  names[i]);
  }
  g_menu_append (own, _ ("_Open Lesson…"), "lesson.open");
  g_menu_append (own, _ ("_Add This as a Step…"), "lesson.add-step");
  g_menu_append (own, _ ("Save as _PDF…"), "lesson.save-pdf");
  g_menu_append (own, _ ("Save as PDF _Without Answers…"), "lesson.save-questions");
  g_menu_append_section (menu, _ ("Learners’ Questions"), G_MENU_MODEL (questions));
  g_menu_append_section (menu, _ ("Mistakes and Costs"), G_MENU_MODEL (topics));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (own));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
context_free (void *data)
{
  g_autofree LessonActions *self = data;

  g_object_unref (self->actions);
  g_object_unref (self->guide);
  g_clear_object (&self->target);
  wg_task_cancel (&self->saving);
}

void
wg_lesson_actions_install (GtkApplicationWindow *window, WgGuide *guide, WgTimingPage *timing_page,
                           GtkMenuButton *button)
{
  static const GActionEntry entries[] = {
    { "builtin", on_builtin, "s" }, { "show", NULL, "s", "'original'", on_show },
    { "next", on_action },          { "previous", on_action },
    { "put-back", on_action },      { "swap", on_action },
    { "compare", on_action },       { "close", on_action },
    { "dismiss", on_action },       { "list", on_action },
    { "add-step", on_action },      { "open", on_action },
    { "save-pdf", on_save_pdf },    { "save-questions", on_save_pdf },
  };
  LessonActions *self = g_new (LessonActions, 1);

  *self = (LessonActions){ GTK_WIDGET (window),
                           g_object_ref (guide),
                           timing_page,
                           button,
                           G_ACTION_MAP (g_simple_action_group_new ()),
                           .saving = g_cancellable_new () };
  g_signal_connect_object (window, "destroy", G_CALLBACK (g_cancellable_cancel), self->saving,
                           G_CONNECT_SWAPPED);
  g_object_set_data_full (G_OBJECT (window), CONTEXT_KEY, self, context_free);
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (self->window, "lesson", G_ACTION_GROUP (self->actions));
  gtk_menu_button_set_create_popup_func (button, fill_menu, NULL, NULL);

  g_signal_connect_object (guide, "changed", G_CALLBACK (on_guide_changed), window, G_CONNECT_SWAPPED);
  g_signal_connect_object (guide, "step-shown", G_CALLBACK (wg_timing_state_show_step), timing_page,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (wg_panel_get_runs (timing_page), "changed", G_CALLBACK (on_status_changed),
                           self->actions, G_CONNECT_SWAPPED);
  on_guide_changed (self->window);
}
