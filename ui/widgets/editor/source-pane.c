/* The kernel's source, one of the files that it includes, and its PTX, following the playhead. For a folder,
 * tabs of all its files take the place of the first two. */
#include "ui/widgets/editor/source-pane.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/formats/arguments.h"
#include "ui/charts/why.h"
#include "ui/widgets/editor/debug-gutter.h"
#include "ui/widgets/editor/file-bar.h"
#include "ui/widgets/editor/ptx-links.h"
#include "ui/widgets/editor/search-bar.h"
#include "ui/widgets/editor/source-constants.h"
#include "ui/widgets/editor/source-notes.h"

#include <glib/gi18n.h>

#define NARROW_WIDTH 480
/* In less width than this, the PTX stands under the source instead of beside it. */
#define SIDE_BY_SIDE_WIDTH 560
#define MAX_TAB_CHARACTERS 16
#define MODIFIED_KEY "wg-modified"

struct _WgSourcePane {
  WgPanel parent_instance;

  GtkStack *tabs;
  WgCodeView *source;
  GtkStackPage *source_page;
  WgFileTabs *files;
  GtkStackPage *files_page;
  WgCodeView *included;
  GtkStackPage *included_page;
  WgCodeView *ptx;
  GtkStackPage *ptx_page;
  GtkPaned *halves;
  GtkWidget *ptx_half; /* holds the PTX while that is beside the source */
  WgFileBar *file_bar;
  WgSearchBar *search_bar;
  GtkLabel *cost_caption;

  WgProgramSession *program; /* NULL until editing starts */
  gboolean shows_program;    /* its findings or its error are among the notes */
  WgKernel *kernel;          /* whose PTX is shown, or NULL */
  WgReport *report;          /* whose notes are shown, or NULL */
  gboolean shows_figures;
  gboolean shows_costs;
  gboolean shows_error;
  gboolean hides_results;
  gboolean is_ahead;         /* the source on screen is not yet the one that the document has read */
  const char *included_file; /* its name in locations, or NULL */
  WgLocation current;
  uint32_t ptx_line; /* the current one, or 0 */
  WgLocation selected;
};

G_DEFINE_FINAL_TYPE (WgSourcePane, wg_source_pane, WG_TYPE_PANEL)

/* The stage, if the lines that it speaks of are those on screen. */
static const WgStage *
matching_stage (WgSourcePane *self)
{
  const WgStage *stage = wg_playback_get_stage (wg_panel_get_playback (self));
  if (stage == NULL || !wg_run_controller_get_status (wg_panel_get_runs (self))->outdated)
    return stage;
  return g_strcmp0 (stage->run->experiment->source, wg_document_get_source (wg_panel_get_document (self))) ==
                 0
             ? stage
             : NULL;
}

/* What locations call the kernel's own file. */
static const char *
get_main_file (WgSourcePane *self)
{
  GFile *file = wg_document_get_setup (wg_panel_get_document (self))->file;
  g_autofree char *name = file == NULL ? NULL : wg_file_describe (file);
  return g_intern_string (name);
}

static gboolean
is_open (WgSourcePane *self, const char *tab)
{
  return g_strcmp0 (gtk_stack_get_visible_child_name (self->tabs), tab) == 0;
}

static gboolean
shows_folder (WgSourcePane *self)
{
  return gtk_stack_page_get_visible (self->files_page);
}

/* The views that hold source, from @index 0 until this gives NULL. @file gets its name, which may be NULL. */
static WgCodeView *
get_view (WgSourcePane *self, guint index, const char **file)
{
  if (shows_folder (self)) {
    *file = wg_file_tabs_get_name (self->files, index);
    return wg_file_tabs_get_view (self->files, index);
  }
  *file = index == 0 ? get_main_file (self) : self->included_file;
  return index == 0 ? self->source : index == 1 ? self->included : NULL;
}

