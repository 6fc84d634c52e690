/* Small things that many widgets do. Like all of GTK, they are for the main thread only. */
#pragma once

#include "ui/state/verdict.h"

#include <adwaita.h>

/* Shows passing news as a toast in @widget's window. Plain text, never markup. */
void wg_widget_announce (void *widget, const char *format, ...) G_GNUC_PRINTF (2, 3);
void wg_widget_show_verdict (const WgVerdict *verdict, GtkImage *icon, GtkLabel *title);
void wg_widget_set_css_class (GtkWidget *widget, const char *name, gboolean on);
/* Marks a widget that shows something of the run while that is outdated, which in time fades it. */
void wg_widget_follow_staleness (GtkWidget *widget, const WgRunStatus *status);
/* Such as "launch.engine::sim". FALSE if there is no such action. */
gboolean wg_widget_activate_detailed (GtkWidget *widget, const char *detailed_action);
/* For a scrolled window that lies in a GtkPaned. When its scrollbar moves in the course of a layout, GTK 4.8
 * can lose track of what is yet to be laid out there, and then warns and stops following. */
void wg_widget_guard_scrolling (GtkScrolledWindow *window);
/* Moves @widget from the AdwBin that holds it to @place. If it has the focus, it loses that. */
void wg_widget_move (GtkWidget *widget, AdwBin *place);
/* These remove all the children. */
void wg_widget_clear_box (GtkBox *box);
void wg_widget_clear_list (GtkListBox *list);
/* Unlike GTK's own setters, these lay nothing out again if the text is the same. */
void wg_widget_update_label (GtkLabel *label, const char *text);
void wg_widget_update_menu_button (GtkMenuButton *button, const char *label);
/* Hides the label if @text is NULL or empty. */
void wg_widget_show_text (GtkLabel *label, const char *text);
/* Makes a menu item whose label is plain text, and whose action takes a string. */
void wg_widget_append_menu_choice (GMenu *menu, const char *label, const char *action, const char *target);
