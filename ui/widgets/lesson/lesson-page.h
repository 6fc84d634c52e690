/* Takes the place of the window's pages where a lesson needs that: for a step of text alone, for two Why
 * charts side by side, and over the Timing page while a question is open. It shows and hides itself. */
#pragma once

#include "ui/widgets/lesson/lesson-frame.h"

#define WG_TYPE_LESSON_PAGE (wg_lesson_page_get_type ())
G_DECLARE_FINAL_TYPE (WgLessonPage, wg_lesson_page, WG, LESSON_PAGE, AdwBin)

/* @frame has the runs of both launches. @timing_page has the property "kind". */
void wg_lesson_page_watch (WgLessonPage *self, WgGuide *guide, WgPlayback *playback, WgLessonFrame *frame,
                           GObject *timing_page);