/* The one that is edited; NULL in a folder without files. */
static WgCodeView *
get_editor (WgSourcePane *self)
{
  return shows_folder (self) ? wg_file_tabs_get_view (self->files, wg_file_tabs_get_current (self->files))
                             : self->source;
}

static gboolean
is_typing (WgSourcePane *self)
{
  return get_editor (self) != NULL && wg_code_view_is_typing (get_editor (self));
}

/* Whether it is a folder's file that has changed since the build, so that its lines may have moved. */
static gboolean
is_modified (WgCodeView *view)
{
  return g_object_get_data (G_OBJECT (view), MODIFIED_KEY) != NULL;
}

static void
show_ptx_lines (WgSourcePane *self)
{
  if (self->kernel != NULL)
    wg_ptx_links_mark (self->ptx, self->kernel, self->current, self->ptx_line);
}

/* PTX can run to megabytes, so it is put in its view only while that is shown. After an edit the last
 * run's stays, faded like the picture, until there is another. */
static void
show_ptx (WgSourcePane *self)
{
  const WgStage *stage = wg_playback_get_stage (wg_panel_get_playback (self));
  gboolean is_shown = is_open (self, "ptx") || gtk_widget_get_visible (self->ptx_half);
  WgKernel *kernel = stage != NULL && is_shown ? stage->run->launch->kernel : NULL;
  if (kernel == self->kernel)
    return;

  g_clear_pointer (&self->kernel, wg_kernel_unref);
  self->kernel = kernel == NULL ? NULL : wg_kernel_ref (kernel);
  wg_code_view_set_code (self->ptx, "ptx", kernel == NULL ? "" : kernel->module->text);
  show_ptx_lines (self);
}

/* The figures cost the source a fifth of its width, so they come only with a view that is about them. */
static gboolean
wants_figures (WgSourcePane *self)
{
  const WgView *view = wg_views_find (wg_playback_get_page (wg_panel_get_playback (self)));

  return view != NULL && view->summary == WG_SUMMARY_WASTE;
}

static void
show_program_notes_in (WgSourcePane *self, WgCodeView *view, const char *file)
{
  const WgProgramSessionState *state = wg_program_session_get_state (self->program);
  if (state->execution != NULL)
    wg_source_notes_add_findings (view, file, state->execution->host);
  if (state->error != NULL)
    wg_source_notes_add_error (view, file, state->error);
}

static void
show_notes_in (WgSourcePane *self, WgCodeView *view, const char *file)
{
  WgRunController *runs = wg_panel_get_runs (self);
  const WgRun *run = wg_run_controller_get_run (runs);
  const GError *error = wg_run_controller_get_status (runs)->error;
  WgGutterFigures figures = gtk_widget_get_width (GTK_WIDGET (self)) < NARROW_WIDTH ? WG_GUTTER_FIGURES_SHORT
                                                                                    : WG_GUTTER_FIGURES_FULL;

  wg_code_view_clear_notes (view);
  if (self->is_ahead || file == NULL || is_modified (view))
    return;
  if (self->shows_program)
    show_program_notes_in (self, view, file);
  if (self->shows_costs)
    wg_source_notes_add_costs (view, file, self->report);
  if (self->report != NULL)
    wg_source_notes_add_report (view, file, self->report,
                                self->shows_figures ? figures : WG_GUTTER_FIGURES_NONE);
  if (run != NULL && run->report == self->report)
    wg_source_notes_add_log (view, file, run->launch->kernel->warnings);
  if (run != NULL && run->report == self->report && file == run->launch->kernel->file_name)
    wg_source_notes_add_callers (view, run->launch->kernel, run->report);
  if (run != NULL && run->report == self->report && run->report->reference_note != NULL &&
      view == self->source)
    wg_code_view_add_problem (view, run->experiment->reference->line, WG_TINT_ERROR,
                              run->report->reference_note);
  if (error != NULL && wg_source_notes_add_error (view, file, error) && view == self->source)
    gtk_stack_set_visible_child_name (self->tabs, "source");
}

