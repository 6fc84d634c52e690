/* Keeps a few clocks for each thread of a block, and for each location that holds a signal. */
#include "gpu/engine/checks/fences.h"

#define MAX_THREADS (WG_MAX_WARPS * WG_WARP_LANES)
#define OFFSET_BITS 40

/* A clock's key is a block and one of its threads; or one of these, which stand for many threads at once. */
#define FIRST_WARP MAX_THREADS
#define WHOLE_BLOCK (FIRST_WARP + WG_MAX_WARPS)

/* The clocks that come in pairs have one for each scope: the narrowest fence that acquires what was seen, or
 * the widest one that released it. */
enum {
  SEEN = 0,
  KNOWN = SEEN + WG_N_SCOPES,
  RELEASED,
  N_CLOCKS = RELEASED + WG_N_SCOPES,
};

typedef struct {
  WgClock *clocks[N_CLOCKS];
} Knowledge;

typedef struct {
  WgClock *clocks[WG_N_SCOPES];
  uint32_t run;        /* of the block that the narrower clock is for */
  WgThreadTime reader; /* the latest */
  uint32_t n_unread;   /* writes since then */
} Signal;

struct WgFences {
  WgOrder *order;
  uint32_t run;
  GHashTable *own_signals; /* in shared memory; and in global memory, unless blocks share those */
  GHashTable *global_signals;
  Knowledge common;               /* what all the block's threads have */
  Knowledge threads[MAX_THREADS]; /* and what each has beyond that */
  uint32_t used_warps;
};

static void
free_signal (void *signal)
{
  g_autofree Signal *self = signal;
  for (WgScope scope = 0; scope < WG_N_SCOPES; scope++)
    wg_clock_clear (&self->clocks[scope]);
}

GHashTable *
wg_signals_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, free_signal);
}

static void
forget (Knowledge *self)
{
  for (uint32_t i = 0; i < N_CLOCKS; i++)
    wg_clock_clear (&self->clocks[i]);
}

static void
learn (Knowledge *self, const Knowledge *other, uint32_t n_clocks)
{
  for (uint32_t i = 0; i < n_clocks; i++)
    wg_clock_join (&self->clocks[i], other->clocks[i]);
}

WgFences *
wg_fences_new (WgOrder *order, GHashTable *signals)
{
  WgFences *self = g_new0 (WgFences, 1);
  self->order = order;
  self->own_signals = wg_signals_new ();
  self->global_signals = g_hash_table_ref (signals != NULL ? signals : self->own_signals);
  return self;
}

void
wg_fences_begin_block (WgFences *self, uint32_t run)
{
  wg_fences_pass_barrier (self);
  forget (&self->common);
  g_hash_table_remove_all (self->own_signals);
  self->run = run;
}

void
wg_fences_free (WgFences *self)
{
  wg_fences_begin_block (self, 0);
  g_hash_table_unref (self->own_signals);
  g_hash_table_unref (self->global_signals);
  g_free (self);
}

static uint64_t
make_key (uint32_t run, uint32_t who)
{
  return (uint64_t) run << 16 | who;
}

static gboolean
covers (const WgClock *clock, WgThreadTime moment)
{
  return clock != NULL &&
         (moment.time < wg_clock_get (clock, make_key (moment.run, WHOLE_BLOCK)) ||
          moment.time < wg_clock_get (clock, make_key (moment.run, moment.thread)) ||
          moment.time <
              wg_clock_get (clock, make_key (moment.run, FIRST_WARP + moment.thread / WG_WARP_LANES)));
}

/* Adds what comes before @thread through barriers and acquiring. Its own work is left to the caller. */
static void
add_past (const WgFences *self, uint32_t thread, WgClock **clock)
{
  const WgOrder *order = self->order;
  uint32_t warp = thread / WG_WARP_LANES;

  wg_clock_join (clock, self->common.clocks[KNOWN]);
  wg_clock_join (clock, self->threads[thread].clocks[KNOWN]);
  wg_clock_advance (clock, make_key (self->run, WHOLE_BLOCK), order->barrier);
  for (uint32_t other = 0; order->is_partial && other < WG_WARP_LANES; other++) {
    uint32_t lane_time = order->lanes == NULL ? 0 : order->lanes[warp][thread % WG_WARP_LANES][other];
    if (order->warps[warp][other] > order->barrier)
      wg_clock_advance (clock, make_key (self->run, FIRST_WARP + other), order->warps[warp][other]);
    if (lane_time > order->barrier)
      wg_clock_advance (clock, make_key (self->run, warp * WG_WARP_LANES + other), lane_time);
  }
}

