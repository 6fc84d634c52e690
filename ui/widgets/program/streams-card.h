/* The chart of a program's streams, which can be zoomed. A click on a kernel chooses its launch. */
#pragma once

#include "ui/state/program-session.h"

#include <adwaita.h>

#define WG_TYPE_STREAMS_CARD (wg_streams_card_get_type ())
G_DECLARE_FINAL_TYPE (WgStreamsCard, wg_streams_card, WG, STREAMS_CARD, AdwBin)

/* For the execution that @session has now, which must have work for the GPU. */
GtkWidget *wg_streams_card_new (WgProgramSession *session);
void wg_streams_card_save (WgStreamsCard *self, GFile *file);
