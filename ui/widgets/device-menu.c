/* Lists the devices that can be simulated, and opens profiles that `warpglass calibrate` has made. */
#include "ui/widgets/device-menu.h"

#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

static gboolean
has_device (GMenuModel *devices, const char *id)
{
  for (int i = 0; i < g_menu_model_get_n_items (devices); i++) {
    g_autofree char *target = NULL;

    if (g_menu_model_get_item_attribute (devices, i, G_MENU_ATTRIBUTE_TARGET, "s", &target) &&
        g_str_equal (target, id))
      return TRUE;
  }
  return FALSE;
}

static void
on_document_changed (GMenu *devices, WgDocument *document)
{
  const WgDevice *profile = wg_document_get_setup (document)->profile;
  if (profile == NULL || has_device (G_MENU_MODEL (devices), profile->id))
    return;

  g_autofree char *file_name = g_filename_display_basename (profile->id);
  g_autofree char *label = g_strdup_printf ("%s (%s)", profile->name, file_name);
  wg_widget_append_menu_choice (devices, label, "launch.device", profile->id);
}

void
wg_device_menu_attach (GMenu *menu, WgDocument *document)
{
  g_autoptr (GMenu) devices = g_menu_new ();
  g_autoptr (GMenu) more = g_menu_new ();
  uint32_t count;
  const WgDevice *profiles = wg_device_list (&count);

  for (uint32_t i = 0; i < count; i++)
    wg_widget_append_menu_choice (devices, profiles[i].name, "launch.device", profiles[i].id);
  g_menu_append (more, _ ("_Open Profile…"), "win.open-profile");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (devices));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (more));
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), devices, G_CONNECT_SWAPPED);
}

void
wg_device_menu_open_profile (GtkWidget *widget, GFile *file)
{
  g_autofree char *path = g_file_get_path (file);
  g_autoptr (GError) error = NULL;

  /* The path becomes an action's target and a line of the kept work, which are both UTF-8. */
  if (path == NULL || !g_utf8_validate (path, -1, NULL)) {
    wg_widget_announce (widget, "%s", _ ("A profile must be a local file whose path is valid UTF-8"));
    return;
  }

  const WgDevice *profile = wg_device_find (path, &error);
  if (profile == NULL)
    wg_widget_announce (widget, "%s", error->message);
  else
    gtk_widget_activate_action (widget, "launch.device", "s", profile->id);
}
