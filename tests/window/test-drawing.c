/* What GL puts on screen is what cairo would draw. It runs under each kind of GL, with none, and on Wayland.
 */
#include "tests/window/driver.h"

#include "gpu/engine/cuda/cuda.h"
#include "ui/render/scene-cairo.h"

/* Out of 255, in any channel. */
#define TOLERANCE 24
#define LEAST_SHARE_ALIKE 0.99

#define BLUE 0xFF4477AAU
#define WHITE 0xFFFFFFFFU
#define BLACK 0xFF000000U

/* "gl", "gles" or "none"; or "wayland", for whichever kind that gives. */
static const char *expected_gl;

static uint32_t
pixel_at (cairo_surface_t *image, int32_t x, int32_t y)
{
  const uint8_t *row =
      cairo_image_surface_get_data (image) + (size_t) y * (size_t) cairo_image_surface_get_stride (image);
  return ((const uint32_t *) row)[x];
}

static gboolean
alike (uint32_t a, uint32_t b)
{
  for (uint32_t shift = 0; shift < 32; shift += 8)
    if (abs ((int32_t) (a >> shift & 0xFF) - (int32_t) (b >> shift & 0xFF)) > TOLERANCE)
      return FALSE;
  return TRUE;
}

/* With @ink_only, the share is of the pixels that either picture has drawn on, so that a thin curve counts.
 */
static double
share_like_cairo (WgSceneArea *area, gboolean ink_only)
{
  const WgScene *scene = wg_scene_area_get_scene (area);
  g_autoptr (cairo_surface_t) shown = driver_photograph (GTK_WIDGET (area));
  g_autoptr (cairo_surface_t) wanted =
      wg_scene_render_image (scene, gtk_widget_get_scale_factor (GTK_WIDGET (area)), NULL);
  uint32_t counted = 0;
  uint32_t same = 0;

  g_assert_cmpint (cairo_image_surface_get_width (shown), ==, cairo_image_surface_get_width (wanted));
  g_assert_cmpint (cairo_image_surface_get_height (shown), ==, cairo_image_surface_get_height (wanted));
  for (int32_t y = 0; y < cairo_image_surface_get_height (wanted); y++) {
    for (int32_t x = 0; x < cairo_image_surface_get_width (wanted); x++) {
      uint32_t a = pixel_at (shown, x, y);
      uint32_t b = pixel_at (wanted, x, y);
      if (ink_only && a == scene->background && b == scene->background)
        continue;
      counted++;
      same += alike (a, b);
    }
  }
  g_assert_cmpuint (counted, >, 0);
  g_test_message ("%u of %u pixels are alike", same, counted);
  return (double) same / counted;
}

static void
add_cells (WgScene *scene)
{
  for (uint32_t i = 0; i < 24; i++) {
    uint32_t row = i / 6;
    wg_scene_add_cell (scene,
                       (WgCell){ .rect = { 5.3F + (float) (i % 6) * 48, 4.6F + (float) row * 47, 55, 40 },
                                 .radius = (float) (i % 5) * 3,
                                 .fill = i % 4 == 0 ? 0 : 0xA0EE7733,
                                 .pattern = i % 3,
                                 .pattern_colour = BLACK,
                                 .stroke_width = (float) (i % 4) * 1.25F,
                                 .stroke = BLUE });
  }
}

static void
add_curves (WgScene *scene)
{
  for (uint32_t i = 0; i < 8; i++) {
    float x = (float) i * 30;
    wg_scene_add_link (scene, (WgPoint){ 10 + x, 10 }, (WgPoint){ 60 + x, 140 }, 0.75F + (float) i, BLUE);
    wg_scene_add_line (scene, (WgPoint){ 10 + x, 150 }, (WgPoint){ 30 + x, 190 }, 2, BLACK);
  }
}

static void
add_polygons (WgScene *scene)
{
  wg_scene_add_polygon (scene,
                        (WgPolygon){ { { 10, 30 }, { 90.5F, 10 }, { 120, 100.2F }, { 30, 130 } }, BLUE });
  wg_scene_add_polygon (scene,
                        (WgPolygon){ { { 100, 20 }, { 80, 180 }, { 200, 150 }, { 220, 40 } }, 0x80EE7733 });
  wg_scene_add_polygon (scene,
                        (WgPolygon){ { { 230, 20 }, { 290, 90 }, { 240, 170 }, { 240, 170 } }, BLACK });
}

