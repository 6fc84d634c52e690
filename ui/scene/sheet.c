/* Lays out the parts that all views share. */
#include "ui/scene/sheet.h"

#include "gpu/model/titles.h"

#include <glib/gi18n.h>

#define LINE_HEIGHT 1.5F
#define RAMP_STEPS 24

WgSheet
wg_sheet_new (const WgViewport *viewport)
{
  const WgPalette *palette = wg_palette_get (viewport);
  float scale = viewport->text_scale > 0 ? viewport->text_scale : 1;
  gboolean roomy = viewport->width >= 700 * scale && viewport->height >= 540 * scale;
  float margin = roomy ? 20 : 10;

  return (WgSheet){
    .scene = wg_scene_new (viewport->width, viewport->height, palette->background),
    .palette = palette,
    .area = { margin, margin * 0.7F, MAX (1, viewport->width - 2 * margin),
              MAX (1, viewport->height - 1.4F * margin) },
    .text_size = (roomy ? 14 : 13) * scale,
    .small_size = (roomy ? 12 : 11) * scale,
    .spacing = roomy ? 12 : 6,
    .titled = viewport->titled,
  };
}

WgRect
wg_sheet_take_top (WgSheet *self, float height)
{
  WgRect strip = self->area;

  strip.height = MIN (height, self->area.height);
  self->area.y += strip.height;
  self->area.height -= strip.height;
  return strip;
}

WgRect
wg_sheet_take_bottom (WgSheet *self, float height)
{
  WgRect strip = self->area;

  strip.height = MIN (height, self->area.height);
  self->area.height -= strip.height;
  strip.y += self->area.height;
  return strip;
}

void
wg_sheet_add_remark (WgSheet *self, const char *text, WgPoint at, float align, float size, float max_width)
{
  wg_scene_add_label (self->scene,
                      (WgLabel){ text, at, align, size, max_width, WG_FONT_PLAIN, self->palette->dim });
}

void
wg_sheet_draw_heading (WgSheet *self, WgRect rect, const char *title, const char *detail)
{
  WgLabel label = { title,
                    { rect.x, rect.y + rect.height / 2 },
                    0,
                    self->text_size,
                    rect.width,
                    WG_FONT_BOLD,
                    self->palette->text };
  float taken = wg_font_label_bounds (&label).width + self->text_size * 0.6F;

  wg_scene_add_label (self->scene, label);
  if (rect.width - taken < 3 * self->text_size)
    return;
  /* It is a pixel smaller, and sits on the same baseline. */
  wg_sheet_add_remark (self, detail, (WgPoint){ rect.x + taken, label.at.y + WG_MIDDLE_TO_BASELINE }, 0,
                       self->text_size - 1, rect.width - taken);
}

void
wg_sheet_add_heading (WgSheet *self, const char *title, const char *detail)
{
  wg_sheet_draw_heading (self, wg_sheet_take_top (self, self->text_size * 1.8F), title, detail);
}

static float
swatch_width (const WgSheet *self, const WgLegendEntry *entry)
{
  const WgCell *swatch = &entry->swatch;

  if (entry->colours != NULL)
    return self->small_size * (entry->smooth ? 6 : 0.6F * (float) entry->n_colours);
  return swatch->fill != 0 || swatch->stroke != 0 || swatch->pattern != WG_HATCHING_NONE
             ? self->small_size + 3
             : 0;
}

/* With the space that follows it. */
static float
spaced_width (const WgSheet *self, float width)
{
  return width > 0 ? width + self->small_size / 2 : 0;
}

static float
small_text_width (const WgSheet *self, const char *text)
{
  return text != NULL ? wg_font_measure (text, self->small_size, WG_FONT_PLAIN) : 0;
}

