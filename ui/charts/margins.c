/* The words around a plot: its heading, legend and small print, or the advice that an empty chart shows. */
#include "gpu/model/estimate.h"
#include "gpu/model/titles.h"
#include "ui/charts/describe.h"
#include "ui/charts/plot.h"
#include "ui/scene/font.h"

#include <glib/gi18n.h>

#define TITLE_TEXT 21.0F
#define TITLE_LINE 28.0F
#define TEXT_LINE 20.0F
#define MAX_LEGEND_LINES 4
#define MAX_NOTE_LINES 2
#define MAX_ABSENCES 2
#define ADVICE_WIDTH 460.0F
#define EMPTY_HEIGHT 140.0F
#define MAX_SPARE_HEIGHT 200.0F

static void
add_top_line (WgPlot *self, WgLabel label, float height)
{
  label.at = (WgPoint){ self->area.x + label.align * self->area.width, self->area.y + height / 2 };
  label.max_width = label.max_width > 0 ? label.max_width : self->area.width;
  wg_plot_add_label (self, label);
  wg_plot_take_top (self, height);
}

static void
add_paragraph (WgPlot *self, const char *text, float width, float align, guint most_lines)
{
  g_auto (GStrv) lines = wg_font_wrap (text, WG_PLOT_TEXT, width - WG_PLOT_TEXT, most_lines);

  for (guint i = 0; lines[i] != NULL; i++)
    add_top_line (
        self,
        (WgLabel){ .text = lines[i], .align = align, .size = WG_PLOT_TEXT, .colour = self->palette->dim },
        TEXT_LINE);
}

static char *
make_title (const WgPlot *self)
{
  const WgReport *first = self->runs[0].report;
  gboolean one_sweep = first->sweep_title != NULL;

  for (guint i = 1; i < self->n_runs; i++)
    one_sweep = one_sweep && g_strcmp0 (self->runs[i].report->sweep_title, first->sweep_title) == 0;

  if (self->chart->title != NULL)
    return g_strdup (self->chart->title);
  if (one_sweep && (self->n_runs > 1 || self->chart->reports->len == 1))
    return g_strdup (wg_title_translate (first->sweep_title));
  if (wg_factors_find (self->factors, WG_FACTOR_KERNEL)->n_distinct == 1)
    return g_strdup (wg_title_translate (first->title));
  return g_strdup (self->factors->family != NULL ? self->factors->family : _ ("Kernels compared"));
}

/* At the right of the title, so that no title of the user's can hide it. Returns the width that it takes. */
static float
add_estimate_tag (WgPlot *self)
{
  const float padding = 10, height = 24;
  guint n_estimated = 0, n_known = 0;

  for (guint i = 0; i < self->n_runs; i++) {
    n_known += self->runs[i].reading.known;
    n_estimated += self->runs[i].reading.known && self->runs[i].reading.estimated;
  }
  if (n_estimated == 0)
    return 0;

  WgRect words = wg_plot_add_label (
      self,
      (WgLabel){ .text = n_estimated == n_known ? _ ("≈ Estimated, not measured") : _ ("≈ Partly estimated"),
                 .at = { self->area.x + self->area.width - padding, self->area.y + TITLE_LINE / 2 },
                 .align = 1,
                 .size = WG_PLOT_SMALL_TEXT + 1,
                 .font = WG_FONT_BOLD,
                 .colour = self->palette->warning });
  WgRect tag = { words.x - padding, self->area.y + (TITLE_LINE - height) / 2, words.width + 2 * padding,
                 height };
  wg_scene_outline (self->scene, tag, height / 2, 1.5F, self->palette->warning);
  return tag.width + WG_PLOT_GAP;
}

void
wg_plot_add_heading (WgPlot *self, const char *explanation)
{
  g_autofree char *title = make_title (self);
  g_autofree char *shared = wg_factors_describe_shared (self->factors);
  g_autofree char *subtitle = g_strconcat (shared, *shared != '\0' ? " · " : "", explanation, NULL);
  float tag_width = add_estimate_tag (self), room = MAX (self->area.width - tag_width, 1);

  add_top_line (self, (WgLabel){ .text = title, .size = TITLE_TEXT, .max_width = room, .font = WG_FONT_BOLD },
                TITLE_LINE);
  add_paragraph (self, subtitle, self->area.width, 0, 2);
  wg_plot_take_top (self, WG_PLOT_GAP);
}

void
wg_plot_add_emptiness (WgPlot *self, const char *heading, const char *advice)
{
  self->emptiness = g_strdup (advice);
  wg_plot_ask_for_height (self, EMPTY_HEIGHT);
  wg_plot_take_top (self, MAX (0, (self->area.height - EMPTY_HEIGHT) / 2));
  add_top_line (self, (WgLabel){ .text = heading, .align = 0.5F, .size = TITLE_TEXT, .font = WG_FONT_BOLD },
                TITLE_LINE + WG_PLOT_GAP);
  add_paragraph (self, advice, MIN (self->area.width, ADVICE_WIDTH), 0.5F, 5);
}

