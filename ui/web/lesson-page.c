/* Lays a lesson out as a web page. A step with a question has two sets of parts, of which the page shows
 * first those marked "asking", and then those marked "answered". */
#include "ui/web/lesson-page.h"

#include "ui/lessons/givens.h"
#include "ui/lessons/pair.h"
#include "ui/lessons/prose.h"
#include "ui/lessons/step-picture.h"
#include "ui/web/reel.h"

#include <glib/gi18n.h>

/* The steps share what a run's page has for its views, but none gets more than one of those. */
#define LESSON_BUDGET (3 * WG_REEL_BUDGET)

typedef struct {
  WgWebPage *page;
  const WgLesson *lesson;
  const WgLessonStep *step;
  const WgStepRuns *step_runs;
  WgProgress progress;
} Slide;

/* Opens a <div> that stays hidden until the step's question, if it has one, is revealed. */
static void
open_answered (const Slide *self)
{
  g_string_append (self->page->body,
                   self->step->question != NULL ? "<div class='answered' hidden>" : "<div>");
}

static void
write_passage (const Slide *self, const char *text, WgProseSources *sources)
{
  g_autofree char *html = wg_prose_to_html (text, self->step, self->step_runs, sources, NULL);

  g_string_append (self->page->body, html);
}

static void
write_prose (const Slide *self)
{
  const WgLessonStep *step = self->step;
  WgWebPage *page = self->page;
  WgProseSources sources = { 0 };

  wg_web_page_write (page, "<div class='prose'><h2>%s</h2>\n", step->title);
  write_passage (self, step->text, &sources);
  if (step->question != NULL) {
    wg_web_page_write (page, "<div class='question'><div>");
    write_passage (self, step->question, &sources);
    wg_web_page_write (page, "</div><button class='reveal asking'>%s</button>", _ ("Reveal"));
    open_answered (self);
    write_passage (self, step->answer, &sources);
    wg_web_page_write (page, "</div></div>\n");
  }

  g_autofree char *small_print = wg_prose_describe_sources (&sources, self->lesson);
  wg_web_page_write (page, "<p class='dim'>%s</p></div>\n", small_print);
}

static void
write_findings (const Slide *self, WgSide side)
{
  open_answered (self);
  wg_web_page_write_findings (self->page, self->step_runs->runs[side]->report, 0);
  wg_web_page_write (self->page, "</div>");
}

static gboolean
write_chart (const Slide *self, WgSide side, gboolean is_of_pair, GError **error)
{
  g_autoptr (GPtrArray) own = g_ptr_array_new ();
  WgChart chart = wg_step_picture_get_chart (self->step, self->step_runs, side, own);

  return wg_reel_write_chart (&chart, self->page, is_of_pair, error);
}

/* The caller unrefs the reel's stage, which is NULL on a failure. */
static WgReel
load_reel (const Slide *self, WgSide side, gboolean is_of_pair, GError **error)
{
  WgViewport viewport = wg_web_page_get_viewport (self->page, WG_LAYOUT_WIDE, is_of_pair);
  WgReel reel = { .budget =
                      MIN (LESSON_BUDGET / self->lesson->steps->len, WG_REEL_BUDGET) / (is_of_pair ? 2 : 1) };

  reel.stage = wg_step_picture_load_stage (self->step, self->step_runs->runs[side], &viewport, &reel.state,
                                           self->page->cancellable, error);
  return reel;
}

/* The picture beside an open question is a still, since playing on would give the answer away. */
static gboolean
write_question_picture (const Slide *self, GError **error)
{
  const WgLessonStep *step = self->step;
  if (!step->asks_with_view && !wg_givens_apply_to (step))
    return TRUE;

  WgReel reel = load_reel (self, step->side, FALSE, error);
  g_autoptr (WgStage) stage = reel.stage;
  if (stage == NULL)
    return FALSE;

  reel.budget = 0;
  if (step->asks_with_view)
    return step->bookmark.page == WG_PAGE_TIMING ? write_chart (self, step->side, FALSE, error)
                                                 : wg_reel_write (&reel, self->page, self->progress, error);

  WgScene *scenes[WG_N_LAYOUTS];
  for (WgWebLayout layout = 0; layout < WG_N_LAYOUTS; layout++) {
    WgViewport viewport = wg_web_page_get_viewport (self->page, layout, FALSE);
    scenes[layout] = wg_givens_draw (step, stage->run->report, stage->run->maps != NULL ? stage : NULL,
                                     &reel.state, &viewport);
  }
  return wg_reel_write_still (scenes, wg_reel_find_line (stage, &reel.state), self->page, error);
}

static gboolean
write_single (const Slide *self, GError **error)
{
  if (self->step->bookmark.page == WG_PAGE_TIMING)
    return write_chart (self, self->step->side, FALSE, error);

  WgReel reel = load_reel (self, self->step->side, FALSE, error);
  g_autoptr (WgStage) stage = reel.stage;
  return stage != NULL && wg_reel_write (&reel, self->page, self->progress, error);
}

