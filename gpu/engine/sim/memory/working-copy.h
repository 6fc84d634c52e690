/* The global and constant memory that a simulated launch works on, with its maps and shadows. A page is
 * filled from the launch's snapshot when it is first touched, so a launch costs only what it uses.
 *
 * The answer must be that of running the blocks one after another. Workers run them side by side on the
 * assumption that they leave each other alone, and the checks assume the cheapest kind of watching. When an
 * access shows an assumption wrong, the WgPlan records that, and the launch is run again from its snapshot.
 * Little is lost, since such an access nearly always comes in the first blocks. */
#pragma once

#include "gpu/engine/checks/finding-log.h"
#include "gpu/engine/checks/shadow.h"
#include "gpu/engine/sim/memory/definedness.h"
#include "gpu/engine/sim/memory/layout.h"
#include "gpu/model/maps.h"

#include <stdatomic.h>

/* Smaller than the system's, since a block that walks down a column uses a little of every row. */
#define WG_PAGE_BYTES 256

enum {
  WG_PAGE_EMPTY,
  WG_PAGE_FILLING,
  WG_PAGE_FULL
};

/* What is done to an array. */
enum {
  WG_USED_BY_LOADS = 1,
  WG_USED_BY_STORES = 2,
  WG_USED_BY_UPDATES = 4, /* atomics that wait */
};

/* In the writer map of a running launch, this marks an element that the thread has only read. */
#define WG_ONLY_READ ((WgWriter) 1 << 63)
#define WG_MARKED_RUN 512

typedef struct {
  atomic_uint granule_bytes;
  atomic_bool is_mixed;      /* it is both read and written */
  atomic_bool tracks_writes; /* one thread's use of an element may matter to another's */
} WgArrayPlan;

typedef struct {
  atomic_bool in_order;
  gboolean follows_values; /* that are undefined */
  gboolean keeps_all_reads;
  atomic_bool wants_values; /* from the next attempt on */
  atomic_bool wants_all_reads;
  gboolean is_strict; /* for a build with -G: local variables start undefined, and indices and barriers are
                         watched */
  gboolean follows_overflows;
  gboolean is_checked;
  gboolean count_reads;
  gboolean has_atomics;
  gboolean runs_all; /* of the blocks */
  gboolean is_final; /* for a trace: nothing is assumed, and no maps are made */
  WgArrayPlan *arrays;
} WgPlan;

typedef struct {
  uint8_t *data;
  const WgLaunchArray *source; /* what fills its pages, or NULL if it is whole */
  _Atomic uint8_t *pages;      /* how far each has been filled */
  _Atomic uint64_t n_empty;    /* pages */

  /* The rest is for the launch's own arrays. The maps have an entry for each element. */
  uint32_t element_bits;
  atomic_uint uses;
  gboolean
      has_owners; /* it is read and written, but each element by one thread, which the writer map shows */
  gboolean lets_updates_wait;
  _Atomic uint32_t *claims; /* which block has used it */
  WgWriter *writers;
  atomic_bool *marked_runs;    /* for each WG_MARKED_RUN elements, whether one may have the mark of a read */
  atomic_bool *written_pieces; /* a buffer may be huge, and hardly written */
  _Atomic uint32_t *reads;
  WgShadow shadow;

  const WgInitialValues *initial;
  gboolean has_unwritten;      /* at the start */
  gboolean watches_unwritten;  /* only a part is, and values are not followed yet */
  WgDefinedness definedness;   /* if they are */
  atomic_bool holds_undefined; /* the launch may have stored such a value */
} WgArrayCopy;

/* Its reference count is that of the maps. */
typedef struct {
  WgMaps maps;
  WgLayout *layout;
  atomic_bool has_deadlock;
  GHashTable *signals; /* that blocks leave for each other; NULL unless they run in order */
  WgArrayCopy *arrays; /* for each place; those of shared memory are empty */
} WgWorkingCopy;

void wg_plan_init (WgPlan *self, const WgLaunch *launch);
/* Assumes nothing more of the arrays that cost little to watch fully. */
void wg_plan_watch_small_arrays (WgPlan *self, const WgLaunch *launch);
void wg_plan_clear (WgPlan *self);

WgWorkingCopy *wg_working_copy_new (WgLayout *layout, const WgPlan *plan, GError **error);
/* A working copy is its maps, and lives as long as they do. */
void wg_working_copy_unref (WgWorkingCopy *self);
/* For the maps' class alone, which calls it when their last reference goes. */
void wg_working_copy_free (WgWorkingCopy *self);
/* Completes the maps, and frees what only a running launch needs. */
void wg_working_copy_finish (WgWorkingCopy *self);

/* Any worker may call these. */
void wg_array_copy_fill (WgArrayCopy *self, uint64_t first_byte, uint64_t last_byte);
void wg_array_copy_fill_for (WgArrayCopy *self, const WgAccess *access);

/* unwritten.c. Whether any of those bytes was unwritten when the launch began. */
gboolean wg_array_copy_starts_unwritten (const WgArrayCopy *self, uint64_t offset, uint64_t bytes);
/* Whether @access, which has been admitted, uses such bytes that the launch has not written either. */
gboolean wg_array_copy_reads_unwritten (const WgArrayCopy *self, const WgAccess *access);
/* Lists the undefined values that the launch has left behind, in the maps. */
void wg_working_copy_list_leftovers (WgWorkingCopy *self, const WgFindingLog *log);
/* For WgMapsClass. */
void wg_working_copy_flag_undefined (WgMaps *maps, uint32_t array, uint64_t offset, uint64_t bytes,
                                     uint8_t *flags);

/* claims.c. Call it before @log's block makes @access. FALSE means that it must not: @plan has been
 * amended. */
gboolean wg_working_copy_admit (WgWorkingCopy *self, WgAccess *access, const WgFindingLog *log, WgPlan *plan);
/* Enters @access in the maps. */
void wg_working_copy_record (WgWorkingCopy *self, const WgAccess *access, uint64_t block);

/* Takes the marks of reads out of the writer map. */
void wg_array_copy_forget_readers (WgArrayCopy *self, uint64_t n_elements);

static inline void
wg_array_copy_add_writer (WgArrayCopy *self, uint64_t offset, uint32_t bytes, WgWriter writer)
{
  for (uint64_t element = offset >> self->element_bits; element <= (offset + bytes - 1) >> self->element_bits;
       element++) {
    WgWriter before = self->writers[element];
    self->writers[element] = MAX (before, writer) | (before != 0 && before != writer);
  }
}

/* So far. A load from it then needs no admission. */
static inline gboolean
wg_array_copy_is_only_read (const WgArrayCopy *self)
{
  return atomic_load_explicit (&self->uses, memory_order_relaxed) == WG_USED_BY_LOADS &&
         !self->shadow.starts_unwritten;
}

static inline gboolean
wg_array_copy_has_page (const WgArrayCopy *self, uint64_t page)
{
  return self->pages == NULL || self->pages[page] == WG_PAGE_FULL;
}

/* maps.c */
extern const WgMapsClass wg_working_copy_maps_class;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgWorkingCopy, wg_working_copy_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgPlan, wg_plan_clear)
