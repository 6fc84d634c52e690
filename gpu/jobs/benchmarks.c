/* Lists the launches of the kernels in resources/calibration/. */
#include "gpu/jobs/benchmarks.h"

#define FOLDER "resource:///org/warpglass/calibration/"
#define KI 1024
#define MI (KI * KI)
#define WORD_BYTES 4

/* Numbers that depend on the GPU. */
enum {
  FULL = -1,       /* blocks: as many as it holds at once */
  ONE_BY_ONE = -2, /* a hundred for each SM, with so much shared memory that an SM holds only one */
  EIGHTH = -3,     /* one for each eighth SM */
  ALL_WORDS = -4,  /* enough to visit each word once, at eight a thread */
  IN_L2 = -5,      /* words: well within L2 */
  BEYOND_L1 = -6,  /* somewhat more than L1 holds */
  BEYOND_L2 = -7,  /* and than L2 does */
  LARGE = -8,      /* far more */
};

typedef struct {
  WgCost cost;
  const char *file;
  const char *kernel;
  int32_t blocks;
  int32_t threads;
  int32_t words;
  int32_t rounds;
  int32_t step;
} Benchmark;

/* clang-format off */
static const Benchmark benchmarks[] = {
  { WG_COST_LAUNCH,             "arithmetic", "nothing",         1,          32,   KI,        1,     1 },
  { WG_COST_BLOCK_LATENCY,      "arithmetic", "nothing",         ONE_BY_ONE, 32,   KI,        1,     1 },
  { WG_COST_WARP_START,         "arithmetic", "nothing",         ONE_BY_ONE, 1024, KI,        1,     1 },
  { WG_COST_BLOCK_START,        "arithmetic", "nothing",         100000,     32,   KI,        1,     1 },
  { WG_COST_FLOAT,              "arithmetic", "floats",          FULL,       256,  KI,        64,    1 },
  { WG_COST_MULTIPLY,           "arithmetic", "multiplies",      FULL,       256,  KI,        64,    1 },
  { WG_COST_INTEGER,            "arithmetic", "integers",        FULL,       256,  KI,        64,    1 },
  { WG_COST_SPECIAL,            "arithmetic", "specials",        FULL,       256,  KI,        64,    1 },
  { WG_COST_DOUBLE,             "arithmetic", "doubles",         FULL,       256,  KI,        64,    1 },
  { WG_COST_BARRIER,            "arithmetic", "barriers",        FULL,       256,  KI,        4096,  1 },
  { WG_COST_ARITHMETIC_LATENCY, "arithmetic", "float_chain",     1,          32,   KI,        64,    1 },
  { WG_COST_DOUBLE_LATENCY,     "arithmetic", "double_chain",    1,          32,   KI,        64,    1 },
  { WG_COST_SPECIAL_LATENCY,    "arithmetic", "special_chain",   1,          32,   KI,        64,    1 },
  { WG_COST_BRANCH_LATENCY,     "arithmetic", "branches",        1,          32,   KI,        8192,  1 },
  { WG_COST_BARRIER_LATENCY,    "arithmetic", "barriers",        1,          256,  KI,        4096,  1 },
  { WG_COST_STORE_LATENCY,      "arithmetic", "one_store",       ONE_BY_ONE, 32,   KI,        1,     1 },
  { WG_COST_PASS,               "memory",     "read_shared",     FULL,       256,  KI,        128,   2 },
  { WG_COST_CONSTANT,           "memory",     "read_constants",  FULL,       256,  KI,        32,    1 },
  { WG_COST_SHARED_LATENCY,     "memory",     "chase_shared",    1,          32,   KI,        4096,  1 },
  { WG_COST_MEMORY_LATENCY,     "memory",     "chase",           1,          1,    64 * MI,   2048,  32 },
  { WG_COST_L1_LATENCY,         "memory",     "chase",           1,          1,    KI,        4096,  32 },
  { WG_COST_L2_LATENCY,         "memory",     "chase",           1,          1,    128 * KI,  32768, 32 },
  { WG_COST_MEMORY_SPREAD,      "memory",     "read",            1,          256,  LARGE,     64,    1 },
  { WG_COST_STARTUP,            "memory",     "copy_words",      32,         256,  16 * KI,   1,     1 },
  { WG_COST_FETCH,              "memory",     "read",            EIGHTH,     1024, IN_L2,     128,   2 },
  { WG_COST_SEND,               "memory",     "write",           EIGHTH,     1024, IN_L2,     256,   1 },
  { WG_COST_L2_SECTOR,          "memory",     "read",            FULL,       256,  IN_L2,     32,    8 },
  { WG_COST_L2_LINE,            "memory",     "gather",          FULL,       256,  IN_L2,     16,    1 },
  { WG_COST_L2_WRITE,           "memory",     "spray",           FULL,       256,  IN_L2,     16,    1 },
  { WG_COST_MEMORY_PIECE,       "memory",     "read",            ALL_WORDS,  256,  LARGE,     1,     1 },
  { WG_COST_MEMORY_CHUNK,       "memory",     "gather",          FULL,       256,  LARGE,     16,    1 },
  { WG_COST_MEMORY_TURN,        "memory",     "copy_vectors",    ALL_WORDS,  256,  LARGE,     1,     1 },
  { WG_COST_RAMP,               "memory",     "read",            ALL_WORDS,  256,  2 * MI,    1,     1 },
  { WG_COST_L1_HOLDS,           "memory",     "gather",          FULL,       256,  BEYOND_L1, 16,    1 },
  { WG_COST_L2_HOLDS,           "memory",     "gather",          FULL,       256,  BEYOND_L2, 16,    1 },
  { WG_COST_L2_KEEPS_WRITES,    "memory",     "copy_vectors",    ALL_WORDS,  256,  BEYOND_L2, 1,     1 },
  { WG_COST_L2_ATOMIC,          "atomics",    "add_integers",    FULL,       256,  IN_L2,     64,    0 },
  { WG_COST_HOT_ATOMIC,         "atomics",    "add_integers",    FULL,       256,  256,       4,     0 },
  { WG_COST_HOT_FLOAT,          "atomics",    "add_floats",      FULL,       256,  1,         4,     0 },
  { WG_COST_SHARED_RETRY,       "atomics",    "add_floats_in_shared", FULL,  256,  KI,        64,    0 },
};
/* clang-format on */

