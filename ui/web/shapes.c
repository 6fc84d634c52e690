/* Writes each kind of item as SVG, as scene-cairo.c draws it. cairo's own SVG would not do: it turns letters
 * into outlines, and no two of its files share anything. */
#include "ui/web/shapes.h"

#include "ui/render/picture.h"
#include "ui/scene/font.h"

#include <math.h>

#define RASTER_SCALE 2
/* SVG's text shrinks to about this fraction under compression, and a PNG not at all. */
#define COMPRESSION 8
/* An item that is in the table already costs time to draw, and a little room in the list. */
#define COST_OF_A_REPEAT 2
/* Painting a raster costs time, however small its PNG. */
#define PIXELS_A_COST 32
/* A label this short fits in any font. */
#define SHORT_LABEL_BYTES 3

typedef struct {
  WgShapes *shapes;
  GString *piece; /* the one being written */
  GString *runs;
  uint32_t first; /* of the run being gathered */
  uint32_t count;
} Writer;

WgShapes *
wg_shapes_new (void)
{
  WgShapes *self = g_new0 (WgShapes, 1);

  self->pieces = g_ptr_array_new_with_free_func (g_free);
  self->patterns = g_string_new (NULL);
  self->numbers = g_hash_table_new (g_str_hash, g_str_equal);
  self->images = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, g_free);
  return self;
}

void
wg_shapes_free (WgShapes *self)
{
  g_hash_table_unref (self->images);
  g_clear_pointer (&self->maps, wg_maps_unref);
  g_hash_table_unref (self->numbers);
  g_string_free (self->patterns, TRUE);
  g_ptr_array_unref (self->pieces);
  g_free (self);
}

static void
end_run (Writer *self)
{
  if (self->count > 0)
    g_string_append_printf (self->runs, "%s%u %u", self->runs->len > 0 ? " " : "", self->first, self->count);
  self->count = 0;
}

static void
end_piece (Writer *self, const char *last_text)
{
  WgShapes *shapes = self->shapes;
  void *found;

  g_string_append (self->piece, last_text);
  if (!g_hash_table_lookup_extended (shapes->numbers, self->piece->str, NULL, &found)) {
    char *piece = g_strdup (self->piece->str);
    found = GUINT_TO_POINTER (shapes->pieces->len);
    g_ptr_array_add (shapes->pieces, piece);
    g_hash_table_insert (shapes->numbers, piece, found);
    shapes->cost += self->piece->len * (g_str_has_prefix (piece, "<image") ? COMPRESSION : 1);
  }
  shapes->cost += COST_OF_A_REPEAT;
  g_string_truncate (self->piece, 0);

  if (GPOINTER_TO_UINT (found) != self->first + self->count) {
    end_run (self);
    self->first = GPOINTER_TO_UINT (found);
  }
  self->count++;
}

static void
append_digits (GString *text, uint64_t number)
{
  if (number >= 10)
    append_digits (text, number / 10);
  g_string_append_c (text, (char) ('0' + number % 10));
}

/* To a tenth of a pixel. A page has millions of numbers, for which printf is slow, and writes commas in some
 * languages. */
static void
append_number (GString *text, const char *before, float number)
{
  uint64_t tenths = (uint64_t) llroundf (fminf (fabsf (number), (float) G_MAXINT32) * 10);

  g_string_append (text, before);
  if (number < 0 && tenths > 0)
    g_string_append_c (text, '-');
  append_digits (text, tenths / 10);
  if (tenths % 10 != 0) {
    g_string_append_c (text, '.');
    append_digits (text, tenths % 10);
  }
}

void
wg_shapes_append_colour (GString *text, WgColour colour)
{
  uint32_t rgba = colour << 8 | colour >> 24;
  uint32_t n_digits = colour >> 24 == 0xFF ? 6 : 8;

  g_string_append_c (text, '#');
  for (uint32_t i = 0; i < n_digits; i++)
    g_string_append_c (text, "0123456789abcdef"[rgba >> (28 - 4 * i) & 0xF]);
}

/* This and the next few leave their last attribute's quote open, for @before of the next to close. */
static void
append_paint (GString *text, const char *before, WgColour colour)
{
  g_string_append (text, before);
  wg_shapes_append_colour (text, colour);
}

static void
open_box (GString *text, const char *element, WgRect rect)
{
  g_string_append (text, element);
  append_number (text, " x='", rect.x);
  append_number (text, "' y='", rect.y);
  append_number (text, "' width='", MAX (rect.width, 0));
  append_number (text, "' height='", MAX (rect.height, 0));
}

static void
open_rect (GString *text, WgRect rect, float radius)
{
  open_box (text, "<rect", rect);
  if (radius > 0)
    append_number (text, "' rx='", radius);
}

static void
append_view_box (GString *text, const char *before, WgRect rect)
{
  append_number (text, before, rect.x);
  append_number (text, " ", rect.y);
  append_number (text, " ", rect.width);
  append_number (text, " ", rect.height);
}

