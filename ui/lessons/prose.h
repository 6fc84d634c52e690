/* A lesson's text, which is CommonMark with figures in it, as markup and as HTML. Any thread may call this,
 * and the caller frees the results.
 *
 * Raw HTML stays text, and so does a link that is not http, https or mailto. @text may be NULL. A figure of a
 * run is "…" without @step_runs, and any that cannot be had is "?". These fail as wg_figure_find does, and
 * set the error's line to that of @text, counted from 1. The text of a lesson that has been read never
 * fails. */
#pragma once

#include "ui/lessons/image.h"
#include "ui/lessons/lesson.h"

/* What the text formatted so far drew on. Start with all zeros. */
typedef struct {
  gboolean uses_run;
  const WgReport *recorded;  /* or NULL */
  const char *estimated_for; /* a device's name, or NULL */
  uint32_t n_unknown;
} WgProseSources;

/* A fragment of HTML that is safe to put in a page as it is. Its images are data URLs. */
char *wg_prose_to_html (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                        WgProseSources *sources, GError **error);

typedef enum {
  WG_PROSE_FOR_PAPER, /* Pango's markup, in which a link is followed by its address */
  WG_PROSE_FOR_LABEL, /* GtkLabel's, which has links */
} WgProseMedium;

/* A paragraph, a heading, some lines of code or an image. */
typedef struct {
  char *markup;               /* of an image, its description */
  char *marker;               /* "•" or "3." if it begins an item of a list, and otherwise NULL */
  uint32_t depth;             /* how many lists and quotations it lies in */
  const WgLessonImage *image; /* or NULL; it belongs to the step, and has no problem */
} WgProseBlock;

/* An empty array of WgProseBlock, which frees their texts. */
GArray *wg_prose_blocks_new (void);
/* Such an array, from top to bottom. */
GArray *wg_prose_to_blocks (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                            WgProseMedium medium, WgProseSources *sources, GError **error);
/* The blocks for paper as one piece of markup, with a line for each. */
char *wg_prose_format (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                       WgProseSources *sources, GError **error);

/* The addresses of the images in @text. */
GStrv wg_prose_list_images (const char *text);

/* The small print: where the figures are from, and the lesson's note. It is plain text, and may be empty. */
char *wg_prose_describe_sources (const WgProseSources *self, const WgLesson *lesson);