static gboolean
has_only_estimates (const WgPlot *self, const guint *series, guint which)
{
  gboolean any = FALSE;

  for (guint i = 0; i < self->n_runs; i++) {
    if (series[i] != which || !self->runs[i].reading.known)
      continue;
    if (!self->runs[i].reading.estimated)
      return FALSE;
    any = TRUE;
  }
  return any;
}

/* It takes either @colours or @series. */
static void
add_legend (WgPlot *self, const char *const *names, const WgColour *colours, const guint *series)
{
  const float key_width = 2 * WG_PLOT_MARKER + 6, spacing = 18, more_width = 110;
  float x = 0;
  guint line = 0, count = g_strv_length ((GStrv) names);

  for (guint i = 0; i < count; i++) {
    WgLabel label = { .text = names[i],
                      .size = WG_PLOT_SMALL_TEXT + 1,
                      .max_width = self->area.width * 0.6F };
    float width = key_width + wg_font_label_bounds (&label).width;
    gboolean is_last_line = line + 1 == MAX_LEGEND_LINES;
    gboolean fits = x + width + (is_last_line && i + 1 < count ? more_width : 0) <= self->area.width;

    if (!fits && !is_last_line && x > 0) {
      x = 0;
      line++;
    }

    WgPoint key = { self->area.x + x + WG_PLOT_MARKER, self->area.y + (line + 0.5F) * TEXT_LINE };
    label.at = (WgPoint){ self->area.x + x + key_width, key.y };
    if (!fits && is_last_line) {
      label.text =
          wg_scene_printf (self->scene, ngettext ("and %u more", "and %u more", count - i), count - i);
      label.at.x -= key_width;
      wg_plot_add_label (self, label);
      break;
    }

    if (colours == NULL)
      wg_plot_add_marker (self, key, i, has_only_estimates (self, series, i));
    else
      wg_scene_fill (self->scene, wg_rect_inset ((WgRect){ key.x, key.y, 0, 0 }, -6), 2, colours[i]);
    wg_plot_add_label (self, label);
    x += width + spacing;
  }
  wg_plot_take_top (self, (line + 1) * TEXT_LINE + WG_PLOT_GAP / 2);
}

void
wg_plot_add_legend (WgPlot *self, const char *const *names, const WgColour *colours)
{
  add_legend (self, names, colours, NULL);
}

void
wg_plot_add_series_legend (WgPlot *self, const char *const *names, const guint *series)
{
  add_legend (self, names, NULL, series);
}

