/* Runs the ops on textures and surfaces. Each texel is fetched by an ordinary access, which the checks see.
 */
#include "gpu/engine/checks/bounds.h"
#include "gpu/engine/sim/block/sampler.h"
#include "gpu/engine/sim/block/values.h"

#define N_CHANNELS 4
/* Among the scratch slots, after those of the channels. */
#define ADDRESS_SLOT N_CHANNELS

/* One op, for those of its lanes that use one object. */
typedef struct {
  WgBlock *block;
  WgWarp *warp;
  const WgOp *op;
  WgTextureModes modes;
  const WgTexture *texture;
  uint32_t lanes;
} Use;

static WgSlot
get_scratch (const Use *self, uint32_t index, WgWidth width)
{
  return (WgSlot){ self->block->code->scratch + index * wg_width_bytes (WG_WIDTH_64), width };
}

static uint32_t
get_coordinate (const Use *self, uint32_t axis, uint32_t lane)
{
  return (uint32_t) wg_warp_get (self->warp, self->op,
                                 self->op->n_results + 1 + self->modes.is_layered + axis, lane);
}

static uint32_t
get_layer (const Use *self, uint32_t lane)
{
  return self->modes.is_layered ? (uint32_t) wg_warp_get (self->warp, self->op, self->op->n_results + 1, lane)
                                : 0;
}

/* Makes an access at the addresses in their scratch slot, with @values as its results or its sources. */
static void
access_texels (const Use *self, WgOp access, const WgSlot *values, uint32_t lanes)
{
  gboolean stores = self->modes.action == WG_TEXTURE_STORE;
  access.kind = stores ? WG_OP_STORE : WG_OP_LOAD;
  access.variant = stores ? WG_ACCESS_STORE : WG_ACCESS_LOAD;
  access.overwrite = WG_OVERWRITE_NEVER;
  access.n_results = stores ? 0 : (uint8_t) access.parts;
  access.n_operands = (uint8_t) access.parts + 1;
  for (uint32_t i = 0; i < access.n_operands; i++) {
    WgSlot slot = i == access.n_results ? get_scratch (self, ADDRESS_SLOT, WG_WIDTH_64) : values[i - stores];
    access.call.slots[i] = slot.slot;
    access.widths[i] = slot.width;
  }
  /* The latest pattern may be that of another texture's texels. */
  self->block->last_patterns[access.pattern_index] = NULL;
  if (lanes != 0 && self->block->state == WG_BLOCK_RUNNING)
    wg_warp_access (self->block, self->warp, &access, lanes);
}

static void
set_address (const Use *self, uint32_t lane, uint64_t address)
{
  wg_slot_set (self->warp->registers, get_scratch (self, ADDRESS_SLOT, WG_WIDTH_64), lane, address);
}

/* Returns FALSE if the lane is to do nothing. */
static gboolean
locate_in_surface (const Use *self, uint32_t lane)
{
  const WgTexture *surface = self->texture;
  int64_t bytes = (int64_t) self->op->parts * self->op->part_bytes;
  int64_t indices[3] = { 0 };
  int64_t x = 0;
  for (uint32_t axis = 0; axis < self->modes.n_axes; axis++) {
    int64_t index = (int32_t) get_coordinate (self, axis, lane);
    int64_t size =
        (int64_t) MAX (surface->sizes[axis], 1) * (axis == 0 ? wg_texture_texel_bytes (surface) : 1);
    int64_t inside = CLAMP (index, 0, size - (axis == 0 ? bytes : 1));
    if (inside != index && self->modes.outside == WG_OUTSIDE_TRAPS)
      wg_bounds_report_surface (&self->block->log, wg_warp_thread (self->warp, 1U << lane),
                                wg_warp_line (self->warp, self->op), surface->address, axis, index, size);
    if (inside != index && self->modes.outside != WG_OUTSIDE_CLAMPS)
      return FALSE;
    *(axis == 0 ? &x : &indices[axis]) = inside;
  }
  set_address (self, lane, wg_sampler_locate (surface, indices, get_layer (self, lane)) + (uint64_t) x);
  return TRUE;
}

