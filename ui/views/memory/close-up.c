/* A few neighbouring sectors of an access to global memory, enlarged and lying flat. Among all the sectors a
 * gap is only a slit. Here it is wide enough to be compared with a sector, and to say how long it is. */
#include "ui/views/memory/close-up.h"

#include <glib/gi18n.h>
#include <math.h>

/* A gap of more sectors is drawn as long as this, with a break. */
#define LONGEST_GAP 3
/* In sectors: room for two or for three, with the longest gaps between them. */
#define SHORT_LENGTH (2 + LONGEST_GAP)
#define FULL_LENGTH (3 + 2 * LONGEST_GAP)
/* In sizes of the small text. */
#define NARROWEST_SECTOR 9
#define SECTOR_HEIGHT 1.7F

static int64_t
gap_before (const int64_t *numbers, uint32_t i)
{
  return numbers[i] - numbers[i - 1] - 1;
}

/* The sector before the first gap; or the first, if there is no gap. */
static uint32_t
find_first (const int64_t *numbers, uint32_t count)
{
  for (uint32_t i = 1; i < count; i++)
    if (gap_before (numbers, i) > 0)
      return i - 1;
  return 0;
}

float
wg_close_up_height (const WgSheet *sheet)
{
  return roundf (SECTOR_HEIGHT * sheet->small_size);
}

WgCloseUp
wg_close_up_make (const WgSheet *sheet, const int64_t *numbers, uint32_t count, WgRect room)
{
  int64_t most =
      room.width >= FULL_LENGTH * NARROWEST_SECTOR * sheet->small_size ? FULL_LENGTH : SHORT_LENGTH;
  WgCloseUp self = { numbers, find_first (numbers, count), .pitch = room.width / (float) most };
  int64_t length = 1;

  for (self.end = self.first + 1; self.end < count; self.end++) {
    int64_t longer = length + MIN (gap_before (numbers, self.end), LONGEST_GAP) + 1;
    if (longer > most)
      break;
    length = longer;
  }
  self.rect = (WgRect){ room.x + self.pitch * (float) (most - length) / 2, room.y,
                        self.pitch * (float) length, room.height };
  return self;
}

/* The part of the close-up from @from to @to, which are in sectors from its left end. */
static WgRect
cut (const WgCloseUp *self, float from, float to)
{
  float left = roundf (self->rect.x + from * self->pitch);

  return (WgRect){ left, self->rect.y, roundf (self->rect.x + to * self->pitch) - left, self->rect.height };
}

static void
draw_sector (const WgCloseUp *self, WgDiagram *diagram, int64_t number, float place)
{
  WgSheet *sheet = diagram->sheet;
  int64_t start = number * WG_SECTOR_BYTES;
  WgRect whole = cut (self, place, place + 1);
  g_autofree char *name = wg_array_format_element (diagram->access.array, start);
  WgLabel label = { name,
                    { whole.x + 3, whole.y + whole.height + sheet->small_size * 0.9F },
                    0,
                    sheet->small_size - 1,
                    0,
                    WG_FONT_MONOSPACE,
                    sheet->palette->dim };

  wg_scene_add_tooltip (sheet->scene, whole, wg_diagram_describe_sector (diagram, start));
  for (uint32_t offset = 0; offset < WG_SECTOR_BYTES;) {
    uint32_t length = wg_diagram_measure_word (diagram, start + offset);
    WgRect rect = cut (self, place + (float) offset / WG_SECTOR_BYTES,
                       place + (float) (offset + length) / WG_SECTOR_BYTES);

    rect.width -= rect.width >= 5 ? 1 : 0;
    wg_diagram_draw_sector_word (diagram, rect, start + offset);
    offset += length;
  }
  wg_scene_outline (sheet->scene, whole, 1, 1, wg_colour_fade (sheet->palette->text, 0.6));

  label.size = wg_font_fit (name, label.size, label.font, whole.width - 6);
  if (label.size < sheet->small_size - 4)
    return;

  wg_scene_fill (sheet->scene, (WgRect){ whole.x, whole.y + whole.height + 1, 1, sheet->small_size * 1.2F },
                 0, sheet->palette->faint);
  wg_scene_add_label (sheet->scene, label);
}

/* A slanted cut through @rect at @x, as on the broken axis of a chart. */
static void
draw_break (WgSheet *sheet, WgRect rect, float x)
{
  float lean = rect.height / 6;
  WgPoint top = { x + lean, rect.y - 2 };
  WgPoint bottom = { x - lean, rect.y + rect.height + 2 };

  wg_scene_add_line (sheet->scene, top, bottom, 6, sheet->palette->dim);
  wg_scene_add_line (sheet->scene, top, bottom, 4, sheet->palette->background);
}

static void
draw_gap (WgSheet *sheet, WgRect rect, int64_t n_sectors)
{
  const char *bytes = wg_scene_printf (sheet->scene, _ ("%'.0f B"), (double) n_sectors * WG_SECTOR_BYTES);
  /* Translators: in the gap between two sectors, such as "96 B skipped". Keep it short. */
  const char *texts[] = { wg_scene_printf (sheet->scene, _ ("%s skipped"), bytes), bytes };
  float margin = n_sectors > LONGEST_GAP ? rect.height : 3;

  wg_scene_fill (sheet->scene, (WgRect){ rect.x + 1, rect.y, MAX (rect.width - 2, 0), rect.height }, 1,
                 sheet->palette->neutral);
  if (n_sectors > LONGEST_GAP) {
    draw_break (sheet, rect, rect.x + margin * 0.6F);
    draw_break (sheet, rect, rect.x + rect.width - margin * 0.6F);
    /* Translators: such as "A gap of 4,064 B, drawn shorter". */
    wg_scene_add_tooltip (sheet->scene, rect,
                          wg_scene_printf (sheet->scene, _ ("A gap of %s, drawn shorter"), bytes));
  }
  for (uint32_t i = 0; i < G_N_ELEMENTS (texts); i++) {
    if (wg_font_measure (texts[i], sheet->small_size, WG_FONT_BOLD) > rect.width - 2 * margin)
      continue;

    wg_scene_add_label (sheet->scene, (WgLabel){ texts[i], wg_rect_centre (rect), 0.5F, sheet->small_size, 0,
                                                 WG_FONT_BOLD, sheet->palette->text });
    return;
  }
}

void
wg_close_up_draw (const WgCloseUp *self, WgDiagram *diagram)
{
  float place = 0;

  for (uint32_t i = self->first; i < self->end; i++) {
    int64_t gap = i > self->first ? gap_before (self->numbers, i) : 0;
    float length = (float) MIN (gap, LONGEST_GAP);

    if (gap > 0)
      draw_gap (diagram->sheet, cut (self, place, place + length), gap);
    draw_sector (self, diagram, self->numbers[i], place + length);
    place += length + 1;
  }
  /* Translators: beside a few sectors that are drawn larger. Keep it very short. */
  wg_diagram_add_side_label (diagram, _ ("close up"), wg_rect_centre (self->rect).y);
}
