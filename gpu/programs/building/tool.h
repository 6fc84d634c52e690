/* Runs nvcc, or another tool of a build. */
#pragma once

#include <gio/gio.h>

typedef struct {
  const char *folder;       /* to work in; NULL is ours, and the tool then prints where we do */
  const char *include_path; /* for CPATH, or NULL */
  GCancellable *cancellable;
} WgToolPlace;

/* The path of nvcc, or an error that says how to get it. */
char *wg_tool_find_nvcc (GError **error);
/* A list of strings that ends with NULL, which wg_words_add and wg_words_add_all copy into. */
GPtrArray *wg_words_new (void);
void wg_words_add (GPtrArray *self, ...) G_GNUC_NULL_TERMINATED;
void wg_words_add_all (GPtrArray *self, const char *const *words);

/* In a folder of its own, what it prints goes to the file @log there. With no @log that is thrown away. */
GSubprocess *wg_tool_start (const WgToolPlace *place, const GPtrArray *command, const char *log,
                            GError **error);
/* Its exit status; or -1, with @error set, if it was stopped. */
int wg_tool_wait (const WgToolPlace *place, GSubprocess *tool, GError **error);
/* Both. It is -1 too if the tool cannot be started. */
int wg_tool_run (const WgToolPlace *place, const GPtrArray *command, const char *log, GError **error);
/* The same, but an exit status other than 0 is an error that quotes the log. */
gboolean wg_tool_succeed (const WgToolPlace *place, const GPtrArray *command, GError **error);
