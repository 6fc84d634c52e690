/* lost-addends: a float total that atomics have made so large that it rounds their addends away. */
#pragma once

#include "gpu/engine/checks/finding-log.h"

/* The additions of one line. */
typedef struct {
  double added;    /* the sum of the addends' sizes */
  double dropped;  /* and of the rounding errors' */
  uint64_t n_lost; /* addends that changed nothing */

  /* The first of those. */
  uint32_t array;
  int64_t offset;
  WgMoment moment;
  double total;
  double addend;
} WgLineTotal;

typedef struct {
  WgFindingLog *log;
  uint32_t n_lines;
  WgLineTotal *lines;
} WgTotals;

/* One lane's, of floats or halves. */
typedef struct {
  WgPtxType type;
  uint32_t array;
  int64_t offset;
  uint32_t thread;
  WgLineIndex line;
  uint64_t before; /* these three are bits */
  uint64_t addend;
  uint64_t after;
} WgAddition;

void wg_totals_init (WgTotals *self, WgFindingLog *log, uint32_t n_lines);
void wg_totals_clear (WgTotals *self);
/* The @lane of @access has added @addend to @before, which gave @after. */
void wg_totals_observe (WgTotals *self, const WgAddition *addition);
void wg_totals_merge (WgTotals *self, const WgTotals *other);
void wg_totals_finish (WgTotals *self);