/* While someone types, the badges stay where they are until the new text has been read. */
static void
show_constants (WgSourcePane *self)
{
  WgDocument *document = wg_panel_get_document (self);
  const WgExperiment *experiment = wg_document_get_experiment (document);
  if (self->is_ahead)
    return;

  if (experiment != NULL && g_strcmp0 (experiment->source, wg_document_get_source (document)) != 0)
    experiment = NULL;
  wg_source_constants_show (self->source, experiment, TRUE);
  wg_source_constants_show (self->included, experiment, FALSE);
}

/* Tints the line in each file: code of an included file also stands for the line at which it was inlined. */
static void
tint_location (WgSourcePane *self, WgLocation location, WgTint tint)
{
  const char *file = NULL;
  WgCodeView *view = NULL;
  for (guint i = 0; (view = get_view (self, i, &file)) != NULL; i++) {
    uint32_t line = is_modified (view) ? 0 : wg_location_get_line_in (location, file);
    wg_code_view_clear_tint (view, tint);
    wg_code_view_tint (view, line, tint);
    if (tint == WG_TINT_CURRENT)
      wg_code_view_reveal (view, line);
  }
}

/* The text as it was compiled; or, if it did not compile, as it is on disk. NULL if it cannot be had. */
static char *
read_included_file (WgSourcePane *self, const char *name)
{
  const WgRun *run = wg_run_controller_get_run (wg_panel_get_runs (self));
  const WgSourceFile *compiled = run == NULL || self->shows_error
                                     ? NULL
                                     : wg_source_files_find (run->launch->kernel->module->sources, name);
  if (compiled != NULL)
    return g_strdup (compiled->text);

  /* A lesson's header may have the name of a file on the disk. */
  GFile *main_file = wg_document_get_setup (wg_panel_get_document (self))->file;
  g_autoptr (GFile) file = main_file != NULL && wg_file_is_internal (main_file)
                               ? wg_argument_resolve_file (main_file, name)
                               : g_file_parse_name (name);
  return wg_file_check_plain (file, NULL) ? wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL) : NULL;
}

/* Puts the file in the tab between Source and PTX. NULL takes that tab away. */
static void
set_included_file (WgSourcePane *self, const char *name)
{
  g_autofree char *text = name == NULL ? NULL : read_included_file (self, name);
  self->included_file = text == NULL ? NULL : name;
  if (text == NULL && is_open (self, "included"))
    gtk_stack_set_visible_child_name (self->tabs, "source");
  gtk_stack_page_set_visible (self->included_page, text != NULL);
  if (text == NULL)
    return;

  g_autofree char *base_name = g_path_get_basename (name);
  g_autofree char *start =
      g_utf8_substring (base_name, 0, MIN (g_utf8_strlen (base_name, -1), MAX_TAB_CHARACTERS));
  g_autofree char *title = g_strconcat (start, g_str_equal (start, base_name) ? "" : "…", NULL);
  gtk_stack_page_set_title (self->included_page, title);
  wg_code_view_set_code (self->included, "cuda", text);
  show_notes_in (self, self->included, name);
  show_constants (self);
  tint_location (self, self->selected, WG_TINT_RELATED);
  tint_location (self, self->current, WG_TINT_CURRENT);
}

/* Opens the tab that has @location's file. PTX stays open, as it shows the lines of every file. */
static void
turn_to (WgSourcePane *self, WgLocation location)
{
  gboolean is_included = location.file != get_main_file (self);
  if (location.line == 0)
    return;
  if (shows_folder (self)) {
    wg_file_tabs_show (self->files, location.file);
    return;
  }
  if (is_included && location.file != self->included_file)
    set_included_file (self, location.file);
  if (!is_open (self, "ptx") && (!is_included || self->included_file != NULL))
    gtk_stack_set_visible_child_name (self->tabs, is_included ? "included" : "source");
}

/* The estimate whose costs are beside the lines, or NULL. */
static const WgEstimate *
get_shown_estimate (WgSourcePane *self)
{
  return self->shows_costs && !self->is_ahead ? wg_why_get_estimate (self->report) : NULL;
}

