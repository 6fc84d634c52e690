/* Marks the lines of a code view with what is known about them. @file is the name that locations have for the
 * file in the view, and anything about another file is left out. */
#pragma once

#include "gpu/compile/kernel.h"
#include "gpu/model/report.h"
#include "ui/widgets/editor/code-view.h"

typedef enum {
  WG_GUTTER_FIGURES_NONE,
  WG_GUTTER_FIGURES_SHORT, /* without their units, which Memory's table names */
  WG_GUTTER_FIGURES_FULL,
} WgGutterFigures;

/* The findings, and what each line wastes. */
void wg_source_notes_add_report (WgCodeView *view, const char *file, const WgReport *report,
                                 WgGutterFigures figures);
/* Each line's share of the estimated time. A call also gets that of the code inlined there. */
void wg_source_notes_add_costs (WgCodeView *view, const char *file, const WgReport *report);
/* A program's findings about its host code. */
void wg_source_notes_add_findings (WgCodeView *view, const char *file, const WgReport *report);
/* The lines of the kernel's own file that call a header's code which has a mistake. */
void wg_source_notes_add_callers (WgCodeView *view, const WgKernel *kernel, const WgReport *report);
/* Each line that a compiler's @log speaks of, as in "add.cu:7: warning: ...". */
void wg_source_notes_add_log (WgCodeView *view, const char *file, const char *log);
/* It also scrolls to the error's line, and returns whether that is in @file. */
gboolean wg_source_notes_add_error (WgCodeView *view, const char *file, const GError *error);
