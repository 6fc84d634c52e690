/* Every built-in kernel is right, on both engines, and teaches what it is meant to. */
#include "gpu/jobs/library.h"
#include "tests/support/support.h"

#define KERNELS "/org/warpglass/kernels/"
#define PANE_WIDTH 50
#define NO_ADVICE WG_N_FINDING_KINDS

typedef struct {
  const char *name;
  WgFindingKind advice; /* the only kind that it gets */
  uint32_t other_width; /* a blockDim.x that it must also be right with; 0 if its constants fix the block */
} Lesson;

static const Lesson lessons[] = {
  { "matrix-add", NO_ADVICE, 7 },
  { "vector-add", NO_ADVICE, 5 },
  { "index-1d", NO_ADVICE, 5 },
  { "index-2d", NO_ADVICE, 7 },
  { "index-3d", NO_ADVICE, 5 },
  { "grid-stride", NO_ADVICE, 7 },
  { "copy-plain", NO_ADVICE, 7 },
  { "copy-offset", NO_ADVICE, 7 },
  { "copy-strided", WG_FINDING_UNCOALESCED, 7 },
  { "copy-vector", NO_ADVICE, 25 },
  { "array-of-structs", WG_FINDING_UNCOALESCED, 7 },
  { "struct-of-arrays", NO_ADVICE, 7 },
  { "transpose-naive", WG_FINDING_UNCOALESCED, 7 },
  { "transpose-tiled", WG_FINDING_BANK_CONFLICT, 0 },
  { "transpose-padded", NO_ADVICE, 0 },
  { "reduce-divergent", WG_FINDING_DIVERGENCE, 45 },
  { "reduce-strided", WG_FINDING_BANK_CONFLICT, 45 },
  { "reduce-sequential", NO_ADVICE, 45 },
  { "reduce-shuffle", NO_ADVICE, 96 },
  { "stencil", NO_ADVICE, 0 },
  { "histogram", NO_ADVICE, 5 },
  { "image-greyscale", NO_ADVICE, 7 },
  { "image-blur", NO_ADVICE, 7 },
  { "image-fractal", NO_ADVICE, 7 },
  { "matmul-uncoalesced", WG_FINDING_UNCOALESCED, 7 },
  { "matmul-naive", NO_ADVICE, 7 },
  { "matmul-tiled", NO_ADVICE, 0 },
  { "matmul-tiled-rolled", NO_ADVICE, 0 },
  { "matmul-tiled-unrolled", NO_ADVICE, 0 },
  { "matmul-tiled-pragma", NO_ADVICE, 0 },
  { "matmul-tiled-double", NO_ADVICE, 0 },
  { "matmul-registers", NO_ADVICE, 0 },
  { "matmul-vector", NO_ADVICE, 0 },
  { "matmul-warp-tiles", NO_ADVICE, 0 },
};

/* One slip for each reference, of a kind that only the reference can catch. */
typedef struct {
  const char *name;
  const char *right;
  const char *wrong;
} Slip;

static const Slip slips[] = {
  { "matrix-add", "a[i] + b[i]", "a[i] - b[i]" },
  { "vector-add", "a[i] + b[i]", "a[i] - b[i]" },
  { "index-1d", "out[i] = i", "out[i] = threadIdx.x" },
  { "index-2d", "out[i] = i", "out[i] = column" },
  { "index-3d", "out[i] = i", "out[i] = x" },
  { "copy-offset", "in[i + offset]", "in[i]" },
  { "copy-strided", "in[stride * i]", "in[i]" },
  { "array-of-structs", "particles[i].mass", "particles[i].z" },
  { "struct-of-arrays", "[MASS * n]", "[Z * n]" },
  { "transpose-naive", "out[x * rows + y]", "out[y * columns + x]" },
  { "reduce-sequential", "size > 1", "size > 2" },
  { "stencil", "tile[y + 1][x]", "tile[y + 1][x + 1]" },
  { "histogram", "/ 256", "/ 300" },
  { "image-greyscale", "3 * pixel + 2", "3 * pixel + 1" },
  { "image-blur", "x <= right", "x < right" },
  { "image-fractal", "2 * x, y", "x, y" },
  { "matmul-naive", "i < k;", "i < k - 1;" },
  { "matmul-tiled-double", "double sum", "float sum" },
};

/* A kernel takes the constants that it has. */
static const char *const SINGLE = "M=1 N=1 K=1 LAYERS=1 ROWS=1 COLUMNS=1 STRIDE=1 OFFSET=0 HEIGHT=1 WIDTH=1";
static const char *const PRIMES =
    "M=37 N=67 K=19 LAYERS=5 ROWS=67 COLUMNS=37 STRIDE=7 OFFSET=11 HEIGHT=67 WIDTH=37";
