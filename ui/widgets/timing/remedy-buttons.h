/* The buttons that lie over the remedies of a Why chart, and what they do. Main thread only. */
#pragma once

#include "ui/charts/why.h"
#include "ui/state/document.h"

#include <gtk/gtk.h>

/* One for each row that a chart can have. Each activates "timing.remedy" with its row. */
typedef struct {
  GtkWidget *buttons[WG_WHY_N_ROWS];
} WgRemedyButtons;

/* They become children of @view, which clears them when it is disposed. */
void wg_remedy_buttons_init (WgRemedyButtons *self, GtkWidget *view);
void wg_remedy_buttons_clear (WgRemedyButtons *self);

/* Shows those that @chart has rows for. */
void wg_remedy_buttons_update (WgRemedyButtons *self, const WgChart *chart);
/* Puts each at the end of its row of @scene, which is drawn @zoom times as large. */
void wg_remedy_buttons_allocate (WgRemedyButtons *self, const WgScene *scene, float zoom);

/* Tries the row's launch in @document, or else turns the window of @widget to the remedy's picture. */
void wg_remedy_buttons_follow (const WgChart *chart, uint32_t row, WgDocument *document, GtkWidget *widget);
