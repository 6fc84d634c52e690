/* Finds device profiles: those that are compiled in, and users' files. */
#include "gpu/model/device.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/model/profile.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define PROFILES "/org/warpglass/devices/"
#define MAX_PROFILE_BYTES (1 << 20)

/* Lanes are the results that one SM gives each clock, from the table of arithmetic throughput in NVIDIA's
 * CUDA C++ Programming Guide, and L1 is from its pages on each compute capability. The float lanes
 * of 10.3, 11.0 and 12.1 are from _ConvertSMVer2Cores in helper_cuda.h of NVIDIA's CUDA Samples. That
 * lacks 8.8, to which arch_traits in NVIDIA's libcu++ gives the SM of 8.6. The other figures of those four
 * are their neighbours'. */
static const WgArchitecture architectures[] = {
  { 50, 128, 4, 88 },   { 52, 128, 4, 120 },  { 53, 128, 4, 88 },   { 60, 64, 32, 88 },
  { 61, 128, 4, 144 },  { 62, 128, 4, 88 },   { 70, 64, 32, 128 },  { 72, 64, 2, 128 },
  { 75, 64, 2, 96 },    { 80, 64, 32, 192 },  { 86, 128, 2, 128 },  { 87, 128, 2, 192 },
  { 88, 128, 2, 128 },  { 89, 128, 2, 128 },  { 90, 128, 64, 256 }, { 100, 128, 64, 256 },
  { 103, 128, 2, 256 }, { 110, 128, 2, 256 }, { 120, 128, 2, 128 }, { 121, 128, 2, 128 },
};

const WgArchitecture *
wg_architecture_find (uint32_t compute_capability)
{
  for (size_t i = 0; i < G_N_ELEMENTS (architectures); i++) {
    if (architectures[i].compute_capability == compute_capability)
      return &architectures[i];
  }
  return NULL;
}

static GArray *
read_profiles (void)
{
  g_auto (GStrv) ids = g_resources_enumerate_children (PROFILES, 0, NULL);
  GArray *devices = g_array_new (FALSE, TRUE, sizeof (WgDevice));
  g_array_set_size (devices, g_strv_length (ids));
  for (guint i = 0; i < devices->len; i++) {
    g_autofree char *path = g_strconcat (PROFILES, ids[i], NULL);
    g_autoptr (GBytes) text = g_resources_lookup_data (path, 0, NULL);
    WgDevice device = { 0 };
    uint32_t order = 0;
    if (!wg_profile_parse (g_bytes_get_data (text, NULL), ids[i], &device, &order, NULL))
      g_error ("The built-in profile %s is damaged.", ids[i]);
    g_assert (order - 1 < devices->len && g_array_index (devices, WgDevice, order - 1).id == NULL);
    g_array_index (devices, WgDevice, order - 1) = device;
  }
  return devices;
}

const WgDevice *
wg_device_list (uint32_t *count)
{
  static GArray *devices;
  if (g_once_init_enter (&devices))
    g_once_init_leave (&devices, read_profiles ());
  *count = devices->len;
  return &g_array_index (devices, WgDevice, 0);
}

/* Kernels and runs refer to their device for as long as they like, so each text is read once, and kept. */
static const WgDevice *
load_profile (const char *path, GError **error)
{
  static GMutex lock;
  static GHashTable *loaded;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *text = wg_text_load (file, MAX_PROFILE_BYTES, error);
  if (text == NULL)
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autofree char *key = g_strconcat (path, "\n", text, NULL);
  loaded = loaded != NULL ? loaded : g_hash_table_new (g_str_hash, g_str_equal);
  WgDevice *device = g_hash_table_lookup (loaded, key);
  WgDevice parsed = { 0 };
  if (device == NULL && wg_profile_parse (text, path, &parsed, NULL, error))
    g_hash_table_insert (loaded, g_steal_pointer (&key), device = g_memdup2 (&parsed, sizeof parsed));
  return device;
}

const WgDevice *
wg_device_find (const char *id, GError **error)
{
  uint32_t count = 0;
  const WgDevice *devices = wg_device_list (&count);
  g_autoptr (GString) known = g_string_new (NULL);
  for (uint32_t i = 0; i < count; i++) {
    if (g_ascii_strcasecmp (id, devices[i].id) == 0)
      return &devices[i];
    g_string_append_printf (known, "%s%s", i == 0 ? "" : ", ", devices[i].id);
  }
  if (strpbrk (id, "./") != NULL || g_file_test (id, G_FILE_TEST_IS_REGULAR))
    return load_profile (id, error);
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("There is no device profile “%s”. Choose one of: %s."), id,
               known->str);
  return NULL;
}
