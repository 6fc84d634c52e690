/* Compares each access with the stamps that earlier ones left on the same granules. */
#include "gpu/engine/checks/races.h"

#define NO_LINE UINT32_MAX
/* For one granule. It is enough for a read by each thread of two of the largest blocks. */
#define MAX_MORE_READS 2048

void
wg_races_init (WgRaces *self, WgFindingLog *log, const WgRacesSetup *setup)
{
  const WgLaunch *launch = log->launch;
  *self = (WgRaces){ log, .has_partial_order = setup->has_partial_order };
  self->fences = setup->has_fences ? wg_fences_new (&self->order, setup->signals) : NULL;
  self->arrays = g_new0 (WgWatchedArray, launch->n_arrays);
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    WgWatchedArray *array = &self->arrays[i];
    array->shadow = setup->shadows[i];
    array->is_shared = launch->arrays[i].array.space == WG_SPACE_SHARED;
    if (array->is_shared)
      array->pending = g_new (WgPendingRead, WG_MAX_PENDING_READS);
  }
}

void
wg_races_clear (WgRaces *self)
{
  for (uint32_t i = 0; i < self->log->launch->n_arrays; i++)
    g_free (self->arrays[i].pending);
  g_free (self->arrays);
  g_clear_pointer (&self->fences, wg_fences_free);
  wg_order_clear (&self->order);
}

void
wg_races_begin_block (WgRaces *self)
{
  wg_order_begin_block (&self->order);
  self->has_waited = FALSE;
  if (self->fences != NULL)
    wg_fences_begin_block (self->fences, (uint32_t) self->log->position + 1);
  for (uint32_t i = 0; i < self->log->launch->n_arrays; i++) {
    WgWatchedArray *array = &self->arrays[i];
    array->n_written = array->write_time = array->read_time = array->n_pending = 0;
  }
}

void
wg_races_pass_barrier (WgRaces *self)
{
  wg_order_pass_barrier (&self->order);
  if (self->fences != NULL)
    wg_fences_pass_barrier (self->fences);
  for (uint32_t i = 0; i < self->log->launch->n_arrays; i++)
    self->arrays[i].n_pending = 0;
}

void
wg_races_forget_patterns (WgRaces *self)
{
  for (uint32_t i = 0; i < self->log->launch->n_arrays; i++)
    wg_races_stamp_pending (self, &self->arrays[i]);
}

/* One warp's access, while its lanes are gone through. */
typedef struct {
  WgRaces *races;
  const WgAccess *access;
  WgShadow *shadow;
  gboolean is_shared;
  gboolean has_atomics;
  uint32_t n_granules; /* a lane */
  uint32_t first_thread;
  WgStamp stamp;             /* the lane's in hand */
  WgLineIndex reported_line; /* a race is counted once for an access and a line, not for each lane */
} Visit;

static inline WgRole
find_role (const WgRaces *races, const WgAccess *access)
{
  gboolean signals = races->fences != NULL && access->kind == WG_ACCESS_STORE && access->traits.is_strong &&
                     !access->traits.takes_lock &&
                     wg_fences_has_released (races->fences, access->warp * WG_WARP_LANES +
                                                                wg_lanes_first (access->pattern->lanes));
  return signals ? WG_ROLE_SIGNALS : access->traits.role;
}

static inline Visit
begin_visit (WgRaces *races, const WgWatchedArray *array, const WgAccess *access)
{
  return (Visit){
    .races = races,
    .access = access,
    .shadow = array->shadow,
    .is_shared = array->is_shared,
    .has_atomics = array->shadow->has_atomics,
    .n_granules = access->pattern->bytes >> array->shadow->granule_bits,
    .first_thread = access->warp * WG_WARP_LANES,
    .stamp = { .run = (uint32_t) races->log->position + 1,
               .time = races->order.now,
               .kind = access->kind,
               .role = find_role (races, access),
               .line = access->line },
    .reported_line = NO_LINE,
  };
}

/* Turns to @lane, and returns its first granule. */
static inline uint64_t
visit_lane (Visit *visit, uint32_t lane)
{
  visit->stamp.word += (visit->first_thread + lane - visit->stamp.thread) * (WgStamp){ .thread = 1 }.word;
  return (uint64_t) (visit->access->base + visit->access->pattern->deltas[lane]) >>
         visit->shadow->granule_bits;
}

