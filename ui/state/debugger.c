/* Holds breakpoints, and has a worker look for the next moment at which one holds. */
#include "ui/state/debugger.h"

#include "ui/base/object.h"
#include "ui/base/task.h"

#include <glib/gi18n.h>

struct _WgDebugger {
  GObject parent_instance;

  WgPlayback *playback; /* which owns this */
  GArray *breakpoints;  /* of WgBreakpoint */
  GCancellable *search;
  WgViewState searched_from;
  char *news;
};

G_DEFINE_FINAL_TYPE (WgDebugger, wg_debugger, G_TYPE_OBJECT)

static void
announce (WgDebugger *self, const char *news)
{
  g_free (self->news);
  self->news = g_strdup (news);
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

typedef struct {
  GArray *breakpoints;
  WgJournal *journal;
  WgStop from;
  int32_t direction;
} Search;

static void
free_search (void *data)
{
  Search *search = data;
  g_array_unref (search->breakpoints);
  wg_journal_unref (search->journal);
  g_free (search);
}

static void *
search_in_thread (void *input, GCancellable *cancellable, GError **error)
{
  const Search *search = input;
  WgStop stop = { 0 };

  if (!wg_breakpoints_find (search->breakpoints, search->journal, search->from, search->direction, &stop,
                            cancellable, error))
    return NULL;
  return g_memdup2 (&stop, sizeof stop);
}

static void
on_searched (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (GError) error = NULL;
  g_autofree WgStop *stop = wg_task_finish (result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  WgDebugger *self = user_data;
  g_clear_object (&self->search);
  if (stop == NULL || stop->thread == WG_NO_THREAD) {
    announce (self, stop == NULL ? error->message : _ ("No further thread stops at a breakpoint."));
    return;
  }

  WgViewState view = *wg_playback_get_view (self->playback);
  wg_lanes_view_go_to (wg_playback_get_stage (self->playback), &view, *stop);
  wg_playback_jump (self->playback, &view);
  announce (self, NULL);
}

void
wg_debugger_continue (WgDebugger *self, int32_t direction)
{
  const WgStage *stage = wg_playback_get_stage (self->playback);
  Search search = { .direction = direction };

  wg_playback_set_playing (self->playback, FALSE);
  wg_task_cancel (&self->search);
  self->searched_from = *wg_playback_get_view (self->playback);
  search.journal = stage != NULL ? wg_lanes_view_get_place (stage, &self->searched_from, &search.from) : NULL;
  if (search.journal == NULL || self->breakpoints->len == 0) {
    announce (self, search.journal != NULL ? _ ("Click beside a line’s number to set a breakpoint.") : NULL);
    return;
  }

  search.breakpoints = g_array_copy (self->breakpoints);
  wg_journal_ref (search.journal);
  self->search = g_cancellable_new ();
  wg_task_start (search_in_thread, g_memdup2 (&search, sizeof search), free_search, g_free, self->search,
                 on_searched, self);
  announce (self, NULL);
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
  if (!wg_view_state_equal (&self->searched_from, wg_playback_get_view (self->playback)))
    stop_searching (self);
}

/* The object */

static void
wg_debugger_finalize (GObject *object)
{
  WgDebugger *self = WG_DEBUGGER (object);
  wg_task_cancel (&self->search);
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