void
wg_plot_add_note (WgPlot *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->notes, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
wg_plot_note_absences (WgPlot *self)
{
  g_autoptr (GPtrArray) verdicts = g_ptr_array_new ();
  guint unexplained = 0;

  /* One example of each verdict says more than the first few runs would. */
  for (guint i = 0; i < self->n_runs; i++) {
    const WgPlotRun *run = &self->runs[i];
    if (run->reading.known)
      continue;

    const char *verdict = wg_measure_get_verdict (self->measure, run->report);
    if (verdicts->len == MAX_ABSENCES || g_ptr_array_find (verdicts, verdict, NULL)) {
      unexplained++;
      continue;
    }

    g_autofree char *reason = wg_measure_explain_absence (self->measure, run->report);
    g_ptr_array_add (verdicts, (void *) verdict);
    wg_plot_add_note (self, "%s (%s): %s", verdict, run->name, reason);
  }

  if (unexplained > 0)
    wg_plot_add_note (self,
                      ngettext ("%u more run has no figure; its tooltip and the CSV table say why.",
                                "%u more runs have no figure; their tooltips and the CSV table say why.",
                                unexplained),
                      unexplained);
}

static void
note_caveat (WgPlot *self, WgCaveat caveat)
{
  const WgReport *example = NULL;
  guint count = 0, n_known = 0;

  for (guint i = 0; i < self->n_runs; i++) {
    n_known += self->runs[i].reading.known;
    if (self->runs[i].reading.known && !self->runs[i].reading.estimated &&
        wg_caveat_applies (caveat, self->runs[i].report)) {
      example = self->runs[i].report;
      count++;
    }
  }
  if (example == NULL)
    return;

  g_autofree char *words = wg_caveat_explain (caveat, example);
  if (self->chart->kind == WG_CHART_COMPARE)
    wg_plot_add_note (self, "%s %s", wg_caveat_get_mark (caveat), words);
  else if (count == n_known)
    wg_plot_add_note (self, "%s", words);
  else
    wg_plot_add_note (self, ngettext ("%u of %u run: %s", "%u of %u runs: %s", n_known), count, n_known,
                      words);
}

static void
note_scaled_counts (WgPlot *self)
{
  guint count = 0;

  for (guint i = 0; i < self->n_runs; i++)
    count += self->runs[i].reading.known && self->runs[i].reading.scaled;
  if (count > 0)
    wg_plot_add_note (
        self,
        ngettext ("≈ %u run was only partly checked: its count is scaled up from the blocks that were.",
                  "≈ %u runs were only partly checked: their counts are scaled up from the blocks that were.",
                  count),
        count);
}

static gboolean
lacks_declared_work (WgMeasure measure, const WgReport *report)
{
  return (measure == WG_MEASURE_FLOPS ? report->work_flops : report->work_bytes) <= 0;
}

static void
note_estimates (WgPlot *self)
{
  gboolean shows_rates = !wg_measure_is_duration (self->measure) && self->chart->kind != WG_CHART_ROOFLINE;
  guint n_estimated = 0, n_brief = 0, n_undeclared = 0;

  for (const WgPlotRun *run = self->runs; run < self->runs + self->n_runs; run++) {
    if (!run->reading.known || !run->reading.estimated)
      continue;

    n_estimated++;
    n_brief += run->report->estimate->limit == WG_PART_LAUNCH;
    n_undeclared += shows_rates && lacks_declared_work (self->measure, run->report);
  }

  if (n_estimated > 0 && self->chart->kind != WG_CHART_SHAPES)
    wg_plot_add_note (self, "%s",
                      _ ("An estimate’s whisker spans the range in which the true figure is likely to be."));
  if (n_brief > 0)
    wg_plot_add_note (self,
                      ngettext ("In %u run the launch takes longer than the work. Try a larger size.",
                                "In %u runs the launch takes longer than the work. Try a larger size.",
                                n_brief),
                      n_brief);
  if (n_undeclared > 0)
    wg_plot_add_note (
        self,
        ngettext ("%u run declares no such work: its rate is of the work that the estimate counts.",
                  "%u runs declare no such work: their rates are of the work that the estimate counts.",
                  n_undeclared),
        n_undeclared);
}

/* Only a run without errors gets a time. These notes say where errors may have been missed. */
static void
note_checks (WgPlot *self)
{
  guint n_partial = 0, n_uncompared = 0;

  for (guint i = 0; i < self->n_runs; i++) {
    const WgReport *report = self->runs[i].report;
    gboolean counts = self->runs[i].reading.known && !report->is_baseline;

    n_partial += counts && !report->complete;
    n_uncompared += counts && report->reference != WG_REFERENCE_MATCHES;
  }

  if (n_uncompared > 0)
    wg_plot_add_note (self,
                      ngettext ("%u result was not compared with a reference.",
                                "%u results were not compared with a reference.", n_uncompared),
                      n_uncompared);
  if (n_partial > 0)
    wg_plot_add_note (self,
                      ngettext ("In %u run, not every block was checked for races.",
                                "In %u runs, not every block was checked for races.", n_partial),
                      n_partial);
}

void
wg_plot_add_small_print (WgPlot *self)
{
  g_autoptr (GPtrArray) sources = wg_describe_sources (self->reports, self->measure, self->chart->recorded);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (WgCaveat caveat = 0; wg_measure_is_timed (self->measure) && caveat < WG_N_CAVEATS; caveat++)
    note_caveat (self, caveat);
  note_estimates (self);
  if (wg_measure_is_timed (self->measure))
    note_checks (self);
  note_scaled_counts (self);

  g_ptr_array_extend_and_steal (self->notes, g_steal_pointer (&sources));
  for (guint i = 0; i < self->notes->len; i++) {
    g_autofree GStrv wrapped = wg_font_wrap (self->notes->pdata[i], WG_PLOT_SMALL_TEXT,
                                             self->area.width - WG_PLOT_SMALL_TEXT, MAX_NOTE_LINES);
    for (char **line = wrapped; *line != NULL; line++)
      g_ptr_array_add (lines, *line);
  }

  self->area.height -= lines->len * WG_PLOT_LINE;
  self->small_print[0] = self->scene->items->len;
  for (guint i = 0; i < lines->len; i++)
    wg_plot_add_label (
        self, (WgLabel){ .text = lines->pdata[i],
                         .at = { self->area.x, self->area.y + self->area.height + (i + 0.5F) * WG_PLOT_LINE },
                         .size = WG_PLOT_SMALL_TEXT,
                         .max_width = self->area.width,
                         .colour = self->palette->dim });
  self->small_print[1] = self->scene->items->len;
  self->area.height -= WG_PLOT_GAP;
}

void
wg_plot_raise_small_print (WgPlot *self)
{
  for (guint i = self->small_print[0]; self->area.height > MAX_SPARE_HEIGHT && i < self->small_print[1]; i++)
    g_array_index (self->scene->items, WgItem, i).label.at.y -= floorf (self->area.height - WG_PLOT_GAP);
}