/* Nearly every lane of an access meets nothing that could be a race. This holds what it takes to
 * see that, and is small enough to stay in the processor's registers. */
typedef struct {
  WgLastWrite *writes;
  WgStampPair *reads;
  const int32_t *deltas;
  int64_t base;
  uint32_t granule_bits;
  uint32_t barrier;
  WgStamp stamp; /* lane 0's */
} FastPath;

WG_HOT FastPath
begin_fast_path (const Visit *visit)
{
  FastPath fast = { visit->shadow->writes, visit->shadow->reads,        visit->access->pattern->deltas,
                    visit->access->base,   visit->shadow->granule_bits, visit->races->order.barrier,
                    visit->stamp };
  fast.stamp.thread = visit->first_thread;
  return fast;
}

WG_HOT uint64_t
granule_of (const FastPath *fast, uint32_t lane)
{
  return (uint64_t) (fast->base + fast->deltas[lane]) >> fast->granule_bits;
}

WG_HOT WgStamp
stamp_of (const FastPath *fast, uint32_t lane)
{
  return (WgStamp){ fast->stamp.run, fast->stamp.time,
                    .word = fast->stamp.word + lane * (WgStamp){ .thread = 1 }.word };
}

/* Whether another thread of this block left @stamp since the last barrier. */
WG_HOT gboolean
is_concurrent (const FastPath *fast, const WgStamp *stamp, uint32_t lane)
{
  return stamp->run == fast->stamp.run && stamp->time >= fast->barrier &&
         stamp->thread != fast->stamp.thread + lane;
}

/* Stamps that another block left on shared memory are from before this block had it. */
static inline gboolean
exists (const Visit *visit, WgStamp stamp)
{
  return visit->is_shared ? stamp.run == visit->stamp.run : stamp.run != 0;
}

/* Whether it is another thread's, and no barrier of the whole block has come since. */
static inline gboolean
is_live (const Visit *visit, WgStamp earlier)
{
  if (earlier.run != visit->stamp.run)
    return exists (visit, earlier);
  return earlier.time >= visit->races->order.barrier && earlier.thread != visit->stamp.thread;
}

static inline WgThreadTime
time_of (WgStamp stamp)
{
  return (WgThreadTime){ stamp.run, stamp.thread, stamp.time };
}

static inline gboolean
precedes (const Visit *visit, WgThreadTime earlier)
{
  const WgRaces *races = visit->races;
  if (earlier.run == visit->stamp.run &&
      wg_order_precedes (&races->order, earlier.thread, earlier.time, visit->stamp.thread))
    return TRUE;
  return races->fences != NULL && wg_fences_knows (races->fences, visit->stamp.thread, earlier);
}

static inline gboolean
is_unordered (const Visit *visit, WgStamp earlier)
{
  return exists (visit, earlier) && !precedes (visit, time_of (earlier));
}

static gboolean
is_load (WgStamp stamp, WgRole least)
{
  return stamp.kind == WG_ACCESS_LOAD && stamp.role >= least;
}

static gboolean
is_store (WgStamp stamp, WgRole least)
{
  return stamp.kind == WG_ACCESS_STORE && stamp.role >= least;
}

/* Whether @a is meant to meet the likes of @b, which is no atomic. */
static gboolean
is_meant_for (WgStamp a, WgStamp b)
{
  /* A compare-and-swap loop starts from a plain read, and tries again if that was stale. */
  if (wg_access_kind_is_atomic (a.kind))
    return is_load (b, a.kind == WG_ACCESS_CAS ? WG_ROLE_DATA : WG_ROLE_POLLS) ||
           is_store (b, a.kind == WG_ACCESS_ORDERED_LOAD ? WG_ROLE_VOLATILE : WG_ROLE_SIGNALS);
  return (is_load (a, WG_ROLE_POLLS) && is_store (b, WG_ROLE_SIGNALS)) ||
         (is_load (a, WG_ROLE_SPINS) && is_store (b, WG_ROLE_VOLATILE));
}

