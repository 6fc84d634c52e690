/* The compiler often leaves "bool inside = i < n" out of its debugging entries. This puts it back. */
#pragma once

#include "gpu/inspect/scopes.h"

/* Call it once the variables of the function that is @routine in the code have been read. */
void wg_scopes_recover_booleans (WgScopes *self, const WgCode *code, uint32_t routine);
