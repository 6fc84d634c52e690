/* The files that exports leave, and those that they do not. */
#include "gpu/base/error.h"
#include "tests/mapping/picture.h"
#include "tests/support/support.h"
#include "ui/render/film.h"

#include <glib/gstdio.h>

static WgExport
export_of (const Picture *picture)
{
  return (WgExport){
    picture->run, picture->stage, picture->state, { .width = 640, .height = 480, .text_scale = 1 }, 1
  };
}

/* Each test has an empty folder of its own. */
static char *
make_folder (void)
{
  char *folder = wg_test_scratch_path (g_test_get_path ());
  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  return folder;
}

static GFile *
new_file (const char *name)
{
  g_autofree char *folder = make_folder ();
  return g_file_new_build_filename (folder, name, NULL);
}

static char *
read_file (const char *name, size_t *length)
{
  g_autoptr (GFile) file = new_file (name);
  char *contents = NULL;

  g_assert_true (g_file_load_contents (file, NULL, &contents, length, NULL, NULL));
  return contents;
}

static char *
save (const WgExport *export, const char *name)
{
  g_autoptr (GFile) file = new_file (name);
  g_autoptr (GError) error = NULL;

  wg_export_save (export, file, NULL, &error);
  g_assert_no_error (error);
  return read_file (name, NULL);
}

static uint32_t
count_files (void)
{
  g_autofree char *path = make_folder ();
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  uint32_t count = 0;

  while (g_dir_read_name (folder) != NULL)
    count++;
  return count;
}

static void
test_a_png_has_the_chosen_size (void)
{
  const size_t size_offset = 16;
  g_auto (Picture) picture = picture_of_case ("add-4x3.cu");
  WgExport export = export_of (&picture);
  uint32_t size[2];

  export.scale = 2;
  g_autofree char *png = save (&export, "picture.PNG");
  g_assert_true (g_str_has_prefix (png, "\x89PNG"));
  memcpy (size, png + size_offset, sizeof size);
  g_assert_cmpuint (GUINT32_FROM_BE (size[0]), ==, 1280);
  g_assert_cmpuint (GUINT32_FROM_BE (size[1]), ==, 960);
}

static void
test_only_a_dense_map_is_an_image_in_a_vector_file (void)
{
  g_auto (Picture) small = picture_of_addition (5, 10, "grid=auto block=4,3", NULL);
  g_auto (Picture) dense = picture_of_addition (300, 400, "grid=auto block=16,16", NULL);
  WgExport small_export = export_of (&small);
  WgExport dense_export = export_of (&dense);
  g_autofree char *vectors = save (&small_export, "small.svg");
  g_autofree char *mixed = save (&dense_export, "dense.svg");
  g_autofree char *pdf = save (&small_export, "small.pdf");

  g_assert_nonnull (strstr (vectors, "<path"));
  g_assert_null (strstr (vectors, "<image"));
  g_assert_nonnull (strstr (mixed, "<image"));
  g_assert_true (g_str_has_prefix (pdf, "%PDF"));
}

static void
test_an_export_has_dims_legend_and_caption (void)
{
  g_auto (Picture) picture = picture_of_addition (5, 10, "grid=auto block=4,3", NULL);
  WgExport export = export_of (&picture);

  g_assert_null (picture_find_label (&picture, "grid 3 × 2"));
  wg_scene_free (picture.scene);
  picture.scene = wg_export_draw (&export, NULL, NULL);
  g_assert_nonnull (picture_find_label (&picture, "grid 3 × 2, block 4 × 3 · R=5 C=10 · simulated"));
  g_assert_nonnull (picture_find_label (&picture, "thread with nothing to do"));
  g_assert_nonnull (picture_find_label (&picture, "Block 2,1 writes 4 elements of c."));
}

