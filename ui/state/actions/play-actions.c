/* The actions that move the playhead. */
#include "ui/state/actions/debug-actions.h"

static void
on_toggle (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *player)
{
  wg_player_toggle (player);
}

static void
on_forward (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *player)
{
  wg_player_step (player, 1);
}

static void
on_back (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *player)
{
  wg_player_step (player, -1);
}

static void
on_seek (GSimpleAction *action G_GNUC_UNUSED, GVariant *position, void *player)
{
  wg_player_seek (player, g_variant_get_double (position));
}

static void
on_unit (GSimpleAction *action G_GNUC_UNUSED, GVariant *name, void *player)
{
  WgPlayback *playback = wg_player_get_playback (player);
  WgPace pace = wg_playback_get_pace (playback);

  for (WgStepUnit unit = 0; wg_step_unit_names[unit] != NULL; unit++)
    if (g_str_equal (wg_step_unit_names[unit], g_variant_get_string (name, NULL)))
      pace.units[wg_playback_get_view (playback)->view->page] = unit;
  wg_playback_set_pace (playback, pace);
}

static void
on_speed (GSimpleAction *action G_GNUC_UNUSED, GVariant *speed, void *player)
{
  WgPlayback *playback = wg_player_get_playback (player);
  WgPace pace = wg_playback_get_pace (playback);
  pace.speed = g_variant_get_double (speed);
  wg_playback_set_pace (playback, pace);
}

static void
update_actions (GActionMap *actions)
{
  WgRunController *runs = g_object_get_data (G_OBJECT (actions), "runs");
  WgPlayback *playback = g_object_get_data (G_OBJECT (actions), "playback");
  static const char *const moves[] = { "toggle", "forward", "back", "seek" };
  WgPace pace = wg_playback_get_pace (playback);
  gboolean can_move =
      wg_run_controller_has_picture (runs) && wg_playback_get_page (playback) != WG_PAGE_TIMING;

  for (size_t i = 0; i < G_N_ELEMENTS (moves); i++)
    wg_actions_enable (actions, moves[i], can_move);
  wg_actions_set_choice (actions, "unit",
                         wg_step_unit_names[pace.units[wg_playback_get_view (playback)->view->page]]);
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, "speed")),
                             g_variant_new_double (pace.speed));
}

GActionGroup *
wg_play_actions_new (WgRunController *runs, WgPlayer *player)
{
  static const GActionEntry entries[] = {
    { "toggle", on_toggle },
    { "forward", on_forward },
    { "back", on_back },
    { "seek", on_seek, "d" },
    { "unit", NULL, "s", "''", on_unit },
    { "speed", NULL, "d", "1.0", on_speed },
  };
  WgPlayback *playback = wg_player_get_playback (player);
  GActionMap *actions = G_ACTION_MAP (g_simple_action_group_new ());

  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), player);
  g_object_set_data (G_OBJECT (actions), "runs", runs);
  g_object_set_data (G_OBJECT (actions), "playback", playback);
  g_signal_connect_object (playback, "changed", G_CALLBACK (update_actions), actions, G_CONNECT_SWAPPED);
  g_signal_connect_object (runs, "changed", G_CALLBACK (update_actions), actions, G_CONNECT_SWAPPED);
  update_actions (actions);
  wg_debug_actions_add (actions, runs, playback);
  return G_ACTION_GROUP (actions);
}
