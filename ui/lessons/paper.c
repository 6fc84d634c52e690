/* Sets text, images and source code on the pages of a PDF. */
#include "ui/lessons/paper.h"

#include "gpu/base/error.h"
#include "ui/render/scene-cairo.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <pango/pangocairo.h>

#define POINTS_A_PIXEL (842 / WG_PAPER_WIDTH)
#define HEADING_SIZE 18
#define CODE_SIZE 12
/* These are in sizes of the text. */
#define INDENT 1.6F
#define LEADING 0.25F
#define NUMBER_WIDTH 3.6F

static cairo_status_t
append_to_pdf (void *pdf, const unsigned char *bytes, unsigned int length)
{
  g_byte_array_append (pdf, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

WgPaper
wg_paper_make (const char *title, const WgPalette *palette)
{
  GByteArray *pdf = g_byte_array_new ();
  cairo_surface_t *surface =
      cairo_pdf_surface_create_for_stream (append_to_pdf, pdf, WG_PAPER_WIDTH, WG_PAPER_HEIGHT);
  WgPaper self = { cairo_create (surface), palette, pdf };

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, title);
  cairo_scale (self.cr, POINTS_A_PIXEL, POINTS_A_PIXEL);
  cairo_surface_destroy (surface);
  return self;
}

GBytes *
wg_paper_finish (WgPaper *self, GError **error)
{
  if (self->n_columns > 0)
    cairo_show_page (self->cr);

  cairo_status_t status = cairo_status (self->cr);
  cairo_surface_finish (cairo_get_target (self->cr));
  if (status == CAIRO_STATUS_SUCCESS)
    return g_bytes_new (self->pdf->data, self->pdf->len);
  g_set_error (error, WG_ERROR, WG_ERROR_LIMIT, _ ("The PDF could not be drawn: %s."),
               cairo_status_to_string (status));
  return NULL;
}

void
wg_paper_clear (WgPaper *self)
{
  /* The surface writes to the array until it is finished. */
  cairo_surface_finish (cairo_get_target (self->cr));
  cairo_destroy (self->cr);
  g_byte_array_unref (self->pdf);
}

void
wg_paper_begin_page (WgPaper *self, float height)
{
  cairo_pdf_surface_set_size (cairo_get_target (self->cr), WG_PAPER_WIDTH * POINTS_A_PIXEL,
                              height * POINTS_A_PIXEL);
  wg_cairo_set_colour (self->cr, self->palette->background);
  cairo_paint (self->cr);
}

static PangoLayout *
make_layout (WgPaper *self, const char *family, float size, float width)
{
  PangoLayout *layout = pango_cairo_create_layout (self->cr);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (family);

  pango_font_description_set_absolute_size (font, size * PANGO_SCALE);
  pango_layout_set_font_description (layout, font);
  pango_layout_set_width (layout, (int32_t) width * PANGO_SCALE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  return layout;
}

static float
measure_height (PangoLayout *layout)
{
  int32_t height;

  pango_layout_get_pixel_size (layout, NULL, &height);
  return (float) height;
}

static void
show_layout (WgPaper *self, PangoLayout *layout, float x, float y, WgColour colour)
{
  wg_cairo_set_colour (self->cr, colour);
  cairo_move_to (self->cr, x, y);
  pango_cairo_show_layout (self->cr, layout);
  cairo_new_path (self->cr);
}

/* Text */

/* Images are made for white, so that is what lies under them. */
static void
show_image (WgPaper *self, GdkPixbuf *pixels, float x, float y, float scale)
{
  int32_t width = gdk_pixbuf_get_width (pixels);
  int32_t height = gdk_pixbuf_get_height (pixels);
  g_autoptr (GdkPixbuf) flat = gdk_pixbuf_composite_color_simple (pixels, width, height, GDK_INTERP_NEAREST,
                                                                  255, 8, 0xFFFFFF, 0xFFFFFF);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  uint8_t *data = cairo_image_surface_get_data (surface);

  for (ptrdiff_t row = 0; data != NULL && flat != NULL && row < height; row++) {
    const uint8_t *from = gdk_pixbuf_read_pixels (flat) + row * gdk_pixbuf_get_rowstride (flat);
    uint32_t *to = (uint32_t *) (data + row * cairo_image_surface_get_stride (surface));
    for (int32_t column = 0; column < width; column++, from += gdk_pixbuf_get_n_channels (flat))
      to[column] = (uint32_t) from[0] << 16 | (uint32_t) from[1] << 8 | from[2];
  }
  cairo_surface_mark_dirty (surface);
  cairo_save (self->cr);
  cairo_translate (self->cr, x, y);
  cairo_scale (self->cr, scale, scale);
  cairo_set_source_surface (self->cr, surface, 0, 0);
  cairo_paint (self->cr);
  cairo_restore (self->cr);
  cairo_surface_destroy (surface);
}

/* Returns its height. */
static float
set_block (WgPaper *self, const WgProseBlock *block, WgPaperType type, float y, gboolean draws)
{
  float indent = (float) block->depth * INDENT * type.size;
  float x = WG_PAPER_MARGIN + indent;
  g_autoptr (PangoLayout) layout = make_layout (self, "Sans", type.size, WG_PAPER_TEXT_WIDTH - indent);

  if (draws && block->marker != NULL) {
    int32_t width;
    pango_layout_set_text (layout, block->marker, -1);
    pango_layout_get_pixel_size (layout, &width, NULL);
    show_layout (self, layout, x - (float) width - type.size / 2, y, self->palette->text);
  }
  if (block->image != NULL) {
    float width = (float) gdk_pixbuf_get_width (block->image->pixels);
    float height = (float) gdk_pixbuf_get_height (block->image->pixels);
    float scale = MIN (1, MIN ((WG_PAPER_TEXT_WIDTH - indent) / width, type.max_image_height / height));
    if (draws)
      show_image (self, block->image->pixels, x, y, scale);
    return height * scale;
  }

  pango_layout_set_spacing (layout, (int32_t) (type.size * LEADING * PANGO_SCALE));
  pango_layout_set_markup (layout, block->markup, -1);
  if (draws)
    show_layout (self, layout, x, y, self->palette->text);
  return measure_height (layout);
}

float
wg_paper_set_blocks (WgPaper *self, const GArray *blocks, WgPaperType type, float top, gboolean draws)
{
  for (guint i = 0; i < blocks->len; i++)
    top += set_block (self, &g_array_index (blocks, WgProseBlock, i), type, top, draws) +
           1.6F * LEADING * type.size;
  return top;
}

/* Listings */

/* Returns its left edge. */
static float
begin_column (WgPaper *self)
{
  gboolean is_left = self->n_columns++ % 2 == 0;

  if (is_left && self->n_columns > 1)
    cairo_show_page (self->cr);
  if (is_left)
    wg_paper_begin_page (self, WG_PAPER_HEIGHT);
  return WG_PAPER_MARGIN + (is_left ? 0 : WG_PAPER_TEXT_WIDTH / 2);
}

void
wg_paper_add_listing (WgPaper *self, const char *heading_markup, const char *source)
{
  const float column_width = WG_PAPER_TEXT_WIDTH / 2;
  const float number_width = NUMBER_WIDTH * CODE_SIZE;
  g_autofree char *trimmed = g_strchomp (g_strdup (source));
  g_auto (GStrv) lines = g_strsplit (trimmed, "\n", -1);
  g_autoptr (PangoLayout) heading = make_layout (self, "Sans", HEADING_SIZE, column_width);
  g_autoptr (PangoLayout) number = make_layout (self, "Monospace", CODE_SIZE, number_width - CODE_SIZE);
  g_autoptr (PangoLayout) code = make_layout (self, "Monospace", CODE_SIZE, column_width - number_width);

  pango_layout_set_markup (heading, heading_markup, -1);
  pango_layout_set_alignment (number, PANGO_ALIGN_RIGHT);
  float top = WG_PAPER_MARGIN + measure_height (heading) + HEADING_SIZE;

  for (uint32_t next = 0; lines[next] != NULL;) {
    float x = begin_column (self);
    show_layout (self, heading, x, WG_PAPER_MARGIN, self->palette->text);
    for (float y = top; lines[next] != NULL; next++) {
      g_autofree char *digits = g_strdup_printf ("%u", next + 1);
      pango_layout_set_text (number, digits, -1);
      pango_layout_set_text (code, lines[next], -1);
      if (y > top && y + measure_height (code) > WG_PAPER_HEIGHT - WG_PAPER_MARGIN)
        break;
      show_layout (self, number, x, y, self->palette->dim);
      show_layout (self, code, x + number_width, y, self->palette->text);
      y += measure_height (code);
    }
  }
}
