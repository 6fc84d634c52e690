/* The out-of-bounds findings that are about a block of the heap, a texture or a surface, and not about an
 * array. */
#include "gpu/engine/checks/bounds.h"

#include <glib/gi18n.h>

void
wg_bounds_report_heap (WgFindingLog *log, const WgBadAccess *access, WgRange block)
{
  WgFinding *finding =
      wg_finding_log_note_at (log, WG_FINDING_OUT_OF_BOUNDS, access->array, access->thread, access->line, 1);
  if (finding == NULL)
    return;
  finding->offset = access->offset;
  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  const char *line = wg_finding_log_name_line (log, finding, finding->moment);
  finding->message =
      block.start == block.end
          ? g_strdup_printf (
                _ ("%s uses memory on %s that no malloc or new holds; has it been freed, or is the index too large?"),
                name, line)
          : g_strdup_printf (
                _ ("%s uses byte %.0f on %s of a block from malloc or new that has only %.0f bytes"), name,
                (double) (MAX (access->address, block.end) - block.start), line,
                (double) (block.end - block.start));
}

void
wg_bounds_report_free (WgFindingLog *log, uint32_t thread, WgLineIndex line)
{
  WgFinding *finding = wg_finding_log_note_at (log, WG_FINDING_FAILED_CALL, WG_NO_ARRAY, thread, line, 1);
  if (finding == NULL)
    return;
  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->message = g_strdup_printf (
      _ ("%s frees a pointer on %s that no kernel has from malloc or new, or that has been freed already"),
      name, wg_finding_log_name_line (log, finding, finding->moment));
}

void
wg_bounds_report_handle (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint64_t handle,
                         gboolean is_surface)
{
  WgFinding *finding = wg_finding_log_note_at (log, WG_FINDING_OUT_OF_BOUNDS, WG_NO_ARRAY, thread, line, 1);
  if (finding == NULL)
    return;
  finding->address = handle;
  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->message = g_strdup_printf (
      is_surface
          ? _ ("%s uses a surface object on %s that was never created, or that is gone, or whose array is")
          : _ ("%s uses a texture object on %s that was never created, or that is gone, or whose memory is"),
      name, wg_finding_log_name_line (log, finding, finding->moment));
}

void
wg_bounds_report_surface (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint64_t address,
                          uint32_t axis, int64_t index, int64_t size)
{
  WgFinding *finding = wg_finding_log_note_at (log, WG_FINDING_OUT_OF_BOUNDS, WG_NO_ARRAY, thread, line, 1);
  if (finding == NULL)
    return;
  finding->address = address;
  g_autofree char *name = wg_finding_log_name_thread (log, finding->moment);
  finding->message = g_strdup_printf (
      axis == 0 ? _ ("%s uses a surface at %c = %.0f on %s, but a row has only %.0f bytes; x counts bytes")
                : _ ("%s uses a surface at %c = %.0f on %s, but its size there is only %.0f"),
      name, "xyz"[axis], (double) index, wg_finding_log_name_line (log, finding, finding->moment),
      (double) size);
}
