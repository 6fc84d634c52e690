/* How Tiles and its captions tell kernels of the kinds that students write. */
#include "tests/playback/show.h"

/* The latest small cell that lies over the middle of the element's. */
static const WgCell *
find_cell (const Show *show, uint32_t array, int64_t element)
{
  WgPoint centre = show_find_element (show, array, element);

  for (uint32_t i = show->scene->items->len; i-- > 0;) {
    const WgItem *item = &g_array_index (show->scene->items, WgItem, i);

    if (item->kind == WG_ITEM_CELL && item->cell.rect.width <= 60 &&
        wg_rect_contains (item->cell.rect, centre))
      return &item->cell;
  }
  g_assert_not_reached ();
}

static void
go_and_draw (Show *show, uint32_t phase, double within)
{
  show_go (show, phase, within);
  show_draw (show);
}

static void
test_a_scan_computes_where_it_does_not_copy (void)
{
  enum {
    SUMS = 2
  };
  g_autoptr (Show) show =
      show_source ("__global__ void k(const int *in, int *out, int gap) {\n"
                   "  __shared__ int sums[2][16];\n"
                   "  int t = threadIdx.x;\n"
                   "  sums[0][t] = in[t];\n"
                   "  __syncthreads();\n"
                   "  sums[1][t] = t < gap ? sums[0][t] : sums[0][t] + sums[0][t - gap];\n"
                   "  __syncthreads();\n"
                   "  out[t] = sums[1][15 - t];\n"
                   "}\n"
                   "// launch: grid=1 block=16\n"
                   "// args: in=i32[16]:ones out=i32[16]:out gap=2\n",
                   &wg_tiles_view);

  go_and_draw (show, 1, 0.81);
  show_assert_caption (show, "14 threads each combine 2 elements of sums[] into one. 2 only copy one.");
  g_assert_cmphex (find_cell (show, SUMS, 16 + 13)->fill, ==, find_cell (show, SUMS, 16)->fill);
  g_assert_null (show_find_label (show, "padding"));
}

static void
test_a_convolution_pads_its_halo_and_keeps_its_rows (void)
{
  enum {
    TILE = 3
  };
  g_autoptr (Show) show = show_source (
      "__global__ void k(const float *in, const float *mask, float *out) {\n"
      "  __shared__ float tile[36];\n"
      "  int t = threadIdx.x, x = t % 6 - 1, y = t / 6 - 1;\n"
      "  tile[t] = x >= 0 && y >= 0 ? in[y * 10 + x] : 0;\n"
      "  __syncthreads();\n"
      "  float sum = 0;\n"
      "  for (int i = 0; i < 9; i++) sum += mask[i] * tile[t % 16 / 4 * 6 + t % 4 + i / 3 * 6 + i % 3];\n"
      "  out[t] = sum;\n"
      "}\n"
      "// launch: grid=1 block=36\n"
      "// args: in=f32[10,10]:iota mask=f32[3,3]:ones out=f32[36]:out\n",
      &wg_tiles_view);

  go_and_draw (show, 0, 0.81);
  show_assert_caption (show, "25 threads each copy one element of in[] into tile[]. 11 store 0 instead.");
  g_assert_nonnull (show_find_label (show, "padding"));
  g_assert_cmphex (find_cell (show, TILE, 1)->fill, ==, wg_palette_get (&show->viewport)->neutral);
  g_assert_cmpfloat (show_find_element (show, TILE, 1).x, ==, show_find_element (show, TILE, 7).x);

  go_and_draw (show, 1, 0.3);
  show_assert_caption (show, "36 threads work with mask[] and tile[].");
}

