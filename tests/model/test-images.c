/* Images fill buffers, and buffers are saved as images. */
#include "tests/support/support.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* PNG files in base 64, each of one row of two pixels: the greys 7 and 200; the 16-bit greys 0x12FF and
 * 0xFE00; and (10, 20, 30) with alpha 40 beside (50, 60, 70) with alpha 0. The last claims 60000 × 60000. */
#define GREY_PNG                                                                                             \
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAAAAADRSSBWAAAAC0lEQVR4nGNgPwEAANkA0NemIjwAAAAASUVORK5CYII="
#define DEEP_PNG                                                                                             \
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABEAAAAACB2fwVAAAADUlEQVR4nGMQ+v+PAQAFRgIQ2ZQqpQAAAABJRU5ErkJggg=="
#define ALPHA_PNG                                                                                            \
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAAEUlEQVR4nGPgEpHTMLJxYwAABGkBGWZIELkAAAAASUVORK5CYII="
#define HUGE_PNG                                                                                             \
  "iVBORw0KGgoAAAANSUhEUgAA6mAAAOpgCAIAAAAPsOIVAAAACklEQVR4nGNgBAAAAwACS/Xd6gAAAABJRU5ErkJggg=="
/* Red and green over blue and grey. */
#define COLOUR_PPM "P3 2 2 255\n255 0 0  0 255 0\n0 0 255  51 51 51\n"

static char *
write_base64 (const char *name, const char *text, gsize dropped_bytes)
{
  gsize length = 0;
  g_autofree guchar *bytes = g_base64_decode (text, &length);
  return wg_test_write (name, (const char *) bytes, (gssize) (length - dropped_bytes));
}

/* Takes @path. */
static char *
make_source (const char *type, char *path)
{
  g_autofree char *owned = path;
  return g_strdup_printf (
      "// launch: grid=1 block=1\n// args: in=%s:\"%s\"\n__global__ void k(void *in) {}\n", type, owned);
}

/* Takes @path. */
static void
assert_fills (const char *type, char *path, const char *expected)
{
  g_autofree char *source = make_source (type, path);
  g_autoptr (WgExperiment) experiment = wg_test_parse (source, NULL);
  const WgBuffer *buffer = &experiment->buffers[0];
  g_autoptr (GString) found = g_string_new (NULL);

  for (uint64_t i = 0; i < wg_array_count (&buffer->array); i++)
    g_string_append_printf (found, "%s%.3g", i > 0 ? " " : "",
                            wg_initial_values_get (&buffer->initial, buffer->array.element, i));
  g_assert_cmpstr (found->str, ==, expected);
}

/* Takes @path. */
static void
assert_refused (const char *type, char *path, const char *words)
{
  g_autofree char *source = make_source (type, path);
  g_autoptr (GError) error = wg_test_run_error (source, NULL);
  wg_assert_contains (error->message, "test.cu:2");
  wg_assert_contains (error->message, words);
}

static void
test_png_has_grey_depth_and_alpha (void)
{
  assert_fills ("u8[1,2]", write_base64 ("grey.png", GREY_PNG, 0), "7 200");
  assert_fills ("i32[1,2,3]", write_base64 ("grey.PNG", GREY_PNG, 0), "7 7 7 200 200 200");
  assert_fills ("u16[1,2]", write_base64 ("deep.png", DEEP_PNG, 0), "18 254");
  assert_fills ("u8[1,2,4]", write_base64 ("alpha.png", ALPHA_PNG, 0), "10 20 30 40 50 60 70 0");
  assert_fills ("u8[1,2,3]", write_base64 ("alpha.png", ALPHA_PNG, 0), "10 20 30 50 60 70");
}

