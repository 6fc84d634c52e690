/* A few of the sectors of an access, enlarged so that the gaps between them can be read. */
#pragma once

#include "ui/views/memory/diagram.h"

typedef struct {
  const int64_t *numbers; /* of all the access's sectors, ascending; they are the caller's */
  uint32_t first;         /* those of them that are shown */
  uint32_t end;
  float pitch; /* the width of a sector */
  WgRect rect;
} WgCloseUp;

/* That of its sectors. Their names need a line of small text under them. */
float wg_close_up_height (const WgSheet *sheet);
/* Chooses as many of the @count sectors as fit @room, around the first gap. */
WgCloseUp wg_close_up_make (const WgSheet *sheet, const int64_t *numbers, uint32_t count, WgRect room);
void wg_close_up_draw (const WgCloseUp *self, WgDiagram *diagram);
