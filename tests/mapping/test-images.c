/* Mapping draws a buffer that is an image as one, before and after. */
#include "tests/mapping/picture.h"

#define ROWS 20
#define COLUMNS 36

/* @body has the pixel's x and y, and its number i. Six blocks cover the image. */
static Picture
picture_of (const char *buffers, const char *parameters, const char *body)
{
  g_autofree char *source =
      g_strdup_printf ("// let: R=%d C=%d\n// launch: grid=3,2 block=16,16\n// args: %s\n"
                       "typedef unsigned char byte;\n"
                       "__global__ void k(%s) {\n"
                       "  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;\n"
                       "  int i = y * %d + x;\n"
                       "  if (x < %d && y < %d) { %s }\n"
                       "}\n",
                       ROWS, COLUMNS, buffers, parameters, COLUMNS, COLUMNS, ROWS, body);
  return picture_of_source (source, NULL);
}

/* The image number @which, from 0; or NULL. */
static const WgRaster *
find_image (const Picture *picture, uint32_t which)
{
  for (uint32_t i = 0; i < picture->scene->items->len; i++) {
    const WgItem *item = &g_array_index (picture->scene->items, WgItem, i);
    if (item->kind == WG_ITEM_RASTER && item->raster.layer->channels > 0 && which-- == 0)
      return &item->raster;
  }
  return NULL;
}

static WgPoint
find_pixel (const WgRaster *raster, uint32_t row, uint32_t column)
{
  return (WgPoint){ ((float) column + 0.5F) * raster->rect.width / COLUMNS,
                    ((float) row + 0.5F) * raster->rect.height / ROWS };
}

static uint32_t
read_colour (const Picture *picture, uint32_t which, uint32_t row, uint32_t column)
{
  const WgRaster *raster = find_image (picture, which);
  g_assert_nonnull (raster);
  g_assert_cmpfloat_with_epsilon (raster->rect.width / raster->rect.height, (double) COLUMNS / ROWS, 0.02);

  WgPoint at = find_pixel (raster, row, column);
  g_autofree uint32_t *pixels = g_new (uint32_t, (size_t) raster->layer->width * raster->layer->height);
  g_assert_true (wg_maps_paint (picture->scene->maps, raster->layer, pixels, NULL));
  return pixels[(size_t) at.y * raster->layer->width + (size_t) at.x];
}

static void
test_colour_and_grey_stand_side_by_side (void)
{
  g_auto (Picture) picture = picture_of ("in=u8[R,C,3]:iota out=f32[R*C]:out", "const byte *in, float *out",
                                         "out[i] = in[3 * i + 1] / 255.0f;");

  /* Row 1, column 2 is pixel 38, whose bytes are 114 to 116. */
  g_assert_cmphex (read_colour (&picture, 0, 1, 2), ==, 0xFF727374);
  g_assert_cmphex (read_colour (&picture, 1, 1, 2), ==, 0xFF737373);
  g_assert_nonnull (picture_find_label (&picture, "before: 20 × 36 × 3"));
  g_assert_null (picture_find_label (&picture, "z = "));
}

static void
test_blocks_paint_it_as_they_play (void)
{
  g_auto (Picture) picture = picture_of ("io=u8[3,R,C]:ones", "byte *io", "io[20 * 36 + i] = 200;");

  picture.state.playhead = (WgPlayhead){ .block = 1, .within = 1 };
  picture_draw (&picture);
  g_assert_cmphex (read_colour (&picture, 1, 15, 31), ==, 0xFF01C801);
  g_assert_cmphex (read_colour (&picture, 1, 15, 32), ==, 0xFF010101);
  g_assert_cmphex (read_colour (&picture, 1, 16, 0), ==, 0xFF010101);
  g_assert_cmphex (read_colour (&picture, 0, 15, 31), ==, 0xFF010101);
}

static void
test_a_block_shows_the_halo_that_it_reads (void)
{
  g_auto (Picture) picture = picture_of ("in=u8[R,C]:random out=u8[R,C]:out", "const byte *in, byte *out",
                                         "out[i] = x > 1 && x < 34 ? in[i - 2] + in[i + 2] : 0;");

  picture.state.playhead = (WgPlayhead){ .block = 1, .within = 1 };
  picture_draw (&picture);
  g_assert_nonnull (picture_find_label (&picture, "block 1,0 reads within 20 × 16"));
  g_assert_nonnull (picture_find_label (&picture, "block 1,0 writes within 16 × 16"));
}

static void
test_a_click_selects_the_thread_of_a_pixel (void)
{
  g_auto (Picture) picture =
      picture_of ("out=u8[R,C,3]:out", "byte *out", "for (int c = 0; c < 3; c++) out[3 * i + c] = x;");
  const WgRaster *raster = find_image (&picture, 0);
  WgPoint at = find_pixel (raster, 18, 21);

  g_assert_null (find_image (&picture, 1));
  wg_view_click (picture.stage, &picture.state, picture.scene,
                 (WgPoint){ raster->rect.x + at.x, raster->rect.y + at.y });
  g_assert_cmpuint (picture.state.selection.block, ==, 4);
  g_assert_cmpuint (picture.state.selection.thread, ==, 2 * 16 + 5);
  wg_view_move_selection (picture.stage, &picture.state, 1, 0);
  g_assert_cmpuint (picture.state.selection.thread, ==, 2 * 16 + 6);
}

static void
test_a_missed_channel_is_marked (void)
{
  g_auto (Picture) picture = picture_of ("out=u8[R,C,3]:out", "byte *out",
                                         "for (int c = 0; c < (i == 40 ? 2 : 3); c++) out[3 * i + c] = 9;");

  g_assert_cmphex (read_colour (&picture, 0, 1, 3), ==, 0xFF090909);
  g_assert_cmphex (read_colour (&picture, 0, 1, 4), ==, find_image (&picture, 0)->layer->colours.unwritten);
  g_assert_nonnull (picture_find_label (&picture, "out[1][4][2]: unwritten-output"));
}

static void
test_matrices_and_other_colourings_keep_their_cells (void)
{
  g_auto (Picture) matrix = picture_of ("out=f32[R,C]:out", "float *out", "out[i] = 1;");
  g_auto (Picture) image =
      picture_of ("out=u8[R,C,3]:out", "byte *out", "for (int c = 0; c < 3; c++) out[3 * i + c] = x;");

  g_assert_null (find_image (&matrix, 0));
  wg_mapping_edit_options (&image.state)->colouring = WG_COLOURING_WARP;
  picture_draw (&image);
  g_assert_null (find_image (&image, 0));
  g_assert_nonnull (picture_find_label (&image, "used as 20 × 108"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/images/colour-and-grey-stand-side-by-side", test_colour_and_grey_stand_side_by_side);
  g_test_add_func ("/images/blocks-paint-it-as-they-play", test_blocks_paint_it_as_they_play);
  g_test_add_func ("/images/a-block-shows-the-halo-that-it-reads", test_a_block_shows_the_halo_that_it_reads);
  g_test_add_func ("/images/a-click-selects-the-thread-of-a-pixel",
                   test_a_click_selects_the_thread_of_a_pixel);
  g_test_add_func ("/images/a-missed-channel-is-marked", test_a_missed_channel_is_marked);
  g_test_add_func ("/images/matrices-and-other-colourings-keep-their-cells",
                   test_matrices_and_other_colourings_keep_their_cells);
  return g_test_run ();
}
