/* Keeps the window between two starts: its layout in GSettings, and its work, which can be large, in a file.
 */
#include "ui/widgets/autosave.h"

#include "ui/keys/key-file.h"
#include "ui/widgets/common/widget.h"
#include "ui/widgets/remote-dialog.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

/* Each is both a key and an action of the window. */
static const char *const switches[] = { "show-sidebar", "show-source", "show-ptx", "highlight-pointer",
                                        "colour-scheme" };

/* dconf cannot write without a session bus, as in a container or over ssh. */
static GSettingsBackend *
choose_backend (void)
{
  g_autofree char *bus = g_build_filename (g_get_user_runtime_dir (), "bus", NULL);
  if (g_getenv ("GSETTINGS_BACKEND") != NULL || g_getenv ("DBUS_SESSION_BUS_ADDRESS") != NULL ||
      g_file_test (bus, G_FILE_TEST_EXISTS))
    return g_settings_backend_get_default ();

  g_autofree char *path =
      g_build_filename (g_get_user_config_dir (), "glib-2.0", "settings", "keyfile", NULL);
  return g_keyfile_settings_backend_new (path, "/", NULL);
}

GSettings *
wg_autosave_open_settings (const char *schema_folder)
{
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchemaSource) own =
      g_settings_schema_source_new_from_directory (schema_folder, system, FALSE, NULL);
  GSettingsSchemaSource *source = own != NULL ? own : system;
  g_autoptr (GSettingsSchema) schema =
      source == NULL ? NULL : g_settings_schema_source_lookup (source, WG_APP_ID, TRUE);
  if (schema == NULL)
    return NULL;

  g_autoptr (GObject) backend = G_OBJECT (choose_backend ());
  return g_settings_new_full (schema, G_SETTINGS_BACKEND (backend), NULL);
}

static void
save_work (GSettings *settings, WgWindow *window)
{
  if (wg_document_get_setup (wg_window_get_document (window))->file == NULL)
    return;

  g_autoptr (GKeyFile) keys = g_key_file_new ();
  wg_window_capture (window, keys);
  g_key_file_remove_group (keys, "Window", NULL);

  g_autofree char *text = g_key_file_to_data (keys, NULL, NULL);
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "warpglass", NULL);
  g_autofree char *path = g_build_filename (folder, "work.ini", NULL);
  g_autoptr (GError) error = NULL;
  g_mkdir_with_parents (folder, S_IRWXU);
  if (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, S_IRUSR | S_IWUSR, &error))
    g_settings_set_string (settings, "work-file", path);
  else
    g_printerr (_ ("warpglass: the window will not come back as it was: %s\n"), error->message);
}

/* This waits for the window to leave the screen, because a request to close can still be refused. Its panels
 * still exist at this point. */
static void
on_unmap (WgWindow *window, GSettings *settings)
{
  int32_t width;
  int32_t height;
  g_action_group_change_action_state (G_ACTION_GROUP (window), "present", g_variant_new_boolean (FALSE));
  gtk_window_get_default_size (GTK_WINDOW (window), &width, &height);

  g_settings_delay (settings);
  g_settings_set (settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (settings, "maximised", gtk_window_is_maximized (GTK_WINDOW (window)));
  for (size_t i = 0; i < G_N_ELEMENTS (switches); i++) {
    g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (window), switches[i]);
    g_settings_set_value (settings, switches[i], state);
  }
  save_work (settings, window);
  g_settings_apply (settings);
}

void
wg_autosave_watch (GSettings *settings, WgWindow *window)
{
  if (settings == NULL)
    return;

  int32_t width;
  int32_t height;
  g_settings_get (settings, "window-size", "(ii)", &width, &height);
  if (width > 0 && height > 0)
    gtk_window_set_default_size (GTK_WINDOW (window), MIN (width, INT16_MAX), MIN (height, INT16_MAX));
  if (g_settings_get_boolean (settings, "maximised"))
    gtk_window_maximize (GTK_WINDOW (window));

  for (size_t i = 0; i < G_N_ELEMENTS (switches); i++) {
    g_autoptr (GVariant) state = g_settings_get_value (settings, switches[i]);
    g_action_group_change_action_state (G_ACTION_GROUP (window), switches[i], state);
  }
  wg_remote_dialog_use_settings (GTK_WINDOW (window), settings);
  g_signal_connect_object (window, "unmap", G_CALLBACK (on_unmap), settings, 0);
}

gboolean
wg_autosave_resume (GSettings *settings, WgWindow *window)
{
  g_autofree char *path = settings == NULL ? NULL : g_settings_get_string (settings, "work-file");
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  if (path == NULL || !g_key_file_load_from_file (keys, path, G_KEY_FILE_NONE, NULL))
    return FALSE;

  g_autoptr (GFile) file = wg_key_file_get_file (keys, WG_WINDOW_WORK_GROUP, NULL);
  if (file == NULL)
    return FALSE;

  if (!g_key_file_has_key (keys, WG_WINDOW_WORK_GROUP, "source", NULL) && !g_file_query_exists (file, NULL)) {
    g_autofree char *name = g_file_get_parse_name (file);
    wg_widget_announce (window, _ ("“%s” is no longer there"), name);
    return FALSE;
  }
  return wg_window_restore (window, keys, NULL);
}
