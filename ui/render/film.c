/* Plays a view from one position to another, and hands each frame to a file of its own or to a video. */
#include "ui/render/film.h"

#include "gpu/base/error.h"
#include "ui/render/scene-cairo.h"
#include "ui/render/video.h"

#include <glib/gi18n.h>

#define NUMBERED_FRAMES_A_SECOND 30

typedef struct {
  WgFilm film;
  WgExport moment; /* its stage is our own reference */
  WgProgress progress;
  GCancellable *cancellable;
} Shoot;

static void
shoot_clear (Shoot *self)
{
  g_clear_pointer (&self->moment.stage, wg_stage_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Shoot, shoot_clear)

static gboolean
go_to_frame (Shoot *self, uint32_t frame, GError **error)
{
  WgExport *moment = &self->moment;
  WgFilm film = self->film;
  double share = film.n_frames > 1 ? (double) frame / (film.n_frames - 1) : 1;
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;

  g_autoptr (WgStage) previous = moment->stage;
  wg_progress_report (self->progress, (double) frame / film.n_frames);
  wg_timeline_seek (previous, &moment->state, (1 - share) * film.from + share * film.to);
  moment->stage = wg_export_load_stage (moment->run, &moment->state, &moment->viewport, previous,
                                        self->cancellable, error);
  return moment->stage != NULL;
}

/* The name must have an ending. */
static GFile *
frame_file (GFile *file, const char *prefix, uint32_t frame)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *name = g_file_get_basename (file);
  const char *ending = strrchr (name, '.');
  g_autofree char *numbered =
      g_strdup_printf ("%s%.*s-%04u%s", prefix, (int) (ending - name), name, frame + 1, ending);

  return g_file_get_child (folder, numbered);
}

/* A message should call a frame by its final name, not by its temporary one. */
static void
hide_prefix (GError *error, const char *prefix)
{
  GString *message = g_string_new (error->message);

  g_string_replace (message, prefix, "", 0);
  g_free (error->message);
  error->message = g_string_free (message, FALSE);
}

/* Frames are drawn under hidden names, so that a failure or a stop leaves an earlier film as it was. */
static gboolean
save_numbered (Shoot *self, GFile *file, GError **error)
{
  g_autofree char *prefix = g_strdup_printf (".%08x-", g_random_int ());
  gboolean saved = TRUE;

  for (uint32_t frame = 0; saved && frame < self->film.n_frames; frame++) {
    g_autoptr (GFile) draft = frame_file (file, prefix, frame);
    saved =
        go_to_frame (self, frame, error) && wg_export_save (&self->moment, draft, self->cancellable, error);
  }
  for (uint32_t frame = 0; frame < self->film.n_frames; frame++) {
    g_autoptr (GFile) draft = frame_file (file, prefix, frame);
    g_autoptr (GFile) final = frame_file (file, "", frame);
    saved = saved && g_file_move (draft, final, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error);
    if (!saved)
      g_file_delete (draft, NULL, NULL);
  }
  if (!saved && error != NULL)
    hide_prefix (*error, prefix);
  return saved;
}

static gboolean
add_frame (const WgExport *moment, WgVideo *video, GError **error)
{
  g_autoptr (WgScene) scene = wg_view_draw (moment->stage, &moment->state, &moment->viewport);
  cairo_surface_t *image = wg_scene_render_image (scene, moment->scale, error);
  gboolean added = image != NULL && wg_video_add_frame (video, image, error);

  cairo_surface_destroy (image);
  return added;
}

static gboolean
save_video (Shoot *self, GFile *file, GError **error)
{
  const WgExport *moment = &self->moment;
  g_autoptr (WgVideo) video =
      wg_video_begin (file, moment->viewport.width * moment->scale, moment->viewport.height * moment->scale,
                      self->cancellable, error);
  gboolean saved = video != NULL;

  for (uint32_t frame = 0; saved && frame < self->film.n_frames; frame++)
    saved = go_to_frame (self, frame, error) && add_frame (moment, video, error);
  return saved && wg_video_finish (video, error);
}

gboolean
wg_film_save (WgFilm film, const WgExport *export, GFile *file, WgProgress progress,
              GCancellable *cancellable, GError **error)
{
  gboolean is_video = wg_video_recognise_file (file);
  WgPictureFormat format;
  if (!is_video && !wg_picture_format_of_file (file, &format, error))
    return FALSE;
  if (film.n_frames > WG_MAX_FRAMES) {
    g_set_error (error, WG_ERROR, WG_ERROR_LIMIT,
                 _ ("An animation can have at most %d frames. Ask for fewer."), WG_MAX_FRAMES);
    return FALSE;
  }

  g_auto (Shoot) self = { film, *export, progress, cancellable };
  WgExport *moment = &self.moment;
  moment->viewport.titled = TRUE;
  moment->stage = wg_export_load_stage (export->run, &moment->state, &moment->viewport, export->stage,
                                        cancellable, error);
  if (moment->stage == NULL)
    return FALSE;

  if (film.n_frames == 0) {
    double duration_s = wg_timeline_duration_s (moment->stage, &moment->state) * (film.to - film.from);
    uint32_t rate = is_video ? wg_video_get_frames_a_second (file) : NUMBERED_FRAMES_A_SECOND;
    self.film.n_frames = (uint32_t) MIN (duration_s * rate + 1, WG_MAX_FRAMES);
  }
  return is_video ? save_video (&self, file, error) : save_numbered (&self, file, error);
}
