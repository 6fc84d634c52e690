/* A lesson: steps that are each a few sentences and a state of the window. docs/lessons.md has the format. */
#pragma once

#include "ui/charts/chart.h"
#include "ui/keys/bookmark.h"
#include "ui/keys/setup.h"

#define WG_LESSON_FORMAT 2
#define WG_LESSON_SIGNATURE "warpglass-lesson"
#define WG_LESSON_MAX_BYTES (16 << 20)

/* A step can hold two launches, to go back and forth between: one with a fault, and one with that mended. */
typedef enum {
  WG_SIDE_ORIGINAL,
  WG_SIDE_MENDED,
  WG_N_SIDES,
} WgSide;

/* An "expect:" line: a comparison of figures that must be true of the step's runs. */
typedef struct {
  char *text;
  uint32_t line;
} WgClaim;

typedef struct {
  char *title;
  char *text;     /* this and the next two are CommonMark, whatever the format of the file */
  char *question; /* NULL unless the step asks for a prediction */
  char *answer;
  GArray *claims;     /* of WgClaim */
  GHashTable *images; /* the lesson's, or NULL */
  uint32_t line;

  /* The file is a built-in's; or else it does not exist, and the source is the lesson's own kernel. It is
   * NULL if the step is text alone. */
  WgSetup launches[WG_N_SIDES];
  gboolean has_mended;
  WgSide side; /* that it opens with */
  gboolean side_by_side;
  char *names[WG_N_SIDES]; /* the author's; each may be NULL */
  char *compared;          /* the figure that heads the two, or NULL */
  gboolean asks_with_view; /* an open question shows the step's own picture, and not only what is given */

  WgBookmark bookmark;
  WgDestination destination;

  /* For a step on the Timing page. */
  WgChartKind chart;
  WgMeasure measure;
  char *recording;    /* its name, such as "strides", or NULL */
  GPtrArray *results; /* of WgReport: runs that the lesson holds, or NULL */
} WgLessonStep;

/* Immutable and reference-counted, so any thread may read it. */
typedef struct {
  GFile *file;
  uint32_t format; /* that the file is written in */
  char *title;
  char *note;         /* small print under each step, or NULL */
  GPtrArray *steps;   /* of WgLessonStep; at least one */
  GHashTable *files;  /* the texts that it holds, by name */
  GHashTable *images; /* from each address in its text to a WgLessonImage */
} WgLesson;

/* Goes by the ending of the name. */
gboolean wg_lesson_recognise_file (GFile *file);
/* These compile and run nothing. A damaged or newer lesson is WG_ERROR_FORMAT, with its line. */
WgLesson *wg_lesson_load (GFile *file, GError **error);
WgLesson *wg_lesson_parse (GFile *file, const char *text, GError **error);

WgLesson *wg_lesson_new (GFile *file);
WgLesson *wg_lesson_ref (WgLesson *self);
void wg_lesson_unref (WgLesson *self);

/* Adds @step to the end of @file, which need not exist, and is changed whole or not at all. It blocks. */
gboolean wg_lesson_append (GFile *file, const WgLessonStep *step, GError **error);

WgLessonStep *wg_lesson_step_new (void);
void wg_lesson_step_free (WgLessonStep *self);
/* Such a step has no launch, and so no runs and no picture. */
gboolean wg_lesson_step_is_text_alone (const WgLessonStep *self);

/* The file, which does not exist, that stands for a kernel that a lesson holds. The caller unrefs it. */
GFile *wg_lesson_kernel_file (const char *name, const char *source);
/* Lets such a @kernel include a lesson's other @files, and have one as its reference. */
void wg_lesson_put_files_beside (GFile *kernel, GHashTable *files);

/* What the simulator makes of a step's own launches. Each is NULL if the step lacks that launch. */
typedef struct {
  WgRun *runs[WG_N_SIDES];
} WgStepRuns;

/* It blocks. The caller frees the runs. */
WgStepRuns *wg_lesson_step_run (const WgLessonStep *self, GCancellable *cancellable, GError **error);
void wg_step_runs_free (WgStepRuns *self);

/* Sets @state to what the step shows of @stage's run, in @view. What the run does not have is passed over. If
 * it is @playing, the playhead is at the start. */
void wg_lesson_step_place (const WgLessonStep *self, const WgView *view, gboolean playing,
                           const WgStage *stage, WgViewState *state);
/* The other way round: makes @state, which shows @run, the step's. */
void wg_lesson_step_set_view (WgLessonStep *self, const WgRun *run, const WgViewState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgLesson, wg_lesson_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgLessonStep, wg_lesson_step_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgStepRuns, wg_step_runs_free)
