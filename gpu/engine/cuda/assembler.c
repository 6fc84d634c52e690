/* Calls nvJitLink, which is looked for at run time because not every installation of CUDA has it. */
#include "gpu/engine/cuda/assembler.h"

#include "gpu/compile/disk-cache.h"
#include "gpu/compile/toolkit.h"
#include "gpu/engine/cuda/status.h"

#include <dlfcn.h>
#include <glib/gi18n.h>

#define INPUT_PTX 2 /* NVJITLINK_INPUT_PTX */

typedef struct Link Link;

/* Each returns 0 for success. */
typedef struct {
  int (*create) (Link **link, uint32_t n_options, const char **options);
  int (*add_data) (Link *link, int type, const void *data, size_t bytes, const char *name);
  int (*complete) (Link *link);
  int (*get_cubin_size) (Link *link, size_t *bytes);
  int (*get_cubin) (Link *link, void *cubin);
  int (*get_log_size) (Link *link, size_t *bytes);
  int (*get_log) (Link *link, char *log);
  int (*destroy) (Link **link);
} Linker;

static void *
load_linker (void *unused G_GNUC_UNUSED)
{
  static Linker linker;
  g_autofree char *name = g_strdup_printf ("libnvJitLink.so.%d", CUDART_VERSION / 1000);
  void *library = wg_toolkit_open_library (name);
  if (library == NULL)
    return NULL;

  linker = (Linker){
    dlsym (library, "nvJitLinkCreate"),         dlsym (library, "nvJitLinkAddData"),
    dlsym (library, "nvJitLinkComplete"),       dlsym (library, "nvJitLinkGetLinkedCubinSize"),
    dlsym (library, "nvJitLinkGetLinkedCubin"), dlsym (library, "nvJitLinkGetErrorLogSize"),
    dlsym (library, "nvJitLinkGetErrorLog"),    dlsym (library, "nvJitLinkDestroy"),
  };
  return linker.create != NULL ? &linker : NULL;
}

static void
set_link_error (const Linker *linker, Link *link, GError **error)
{
  size_t bytes = 0;
  if (link == NULL || linker->get_log_size (link, &bytes) != 0)
    bytes = 0;

  g_autofree char *log = g_malloc0 (bytes + 1);
  if (bytes > 0)
    linker->get_log (link, log);
  g_set_error (
      error, WG_ERROR, WG_ERROR_UNSUPPORTED,
      _ ("Warpglass could not prepare this kernel for the GPU. Try the simulator. The assembler said: %s"),
      g_strchomp (log));
}

static GBytes *
link_cubin (const Linker *linker, const WgAssembly *assembly, GError **error)
{
  gboolean is_specific =
      g_regex_match_simple ("^\\.target sm_\\d+a", assembly->text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
  g_autofree char *architecture =
      g_strdup_printf ("-arch=sm_%u%s", assembly->architecture, is_specific ? "a" : "");
  g_autofree char *registers = g_strdup_printf ("-maxrregcount=%u", assembly->max_registers);
  const char *options[] = { architecture, registers, "-O0", "-g" };
  Link *link = NULL;
  size_t bytes = 0;
  GBytes *image = NULL;

  if (linker->create (&link, assembly->unoptimised ? 4 : 2, options) == 0 &&
      linker->add_data (link, INPUT_PTX, assembly->text, strlen (assembly->text) + 1, "probe") == 0 &&
      linker->complete (link) == 0 && linker->get_cubin_size (link, &bytes) == 0) {
    g_autofree char *cubin = g_malloc (bytes);
    if (linker->get_cubin (link, cubin) == 0)
      image = g_bytes_new_take (g_steal_pointer (&cubin), bytes);
  }

  if (image == NULL)
    set_link_error (linker, link, error);
  if (link != NULL)
    linker->destroy (&link);
  return image;
}

/* From CUDA 11 on, PTX 7.0, 8.0 and 9.0 came with each major release. Its minor version keeps step with
 * CUDA's up to 12.5, and is one behind in the rest of 12. */
char *
wg_ptx_fit_version (const char *text, int driver_version)
{
  uint64_t major = (uint64_t) MAX (driver_version / 1000 - 4, 0);
  uint64_t minor = (uint64_t) (driver_version % 1000 / 10);
  if (major == 8 && minor > 5)
    minor--;

  const char *number = strstr (text, "\n.version ") + strlen ("\n.version ");
  char *end = NULL;
  uint64_t text_major = g_ascii_strtoull (number, &end, 10);
  uint64_t text_minor = g_ascii_strtoull (end + 1, &end, 10);
  if (major == 0 || text_major < major || (text_major == major && text_minor <= minor))
    return g_strdup (text);

  return g_strdup_printf ("%.*s%u.%u%s", (int) (number - text), text, (uint32_t) major, (uint32_t) minor,
                          end);
}

static GBytes *
leave_to_driver (const WgAssembly *assembly, GError **error)
{
  int driver_version = 0;
  if (!wg_cuda_check (cudaDriverGetVersion (&driver_version), error))
    return NULL;

  char *text = wg_ptx_fit_version (assembly->text, driver_version);
  return g_bytes_new_take (text, strlen (text) + 1);
}

GBytes *
wg_assemble (const WgAssembly *assembly, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const Linker *linker = g_once (&once, load_linker, NULL);
  if (linker == NULL || g_strcmp0 (g_getenv ("WARPGLASS_ASSEMBLER"), "driver") == 0)
    return leave_to_driver (assembly, error);

  g_autofree char *request = g_strdup_printf ("%d %u %u %d %s", CUDART_VERSION, assembly->architecture,
                                              assembly->max_registers, assembly->unoptimised, assembly->text);
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, request, -1);
  g_autoptr (WgNvrtcOutput) cached = wg_disk_cache_load (hash);
  if (cached != NULL)
    return g_bytes_ref (cached->cubin);

  GBytes *image = link_cubin (linker, assembly, error);
  if (image != NULL)
    wg_disk_cache_store (hash, &(WgNvrtcOutput){ .ptx = "", .cubin = image, .log = "", .lowered_name = "" });
  return image;
}
