/* The variables in scope. One that differs among the lanes is a row, one that does not is a few words, and an
 * array is a grid for the selected lane. */
#include "gpu/compile/dwarf-types.h"
#include "ui/views/lanes/table.h"

#include <glib/gi18n.h>

/* A variable of more numbers, or an array of as many, is a grid, which shows no more than the second of
 * these. */
#define MOST_ROW_LEAVES 4
#define MOST_GRID_LEAVES 128
#define GRID_COLUMNS 8
#define ROW_GAP 3.0F

/* It goes through the variables twice: to measure, with no drawing, and then to draw. */
typedef struct {
  const WgLaneTable *table;
  gboolean draws;
  WgRect area;
  float x, y;
  float line_height; /* of the words or grids that are being put side by side */
  uint32_t n_left_out;
} Pen;

static gboolean
is_subject (const WgLaneTable *table, const WgReadout *readout, const WgLeaf *leaf)
{
  WgSubject subject = wg_lanes_options (table->state)->subject;
  return subject.kind == WG_SUBJECT_VARIABLE && subject.number == readout->variable->index &&
         subject.offset == leaf->offset;
}

static char *
format_leaf (const WgReadout *readout, const WgLeaf *leaf, uint32_t lane)
{
  uint64_t bits = 0;
  return wg_readout_get (readout, leaf, lane, &bits)
             ? wg_leaf_format (leaf, readout->journal, bits, WG_STYLE_SHORT)
             : g_strdup ("?");
}

static gboolean
varies (const WgReadout *readout, uint32_t lanes)
{
  size_t bytes = readout->variable->bytes;
  size_t first = wg_lanes_first (lanes) * bytes;

  WG_FOR_EACH_LANE (lane, lanes) {
    for (size_t i = 0; i < bytes; i++) {
      uint8_t is_known = readout->known[first + i];
      if (readout->known[lane * bytes + i] != is_known ||
          (is_known && readout->values[lane * bytes + i] != readout->values[first + i]))
        return TRUE;
    }
  }
  return FALSE;
}

static void
end_line (Pen *self)
{
  self->y += self->line_height;
  self->x = self->table->x;
  self->line_height = 0;
}

/* Finds a place for something beside the last, or under it. FALSE if there is none. */
static gboolean
make_room (Pen *self, float width, float height)
{
  if (self->x > self->table->x && self->x + width > self->area.x + self->area.width)
    end_line (self);
  if (self->y + height > self->area.y + self->area.height) {
    self->n_left_out++;
    return FALSE;
  }
  self->line_height = MAX (self->line_height, height + ROW_GAP);
  return TRUE;
}

static void
add_hit (Pen *self, WgRect rect, const WgReadout *readout, const WgLeaf *leaf)
{
  const WgLanesMoment *moment = &self->table->moment;
  wg_scene_add_hit (
      self->table->sheet->scene,
      (WgHit){ rect,
               { WG_PICK_THREAD, readout->variable->index, leaf->offset, moment->journal->block,
                 moment->journal->warp * WG_WARP_LANES + moment->lane, .index = WG_SUBJECT_VARIABLE } });
  if (is_subject (self->table, readout, leaf))
    wg_sheet_draw_selection (self->table->sheet, rect);
}

static void
add_words (Pen *self, const WgReadout *readout, const WgLeaf *leaf)
{
  const WgLaneTable *table = self->table;
  WgSheet *sheet = table->sheet;
  g_autofree char *value =
      wg_readout_format (readout, wg_lanes_first (table->moment.step->lanes), MOST_ROW_LEAVES);
  g_autofree char *text = g_strdup_printf ("%s = %s", readout->variable->name, value);
  float padding = sheet->small_size / 2;
  float width = MIN (wg_font_measure (text, sheet->small_size, WG_FONT_MONOSPACE) + 2 * padding,
                     self->area.x + self->area.width - table->x);
  if (!make_room (self, width, table->cell_height))
    return;

  WgRect rect = { self->x, self->y, width, table->cell_height };
  self->x += width + ROW_GAP;
  if (!self->draws)
    return;
  wg_scene_fill (sheet->scene, rect, 2.5F, sheet->palette->panel);
  wg_scene_add_label (sheet->scene, (WgLabel){ text, wg_rect_centre (rect), 0.5F, sheet->small_size, width,
                                               WG_FONT_MONOSPACE, sheet->palette->text });
  add_hit (self, rect, readout, leaf);
}