static WgLocation
find_costliest_line (WgSourcePane *self)
{
  const WgEstimate *estimate = get_shown_estimate (self);
  const WgLineCost *lines[WG_CHART_MAX_QUOTES];

  return estimate != NULL && wg_why_rank_lines (estimate, lines) > 0 ? lines[0]->location : WG_NOWHERE;
}

/* Under the source: what its bars are, or the cost of the @chosen line. */
static void
show_cost_caption (WgSourcePane *self, WgLocation chosen)
{
  const WgEstimate *estimate = get_shown_estimate (self);
  const WgLineCost *cost = estimate != NULL ? wg_estimate_find_line (estimate, chosen) : NULL;
  g_autofree char *description = cost != NULL ? wg_why_describe_line (cost, get_main_file (self)) : NULL;
  const char *key = _ ("The bars are each line’s estimated share of the time. Click a line for its reason.");

  if (find_costliest_line (self).line == 0)
    key = NULL;
  wg_widget_show_text (self->cost_caption, description != NULL ? description : key);
}

/* While it plays, a tab that the user has turned to is left alone; and so is one that has the call of the
 * inlined code, or else the tabs would flicker. */
static void
follow_playhead (WgSourcePane *self, WgLocation before)
{
  const char *shown = wg_file_tabs_get_name (self->files, wg_file_tabs_get_current (self->files));
  gboolean was_following = before.line == 0 || wg_location_get_line_in (before, shown) != 0;
  if (!is_typing (self) && (!wg_playback_is_playing (wg_panel_get_playback (self)) ||
                            (was_following && wg_location_get_line_in (self->current, shown) == 0)))
    turn_to (self, self->current);
}

static void
show_current_line (WgSourcePane *self)
{
  WgPlayback *playback = wg_panel_get_playback (self);
  const WgStage *stage = matching_stage (self);
  const WgViewState *view = wg_playback_get_view (playback);
  /* The line of one access is part of a question. Any other may be its answer. */
  gboolean may_tell = !self->hides_results || view->view->shows_one_access;
  gboolean has_lines = stage != NULL && !self->shows_error && !self->is_ahead && may_tell;
  const WgEvent *event = has_lines && !self->shows_costs ? wg_timeline_find_event (stage, view) : NULL;
  WgLocation played = event != NULL ? event->location : find_costliest_line (self);
  WgLocation selected = has_lines ? view->selection.location : WG_NOWHERE;
  gboolean means_selected =
      played.line == 0 || wg_playback_get_last_change (playback) == WG_LAST_CHANGE_SELECTION;
  WgLocation current =
      selected.line != 0 && means_selected && !wg_location_equal (selected, played) ? selected : played;
  uint32_t ptx_line =
      event != NULL && current.line != 0 && wg_location_equal (current, played) ? event->ptx_line : 0;

  show_cost_caption (self, wg_location_equal (current, selected) ? selected : WG_NOWHERE);
  if (!wg_location_equal (selected, self->selected)) {
    self->selected = selected;
    tint_location (self, selected, WG_TINT_RELATED);
    if (!is_typing (self))
      turn_to (self, selected);
  }

  gboolean has_moved =
      !wg_location_equal (current, self->current) || current.inlined_at != self->current.inlined_at;
  if (!has_moved && ptx_line == self->ptx_line)
    return;

  WgLocation before = self->current;
  self->current = current;
  self->ptx_line = ptx_line;
  if (shows_folder (self))
    follow_playhead (self, before);
  else if (self->included_file == NULL && current.line != 0 && current.file != get_main_file (self))
    set_included_file (self, current.file);
  if (has_moved)
    tint_location (self, current, WG_TINT_CURRENT);
  show_ptx_lines (self);
}

/* Where the error is, or else the first mistake. */
static WgLocation
find_trouble (const WgReport *report, const GError *error)
{
  if (error != NULL)
    return wg_location_make (wg_error_get_file (error), wg_error_get_line (error));
  for (guint i = 0; report != NULL && i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (wg_finding_kind_is_error (finding->kind))
      return finding->locations[0];
  }
  return WG_NOWHERE;
}

