/* Asks how the view is to be exported, and stays open until that is done or stopped. */
#include "ui/widgets/picture/export-dialog.h"

#include "gpu/base/file.h"
#include "ui/base/names.h"
#include "ui/base/task.h"
#include "ui/render/video.h"
#include "ui/state/exporter.h"
#include "ui/widgets/common/compat.h"
#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

typedef enum {
  CONTENT_PICTURE,
  CONTENT_VIDEO,
  CONTENT_FRAMES,
  CONTENT_RUN_PAGE,
  CONTENT_LESSON_PAGE,
} Content;

typedef struct {
  const char *title;
  const char *suffix;
  Content content;
} Format;

/* The last is listed only while a lesson is open. */
static const Format formats[] = {
  { N_ ("PNG image"), "png", CONTENT_PICTURE },
  { N_ ("SVG drawing"), "svg", CONTENT_PICTURE },
  { N_ ("PDF page"), "pdf", CONTENT_PICTURE },
  { N_ ("GIF animation"), "gif", CONTENT_VIDEO },
  { N_ ("MP4 video"), "mp4", CONTENT_VIDEO },
  { N_ ("WebM video"), "webm", CONTENT_VIDEO },
  { N_ ("Animation frames"), "png", CONTENT_FRAMES },
  { N_ ("Web page of the run"), "html", CONTENT_RUN_PAGE },
  { N_ ("Web page of the lesson"), "html", CONTENT_LESSON_PAGE },
};

struct _WgExportDialog {
  AdwWindow parent_instance;

  GtkWidget *choices;
  AdwComboRow *format;
  GtkStringList *format_titles;
  GtkWidget *width_row;
  GtkSpinButton *width;
  GtkSpinButton *height;
  GtkWidget *from_row;
  GtkSpinButton *from;
  GtkSpinButton *to;
  GtkSwitch *dark;
  GtkWidget *progress;
  GtkProgressBar *progress_bar;
  GtkLabel *failure;

  WgPlayback *playback;
  GPtrArray *reports;        /* or NULL */
  WgLesson *lesson;          /* or NULL */
  GCancellable *cancellable; /* NULL unless an export is under way */
  char *file_name;
};

G_DEFINE_FINAL_TYPE (WgExportDialog, wg_export_dialog, ADW_TYPE_WINDOW)

static const Format *
get_format (WgExportDialog *self)
{
  return &formats[adw_combo_row_get_selected (self->format)];
}

static WgExporterOptions
read_options (WgExportDialog *self)
{
  Content content = get_format (self)->content;

  return (WgExporterOptions){
    .width = (uint32_t) gtk_spin_button_get_value_as_int (self->width),
    .height = (uint32_t) gtk_spin_button_get_value_as_int (self->height),
    .dark = gtk_switch_get_active (self->dark),
    .frames = content == CONTENT_FRAMES,
    .from = gtk_spin_button_get_value (self->from) / 100,
    .to = gtk_spin_button_get_value (self->to) / 100,
    .reports = self->reports,
    .lesson = content == CONTENT_LESSON_PAGE ? self->lesson : NULL,
  };
}

/* It also says what stands in the way of the export, before the user has chosen a file for it, and returns
 * whether the way is clear. */
static gboolean
update (WgExportDialog *self)
{
  Content content = get_format (self)->content;
  WgExporterOptions options = read_options (self);
  gboolean busy = self->cancellable != NULL;
  gboolean moves = content == CONTENT_VIDEO || content == CONTENT_FRAMES;
  g_autoptr (GError) error = NULL;
  const char *obstacle = NULL;

  if (content == CONTENT_VIDEO && !wg_video_check (options.width, options.height, &error))
    obstacle = error->message;
  else if (moves && options.from >= options.to)
    obstacle = _ ("The start must come before the end.");

  gtk_widget_set_visible (self->width_row, moves || content == CONTENT_PICTURE);
  gtk_widget_set_visible (self->from_row, moves);
  gtk_widget_set_sensitive (self->choices, !busy);
  gtk_widget_set_visible (self->progress, busy);
  wg_widget_show_text (self->failure, obstacle);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "export.choose", !busy && obstacle == NULL);
  return obstacle == NULL;
}

static void
on_stop (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  WgExportDialog *self = WG_EXPORT_DIALOG (widget);

  wg_task_cancel (&self->cancellable);
  update (self);
}

static void
on_progress (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autofree double *fraction = wg_task_finish (result, NULL);

  if (fraction != NULL)
    gtk_progress_bar_set_fraction (WG_EXPORT_DIALOG (user_data)->progress_bar, *fraction);
}