static gboolean
tests_and_sets (WgStamp a, WgStamp b)
{
  return is_load (a, WG_ROLE_TESTS) && b.kind == WG_ACCESS_STORE && b.role == WG_ROLE_SETS;
}

static WgClash
judge_kinds (WgStamp a, WgStamp b)
{
  if (!wg_access_kind_writes (a.kind) && !wg_access_kind_writes (b.kind))
    return WG_CLASH_NONE;
  if (wg_access_kind_is_atomic (a.kind) && wg_access_kind_is_atomic (b.kind))
    return a.run != b.run && ((a.role | b.role) & WG_ROLE_BLOCK_SCOPED) ? WG_CLASH_RACE : WG_CLASH_NONE;
  if (is_meant_for (a, b) || is_meant_for (b, a))
    return WG_CLASH_NONE;
  return tests_and_sets (a, b) || tests_and_sets (b, a) ? WG_CLASH_TEST_AND_SET : WG_CLASH_RACE;
}

static WgClash
judge_by_signals (const Visit *visit, WgStamp earlier, uint64_t granule)
{
  int64_t offset = (int64_t) (granule << visit->shadow->granule_bits);
  const WgFences *fences = visit->races->fences;
  const WgAccess *access = visit->access;

  /* What comes after the read of a flag also comes after the write that it read. */
  WgThreadTime reader = wg_fences_find_reader (fences, access, offset, visit->is_shared);
  gboolean wrote_flag = wg_access_kind_is_atomic (earlier.kind) || is_store (earlier, WG_ROLE_SIGNALS);
  if (wrote_flag && !access->traits.observes && reader.run != 0 && precedes (visit, reader))
    return WG_CLASH_NONE;

  /* A thread that has seen a signal, but made no fence of its own, could only get an old value from its
   * cache. That spares stores, and reads that go past the cache. */
  if (!wg_fences_has_seen (fences, visit->stamp.thread, time_of (earlier)))
    return WG_CLASH_RACE;
  if (wg_access_kind_writes (access->kind) || access->traits.is_strong)
    return WG_CLASH_NONE;

  /* A cache is likely to hold what has been read before, as the data behind a lock have. */
  gboolean was_read = exists (visit, visit->shadow->reads[granule].latest);
  return !was_read || wg_fences_block_has_seen (fences, time_of (earlier)) ? WG_CLASH_NOT_ACQUIRED
                                                                           : WG_CLASH_RACE;
}

/* With -G an atomic is a call, which hides whether a test is meant to go before it. The real build has judged
 * that. */
static gboolean
is_test_of_atomic (WgStamp a, WgStamp b)
{
  return is_load (a, WG_ROLE_TESTS) && wg_access_kind_is_atomic (b.kind);
}

static void
judge (Visit *visit, WgStamp earlier, uint64_t granule)
{
  int64_t offset = (int64_t) (granule << visit->shadow->granule_bits);
  WgClash clash = judge_kinds (earlier, visit->stamp);
  if (visit->access->traits.takes_lock && visit->access->kind == WG_ACCESS_STORE &&
      is_load (earlier, WG_ROLE_POLLS))
    clash = WG_CLASH_PLAIN_LOCK;
  if (clash == WG_CLASH_RACE && visit->races->fences != NULL)
    clash = judge_by_signals (visit, earlier, granule);
  if (clash == WG_CLASH_RACE && visit->races->log->sample != NULL &&
      (is_test_of_atomic (earlier, visit->stamp) || is_test_of_atomic (visit->stamp, earlier)))
    return;
  if (clash == WG_CLASH_RACE)
    visit->reported_line = earlier.line;
  if (clash != WG_CLASH_NONE)
    wg_races_report (visit->races, clash, visit->access, offset, visit->stamp, earlier);
}

static inline void
compare (Visit *visit, WgStamp earlier, uint64_t granule)
{
  if (earlier.line != visit->reported_line && is_unordered (visit, earlier))
    judge (visit, earlier, granule);
}

static inline void
compare_with_atomics (Visit *visit, uint64_t granule)
{
  /* An atomic whose result is compared has seen all those before it, as the last block to take a ticket has.
   */
  const WgStampPair *pair = &visit->shadow->atomics[granule];
  if ((pair->latest.role & WG_ROLE_OBSERVES) && !is_unordered (visit, pair->latest))
    return;
  compare (visit, pair->latest, granule);
  compare (visit, pair->older, granule);
}

