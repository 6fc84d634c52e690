/* Has ffmpeg encode images as one GIF, MP4 or WebM file. All of this blocks, and any thread may call it. */
#pragma once

#include <cairo.h>
#include <gio/gio.h>
#include <stdint.h>

/* Players refuse much more than this. */
#define WG_MAX_VIDEO_SIDE 4096

typedef struct WgVideo WgVideo;

/* Goes by the ending of the name. */
gboolean wg_video_recognise_file (GFile *file);
/* @file must be a video's. */
uint32_t wg_video_get_frames_a_second (GFile *file);

/* Fails if the size is past the limit, or if ffmpeg is missing; the error then says how to get it. */
gboolean wg_video_check (double width, double height, GError **error);

/* @file must be a video's. It stays as it was unless the video is finished. */
WgVideo *wg_video_begin (GFile *file, double width, double height, GCancellable *cancellable, GError **error);
/* @image is ARGB32, of the video's size. */
gboolean wg_video_add_frame (WgVideo *self, cairo_surface_t *image, GError **error);
gboolean wg_video_finish (WgVideo *self, GError **error);
void wg_video_free (WgVideo *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgVideo, wg_video_free)
