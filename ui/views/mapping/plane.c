/* Draws one slice of the buffer: cell by cell while cells are large, and as a raster layer when they are
 * dense. */
#include "ui/views/mapping/picture.h"

#define FITTED_CELL_PIXELS 76
#define MIN_WHOLE_SCALE 4

static WgLens
make_lens (const WgMapping *self, WgRect area)
{
  WgRect frame = wg_mapping_frame_inside_axes (self, area);
  double columns = (double) self->survey->extent.column;
  double rows = (double) self->survey->extent.row;
  double growth = self->growth;
  double scale = MIN (growth * FITTED_CELL_PIXELS, MIN (frame.width / columns, frame.height / rows));

  /* Cells of a whole number of pixels are all alike, and crisp. */
  scale = scale >= MIN_WHOLE_SCALE ? floor (scale) : FITTED_CELL_PIXELS;
  if (self->sheet->shared.cell_pixels > 0)
    scale = MIN (scale, self->sheet->shared.cell_pixels);
  return wg_lens_make (frame, columns, rows, scale, growth * WG_MAX_CELL_PIXELS);
}

WgRect
wg_mapping_measure_plane (const WgMapping *self, WgRect area)
{
  WgLens lens = make_lens (self, area);

  area.width += ceilf ((float) lens.width) - lens.frame.width;
  area.height += ceilf ((float) lens.height) - lens.frame.height;
  return area;
}

WgRect
wg_mapping_rect (const WgMapping *self, WgSpot first, int64_t rows, int64_t columns)
{
  /* Far off screen a float no longer holds whole pixels, and nothing there is seen. */
  const double reach = 20000;
  const WgPlacement *at = &self->placement;
  double pitch = at->scale / self->columns_per_cell;
  double left = CLAMP (round (at->x + (double) first.column * pitch), -reach, reach);
  double top = CLAMP (round (at->y + (double) first.row * at->scale), -reach, reach);
  double right = CLAMP (round (at->x + (double) (first.column + columns) * pitch), -reach, reach);
  double bottom = CLAMP (round (at->y + (double) (first.row + rows) * at->scale), -reach, reach);

  return (WgRect){ (float) left, (float) top, (float) MAX (1, right - left), (float) MAX (1, bottom - top) };
}

static int64_t
cell_at (double position, double origin, double scale, int64_t extent)
{
  return (int64_t) CLAMP ((position - origin) / scale, 0, (double) extent);
}

static void
place (WgMapping *self, WgRect area)
{
  const WgSurvey *survey = self->survey;
  WgLens lens = make_lens (self, area);
  WgRect frame = lens.frame;
  WgPlacement at =
      wg_camera_place (&self->state->cameras[WG_MAPPING_PAGE], &lens, (double) survey->extent.column);
  int64_t slice = wg_mapping_data_slice (self->data, self->state);

  at.x = round (at.x);
  at.y = round (at.y);
  self->scene->lens = lens;
  self->sheet->own.cell_pixels = lens.width / (double) survey->extent.column;
  self->placement = at;
  self->first = (WgSpot){ slice, cell_at (frame.y - 1, at.y, at.scale, survey->extent.row - 1),
                          cell_at (frame.x - 1, at.x, at.scale, survey->extent.column - 1) };
  self->end =
      (WgSpot){ slice + 1, cell_at (frame.y + frame.height, at.y, at.scale, survey->extent.row - 1) + 1,
                cell_at (frame.x + frame.width, at.x, at.scale, survey->extent.column - 1) + 1 };

  WgSpot size = { 1, self->end.row - self->first.row, self->end.column - self->first.column };
  self->shown = wg_rect_intersect (wg_rect_inset (frame, -1),
                                   wg_mapping_rect (self, self->first, size.row, size.column));
  self->dense = at.scale < WG_MIN_CELL_PIXELS || size.row * size.column > WG_MAX_CELLS ||
                !wg_patch_holds (self->data->patch, survey, self->first, size);
  wg_mapping_set_detail (self, at.scale);
}

static float
gap_pixels (const WgMapping *self)
{
  if (self->placement.scale < WG_MIN_CELL_PIXELS)
    return 0;
  return self->placement.scale >= 22 ? 2 : 1;
}

