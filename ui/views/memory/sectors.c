/* An access to global memory, in the order of its addresses: the sectors that it fetches, the gaps between
 * them, and which of their bytes the lanes asked for. Sectors stand upright and keep their size, so the area
 * that they cover is the bytes that move. Under them is a close-up of a few, where there is room. */
#include "ui/views/memory/close-up.h"
#include "ui/views/memory/course.h"
#include "ui/views/memory/diagram.h"

#include <glib/gi18n.h>
#include <math.h>

/* The band is as wide as this many sectors, so that the gaps among 32 of them are as wide as they are. */
#define BAND_SECTORS 64
/* The least of a gap that is shortened, as a share of a sector's width. */
#define NARROWEST_GAP 0.3F
/* In sizes of the text. */
#define TALLEST_SECTOR 20
/* In sizes of the small text: the height of the shade that leads to the close-up, and the least that the
 * close-up must leave for the sectors and their links. */
#define SHADE_HEIGHT 1.2F
#define LEAST_BESIDE_CLOSE_UP 5

typedef struct {
  int64_t numbers[WG_WARP_LANES]; /* ascending */
  float lefts[WG_WARP_LANES];
  uint32_t count;
  WgRect band;
  float pitch;
  gboolean is_to_scale; /* no gap is shortened */
} Sectors;

static int
compare_numbers (const void *a, const void *b)
{
  return (*(const int64_t *) a > *(const int64_t *) b) - (*(const int64_t *) a < *(const int64_t *) b);
}

static uint32_t
find_sector (const int64_t *numbers, uint32_t count, int64_t address)
{
  uint32_t i = 0;

  while (i < count && numbers[i] != address / WG_SECTOR_BYTES)
    i++;
  return i;
}

uint32_t
wg_diagram_list_sectors (const WgDiagram *self, int64_t numbers[WG_WARP_LANES])
{
  uint32_t count = 0;

  WG_FOR_EACH_LANE (lane, self->access.served)
    if (find_sector (numbers, count, self->access.addresses[lane]) == count)
      numbers[count++] = self->access.addresses[lane] / WG_SECTOR_BYTES;
  qsort (numbers, count, sizeof numbers[0], compare_numbers);
  return count;
}

uint32_t
wg_diagram_find_lanes_at (const WgDiagram *self, int64_t address)
{
  const WgAccessCost *access = &self->access;
  uint32_t lanes = 0;

  WG_FOR_EACH_LANE (lane, access->served)
    if (address >= access->addresses[lane] && address < access->addresses[lane] + access->event->bytes)
      lanes |= 1U << lane;
  return lanes;
}

const char *
wg_diagram_describe_sector (WgDiagram *self, int64_t start)
{
  uint32_t bytes = self->access.event->bytes;
  uint32_t used = 0;
  g_autofree char *first = wg_array_format_element (self->access.array, start);

  for (uint32_t offset = 0; offset < WG_SECTOR_BYTES; offset += bytes)
    used += wg_diagram_find_lanes_at (self, start + offset) != 0 ? bytes : 0;
  return wg_scene_printf (self->sheet->scene,
                          _ ("The sector from %s on. Of its 32 bytes this access uses %u."), first, used);
}

uint32_t
wg_diagram_measure_word (const WgDiagram *self, int64_t address)
{
  uint32_t bytes = self->access.event->bytes;

  return wg_diagram_find_lanes_at (self, address) != 0
             ? bytes
             : MIN (bytes, wg_element_bytes (self->access.array->element));
}

void
wg_diagram_draw_sector_word (WgDiagram *self, WgRect rect, int64_t address)
{
  uint32_t lanes = wg_diagram_find_lanes_at (self, address);

  if (lanes != 0)
    wg_diagram_draw_word (self, (WgCell){ .rect = rect, .fill = wg_diagram_used_colour (self) }, lanes);
  else
    wg_scene_add_cell (self->sheet->scene, wg_diagram_unused_cell (self->sheet, rect));
}

