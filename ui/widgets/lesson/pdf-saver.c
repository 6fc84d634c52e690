/* Makes and writes a lesson's PDF on a worker. */
#include "ui/widgets/lesson/pdf-saver.h"

#include "ui/base/names.h"
#include "ui/base/task.h"
#include "ui/render/picture.h"
#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

typedef struct {
  WgLesson *lesson;
  WgHandoutKind kind;
  GFile *file;
} PdfRequest;

static void
request_free (void *data)
{
  g_autofree PdfRequest *request = data;

  wg_lesson_unref (request->lesson);
  g_object_unref (request->file);
}

/* Gives the news: that it is saved, and the first thing that is wrong with the lesson. */
static void *
save_in_thread (void *input, GCancellable *cancellable, GError **error)
{
  const PdfRequest *request = input;
  g_autoptr (GString) complaints = g_string_new (NULL);
  g_autoptr (GBytes) pdf =
      wg_handout_make (request->lesson, request->kind, &(WgViewport){ 0 }, complaints, cancellable, error);
  if (pdf == NULL || !wg_picture_write (pdf, request->file, error))
    return NULL;

  g_autofree char *name = wg_names_show_file (request->file);
  g_string_truncate (complaints, strcspn (complaints->str, "\n"));
  return complaints->len > 0 ? g_strdup_printf (_ ("Saved “%s”. %s"), name, complaints->str)
                             : g_strdup_printf (_ ("Saved “%s”"), name);
}

static void
on_saved (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *window)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *news = wg_task_finish (result, &error);

  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    wg_widget_announce (window, "%s", news != NULL ? news : error->message);
}

void
wg_pdf_saver_start (GtkWidget *window, WgLesson *lesson, WgHandoutKind kind, GFile *file,
                    GCancellable *cancellable)
{
  PdfRequest request = { wg_lesson_ref (lesson), kind, g_object_ref (file) };

  wg_widget_announce (window, "%s", _ ("Running every step for the PDF…"));
  wg_task_start (save_in_thread, g_memdup2 (&request, sizeof request), request_free, g_free, cancellable,
                 on_saved, window);
}
