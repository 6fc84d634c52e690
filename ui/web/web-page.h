/* One HTML file that needs no network: text that is written here, and pictures that its script shows. The
 * page is a row of slides, of which one shows at a time; resources/web/page.js says what markup it looks for.
 * Any thread may make one. */
#pragma once

#include "ui/base/progress.h"
#include "ui/charts/chart.h"
#include "ui/web/shapes.h"

#include <json-glib/json-glib.h>

/* Each picture is laid out twice, since one that is merely shrunk to a phone's width cannot be read. */
typedef enum {
  WG_LAYOUT_WIDE,
  WG_LAYOUT_NARROW,
  WG_N_LAYOUTS,
} WgWebLayout;

typedef struct {
  WgViewport style;
  GString *body;
  WgShapes *shapes;
  JsonArray *reels;          /* what each <figure> shows; see reel.h */
  GCancellable *cancellable; /* borrowed */
} WgWebPage;

/* Goes by the ending of the name. */
gboolean wg_web_page_recognise_file (GFile *file);

/* It takes its colours from @style. */
WgWebPage *wg_web_page_new (const WgViewport *style, GCancellable *cancellable);
void wg_web_page_free (WgWebPage *self);

/* The surface of a picture. One of a pair has half the width, where the page is wide. */
WgViewport wg_web_page_get_viewport (const WgWebPage *self, WgWebLayout layout, gboolean is_of_pair);

/* @format is markup. The arguments are text, and are escaped. */
void wg_web_page_write (WgWebPage *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* The kernel's file, with numbered lines. */
void wg_web_page_write_source (WgWebPage *self, const WgRun *run);
/* The verdict, and each finding. The first @n_marked are buttons that go to the mark of their number from 1.
 */
void wg_web_page_write_findings (WgWebPage *self, const WgReport *report, uint32_t n_marked);
/* The buttons that play and step the figures of a slide. */
void wg_web_page_write_transport (WgWebPage *self);

/* The whole file, which the caller unrefs. */
GBytes *wg_web_page_finish (WgWebPage *self, const char *title, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgWebPage, wg_web_page_free)
