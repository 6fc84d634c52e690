/* A whole program's runtime calls, on the Timeline. */
#pragma once

#include "ui/state/program-session.h"

#include <adwaita.h>

#define WG_TYPE_CALLS_CARD (wg_calls_card_get_type ())
G_DECLARE_FINAL_TYPE (WgCallsCard, wg_calls_card, WG, CALLS_CARD, AdwBin)

/* It borrows @session. */
void wg_calls_card_watch (WgCallsCard *self, WgProgramSession *session);
/* The card of the streams, if it has one. */
GtkWidget *wg_calls_card_find_streams (WgCallsCard *self);