/* Two reads that are both ordered before a write say nothing of a third, unless a whole barrier orders them.
 */
static void
compare_with_more_reads (Visit *visit, uint64_t granule)
{
  WgShadow *shadow = visit->shadow;
  if (!shadow->keeps_all_reads) {
    if (visit->reported_line == NO_LINE && !is_unordered (visit, shadow->reads[granule].older) &&
        !is_unordered (visit, shadow->reads[granule].latest))
      visit->races->need = WG_NEEDS_ALL_READS;
    return;
  }

  GArray *more = wg_shadow_get_more_reads (shadow, granule);
  for (guint i = 0; i < more->len; i++)
    compare (visit, g_array_index (more, WgStamp, i), granule);
  g_array_set_size (more, 0);
  shadow->reads[granule].older.has_others = FALSE;
}

static inline void
compare_with_reads (Visit *visit, uint64_t granule)
{
  const WgStampPair *pair = &visit->shadow->reads[granule];
  compare (visit, pair->latest, granule);
  compare (visit, pair->older, granule);
  if (pair->older.has_others && visit->races->has_partial_order && exists (visit, pair->older) &&
      (pair->older.run != visit->stamp.run || pair->older.time >= visit->races->order.barrier))
    compare_with_more_reads (visit, granule);
}

/* The access being replaced is kept as the older one, unless the older one could already race with this
 * thread. One that moves data is kept before one that tests a flag. Returns the one that is dropped. */
static inline WgStamp
add_to_pair (const Visit *visit, WgStampPair *pair, WgStamp stamp)
{
  WgStamp dropped = pair->latest;
  if (is_live (visit, pair->latest) &&
      (!is_live (visit, pair->older) || (pair->older.role != WG_ROLE_DATA && dropped.role == WG_ROLE_DATA))) {
    dropped = pair->older;
    pair->older = pair->latest;
    pair->older.has_others = dropped.has_others && exists (visit, dropped) &&
                             (dropped.run != stamp.run || dropped.time >= visit->races->order.barrier);
  }
  pair->latest = stamp;
  return dropped;
}

static inline void
add_read (const Visit *visit, uint64_t granule, WgStamp stamp)
{
  WgShadow *shadow = visit->shadow;
  WgStamp dropped = add_to_pair (visit, &shadow->reads[granule], stamp);
  if (!visit->races->has_partial_order || !is_live (visit, dropped))
    return;

  gboolean had_others = shadow->reads[granule].older.has_others;
  shadow->reads[granule].older.has_others = TRUE;
  if (!shadow->keeps_all_reads)
    return;

  GArray *more = wg_shadow_get_more_reads (shadow, granule);
  g_array_set_size (more, had_others ? MIN (more->len, MAX_MORE_READS - 1) : 0);
  g_array_append_val (more, dropped);
}

static inline gboolean
is_same_warp (WgStamp a, WgStamp b)
{
  return a.run == b.run && a.thread / WG_WARP_LANES == b.thread / WG_WARP_LANES;
}

static inline void
check_written (Visit *visit, uint64_t granule)
{
  const WgShadow *shadow = visit->shadow;
  if (!shadow->starts_unwritten || exists (visit, shadow->writes[granule].stamp) ||
      (visit->has_atomics && exists (visit, shadow->atomics[granule].latest)))
    return;
  visit->races->need = WG_NEEDS_VALUES;
}

static inline void
read_granule (Visit *visit, uint32_t lane, uint64_t granule)
{
  const WgLastWrite *write = &visit->shadow->writes[granule];
  check_written (visit, granule);

  /* A thread that stored the same value itself cannot tell whose it reads. */
  if (!(wg_lanes_have (write->same_value_lanes, lane) && is_same_warp (write->stamp, visit->stamp)))
    compare (visit, write->stamp, granule);
  if (visit->has_atomics)
    compare_with_atomics (visit, granule);
  if (!visit->is_shared && !wg_lanes_have (visit->access->unwritable, lane))
    add_read (visit, granule, visit->stamp);
}