static void
draw_raster (WgMapping *self)
{
  const WgSurvey *survey = self->survey;
  const WgPlacement *at = &self->placement;
  int64_t slice_length = survey->size.row * survey->size.column;
  WgLayer layer = self->layer;

  if (self->first.slice >= survey->size.slice)
    return;
  layer.first = (uint64_t) (self->first.slice * slice_length);
  layer.count = (uint64_t) MIN (slice_length, survey->count);
  layer.columns = (uint64_t) survey->size.column;
  layer.left = (self->shown.x - at->x) / at->scale;
  layer.top = (self->shown.y - at->y) / at->scale;
  /* A buffer that is thinner than a pixel is stretched to one. */
  layer.columns_per_pixel = MIN (1 / at->scale, (double) survey->size.column);
  layer.rows_per_pixel = MIN (1 / at->scale, (double) survey->size.row);
  layer.gap = (uint32_t) (gap_pixels (self) / at->scale * WG_WHOLE);
  if (!self->dense)
    layer.colours.several = 0;
  /* Nothing in an input's maps follows the playhead, so its layer need not be painted again as that moves. */
  if (!survey->written)
    layer.plays = layer.progress = layer.played = 0;
  wg_scene_add_raster (self->scene, self->shown, self->stage->run->maps, &layer);
}

static WgLook *
look_at_cells (const WgMapping *self)
{
  WgLook *looks =
      g_new (WgLook, (size_t) ((self->end.row - self->first.row) * (self->end.column - self->first.column)));
  WgLook *next = looks;

  for (WgSpot spot = self->first; spot.row < self->end.row; spot.row++)
    for (spot.column = self->first.column; spot.column < self->end.column; spot.column++)
      *next++ = wg_mapping_look (self, spot);
  return looks;
}

static void
draw_cells (WgMapping *self, const WgLook *look, gboolean over_raster)
{
  float gap = gap_pixels (self);

  for (WgSpot spot = self->first; spot.row < self->end.row; spot.row++)
    for (spot.column = self->first.column; spot.column < self->end.column; spot.column++, look++) {
      WgCell cell = wg_mapping_style (self, look);
      WgRect rect = wg_mapping_rect (self, spot, 1, 1);
      if (over_raster && look->fetched && cell.fill == wg_layer_sample_colour (&self->layer, &look->sample))
        cell.fill = 0;
      if (cell.fill == 0 && cell.pattern == WG_HATCHING_NONE)
        continue;

      cell.rect = (WgRect){ rect.x + gap - 1, rect.y + gap - 1, rect.width - gap, rect.height - gap };
      /* On small cells, the gaps would hide the hatching. */
      if (cell.pattern != WG_HATCHING_NONE && cell.stroke == 0 && self->placement.scale < 2 * WG_HATCH_PERIOD)
        cell.rect = rect;
      cell.radius = gap > 1 && !over_raster ? 3 : 0;
      cell.stroke_width = MIN (cell.stroke_width, gap);
      wg_scene_add_cell (self->scene, cell);
    }
}

/* Names a finding at its element, whose @number and @rect are given.
 * One that is off screen is pointed at from the nearest edge. */
static void
draw_finding (WgMapping *self, const WgFinding *finding, int64_t number, WgRect rect, GArray *tags)
{
  g_autofree char *element =
      wg_array_format_element (self->survey->array, number * wg_element_bytes (self->survey->array->element));
  const char *text = wg_scene_printf (self->scene, "%s: %s", element, wg_finding_kind_name (finding->kind));
  WgRect frame = self->scene->lens.frame;
  WgRect tag = wg_mapping_measure_tag (self, (WgPoint){ 0, 0 }, text);

  tag.x = CLAMP (wg_rect_centre (rect).x - tag.width / 2, frame.x,
                 MAX (frame.x, frame.x + frame.width - tag.width));
  tag.y = rect.y - tag.height - 8 >= self->shown.y ? rect.y - tag.height - 8 : rect.y + rect.height + 8;
  tag.y = CLAMP (tag.y, frame.y, MAX (frame.y, frame.y + frame.height - tag.height));
  g_array_append_val (tags, tag);
  wg_scene_fill (self->scene, wg_rect_inset (tag, -2), 5, self->palette->background);
  wg_mapping_draw_tag (self, tag, text,
                       wg_finding_kind_is_error (finding->kind) ? self->palette->error
                                                                : self->palette->warning);
  wg_scene_add_tooltip (self->scene, tag, finding->message);
}