static void
add_clipped (WgScene *scene)
{
  wg_scene_push_clip (scene, (WgRect){ 40, 20, 120, 70 });
  add_cells (scene);
  wg_scene_add_label (scene, (WgLabel){ "<b>cut & clipped", { 100, 50 }, .size = 20, .colour = BLACK });
}

typedef struct {
  void (*add) (WgScene *scene);
} Shapes;

static WgScene *
draw_shapes (const WgViewport *viewport, void *user_data)
{
  WgScene *scene = wg_scene_new (viewport->width, viewport->height, WHITE);
  ((const Shapes *) user_data)->add (scene);
  return scene;
}

static void
test_shapes_match_cairo (const void *shapes)
{
  WgSceneArea *area = wg_scene_area_new (TRUE, draw_shapes, (void *) shapes);
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 300,
                                    "default-height", 200, "child", area, NULL);
  gtk_window_present (window);
  driver_wait_for_frame (GTK_WIDGET (area));
  WAIT_UNTIL (!wg_scene_area_is_behind (area));
  driver_wait_for_frame (GTK_WIDGET (area));

  g_assert_cmpfloat (share_like_cairo (area, TRUE), >=, LEAST_SHARE_ALIKE);
  gtk_window_destroy (window);
}

static void
test_uses_the_expected_gl (void)
{
  WgWindow *window = driver_open ("cases/add-4x3.cu");
  GdkGLContext *context = gtk_gl_area_get_context (GTK_GL_AREA (driver_find (window, "GtkGLArea")));
  gboolean without = g_str_equal (expected_gl, "none");

  g_assert_cmpint (driver_shows (window, "OpenGL cannot be used"), ==, without);
  g_assert_cmpint (driver_shows (window, "graphics driver"), ==, without);
  g_assert_cmpint (wg_scene_area_get_paint_state (driver_get_area (window)) == NULL, ==, without);
  if (g_str_equal (expected_gl, "gles"))
    g_assert_true (gdk_gl_context_get_use_es (context));
  driver_close (window);
}

static void
assert_views_match_cairo (WgWindow *window)
{
  static const char *const pages[] = { "view.page::mapping", "view.page::tiles", "view.page::memory" };
  for (size_t i = 0; i < G_N_ELEMENTS (pages); i++) {
    driver_activate (window, pages[i]);
    driver_settle (window);
    driver_activate (window, "play.seek(0.4)");
    driver_settle (window);
    g_assert_cmpfloat (share_like_cairo (driver_get_area (window), FALSE), >=, LEAST_SHARE_ALIKE);
  }
}

static void
test_views_match_cairo (const void *kernel)
{
  WgWindow *window = driver_open (kernel);
  assert_views_match_cairo (window);
  driver_close (window);
}

static void
test_the_window_draws_on_wayland (void)
{
  WgWindow *window = driver_open ("matmul-tiled");
  GdkSurface *surface = gtk_native_get_surface (GTK_NATIVE (window));
  g_assert_cmpstr (G_OBJECT_TYPE_NAME (gdk_surface_get_display (surface)), ==, "GdkWaylandDisplay");
  g_assert_true (gdk_surface_get_mapped (surface));
  g_assert_nonnull (wg_scene_area_get_paint_state (driver_get_area (window)));

  assert_views_match_cairo (window);
  /* Much of a view is background. Of its ink, an empty picture would share none. */
  g_assert_cmpfloat (share_like_cairo (driver_get_area (window), TRUE), >=, 0.9);
  driver_close (window);
}