static void
show_notes (WgSourcePane *self)
{
  self->shows_figures = wants_figures (self);
  const char *file = NULL;
  WgCodeView *view = NULL;
  for (guint i = 0; (view = get_view (self, i, &file)) != NULL; i++)
    show_notes_in (self, view, file);
}

static WgReport *
get_report_to_show (WgSourcePane *self)
{
  return self->hides_results ? NULL : wg_run_controller_get_fresh_report (wg_panel_get_runs (self));
}

static void
show_outcome (WgSourcePane *self)
{
  WgRunController *runs = wg_panel_get_runs (self);
  WgReport *report = get_report_to_show (self);
  const WgRun *run = wg_run_controller_get_run (runs);
  const GError *error = wg_run_controller_get_status (runs)->error;

  g_clear_pointer (&self->report, wg_report_unref);
  self->report = report == NULL ? NULL : wg_report_ref (report);
  self->shows_error = error != NULL;
  show_notes (self);

  WgLocation trouble = find_trouble (report, error);
  if (shows_folder (self)) {
    if (!is_typing (self))
      turn_to (self, trouble);
  } else if (trouble.line != 0 && trouble.file != get_main_file (self)) {
    set_included_file (self, trouble.file);
    wg_code_view_reveal (self->included, trouble.line);
    /* Someone who is typing keeps their place. */
    if (!is_typing (self))
      turn_to (self, trouble);
  } else if (report != NULL && run != NULL) {
    gboolean is_still_included =
        self->included_file != get_main_file (self) &&
        wg_source_files_find (run->launch->kernel->module->sources, self->included_file) != NULL;
    set_included_file (self, is_still_included ? self->included_file : NULL);
  }
}

/* Lines may have moved, so nothing is marked until the new text has run. */
static void
on_text_changed (WgSourcePane *self)
{
  self->is_ahead = TRUE;
  self->current = self->selected = WG_NOWHERE;
  self->ptx_line = 0;
  wg_code_view_clear_notes (self->source);
  wg_code_view_clear_tint (self->source, WG_TINT_CURRENT);
  wg_code_view_clear_tint (self->source, WG_TINT_RELATED);
  wg_code_view_clear_tint (self->ptx, WG_TINT_CURRENT);
  wg_code_view_clear_tint (self->ptx, WG_TINT_RELATED);
}

static void
wg_source_pane_document_changed (WgPanel *panel, WgDocument *document)
{
  WgSourcePane *self = WG_SOURCE_PANE (panel);
  g_autofree char *text = NULL;
  g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->source)), "text", &text, NULL);
  wg_text_normalize (text);
  gboolean was_ahead = self->is_ahead;
  self->is_ahead = g_strcmp0 (text, wg_document_get_source (document)) != 0;
  show_constants (self);
  if (self->is_ahead == was_ahead)
    return;

  show_outcome (self);
  show_ptx (self);
  show_current_line (self);
}

static void
wg_source_pane_runs_changed (WgPanel *panel, WgRunController *runs)
{
  WgSourcePane *self = WG_SOURCE_PANE (panel);
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  if (self->report != get_report_to_show (self) || self->shows_error != (status->error != NULL))
    show_outcome (self);

  wg_widget_follow_staleness (GTK_WIDGET (self->ptx), status);
  show_ptx (self);
  show_current_line (self);
}

static void
wg_source_pane_playback_changed (WgPanel *panel, WgPlayback *playback G_GNUC_UNUSED)
{
  WgSourcePane *self = WG_SOURCE_PANE (panel);
  if (self->shows_figures != wants_figures (self)) {
    show_notes (self);
    /* The gutter's new width wraps the lines anew. */
    tint_location (self, self->current, WG_TINT_CURRENT);
  }
  show_current_line (self);
}

