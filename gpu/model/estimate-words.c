/* Words an estimate. */
#include "gpu/model/estimate-words.h"

#include <glib/gi18n.h>
#include <math.h>

const char *
wg_part_get_title (WgPart part)
{
  static const char *const titles[WG_N_PARTS] = {
    [WG_PART_LAUNCH] = N_ ("The launch itself"),
    [WG_PART_BLOCK_LAUNCH] = N_ ("Starting blocks"),
    [WG_PART_LATENCY] = N_ ("Waiting for results"),
    [WG_PART_INSTRUCTIONS] = N_ ("Instructions"),
    [WG_PART_SPECIAL_FUNCTIONS] = N_ ("Special functions"),
    [WG_PART_DOUBLES] = N_ ("Doubles"),
    [WG_PART_TENSOR_CORES] = N_ ("Tensor cores"),
    [WG_PART_SHARED_MEMORY] = N_ ("Shared memory"),
    [WG_PART_LOCAL_MEMORY] = N_ ("Local memory"),
    [WG_PART_ATOMICS] = N_ ("Atomics"),
    [WG_PART_L1] = N_ ("L1 cache"),
    [WG_PART_L2] = N_ ("L2 cache"),
    [WG_PART_DEVICE_MEMORY] = N_ ("Device memory"),
  };
  return _ (titles[part]);
}

const char *
wg_estimate_get_headline (const WgEstimate *self)
{
  static const char *const headlines[WG_N_PARTS] = {
    [WG_PART_LAUNCH] = N_ ("The launch takes longer than the work"),
    [WG_PART_BLOCK_LAUNCH] = N_ ("The GPU cannot start blocks any faster"),
    [WG_PART_LATENCY] = N_ ("Warps wait, with too few others to fill the gaps"),
    [WG_PART_INSTRUCTIONS] = N_ ("The SMs cannot issue instructions any faster"),
    [WG_PART_SPECIAL_FUNCTIONS] = N_ ("The few units for special functions are full"),
    [WG_PART_DOUBLES] = N_ ("The units for doubles are full"),
    [WG_PART_TENSOR_CORES] = N_ ("The tensor cores are full"),
    [WG_PART_SHARED_MEMORY] = N_ ("Warps queue for shared memory"),
    [WG_PART_LOCAL_MEMORY] = N_ ("Threads keep their data in slow local memory"),
    [WG_PART_ATOMICS] = N_ ("Atomic updates queue behind each other"),
    [WG_PART_L1] = N_ ("Loads and stores queue at the L1 cache"),
    [WG_PART_L2] = N_ ("The L2 cache cannot move data any faster"),
    [WG_PART_DEVICE_MEMORY] = N_ ("Device memory cannot move data any faster"),
  };
  return _ (headlines[self->limit]);
}

static char *
format_two_digits (double value)
{
  double step = value > 0 ? pow (10, floor (log10 (value)) - 1) : 1;
  double rounded = round (value / step) * step;
  return rounded >= 10 ? g_strdup_printf ("%.0f", rounded) : g_strdup_printf ("%.2g", rounded);
}

char *
wg_estimate_format_ms (double time_ms)
{
  /* What would be rounded up to 1000 takes the next unit. */
  const double nearly_one = 0.995;
  double scale = time_ms < nearly_one ? 1e3 : time_ms < 1e3 * nearly_one ? 1 : 1e-3;
  g_autofree char *number = format_two_digits (time_ms * scale);
  return g_strconcat (number, scale > 1 ? " µs" : scale == 1 ? " ms" : " s", NULL);
}

char *
wg_estimate_format_summary (const WgEstimate *self)
{
  g_autofree char *middle = wg_estimate_format_ms (self->ms);
  g_autofree char *low = wg_estimate_format_ms (self->low_ms);
  g_autofree char *high = wg_estimate_format_ms (self->high_ms);
  return g_strdup_printf (
      self->calibrated
          ? _ ("An estimate for the %s: about %s, likely %s to %s.")
          : _ ("An estimate for the %s, scaled from its published figures: about %s, likely %s to %s."),
      self->device, middle, low, high);
}

static char *
format_bytes (double bytes)
{
  return bytes >= 1 ? g_format_size ((guint64) MIN (bytes, (double) INT64_MAX)) : NULL;
}

char *
wg_report_format_part_note (const WgReport *report, WgPart part)
{
  const WgEstimate *estimate = report->estimate;
  uint64_t n_blocks = wg_dim3_volume (report->grid);

  /* The bytes at each level include those of local memory, whose time is given apart. */
  if (part >= WG_PART_L1 && estimate->busy_ms[WG_PART_LOCAL_MEMORY] > estimate->busy_ms[part])
    return NULL;
  switch (part) {
  case WG_PART_BLOCK_LAUNCH:
    return g_strdup_printf (ngettext ("%.0f block", "%.0f blocks", MIN (n_blocks, UINT32_MAX)),
                            (double) n_blocks);
  case WG_PART_LATENCY:
    return estimate->busy_sms < estimate->sms
               ? g_strdup_printf (_ ("work on %u of %u SMs"), estimate->busy_sms, estimate->sms)
               : g_strdup_printf (_ ("%u of %u warps on each SM"), estimate->warps_per_sm,
                                  report->occupancy.max_warps_per_sm);
  case WG_PART_INSTRUCTIONS:
    return g_strdup_printf (_ ("%.0f of 32 lanes"), estimate->active_lanes);
  case WG_PART_SHARED_MEMORY:
    return format_bytes (estimate->bytes.shared_memory);
  case WG_PART_L1:
    return format_bytes (estimate->bytes.l1);
  case WG_PART_L2:
    return format_bytes (estimate->bytes.l2);
  case WG_PART_DEVICE_MEMORY:
    return format_bytes (estimate->bytes.device_memory);
  default:
    return NULL;
  }
}

char *
wg_remedy_format_gain (const WgRemedy *self)
{
  g_autofree char *gain = format_two_digits (self->gain);
  return g_strdup_printf (_ ("up to %s × as fast"), gain);
}

char *
wg_remedy_format (const WgRemedy *self, const char *main_file)
{
  if (self->location.line != 0)
    return g_strdup_printf (_ ("Line %s: %s"), wg_location_format_line (self->location, main_file),
                            self->message);
  if (self->message[0] == '\0')
    return g_strdup ("");

  GString *text =
      g_string_append_unichar (g_string_new (NULL), g_unichar_totitle (g_utf8_get_char (self->message)));
  return g_string_free (g_string_append (text, g_utf8_next_char (self->message)), FALSE);
}
