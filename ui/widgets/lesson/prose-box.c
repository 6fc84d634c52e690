/* Makes a row of widgets for each block of a passage. */
#include "ui/widgets/lesson/prose-box.h"

#include "ui/widgets/common/terms.h"
#include "ui/widgets/common/widget.h"

#define MARKER_CHARACTERS 2

static GtkWidget *
make_text (const char *markup)
{
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL);

  gtk_label_set_markup (label, markup);
  wg_terms_underline (label);
  return GTK_WIDGET (label);
}

static GdkTexture *
make_texture (GdkPixbuf *pixels)
{
  g_autoptr (GBytes) bytes = gdk_pixbuf_read_pixel_bytes (pixels);

  return gdk_memory_texture_new (gdk_pixbuf_get_width (pixels), gdk_pixbuf_get_height (pixels),
                                 gdk_pixbuf_get_has_alpha (pixels) ? GDK_MEMORY_R8G8B8A8 : GDK_MEMORY_R8G8B8,
                                 bytes, (gsize) gdk_pixbuf_get_rowstride (pixels));
}

/* A picture asks for its own size, so clamps hold it to less. */
static GtkWidget *
make_image (const WgProseBlock *block, int32_t max_height)
{
  GdkPixbuf *pixels = block->image->pixels;
  g_autoptr (GdkTexture) texture = make_texture (pixels);
  GtkWidget *picture = gtk_picture_new_for_paintable (GDK_PAINTABLE (texture));
  int32_t height = CLAMP (max_height, 1, gdk_pixbuf_get_height (pixels));
  int32_t width = MAX (1, gdk_pixbuf_get_width (pixels) * height / gdk_pixbuf_get_height (pixels));
  g_autoptr (GtkLabel) plain = g_object_ref_sink (g_object_new (GTK_TYPE_LABEL, NULL));

  gtk_label_set_markup (plain, block->markup);
  gtk_picture_set_alternative_text (GTK_PICTURE (picture), gtk_label_get_text (plain));
  gtk_widget_set_size_request (picture, -1, height);
  return g_object_new (ADW_TYPE_CLAMP, "child", picture, "maximum-size", width, "tightening-threshold", width,
                       "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_START, NULL);
}

static GtkWidget *
make_row (const WgProseBlock *block, int32_t max_image_height)
{
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  for (uint32_t level = 1; level <= block->depth; level++) {
    GtkWidget *marker = g_object_new (GTK_TYPE_LABEL, "label", level == block->depth ? block->marker : NULL,
                                      "width-chars", MARKER_CHARACTERS, "xalign", 1.0, "yalign", 0.0, NULL);
    gtk_widget_add_css_class (marker, "list-marker");
    gtk_box_append (row, marker);
  }
  gtk_box_append (row,
                  block->image != NULL ? make_image (block, max_image_height) : make_text (block->markup));
  return GTK_WIDGET (row);
}

int32_t
wg_prose_box_measure_window (GtkWidget *widget)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));
  int32_t height = gtk_widget_get_height (GTK_WIDGET (window));
  int32_t width;

  if (height == 0)
    gtk_window_get_default_size (window, &width, &height);
  return height;
}

void
wg_prose_box_fill (GtkBox *box, const char *text, const WgGuideState *state, WgImagePlace images,
                   WgProseSources *sources)
{
  g_autoptr (GArray) blocks =
      wg_prose_to_blocks (text, state->step, state->step_runs, WG_PROSE_FOR_LABEL, sources, NULL);

  wg_widget_clear_box (box);
  for (guint i = 0; i < blocks->len; i++) {
    const WgProseBlock *block = &g_array_index (blocks, WgProseBlock, i);
    if (block->image != NULL && images.aside != NULL)
      gtk_box_append (images.aside, make_image (block, images.max_height));
    else
      gtk_box_append (box, make_row (block, images.max_height));
  }
  gtk_widget_set_visible (GTK_WIDGET (box), blocks->len > 0);
}