static void
use_surface (const Use *self)
{
  const WgOp *op = self->op;
  uint32_t inside = 0;
  WG_FOR_EACH_LANE (lane, self->lanes)
    inside |= (uint32_t) locate_in_surface (self, lane) << lane;

  WgSlot values[N_CHANNELS];
  uint32_t first = op->n_results > 0 ? 0 : op->n_operands - op->parts;
  for (uint32_t i = 0; i < op->parts; i++)
    values[i] = (WgSlot){ op->call.slots[first + i], op->widths[first + i] };
  access_texels (self, *op, values, inside);
  for (uint32_t i = 0; i < op->n_results; i++) {
    WG_FOR_EACH_LANE (lane, self->lanes & ~inside)
      wg_warp_set (self->warp, op, i, lane, 0);
  }
}

/* A fetch by a whole number takes one texel, and gives zeros outside the texture. */
static uint32_t
find_taps (const Use *self, uint32_t lane, WgTap *taps)
{
  const WgTexture *texture = self->texture;
  WgSamplePlace place = { self->modes.n_axes, get_layer (self, lane),
                          .takes_neighbours =
                              texture->is_filtered || self->modes.action == WG_TEXTURE_GATHER };
  int64_t indices[3] = { 0 };
  gboolean is_inside = TRUE;
  for (uint32_t axis = 0; axis < place.n_axes; axis++) {
    uint32_t bits = get_coordinate (self, axis, lane);
    memcpy (&place.coordinates[axis], &bits, sizeof bits);
    indices[axis] = bits;
    is_inside &= bits < MAX (texture->sizes[axis], 1);
  }
  if (!self->modes.has_whole_coordinates)
    return wg_sampler_find_taps (texture, &place, taps);
  taps[0] = (WgTap){ is_inside ? wg_sampler_locate (texture, indices, place.layer) : 0, WG_WHOLE_WEIGHT };
  return 1;
}

typedef struct {
  WgTap taps[WG_MAX_TAPS];
  uint32_t texels[N_CHANNELS][WG_MAX_TAPS];
  WgTaint taints[N_CHANNELS];
} Sample;

static void
fetch_tap (const Use *self, Sample *samples, uint32_t tap)
{
  WgValues *followed = self->block->values;
  WgOp load = *self->op;
  load.parts = self->texture->n_channels;
  load.part_bytes = wg_element_bytes (self->texture->element);
  uint32_t lanes = 0;
  WG_FOR_EACH_LANE (lane, self->lanes) {
    WgTap wanted = samples[lane].taps[tap];
    lanes |=
        (uint32_t) (wanted.address != 0 && (wanted.weight != 0 || self->modes.action == WG_TEXTURE_GATHER))
        << lane;
    set_address (self, lane, wanted.address);
  }

  WgSlot values[N_CHANNELS];
  for (uint32_t i = 0; i < N_CHANNELS; i++)
    values[i] = get_scratch (self, i, WG_WIDTH_32);
  access_texels (self, load, values, lanes);
  for (uint32_t i = 0; i < load.parts; i++) {
    WG_FOR_EACH_LANE (lane, lanes) {
      samples[lane].texels[i][tap] = (uint32_t) wg_slot_get (self->warp->registers, values[i], lane);
      WgTaint taint =
          followed == NULL ? (WgTaint){ 0 } : wg_values_get (followed, self->warp, values[i].slot, lane);
      if (taint.bits != 0)
        wg_taint_add (&samples[lane].taints[i], taint);
    }
    if (followed != NULL)
      *wg_values_lanes (followed, self->warp, values[i].slot) = 0;
  }
}

