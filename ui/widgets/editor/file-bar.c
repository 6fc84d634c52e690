/* New, Save and Save As, and the questions that keep unsaved work from being lost. */
#include "ui/widgets/editor/file-bar.h"

#include "ui/base/names.h"
#include "ui/state/edited-file.h"
#include "ui/widgets/common/compat.h"
#include "ui/widgets/editor/header-form.h"

#include <glib/gi18n.h>

#define NEW_KERNEL "resource:///org/warpglass/templates/untitled.cu"

struct _WgFileBar {
  GtkBox parent_instance;

  GtkLabel *name;
  GtkWidget *save;

  WgPanel *pane; /* that holds the bar, and has the state objects */
  WgEditedFile *file;
  WgFileTabs *tabs; /* they stand in for that while the document is a folder */
  GSimpleAction *save_as;
  WgDraft *offered;
  WgBookmark displaced; /* how the unsaved work was shown when the document turned away from it */

  /* What the user was about to do when asked to save: open this setup, or close the window. */
  WgSetup next;
  gboolean closing;
};

G_DEFINE_FINAL_TYPE (WgFileBar, wg_file_bar, GTK_TYPE_BOX)

static GtkWindow *
window_of (WgFileBar *self)
{
  return GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
}

static void
show_name (WgFileBar *self)
{
  GFile *file = wg_edited_file_get_file (self->file);
  if (file == NULL)
    return;
  gboolean unsaved = wg_edited_file_is_unsaved (self->file) || wg_file_tabs_are_unsaved (self->tabs);
  gboolean built_in = wg_edited_file_is_built_in (self->file);
  g_autoptr (GFile) untitled = g_file_new_for_uri (NEW_KERNEL);
  g_autofree char *name = wg_names_show_file (file);
  g_autofree char *path = g_file_get_parse_name (file);

  gboolean is_copy = built_in && unsaved && !g_file_equal (file, untitled);
  g_autofree char *title = is_copy ? g_strdup_printf (_ ("Copy of %s"), name) : g_strdup (name);
  g_autofree char *marked = g_strconcat (unsaved ? "• " : "", title, NULL);
  wg_widget_update_label (self->name, marked);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name),
                               built_in ? _ ("This is built in, so your changes go to a copy") : path);
  gtk_widget_set_visible (self->save, unsaved);
  g_simple_action_set_enabled (self->save_as, !wg_file_is_folder (file));
}

/* Saving */

static void choose_name (WgFileBar *self);

static void
forget_next (WgFileBar *self)
{
  wg_setup_clear (&self->next);
  self->closing = FALSE;
}

static void
on_failure_answered (void *data, const char *answer)
{
  if (g_str_equal (answer, "save-as"))
    choose_name (data);
}

static void
save_to (GtkWidget *widget, GFile *file)
{
  WgFileBar *self = WG_FILE_BAR (widget);
  g_autoptr (GError) error = NULL;
  if (wg_edited_file_save (self->file, file, &error)) {
    if (self->next.file != NULL)
      wg_document_set_setup (wg_panel_get_document (self->pane), &self->next);
    gboolean closing = self->closing;
    forget_next (self);
    if (closing)
      gtk_window_close (window_of (self));
  } else if (error != NULL) {
    const WgAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                 { "save-as", _ ("Save _As…"), ADW_RESPONSE_SUGGESTED },
                                 { NULL } };
    wg_compat_ask (widget, _ ("Could Not Save"), error->message, answers, on_failure_answered);
  }
}

static void
choose_name (WgFileBar *self)
{
  g_autofree char *name = wg_names_show_file (wg_edited_file_get_file (self->file));
  wg_compat_choose_file (GTK_WIDGET (self), WG_CHOOSE_FILE_TO_SAVE, _ ("Save As"), name, NULL, save_to);
}

static void
save (WgFileBar *self)
{
  if (wg_edited_file_is_built_in (self->file))
    choose_name (self);
  else
    save_to (GTK_WIDGET (self), wg_edited_file_get_file (self->file));
}

