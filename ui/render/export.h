/* Saves views as PNG, SVG and PDF. A file is replaced whole, or not at all. All of this blocks,
 * and any thread may call it. */
#pragma once

#include "ui/render/picture.h"
#include "ui/views/views.h"

/* One view of a run. It always gets its title and caption. */
typedef struct {
  WgRun *run;
  WgStage *stage; /* one that may save loading, or NULL */
  WgViewState state;
  WgViewport viewport;
  double scale; /* a PNG is this many times the viewport's size */
} WgExport;

/* Loads stages and settles @state until one covers it. The caller unrefs that. @previous may be NULL. */
WgStage *wg_export_load_stage (WgRun *run, WgViewState *state, const WgViewport *viewport, WgStage *previous,
                               GCancellable *cancellable, GError **error);

/* The caller frees it. For the clipboard, pass it to wg_scene_render_image. */
WgScene *wg_export_draw (const WgExport *self, GCancellable *cancellable, GError **error);
gboolean wg_export_save (const WgExport *self, GFile *file, GCancellable *cancellable, GError **error);
