/* A process that leads to a `warpglass serve`, and the requests that are under way to it. Any thread may
 * call.
 */
#pragma once

#include "gpu/engine/engine.h"
#include "gpu/remote/message.h"

/* Reference-counted. */
typedef struct WgConnection WgConnection;

/* Gets each line that the process prints and that is no message, such as a queue's news. It is called on the
 * connection's own thread. */
typedef void (*WgTalkFunction) (const char *line);

/* Starts @argv, with no shell. @name is what messages call it, and @on_talk may be NULL. */
WgConnection *wg_connection_open (const char *const *argv, const char *name, WgTalkFunction on_talk,
                                  GError **error);
WgConnection *wg_connection_ref (WgConnection *self);
/* The last one closes it, and waits for the process. */
void wg_connection_unref (WgConnection *self);

/* Ends the process, without waiting. Requests then fail with WG_ERROR_CONNECTION. */
void wg_connection_close (WgConnection *self);
/* The same, but it gets no time to end by itself. */
void wg_connection_kill (WgConnection *self);
/* The same for a process whose reply made no sense, which @error then says. */
void wg_connection_reject (WgConnection *self, GError **error);

gboolean wg_connection_is_open (WgConnection *self);
/* Whether the server has ever answered. */
gboolean wg_connection_is_greeted (WgConnection *self);
/* The latest line of talk, or NULL. */
char *wg_connection_dup_talk (WgConnection *self);
/* The memory that the process itself holds, or 0. */
uint64_t wg_connection_measure_memory (WgConnection *self);

typedef struct {
  WgMessageKind kind;
  GVariant *body; /* it is sunk */
  WgMessageKind reply_kind;
  double timeout_s;            /* 0 is none */
  WgProgressFunction progress; /* or NULL; it is called regularly, with or without news */
  void *user_data;
} WgCall;

/* Sends a request, and blocks until its reply is there. After WG_MESSAGE_RUN the server keeps the run, until
 * the reply's number is given to wg_connection_forget. */
WgMessage *wg_connection_call (WgConnection *self, WgCall call, GCancellable *cancellable, GError **error);
void wg_connection_forget (WgConnection *self, uint32_t number);

/* The one report in a reply's @json. It rejects the connection if there is none. */
WgReport *wg_connection_read_report (WgConnection *self, const char *json, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgConnection, wg_connection_unref)
