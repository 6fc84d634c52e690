/* Draws each line's share of the time beside it. */
#include "ui/widgets/editor/cost-gutter.h"

#include "ui/charts/why.h"
#include "ui/render/scene-cairo.h"
#include "ui/scene/palette.h"

#include <adwaita.h>

#define WIDTH 42
#define MARGIN 3.0F
#define MIN_TEXT 10.0F
#define MAX_TEXT 12.0F
#define TEXT_SHARE 0.72F /* of the line's height */
/* A line with less of the time gets no bar. */
#define MIN_SHARE 0.005

struct _WgCostGutter {
  GtkSourceGutterRenderer parent_instance;

  GHashTable *shares; /* from a line to its double */
};

G_DEFINE_FINAL_TYPE (WgCostGutter, wg_cost_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

double
wg_cost_gutter_get_share (WgCostGutter *self, uint32_t line)
{
  const double *share = g_hash_table_lookup (self->shares, GUINT_TO_POINTER (line));

  return share != NULL ? *share : 0;
}

void
wg_cost_gutter_add (WgCostGutter *self, uint32_t line, double share)
{
  double sum = wg_cost_gutter_get_share (self, line) + share;

  g_hash_table_insert (self->shares, GUINT_TO_POINTER (line), g_memdup2 (&sum, sizeof sum));
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
wg_cost_gutter_clear (WgCostGutter *self)
{
  g_hash_table_remove_all (self->shares);
  gtk_widget_set_size_request (GTK_WIDGET (self), 0, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The figure lies over the bar, so that the source loses little width. */
static WgScene *
draw_share (double share, float width, float height)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  const WgPalette *palette =
      wg_palette_get (&(WgViewport){ .dark = adw_style_manager_get_dark (style),
                                     .high_contrast = adw_style_manager_get_high_contrast (style) });
  WgColour hue = palette->hues[1];
  WgScene *scene = wg_scene_new (width, height, 0);
  g_autofree char *figure = wg_why_format_share (share);

  wg_scene_add_cell (
      scene, (WgCell){ .rect = { MARGIN, 1, MAX (roundf ((width - MARGIN) * (float) MIN (share, 1)), 2),
                                 height - 2 },
                       .fill = wg_palette_fill (palette, hue),
                       .pattern = WG_HATCHING_LINES,
                       .pattern_colour = wg_colour_fade (hue, 0.6),
                       .stroke_width = 1,
                       .stroke = hue });
  wg_scene_add_label (scene, (WgLabel){ figure,
                                        { width - MARGIN, height / 2 },
                                        1,
                                        CLAMP (height * TEXT_SHARE, MIN_TEXT, MAX_TEXT),
                                        .colour = palette->text });
  return scene;
}

static void
wg_cost_gutter_snapshot_line (GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                              GtkSourceGutterLines *lines, guint line_from_0)
{
  double share = wg_cost_gutter_get_share (WG_COST_GUTTER (renderer), line_from_0 + 1);
  float width = (float) gtk_widget_get_width (GTK_WIDGET (renderer));
  int y, height;
  if (share < MIN_SHARE)
    return;

  /* What replaces it in a current GtkSourceView is missing from 5.6. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gtk_source_gutter_lines_get_line_yrange (lines, line_from_0,
                                           GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_FIRST, &y, &height);
  G_GNUC_END_IGNORE_DEPRECATIONS
  g_autoptr (WgScene) scene = draw_share (share, width, (float) height);
  cairo_t *cr =
      gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, (float) y, width, (float) height));

  cairo_translate (cr, 0, y);
  /* Only rasters can fail, and this scene has none. */
  wg_scene_render_cairo (scene, cr, 1, NULL);
  cairo_destroy (cr);
}

static void
wg_cost_gutter_finalize (GObject *object)
{
  g_hash_table_unref (WG_COST_GUTTER (object)->shares);
  G_OBJECT_CLASS (wg_cost_gutter_parent_class)->finalize (object);
}

static void
wg_cost_gutter_class_init (WgCostGutterClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_cost_gutter_finalize;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (class)->snapshot_line = wg_cost_gutter_snapshot_line;
}

static void
wg_cost_gutter_init (WgCostGutter *self)
{
  self->shares = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}