/* A gather gives one channel of four neighbours, from the lower left one round to the upper left. */
static void
give_result (const Use *self, const Sample *sample, uint32_t n_taps, uint32_t result, uint32_t lane)
{
  static const uint32_t corners[] = { 2, 3, 1, 0 };
  gboolean gathers = self->modes.action == WG_TEXTURE_GATHER;
  uint32_t channel = gathers ? self->modes.channel : result;
  WgTap corner = { sample->taps[corners[result]].address, WG_WHOLE_WEIGHT };
  uint32_t bits =
      channel >= self->texture->n_channels ? 0
      : gathers
          ? wg_sampler_mix (self->texture, channel, &corner, &sample->texels[channel][corners[result]], 1)
          : wg_sampler_mix (self->texture, channel, sample->taps, sample->texels[channel], n_taps);
  wg_warp_set (self->warp, self->op, result, lane, bits);
  if (sample->taints[channel].bits != 0)
    wg_values_set (self->block->values, self->warp, self->op->call.slots[result], lane,
                   (WgTaint){ UINT32_MAX, sample->taints[channel].cause });
}

static void
sample_texture (const Use *self)
{
  Sample samples[WG_WARP_LANES] = { 0 };
  uint32_t n_taps = 0;
  WG_FOR_EACH_LANE (lane, self->lanes)
    n_taps = find_taps (self, lane, samples[lane].taps);
  for (uint32_t tap = 0; tap < n_taps; tap++)
    fetch_tap (self, samples, tap);
  WG_FOR_EACH_LANE (lane, self->lanes) {
    for (uint32_t result = 0; result < N_CHANNELS; result++)
      give_result (self, &samples[lane], n_taps, result, lane);
  }
}

uint32_t
wg_warp_list_texels (WgBlock *block, const WgWarp *self, const WgOp *op, uint32_t lanes, uint64_t *addresses,
                     uint32_t *bytes)
{
  Use use = { block, (WgWarp *) self, op, { op->call.modes } };
  uint32_t found = 0;
  memset (addresses, 0, WG_WARP_LANES * sizeof *addresses);
  WG_FOR_EACH_LANE (lane, lanes) {
    WgTap taps[WG_MAX_TAPS] = { 0 };
    use.texture =
        wg_textures_find (block->layout->launch->textures, wg_warp_get (self, op, op->n_results, lane));
    if (use.texture == NULL)
      continue;
    *bytes = wg_texture_texel_bytes (use.texture);
    if (use.modes.action < WG_TEXTURE_LOAD)
      find_taps (&use, lane, taps);
    else if (locate_in_surface (&use, lane))
      taps->address = wg_slot_get (self->registers, get_scratch (&use, ADDRESS_SLOT, WG_WIDTH_64), lane);
    addresses[lane] = taps->address;
    found |= (uint32_t) (taps->address != 0) << lane;
  }
  return found;
}

void
wg_warp_use_texture (WgBlock *block, WgWarp *self, const WgOp *op, uint32_t lanes)
{
  Use use = { block, self, op, { op->call.modes } };
  gboolean wants_surface = use.modes.action >= WG_TEXTURE_LOAD;
  for (uint32_t rest = lanes; rest != 0; rest &= ~use.lanes) {
    uint64_t handle = wg_warp_get (self, op, op->n_results, wg_lanes_first (rest));
    use.texture = wg_textures_find (block->layout->launch->textures, handle);
    use.lanes = 0;
    WG_FOR_EACH_LANE (lane, rest)
      use.lanes |= (uint32_t) (wg_warp_get (self, op, op->n_results, lane) == handle) << lane;

    if (use.texture == NULL || use.texture->is_surface != wants_surface)
      wg_bounds_report_handle (&block->log, wg_warp_thread (self, use.lanes), wg_warp_line (self, op), handle,
                               wants_surface);
    else if (wants_surface)
      use_surface (&use);
    else
      sample_texture (&use);
  }
}
