/* The stand-in runtime, built once for each toolkit into a folder of the cache. */
#pragma once

#include <gio/gio.h>

/* What the folder holds, beside the libraries' usual names, which lead to the runtime. */
#define WG_RUNTIME_LIBRARY "libwarpglass-runtime.so"
#define WG_RUNTIME_HOOK "hook.so"
#define WG_RUNTIME_HEADERS "include" /* they come before the toolkit's */
#define WG_RUNTIME_TOOLKIT "toolkit" /* a link to the toolkit's top folder */
/* nvcc looks in lib64, but NVIDIA's wheels have their libraries here. */
#define WG_RUNTIME_WHEEL_LIBRARIES WG_RUNTIME_TOOLKIT "/lib"

/* Blocks. The folder for the toolkit of @nvcc, which is filled if it is not there. */
char *wg_runtime_folder_get (const char *nvcc, GCancellable *cancellable, GError **error);
