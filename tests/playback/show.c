/* Runs kernels and reads scenes for the tests of this folder. */
#include "tests/playback/show.h"

#include "ui/render/export.h"
#include "ui/scene/font.h"

#include <math.h>

static Show *
show_experiment (WgExperiment *experiment, const WgView *view)
{
  /* Only one block is looked at, so a large grid need not finish. */
  WgJobOptions options = { .engine = WG_ENGINE_SIMULATOR,
                           .run.budget_s = wg_dim3_volume (experiment->grid) > 1000 ? 0.05 : 0 };
  g_autoptr (GError) error = NULL;
  Show *self = g_new0 (Show, 1);

  self->run = wg_job_run (experiment, &options, NULL, &error);
  g_assert_no_error (error);
  self->state = wg_views_initial_state ();
  self->state.view = view;
  self->viewport = (WgViewport){ .width = 1200, .height = 900, .text_scale = 1 };
  show_settle (self);
  return self;
}

Show *
show_source (const char *source, const WgView *view)
{
  g_autoptr (GFile) file = g_file_new_for_path ("kernel.cu");
  g_autoptr (GError) error = NULL;
  g_autoptr (WgExperiment) experiment = wg_experiment_parse (file, source, NULL, &error);

  g_assert_no_error (error);
  return show_experiment (experiment, view);
}

