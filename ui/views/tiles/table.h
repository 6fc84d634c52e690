/* The picture of a block that reworks an array: a row of cells for each round, with arrows between them. */
#pragma once

#include "ui/views/script/rounds.h"
#include "ui/views/tiles/picture.h"

struct WgTable {
  const WgRounds *rounds;
  uint32_t current; /* the round that is playing */
  uint32_t first;   /* the rounds that have room */
  uint32_t end;

  WgRect names; /* the room for the rounds' names, */
  WgRect area;  /* and for their cells */
  float pitch;  /* from one row to the next */
  float cell_height;

  /* Where all the columns cannot be wide enough for values, those around the followed thread's are. */
  float left;
  float narrow;
  float wide;
  uint32_t first_wide;
  uint32_t n_wide;
};

/* table-layout.c: fills in all but the first two members. */
void wg_table_lay_out (WgTable *self, WgTiles *tiles);
WgRect wg_table_cell_rect (const WgTable *self, uint32_t round, uint32_t column);
/* Where an element is in @round, or else in the nearest one that has it, upwards first. One that is out of
 * bounds lies just outside its row. FALSE if no row holds @array. */
gboolean wg_table_locate (const WgTable *self, uint32_t round, uint32_t array, int64_t element, WgRect *rect);
/* The second line of a round's name, which lives as long as the scene. */
const char *wg_table_describe_round (const WgTiles *tiles, const WgRound *round);

/* table.c: a cell's pick has its round, plus one, as its index. */
void wg_table_draw (const WgTable *self, WgTiles *tiles);
/* Returns how many there are, which is at most WG_MOST_LEGEND_ENTRIES. */
uint32_t wg_table_list_legend (const WgTiles *tiles, WgLegendEntry *entries);

static inline gboolean
wg_table_is_followed (const WgScript *script, const WgRoundCell *cell)
{
  return cell->is_written &&
         wg_script_move (script, cell->write.move)->event->warp * WG_WARP_LANES + cell->write.lane ==
             script->followed;
}
