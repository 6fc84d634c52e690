/* What kernels call to allocate memory, and to launch other kernels. Blocks that do so run in order, on one
 * thread. */
#include "gpu/engine/checks/bounds.h"
#include "gpu/engine/sim/block/values.h"

/* From cudaError_t, and the handle of cudaStreamTailLaunch. */
#define STATUS_NO_MEMORY 2
#define TAIL_STREAM 3
#define OTHER_STREAM 0x100

/* One lane's call. */
typedef struct {
  WgBlock *block;
  WgWarp *warp;
  const WgOp *op;
  uint32_t lane;
} Call;

static uint64_t
get_argument (const Call *self, uint32_t index, uint32_t offset, uint32_t bytes)
{
  if (index >= self->op->n_arguments || offset + bytes > self->op->arguments[index].bytes)
    return 0;
  const uint8_t *frame = wg_warp_stack (self->warp, self->lane) + self->warp->frames[self->lane];
  return wg_bits_read (frame + self->op->arguments[index].offset + offset, bytes, FALSE);
}

static uint64_t
get_pointer (const Call *self, uint32_t index)
{
  return get_argument (self, index, 0, sizeof (uint64_t));
}

static WgDim3
get_dims (const Call *self, uint32_t index)
{
  return (WgDim3){ get_argument (self, index, 0, 4), get_argument (self, index, 4, 4),
                   get_argument (self, index, 8, 4) };
}

/* Stores a pointer where the first argument points, as the thread itself would. */
static void
give_pointer (const Call *self, uint64_t pointer)
{
  uint32_t scratch = self->block->code->scratch;
  WgOp store = { .call.slots = { scratch, scratch + wg_width_bytes (WG_WIDTH_64) },
                 .kind = WG_OP_STORE,
                 .n_operands = 2,
                 .widths = { WG_WIDTH_64, WG_WIDTH_64 },
                 .variant = WG_ACCESS_STORE,
                 .line = self->op->line,
                 .parts = 1,
                 .part_bytes = sizeof pointer,
                 .banned_spaces = WG_HEAP_BIT,
                 .pattern_index = self->op->pattern_index,
                 .instruction = self->op->instruction };
  wg_warp_set (self->warp, &store, 0, self->lane, get_pointer (self, 0));
  wg_warp_set (self->warp, &store, 1, self->lane, pointer);
  wg_warp_access (self->block, self->warp, &store, 1U << self->lane);
}

static void
release (const Call *self)
{
  uint64_t pointer = get_pointer (self, 0);
  if (pointer != 0 && !wg_heap_release (self->block->memory->maps.heap, pointer))
    wg_bounds_report_free (&self->block->log, wg_warp_thread (self->warp, 1U << self->lane),
                           wg_warp_line (self->warp, self->op));
}

/* Returns where the thread is to put the arguments. They take nothing of the heap's limit. */
static uint64_t
begin_launch (const Call *self)
{
  WgMaps *maps = &self->block->memory->maps;
  const WgLaunch *launch = self->block->layout->launch;
  WgChildLaunch child = { get_pointer (self, 0), get_dims (self, 1), get_dims (self, 2),
                          get_argument (self, 3, 0, 4),
                          .location = wg_launch_locate (launch, wg_warp_line (self->warp, self->op)) };
  const GPtrArray *functions = launch->kernel->module->functions;
  if (child.function - WG_FUNCTION_ADDRESSES >= functions->len)
    return 0;

  const WgPtxFunction *entry = functions->pdata[child.function - WG_FUNCTION_ADDRESSES];
  uint64_t limit_bytes = maps->heap->limit_bytes;
  maps->heap->limit_bytes = maps->heap->bytes;
  child.arguments =
      wg_heap_allocate (maps->heap, MAX (wg_ptx_function_locate_parameter (entry, entry->n_parameters), 1));
  maps->heap->limit_bytes = limit_bytes;
  g_array_append_vals (maps->children, &child, child.arguments != 0);
  return child.arguments;
}

static void
send_launch (const Call *self)
{
  GArray *children = self->block->memory->maps.children;
  for (guint i = children->len; i-- > 0;) {
    WgChildLaunch *child = &g_array_index (children, WgChildLaunch, i);
    if (child->arguments != get_pointer (self, 0))
      continue;
    child->is_sent = TRUE;
    child->is_tail = get_pointer (self, 1) == TAIL_STREAM;
    return;
  }
}

/* Children run one after another once their parent has ended, which every arrangement of streams allows. */
static uint64_t
answer (const Call *self, WgRoutineKind kind)
{
  WgHeap *heap = self->block->memory->maps.heap;
  uint64_t pointer = 0;
  switch (kind) {
  case WG_ROUTINE_MALLOC:
    return wg_heap_allocate (heap, get_pointer (self, 0));
  case WG_ROUTINE_CUDA_MALLOC:
    pointer = wg_heap_allocate (heap, get_pointer (self, 1));
    give_pointer (self, pointer);
    return pointer == 0 ? STATUS_NO_MEMORY : 0;
  case WG_ROUTINE_FREE:
    release (self);
    return 0;
  case WG_ROUTINE_BEGIN_LAUNCH:
    return begin_launch (self);
  case WG_ROUTINE_SEND_LAUNCH:
    send_launch (self);
    return 0;
  case WG_ROUTINE_CREATE:
    give_pointer (self, OTHER_STREAM);
    return 0;
  default:
    return 0;
  }
}

void
wg_warp_call_runtime (WgBlock *block, WgWarp *self, const WgOp *op, WgRoutineKind kind, uint32_t lanes)
{
  block->has_changed_memory = TRUE;
  WG_FOR_EACH_LANE (lane, lanes) {
    uint64_t result = answer (&(Call){ block, self, op, lane }, kind);
    if (op->n_returns != 1)
      continue;
    WgFramePart part = op->arguments[op->n_arguments];
    uint32_t bytes = MIN (part.bytes, sizeof result);
    wg_bits_write (wg_warp_stack (self, lane) + self->frames[lane] + part.offset, bytes, result);
    if (block->values != NULL)
      wg_values_define_local (block->values, self, lane, self->frames[lane] + part.offset, bytes);
  }
}
