/* What all charts have in common: the runs with their readings, and the heading, legend, grid and small print
 * around them. Each part takes its room from the edge of the plot's area. Only this folder uses it. */
#pragma once

#include "ui/charts/axis.h"
#include "ui/charts/chart.h"
#include "ui/charts/factors.h"
#include "ui/scene/palette.h"

#define WG_PLOT_TEXT 14.0F
#define WG_PLOT_SMALL_TEXT 12.0F
#define WG_PLOT_LINE 17.0F /* from one line of small text to the next */
#define WG_PLOT_GAP 8.0F
#define WG_PLOT_MARKER 5.0F /* its radius */
#define WG_PLOT_NO_RUN UINT32_MAX

typedef struct {
  const WgReport *report;
  uint32_t index; /* among the chart's reports */
  const char *name;
  WgReading reading;
  gboolean shown; /* wg_plot_drop_hidden keeps these */
} WgPlotRun;

typedef struct {
  const WgChart *chart;
  const WgPalette *palette;
  WgScene *scene;
  WgMeasure measure;

  WgPlotRun *runs;
  guint n_runs;
  GPtrArray *reports; /* the runs' */
  WgFactors *factors;
  GStrv names;

  WgRect area;
  GPtrArray *notes;     /* of char *, for the small print */
  GArray *taken;        /* of WgRect that labels keep clear of */
  guint small_print[2]; /* where its labels begin and end among the scene's items */
  float best_height;    /* of the whole chart */
  char *emptiness;      /* why there is nothing to show */
} WgPlot;

WgPlot *wg_plot_new (const WgChart *chart, const WgViewport *viewport, WgMeasure measure);
void wg_plot_free (WgPlot *self);
/* Keeps only the runs that are marked as shown, and names them afresh. */
void wg_plot_drop_hidden (WgPlot *self);
/* For a chart of times or rates: drops the runs of the simulator that have nothing to say there. */
void wg_plot_leave_out_untimed (WgPlot *self);
/* The advice for a chart that this has left with no runs. */
void wg_plot_explain_lack_of_times (WgPlot *self);

/* Notes that the chart is at its best when what is left of the area is @height high. */
void wg_plot_ask_for_height (WgPlot *self, float height);
void wg_plot_take_top (WgPlot *self, float height);
void wg_plot_add_note (WgPlot *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Notes why runs have no reading, for a chart that has no room to say it beside them. */
void wg_plot_note_absences (WgPlot *self);

/* It also says so if any reading is an estimate. */
void wg_plot_add_heading (WgPlot *self, const char *explanation);
/* The notes, then the GPUs, CUDA versions and methods of the runs that are shown. */
void wg_plot_add_small_print (WgPlot *self);
/* In a chart with much room to spare, moves the small print up to the top of what is left of the area. */
void wg_plot_raise_small_print (WgPlot *self);
/* A table of every count of every run, at the top of the area. Its height is 0 if it is empty or too wide. */
float wg_plot_measure_counts (const WgPlot *self);
void wg_plot_add_counts (WgPlot *self);
void wg_plot_add_emptiness (WgPlot *self, const char *heading, const char *advice);
void wg_plot_add_legend (WgPlot *self, const char *const *names, const WgColour *colours);
/* With a marker for each series, which is hollow if it has only estimates. @series has one for each run. */
void wg_plot_add_series_legend (WgPlot *self, const char *const *names, const guint *series);

/* Always adds it, and returns the room that it takes. */
WgRect wg_plot_add_label (WgPlot *self, WgLabel label);
/* Adds it only if it lies in @within, clear of all that is taken. */
gboolean wg_plot_try_label (WgPlot *self, WgLabel label, WgRect within);
/* On a patch of background, so that no line runs through it. */
WgRect wg_plot_add_backed_label (WgPlot *self, WgLabel label);

WgColour wg_plot_get_series_colour (const WgPlot *self, guint series);
void wg_plot_add_marker (WgPlot *self, WgPoint at, guint series, gboolean hollow);
/* A level or upright line over a range, with caps that @reach to each side. */
void wg_plot_add_whisker (WgPlot *self, WgPoint from, WgPoint to, float reach, WgColour colour);
/* @run may be NULL, and then @tooltip must not be. */
void wg_plot_add_hit (WgPlot *self, WgRect rect, const WgPlotRun *run, const char *tooltip);

/* Lines across @frame, with labels below it. @measure writes them; WG_MEASURE_AUTO gives plain numbers. */
void wg_plot_add_x_grid (WgPlot *self, const WgAxis *axis, WgMeasure measure, WgRect frame);
/* Takes room for the labels from the left of @frame, and places @axis along it. */
void wg_plot_add_y_grid (WgPlot *self, WgAxis *axis, WgMeasure measure, WgRect *frame);

/* The kinds of chart, each in a file of its name. */
void wg_plot_compare (WgPlot *self);
void wg_plot_sweep (WgPlot *self);
void wg_plot_shapes (WgPlot *self);
void wg_plot_timeline (WgPlot *self);
void wg_plot_roofline (WgPlot *self);
void wg_plot_why (WgPlot *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgPlot, wg_plot_free)
