/* Hands the heap's addresses out in turn, with a gap after each block, and starts again at its end. */
#include "gpu/model/heap.h"

#define ALIGNMENT 16
#define GAP_BYTES 32
#define ROOM_FACTOR 4
#define LEAST_BYTES ((uint64_t) 64 << 20)

static int
compare_addresses (const void *a, const void *b)
{
  return (a > b) - (a < b);
}

static uint64_t
align (uint64_t bytes)
{
  return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

uint64_t
wg_heap_measure (uint64_t limit_bytes)
{
  return MAX (MIN (ROOM_FACTOR * limit_bytes, limit_bytes + ROOM_FACTOR * LEAST_BYTES), LEAST_BYTES);
}

WgHeap *
wg_heap_new (uint64_t address, uint64_t limit_bytes)
{
  WgHeap *self = g_atomic_rc_box_new (WgHeap);
  *self = (WgHeap){ address, wg_heap_measure (limit_bytes), limit_bytes, 0,
                    address, g_tree_new (compare_addresses) };
  return self;
}

static gboolean
copy_block (void *start, void *bytes, void *tree)
{
  g_tree_insert (tree, start, bytes);
  return FALSE;
}

WgHeap *
wg_heap_copy (const WgHeap *self)
{
  WgHeap *copy = g_atomic_rc_box_dup (sizeof *self, (WgHeap *) self);
  copy->blocks = g_tree_new (compare_addresses);
  g_tree_foreach (self->blocks, copy_block, copy->blocks);
  return copy;
}

WgHeap *
wg_heap_ref (WgHeap *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_heap (void *heap)
{
  g_tree_unref (((WgHeap *) heap)->blocks);
}

void
wg_heap_unref (WgHeap *self)
{
  g_atomic_rc_box_release_full (self, clear_heap);
}

WgRange
wg_heap_find (const WgHeap *self, uint64_t address)
{
  GTreeNode *after = g_tree_upper_bound (self->blocks, GSIZE_TO_POINTER (address));
  GTreeNode *node = after != NULL ? g_tree_node_previous (after) : g_tree_node_last (self->blocks);
  uint64_t start = node == NULL ? 0 : GPOINTER_TO_SIZE (g_tree_node_key (node));
  return (WgRange){ start, start + (node == NULL ? 0 : GPOINTER_TO_SIZE (g_tree_node_value (node))) };
}

gboolean
wg_heap_is_just_past (WgRange block, uint64_t address)
{
  return address < align (block.end) + GAP_BYTES;
}

uint64_t
wg_heap_allocate (WgHeap *self, uint64_t bytes)
{
  if (bytes == 0 || bytes > self->limit_bytes || self->used_bytes + align (bytes) > self->limit_bytes)
    return 0;

  uint64_t room = align (bytes) + GAP_BYTES;
  for (uint32_t n_laps = 0; n_laps < 2;) {
    if (self->next + room > self->address + self->bytes) {
      self->next = self->address;
      n_laps++;
      continue;
    }
    uint64_t start = self->next;
    WgRange last = wg_heap_find (self, start + room - 1);
    gboolean is_free = !wg_heap_is_just_past (last, start);
    self->next = is_free ? start + room : align (last.end) + GAP_BYTES;
    if (is_free) {
      g_tree_insert (self->blocks, GSIZE_TO_POINTER (start), GSIZE_TO_POINTER (bytes));
      self->used_bytes += align (bytes);
      return start;
    }
  }
  return 0;
}

gboolean
wg_heap_release (WgHeap *self, uint64_t address)
{
  self->used_bytes -= align (GPOINTER_TO_SIZE (g_tree_lookup (self->blocks, GSIZE_TO_POINTER (address))));
  return g_tree_remove (self->blocks, GSIZE_TO_POINTER (address));
}
