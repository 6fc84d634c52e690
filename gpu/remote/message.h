/* What a Warpglass and the `warpglass serve` that it has started say to each other.
 *
 * Each message is one line of text: "@warpglass KIND NUMBER BODY", where the body is a GVariant, deflated and
 * in base 64. Lines pass through everything that may lie between the two, such as srun's buffers, and those
 * of a login banner are easily told from ours. A reply has the number of its request. */
#pragma once

#include "gpu/base/pack.h"

#include <stdint.h>

/* The server's first line. Raise the number with every change to a message. */
#define WG_GREETING_START "@warpglass-serves "
#define WG_GREETING WG_GREETING_START WG_VERSION " (protocol 1)"

#define WG_MAX_BODY_BYTES (256U << 20)
#define WG_MAX_LINE_BYTES (WG_MAX_BODY_BYTES / 2 * 3)
/* The most that one WG_MESSAGE_READ or WG_MESSAGE_PAINT may ask for. */
#define WG_MAX_FETCH_BYTES (16U << 20)

/* See request.h for these three. */
#define WG_SOURCE_TYPE "(s" WG_PACK_TYPE ")"
#define WG_SETTINGS_TYPE "(a(sx)bbb(ttt)(ttt)basbms)"
#define WG_OPTIONS_TYPE "(umsa{sd})"

typedef enum {
  /* Requests. A run is known afterwards by the number of the request that made it. */
  WG_MESSAGE_RUN,      /* kernel, header, settings, options; gives WG_MESSAGE_RESULT */
  WG_MESSAGE_BASELINE, /* run, options; gives WG_MESSAGE_REPORT */
  WG_MESSAGE_READ,     /* run, WgMap, WgRegion; gives WG_MESSAGE_BYTES */
  WG_MESSAGE_PAINT,    /* run, WgLayer; gives WG_MESSAGE_BYTES */
  WG_MESSAGE_FORGET,   /* stops the request of its number, or lets go of that run; no reply */
  /* Replies */
  WG_MESSAGE_PROGRESS, /* WgActivity, fraction; more is to come */
  WG_MESSAGE_RESULT,   /* results as JSON, device profile, why no GPU, WgResultFlags */
  WG_MESSAGE_REPORT,   /* results as JSON */
  WG_MESSAGE_BYTES,
  WG_MESSAGE_FAILURE, /* WgErrorCode, message, line */
  WG_N_MESSAGE_KINDS,
} WgMessageKind;

typedef enum {
  WG_RESULT_HAS_MAPS = 1 << 0,
  WG_RESULT_HAS_READS = 1 << 1,
  WG_RESULT_HAS_BLOCK_RUNS = 1 << 2,
  WG_RESULT_BLOCKS_INTERACT = 1 << 3,
  WG_RESULT_GPU_IS_LOST = 1 << 4, /* only a new process can use it again */
} WgResultFlags;

typedef struct {
  WgMessageKind kind;
  uint32_t number;
  GVariant *body; /* of its kind's type; the values in it are not to be trusted */
} WgMessage;

/* The line, with its end. It sinks @body. NULL if that is too large. */
GBytes *wg_message_format (WgMessageKind kind, uint32_t number, GVariant *body, GError **error);
/* Whether @line is meant to be a message. */
gboolean wg_message_recognise (const char *line);
/* NULL if it is damaged. */
WgMessage *wg_message_parse (const char *line);
void wg_message_free (WgMessage *self);

/* A floating array of bytes. */
GVariant *wg_message_wrap_bytes (const void *bytes, size_t length);
/* The other side's @text, as UTF-8 with nothing in it that would steer a terminal. */
char *wg_message_clean_text (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgMessage, wg_message_free)
