/* Everything that differs between GTK 4.8 with libadwaita 1.2 and their current releases. */
#include "ui/widgets/common/compat.h"

#include <glib/gi18n.h>

typedef struct {
  GWeakRef parent;
  WgFileChoice choice;
  WgFileChosenFunction chosen;
} Request;

/* Takes both. @file is NULL if the user cancelled. */
static void
answer_request (Request *request, GFile *file)
{
  g_autoptr (GtkWidget) parent = g_weak_ref_get (&request->parent);
  if (parent != NULL && file != NULL && gtk_widget_get_root (parent) != NULL)
    request->chosen (parent, file);

  g_clear_object (&file);
  g_weak_ref_clear (&request->parent);
  g_free (request);
}

#if GTK_CHECK_VERSION(4, 10, 0)

static void
on_dialog_done (GObject *source, GAsyncResult *result, void *user_data)
{
  Request *request = user_data;
  GtkFileDialog *dialog = GTK_FILE_DIALOG (source);

  if (request->choice == WG_CHOOSE_FILE_TO_OPEN)
    answer_request (request, gtk_file_dialog_open_finish (dialog, result, NULL));
  else if (request->choice == WG_CHOOSE_FOLDER)
    answer_request (request, gtk_file_dialog_select_folder_finish (dialog, result, NULL));
  else
    answer_request (request, gtk_file_dialog_save_finish (dialog, result, NULL));
}

static void
show_chooser (GtkWindow *window, const char *title, const char *name, GtkFileFilter *filter, Request *request)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();
  gtk_file_dialog_set_title (dialog, title);
  gtk_file_dialog_set_initial_name (dialog, name);
  gtk_file_dialog_set_default_filter (dialog, filter);

  if (request->choice == WG_CHOOSE_FILE_TO_OPEN)
    gtk_file_dialog_open (dialog, window, NULL, on_dialog_done, request);
  else if (request->choice == WG_CHOOSE_FOLDER)
    gtk_file_dialog_select_folder (dialog, window, NULL, on_dialog_done, request);
  else
    gtk_file_dialog_save (dialog, window, NULL, on_dialog_done, request);
}

#else

static void
on_chooser_response (GtkNativeDialog *dialog, int response, Request *request)
{
  gboolean accepted = response == GTK_RESPONSE_ACCEPT;
  answer_request (request, accepted ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (dialog)) : NULL);
  g_object_unref (dialog);
}

static void
show_chooser (GtkWindow *window, const char *title, const char *name, GtkFileFilter *filter, Request *request)
{
  static const GtkFileChooserAction actions[] = {
    [WG_CHOOSE_FILE_TO_OPEN] = GTK_FILE_CHOOSER_ACTION_OPEN,
    [WG_CHOOSE_FILE_TO_SAVE] = GTK_FILE_CHOOSER_ACTION_SAVE,
    [WG_CHOOSE_FOLDER] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
  };
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new (title, window, actions[request->choice], NULL, NULL);
  if (name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), name);
  if (filter != NULL)
    gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (dialog), filter);

  g_signal_connect (dialog, "response", G_CALLBACK (on_chooser_response), request);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

#endif

void
wg_compat_choose_file (GtkWidget *parent, WgFileChoice choice, const char *title, const char *name,
                       GtkFileFilter *filter, WgFileChosenFunction chosen)
{
  Request *request = g_new0 (Request, 1);
  g_weak_ref_init (&request->parent, parent);
  request->choice = choice;
  request->chosen = chosen;

  show_chooser (GTK_WINDOW (gtk_widget_get_root (parent)), title, name, filter, request);
}

GtkFileFilter *
wg_compat_new_file_filter (const char *name, const char *const *suffixes)
{
  GtkFileFilter *filter = gtk_file_filter_new ();
  gtk_file_filter_set_name (filter, name);
  for (const char *const *suffix = suffixes; *suffix != NULL; suffix++)
    gtk_file_filter_add_suffix (filter, *suffix);
  return filter;
}

#if ADW_CHECK_VERSION(1, 5, 0)

static void *
show_question (GtkWidget *parent, const char *heading, const char *body, const WgAnswer *answers)
{
  AdwDialog *dialog = adw_alert_dialog_new (heading, body);
  for (; answers->id != NULL; answers++) {
    adw_alert_dialog_add_response (ADW_ALERT_DIALOG (dialog), answers->id, answers->label);
    adw_alert_dialog_set_response_appearance (ADW_ALERT_DIALOG (dialog), answers->id, answers->appearance);
  }
  adw_dialog_present (dialog, parent);
  return dialog;
}

#else

/* An answer may close the parent, which the dialog would touch again as it goes. */
static void
leave_parent (GtkWindow *dialog)
{
  gtk_window_set_transient_for (dialog, NULL);
}

static void *
show_question (GtkWidget *parent, const char *heading, const char *body, const WgAnswer *answers)
{
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (parent)), heading, body);
  for (; answers->id != NULL; answers++) {
    adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), answers->id, answers->label);
    adw_message_dialog_set_response_appearance (ADW_MESSAGE_DIALOG (dialog), answers->id,
                                                answers->appearance);
  }
  g_signal_connect (dialog, "response", G_CALLBACK (leave_parent), NULL);
  gtk_window_present (GTK_WINDOW (dialog));
  return dialog;
}

#endif

void
wg_compat_ask (GtkWidget *parent, const char *heading, const char *body, const WgAnswer *answers,
               void (*answered) (void *parent, const char *id))
{
  const char *usual = answers[0].id;
  for (const WgAnswer *answer = answers; answer->id != NULL; answer++) {
    if (answer->appearance == ADW_RESPONSE_SUGGESTED)
      usual = answer->id;
  }

  void *dialog = show_question (parent, heading, body, answers);
  g_object_set (dialog, "close-response", answers[0].id, "default-response", usual, NULL);
  g_signal_connect_object (dialog, "response", G_CALLBACK (answered), parent, G_CONNECT_SWAPPED);
}

void
wg_compat_show_about (GtkWindow *parent)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  AdwDialog *about = adw_about_dialog_new ();
#else
  GtkWidget *about = adw_about_window_new ();
#endif
  g_object_set (about, "application-name", "Warpglass", "application-icon", WG_APP_ID, "version", WG_VERSION,
                "comments", _ ("See what a CUDA kernel does, on a GPU or without one."), "license-type",
                GTK_LICENSE_MIT_X11, NULL);
#if ADW_CHECK_VERSION(1, 5, 0)
  adw_dialog_present (about, GTK_WIDGET (parent));
#else
  gtk_window_set_transient_for (GTK_WINDOW (about), parent);
  gtk_window_present (GTK_WINDOW (about));
#endif
}

void
wg_compat_add_style (GdkDisplay *display, GtkCssProvider *style)
{
  gtk_style_context_add_provider_for_display (display, GTK_STYLE_PROVIDER (style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

GdkRGBA
wg_compat_get_colour (GtkWidget *widget)
{
  GdkRGBA colour;
#if GTK_CHECK_VERSION(4, 10, 0)
  gtk_widget_get_color (widget, &colour);
#else
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &colour);
#endif
  return colour;
}
