/* Large zeroed tables that take memory only where they are touched. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Fails with WG_ERROR_LIMIT. */
void *wg_pages_reserve (uint64_t count, uint64_t entry_bytes, GError **error);
/* For a table that will be used nearly whole. The processor then finds its pages sooner. */
void wg_pages_make_huge (void *table);
void wg_pages_release (void *table);

/* Fails with WG_ERROR_LIMIT once this process holds most of the machine's memory. */
gboolean wg_pages_check_room (GError **error);
/* Gives the system back the freed memory that malloc still holds. A compile leaves tens of megabytes. */
void wg_pages_return_spare (void);
