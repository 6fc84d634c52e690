/* Leaves of a kernel's files only what is for the GPU, since NVRTC refuses host code. */
#pragma once

#include <glib.h>

/* Overwrites with spaces the host's functions in the NULL-terminated @texts, and what only those use. Lines
 * keep their numbers. What @wanted names stays. FALSE if there is no such function; nothing has changed then.
 * A host function that a kernel calls stays, and sets @calls_host_function. */
gboolean wg_keep_only_device_code (char *const *texts, const char *wanted, gboolean *calls_host_function);