static const char *const ODD_TILES =
    "M=13 N=35 K=9 ROWS=13 COLUMNS=35 TILE=5 STEP=3 EACH=3 BINS=13 HEIGHT=13 WIDTH=35 RADIUS=3";
/* Rows that vector loads can take, with whole tiles of the largest product and a ragged rim around them. */
static const char *const FOURS = "M=132 N=260 K=20 LAYERS=4 ROWS=132 COLUMNS=68 HEIGHT=36 WIDTH=68";
/* Every warp is whole and every row starts on a sector, as at the large size. */
static const char *const ROUND = "M=64 N=256 K=32 LAYERS=2 ROWS=64 COLUMNS=128 HEIGHT=160 WIDTH=256";

static WgSettings
settings_with (const char *constants)
{
  WgSettings settings = { .skips_unknown_constants = TRUE };
  g_auto (GStrv) words = g_strsplit_set (constants, " =", -1);
  for (char **word = words; *word != NULL; word += 2)
    wg_settings_set_constant (&settings, word[0], g_ascii_strtoll (word[1], NULL, 10));
  return settings;
}

static WgRun *
run_on (WgExperiment *experiment, WgEngineKind engine)
{
  g_autoptr (GError) error = NULL;
  WgJobOptions options = { .engine = engine, .skip_timing = TRUE };
  WgRun *run = wg_job_run (experiment, &options, NULL, &error);
  g_assert_no_error (error);
  return run;
}

static void
check_right (const WgReport *report, const char *how)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (wg_finding_kind_is_error (finding->kind))
      g_test_fail_printf ("%s, line %u: %s", how, finding->locations[0].line, finding->message);
  }
  if (!g_test_failed () && report->reference != WG_REFERENCE_MATCHES)
    g_test_fail_printf ("%s: the result was not compared", how);
}

static void
check_advice (const WgReport *report, WgFindingKind expected, WgFindingKind allowed, const char *how)
{
  for (guint i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (finding->kind != expected && finding->kind != allowed)
      g_test_fail_printf ("%s, line %u: %s", how, finding->locations[0].line, finding->message);
  }
  if (expected != NO_ADVICE && !wg_report_has_finding (report, expected))
    g_test_fail_printf ("%s: there is no %s", how, wg_finding_kind_name (expected));
}

static void
check_right_with (const char *name, const WgSettings *settings, WgEngineKind engine, const char *how)
{
  g_autoptr (WgExperiment) experiment = wg_test_load (name, settings);
  g_autoptr (WgRun) run = run_on (experiment, engine);
  check_right (run->report, how);
}

static void
check_sizes (const Lesson *lesson, WgEngineKind engine, const char *option)
{
  const char *const sizes[] = { "", SINGLE, PRIMES, ODD_TILES, FOURS };
  for (size_t i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_auto (WgSettings) settings = settings_with (sizes[i]);
    settings.options = g_strsplit (option, " ", -1);
    g_autofree char *how = g_strdup_printf ("with \"%s\" %s", sizes[i], option);
    check_right_with (lesson->name, &settings, engine, how);
  }
}

static void
check_other_launches (const Lesson *lesson, WgEngineKind engine)
{
  g_auto (WgSettings) tuned = settings_with (PRIMES);
  tuned.large = TRUE;
  check_right_with (lesson->name, &tuned, engine, "with the large size's tiles and block");
  if (lesson->other_width == 0)
    return;

  g_autoptr (WgExperiment) usual = wg_test_load (lesson->name, NULL);
  WgSettings reshaped = { .has_block = TRUE, .block = usual->block };
  reshaped.block.x = lesson->other_width;
  check_right_with (lesson->name, &reshaped, engine, "with another block");
}

static void
check_everything_small (const Lesson *lesson, WgEngineKind engine)
{
  check_sizes (lesson, engine, "");
  check_sizes (lesson, engine, "-G");
  check_other_launches (lesson, engine);
}

static void
test_right_in_the_simulator (const void *lesson)
{
  check_everything_small (lesson, WG_ENGINE_SIMULATOR);
}

static void
test_right_on_the_gpu (const void *lesson)
{
  if (wg_test_needs_gpu ())
    check_everything_small (lesson, WG_ENGINE_GPU);
}

static void
test_right_at_the_large_size (const void *data)
{
  const Lesson *lesson = data;
  if (wg_test_needs_gpu ())
    check_right_with (lesson->name, &(WgSettings){ .large = TRUE }, WG_ENGINE_GPU, "at the large size");
}

