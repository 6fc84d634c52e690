/* Finds a GPU's measured costs, or scales another's. */
#include "gpu/estimate/hardware.h"

#include "gpu/base/error.h"

#include <glib/gi18n.h>

/* Turing moves 64 bytes a clock through L1 and shared memory, and other GPUs 128. */
#define TURING 75
#define A100 80
#define SAMPLES_A_CLOCK 4

/* In hertz. A multiply-add counts as two operations. */
static double
find_clock (const WgDevice *device, const WgArchitecture *architecture)
{
  return device->peak_f32_flops_per_s / 2 / device->n_sms / architecture->f32_lanes;
}

/* How many times as much @cost is on @device as on @known. */
static double
find_scale (WgCost cost, const WgDevice *device, const WgDevice *known)
{
  const WgArchitecture *ours = wg_architecture_find (device->compute_capability);
  const WgArchitecture *theirs = wg_architecture_find (known->compute_capability);
  double clock = find_clock (known, theirs) / find_clock (device, ours);

  switch (cost) {
  case WG_COST_FLOAT:
    return clock * theirs->f32_lanes / ours->f32_lanes;
  case WG_COST_DOUBLE:
    return clock * theirs->f64_lanes / ours->f64_lanes;
  case WG_COST_PASS:
  case WG_COST_SHARED_RETRY:
    return device->compute_capability == TURING ? 2 * clock : clock;
  case WG_COST_L2_SECTOR:
  case WG_COST_L2_LINE:
  case WG_COST_L2_WRITE:
  case WG_COST_L2_ATOMIC:
    return clock * known->n_sms / device->n_sms;
  case WG_COST_MEMORY_PIECE:
  case WG_COST_MEMORY_CHUNK:
  case WG_COST_MEMORY_TURN:
    return known->peak_bytes_per_s / device->peak_bytes_per_s;
  case WG_COST_LAUNCH:
  case WG_COST_STARTUP:
  case WG_COST_RAMP:
  case WG_COST_MEMORY_LATENCY:
  case WG_COST_MEMORY_SPREAD:
  case WG_COST_L1_HOLDS:
  case WG_COST_L2_HOLDS:
  case WG_COST_L2_KEEPS_WRITES:
    return 1;
  default:
    return clock;
  }
}

/* Multiply-adds of halves into floats that an SM makes in a clock. Those after the A100 reach only two thirds
 * of their peak by wmma and mma.sync, and the cards for games are held to half of theirs. */
static double
count_tensor_lanes (uint32_t capability)
{
  if (capability == TURING || capability == A100)
    return capability == A100 ? 1024 : 512;
  return capability / 10 == 9 || capability / 10 == 10 ? 2048 * 2 / 3.0 : 256;
}

static void
begin (WgHardware *self, const WgDevice *device)
{
  const WgArchitecture *architecture = wg_architecture_find (device->compute_capability);
  *self = (WgHardware){ device };
  self->l1_bytes = MAX (architecture == NULL ? 0 : architecture->l1_kib * 1024.0, device->sm_shared_bytes);
  double clock_ns =
      architecture == NULL || device->peak_f32_flops_per_s == 0 ? 1 : 1e9 / find_clock (device, architecture);
  self->tile_ns = clock_ns * 8 * 8 * 8 / count_tensor_lanes (device->compute_capability);
  self->texture_ns = clock_ns * 32 / SAMPLES_A_CLOCK;
}

gboolean
wg_hardware_init_scaled (WgHardware *self, const WgDevice *device, GError **error)
{
  if (wg_architecture_find (device->compute_capability) == NULL || device->peak_f32_flops_per_s == 0 ||
      device->peak_bytes_per_s == 0) {
    g_set_error (error, WG_ERROR, WG_ERROR_UNSUPPORTED,
                 _ ("Warpglass knows the limits of the %s, but not its speed. Choose another GPU."),
                 device->name);
    return FALSE;
  }

  const WgDevice *known = wg_device_list (&(uint32_t){ 0 });
  while (known->costs == NULL)
    known++;
  begin (self, device);
  self->has_measured_sms = device->compute_capability == known->compute_capability;
  for (WgCost cost = 0; cost < WG_N_COSTS; cost++)
    self->ns[cost] = known->costs->of[cost] * find_scale (cost, device, known);
  return TRUE;
}

gboolean
wg_hardware_init (WgHardware *self, const WgDevice *device, GError **error)
{
  uint32_t count = 0;
  const WgDevice *profiles = wg_device_list (&count);
  const WgCosts *costs = device->costs;
  for (const WgDevice *profile = profiles; costs == NULL && profile < profiles + count; profile++) {
    if (profile->costs != NULL && profile->n_sms == device->n_sms &&
        g_str_equal (profile->costs->measured_on, device->name))
      costs = profile->costs;
  }
  if (costs == NULL)
    return wg_hardware_init_scaled (self, device, error);

  begin (self, device);
  self->is_calibrated = self->has_measured_sms = TRUE;
  memcpy (self->ns, costs->of, sizeof self->ns);
  return TRUE;
}
