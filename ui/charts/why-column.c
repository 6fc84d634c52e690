/* The text, bars and hits that the sections of the Why chart are made of. */
#include "ui/charts/why-column.h"

#include "ui/charts/plot.h"
#include "ui/scene/font.h"

#include <math.h>

#define LINE_SPACING 1.4F
#define HEADING_TEXT 15.0F
#define MAX_REMARK_LINES 4

float
wg_why_measure (const WgWhyColumn *self, const char *text, float size, WgFont font)
{
  return wg_font_measure (text, size * self->zoom, font) / self->zoom;
}

/* Keeps each number on one line with its unit. */
static char *
join_units (const char *text)
{
  static GRegex *space_before_unit;
  if (g_once_init_enter (&space_before_unit))
    g_once_init_leave (&space_before_unit, g_regex_new ("(?<=[0-9]) (?=(µs|ms|s)\\b)", 0, 0, NULL));
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return g_regex_replace_literal (space_before_unit, valid, -1, 0, "\u00a0", 0, NULL);
}

/* No line is wider than the label's max_width, unless it is one word or the last of @most_lines. */
static GStrv
wrap (const WgWhyColumn *self, WgLabel label, uint32_t most_lines)
{
  if (wg_why_measure (self, label.text, label.size, label.font) <= label.max_width &&
      strchr (label.text, '\n') == NULL)
    return g_strdupv ((char *[]){ (char *) label.text, NULL });

  g_autofree char *text = join_units (label.text);
  /* Lines are broken by the plain font's widths, so those of a wider font get less room. */
  float plain = wg_why_measure (self, label.text, label.size, WG_FONT_PLAIN);
  float own = wg_why_measure (self, label.text, label.size, label.font);
  float width = own > plain ? label.max_width * plain / own - label.size : label.max_width;

  return wg_font_wrap (text, label.size * self->zoom, width * self->zoom, most_lines);
}

float
wg_why_get_line_height (float size)
{
  return ceilf (size * LINE_SPACING);
}

/* On whole pixels, so that edges are sharp. */
static WgRect
place_rect (const WgWhyColumn *self, WgRect rect)
{
  return (WgRect){ roundf (rect.x * self->zoom), roundf (rect.y * self->zoom),
                   MAX (roundf (rect.width * self->zoom), 1), MAX (roundf (rect.height * self->zoom), 1) };
}

static WgPoint
place_point (const WgWhyColumn *self, WgPoint point)
{
  return (WgPoint){ point.x * self->zoom, point.y * self->zoom };
}

void
wg_why_add_label (WgWhyColumn *self, WgLabel label)
{
  label.at = place_point (self, label.at);
  label.size *= self->zoom;
  label.max_width *= self->zoom;
  if (label.colour == 0)
    label.colour = self->palette->text;
  wg_scene_add_label (self->scene, label);
}

void
wg_why_add_cell (WgWhyColumn *self, WgCell cell)
{
  cell.rect = place_rect (self, cell.rect);
  cell.radius *= self->zoom;
  cell.stroke_width = ceilf (cell.stroke_width * floorf (self->zoom + 0.5F));
  wg_scene_add_cell (self->scene, cell);
}

void
wg_why_add_polygon (WgWhyColumn *self, WgPolygon polygon)
{
  for (size_t i = 0; i < G_N_ELEMENTS (polygon.corners); i++)
    polygon.corners[i] = place_point (self, polygon.corners[i]);
  wg_scene_add_polygon (self->scene, polygon);
}

void
wg_why_add_bar (WgWhyColumn *self, WgRect rect, WgColour hue)
{
  const float least_width = 2;

  rect.width = MAX (rect.width, least_width);
  wg_why_add_cell (self, (WgCell){ .rect = rect,
                                   .fill = wg_palette_pale (self->palette, hue),
                                   .pattern = WG_HATCHING_LINES,
                                   .pattern_colour = hue,
                                   .stroke_width = 1,
                                   .stroke = hue });
}

/* A hit's element is its row counted from 1, so that the hits of other charts are no rows. */
void
wg_why_add_hit (WgWhyColumn *self, WgRect rect, uint32_t row, const char *tooltip)
{
  wg_scene_add_hit (self->scene,
                    (WgHit){ .rect = place_rect (self, rect),
                             .target = { .kind = WG_PICK_NOTE,
                                         .element = row < WG_WHY_N_ROWS ? row + 1 : 0,
                                         .index = WG_PLOT_NO_RUN,
                                         .tooltip = wg_scene_printf (self->scene, "%s", tooltip) } });
}

uint32_t
wg_why_get_row (const WgHit *hit)
{
  return hit->target.element > 0 ? (uint32_t) hit->target.element - 1 : WG_WHY_N_ROWS;
}

void
wg_why_add_paragraph (WgWhyColumn *self, WgLabel label, uint32_t most_lines)
{
  float height = wg_why_get_line_height (label.size);

  label.max_width = self->width;
  g_auto (GStrv) lines = wrap (self, label, most_lines);
  for (char **line = lines; *line != NULL; line++) {
    label.text = *line;
    label.at = (WgPoint){ self->x + label.align * self->width, self->y + height / 2 };
    wg_why_add_label (self, label);
    self->y += height;
  }
}

void
wg_why_add_heading (WgWhyColumn *self, const char *text)
{
  wg_why_add_paragraph (self, (WgLabel){ .text = text, .size = HEADING_TEXT, .font = WG_FONT_BOLD }, 2);
  self->y += WG_WHY_GAP / 2;
}

void
wg_why_add_remark (WgWhyColumn *self, const char *text)
{
  wg_why_add_paragraph (self,
                        (WgLabel){ .text = text, .size = WG_WHY_SMALL_TEXT, .colour = self->palette->dim },
                        MAX_REMARK_LINES);
}

WgColour
wg_why_get_strong_hue (const WgWhyColumn *self)
{
  return self->palette->hues[1];
}

WgColour
wg_why_get_quiet_hue (const WgWhyColumn *self)
{
  return self->palette->hues[0];
}
