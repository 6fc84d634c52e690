/* Lays a lesson's steps out as pages: sentences above, and below them the picture or the pair of pictures. */
#include "ui/lessons/handout.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "ui/charts/why.h"
#include "ui/lessons/figure.h"
#include "ui/lessons/prose.h"
#include "ui/render/export.h"
#include "ui/render/scene-cairo.h"
#include "ui/scene/palette.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <pango/pangocairo.h>

/* In the proportions of A4 on its side. A page grows taller if its step needs that. */
#define PAGE_WIDTH 1188.0F
#define PAGE_HEIGHT 840.0F
#define POINTS_A_PIXEL (842 / PAGE_WIDTH)
#define MARGIN 36.0F
#define TEXT_WIDTH (PAGE_WIDTH - 2 * MARGIN)
#define TEXT_SIZE 18
#define MIN_PICTURE_HEIGHT 420.0F
#define RASTER_SCALE 2

typedef struct {
  const WgLesson *lesson;
  WgViewport style;
  cairo_surface_t *surface;
  GCancellable *cancellable;
} Handout;

static char *
format_page (const WgLesson *lesson, uint32_t index, const WgStepRuns *step_runs)
{
  const WgLessonStep *step = lesson->steps->pdata[index];
  const char *const passages[] = { step->text, step->question, step->answer };
  g_autofree char *place =
      g_strdup_printf (_ ("%s · step %u of %u"), lesson->title, index + 1, lesson->steps->len);
  g_autofree char *heading = g_markup_printf_escaped (
      "<span size='small' alpha='70%%'>%s</span>\n<span size='x-large' weight='bold'>%s</span>", place,
      step->title);
  GString *markup = g_string_new (heading);
  WgProseSources sources = { 0 };

  for (size_t i = 0; i < G_N_ELEMENTS (passages); i++) {
    g_autofree char *passage = wg_prose_format (passages[i], step, step_runs, &sources, NULL);
    if (*passage != '\0')
      g_string_append_printf (markup, passages[i] == step->question ? "\n<i>%s</i>" : "\n%s", passage);
  }

  g_autofree char *small_print = wg_prose_describe_sources (&sources, lesson);
  g_autofree char *escaped = g_markup_escape_text (small_print, -1);
  g_string_append_printf (markup, "\n<span size='x-small' alpha='70%%'>%s</span>", escaped);
  return g_string_free (markup, FALSE);
}

static PangoLayout *
lay_out (cairo_t *cr, const char *markup)
{
  PangoLayout *layout = pango_cairo_create_layout (cr);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Sans");

  pango_font_description_set_absolute_size (font, TEXT_SIZE * PANGO_SCALE);
  pango_layout_set_font_description (layout, font);
  pango_layout_set_width (layout, (int32_t) TEXT_WIDTH * PANGO_SCALE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_spacing (layout, TEXT_SIZE * PANGO_SCALE / 4);
  pango_layout_set_markup (layout, markup, -1);
  return layout;
}

static WgScene *
draw_chart (const WgLessonStep *step, const WgStepRuns *step_runs, WgViewport viewport)
{
  const WgRecording *recording = wg_recording_find_by_name (step->recording);
  g_autoptr (GPtrArray) own = g_ptr_array_new ();
  WgChart chart = { recording != NULL ? recording->reports : step->results, step->chart, step->measure,
                    .recorded = TRUE };

  for (WgSide side = 0; side < WG_N_SIDES && step_runs->runs[side] != NULL; side++)
    g_ptr_array_add (own, step_runs->runs[side]->report);
  if (chart.reports == NULL || chart.kind == WG_CHART_WHY)
    chart.reports = own;
  if (chart.kind == WG_CHART_WHY) {
    chart.current = step_runs->runs[step->side]->report;
    wg_why_quote_lines (&chart, step_runs->runs[step->side]);
  }
  viewport.height = MAX (viewport.height, wg_chart_get_height (&chart, viewport.width));
  return wg_chart_build (&chart, &viewport);
}

static WgStage *
load_stage (const Handout *self, const WgLessonStep *step, WgRun *run, const WgViewport *viewport,
            WgViewState *state, GError **error)
{
  *state = wg_views_initial_state ();
  state->view = step->bookmark.view.view;
  g_autoptr (WgStage) first = wg_export_load_stage (run, state, viewport, NULL, self->cancellable, error);
  if (first == NULL)
    return NULL;

  /* Paper cannot play, so it shows the step paused. */
  wg_lesson_step_place (step, state->view, FALSE, first, state);
  return wg_export_load_stage (run, state, viewport, first, self->cancellable, error);
}

/* Of WgScene, from left to right. */
static GPtrArray *
draw_pictures (const Handout *self, const WgLessonStep *step, const WgStepRuns *step_runs, float height,
               GError **error)
{
  g_autoptr (GPtrArray) scenes = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_scene_free);
  gboolean is_pair = step->side_by_side && step->bookmark.page != WG_PAGE_TIMING;
  WgViewport viewport = {
    is_pair ? TEXT_WIDTH / 2 : TEXT_WIDTH, height, 1, self->style.dark, self->style.high_contrast, TRUE
  };
  WgViewState left_state;
  WgViewState right_state;

  if (wg_lesson_step_is_text_alone (step)) {
    g_ptr_array_add (scenes, wg_scene_new (viewport.width, height, wg_palette_get (&viewport)->background));
    return g_steal_pointer (&scenes);
  }
  if (step->bookmark.page == WG_PAGE_TIMING) {
    g_ptr_array_add (scenes, draw_chart (step, step_runs, viewport));
    return g_steal_pointer (&scenes);
  }

  g_autoptr (WgStage) left =
      load_stage (self, step, step_runs->runs[step->side], &viewport, &left_state, error);
  g_autoptr (WgStage) right =
      is_pair && left != NULL
          ? load_stage (self, step, step_runs->runs[WG_SIDE_MENDED], &viewport, &right_state, error)
          : NULL;
  if ((is_pair ? right : left) == NULL)
    return NULL;

  g_ptr_array_add (scenes, wg_view_draw_beside (left, &left_state, &viewport, right, &right_state));
  if (is_pair)
    g_ptr_array_add (scenes, wg_view_draw_beside (right, &right_state, &viewport, left, &left_state));
  return g_steal_pointer (&scenes);
}