static void
draw_selection (WgMapping *self, GArray *tags)
{
  const WgSelection *selection = &self->state->selection;
  const GArray *findings = self->stage->run->report->findings;
  WgSpot spot;
  if (!wg_mapping_find_selection (self, &spot) || spot.slice != self->first.slice)
    return;

  spot.column -= spot.column % self->columns_per_cell;
  WgRect rect = wg_mapping_rect (self, spot, 1, self->columns_per_cell);
  wg_sheet_draw_selection (self->sheet, rect);
  if (selection->finding < 0 || (uint32_t) selection->finding >= findings->len)
    return;

  const WgFinding *finding = &g_array_index (findings, WgFinding, selection->finding);
  if (finding->array == self->survey->buffer && selection->array == finding->array)
    draw_finding (self, finding, selection->element, rect, tags);
}

/* Where a pixel holds many cells, a mistake in a few of them can fall between its samples. */
static void
point_out_mistake (WgMapping *self, GArray *tags)
{
  const float radius = 6;
  const GArray *findings = self->stage->run->report->findings;

  for (uint32_t i = 0; i < findings->len; i++) {
    const WgFinding *finding = &g_array_index (findings, WgFinding, i);
    if (finding->array != self->survey->buffer || !wg_finding_kind_is_error (finding->kind))
      continue;

    int64_t element = finding->offset / (int64_t) wg_element_bytes (self->survey->array->element);
    WgSpot spot = wg_survey_spot_of_element (self->survey, element);
    WgRect rect = wg_mapping_rect (self, spot, 1, 1);
    if (spot.slice != self->first.slice ||
        !wg_rect_contains (wg_rect_inset (self->shown, -2), wg_rect_centre (rect)))
      continue;

    wg_scene_outline (self->scene, wg_rect_inset (rect, -radius), 2 * radius, 2.5F, self->palette->error);
    draw_finding (self, finding, element, rect, tags);
    return;
  }
}

/* One table for all the cells on screen. Its elements count spots, since some of them are past the buffer. */
void
wg_mapping_add_hits (WgMapping *self)
{
  const WgSpot *extent = &self->survey->extent;
  int64_t rows = self->end.row - self->first.row;
  int64_t columns = self->end.column - self->first.column;

  wg_scene_add_hit (
      self->scene,
      (WgHit){ .rect = wg_mapping_rect (self, self->first, rows, columns),
               .target = { .kind = WG_PICK_ELEMENT,
                           .array = self->survey->buffer,
                           .index = WG_INDEX_COUNTS_SPOTS,
                           .element = (self->first.slice * extent->row + self->first.row) * extent->column +
                                      self->first.column },
               .columns = (uint64_t) columns,
               .rows = (uint64_t) rows,
               .stride = (uint64_t) extent->column });
}

void
wg_mapping_mark_image (WgMapping *self)
{
  g_autoptr (GArray) tags = g_array_new (FALSE, FALSE, sizeof (WgRect));
  uint32_t outer = wg_scene_push_clip (self->scene, wg_rect_inset (self->scene->lens.frame, -4));

  draw_selection (self, tags);
  wg_scene_pop_clip (self->scene, outer);
  if (self->state->selection.finding < 0)
    point_out_mistake (self, tags);
}

void
wg_mapping_draw_plane (WgMapping *self, WgRect area)
{
  place (self, area);

  uint32_t outer = wg_scene_push_clip (self->scene, wg_rect_inset (self->scene->lens.frame, -2));
  g_autoptr (GArray) tags = g_array_new (FALSE, FALSE, sizeof (WgRect));
  g_autofree WgLook *looks = self->dense ? NULL : look_at_cells (self);
  g_autoptr (GPtrArray) texts = self->dense ? NULL : wg_mapping_fit_labels (self, looks);
  /* On screen, a GPU paints even a small buffer from its own memory. An export stays all vectors. */
  gboolean has_raster =
      self->dense || (self->stage->run->report->engine == WG_ENGINE_GPU && !self->sheet->titled);

  if (has_raster)
    draw_raster (self);
  if (self->dense)
    wg_mapping_draw_bands (self);
  else
    draw_cells (self, looks, has_raster);

  wg_mapping_add_hits (self);
  wg_mapping_draw_outlines (self, looks, tags);
  draw_selection (self, tags);
  if (texts != NULL)
    wg_mapping_draw_labels (self, looks, texts, tags);
  wg_scene_pop_clip (self->scene, outer);
  if (self->placement.scale < 1 && self->state->selection.finding < 0)
    point_out_mistake (self, tags);
  wg_mapping_draw_axes (self, area);
}
