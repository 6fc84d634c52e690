/* What holds of one buffer for a whole run: its index arithmetic, how it is laid out on screen, and its
 * ranges. */
#pragma once

#include "ui/views/mapping/fit.h"
#include "ui/views/mapping/image-pair.h"
#include "ui/views/mapping/visit.h"

/* A position in the picture. Rows wrap a 1-D buffer, and both go on past the buffer where the grid does. */
typedef struct {
  int64_t slice;
  int64_t row;
  int64_t column;
} WgSpot;

/* What a thread that has a place does there. */
typedef enum {
  WG_THREAD_TOUCHES,
  WG_THREAD_IDLES,
  WG_THREAD_OVERRUNS, /* it touches memory that is outside the buffer */
  WG_THREAD_SPILLS,   /* it is past the end of its row or slice, and so touches the next */
} WgThreadAction;

/* Immutable, and a GLib atomic rc box, so any thread may read it. */
typedef struct {
  uint32_t buffer;
  const WgArray *array; /* the run's */
  int64_t count;
  gboolean written;
  gboolean must_be_written; /* an output, of a run in which every block ran */
  gboolean races;

  WgImage image; /* it has no channels unless the buffer is an image */
  WgImagePair images;

  WgFit fit;
  GPtrArray *visits;        /* of WgVisit: the fit's evidence, if it came from traces */
  uint32_t unguarded_axes;  /* past the edge of these, threads were seen to go on touching memory */
  gboolean has_others_busy; /* some threads leave this buffer alone, yet are busy */

  WgArray layout;   /* the array in the shape that it is drawn in, and that the fit is for */
  WgSpot size;      /* of the buffer */
  WgSpot extent;    /* with the threads that overhang it */
  gboolean striped; /* each row starts a turn of a grid-stride loop, so blocks run down the picture */

  /* These come from a sample of a large buffer. */
  double value_range[2];
  double reads_range[2];
  gboolean has_unwritten;
  gboolean has_several;
} WgSurvey;

/* It blocks, and the caller unrefs the survey. @trace is of any block, and is NULL only if the kernel cannot
 * be traced. */
WgSurvey *wg_survey_load (const WgRun *run, WgTrace *trace, uint32_t buffer, GCancellable *cancellable,
                          GError **error);
void wg_survey_unref (WgSurvey *self);

/* Elements past the end lie on further rows of the last slice. */
WgSpot wg_survey_spot_of_element (const WgSurvey *self, int64_t element);
/* The element that is drawn at @spot, or WG_NO_INDEX. */
int64_t wg_survey_element_at (const WgSurvey *self, WgSpot spot);

/* These need a fit that overlays. */
WgSpot wg_survey_spot_of_owner (const WgSurvey *self, WgOwner owner);
gboolean wg_survey_owner_at (const WgSurvey *self, WgSpot spot, WgOwner *owner);
/* What @owner does about @spot, which is one of its places. */
WgThreadAction wg_survey_find_action (const WgSurvey *self, WgOwner owner, WgSpot spot);
WgFitPlace wg_survey_place_at (const WgSurvey *self, WgSpot spot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgSurvey, wg_survey_unref)
