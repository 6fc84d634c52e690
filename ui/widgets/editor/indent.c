/* Starts a new line with the indentation of the cursor's. */
#include "ui/widgets/editor/indent.h"

static void
start_line (GtkTextBuffer *buffer)
{
  GtkTextIter cursor;
  gtk_text_buffer_get_selection_bounds (buffer, &cursor, NULL);
  GtkTextIter start = cursor;
  gtk_text_iter_set_line_offset (&start, 0);
  g_autofree char *before = gtk_text_iter_get_slice (&start, &cursor);
  g_autofree char *text = g_strdup_printf ("\n%.*s", (int) strspn (before, " \t"), before);

  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete_selection (buffer, TRUE, TRUE);
  gtk_text_buffer_insert_interactive_at_cursor (buffer, text, -1, TRUE);
  gtk_text_buffer_end_user_action (buffer);
}

static gboolean
on_key_pressed (GtkEventController *keys, guint key, guint code G_GNUC_UNUSED, GdkModifierType modifiers)
{
  GtkTextView *view = GTK_TEXT_VIEW (gtk_event_controller_get_widget (keys));
  if ((key != GDK_KEY_Return && key != GDK_KEY_KP_Enter) ||
      (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;

  /* An input method takes Enter to end a word that it is composing. */
  if (gtk_text_view_im_context_filter_keypress (view, gtk_event_controller_get_current_event (keys)))
    return GDK_EVENT_STOP;

  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  start_line (buffer);
  gtk_text_view_scroll_mark_onscreen (view, gtk_text_buffer_get_insert (buffer));
  return GDK_EVENT_STOP;
}

void
wg_indent_attach (GtkTextView *view)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect (keys, "key-pressed", G_CALLBACK (on_key_pressed), NULL);
  gtk_widget_add_controller (GTK_WIDGET (view), keys);
}
