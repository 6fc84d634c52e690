/* The work of a debugger's searches, which is done on a worker. */
#pragma once

#include "gpu/inspect/breakpoint.h"
#include "ui/keys/setup.h"

/* It owns its members, and each search needs only its own. */
typedef struct {
  /* For a breakpoint. */
  GArray *breakpoints;
  WgJournal *journal;
  WgStop from;
  int32_t direction;

  WgRun *run; /* for both of the others */
  /* For a wrong element. */
  uint32_t buffer;
  GFile *expected;
  /* For an earlier launch. */
  GArray *launches; /* of WgEarlierLaunch */
  WgSetup setup;
  char *value; /* in words */
  uint64_t address;
  uint64_t bits;
} WgDebugSearch;

/* It leads to a step, to an element, or nowhere. */
typedef struct {
  WgStop stop;     /* no thread if it is not a step */
  uint32_t buffer; /* WG_NO_ARRAY if it is not an element */
  uint64_t element;
  uint32_t launch; /* of the program, or WG_NO_LAUNCH for the one on show */
  char *news;      /* or NULL */
} WgDebugAnswer;

/* Each is a WgTaskWork, from a WgDebugSearch to a WgDebugAnswer. */
void *wg_debug_search_breakpoint (void *input, GCancellable *cancellable, GError **error);
void *wg_debug_search_wrong_element (void *input, GCancellable *cancellable, GError **error);
void *wg_debug_search_earlier_launch (void *input, GCancellable *cancellable, GError **error);

void wg_debug_search_free (void *search);
void wg_debug_answer_free (void *answer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgDebugAnswer, wg_debug_answer_free)