static void
append_points (GString *text, const char *before, const WgPoint *points, uint32_t count)
{
  for (uint32_t i = 0; i < count; i++) {
    append_number (text, i == 0 ? before : " ", points[i].x);
    append_number (text, " ", points[i].y);
  }
}

static void
write_hatching (Writer *self, const WgCell *cell)
{
  /* Each diagonal of a square of 7, with the ends of its neighbours that cut the other two corners. */
  G_STATIC_ASSERT (WG_HATCH_PERIOD == 7);
  static const char *const rising = "M-1 8L8-1M-1 1L1-1M6 8L8 6";
  static const char *const falling = "M-1-1L8 8M6-1L8 1M-1 6L1 8";
  GString *patterns = self->shapes->patterns;
  g_autofree char *name = g_strdup_printf ("hatch-%u-%08x", cell->pattern, cell->pattern_colour);

  if (strstr (patterns->str, name) == NULL) {
    g_string_append_printf (
        patterns, "<pattern id='%s' width='7' height='7' patternUnits='userSpaceOnUse'><path d='%s%s", name,
        rising, cell->pattern == WG_HATCHING_CROSS ? falling : "");
    append_paint (patterns, "' stroke='", cell->pattern_colour);
    g_string_append (patterns, "'/></pattern>");
  }
  open_rect (self->piece, cell->rect, cell->radius);
  g_string_append_printf (self->piece, "' fill='url(#%s)", name);
  end_piece (self, "'/>");
}

static void
write_cell (Writer *self, const WgCell *cell)
{
  if (cell->fill != 0) {
    open_rect (self->piece, cell->rect, cell->radius);
    append_paint (self->piece, "' fill='", cell->fill);
    end_piece (self, "'/>");
  }
  if (cell->pattern != WG_HATCHING_NONE)
    write_hatching (self, cell);
  if (cell->stroke != 0 && cell->stroke_width > 0) {
    /* SVG centres a stroke on its path, and draws nothing of a rectangle that has no area. */
    float width = MIN (cell->stroke_width, MIN (cell->rect.width, cell->rect.height) / 2);
    open_rect (self->piece, wg_rect_inset (cell->rect, width / 2), cell->radius - width / 2);
    append_paint (self->piece, "' stroke='", cell->stroke);
    append_number (self->piece, "' stroke-width='", width);
    end_piece (self, "'/>");
  }
}

static void
write_curve (Writer *self, const WgCurve *curve)
{
  append_points (self->piece, "<path d='M", curve->points, 1);
  append_points (self->piece, "C", curve->points + 1, 3);
  append_paint (self->piece, "' stroke='", curve->colour);
  append_number (self->piece, "' stroke-width='", curve->width);
  end_piece (self, "'/>");
}

static void
write_polygon (Writer *self, const WgPolygon *polygon)
{
  append_points (self->piece, "<path d='M", polygon->corners, G_N_ELEMENTS (polygon->corners));
  append_paint (self->piece, "Z' fill='", polygon->fill);
  end_piece (self, "'/>");
}

static void
append_text (GString *markup, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *escaped = g_markup_escape_text (valid, -1);

  g_string_append (markup, escaped);
}

/* SVG cannot ellipsise. The caller frees the text. */
static char *
fit_text (const WgLabel *label)
{
  char *text = g_utf8_make_valid (label->text, -1);
  if (label->max_width <= 0 || wg_font_measure (text, label->size, label->font) <= label->max_width + 1)
    return text;

  g_autofree char *whole = text;
  float room = label->max_width - wg_font_measure ("…", label->size, label->font);
  char *end = whole;
  for (; *end != '\0'; end = g_utf8_next_char (end)) {
    g_autofree char *letter = g_utf8_substring (end, 0, 1);
    room -= wg_font_measure (letter, label->size, label->font);
    if (room < 0)
      break;
  }
  *end = '\0';
  return g_strconcat (whole, "…", NULL);
}

/* The reader's fonts are not ours, so a label is told to take the width that it was laid out with. */
static void
write_label (Writer *self, const WgLabel *label)
{
  g_autofree char *text = fit_text (label);
  float width = wg_font_measure (text, label->size, label->font);
  GString *piece = self->piece;

  append_number (piece, "<text x='", label->at.x + (0.5F - label->align) * width);
  append_number (piece, "' y='", label->at.y + WG_MIDDLE_TO_BASELINE * label->size);
  append_number (piece, "' font-size='", label->size);
  append_paint (piece, "' fill='", label->colour);
  if (label->font & WG_FONT_BOLD)
    g_string_append (piece, "' font-weight='bold");
  if (label->font & WG_FONT_MONOSPACE)
    g_string_append (piece, "' class='code");
  if (strlen (text) > SHORT_LABEL_BYTES)
    append_number (piece, "' lengthAdjust='spacingAndGlyphs' textLength='", width);
  g_string_append (piece, "'>");
  append_text (piece, text);
  end_piece (self, "</text>");
}

