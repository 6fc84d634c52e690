/* A run as one HTML file: its source, its findings, each view's animation, the Why page and the charts. */
#pragma once

#include "ui/base/progress.h"
#include "ui/render/export.h"

/* It opens as @export shows the run, or on Why if @opens_on_why. The charts are of @reports, an array of
 * WgReport; or with NULL, of the run alone. It blocks, and the caller unrefs the bytes. */
GBytes *wg_run_page_make (const WgExport *export, const GPtrArray *reports, gboolean opens_on_why,
                          WgProgress progress, GCancellable *cancellable, GError **error);
