/* Turns the ticks of a frame clock into moves of the playhead. */
#include "ui/state/player.h"

#include "ui/views/common/block-timeline.h"

#define STEP_SECONDS 0.35
/* After a longer gap, as when the window was hidden, playing goes on from where it was. */
#define LONGEST_FRAME_SECONDS 0.25

struct _WgPlayer {
  GObject parent_instance;

  WgPlayback *playback;
  GdkFrameClock *clock;
  gulong tick_handler;   /* 0 while nothing moves */
  int64_t last_frame_us; /* 0 before the first */

  gboolean stepping;
  double step_seconds;
  double step_from; /* positions on the timeline */
  double step_to;
  WgPlayhead target;
  WgViewState shown; /* any other playhead was put there by someone else, and ends the step */
};

G_DEFINE_FINAL_TYPE (WgPlayer, wg_player, G_TYPE_OBJECT)

static void
play_on (WgPlayer *self, double seconds)
{
  WgViewState view = *wg_playback_get_view (self->playback);
  double speed = wg_playback_get_pace (self->playback).speed;
  gboolean goes_on = wg_timeline_advance (wg_playback_get_stage (self->playback), &view, seconds * speed);

  wg_playback_set_view (self->playback, &view);
  wg_playback_set_playing (self->playback, goes_on);
}

static void
step_on (WgPlayer *self, double seconds)
{
  WgViewState view = *wg_playback_get_view (self->playback);
  WgViewState moved = view;
  self->step_seconds += seconds;
  self->stepping = self->step_seconds < STEP_SECONDS;
  wg_timeline_seek (wg_playback_get_stage (self->playback), &moved,
                    self->step_from +
                        (self->step_to - self->step_from) * wg_ease (self->step_seconds / STEP_SECONDS));

  view.playhead = self->stepping ? moved.playhead : self->target;
  self->shown = view;
  wg_playback_set_view (self->playback, &view);
}

static void
on_tick (WgPlayer *self, GdkFrameClock *clock)
{
  int64_t now_us = gdk_frame_clock_get_frame_time (clock);
  double seconds = self->last_frame_us == 0 ? 0 : (double) (now_us - self->last_frame_us) / G_USEC_PER_SEC;
  self->last_frame_us = now_us;

  if (self->stepping)
    step_on (self, seconds);
  else
    play_on (self, MIN (seconds, LONGEST_FRAME_SECONDS));
}

static void
stop_ticking (WgPlayer *self)
{
  if (self->tick_handler != 0)
    gdk_frame_clock_end_updating (self->clock);
  g_clear_signal_handler (&self->tick_handler, self->clock);
  self->last_frame_us = 0;
}

static void
on_view_changed (WgPlayer *self)
{
  const WgViewState *view = wg_playback_get_view (self->playback);

  gboolean playing = wg_playback_is_playing (self->playback);
  if (playing || view->view != self->shown.view || !wg_playhead_equal (view->playhead, self->shown.playhead))
    self->stepping = FALSE;

  if (self->clock == NULL || wg_playback_get_stage (self->playback) == NULL ||
      (!playing && !self->stepping)) {
    stop_ticking (self);
  } else if (self->tick_handler == 0) {
    self->tick_handler = g_signal_connect_swapped (self->clock, "update", G_CALLBACK (on_tick), self);
    gdk_frame_clock_begin_updating (self->clock);
  }
}

static void
on_run_changed (WgPlayer *self)
{
  self->stepping = FALSE;
}

void
wg_player_set_clock (WgPlayer *self, GdkFrameClock *clock)
{
  stop_ticking (self);
  g_set_object (&self->clock, clock);
  on_view_changed (self);
}

WgPlayback *
wg_player_get_playback (WgPlayer *self)
{
  return self->playback;
}

void
wg_player_toggle (WgPlayer *self)
{
  gboolean play = !wg_playback_is_playing (self->playback);
  const WgStage *stage = wg_playback_get_stage (self->playback);
  if (play && wg_timeline_position (stage, wg_playback_get_view (self->playback)) >= 1)
    wg_player_seek (self, 0);
  wg_playback_set_playing (self->playback, play);
}

void
wg_player_seek (WgPlayer *self, double position)
{
  WgViewState view = *wg_playback_get_view (self->playback);
  wg_timeline_seek (wg_playback_get_stage (self->playback), &view, position);
  self->stepping = FALSE;
  wg_playback_jump (self->playback, &view);
}

void
wg_player_step (WgPlayer *self, int32_t direction)
{
  const WgStage *stage = wg_playback_get_stage (self->playback);
  WgViewState from = *wg_playback_get_view (self->playback);
  WgViewState to = from;
  if (self->stepping)
    to.playhead = self->target;

  WgStepUnit unit = wg_playback_get_pace (self->playback).units[to.view->page];
  gboolean spans_grid = to.view->timeline->spans_grid;
  wg_playback_set_playing (self->playback, FALSE);
  if (spans_grid && unit != WG_STEP_BY_BLOCK &&
      wg_playback_get_last_change (self->playback) == WG_LAST_CHANGE_PLAYHEAD &&
      wg_view_state_focus_block (&to) != to.playhead.block) {
    /* The playhead has left the selected block, and a step would go back there. So this press only drops the
     * selection, which has the playhead's block traced for the next one. */
    to.selection = wg_selection_none ();
    wg_playback_set_view (self->playback, &to);
    return;
  }
  if (!wg_timeline_step (stage, &to, unit, direction))
    return;

  /* A step can be eased only along the bar: from block to block on the grid's, and within a block on a
   * block's. Lanes has nothing to show between two steps. */
  gboolean on_one_timeline =
      spans_grid ? unit == WG_STEP_BY_BLOCK
                 : to.playhead.block == from.playhead.block && to.view->timeline == &wg_block_timeline;
  self->stepping = on_one_timeline && wg_playback_may_animate ();
  self->step_seconds = 0;
  self->step_from = wg_timeline_position (stage, &from);
  self->step_to = wg_timeline_position (stage, &to);
  self->target = to.playhead;
  if (self->stepping)
    to.playhead = from.playhead;

  self->shown = to;
  wg_playback_set_view (self->playback, &to);
}

static void
wg_player_finalize (GObject *object)
{
  WgPlayer *self = WG_PLAYER (object);
  wg_player_set_clock (self, NULL);
  g_object_unref (self->playback);
  G_OBJECT_CLASS (wg_player_parent_class)->finalize (object);
}

static void
wg_player_class_init (WgPlayerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_player_finalize;
}

static void
wg_player_init (WgPlayer *self G_GNUC_UNUSED)
{
}

WgPlayer *
wg_player_new (WgPlayback *playback)
{
  WgPlayer *self = g_object_new (WG_TYPE_PLAYER, NULL);
  self->playback = g_object_ref (playback);

  g_signal_connect_object (playback, "changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (playback, "run-changed", G_CALLBACK (on_run_changed), self, G_CONNECT_SWAPPED);
  return self;
}
