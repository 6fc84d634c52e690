/* Raises the contrast of a tag's text, and keeps its hue. */
#include "ui/widgets/editor/legible-ink.h"

#include "ui/scene/palette.h"

/* WCAG's least for small text. */
#define LEAST_CONTRAST 4.5
#define N_STEPS 32

static WgColour
to_colour (const GdkRGBA *rgba)
{
  return 0xFF000000U | (uint32_t) lroundf (rgba->red * 255) << 16 |
         (uint32_t) lroundf (rgba->green * 255) << 8 | (uint32_t) lroundf (rgba->blue * 255);
}

void
wg_legible_ink_adjust (GtkTextTag *tag, const char *background)
{
  gboolean has_ink;
  gboolean has_background;
  g_autoptr (GdkRGBA) given = NULL;
  g_object_get (tag, "foreground-set", &has_ink, "background-set", &has_background, "foreground-rgba", &given,
                NULL);
  if (!has_ink || has_background || given == NULL)
    return;

  GdkRGBA parsed;
  gdk_rgba_parse (&parsed, background);
  WgColour paper = to_colour (&parsed);
  WgColour ink = to_colour (given);
  for (uint32_t step = 1; step <= N_STEPS && wg_colour_contrast (ink, paper) < LEAST_CONTRAST; step++)
    ink = wg_colour_mix (to_colour (given), wg_colour_ink (paper), (double) step / N_STEPS);

  g_autofree char *name = g_strdup_printf ("#%06x", ink & 0xFFFFFF);
  if (ink != to_colour (given))
    g_object_set (tag, "foreground", name, NULL);
}
