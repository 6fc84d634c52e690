/* Hands drawing and gestures to the view that the state names. */
#include "ui/views/base/view.h"

#include <glib/gi18n.h>
#include <math.h>

#define RADIANS_PER_PIXEL 0.01
#define MAX_TILT 1.5

gboolean
wg_view_has_picture (const WgStage *stage, const WgViewState *state)
{
  return stage->run->maps != NULL && (state->view->timeline->spans_grid || stage->script != NULL);
}

/* @shared is NULL for a picture that stands alone. */
static WgSheet
draw_sheet (const WgStage *stage, const WgViewState *state, const WgViewport *viewport,
            const WgSheetScales *shared)
{
  WgSheet sheet = wg_sheet_new (viewport);
  const WgReport *report = stage->run->report;
  gboolean ran = stage->run->maps != NULL;

  sheet.is_compared = shared != NULL;
  if (shared != NULL)
    sheet.shared = *shared;
  if (viewport->titled) {
    g_autofree char *caption = ran ? wg_view_caption (stage, state) : NULL;
    wg_sheet_add_title (&sheet, report, caption);
  }

  if (wg_view_has_picture (stage, state))
    state->view->draw (&sheet, stage, state);
  else if (ran)
    wg_sheet_add_status (&sheet, _ ("This kernel cannot be traced"), stage->why_no_trace);
  else
    wg_sheet_add_status (&sheet, _ ("This launch cannot run"),
                         report->findings->len > 0 ? g_array_index (report->findings, WgFinding, 0).message
                                                   : NULL);
  return sheet;
}

WgScene *
wg_view_draw (const WgStage *stage, const WgViewState *state, const WgViewport *viewport)
{
  return draw_sheet (stage, state, viewport, NULL).scene;
}

WgScene *
wg_view_draw_beside (const WgStage *stage, const WgViewState *state, const WgViewport *viewport,
                     const WgStage *other, const WgViewState *other_state)
{
  if (other == NULL || !state->view->shares_scales)
    return wg_view_draw (stage, state, viewport);

  WgSheet trial = draw_sheet (other, other_state, viewport, &(WgSheetScales){ 0 });
  wg_scene_free (trial.scene);
  return draw_sheet (stage, state, viewport, &trial.own).scene;
}

char *
wg_view_tooltip (const WgStage *stage, const WgViewState *state, const WgScene *scene, WgPoint point)
{
  WgPick target = wg_scene_pick (scene, point);

  if (target.kind == WG_PICK_NONE || target.tooltip != NULL || !wg_view_has_picture (stage, state))
    return g_strdup (target.tooltip);
  return state->view->tooltip (stage, state, target);
}

void
wg_view_click (const WgStage *stage, WgViewState *state, const WgScene *scene, WgPoint point)
{
  if (wg_view_has_picture (stage, state))
    state->view->click (stage, state, wg_scene_pick (scene, point));
}

void
wg_view_zoom (WgViewState *state, const WgScene *scene, WgPoint around, double factor)
{
  wg_camera_zoom (&state->cameras[state->view->page], &scene->lens, around, factor);
}

void
wg_view_drag (WgViewState *state, const WgScene *scene, WgPoint by)
{
  if (!scene->lens.turns) {
    wg_camera_drag (&state->cameras[state->view->page], &scene->lens, by);
    return;
  }
  state->turn = remainder (state->turn - by.x * RADIANS_PER_PIXEL, 2 * G_PI);
  state->tilt = CLAMP (state->tilt + by.y * RADIANS_PER_PIXEL, -MAX_TILT, MAX_TILT);
}

void
wg_view_move_selection (const WgStage *stage, WgViewState *state, int32_t columns, int32_t rows)
{
  if (wg_view_has_picture (stage, state))
    state->view->move_selection (stage, state, columns, rows);
}

char *
wg_view_caption (const WgStage *stage, const WgViewState *state)
{
  return wg_view_has_picture (stage, state) ? state->view->caption (stage, state)
                                            : g_strdup (stage->why_no_trace);
}

GArray *
wg_view_describe (const WgStage *stage, const WgViewState *state)
{
  GArray *notes = wg_note_list_new ();

  if (stage->run->maps == NULL)
    wg_note_add (notes, WG_NOTE_TEXT, "%s", stage->why_no_trace);
  else
    state->view->describe (stage, state, notes);
  return notes;
}