void
wg_source_pane_set_shows_costs (WgSourcePane *self, gboolean shows_costs)
{
  self->shows_costs = shows_costs;
  show_notes (self);
  show_current_line (self);
  tint_location (self, self->current, WG_TINT_CURRENT);
}

void
wg_source_pane_set_hides_results (WgSourcePane *self, gboolean hides_results)
{
  if (self->hides_results == hides_results)
    return;

  self->hides_results = hides_results;
  show_outcome (self);
  show_current_line (self);
}

static void
choose (WgSourcePane *self, WgLocation location)
{
  if (matching_stage (self) != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "view.location", "(su)", location.file, location.line);
}

static void
on_source_line_chosen (WgSourcePane *self, guint line)
{
  choose (self, wg_location_make (get_main_file (self), line));
}

static void
on_included_line_chosen (WgSourcePane *self, guint line)
{
  choose (self, wg_location_make (self->included_file, line));
}

static void
on_ptx_line_chosen (WgSourcePane *self, guint ptx_line)
{
  WgLocation location = self->kernel != NULL ? wg_ptx_links_find_source (self->kernel, ptx_line) : WG_NOWHERE;
  if (location.line != 0)
    choose (self, location);
}

/* A folder's files */

static void
on_file_line_chosen (WgSourcePane *self, const WgLocation *location)
{
  if (!is_modified (get_editor (self)))
    choose (self, *location);
}

static void
on_file_added (WgSourcePane *self)
{
  show_notes (self);
  tint_location (self, self->selected, WG_TINT_RELATED);
  tint_location (self, self->current, WG_TINT_CURRENT);
}

static void
on_file_modified (WgSourcePane *self, WgCodeView *view)
{
  g_object_set_data (G_OBJECT (view), MODIFIED_KEY, view);
  wg_code_view_clear_notes (view);
  wg_code_view_clear_tint (view, WG_TINT_CURRENT);
  wg_code_view_clear_tint (view, WG_TINT_RELATED);
  wg_program_session_note_change (self->program, !wg_file_tabs_are_unsaved (self->files));
}

static void
on_unsaved_changed (WgSourcePane *self)
{
  if (wg_program_session_get_state (self->program)->is_stale && !wg_file_tabs_are_unsaved (self->files))
    wg_program_session_note_change (self->program, TRUE);
}

static gboolean
on_program_starting (WgSourcePane *self)
{
  if (!wg_file_tabs_save (self->files))
    return TRUE;
  for (guint i = 0; wg_file_tabs_get_view (self->files, i) != NULL; i++)
    g_object_set_data (G_OBJECT (wg_file_tabs_get_view (self->files, i)), MODIFIED_KEY, NULL);
  return FALSE;
}

static void
set_shows_folder (WgSourcePane *self, gboolean is_folder)
{
  if (is_folder == shows_folder (self))
    return;
  set_included_file (self, NULL);
  gtk_stack_page_set_visible (is_folder ? self->files_page : self->source_page, TRUE);
  gtk_stack_set_visible_child_name (self->tabs, is_folder ? "files" : "source");
  gtk_stack_page_set_visible (is_folder ? self->source_page : self->files_page, FALSE);
}

/* The view that shows @location now, or NULL. */
static WgCodeView *
go_to (WgSourcePane *self, WgLocation location)
{
  if (location.line == 0)
    return NULL;
  gtk_stack_set_visible_child_name (self->tabs, shows_folder (self) ? "files" : "source");
  turn_to (self, location);

  const char *file = NULL;
  WgCodeView *view = NULL;
  for (guint i = 0; (view = get_view (self, i, &file)) != NULL && file != location.file;)
    i++;
  if (view != NULL)
    wg_code_view_reveal (view, location.line);
  return view;
}

