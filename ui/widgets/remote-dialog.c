/* The dialog of Engine › Another Computer. */
#include "ui/widgets/remote-dialog.h"

#include "gpu/remote/remote.h"
#include "ui/widgets/common/widget.h"

#define SETTINGS_DATA "wg-remote-settings"
#define COMMAND_KEY "via-command"

struct _WgRemoteDialog {
  AdwWindow parent_instance;

  WgDocument *document;
  GSettings *settings; /* or NULL; the parent's */
  GtkEditable *command;
  GtkLabel *failure;
};

G_DEFINE_FINAL_TYPE (WgRemoteDialog, wg_remote_dialog, ADW_TYPE_WINDOW)

static void
on_connect (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  WgRemoteDialog *self = WG_REMOTE_DIALOG (widget);
  g_autofree char *command = g_strstrip (g_strdup (gtk_editable_get_text (self->command)));
  g_autoptr (GError) error = NULL;
  WgSetup setup = *wg_document_get_setup (self->document);
  setup.engine = WG_ENGINE_AUTO;
  setup.remote = wg_remote_get (command, &error);
  if (setup.remote == NULL) {
    wg_widget_show_text (self->failure, error->message);
    return;
  }

  if (self->settings != NULL)
    g_settings_set_string (self->settings, COMMAND_KEY, command);
  wg_document_set_setup (self->document, &setup);
  gtk_window_close (GTK_WINDOW (self));
}

static void
wg_remote_dialog_finalize (GObject *object)
{
  g_object_unref (WG_REMOTE_DIALOG (object)->document);
  G_OBJECT_CLASS (wg_remote_dialog_parent_class)->finalize (object);
}

static void
wg_remote_dialog_class_init (WgRemoteDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = wg_remote_dialog_finalize;
  gtk_widget_class_install_action (widget_class, "remote.connect", NULL, on_connect);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/remote-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WgRemoteDialog, command);
  gtk_widget_class_bind_template_child (widget_class, WgRemoteDialog, failure);
}

static void
wg_remote_dialog_init (WgRemoteDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
wg_remote_dialog_use_settings (GtkWindow *window, GSettings *settings)
{
  g_object_set_data_full (G_OBJECT (window), SETTINGS_DATA, g_object_ref (settings), g_object_unref);
}

GtkWindow *
wg_remote_dialog_new (GtkWindow *parent, WgDocument *document)
{
  WgRemoteDialog *self = g_object_new (WG_TYPE_REMOTE_DIALOG, "transient-for", parent, NULL);
  const WgRemote *remote = wg_document_get_setup (document)->remote;

  self->document = g_object_ref (document);
  self->settings = g_object_get_data (G_OBJECT (parent), SETTINGS_DATA);
  g_autofree char *last =
      self->settings == NULL ? g_strdup ("") : g_settings_get_string (self->settings, COMMAND_KEY);
  gtk_editable_set_text (self->command, remote != NULL ? remote->command : last);
  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (self->command));
  return GTK_WINDOW (self);
}
