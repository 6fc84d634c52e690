/* Tries other ways to share the same work out among blocks. */
#include "gpu/estimate/remedies.h"

#include "gpu/estimate/registers.h"

#include <glib/gi18n.h>
#include <math.h>

#define GOOD_THREADS 256
#define SMALL_THREADS 64
#define UNEVEN 0.3

static gboolean
operand_reads (const WgPtxOperand *operand, const char *special)
{
  return operand->kind == WG_PTX_SPECIAL && g_str_equal (operand->name, special);
}

/* Whether any of the kernel's code reads that special register, such as "%ntid.x". */
static gboolean
reads (const WgAdviser *self, const char *special)
{
  const GPtrArray *functions = self->demand->launch->kernel->reach->functions;
  for (guint i = 0; i < functions->len; i++) {
    const WgPtxFunction *function = functions->pdata[i];
    for (uint32_t at = 0; at < function->n_instructions; at++) {
      const WgPtxInstruction *instruction = &function->instructions[at];
      if (instruction->n_operands > 1 && operand_reads (&instruction->operands[1], special))
        return TRUE;
    }
  }
  return FALSE;
}

/* A loop that steps by the size of the grid does the same work in a grid of any size. */
static gboolean
fits_any_grid (const WgAdviser *self)
{
  const WgLaunch *launch = self->demand->launch;
  return reads (self, "%nctaid.x") && reads (self, "%ctaid.x") && launch->grid.y * launch->grid.z == 1;
}

/* Whether blockIdx is only ever multiplied by blockDim, so that it means nothing by itself. */
static gboolean
only_scales_block_index (const WgLaunch *launch)
{
  const WgPtxFunction *entry = launch->kernel->entry;
  g_autofree WgRegisterFacts *registers = wg_function_describe_registers (entry, launch);
  for (const WgPtxInstruction *user = entry->instructions; user < entry->instructions + entry->n_instructions;
       user++) {
    gboolean has_index = FALSE;
    gboolean has_size = FALSE;
    for (uint32_t i = 1; i < user->n_operands; i++) {
      const WgPtxInstruction *move = wg_operand_find_definition (&user->operands[i], registers);
      const char *name = wg_instruction_is (move, "mov") && move->operands[1].kind == WG_PTX_SPECIAL
                             ? move->operands[1].name
                             : "";
      has_index |= g_str_has_prefix (name, "%ctaid");
      has_size |= g_str_has_prefix (name, "%ntid");
    }
    if (has_index && !has_size)
      return FALSE;
  }
  return TRUE;
}

/* Threads that work together, or that find their place without the block's size, need the block that they
 * have. */
static gboolean
fits_any_block (const WgAdviser *self)
{
  const WgLaunch *launch = self->demand->launch;
  gboolean works_together = self->sum.bytes.shared_memory > 0;
  for (uint32_t i = 0; i < self->demand->n_ops; i++)
    works_together |= self->demand->ops[i].joins_threads;
  return !works_together && launch->kernel->entry->max_threads == 0 && reads (self, "%ntid.x") &&
         reads (self, "%tid.x") && only_scales_block_index (launch);
}

static void
regroup (const WgAdviser *self, WgDemand *changed, double n_blocks)
{
  changed->n_blocks = (uint64_t) MAX (n_blocks, 1);
  wg_adviser_settle (self, changed);
}

static uint64_t
cover (uint64_t n_blocks, uint64_t old_size, uint64_t new_size)
{
  return (n_blocks * old_size + new_size - 1) / new_size;
}

/* How often the busiest access to global memory runs, for each warp. */
static double
count_rounds (const WgDemand *demand)
{
  double runs = 0;
  for (uint32_t i = 0; i < demand->n_ops; i++)
    runs = MAX (runs, demand->ops[i].space == WG_SPACE_GLOBAL ? demand->ops[i].sum.runs : 0);
  return runs / (double) demand->n_blocks / demand->block_warps;
}

static void
try_larger_blocks (const WgAdviser *self)
{
  const WgLaunch *launch = self->demand->launch;
  uint64_t threads = wg_dim3_volume (launch->block);
  if (threads > SMALL_THREADS || self->demand->n_blocks == 1)
    return;

  /* Lanes that share a warp share its instructions, and at best its sectors too. */
  g_auto (WgDemand) changed = { 0 };
  wg_demand_init_copy (&changed, self->demand);
  double lane_share = (double) threads / (changed.block_warps * WG_WARP_LANES);
  for (WgWork *work = changed.ops; work < changed.ops + changed.n_ops; work++) {
    for (WgUnit unit = 0; unit < WG_UNIT_MEMORY; unit++)
      work->sum.busy_ns[unit] *=
          unit > WG_UNIT_L1 ? MAX (lane_share, work->sum.bytes.threads /
                                                   MAX (work->sum.bytes.l1, work->sum.bytes.threads + 1))
                            : lane_share;
    work->sum.wait_ns *= lane_share;
  }
  changed.block_warps = GOOD_THREADS / WG_WARP_LANES;
  changed.blocks_per_sm =
      CLAMP (launch->device->sm_registers / (MAX (launch->kernel->registers, 1) * GOOD_THREADS), 1,
             MAX (launch->device->max_sm_threads / GOOD_THREADS, 1));
  double n_blocks = (double) changed.n_blocks * (double) threads / GOOD_THREADS;
  if (fits_any_grid (self))
    n_blocks = MAX (n_blocks, MIN (n_blocks * count_rounds (self->demand),
                                   changed.blocks_per_sm * launch->device->n_sms));
  regroup (self, &changed, ceil (n_blocks));

  gboolean has_rows = reads (self, "%ntid.y") && reads (self, "%tid.y");
  WgDim3 block =
      has_rows ? (WgDim3){ WG_WARP_LANES, GOOD_THREADS / WG_WARP_LANES, 1 } : (WgDim3){ GOOD_THREADS, 1, 1 };
  WgDim3 grid = { cover (launch->grid.x, launch->block.x, block.x),
                  cover (launch->grid.y, launch->block.y, block.y),
                  cover (launch->grid.z, launch->block.z, 1) };
  grid.x = fits_any_grid (self) ? changed.n_blocks : grid.x;
  gboolean fits = fits_any_block (self) && launch->block.z == 1 && (has_rows || launch->block.y == 1);
  char *message =
      g_strdup_printf (ngettext ("a block has only %u thread; give each about 256, in whole warps",
                                 "a block has only %u threads; give each about 256, in whole warps", threads),
                       (uint32_t) threads);
  wg_adviser_offer (self, (WgRemedy){ WG_REMEDY_LARGER_BLOCKS, WG_NOWHERE, message, 0, fits, grid, block },
                    &changed);
}

