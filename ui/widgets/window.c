/* The main window: it lays the panels out around the state objects, and holds the actions that are about the
 * window itself. */
#include "ui/widgets/window.h"

#include "ui/base/names.h"
#include "ui/base/task.h"
#include "ui/keys/key-file.h"
#include "ui/state/actions/actions.h"
#include "ui/state/debugger.h"
#include "ui/state/exporter.h"
#include "ui/widgets/code-column.h"
#include "ui/widgets/common/compat.h"
#include "ui/widgets/common/terms.h"
#include "ui/widgets/device-menu.h"
#include "ui/widgets/editor/recent-menu.h"
#include "ui/widgets/editor/source-pane.h"
#include "ui/widgets/engine-indicator.h"
#include "ui/widgets/lesson/lesson-actions.h"
#include "ui/widgets/lesson/lesson-frame.h"
#include "ui/widgets/lesson/lesson-page.h"
#include "ui/widgets/lesson/lesson-panel.h"
#include "ui/widgets/notice-bar.h"
#include "ui/widgets/picture/canvas.h"
#include "ui/widgets/picture/export-dialog.h"
#include "ui/widgets/picture/inspector-panel.h"
#include "ui/widgets/picture/problem-card.h"
#include "ui/widgets/picture/transport.h"
#include "ui/widgets/picture/view-bar.h"
#include "ui/widgets/presenter.h"
#include "ui/widgets/program/program-bar.h"
#include "ui/widgets/proportions.h"
#include "ui/widgets/remote-dialog.h"
#include "ui/widgets/shortcuts.h"
#include "ui/widgets/sidebar/awkward-panel.h"
#include "ui/widgets/sidebar/dims-panel.h"
#include "ui/widgets/sidebar/findings-panel.h"
#include "ui/widgets/sidebar/kernel-panel.h"
#include "ui/widgets/sidebar/summary-panel.h"
#include "ui/widgets/sidebar/verdict-strip.h"
#include "ui/widgets/space-key.h"
#include "ui/widgets/stepping-keys.h"
#include "ui/widgets/timing/timing-state.h"

#include <glib/gi18n.h>

#define WINDOW_GROUP "Window"

struct _WgWindow {
  AdwApplicationWindow parent_instance;

  WgDocument *document;
  WgRunController *runs;
  WgPlayback *playback;

  GtkBox *page_switcher;
  WgProgramBar *program_bar;
  WgPresenter *presenter;
  GtkStack *run_stack;
  GMenu *device_menu;
  AdwToastOverlay *toasts;
  GtkWidget *sidebar;
  GtkWidget *findings_panel;
  WgVerdictStrip *verdict_strip;
  GtkStack *pages;
  GtkPaned *panes;
  GtkWidget *view_bar;
  WgCanvas *canvas;
  GtkWidget *code_column;
  GtkScrolledWindow *findings_tray;
  AdwBin *source_home;
  WgSourcePane *source_pane;
  GtkMenuButton *file_button;
  GMenuModel *file_menu;
  WgTimingPage *timing_page;
  GtkMenuButton *lessons_button;
  WgLessonPanel *lesson_panel;
  WgLessonFrame *lesson_frame;
  WgLessonPage *lesson_page;

  WgPlayer *player;
  WgProgramSession *program;
  WgGuide *guide;
};

G_DEFINE_FINAL_TYPE (WgWindow, wg_window, ADW_TYPE_APPLICATION_WINDOW)

WgDocument *
wg_window_get_document (WgWindow *self)
{
  return self->document;
}

WgRunController *
wg_window_get_runs (WgWindow *self)
{
  return self->runs;
}

WgPlayback *
wg_window_get_playback (WgWindow *self)
{
  return self->playback;
}

WgProgramSession *
wg_window_get_program (WgWindow *self)
{
  return self->program;
}

WgGuide *
wg_window_get_guide (WgWindow *self)
{
  return self->guide;
}

gboolean
wg_window_recognise_results (GFile *file)
{
  return wg_names_file_ends_in (file, ".json");
}

void
wg_window_open (WgWindow *self, GFile *file)
{
  if (wg_lesson_recognise_file (file)) {
    wg_guide_open (self->guide, file);
    return;
  }
  if (wg_window_recognise_results (file)) {
    wg_playback_set_page (self->playback, WG_PAGE_TIMING);
    wg_timing_page_open_results (self->timing_page, file);
    return;
  }
  wg_document_open (self->document, file);
}

