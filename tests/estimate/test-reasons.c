/* Kernels that are slow for one plain reason get that limit and that remedy; and those that cannot be covered
 * say why. */
#include "tests/estimate/estimates.h"

#define NO_ADVICE WG_FINDING_INVALID_LAUNCH
#define NO_REMEDY WG_N_REMEDY_KINDS

typedef struct {
  const char *name;
  const char *profile;
  const char *launch;
  const char *body; /* on line 5 */
  WgPart limit;
  WgRemedyKind remedy; /* the first */
  WgFindingKind advice;
} Case;

/* clang-format off */
static const Case cases[] = {
  { "tiny", "h200", "grid=4 block=256", "out[i] = in[i];", WG_PART_LAUNCH, NO_REMEDY, NO_ADVICE },
  { "stream", "h200", "grid=N/1024 block=256", "((float4 *) out)[i] = ((const float4 *) in)[i];",
    WG_PART_DEVICE_MEMORY, NO_REMEDY, NO_ADVICE },
  { "one-thread-a-block", "h200", "grid=N/64 block=1", "out[i] = in[i];",
    WG_PART_BLOCK_LAUNCH, WG_REMEDY_LARGER_BLOCKS, WG_FINDING_SMALL_BLOCKS },
  { "one-block", "h200", "grid=1 block=256", "for (; i < n / 64; i += gridDim.x * blockDim.x) out[i] = in[i];",
    WG_PART_LATENCY, WG_REMEDY_MORE_BLOCKS, WG_FINDING_FEW_BLOCKS },
  { "few-small-blocks", "h200", "grid=4 block=32", "for (; i < n / 16; i += gridDim.x * blockDim.x) out[i] = in[i];",
    WG_PART_LATENCY, WG_REMEDY_LARGER_BLOCKS, WG_FINDING_SMALL_BLOCKS },
  { "one-address", "h200", "grid=4096 block=256", "atomicAdd (out, in[i]);",
    WG_PART_ATOMICS, WG_REMEDY_COMBINE_ATOMICS, WG_FINDING_ATOMIC_CONTENTION },
  { "one-atomic-a-block", "h200", "grid=65536 block=128", "if (threadIdx.x == 0) atomicAdd (out, in[i]);",
    WG_PART_ATOMICS, WG_REMEDY_FEWER_BLOCKS, NO_ADVICE },
  { "few-atomics", "h200", "grid=4 block=256", "if (threadIdx.x == 0) atomicAdd (out, in[i]);",
    WG_PART_LAUNCH, NO_REMEDY, NO_ADVICE },
  { "local-array", "h200", "grid=4096 block=256",
    "float t[64]; for (int j = 0; j < 64; j++) t[j] = j * in[i]; out[i] = t[(int) (in[i] * 63)];",
    WG_PART_LOCAL_MEMORY, WG_REMEDY_KEEP_IN_REGISTERS, WG_FINDING_LOCAL_MEMORY },
  { "doubles-on-t4", "t4", "grid=4096 block=256", "out[i] = pow (in[i], 2.2);",
    WG_PART_DOUBLES, WG_REMEDY_USE_FLOATS, WG_FINDING_DOUBLE_PRECISION },
  { "one-double-on-h200", "h200", "grid=N/1024 block=256",
    "float4 v = ((const float4 *) in)[i]; v.x *= 0.1; ((float4 *) out)[i] = v;",
    WG_PART_DEVICE_MEMORY, NO_REMEDY, NO_ADVICE },
  { "sines", "h200", "grid=4096 block=256", "float x = in[i]; for (int j = 0; j < n >> 18; j++) x = __sinf (x); out[i] = x;",
    WG_PART_SPECIAL_FUNCTIONS, NO_REMEDY, NO_ADVICE },
  { "one-long-lane", "h200", "grid=4096 block=256",
    "float x = in[i]; for (int j = i % 32 ? 4 : n >> 16; j > 0; j--) x = x * x + 0.25f; out[i] = x;",
    WG_PART_INSTRUCTIONS, WG_REMEDY_FILL_LANES, WG_FINDING_DIVERGENCE },
  { "one-long-row", "h200", "grid=256 block=256",
    "float x = 0; for (int j = i % 32 ? 3 : n >> 19; j > 0; j--) x += in[j + (int) x % 7]; out[i] = x;",
    WG_PART_LATENCY, WG_REMEDY_FILL_LANES, WG_FINDING_DIVERGENCE },
  { "columns", "h200", "grid=N/256 block=256", "out[i % 8192 * 8192 + i / 8192] = in[i];",
    WG_PART_L2, WG_REMEDY_COALESCE, NO_ADVICE },
  { "one-bank", "h200", "grid=4096 block=256",
    "__shared__ float t[256][32]; for (int j = 0; j < 32; j++) ((volatile float *) t[threadIdx.x])[j] = j; out[i] = t[threadIdx.x][i % 32];",
    WG_PART_SHARED_MEMORY, WG_REMEDY_SPREAD_BANKS, NO_ADVICE },
  { "low-occupancy", "h200", "grid=N/256 block=256 shared=200000", "out[i] = in[i];",
    WG_PART_LATENCY, WG_REMEDY_RAISE_OCCUPANCY, NO_ADVICE },
};
/* clang-format on */

