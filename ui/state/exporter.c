/* Hands a copy of the view to a worker, to be saved or drawn. */
#include "ui/state/exporter.h"

#include "ui/base/task.h"
#include "ui/render/film.h"
#include "ui/render/scene-cairo.h"
#include "ui/render/video.h"
#include "ui/state/run-list.h"
#include "ui/web/lesson-page.h"
#include "ui/web/run-page.h"
#include "ui/web/web-page.h"

#include <gdk/gdk.h>

/* A larger picture is this layout enlarged, so that its text stays legible on a slide. */
#define LAYOUT_WIDTH 960.0
#define LAYOUT_HEIGHT 680.0
#define CLIPBOARD_WIDTH 1920
#define CLIPBOARD_HEIGHT 1360
#define PROGRESS_STEP 0.01

typedef struct {
  WgExport export;
  GFile *file; /* NULL for the clipboard */
  gboolean frames;
  WgFilm film;
  GPtrArray *reports; /* or NULL */
  WgLesson *lesson;   /* or NULL */

  GAsyncReadyCallback on_progress;
  void *user_data;
  GCancellable *cancellable; /* the worker's */
  double reported;
} ExportRequest;

static void
request_free (void *data)
{
  ExportRequest *request = data;
  wg_stage_unref (request->export.stage);
  g_clear_object (&request->file);
  g_clear_pointer (&request->reports, g_ptr_array_unref);
  g_clear_pointer (&request->lesson, wg_lesson_unref);
  g_free (request);
}

static GdkTexture *
draw_texture (const WgExport *export, GError **error)
{
  g_autoptr (WgScene) scene = wg_export_draw (export, NULL, error);
  cairo_surface_t *image = scene == NULL ? NULL : wg_scene_render_image (scene, export->scale, error);
  if (image == NULL)
    return NULL;

  int32_t height = cairo_image_surface_get_height (image);
  size_t stride = (size_t) cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * (size_t) height,
                                  (GDestroyNotify) cairo_surface_destroy, image);
  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT, pixels,
                                 stride);
}

static void
report_progress (double fraction, void *user_data)
{
  ExportRequest *request = user_data;
  if (request->on_progress == NULL || fraction < request->reported + PROGRESS_STEP)
    return;

  request->reported = fraction;
  wg_task_report (g_memdup2 (&fraction, sizeof fraction), g_free, request->cancellable, request->on_progress,
                  request->user_data);
}

static void
save_web_page (const ExportRequest *request, WgProgress progress, GError **error)
{
  /* As on screen, a lesson's claims that do not hold stop nothing. */
  g_autoptr (GString) complaints = g_string_new (NULL);
  g_autoptr (GBytes) page = request->lesson != NULL
                                ? wg_lesson_page_make (request->lesson, &request->export.viewport, complaints,
                                                       progress, request->cancellable, error)
                                : wg_run_page_make (&request->export, request->reports, FALSE, progress,
                                                    request->cancellable, error);

  if (page != NULL)
    wg_picture_write (page, request->file, error);
}

static void *
export_in_thread (void *input, GCancellable *cancellable, GError **error)
{
  ExportRequest *request = input;
  WgProgress progress = { report_progress, request };

  request->cancellable = cancellable;
  if (request->file == NULL)
    return draw_texture (&request->export, error);
  if (wg_web_page_recognise_file (request->file))
    save_web_page (request, progress, error);
  else if (request->frames || wg_video_recognise_file (request->file))
    wg_film_save (request->film, &request->export, request->file, progress, cancellable, error);
  else
    wg_export_save (&request->export, request->file, cancellable, error);
  return NULL;
}

void
wg_exporter_save_async (WgPlayback *playback, WgExporterOptions options, GFile *file,
                        GCancellable *cancellable, GAsyncReadyCallback callback, void *user_data)
{
  WgStage *stage = wg_playback_get_stage (playback);
  double scale = MAX (1, MIN (options.width / LAYOUT_WIDTH, options.height / LAYOUT_HEIGHT));
  WgViewport viewport = *wg_playback_get_viewport (playback);
  viewport.width = (float) (options.width / scale);
  viewport.height = (float) (options.height / scale);
  viewport.dark = options.dark;

  ExportRequest *request = g_new0 (ExportRequest, 1);
  request->export =
      (WgExport){ stage->run, wg_stage_ref (stage), *wg_playback_get_view (playback), viewport, scale };
  request->file = file == NULL ? NULL : g_object_ref (file);
  request->frames = options.frames;
  request->film = (WgFilm){ options.from, options.to };
  request->reports = options.reports == NULL ? NULL : wg_run_list_copy_reports (options.reports);
  request->lesson = options.lesson == NULL ? NULL : wg_lesson_ref (options.lesson);
  request->on_progress = options.on_progress;
  request->user_data = user_data;

  wg_task_start (export_in_thread, request, request_free, g_object_unref, cancellable, callback, user_data);
}

void
wg_exporter_draw_async (WgPlayback *playback, GAsyncReadyCallback callback, void *user_data)
{
  WgExporterOptions options = { CLIPBOARD_WIDTH, CLIPBOARD_HEIGHT,
                                wg_playback_get_viewport (playback)->dark };
  wg_exporter_save_async (playback, options, NULL, NULL, callback, user_data);
}