static void
test_a_dynamic_array_shows_its_parts (void)
{
  enum {
    PARTS = 3
  };
  g_autoptr (Show) show =
      show_source ("__global__ void k(const float *keys, const int *places, float *out) {\n"
                   "  extern __shared__ float parts[];\n"
                   "  int t = threadIdx.x, *numbers = (int *) &parts[8];\n"
                   "  parts[t] = keys[t];\n"
                   "  numbers[t] = places[t];\n"
                   "  __syncthreads();\n"
                   "  out[t] = parts[numbers[7 - t]];\n"
                   "}\n"
                   "// launch: grid=1 block=8 shared=64\n"
                   "// args: keys=f32[8]:ones places=i32[8]:iota out=f32[8]:out\n",
                   &wg_tiles_view);

  go_and_draw (show, 0, 0.9);
  g_assert_cmpstr (show_read_element (show, PARTS, 8 + 7), ==, "7");
  g_assert_cmphex (find_cell (show, PARTS, 7)->fill, ==, find_cell (show, 0, 7)->fill);
  g_assert_cmphex (find_cell (show, PARTS, 8 + 7)->fill, ==, find_cell (show, 1, 7)->fill);
}

static void
test_a_shuffle_is_told (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(const int *in, int *total) {\n"
                                       "  int v = in[threadIdx.x];\n"
                                       "  for (int gap = 16; gap > 0; gap /= 2)\n"
                                       "    v += __shfl_down_sync(~0, v, gap);\n"
                                       "  if (threadIdx.x == 0) *total = v;\n"
                                       "}\n"
                                       "// launch: grid=1 block=32\n"
                                       "// args: in=i32[32]:iota total=i32[1]:out\n",
                                       &wg_tiles_view);

  go_and_draw (show, 0, 0.9);
  show_assert_caption (show, "1 thread writes its result to total[]. The other 31 take no part. "
                             "Before that, lanes shuffled values on line 4.");
  /* The even numbers below 32, and then all of them. */
  g_assert_nonnull (show_find_label (show, "240 → 496 by a shuffle"));
}

static void
test_a_sort_accounts_for_every_thread (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(int *data) {\n"
                                       "  __shared__ int s[16];\n"
                                       "  int t = threadIdx.x;\n"
                                       "  s[t] = data[t];\n"
                                       "  __syncthreads();\n"
                                       "  if (t < 8 && s[t] + s[t + 8] < 14) s[t] = s[t + 8];\n"
                                       "  __syncthreads();\n"
                                       "  data[t] = s[15 - t];\n"
                                       "}\n"
                                       "// launch: grid=1 block=16\n"
                                       "// args: data=i32[16]:iota\n",
                                       &wg_tiles_view);

  show_go (show, 1, 0.8);
  show_assert_caption (show, "3 threads each copy one element of s[] to another place in it. 5 only read. "
                             "The other 8 take no part.");
}

static void
test_a_stored_result_is_not_shown_beside_the_next_read (void)
{
  g_autoptr (Show) show =
      show_source ("__global__ void k(const int *a, const int *b, int *c, int n) {\n"
                   "  for (int i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] + b[i];\n"
                   "}\n"
                   "// launch: grid=1 block=4\n"
                   "// args: a=i32[8]:iota b=i32[8]:iota c=i32[8]:out n=8\n",
                   &wg_tiles_view);

  /* Thread 2 is followed, whose sum could as well be a product. */
  go_and_draw (show, 0, 0.45);
  g_assert_nonnull (show_find_label (show, "2 + 2 = 4"));
  go_and_draw (show, 0, 0.55);
  g_assert_null (show_find_label (show, "2 + 2 = 4"));
}

static void
test_a_bad_access_is_called_by_its_name (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(int *out, int gap) {\n"
                                       "  *(int *) ((char *) out + threadIdx.x * gap) = 1;\n"
                                       "}\n"
                                       "// launch: grid=1 block=5\n"
                                       "// args: out=i32[4]:zeros gap=6\n",
                                       &wg_tiles_view);

  /* Of bytes 0, 6, 12, 18 and 24, the last two lie past the end. */
  show_go (show, 0, 0.5);
  show_assert_caption (show, "5 threads write their results to out[]. 2 accesses to out[] are out of bounds. "
                             "1 access to out[] is misaligned.");
}

static void
test_barriers_in_two_branches_are_both_named (void)
{
  g_autoptr (Show) show = show_file ("tests/cases/barrier-inside-branch.cu", &wg_tiles_view);

  show_draw (show);
  g_assert_nonnull (show_find_label (show, "barriers, lines 12 and 16"));
}