/* The window's own state lies in these actions. */
static const char *const kept_actions[] = { "show-sidebar", "show-source", "show-ptx", "colour-scheme" };

void
wg_window_capture (WgWindow *self, GKeyFile *keys)
{
  WgBookmark bookmark = wg_playback_get_next_bookmark (self->playback);
  wg_key_file_write (keys, WG_WINDOW_WORK_GROUP, wg_document_get_setup (self->document), &bookmark);
  wg_timing_state_capture (self->timing_page, keys);
  wg_guide_capture (self->guide, keys);

  int32_t size[2];
  gtk_window_get_default_size (GTK_WINDOW (self), &size[0], &size[1]);
  g_key_file_set_integer_list (keys, WINDOW_GROUP, "size", size, G_N_ELEMENTS (size));
  g_key_file_set_boolean (keys, WINDOW_GROUP, "maximised", gtk_window_is_maximized (GTK_WINDOW (self)));

  for (size_t i = 0; i < G_N_ELEMENTS (kept_actions); i++) {
    g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (self), kept_actions[i]);
    g_autofree char *text = g_variant_print (state, FALSE);
    g_key_file_set_string (keys, WINDOW_GROUP, kept_actions[i], text);
  }
}

gboolean
wg_window_restore (WgWindow *self, GKeyFile *keys, GError **error)
{
  g_auto (WgSetup) setup = { 0 };
  WgBookmark bookmark;
  if (!wg_key_file_read (keys, WG_WINDOW_WORK_GROUP, &setup, &bookmark, error))
    return FALSE;
  wg_document_set_setup (self->document, &setup);
  wg_playback_restore (self->playback, &bookmark);
  wg_timing_state_restore (self->timing_page, keys);
  wg_guide_restore (self->guide, keys);

  size_t n_sides = 0;
  g_autofree int32_t *size = g_key_file_get_integer_list (keys, WINDOW_GROUP, "size", &n_sides, NULL);
  if (n_sides == 2 && size[0] > 0 && size[1] > 0)
    gtk_window_set_default_size (GTK_WINDOW (self), size[0], size[1]);
  if (g_key_file_has_group (keys, WINDOW_GROUP))
    g_object_set (self, "maximized", g_key_file_get_boolean (keys, WINDOW_GROUP, "maximised", NULL), NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (kept_actions); i++) {
    const GVariantType *type = g_action_group_get_action_state_type (G_ACTION_GROUP (self), kept_actions[i]);
    g_autofree char *text = g_key_file_get_string (keys, WINDOW_GROUP, kept_actions[i], NULL);
    g_autoptr (GVariant) state = text == NULL ? NULL : g_variant_parse (type, text, NULL, NULL, NULL);
    if (state != NULL)
      g_action_group_change_action_state (G_ACTION_GROUP (self), kept_actions[i], state);
  }
  return TRUE;
}

static gboolean
shows_timing (WgWindow *self)
{
  return wg_playback_get_page (self->playback) == WG_PAGE_TIMING;
}

/* Actions */

static void
on_file_chosen (GtkWidget *window, GFile *file)
{
  wg_window_open (WG_WINDOW (window), file);
}

static void
on_open (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  g_autoptr (GtkFileFilter) filter = wg_compat_new_file_filter (
      _ ("Kernels, lessons and results"), (const char *[]){ "cu", "json", "lesson", NULL });
  wg_compat_choose_file (widget, WG_CHOOSE_FILE_TO_OPEN, _ ("Open"), NULL, filter, on_file_chosen);
}

static void
on_open_folder (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  wg_compat_choose_file (widget, WG_CHOOSE_FOLDER, _ ("Open Folder"), NULL, NULL, on_file_chosen);
}

static void
on_choose_computer (WgWindow *self)
{
  gtk_window_present (wg_remote_dialog_new (GTK_WINDOW (self), self->document));
}

static void
on_open_profile (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  wg_compat_choose_file (widget, WG_CHOOSE_FILE_TO_OPEN, _ ("Open Profile"), NULL, NULL,
                         wg_device_menu_open_profile);
}

static void
on_drawn_for_clipboard (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (GtkWidget) window = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkTexture) texture = wg_task_finish (result, &error);

  if (texture != NULL)
    gdk_clipboard_set_texture (gtk_widget_get_clipboard (window), texture);
  wg_widget_announce (window, "%s", texture != NULL ? _ ("Image copied") : error->message);
}

