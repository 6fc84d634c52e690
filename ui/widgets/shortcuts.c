/* The window's keys. resources/ui/shortcuts.ui and docs/window.md tell people of them. */
#include "ui/widgets/shortcuts.h"

#include "ui/views/views.h"

#include <glib/gi18n.h>

/* A widget that has the focus sees each key first, so a comma can still be typed; stepping-keys.c has the
 * exceptions. Of two actions with one key, the first that is enabled gets it. */
static const struct {
  const char *keys;
  const char *action; /* with its target */
} shortcuts[] = {
  { "<Control>o", "win.open" },
  { "<Control><Shift>o", "win.open-folder" },
  { "<Control>n", "file.new" },
  { "<Control>s", "file.save" },
  { "<Control><Shift>s", "file.save-as" },
  { "<Control>f", "source.find" },
  { "<Control>r|<Control>Return", "launch.run" },
  { "Escape", "launch.stop" },
  { "Escape", "view.deselect" },
  { "F5|<Shift>F5", "win.present" },
  { "<Control>h", "win.highlight-pointer" },
  { "<Control>BackSpace", "launch.reset" },
  { "<Control>g", "launch.fit-grid" },
  /* F8 is the panes' own, for moving their handles. */
  { "F7", "view.next-finding" },
  { "<Control>l", "lesson.list" },
  { "<Control><Shift>l", "lesson.add-step" },
  { "F2", "lesson.put-back" },
  { "F3", "lesson.swap" },
  { "F4", "lesson.compare" },
  { "<Control>space", "play.toggle" },
  { "Page_Down", "win.next" },
  { "Page_Up", "win.previous" },
  { "period", "play.forward" },
  { "comma", "play.back" },
  { "greater", "play.over(1)" },
  { "less", "play.over(-1)" },
  { "<Control>u", "play.out" },
  { "bracketright", "play.continue(1)" },
  { "bracketleft", "play.continue(-1)" },
  { "<Control>b", "play.breakpoint" },
  { "<Control>i", "play.origin" },
  { "Home", "play.seek(0.0)" },
  { "End", "play.seek(1.0)" },
  { "<Control>plus|<Control>equal|<Control>KP_Add", "win.zoom-in" },
  { "<Control>minus|<Control>KP_Subtract", "win.zoom-out" },
  { "<Control>0", "win.zoom-fit" },
  { "F9", "win.show-sidebar" },
  { "<Shift>F9", "win.show-source" },
  { "<Control><Shift>p", "win.show-ptx" },
  { "<Control><Shift>c", "win.copy-image" },
  { "<Control>e", "win.export" },
  { "F1", "win.terms" },
  { "<Control>question", "win.shortcuts" },
  { "<Control>w|<Control>q", "window.close" },
};

/* GtkWindow keeps Space to itself, for the control that has the focus. */
static void
activate_focus_or_play (GtkWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (window);
  if (focus == NULL || !gtk_widget_activate (focus))
    gtk_widget_activate_action (GTK_WIDGET (window), "play.toggle", NULL);
}

/* @key is a single one, such as "<Control>o". */
static void
add_shortcut (GtkWidgetClass *class, const char *key, const char *detailed_action)
{
  g_autofree char *action = NULL;
  g_autoptr (GVariant) target = NULL;
  g_action_parse_detailed_name (detailed_action, &action, &target, NULL);

  g_autoptr (GtkShortcut) shortcut =
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (key), gtk_named_action_new (action));
  gtk_shortcut_set_arguments (shortcut, target);
  gtk_widget_class_add_shortcut (class, shortcut);
}

void
wg_shortcuts_install (GtkWidgetClass *class)
{
  GTK_WINDOW_CLASS (class)->activate_focus = activate_focus_or_play;
  for (size_t i = 0; i < G_N_ELEMENTS (shortcuts); i++) {
    g_auto (GStrv) keys = g_strsplit (shortcuts[i].keys, "|", -1);
    for (char **key = keys; *key != NULL; key++)
      add_shortcut (class, *key, shortcuts[i].action);
  }

  for (uint32_t page = 0; page < WG_MAX_PAGES; page++) {
    if (wg_views_page_name (page) == NULL)
      continue;

    g_autofree char *action = g_strconcat ("view.page::", wg_views_page_name (page), NULL);
    g_autofree char *with_control = g_strdup_printf ("<Control>%u", page + 1);
    g_autofree char *with_alt = g_strdup_printf ("<Alt>%u", page + 1);
    add_shortcut (class, with_control, action);
    add_shortcut (class, with_alt, action);
  }
}

const char *
wg_shortcuts_find_character (guint key)
{
  if (!g_unichar_isgraph (gdk_keyval_to_unicode (key)))
    return NULL;

  for (size_t i = 0; i < G_N_ELEMENTS (shortcuts); i++) {
    if (g_strcmp0 (shortcuts[i].keys, gdk_keyval_name (key)) == 0)
      return shortcuts[i].action;
  }
  return NULL;
}

/* One line for all the pages: their titles, and "Ctrl+1…5". */
static void
describe_pages (GObject *shortcut)
{
  g_autoptr (GString) titles = g_string_new (NULL);
  uint32_t last = 0;

  for (uint32_t page = 0; page < WG_MAX_PAGES; page++) {
    if (wg_views_page_name (page) == NULL)
      continue;
    g_string_append_printf (titles, page > 0 ? ", %s" : "%s",
                            page == WG_PAGE_TIMING ? _ ("Timing") : _ (wg_views_find (page)->title));
    last = page;
  }

  g_autofree char *keys = g_strdup_printf ("<Control>1...%u", last + 1);
  g_object_set (shortcut, "title", titles->str, "accelerator", keys, NULL);
}

/* GtkShortcutsWindow is deprecated from 4.18 on, but it is the only kind that every GTK 4 has. */
void
wg_shortcuts_show (GtkWindow *parent)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/org/warpglass/ui/shortcuts.ui");
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts"));

  describe_pages (gtk_builder_get_object (builder, "pages"));
  gtk_window_set_transient_for (window, parent);
  gtk_window_present (window);
}
