/* A notebook of editors. Each has a document of its own, which nothing runs, so that WgEditedFile gives it
 * the same care as a kernel file: drafts, encodings, and changes on disk. */
#include "ui/widgets/editor/file-tabs.h"

#include "gpu/base/file.h"
#include "ui/base/names.h"
#include "ui/base/object.h"
#include "ui/state/edited-file.h"
#include "ui/widgets/common/compat.h"
#include "ui/widgets/common/widget.h"
#include "ui/widgets/editor/file-bar.h"

#include <glib/gi18n.h>

/* The rest are opened from the menu, or when something leads to them. */
#define N_FIRST_TABS 8
#define MAX_TAB_CHARACTERS 24

typedef struct {
  WgFileTabs *tabs;
  const char *name; /* interned */
  WgEditedFile *file;
  WgCodeView *view;
  GtkLabel *label;
} Tab;

struct _WgFileTabs {
  AdwBin parent_instance;

  GtkNotebook *notebook;
  GtkMenuButton *menu_button;

  WgDocument *document;
  GPtrArray *tabs;    /* of Tab, in the notebook's order */
  WgProject *project; /* that they are of; or NULL */
  WgProject *next;    /* that is to replace it once the user has answered; or NULL */
  gboolean is_asking;
};

G_DEFINE_FINAL_TYPE (WgFileTabs, wg_file_tabs, ADW_TYPE_BIN)

/* One tab */

static void
free_tab (void *data)
{
  g_autofree Tab *tab = data;
  g_signal_handlers_disconnect_by_data (gtk_text_view_get_buffer (GTK_TEXT_VIEW (tab->view)), tab);
  g_signal_handlers_disconnect_by_data (tab->view, tab);
  g_object_unref (tab->file);
}

static void
show_title (Tab *tab)
{
  g_autofree char *name = wg_names_show_file (wg_edited_file_get_file (tab->file));
  g_autofree char *title = g_strconcat (wg_edited_file_is_unsaved (tab->file) ? "• " : "", name, NULL);
  wg_widget_update_label (tab->label, title);
  gtk_label_set_ellipsize (tab->label, g_utf8_strlen (title, -1) > MAX_TAB_CHARACTERS ? PANGO_ELLIPSIZE_MIDDLE
                                                                                      : PANGO_ELLIPSIZE_NONE);
  gtk_label_set_width_chars (
      tab->label, gtk_label_get_ellipsize (tab->label) != PANGO_ELLIPSIZE_NONE ? MAX_TAB_CHARACTERS : -1);
  g_object_notify (G_OBJECT (tab->tabs), "unsaved");
}

static void
on_text_changed (Tab *tab)
{
  g_signal_emit_by_name (tab->tabs, "modified", tab->view);
}

static void
on_line_chosen (Tab *tab, guint line)
{
  WgLocation location = wg_location_make (tab->name, line);
  g_signal_emit_by_name (tab->tabs, "line-chosen", &location);
}

static void
on_conflict_answered (void *view, const char *answer)
{
  const Tab *tab = g_object_get_data (view, "tab");
  wg_edited_file_resolve (tab->file, g_str_equal (answer, "reload"));
}

static void
on_conflicted (Tab *tab)
{
  wg_file_bar_ask_about_conflict (GTK_WIDGET (tab->view), wg_edited_file_get_file (tab->file),
                                  on_conflict_answered);
}

static void
on_announced (WgFileTabs *self, const char *text)
{
  wg_document_announce (self->document, "%s", text);
}

static WgCodeView *
new_view (GFile *file, const char *name)
{
  g_autofree char *base_name = g_file_get_basename (file);
  gboolean is_make = g_str_has_suffix (base_name, "akefile") || g_str_has_suffix (base_name, ".mk");
  WgCodeView *view = g_object_new (WG_TYPE_CODE_VIEW, NULL);
  wg_code_view_allow_editing (view, is_make                                ? "makefile"
                                    : g_str_has_suffix (base_name, ".txt") ? "cmake"
                                                                           : "cuda");
  /* A Makefile's commands must begin with a tab. */
  gtk_source_view_set_insert_spaces_instead_of_tabs (GTK_SOURCE_VIEW (view), !is_make);
  gtk_accessible_update_property (GTK_ACCESSIBLE (view), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  return view;
}

static void
add_tab (WgFileTabs *self, GFile *file)
{
  g_autofree char *name = wg_file_describe (file);
  g_autoptr (WgDocument) document = g_object_new (WG_TYPE_DOCUMENT, NULL);
  Tab *tab = g_new (Tab, 1);
  *tab = (Tab){ self, g_intern_string (name), .view = new_view (file, name),
                g_object_new (GTK_TYPE_LABEL, "tooltip-text", name, NULL) };
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (tab->view));
  g_object_set_data (G_OBJECT (tab->view), "tab", tab);
  tab->file = wg_edited_file_new (document, buffer);
  wg_edited_file_keep_out_of_recent_files (tab->file);
  wg_document_open (document, file);
  g_ptr_array_add (self->tabs, tab);

  GtkWidget *page = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child",
                                  tab->view, NULL);
  wg_widget_guard_scrolling (GTK_SCROLLED_WINDOW (page));
  gtk_notebook_append_page (self->notebook, page, GTK_WIDGET (tab->label));
  show_title (tab);
  g_signal_connect_swapped (tab->file, "changed", G_CALLBACK (show_title), tab);
  g_signal_connect_swapped (tab->file, "conflicted", G_CALLBACK (on_conflicted), tab);
  g_signal_connect_swapped (buffer, "changed", G_CALLBACK (on_text_changed), tab);
  g_signal_connect_swapped (tab->view, "line-chosen", G_CALLBACK (on_line_chosen), tab);
  g_signal_connect_object (document, "announced", G_CALLBACK (on_announced), self, G_CONNECT_SWAPPED);
  g_signal_emit_by_name (self, "added", tab->view);
}

