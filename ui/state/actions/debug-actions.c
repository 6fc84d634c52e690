/* Steps over and out of calls, runs to breakpoints and findings, and asks where a value came from. */
#include "ui/state/actions/debug-actions.h"

#include "ui/state/debugger.h"

static void
step_over (WgPlayback *playback, int32_t direction, gboolean leaves)
{
  WgViewState view = *wg_playback_get_view (playback);
  if (wg_lanes_view_step_over (wg_playback_get_stage (playback), &view, direction, leaves))
    wg_playback_jump (playback, &view);
}

static void
on_over (GSimpleAction *action G_GNUC_UNUSED, GVariant *direction, void *playback)
{
  step_over (playback, g_variant_get_int32 (direction) < 0 ? -1 : 1, FALSE);
}

static void
on_out (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *playback)
{
  step_over (playback, 1, TRUE);
}

static void
on_continue (GSimpleAction *action G_GNUC_UNUSED, GVariant *direction, void *playback)
{
  wg_debugger_continue (wg_debugger_get (playback), g_variant_get_int32 (direction) < 0 ? -1 : 1);
}

static void
on_breakpoint (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *playback)
{
  const WgViewState *view = wg_playback_get_view (playback);
  const WgEvent *event = wg_timeline_find_event (wg_playback_get_stage (playback), view);
  WgLocation location =
      view->selection.location.line != 0 || event == NULL ? view->selection.location : event->location;

  if (location.line != 0)
    wg_debugger_toggle_breakpoint (wg_debugger_get (playback), location);
}

static void
on_thread (GSimpleAction *action G_GNUC_UNUSED, GVariant *place, void *playback)
{
  const WgStage *stage = wg_playback_get_stage (playback);
  WgViewState view = *wg_playback_get_view (playback);
  guint64 block = 0;
  uint32_t thread = 0;

  g_variant_get (place, "(tu)", &block, &thread);
  if (block >= wg_dim3_volume (stage->run->report->grid) ||
      thread >= wg_dim3_volume (stage->run->report->block))
    return;
  wg_lanes_view_select (stage, &view, block, thread);
  wg_playback_jump (playback, &view);
}

static void
on_finding (GSimpleAction *action G_GNUC_UNUSED, GVariant *index, void *playback)
{
  const WgStage *stage = wg_playback_get_stage (playback);
  WgViewState view = *wg_playback_get_view (playback);
  if (g_variant_get_uint32 (index) >= stage->run->report->findings->len)
    return;

  view.view = &wg_lanes_view;
  wg_views_go_to_finding (stage, &view, g_variant_get_uint32 (index));
  wg_playback_jump (playback, &view);
  wg_playback_set_page (playback, view.view->page);
}

/* From another page, it asks about the selected element. */
static void
on_origin (GSimpleAction *action G_GNUC_UNUSED, GVariant *shows, void *playback)
{
  WgViewState view = *wg_playback_get_view (playback);

  if (view.view != &wg_lanes_view)
    wg_lanes_options (&view)->subject = (WgSubject){ WG_SUBJECT_DEFAULT };
  view.view = &wg_lanes_view;
  wg_lanes_options (&view)->shows_origin = g_variant_get_boolean (shows);
  wg_playback_jump (playback, &view);
}

static void
update_actions (GActionMap *actions)
{
  static const char *const steps[] = { "over", "out", "continue", "breakpoint", "thread" };
  WgPlayback *playback = g_object_get_data (G_OBJECT (actions), "playback");
  const WgViewState *view = wg_playback_get_view (playback);
  WgRunController *runs = g_object_get_data (G_OBJECT (actions), "runs");
  gboolean has_picture = wg_run_controller_has_picture (runs);
  gboolean shows_lanes = wg_playback_get_page (playback) == WG_LANES_PAGE;

  for (size_t i = 0; i < G_N_ELEMENTS (steps); i++)
    wg_actions_enable (actions, steps[i], has_picture && shows_lanes);
  wg_actions_enable (actions, "finding",
                     has_picture && wg_run_controller_get_run (runs)->report ==
                                        wg_run_controller_get_fresh_report (runs));
  wg_actions_enable (actions, "origin",
                     has_picture && (shows_lanes || (view->selection.array != WG_NO_ARRAY &&
                                                     wg_playback_get_page (playback) != WG_PAGE_TIMING)));
  wg_actions_set_flag (actions, "origin", shows_lanes && wg_lanes_options (view)->shows_origin);
}

void
wg_debug_actions_add (GActionMap *actions, WgRunController *runs, WgPlayback *playback)
{
  static const GActionEntry entries[] = {
    { "over", on_over, "i" },         { "out", on_out },
    { "continue", on_continue, "i" }, { "breakpoint", on_breakpoint },
    { "thread", on_thread, "(tu)" },  { "origin", NULL, NULL, "false", on_origin },
    { "finding", on_finding, "u" },
  };

  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), playback);
  g_signal_connect_object (playback, "changed", G_CALLBACK (update_actions), actions, G_CONNECT_SWAPPED);
  g_signal_connect_object (runs, "changed", G_CALLBACK (update_actions), actions, G_CONNECT_SWAPPED);
  update_actions (actions);
}
