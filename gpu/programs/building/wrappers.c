/* Sets a project's build up so that its tools come to us, and takes them when they do.
 *
 * A library that is preloaded into every process of the build recognises nvcc and the linker. Unlike a
 * wrapper on the PATH, that also catches those which a Makefile or CMake names by their whole path. */
#include "gpu/programs/building/wrappers.h"

#include "gpu/base/error.h"
#include "gpu/base/own-program.h"
#include "gpu/programs/building/cache.h"
#include "gpu/programs/building/runtime-folder.h"
#include "gpu/programs/building/tool.h"
#include "gpu/programs/runtime/protocol.h"

#include <glib/gi18n.h>

#define CAPABILITY_VARIABLE "WARPGLASS_BUILD_CAPABILITY"

/* Adds @item to the end of a list such as PATH. */
static GStrv
extend (GStrv environment, const char *variable, const char *item)
{
  const char *list = g_environ_getenv (environment, variable);
  g_autofree char *longer =
      list == NULL || list[0] == '\0' ? g_strdup (item) : g_strconcat (list, ":", item, NULL);
  return g_environ_setenv (environment, variable, longer, TRUE);
}

static GStrv
describe_toolkit (GStrv environment, const char *runtime)
{
  g_autofree char *link = g_build_filename (runtime, WG_RUNTIME_TOOLKIT, NULL);
  g_autofree char *toolkit = g_file_read_link (link, NULL);
  g_autofree char *programs = g_build_filename (toolkit, "bin", NULL);
  environment = extend (extend (environment, "PATH", programs), "CMAKE_LIBRARY_PATH", runtime);
  environment = g_environ_setenv (environment, "CUDA_HOME", toolkit, FALSE);
  return g_environ_setenv (environment, "CUDA_PATH", toolkit, FALSE);
}

GStrv
wg_wrappers_make_environment (uint32_t capability, GCancellable *cancellable, GError **error)
{
  g_autofree char *nvcc = wg_tool_find_nvcc (error);
  g_autofree char *runtime = nvcc == NULL ? NULL : wg_runtime_folder_get (nvcc, cancellable, error);
  g_autofree char *ourselves = runtime == NULL ? NULL : wg_find_own_program (error);
  if (ourselves == NULL || !wg_folder_link (runtime, WG_LINK_TO_WARPGLASS, ourselves, error))
    return NULL;
  if (strpbrk (runtime, " :") != NULL) {
    g_set_error (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("A build cannot use %s, whose name has a space or a colon. Set XDG_CACHE_HOME to another folder."),
        g_get_user_cache_dir ());
    return NULL;
  }

  g_autofree char *hook = g_build_filename (runtime, WG_RUNTIME_HOOK, NULL);
  g_autofree char *number = g_strdup_printf ("%u", capability);
  GStrv environment = extend (describe_toolkit (g_get_environ (), runtime), "LD_PRELOAD", hook);
  environment = g_environ_setenv (environment, WG_HOOK_FOLDER, runtime, TRUE);
  environment = g_environ_setenv (environment, CAPABILITY_VARIABLE, number, TRUE);
  /* It would answer with objects from a build without us. */
  return g_environ_setenv (environment, "CCACHE_DISABLE", "1", TRUE);
}

int
wg_wrappers_run (const char *tool, const char *const *command, GError **error)
{
  const char *capability = g_getenv (CAPABILITY_VARIABLE);
  const char *runtime = g_getenv (WG_HOOK_FOLDER);
  if (capability == NULL || runtime == NULL || command[0] == NULL) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("Name the command that builds the project: warpglass build -- make"));
    return -1;
  }

  /* nvcc adds this to its own folders of libraries. */
  g_autofree char *libraries = g_strconcat ("-L", runtime, "/" WG_RUNTIME_WHEEL_LIBRARIES, NULL);
  g_setenv ("LIBRARIES", libraries, FALSE);
  g_setenv (WG_HOOK_PASS, tool, TRUE);
  return g_str_equal (tool, WG_HOOK_NVCC)
             ? wg_wrap_nvcc (command, (uint32_t) g_ascii_strtoull (capability, NULL, 10), error)
             : wg_wrap_linker (command, runtime, error);
}