/* Questions */

static void
on_leaving_answered (void *data, const char *answer)
{
  WgFileBar *self = data;
  if (g_str_equal (answer, "discard")) {
    wg_edited_file_discard (self->file);
    if (self->closing)
      gtk_window_close (window_of (self));
    return;
  }

  if (!self->closing)
    wg_setup_copy (wg_document_get_setup (wg_panel_get_document (self->pane)), &self->next);
  if (wg_edited_file_come_back (self->file))
    wg_playback_restore (wg_panel_get_playback (self->pane), &self->displaced);
  if (g_str_equal (answer, "save"))
    save (self);
}

static void
ask_before_leaving (WgFileBar *self)
{
  g_autofree char *name = wg_names_show_file (wg_edited_file_get_file (self->file));
  g_autofree char *body =
      g_strdup_printf (_ ("Your changes to “%s” will be lost unless you save them."), name);
  const WgAnswer answers[] = {
    { "cancel", _ ("_Cancel") },
    { "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE },
    { "save", wg_edited_file_is_built_in (self->file) ? _ ("_Save As…") : _ ("_Save"),
      ADW_RESPONSE_SUGGESTED },
    { NULL },
  };
  forget_next (self);
  self->displaced = wg_playback_get_bookmark (wg_panel_get_playback (self->pane));
  wg_compat_ask (GTK_WIDGET (self), _ ("Save Changes?"), body, answers, on_leaving_answered);
}

static gboolean
on_close_request (WgFileBar *self)
{
  if (!wg_edited_file_is_unsaved (self->file))
    return GDK_EVENT_PROPAGATE;

  ask_before_leaving (self);
  self->closing = TRUE;
  return GDK_EVENT_STOP;
}

static void
on_conflict_answered (void *data, const char *answer)
{
  wg_edited_file_resolve (WG_FILE_BAR (data)->file, g_str_equal (answer, "reload"));
}

void
wg_file_bar_ask_about_conflict (GtkWidget *parent, GFile *file,
                                void (*answered) (void *parent, const char *answer))
{
  g_autofree char *name = wg_names_show_file (file);
  g_autofree char *body = g_strdup_printf (
      _ ("Another program has changed “%s”, and so have you. If you keep your text, saving it will replace theirs."),
      name);
  const WgAnswer answers[] = { { "keep", _ ("_Keep Mine") },
                               { "reload", _ ("_Reload"), ADW_RESPONSE_DESTRUCTIVE },
                               { NULL } };
  wg_compat_ask (parent, _ ("File Changed on Disk"), body, answers, answered);
}

static void
on_conflicted (WgFileBar *self)
{
  wg_file_bar_ask_about_conflict (GTK_WIDGET (self), wg_edited_file_get_file (self->file),
                                  on_conflict_answered);
}

static void
on_recovery_answered (void *data, const char *answer)
{
  WgFileBar *self = data;
  if (g_str_equal (answer, "recover") && !wg_edited_file_is_unsaved (self->file)) {
    wg_edited_file_recover (self->file, g_steal_pointer (&self->offered));
  } else if (g_str_equal (answer, "discard")) {
    g_clear_pointer (&self->offered, wg_draft_discard);
    gtk_widget_activate_action (GTK_WIDGET (self), "file.recover", NULL);
  } else {
    g_clear_pointer (&self->offered, wg_draft_free);
  }
}

/* Actions */

static void
on_recover (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *data)
{
  WgFileBar *self = data;
  WgDraft *draft = self->offered == NULL ? wg_draft_claim () : NULL;
  if (draft == NULL)
    return;
  if (wg_edited_file_shows_draft (self->file, draft)) {
    wg_edited_file_recover (self->file, draft);
    return;
  }

  g_autofree char *name = wg_names_show_file (draft->file);
  g_autofree char *body =
      g_strdup_printf (_ ("Warpglass ended before your changes to “%s” were saved."), name);
  const WgAnswer answers[] = {
    { "later", _ ("_Not Now") },
    { "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE },
    { "recover", _ ("_Recover"), ADW_RESPONSE_SUGGESTED },
    { NULL },
  };
  self->offered = draft;
  wg_compat_ask (GTK_WIDGET (self), _ ("Recover Unsaved Work?"), body, answers, on_recovery_answered);
}

static void
open_uri (WgFileBar *self, const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  wg_document_open (wg_panel_get_document (self->pane), file);
}

static void
on_new (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *self)
{
  open_uri (self, NEW_KERNEL);
  gtk_widget_activate_action (self, "source.show", NULL);
}

static void
on_open (GSimpleAction *action G_GNUC_UNUSED, GVariant *uri, void *self)
{
  open_uri (self, g_variant_get_string (uri, NULL));
}

static void
on_save (GSimpleAction *action, GVariant *parameter G_GNUC_UNUSED, void *data)
{
  WgFileBar *self = data;
  forget_next (self);
  if (wg_edited_file_get_file (self->file) == NULL)
    return;
  if (wg_file_is_folder (wg_edited_file_get_file (self->file)))
    wg_file_tabs_save (self->tabs);
  else if (g_str_equal (g_action_get_name (G_ACTION (action)), "save-as"))
    choose_name (self);
  else if (wg_edited_file_is_unsaved (self->file) || wg_edited_file_is_built_in (self->file))
    save (self);
}

static void
on_propose_header (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, void *data)
{
  WgFileBar *self = data;
  if (wg_run_controller_get_status (wg_panel_get_runs (self->pane))->needs_header)
    gtk_window_present (
        GTK_WINDOW (wg_header_form_new (window_of (self), wg_panel_get_document (self->pane))));
}

static void
on_add_header (GSimpleAction *action G_GNUC_UNUSED, GVariant *header, void *data)
{
  g_autofree char *text = g_strconcat (g_variant_get_string (header, NULL), "\n", NULL);
  wg_edited_file_prepend (WG_FILE_BAR (data)->file, text);
}

void
wg_file_bar_attach (WgFileBar *self, WgPanel *pane, GtkTextBuffer *buffer, WgFileTabs *tabs)
{
  static const GActionEntry entries[] = {
    { "new", on_new },
    { "open", on_open, "s" },
    { "save", on_save },
    { "save-as", on_save },
    { "recover", on_recover },
    { "propose-header", on_propose_header },
    { "add-header", on_add_header, "s" },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (window_of (self)), "file", G_ACTION_GROUP (actions));
  g_signal_connect_object (window_of (self), "close-request", G_CALLBACK (on_close_request), self,
                           G_CONNECT_SWAPPED);

  self->pane = pane;
  self->tabs = tabs;
  self->save_as = G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (actions), "save-as"));
  g_signal_connect_object (tabs, "notify::unsaved", G_CALLBACK (show_name), self, G_CONNECT_SWAPPED);
  self->file = wg_edited_file_new (wg_panel_get_document (pane), buffer);
  g_signal_connect_swapped (self->file, "changed", G_CALLBACK (show_name), self);
  g_signal_connect_swapped (self->file, "displaced", G_CALLBACK (ask_before_leaving), self);
  g_signal_connect_swapped (self->file, "conflicted", G_CALLBACK (on_conflicted), self);
}

static void
wg_file_bar_dispose (GObject *object)
{
  WgFileBar *self = WG_FILE_BAR (object);
  g_clear_object (&self->file);
  g_clear_pointer (&self->offered, wg_draft_free);
  forget_next (self);
  G_OBJECT_CLASS (wg_file_bar_parent_class)->dispose (object);
}

static void
wg_file_bar_class_init (WgFileBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->dispose = wg_file_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/file-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WgFileBar, name);
  gtk_widget_class_bind_template_child (widget_class, WgFileBar, save);
}

static void
wg_file_bar_init (WgFileBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
