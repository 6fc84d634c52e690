/* Shares out the height of the column beside the picture. The inspector gets what its text needs, findings
 * that the sidebar would cut off are listed above it, and the source gets the rest. */
#pragma once

#include "ui/widgets/sidebar/findings-panel.h"

/* The end child of @column is the inspector. @tray lies under the source, and holds a viewport with an
 * AdwBin.
 * @findings lies in a scrolled window. */
void wg_code_column_attach (GtkPaned *column, GtkScrolledWindow *tray, WgFindingsPanel *findings);
