/* Lists the views, and asks each of them in turn where all have a say. */
#include "ui/views/views.h"

#include "ui/views/common/block-timeline.h"
#include "ui/views/lanes/lanes.h"
#include "ui/views/mapping/mapping.h"
#include "ui/views/memory/memory.h"
#include "ui/views/script/load.h"
#include "ui/views/tiles/tiles.h"

#include <glib/gi18n.h>

#define DEFAULT_TURN 0.5
#define DEFAULT_TILT 0.4

const WgView *const wg_views[] = {
  &wg_mapping_view, &wg_tiles_view, &wg_memory_view, &wg_lanes_view, NULL,
};

/* Pages */

const WgView *
wg_views_find (uint32_t page)
{
  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    if (wg_views[i]->page == page)
      return wg_views[i];
  return NULL;
}

const char *
wg_views_page_name (uint32_t page)
{
  const WgView *view = wg_views_find (page);

  if (view != NULL)
    return view->name;
  return page == WG_PAGE_TIMING ? "timing" : NULL;
}

uint32_t
wg_views_page_from_name (const char *name)
{
  uint32_t page = 0;

  while (page < WG_MAX_PAGES && g_strcmp0 (name, wg_views_page_name (page)) != 0)
    page++;
  return page;
}

GStrv
wg_views_list_names (gboolean with_timing)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    g_strv_builder_add (names, wg_views[i]->name);
  if (with_timing)
    g_strv_builder_add (names, wg_views_page_name (WG_PAGE_TIMING));
  return g_strv_builder_end (names);
}

/* States */

WgViewState
wg_views_initial_state (void)
{
  WgViewState state = { .view = wg_views[0],
                        .selection = wg_selection_none (),
                        .buffer = WG_NO_ARRAY,
                        .turn = DEFAULT_TURN,
                        .tilt = DEFAULT_TILT };

  for (uint32_t i = 0; wg_views[i] != NULL; i++) {
    state.cameras[wg_views[i]->page].zoom = 1;
    if (wg_views[i]->set_defaults != NULL)
      wg_views[i]->set_defaults (&state);
  }
  return state;
}

WgExtras
wg_views_get_extras (const WgViewState *state)
{
  WgExtras extras = state->hardware_order ? WG_EXTRA_BLOCK_RUNS : 0;

  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    if (wg_views[i]->get_extras != NULL)
      extras |= wg_views[i]->get_extras (state);
  return extras;
}

void
wg_views_fit_to_run (const WgRun *run, WgViewState *state)
{
  wg_view_state_fit (state, run);
  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    if (wg_views[i]->fit_to_run != NULL)
      wg_views[i]->fit_to_run (run, state);
}

void
wg_views_settle (const WgStage *stage, WgViewState *state)
{
  if (stage->run->maps == NULL)
    return;

  wg_block_timeline_settle (stage, state);
  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    if (wg_views[i]->settle != NULL)
      wg_views[i]->settle (stage, state);
}

/* Findings */

static WgSelection
select_finding (const WgRun *run, const WgFinding *finding)
{
  WgSelection selection = wg_selection_none ();

  selection.location = finding->locations[0];
  if (finding->moment.thread != WG_NO_THREAD) {
    selection.block = finding->moment.block;
    selection.thread = finding->moment.thread;
    selection.location = finding->moment.location.line != 0 ? finding->moment.location : selection.location;
  }
  if (finding->array < run->launch->n_arrays) {
    int64_t bytes = wg_element_bytes (run->launch->arrays[finding->array].array.element);

    selection.array = finding->array;
    selection.element = (finding->offset < 0 ? finding->offset - bytes + 1 : finding->offset) / bytes;
  }
  return selection;
}

/* @current stays if no view explains the finding, or none that does has a picture. */
static const WgView *
choose_view (const WgStage *stage, const WgFinding *finding, const WgView *current)
{
  /* Lanes has something to say of whatever a thread does. */
  if (current == &wg_lanes_view && finding->moment.thread != WG_NO_THREAD)
    return current;
  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    if (wg_views[i]->explains != NULL && wg_view_has_picture (stage, &(WgViewState){ .view = wg_views[i] }) &&
        wg_views[i]->explains (stage, finding))
      return wg_views[i];
  return current;
}

