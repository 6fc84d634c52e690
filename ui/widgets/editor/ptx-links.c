/* Goes from a line of source to its instructions, and back. */
#include "ui/widgets/editor/ptx-links.h"

/* The instructions of every function, as an array of pointers. */
static GPtrArray *
list_instructions (const WgKernel *kernel)
{
  GPtrArray *instructions = g_ptr_array_new ();
  for (uint32_t f = 0; f < kernel->module->functions->len; f++) {
    const WgPtxFunction *function = g_ptr_array_index (kernel->module->functions, f);
    for (uint32_t i = 0; i < function->n_instructions; i++)
      g_ptr_array_add (instructions, (void *) &function->instructions[i]);
  }
  return instructions;
}

void
wg_ptx_links_mark (WgCodeView *view, const WgKernel *kernel, WgLocation location, uint32_t ptx_line)
{
  uint32_t first = 0;
  g_autoptr (GPtrArray) instructions = list_instructions (kernel);
  wg_code_view_clear_tint (view, WG_TINT_RELATED);
  wg_code_view_clear_tint (view, WG_TINT_CURRENT);

  for (uint32_t i = 0; i < instructions->len && location.line != 0; i++) {
    const WgPtxInstruction *instruction = g_ptr_array_index (instructions, i);
    if (!wg_location_is_on (instruction->location, location))
      continue;
    wg_code_view_tint (view, instruction->ptx_line, ptx_line != 0 ? WG_TINT_RELATED : WG_TINT_CURRENT);
    first = first == 0 ? instruction->ptx_line : first;
  }
  wg_code_view_tint (view, ptx_line, WG_TINT_CURRENT);
  wg_code_view_reveal (view, ptx_line != 0 ? ptx_line : first);
}

WgLocation
wg_ptx_links_find_source (const WgKernel *kernel, uint32_t ptx_line)
{
  g_autoptr (GPtrArray) instructions = list_instructions (kernel);
  for (uint32_t i = 0; i < instructions->len; i++) {
    const WgPtxInstruction *instruction = g_ptr_array_index (instructions, i);
    if (instruction->ptx_line >= ptx_line && instruction->location.line != 0)
      return instruction->location;
  }
  return WG_NOWHERE;
}
