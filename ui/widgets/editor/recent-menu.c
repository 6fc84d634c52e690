/* Lists our entries among the desktop's recent files. */
#include "ui/widgets/editor/recent-menu.h"

#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

#define MAX_RECENT_FILES 8

static int
compare_newest_first (const void *a, const void *b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

/* With its folder, since every exercise has a kernel.cu. */
static void
append_file (GMenu *menu, const char *uri)
{
  g_autofree char *path = g_filename_from_uri (uri, NULL, NULL);
  if (path == NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
    return;

  g_autofree char *folder_path = g_path_get_dirname (path);
  g_autofree char *folder = g_filename_display_basename (folder_path);
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *label = g_build_filename (folder, name, NULL);
  wg_widget_append_menu_choice (menu, label, "file.open", uri);
}

static void
fill_menu (GtkMenuButton *button, void *fixed_items)
{
  g_autoptr (GMenu) files = g_menu_new ();
  GList *items =
      g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_newest_first);
  for (GList *item = items; item != NULL; item = item->next)
    if (gtk_recent_info_has_application (item->data, WG_APP_ID) &&
        g_menu_model_get_n_items (G_MENU_MODEL (files)) < MAX_RECENT_FILES)
      append_file (files, gtk_recent_info_get_uri (item->data));
  g_list_free_full (items, (GDestroyNotify) gtk_recent_info_unref);

  g_autoptr (GMenu) menu = g_menu_new ();
  g_menu_append_section (menu, NULL, fixed_items);
  if (g_menu_model_get_n_items (G_MENU_MODEL (files)) > 0)
    g_menu_append_section (menu, _ ("Recent Files"), G_MENU_MODEL (files));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

void
wg_recent_menu_attach (GtkMenuButton *button, GMenuModel *menu)
{
  gtk_menu_button_set_create_popup_func (button, fill_menu, g_object_ref (menu), g_object_unref);
}
