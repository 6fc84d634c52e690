/* Holds breakpoints, starts searches on a worker, and moves the playback to what they find. */
#include "ui/state/debugger.h"

#include "gpu/inspect/earlier.h"
#include "ui/base/object.h"
#include "ui/base/task.h"
#include "ui/state/debug-search.h"

#include <glib/gi18n.h>

struct _WgDebugger {
  GObject parent_instance;

  WgPlayback *playback; /* which owns this */
  WgDocument *document; /* these two may be NULL */
  WgProgramSession *program;
  GArray *breakpoints; /* of WgBreakpoint */
  GCancellable *search;
  WgViewState searched_from;
  char *news;
  WgSelection news_subject; /* the element that the news is about, if any; it lasts while that is selected */
};

G_DEFINE_FINAL_TYPE (WgDebugger, wg_debugger, G_TYPE_OBJECT)

static void
announce (WgDebugger *self, const char *news)
{
  g_free (self->news);
  self->news = g_strdup (news);
  self->news_subject = wg_selection_none ();
  g_signal_emit_by_name (self, "changed");
}

/* Breakpoints */

static guint
find_index (WgDebugger *self, WgLocation location)
{
  guint i = 0;

  while (i < self->breakpoints->len &&
         !wg_location_equal (g_array_index (self->breakpoints, WgBreakpoint, i).location, location))
    i++;
  return i;
}

const WgBreakpoint *
wg_debugger_find_breakpoint (WgDebugger *self, WgLocation location)
{
  guint index = find_index (self, location);
  return index < self->breakpoints->len ? &g_array_index (self->breakpoints, WgBreakpoint, index) : NULL;
}

gboolean
wg_debugger_set_breakpoint (WgDebugger *self, WgLocation location, const char *condition, GError **error)
{
  g_autofree char *text = g_strstrip (g_strdup (condition != NULL ? condition : ""));
  guint index = find_index (self, location);
  if (text[0] != '\0' && !wg_condition_check (text, error))
    return FALSE;

  g_array_set_size (self->breakpoints, MAX (self->breakpoints->len, index + 1));
  g_array_index (self->breakpoints, WgBreakpoint, index) =
      (WgBreakpoint){ location, text[0] != '\0' ? g_intern_string (text) : NULL };
  announce (self, NULL);
  return TRUE;
}

void
wg_debugger_toggle_breakpoint (WgDebugger *self, WgLocation location)
{
  if (wg_debugger_find_breakpoint (self, location) == NULL) {
    wg_debugger_set_breakpoint (self, location, NULL, NULL);
    return;
  }
  g_array_remove_index (self->breakpoints, find_index (self, location));
  announce (self, NULL);
}

void
wg_debugger_shift_lines (WgDebugger *self, WgLocation location, int32_t count)
{
  for (guint i = self->breakpoints->len; i-- > 0;) {
    WgLocation *own = &g_array_index (self->breakpoints, WgBreakpoint, i).location;
    if (own->file != location.file || own->line < location.line)
      continue;
    if ((int64_t) own->line + count < location.line)
      g_array_remove_index (self->breakpoints, i);
    else
      own->line += (uint32_t) count;
  }
  announce (self, NULL);
}

/* Searching */

static WgLaunch *
get_launch (WgDebugger *self, uint32_t index)
{
  const WgExecution *execution = wg_program_session_get_state (self->program)->execution;
  return ((const WgLaunchGroup *) execution->launches->pdata[index])->launch;
}

/* How many launches come before the one on show. */
static uint32_t
count_earlier_launches (WgDebugger *self)
{
  uint32_t chosen = self->program != NULL ? wg_program_session_get_chosen (self->program) : WG_NO_LAUNCH;
  return chosen != WG_NO_LAUNCH ? chosen : 0;
}

static void
show_earlier_launch (WgDebugger *self, const WgDebugAnswer *answer)
{
  WgBookmark bookmark = wg_playback_get_bookmark (self->playback);

  bookmark.view = wg_views_initial_state ();
  bookmark.view.buffer = answer->buffer;
  wg_lanes_view_ask_about (&bookmark.view, answer->buffer, answer->element);
  wg_program_session_choose (self->program, answer->launch);
  wg_playback_restore (self->playback, &bookmark);
  announce (self, NULL);
  wg_document_announce (self->document, "%s", answer->news);
}

static void
on_searched (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WgDebugAnswer) answer = wg_task_finish (result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  WgDebugger *self = user_data;
  WgViewState view = *wg_playback_get_view (self->playback);
  g_clear_object (&self->search);
  /* The program may have been edited or started again meanwhile. */
  if (answer == NULL || (answer->launch != WG_NO_LAUNCH && answer->launch >= count_earlier_launches (self))) {
    announce (self, answer == NULL ? error->message : NULL);
    return;
  }

  if (answer->launch != WG_NO_LAUNCH) {
    show_earlier_launch (self, answer);
    return;
  }
  if (answer->buffer != WG_NO_ARRAY) {
    wg_lanes_view_ask_about (&view, answer->buffer, answer->element);
    wg_playback_jump (self->playback, &view);
  } else if (answer->stop.thread != WG_NO_THREAD) {
    wg_lanes_view_go_to (wg_playback_get_stage (self->playback), &view, answer->stop);
    wg_playback_jump (self->playback, &view);
  }
  announce (self, answer->news);
  self->news_subject.array = answer->buffer;
  self->news_subject.element = (int64_t) answer->element;
}

