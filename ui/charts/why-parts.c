/* The Why chart's bars: the whole time, and how long each part of the GPU is busy. */
#include "gpu/model/estimate-words.h"
#include "ui/charts/why-column.h"

#include <glib/gi18n.h>

#define ROW_HEIGHT 22.0F
#define BAR_HEIGHT 14.0F
#define STRONG_BAR_HEIGHT 18.0F
#define LEAST_MS 1e-4 /* the digits of a shorter time would mean nothing */
#define NAME_TEXT 13.0F
#define MAX_NAME_SHARE 0.4F
/* Notes give way before the longest bar gets less than this share of the room beside the names. */
#define MIN_BAR_SHARE 0.45F

typedef enum {
  BAR_MEASURED,
  BAR_WHOLE,
  BAR_LIMIT,
  BAR_PART,
} BarKind;

typedef struct {
  BarKind kind;
  const char *name;
  const char *explanation;
  double time_ms;
  char *time;
  char *note; /* or NULL */
} Bar;

static void
clear_bar (void *data)
{
  Bar *bar = data;

  g_free (bar->time);
  g_free (bar->note);
}

static const char *
explain_part (WgPart part)
{
  static const char *const explanations[WG_N_PARTS] = {
    [WG_PART_LAUNCH] = N_ ("What even an empty kernel takes."),
    [WG_PART_BLOCK_LAUNCH] =
        N_ ("The GPU hands blocks to its SMs at a fixed rate, however little each does."),
    [WG_PART_LATENCY] =
        N_ ("The time in which even the busiest part is idle, because the warps wait for results."),
    [WG_PART_INSTRUCTIONS] = N_ ("A warp’s instruction takes as long with one active lane as with 32."),
    [WG_PART_SPECIAL_FUNCTIONS] = N_ ("Division, roots, sines and the like share a few units in each SM."),
    [WG_PART_DOUBLES] = N_ ("Doubles have units of their own, and most GPUs have very few."),
    [WG_PART_TENSOR_CORES] = N_ ("The units that multiply small matrices."),
    [WG_PART_SHARED_MEMORY] =
        N_ ("Each pass over the banks takes its turn, and a bank conflict adds passes."),
    [WG_PART_LOCAL_MEMORY] = N_ ("A thread’s arrays and spilled registers lie in memory, behind the caches."),
    [WG_PART_ATOMICS] = N_ ("Updates of one address are made one after another."),
    [WG_PART_L1] = N_ ("Each SM’s own cache. Every global load and store goes through it."),
    [WG_PART_L2] = N_ ("The cache that all SMs share. It gets what L1 lacks, and every store."),
    [WG_PART_DEVICE_MEMORY] = N_ ("The GPU’s main memory. It gets what L2 lacks."),
  };
  return _ (explanations[part]);
}

static char *
format_estimated (double time_ms)
{
  g_autofree char *time = wg_estimate_format_ms (MAX (time_ms, LEAST_MS));

  return g_strconcat (time_ms < LEAST_MS ? "< " : "≈ ", time, NULL);
}

static int
compare_bars (const void *a, const void *b)
{
  const Bar *first = a, *second = b;

  if (first->kind != second->kind)
    return first->kind < second->kind ? -1 : 1;
  return (first->time_ms < second->time_ms) - (first->time_ms > second->time_ms);
}

static gboolean
is_used (const WgEstimate *estimate, WgPart part)
{
  return estimate->busy_ms[part] > 0 || part == estimate->limit;
}

/* Of Bar, from the top. */
static GArray *
list_bars (const WgReport *report)
{
  const WgEstimate *estimate = report->estimate;
  GArray *bars = g_array_new (FALSE, FALSE, sizeof (Bar));
  Bar whole = { BAR_WHOLE, report->timing != NULL ? _ ("Estimated") : _ ("In all"),
                _ ("The parts work at the same time, so their times do not add up to this."), estimate->ms,
                format_estimated (estimate->ms) };

  g_array_set_clear_func (bars, clear_bar);
  g_array_append_val (bars, whole);
  if (report->timing != NULL) {
    Bar measured = { BAR_MEASURED, _ ("Measured"), _ ("The median, measured on this GPU with CUDA events."),
                     report->timing->median_ms, wg_measure_format_ms (report->timing->median_ms) };
    g_array_append_val (bars, measured);
  }

  for (WgPart part = 0; part < WG_N_PARTS; part++) {
    if (!is_used (estimate, part))
      continue;

    Bar bar = { part == estimate->limit ? BAR_LIMIT : BAR_PART,
                wg_part_get_title (part),
                explain_part (part),
                estimate->busy_ms[part],
                format_estimated (estimate->busy_ms[part]),
                wg_report_format_part_note (report, part) };
    g_array_append_val (bars, bar);
  }
  g_array_sort (bars, compare_bars);
  return bars;
}

static WgFont
get_font (const Bar *bar)
{
  return bar->kind == BAR_LIMIT || bar->kind == BAR_MEASURED ? WG_FONT_BOLD : WG_FONT_PLAIN;
}

static float
measure_time (const WgWhyColumn *self, const Bar *bar)
{
  return WG_WHY_GAP + wg_why_measure (self, bar->time, NAME_TEXT, get_font (bar));
}