/* Whether anything uses the lane's granule number @index. */
static inline gboolean
is_used (const Visit *visit, uint32_t index)
{
  uint32_t granule_bits = visit->shadow->granule_bits;
  uint32_t bytes = ((1U << (1U << granule_bits)) - 1) << (index << granule_bits);
  return (bytes & ~(uint32_t) visit->access->traits.unused_bytes) != 0;
}

/* Where barriers can part the lanes of a warp, each lane's read counts. */
static inline uint32_t
list_readers (const WgRaces *self, const WgPattern *pattern)
{
  return self->has_partial_order ? pattern->lanes : pattern->representatives;
}

static void
read_lane (Visit *visit, uint32_t lane)
{
  uint64_t first = visit_lane (visit, lane);
  for (uint32_t i = 0; i < visit->n_granules; i++)
    if (is_used (visit, i))
      read_granule (visit, lane, first + i);
}

void
wg_races_examine_read (WgRaces *self, const WgAccess *access)
{
  const WgWatchedArray *array = &self->arrays[access->array];
  Visit visit = begin_visit (self, array, access);
  const FastPath fast = begin_fast_path (&visit);
  self->has_waited |= access->traits.observes;
  gboolean has_fast_path = visit.is_shared && visit.n_granules == 1 && !visit.has_atomics;

  WG_FOR_EACH_LANE (lane, list_readers (self, access->pattern)) {
    const WgStamp *write = &fast.writes[granule_of (&fast, lane)].stamp;
    gboolean is_settled = write->run == fast.stamp.run &&
                          (!is_concurrent (&fast, write, lane) || write->line == visit.reported_line);
    if (has_fast_path && is_settled)
      continue;

    read_lane (&visit, lane);
    if (has_fast_path && visit.reported_line == array->write_line &&
        array->n_written == array->shadow->n_granules)
      return; /* The other lanes can only find the same race. */
  }
}

static void
stamp_read (WgRaces *self, WgWatchedArray *array, const WgPendingRead *read, int32_t offset)
{
  WgAccess access = {
    read->kind, 0, read->line, read->warp, read->base + offset, (WgPattern *) read->pattern, read->traits
  };
  Visit visit = begin_visit (self, array, &access);
  visit.stamp.time = array->read_time = read->time;

  if (self->has_partial_order || visit.n_granules > 1 || read->traits.unused_bytes != 0) {
    WG_FOR_EACH_LANE (lane, list_readers (self, read->pattern)) {
      uint64_t first = visit_lane (&visit, lane);
      for (uint32_t i = 0; i < visit.n_granules; i++)
        if (is_used (&visit, i))
          add_read (&visit, first + i, visit.stamp);
    }
    return;
  }

  const FastPath fast = begin_fast_path (&visit);
  WG_FOR_EACH_LANE (lane, read->pattern->representatives) {
    WgStampPair *pair = &fast.reads[granule_of (&fast, lane)];
    if (!is_concurrent (&fast, &pair->older, lane) && is_concurrent (&fast, &pair->latest, lane))
      pair->older = pair->latest;
    pair->latest = stamp_of (&fast, lane);
  }
}

void
wg_races_stamp_pending (WgRaces *self, WgWatchedArray *array)
{
  if (array->n_pending == 0)
    return;
  for (const WgPendingRead *read = array->pending; read < array->pending + array->n_pending; read++) {
    for (uint32_t i = 0; i < (read->repeats == NULL ? 1 : read->repeats->count); i++)
      stamp_read (self, array, read, read->repeats == NULL ? 0 : read->repeats->offsets[i]);
  }
  array->n_pending = 0;
}

/* Whether the two threads' indices differ along an axis that the stored data depend on. */
static gboolean
may_store_other_data (const Visit *visit, WgStamp earlier)
{
  const WgFindingLog *log = visit->races->log;
  const WgLaunch *launch = log->launch;
  const WgDim3 indices[][2] = {
    { wg_dim3_unflatten (earlier.thread, launch->block),
      wg_dim3_unflatten (visit->stamp.thread, launch->block) },
    { wg_dim3_unflatten (wg_finding_log_find_block (log, earlier.run - 1), launch->grid),
      wg_dim3_unflatten (log->block, launch->grid) },
  };
  uint32_t axes = 0;
  for (size_t i = 0; i < G_N_ELEMENTS (indices); i++) {
    const WgDim3 *pair = indices[i];
    axes |=
        (uint32_t) ((pair[0].x != pair[1].x) | (pair[0].y != pair[1].y) << 1 | (pair[0].z != pair[1].z) << 2)
        << 3 * i;
  }
  return (axes & visit->access->traits.data_axes) != 0;
}