static void
on_copy (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  WgWindow *self = WG_WINDOW (widget);
  if (shows_timing (self))
    wg_timing_page_copy (self->timing_page);
  else
    wg_exporter_draw_async (self->playback, on_drawn_for_clipboard, g_object_ref (self));
}

static void
on_export (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  WgWindow *self = WG_WINDOW (widget);
  if (shows_timing (self)) {
    wg_timing_page_export (self->timing_page);
    return;
  }

  wg_playback_set_playing (self->playback, FALSE);
  WgExportDialog *dialog = wg_export_dialog_new (GTK_WINDOW (self), self->playback);
  g_autoptr (GPtrArray) reports = wg_run_list_copy_related (wg_timing_page_get_runs (self->timing_page));
  wg_export_dialog_offer (dialog, reports, wg_guide_get_state (self->guide)->lesson);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
on_zoom (GtkWidget *widget, const char *action, GVariant *parameter G_GNUC_UNUSED)
{
  WgCanvas *canvas = WG_WINDOW (widget)->canvas;
  if (g_str_equal (action, "win.zoom-fit"))
    wg_canvas_fit (canvas);
  else
    wg_canvas_zoom (canvas, g_str_equal (action, "win.zoom-in") ? 1 : -1);
}

static void
on_shortcuts (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  wg_shortcuts_show (GTK_WINDOW (widget));
}

static void
on_terms (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  wg_terms_show (GTK_WINDOW (widget));
}

static void
on_about (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  wg_compat_show_about (GTK_WINDOW (widget));
}

static gboolean
on_drop (WgWindow *self, const GValue *value)
{
  wg_window_open (self, g_value_get_object (value));
  return TRUE;
}

/* The state */

static void
update_actions (WgWindow *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean has_picture = wg_run_controller_has_picture (self->runs) && !shows_timing (self);
  const WgGuideState *guide = wg_guide_get_state (self->guide);
  /* Behind a step of text alone lies another step's picture, whose question may not have been answered. */
  gboolean is_hidden = wg_guide_hides_view (self->guide) ||
                       (guide->step != NULL && wg_lesson_step_is_text_alone (guide->step));
  gboolean can_copy = !is_hidden && (shows_timing (self) ||
                                     (has_picture && !wg_run_controller_get_status (self->runs)->outdated));

  gtk_widget_action_set_enabled (widget, "win.zoom-in", has_picture);
  gtk_widget_action_set_enabled (widget, "win.zoom-out", has_picture);
  gtk_widget_action_set_enabled (widget, "win.zoom-fit", has_picture);
  gtk_widget_action_set_enabled (widget, "win.copy-image", can_copy);
  /* An export can hold more than the picture, such as its figures. */
  gtk_widget_action_set_enabled (widget, "win.export", can_copy && !guide->asking);
}

static void
on_document_changed (WgWindow *self)
{
  g_autofree char *kernel = wg_document_dup_title (self->document);
  g_autofree char *title = g_strdup_printf (_ ("%s – Warpglass"), kernel);
  gtk_window_set_title (GTK_WINDOW (self), title);
}

static void
on_runs_changed (WgWindow *self)
{
  const WgRunStatus *status = wg_run_controller_get_status (self->runs);

  gtk_stack_set_visible_child_name (self->run_stack, status->slow ? "stop" : "run");
  update_actions (self);
  wg_widget_set_css_class (GTK_WIDGET (self->pages), "unrelated", status->unrelated && !status->busy);
}

/* There is one source pane, with one cursor and one history of edits. It lies beside the views, and moves
 * beside the Why chart while that shows. */
static void
place_source (WgWindow *self)
{
  GtkWidget *pane = GTK_WIDGET (self->source_pane);
  GtkWidget *beside_why = gtk_paned_get_end_child (wg_timing_page_get_panes (self->timing_page));
  gboolean shows_why = shows_timing (self) && wg_timing_page_shows_why (self->timing_page);
  GtkWidget *place = shows_why ? beside_why : GTK_WIDGET (self->source_home);

  if (gtk_widget_get_parent (pane) != place) {
    wg_widget_move (pane, ADW_BIN (place));
    wg_source_pane_set_shows_costs (self->source_pane, shows_why);
  }
  gtk_widget_set_visible (beside_why, shows_why && gtk_widget_get_visible (self->code_column));
}

/* The class widens the source's column, and makes its type smaller. */
static void
on_ptx_toggled (WgWindow *self, GParamSpec *spec G_GNUC_UNUSED, GtkWidget *ptx_half)
{
  wg_widget_set_css_class (GTK_WIDGET (self), "with-ptx", gtk_widget_get_visible (ptx_half));
}

static void
on_playback_changed (WgWindow *self)
{
  place_source (self);
  gtk_stack_set_visible_child_name (self->pages, shows_timing (self) ? "timing" : "views");
  update_actions (self);
}

static void
on_announced (WgWindow *self, const char *text)
{
  /* Slow work can end after the window has closed. */
  if (self->player == NULL)
    return;

  g_autofree char *markup = g_markup_escape_text (text, -1);
  adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
}

static void
on_announce (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *text)
{
  on_announced (WG_WINDOW (widget), g_variant_get_string (text, NULL));
}

static void
on_unrealizing (WgPlayer *player)
{
  wg_player_set_clock (player, NULL);
}

static void
on_realized (WgWindow *self)
{
  g_signal_connect_object (self, "unrealize", G_CALLBACK (on_unrealizing), self->player, G_CONNECT_SWAPPED);
  wg_player_set_clock (self->player, gtk_widget_get_frame_clock (GTK_WIDGET (self)));
}

/* While presenting, the view's controls come and go with the sidebar. */
static void
show_view_bar (WgWindow *self)
{
  gtk_widget_set_visible (self->view_bar, !gtk_widget_get_visible (GTK_WIDGET (self->presenter)) ||
                                              gtk_widget_get_visible (self->sidebar));
}

/* When a panel or a bar goes, GTK would pass the focus to the Open button, where Space would open a file
 * instead of playing. */
static void
focus_picture (WgWindow *self)
{
  if (!shows_timing (self))
    gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
on_focus_picture (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  focus_picture (WG_WINDOW (widget));
}

static void
keep_focus_in_sight (WgWindow *self, GParamSpec *spec G_GNUC_UNUSED, GtkWidget *panel)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));
  if (!gtk_widget_get_visible (panel) && (focus == NULL || gtk_widget_is_ancestor (focus, panel)))
    focus_picture (self);
}

