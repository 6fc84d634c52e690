/* What one warp did, line by line: the steps that it took, and the effects of each.
 *
 * Steps and effects are numbered through the whole block. A journal keeps one page of them, which is all of
 * them unless the warp runs for long, so its size is bounded. The simulator is deterministic: recording again
 * gives any other page. Pages overlap, so one goes on for a good many steps on both sides of its goal. */
#pragma once

#include "gpu/inspect/debuggee.h"

#define WG_NO_STEP UINT32_MAX
#define WG_NO_EFFECT UINT32_MAX

/* Some lanes run a source line, or the rest of one after a call. */
typedef struct {
  WgLocation location;
  uint64_t clock; /* the block's */
  uint32_t ptx_line;
  uint32_t lanes;
  uint32_t arrivals; /* those that begin the line here */
  uint32_t phase;
  uint32_t scope;
  uint32_t depth; /* of real calls */
  uint32_t level; /* of calls, inlined or not */
  uint32_t first_effect;
  uint32_t first_wait; /* in the page's */
  uint32_t n_waits;
} WgWarpStep;

/* Lanes that sit a step out. Any others have left the kernel, or never were. */
typedef struct {
  uint32_t lanes;
  WgLaneGroupState state;
  WgLocation location;
} WgWait;

/* A variable, in one call of its function. */
typedef struct {
  const WgSourceVariable *variable;
  uint32_t depth;
  uint32_t stack_offset; /* if it lies in the frame */
  GArray *effects;       /* of uint32_t: those in the page that change it */
  /* When the page began: the variable's bytes for each lane, and a flag for each that has a value. */
  uint8_t *values;
  uint8_t *known;
} WgInstance;

typedef enum {
  WG_EFFECT_ASSIGN,
  WG_EFFECT_FORGET, /* the variable goes out of scope */
  WG_EFFECT_LOAD,
  WG_EFFECT_STORE,
  WG_EFFECT_ATOMIC,
  WG_EFFECT_EXCHANGE,
  WG_EFFECT_BARRIER,
} WgEffectKind;

/* In @lanes, a value was worked out from that of an earlier effect. */
typedef struct {
  uint32_t effect;
  uint32_t lanes;
} WgDependency;

/* A number for each lane, in a journal's pool. */
typedef struct {
  uint32_t first : 31;
  uint32_t varies : 1; /* otherwise all lanes share one */
} WgLaneNumbers;

typedef struct {
  WgEffectKind kind;
  uint32_t step;
  uint64_t clock;
  uint32_t lanes;
  uint32_t undefined;
  uint32_t used; /* lanes in which it goes on to a store or a branch, or may do in a later page */

  uint32_t target; /* an instance, an array or WG_NO_ARRAY, or a WgExchangeKind */
  uint32_t bytes;
  WgElement element;     /* unless it is an instance's */
  WgLaneNumbers bits;    /* what was assigned, read, stored or given to other lanes */
  WgLaneNumbers offsets; /* in the instance or the array; for an exchange, the lanes that each gets from */

  uint32_t first_dependency;
  uint8_t n_value_dependencies;
  uint8_t n_dependencies; /* the rest decided the address */
} WgEffect;

typedef enum {
  WG_GOAL_STEP,    /* number @number */
  WG_GOAL_EFFECT,  /* the step of effect @number */
  WG_GOAL_CLOCK,   /* the step of the first effect at or after that time */
  WG_GOAL_VISIT,   /* @lane's arrival @number, from 1, at @location, counting from @phase on */
  WG_GOAL_ACCESS,  /* @lane's first access to @offset in @array, at @location and from @phase on */
  WG_GOAL_FINDING, /* where the simulator finds the mistake of kind @number that @lane makes at @location */
} WgGoalKind;

/* The moment that a journal's page must hold. */
typedef struct {
  WgGoalKind kind;
  uint64_t number;
  uint32_t lane;
  WgLocation location;
  uint32_t phase;
  uint32_t array;
  int64_t offset;
} WgGoal;

/* Immutable and reference-counted. */
typedef struct {
  WgDebuggee *debuggee;
  uint64_t block;
  uint32_t warp;
  uint32_t threads; /* the lanes that exist */

  /* Of the whole block. */
  uint32_t n_steps;
  GArray *phase_starts; /* of uint32_t: the first step of each phase */
  gboolean finished;    /* FALSE if the block was given up first, as endless or deadlocked */
  uint32_t goal_step;   /* WG_NO_STEP if it was not reached; the page is then the last */
  uint64_t n_visits;    /* of the goal's lane to its location */

  /* The page. */
  uint32_t first_step;
  uint32_t first_effect;
  GArray *steps;        /* of WgWarpStep */
  GArray *waits;        /* of WgWait */
  GArray *effects;      /* of WgEffect */
  GArray *dependencies; /* of WgDependency */
  GArray *pool;         /* of uint64_t */
  GPtrArray *instances; /* of WgInstance */
  GHashTable *instance_numbers;
} WgJournal;

/* Runs the block, blocking. */
WgJournal *wg_journal_record (WgDebuggee *debuggee, uint64_t block, uint32_t warp, WgGoal goal,
                              GCancellable *cancellable, GError **error);
WgJournal *wg_journal_ref (WgJournal *self);
void wg_journal_unref (WgJournal *self);

/* These are NULL for one that is not in the page. */
const WgWarpStep *wg_journal_get_step (const WgJournal *self, uint32_t step);
const WgEffect *wg_journal_get_effect (const WgJournal *self, uint32_t effect);
/* The number after that of the step's last effect. */
uint32_t wg_journal_end_effect (const WgJournal *self, uint32_t step);
/* Whether @step is most of the way from the goal to an edge of the page that has more steps beyond it. */
gboolean wg_journal_is_near_edge (const WgJournal *self, uint32_t step);
/* The memory that the page takes. */
size_t wg_journal_measure (const WgJournal *self);

/* NULL if the warp has not used it yet. */
const WgInstance *wg_journal_find_instance (const WgJournal *self, const WgSourceVariable *variable,
                                            uint32_t depth);

/* The WgSourceVariable that the source can name at a step: parameters first, and none that another hides. */
GPtrArray *wg_journal_list_variables (const WgJournal *self, uint32_t step);

static inline uint64_t
wg_journal_get_number (const WgJournal *self, WgLaneNumbers numbers, uint32_t lane)
{
  return g_array_index (self->pool, uint64_t, numbers.first + (numbers.varies ? lane : 0));
}

static inline const WgDependency *
wg_journal_get_dependency (const WgJournal *self, const WgEffect *effect, uint32_t index)
{
  return &g_array_index (self->dependencies, WgDependency, effect->first_dependency + index);
}

static inline void *
wg_instance_key (const WgSourceVariable *variable, uint32_t depth)
{
  return GSIZE_TO_POINTER ((size_t) variable->index << 16 | depth);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgJournal, wg_journal_unref)