static void
try_more_blocks (const WgAdviser *self)
{
  const WgDemand *demand = self->demand;
  uint32_t n_sms = demand->launch->device->n_sms;
  double n_blocks =
      floor (MIN ((double) demand->blocks_per_sm * n_sms, (double) demand->n_blocks * count_rounds (demand)));
  gboolean fits = fits_any_grid (self);
  const GArray *offered = self->estimate->remedies;
  if (offered->len > 0 && g_array_index (offered, WgRemedy, offered->len - 1).kind == WG_REMEDY_LARGER_BLOCKS)
    return;
  if (n_blocks < 2 * (double) demand->n_blocks || (!fits && demand->n_blocks >= n_sms))
    return;

  g_auto (WgDemand) changed = { 0 };
  wg_demand_init_copy (&changed, demand);
  regroup (self, &changed, n_blocks);
  char *message =
      demand->n_blocks < n_sms
          ? g_strdup_printf (_ ("the grid uses only %.0f of the %u SMs; spread the work over more blocks"),
                             (double) demand->n_blocks, n_sms)
          : g_strdup (_ ("the SMs have room for more blocks; spread the work over more of them"));
  wg_adviser_offer (self,
                    (WgRemedy){ WG_REMEDY_MORE_BLOCKS,
                                WG_NOWHERE,
                                message,
                                0,
                                fits,
                                { changed.n_blocks, 1, 1 },
                                demand->launch->block },
                    &changed);
}

static void
try_fewer_blocks (const WgAdviser *self)
{
  const WgDemand *demand = self->demand;
  uint64_t n_blocks = (uint64_t) demand->blocks_per_sm * demand->launch->device->n_sms;
  if (wg_dim3_volume (demand->launch->block) <= SMALL_THREADS || demand->n_blocks < 2 * n_blocks ||
      self->times->block_start_share + self->times->hot_spot_share < self->times->latency_share)
    return;

  g_auto (WgDemand) changed = { 0 };
  wg_demand_init_copy (&changed, demand);
  if (wg_demand_updates_once_a_block (demand))
    changed.hot_spot.busy_ns *= (double) n_blocks / (double) demand->n_blocks;
  regroup (self, &changed, (double) n_blocks);
  wg_adviser_offer (
      self,
      (WgRemedy){ WG_REMEDY_FEWER_BLOCKS,
                  WG_NOWHERE,
                  g_strdup (_ ("use fewer blocks, and let each thread loop over several elements")),
                  0,
                  fits_any_grid (self),
                  { n_blocks, 1, 1 },
                  demand->launch->block },
      &changed);
}

static void
try_occupancy (const WgAdviser *self)
{
  const WgOccupancy *occupancy = self->occupancy;
  if (occupancy->limit != WG_LIMIT_REGISTERS && occupancy->limit != WG_LIMIT_SHARED_MEMORY)
    return;

  WgDemand changed = *self->demand;
  changed.blocks_per_sm =
      MIN (occupancy->max_warps_per_sm / changed.block_warps, changed.launch->device->max_sm_blocks);
  char *message =
      g_strdup_printf (occupancy->limit == WG_LIMIT_REGISTERS
                           ? _ ("an SM holds only %u of %u warps; use fewer registers for each thread")
                           : _ ("an SM holds only %u of %u warps; use less shared memory for each block"),
                       occupancy->warps_per_sm, occupancy->max_warps_per_sm);
  wg_adviser_offer (self, (WgRemedy){ WG_REMEDY_RAISE_OCCUPANCY, WG_NOWHERE, message }, &changed);
}

static void
try_balance (const WgAdviser *self)
{
  WgDemand changed = *self->demand;
  if (changed.unevenness < UNEVEN && changed.longest_ns < 2 * changed.alone_ns)
    return;
  changed.unevenness = 0;
  changed.longest_ns = changed.alone_ns;
  wg_adviser_offer (
      self,
      (WgRemedy){
          WG_REMEDY_BALANCE_BLOCKS, WG_NOWHERE,
          g_strdup (_ ("some blocks run far longer than others; give each the same amount of work")) },
      &changed);
}

void
wg_adviser_try_launches (const WgAdviser *self)
{
  try_larger_blocks (self);
  try_more_blocks (self);
  try_fewer_blocks (self);
  try_occupancy (self);
  try_balance (self);
}