static void
on_program_changed (WgSourcePane *self)
{
  const WgProgramSessionState *state = wg_program_session_get_state (self->program);
  set_shows_folder (self, state->project != NULL);
  wg_file_tabs_set_project (self->files, state->project);

  gboolean has_result =
      (state->execution != NULL || state->error != NULL) && (!state->is_stale || state->project != NULL);
  if (has_result == self->shows_program)
    return;
  self->shows_program = has_result;
  show_notes (self);
  if (has_result && !state->is_stale)
    go_to (self, find_trouble (state->execution != NULL ? state->execution->host : NULL, state->error));
}

static void
on_tab_changed (WgSourcePane *self)
{
  if (gtk_widget_get_root (GTK_WIDGET (self)) != NULL)
    show_ptx (self);
}

/* Moves the PTX between its tab and its place beside the source. */
static void
on_ptx_half_toggled (WgSourcePane *self)
{
  gboolean is_beside = gtk_widget_get_visible (self->ptx_half);
  GtkWidget *tab = gtk_stack_page_get_child (self->ptx_page);
  if (is_beside && is_open (self, "ptx"))
    gtk_stack_set_visible_child_name (self->tabs, shows_folder (self) ? "files" : "source");
  gtk_stack_page_set_visible (self->ptx_page, !is_beside);
  wg_widget_move (gtk_widget_get_parent (GTK_WIDGET (self->ptx)), ADW_BIN (is_beside ? self->ptx_half : tab));
  on_tab_changed (self);
  show_ptx_lines (self);
}

GtkWidget *
wg_source_pane_get_ptx_half (WgSourcePane *self)
{
  return self->ptx_half;
}

static void
arrange_halves (WgSourcePane *self)
{
  int32_t width = gtk_widget_get_width (GTK_WIDGET (self));
  GtkOrientation orientation =
      width < SIDE_BY_SIDE_WIDTH ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL;
  if (width > 0 && orientation != gtk_orientable_get_orientation (GTK_ORIENTABLE (self->halves)))
    g_object_set (self->halves, "orientation", orientation, "position-set", FALSE, NULL);
}

static void
on_window_realized (WgSourcePane *self, GtkWidget *window)
{
  g_signal_connect_object (gtk_widget_get_frame_clock (window), "after-paint", G_CALLBACK (arrange_halves),
                           self, G_CONNECT_SWAPPED);
}

static void
on_show (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *data)
{
  WgSourcePane *self = data;
  WgPlayback *playback = wg_panel_get_playback (self);
  if (wg_playback_get_page (playback) == WG_PAGE_TIMING && !self->shows_costs)
    wg_playback_set_page (playback, wg_playback_get_view (playback)->view->page);
  g_action_group_change_action_state (G_ACTION_GROUP (gtk_widget_get_root (GTK_WIDGET (self))), "show-source",
                                      g_variant_new_boolean (TRUE));
  gtk_stack_set_visible_child_name (self->tabs, shows_folder (self) ? "files" : "source");
  if (get_editor (self) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (get_editor (self)));
}

static void
on_go_to (GSimpleAction *action, GVariant *place, void *data)
{
  const char *file = NULL;
  guint32 line = 0;
  g_variant_get (place, "(&su)", &file, &line);
  on_show (action, NULL, data);
  WgCodeView *view = go_to (data, wg_location_make (file, line));
  if (view == NULL)
    return;

  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_line (buffer, &start, (int32_t) MIN (line - 1, INT32_MAX));
  gtk_text_buffer_place_cursor (buffer, &start);
  wg_code_view_reveal (view, line);
  gtk_widget_grab_focus (GTK_WIDGET (view));
}

static void
on_find (GSimpleAction *action, GVariant *parameter, void *data)
{
  WgSourcePane *self = data;
  gboolean is_in_included = is_open (self, "included") && gtk_widget_get_mapped (GTK_WIDGET (self));
  if (!is_in_included)
    on_show (action, parameter, self);
  WgCodeView *view = is_in_included ? self->included : get_editor (self);
  if (view != NULL)
    wg_search_bar_open (self->search_bar, GTK_SOURCE_VIEW (view));
}

