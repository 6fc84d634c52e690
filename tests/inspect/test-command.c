/* `warpglass inspect`, as a user or a script sees it. */
#include "gpu/base/json.h"
#include "tests/support/support.h"

/* The tests name these lines by their numbers. */
static const char *const scopes_source =
    "// launch: grid=2 block=64\n"
    "// args: in=i32[128]:iota out=i32[128]:out\n"
    "__device__ int twice(int v) { return 2 * v; }\n"
    "__global__ void k(const int *in, int *out) {\n"
    "  __shared__ int tile[64];\n"                        /* 5 */
    "  int i = blockIdx.x * 64 + threadIdx.x, sum = 0;\n" /* 6 */
    "  int later, window[3];\n"
    "  for (int k = 0; k < 3; k++) {\n" /* 8 */
    "    int once;\n"
    "    if (k == 0)\n"
    "      once = 5;\n"
    "    window[k] = k == 0 ? once : k;\n" /* 12 */
    "    int i = 10 * k;\n"
    "    sum += twice(i) + twice(1);\n" /* 14 */
    "  }\n"
    "  for (int j = 0; j < 4; j++) sum += j;\n" /* 16 */
    "  later = in[i];\n"
    "  tile[threadIdx.x] = later + window[0];\n" /* 18 */
    "  __syncthreads();\n"
    "  int got = __shfl_xor_sync(~0u, tile[63 - threadIdx.x], 1);\n" /* 20 */
    "  if (i < 100)\n"
    "    sum++;\n" /* 22 */
    "  out[i] = got;\n"
    "}\n";

/* @options are split at spaces. The JSON comes without any. */
static char *
inspect (const char *source, const char *options, int status)
{
  g_autofree char *path = wg_test_write ("inspected.cu", source, -1);
  g_autofree char *line = g_strdup_printf ("inspect|%s|--engine|sim|--json|%s", path, options);
  g_strdelimit (line + strlen (line) - strlen (options), " ", '|');
  g_auto (GStrv) arguments = g_strsplit (line, "|", -1);
  g_auto (WgTestCommand) command = wg_test_command_from_list ((const char *const *) arguments);

  g_assert_cmpint (command.status, ==, status);
  if (status != 0)
    return g_steal_pointer (&command.errors);
  g_autoptr (JsonNode) root = wg_json_parse (command.output, "output", NULL);
  return json_to_string (root, FALSE);
}

static void
assert_prints (const char *source, const char *options, int status, const char *part)
{
  g_autofree char *text = inspect (source, options, status);
  wg_assert_contains (text, part);
}

static void
test_scopes (void)
{
  assert_prints (scopes_source, "--line 12 --select-block 1 --select-thread 37", 0,
                 "\"visits\":3,\"variables\":{\"in\":\"&in[0]\",\"out\":\"&out[0]\",\"i\":101,\"sum\":0,"
                 "\"window\":[null,null,null],\"later\":null,\"k\":0,\"once\":5}");
  /* The last round's value is not this one's, and the inner i does not exist yet. */
  assert_prints (scopes_source, "--line 12 --visit 2 --select-thread 7", 0,
                 "\"i\":7,\"sum\":2,\"window\":[5,null,null],\"later\":null,\"k\":1,\"once\":null}");
  assert_prints (scopes_source, "--line 14 --visit 3", 0, "\"k\":2,\"once\":null,\"i\":20}");
  assert_prints (scopes_source, "--line 3 --visit 5", 0, "\"visits\":6,\"variables\":{\"v\":20}");
}

/* The compiler's debug information has no place for either of these. */
static void
test_booleans (void)
{
  assert_prints (
      "// launch: grid=1 block=32\n// args: out=i32[32]:zeros\n__global__ void k(int *out) {\n  int t = threadIdx.x;\n"
      "  bool inside = t > 2 && t < 9;\n  const bool edge = t == 0 ||\n                    t == 31;\n"
      "  if (t < 32)\n    out[t] = inside + edge;\n}\n",
      "--line 9 --select-thread 31", 0, "\"inside\":false,\"edge\":true");
}