/* Stores of one value are harmless to each other. The earlier is then kept among the reads, where a later
 * store of another value will meet it. */
static void
store_among_concurrent (Visit *visit, uint32_t lane, uint64_t granule)
{
  WgLastWrite *write = &visit->shadow->writes[granule];
  WgLastWrite before = *write;
  *write = (WgLastWrite){ visit->stamp, 1U << lane };

  if (wg_lanes_have (visit->access->changed, lane)) {
    /* If an atomic has come between two stores of one line, it is the atomic that they race with. */
    if (visit->has_atomics && before.stamp.line == visit->stamp.line &&
        is_unordered (visit, visit->shadow->atomics[granule].latest))
      return;
    compare (visit, before.stamp, granule);
    compare_with_reads (visit, granule);
    return;
  }
  if (visit->access->traits.data_axes != 0 && is_unordered (visit, before.stamp) &&
      may_store_other_data (visit, before.stamp))
    wg_races_report (visit->races, WG_CLASH_EQUAL_DATA, visit->access,
                     (int64_t) (granule << visit->shadow->granule_bits), visit->stamp, before.stamp);
  write->stamp.has_others = TRUE;
  if (is_same_warp (before.stamp, visit->stamp))
    write->same_value_lanes |= before.same_value_lanes;
  before.stamp.has_others = FALSE;
  add_read (visit, granule, before.stamp);
}

static inline gboolean
has_concurrent_stores (const Visit *visit, uint64_t granule)
{
  WgStamp stamp = visit->shadow->writes[granule].stamp;
  if (is_unordered (visit, stamp))
    return TRUE;
  if (!stamp.has_others || !exists (visit, stamp))
    return FALSE;
  const WgStampPair *others = &visit->shadow->reads[granule];
  return is_unordered (visit, others->latest) || is_unordered (visit, others->older);
}

static inline void
store_granule (Visit *visit, uint32_t lane, uint64_t granule, gboolean was_read)
{
  if (visit->has_atomics)
    compare_with_atomics (visit, granule);
  if (has_concurrent_stores (visit, granule)) {
    store_among_concurrent (visit, lane, granule);
    return;
  }
  if (was_read)
    compare_with_reads (visit, granule);
  visit->shadow->writes[granule] = (WgLastWrite){ visit->stamp, 1U << lane };
}

/* An atomic whose result is ignored cannot tell who was first, so no two threads may take a lock with it. It
 * is kept among the reads, which the other atomics on the lock do not displace. */
static void
take_lock_blindly (Visit *visit, uint64_t granule)
{
  WgStampPair *pair = &visit->shadow->reads[granule];
  WgStamp earlier = pair->latest.kind == visit->stamp.kind ? pair->latest : pair->older;
  if (earlier.kind == visit->stamp.kind && earlier.line == visit->stamp.line && is_live (visit, earlier))
    wg_races_report (visit->races, WG_CLASH_PLAIN_LOCK, visit->access,
                     (int64_t) (granule << visit->shadow->granule_bits), visit->stamp, earlier);
  *pair = (WgStampPair){ .latest = visit->stamp, .older = visit->stamp };
}

static void
change_granule_atomically (Visit *visit, uint64_t granule, gboolean was_read)
{
  if (wg_access_kind_reads (visit->access->kind))
    check_written (visit, granule);
  compare (visit, visit->shadow->writes[granule].stamp, granule);
  if (was_read || visit->shadow->writes[granule].stamp.has_others || visit->shadow->has_block_atomics) {
    compare (visit, visit->shadow->reads[granule].latest, granule);
    compare (visit, visit->shadow->reads[granule].older, granule);
  }
  if (visit->access->traits.takes_lock)
    take_lock_blindly (visit, granule);

  /* One that is atomic only within its block is kept among the reads too, where other blocks' atomics meet
   * it. */
  WgStampPair *atomics = &visit->shadow->atomics[granule];
  if (visit->access->traits.is_block_scoped && !visit->is_shared) {
    compare (visit, atomics->latest, granule);
    compare (visit, atomics->older, granule);
    add_to_pair (visit, &visit->shadow->reads[granule], visit->stamp);
    visit->shadow->has_block_atomics = TRUE;
  }
  add_to_pair (visit, atomics, visit->stamp);
}

