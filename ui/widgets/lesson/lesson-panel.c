/* Shows the guide's step in words, and why a lesson could not be opened. */
#include "ui/widgets/lesson/lesson-panel.h"

#include "ui/lessons/pair.h"
#include "ui/widgets/common/widget.h"
#include "ui/widgets/lesson/prose-box.h"

#include <glib/gi18n.h>

/* Sentences that need more of the window than this scroll. */
#define MAX_SHARE_OF_HEIGHT 0.3
#define MAX_IMAGE_SHARE_OF_HEIGHT 0.22

struct _WgLessonPanel {
  AdwBin parent_instance;

  GtkWidget *problem_bar;
  GtkLabel *problem;
  GtkWidget *step;
  GtkLabel *title;
  GtkLabel *place;
  GtkWidget *sides;
  GtkLabel *original_name;
  GtkLabel *mended_name;
  GtkButton *next;
  GtkScrolledWindow *scroller;
  GtkWidget *passages;
  GtkBox *text;
  GtkBox *question;
  GtkLabel *guess;
  GtkWidget *prediction_row;
  GtkEditable *prediction;
  GtkBox *answer;
  GtkBox *images;
  GtkLabel *small_print;

  const WgLessonStep *shown; /* only ever compared */
  guint fit_source;
};

G_DEFINE_FINAL_TYPE (WgLessonPanel, wg_lesson_panel, ADW_TYPE_BIN)

/* The answer takes the place of what led up to the question, which leaves the picture its room. A step of
 * text alone has the lesson's page instead. */
static void
show_passages (WgLessonPanel *self, const WgGuideState *state)
{
  const WgLessonStep *step = state->step;
  gboolean is_here = !wg_lesson_step_is_text_alone (step);
  gboolean is_answered = step->answer != NULL && !state->asking;
  const char *guess = state->asking ? "" : gtk_editable_get_text (self->prediction);
  g_autofree char *said = *guess != '\0' ? g_strdup_printf (_ ("You said: %s"), guess) : NULL;
  WgImagePlace images = {
    (int32_t) (wg_prose_box_measure_window (GTK_WIDGET (self)) * MAX_IMAGE_SHARE_OF_HEIGHT), self->images
  };
  WgProseSources sources = { 0 };

  wg_widget_clear_box (self->images);
  wg_prose_box_fill (self->text, is_here && !is_answered ? step->text : NULL, state, images, &sources);
  wg_prose_box_fill (self->question, is_here ? step->question : NULL, state, images, &sources);
  wg_prose_box_fill (self->answer, is_here && is_answered ? step->answer : NULL, state, images, &sources);
  wg_widget_show_text (self->guess, said);
  wg_widget_set_css_class (GTK_WIDGET (self->question), "answered", !state->asking);

  g_autofree char *small_print = is_here ? wg_prose_describe_sources (&sources, state->lesson) : NULL;
  wg_widget_show_text (self->small_print, small_print);
  gtk_widget_set_visible (GTK_WIDGET (self->scroller), is_here || state->asking || said != NULL);
}

/* A scrolled window does not ask for the height that its text needs at its width. */
static void
fit_passages (WgLessonPanel *self)
{
  int32_t width = gtk_widget_get_width (GTK_WIDGET (self->scroller));
  int32_t room = gtk_widget_get_height (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))));
  int32_t height = 0;
  if (width == 0)
    return;

  gtk_widget_measure (self->passages, GTK_ORIENTATION_VERTICAL, width, NULL, &height, NULL, NULL);
  gtk_scrolled_window_set_min_content_height (self->scroller,
                                              MIN (height, (int32_t) (room * MAX_SHARE_OF_HEIGHT)));
}

static void
on_fit_due (void *data)
{
  WgLessonPanel *self = data;

  self->fit_source = 0;
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    fit_passages (self);
}

/* This is called while the window is laid out, when no size may change. */
static void
queue_fit (WgLessonPanel *self)
{
  if (self->fit_source == 0)
    self->fit_source = g_timeout_add_once (0, on_fit_due, self);
}

static void
on_guide_changed (WgLessonPanel *self, WgGuide *guide)
{
  const WgGuideState *state = wg_guide_get_state (guide);

  gtk_widget_set_visible (GTK_WIDGET (self), state->lesson != NULL || state->problem != NULL);
  gtk_widget_set_visible (self->problem_bar, state->problem != NULL);
  gtk_widget_set_visible (self->step, state->lesson != NULL);
  wg_widget_update_label (self->problem, state->problem);
  if (state->step != self->shown)
    gtk_editable_set_text (self->prediction, "");
  self->shown = state->step;
  if (state->lesson == NULL)
    return;

  g_autofree char *place = g_strdup_printf (_ ("%u of %u · %s"), state->index + 1, state->lesson->steps->len,
                                            state->lesson->title);
  wg_widget_update_label (self->title, state->step->title);
  wg_widget_update_label (self->place, place);
  gtk_widget_set_visible (GTK_WIDGET (self->title), !wg_lesson_step_is_text_alone (state->step));
  wg_widget_update_label (self->original_name, wg_pair_get_name (state->step, WG_SIDE_ORIGINAL));
  wg_widget_update_label (self->mended_name, wg_pair_get_name (state->step, WG_SIDE_MENDED));
  gtk_widget_set_visible (self->sides, state->step->has_mended && !state->asking);
  if (!state->asking && gtk_widget_get_focus_child (self->prediction_row) != NULL)
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  gtk_widget_set_visible (self->prediction_row, state->asking);
  gtk_button_set_label (self->next, state->asking ? _ ("Reveal") : _ ("Next"));
  show_passages (self, state);
  fit_passages (self);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static void
on_predicted (GtkWidget *entry)
{
  gtk_widget_activate_action (entry, "lesson.next", NULL);
}

void
wg_lesson_panel_watch (WgLessonPanel *self, WgGuide *guide)
{
  g_signal_connect_object (guide, "changed", G_CALLBACK (on_guide_changed), self, G_CONNECT_SWAPPED);
}

static void
wg_lesson_panel_finalize (GObject *object)
{
  g_clear_handle_id (&WG_LESSON_PANEL (object)->fit_source, g_source_remove);
  G_OBJECT_CLASS (wg_lesson_panel_parent_class)->finalize (object);
}

static void
wg_lesson_panel_class_init (WgLessonPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = wg_lesson_panel_finalize;
  gtk_widget_class_set_css_name (widget_class, "lessonpanel");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/lesson-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, problem_bar);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, problem);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, step);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, title);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, place);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, sides);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, original_name);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, mended_name);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, guess);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, next);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, scroller);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, passages);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, text);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, question);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, prediction_row);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, prediction);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, answer);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, images);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPanel, small_print);
  gtk_widget_class_bind_template_callback (widget_class, on_predicted);
}

static void
wg_lesson_panel_init (WgLessonPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (gtk_scrolled_window_get_hadjustment (self->scroller), "changed",
                           G_CALLBACK (queue_fit), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_scrolled_window_get_vadjustment (self->scroller), "changed",
                           G_CALLBACK (queue_fit), self, G_CONNECT_SWAPPED);
}
