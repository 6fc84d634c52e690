/* The images that a lesson's text shows. Any thread may call this. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdint.h>

/* Immutable. Either it has a problem, or else all the rest. */
typedef struct {
  char *problem; /* why it cannot be shown */
  GBytes *bytes; /* of its file */
  const char *mime_type;
  GdkPixbuf *pixels; /* upright, and scaled down if it is very large */
} WgLessonImage;

/* Reads the PNG or JPEG at @address, which must lie in or below the folder of @lesson_file. It adds the
 * memory that it takes to @used_bytes, which is limited. It blocks, and never gives NULL. */
WgLessonImage *wg_lesson_image_load (GFile *lesson_file, const char *address, uint64_t *used_bytes);
void wg_lesson_image_free (WgLessonImage *self);