static char *
make_source (const char *launch, const char *body)
{
  return g_strdup_printf (
      "// let: N=67108864\n"
      "// launch: %s\n"
      "// args: in=f32[N]:random out=f32[N]:zeros n=N\n"
      "__global__ void k (const float *in, float *out, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "%s\n"
      "}\n",
      launch, body);
}

static void
test_case (const void *data)
{
  const Case *self = data;
  g_autofree char *source = make_source (self->launch, self->body);
  g_autoptr (WgRun) run = wg_test_estimate (source, self->profile);
  const WgEstimate *estimate = run->report->estimate;
  g_assert_cmpstr (wg_part_names[estimate->limit], ==, wg_part_names[self->limit]);
  g_assert_cmpint (estimate->calibrated, ==, g_str_equal (self->profile, "h200"));

  const WgRemedy *remedy =
      estimate->remedies->len == 0 ? NULL : &g_array_index (estimate->remedies, WgRemedy, 0);
  g_assert_cmpstr (remedy == NULL ? NULL : wg_remedy_kind_names[remedy->kind], ==,
                   wg_remedy_kind_names[self->remedy]);
  g_assert_cmpint (wg_report_has_finding (run->report, self->advice), ==, self->advice != NO_ADVICE);
  if (remedy != NULL && remedy->kind < WG_REMEDY_RAISE_OCCUPANCY)
    g_assert_cmpuint (remedy->location.line, ==, 5);
  for (WgFindingKind kind = WG_FINDING_SMALL_BLOCKS; kind < WG_N_FINDING_KINDS; kind++)
    g_assert_cmpint (wg_report_has_finding (run->report, kind), ==, kind == self->advice);
}

/* The launch that a remedy offers must be about as much faster as it says. */
static void
test_offered_launch (const void *data)
{
  const Case *self = data;
  g_autofree char *source = make_source (self->launch, self->body);
  g_autoptr (WgRun) run = wg_test_estimate (source, self->profile);
  const WgRemedy *remedy = &g_array_index (run->report->estimate->remedies, WgRemedy, 0);
  g_assert_true (remedy->has_launch);

  g_autofree char *launch =
      g_strdup_printf ("grid=%u block=%u", (uint32_t) remedy->grid.x, (uint32_t) remedy->block.x);
  g_autofree char *changed = make_source (launch, self->body);
  g_autoptr (WgRun) tried = wg_test_estimate (changed, self->profile);
  wg_assert_near (tried->report->estimate->bytes.threads, run->report->estimate->bytes.threads, 0.01);
  wg_assert_near (run->report->estimate->ms / tried->report->estimate->ms, remedy->gain, 0.3);
}

