/* Decides whether Space plays, or goes to the widget that has the focus. */
#include "ui/widgets/space-key.h"

typedef struct {
  AdwApplicationWindow *window;
  gboolean is_navigating; /* the keyboard has moved the focus, and nothing but Space has come since */
} SpaceKey;

/* A newer libadwaita puts dialogs inside the window, beside its content. */
static gboolean
is_in_menu_or_dialog (SpaceKey *self, GtkWidget *focus)
{
  return focus != NULL && gtk_widget_get_mapped (focus) &&
         (gtk_widget_get_native (focus) != GTK_NATIVE (self->window) ||
          !gtk_widget_is_ancestor (focus, adw_application_window_get_content (self->window)));
}

static gboolean
wants_space (SpaceKey *self, GtkWidget *focus)
{
  if (is_in_menu_or_dialog (self, focus))
    return TRUE;
  if (GTK_IS_TEXT_VIEW (focus))
    return gtk_text_view_get_editable (GTK_TEXT_VIEW (focus));
  return GTK_IS_EDITABLE (focus) || self->is_navigating;
}

static gboolean
moves_focus (guint key)
{
  return key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab || key == GDK_KEY_Left || key == GDK_KEY_Right ||
         key == GDK_KEY_Up || key == GDK_KEY_Down;
}

static gboolean
on_event (SpaceKey *self, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);
  if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN)
    self->is_navigating = FALSE;
  if (type != GDK_KEY_PRESS || gdk_key_event_is_modifier (event))
    return GDK_EVENT_PROPAGATE;

  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self->window));
  guint key = gdk_key_event_get_keyval (event);
  if (key != GDK_KEY_space) {
    self->is_navigating = moves_focus (key) && !is_in_menu_or_dialog (self, focus);
    return GDK_EVENT_PROPAGATE;
  }

  if ((gdk_event_get_modifier_state (event) & gtk_accelerator_get_default_mod_mask ()) != 0 ||
      wants_space (self, focus))
    return GDK_EVENT_PROPAGATE;
  gtk_widget_activate_action (GTK_WIDGET (self->window), "play.toggle", NULL);
  return GDK_EVENT_STOP;
}

static void
on_focus_moved (GtkEventController *events)
{
  SpaceKey *self = g_object_get_data (G_OBJECT (events), "space-key");
  GtkWindow *window = GTK_WINDOW (self->window);
  if (!gtk_window_is_active (window) || is_in_menu_or_dialog (self, gtk_window_get_focus (window)))
    self->is_navigating = FALSE;
}

void
wg_space_key_attach (AdwApplicationWindow *window)
{
  SpaceKey *self = g_new0 (SpaceKey, 1);
  GtkEventController *events = gtk_event_controller_legacy_new ();
  self->window = window;
  g_object_set_data_full (G_OBJECT (events), "space-key", self, g_free);

  gtk_event_controller_set_propagation_phase (events, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (events, "event", G_CALLBACK (on_event), self);
  g_signal_connect_object (window, "notify::focus-widget", G_CALLBACK (on_focus_moved), events,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (window, "notify::is-active", G_CALLBACK (on_focus_moved), events,
                           G_CONNECT_SWAPPED);
  gtk_widget_add_controller (GTK_WIDGET (window), events);
}