/* Ends any search, and gives the stage that the next is to start from, or NULL. */
static const WgStage *
prepare_search (WgDebugger *self)
{
  wg_playback_set_playing (self->playback, FALSE);
  wg_task_cancel (&self->search);
  self->searched_from = *wg_playback_get_view (self->playback);
  announce (self, NULL);
  return wg_playback_get_stage (self->playback);
}

/* Takes the members of @search. */
static void
start_search (WgDebugger *self, WgTaskWork work, const WgDebugSearch *search, const char *news)
{
  self->search = g_cancellable_new ();
  wg_task_start (work, g_memdup2 (search, sizeof *search), wg_debug_search_free, wg_debug_answer_free,
                 self->search, on_searched, self);
  announce (self, news);
}

void
wg_debugger_continue (WgDebugger *self, int32_t direction)
{
  const WgStage *stage = prepare_search (self);
  WgDebugSearch search = { .direction = direction };

  search.journal = stage != NULL ? wg_lanes_view_get_place (stage, &self->searched_from, &search.from) : NULL;
  if (search.journal == NULL || self->breakpoints->len == 0) {
    announce (self, search.journal != NULL ? _ ("Click beside a line’s number to set a breakpoint.") : NULL);
    return;
  }

  search.breakpoints = g_array_copy (self->breakpoints);
  wg_journal_ref (search.journal);
  start_search (self, wg_debug_search_breakpoint, &search,
                _ ("Looking for a breakpoint… Any step stops the search."));
}

void
wg_debugger_compare (WgDebugger *self, uint32_t buffer, GFile *expected)
{
  const WgStage *stage = prepare_search (self);
  if (stage == NULL || stage->run->maps == NULL || buffer >= stage->run->launch->n_buffers)
    return;
  if (stage->run->report->blocks_run < wg_dim3_volume (stage->run->report->grid)) {
    announce (self, _ ("Not every block has run, so there is nothing to compare yet."));
    return;
  }

  WgDebugSearch search = { .run = wg_run_ref (stage->run),
                           .buffer = buffer,
                           .expected = g_file_dup (expected) };
  start_search (self, wg_debug_search_wrong_element, &search, _ ("Comparing…"));
}

gboolean
wg_debugger_may_follow (WgDebugger *self, const WgOriginRow *row)
{
  for (uint32_t i = row->address != 0 ? count_earlier_launches (self) : 0; i-- > 0;) {
    if (wg_earlier_find_buffer (get_launch (self, i), row->address) != WG_NO_ARRAY)
      return TRUE;
  }
  return FALSE;
}

void
wg_debugger_follow (WgDebugger *self, const WgOriginRow *row)
{
  const WgStage *stage = prepare_search (self);
  if (stage == NULL || !wg_debugger_may_follow (self, row))
    return;

  WgDebugSearch search = { .run = wg_run_ref (stage->run),
                           .launches = wg_execution_list_writers (
                               wg_program_session_get_state (self->program)->execution,
                               count_earlier_launches (self), row->address),
                           .value = g_strdup (row->text),
                           .address = row->address,
                           .bits = row->bits };
  wg_setup_copy (wg_document_get_setup (self->document), &search.setup);
  start_search (self, wg_debug_search_earlier_launch, &search,
                _ ("Looking through the earlier launches… Any step stops the search."));
}

gboolean
wg_debugger_is_searching (WgDebugger *self)
{
  return self->search != NULL;
}

const char *
wg_debugger_get_news (WgDebugger *self)
{
  return self->news;
}

static void
stop_searching (WgDebugger *self)
{
  if (self->search == NULL && self->news == NULL)
    return;
  wg_task_cancel (&self->search);
  announce (self, NULL);
}

static void
on_view_changed (WgDebugger *self)
{
  const WgViewState *view = wg_playback_get_view (self->playback);
  const WgSelection *subject = &self->news_subject;
  gboolean lasts = subject->array == WG_NO_ARRAY
                       ? wg_view_state_equal (&self->searched_from, view)
                       : view->view == &wg_lanes_view && view->selection.array == subject->array &&
                             view->selection.element == subject->element;

  if (!lasts)
    stop_searching (self);
}

void
wg_debugger_watch_program (WgDebugger *self, WgDocument *document, WgProgramSession *program)
{
  g_set_object (&self->document, document);
  g_set_object (&self->program, program);
}

/* The object */

static void
wg_debugger_finalize (GObject *object)
{
  WgDebugger *self = WG_DEBUGGER (object);
  wg_task_cancel (&self->search);
  g_clear_object (&self->program);
  g_clear_object (&self->document);
  g_array_unref (self->breakpoints);
  g_free (self->news);
  G_OBJECT_CLASS (wg_debugger_parent_class)->finalize (object);
}

static void
wg_debugger_class_init (WgDebuggerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_debugger_finalize;
  wg_object_add_signal (class, "changed", G_TYPE_NONE);
}

static void
wg_debugger_init (WgDebugger *self)
{
  self->breakpoints = g_array_new (FALSE, FALSE, sizeof (WgBreakpoint));
  self->news_subject = wg_selection_none ();
}

WgDebugger *
wg_debugger_get (WgPlayback *playback)
{
  WgDebugger *self = g_object_get_data (G_OBJECT (playback), "debugger");
  if (self != NULL)
    return self;

  self = g_object_new (WG_TYPE_DEBUGGER, NULL);
  self->playback = playback;
  g_object_set_data_full (G_OBJECT (playback), "debugger", self, g_object_unref);
  g_signal_connect_object (playback, "changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (playback, "run-changed", G_CALLBACK (stop_searching), self, G_CONNECT_SWAPPED);
  return self;
}
