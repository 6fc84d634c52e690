/* Tells from the file's name and the options whether `render` makes a picture, a film or a web page. */
#include "app/commands/render-output.h"

#include "app/base/terminal.h"
#include "gpu/base/error.h"
#include "gpu/base/file.h"
#include "ui/charts/why.h"
#include "ui/render/video.h"
#include "ui/web/run-page.h"
#include "ui/web/web-page.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

/* What a number holds while its option has not been given. */
#define UNSET G_MININT32

void
wg_render_output_add (WgRenderOutput *self, GOptionContext *context)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->path, N_("A picture (.png, .svg, .pdf), an animation (.gif, .mp4, .webm) or a web page (.html)"), N_("FILE") },
    { "frames", 0, 0, G_OPTION_ARG_INT, &self->n_frames, N_("The animation’s length; 0 is normal speed. A picture becomes numbered frames"), N_("COUNT") },
    { "from", 0, 0, G_OPTION_ARG_DOUBLE, &self->from, N_("Where the animation starts, from 0 to 1"), N_("POSITION") },
    { "to", 0, 0, G_OPTION_ARG_DOUBLE, &self->to, N_("Where the animation ends, from 0 to 1"), N_("POSITION") },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */

  *self = (WgRenderOutput){ .n_frames = UNSET, .from = UNSET, .to = UNSET };
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

void
wg_render_output_clear (WgRenderOutput *self)
{
  g_free (self->path);
  g_clear_object (&self->file);
}

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
choose_kind (WgRenderOutput *self, GError **error)
{
  WgPictureFormat format;

  if (wg_web_page_recognise_file (self->file)) {
    self->kind = WG_OUTPUT_WEB_PAGE;
  } else if (wg_video_recognise_file (self->file)) {
    self->kind = WG_OUTPUT_FILM;
  } else if (wg_picture_format_of_file (self->file, &format, NULL)) {
    self->kind = self->n_frames != UNSET ? WG_OUTPUT_FILM : WG_OUTPUT_PICTURE;
  } else {
    g_autofree char *name = g_filename_display_basename (self->path);
    g_set_error (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("The name “%s” does not say what to make. End it in .png, .svg or .pdf for a picture, in .gif, .mp4 or .webm for an animation, or in .html for a web page."),
        name);
    return FALSE;
  }
  return TRUE;
}

static gboolean
prepare_film (WgRenderOutput *self, const WgExport *export, GError **error)
{
  int32_t n_frames = self->n_frames != UNSET ? self->n_frames : 0;
  if (n_frames < 0 || n_frames > WG_MAX_FRAMES) {
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
                 _ ("--frames takes a number up to %d, or 0 for the animation’s own length."), WG_MAX_FRAMES);
    return FALSE;
  }

  self->film =
      (WgFilm){ self->from != UNSET ? self->from : 0, self->to != UNSET ? self->to : 1, (uint32_t) n_frames };
  if (!(self->film.from >= 0 && self->film.from < self->film.to && self->film.to <= 1))
    return refuse (error, _ ("--from and --to take positions from 0 to 1, and --from must be the smaller."));
  return !wg_video_recognise_file (self->file) ||
         wg_video_check (export->viewport.width * export->scale, export->viewport.height * export->scale,
                         error);
}

gboolean
wg_render_output_prepare (WgRenderOutput *self, const WgViewOptions *view, const WgExport *export,
                          GError **error)
{
  if (self->path == NULL)
    return refuse (error, _ ("Say where the picture goes, such as -o picture.png."));

  self->file = g_file_new_for_path (self->path);
  if (!choose_kind (self, error))
    return FALSE;
  if (self->kind == WG_OUTPUT_FILM && view->shows_why)
    return refuse (error, _ ("The Why page has no animation. Save it as one picture, without --frames."));
  if (self->kind == WG_OUTPUT_FILM)
    return prepare_film (self, export, error);
  if (self->n_frames != UNSET || self->from != UNSET || self->to != UNSET)
    return refuse (
        error,
        _ ("--frames, --from and --to are for an animation: a .gif, .mp4 or .webm file, or a picture with --frames."));
  return TRUE;
}

gboolean
wg_render_output_make_folder (GFile *file, GError **error)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);
  if (folder == NULL || g_mkdir_with_parents (g_file_peek_path (folder), ACCESSPERMS) == 0)
    return TRUE;

  int reason = errno;
  g_autofree char *name = wg_file_describe (folder);
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (reason),
               _ ("The folder “%s” could not be made. %s."), name, g_strerror (reason));
  return FALSE;
}

/* A run with mistakes gets a picture that says so, and its exit status tells of them. Without any, a picture
 * that only says why it is empty would pass for success in a script. */
static gboolean
save_why (const WgExport *export, GFile *file, GError **error)
{
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  WgChart chart = { .reports = reports, .kind = WG_CHART_WHY };
  WgPictureFormat format;

  g_ptr_array_add (reports, export->run->report);
  wg_why_quote_lines (&chart, export->run);
  g_autofree char *emptiness = wg_chart_explain_emptiness (&chart);
  if (emptiness != NULL && !wg_report_has_errors (export->run->report)) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_UNSUPPORTED, emptiness);
    return FALSE;
  }
  if (!wg_picture_format_of_file (file, &format, error))
    return FALSE;

  g_autoptr (WgScene) scene = wg_chart_build (&chart, &export->viewport);
  g_autoptr (GBytes) picture = wg_picture_encode (scene, export->scale, format, error);
  return picture != NULL && wg_picture_write (picture, file, error);
}

static gboolean
save_views (const WgRenderOutput *self, const WgExport *export, gboolean shows_why, GError **error)
{
  GCancellable *interrupt = wg_terminal_get_interrupt ();
  WgProgress progress = { wg_terminal_show_drawing };

  if (self->kind == WG_OUTPUT_FILM)
    return wg_film_save (self->film, export, self->file, progress, interrupt, error);
  if (self->kind == WG_OUTPUT_PICTURE)
    return wg_export_save (export, self->file, interrupt, error);

  g_autoptr (GBytes) page = wg_run_page_make (export, NULL, shows_why, progress, interrupt, error);
  return page != NULL && wg_picture_write (page, self->file, error);
}

gboolean
wg_render_output_save (const WgRenderOutput *self, const WgViewOptions *view, WgExport export, GError **error)
{
  if (view->shows_why && self->kind == WG_OUTPUT_PICTURE)
    return wg_render_output_make_folder (self->file, error) && save_why (&export, self->file, error);

  gboolean saved = wg_view_options_apply (view, &export, error) &&
                   wg_render_output_make_folder (self->file, error) &&
                   save_views (self, &export, view->shows_why, error);
  g_clear_pointer (&export.stage, wg_stage_unref);
  return saved;
}
