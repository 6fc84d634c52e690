/* Text that must read as it was typed: that of format 1, and that of the dialog which adds a step. Any thread
 * may call this, and the caller frees the results. */
#pragma once

#include "ui/lessons/lesson.h"

/* Turns a passage of format 1 into CommonMark that looks the same. Format 1 has `code`, **bold**, indented
 * code and figures, and all else in it is plain text. It fails as prose.h says. */
char *wg_typed_text_migrate (const char *text, const WgLessonStep *step, GError **error);

/* Escapes typed text for a lesson file of @format. Braces that are no figure are doubled, and no line opens a
 * section. From format 2 the text is CommonMark, but C such as __global__, a*b*c or &x; stays as it is. */
char *wg_typed_text_escape (const char *text, const WgLessonStep *step, uint32_t format);