static void
test_a_failure_leaves_the_old_file (void)
{
  g_auto (Picture) picture = picture_of_case ("add-4x3.cu");
  WgExport export = export_of (&picture);
  g_autoptr (GFile) file = new_file ("old.png");
  g_autoptr (GFile) unknown = new_file ("old.gif");
  g_autoptr (GError) too_large = NULL;
  g_autoptr (GError) no_format = NULL;

  g_assert_true (g_file_set_contents (g_file_peek_path (file), "old", -1, NULL));
  g_assert_false (wg_export_save (&export, unknown, NULL, &no_format));
  g_assert_error (no_format, WG_ERROR, WG_ERROR_USAGE);
  export.scale = 100;
  g_assert_false (wg_export_save (&export, file, NULL, &too_large));
  g_assert_error (too_large, WG_ERROR, WG_ERROR_LIMIT);

  g_autofree char *contents = read_file ("old.png", NULL);
  g_assert_cmpstr (contents, ==, "old");
  g_assert_cmpuint (count_files (), ==, 1);
}

static void
test_frames_are_numbered_and_end_at_the_end (void)
{
  g_auto (Picture) picture = picture_of_case ("add-4x3.cu");
  WgExport export = export_of (&picture);
  g_autoptr (GFile) file = new_file ("film.png");
  size_t lengths[3];

  g_assert_true (wg_film_save ((WgFilm){ 0, 1, 3 }, &export, file, (WgProgress){ 0 }, NULL, NULL));
  g_assert_cmpuint (count_files (), ==, 3);
  g_free (save (&export, "end.png"));

  g_autofree char *first = read_file ("film-0001.png", &lengths[0]);
  g_autofree char *last = read_file ("film-0003.png", &lengths[1]);
  g_autofree char *end = read_file ("end.png", &lengths[2]);
  g_assert_cmpmem (last, lengths[1], end, lengths[2]);
  g_assert_cmpint (memcmp (first, last, MIN (lengths[0], lengths[1])), !=, 0);
}

static void
test_stopped_frames_leave_nothing (void)
{
  g_auto (Picture) picture = picture_of_case ("add-4x3.cu");
  WgExport export = export_of (&picture);
  g_autoptr (GFile) file = new_file ("film.png");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_false (wg_film_save ((WgFilm){ 0, 1, 3 }, &export, file, (WgProgress){ 0 }, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpuint (count_files (), ==, 0);
}

static void
test_a_frame_that_fails_is_named_as_the_user_knows_it (void)
{
  g_auto (Picture) picture = picture_of_case ("add-4x3.cu");
  WgExport export = export_of (&picture);
  g_autoptr (GFile) file = new_file ("missing/film.png");
  g_autoptr (GError) error = NULL;

  g_assert_false (wg_film_save ((WgFilm){ 0, 1, 3 }, &export, file, (WgProgress){ 0 }, NULL, &error));
  g_assert_nonnull (strstr (error->message, "film-0001.png"));
  g_assert_null (strstr (error->message, "-film"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mapping/export/a-png-has-the-chosen-size", test_a_png_has_the_chosen_size);
  g_test_add_func ("/mapping/export/only-a-dense-map-is-an-image-in-a-vector-file",
                   test_only_a_dense_map_is_an_image_in_a_vector_file);
  g_test_add_func ("/mapping/export/an-export-has-dims-legend-and-caption",
                   test_an_export_has_dims_legend_and_caption);
  g_test_add_func ("/mapping/export/a-failure-leaves-the-old-file", test_a_failure_leaves_the_old_file);
  g_test_add_func ("/mapping/export/frames-are-numbered-and-end-at-the-end",
                   test_frames_are_numbered_and_end_at_the_end);
  g_test_add_func ("/mapping/export/stopped-frames-leave-nothing", test_stopped_frames_leave_nothing);
  g_test_add_func ("/mapping/export/a-frame-that-fails-is-named-as-the-user-knows-it",
                   test_a_frame_that_fails_is_named_as_the_user_knows_it);
  return g_test_run ();
}
