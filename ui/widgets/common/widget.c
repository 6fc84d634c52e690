/* Small things that many widgets do. */
#include "ui/widgets/common/widget.h"

void
wg_widget_announce (void *widget, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  gtk_widget_activate_action (widget, "win.announce", "s", text);
}

void
wg_widget_show_verdict (const WgVerdict *verdict, GtkImage *icon, GtkLabel *title)
{
  static const struct {
    const char *icon;
    const char *style;
  } looks[] = {
    [WG_VERDICT_PENDING] = { "content-loading-symbolic", "dim-label" },
    [WG_VERDICT_CLEAN] = { "object-select-symbolic", "success" },
    [WG_VERDICT_PARTLY_CHECKED] = { "dialog-question-symbolic", "warning" },
    [WG_VERDICT_MISTAKES] = { "dialog-error-symbolic", "error" },
    [WG_VERDICT_NOT_RUN] = { "action-unavailable-symbolic", "error" },
  };

  gtk_image_set_from_icon_name (icon, looks[verdict->kind].icon);
  gtk_widget_set_css_classes (GTK_WIDGET (icon), (const char *[]){ looks[verdict->kind].style, NULL });
  wg_widget_update_label (title, verdict->title);
}

void
wg_widget_set_css_class (GtkWidget *widget, const char *name, gboolean on)
{
  if (on)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}

void
wg_widget_follow_staleness (GtkWidget *widget, const WgRunStatus *status)
{
  wg_widget_set_css_class (widget, "outdated", status->outdated);
  wg_widget_set_css_class (widget, "faded", status->faded);
}

gboolean
wg_widget_activate_detailed (GtkWidget *widget, const char *detailed_action)
{
  g_autofree char *action = NULL;
  g_autoptr (GVariant) target = NULL;
  return g_action_parse_detailed_name (detailed_action, &action, &target, NULL) &&
         gtk_widget_activate_action_variant (widget, action, target);
}

/* GTK passes a resize up only as far as a widget that already waits for one. If that widget's parent has
 * forgotten it, it would wait for ever and never be drawn. So each is told by itself. */
static gboolean
lay_out_afresh (void *window)
{
  for (GtkWidget *widget = window; widget != NULL; widget = gtk_widget_get_parent (widget))
    gtk_widget_queue_resize (widget);
  return G_SOURCE_REMOVE;
}

static void
on_scrollbar_moved (GtkScrolledWindow *window)
{
  g_idle_add_full (G_PRIORITY_DEFAULT, lay_out_afresh, g_object_ref (window), g_object_unref);
}

void
wg_widget_guard_scrolling (GtkScrolledWindow *window)
{
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (window);
  g_signal_connect_object (scroll, "changed", G_CALLBACK (on_scrollbar_moved), window, G_CONNECT_SWAPPED);
  g_signal_connect_object (scroll, "value-changed", G_CALLBACK (on_scrollbar_moved), window,
                           G_CONNECT_SWAPPED);
}

void
wg_widget_move (GtkWidget *widget, AdwBin *place)
{
  g_autoptr (GtkWidget) kept = g_object_ref (widget);
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (focus != NULL && gtk_widget_is_ancestor (focus, widget))
    gtk_root_set_focus (root, NULL);
  adw_bin_set_child (ADW_BIN (gtk_widget_get_parent (widget)), NULL);
  adw_bin_set_child (place, kept);
}

void
wg_widget_clear_box (GtkBox *box)
{
  GtkWidget *child;
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, child);
}

void
wg_widget_update_label (GtkLabel *label, const char *text)
{
  if (!g_str_equal (gtk_label_get_text (label), text == NULL ? "" : text))
    gtk_label_set_text (label, text);
}

void
wg_widget_update_menu_button (GtkMenuButton *button, const char *label)
{
  if (g_strcmp0 (gtk_menu_button_get_label (button), label) != 0)
    gtk_menu_button_set_label (button, label);
}

void
wg_widget_append_menu_choice (GMenu *menu, const char *label, const char *action, const char *target)
{
  g_autoptr (GString) escaped = g_string_new (label);
  g_string_replace (escaped, "_", "__", 0);

  g_autoptr (GMenuItem) item = g_menu_item_new (escaped->str, NULL);
  g_menu_item_set_action_and_target (item, action, "s", target);
  g_menu_append_item (menu, item);
}

void
wg_widget_clear_list (GtkListBox *list)
{
  GtkListBoxRow *row;
  while ((row = gtk_list_box_get_row_at_index (list, 0)) != NULL)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

void
wg_widget_show_text (GtkLabel *label, const char *text)
{
  wg_widget_update_label (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && *text != '\0');
}
