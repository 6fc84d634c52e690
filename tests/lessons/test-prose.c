/* A lesson's text: CommonMark, its links and images, and the migration of format 1. */
#include "gpu/base/error.h"
#include "gpu/jobs/library.h"
#include "tests/support/support.h"
#include "ui/lessons/prose.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* A lesson of one step, whose text begins on line 5. It lies in the scratch folder's "course". */
static WgLesson *
try_to_parse (uint32_t format, const char *text, GError **error)
{
  g_autofree char *path = wg_test_scratch_path ("course/one.lesson");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *whole =
      g_strdup_printf ("warpglass-lesson: %u\n## One\nkernel: stencil\n\n%s\n", format, text);

  return wg_lesson_parse (file, whole, error);
}

static char *
convert (uint32_t format, const char *text,
         char *(*write) (const char *, const WgLessonStep *, const WgStepRuns *, WgProseSources *,
                         GError **) )
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WgLesson) lesson = try_to_parse (format, text, &error);
  g_assert_no_error (error);

  const WgLessonStep *step = lesson->steps->pdata[0];
  return write (step->text, step, NULL, &(WgProseSources){ 0 }, NULL);
}

static void
test_format_1_looks_as_before (void)
{
  static const char *const cases[][2] = {
    { "__global__ a*b*c _x_ *y*", "__global__ a*b*c _x_ *y*" },
    { "- one\n1. two\n> three\n# four\n===", "- one 1. two &gt; three # four ===" },
    { "[a](https://b.c) ![d](e.png) <https://f.g>", "[a](https://b.c) ![d](e.png) &lt;https://f.g&gt;" },
    { "&amp; \\n \\* end\\\nnext  \nlast", "&amp;amp; \\n \\* end\\ next last" },
    { "a**(b)**c ** d ****e**!**f**", "a<b>(b)</b>c <b> d </b><b>e</b>!<b>f</b>" },
    { "**{x} `y`** {{z} {", "<b>{x} `y`</b> {z} {" },
    { "` a ``b`` `!`\\` `", "<tt> a </tt><tt>b</tt><tt> </tt>!<tt>\\</tt> `" },
    { "text\n    a<b\n\n      c\nmore {blocks}",
      "text\n<tt>    a&lt;b</tt>\n<tt>      c</tt>\nmore <b>…</b>" },
    { "** a**", "<b> a</b>" },
    { "~~~\n\n[a]: b\n\n---", "~~~\n[a]: b\n---" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *markup = convert (1, cases[i][0], wg_prose_format);
    g_assert_cmpstr (markup, ==, cases[i][1]);
  }
}

static void
test_html_is_safe (void)
{
  static const char *const cases[][2] = {
    { "*a* __b__ `{c}` {{d} {\nblocks}",
      "<p><em>a</em> <strong>b</strong> <code>{c}</code> {d} <strong>…</strong></p>\n" },
    { "- a\n- b", "<ul>\n<li>a</li>\n<li>b</li>\n</ul>\n" },
    { "<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>\n" },
    { "add<<<grid>>>(a) <img src=x>", "<p>add&lt;&lt;&lt;grid&gt;&gt;&gt;(a) &lt;img src=x&gt;</p>\n" },
    { "[a](HTTPS://b.c/\"d) <e@f.g>",
      "<p><a href=\"HTTPS://b.c/%22d\">a</a> <a href=\"mailto:e@f.g\">e@f.g</a></p>\n" },
    { "[a](javascript:b) [c](file:///d) [e](f.html) [g](//h) <ssh://i>", "<p>a c e g ssh://i</p>\n" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *html = convert (2, cases[i][0], wg_prose_to_html);
    g_assert_cmpstr (html, ==, cases[i][1]);
  }
}

static void
test_damage_is_reported_with_its_line (void)
{
  static const struct {
    const char *text;
    uint32_t line;
    const char *words;
  } cases[] = {
    { "- one\n- *two*\n  three {blokcs}", 7, "“blocks”" },
    { "```cuda\nint i;", 5, "no end" },
    { "## Two\nblock: 4", 5, "no kernel" },
    { "## Two\n\n{blocks}", 7, "no kernel" },
    { "## Two\nkernel: stencil\ncompare: blokcs", 5, "“blocks”" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;
    g_assert_null (try_to_parse (2, cases[i].text, &error));
    wg_assert_contains (error->message, cases[i].words);
    g_assert_cmpuint (wg_error_get_line (error), ==, cases[i].line);
  }
}

static void
test_images_come_only_from_the_folder (void)
{
  g_autofree char *released = g_test_build_filename (G_TEST_DIST, "released", "format-2.png", NULL);
  g_autofree char *folder = wg_test_scratch_path ("course/figures");
  g_autofree char *link = wg_test_scratch_path ("course/link.png");
  g_autofree char *png = NULL;
  size_t length;

  g_assert_true (g_file_get_contents (released, &png, &length, NULL));
  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_free (wg_test_write ("course/figures/my own.png", png, (gssize) length));
  g_free (wg_test_write ("course/cut.png", png, 20));
  g_free (wg_test_write ("course/words.png", "no image", -1));
  g_autofree char *outside = wg_test_write ("outside.png", png, (gssize) length);
  g_assert_cmpint (symlink (outside, link), ==, 0);

  g_autofree char *base64 = g_base64_encode ((const uint8_t *) png, length);
  g_autofree char *expected =
      g_strdup_printf ("<p><img src=\"data:image/png;base64,%s\" alt=\"a\" /></p>\n", base64);
  g_autofree char *shown = convert (2, "![a](figures/my%20own.png)", wg_prose_to_html);
  g_assert_cmpstr (shown, ==, expected);

  g_autofree char *uri = g_filename_to_uri (outside, NULL, NULL);
  const char *const refused[][2] = {
    { "../outside.png", "folder" }, { "%2e%2e/outside.png", "folder" },
    { outside, "folder" },          { uri, "folder" },
    { "link.png", "folder" },       { "figures", "folder" },
    { "absent.png", "folder" },     { "cut.png", "damaged" },
    { "words.png", "neither" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (refused); i++) {
    g_autofree char *text = g_strdup_printf ("![a](%s)", refused[i][0]);
    g_autofree char *html = convert (2, text, wg_prose_to_html);
    g_assert_null (strstr (html, "<img"));
    wg_assert_contains (html, refused[i][1]);
  }
}

static void
test_format_2_opens (void)
{
  static const struct {
    const char *markup;
    const char *marker;
    uint32_t depth;
  } expected[] = {
    { "Note: a step needs <i>no</i> kernel." },
    { "<big><b>A list</b></big>" },
    { "<tt>__global__</tt> and __device__", "3.", 1 },
    { "A <a href=\"https://example.org/?a=1&amp;b=2\">link</a>", "4.", 1 },
    { "and &lt;b&gt;no HTML&lt;/b&gt;", "–", 2 },
    { "Two pixels" },
    { "<tt>    ## no step</tt>\n<tt>    Ask: {nothing}</tt>" },
  };
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "released", "format-2.lesson", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (WgLesson) lesson = wg_lesson_load (file, NULL);
  const WgLessonStep *step = lesson->steps->pdata[0];
  g_autoptr (GArray) blocks =
      wg_prose_to_blocks (step->text, step, NULL, WG_PROSE_FOR_LABEL, &(WgProseSources){ 0 }, NULL);

  g_assert_cmpuint (lesson->steps->len, ==, 2);
  g_assert_true (wg_lesson_step_is_text_alone (step));
  g_assert_cmpuint (blocks->len, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < blocks->len; i++) {
    const WgProseBlock *block = &g_array_index (blocks, WgProseBlock, i);
    g_assert_cmpstr (block->markup, ==, expected[i].markup);
    g_assert_cmpstr (block->marker, ==, expected[i].marker);
    g_assert_cmpuint (block->depth, ==, expected[i].depth);
  }
  g_assert_cmpint (gdk_pixbuf_get_width (g_array_index (blocks, WgProseBlock, 5).image->pixels), ==, 2);
}

static void
test_typed_c_survives_in_either_format (void)
{
  const char *const heads[] = { "warpglass-lesson: 1\n", "warpglass-lesson: 2\n" };
  const char *const expected[] = { "__global__ a*b*c &amp;lt;\n- <b>one</b>",
                                   "__global__ a*b*c &amp;lt;\n• <b>one</b>" };

  for (size_t i = 0; i < G_N_ELEMENTS (heads); i++) {
    g_autofree char *path = wg_test_write ("typed.lesson", heads[i], -1);
    g_autoptr (GFile) file = g_file_new_for_path (path);
    g_autoptr (WgLessonStep) step = wg_lesson_step_new ();
    step->title = g_strdup ("Typed");
    step->text = g_strdup ("__global__ a*b*c &lt;\n\n- **one**");
    step->launches[WG_SIDE_ORIGINAL].file = wg_library_get_file ("stencil");
    g_assert_true (wg_lesson_append (file, step, NULL));

    g_autoptr (WgLesson) lesson = wg_lesson_load (file, NULL);
    const WgLessonStep *added = lesson->steps->pdata[0];
    g_autofree char *markup = wg_prose_format (added->text, added, NULL, &(WgProseSources){ 0 }, NULL);
    g_assert_cmpuint (lesson->format, ==, i + 1);
    g_assert_cmpstr (markup, ==, expected[i]);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/prose/format-1-looks-as-before", test_format_1_looks_as_before);
  g_test_add_func ("/prose/format-2-opens", test_format_2_opens);
  g_test_add_func ("/prose/html-is-safe", test_html_is_safe);
  g_test_add_func ("/prose/damage-is-reported-with-its-line", test_damage_is_reported_with_its_line);
  g_test_add_func ("/prose/images-come-only-from-the-folder", test_images_come_only_from_the_folder);
  g_test_add_func ("/prose/typed-c-survives-in-either-format", test_typed_c_survives_in_either_format);
  return g_test_run ();
}