static WgWindow *
open_dense_map (WgEngineKind engine)
{
  WgWindow *window = driver_open ("matrix-add");
  WgSetup setup = *wg_document_get_setup (wg_window_get_document (window));

  setup.engine = engine;
  wg_document_set_setup (wg_window_get_document (window), &setup);
  wg_document_set_constant (wg_window_get_document (window), "ROWS", 500);
  wg_document_set_constant (wg_window_get_document (window), "COLUMNS", 700);
  wg_document_set_block (wg_window_get_document (window), (WgDim3){ 32, 16, 1 });
  driver_settle (window);
  g_assert_nonnull (wg_scene_area_get_scene (driver_get_area (window))->maps);
  return window;
}

static void
test_rasters_match_cairo (void)
{
  WgWindow *window = open_dense_map (WG_ENGINE_SIMULATOR);
  assert_views_match_cairo (window);
  driver_close (window);
}

static void
test_a_gpus_rasters_match_cairo (void)
{
  g_autoptr (GError) error = NULL;
  if (wg_cuda_get_device (&error) == NULL) {
    g_test_skip (error->message);
    return;
  }

  WgWindow *window = open_dense_map (WG_ENGINE_GPU);
  g_test_message ("GL: %s", wg_scene_area_get_paint_state (driver_get_area (window)) != NULL ? "yes" : "no");
  gboolean interop =
      wg_run_controller_get_painting (wg_window_get_runs (window))->path == WG_PAINT_PATH_INTEROP;
  g_test_message ("interop: %s", interop ? "yes" : "no");
  g_assert_true (driver_shows (window, interop ? "Painted through interop" : "Painted through the host"));
  assert_views_match_cairo (window);
  driver_close (window);
}

static void
test_an_unchanged_raster_is_not_painted_again (void)
{
  if (g_str_equal (expected_gl, "none")) {
    g_test_skip ("only GL keeps textures");
    return;
  }

  WgWindow *window = open_dense_map (WG_ENGINE_SIMULATOR);
  WgSceneArea *area = driver_get_area (window);
  uint64_t before = wg_scene_area_get_paint_state (area)->n_paints;

  wg_scene_area_invalidate (area);
  driver_settle (window);
  g_assert_cmpuint (wg_scene_area_get_paint_state (area)->n_paints, ==, before);

  driver_activate (window, "view.colouring::value");
  driver_settle (window);
  g_assert_cmpuint (wg_scene_area_get_paint_state (area)->n_paints, >, before);
  driver_close (window);
}

int
main (int argc, char **argv)
{
  static const Shapes cells = { add_cells };
  static const Shapes curves = { add_curves };
  static const Shapes polygons = { add_polygons };
  static const Shapes clipped = { add_clipped };

  g_test_init (&argc, &argv, NULL);
  expected_gl = argc > 1 ? argv[1] : "gl";
  /* Its compositor has been started for it, so a lack of a display is a failure. */
  if (g_str_equal (expected_gl, "wayland")) {
    g_assert_true (driver_init ());
    g_test_add_func ("/drawing/the-window-draws-on-wayland", test_the_window_draws_on_wayland);
    return driver_run_tests ();
  }
  if (!driver_init ())
    return driver_skip_all ();

  g_test_add_func ("/drawing/uses-the-expected-gl", test_uses_the_expected_gl);
  g_test_add_data_func ("/drawing/cells-match-cairo", &cells, test_shapes_match_cairo);
  g_test_add_data_func ("/drawing/curves-match-cairo", &curves, test_shapes_match_cairo);
  g_test_add_data_func ("/drawing/polygons-match-cairo", &polygons, test_shapes_match_cairo);
  g_test_add_data_func ("/drawing/clips-match-cairo", &clipped, test_shapes_match_cairo);
  g_test_add_data_func ("/drawing/a-tiled-product-matches-cairo", "matmul-tiled", test_views_match_cairo);
  g_test_add_data_func ("/drawing/a-solid-matches-cairo", "index-3d", test_views_match_cairo);
  g_test_add_func ("/drawing/rasters-match-cairo", test_rasters_match_cairo);
  g_test_add_func ("/drawing/a-gpus-rasters-match-cairo", test_a_gpus_rasters_match_cairo);
  g_test_add_func ("/drawing/an-unchanged-raster-is-not-painted-again",
                   test_an_unchanged_raster_is_not_painted_again);
  return driver_run_tests ();
}
