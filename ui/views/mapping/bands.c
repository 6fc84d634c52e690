/* Draws rectangles over a buffer's raster for what the run's maps do not record: the threads past the
 * buffer's edges, and which blocks read an input. */
#include "ui/views/mapping/picture.h"

#define MAX_RANGES 2000
#define MAX_GROUPS 20000

static void
add_box (WgMapping *self, WgCell style, WgSpot first, int64_t rows, int64_t columns)
{
  if (rows <= 0 || columns <= 0 || first.slice != self->first.slice)
    return;
  style.rect = wg_mapping_rect (self, first, rows, columns);
  wg_scene_add_cell (self->scene, style);
}

/* The rest of its first row, whole rows, and the start of its last. */
static void
add_range (WgMapping *self, WgCell style, WgElementRange range)
{
  int64_t width = self->survey->size.column;

  while (range.count > 0) {
    WgSpot spot = wg_survey_spot_of_element (self->survey, range.first);
    int64_t columns = MIN (range.count, width - spot.column);
    int64_t rows = columns == width ? range.count / width : 1;
    if (spot.slice < self->survey->size.slice - 1)
      rows = MIN (rows, self->survey->size.row - spot.row);
    add_box (self, style, spot, rows, columns);
    range.first += rows * columns;
    range.count -= rows * columns;
  }
}

static WgCell
overhang_style (const WgMapping *self, WgBufferAxis axis)
{
  WgLook look = { .action = WG_THREAD_IDLES };

  if ((self->survey->unguarded_axes >> axis & 1) != 0)
    look.action = self->survey->fit.planar && axis == WG_AXIS_COLUMN ? WG_THREAD_SPILLS : WG_THREAD_OVERRUNS;
  return wg_mapping_style (self, &look);
}

/* The threads past the buffer's edges, as whole bands. */
void
wg_mapping_draw_overhang (WgMapping *self)
{
  const WgSurvey *survey = self->survey;
  WgSpot size = survey->size;
  WgSpot extent = survey->extent;
  int64_t slice = self->first.slice;

  if (!survey->fit.overlays)
    return;
  if (!survey->fit.planar) {
    int64_t end = MIN (wg_fit_reach (&survey->fit).on[WG_AXIS_COLUMN],
                       ((size.slice - 1) * size.row + extent.row) * size.column);
    add_range (self, overhang_style (self, WG_AXIS_COLUMN),
               (WgElementRange){ survey->count, end - survey->count });
    return;
  }

  WgFitPlace reach = wg_fit_reach (&survey->fit);
  int64_t rows = MIN (reach.on[WG_AXIS_ROW], extent.row);
  int64_t columns = MIN (reach.on[WG_AXIS_COLUMN], extent.column);
  add_box (self, overhang_style (self, WG_AXIS_COLUMN), (WgSpot){ slice, 0, size.column },
           MIN (rows, size.row), columns - size.column);
  add_box (self, overhang_style (self, WG_AXIS_ROW), (WgSpot){ slice, size.row, 0 }, rows - size.row,
           columns);
}

/* What the block in focus reads of a dense input. */
static void
draw_reads (WgMapping *self)
{
  const WgVisit *visit = self->data->visit;
  if (visit == NULL || visit->extent.accesses == 0)
    return;

  WgCell style = { .fill = wg_palette_fill (self->palette,
                                            wg_palette_block (self->palette, visit->block, self->grid)) };
  const WgExtent *box = &visit->extent;
  const uint64_t *shape = self->survey->array->shape;
  int64_t first = (int64_t) ((box->first[0] * shape[1] + box->first[1]) * shape[2] + box->first[2]);
  int64_t last = (int64_t) ((box->last[0] * shape[1] + box->last[1]) * shape[2] + box->last[2]);

  if (visit->complete && visit->ranges->len <= MAX_RANGES)
    for (uint32_t i = 0; i < visit->ranges->len; i++)
      add_range (self, style, g_array_index (visit->ranges, WgElementRange, i));
  else if (MIN (self->survey->array->rank, self->survey->layout.rank) < 2)
    add_range (self, style, (WgElementRange){ first, last - first + 1 });
  else
    add_box (self, style,
             (WgSpot){ CLAMP (self->first.slice, (int64_t) box->first[0], (int64_t) box->last[0]),
                       (int64_t) box->first[1], (int64_t) box->first[2] },
             (int64_t) (box->last[1] - box->first[1]) + 1, (int64_t) (box->last[2] - box->first[2]) + 1);
}