static void
draw_strip (WgSheet *self, WgRect rect, const WgLegendEntry *entry)
{
  uint32_t steps = entry->smooth ? RAMP_STEPS : entry->n_colours;

  for (uint32_t i = 0; i < steps; i++) {
    double position = (double) i * (entry->n_colours - 1) / MAX (1, steps - 1);
    uint32_t stop = (uint32_t) position;
    WgColour next = entry->colours[MIN (stop + 1, entry->n_colours - 1)];
    float left = roundf (rect.x + rect.width * (float) i / (float) steps);
    float right = roundf (rect.x + rect.width * (float) (i + 1) / (float) steps);
    wg_scene_fill (self->scene, (WgRect){ left, rect.y, right - left, rect.height }, 0,
                   wg_colour_mix (entry->colours[stop], next, position - stop));
  }
}

static void
draw_entry (WgSheet *self, WgPoint at, const WgLegendEntry *entry)
{
  WgLabel label = { entry->start_text, at, 0, self->small_size, 0, WG_FONT_PLAIN, self->palette->dim };
  float side = self->small_size + 3;
  WgCell swatch = entry->swatch;

  wg_scene_add_label (self->scene, label);
  at.x += spaced_width (self, small_text_width (self, entry->start_text));

  swatch.rect = (WgRect){ roundf (at.x), roundf (at.y - side / 2), swatch_width (self, entry), side };
  swatch.radius = MAX (swatch.radius, 2);
  if (entry->colours != NULL)
    draw_strip (self, swatch.rect, entry);
  else
    wg_scene_add_cell (self->scene, swatch);

  label.text = entry->text;
  label.at.x = at.x + spaced_width (self, swatch.rect.width);
  label.max_width = MAX (1, self->area.x + self->area.width - label.at.x + 2);
  wg_scene_add_label (self->scene, label);
}

static float
legend_line_height (const WgSheet *self)
{
  return self->small_size + 8;
}

/* Returns the height that they take. */
static float
place_entries (const WgSheet *self, const WgLegendEntry *entries, uint32_t n_entries, WgPoint *places)
{
  WgPoint next = { 0, 0 };

  for (uint32_t i = 0; i < n_entries; i++) {
    float width = spaced_width (self, small_text_width (self, entries[i].start_text)) +
                  spaced_width (self, swatch_width (self, &entries[i])) +
                  small_text_width (self, entries[i].text);
    if (next.x > 0 && next.x + width > self->area.width)
      next = (WgPoint){ 0, next.y + legend_line_height (self) };
    places[i] = next;
    next.x += width + self->small_size + self->spacing / 2;
  }
  return next.y + legend_line_height (self);
}

float
wg_sheet_measure_legend (const WgSheet *self, const WgLegendEntry *entries, uint32_t n_entries)
{
  g_autofree WgPoint *places = g_new (WgPoint, n_entries);

  return place_entries (self, entries, n_entries, places) + self->spacing / 2;
}

void
wg_sheet_add_legend (WgSheet *self, const WgLegendEntry *entries, uint32_t n_entries)
{
  if (n_entries == 0)
    return;

  g_autofree WgPoint *places = g_new (WgPoint, n_entries);
  float line_height = legend_line_height (self);
  WgRect strip = wg_sheet_take_bottom (self, place_entries (self, entries, n_entries, places));
  for (uint32_t i = 0; i < n_entries; i++)
    draw_entry (self, (WgPoint){ strip.x + places[i].x, strip.y + places[i].y + line_height / 2 },
                &entries[i]);
  wg_sheet_take_bottom (self, self->spacing / 2);
}

static void
draw_centred_lines (WgSheet *self, GStrv lines, float top, WgColour colour)
{
  for (uint32_t i = 0; lines[i] != NULL; i++) {
    WgPoint at = { wg_rect_centre (self->area).x, top + ((float) i + 0.5F) * self->text_size * LINE_HEIGHT };
    wg_scene_add_label (self->scene, (WgLabel){ lines[i], at, 0.5F, self->text_size, self->area.width + 4,
                                                WG_FONT_PLAIN, colour });
  }
}

