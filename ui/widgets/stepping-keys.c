/* Decides whether a key such as the full stop steps, or goes to the text that has the focus. */
#include "ui/widgets/stepping-keys.h"

#include "ui/widgets/common/widget.h"
#include "ui/widgets/editor/code-view.h"
#include "ui/widgets/shortcuts.h"

#include <glib/gi18n.h>

typedef struct {
  GtkWindow *window;
  WgRunController *runs;
  gboolean has_explained;
} SteppingKeys;

/* Source that could not run has nothing to step through, and may lack just such a character. */
static gboolean
wants_characters (SteppingKeys *self, GtkTextView *text)
{
  return gtk_text_view_get_editable (text) &&
         (!WG_IS_CODE_VIEW (text) || wg_code_view_is_typing (WG_CODE_VIEW (text)) ||
          wg_run_controller_get_status (self->runs)->error != NULL);
}

/* With the focus left in the source, an arrow that is meant for another lane would begin an edit. */
static void
leave_source (SteppingKeys *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self->window), "win.focus-picture", NULL);
  if (!self->has_explained)
    wg_widget_announce (self->window, "%s", _ ("In Lanes this key steps, unless you have begun to edit"));
  self->has_explained = TRUE;
}

static gboolean
on_key_pressed (SteppingKeys *self, guint key, guint code G_GNUC_UNUSED, GdkModifierType modifiers)
{
  GtkWidget *focus = gtk_window_get_focus (self->window);
  const char *action = wg_shortcuts_find_character (key);
  if (action == NULL || (modifiers & gtk_accelerator_get_default_mod_mask () & ~GDK_SHIFT_MASK) != 0 ||
      !GTK_IS_TEXT_VIEW (focus) || wants_characters (self, GTK_TEXT_VIEW (focus)))
    return GDK_EVENT_PROPAGATE;

  if (gtk_text_view_get_editable (GTK_TEXT_VIEW (focus)))
    leave_source (self);
  wg_widget_activate_detailed (GTK_WIDGET (self->window), action);
  return GDK_EVENT_STOP;
}

void
wg_stepping_keys_attach (GtkWindow *window, WgRunController *runs)
{
  SteppingKeys *self = g_new (SteppingKeys, 1);
  GtkEventController *keys = gtk_event_controller_key_new ();
  *self = (SteppingKeys){ .window = window, .runs = runs };
  g_object_set_data_full (G_OBJECT (keys), "stepping-keys", self, g_free);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (window), keys);
}