static void
wg_window_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GTK_WIDGET_CLASS (wg_window_parent_class)->snapshot (widget, snapshot);
  wg_presenter_snapshot_pointer (WG_WINDOW (widget)->presenter, snapshot);
}

static void
wg_window_dispose (GObject *object)
{
  WgWindow *self = WG_WINDOW (object);
  if (self->player != NULL) {
    wg_presenter_detach (self->presenter);
    g_signal_handlers_disconnect_by_data (self->document, self);
    g_signal_handlers_disconnect_by_data (self->runs, self);
    g_signal_handlers_disconnect_by_data (self->playback, self);
    g_signal_handlers_disconnect_by_data (self->timing_page, self);
    gtk_widget_insert_action_group (GTK_WIDGET (self), "launch", NULL);
    gtk_widget_insert_action_group (GTK_WIDGET (self), "play", NULL);
    wg_program_session_close (self->program);
    g_clear_object (&self->program);
    wg_run_controller_stop (self->runs);
    g_clear_object (&self->player);
    g_object_run_dispose (G_OBJECT (self->guide));
    g_clear_object (&self->guide);
    for (size_t i = 0; i < G_N_ELEMENTS (kept_actions); i++)
      g_action_map_remove_action (G_ACTION_MAP (self), kept_actions[i]);
  }
  G_OBJECT_CLASS (wg_window_parent_class)->dispose (object);
}

static void
install_style (void)
{
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();
  gtk_css_provider_load_from_resource (provider, "/org/warpglass/style.css");
  wg_compat_add_style (gdk_display_get_default (), provider);
  gtk_icon_theme_add_resource_path (gtk_icon_theme_get_for_display (gdk_display_get_default ()),
                                    "/org/warpglass/icons");
}

static void
ensure_panel_types (void)
{
  const GType types[] = {
    WG_TYPE_DOCUMENT,      WG_TYPE_RUN_CONTROLLER,   WG_TYPE_PLAYBACK,       WG_TYPE_CANVAS,
    WG_TYPE_DIMS_PANEL,    WG_TYPE_ENGINE_INDICATOR, WG_TYPE_FINDINGS_PANEL, WG_TYPE_INSPECTOR_PANEL,
    WG_TYPE_KERNEL_PANEL,  WG_TYPE_NOTICE_BAR,       WG_TYPE_PROBLEM_CARD,   WG_TYPE_PROGRAM_BAR,
    WG_TYPE_SOURCE_PANE,   WG_TYPE_SUMMARY_PANEL,    WG_TYPE_TRANSPORT,      WG_TYPE_VIEW_BAR,
    WG_TYPE_TIMING_PAGE,   WG_TYPE_PRESENTER,        WG_TYPE_LESSON_PANEL,   WG_TYPE_LESSON_FRAME,
    WG_TYPE_AWKWARD_PANEL, WG_TYPE_VERDICT_STRIP,    WG_TYPE_LESSON_PAGE,
  };
  for (size_t i = 0; i < G_N_ELEMENTS (types); i++)
    g_type_ensure (types[i]);
}