char *
wg_sheet_describe_launch (const WgReport *report)
{
  g_autofree char *grid = wg_dim3_format_size (report->grid);
  g_autofree char *block = wg_dim3_format_size (report->block);
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("grid %s, block %s"), grid, block);
  for (uint32_t i = 0; i < report->constants->len; i++) {
    const WgConstant *constant = &g_array_index (report->constants, WgConstant, i);
    g_string_append_printf (text, "%s%s=%" G_GINT64_FORMAT, i == 0 ? " · " : " ", constant->name,
                            constant->value);
  }
  if (report->blocks_run == 0)
    return g_string_free (text, FALSE);

  g_string_append (text, " · ");
  if (report->engine == WG_ENGINE_GPU)
    g_string_append_printf (text, _ ("run on %s"), report->device_name);
  else
    g_string_append (text, _ ("simulated"));
  return g_string_free (text, FALSE);
}

static void
draw_rule (WgSheet *self, WgRect strip)
{
  WgRect rule = { strip.x, roundf (strip.y + strip.height / 2), strip.width, 1 };
  wg_scene_fill (self->scene, rule, 0, self->palette->neutral);
}

void
wg_sheet_add_title (WgSheet *self, const WgReport *report, const char *caption)
{
  g_autofree char *launch = wg_sheet_describe_launch (report);
  float line_height = self->text_size * LINE_HEIGHT;
  const char *title = wg_title_translate (report->title);
  float width = wg_font_measure (title, self->text_size, WG_FONT_BOLD) +
                wg_font_measure (launch, self->text_size, WG_FONT_PLAIN);

  wg_sheet_add_heading (self, title, width <= self->area.width ? launch : NULL);
  if (width > self->area.width) {
    WgRect line = wg_sheet_take_top (self, self->small_size * LINE_HEIGHT);
    wg_sheet_add_remark (self, launch, (WgPoint){ line.x, wg_rect_centre (line).y }, 0, self->small_size,
                         line.width);
  }
  draw_rule (self, wg_sheet_take_top (self, self->spacing));
  if (caption == NULL)
    return;

  /* Room for two lines at least, so that the picture keeps its place from one frame to the next. */
  g_auto (GStrv) lines = wg_font_wrap (caption, self->text_size, self->area.width, UINT32_MAX);
  float height = (float) g_strv_length (lines) * line_height;
  WgRect strip = wg_sheet_take_bottom (self, MAX (height, 2 * line_height));
  draw_centred_lines (self, lines, strip.y + (strip.height - height) / 2, self->palette->text);
  draw_rule (self, wg_sheet_take_bottom (self, self->spacing));
}

void
wg_sheet_add_status (WgSheet *self, const char *title, const char *detail)
{
  float width = MIN (self->area.width, 36 * self->text_size);
  g_auto (GStrv) lines = wg_font_wrap (detail != NULL ? detail : "", self->text_size, width, UINT32_MAX);
  WgPoint at = wg_rect_centre (self->area);
  float size = wg_font_fit (title, self->text_size * 1.35F, WG_FONT_BOLD, self->area.width);

  at.y -= (float) g_strv_length (lines) * self->text_size * LINE_HEIGHT / 2;
  wg_scene_add_label (self->scene, (WgLabel){ title, at, 0.5F, size, 0, WG_FONT_BOLD, self->palette->text });
  draw_centred_lines (self, lines, at.y + size, self->palette->dim);
}

void
wg_sheet_draw_selection (WgSheet *self, WgRect rect)
{
  /* Around a cell too small to see, the outline stays large enough to find. */
  const float least_side = 9;
  WgPoint centre = wg_rect_centre (rect);
  float width = MAX (rect.width + 2, least_side);
  float height = MAX (rect.height + 2, least_side);
  float stroke = MIN (width, height) > 24 ? 3 : 2;
  WgRect outline = { centre.x - width / 2, centre.y - height / 2, width, height };

  wg_scene_outline (self->scene, wg_rect_inset (outline, -1), stroke + 2, 2, self->palette->background);
  wg_scene_outline (self->scene, outline, stroke + 1, stroke, self->palette->text);
}
