/* Copies and saves a scene as a picture. */
#include "ui/widgets/common/slide.h"

#include "ui/base/task.h"
#include "ui/charts/chart-file.h"
#include "ui/render/picture.h"
#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

typedef struct {
  WgScene *scene;
  GFile *file;
} SaveRequest;

void
wg_slide_copy (GtkWidget *widget, const WgScene *scene)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) image = wg_picture_encode (scene, WG_SLIDE_SCALE, WG_PICTURE_PNG, &error);
  if (image == NULL) {
    wg_widget_announce (widget, "%s", error->message);
    return;
  }

  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_for_bytes ("image/png", image);
  gdk_clipboard_set_content (gtk_widget_get_clipboard (widget), content);
  wg_widget_announce (widget, "%s", _ ("Image copied"));
}

static void
free_request (void *data)
{
  SaveRequest *request = data;
  wg_scene_free (request->scene);
  g_object_unref (request->file);
  g_free (request);
}

static void *
save_in_thread (void *input, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  const SaveRequest *request = input;
  WgPictureFormat format = WG_PICTURE_PNG;
  if (!wg_picture_format_of_file (request->file, &format, error))
    return NULL;

  g_autoptr (GBytes) picture = wg_picture_encode (request->scene, WG_SLIDE_SCALE, format, error);
  if (picture == NULL || !wg_picture_write (picture, request->file, error))
    return NULL;
  g_autofree char *path = g_file_get_parse_name (request->file);
  return g_path_get_basename (path);
}

void
wg_slide_on_saved (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *widget)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = wg_task_finish (result, &error);

  if (name != NULL)
    wg_widget_announce (widget, _ ("Saved “%s”"), name);
  else
    wg_widget_announce (widget, "%s", error->message);
  g_object_unref (widget);
}

void
wg_slide_save (GtkWidget *widget, WgScene *scene, GFile *file)
{
  SaveRequest *request = g_new (SaveRequest, 1);
  *request = (SaveRequest){ scene, g_object_ref (file) };
  wg_task_start (save_in_thread, request, free_request, g_free, NULL, wg_slide_on_saved,
                 g_object_ref (widget));
}
