/* What the files that record a journal share. */
#pragma once

#include "gpu/inspect/journal.h"

/* A value that comes from more effects forgets the rest. */
#define WG_MAX_DEPENDENCIES 12

/* Where the value in a register, or in a word of the stack, comes from. */
typedef struct {
  uint32_t defined; /* lanes */
  uint32_t count;
  const WgSourceVariable *copy_of; /* if it is an unchanged copy; or NULL */
  WgDependency items[WG_MAX_DEPENDENCIES];
} WgSources;

/* The line that a lane is in, at one level of calls. */
typedef struct {
  WgLineIndex line;
  uint32_t start;  /* in the module's text, where it began that line */
  uint32_t latest; /* and where it was last seen in it */
} WgLanePlace;

/* Where the next page will begin: how long each of the journal's arrays was there, and the variables. */
typedef struct {
  uint32_t n_steps;
  uint32_t n_waits;
  uint32_t n_effects;
  uint32_t n_dependencies;
  uint32_t n_numbers;
  GPtrArray *values; /* like the recorder's `current`; NULL until the place has been reached */
} WgPageBreak;

typedef struct {
  WgJournal *journal;
  const WgScopes *scopes;
  WgGoal goal;
  gboolean is_writing; /* after the goal's page, steps are only counted */
  WgPageBreak page_break;
  size_t last_bytes; /* at which the goal's page ends; 0 until the goal is reached */
  WgWarp *warp;

  /* The op in hand. */
  WgBlock *block;
  uint64_t clock;
  uint32_t depth;

  /* Steps. */
  WgWarpStep step;
  WgLineIndex step_line;
  WgWarpStep lane_steps[WG_WARP_LANES];  /* the latest of each lane that takes no part in that one */
  GArray *places;                        /* by level, a WgLanePlace for each lane */
  uint32_t levels[WG_WARP_LANES];        /* each lane's latest */
  GArray *base_levels;                   /* by depth, a uint32_t for each lane */
  GArray *entered;                       /* by depth and scope, the lanes that are in it */
  const WgOp *unfinished[WG_WARP_LANES]; /* the last op of each lane's latest segment */
  uint32_t exchanges[WG_WARP_LANES];     /* its effect, if it is an exchange */

  /* Values. */
  WgSources *registers;    /* by slot */
  GArray *stack;           /* of WgSources, by word */
  GHashTable *saved;       /* by depth, the registers' WgSources that a recursion has put aside */
  GPtrArray *current;      /* for each instance, its values and then their flags */
  uint8_t *shared_written; /* a flag for each byte */
} WgRecorder;

/* recorder-effects.c. It returns the new effect's number. @bits and @offsets have an entry for each lane, and
 * any pointer may be NULL. */
uint32_t wg_recorder_add_effect (WgRecorder *self, WgEffect effect, const uint64_t *bits,
                                 const uint64_t *offsets, const WgSources *value, const WgSources *address);
uint32_t wg_recorder_get_instance (WgRecorder *self, const WgSourceVariable *variable, uint32_t depth);
/* Gives a piece of an instance new @bits, and makes @sources name that effect. */
void wg_recorder_assign (WgRecorder *self, uint32_t instance, uint32_t offset, uint32_t bytes, uint32_t lanes,
                         const uint64_t *bits, WgSources *sources);
void wg_recorder_forget (WgRecorder *self, const WgSourceVariable *variable, uint32_t lanes);

/* recorder-pages.c. Before each step, this turns the page or finishes it, if it is full. */
void wg_recorder_make_room (WgRecorder *self);
void wg_recorder_finish_page (WgRecorder *self, gboolean is_last);

/* recorder-flow.c. These follow values through the ops. */
void wg_recorder_run_op (WgRecorder *self, const WgOp *op, uint32_t lanes);
void wg_recorder_begin_last_op (WgRecorder *self, const WgOp *op, uint32_t lanes);
void wg_recorder_finish_last_op (WgRecorder *self, const WgOp *op, uint32_t lanes);
void wg_recorder_enter_call (WgRecorder *self, uint32_t lanes);
void wg_recorder_bind (WgRecorder *self, const GArray *bindings, gboolean is_before, uint32_t lanes);
/* Call it before any warp's store or atomic. */
void wg_recorder_note_shared_store (WgRecorder *self, const WgWarp *warp, const WgOp *op, uint32_t lanes);

/* sources.c */
void wg_sources_add (WgSources *self, const WgSources *more, uint32_t lanes);
/* Only @lanes change. */
void wg_sources_replace (WgSources *self, const WgSources *with, uint32_t lanes);

static inline WgSources *
wg_recorder_get_register (const WgRecorder *self, uint32_t slot)
{
  return &self->registers[slot / WG_CACHE_LINE_BYTES];
}

static inline WgSources *
wg_recorder_get_word (WgRecorder *self, uint32_t stack_offset)
{
  uint32_t word = stack_offset / sizeof (uint32_t);
  if (word >= self->stack->len)
    g_array_set_size (self->stack, word + 1);
  return &g_array_index (self->stack, WgSources, word);
}

/* The routine that @lane runs at @depth. */
static inline uint32_t
wg_recorder_get_routine (const WgRecorder *self, uint32_t lane, uint32_t depth)
{
  const WgCode *code = self->block->code;
  return depth == 0 ? (uint32_t) (code->entry - code->routines) : self->warp->calls[depth - 1][lane].routine;
}
