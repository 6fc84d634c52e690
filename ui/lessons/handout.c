/* Lays a lesson's steps out as pages: text above, and below it the picture or the pair of pictures. */
#include "ui/lessons/handout.h"

#include "gpu/base/text.h"
#include "ui/lessons/givens.h"
#include "ui/lessons/pair.h"
#include "ui/lessons/paper.h"
#include "ui/lessons/step-picture.h"
#include "ui/render/scene-cairo.h"

#include <glib/gi18n.h>

#define MIN_PICTURE_HEIGHT 420.0F
#define RASTER_SCALE 2
#define PAIR_HEADING_HEIGHT 62.0F
/* Left free under a question that has no answer. */
#define WRITING_ROOM 70.0F

static const WgPaperType beside_picture = { 18, 220 };
static const WgPaperType alone = { 24, 380 };

typedef struct {
  char *name;
  char *text;
} Listing;

typedef struct {
  const WgLesson *lesson;
  WgHandoutKind kind;
  WgViewport style;
  WgPaper *paper;
  GArray *listings; /* of Listing: each source that a step has shown, once */
  GCancellable *cancellable;
} Handout;

static gboolean
is_asking (const Handout *self, const WgLessonStep *step)
{
  return self->kind == WG_HANDOUT_WITHOUT_ANSWERS && step->question != NULL;
}

/* Sources */

static void
clear_listing (void *data)
{
  g_free (((Listing *) data)->name);
  g_free (((Listing *) data)->text);
}

static void
add_listing (const Handout *self, const char *name, const char *text, GPtrArray *names)
{
  if (!g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
    g_ptr_array_add (names, g_strdup (name));
  for (guint i = 0; i < self->listings->len; i++)
    if (g_str_equal (g_array_index (self->listings, Listing, i).name, name))
      return;
  g_array_append_vals (self->listings, &(Listing){ g_strdup (name), g_strdup (text) }, 1);
}

/* Notes the step's kernels, and the lesson's files that they include. Returns their names. The launch that a
 * question does not open with may be its answer. */
static char *
note_sources (const Handout *self, const WgLessonStep *step, const WgStepRuns *step_runs)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (WgSide side = 0; side < WG_N_SIDES && step_runs->runs[side] != NULL; side++) {
    const WgRun *run = step_runs->runs[side];
    const GPtrArray *sources = run->launch->kernel->module->sources;
    g_autofree char *name = wg_file_describe (step->launches[side].file);
    if (is_asking (self, step) && side != step->side)
      continue;

    add_listing (self, name, run->experiment->source, names);
    for (guint i = 1; sources != NULL && i < sources->len; i++) {
      const WgSourceFile *source = sources->pdata[i];
      if (g_hash_table_contains (self->lesson->files, source->name))
        add_listing (self, source->name, source->text, names);
    }
  }
  g_ptr_array_add (names, NULL);
  return g_strjoinv (", ", (char **) names->pdata);
}

/* Text */

static char *
format_heading (const char *above, const char *title)
{
  return g_markup_printf_escaped (
      "<span size='small' alpha='70%%'>%s</span>\n<span size='x-large' weight='bold'>%s</span>", above,
      title);
}

static void
append_passage (GArray *page, const char *passage, const WgLessonStep *step, const WgStepRuns *step_runs,
                WgProseSources *sources)
{
  g_autoptr (GArray) blocks =
      wg_prose_to_blocks (passage, step, step_runs, WG_PROSE_FOR_PAPER, sources, NULL);

  for (guint i = 0; i < blocks->len; i++) {
    WgProseBlock block = g_array_index (blocks, WgProseBlock, i);
    block.markup = g_strdup_printf (passage == step->question ? "<i>%s</i>" : "%s", block.markup);
    block.marker = g_strdup (block.marker);
    g_array_append_val (page, block);
  }
}

