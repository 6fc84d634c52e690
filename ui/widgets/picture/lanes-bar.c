/* Buttons for stepping, the boxes that go to any thread, the ways on from an origin, and the debugger's news.
 */
#include "ui/widgets/picture/lanes-bar.h"

#include "ui/state/debugger.h"
#include "ui/widgets/common/compat.h"

#include <glib/gi18n.h>

#define MAX_EARLIER_BUTTONS 4

struct _WgLanesBar {
  WgPanel parent_instance;

  GtkWidget *controls;
  GtkWidget *origin;
  GtkEditable *block;
  GtkEditable *thread;
  GtkLabel *news;
  GtkWidget *leads;
  GtkMenuButton *expected;
  GtkWidget *earlier_title;
  GtkBox *earlier;

  WgStop shown;   /* in the two boxes */
  GArray *rows;   /* of WgOriginRow: the origin that the buttons in `earlier` are of; or NULL */
  char *compared; /* the name of the buffer that a file is being chosen for */
};

G_DEFINE_FINAL_TYPE (WgLanesBar, wg_lanes_bar, WG_TYPE_PANEL)

/* "3" or "3,1". A single number may also count through all the axes. */
static gboolean
read_index (GtkEditable *box, WgDim3 size, uint64_t *number)
{
  g_auto (GStrv) parts = g_strsplit (gtk_editable_get_text (box), ",", 4);
  guint count = g_strv_length (parts);
  const uint64_t limits[] = { count == 1 ? wg_dim3_volume (size) : size.x, size.y, size.z };
  guint64 index[3] = { 0 };
  gboolean is_valid = count >= 1 && count <= 3;

  for (guint i = 0; is_valid && i < count; i++)
    is_valid = g_ascii_string_to_unsigned (g_strstrip (parts[i]), 10, 0, limits[i] - 1, &index[i], NULL);
  *number = wg_dim3_flatten ((WgDim3){ index[0], index[1], index[2] }, size);
  if (!is_valid)
    gtk_widget_add_css_class (GTK_WIDGET (box), "error");
  return is_valid;
}

static void
show_index (GtkEditable *box, uint64_t number, WgDim3 size)
{
  g_autofree char *text = wg_dim3_format_index (number, size);
  g_autofree char *last = wg_dim3_format_index (wg_dim3_volume (size) - 1, size);
  g_autofree char *range = g_strdup_printf (_ ("Type an index from 0 up to %s, and press Enter"), last);

  gtk_editable_set_text (box, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (box), range);
  gtk_widget_remove_css_class (GTK_WIDGET (box), "error");
}

static void
on_activate (WgLanesBar *self)
{
  const WgStage *stage = wg_playback_get_stage (wg_panel_get_playback (self));
  uint64_t block = 0, thread = 0;

  if (stage == NULL || stage->run->maps == NULL ||
      !read_index (self->block, stage->run->report->grid, &block) ||
      !read_index (self->thread, stage->run->report->block, &thread))
    return;
  self->shown.block = WG_NO_BLOCK;
  gtk_widget_activate_action (GTK_WIDGET (self), "play.thread", "(tu)", (guint64) block, (uint32_t) thread);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-picture", NULL);
}

static void
on_expected_chosen (GtkWidget *widget, GFile *file)
{
  WgPlayback *playback = wg_panel_get_playback (widget);
  const WgLaunch *launch = wg_playback_get_stage (playback)->run->launch;

  wg_debugger_compare (wg_debugger_get (playback),
                       wg_launch_find_buffer (launch, WG_LANES_BAR (widget)->compared), file);
}

static void
on_compare (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *buffer)
{
  WgLanesBar *self = WG_LANES_BAR (widget);

  g_free (self->compared);
  self->compared = g_variant_dup_string (buffer, NULL);
  g_autofree char *title = g_strdup_printf (_ ("Choose What %s Should Hold"), self->compared);
  wg_compat_choose_file (widget, WG_CHOOSE_FILE_TO_OPEN, title, NULL, NULL, on_expected_chosen);
}

static void
list_buffers (WgLanesBar *self, const WgLaunch *launch)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    const char *name = launch->arrays[i].array.name;
    g_autoptr (GString) label = g_string_new (NULL);
    g_string_printf (label, "%s…", name);
    /* A single underscore would mark a mnemonic. */
    g_string_replace (label, "_", "__", 0);
    g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
    g_menu_item_set_action_and_target (item, "lanes.compare", "s", name);
    g_menu_append_item (menu, item);
  }
  gtk_menu_button_set_menu_model (self->expected, launch->n_buffers > 0 ? G_MENU_MODEL (menu) : NULL);
}

static void
on_follow (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *row)
{
  const GArray *rows = WG_LANES_BAR (widget)->rows;

  if (rows != NULL && g_variant_get_uint32 (row) < rows->len)
    wg_debugger_follow (wg_debugger_get (wg_panel_get_playback (widget)),
                        &g_array_index (rows, WgOriginRow, g_variant_get_uint32 (row)));
}

