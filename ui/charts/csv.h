/* Runs as a table for spreadsheets and scripts. docs/charts.md lists the columns. Any thread may call these,
 * and the caller frees whatever is not const. */
#pragma once

#include <glib.h>

/* RFC 4180 in UTF-8, a row for each WgReport, the same in every locale but for the names and reasons. */
GString *wg_csv_format (const GPtrArray *reports);

/* For other tables: a field with its comma, and the end of a row. No text can become a formula. */
void wg_csv_add_text (GString *table, const char *text);
void wg_csv_add_number (GString *table, gboolean known, double number);
void wg_csv_end_row (GString *table);