/* An array of WgProseBlock. */
static GArray *
compose_page (const Handout *self, uint32_t index, const WgStepRuns *step_runs)
{
  const WgLesson *lesson = self->lesson;
  const WgLessonStep *step = lesson->steps->pdata[index];
  g_autofree char *place =
      g_strdup_printf (_ ("%s · step %u of %u"), lesson->title, index + 1, lesson->steps->len);
  GArray *page = wg_prose_blocks_new ();
  WgProseSources sources = { 0 };

  g_array_append_vals (page, &(WgProseBlock){ format_heading (place, step->title) }, 1);
  append_passage (page, step->text, step, step_runs, &sources);
  append_passage (page, step->question, step, step_runs, &sources);
  if (!is_asking (self, step))
    append_passage (page, step->answer, step, step_runs, &sources);

  g_autofree char *names = note_sources (self, step, step_runs);
  g_autofree char *origins = wg_prose_describe_sources (&sources, lesson);
  g_autoptr (GString) small_print = g_string_new (NULL);
  if (*names != '\0')
    g_string_append_printf (small_print, _ ("Source, at the end: %s."), names);
  g_string_append_printf (small_print, "%s%s", *names != '\0' ? " " : "", origins);
  g_array_append_vals (page,
                       &(WgProseBlock){ g_markup_printf_escaped (
                           "<span size='x-small' alpha='70%%'>%s</span>", small_print->str) },
                       1);
  return page;
}

/* Pictures */

static WgScene *
draw_chart (const WgLessonStep *step, const WgStepRuns *step_runs, WgSide shown, WgViewport viewport)
{
  g_autoptr (GPtrArray) own = g_ptr_array_new ();
  WgChart chart = wg_step_picture_get_chart (step, step_runs, shown, own);

  viewport.height = MAX (viewport.height, wg_chart_get_height (&chart, viewport.width));
  return wg_chart_build (&chart, &viewport);
}

static gboolean
shows_pair (const Handout *self, const WgLessonStep *step)
{
  return wg_step_picture_is_pair (step) && !is_asking (self, step);
}

/* Adds to @scenes, from left to right. */
static gboolean
draw_pictures (const Handout *self, const WgLessonStep *step, const WgStepRuns *step_runs, float height,
               GPtrArray *scenes, GError **error)
{
  gboolean is_pair = shows_pair (self, step);
  gboolean hides = is_asking (self, step) && !step->asks_with_view;
  WgViewport viewport = {
    WG_PAPER_TEXT_WIDTH / (is_pair ? 2 : 1), height, 1, self->style.dark, self->style.high_contrast, TRUE
  };
  WgViewState left_state;
  WgViewState right_state;

  if (wg_lesson_step_is_text_alone (step) || (hides && !wg_givens_apply_to (step)))
    return TRUE;
  if (step->bookmark.page == WG_PAGE_TIMING && !hides) {
    g_ptr_array_add (scenes, draw_chart (step, step_runs, step->side, viewport));
    if (is_pair)
      g_ptr_array_add (scenes, draw_chart (step, step_runs, WG_SIDE_MENDED, viewport));
    return TRUE;
  }

  g_autoptr (WgStage) left = wg_step_picture_load_stage (step, step_runs->runs[step->side], &viewport,
                                                         &left_state, self->cancellable, error);
  g_autoptr (WgStage) right =
      is_pair && left != NULL ? wg_step_picture_load_stage (step, step_runs->runs[WG_SIDE_MENDED], &viewport,
                                                            &right_state, self->cancellable, error)
                              : NULL;
  if ((is_pair ? right : left) == NULL)
    return FALSE;

  g_ptr_array_add (scenes,
                   hides ? wg_givens_draw (step, left->run->report, left->run->maps != NULL ? left : NULL,
                                           &left_state, &viewport)
                         : wg_view_draw_beside (left, &left_state, &viewport, right, &right_state));
  if (is_pair)
    g_ptr_array_add (scenes, wg_view_draw_beside (right, &right_state, &viewport, left, &left_state));
  return TRUE;
}

static WgScene *
draw_pair_heading (const Handout *self, const WgLessonStep *step, const WgStepRuns *step_runs, WgSide side)
{
  const WgPalette *palette = self->paper->palette;
  const float width = WG_PAPER_TEXT_WIDTH / 2;
  WgScene *scene = wg_scene_new (width, PAIR_HEADING_HEIGHT, palette->background);
  g_autofree char *detail = wg_pair_describe (step, step_runs, step->bookmark.page, side);

  wg_scene_fill (scene, wg_rect_inset ((WgRect){ 0, 0, width, PAIR_HEADING_HEIGHT }, 3), 8, palette->panel);
  wg_scene_add_label (scene, (WgLabel){ wg_pair_get_name (step, side),
                                        { width / 2, detail != NULL ? 18 : 31 },
                                        0.5F,
                                        16,
                                        width - 20,
                                        WG_FONT_PLAIN,
                                        palette->text });
  if (detail != NULL)
    wg_scene_add_label (
        scene, (WgLabel){ detail, { width / 2, 42 }, 0.5F, 20, width - 20, WG_FONT_BOLD, palette->text });
  return scene;
}