static void
test_a_part_of_a_vector_is_named_as_the_source (void)
{
  g_autoptr (Show) show =
      show_source ("__global__ void k(const int4 *in, int *out, int gap) {\n"
                   "  int4 v = *in;\n"
                   "  out[0] = v.x; out[gap] = v.y; out[2 * gap] = v.z; out[3 * gap] = v.w;\n"
                   "}\n"
                   "// launch: grid=1 block=1\n"
                   "// args: in=i32[4]:iota out=i32[7]:zeros gap=2\n",
                   &wg_tiles_view);

  go_and_draw (show, 0, 0.99);
  g_assert_nonnull (show_find_label (show, "in[3] → out[6]"));
}

static void
test_a_long_sum_is_seen_to_grow (void)
{
  g_autoptr (Show) show =
      show_source ("__global__ void k(const float *a, const float *b, float *c, float sum) {\n"
                   "  for (int i = 0; i < 2; i++) sum += a[i] * b[i];\n"
                   "  *c = sum;\n"
                   "}\n"
                   "// launch: grid=1 block=1\n"
                   "// args: a=f32[2]:ones b=f32[2]:ones c=f32[1]:out sum=3000000\n",
                   &wg_tiles_view);

  go_and_draw (show, 0, 0.9);
  g_assert_nonnull (show_find_label (show, "3000001 + 1 × 1 = 3000002"));
}

static void
test_constant_memory_is_not_called_global (void)
{
  g_autoptr (Show) show = show_source ("__constant__ int F[2];\n"
                                       "__global__ void k(int *out) {\n"
                                       "  int v = F[threadIdx.x];\n"
                                       "  __syncthreads();\n"
                                       "  out[threadIdx.x] = v * v;\n"
                                       "}\n"
                                       "// launch: grid=1 block=2\n"
                                       "// args: out=i32[2]:out F=i32[2]:iota\n",
                                       &wg_tiles_view);

  show_go (show, 0, 0.2);
  show_assert_caption (show, "2 threads read from F[], in constant memory.");
}

static void
test_an_image_has_rows_columns_and_channels (void)
{
  g_autoptr (Show) show = show_source ("__global__ void k(unsigned char *image) {\n"
                                       "  image[3 * threadIdx.x] = 0;\n"
                                       "}\n"
                                       "// launch: grid=1 block=32\n"
                                       "// args: image=u8[16,16,3]:picture\n",
                                       &wg_memory_view);

  show->viewport = (WgViewport){ 1280, 720, 1 };
  go_and_draw (show, 0, 0.5);
  g_assert_nonnull (show_find_label (show, "channel"));
  g_assert_null (show_find_label (show, "slice"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/exercises/a-scan-computes-where-it-does-not-copy",
                   test_a_scan_computes_where_it_does_not_copy);
  g_test_add_func ("/exercises/a-convolution-pads-its-halo-and-keeps-its-rows",
                   test_a_convolution_pads_its_halo_and_keeps_its_rows);
  g_test_add_func ("/exercises/a-dynamic-array-shows-its-parts", test_a_dynamic_array_shows_its_parts);
  g_test_add_func ("/exercises/a-shuffle-is-told", test_a_shuffle_is_told);
  g_test_add_func ("/exercises/a-sort-accounts-for-every-thread", test_a_sort_accounts_for_every_thread);
  g_test_add_func ("/exercises/a-stored-result-is-not-shown-beside-the-next-read",
                   test_a_stored_result_is_not_shown_beside_the_next_read);
  g_test_add_func ("/exercises/a-bad-access-is-called-by-its-name", test_a_bad_access_is_called_by_its_name);
  g_test_add_func ("/exercises/barriers-in-two-branches-are-both-named",
                   test_barriers_in_two_branches_are_both_named);
  g_test_add_func ("/exercises/a-part-of-a-vector-is-named-as-the-source",
                   test_a_part_of_a_vector_is_named_as_the_source);
  g_test_add_func ("/exercises/a-long-sum-is-seen-to-grow", test_a_long_sum_is_seen_to_grow);
  g_test_add_func ("/exercises/constant-memory-is-not-called-global",
                   test_constant_memory_is_not_called_global);
  g_test_add_func ("/exercises/an-image-has-rows-columns-and-channels",
                   test_an_image_has_rows_columns_and_channels);
  return g_test_run ();
}
