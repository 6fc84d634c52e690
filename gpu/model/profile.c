/* Reads and writes device profiles, by one table of keys. */
#include "gpu/model/profile.h"

#include "gpu/base/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define DEVICE "Device"
#define COSTS "Costs"
#define BENCHMARKS "Benchmarks"
#define KIB 1024.0
#define GIGA 1e9
/* No cost is anywhere near these, and sums of those between them stay finite. */
#define LEAST_COST 1e-9
#define MOST_COST 1e9

typedef enum {
  FIELD_U32,
  FIELD_U64,
  FIELD_REAL,
} FieldKind;

typedef struct {
  const char *key;
  FieldKind kind;
  size_t offset;
  double unit;
  double least; /* in the key's unit; one that may be 0 may be left out */
  double most;
} Field;

static const Field fields[] = {
  { "ComputeCapability", FIELD_U32, offsetof (WgDevice, compute_capability), 1, 10, 999 },
  { "SMs", FIELD_U32, offsetof (WgDevice, n_sms), 1, 1, 4096 },
  { "BlockThreads", FIELD_U32, offsetof (WgDevice, max_block_threads), 1, WG_WARP_LANES, 1024 },
  { "SMThreads", FIELD_U32, offsetof (WgDevice, max_sm_threads), 1, WG_WARP_LANES, 4096 },
  { "SMBlocks", FIELD_U32, offsetof (WgDevice, max_sm_blocks), 1, 1, 32 },
  { "SMRegisters", FIELD_U32, offsetof (WgDevice, sm_registers), 1, 1024, 1 << 20 },
  { "BlockRegisters", FIELD_U32, offsetof (WgDevice, block_registers), 1, 1024, 1 << 20 },
  { "SMSharedKiB", FIELD_U32, offsetof (WgDevice, sm_shared_bytes), KIB, 1, 1024 },
  { "BlockSharedKiB", FIELD_U32, offsetof (WgDevice, block_shared_bytes), KIB, 1, 1024 },
  { "BlockSharedOptInKiB", FIELD_U32, offsetof (WgDevice, block_shared_bytes_optin), KIB, 1, 1024 },
  { "ReservedSharedKiB", FIELD_U32, offsetof (WgDevice, reserved_shared_bytes), KIB, 0, 16 },
  { "L2KiB", FIELD_U64, offsetof (WgDevice, l2_bytes), KIB, 0, 1 << 24 },
  { "MemoryMiB", FIELD_U64, offsetof (WgDevice, memory_bytes), KIB *KIB, 1, 1 << 24 },
  { "PeakGBPerS", FIELD_REAL, offsetof (WgDevice, peak_bytes_per_s), GIGA, 0, GIGA },
  { "PeakF32GFlopPerS", FIELD_REAL, offsetof (WgDevice, peak_f32_flops_per_s), GIGA, 0, GIGA },
  { "PeakF64GFlopPerS", FIELD_REAL, offsetof (WgDevice, peak_f64_flops_per_s), GIGA, 0, GIGA },
};

/* Each of these returns FALSE for a key that is missing or makes no sense, and sets @culprit to it. */
static gboolean
read_number (GKeyFile *file, const char *group, const Field *field, double *number, const char **culprit)
{
  g_autofree char *text = g_key_file_get_value (file, group, field->key, NULL);
  char *end = NULL;
  *number = text == NULL ? 0 : g_ascii_strtod (g_strstrip (text), &end);
  *culprit = field->key;
  return (text == NULL || (end != text && *end == '\0')) && (*number == 0 || *number >= LEAST_COST) &&
         *number >= field->least && *number <= field->most;
}

static gboolean
read_dims (GKeyFile *file, const char *key, WgDim3 *dims, const char **culprit)
{
  g_autofree char *text = g_key_file_get_value (file, DEVICE, key, NULL);
  g_key_file_set_value (file, DEVICE, key, text == NULL ? "" : g_strchomp (text));
  gsize count = 0;
  g_autofree int *sizes = g_key_file_get_integer_list (file, DEVICE, key, &count, NULL);
  *culprit = key;
  if (count != 3 || sizes[0] < 1 || sizes[1] < 1 || sizes[2] < 1)
    return FALSE;
  *dims = (WgDim3){ sizes[0], sizes[1], sizes[2] };
  return TRUE;
}

static gboolean
read_name (GKeyFile *file, const char *group, const char *key, const char **name, const char **culprit)
{
  g_autofree char *text = g_key_file_get_string (file, group, key, NULL);
  *name = text == NULL ? NULL : g_intern_string (g_strstrip (text));
  *culprit = key;
  return text != NULL && text[0] != '\0';
}

