/* The Why chart's boxes: the bytes at each level between the threads and device memory. */
#include "gpu/model/estimate-words.h"
#include "ui/charts/why-column.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_LEVELS 4
#define PADDING 6.0F
#define ARROW_SHARE 0.065F
#define MIN_SHAFT 1.5F
#define MAX_SHAFT 14.0F
#define BYTES_TEXT 16.0F
#define MIN_TEXT 9.0F
/* From this many times the bytes that the threads want, the sectors' size is worth a remark. */
#define WASTEFUL_RATIO 1.5

typedef struct {
  const char *name;
  const char *explanation;
  double bytes;
  const char *caption;
  gboolean is_limit;
} Level;

static char *
format_bytes (double bytes)
{
  return g_format_size ((guint64) CLAMP (bytes, 0, (double) INT64_MAX));
}

static double
to_per_cent (double share)
{
  return 100 * CLAMP (share, 0, 1);
}

/* What a cache does not pass on, it has found. */
static const char *
caption_cache (WgWhyColumn *self, double bytes, double passed_on)
{
  if (bytes <= 0)
    return _ ("not used");

  /* "100 %" is kept for a cache that passes nothing on. */
  double found = to_per_cent (1 - passed_on / bytes);
  return wg_scene_printf (self->scene, _ ("%.0f %% found here"), passed_on > 0 ? MIN (found, 99) : found);
}

static const char *
caption_device_memory (WgWhyColumn *self)
{
  const double seconds_a_ms = 1e-3;
  const WgEstimate *estimate = self->estimate;
  double most_bytes = estimate->peak_bytes_per_s.device_memory * estimate->ms * seconds_a_ms;

  if (most_bytes <= 0)
    return _ ("moved");
  return wg_scene_printf (self->scene, _ ("%.0f %% of its peak"),
                          to_per_cent (estimate->bytes.device_memory / most_bytes));
}

/* The size, up to @size, at which @text fits in @width. */
static float
fit_text (const WgWhyColumn *self, const char *text, float size, float width)
{
  while (size > MIN_TEXT && wg_why_measure (self, text, size, WG_FONT_BOLD) > width)
    size -= 0.5F;
  return size;
}

/* Writes a level's words into a box at @x, and returns where they end. */
static float
add_words (const WgWhyColumn *self, const Level *level, float x, float width)
{
  const float margin = 2;
  g_autofree char *bytes = format_bytes (level->bytes);
  WgWhyColumn box = *self;

  box.x = x + margin;
  box.width = MAX (width - 2 * margin, 1);

  WgLabel name = { .text = level->name, .align = 0.5F, .size = WG_WHY_SMALL_TEXT };
  while (name.size > MIN_TEXT && wg_why_measure (self, name.text, name.size, WG_FONT_PLAIN) > box.width)
    name.size -= 0.5F;
  box.y += PADDING + (wg_why_get_line_height (WG_WHY_SMALL_TEXT) - wg_why_get_line_height (name.size));
  wg_why_add_paragraph (&box, name, 1);
  wg_why_add_paragraph (&box,
                        (WgLabel){ .text = bytes,
                                   .align = 0.5F,
                                   .size = fit_text (self, bytes, BYTES_TEXT, box.width),
                                   .font = WG_FONT_BOLD },
                        1);
  wg_why_add_paragraph (&box,
                        (WgLabel){ .text = level->caption,
                                   .align = 0.5F,
                                   .size = WG_WHY_SMALL_TEXT - 1,
                                   .colour = self->palette->dim },
                        2);
  return box.y + PADDING;
}

static void
add_box (WgWhyColumn *self, const Level *level, WgRect rect)
{
  WgColour hue = wg_why_get_strong_hue (self);
  g_autofree char *bytes = format_bytes (level->bytes);
  g_autofree char *tooltip =
      g_strdup_printf ("%s · %s · %s\n%s", level->name, bytes, level->caption, level->explanation);

  wg_why_add_cell (
      self, (WgCell){ .rect = rect,
                      .radius = WG_WHY_RADIUS,
                      .fill = level->is_limit ? wg_palette_pale (self->palette, hue) : self->palette->panel,
                      .stroke_width = level->is_limit ? 2 : 1,
                      .stroke = level->is_limit ? hue : self->palette->border });
  wg_why_add_hit (self, rect, WG_WHY_N_ROWS, tooltip);
}