static gboolean
draw_page (const Handout *self, cairo_t *cr, uint32_t index, const WgStepRuns *step_runs, GError **error)
{
  const WgPalette *palette = wg_palette_get (&self->style);
  g_autofree char *markup = format_page (self->lesson, index, step_runs);
  g_autoptr (PangoLayout) layout = lay_out (cr, markup);
  int32_t text_height;

  pango_layout_get_pixel_size (layout, NULL, &text_height);
  float top = MARGIN + (float) text_height + TEXT_SIZE;
  g_autoptr (GPtrArray) scenes = draw_pictures (self, self->lesson->steps->pdata[index], step_runs,
                                                MAX (PAGE_HEIGHT - MARGIN - top, MIN_PICTURE_HEIGHT), error);
  if (scenes == NULL)
    return FALSE;

  const WgScene *first = scenes->pdata[0];
  cairo_pdf_surface_set_size (self->surface, PAGE_WIDTH * POINTS_A_PIXEL,
                              (top + first->height + MARGIN) * POINTS_A_PIXEL);
  wg_cairo_set_colour (cr, palette->background);
  cairo_paint (cr);
  wg_cairo_set_colour (cr, palette->text);
  cairo_move_to (cr, MARGIN, MARGIN);
  pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);

  gboolean drawn = TRUE;
  for (guint i = 0; drawn && i < scenes->len; i++) {
    cairo_save (cr);
    cairo_translate (cr, MARGIN + (float) i * first->width, top);
    cairo_rectangle (cr, 0, 0, first->width, first->height);
    cairo_clip (cr);
    drawn = wg_scene_render_cairo (scenes->pdata[i], cr, RASTER_SCALE, error);
    cairo_restore (cr);
  }
  cairo_show_page (cr);
  return drawn;
}

static gboolean
check_references (const WgStepRuns *step_runs, GError **error)
{
  for (WgSide side = 0; side < WG_N_SIDES && step_runs->runs[side] != NULL; side++) {
    const char *note = step_runs->runs[side]->report->reference_note;
    if (note != NULL) {
      g_set_error (error, WG_ERROR, WG_ERROR_HEADER, "%s\n%s", _ ("The reference cannot be used."), note);
      return FALSE;
    }
  }
  return TRUE;
}

static gboolean
add_step (const Handout *self, cairo_t *cr, uint32_t index, GString *complaints, GError **error)
{
  const WgLessonStep *step = self->lesson->steps->pdata[index];
  g_autofree char *file_name = wg_file_describe (self->lesson->file);
  g_autoptr (WgStepRuns) step_runs = wg_lesson_step_run (step, self->cancellable, error);
  if (step_runs == NULL || !check_references (step_runs, error)) {
    g_prefix_error (error, "%s:%u: ", file_name, step->line);
    return FALSE;
  }

  for (guint i = 0; i < step->claims->len; i++) {
    const WgClaim *claim = &g_array_index (step->claims, WgClaim, i);
    g_autoptr (GError) failure = NULL;
    g_autoptr (GError) complaint = NULL;
    if (wg_claim_check (claim->text, step, step_runs, &failure))
      continue;

    wg_set_error_at (&complaint, WG_ERROR_FORMAT, file_name, claim->line, "%s", failure->message);
    g_string_append_printf (complaints, "%s\n", complaint->message);
  }
  return draw_page (self, cr, index, step_runs, error);
}

static cairo_status_t
append_to_pdf (void *pdf, const unsigned char *bytes, unsigned int length)
{
  g_byte_array_append (pdf, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

GBytes *
wg_handout_make (const WgLesson *lesson, const WgViewport *style, GString *complaints,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (GByteArray) pdf = g_byte_array_new ();
  cairo_surface_t *surface =
      cairo_pdf_surface_create_for_stream (append_to_pdf, pdf, PAGE_WIDTH, PAGE_HEIGHT);
  const Handout handout = { lesson, *style, surface, cancellable };
  cairo_t *cr = cairo_create (surface);
  gboolean drawn = TRUE;

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, lesson->title);
  cairo_scale (cr, POINTS_A_PIXEL, POINTS_A_PIXEL);
  for (uint32_t i = 0; drawn && i < lesson->steps->len; i++)
    drawn = add_step (&handout, cr, i, complaints, error);

  cairo_status_t status = cairo_status (cr);
  cairo_destroy (cr);
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);
  if (drawn && status != CAIRO_STATUS_SUCCESS)
    g_set_error (error, WG_ERROR, WG_ERROR_LIMIT, _ ("The PDF could not be drawn: %s."),
                 cairo_status_to_string (status));
  return drawn && status == CAIRO_STATUS_SUCCESS ? g_byte_array_free_to_bytes (g_steal_pointer (&pdf)) : NULL;
}
