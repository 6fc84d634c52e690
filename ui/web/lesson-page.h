/* A lesson as one HTML file: a slide for each step, whose picture plays and whose question reveals. */
#pragma once

#include "ui/base/progress.h"
#include "ui/lessons/lesson.h"

/* It takes its colours from @style. Each claim that does not hold adds a line to @complaints. It blocks, and
 * the caller unrefs the bytes. */
GBytes *wg_lesson_page_make (const WgLesson *lesson, const WgViewport *style, GString *complaints,
                             WgProgress progress, GCancellable *cancellable, GError **error);
