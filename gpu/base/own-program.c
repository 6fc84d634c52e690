/* Asks the system, unless a launcher has started us through a loader of its own, as the archive's does. The
 * system would then name that loader. */
#include "gpu/base/own-program.h"

char *
wg_find_own_program (GError **error)
{
  const char *launcher = g_getenv ("WARPGLASS_LAUNCHER");
  return launcher != NULL && launcher[0] != '\0' ? g_strdup (launcher)
                                                 : g_file_read_link ("/proc/self/exe", error);
}