/* The sectors that are passed over before the @i-th. */
static int64_t
gap_before (const Sectors *sectors, uint32_t i)
{
  return i > 0 ? sectors->numbers[i] - sectors->numbers[i - 1] - 1 : 0;
}

/* In the middle of the band. Gaps that do not fit are all shortened in proportion. */
static void
place_sectors (Sectors *sectors)
{
  float count = (float) sectors->count;
  float skipped = (float) (sectors->numbers[sectors->count - 1] - sectors->numbers[0] + 1 - sectors->count);
  float n_gaps = 0;

  for (uint32_t i = 1; i < sectors->count; i++)
    n_gaps += gap_before (sectors, i) > 0 ? 1 : 0;
  sectors->pitch = sectors->band.width / BAND_SECTORS;
  sectors->is_to_scale = count + skipped <= BAND_SECTORS;

  float slot = sectors->is_to_scale ? floorf ((BAND_SECTORS - count - skipped) / 2) : 0;
  float shared = BAND_SECTORS - count - n_gaps * NARROWEST_GAP;
  for (uint32_t i = 0; i < sectors->count; i++) {
    float gap = (float) gap_before (sectors, i);

    slot += sectors->is_to_scale || gap == 0 ? gap : NARROWEST_GAP + shared * gap / skipped;
    sectors->lefts[i] = sectors->band.x + sectors->pitch * slot;
    slot += 1;
  }
}

static WgRect
slot_rect (const Sectors *sectors, float left)
{
  float space = sectors->pitch >= 16 ? 2 : 1;

  return (WgRect){ roundf (left), sectors->band.y,
                   MAX (roundf (left + sectors->pitch) - roundf (left) - space, 1), sectors->band.height };
}

/* The part of a sector that holds @bytes from @offset on. */
static WgRect
cut_sector (const Sectors *sectors, uint32_t i, uint32_t offset, uint32_t bytes)
{
  WgRect rect = slot_rect (sectors, sectors->lefts[i]);
  float top = roundf (rect.height * (float) offset / WG_SECTOR_BYTES);
  float height = roundf (rect.height * (float) (offset + bytes) / WG_SECTOR_BYTES) - top;

  return (WgRect){ rect.x, rect.y + top, rect.width, height - (height >= 5 ? 1 : 0) };
}

static void
draw_sector (WgDiagram *self, const Sectors *sectors, uint32_t i)
{
  WgScene *scene = self->sheet->scene;
  int64_t start = sectors->numbers[i] * WG_SECTOR_BYTES;
  WgRect whole = slot_rect (sectors, sectors->lefts[i]);

  wg_scene_add_tooltip (scene, whole, wg_diagram_describe_sector (self, start));
  for (uint32_t offset = 0; offset < WG_SECTOR_BYTES;) {
    uint32_t length = wg_diagram_measure_word (self, start + offset);

    wg_diagram_draw_sector_word (self, cut_sector (sectors, i, offset, length), start + offset);
    offset += length;
  }
  wg_scene_outline (scene, whole, 1, 1,
                    wg_colour_fade (self->sheet->palette->text, whole.width >= 6 ? 0.6 : 0.2));
}

/* Paler than elsewhere, so that the sectors stand apart however narrow they are. */
static WgColour
gap_colour (const WgSheet *sheet)
{
  return wg_colour_mix (sheet->palette->background, sheet->palette->neutral, 0.5);
}

/* The buffer's other sectors, as far as the band reaches. */
static void
draw_other_sectors (WgDiagram *self, const Sectors *sectors)
{
  int64_t first = sectors->numbers[0] - lroundf ((sectors->lefts[0] - sectors->band.x) / sectors->pitch);
  int64_t end = first + lroundf (sectors->band.width / sectors->pitch);

  for (int64_t number = MAX (first, 0); number < end; number++) {
    int64_t start = number * WG_SECTOR_BYTES;

    if (start < (int64_t) self->access.array->bytes &&
        find_sector (sectors->numbers, sectors->count, start) == sectors->count)
      wg_scene_fill (self->sheet->scene,
                     slot_rect (sectors, sectors->band.x + sectors->pitch * (float) (number - first)), 1,
                     gap_colour (self->sheet));
  }
}