static void
wg_window_class_init (WgWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->dispose = wg_window_dispose;
  widget_class->snapshot = wg_window_snapshot;
  install_style ();
  ensure_panel_types ();

  gtk_widget_class_install_action (widget_class, "win.open", NULL, on_open);
  gtk_widget_class_install_action (widget_class, "win.open-folder", NULL, on_open_folder);
  gtk_widget_class_install_action (widget_class, "win.open-profile", NULL, on_open_profile);
  gtk_widget_class_install_action (widget_class, "win.copy-image", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "win.export", NULL, on_export);
  gtk_widget_class_install_action (widget_class, "win.zoom-in", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "win.zoom-out", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "win.zoom-fit", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "win.shortcuts", NULL, on_shortcuts);
  gtk_widget_class_install_action (widget_class, "win.terms", NULL, on_terms);
  gtk_widget_class_install_action (widget_class, "win.about", NULL, on_about);
  gtk_widget_class_install_action (widget_class, "win.announce", "s", on_announce);
  gtk_widget_class_install_action (widget_class, "win.focus-picture", NULL, on_focus_picture);
  wg_shortcuts_install (widget_class);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/window.ui");
  gtk_widget_class_bind_template_child (widget_class, WgWindow, document);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, runs);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, playback);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, page_switcher);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, program_bar);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, run_stack);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, presenter);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, device_menu);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, panes);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, findings_panel);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, verdict_strip);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, canvas);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, view_bar);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, code_column);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, findings_tray);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, source_home);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, source_pane);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, file_button);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, file_menu);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, timing_page);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, lessons_button);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, lesson_panel);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, lesson_frame);
  gtk_widget_class_bind_template_child (widget_class, WgWindow, lesson_page);
}

static void
add_property_action (WgWindow *self, const char *name, void *object, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
}

/* Takes @group. */
static void
add_action_group (WgWindow *self, const char *prefix, GActionGroup *group)
{
  gtk_widget_insert_action_group (GTK_WIDGET (self), prefix, group);
  g_object_unref (group);
}

static void
add_actions (WgWindow *self)
{
  add_action_group (self, "launch", wg_launch_actions_new (self->document, self->runs, self->program));
  add_action_group (self, "view", wg_view_actions_new (self->runs, self->playback));
  add_action_group (self, "play", wg_play_actions_new (self->runs, self->player));

  add_property_action (self, "show-sidebar", self->sidebar, "visible");
  add_property_action (self, "show-source", self->code_column, "visible");
  add_property_action (self, "show-ptx", wg_source_pane_get_ptx_half (self->source_pane), "visible");
  add_property_action (self, "colour-scheme", adw_style_manager_get_default (), "color-scheme");
  wg_presenter_attach (self->presenter, GTK_APPLICATION_WINDOW (self));
  wg_device_menu_attach (self->device_menu, self->document);
  g_signal_connect_object (self->runs, "computer-wanted", G_CALLBACK (on_choose_computer), self,
                           G_CONNECT_SWAPPED);
}

static void
add_page_button (WgWindow *self, uint32_t page, const char *title, const char *description)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", title, "tooltip-text", description,
                                    "focus-on-click", FALSE, NULL);

  gtk_widget_add_css_class (button, "flat");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", wg_views_page_name (page));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "view.page");
  gtk_box_append (self->page_switcher, button);
}

static void
add_page_buttons (WgWindow *self)
{
  for (uint32_t page = 0; page < WG_MAX_PAGES; page++) {
    const WgView *view = wg_views_find (page);

    if (view != NULL)
      add_page_button (self, page, _ (view->title), _ (view->description));
    else if (page == WG_PAGE_TIMING)
      add_page_button (self, page, _ ("Timing"),
                       _ ("What limits this run, and charts of the runs made so far"));
  }
}