void
wg_views_go_to_finding (const WgStage *stage, WgViewState *state, uint32_t index)
{
  const GArray *findings = stage->run->report->findings;
  if (index >= findings->len)
    return;

  const WgFinding *finding = &g_array_index (findings, WgFinding, index);
  state->selection = select_finding (stage->run, finding);
  state->selection.finding = (int32_t) index;
  if (stage->run->maps == NULL)
    return;

  state->view = choose_view (stage, finding, state->view);
  state->view->timeline->go_to_finding (stage, state, finding);
  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    if (wg_views[i]->reveal_selection != NULL)
      wg_views[i]->reveal_selection (stage, state);
}

/* Stages */

static void
clear_stage (void *data)
{
  WgStage *self = data;

  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    if (self->data[wg_views[i]->page] != NULL)
      wg_views[i]->free_data (self->data[wg_views[i]->page]);
  g_clear_pointer (&self->schedule, wg_schedule_unref);
  g_clear_pointer (&self->script, wg_script_unref);
  g_clear_pointer (&self->trace, wg_trace_unref);
  g_clear_pointer (&self->run, wg_run_unref);
  g_free (self->why_no_trace);
}

WgStage *
wg_stage_ref (WgStage *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_stage_unref (WgStage *self)
{
  g_atomic_rc_box_release_full (self, clear_stage);
}

static gboolean
trace_covers (const WgStage *self, const WgViewState *state)
{
  /* What keeps the simulator from tracing one block keeps it from tracing any. */
  return self->script == NULL || wg_script_covers (self->script, state);
}

/* Only being stopped is a failure: the maps can be shown without a trace. */
static gboolean
load_trace (WgStage *self, const WgViewState *state, const WgStage *previous, GCancellable *cancellable,
            GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (previous != NULL && trace_covers (previous, state)) {
    self->script = previous->script != NULL ? wg_script_ref (previous->script) : NULL;
    self->why_no_trace = g_strdup (previous->why_no_trace);
  } else {
    self->script =
        wg_script_load (self->run, state, previous != NULL ? previous->script : NULL, cancellable, &failure);
    self->why_no_trace = failure != NULL ? g_strdup (failure->message) : NULL;
  }
  self->trace = self->script != NULL ? wg_trace_ref (self->script->trace) : NULL;
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static gboolean
lacks_schedule (const WgStage *stage, const WgViewState *state)
{
  return stage->schedule == NULL && (wg_views_get_extras (state) & WG_EXTRA_BLOCK_RUNS) != 0 &&
         wg_schedule_is_available (stage->run);
}

WgStage *
wg_views_load_stage (WgRun *run, const WgViewState *state, const WgViewport *viewport,
                     const WgStage *previous, GCancellable *cancellable, GError **error)
{
  g_autoptr (WgStage) stage = g_atomic_rc_box_new0 (WgStage);

  stage->run = wg_run_ref (run);
  if (run->maps == NULL) {
    stage->why_no_trace = g_strdup (_ ("The launch was refused, so no block ran."));
    return g_steal_pointer (&stage);
  }

  if (previous != NULL && previous->run != run)
    previous = NULL;
  if (!load_trace (stage, state, previous, cancellable, error))
    return NULL;

  if (previous != NULL && previous->schedule != NULL) {
    stage->schedule = wg_schedule_ref (previous->schedule);
  } else if (lacks_schedule (stage, state)) {
    stage->schedule = wg_schedule_load (run, error);
    if (stage->schedule == NULL)
      return NULL;
  }

  for (uint32_t i = 0; wg_views[i] != NULL; i++) {
    uint32_t page = wg_views[i]->page;
    if (wg_views[i]->load == NULL)
      continue;

    stage->data[page] = wg_views[i]->load (
        stage, state, viewport, previous != NULL ? previous->data[page] : NULL, cancellable, error);
    if (stage->data[page] == NULL)
      return NULL;
  }
  return g_steal_pointer (&stage);
}

gboolean
wg_views_stage_covers (const WgStage *stage, const WgViewState *state, const WgViewport *viewport)
{
  if (stage->run->maps == NULL)
    return TRUE;

  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    if (wg_views[i]->covers != NULL && !wg_views[i]->covers (stage, state, viewport))
      return FALSE;
  return trace_covers (stage, state) && !lacks_schedule (stage, state);
}