/* A gap that is not to scale says how long it is where that fits. */
static void
draw_shortened_gap (WgDiagram *self, const Sectors *sectors, uint32_t i)
{
  WgSheet *sheet = self->sheet;
  WgRect before = slot_rect (sectors, sectors->lefts[i - 1]);
  WgRect rect = { before.x + before.width + 1, before.y, 0, before.height };
  const char *bytes =
      wg_scene_printf (sheet->scene, _ ("%'.0f B"), (double) gap_before (sectors, i) * WG_SECTOR_BYTES);
  float size = sheet->small_size - 1;

  rect.width = MAX (roundf (sectors->lefts[i]) - 1 - rect.x, 0);
  wg_scene_fill (sheet->scene, rect, 1, gap_colour (sheet));
  /* Translators: such as "A gap of 4,064 B, drawn shorter". */
  wg_scene_add_tooltip (sheet->scene, rect,
                        wg_scene_printf (sheet->scene, _ ("A gap of %s, drawn shorter"), bytes));
  if (wg_font_measure (bytes, size, WG_FONT_PLAIN) + size <= rect.width && rect.height >= size)
    wg_sheet_add_remark (sheet, bytes, wg_rect_centre (rect), 0.5F, size, 0);
}

/* Each sector's first element, as often as there is room. */
static void
label_sectors (WgDiagram *self, const Sectors *sectors)
{
  WgSheet *sheet = self->sheet;
  WgRect band = sectors->band;
  float free_from = -G_MAXFLOAT;

  for (uint32_t i = 0; i < sectors->count; i++) {
    float left = roundf (sectors->lefts[i]);
    g_autofree char *name =
        wg_array_format_element (self->access.array, sectors->numbers[i] * WG_SECTOR_BYTES);
    WgLabel label = { name,
                      { left + 3, band.y + band.height + sheet->small_size * 0.9F },
                      0,
                      sheet->small_size - 1,
                      0,
                      WG_FONT_MONOSPACE,
                      sheet->palette->dim };
    float width = wg_font_label_bounds (&label).width;

    /* At the band's end, it goes to the left of its tick. */
    if (label.at.x + width > band.x + band.width + 4)
      label.at.x = left - 3 - width;
    if (MIN (left, label.at.x) < MAX (free_from, band.x - 1))
      continue;

    wg_scene_fill (sheet->scene, (WgRect){ left, band.y + band.height + 1, 1, sheet->small_size * 1.2F }, 0,
                   sheet->palette->faint);
    wg_scene_add_label (sheet->scene, label);
    free_from = MAX (label.at.x + width, left) + sheet->small_size / 2;
  }
}

/* At the height @top, with a shade that widens from its sectors in the band. */
static void
draw_close_up (WgDiagram *self, const Sectors *sectors, float top)
{
  WgSheet *sheet = self->sheet;
  WgRect band = sectors->band;
  WgCloseUp close_up = wg_close_up_make (sheet, sectors->numbers, sectors->count,
                                         (WgRect){ band.x, top, band.width, wg_close_up_height (sheet) });
  WgRect first = slot_rect (sectors, sectors->lefts[close_up.first]);
  WgRect last = slot_rect (sectors, sectors->lefts[close_up.end - 1]);
  WgRect bracket = { first.x, band.y + band.height + 2, last.x + last.width - first.x, 2 };
  float y = bracket.y + bracket.height;
  WgPolygon shade = { { { bracket.x, y },
                        { bracket.x + bracket.width, y },
                        { close_up.rect.x + close_up.rect.width, top - 1 },
                        { close_up.rect.x, top - 1 } },
                      wg_colour_fade (self->hue, 0.16) };

  wg_scene_add_polygon (sheet->scene, shade);
  wg_scene_fill (sheet->scene, bracket, 0, self->hue);
  wg_close_up_draw (&close_up, self);
}

