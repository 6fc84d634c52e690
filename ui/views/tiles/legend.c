/* The legend. Its room is the same at every moment, so that the picture keeps its place; where that is too
 * little for all entries, those that the picture does not show just now go first. */
#include "ui/views/tiles/table.h"

#include <glib/gi18n.h>

/* Ways to shorten it. */
typedef enum {
  CUT_EARLIER = 1 << 0,
  CUT_LATER = 1 << 1,
  CUT_UNLOADED = 1 << 2,
  CUT_PADDING = 1 << 3,
  CUT_WORDS = 1 << 4,
} Cuts;

/* Room is reserved for the legend with these cuts. */
#define USUAL_CUTS (CUT_PADDING | CUT_WORDS)

/* In the hue of the first array. Returns how many there are. */
static uint32_t
list_entries (const WgTiles *self, Cuts cuts, WgLegendEntry *entries)
{
  const WgPalette *palette = self->sheet->palette;
  WgColour hue = palette->hues[0];
  WgColour in_use = wg_tiles_shade (self, hue, palette->tint);
  WgCell unloaded = wg_tiles_unloaded_cell (self, (WgRect){ 0 });
  uint32_t count = 0;
  if (self->table != NULL)
    return wg_table_list_legend (self, entries);

  unloaded.stroke = palette->hatch;
  unloaded.stroke_width = 1;
  entries[count++] = (WgLegendEntry){ { .fill = in_use }, _ ("in use") };
  if (self->script->phases->len > 1 && !(cuts & CUT_EARLIER))
    entries[count++] =
        (WgLegendEntry){ { .fill = wg_tiles_shade (self, hue, WG_SHADE_EARLIER) }, _ ("earlier") };
  if (!(cuts & CUT_LATER))
    entries[count++] =
        (WgLegendEntry){ wg_tiles_later_cell (self, (WgRect){ 0, 0, 14, 14 }, hue), _ ("later") };
  entries[count++] = (WgLegendEntry){ { .fill = palette->neutral }, _ ("untouched") };
  if (!self->has_shared)
    entries[count++] =
        (WgLegendEntry){ { .radius = 8, .stroke_width = 1, .stroke = palette->faint }, _ ("idle thread") };
  else if (!(cuts & CUT_UNLOADED))
    entries[count++] = (WgLegendEntry){ unloaded, _ ("not loaded") };
  if (self->script->has_padding && !(cuts & CUT_PADDING))
    entries[count++] =
        (WgLegendEntry){ { .fill = palette->neutral, .stroke_width = 2, .stroke = in_use }, _ ("padding") };
  entries[count++] = (WgLegendEntry){ { .fill = hue, .stroke_width = 1.5F, .stroke = palette->text },
                                      cuts & CUT_WORDS ? _ ("this thread") : _ ("read by this thread") };
  return count;
}

float
wg_tiles_legend_height (const WgTiles *self)
{
  WgLegendEntry entries[WG_MOST_LEGEND_ENTRIES];
  uint32_t count = list_entries (self, USUAL_CUTS, entries);

  return wg_sheet_measure_legend (self->sheet, entries, count);
}

void
wg_tiles_draw_legend (WgTiles *self, WgRect room)
{
  Cuts unseen = (self->cursor.phase == 0 ? CUT_EARLIER : 0) | (self->shows_unloaded ? 0 : CUT_UNLOADED) |
                (self->shows_padding ? 0 : CUT_PADDING);
  const Cuts attempts[] = { 0, unseen, unseen | CUT_WORDS, unseen | CUT_WORDS | CUT_LATER, USUAL_CUTS };
  WgLegendEntry entries[WG_MOST_LEGEND_ENTRIES];
  WgSheet strip = *self->sheet;
  uint32_t count = 0;

  strip.area = room;
  for (uint32_t i = 0; i < G_N_ELEMENTS (attempts); i++) {
    count = list_entries (self, attempts[i], entries);
    if (wg_sheet_measure_legend (&strip, entries, count) <= room.height)
      break;
  }
  wg_sheet_add_legend (&strip, entries, count);
}
