/* The options of `render` that say what a picture shows, and at what size. */
#pragma once

#include "ui/keys/keys.h"
#include "ui/render/export.h"

/* Where GLib puts the value of one key's option. */
typedef union {
  char *text;
  double real;
  gint64 whole;
  gboolean flag;
} WgOptionValue;

typedef struct {
  char *size;
  double scale;
  gboolean dark;
  gboolean high_contrast;
  gboolean shows_why; /* the view that was asked for is the Why chart, which is no WgView */

  WgOptionValue *values; /* one for each row of the table of keys */
  char *view_help;
  WgDestination destination;
} WgViewOptions;

/* Sets the defaults, and adds the options. @self must outlive the parsing. */
void wg_view_options_add (WgViewOptions *self, GOptionContext *context);
void wg_view_options_clear (WgViewOptions *self);

/* Sets what can be known before the kernel has run, and asks @engine for the maps that the picture needs. */
gboolean wg_view_options_prepare (WgViewOptions *self, WgExport *export, WgEngineOptions *engine,
                                  GError **error);
/* Sets the rest of the state, once @export has its run. The caller unrefs the stage that @export is given. */
gboolean wg_view_options_apply (const WgViewOptions *self, WgExport *export, GError **error);

/* Reads "3" or "3,1", the @text of option @flag, as the number of a block or a thread among @size. */
gboolean wg_view_options_parse_index (const char *flag, const char *text, WgDim3 size, uint64_t *number,
                                      GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgViewOptions, wg_view_options_clear)
