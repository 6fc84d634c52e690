/* Makes room for badges within a line of text, and draws them. */
#include "ui/widgets/editor/value-badges.h"

#define MARGIN 3
#define PADDING 4
#define RADIUS 4

static const GdkRGBA fill = { 0.11F, 0.44F, 0.85F, 1 };
static const GdkRGBA stroke = { 0.21F, 0.52F, 0.89F, 1 };
static const GdkRGBA ink = { 1, 1, 1, 1 };

typedef struct {
  /* The marks follow edits, so a badge keeps its place while someone types. */
  GtkTextMark *start;
  GtkTextMark *end;
  GtkTextTag *gap; /* widens the character after the value */
  int32_t width;   /* that the gap was made for */
  gboolean is_replaced;
  char *text;
  char *explanation;
} Badge;

struct WgValueBadges {
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GArray *badges; /* of Badge */
  guint resize_source;
};

WgValueBadges *
wg_value_badges_new (GtkTextView *view)
{
  WgValueBadges *self = g_new0 (WgValueBadges, 1);
  self->view = view;
  self->buffer = g_object_ref (gtk_text_view_get_buffer (view));
  self->badges = g_array_new (FALSE, FALSE, sizeof (Badge));
  return self;
}

void
wg_value_badges_free (WgValueBadges *self)
{
  wg_value_badges_clear (self);
  g_array_unref (self->badges);
  g_object_unref (self->buffer);
  g_free (self);
}

/* Where the written value ends. FALSE if it has been deleted. */
static gboolean
find_end (WgValueBadges *self, const Badge *badge, GtkTextIter *end)
{
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_mark (self->buffer, &start, badge->start);
  gtk_text_buffer_get_iter_at_mark (self->buffer, end, badge->end);
  return gtk_text_iter_compare (&start, end) < 0;
}

static PangoLayout *
lay_out (WgValueBadges *self, const Badge *badge, int32_t *width)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), badge->text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_get_pixel_size (layout, width, NULL);
  *width += 2 * PADDING;
  return layout;
}

static void
fit_gap (WgValueBadges *self, Badge *badge)
{
  GtkTextIter end;
  find_end (self, badge, &end);
  g_object_unref (lay_out (self, badge, &badge->width));

  /* Pango puts half of the spacing on each side of a character. Only a blank one can lie under the badge. */
  int32_t sides = gtk_text_iter_get_char (&end) == ' ' ? 1 : 2;
  g_object_set (badge->gap, "letter-spacing", sides * (MARGIN + badge->width) * PANGO_SCALE, NULL);
}

static void
fit_gaps (void *data)
{
  WgValueBadges *self = data;
  self->resize_source = 0;
  for (guint i = 0; i < self->badges->len; i++)
    fit_gap (self, &g_array_index (self->badges, Badge, i));
}

void
wg_value_badges_add (WgValueBadges *self, const WgValueBadge *value)
{
  Badge badge = {
    .start = gtk_text_buffer_create_mark (self->buffer, NULL, &value->start, FALSE),
    .end = gtk_text_buffer_create_mark (self->buffer, NULL, &value->end, TRUE),
    .gap = gtk_text_buffer_create_tag (self->buffer, NULL, NULL),
    .is_replaced = value->is_replaced,
    .text = g_strdup (value->text),
    .explanation = g_strdup (value->explanation),
  };
  fit_gap (self, &badge);
  g_array_append_val (self->badges, badge);

  GtkTextIter next = value->end;
  if (!gtk_text_iter_ends_line (&next))
    gtk_text_iter_forward_char (&next);
  gtk_text_buffer_apply_tag (self->buffer, badge.gap, &value->end, &next);
  gtk_widget_queue_draw (GTK_WIDGET (self->view));
}

void
wg_value_badges_clear (WgValueBadges *self)
{
  g_clear_handle_id (&self->resize_source, g_source_remove);
  if (self->badges->len == 0)
    return;

  for (guint i = 0; i < self->badges->len; i++) {
    Badge *badge = &g_array_index (self->badges, Badge, i);
    gtk_text_buffer_delete_mark (self->buffer, badge->start);
    gtk_text_buffer_delete_mark (self->buffer, badge->end);
    gtk_text_tag_table_remove (gtk_text_buffer_get_tag_table (self->buffer), badge->gap);
    g_free (badge->text);
    g_free (badge->explanation);
  }
  g_array_set_size (self->badges, 0);
  gtk_widget_queue_draw (GTK_WIDGET (self->view));
}

char *
wg_value_badges_explain (WgValueBadges *self, uint32_t line)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < self->badges->len; i++) {
    const Badge *badge = &g_array_index (self->badges, Badge, i);
    GtkTextIter end;
    if (find_end (self, badge, &end) && (uint32_t) gtk_text_iter_get_line (&end) + 1 == line)
      g_string_append_printf (text, text->len > 0 ? "\n%s" : "%s", badge->explanation);
  }
  return g_string_free (text, text->len == 0);
}

static void
draw (GtkSnapshot *snapshot, PangoLayout *layout, graphene_rect_t box)
{
  GskRoundedRect outline;
  gtk_snapshot_push_rounded_clip (snapshot, gsk_rounded_rect_init_from_rect (&outline, &box, RADIUS));
  gtk_snapshot_append_color (snapshot, &fill, &box);
  gtk_snapshot_pop (snapshot);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (box.origin.x + PADDING, box.origin.y));
  gtk_snapshot_append_layout (snapshot, layout, &ink);
  gtk_snapshot_restore (snapshot);
}

/* By a slanting stroke, because a level one is lost in the bar of a 4. */
static void
strike_out (WgValueBadges *self, GtkSnapshot *snapshot, const Badge *badge, GdkRectangle last)
{
  GtkTextIter start;
  GdkRectangle box;
  gtk_text_buffer_get_iter_at_mark (self->buffer, &start, badge->start);
  gtk_text_view_get_iter_location (self->view, &start, &box);
  gdk_rectangle_union (&box, &last, &box);

  cairo_t *cr =
      gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT ((float) box.x - 2, (float) box.y,
                                                                (float) box.width + 4, (float) box.height));
  gdk_cairo_set_source_rgba (cr, &stroke);
  cairo_set_line_width (cr, box.height / 10.0);
  cairo_move_to (cr, box.x - 1, box.y + 0.2 * box.height);
  cairo_line_to (cr, box.x + box.width + 1, box.y + 0.8 * box.height);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

void
wg_value_badges_snapshot (WgValueBadges *self, GtkSnapshot *snapshot)
{
  GdkRectangle visible;
  gtk_text_view_get_visible_rect (self->view, &visible);

  for (guint i = 0; i < self->badges->len; i++) {
    const Badge *badge = &g_array_index (self->badges, Badge, i);
    GtkTextIter last;
    if (!find_end (self, badge, &last))
      continue;

    GdkRectangle place;
    int32_t width;
    g_autoptr (PangoLayout) layout = lay_out (self, badge, &width);
    gtk_text_iter_backward_char (&last);
    gtk_text_view_get_iter_location (self->view, &last, &place);
    if (badge->is_replaced)
      strike_out (self, snapshot, badge, place);
    int32_t x = MIN (place.x + place.width + MARGIN, visible.x + visible.width - width);
    draw (snapshot, layout,
          GRAPHENE_RECT_INIT ((float) x, (float) place.y, (float) width, (float) place.height));

    /* The type has changed its size. The text cannot be laid out anew while it is being drawn. */
    if (width != badge->width && self->resize_source == 0)
      self->resize_source = g_idle_add_once (fit_gaps, self);
  }
}