static gboolean
show_scene (const Handout *self, const WgScene *scene, float x, float y, GError **error)
{
  cairo_t *cr = self->paper->cr;

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rectangle (cr, 0, 0, scene->width, scene->height);
  cairo_clip (cr);
  gboolean drawn = wg_scene_render_cairo (scene, cr, RASTER_SCALE, error);
  cairo_restore (cr);
  return drawn;
}

/* Pages */

/* A page grows taller if its step needs that. */
static gboolean
draw_page (const Handout *self, uint32_t index, const WgStepRuns *step_runs, GError **error)
{
  const WgLessonStep *step = self->lesson->steps->pdata[index];
  WgPaperType type = wg_lesson_step_is_text_alone (step) ? alone : beside_picture;
  g_autoptr (GArray) text = compose_page (self, index, step_runs);
  g_autoptr (GPtrArray) scenes = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_scene_free);
  float top = wg_paper_set_blocks (self->paper, text, type, WG_PAPER_MARGIN, FALSE) + type.size / 2 +
              (is_asking (self, step) ? WRITING_ROOM : 0) +
              (shows_pair (self, step) ? PAIR_HEADING_HEIGHT : 0);
  if (!draw_pictures (self, step, step_runs,
                      MAX (WG_PAPER_HEIGHT - WG_PAPER_MARGIN - top, MIN_PICTURE_HEIGHT), scenes, error))
    return FALSE;

  float height = WG_PAPER_HEIGHT - WG_PAPER_MARGIN - top;
  for (guint i = 0; i < scenes->len; i++)
    height = MAX (height, ((const WgScene *) scenes->pdata[i])->height);
  wg_paper_begin_page (self->paper, top + MAX (height, 0) + WG_PAPER_MARGIN);
  wg_paper_set_blocks (self->paper, text, type, WG_PAPER_MARGIN, TRUE);

  for (guint i = 0; i < scenes->len; i++) {
    float x = WG_PAPER_MARGIN + (float) i * WG_PAPER_TEXT_WIDTH / 2;
    g_autoptr (WgScene) heading = scenes->len > 1 ? draw_pair_heading (self, step, step_runs, i) : NULL;
    if ((heading != NULL && !show_scene (self, heading, x, top - PAIR_HEADING_HEIGHT, error)) ||
        !show_scene (self, scenes->pdata[i], x, top, error))
      return FALSE;
  }
  cairo_show_page (self->paper->cr);
  return TRUE;
}

static gboolean
add_step (const Handout *self, uint32_t index, GString *complaints, GError **error)
{
  g_autoptr (WgStepRuns) step_runs =
      wg_step_picture_run (self->lesson, index, complaints, self->cancellable, error);

  return step_runs != NULL && draw_page (self, index, step_runs, error);
}

GBytes *
wg_handout_make (const WgLesson *lesson, WgHandoutKind kind, const WgViewport *style, GString *complaints,
                 GCancellable *cancellable, GError **error)
{
  g_auto (WgPaper) paper = wg_paper_make (lesson->title, wg_palette_get (style));
  g_autoptr (GArray) listings = g_array_new (FALSE, FALSE, sizeof (Listing));
  const Handout handout = { lesson, kind, *style, &paper, listings, cancellable };
  g_autofree char *place = g_strdup_printf (_ ("%s · source"), lesson->title);

  g_array_set_clear_func (listings, clear_listing);
  for (uint32_t i = 0; i < lesson->steps->len; i++)
    if (!add_step (&handout, i, complaints, error))
      return NULL;

  for (guint i = 0; i < listings->len; i++) {
    const Listing *listing = &g_array_index (listings, Listing, i);
    g_autofree char *heading = format_heading (place, listing->name);
    wg_paper_add_listing (&paper, heading, listing->text);
  }
  return wg_paper_finish (&paper, error);
}