static const char *
get_file_of (GtkSourceView *view, void *pane)
{
  WgSourcePane *self = pane;
  for (guint i = 0; wg_file_tabs_get_view (self->files, i) != NULL; i++) {
    if (view == GTK_SOURCE_VIEW (wg_file_tabs_get_view (self->files, i)))
      return wg_file_tabs_get_name (self->files, i);
  }
  return view == GTK_SOURCE_VIEW (self->source) ? get_main_file (self) : self->included_file;
}

static void
attach_debugger (WgSourcePane *self, WgCodeView *view)
{
  wg_debug_gutter_attach (view, wg_panel_get_playback (self), get_file_of, self);
}

void
wg_source_pane_start_editing (WgSourcePane *self, WgProgramSession *program)
{
  static const GActionEntry entries[] = { { "show", on_show },
                                          { "find", on_find },
                                          { "go-to", on_go_to, "(su)" } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), "source",
                                  G_ACTION_GROUP (actions));

  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->source));
  wg_code_view_allow_editing (self->source, "cuda");
  g_signal_connect_object (buffer, "changed", G_CALLBACK (on_text_changed), self, G_CONNECT_SWAPPED);
  wg_file_bar_attach (self->file_bar, WG_PANEL (self), buffer, self->files);
  wg_file_tabs_attach (self->files, wg_panel_get_document (self));
  self->program = g_object_ref (program);
  g_signal_connect_object (program, "changed", G_CALLBACK (on_program_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->files, "notify::unsaved", G_CALLBACK (on_unsaved_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (program, "starting", G_CALLBACK (on_program_starting), self, G_CONNECT_SWAPPED);
  attach_debugger (self, self->source);
  attach_debugger (self, self->included);
  g_signal_connect_object (self->files, "added", G_CALLBACK (attach_debugger), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_root (GTK_WIDGET (self)), "realize",
                           G_CALLBACK (on_window_realized), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
wg_source_pane_finalize (GObject *object)
{
  WgSourcePane *self = WG_SOURCE_PANE (object);
  g_clear_pointer (&self->kernel, wg_kernel_unref);
  g_clear_pointer (&self->report, wg_report_unref);
  g_clear_object (&self->program);
  G_OBJECT_CLASS (wg_source_pane_parent_class)->finalize (object);
}

static void
wg_source_pane_class_init (WgSourcePaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->finalize = wg_source_pane_finalize;
  WG_PANEL_CLASS (class)->document_changed = wg_source_pane_document_changed;
  WG_PANEL_CLASS (class)->runs_changed = wg_source_pane_runs_changed;
  WG_PANEL_CLASS (class)->playback_changed_slowly = wg_source_pane_playback_changed;

  g_type_ensure (WG_TYPE_CODE_VIEW);
  g_type_ensure (WG_TYPE_FILE_BAR);
  g_type_ensure (WG_TYPE_FILE_TABS);
  g_type_ensure (WG_TYPE_SEARCH_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/source-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, tabs);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, source);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, source_page);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, files);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, files_page);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, included);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, included_page);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, ptx);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, ptx_page);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, halves);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, ptx_half);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, file_bar);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, search_bar);
  gtk_widget_class_bind_template_child (widget_class, WgSourcePane, cost_caption);
  gtk_widget_class_bind_template_callback (widget_class, on_source_line_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_included_line_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_ptx_line_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_file_added);
  gtk_widget_class_bind_template_callback (widget_class, on_file_modified);
  gtk_widget_class_bind_template_callback (widget_class, on_file_line_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_tab_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_ptx_half_toggled);
}

static void
wg_source_pane_init (WgSourcePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  wg_widget_guard_scrolling (GTK_SCROLLED_WINDOW (gtk_widget_get_parent (GTK_WIDGET (self->source))));
  wg_widget_guard_scrolling (GTK_SCROLLED_WINDOW (gtk_widget_get_parent (GTK_WIDGET (self->included))));
  wg_widget_guard_scrolling (GTK_SCROLLED_WINDOW (gtk_widget_get_parent (GTK_WIDGET (self->ptx))));
}