uint32_t
wg_benchmarks_count (void)
{
  return G_N_ELEMENTS (benchmarks);
}

WgCost
wg_benchmark_get_cost (uint32_t index)
{
  return benchmarks[index].cost;
}

/* The greatest power of two of words that @bytes hold. */
static int64_t
fit_words (uint64_t bytes)
{
  return (int64_t) 1 << g_bit_nth_msf (MAX (bytes / WORD_BYTES, KI), -1);
}

static int64_t
find_words (const Benchmark *self, const WgDevice *device)
{
  switch (self->words) {
  case IN_L2:
    return fit_words (MAX (device->l2_bytes / 8, MIN (device->l2_bytes / 2, (uint64_t) MI)));
  case BEYOND_L1:
    return fit_words ((uint64_t) 2 * device->sm_shared_bytes);
  case BEYOND_L2:
    return fit_words (2 * device->l2_bytes);
  case LARGE:
    return fit_words (MIN (device->memory_bytes / 16, (uint64_t) KI * KI * KI));
  default:
    return self->words;
  }
}

static int64_t
find_blocks (const Benchmark *self, const WgDevice *device)
{
  switch (self->blocks) {
  case FULL:
    return (int64_t) device->n_sms * device->max_sm_threads / self->threads;
  case ONE_BY_ONE:
    return (int64_t) device->n_sms * 100;
  case EIGHTH:
    return MAX (device->n_sms / 8, 1);
  case ALL_WORDS:
    return find_words (self, device) / 8 / self->threads;
  default:
    return self->blocks;
  }
}

WgExperiment *
wg_benchmark_load (uint32_t index, const WgDevice *device, GError **error)
{
  const Benchmark *self = &benchmarks[index];
  g_autofree char *uri = g_strconcat (FOLDER, self->file, ".cu", NULL);
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_auto (WgSettings) settings = { .kernel = g_strdup (self->kernel) };

  wg_settings_set_constant (&settings, "BLOCKS", find_blocks (self, device));
  wg_settings_set_constant (&settings, "THREADS", self->threads);
  wg_settings_set_constant (&settings, "SHARED",
                            self->blocks == ONE_BY_ONE ? device->sm_shared_bytes / 2 + KI : 0);
  wg_settings_set_constant (&settings, "WORDS", find_words (self, device));
  wg_settings_set_constant (&settings, "ROUNDS", self->rounds);
  wg_settings_set_constant (&settings, "STEP", self->step);
  return wg_experiment_load (file, &settings, error);
}
