/* A lesson as a PDF: a page for each step, and then the source of its kernels. Any thread may call this, and
 * the caller frees the results. */
#pragma once

#include "ui/lessons/lesson.h"

typedef enum {
  WG_HANDOUT_WITH_ANSWERS,
  WG_HANDOUT_WITHOUT_ANSWERS, /* each question is as the window has it while it is open */
} WgHandoutKind;

/* It blocks, and simulates every step. Each claim that does not hold, and each image that cannot be shown,
 * adds a line to @complaints, as a compiler's error would. Only @style's colours are used. */
GBytes *wg_handout_make (const WgLesson *lesson, WgHandoutKind kind, const WgViewport *style,
                         GString *complaints, GCancellable *cancellable, GError **error);
