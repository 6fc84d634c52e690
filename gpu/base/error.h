/* The errors that a user, a file or a driver can cause. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define WG_ERROR (wg_error_quark ())

/* Each of these means "could not run". A mistake in a kernel that did run is a WgFinding instead, and a
 * stopped job is G_IO_ERROR_CANCELLED. */
typedef enum {
  WG_ERROR_USAGE,
  WG_ERROR_HEADER,
  WG_ERROR_COMPILE,
  WG_ERROR_ARGUMENTS,   /* they do not fit the kernel's signature */
  WG_ERROR_UNSUPPORTED, /* by the simulator, or by the probe */
  WG_ERROR_LIMIT,
  WG_ERROR_UNFINISHED, /* the simulator gave a kernel up, which may be no mistake of that kernel's */
  WG_ERROR_FORMAT,     /* a damaged or newer file */
  WG_ERROR_NO_GPU,
  WG_ERROR_CUDA,
  WG_ERROR_CONTEXT_LOST, /* CUDA is over for this process */
  WG_ERROR_CONNECTION,   /* to another computer: it could not be made, or it broke */
} WgErrorCode;

GQuark wg_error_quark (void);

/* Sets an error that reads "FILE:LINE: error: MESSAGE", as a compiler's does. Line 0 is left out.
 * WG_ERROR_UNFINISHED says "warning". */
void wg_set_error_at (GError **error, WgErrorCode code, const char *file, uint32_t line, const char *format,
                      ...) G_GNUC_PRINTF (5, 6);

/* The file and the line that @error is about; NULL and 0 where it names none. The name is interned. */
const char *wg_error_get_file (const GError *error);
uint32_t wg_error_get_line (const GError *error);
void wg_error_set_place (GError *error, const char *file, uint32_t line);
