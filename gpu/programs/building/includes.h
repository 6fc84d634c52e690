/* Looks through a program's headers before the compiler does, which would wait for ever to read a pipe. */
#pragma once

#include <gio/gio.h>

/* Fails if @source, or a header that it leads to, includes something that is no plain file. Messages call it
 * @name. The -I and -D among the words of @command count. */
gboolean wg_check_includes (GFile *file, const char *name, const char *source, const GPtrArray *command,
                            GError **error);