/* It points to the left within @gap. @share of the most bytes sets how thick it is. */
static void
add_arrow (WgWhyColumn *self, WgRect gap, double share, WgColour colour)
{
  const float clearance = 2, barb = 4;
  float shaft = MIN_SHAFT + (MAX_SHAFT - MIN_SHAFT) * (float) sqrt (CLAMP (share, 0, 1));
  float middle = gap.y + gap.height / 2, reach = shaft / 2 + barb;
  float tip = gap.x + clearance, neck = tip + gap.width * 0.4F, tail = gap.x + gap.width - clearance;

  wg_why_add_polygon (self, (WgPolygon){ { { neck - 1, middle - shaft / 2 },
                                           { tail, middle - shaft / 2 },
                                           { tail, middle + shaft / 2 },
                                           { neck - 1, middle + shaft / 2 } },
                                         colour });
  wg_why_add_polygon (
      self,
      (WgPolygon){ { { neck, middle - reach }, { neck, middle + reach }, { tip, middle }, { tip, middle } },
                   colour });
}

static void
add_levels (WgWhyColumn *self, const Level *levels)
{
  float gap = floorf (self->width * ARROW_SHARE) - (self->width < WG_WHY_NARROW_WIDTH ? WG_WHY_GAP : 0);
  float width = (self->width - (N_LEVELS - 1) * gap) / N_LEVELS, bottom = self->y;
  double most_bytes = 1;

  for (uint32_t i = 0; i < N_LEVELS; i++) {
    float end = add_words (self, &levels[i], self->x + (float) i * (width + gap), width);

    bottom = MAX (bottom, end);
    most_bytes = MAX (most_bytes, levels[i].bytes);
  }

  for (uint32_t i = 0; i < N_LEVELS; i++) {
    WgRect box = { self->x + (float) i * (width + gap), self->y, width, bottom - self->y };

    add_box (self, &levels[i], box);
    if (i > 0)
      add_arrow (self, (WgRect){ box.x - gap, box.y, gap, box.height }, levels[i].bytes / most_bytes,
                 levels[i].is_limit ? wg_why_get_strong_hue (self) : wg_why_get_quiet_hue (self));
  }
  self->y = bottom;
}

static void
add_remarks (WgWhyColumn *self)
{
  const WgLevels *bytes = &self->estimate->bytes;
  g_autoptr (GString) text = g_string_new (NULL);

  if (bytes->threads > 0 && bytes->l1 >= WASTEFUL_RATIO * bytes->threads) {
    g_string_append_printf (text,
                            _ ("Memory moves in whole sectors: %.1f × the bytes that the threads want."),
                            bytes->l1 / bytes->threads);
    g_string_append_c (text, ' ');
  }
  if (bytes->shared_memory > 0) {
    g_autofree char *shared = format_bytes (bytes->shared_memory);

    g_string_append_printf (text, _ ("Another %s go to and from shared memory."), shared);
  }
  if (text->len == 0)
    return;

  self->y += WG_WHY_GAP / 2;
  wg_why_add_remark (self, g_strchomp (text->str));
}

void
wg_why_add_bytes (WgWhyColumn *self)
{
  const WgLevels *bytes = &self->estimate->bytes;
  WgPart limit = self->estimate->limit;
  const Level levels[N_LEVELS] = {
    { _ ("Threads"), _ ("What the threads load from, and store to, global and local memory."), bytes->threads,
      _ ("asked for") },
    { wg_part_get_title (WG_PART_L1),
      _ ("The sectors of 32 bytes that hold what the threads ask for. Lanes that want the same sector share it."),
      bytes->l1, caption_cache (self, bytes->l1, bytes->l2), limit == WG_PART_L1 },
    { wg_part_get_title (WG_PART_L2),
      _ ("The sectors that L1 lacks, and all that are stored. A store that stays in L2 counts as found."),
      bytes->l2, caption_cache (self, bytes->l2, bytes->device_memory), limit == WG_PART_L2 },
    { wg_part_get_title (WG_PART_DEVICE_MEMORY), _ ("The sectors that L2 lacks, or has to write back."),
      bytes->device_memory, caption_device_memory (self), limit == WG_PART_DEVICE_MEMORY },
  };
  if (bytes->threads <= 0 && bytes->l2 <= 0 && bytes->shared_memory <= 0)
    return;

  wg_why_add_heading (self, _ ("Where the bytes go"));
  add_levels (self, levels);
  add_remarks (self);
}