static void
test_gets_only_its_own_advice (const void *data)
{
  const Lesson *lesson = data;
  g_autoptr (WgRun) small_run = wg_test_run (lesson->name, NULL);
  /* A block that is small enough to draw may be too small to be fast. */
  check_advice (small_run->report, lesson->advice, WG_FINDING_SMALL_BLOCKS, "at the small size");

  /* Large tiles on a size that the simulator can finish make too few blocks for a GPU, and are rightly told
   * so. */
  g_auto (WgSettings) settings = settings_with (ROUND);
  settings.large = TRUE;
  g_autoptr (WgRun) tuned_run = wg_test_run (lesson->name, &settings);
  check_advice (tuned_run->report, lesson->advice, WG_FINDING_FEW_BLOCKS,
                "with the large size's tiles and block");
}

static void
test_reference_catches_a_slip (const void *data)
{
  const Slip *slip = data;
  g_autoptr (WgExperiment) original = wg_test_load (slip->name, NULL);
  g_autoptr (GString) source = g_string_new (original->source);
  g_assert_cmpuint (g_string_replace (source, slip->right, slip->wrong, 0), ==, 1);

  g_autoptr (GError) error = NULL;
  g_autoptr (WgExperiment) experiment = wg_experiment_parse (original->file, source->str, NULL, &error);
  g_assert_no_error (error);
  g_autoptr (WgRun) run = run_on (experiment, WG_ENGINE_SIMULATOR);
  g_assert_true (wg_report_has_finding (run->report, WG_FINDING_WRONG_RESULT));
}

static void
test_index_lists_every_file (void)
{
  uint32_t count = 0;
  const WgBuiltin *builtins = wg_library_list (&count);
  g_assert_cmpuint (count, ==, G_N_ELEMENTS (lessons));
  for (uint32_t i = 0; i < count; i++) {
    g_assert_cmpstr (builtins[i].name, ==, lessons[i].name);
    g_assert_cmpstr (builtins[i].title, !=, builtins[i].name);
    g_assert_cmpstr (builtins[i].topic, !=, "");
  }

  uint32_t files = 0;
  g_auto (GStrv) children = g_resources_enumerate_children (KERNELS, 0, NULL);
  for (char **child = children; *child != NULL; child++)
    files += g_str_has_suffix (*child, ".cu");
  g_assert_cmpuint (files, ==, count);
}

static void
test_each_can_be_timed (void)
{
  for (size_t i = 0; i < G_N_ELEMENTS (lessons); i++) {
    g_autoptr (WgExperiment) small = wg_test_load (lessons[i].name, NULL);
    g_autoptr (WgExperiment) large = wg_test_load (lessons[i].name, &(WgSettings){ .large = TRUE });
    g_assert_cmpfloat (small->work_bytes, >, 0);
    g_assert_cmpfloat (large->work_bytes, >, 100 * small->work_bytes);
  }
}

/* The header stands below the code, and some of its settings cannot be broken. */
static void
test_code_fits_the_pane (void)
{
  for (size_t i = 0; i < G_N_ELEMENTS (lessons); i++) {
    g_autoptr (WgExperiment) experiment = wg_test_load (lessons[i].name, NULL);
    g_auto (GStrv) lines = g_strsplit (experiment->source, "\n", -1);
    for (char **line = lines; *line != NULL && !g_str_has_prefix (*line, "// let:"); line++) {
      if (g_utf8_strlen (*line, -1) > PANE_WIDTH)
        g_test_fail_printf ("%s has a long line: %s", lessons[i].name, *line);
    }
  }
}

static void
add_test (const char *behaviour, const char *name, const void *data, GTestDataFunc function)
{
  g_autofree char *path = g_strdup_printf ("/library/%s/%s", behaviour, name);
  g_test_add_data_func (path, data, function);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/library/files/index-lists-every-file", test_index_lists_every_file);
  g_test_add_func ("/library/files/each-can-be-timed", test_each_can_be_timed);
  g_test_add_func ("/library/files/code-fits-the-pane", test_code_fits_the_pane);

  for (size_t i = 0; i < G_N_ELEMENTS (lessons); i++) {
    const Lesson *lesson = &lessons[i];
    add_test ("simulator/is-right", lesson->name, lesson, test_right_in_the_simulator);
    add_test ("simulator/gets-only-its-own-advice", lesson->name, lesson, test_gets_only_its_own_advice);
    add_test ("gpu/is-right", lesson->name, lesson, test_right_on_the_gpu);
    add_test ("gpu/is-right-at-the-large-size", lesson->name, lesson, test_right_at_the_large_size);
  }
  for (size_t i = 0; i < G_N_ELEMENTS (slips); i++)
    add_test ("simulator/reference-catches-a-slip", slips[i].name, &slips[i], test_reference_catches_a_slip);
  return g_test_run ();
}