static void
add_cells (Pen *self, WgLaneCells *cells, const char *name, gboolean has_selection)
{
  float height = wg_lane_cells_measure (cells, self->table);

  for (uint32_t lane = 0; lane < WG_WARP_LANES; lane++)
    cells->fills[lane] = self->table->sheet->palette->neutral;
  if (make_room (self, 0, height) && self->draws) {
    wg_lane_cells_draw (cells, self->table, self->y, has_selection);
    wg_lane_table_draw_label (self->table, self->y + height / 2, name, NULL, FALSE);
  }
  end_line (self);
}

/* A lane that sits the step out still has the variables of the scopes that it is in. */
static void
add_row (Pen *self, const WgReadout *readout, const WgLeaf *leaf)
{
  g_auto (WgLaneCells) cells = { .subject = { WG_SUBJECT_VARIABLE, readout->variable->index, leaf->offset } };
  g_autofree char *name = g_strconcat (readout->variable->name, leaf->path, NULL);

  WG_FOR_EACH_LANE (lane, readout->journal->threads) {
    if (wg_lanes_have (self->table->moment.step->lanes, lane) ||
        wg_readout_get (readout, leaf, lane, &(uint64_t){ 0 }))
      cells.texts[lane] = format_leaf (readout, leaf, lane);
  }
  cells.pale = ~self->table->moment.step->lanes;
  add_cells (self, &cells, name, is_subject (self->table, readout, leaf));
}

static void
add_thread_index (Pen *self, char axis)
{
  const WgJournal *journal = self->table->moment.journal;
  g_auto (WgLaneCells) cells = { .pale = ~self->table->moment.step->lanes };
  g_autofree char *name = g_strdup_printf ("threadIdx.%c", axis);

  WG_FOR_EACH_LANE (lane, journal->threads) {
    WgDim3 index = wg_dim3_unflatten (journal->warp * WG_WARP_LANES + lane, journal->debuggee->launch->block);
    cells.texts[lane] = g_strdup_printf ("%u", (uint32_t) (axis == 'x'   ? index.x
                                                           : axis == 'y' ? index.y
                                                                         : index.z));
  }
  add_cells (self, &cells, name, FALSE);
}

/* The length of an array's rows, if it has any. */
static uint32_t
count_columns (const WgSourceVariable *variable, uint32_t n_leaves)
{
  const WgDwarfEntry *type = variable->type;
  const WgDwarfEntry *inner = type->tag == WG_DWARF_ARRAY ? wg_dwarf_strip_aliases (type->type) : NULL;
  const WgDwarfEntry *array = inner != NULL && inner->tag == WG_DWARF_ARRAY            ? inner
                              : inner != NULL && type->first_child != type->last_child ? type
                                                                                       : NULL;
  uint64_t columns = array != NULL && array->last_child != NULL ? array->last_child->count : GRID_COLUMNS;

  return (uint32_t) MIN (columns >= 1 && columns <= 2 * GRID_COLUMNS ? columns : GRID_COLUMNS, n_leaves);
}