static void
test_the_buffer_decides_the_channels (void)
{
  const char *const cases[][2] = {
    { "u8[2,2,3]", "255 0 0 0 255 0 0 0 255 51 51 51" },
    { "u8[2,6]", "255 0 0 0 255 0 0 0 255 51 51 51" },
    { "u8[12]", "255 0 0 0 255 0 0 0 255 51 51 51" },
    { "u8[3,2,2]", "255 0 0 51 0 255 0 51 0 0 255 51" },
    { "u8[2,2,4]", "255 0 0 255 0 255 0 255 0 0 255 255 51 51 51 255" },
    { "u8[2,2]", "76 150 29 51" },
    { "f32[2,2,3]", "1 0 0 0 1 0 0 0 1 0.2 0.2 0.2" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_fills (cases[i][0], wg_test_write ("colour.ppm", COLOUR_PPM, -1), cases[i][1]);
  assert_fills ("u8[1,3]", wg_test_write ("raw.pgm", "P5\n# a remark\n3 1\n255\nABC", -1), "65 66 67");
  assert_fills ("u8[1,2]", wg_test_write ("deep.pgm", "P5 2 1 65535\nAABB", -1), "65 66");
}

/* 16 rows of 32 pixels, white on the left and black on the right, with a note to turn it clockwise. */
static GByteArray *
make_turned_jpeg (void)
{
  static const char exif[] = "\xFF\xE1\0\x22"
                             "Exif\0\0"
                             "MM\0*\0\0\0\x08"
                             "\0\x01"
                             "\x01\x12\0\x03\0\0\0\x01\0\x06\0\0"
                             "\0\0\0\0";
  const guint start_bytes = 2;
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, 32, 16);
  g_autoptr (GdkPixbuf) left = gdk_pixbuf_new_subpixbuf (pixbuf, 0, 0, 16, 16);
  g_autofree char *bytes = NULL;
  gsize length = 0;

  gdk_pixbuf_fill (pixbuf, 0x000000FF);
  gdk_pixbuf_fill (left, 0xFFFFFFFF);
  g_assert_true (gdk_pixbuf_save_to_buffer (pixbuf, &bytes, &length, "jpeg", NULL, NULL));
  GByteArray *file = g_byte_array_append (g_byte_array_new (), (const guint8 *) bytes, start_bytes);
  g_byte_array_append (file, (const guint8 *) exif, sizeof exif - 1);
  return g_byte_array_append (file, (const guint8 *) bytes + start_bytes, length - start_bytes);
}

static void
test_a_photo_is_turned_upright (void)
{
  g_autoptr (GByteArray) jpeg = make_turned_jpeg ();
  g_autofree char *source =
      make_source ("u8[32,16]", wg_test_write ("photo.jpg", (char *) jpeg->data, jpeg->len));
  g_autoptr (WgRun) run = wg_test_run_source (source, NULL);

  g_assert_cmpfloat (wg_test_read (run, "in", 4 * 16 + 12), >, 250);
  g_assert_cmpfloat (wg_test_read (run, "in", 28 * 16 + 3), <, 5);
}

static void
test_bad_images_are_refused (void)
{
  g_autoptr (GByteArray) jpeg = make_turned_jpeg ();

  assert_refused ("u8[2,1]", write_base64 ("grey.png", GREY_PNG, 0), "[1,2] for grey, or [1,2,3] for colour");
  assert_refused ("u8[1,2,2]", write_base64 ("grey.png", GREY_PNG, 0), "1 pixels high and 2 wide");
  assert_refused ("i8[1,2]", write_base64 ("grey.png", GREY_PNG, 0), "the type u8");
  assert_refused ("u8[1,2]", write_base64 ("huge.png", HUGE_PNG, 0), "60000 × 60000 pixels is too large");
  assert_refused ("u8[1,2]", wg_test_write ("huge.pgm", "P5 60000 60000 255\nAB", -1), "too large");
  assert_refused ("u8[1,2]", write_base64 ("cut.png", GREY_PNG, 20), "cut.png: This image is damaged");
  assert_refused ("u8[2,3]", wg_test_write ("cut.pgm", "P5 3 2 255\nABCD", -1), "damaged");
  assert_refused ("u8[32,16]", wg_test_write ("cut.jpg", (char *) jpeg->data, jpeg->len - 10), "damaged");
  assert_refused ("u8[1,2]", wg_test_write ("empty.png", "", 0), "not a PNG");
  assert_refused ("u8[1,2]", wg_test_write ("drawing.png", "<svg width='2' height='1'/>", -1), "not a PNG");
  assert_refused ("u8[1,2]", wg_test_scratch_path ("absent.png"), "absent.png");
}

static void
test_a_lesson_cannot_read_an_image_from_the_disk (void)
{
  g_autoptr (GFile) held = g_file_new_for_uri ("resource:///org/warpglass/lesson/kernel.cu");
  g_autofree char *source = make_source ("u8[1,2]", write_base64 ("private.png", GREY_PNG, 0));
  g_autoptr (GError) error = NULL;

  g_assert_null (wg_experiment_parse (held, source, NULL, &error));
  wg_assert_contains (error->message, "private.png");
}

static void
test_an_automatic_grid_covers_pixels (void)
{
  g_autoptr (WgExperiment) pixels =
      wg_test_parse ("// launch: block=16,8\n// args: out=u8[45,70,3]:out\n", NULL);
  g_autoptr (WgExperiment) volume =
      wg_test_parse ("// launch: block=16,8\n// args: out=f32[45,70,3]:out\n", NULL);

  g_assert_true (wg_dim3_equal (pixels->grid, (WgDim3){ 5, 6, 1 }));
  g_assert_true (wg_dim3_equal (volume->grid, (WgDim3){ 1, 9, 45 }));
}

/* Runs `--save in=NAME` on a kernel that leaves @buffer alone. */
static WgTestCommand
save (const char *buffer, const char *name)
{
  g_autofree char *source =
      g_strdup_printf ("// launch: grid=1 block=1\n// args: in=%s\n__global__ void k(void *in) {}\n", buffer);
  g_autofree char *kernel = wg_test_write ("save.cu", source, -1);
  g_autofree char *path = wg_test_scratch_path (name);
  g_autofree char *request = g_strconcat ("in=", path, NULL);
  return wg_test_command ("run", kernel, "--engine", "sim", "--save", request, NULL);
}

static void
assert_saves (const char *buffer, const char *expected)
{
  g_auto (WgTestCommand) command = save (buffer, "saved.png");
  g_assert_cmpint (command.status, ==, 0);

  g_autofree char *path = wg_test_scratch_path ("saved.png");
  g_autofree char *bytes = wg_test_read_file (path);
  g_assert_true (g_str_has_prefix (bytes, "\x89PNG"));
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new_from_file (path, NULL);
  g_autoptr (GString) found = g_string_new (NULL);
  g_assert_cmpint (gdk_pixbuf_get_height (pixbuf), ==, 1);
  for (int i = 0; i < gdk_pixbuf_get_width (pixbuf) * gdk_pixbuf_get_n_channels (pixbuf); i++)
    g_string_append_printf (found, "%s%u", i > 0 ? " " : "", gdk_pixbuf_read_pixels (pixbuf)[i]);
  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_save_writes_a_png (void)
{
  assert_saves ("u8[1,2,3]:{1,2,3,4,5,6}", "1 2 3 4 5 6");
  assert_saves ("u8[1,2,4]:iota", "0 1 2 3 4 5 6 7");
  assert_saves ("u8[3,1,2]:iota", "0 2 4 1 3 5");
  assert_saves ("f32[1,3]:{-1, 0.2, 1.5}", "0 0 0 51 51 51 255 255 255");
  assert_saves ("f32[1,2]:{0.8, 4}", "51 51 51 255 255 255");
  assert_saves ("f32[1,2]:{9, 130}", "9 9 9 130 130 130");
  assert_saves ("i32[1,2]:{200, 1000}", "51 51 51 255 255 255");
}

static void
test_save_refuses_what_it_cannot_write (void)
{
  const char *const cases[][3] = {
    { "u8[2,2]:ones", "refused.tiff", ".npy for the values, or in .png" },
    { "u8[4]:ones", "refused.png", "which is no image" },
    { "u8[9000,9000]:ones", "refused.png", "too large" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (WgTestCommand) command = save (cases[i][0], cases[i][1]);
    g_autofree char *path = wg_test_scratch_path (cases[i][1]);
    g_assert_cmpint (command.status, ==, 2);
    g_assert_cmpstr (command.output, ==, "");
    wg_assert_contains (command.errors, cases[i][2]);
    g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/images/png-has-grey-depth-and-alpha", test_png_has_grey_depth_and_alpha);
  g_test_add_func ("/images/the-buffer-decides-the-channels", test_the_buffer_decides_the_channels);
  g_test_add_func ("/images/a-photo-is-turned-upright", test_a_photo_is_turned_upright);
  g_test_add_func ("/images/bad-images-are-refused", test_bad_images_are_refused);
  g_test_add_func ("/images/a-lesson-cannot-read-an-image-from-the-disk",
                   test_a_lesson_cannot_read_an_image_from_the_disk);
  g_test_add_func ("/images/an-automatic-grid-covers-pixels", test_an_automatic_grid_covers_pixels);
  g_test_add_func ("/images/save-writes-a-png", test_save_writes_a_png);
  g_test_add_func ("/images/save-refuses-what-it-cannot-write", test_save_refuses_what_it_cannot_write);
  return g_test_run ();
}
