/* Saves a view's animation, as one file or as numbered frames. It blocks, and any thread may call it. */
#pragma once

#include "ui/base/progress.h"
#include "ui/render/export.h"

#define WG_MAX_FRAMES 9999

/* Which part of an animation is saved, and in how many frames. */
typedef struct {
  double from; /* positions on the timeline, from 0 to 1 */
  double to;
  uint32_t n_frames; /* 0 gives as many as play at normal speed */
} WgFilm;

/* A GIF, MP4 or WebM file is replaced whole, or not at all. For a picture's name such as "film.png" the
 * frames are "film-0001.png" and so on, 30 to the second, and none appears until all are drawn. */
gboolean wg_film_save (WgFilm film, const WgExport *export, GFile *file, WgProgress progress,
                       GCancellable *cancellable, GError **error);