static GtkWidget *
new_earlier_button (const WgOriginRow *row, uint32_t index)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", row->text, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", label, "valign", GTK_ALIGN_CENTER, "tooltip-text",
                    _ ("Go to the launch, the line and the thread that left this value"), NULL);

  gtk_widget_set_css_classes (button, (const char *[]){ "flat", "lead", NULL });
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", index);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "lanes.follow");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, row->text, -1);
  return button;
}

static gboolean
is_repeated (const GArray *rows, guint index)
{
  for (guint i = 0; i < index; i++) {
    if (g_array_index (rows, WgOriginRow, i).address == g_array_index (rows, WgOriginRow, index).address)
      return TRUE;
  }
  return FALSE;
}

/* A button for each of the first values in @rows that an earlier launch may have left. */
static void
list_earlier (WgLanesBar *self, GArray *rows)
{
  WgDebugger *debugger = wg_debugger_get (wg_panel_get_playback (self));
  uint32_t count = 0;
  if (rows == self->rows)
    return;

  g_clear_pointer (&self->rows, g_array_unref);
  self->rows = rows != NULL ? g_array_ref (rows) : NULL;
  for (GtkWidget *old; (old = gtk_widget_get_first_child (GTK_WIDGET (self->earlier))) != NULL;)
    gtk_box_remove (self->earlier, old);
  for (guint i = 0; rows != NULL && i < rows->len && count < MAX_EARLIER_BUTTONS; i++) {
    const WgOriginRow *row = &g_array_index (rows, WgOriginRow, i);
    if (!is_repeated (rows, i) && wg_debugger_may_follow (debugger, row)) {
      gtk_box_append (self->earlier, new_earlier_button (row, i));
      count++;
    }
  }
  gtk_widget_set_visible (self->earlier_title, count > 0);
}

static void
wg_lanes_bar_playback_changed (WgPanel *panel, WgPlayback *playback)
{
  WgLanesBar *self = WG_LANES_BAR (panel);
  const WgStage *stage = wg_playback_get_stage (playback);
  const WgViewState *view = wg_playback_get_view (playback);
  gboolean has_run = stage != NULL && stage->run->maps != NULL;
  WgStop place = { wg_view_state_focus_block (view),
                   view->selection.thread != WG_NO_THREAD ? view->selection.thread : 0 };

  gtk_widget_set_visible (self->controls, has_run && view->view == &wg_lanes_view);
  gtk_widget_set_visible (self->origin,
                          has_run && (view->view == &wg_lanes_view || view->selection.array != WG_NO_ARRAY));
  gtk_widget_set_visible (self->leads,
                          has_run && view->view == &wg_lanes_view && wg_lanes_options (view)->shows_origin);
  list_earlier (self, has_run ? wg_lanes_view_get_origin (stage, view) : NULL);
  if (!has_run || view->view != &wg_lanes_view ||
      (place.block == self->shown.block && place.thread == self->shown.thread))
    return;

  self->shown = place;
  show_index (self->block, place.block, stage->run->report->grid);
  show_index (self->thread, place.thread, stage->run->report->block);
}

static void
wg_lanes_bar_run_shown (WgPanel *panel, WgPlayback *playback)
{
  const WgStage *stage = wg_playback_get_stage (playback);

  if (stage != NULL)
    list_buffers (WG_LANES_BAR (panel), stage->run->launch);
  WG_LANES_BAR (panel)->shown.block = WG_NO_BLOCK;
  wg_lanes_bar_playback_changed (panel, playback);
}

static void
show_news (WgLanesBar *self, WgDebugger *debugger)
{
  const char *news = wg_debugger_get_news (debugger);

  gtk_label_set_text (self->news, news != NULL ? news : "");
  gtk_widget_set_visible (GTK_WIDGET (self->news), news != NULL);
}

static void
wg_lanes_bar_constructed (GObject *object)
{
  G_OBJECT_CLASS (wg_lanes_bar_parent_class)->constructed (object);
  g_signal_connect_object (wg_debugger_get (wg_panel_get_playback (object)), "changed",
                           G_CALLBACK (show_news), object, G_CONNECT_SWAPPED);
}

static void
wg_lanes_bar_finalize (GObject *object)
{
  g_clear_pointer (&WG_LANES_BAR (object)->rows, g_array_unref);
  g_free (WG_LANES_BAR (object)->compared);
  G_OBJECT_CLASS (wg_lanes_bar_parent_class)->finalize (object);
}

static void
wg_lanes_bar_class_init (WgLanesBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->constructed = wg_lanes_bar_constructed;
  G_OBJECT_CLASS (class)->finalize = wg_lanes_bar_finalize;
  WG_PANEL_CLASS (class)->playback_changed = wg_lanes_bar_playback_changed;
  WG_PANEL_CLASS (class)->run_shown = wg_lanes_bar_run_shown;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/lanes-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, controls);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, origin);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, block);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, thread);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, news);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, leads);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, expected);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, earlier_title);
  gtk_widget_class_bind_template_child (widget_class, WgLanesBar, earlier);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_install_action (widget_class, "lanes.compare", "s", on_compare);
  gtk_widget_class_install_action (widget_class, "lanes.follow", "u", on_follow);
}

static void
wg_lanes_bar_init (WgLanesBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