static void
on_saved (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (GError) error = NULL;
  wg_task_finish (result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  WgExportDialog *self = user_data;
  wg_task_cancel (&self->cancellable);
  if (error != NULL) {
    update (self);
    wg_widget_show_text (self->failure, error->message);
    return;
  }

  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (self));
  if (get_format (self)->content == CONTENT_FRAMES)
    wg_widget_announce (parent, _ ("Exported the frames, numbered after “%s”"), self->file_name);
  else
    wg_widget_announce (parent, _ ("Exported “%s”"), self->file_name);
  gtk_window_close (GTK_WINDOW (self));
}

void
wg_export_dialog_save (WgExportDialog *self, GFile *file)
{
  WgExporterOptions options = read_options (self);

  g_free (self->file_name);
  self->file_name = wg_names_show_file (file);
  self->cancellable = g_cancellable_new ();
  gtk_progress_bar_set_fraction (self->progress_bar, 0);
  update (self);
  options.on_progress = on_progress;
  wg_exporter_save_async (self->playback, options, file, self->cancellable, on_saved, self);
}

static char *
suggest_stem (WgExportDialog *self)
{
  const char *kernel = wg_playback_get_stage (self->playback)->run->report->name;

  switch (get_format (self)->content) {
  case CONTENT_LESSON_PAGE:
    return wg_file_dup_stem (self->lesson->file);
  case CONTENT_RUN_PAGE:
    return g_strdup (kernel);
  default:
    return g_strconcat (kernel, "-", wg_views_page_name (wg_playback_get_page (self->playback)), NULL);
  }
}

static void
on_file_chosen (GtkWidget *dialog, GFile *file)
{
  wg_export_dialog_save (WG_EXPORT_DIALOG (dialog), file);
}

static void
on_choose (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  WgExportDialog *self = WG_EXPORT_DIALOG (widget);
  g_autofree char *stem = suggest_stem (self);
  g_autofree char *name = g_strconcat (stem, ".", get_format (self)->suffix, NULL);

  gtk_spin_button_update (self->width);
  gtk_spin_button_update (self->height);
  gtk_spin_button_update (self->from);
  gtk_spin_button_update (self->to);
  if (update (self))
    wg_compat_choose_file (widget, WG_CHOOSE_FILE_TO_SAVE, _ ("Export"), name, NULL, on_file_chosen);
}

static void
wg_export_dialog_unmap (GtkWidget *widget)
{
  wg_task_cancel (&WG_EXPORT_DIALOG (widget)->cancellable);
  GTK_WIDGET_CLASS (wg_export_dialog_parent_class)->unmap (widget);
}

static void
wg_export_dialog_finalize (GObject *object)
{
  WgExportDialog *self = WG_EXPORT_DIALOG (object);
  g_object_unref (self->playback);
  g_clear_pointer (&self->reports, g_ptr_array_unref);
  g_clear_pointer (&self->lesson, wg_lesson_unref);
  g_free (self->file_name);
  G_OBJECT_CLASS (wg_export_dialog_parent_class)->finalize (object);
}

static void
wg_export_dialog_class_init (WgExportDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->finalize = wg_export_dialog_finalize;
  widget_class->unmap = wg_export_dialog_unmap;

  gtk_widget_class_install_action (widget_class, "export.choose", NULL, on_choose);
  gtk_widget_class_install_action (widget_class, "export.stop", NULL, on_stop);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, choices);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, format);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, format_titles);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, width_row);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, width);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, height);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, from_row);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, from);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, to);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, dark);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, WgExportDialog, failure);
}

static void
wg_export_dialog_init (WgExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (size_t i = 0; formats[i].content != CONTENT_LESSON_PAGE; i++)
    gtk_string_list_append (self->format_titles, _ (formats[i].title));

  GtkSpinButton *numbers[] = { self->width, self->height, self->from, self->to };
  for (size_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    g_signal_connect_object (numbers[i], "value-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->format, "notify::selected", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

WgExportDialog *
wg_export_dialog_new (GtkWindow *parent, WgPlayback *playback)
{
  WgExportDialog *self = g_object_new (WG_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);
  self->playback = g_object_ref (playback);
  gtk_switch_set_active (self->dark, wg_playback_get_viewport (playback)->dark);
  return self;
}

void
wg_export_dialog_offer (WgExportDialog *self, GPtrArray *reports, WgLesson *lesson)
{
  self->reports = g_ptr_array_ref (reports);
  if (lesson == NULL)
    return;

  self->lesson = wg_lesson_ref (lesson);
  gtk_string_list_append (self->format_titles, _ (formats[G_N_ELEMENTS (formats) - 1].title));
}
