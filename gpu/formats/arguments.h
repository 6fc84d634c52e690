/* The values in a header's `args` and `shape`. Their errors name no file or line. */
#pragma once

#include "gpu/formats/experiment.h"

/* Whether @text is meant as a buffer rather than as a scalar. */
gboolean wg_argument_is_buffer (const char *text);

/* "f32[ROWS,COLUMNS]". This sets all of @array but its name, which it needs, and its space. */
gboolean wg_argument_parse_shape (const char *text, const GArray *constants, WgArray *array, GError **error);

/* "f32[ROWS,COLUMNS]:iota". A file is looked for beside @source. */
gboolean wg_argument_parse_buffer (const char *text, const GArray *constants, GFile *source, WgBuffer *buffer,
                                   GError **error);

/* The values for @buffer in an image or a .npy file beside @source. An image also sets the buffer's `image`.
 */
WgContents *wg_argument_load_file (GFile *source, const char *path, WgBuffer *buffer, GError **error);

/* "N/2" gives "8", "{1, {N, 2.5}}" gives "{1,16,2.5}", and a null pointer is "nullptr". */
char *wg_argument_evaluate_scalar (const char *text, const GArray *constants, GError **error);

/* The file at @path, which may be in quotes, from the folder of @source. */
GFile *wg_argument_resolve_file (GFile *source, const char *path);

/* @text without the single or double quotes around it, if it has any. */
char *wg_argument_unquote (const char *text);