/* All the tabs */

static const Tab *
get_tab (WgFileTabs *self, guint index)
{
  return index < self->tabs->len ? self->tabs->pdata[index] : NULL;
}

WgCodeView *
wg_file_tabs_get_view (WgFileTabs *self, guint index)
{
  return get_tab (self, index) != NULL ? get_tab (self, index)->view : NULL;
}

const char *
wg_file_tabs_get_name (WgFileTabs *self, guint index)
{
  return get_tab (self, index) != NULL ? get_tab (self, index)->name : NULL;
}

guint
wg_file_tabs_get_current (WgFileTabs *self)
{
  return self->tabs->len == 0 ? 0 : (guint) gtk_notebook_get_current_page (self->notebook);
}

WgCodeView *
wg_file_tabs_show (WgFileTabs *self, const char *name)
{
  guint index = 0;
  while (index < self->tabs->len && !g_str_equal (get_tab (self, index)->name, name))
    index++;
  if (index == self->tabs->len) {
    g_autoptr (GFile) file = g_file_parse_name (name);
    if (wg_file_query_type (file) != G_FILE_TYPE_REGULAR)
      return NULL;
    add_tab (self, file);
  }
  gtk_notebook_set_current_page (self->notebook, (int) index);
  return get_tab (self, index)->view;
}

gboolean
wg_file_tabs_are_unsaved (WgFileTabs *self)
{
  for (guint i = 0; i < self->tabs->len; i++) {
    if (wg_edited_file_is_unsaved (get_tab (self, i)->file))
      return TRUE;
  }
  return FALSE;
}

static void
on_failure_seen (void *parent G_GNUC_UNUSED, const char *answer G_GNUC_UNUSED)
{
}

gboolean
wg_file_tabs_save (WgFileTabs *self)
{
  for (guint i = 0; i < self->tabs->len; i++) {
    WgEditedFile *file = get_tab (self, i)->file;
    g_autoptr (GFile) target = g_object_ref (wg_edited_file_get_file (file));
    g_autoptr (GError) error = NULL;
    if (!wg_edited_file_is_unsaved (file) || wg_edited_file_save (file, target, &error))
      continue;

    gtk_notebook_set_current_page (self->notebook, (int) i);
    if (error != NULL)
      wg_compat_ask (GTK_WIDGET (self), _ ("Could Not Save"), error->message,
                     (const WgAnswer[]){ { "cancel", _ ("_Cancel") }, { NULL } }, on_failure_seen);
    return FALSE;
  }
  return TRUE;
}

static void
discard (WgFileTabs *self)
{
  for (guint i = 0; i < self->tabs->len; i++) {
    if (wg_edited_file_is_unsaved (get_tab (self, i)->file))
      wg_edited_file_discard (get_tab (self, i)->file);
  }
}

/* The folder */

static void
fill_menu (WgFileTabs *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  for (char **path = self->project->files; *path != NULL; path++) {
    g_autoptr (GFile) file = g_file_new_for_path (*path);
    g_autofree char *name = wg_file_describe (file);
    const char *relative = *path + strlen (self->project->folder);
    g_autofree char *label = g_filename_display_name (relative + (*relative == '/'));
    wg_widget_append_menu_choice (menu, label, "files.show", name);
  }
  gtk_menu_button_set_menu_model (self->menu_button, G_MENU_MODEL (menu));
}

static gboolean
is_same_folder (const WgProject *a, const WgProject *b)
{
  return a != NULL && b != NULL && g_str_equal (a->folder, b->folder);
}

static void
take_next_project (WgFileTabs *self)
{
  gboolean keeps_tabs = is_same_folder (self->project, self->next);
  g_clear_pointer (&self->project, wg_project_unref);
  self->project = self->next != NULL ? wg_project_ref (self->next) : NULL;
  if (self->project != NULL)
    fill_menu (self);
  if (keeps_tabs)
    return;

  g_ptr_array_set_size (self->tabs, 0);
  while (gtk_notebook_get_n_pages (self->notebook) > 0)
    gtk_notebook_remove_page (self->notebook, -1);
  for (guint i = 0; self->project != NULL && self->project->files[i] != NULL && i < N_FIRST_TABS; i++) {
    g_autoptr (GFile) file = g_file_new_for_path (self->project->files[i]);
    add_tab (self, file);
  }
  g_object_notify (G_OBJECT (self), "unsaved");
}

