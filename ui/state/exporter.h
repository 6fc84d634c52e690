/* Saves or draws what a playback shows now, on a worker. The playback must have a stage. Main thread only. */
#pragma once

#include "ui/lessons/lesson.h"
#include "ui/state/playback.h"

typedef struct {
  uint32_t width; /* in pixels */
  uint32_t height;
  gboolean dark;
  gboolean frames; /* a picture's name stands for the animation, as numbered files */
  double from;     /* the part of an animation, from 0 to 1 */
  double to;

  /* For a web page. Both may be NULL. */
  const GPtrArray *reports; /* of WgReport: the runs on its charts */
  WgLesson *lesson;         /* what the page is of, instead of the run */

  /* May be NULL. It gets the callback's data, and from wg_task_finish a double to free: the share that is
   * done. */
  GAsyncReadyCallback on_progress;
} WgExporterOptions;

/* The file's ending chooses the format. With wg_task_finish, @callback gets only an error, if there is one.
 */
void wg_exporter_save_async (WgPlayback *playback, WgExporterOptions options, GFile *file,
                             GCancellable *cancellable, GAsyncReadyCallback callback, void *user_data);
/* For the clipboard: @callback gets a GdkTexture. */
void wg_exporter_draw_async (WgPlayback *playback, GAsyncReadyCallback callback, void *user_data);
