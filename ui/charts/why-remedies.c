/* The Why chart's advice: what would help, most first, with the gain to expect. */
#include "gpu/model/estimate-words.h"
#include "ui/charts/why-column.h"

#include <glib/gi18n.h>

#define PADDING 10.0F
#define END_PADDING 6.0F
#define ROW_GAP 5.0F
#define ROW_TEXT 13.0F
#define MAX_MESSAGE_LINES 6
#define BUTTON_HEIGHT 34.0F
#define BUTTON_PADDING 28.0F /* beside its label */

static gboolean
offers_large_size (const WgChart *chart, const WgEstimate *estimate)
{
  return chart->is_live && chart->has_large_size && estimate->limit == WG_PART_LAUNCH;
}

const char *
wg_why_get_button_label (const WgChart *chart, uint32_t row)
{
  const WgEstimate *estimate =
      chart->kind == WG_CHART_WHY ? wg_why_get_estimate (wg_why_get_report (chart)) : NULL;

  if (estimate == NULL)
    return NULL;
  if (row == WG_WHY_LARGE_SIZE_ROW)
    return offers_large_size (chart, estimate) ? _ ("Try It") : NULL;
  if (row >= estimate->remedies->len)
    return NULL;
  return g_array_index (estimate->remedies, WgRemedy, row).has_launch ? _ ("Try It") : _ ("Show Me");
}

static float
measure_buttons (const WgWhyColumn *self)
{
  float width = 0;

  for (uint32_t row = 0; self->chart->is_live && row < WG_WHY_N_ROWS; row++) {
    const char *label = wg_why_get_button_label (self->chart, row);

    if (label != NULL)
      width = MAX (width, wg_why_measure (self, label, WG_WHY_TEXT, WG_FONT_PLAIN) + BUTTON_PADDING);
  }
  return width;
}

/* @gain and @launch may be NULL. */
static void
add_row (WgWhyColumn *self, uint32_t row, const char *message, const char *gain, const char *launch)
{
  const double ink_share = 0.3;
  WgWhyColumn inside = *self;

  inside.x += PADDING;
  inside.y += END_PADDING;
  inside.width = MAX (self->width - 2 * PADDING - measure_buttons (self), 1);
  if (gain != NULL)
    wg_why_add_paragraph (
        &inside,
        (WgLabel){ .text = gain,
                   .size = ROW_TEXT,
                   .font = WG_FONT_BOLD,
                   .colour = wg_colour_mix (self->palette->hues[2], self->palette->text, ink_share) },
        1);
  wg_why_add_paragraph (&inside, (WgLabel){ .text = message, .size = ROW_TEXT }, MAX_MESSAGE_LINES);
  if (launch != NULL)
    wg_why_add_remark (&inside, launch);

  WgRect rect = { self->x, self->y, self->width,
                  MAX (inside.y - self->y, BUTTON_HEIGHT + END_PADDING) + END_PADDING };
  g_autofree char *tooltip = g_strjoin ("\n", message, gain, launch, NULL);
  wg_why_add_cell (self, (WgCell){ .rect = rect, .radius = WG_WHY_RADIUS, .fill = self->palette->panel });
  wg_why_add_hit (self, rect, row, tooltip);
  self->y += rect.height + ROW_GAP;
}

static char *
format_launch (const WgRemedy *remedy)
{
  g_autofree char *grid = wg_dim3_format_size (remedy->grid);
  g_autofree char *block = wg_dim3_format_size (remedy->block);

  return g_strdup_printf (_ ("With grid %s and block %s"), grid, block);
}

void
wg_why_add_remedies (WgWhyColumn *self)
{
  const GArray *remedies = self->estimate->remedies;
  gboolean is_small = offers_large_size (self->chart, self->estimate);

  wg_why_add_heading (self, remedies->len > 1 ? _ ("What would help, most first") : _ ("What would help"));
  if (remedies->len == 0 && !is_small) {
    wg_why_add_paragraph (
        self,
        (WgLabel){ .text = self->estimate->limit == WG_PART_LAUNCH
                               ? _ ("Give each launch more work: this one is too small to keep a GPU busy.")
                               : _ ("None of the usual changes would gain much here."),
                   .size = ROW_TEXT },
        MAX_MESSAGE_LINES);
    return;
  }

  if (is_small)
    add_row (
        self, WG_WHY_LARGE_SIZE_ROW,
        _ ("This size is made for pictures, and is too small to keep a GPU busy. The large size shows what limits the kernel itself."),
        NULL, NULL);
  for (uint32_t i = 0; i < MIN (remedies->len, WG_WHY_MAX_REMEDIES); i++) {
    const WgRemedy *remedy = &g_array_index (remedies, WgRemedy, i);
    g_autofree char *message = wg_remedy_format (remedy, self->report->file_name);
    g_autofree char *gain = wg_remedy_format_gain (remedy);
    g_autofree char *launch = remedy->has_launch ? format_launch (remedy) : NULL;

    add_row (self, i, message, gain, launch);
  }
  self->y -= ROW_GAP;
}
