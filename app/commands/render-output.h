/* The options of `render` that say what it writes and where, and the writing. */
#pragma once

#include "app/commands/view-options.h"
#include "ui/render/film.h"

typedef enum {
  WG_OUTPUT_PICTURE,
  WG_OUTPUT_FILM,
  WG_OUTPUT_WEB_PAGE,
} WgOutputKind;

typedef struct {
  char *path;
  int32_t n_frames;
  double from;
  double to;

  /* wg_render_output_prepare sets these. */
  GFile *file;
  WgOutputKind kind;
  WgFilm film;
} WgRenderOutput;

/* Sets the defaults, and adds the options. @self must outlive the parsing. */
void wg_render_output_add (WgRenderOutput *self, GOptionContext *context);
void wg_render_output_clear (WgRenderOutput *self);

/* Checks the options. Call it before the run, so that a slip costs no waiting. */
gboolean wg_render_output_prepare (WgRenderOutput *self, const WgViewOptions *view, const WgExport *export,
                                   GError **error);
/* @export has its run by now. */
gboolean wg_render_output_save (const WgRenderOutput *self, const WgViewOptions *view, WgExport export,
                                GError **error);

/* Makes the folders that @file is to lie in. */
gboolean wg_render_output_make_folder (GFile *file, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgRenderOutput, wg_render_output_clear)
