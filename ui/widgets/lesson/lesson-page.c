/* Chooses what a lesson shows in place of the window's pages, and draws its two Why charts. */
#include "ui/widgets/lesson/lesson-page.h"

#include "ui/charts/why.h"
#include "ui/widgets/lesson/pair-heading.h"
#include "ui/widgets/lesson/prose-box.h"

#define MAX_IMAGE_SHARE_OF_HEIGHT 0.4
/* A chart's height is worked out for this width until the page has one. */
#define USUAL_CHART_WIDTH 520

typedef struct {
  GtkLabel *heading;
  AdwBin *place;
  WgSceneArea *area;
  WgRunController *runs; /* the frame's; NULL while the charts are not shown */
  WgRunController *other_runs;
} Half;

struct _WgLessonPage {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkLabel *title;
  GtkBox *text;
  GtkBox *question;
  GtkBox *answer;
  GtkLabel *small_print;
  Half halves[WG_N_SIDES];

  WgGuide *guide;
  WgPlayback *playback;
  WgLessonFrame *frame;
  GObject *timing_page;
};

G_DEFINE_FINAL_TYPE (WgLessonPage, wg_lesson_page, ADW_TYPE_BIN)

static WgChart
make_chart (const Half *half, GPtrArray *reports)
{
  WgChart chart = { .reports = reports, .kind = WG_CHART_WHY, .awaits_run = TRUE };
  if (half->runs == NULL)
    return chart;

  WgReport *report = wg_run_controller_get_fresh_report (half->runs);
  const WgRun *run = wg_run_controller_get_run (half->runs);
  chart.awaits_run = wg_run_controller_get_status (half->runs)->busy;
  chart.beside = wg_run_controller_get_fresh_report (half->other_runs);
  if (report != NULL)
    g_ptr_array_add (reports, report);
  if (run != NULL && run->report == report)
    wg_why_quote_lines (&chart, run);
  return chart;
}

static WgScene *
draw_chart (const WgViewport *viewport, void *half)
{
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  WgChart chart = make_chart (half, reports);

  return wg_chart_build (&chart, viewport);
}

static void
show_charts (WgLessonPage *self, const WgLessonStep *step)
{
  WgRunController *const *runs = wg_lesson_frame_get_runs (self->frame);

  for (WgSide side = 0; side < WG_N_SIDES; side++) {
    Half *half = &self->halves[side];
    GtkWidget *area = GTK_WIDGET (half->area);
    g_autoptr (GPtrArray) reports = g_ptr_array_new ();

    half->runs = runs[side];
    half->other_runs = runs[1 - side];
    WgChart chart = make_chart (half, reports);
    float width = gtk_widget_get_width (area) > 0 ? (float) gtk_widget_get_width (area) : USUAL_CHART_WIDTH;
    gtk_widget_set_size_request (area, -1, (int32_t) wg_chart_get_height (&chart, width));
    wg_pair_heading_show (half->heading, step, runs, WG_PAGE_TIMING, side);
    wg_scene_area_invalidate (half->area);
  }
}

static void
show_text (WgLessonPage *self)
{
  const WgGuideState *state = wg_guide_get_state (self->guide);
  if (state->step == NULL || !wg_lesson_step_is_text_alone (state->step))
    return;

  WgImagePlace images = { (int32_t) (wg_prose_box_measure_window (GTK_WIDGET (self)) *
                                     MAX_IMAGE_SHARE_OF_HEIGHT) };
  WgProseSources sources = { 0 };

  wg_widget_update_label (self->title, state->step->title);
  wg_prose_box_fill (self->text, state->step->text, state, images, &sources);
  wg_prose_box_fill (self->question, state->step->question, state, images, &sources);
  wg_prose_box_fill (self->answer, state->asking ? NULL : state->step->answer, state, images, &sources);

  g_autofree char *small_print = wg_prose_describe_sources (&sources, state->lesson);
  wg_widget_show_text (self->small_print, small_print);
}

