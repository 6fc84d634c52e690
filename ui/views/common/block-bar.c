/* Draws one block's phases on the bar under the picture. */
#include "ui/views/common/block-timeline.h"

#include "ui/views/script/rounds.h"
#include "ui/views/script/words.h"

#include <glib/gi18n.h>

/* The room that each run of reads or stores needs. */
#define NARROWEST_RUN 24.0F

static WgPhaseRole
main_role (WgPhaseRole roles)
{
  if (roles & WG_ROLE_STORE)
    return WG_ROLE_STORE;
  return roles == WG_ROLE_USE ? roles : roles & ~WG_ROLE_USE;
}

static WgColour
colour_of_roles (const WgBar *bar, WgPhaseRole roles)
{
  const WgColour *hues = bar->palette->hues;

  if (roles & WG_ROLE_STORE)
    return wg_bar_soften (bar, hues[3]);
  if (roles & (WG_ROLE_LOAD | WG_ROLE_READ | WG_ROLE_FILL))
    return wg_bar_soften (bar, hues[0]);
  return roles != 0 ? wg_bar_soften (bar, hues[2]) : bar->palette->neutral;
}

static WgPhaseRole
role_of_step (const WgScript *script, const WgScriptStep *step)
{
  if (wg_script_is_shared (script, step->array))
    return WG_ROLE_USE;
  return step->kind == WG_EVENT_LOAD ? WG_ROLE_READ : WG_ROLE_STORE;
}

/* A block without barriers is one long phase, so its runs of reads and stores are shown instead. FALSE if
 * they are too many. */
static gboolean
draw_runs (WgBar *bar, const WgScript *script)
{
  uint32_t n_steps = script->steps->len;
  uint32_t n_runs = 0;

  for (uint32_t i = 0; i < n_steps; i++)
    n_runs += i == 0 || role_of_step (script, wg_script_step (script, i)) !=
                            role_of_step (script, wg_script_step (script, i - 1));
  if (n_runs == 0 || (float) n_runs * NARROWEST_RUN > bar->track.width)
    return FALSE;

  for (uint32_t first = 0, end = 0; first < n_steps; first = end) {
    const WgScriptStep *step = wg_script_step (script, first);
    WgPhaseRole role = role_of_step (script, step);
    g_autofree char *name = wg_words_roles (role);

    while (end < n_steps && role_of_step (script, wg_script_step (script, end)) == role)
      end++;
    wg_bar_draw_piece (bar, step->start, wg_script_step (script, end - 1)->end, colour_of_roles (bar, role),
                       name, NULL);
  }
  return TRUE;
}

/* A round in shared memory may share its phase with a load or a store, as in "stride = 1, store". */
static char *
name_round_phase (const WgScript *script, const WgRound *round, const char *more, WgPhaseRole roles)
{
  WgPhaseRole others = wg_script_is_shared (script, round->array) ? roles & ~(WG_ROLE_USE | WG_ROLE_FILL) : 0;
  g_autofree char *before = wg_words_roles (others & ~WG_ROLE_STORE);
  g_autofree char *after = wg_words_roles (WG_ROLE_STORE);
  GString *name = g_string_new (NULL);

  if (others & ~WG_ROLE_STORE)
    g_string_append_printf (name, "%s, ", before);
  g_string_append_printf (name, "%s%s", round->name, more);
  if (others & WG_ROLE_STORE)
    g_string_append_printf (name, ", %s", after);
  return g_string_free (name, FALSE);
}

static void
draw_phase (WgBar *bar, const WgScript *script, uint32_t phase)
{
  WgPhaseRole roles = wg_script_phase (script, phase)->roles;
  const WgRound *round = script->rounds != NULL ? wg_rounds_find_rework (script->rounds, phase) : NULL;
  const char *more = round != NULL && wg_rounds_has_next_in_phase (script->rounds, round) ? "…" : "";
  g_autofree char *name =
      round != NULL ? name_round_phase (script, round, more, roles) : wg_words_roles (roles);
  g_autofree char *short_name =
      round != NULL ? g_strconcat (round->short_name, more, NULL) : wg_words_roles (main_role (roles));
  double start = wg_script_position (script, phase, 0);
  double middle = wg_script_position (script, phase, wg_script_work_end (script, phase));
  double end = wg_script_position (script, phase, 1);

  if (wg_bar_piece_width (bar, middle, end) < 3) {
    wg_bar_draw_piece (bar, start, end, colour_of_roles (bar, roles), name, short_name);
    return;
  }
  wg_bar_draw_piece (bar, start, middle, colour_of_roles (bar, roles), name, short_name);
  wg_bar_draw_piece (bar, middle, end, wg_colour_mix (bar->palette->neutral, bar->palette->faint, 0.5),
                     C_ ("phase", "barrier"), wg_bar_piece_width (bar, middle, end) >= 12 ? "|" : NULL);
}

void
wg_block_timeline_draw (WgBar *bar, const WgStage *stage, const WgViewState *state G_GNUC_UNUSED)
{
  const WgScript *script = stage->script;
  uint32_t count = script->phases->len;
  uint32_t size = (uint32_t) wg_bar_choose_group_size (bar, count);

  if (count == 1 && wg_script_traced_phase (script, 0)->barrier.line == 0 && draw_runs (bar, script))
    return;

  for (uint32_t first = 0; first < count; first += size) {
    uint32_t end = MIN (first + size, count);

    if (size == 1)
      draw_phase (bar, script, first);
    else
      wg_bar_draw_piece (bar, wg_script_position (script, first, 0), wg_script_position (script, end - 1, 1),
                         wg_bar_soften (bar, bar->palette->hues[2]),
                         wg_scene_printf (bar->scene, _ ("phases %u–%u"), first + 1, end),
                         wg_scene_printf (bar->scene, "%u–%u", first + 1, end));
  }
}
