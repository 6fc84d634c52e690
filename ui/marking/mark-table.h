/* A class's marks as CSV. docs/marking.md lists the columns. */
#pragma once

#include "gpu/marking/mark.h"

#define WG_MARK_TABLE_HEADING                                                                                \
  "submission,outcome,sizes,sizes_passed,awkward_sizes,awkward_sizes_passed,reference,mistakes,advice,"      \
  "estimate_ms,failed_at,message,page\r\n"

/* With its line end. @page is the name of its feedback's file. */
char *wg_mark_table_format_row (const WgMark *mark, const char *page);