/* A step of text alone has the whole window. */
static void
follow_lesson (WgWindow *self)
{
  const WgGuideState *state = wg_guide_get_state (self->guide);
  gboolean is_text = state->step != NULL && wg_lesson_step_is_text_alone (state->step);

  gtk_widget_set_visible (gtk_widget_get_parent (self->sidebar),
                          gtk_widget_get_visible (self->sidebar) && !is_text);
  wg_source_pane_set_hides_results (self->source_pane, state->asking);
  update_actions (self);
}

static void
add_lessons (WgWindow *self)
{
  self->guide = wg_guide_new (self->document, self->runs, self->playback);
  wg_lesson_actions_install (GTK_APPLICATION_WINDOW (self), self->guide, self->timing_page,
                             self->lessons_button);
  wg_lesson_panel_watch (self->lesson_panel, self->guide);
  wg_terms_explain_within (GTK_WIDGET (self->lesson_panel));
  wg_lesson_frame_watch (self->lesson_frame, self->guide, self->document, self->canvas);
  wg_lesson_page_watch (self->lesson_page, self->guide, self->playback, self->lesson_frame,
                        G_OBJECT (self->timing_page));
  g_signal_connect_swapped (self->guide, "changed", G_CALLBACK (follow_lesson), self);
  g_signal_connect_swapped (self->sidebar, "notify::visible", G_CALLBACK (follow_lesson), self);
}

static void
wg_window_init (WgWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->player = wg_player_new (self->playback);
  self->program = wg_program_session_new (self->document, self->runs);
  wg_debugger_watch_program (wg_debugger_get (self->playback), self->document, self->program);
  g_signal_connect_after (self, "realize", G_CALLBACK (on_realized), NULL);
  wg_program_bar_watch (self->program_bar, self->program);
  wg_calls_card_watch (wg_timing_page_get_calls_card (self->timing_page), self->program);
  add_actions (self);
  add_page_buttons (self);
  g_signal_connect_swapped (self->presenter, "notify::visible", G_CALLBACK (show_view_bar), self);
  g_signal_connect_swapped (self->presenter, "notify::visible", G_CALLBACK (focus_picture), self);
  g_signal_connect_swapped (self->sidebar, "notify::visible", G_CALLBACK (show_view_bar), self);
  g_signal_connect_swapped (self->sidebar, "notify::visible", G_CALLBACK (keep_focus_in_sight), self);
  g_signal_connect_swapped (self->code_column, "notify::visible", G_CALLBACK (keep_focus_in_sight), self);
  g_signal_connect_swapped (self->code_column, "notify::visible", G_CALLBACK (place_source), self);
  g_signal_connect_swapped (self->timing_page, "notify::kind", G_CALLBACK (place_source), self);
  g_signal_connect_swapped (wg_source_pane_get_ptx_half (self->source_pane), "notify::visible",
                            G_CALLBACK (on_ptx_toggled), self);
  wg_space_key_attach (ADW_APPLICATION_WINDOW (self));
  wg_stepping_keys_attach (GTK_WINDOW (self), self->runs);
  wg_terms_explain_within (GTK_WIDGET (self->toasts));
  wg_proportions_attach (GTK_WINDOW (self), self->panes);
  wg_proportions_attach (GTK_WINDOW (self), wg_timing_page_get_panes (self->timing_page));
  wg_code_column_attach (GTK_PANED (self->code_column), self->findings_tray,
                         WG_FINDINGS_PANEL (self->findings_panel));
  wg_verdict_strip_watch (self->verdict_strip, GTK_SCROLLED_WINDOW (self->sidebar), self->findings_panel);
  add_lessons (self);
  wg_source_pane_start_editing (self->source_pane, self->program);
  wg_recent_menu_attach (self->file_button, self->file_menu);

  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (on_document_changed), self);
  g_signal_connect_swapped (self->runs, "changed", G_CALLBACK (on_runs_changed), self);
  g_signal_connect_swapped (self->playback, "changed", G_CALLBACK (on_playback_changed), self);
  g_signal_connect_swapped (self->document, "announced", G_CALLBACK (on_announced), self);
  update_actions (self);

  GtkDropTarget *drop = gtk_drop_target_new (G_TYPE_FILE, GDK_ACTION_COPY);
  /* Or else the source would take a dropped file for text. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (drop), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (self->canvas));
}

WgWindow *
wg_window_new (GtkApplication *application)
{
  return g_object_new (WG_TYPE_WINDOW, "application", application, NULL);
}