static void
draw_total (WgDiagram *self, WgRect room)
{
  WgTraffic traffic = self->access.traffic;
  uint32_t fetched = traffic.cost * WG_SECTOR_BYTES;
  double useful = (double) traffic.distinct_bytes / fetched;
  const char *text = wg_scene_printf (self->sheet->scene,
                                      self->access.event->kind == WG_EVENT_LOAD
                                          ? _ ("%u bytes used of %u fetched (%.0f%%)")
                                          : _ ("%u bytes written of %u moved (%.0f%%)"),
                                      traffic.distinct_bytes, fetched, 100 * useful);

  if (self->access.array->space == WG_SPACE_CONSTANT) {
    g_autofree char *cost = wg_access_cost_summarise (&self->access);
    wg_diagram_draw_meter (self, room, 1.0 / self->access.n_addresses, cost);
    return;
  }
  wg_diagram_draw_meter (self, room, useful, text);
}

void
wg_diagram_draw_sectors_heading (WgDiagram *self, WgRect room)
{
  int64_t stride = wg_course_find_stride (&self->access);

  wg_diagram_draw_subheading (
      self, room, _ ("By address"),
      stride != 0 ? wg_scene_printf (self->sheet->scene, _ ("lanes are %'.0f B apart"), (double) stride)
                  : NULL);
}

void
wg_diagram_draw_sectors (WgDiagram *self, WgRect room)
{
  const WgAccessCost *access = &self->access;
  WgSheet *sheet = self->sheet;
  Sectors sectors = { 0 };
  float meter = wg_diagram_meter_height (sheet, room.width);
  float names = sheet->small_size * 1.7F;
  float shade = roundf (SHADE_HEIGHT * sheet->small_size);
  float close_up = shade + wg_close_up_height (sheet);
  gboolean has_close_up = room.height - meter - names - close_up >= LEAST_BESIDE_CLOSE_UP * sheet->small_size;
  float under = names + (has_close_up ? close_up : 0);
  float free = MAX (room.height - meter - under, 2 * sheet->small_size);
  float height = roundf (MIN (free * 0.66F, TALLEST_SECTOR * sheet->text_size * self->zoom));
  float links = roundf (MIN (free - height, height * 0.7F));

  sectors.count = wg_diagram_list_sectors (self, sectors.numbers);
  sectors.band = (WgRect){ room.x, room.y + links, room.width, height };
  place_sectors (&sectors);
  WG_FOR_EACH_LANE (lane, access->served) {
    uint32_t i = find_sector (sectors.numbers, sectors.count, access->addresses[lane]);
    WgPoint top = { wg_rect_centre (slot_rect (&sectors, sectors.lefts[i])).x, sectors.band.y };

    wg_diagram_link_lane (self, lane, top, self->hue);
  }
  if (sectors.is_to_scale)
    draw_other_sectors (self, &sectors);
  for (uint32_t i = 0; i < sectors.count; i++) {
    if (!sectors.is_to_scale && gap_before (&sectors, i) > 0)
      draw_shortened_gap (self, &sectors, i);
    draw_sector (self, &sectors, i);
  }
  if (has_close_up)
    draw_close_up (self, &sectors, sectors.band.y + height + shade);
  else
    label_sectors (self, &sectors);
  wg_diagram_add_side_label (self, _ ("sector"), wg_rect_centre (sectors.band).y - sheet->small_size / 2);
  wg_diagram_add_side_label (self, _ ("of 32 B"), wg_rect_centre (sectors.band).y + sheet->small_size / 2);
  draw_total (self, (WgRect){ room.x, sectors.band.y + height + under, room.width, meter });
}