static float
measure_note (const WgWhyColumn *self, const Bar *bar)
{
  return bar->note == NULL ? 0
                           : WG_WHY_GAP + wg_why_measure (self, bar->note, WG_WHY_SMALL_TEXT, WG_FONT_PLAIN);
}

/* The length of a millisecond at which every bar, with the words after it, fits in @room. */
static double
choose_scale (const WgWhyColumn *self, const GArray *bars, float room)
{
  double longest_ms = 0, with_times = INFINITY, with_notes = INFINITY;

  for (guint i = 0; i < bars->len; i++) {
    const Bar *bar = &g_array_index (bars, Bar, i);
    if (!(bar->time_ms > 0))
      continue;

    double left = room - measure_time (self, bar) - 1;
    longest_ms = MAX (longest_ms, bar->time_ms);
    with_times = MIN (with_times, left / bar->time_ms);
    with_notes = MIN (with_notes, (left - measure_note (self, bar)) / bar->time_ms);
  }
  if (longest_ms == 0)
    return 0;
  return MAX (0, with_notes * longest_ms >= MIN_BAR_SHARE * room ? with_notes : with_times);
}

static void
add_row (WgWhyColumn *self, const Bar *bar, float names_width, double scale)
{
  float middle = self->y + ROW_HEIGHT / 2, right = self->x + self->width;
  float height = bar->kind == BAR_LIMIT ? STRONG_BAR_HEIGHT : BAR_HEIGHT;
  WgRect rect = { self->x + names_width + WG_WHY_GAP, middle - height / 2,
                  (float) (MAX (bar->time_ms, 0) * scale), height };
  float end = rect.x + rect.width;

  wg_why_add_label (
      self,
      (WgLabel){
          bar->name, { self->x + names_width, middle }, 1, NAME_TEXT, names_width + 1, get_font (bar) });
  if (bar->kind == BAR_MEASURED)
    wg_why_add_cell (self, (WgCell){ .rect = rect, .fill = self->palette->text });
  else
    wg_why_add_bar (self, rect,
                    bar->kind == BAR_WHOLE   ? self->palette->dim
                    : bar->kind == BAR_LIMIT ? wg_why_get_strong_hue (self)
                                             : wg_why_get_quiet_hue (self));

  wg_why_add_label (
      self, (WgLabel){ bar->time, { end + WG_WHY_GAP, middle }, 0, NAME_TEXT, .font = get_font (bar) });
  end += measure_time (self, bar);
  if (bar->note != NULL && end + measure_note (self, bar) <= right)
    wg_why_add_label (
        self,
        (WgLabel){
            bar->note, { end + WG_WHY_GAP, middle }, 0, WG_WHY_SMALL_TEXT, .colour = self->palette->dim });

  g_autofree char *figures = g_strjoin (" · ", bar->name, bar->time, bar->note, NULL);
  g_autofree char *tooltip = g_strconcat (figures, "\n", bar->explanation, NULL);
  wg_why_add_hit (self, (WgRect){ self->x, self->y, self->width, ROW_HEIGHT }, WG_WHY_N_ROWS, tooltip);
  self->y += ROW_HEIGHT;
}

static void
add_unused (WgWhyColumn *self)
{
  g_autoptr (GString) names = g_string_new (NULL);

  /* The parts before the instructions are not hardware that a kernel could use. */
  for (WgPart part = WG_PART_INSTRUCTIONS; part < WG_N_PARTS; part++)
    if (!is_used (self->estimate, part))
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", wg_part_get_title (part));
  if (names->len == 0)
    return;

  g_autofree char *text = g_strdup_printf (_ ("Not used: %s"), names->str);
  self->y += WG_WHY_GAP / 2;
  wg_why_add_remark (self, text);
}

static float
measure_names (const WgWhyColumn *self, const GArray *bars)
{
  float width = 0;

  for (guint i = 0; i < bars->len; i++) {
    const Bar *bar = &g_array_index (bars, Bar, i);
    width = MAX (width, wg_why_measure (self, bar->name, NAME_TEXT, get_font (bar)));
  }
  return MIN (width, MAX_NAME_SHARE * self->width);
}

void
wg_why_add_parts (WgWhyColumn *self)
{
  const WgReport *other =
      wg_why_get_estimate (self->chart->beside) != NULL ? self->chart->beside : self->report;
  g_autoptr (GArray) bars = list_bars (self->report);
  g_autoptr (GArray) other_bars = list_bars (other);
  float names_width = MAX (measure_names (self, bars), measure_names (self, other_bars));
  float room = self->width - names_width - WG_WHY_GAP;
  double scale = MIN (choose_scale (self, bars, room), choose_scale (self, other_bars, room));

  wg_why_add_heading (self, _ ("How long each part of the GPU is busy"));
  for (guint i = 0; i < bars->len; i++) {
    const Bar *bar = &g_array_index (bars, Bar, i);

    add_row (self, bar, names_width, scale);
    if (bar->kind != BAR_WHOLE)
      continue;

    wg_why_add_cell (
        self, (WgCell){ .rect = { self->x, self->y + 2, self->width, 1 }, .fill = self->palette->neutral });
    self->y += WG_WHY_GAP / 2 + 1;
  }
  add_unused (self);
}
