/* Links the lines of a kernel's PTX to those of its source, in both directions. */
#pragma once

#include "gpu/compile/kernel.h"
#include "ui/widgets/editor/code-view.h"

/* In a @view of @kernel's PTX, tints the instructions that come from @location, and scrolls to them.
 * @ptx_line is the one among them that is playing, or 0. */
void wg_ptx_links_mark (WgCodeView *view, const WgKernel *kernel, WgLocation location, uint32_t ptx_line);
/* Where the first instruction from @ptx_line on comes from, or WG_NOWHERE. */
WgLocation wg_ptx_links_find_source (const WgKernel *kernel, uint32_t ptx_line);
