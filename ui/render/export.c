/* Exports one moment of a view. */
#include "ui/render/export.h"

/* Settling can move the state to a block or phase that needs another stage, but not for ever. */
#define MAX_SETTLING_ROUNDS 6

WgStage *
wg_export_load_stage (WgRun *run, WgViewState *state, const WgViewport *viewport, WgStage *previous,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (WgStage) stage = previous != NULL ? wg_stage_ref (previous) : NULL;

  for (uint32_t turn = 0; turn < MAX_SETTLING_ROUNDS; turn++) {
    WgStage *next = wg_views_load_stage (run, state, viewport, stage, cancellable, error);
    if (next == NULL)
      return NULL;
    g_clear_pointer (&stage, wg_stage_unref);
    stage = next;
    wg_views_settle (stage, state);
    if (wg_views_stage_covers (stage, state, viewport))
      break;
  }
  return g_steal_pointer (&stage);
}

WgScene *
wg_export_draw (const WgExport *self, GCancellable *cancellable, GError **error)
{
  WgViewState state = self->state;
  WgViewport viewport = self->viewport;

  viewport.titled = TRUE;
  g_autoptr (WgStage) stage =
      wg_export_load_stage (self->run, &state, &viewport, self->stage, cancellable, error);
  return stage != NULL ? wg_view_draw (stage, &state, &viewport) : NULL;
}

gboolean
wg_export_save (const WgExport *self, GFile *file, GCancellable *cancellable, GError **error)
{
  WgPictureFormat format;
  if (!wg_picture_format_of_file (file, &format, error))
    return FALSE;

  g_autoptr (WgScene) scene = wg_export_draw (self, cancellable, error);
  g_autoptr (GBytes) picture = scene != NULL ? wg_picture_encode (scene, self->scale, format, error) : NULL;
  return picture != NULL && !g_cancellable_set_error_if_cancelled (cancellable, error) &&
         wg_picture_write (picture, file, error);
}
