/* Gathers the GPUs' peaks from reports, and draws and labels them as roofs. */
#include "ui/charts/roofs.h"

#include "gpu/model/estimate-words.h"
#include "ui/scene/font.h"

#include <glib/gi18n.h>
#include <math.h>

#define LABEL_STEPS 16
#define LARGEST_PEAK 1e30
/* A profile's peak and the one that the driver gives for the same GPU differ by less than this factor. */
#define SAME_PEAK 1.25

static const WgPart levels[] = { WG_PART_DEVICE_MEMORY, WG_PART_L2, WG_PART_L1 };
#define N_LEVELS G_N_ELEMENTS (levels)

typedef struct {
  double bytes_per_s[N_LEVELS]; /* 0 for a cache whose peak is not known */
  double flops_per_s;
  guint device;
} Roof;

typedef struct {
  WgPoint start;
  WgPoint ridge; /* where it meets the flat roof */
} Slope;

static double
check_peak (double peak)
{
  return peak >= 1 && peak < LARGEST_PEAK ? peak : 0;
}

static Roof
read_roof (const WgReport *report, guint device)
{
  const WgEstimate *estimate = report->estimate;
  Roof roof = { .device = device };

  if (estimate != NULL) {
    const WgLevels *peaks = &estimate->peak_bytes_per_s;

    roof = (Roof){ { check_peak (peaks->device_memory), check_peak (peaks->l2), check_peak (peaks->l1) },
                   check_peak (estimate->peak_flops_per_s),
                   device };
  }
  if (report->timing != NULL && check_peak (report->timing->peak_bytes_per_s) > 0)
    roof.bytes_per_s[0] = report->timing->peak_bytes_per_s;
  if (report->timing != NULL && roof.flops_per_s == 0)
    roof.flops_per_s = check_peak (report->timing->peak_flops_per_s);
  return roof;
}

static Roof *
get_roof (const WgRoofs *self, guint index)
{
  return &g_array_index (self->list, Roof, index);
}

static void
merge_roof (WgRoofs *self, Roof roof)
{
  for (guint i = 0; i < self->list->len; i++) {
    Roof *other = get_roof (self, i);
    if (other->device != roof.device || fabs (log (other->flops_per_s / roof.flops_per_s)) > log (SAME_PEAK))
      continue;

    for (guint level = 0; level < N_LEVELS; level++)
      other->bytes_per_s[level] = MAX (other->bytes_per_s[level], roof.bytes_per_s[level]);
    return;
  }
  g_array_append_val (self->list, roof);
}

WgRoofs
wg_roofs_make (WgPlot *plot, const guint *devices)
{
  WgRoofs self = { .plot = plot, .list = g_array_new (FALSE, FALSE, sizeof (Roof)) };

  for (guint i = 0; i < plot->n_runs; i++) {
    Roof roof = read_roof (plot->runs[i].report, devices[i]);

    if (plot->runs[i].reading.known && roof.flops_per_s > 0 && roof.bytes_per_s[0] > 0)
      merge_roof (&self, roof);
  }
  return self;
}

void
wg_roofs_clear (WgRoofs *self)
{
  g_clear_pointer (&self->list, g_array_unref);
}

void
wg_roofs_widen (const WgRoofs *self, WgRoofBounds *bounds)
{
  for (guint i = 0; i < self->list->len; i++) {
    const Roof *roof = get_roof (self, i);

    bounds->low = MIN (bounds->low, roof->flops_per_s / 10);
    bounds->high = MAX (bounds->high, roof->flops_per_s * 1.2);
    for (guint level = 0; level < N_LEVELS; level++) {
      if (roof->bytes_per_s[level] > 0) {
        bounds->left = MIN (bounds->left, roof->flops_per_s / roof->bytes_per_s[level] / 10);
        bounds->right = MAX (bounds->right, roof->flops_per_s / roof->bytes_per_s[level] * 10);
      }
    }
  }
}

gboolean
wg_roofs_need_caches (const WgRoofs *self, double intensity, double flops_per_s)
{
  for (guint i = 0; i < self->list->len; i++)
    if (flops_per_s > intensity * get_roof (self, i)->bytes_per_s[0])
      return TRUE;
  return FALSE;
}

gboolean
wg_roofs_have_caches (const WgRoofs *self)
{
  for (guint i = 0; i < self->list->len; i++)
    if (get_roof (self, i)->bytes_per_s[1] > 0 || get_roof (self, i)->bytes_per_s[2] > 0)
      return TRUE;
  return FALSE;
}

/* Drawing */

static Slope
place_slope (const WgRoofs *self, const Roof *roof, guint level)
{
  double bytes_per_s = roof->bytes_per_s[level];
  double first = MAX (self->x.min, self->y.min / bytes_per_s);

  return (Slope){ { wg_axis_place (&self->x, first), wg_axis_place (&self->y, first * bytes_per_s) },
                  { wg_axis_place (&self->x, roof->flops_per_s / bytes_per_s),
                    wg_axis_place (&self->y, roof->flops_per_s) } };
}

static WgPoint
find_along (Slope slope, float share)
{
  return (WgPoint){ slope.start.x + share * (slope.ridge.x - slope.start.x),
                    slope.start.y + share * (slope.ridge.y - slope.start.y) };
}

