/* Compiles the stand-in runtime. It is shipped as source, because CUDA's structs differ between toolkits. */
#include "gpu/programs/building/runtime-folder.h"

#include "gpu/base/text.h"
#include "gpu/programs/building/cache.h"
#include "gpu/programs/building/tool.h"

#define RESOURCES "/org/warpglass/runtime/"
#define COMPILER_OPTIONS                                                                                     \
  "-iquote.,-fPIC,-pthread,-O1,-fno-builtin,-fno-optimize-sibling-calls,-ftls-model=initial-exec,-U_FORTIFY_SOURCE"

typedef struct {
  const char *nvcc;
  GCancellable *cancellable;
  GPtrArray *names; /* of the runtime's files */
} Recipe;

static void
list_files (const char *folder, GPtrArray *names)
{
  g_autofree char *path = g_strconcat (RESOURCES, folder, NULL);
  g_auto (GStrv) children = g_resources_enumerate_children (path, 0, NULL);
  for (char **child = children; *child != NULL; child++) {
    g_autofree char *name = g_strconcat (folder, *child, NULL);
    if (g_str_has_suffix (name, "/"))
      list_files (name, names);
    else
      g_ptr_array_add (names, g_steal_pointer (&name));
  }
}

static const char *
get_file (const char *name)
{
  g_autofree char *path = g_strconcat (RESOURCES, name, NULL);
  g_autoptr (GBytes) text = g_resources_lookup_data (path, 0, NULL);
  /* A resource that is not compressed lies in the program itself. */
  return g_bytes_get_data (text, NULL);
}

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* Most of the time goes on CUDA's headers, so the files are compiled as one. Those in calls/ keep no state,
 * and are compiled once more under the names that CUDA gives them for a default stream per thread. */
static gboolean
write_sources (const Recipe *self, const char *folder, GError **error)
{
  g_autoptr (GString) all = g_string_new (NULL);
  g_autoptr (GString) per_thread = g_string_new ("#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1\n");
  for (guint i = 0; i < self->names->len; i++) {
    const char *name = self->names->pdata[i];
    if (!wg_folder_write (folder, name, get_file (name), error))
      return FALSE;
    if (g_str_has_suffix (name, ".c") && !g_str_equal (name, "hook.c"))
      g_string_append_printf (all, "#include \"%s\"\n", name);
    if (g_str_has_suffix (name, ".c") && g_str_has_prefix (name, "calls/"))
      g_string_append_printf (per_thread, "#include \"%s\"\n", name);
  }
  return wg_folder_write (folder, "all.c", all->str, error) &&
         wg_folder_write (folder, "per-thread.c", per_thread->str, error);
}

static GPtrArray *
begin_library (const Recipe *self, const char *name)
{
  GPtrArray *command = wg_words_new ();
  wg_words_add (command, self->nvcc, "-shared", "-nodlink", "-cudart=none", "-cudadevrt=none",
                "-D_GNU_SOURCE", "-w", "-Xcompiler", COMPILER_OPTIONS, "-Xlinker", "--as-needed", "-ldl",
                "-o", name, NULL);
  return command;
}

/* The nvcc on the PATH may be a script, so it is asked where it lies. */
static gboolean
link_toolkit (const Recipe *self, const WgToolPlace *place, GError **error)
{
  g_autoptr (GPtrArray) command = wg_words_new ();
  wg_words_add (command, self->nvcc, "--dryrun", "-c", "hook.c", NULL);
  if (!wg_tool_succeed (place, command, error))
    return FALSE;
  g_autofree char *log = wg_folder_read (place->folder, "log", NULL);
  g_autofree char *programs = wg_text_find_match (log, "_HERE_=(.*)");
  g_autofree char *top = g_path_get_dirname (programs != NULL ? programs : self->nvcc);
  return wg_folder_link (place->folder, WG_RUNTIME_TOOLKIT, top, error);
}

static gboolean
fill (const char *folder, void *user_data, GError **error)
{
  /* CMake looks for these, and a toolkit from NVIDIA's wheels has them only with their version. */
  static const char *const usual_names[] = { "libcudart.so", "libcublas.so", "libcublasLt.so",
                                             "libcurand.so" };
  const Recipe *self = user_data;
  WgToolPlace place = { folder, .cancellable = self->cancellable };
  g_autoptr (GPtrArray) hook = begin_library (self, WG_RUNTIME_HOOK);
  g_autoptr (GPtrArray) runtime = begin_library (self, WG_RUNTIME_LIBRARY);
  wg_words_add (hook, "hook.c", NULL);
  /* A call that keeps its name for a default stream per thread is defined twice, and the first counts. */
  wg_words_add (runtime, "all.c", "per-thread.c", "-lm", "-Xlinker",
                "--allow-multiple-definition,-Bsymbolic,-z,now,-soname=" WG_RUNTIME_LIBRARY, NULL);
  if (!write_sources (self, folder, error) || !link_toolkit (self, &place, error) ||
      !wg_tool_succeed (&place, hook, error) || !wg_tool_succeed (&place, runtime, error))
    return FALSE;

  wg_folder_clear (folder, (const char *[]){ WG_RUNTIME_LIBRARY, WG_RUNTIME_HOOK, WG_RUNTIME_HEADERS,
                                             WG_RUNTIME_TOOLKIT, NULL });
  for (size_t i = 0; i < G_N_ELEMENTS (usual_names); i++) {
    if (!wg_folder_link (folder, usual_names[i], WG_RUNTIME_LIBRARY, error))
      return FALSE;
  }
  return TRUE;
}

char *
wg_runtime_folder_get (const char *nvcc, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  list_files ("", names);
  g_ptr_array_sort (names, compare_names);

  g_autofree char *compiler = wg_file_stamp (nvcc);
  g_autoptr (GString) key = g_string_append (g_string_new (compiler), COMPILER_OPTIONS);
  for (guint i = 0; i < names->len; i++)
    g_string_append (key, get_file (names->pdata[i]));
  g_autofree char *folder = wg_cache_name_folder ("runtimes", key->str);
  return wg_cache_use (folder) || wg_cache_fill (folder, fill, &(Recipe){ nvcc, cancellable, names }, error)
             ? g_steal_pointer (&folder)
             : NULL;
}