static gboolean
write_side (const Slide *self, WgSide side, GError **error)
{
  if (self->step->bookmark.page == WG_PAGE_TIMING)
    return write_chart (self, side, TRUE, error);

  WgReel reel = load_reel (self, side, TRUE, error);
  g_autoptr (WgStage) stage = reel.stage;
  if (stage == NULL)
    return FALSE;

  WgReel beside = load_reel (self, side == WG_SIDE_ORIGINAL ? WG_SIDE_MENDED : WG_SIDE_ORIGINAL, TRUE, error);
  g_autoptr (WgStage) other = beside.stage;
  reel.other = other;
  reel.other_state = &beside.state;
  return other != NULL &&
         wg_reel_write (&reel, self->page, wg_progress_part (self->progress, side, WG_N_SIDES), error);
}

static gboolean
write_pair (const Slide *self, GError **error)
{
  wg_web_page_write (self->page, "<div class='pair'>");
  for (WgSide side = 0; side < WG_N_SIDES; side++) {
    g_autofree char *detail = wg_pair_describe (self->step, self->step_runs, self->step->bookmark.page, side);

    wg_web_page_write (self->page, "<div><h2 class='side'>%s <b>%s</b></h2>",
                       wg_pair_get_name (self->step, side), detail != NULL ? detail : "");
    if (!write_side (self, side, error))
      return FALSE;
    wg_web_page_write (self->page, "</div>");
  }
  wg_web_page_write (self->page, "</div>\n");
  return TRUE;
}

static gboolean
write_pictures (const Slide *self, GError **error)
{
  if (self->step->question != NULL) {
    wg_web_page_write (self->page, "<div class='asking'>");
    if (!write_question_picture (self, error))
      return FALSE;
    wg_web_page_write (self->page, "</div>");
  }

  open_answered (self);
  gboolean written =
      wg_step_picture_is_pair (self->step) ? write_pair (self, error) : write_single (self, error);
  wg_web_page_write_transport (self->page);
  wg_web_page_write (self->page, "</div>\n");
  return written;
}

static void
write_listing (const Slide *self, WgSide side)
{
  wg_web_page_write (self->page, "<div class='listing'>");
  write_findings (self, side);
  wg_web_page_write_source (self->page, self->step_runs->runs[side]);
  wg_web_page_write (self->page, "</div>");
}

/* The text is beside the picture, and the source under it; a pair's two sources are under the pair. */
static gboolean
write_columns (const Slide *self, GError **error)
{
  WgWebPage *page = self->page;

  wg_web_page_write (page, "<div class='columns'>");
  write_prose (self);
  if (wg_lesson_step_is_text_alone (self->step)) {
    wg_web_page_write (page, "</div>");
    return TRUE;
  }

  wg_web_page_write (page, "<div class='pictures'>");
  if (!write_pictures (self, error))
    return FALSE;
  wg_web_page_write (page, "</div>");
  if (wg_step_picture_is_pair (self->step)) {
    wg_web_page_write (page, "<div class='pair'>");
    write_listing (self, WG_SIDE_ORIGINAL);
    open_answered (self);
    write_listing (self, WG_SIDE_MENDED);
    wg_web_page_write (page, "</div></div>");
  } else {
    write_listing (self, self->step->side);
  }
  wg_web_page_write (page, "</div>");
  return TRUE;
}

GBytes *
wg_lesson_page_make (const WgLesson *lesson, const WgViewport *style, GString *complaints,
                     WgProgress progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (WgWebPage) page = wg_web_page_new (style, cancellable);

  wg_web_page_write (
      page,
      "<header><h1>%s</h1><div class='turning'><button data-action='previous'>%s</button><nav></nav>"
      "<button data-action='next'>%s</button></div></header>\n<main class='lesson'>\n",
      lesson->title, _ ("Previous"), _ ("Next"));
  for (uint32_t i = 0; i < lesson->steps->len; i++) {
    g_autoptr (WgStepRuns) step_runs = wg_step_picture_run (lesson, i, complaints, cancellable, error);
    const Slide slide = { page, lesson, lesson->steps->pdata[i], step_runs,
                          wg_progress_part (progress, i, lesson->steps->len) };

    wg_web_page_write (page, "<section class='slide' data-name='%u' data-title='%u'%s>\n", i + 1, i + 1,
                       i == 0 ? "" : " hidden");
    if (step_runs == NULL || !write_columns (&slide, error))
      return NULL;
    wg_web_page_write (page, "</section>\n");
    wg_progress_report (slide.progress, 1);
  }
  wg_web_page_write (page, "</main>\n");
  return wg_web_page_finish (page, lesson->title, error);
}