/* A PNG in base 64, which the caller frees. */
static char *
encode_raster (const WgRaster *raster, WgMaps *maps, GError **error)
{
  WgRect rect = { 0, 0, raster->rect.width, raster->rect.height };
  g_autoptr (WgScene) alone = wg_scene_new (rect.width, rect.height, 0);
  WgItem item = { WG_ITEM_RASTER, .raster = { rect, raster->layer } };

  g_array_append_val (alone->items, item);
  alone->maps = wg_maps_ref (maps);
  g_autoptr (GBytes) png = wg_picture_encode (alone, RASTER_SCALE, WG_PICTURE_PNG, error);
  return png != NULL ? g_base64_encode (g_bytes_get_data (png, NULL), g_bytes_get_size (png)) : NULL;
}

/* Painting is the slow part of a page, and most rasters are the same in every frame. */
static const char *
find_image (WgShapes *self, const WgRaster *raster, WgMaps *maps, GError **error)
{
  WgLayer layer = wg_raster_scale_layer (raster, RASTER_SCALE);
  g_autoptr (GBytes) key = g_bytes_new (&layer, sizeof layer);

  if (maps != self->maps) {
    g_hash_table_remove_all (self->images);
    g_clear_pointer (&self->maps, wg_maps_unref);
    self->maps = wg_maps_ref (maps);
  }

  char *image = g_hash_table_lookup (self->images, key);
  if (image != NULL)
    return image;

  image = encode_raster (raster, maps, error);
  if (image != NULL)
    g_hash_table_insert (self->images, g_steal_pointer (&key), image);
  self->cost += (uint64_t) layer.width * layer.height / PIXELS_A_COST;
  return image;
}

static gboolean
write_raster (Writer *self, const WgRaster *raster, WgMaps *maps, GError **error)
{
  const char *encoded = find_image (self->shapes, raster, maps, error);
  if (encoded == NULL)
    return FALSE;

  open_box (self->piece, "<image", raster->rect);
  g_string_append (self->piece, "' href='data:image/png;base64,");
  g_string_append (self->piece, encoded);
  end_piece (self, "'/>");
  return TRUE;
}

/* An <svg> inside another clips what it holds. */
static void
open_clip (Writer *self, WgRect clip)
{
  open_box (self->piece, "<svg", clip);
  append_view_box (self->piece, "' viewBox='", clip);
  end_piece (self, "'>");
}

/* Writes either the labels, or everything else. */
static gboolean
write_items (Writer *self, const WgScene *scene, gboolean labels, GError **error)
{
  uint32_t clipped_to = 0;

  for (uint32_t i = 0; i < scene->items->len; i++) {
    const WgItem *item = &g_array_index (scene->items, WgItem, i);
    if ((item->kind == WG_ITEM_LABEL) != labels)
      continue;

    if (item->clip != clipped_to && clipped_to != 0)
      end_piece (self, "</svg>");
    if (item->clip != clipped_to && item->clip != 0)
      open_clip (self, g_array_index (scene->clips, WgRect, item->clip));
    clipped_to = item->clip;

    switch (item->kind) {
    case WG_ITEM_CELL:
      write_cell (self, &item->cell);
      break;
    case WG_ITEM_CURVE:
      write_curve (self, &item->curve);
      break;
    case WG_ITEM_POLYGON:
      write_polygon (self, &item->polygon);
      break;
    case WG_ITEM_LABEL:
      write_label (self, &item->label);
      break;
    case WG_ITEM_RASTER:
      if (!write_raster (self, &item->raster, scene->maps, error))
        return FALSE;
      break;
    }
  }
  if (clipped_to != 0)
    end_piece (self, "</svg>");
  return TRUE;
}

static void
write_tooltips (Writer *self, const WgScene *scene)
{
  for (uint32_t i = 0; i < scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (scene->hits, WgHit, i);
    if (hit->target.tooltip == NULL)
      continue;

    open_rect (self->piece, wg_rect_intersect (hit->rect, g_array_index (scene->clips, WgRect, hit->clip)),
               0);
    g_string_append (self->piece, "' fill='transparent'><title>");
    append_text (self->piece, hit->target.tooltip);
    end_piece (self, "</title></rect>");
  }
}

char *
wg_shapes_add_scene (WgShapes *self, const WgScene *scene, GError **error)
{
  g_autoptr (GString) piece = g_string_new (NULL);
  g_autoptr (GString) runs = g_string_new (NULL);
  Writer writer = { self, piece, runs };
  WgRect whole = { 0, 0, scene->width, scene->height };

  append_view_box (piece, "<svg fill='none' text-anchor='middle' viewBox='", whole);
  end_piece (&writer, "'>");
  write_cell (&writer, &(WgCell){ .rect = whole, .fill = scene->background });
  if (!write_items (&writer, scene, FALSE, error) || !write_items (&writer, scene, TRUE, error))
    return NULL;

  write_tooltips (&writer, scene);
  end_piece (&writer, "</svg>");
  end_run (&writer);
  self->cost += runs->len;
  return g_string_free (g_steal_pointer (&runs), FALSE);
}