static void
acquire (WgFences *self, uint32_t thread, WgScope scope)
{
  WgClock **clocks = self->threads[thread].clocks;
  for (WgScope seen = 0; seen <= scope; seen++) {
    wg_clock_join (&clocks[KNOWN], self->common.clocks[SEEN + seen]);
    wg_clock_join (&clocks[KNOWN], clocks[SEEN + seen]);
  }
}

void
wg_fences_fence (WgFences *self, uint32_t warp, uint32_t lanes, uint32_t live, WgScope scope)
{
  Knowledge *threads = &self->threads[(size_t) warp * WG_WARP_LANES];
  uint32_t now = ++self->order->now;
  WgClock *past = NULL;
  uint32_t before = wg_lanes_first (lanes);

  self->used_warps |= 1U << warp;
  WG_FOR_EACH_LANE (lane, lanes) {
    uint32_t thread = warp * WG_WARP_LANES + lane;
    acquire (self, thread, scope);

    /* The lanes of a whole warp nearly always have one past, and can share a clock. */
    if (past == NULL || lanes != live || self->order->lanes != NULL ||
        threads[lane].clocks[KNOWN] != threads[before].clocks[KNOWN]) {
      wg_clock_clear (&past);
      add_past (self, thread, &past);
      wg_clock_advance (&past, make_key (self->run, lanes == live ? FIRST_WARP + warp : thread), now);
    }
    for (WgScope released = 0; released <= scope; released++) {
      wg_clock_clear (&threads[lane].clocks[RELEASED + released]);
      wg_clock_join (&threads[lane].clocks[RELEASED + released], past);
    }
    before = lane;
  }
  wg_clock_clear (&past);
}

static void
read_signal (WgFences *self, uint32_t thread, Signal *signal, WgTraits traits)
{
  WgClock **clocks = self->threads[thread].clocks;
  WgClock *seen[] = { signal->run == self->run ? signal->clocks[WG_SCOPE_BLOCK] : NULL,
                      traits.is_block_scoped ? NULL : signal->clocks[WG_SCOPE_DEVICE] };

  for (WgScope scope = 0; scope < WG_N_SCOPES; scope++)
    wg_clock_join (&clocks[traits.acquires ? KNOWN : SEEN + scope], seen[scope]);
  signal->reader = (WgThreadTime){ self->run, thread, self->order->now };
  signal->n_unread = 0;
  self->used_warps |= 1U << thread / WG_WARP_LANES;
}

/* An atomic that reads adds to the signal that is there, and a store replaces it. */
static void
write_signal (WgFences *self, uint32_t thread, Signal *signal, const WgAccess *access)
{
  WgScope widest = access->traits.is_block_scoped ? WG_SCOPE_BLOCK : WG_SCOPE_DEVICE;
  gboolean replaces = access->kind < WG_ACCESS_ATOMIC;

  if (replaces || signal->run != self->run)
    wg_clock_clear (&signal->clocks[WG_SCOPE_BLOCK]);
  if (replaces)
    wg_clock_clear (&signal->clocks[WG_SCOPE_DEVICE]);
  signal->run = self->run;
  signal->n_unread += !access->traits.observes;

  for (WgScope scope = 0; scope <= widest; scope++) {
    WgClock **clock = &signal->clocks[scope];
    wg_clock_join (clock, self->common.clocks[RELEASED + scope]);
    wg_clock_join (clock, self->threads[thread].clocks[RELEASED + scope]);
    if (access->traits.releases) {
      add_past (self, thread, clock);
      wg_clock_advance (clock, make_key (self->run, thread), self->order->now);
    }
  }
}

static void *
make_location (uint32_t array, int64_t offset)
{
  return GSIZE_TO_POINTER ((uint64_t) array << OFFSET_BITS | (uint64_t) offset);
}