static void
add_grid (Pen *self, const WgReadout *readout, const GArray *leaves)
{
  const WgLaneTable *table = self->table;
  WgSheet *sheet = table->sheet;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *title = g_strdup_printf (_ ("%s in lane %u"), readout->variable->name, table->moment.lane);
  uint32_t columns = count_columns (readout->variable, leaves->len);
  float size = 0.9F * table->text_size;
  float cell_width = table->cell_height, cell_height = 0.8F * table->cell_height,
        title_height = 1.5F * sheet->small_size;

  for (guint i = 0; i < leaves->len; i++) {
    g_ptr_array_add (texts, format_leaf (readout, &g_array_index (leaves, WgLeaf, i), table->moment.lane));
    cell_width = MAX (cell_width, wg_font_measure (texts->pdata[i], size, WG_FONT_PLAIN) + 2 * ROW_GAP);
  }
  cell_width = MIN (cell_width, (self->area.x + self->area.width - table->x) / (float) columns);
  uint32_t n_rows = (leaves->len + columns - 1) / columns;
  float width = MAX (cell_width * (float) columns, wg_font_measure (title, sheet->small_size, WG_FONT_PLAIN));
  if (!make_room (self, width, title_height + cell_height * (float) n_rows))
    return;

  for (guint i = 0; self->draws && i < leaves->len; i++) {
    uint32_t row = i / columns;
    WgRect rect = { self->x + cell_width * (float) (i % columns),
                    self->y + title_height + cell_height * (float) row, cell_width - 1, cell_height - 1 };
    wg_scene_fill (sheet->scene, rect, 2, wg_palette_pale (sheet->palette, sheet->palette->hues[0]));
    wg_scene_add_label (sheet->scene, (WgLabel){ texts->pdata[i], wg_rect_centre (rect), 0.5F, size,
                                                 rect.width, .colour = sheet->palette->text });
    add_hit (self, rect, readout, &g_array_index (leaves, WgLeaf, i));
  }
  if (self->draws)
    wg_sheet_add_remark (sheet, title, (WgPoint){ self->x, self->y + title_height / 2 }, 0, sheet->small_size,
                         0);
  self->x += width + sheet->small_size;
}

typedef enum {
  AS_GRID,
  AS_ROWS,
  AS_WORDS,
  N_FORMS,
} Form;

/* The forms come in that order, and in each the latest variables first, since not all may fit. */
static void
add_variables (Pen *self)
{
  const WgLanesMoment *moment = &self->table->moment;
  g_autoptr (GPtrArray) variables = wg_journal_list_variables (moment->journal, moment->number);
  WgDim3 block = moment->journal->debuggee->launch->block;

  for (Form form = 0; form < N_FORMS; form++, end_line (self)) {
    for (guint i = variables->len; i-- > 0;) {
      g_autoptr (GArray) leaves = wg_leaves_list (variables->pdata[i], MOST_GRID_LEAVES);
      gboolean is_array = ((const WgSourceVariable *) variables->pdata[i])->type->tag == WG_DWARF_ARRAY;
      if (leaves->len == 0 || (form == AS_GRID) != (leaves->len + (is_array ? 1 : 0) > MOST_ROW_LEAVES))
        continue;

      g_autoptr (WgReadout) readout =
          wg_readout_new_at_step (moment->journal, variables->pdata[i], moment->number);
      gboolean needs_rows = form != AS_GRID && varies (readout, moment->step->lanes | 1U << moment->lane);
      for (guint j = 0; form == AS_ROWS && needs_rows && j < leaves->len; j++)
        add_row (self, readout, &g_array_index (leaves, WgLeaf, j));
      if (form == AS_GRID)
        add_grid (self, readout, leaves);
      else if (form == AS_WORDS && !needs_rows)
        add_words (self, readout, &g_array_index (leaves, WgLeaf, 0));
    }
  }

  uint32_t n_left_out = self->n_left_out;
  add_thread_index (self, 'x');
  if (block.y > 1)
    add_thread_index (self, 'y');
  if (block.z > 1)
    add_thread_index (self, 'z');
  self->n_left_out = n_left_out;
}

static float
measure_heading (const WgLaneTable *self)
{
  return 2 * self->sheet->text_size;
}

float
wg_lane_table_measure_variables (const WgLaneTable *self, float most)
{
  Pen pen = {
    self, FALSE, { self->sheet->area.x, 0, self->sheet->area.width, most }, self->x, measure_heading (self)
  };

  add_variables (&pen);
  return pen.y;
}

void
wg_lane_table_draw_variables (const WgLaneTable *self, WgRect area)
{
  Pen pen = { self, TRUE, area, self->x, area.y + measure_heading (self) };
  const char *line = wg_location_format_line (self->moment.step->location,
                                              self->moment.journal->debuggee->launch->kernel->file_name);

  add_variables (&pen);
  g_autofree char *detail = pen.n_left_out > 0
                                ? g_strdup_printf (_ ("before line %s runs; the inspector has more"), line)
                                : g_strdup_printf (_ ("before line %s runs"), line);
  wg_sheet_draw_heading (self->sheet, (WgRect){ area.x, area.y, area.width, measure_heading (self) },
                         _ ("Variables"), detail);
}
