/* Keeps the workers' atomics in the order of their blocks. Whoever hands in those that are due makes them,
 * and all that then follow. */
#include "gpu/engine/sim/block/updates.h"

#define UPDATES_A_PARCEL 1024
/* About 50 MB. A worker that is further ahead waits. */
#define MAX_WAITING_UPDATES 120000

/* One warp's. */
typedef struct {
  const WgOp *op;
  uint64_t block;
  int64_t base;
  uint32_t phase;
  uint32_t array;
  uint32_t warp;
  uint32_t lanes;
  WgLineIndex line;
  int32_t deltas[WG_WARP_LANES];
  uint8_t operands[WG_WARP_LANES * sizeof (uint64_t)];
} Update;

typedef struct {
  uint64_t position;
  uint64_t next; /* the position that is due after it: the same, if its batch has more */
  GArray *updates;
} Parcel;

struct WgUpdateQueue {
  WgWorkingCopy *memory;
  WgFindingLog log;
  WgTotals totals;

  GMutex lock;
  GCond has_moved;
  GQueue parcels;
  uint64_t n_waiting;
  uint64_t due;
  gboolean is_busy;   /* a worker is making updates */
  gboolean is_closed; /* a worker has stopped short, and must not be waited for */
};

static void
free_parcel (void *data)
{
  g_autofree Parcel *parcel = data;
  g_clear_pointer (&parcel->updates, g_array_unref);
}

WgUpdateQueue *
wg_update_queue_new (WgWorkingCopy *memory, const WgCode *code)
{
  WgUpdateQueue *self = g_new0 (WgUpdateQueue, 1);
  self->memory = memory;
  wg_finding_log_init (&self->log, code->layout->launch, 0);
  wg_totals_init (&self->totals, &self->log, code->n_lines);
  g_mutex_init (&self->lock);
  g_cond_init (&self->has_moved);
  return self;
}

void
wg_update_queue_free (WgUpdateQueue *self)
{
  g_queue_clear_full (&self->parcels, free_parcel);
  wg_totals_clear (&self->totals);
  wg_finding_log_clear (&self->log);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->has_moved);
  g_free (self);
}

const WgTotals *
wg_update_queue_get_totals (const WgUpdateQueue *self)
{
  return &self->totals;
}

static void
make_update (WgUpdateQueue *self, const Update *update)
{
  const WgOp *op = update->op;
  WgArrayCopy *copy = &self->memory->arrays[update->array];
  size_t stride = op->widths[2] == WG_WIDTH_64 ? sizeof (uint64_t) : sizeof (uint32_t);
  self->log.block = update->block;
  self->log.phase = update->phase;

  WG_FOR_EACH_LANE (lane, update->lanes) {
    int64_t offset = update->base + update->deltas[lane];
    uint32_t thread = update->warp * WG_WARP_LANES + lane;
    uint64_t operand = wg_bits_read (update->operands + lane * stride, (uint32_t) stride, FALSE);
    uint64_t before = wg_bits_read (copy->data + offset, op->part_bytes, op->is_signed);
    uint64_t after = op->combine (before, operand, 0, WG_SPACE_GLOBAL);
    wg_bits_write (copy->data + offset, op->part_bytes, after);
    wg_array_copy_add_writer (copy, (uint64_t) offset, op->part_bytes,
                              wg_writer_make (update->block, thread));
    if (op->adds_floats)
      wg_totals_observe (&self->totals, &(WgAddition){ op->type, update->array, offset, thread, update->line,
                                                       before, operand, after });
  }
}

/* Called with the lock held, which it gives up meanwhile. */
static void
make_due_updates (WgUpdateQueue *self)
{
  self->is_busy = TRUE;
  while (self->parcels.length > 0 && ((const Parcel *) self->parcels.head->data)->position == self->due) {
    Parcel *parcel = g_queue_pop_head (&self->parcels);
    guint count = parcel->updates == NULL ? 0 : parcel->updates->len;
    g_mutex_unlock (&self->lock);
    for (guint i = 0; i < count; i++)
      make_update (self, &g_array_index (parcel->updates, Update, i));
    g_mutex_lock (&self->lock);
    self->due = parcel->next;
    self->n_waiting -= count;
    free_parcel (parcel);
    g_cond_broadcast (&self->has_moved);
  }
  self->is_busy = FALSE;
}

/* A parcel goes after those of its own batch. */
static int
compare_parcels (const void *queued, const void *added, void *user_data G_GNUC_UNUSED)
{
  return ((const Parcel *) queued)->position <= ((const Parcel *) added)->position ? -1 : 1;
}

void
wg_updates_end_batch (WgUpdates *self, uint64_t next)
{
  WgUpdateQueue *queue = self->queue;
  Parcel parcel = { self->position, next, g_steal_pointer (&self->updates) };

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->lock);
  g_queue_insert_sorted (&queue->parcels, g_memdup2 (&parcel, sizeof parcel), compare_parcels, NULL);
  queue->n_waiting += parcel.updates == NULL ? 0 : parcel.updates->len;
  queue->is_closed |= next == UINT64_MAX;
  g_cond_broadcast (&queue->has_moved);
  if (!queue->is_busy)
    make_due_updates (queue);
  while (queue->n_waiting > MAX_WAITING_UPDATES && !queue->is_closed && queue->due < next)
    g_cond_wait (&queue->has_moved, &queue->lock);
}

void
wg_updates_add (WgUpdates *self, const WgOp *op, const WgAccess *access, const uint8_t *operands,
                const WgFindingLog *log)
{
  if (self->updates == NULL)
    self->updates = g_array_new (FALSE, FALSE, sizeof (Update));
  g_array_set_size (self->updates, self->updates->len + 1);

  Update *update = &g_array_index (self->updates, Update, self->updates->len - 1);
  update->op = op;
  update->block = log->block;
  update->base = access->base;
  update->phase = log->phase;
  update->array = access->array;
  update->warp = access->warp;
  update->lanes = access->pattern->lanes;
  update->line = access->line;
  memcpy (update->deltas, access->pattern->deltas, sizeof update->deltas);
  memcpy (update->operands, operands, wg_width_bytes (op->widths[2]));
  if (self->updates->len == UPDATES_A_PARCEL)
    wg_updates_end_batch (self, self->position);
}