static gboolean
read_costs (GKeyFile *file, WgDevice *device, const char **culprit)
{
  g_autofree WgCosts *costs = g_new0 (WgCosts, 1);
  for (WgCost cost = 0; cost < WG_N_COSTS; cost++) {
    Field field = { wg_cost_get_key (cost), .least = LEAST_COST, .most = MOST_COST };
    Field time = { field.key, .most = MOST_COST };
    if (!read_number (file, COSTS, &field, &costs->of[cost], culprit) ||
        !read_number (file, BENCHMARKS, &time, &costs->benchmark_us[cost], culprit))
      return FALSE;
  }
  if (!read_name (file, COSTS, "MeasuredOn", &costs->measured_on, culprit))
    return FALSE;
  device->costs = g_steal_pointer (&costs);
  return TRUE;
}

static gboolean
read_device (GKeyFile *file, WgDevice *device, const char **culprit)
{
  if (!read_name (file, DEVICE, "Name", &device->name, culprit))
    return FALSE;
  for (const Field *field = fields; field < fields + G_N_ELEMENTS (fields); field++) {
    double number = 0;
    void *member = (char *) device + field->offset;
    if (!read_number (file, DEVICE, field, &number, culprit))
      return FALSE;
    if (field->kind == FIELD_U32)
      *(uint32_t *) member = (uint32_t) (number * field->unit);
    else if (field->kind == FIELD_U64)
      *(uint64_t *) member = (uint64_t) (number * field->unit);
    else
      *(double *) member = number * field->unit;
  }
  return read_dims (file, "Block", &device->max_block, culprit) &&
         read_dims (file, "Grid", &device->max_grid, culprit) &&
         (!g_key_file_has_group (file, COSTS) || read_costs (file, device, culprit));
}

gboolean
wg_profile_parse (const char *text, const char *id, WgDevice *device, uint32_t *order, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  if (!g_key_file_load_from_data (file, text, (gsize) -1, G_KEY_FILE_NONE, NULL) ||
      !g_key_file_has_group (file, DEVICE)) {
    wg_set_error_at (error, WG_ERROR_FORMAT, id, 0,
                     _ ("This file is no device profile. “warpglass calibrate” makes one."));
    return FALSE;
  }

  const char *culprit = NULL;
  *device = (WgDevice){ g_intern_string (id) };
  if (order != NULL)
    *order = (uint32_t) g_key_file_get_uint64 (file, DEVICE, "Order", NULL);
  if (read_device (file, device, &culprit))
    return TRUE;
  wg_set_error_at (error, WG_ERROR_FORMAT, id, 0,
                   _ ("In this profile, “%s” is missing or damaged. Mend it, or calibrate again."), culprit);
  return FALSE;
}

static void
write_number (GKeyFile *file, const char *group, const char *key, const char *format, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_key_file_set_value (file, group, key, g_ascii_formatd (text, sizeof text, format, number));
}

static void
write_dims (GKeyFile *file, const char *key, WgDim3 dims)
{
  g_key_file_set_integer_list (file, DEVICE, key, (int[]){ (int) dims.x, (int) dims.y, (int) dims.z }, 3);
}

static void
write_costs (GKeyFile *file, const WgCosts *costs)
{
  g_key_file_set_string (file, COSTS, "MeasuredOn", costs->measured_on);
  for (WgCost cost = 0; cost < WG_N_COSTS; cost++) {
    write_number (file, COSTS, wg_cost_get_key (cost), "%.4g", costs->of[cost]);
    if (costs->benchmark_us[cost] > 0)
      write_number (file, BENCHMARKS, wg_cost_get_key (cost), "%.5g", costs->benchmark_us[cost]);
  }
  g_key_file_set_comment (file, COSTS, NULL, " In nanoseconds. The last three are shares of a cache.", NULL);
  g_key_file_set_comment (file, BENCHMARKS, NULL,
                          " In microseconds: the measured times that the costs are fitted to.", NULL);
}

char *
wg_profile_format (const WgDevice *device)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_key_file_set_string (file, DEVICE, "Name", device->name);
  write_dims (file, "Block", device->max_block);
  write_dims (file, "Grid", device->max_grid);
  for (const Field *field = fields; field < fields + G_N_ELEMENTS (fields); field++) {
    const void *member = (const char *) device + field->offset;
    double number = field->kind == FIELD_U32   ? *(const uint32_t *) member
                    : field->kind == FIELD_U64 ? (double) *(const uint64_t *) member
                                               : *(const double *) member;
    write_number (file, DEVICE, field->key, "%.0f", number / field->unit);
  }

  if (device->costs != NULL)
    write_costs (file, device->costs);
  return g_key_file_to_data (file, NULL, NULL);
}
