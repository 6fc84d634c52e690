/* Keeps a location for each linked line, and follows the pointer and the keys over them. */
#include "ui/widgets/program/output-links.h"

#define LINKS_KEY "wg-links"

/* From a line's number to its interned WgLocation. */
static GHashTable *
get_links (GtkTextView *view)
{
  return g_object_get_data (G_OBJECT (view), LINKS_KEY);
}

static const WgLocation *
find_link (GtkTextView *view, const GtkTextIter *iter)
{
  return g_hash_table_lookup (get_links (view), GINT_TO_POINTER (gtk_text_iter_get_line (iter)));
}

static const WgLocation *
find_link_at (GtkTextView *view, double x, double y)
{
  int32_t buffer_x = 0;
  int32_t buffer_y = 0;
  GtkTextIter iter;
  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_WIDGET, (int32_t) x, (int32_t) y, &buffer_x,
                                         &buffer_y);
  return gtk_text_view_get_iter_at_location (view, &iter, buffer_x, buffer_y) ? find_link (view, &iter)
                                                                              : NULL;
}

static gboolean
follow (GtkTextView *view, const WgLocation *link)
{
  return link != NULL &&
         gtk_widget_activate_action (GTK_WIDGET (view), "source.go-to", "(su)", link->file, link->line);
}

static void
on_motion (GtkTextView *view, double x, double y)
{
  gtk_widget_set_cursor_from_name (GTK_WIDGET (view), find_link_at (view, x, y) != NULL ? "pointer" : "text");
}

static void
on_released (GtkTextView *view, int n_presses G_GNUC_UNUSED, double x, double y)
{
  if (!gtk_text_buffer_get_has_selection (gtk_text_view_get_buffer (view)))
    follow (view, find_link_at (view, x, y));
}

static gboolean
on_key_pressed (GtkTextView *view, guint key)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  return (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && follow (view, find_link (view, &cursor));
}

static void
add_controller (GtkTextView *view, void *controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, view);
  gtk_widget_add_controller (GTK_WIDGET (view), controller);
}

void
wg_output_links_attach (GtkTextView *view)
{
  g_object_set_data_full (G_OBJECT (view), LINKS_KEY, g_hash_table_new (NULL, NULL),
                          (GDestroyNotify) g_hash_table_unref);
  gtk_text_buffer_create_tag (gtk_text_view_get_buffer (view), "link", "underline", PANGO_UNDERLINE_SINGLE,
                              NULL);
  add_controller (view, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  add_controller (view, gtk_gesture_click_new (), "released", G_CALLBACK (on_released));
  add_controller (view, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key_pressed));
}

/* Only the words that name the place are underlined. They end at the first colon that a space follows. */
void
wg_output_links_add (GtkTextView *view, int32_t number, WgLocation location)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter start;
  if (location.line == 0 || !gtk_text_buffer_get_iter_at_line (buffer, &start, number))
    return;

  GtkTextIter line_end = start;
  GtkTextIter end = start;
  gtk_text_iter_forward_to_line_end (&line_end);
  if (!gtk_text_iter_forward_search (&start, ": ", 0, &end, NULL, &line_end))
    end = line_end;
  gtk_text_buffer_apply_tag_by_name (buffer, "link", &start, &end);
  g_hash_table_insert (get_links (view), GINT_TO_POINTER (number), (void *) wg_location_intern (location));
}

void
wg_output_links_clear (GtkTextView *view)
{
  g_hash_table_remove_all (get_links (view));
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (view), "", 0);
}
