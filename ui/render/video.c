/* Pipes raw frames to ffmpeg. It works in a temporary folder, under names of ours, so that none of the user's
 * text reaches its command line; the result is copied to the user's file at the end. */
#include "ui/render/video.h"

#include "gpu/base/error.h"
#include "gpu/base/saving.h"
#include "ui/base/names.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>

#define RESULT "result"
#define LOG "log"
#define COPY_BYTES (1 << 16)

/* Players want even sides, and the colours of HD television. */
#define FOR_PLAYERS                                                                                          \
  "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p "                         \
  "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "

typedef struct {
  const char *ending;
  uint32_t frames_a_second;
  const char *output;      /* ffmpeg's arguments after the input */
  const char *second_pass; /* all the arguments of another run, or NULL */
} Format;

/* A GIF counts time in hundredths of a second, which 30 does not divide. Its 256 colours are chosen from all
 * the frames, which wait on the disk meanwhile: in a single pass ffmpeg would hold them in memory. */
static const Format formats[] = {
  { ".gif", 20, "-c:v qtrle -pix_fmt rgb24 -g 10000 frames.mov -vf palettegen=stats_mode=full palette.png",
    "-i frames.mov -i palette.png -lavfi paletteuse=dither=none:diff_mode=rectangle -final_delay 100 "
    "-f gif " RESULT },
  { ".mp4", 30, FOR_PLAYERS "-c:v h264 -crf 18 -preset veryfast -movflags +faststart -f mp4 " RESULT },
  { ".webm", 30, FOR_PLAYERS "-c:v vp9 -crf 28 -b:v 0 -deadline realtime -cpu-used 6 -f webm " RESULT },
};

struct WgVideo {
  const Format *format;
  WgSaving *saving;
  GCancellable *cancellable; /* borrowed */
  char *folder;
  GSubprocess *ffmpeg;
};

static const Format *
find_format (GFile *file)
{
  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    if (wg_names_file_ends_in (file, formats[i].ending))
      return &formats[i];
  return NULL;
}

gboolean
wg_video_recognise_file (GFile *file)
{
  return find_format (file) != NULL;
}

uint32_t
wg_video_get_frames_a_second (GFile *file)
{
  return find_format (file)->frames_a_second;
}

gboolean
wg_video_check (double width, double height, GError **error)
{
  if (round (MAX (width, height)) > WG_MAX_VIDEO_SIDE) {
    g_set_error (error, WG_ERROR, WG_ERROR_LIMIT,
                 _ ("An animation cannot be %.0f × %.0f pixels. Choose a size with sides of at most %d."),
                 width, height, WG_MAX_VIDEO_SIDE);
    return FALSE;
  }

  g_autofree char *path = g_find_program_in_path ("ffmpeg");
  if (path == NULL)
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_UNSUPPORTED,
        _ ("GIF, MP4 and WebM files are made by ffmpeg, which is not installed. On Debian or Ubuntu, get it with “sudo apt install ffmpeg”. Numbered frames and web pages do not need it."));
  return path != NULL;
}

/* @arguments are separated by spaces. */
static gboolean
start_ffmpeg (WgVideo *self, const char *arguments, GError **error)
{
  g_autofree char *line = g_strconcat ("ffmpeg -nostdin -loglevel error ", arguments, NULL);
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  g_autofree char *log = g_build_filename (self->folder, LOG, NULL);
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE);

  g_subprocess_launcher_set_cwd (launcher, self->folder);
  g_subprocess_launcher_set_stderr_file_path (launcher, log);
  g_clear_object (&self->ffmpeg);
  self->ffmpeg = g_subprocess_launcher_spawnv (launcher, (const char *const *) words, error);
  return self->ffmpeg != NULL;
}

/* The first line that ffmpeg printed names the cause, and the others its consequences. */
static gboolean
fail (const WgVideo *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, LOG, NULL);
  g_autofree char *log = NULL;
  g_autofree char *cause = g_file_get_contents (path, &log, NULL, NULL) && log[0] != '\0'
                               ? g_utf8_make_valid (log, (gssize) strcspn (log, "\n"))
                               : g_strdup (_ ("It ended early, and gave no reason."));

  g_set_error (error, WG_ERROR, WG_ERROR_UNSUPPORTED, _ ("ffmpeg could not make the animation: %s"), cause);
  return FALSE;
}