/* The name of a child of the stack, or NULL. */
static const char *
choose_child (WgLessonPage *self, const WgGuideState *state)
{
  g_autofree char *kind = NULL;

  if (state->step != NULL && wg_lesson_step_is_text_alone (state->step))
    return "text";
  if (state->step == NULL || wg_playback_get_page (self->playback) != WG_PAGE_TIMING)
    return NULL;
  if (wg_guide_hides_view (self->guide))
    return "cover";

  g_object_get (self->timing_page, "kind", &kind, NULL);
  gboolean has_pair =
      state->side_by_side && !state->asking && wg_lesson_frame_get_runs (self->frame)[WG_SIDE_MENDED] != NULL;
  return has_pair && wg_chart_kind_from_id (kind) == WG_CHART_WHY ? "charts" : NULL;
}

static void
update (WgLessonPage *self)
{
  if (self->guide == NULL)
    return;

  const WgGuideState *state = wg_guide_get_state (self->guide);
  const char *child = choose_child (self, state);

  for (WgSide side = 0; side < WG_N_SIDES; side++)
    self->halves[side].runs = NULL;
  if (g_strcmp0 (child, "charts") == 0)
    show_charts (self, state->step);
  if (child != NULL)
    gtk_stack_set_visible_child_name (self->stack, child);
  gtk_widget_set_visible (GTK_WIDGET (self), child != NULL);
}

void
wg_lesson_page_watch (WgLessonPage *self, WgGuide *guide, WgPlayback *playback, WgLessonFrame *frame,
                      GObject *timing_page)
{
  self->guide = g_object_ref (guide);
  self->playback = g_object_ref (playback);
  self->frame = g_object_ref (frame);
  self->timing_page = g_object_ref (timing_page);
  g_signal_connect_object (guide, "changed", G_CALLBACK (show_text), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (guide, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (playback, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (frame, "runs-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (timing_page, "notify::kind", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
}

static void
wg_lesson_page_dispose (GObject *object)
{
  WgLessonPage *self = WG_LESSON_PAGE (object);

  if (self->guide != NULL)
    g_signal_handlers_disconnect_by_data (self->guide, self);
  g_clear_object (&self->guide);
  g_clear_object (&self->playback);
  g_clear_object (&self->frame);
  g_clear_object (&self->timing_page);
  G_OBJECT_CLASS (wg_lesson_page_parent_class)->dispose (object);
}

static void
wg_lesson_page_class_init (WgLessonPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wg_lesson_page_dispose;
  gtk_widget_class_set_css_name (widget_class, "lessonpage");
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/lesson-page.ui");
  gtk_widget_class_bind_template_child (widget_class, WgLessonPage, stack);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPage, title);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPage, text);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPage, question);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPage, answer);
  gtk_widget_class_bind_template_child (widget_class, WgLessonPage, small_print);
  gtk_widget_class_bind_template_child_full (
      widget_class, "original_heading", FALSE,
      G_STRUCT_OFFSET (WgLessonPage, halves[WG_SIDE_ORIGINAL].heading));
  gtk_widget_class_bind_template_child_full (widget_class, "mended_heading", FALSE,
                                             G_STRUCT_OFFSET (WgLessonPage, halves[WG_SIDE_MENDED].heading));
  gtk_widget_class_bind_template_child_full (widget_class, "original_chart", FALSE,
                                             G_STRUCT_OFFSET (WgLessonPage, halves[WG_SIDE_ORIGINAL].place));
  gtk_widget_class_bind_template_child_full (widget_class, "mended_chart", FALSE,
                                             G_STRUCT_OFFSET (WgLessonPage, halves[WG_SIDE_MENDED].place));
}

static void
wg_lesson_page_init (WgLessonPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (WgSide side = 0; side < WG_N_SIDES; side++) {
    Half *half = &self->halves[side];
    half->area = wg_scene_area_new (FALSE, draw_chart, half);
    adw_bin_set_child (half->place, GTK_WIDGET (half->area));
  }
}