static void
test_visits (void)
{
  assert_prints (scopes_source, "--line 8", 0, "\"visits\":4,");
  assert_prints (scopes_source, "--line 14", 0, "\"visits\":3,");
  assert_prints (scopes_source, "--line 16", 0, "\"visits\":5,");
  assert_prints (scopes_source, "--line 22 --select-block 1 --select-thread 36", 0,
                 "\"reached\":false,\"finished\":true,\"visits\":0,\"variables\":{}");
}

static void
test_conditions (void)
{
  assert_prints (scopes_source, "--line 12 --when i==101&&window[k-1]==1", 0,
                 "\"block\":[1,0,0],\"thread\":[37,0,0]");
  assert_prints (scopes_source, "--line 22 --when i>=100", 2, "holds in no thread");
  assert_prints (scopes_source, "--line 22 --when nope>1", 2, "no variable “nope”");
  assert_prints (scopes_source, "--line 22 --when i=3", 2, "cannot be read from “=3”");
}

static void
test_conditions_follow_c (void)
{
  const char *source =
      "// let: N=70\n// launch: grid=2 block=64\n// args: in=f32[128]:iota out=f32[128]:out\n"
      "#define WIDTH 64 // threads\n"
      "#define LAST (WIDTH - 1)\n"
      "__global__ void k(const float *in, float *out) {\n"
      "  int i = blockIdx.x * WIDTH + threadIdx.x;\n"
      "  float x = (in[i] - 70) / (in[i] - 70), y = in[i] * 0.1f;\n"
      "  unsigned left = threadIdx.x - 1;\n"
      "  long long big = (1ll << 62) + i;\n"
      "  out[i] = x + y + left + big;\n" /* 11 */
      "}\n";
  const char *const cases[][2] = {
    { "x!=x", "70" },
    { "!(x<2)&&i==N", "70" },
    { "y==in[i]*.1f&&y!=in[i]*.1&&i>6", "7" },
    { "threadIdx.x-1>1000&&left==-1&&i>0", "64" },
    { "big*4==20&&big%8==5&&-7/2==-3&&-7%2==-1&&-8>>1==-4", "5" },
    { "threadIdx.x==LAST&&warpSize==32&&in!=nullptr", "63" },
    { "i=='A'+'\\n'&&1/0.f>1e38&&0xffffffff==-1&&4294967295!=-1", "75" },
    { "(i?1:2.0)/2==.5", "1" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *options = g_strconcat ("--line 11 --when ", cases[i][0], NULL);
    g_autofree char *expected = g_strdup_printf ("\"i\":%s,", cases[i][1]);
    assert_prints (source, options, 0, expected);
  }
  assert_prints (source, "--line 11 --when i/0==0", 2, "holds in no thread");
  assert_prints (source, "--line 11 --when i=='", 2, "ends too soon");
}

static void
test_an_early_return_skips_the_last (void)
{
  const char *source = "// launch: grid=1 block=32\n// args: out=i32[32]:out\n"
                       "enum class Side { LOW, HIGH };\n"
                       "__device__ int called(int v) {\n  if (v < 3)\n    return 0;\n"
                       "  return v;\n}\n" /* 7 */
                       "__device__ __forceinline__ int inlined(int v) {\n  if (v < 3)\n    return 1;\n"
                       "  return v + 1;\n}\n" /* 12 */
                       "__global__ void k(int *out) {\n"
                       "  int a = called(threadIdx.x);\n  int b = inlined(threadIdx.x);\n"
                       "  Side side = b > 9 ? Side::HIGH : Side::LOW;\n"
                       "  out[threadIdx.x] = a + b + (int) side;\n}\n"; /* 18 */

  assert_prints (source, "--line 7", 0, "\"visits\":0,");
  assert_prints (source, "--line 12", 0, "\"visits\":0,");
  assert_prints (source, "--line 7 --select-thread 3", 0, "\"visits\":1,");
  assert_prints (source, "--line 12 --select-thread 3", 0, "\"visits\":1,");
  assert_prints (source, "--line 18 --origin side", 0, "\"a\":0,\"b\":1,");
  assert_prints (source, "--line 18 --origin side", 0, "side = LOW");
}

static void
test_conditions_read_memory (void)
{
  const char *source = "// launch: grid=2 block=64\n// args: in=f32[128]:iota out=f32[128]:zeros\n"
                       "__device__ void put(float &to, const float2 *pairs) {\n"
                       "  to = pairs->y;\n" /* 4 */
                       "}\n"
                       "__global__ void k(const float *in, float *out) {\n"
                       "  __shared__ int tile[2][32];\n"
                       "  int t = threadIdx.x, i = blockIdx.x * 64 + t;\n"
                       "  tile[t / 32][t % 32] = 0;\n"
                       "  for (int k = 1; k < 5; k++)\n"
                       "    tile[t / 32][t % 32] += k * i;\n" /* 11 */
                       "  put(out[i], (const float2 *) in + i / 2);\n"
                       "  out[i] += tile[t / 32][t % 32];\n"
                       "}\n";

  /* Memory is read as it is before the line: 1 × 37 + 2 × 37 before the third round. */
  assert_prints (source, "--line 11 --when tile[1][t-32]==111", 0, "\"t\":37,\"i\":37,\"k\":3");
  assert_prints (source, "--line 11 --when (k>3?in[i]:~0)==101", 0, "\"t\":37,\"i\":101,\"k\":4");
  assert_prints (source, "--line 4 --when pairs->y==71&&to==0", 0, "\"block\":[1,0,0],\"thread\":[6,0,0]");
  assert_prints (source, "--line 11 --when in[i+128]>=0", 2, "holds in no thread");
  assert_prints (source, "--line 11 --when tile[0][0].x", 2, "is not a number");
}

/* Thread 2 gets what thread 3 read from tile[60], which thread 60 made of in[124] and 5. */
static void
test_origin (void)
{
  g_autofree char *text = inspect (scopes_source, "--origin out[66]", 0);
  const char *at = text;
  const char *const chain[] = { "out[66] = 129",           "got = 129",          "129 from lane 3",
                                "tile[60] = 129",          "\"thread\":[3,0,0]", "tile[60] = 129",
                                "\"thread\":[60,0,0]",     "later = 124",        "in[124] = 124",
                                "there before the launch", "window[0] = 5" };

  for (size_t i = 0; i < G_N_ELEMENTS (chain); i++) {
    wg_assert_contains (at, chain[i]);
    at = strstr (at, chain[i]) + 1;
  }
}

static void
test_origin_in_another_block (void)
{
  assert_prints (
      "// launch: grid=3 block=1\n// args: total=i32[1]:zeros\n"
      "__global__ void k(int *total) {\n  int old = atomicAdd(total, 10 + blockIdx.x);\n  if (old < 0) *total = 0;\n}\n",
      "--line 5 --select-block 2 --origin old", 0,
      "\"total[0] is updated with 11\",\"remark\":null,\"is_index\":false,\"block\":[1,0,0]");
}

static void
test_origin_in_the_lanes_of_an_atomic (void)
{
  assert_prints (
      "// launch: grid=1 block=4\n// args: totals=i32[2]:zeros\n"
      "__global__ void k(int *totals) { atomicAdd(totals + threadIdx.x % 2, 10 + threadIdx.x); }\n",
      "--origin totals[1]", 0, "\"inputs\":[{\"value\":\"totals[1] is updated with 11\"");
}

static void
test_a_finding_opens_in_its_round (void)
{
  const char *const bodies[] = { "sum += few[j];",  "sum += 12 / (4 - j);",
                                 "assert(j < 4);",  "rows[n - 6][j] = j;",
                                 "sum += some[j];", "sum += __shfl_xor_sync(~0u, sum, 1 << j);" };

  for (size_t i = 0; i < G_N_ELEMENTS (bodies); i++) {
    g_autofree char *source = g_strconcat (
        "// launch: grid=1 block=16\n// args: out=i32[16]:out n=6\n#include <assert.h>\n"
        "__global__ void k(int *out, int n) {\n  int few[4] = {1, 2, 3, 4}, some[8], rows[2][4], sum = 0;\n"
        "  for (int k = 0; k < n - 2; k++) some[k] = k;\n"
        "  for (int j = 0; j < n; j++)\n    ",
        bodies[i], "\n  out[threadIdx.x] = sum;\n}\n", NULL);
    assert_prints (source, "--finding 1", 0, "\"j\":4}");
  }
}

static void
test_race_shows_both_threads (void)
{
  g_autofree char *text =
      inspect ("// launch: grid=1 block=64\n// args: out=i32[64]:zeros\n"
               "__global__ void k(int *out) {\n  int t = threadIdx.x;\n  for (int k = 0; k < 3; k++)\n"
               "    if (t == 40 || t == k + 1) out[t == 40 ? 9 + k : 12 - k] = t;\n}\n",
               "--finding 1", 0);

  /* Both write out[11]: thread 2 in its second round, and thread 40 in its third. Or out[10], the other way.
   */
  gboolean is_eleventh = strstr (text, "out[11]") != NULL;
  wg_assert_contains (text, is_eleventh ? "\"t\":2,\"k\":1" : "\"t\":3,\"k\":2");
  wg_assert_contains (text, is_eleventh ? "\"t\":40,\"k\":2" : "\"t\":40,\"k\":1");
}

static void
test_findings_without_an_access (void)
{
  assert_prints ("// launch: grid=1 block=64\n// args: out=i32[64]:zeros\n__global__ void k(int *out) {\n"
                 "  int t = threadIdx.x;\n  if (t < 40) __syncthreads();\n  out[t] = 1;\n}\n",
                 "--finding 1", 0, "\"t\":40}");
  assert_prints ("// launch: grid=1 block=32\n// args: out=i32[32]:zeros first=0\n"
                 "__global__ void k(int *out, int first) {\n  for (int gap = first; gap < 32; gap *= 2) {\n"
                 "    out[threadIdx.x] = gap;\n    __syncthreads();\n  }\n}\n",
                 "--finding 1", 0, "\"reached\":true");
}

/* This takes several pages of the journal. */
static void
test_long_loop (void)
{
  const char *source =
      "// launch: grid=1 block=32\n// args: out=i32[32]:out\n"
      "__global__ void k(int *out) {\n  int first = threadIdx.x + 1, sum = 0;\n  for (int k = 0; k < 100000; k++)\n"
      "    sum += first;\n  out[threadIdx.x] = sum;\n}\n";
  g_autofree char *text = inspect (source, "--line 6 --visit 90001 --select-thread 2 --origin first", 0);

  wg_assert_contains (text, "\"visits\":100000,");
  wg_assert_contains (text, "\"first\":3,\"sum\":270000,\"k\":90000}");
  wg_assert_contains (text, "\"line\":4,\"inputs\":[]");
}

static void
test_expected_buffer (void)
{
  const char *source =
      "// let: SLIP=0\n// launch: grid=1 block=8\n// args: out=i32[8]:out slip=SLIP\n"
      "__global__ void k(int *out, int slip) { int t = threadIdx.x; out[t] = t + (t > 4) * slip; }\n";
  g_autofree char *kernel = wg_test_write ("right.cu", source, -1);
  g_autofree char *saved = wg_test_scratch_path ("right.npy");
  g_autofree char *pair = g_strconcat ("out=", saved, NULL);
  g_autofree char *same = g_strconcat ("--expect ", pair, NULL);
  g_autofree char *slipped = g_strconcat (same, " --set SLIP=2", NULL);
  g_auto (WgTestCommand) saving = wg_test_command ("run", kernel, "--engine", "sim", "--save", pair, NULL);

  assert_prints (source, same, 0, "\"matches\":true");
  assert_prints (source, slipped, 0, "\"origin\":{\"value\":\"out[5] = 7\"");
  assert_prints (source, "--expect nope=x.npy", 2, "one of the kernel’s buffers");
}

static void
test_earlier_launch (void)
{
  assert_prints (
      "__global__ void square(int *a) { int t = threadIdx.x; a[t] = t * t; }\n"
      "__global__ void flip(const int *in, int *out) { out[threadIdx.x] = in[7 - threadIdx.x]; }\n"
      "int main() {\n  int *a, *b, h[8];\n  cudaMalloc(&a, 32); cudaMalloc(&b, 32);\n  square<<<1, 8>>>(a);\n"
      "  flip<<<1, 8>>>(a, b);\n  cudaMemcpy(h, b, 32, cudaMemcpyDeviceToHost);\n  return h[0] != 49;\n}\n",
      "--launch 2 --origin out[2]", 0,
      "\"earlier\":[{\"value\":\"in[5] = 25\",\"launch\":1,\"origin\":{\"value\":\"a[5] = 25\"");
}

/* The value that fill left is the same, but a repeat of clamp, which is not kept, has written it since. */
static void
test_a_repeat_hides_earlier_launches (void)
{
  assert_prints (
      "__global__ void fill(int *a) { a[threadIdx.x] = threadIdx.x; }\n"
      "__global__ void clamp(const int *in, int *out) { out[threadIdx.x] = min(in[threadIdx.x], 20); }\n"
      "__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }\n"
      "int main() {\n  int *p[2];\n  cudaMalloc(p, 128); cudaMalloc(p + 1, 128);\n  fill<<<1, 32>>>(p[0]);\n"
      "  for (int k = 0; k < 4; k++) clamp<<<1, 32>>>(p[k % 2], p[1 - k % 2]);\n"
      "  twice<<<1, 32>>>(p[0], p[1]);\n  return cudaDeviceSynchronize();\n}\n",
      "--launch 3 --origin out[5]", 0, "\"earlier\":[]");
}

static void
test_refusals (void)
{
  assert_prints (scopes_source, "--line 5", 2, "no code on line 5. The next line with any is 6.");
  assert_prints (scopes_source, "--line other.cuh:5", 2, "other.cuh");
  assert_prints (scopes_source, "--line 6 --select-thread 64", 2, "from 0 up to 63");
  assert_prints (scopes_source, "--line 6 --visit 0", 2, "counts from 1");
  assert_prints (scopes_source, "--origin out[128]", 2, "neither an element");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/inspect/scopes", test_scopes);
  g_test_add_func ("/inspect/booleans", test_booleans);
  g_test_add_func ("/inspect/visits", test_visits);
  g_test_add_func ("/inspect/conditions", test_conditions);
  g_test_add_func ("/inspect/conditions-read-memory", test_conditions_read_memory);
  g_test_add_func ("/inspect/conditions-follow-c", test_conditions_follow_c);
  g_test_add_func ("/inspect/an-early-return-skips-the-last", test_an_early_return_skips_the_last);
  g_test_add_func ("/inspect/origin", test_origin);
  g_test_add_func ("/inspect/origin-in-the-lanes-of-an-atomic", test_origin_in_the_lanes_of_an_atomic);
  g_test_add_func ("/inspect/a-finding-opens-in-its-round", test_a_finding_opens_in_its_round);
  g_test_add_func ("/inspect/origin-in-another-block", test_origin_in_another_block);
  g_test_add_func ("/inspect/race-shows-both-threads", test_race_shows_both_threads);
  g_test_add_func ("/inspect/findings-without-an-access", test_findings_without_an_access);
  g_test_add_func ("/inspect/long-loop", test_long_loop);
  g_test_add_func ("/inspect/expected-buffer", test_expected_buffer);
  g_test_add_func ("/inspect/earlier-launch", test_earlier_launch);
  g_test_add_func ("/inspect/a-repeat-hides-earlier-launches", test_a_repeat_hides_earlier_launches);
  g_test_add_func ("/inspect/refusals", test_refusals);
  return g_test_run ();
}