Show *
show_file (const char *path, const WgView *view)
{
  g_autoptr (GFile) file = g_file_new_build_filename (g_test_get_dir (G_TEST_DIST), "..", path, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (WgExperiment) experiment = wg_experiment_load (file, NULL, &error);

  g_assert_no_error (error);
  return show_experiment (experiment, view);
}

Show *
show_product (uint32_t size, uint32_t tile, const WgView *view)
{
  g_autofree char *source = g_strdup_printf (
      "#define T 4\n"
      "__global__ void product(const float *a, const float *b, float *c, int n) {\n"
      "  __shared__ float ta[T][T], tb[T][T];\n"
      "  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * T + y, col = blockIdx.x * T + x;\n"
      "  float sum = 0;\n"
      "  for (int s = 0; s < n; s += T) {\n"
      "    ta[y][x] = a[row * n + s + x];\n"
      "    tb[y][x] = b[(s + y) * n + col];\n"
      "    __syncthreads();\n"
      "    for (int k = 0; k < T; k++)\n"
      "      sum += ta[y][k] * tb[k][x];\n"
      "    __syncthreads();\n"
      "  }\n"
      "  c[row * n + col] = sum;\n"
      "}\n"
      "// let: N=%u T=%u\n"
      "// launch: grid=auto block=T,T\n"
      "// args: a=f32[N,N]:iota b=f32[N,N]:iota c=f32[N,N]:out n=N\n",
      size, tile);

  return show_source (source, view);
}

void
show_free (Show *self)
{
  g_clear_pointer (&self->scene, wg_scene_free);
  wg_stage_unref (self->stage);
  wg_run_unref (self->run);
  g_free (self);
}

void
show_settle (Show *self)
{
  g_autoptr (WgStage) previous = self->stage;
  g_autoptr (GError) error = NULL;

  self->stage = wg_export_load_stage (self->run, &self->state, &self->viewport, previous, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (wg_views_stage_covers (self->stage, &self->state, &self->viewport));
}

void
show_go (Show *self, uint32_t phase, double within)
{
  self->state.playhead.phase = phase;
  self->state.playhead.within = within;
  show_settle (self);
}

gboolean
show_step (Show *self, WgStepUnit unit, int32_t direction)
{
  gboolean has_moved = wg_timeline_step (self->stage, &self->state, unit, direction);

  show_settle (self);
  return has_moved;
}

void
show_go_to_finding (Show *self, WgFindingKind kind)
{
  const GArray *findings = self->run->report->findings;
  uint32_t index = 0;

  g_assert_true (wg_report_has_finding (self->run->report, kind));
  while (g_array_index (findings, WgFinding, index).kind != kind)
    index++;
  wg_views_go_to_finding (self->stage, &self->state, index);
  show_settle (self);
}

const WgScene *
show_draw (Show *self)
{
  g_clear_pointer (&self->scene, wg_scene_free);
  self->scene = wg_view_draw (self->stage, &self->state, &self->viewport);
  return self->scene;
}

char *
show_caption (Show *self)
{
  return wg_view_caption (self->stage, &self->state);
}

void
show_assert_caption (Show *self, const char *expected)
{
  g_autofree char *caption = show_caption (self);

  g_assert_cmpstr (caption, ==, expected);
}

static const WgLabel *
label_at (const Show *self, uint32_t index)
{
  const WgItem *item = &g_array_index (self->scene->items, WgItem, index);

  return item->kind == WG_ITEM_LABEL ? &item->label : NULL;
}

const WgLabel *
show_find_label (const Show *self, const char *text)
{
  for (uint32_t i = 0; i < self->scene->items->len; i++)
    if (label_at (self, i) != NULL && g_str_equal (label_at (self, i)->text, text))
      return label_at (self, i);
  return NULL;
}

uint32_t
show_count_cells (const Show *self, WgHatching pattern)
{
  uint32_t count = 0;

  for (uint32_t i = 0; i < self->scene->items->len; i++) {
    const WgItem *item = &g_array_index (self->scene->items, WgItem, i);

    count += item->kind == WG_ITEM_CELL && item->cell.pattern == pattern;
  }
  return count;
}

WgPoint
show_find_element (const Show *self, uint32_t array, int64_t element)
{
  for (uint32_t i = 0; i < self->scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (self->scene->hits, WgHit, i);
    if (hit->target.kind != WG_PICK_ELEMENT || hit->target.array != array || element < hit->target.element)
      continue;

    uint64_t row = (uint64_t) (element - hit->target.element) / hit->stride;
    uint64_t column = (uint64_t) (element - hit->target.element) % hit->stride;
    if (row < hit->rows && column < hit->columns)
      return (WgPoint){ hit->rect.x + hit->rect.width * ((float) column + 0.5F) / (float) hit->columns,
                        hit->rect.y + hit->rect.height * ((float) row + 0.5F) / (float) hit->rows };
  }
  g_error ("element %" G_GINT64_FORMAT " of array %u has no cell", element, array);
}

WgPoint
show_find_target (const Show *self, WgPickKind kind, uint32_t number)
{
  for (uint32_t i = 0; i < self->scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (self->scene->hits, WgHit, i);

    if (hit->target.kind == kind &&
        (kind == WG_PICK_LINE ? hit->target.location.line : hit->target.thread) == number)
      return wg_rect_centre (hit->rect);
  }
  g_error ("target %u of kind %d is not in the scene", number, kind);
}

const char *
show_read_element (const Show *self, uint32_t array, int64_t element)
{
  WgPoint centre = show_find_element (self, array, element);

  for (uint32_t i = 0; i < self->scene->items->len; i++) {
    const WgLabel *label = label_at (self, i);

    if (label != NULL && hypotf (label->at.x - centre.x, label->at.y - centre.y) < 2)
      return label->text;
  }
  return NULL;
}

WgRect
show_measure_ink (const WgLabel *label)
{
  WgRect bounds = wg_font_label_bounds (label);

  return (WgRect){ bounds.x + 0.5F, label->at.y - label->size * 0.4F, bounds.width - 1, label->size * 0.8F };
}

void
show_assert_legible (const Show *self)
{
  for (uint32_t i = 0; i < self->scene->items->len; i++) {
    const WgLabel *label = label_at (self, i);
    if (label == NULL)
      continue;

    WgRect ink = show_measure_ink (label);
    if (ink.x < 0 || ink.y < 0 || ink.x + ink.width > self->scene->width ||
        ink.y + ink.height > self->scene->height)
      g_test_fail_printf ("%s: “%s” is cut off", self->run->report->name, label->text);
    for (uint32_t other = 0; other < i; other++) {
      WgRect overlap = label_at (self, other) != NULL
                           ? wg_rect_intersect (ink, show_measure_ink (label_at (self, other)))
                           : (WgRect){ 0 };

      if (overlap.width > 0 && overlap.height > 0)
        g_test_fail_printf ("%s: “%s” lies on “%s”", self->run->report->name, label->text,
                            label_at (self, other)->text);
    }
  }
}

float
show_distance (WgPoint a, WgPoint b)
{
  return hypotf (a.x - b.x, a.y - b.y);
}