/* The groups of blocks along one axis, or along a flat buffer, that reach into a range of cells. */
typedef struct {
  int64_t first; /* cell */
  int64_t end;
  int64_t pitch;
  int64_t length;
  uint64_t block;      /* what the first adds to a block's number, */
  uint64_t block_step; /* and each further one */
} Groups;

static Groups
find_groups (const WgMapping *self, WgBufferAxis axis, int64_t first, int64_t end)
{
  const WgFit *fit = &self->survey->fit;
  int32_t index = wg_fit_find_index (fit, WG_FIRST_BLOCK_INDEX, axis);
  int64_t base = fit->base.on[axis];
  int64_t length = fit->block_size.on[axis];

  end = MIN (end, MIN (fit->shape[axis], wg_fit_reach (fit).on[axis]));
  if (index < 0)
    return (Groups){ base, end, length, length, 0, 0 };

  const uint64_t strides[] = { 1, self->grid.x, self->grid.x * self->grid.y };
  int64_t blocks = (int64_t) 1 << self->layer.group_bits[index - WG_FIRST_BLOCK_INDEX];
  int64_t pitch = fit->steps[index] * MIN (blocks, fit->counts[index]);
  int64_t skipped = MAX (0, first - base) / pitch;
  uint64_t block_step = strides[index - WG_FIRST_BLOCK_INDEX] * (uint64_t) blocks;
  return (Groups){ base + skipped * pitch,          end,       pitch, pitch - fit->steps[index] + length,
                   (uint64_t) skipped * block_step, block_step };
}

static void
draw_row_of_readers (WgMapping *self, Groups columns, WgSpot first, int64_t rows)
{
  for (; columns.first < columns.end && self->scene->items->len < MAX_GROUPS;
       columns.first += columns.pitch, columns.block += columns.block_step) {
    WgCell style = { .fill = wg_mapping_block_fill (self, columns.block) };
    int64_t length = MIN (columns.length, columns.end - columns.first);
    first.column = columns.first;
    if (self->survey->fit.planar)
      add_box (self, style, first, rows, length);
    else
      add_range (self, style, (WgElementRange){ columns.first, length });
  }
}

/* Where each block reads a box of its own, the fit says which. */
static void
draw_readers (WgMapping *self)
{
  const WgSpot *size = &self->survey->size;

  if (!self->survey->fit.planar) {
    int64_t first = (self->first.slice * size->row + self->first.row) * size->column;
    draw_row_of_readers (
        self,
        find_groups (self, WG_AXIS_COLUMN, first, first + (self->end.row - self->first.row) * size->column),
        self->first, 1);
    return;
  }

  Groups slices = find_groups (self, WG_AXIS_SLICE, self->first.slice, self->end.slice);
  Groups rows = find_groups (self, WG_AXIS_ROW, self->first.row, self->end.row);
  if (slices.end != self->end.slice || slices.first >= slices.end)
    return;
  for (; rows.first < rows.end; rows.first += rows.pitch, rows.block += rows.block_step) {
    Groups columns = find_groups (self, WG_AXIS_COLUMN, self->first.column, self->end.column);
    columns.block += slices.block + rows.block;
    draw_row_of_readers (self, columns, (WgSpot){ self->first.slice, rows.first, 0 },
                         MIN (rows.length, rows.end - rows.first));
  }
}

void
wg_mapping_draw_bands (WgMapping *self)
{
  wg_mapping_draw_overhang (self);
  if (!self->by_owner || self->survey->written)
    return;
  if (self->survey->fit.tiles)
    draw_readers (self);
  else
    draw_reads (self);
}