static gboolean
wait_for_ffmpeg (WgVideo *self, GError **error)
{
  g_output_stream_close (g_subprocess_get_stdin_pipe (self->ffmpeg), NULL, NULL);
  return g_subprocess_wait (self->ffmpeg, self->cancellable, error) &&
         !g_cancellable_set_error_if_cancelled (self->cancellable, error) &&
         (g_subprocess_get_successful (self->ffmpeg) || fail (self, error));
}

WgVideo *
wg_video_begin (GFile *file, double width, double height, GCancellable *cancellable, GError **error)
{
  if (!wg_video_check (width, height, error))
    return NULL;

  g_autoptr (WgVideo) self = g_new0 (WgVideo, 1);
  self->format = find_format (file);
  self->cancellable = cancellable;
  self->saving = wg_saving_begin (file, error);
  self->folder = self->saving != NULL ? g_dir_make_tmp ("warpglass-video-XXXXXX", error) : NULL;
  if (self->folder == NULL)
    return NULL;

  /* If ffmpeg ends early, a write to it should fail, and not end this process. */
  sigaction (SIGPIPE, &(struct sigaction){ .sa_handler = SIG_IGN }, NULL);
  g_autofree char *arguments =
      g_strdup_printf ("-f rawvideo -pixel_format %s -video_size %.0fx%.0f -framerate %u -i pipe:0 %s",
                       G_BYTE_ORDER == G_LITTLE_ENDIAN ? "bgr0" : "0rgb", round (width), round (height),
                       self->format->frames_a_second, self->format->output);
  return start_ffmpeg (self, arguments, error) ? g_steal_pointer (&self) : NULL;
}

gboolean
wg_video_add_frame (WgVideo *self, cairo_surface_t *image, GError **error)
{
  size_t length =
      (size_t) cairo_image_surface_get_stride (image) * (size_t) cairo_image_surface_get_height (image);

  cairo_surface_flush (image);
  if (g_output_stream_write_all (g_subprocess_get_stdin_pipe (self->ffmpeg),
                                 cairo_image_surface_get_data (image), length, NULL, self->cancellable, NULL))
    return TRUE;
  return wait_for_ffmpeg (self, error) && fail (self, error);
}

static gboolean
copy_result (const WgVideo *self, GError **error)
{
  g_autoptr (GFile) result = g_file_new_build_filename (self->folder, RESULT, NULL);
  g_autoptr (GFileInputStream) input = g_file_read (result, self->cancellable, error);
  g_autofree uint8_t *bytes = g_malloc (COPY_BYTES);

  while (input != NULL) {
    gssize length = g_input_stream_read (G_INPUT_STREAM (input), bytes, COPY_BYTES, self->cancellable, error);
    if (length <= 0)
      return length == 0;
    if (!wg_saving_write (self->saving, bytes, (size_t) length, error))
      break;
  }
  return FALSE;
}

gboolean
wg_video_finish (WgVideo *self, GError **error)
{
  const char *second_pass = self->format->second_pass;

  return wait_for_ffmpeg (self, error) &&
         (second_pass == NULL ||
          (start_ffmpeg (self, second_pass, error) && wait_for_ffmpeg (self, error))) &&
         copy_result (self, error) && wg_saving_finish (self->saving, error);
}

static void
remove_folder (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    g_unlink (path);
  }
  g_rmdir (folder);
}

void
wg_video_free (WgVideo *self)
{
  if (self->ffmpeg != NULL) {
    g_subprocess_force_exit (self->ffmpeg);
    g_subprocess_wait (self->ffmpeg, NULL, NULL);
    g_object_unref (self->ffmpeg);
  }
  if (self->folder != NULL)
    remove_folder (self->folder);
  g_clear_pointer (&self->saving, wg_saving_free);
  g_free (self->folder);
  g_free (self);
}
