/* The Why chart's costliest source lines, and the words for a line's cost. */
#include "gpu/model/estimate-words.h"
#include "ui/charts/why-column.h"

#include <glib/gi18n.h>

#define ROW_HEIGHT 22.0F
#define BAR_WIDTH 44.0F
#define BAR_HEIGHT 12.0F
#define ROW_TEXT 13.0F
#define MAX_PLACE_SHARE 0.4F
#define MAX_NOTE_LINES 5
#define MAX_QUOTE_CHARACTERS 200
/* A line with less of the time is not among the costliest. */
#define MIN_SHARE 0.02

uint32_t
wg_why_rank_lines (const WgEstimate *estimate, const WgLineCost **lines)
{
  uint32_t count = 0;

  for (guint i = 0; i < estimate->lines->len; i++) {
    const WgLineCost *line = &g_array_index (estimate->lines, WgLineCost, i);
    if (line->location.line == 0 || line->share < MIN_SHARE)
      continue;

    uint32_t place = count;
    for (; place > 0 && lines[place - 1]->share < line->share; place--)
      if (place < WG_CHART_MAX_QUOTES)
        lines[place] = lines[place - 1];
    if (place < WG_CHART_MAX_QUOTES)
      lines[place] = line;
    count = MIN (count + 1, WG_CHART_MAX_QUOTES);
  }
  return count;
}

/* An interned text, or NULL if @text has no such line. */
static const char *
quote_line (const char *text, uint32_t line)
{
  for (; text != NULL && line > 1; line--) {
    text = strchr (text, '\n');
    text = text != NULL ? text + 1 : NULL;
  }
  if (text == NULL)
    return NULL;

  g_autofree char *whole = g_utf8_make_valid (text, (gssize) strcspn (text, "\n"));
  g_strstrip (g_strdelimit (whole, "\t", ' '));
  g_autofree char *start = g_utf8_substring (whole, 0, MIN (g_utf8_strlen (whole, -1), MAX_QUOTE_CHARACTERS));
  return g_intern_string (start);
}

void
wg_why_quote_lines (WgChart *chart, const WgRun *run)
{
  const WgKernel *kernel = run->launch->kernel;
  const WgLineCost *lines[WG_CHART_MAX_QUOTES];
  uint32_t count = run->report->estimate != NULL ? wg_why_rank_lines (run->report->estimate, lines) : 0;

  for (uint32_t i = 0; i < count; i++) {
    WgLocation location = lines[i]->location;
    const WgSourceFile *file = wg_source_files_find (kernel->module->sources, location.file);
    const char *own_text = g_strcmp0 (location.file, kernel->file_name) == 0 ? run->experiment->source : NULL;

    chart->quotes[i] = quote_line (file != NULL ? file->text : own_text, location.line);
  }
}

char *
wg_why_format_share (double share)
{
  return share < 0.005 ? g_strdup (_ ("<1 %")) : g_strdup_printf (_ ("%.0f %%"), 100 * MIN (share, 1));
}

char *
wg_why_describe_line (const WgLineCost *line, const char *main_file)
{
  g_autofree char *share = wg_why_format_share (line->share);
  g_autofree char *heading = g_strdup_printf (_ ("Line %s: an estimated %s of the time (%s)"),
                                              wg_location_format_line (line->location, main_file), share,
                                              wg_part_get_title (line->part));

  return g_strjoin ("\n", heading, line->note, NULL);
}

static const char *
format_place (WgWhyColumn *self, const WgLineCost *line)
{
  return wg_scene_printf (self->scene, _ ("Line %s"),
                          wg_location_format_line (line->location, self->report->file_name));
}

/* Without its text, as in saved results, a line names the part that most of its time goes to. */
static void
add_row (WgWhyColumn *self, const WgLineCost *line, const char *quote, float place_width)
{
  g_autofree char *share = wg_why_format_share (line->share);
  g_autofree char *widest_share = wg_why_format_share (1);
  g_autofree char *tooltip = wg_why_describe_line (line, self->report->file_name);
  float middle = self->y + ROW_HEIGHT / 2;
  float share_end =
      self->x + BAR_WIDTH + WG_WHY_GAP / 2 + wg_why_measure (self, widest_share, ROW_TEXT, WG_FONT_BOLD);
  float text_x = share_end + place_width + 2 * WG_WHY_GAP;
  WgRect bar = { self->x, middle - BAR_HEIGHT / 2, BAR_WIDTH, BAR_HEIGHT };

  wg_why_add_cell (self, (WgCell){ .rect = bar, .fill = self->palette->neutral });
  bar.width *= (float) MIN (line->share, 1);
  wg_why_add_bar (self, bar, wg_why_get_strong_hue (self));
  wg_why_add_label (self, (WgLabel){ share, { share_end, middle }, 1, ROW_TEXT, .font = WG_FONT_BOLD });
  wg_why_add_label (self, (WgLabel){ format_place (self, line),
                                     { share_end + WG_WHY_GAP, middle },
                                     0,
                                     ROW_TEXT,
                                     place_width + 1,
                                     .colour = self->palette->dim });
  wg_why_add_label (self, (WgLabel){ quote != NULL ? quote : wg_part_get_title (line->part),
                                     { text_x, middle },
                                     0,
                                     quote != NULL ? WG_WHY_SMALL_TEXT : ROW_TEXT,
                                     MAX (self->x + self->width - text_x, 1),
                                     quote != NULL ? WG_FONT_MONOSPACE : WG_FONT_PLAIN });
  wg_why_add_hit (self, (WgRect){ self->x, self->y, self->width, ROW_HEIGHT }, WG_WHY_N_ROWS, tooltip);
  self->y += ROW_HEIGHT;
}

void
wg_why_add_lines (WgWhyColumn *self)
{
  const WgLineCost *lines[WG_CHART_MAX_QUOTES];
  uint32_t count = wg_why_rank_lines (self->estimate, lines);
  float place_width = 0;
  if (count == 0)
    return;

  /* The window has the others beside the source. */
  if (self->chart->is_live)
    count = 1;
  for (uint32_t i = 0; i < count; i++)
    place_width =
        MAX (place_width, wg_why_measure (self, format_place (self, lines[i]), ROW_TEXT, WG_FONT_PLAIN));

  wg_why_add_heading (self, count == 1 ? _ ("The costliest line") : _ ("The costliest lines"));
  for (uint32_t i = 0; i < count; i++) {
    add_row (self, lines[i], self->chart->quotes[i], MIN (place_width, MAX_PLACE_SHARE * self->width));
    if (i > 0 || lines[i]->note == NULL)
      continue;

    wg_why_add_paragraph (self, (WgLabel){ .text = lines[i]->note, .size = ROW_TEXT }, MAX_NOTE_LINES);
    self->y += count > 1 ? WG_WHY_GAP / 2 : 0;
  }
}
