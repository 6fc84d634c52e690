/* The base of every widget that shows a part of the window's state. Its properties "document", "runs" and
 * "playback" are set when it is made, and each widget is given only those that it needs.
 * resources/ui/window.ui shows which. */
#pragma once

#include "ui/state/playback.h"
#include "ui/widgets/common/widget.h"

#define WG_TYPE_PANEL (wg_panel_get_type ())
G_DECLARE_DERIVABLE_TYPE (WgPanel, wg_panel, WG, PANEL, GtkWidget)

/* Each of these may be NULL. It is called for its object's signal, and once when the panel has been made. */
struct _WgPanelClass {
  GtkWidgetClass parent_class;

  void (*document_changed) (WgPanel *self, WgDocument *document);
  void (*runs_changed) (WgPanel *self, WgRunController *runs);
  /* For the playback's "run-changed". */
  void (*run_shown) (WgPanel *self, WgPlayback *playback);
  void (*playback_changed) (WgPanel *self, WgPlayback *playback);
  /* The same, but while the block and the access stay the same, no more often than anyone can read. The last
   * change is never left out. */
  void (*playback_changed_slowly) (WgPanel *self, WgPlayback *playback);
};

/* @self is any kind of panel. They are NULL if it was not given one. */
WgDocument *wg_panel_get_document (void *self);
WgRunController *wg_panel_get_runs (void *self);
WgPlayback *wg_panel_get_playback (void *self);