/* Whether the user has let go of the unsaved work, in one way or the other. */
static gboolean
follow_answer (WgFileTabs *self, const char *answer)
{
  self->is_asking = FALSE;
  if (g_str_equal (answer, "discard"))
    discard (self);
  return g_str_equal (answer, "discard") || (g_str_equal (answer, "save") && wg_file_tabs_save (self));
}

static void
on_leaving_answered (void *data, const char *answer)
{
  WgFileTabs *self = data;
  g_autoptr (GFile) folder = g_file_new_for_path (self->project->folder);
  if (follow_answer (self, answer))
    take_next_project (self);
  else
    wg_document_open (self->document, folder);
}

static void
on_closing_answered (void *self, const char *answer)
{
  if (follow_answer (self, answer))
    gtk_window_close (GTK_WINDOW (gtk_widget_get_root (self)));
}

static void
ask_before_leaving (WgFileTabs *self, void (*answered) (void *self, const char *answer))
{
  g_autofree char *name = g_filename_display_basename (self->project->folder);
  g_autofree char *body =
      g_strdup_printf (_ ("Your changes to “%s” will be lost unless you save them."), name);
  const WgAnswer answers[] = { { "cancel", _ ("_Cancel") },
                               { "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE },
                               { "save", _ ("_Save"), ADW_RESPONSE_SUGGESTED },
                               { NULL } };
  self->is_asking = TRUE;
  wg_compat_ask (GTK_WIDGET (self), _ ("Save Changes?"), body, answers, answered);
}

void
wg_file_tabs_set_project (WgFileTabs *self, WgProject *project)
{
  if (project == self->next)
    return;
  g_clear_pointer (&self->next, wg_project_unref);
  self->next = project != NULL ? wg_project_ref (project) : NULL;
  if (self->is_asking)
    return;
  if (wg_file_tabs_are_unsaved (self) && !is_same_folder (self->project, project))
    ask_before_leaving (self, on_leaving_answered);
  else
    take_next_project (self);
}

static gboolean
on_close_request (WgFileTabs *self)
{
  if (!wg_file_tabs_are_unsaved (self))
    return GDK_EVENT_PROPAGATE;
  if (!self->is_asking)
    ask_before_leaving (self, on_closing_answered);
  return GDK_EVENT_STOP;
}

void
wg_file_tabs_attach (WgFileTabs *self, WgDocument *document)
{
  self->document = document;
  g_signal_connect_object (gtk_widget_get_root (GTK_WIDGET (self)), "close-request",
                           G_CALLBACK (on_close_request), self, G_CONNECT_SWAPPED);
}

/* The object */

static void
on_show (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *name)
{
  wg_file_tabs_show (WG_FILE_TABS (widget), g_variant_get_string (name, NULL));
}

static void
wg_file_tabs_get_property (GObject *object, guint id G_GNUC_UNUSED, GValue *value,
                           GParamSpec *spec G_GNUC_UNUSED)
{
  g_value_set_boolean (value, wg_file_tabs_are_unsaved (WG_FILE_TABS (object)));
}

static void
wg_file_tabs_dispose (GObject *object)
{
  g_ptr_array_set_size (WG_FILE_TABS (object)->tabs, 0);
  G_OBJECT_CLASS (wg_file_tabs_parent_class)->dispose (object);
}

static void
wg_file_tabs_finalize (GObject *object)
{
  WgFileTabs *self = WG_FILE_TABS (object);
  g_ptr_array_unref (self->tabs);
  g_clear_pointer (&self->project, wg_project_unref);
  g_clear_pointer (&self->next, wg_project_unref);
  G_OBJECT_CLASS (wg_file_tabs_parent_class)->finalize (object);
}

static void
wg_file_tabs_class_init (WgFileTabsClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  object_class->get_property = wg_file_tabs_get_property;
  object_class->dispose = wg_file_tabs_dispose;
  object_class->finalize = wg_file_tabs_finalize;
  g_object_class_install_property (
      object_class, 1,
      g_param_spec_boolean ("unsaved", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  wg_object_add_signal (class, "added", WG_TYPE_CODE_VIEW);
  wg_object_add_signal (class, "modified", WG_TYPE_CODE_VIEW);
  wg_object_add_signal (class, "line-chosen", G_TYPE_POINTER);

  gtk_widget_class_install_action (widget_class, "files.show", "s", on_show);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/file-tabs.ui");
  gtk_widget_class_bind_template_child (widget_class, WgFileTabs, notebook);
  gtk_widget_class_bind_template_child (widget_class, WgFileTabs, menu_button);
}

static void
wg_file_tabs_init (WgFileTabs *self)
{
  self->tabs = g_ptr_array_new_with_free_func (free_tab);
  gtk_widget_init_template (GTK_WIDGET (self));
}