void
wg_fences_access (WgFences *self, const WgAccess *access, gboolean is_shared)
{
  GHashTable *signals = is_shared ? self->own_signals : self->global_signals;

  self->order->now += access->traits.releases;
  WG_FOR_EACH_LANE (lane, access->pattern->lanes) {
    uint32_t thread = access->warp * WG_WARP_LANES + lane;
    void *location = make_location (access->array, access->base + access->pattern->deltas[lane]);
    Signal *signal = g_hash_table_lookup (signals, location);

    /* A reader cannot tell a write that changed nothing from no write, so such a one signals nothing. */
    gboolean writes = wg_lanes_have (access->changed, lane);
    if (signal == NULL && writes && (access->traits.releases || wg_fences_has_released (self, thread)))
      g_hash_table_insert (signals, location, signal = g_new0 (Signal, 1));
    if (signal != NULL && access->traits.observes)
      read_signal (self, thread, signal, access->traits);
    if (signal != NULL && writes)
      write_signal (self, thread, signal, access);
  }
}

void
wg_fences_pass_barrier (WgFences *self)
{
  WG_FOR_EACH_LANE (warp, self->used_warps) {
    for (uint32_t thread = warp * WG_WARP_LANES; thread < (warp + 1) * WG_WARP_LANES; thread++) {
      learn (&self->common, &self->threads[thread], N_CLOCKS);
      forget (&self->threads[thread]);
    }
  }
  self->used_warps = 0;
}

static void
meet (WgFences *self, uint32_t warps, uint32_t lanes, uint32_t n_clocks)
{
  if ((warps & self->used_warps) == 0)
    return;

  Knowledge all = { 0 };
  WG_FOR_EACH_LANE (warp, warps) {
    WG_FOR_EACH_LANE (lane, lanes)
      learn (&all, &self->threads[warp * WG_WARP_LANES + lane], n_clocks);
  }
  WG_FOR_EACH_LANE (warp, warps) {
    WG_FOR_EACH_LANE (lane, lanes)
      learn (&self->threads[warp * WG_WARP_LANES + lane], &all, n_clocks);
  }
  forget (&all);
  self->used_warps |= warps;
}

void
wg_fences_meet_warps (WgFences *self, uint32_t warps)
{
  meet (self, warps, WG_ALL_LANES, N_CLOCKS);
}

void
wg_fences_meet_lanes (WgFences *self, uint32_t warp, uint32_t lanes, gboolean is_barrier)
{
  meet (self, 1U << warp, lanes, is_barrier ? N_CLOCKS : SEEN + WG_N_SCOPES);
}

gboolean
wg_fences_knows (const WgFences *self, uint32_t thread, WgThreadTime earlier)
{
  return covers (self->threads[thread].clocks[KNOWN], earlier) ||
         covers (self->common.clocks[KNOWN], earlier);
}

static gboolean
has_seen (const Knowledge *knowledge, WgThreadTime earlier)
{
  return covers (knowledge->clocks[SEEN + WG_SCOPE_BLOCK], earlier) ||
         covers (knowledge->clocks[SEEN + WG_SCOPE_DEVICE], earlier);
}

gboolean
wg_fences_has_seen (const WgFences *self, uint32_t thread, WgThreadTime earlier)
{
  return has_seen (&self->threads[thread], earlier) || has_seen (&self->common, earlier);
}

gboolean
wg_fences_block_has_seen (const WgFences *self, WgThreadTime earlier)
{
  return has_seen (&self->common, earlier);
}

gboolean
wg_fences_has_released (const WgFences *self, uint32_t thread)
{
  return self->threads[thread].clocks[RELEASED] != NULL || self->common.clocks[RELEASED] != NULL;
}

WgThreadTime
wg_fences_find_reader (const WgFences *self, const WgAccess *access, int64_t offset, gboolean is_shared)
{
  const Signal *signal = g_hash_table_lookup (is_shared ? self->own_signals : self->global_signals,
                                              make_location (access->array, offset));
  uint32_t n_own = access->traits.is_strong && wg_access_kind_writes (access->kind);
  return signal != NULL && signal->n_unread <= n_own ? signal->reader : (WgThreadTime){ 0 };
}