static void
note_write (const WgRaces *self, WgWatchedArray *array, const WgAccess *access)
{
  gboolean is_first = array->write_time < self->order.barrier;
  int64_t first = access->base + access->pattern->lowest;
  int64_t last = access->base + access->pattern->highest + access->pattern->bytes - 1;
  array->first_written = is_first ? first : MIN (first, array->first_written);
  array->last_written = is_first ? last : MAX (last, array->last_written);
  array->write_line = is_first || array->write_line == access->line ? access->line : 0;
  array->write_time = self->order.now;
}

/* To put back what was there, as d = min (d, e) may, is to leave it alone. With -G that is a call, which
 * hides it; and the real build has judged all stores that change nothing. */
static inline gboolean
puts_back (const Visit *visit, uint32_t lane, uint64_t granule)
{
  return (visit->access->traits.may_put_back || visit->races->log->sample != NULL) &&
         !wg_lanes_have (visit->access->changed, lane) && !has_concurrent_stores (visit, granule) &&
         (!visit->shadow->starts_unwritten || exists (visit, visit->shadow->writes[granule].stamp));
}

static void
advise_on_put_back (const Visit *visit, uint64_t granule)
{
  const WgStampPair *reads = &visit->shadow->reads[granule];
  WgStamp read = is_unordered (visit, reads->latest) ? reads->latest : reads->older;
  if (visit->access->traits.may_put_back && is_unordered (visit, read))
    wg_races_report (visit->races, WG_CLASH_PUT_BACK, visit->access,
                     (int64_t) (granule << visit->shadow->granule_bits), visit->stamp, read);
}

static void
write_lane (Visit *visit, WgWatchedArray *array, uint32_t lane, gboolean was_read)
{
  uint64_t first = visit_lane (visit, lane);
  for (uint64_t granule = first; granule < first + visit->n_granules; granule++) {
    if (wg_access_kind_is_atomic (visit->access->kind)) {
      change_granule_atomically (visit, granule, was_read);
    } else if (puts_back (visit, lane, granule)) {
      if (was_read)
        advise_on_put_back (visit, granule);
    } else {
      array->n_written += visit->shadow->writes[granule].stamp.run != visit->stamp.run;
      store_granule (visit, lane, granule, was_read);
    }
  }
}

void
wg_races_examine_write (WgRaces *self, const WgAccess *access)
{
  WgWatchedArray *array = &self->arrays[access->array];
  if (wg_access_kind_is_atomic (access->kind) && !array->shadow->has_atomics)
    array->shadow->has_atomics = TRUE;
  self->has_waited |= wg_access_kind_is_atomic (access->kind) && (access->traits.role & WG_ROLE_OBSERVES);
  wg_races_stamp_pending (self, array);
  note_write (self, array, access);

  Visit visit = begin_visit (self, array, access);
  const FastPath fast = begin_fast_path (&visit);
  gboolean was_read = array->is_shared ? array->read_time >= self->order.barrier : visit.shadow->tracks_reads;
  gboolean has_fast_path = visit.n_granules == 1 && !visit.has_atomics && !was_read;
  gboolean is_shared = visit.is_shared;
  uint32_t n_new = 0;

  WG_FOR_EACH_LANE (lane, access->pattern->lanes) {
    WgLastWrite *write = &fast.writes[granule_of (&fast, lane)];
    gboolean is_new = write->stamp.run != fast.stamp.run;
    gboolean is_free = is_shared ? is_new || write->stamp.time < fast.barrier : write->stamp.run == 0;
    if (G_LIKELY (has_fast_path && is_free)) {
      n_new += is_new;
      write->stamp = stamp_of (&fast, lane);
      write->same_value_lanes = 1U << lane;
    } else {
      write_lane (&visit, array, lane, was_read);
    }
  }
  array->n_written += n_new;
}
