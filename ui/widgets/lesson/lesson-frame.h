/* The frame around the window's picture. In a lesson it sets the mended launch beside the picture, and covers
 * both while a question is open. Its "picture" property takes the widget that it frames. */
#pragma once

#include "ui/state/guide.h"
#include "ui/widgets/picture/canvas.h"

#define WG_TYPE_LESSON_FRAME (wg_lesson_frame_get_type ())
G_DECLARE_FINAL_TYPE (WgLessonFrame, wg_lesson_frame, WG, LESSON_FRAME, AdwBin)

/* @canvas is the one within the picture. */
void wg_lesson_frame_watch (WgLessonFrame *self, WgGuide *guide, WgDocument *document, WgCanvas *canvas);
/* The run controller of each launch; the mended one's is NULL until two pictures are first shown. The signal
 * "runs-changed" comes when either has changed. */
WgRunController *const *wg_lesson_frame_get_runs (WgLessonFrame *self);