/* The caches' roofs are paler, and come first so that the one of device memory lies over them. */
void
wg_roofs_add_lines (const WgRoofs *self)
{
  WgPlot *plot = self->plot;

  for (guint level = N_LEVELS; level-- > 0;) {
    for (guint i = 0; i < self->list->len; i++) {
      const Roof *roof = get_roof (self, i);
      if (roof->bytes_per_s[level] == 0)
        continue;

      Slope slope = place_slope (self, roof, level);
      WgColour hue = wg_plot_get_series_colour (plot, roof->device);
      WgColour colour = level == 0 ? hue : wg_palette_fill (plot->palette, hue);
      wg_scene_add_line (plot->scene, slope.start, slope.ridge, 2, colour);
      wg_scene_add_line (plot->scene, slope.ridge, (WgPoint){ self->x.end, slope.ridge.y }, 2, colour);
    }
  }
}

/* The y of the roof at @x, which is flat from its ridge on. */
static float
find_height (Slope slope, float x)
{
  return x >= slope.ridge.x ? slope.ridge.y
                            : find_along (slope, (x - slope.start.x) / (slope.ridge.x - slope.start.x)).y;
}

gboolean
wg_roofs_cross (const WgRoofs *self, const WgLabel *label)
{
  WgRect rect = wg_rect_inset (wg_font_label_bounds (label), -1);

  for (guint i = 0; i < self->list->len; i++) {
    for (guint level = 0; level < N_LEVELS; level++) {
      if (get_roof (self, i)->bytes_per_s[level] == 0)
        continue;

      Slope slope = place_slope (self, get_roof (self, i), level);
      if (find_height (slope, rect.x) >= rect.y &&
          find_height (slope, rect.x + rect.width) <= rect.y + rect.height)
        return TRUE;
    }
  }
  return FALSE;
}

static gboolean
try_label (const WgRoofs *self, WgLabel label)
{
  WgRect within = self->frame;

  within.y -= WG_PLOT_LINE;
  within.height += WG_PLOT_LINE;
  return !wg_roofs_cross (self, &label) && wg_plot_try_label (self->plot, label, within);
}

/* Spreads the tries outwards from the middle of the slope. */
static WgPoint
find_place_to_try (Slope slope, int step)
{
  int from_middle = step / 2 * (step % 2 == 0 ? 1 : -1);

  return find_along (slope, 0.5F + (float) from_middle / LABEL_STEPS);
}

/* Above the slope if there is room, or else below it. Between two close slopes, it interrupts its own. */
static void
add_slope_label (const WgRoofs *self, WgLabel label, Slope slope)
{
  for (int step = 1; step < LABEL_STEPS; step++) {
    WgPoint on = find_place_to_try (slope, step);

    for (int side = -1; side <= 1; side += 2) {
      label.at = (WgPoint){ on.x + side * WG_PLOT_GAP, on.y + side * WG_PLOT_GAP };
      label.align = side < 0 ? 1 : 0;
      if (try_label (self, label))
        return;
    }
  }

  label.align = 0.6F;
  for (int step = 1; step < LABEL_STEPS; step++) {
    label.at = find_place_to_try (slope, step);
    if (wg_plot_try_label (self->plot, label, self->frame)) {
      wg_scene_fill (self->plot->scene, wg_font_label_bounds (&label), 0, self->plot->palette->background);
      return;
    }
  }
}

/* The roofs of similar GPUs lie close together, so it moves along, and to the other side, until there is
 * room.
 */
static void
add_flat_label (const WgRoofs *self, WgLabel label, WgPoint ridge)
{
  label.align = 1;
  for (int step = 0; step < LABEL_STEPS; step++) {
    for (int side = -1; side <= 1; side += 2) {
      label.at = (WgPoint){ self->x.end - (1 + 3 * step) * WG_PLOT_GAP, ridge.y + side * WG_PLOT_SMALL_TEXT };
      if (try_label (self, label))
        return;
    }
  }
}

void
wg_roofs_add_labels (const WgRoofs *self)
{
  WgPlot *plot = self->plot;

  for (guint i = 0; i < self->list->len; i++) {
    const Roof *roof = get_roof (self, i);
    g_autofree char *arithmetic = wg_measure_format (WG_MEASURE_FLOPS, roof->flops_per_s);
    WgLabel label = { .text = wg_scene_printf (plot->scene, _ ("Arithmetic, %s"), arithmetic),
                      .size = WG_PLOT_SMALL_TEXT,
                      .font = WG_FONT_BOLD,
                      .colour = wg_plot_get_series_colour (plot, roof->device) };

    add_flat_label (self, label, place_slope (self, roof, 0).ridge);
    for (guint level = 0; level < N_LEVELS; level++) {
      if (roof->bytes_per_s[level] == 0)
        continue;

      g_autofree char *rate = wg_measure_format (WG_MEASURE_BANDWIDTH, roof->bytes_per_s[level]);
      label.text = wg_scene_printf (plot->scene, "%s, %s", wg_part_get_title (levels[level]), rate);
      add_slope_label (self, label, place_slope (self, roof, level));
    }
  }
}
