/* Shows the value that each constant runs with, wherever the source says something else. */
#pragma once

#include "gpu/formats/experiment.h"
#include "ui/widgets/editor/code-view.h"

/* Replaces @view's badges by those for its #define lines, and for the header's `let` lines if @is_main_file.
 * A NULL @experiment leaves none. */
void wg_source_constants_show (WgCodeView *view, const WgExperiment *experiment, gboolean is_main_file);