/* The first would write past the end in whole blocks, and the second would get other results. */
static void
test_offers_nothing_that_breaks (void)
{
  static const char *const kernels[][2] = {
    { "grid=100000 block=10", "out[n - 1000000 + i] = in[i];" },
    { "grid=65536 block=16", "out[i] = in[blockIdx.x];" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (kernels); i++) {
    g_autofree char *source = make_source (kernels[i][0], kernels[i][1]);
    g_autoptr (WgRun) run = wg_test_estimate (source, "h200");
    const WgRemedy *remedy = &g_array_index (run->report->estimate->remedies, WgRemedy, 0);
    g_assert_cmpint (remedy->kind, ==, WG_REMEDY_LARGER_BLOCKS);
    g_assert_false (remedy->has_launch);
  }
}

static void
assert_refused (const char *profile, const char *launch, const char *body, const char *reason)
{
  g_autofree char *source = make_source (launch, body);
  g_autoptr (WgRun) run = wg_test_estimate (source, profile);
  g_assert_null (run->report->estimate);
  wg_assert_contains (run->report->why_no_estimate, reason);
}

static void
test_refusals (void)
{
  assert_refused ("gtx670", "grid=1 block=1", "out[i] = 1;", "not its speed");
  assert_refused ("h200", "grid=1 block=1\n// options: -G", "out[i] = 1;", "-G");
  assert_refused ("h200", "grid=2 block=1",
                  "if (i == 0) atomicExch (out, 1); else while (*(volatile float *) out == 0);",
                  "Threads wait on line 5");
  assert_refused (
      "h200", "grid=1000 block=1",
      "while (atomicCAS ((int *) out, 0, 1)); __threadfence (); out[1]++; __threadfence (); atomicExch ((int *) out, 0);",
      "compete for one address on line 5");
  assert_refused ("h200", "grid=N/256+1 block=256", "out[i] = 1;", "past the end of out");
}

static void
test_mistake_comes_first (void)
{
  g_autofree char *source = make_source ("grid=1 block=32", "out[0] = i;");
  g_autoptr (WgRun) run = wg_test_estimate (source, "h200");
  g_assert_true (wg_report_has_errors (run->report));
  g_assert_null (run->report->estimate);
}

static void
test_command (void)
{
  g_autofree char *source = make_source ("grid=N/256 block=256", "atomicAdd (out, in[i]);");
  g_autofree char *path = wg_test_write ("sum.cu", source, -1);
  g_auto (WgTestCommand) why = wg_test_command ("why", path, "--engine", "sim", NULL);
  g_assert_cmpint (why.status, ==, 0);
  wg_assert_contains (why.output, "An estimate for the NVIDIA H100");
  wg_assert_contains (why.output, "100 %  line 5: atomicAdd (out, in[i]);");
  wg_assert_contains (why.output, "updates go to out[0]");

  g_auto (WgTestCommand) old = wg_test_command ("why", "vector-add", "--device", "c1060", NULL);
  g_assert_cmpint (old.status, ==, 2);
  g_auto (WgTestCommand) illegal = wg_test_command ("why", path, "--engine", "sim", "--block", "2048", NULL);
  g_assert_cmpint (illegal.status, ==, 1);
  wg_assert_contains (illegal.output, "[invalid-launch]");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (const Case *one = cases; one < cases + G_N_ELEMENTS (cases); one++) {
    g_autofree char *path = g_strconcat ("/reasons/", one->name, NULL);
    g_autofree char *offer_path = g_strconcat ("/offers/", one->name, NULL);
    g_test_add_data_func (path, one, test_case);
    if (one->remedy == WG_REMEDY_LARGER_BLOCKS || one->remedy == WG_REMEDY_MORE_BLOCKS)
      g_test_add_data_func (offer_path, one, test_offered_launch);
  }
  g_test_add_func ("/offers/nothing-that-breaks", test_offers_nothing_that_breaks);
  g_test_add_func ("/reasons/refusals", test_refusals);
  g_test_add_func ("/reasons/mistake-comes-first", test_mistake_comes_first);
  g_test_add_func ("/reasons/command", test_command);
  return g_test_run ();
}
