/* Kernel files that hold host code too. */
#include "gpu/compile/device-only.h"
#include "tests/support/support.h"

#define HEADER "// launch: grid=1 block=1\n// args: out=i32[1]:out\n"
#define KERNEL(value) "__global__ void k(int *out) { *out = " value "; }\n"
#define WRAPPER "void launch(int *out) { cudaMalloc(&out, 4); k<<<1, 1>>>(out); }\n"

static void
test_the_kernel_runs_beside_host_code (void)
{
  static const char *const sources[] = {
    "#include <iostream>\n#include <map>\n#include <opencv2/core.hpp>\n#include <thrust/device_vector.h>\n"
    "#include <cuda_runtime_api.h>\n#include <cuda_fp16.h>\nusing namespace std;\nusing namespace std::chrono;\n"
    "using std::cout;\nstatic cudaStream_t stream;\nint *out, n = 3;\nstd::map<int, int> seen;\n" KERNEL (
        "__half2int_rn(__float2half(7))") WRAPPER,

    "#define CHECK(call) check((call), __LINE__)\n#define BOTH __host__ __device__\n"
    "inline void check(cudaError_t e, int line) { if (e) { std::cerr << \"}\" << '{'; exit(1); } }\n"
    "BOTH int seven() { return 7; }\n" KERNEL ("seven()") "extern \"C\" {\n" WRAPPER "}\n",

    "struct __align__(8) Pair {\n  int a, b;\n  Pair() = default;\n  Pair(std::string s) : a{1}, b{2} {}\n"
    "public:\n  void print() const { std::cout << a; }\n  __device__ int sum() const { return a + b; }\n};\n"
    "class Timer final { cudaEvent_t start; public: Timer(); ~Timer() {} };\nTimer::Timer() {}\n"
    "std::ostream &operator<<(std::ostream &s, const Pair &p) { return s; }\n"
    "__device__ int use() { Pair p; p.a = 3; p.b = 4; return p.sum(); }\n" KERNEL ("use()"),

    "namespace lab {\nconstexpr int A = 1 << 1, B = A + 1;\nenum { C = 2 };\ntypedef int (*op)(int);\n"
    "template <class T> struct Size { static const int value = 0; };\n"
    "template <> struct Size<int> { static const int value = 2; };\n"
    "template <class T = int> void run(std::vector<T> v) {\n#pragma omp parallel for\n#define LATE 0\n}\n"
    "template void run<int>(std::vector<int>);\n}\n" KERNEL (
        "lab::B + lab::C + lab::Size<int>::value + LATE + 0 * sizeof(lab::op)"),

    "#define DEFINE(name, value) \\\n  __device__ int name() { return value; }\nDEFINE(seven, 7)\n"
    "#define TEST(name) void name()\nTEST(first) { std::cout << 1; }\n"
    "void k(std::vector<int> &v);\nint seven(float host) { return 0; }\n" KERNEL (
        "seven()") "int main() {}\n",
  };
  for (size_t i = 0; i < G_N_ELEMENTS (sources); i++) {
    g_autofree char *source = g_strconcat (HEADER, sources[i], NULL);
    g_autoptr (WgRun) run = wg_test_run_source (source, NULL);
    g_assert_cmpfloat (wg_test_read (run, "out", 0), ==, 7);
  }
}

static void
test_lines_keep_their_numbers (void)
{
  g_autoptr (WgRun) run = wg_test_run_source (
      HEADER "void before()\n{\n  /* a\n  b */\n}\n__global__ void k(int *out) { out[1] = 7; }\n" WRAPPER,
      NULL);
  g_assert_cmpuint (wg_test_find (run, WG_FINDING_OUT_OF_BOUNDS)->locations[0].line, ==, 8);
}

static void
test_a_lab_finds_its_headers (void)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "capture", "folder", "src", "scale.cu", NULL);
  g_auto (WgTestCommand) command = wg_test_command ("run", path, NULL);
  wg_assert_contains (command.errors, "args: values=f32[");
}

static void
test_device_code_is_left_as_it_is (void)
{
  static const char source[] = "struct Unused { int a; };\nconst int N = 3;\n" KERNEL ("1");
  g_autofree char *text = g_strdup (source);
  g_assert_false (wg_keep_only_device_code ((char *[]){ text, NULL }, "", &(gboolean){ FALSE }));
  g_assert_cmpstr (text, ==, source);
}

/* The editor compiles after each key, so every beginning of a file comes here. */
static void
test_unfinished_text_keeps_its_lines (void)
{
  static const char source[] =
      "#define M(x) x\nM(1)\nnamespace n { struct S { S() : a{1} {} public: int (*f)(); }; }\n"
      "void f(int a[2]) { g(\"a\", R\"(b)\"); /* c */ }\n]) }" KERNEL ("1");
  for (size_t length = 0; length < sizeof source; length++) {
    g_autofree char *text = g_strndup (source, length);
    wg_keep_only_device_code ((char *[]){ text, NULL }, "", &(gboolean){ FALSE });
    for (size_t i = 0; i < length; i++)
      g_assert_true (text[i] == source[i] || (text[i] == ' ' && source[i] != '\n'));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/device-only/the-kernel-runs-beside-host-code", test_the_kernel_runs_beside_host_code);
  g_test_add_func ("/device-only/lines-keep-their-numbers", test_lines_keep_their_numbers);
  g_test_add_func ("/device-only/a-lab-finds-its-headers", test_a_lab_finds_its_headers);
  g_test_add_func ("/device-only/device-code-is-left-as-it-is", test_device_code_is_left_as_it_is);
  g_test_add_func ("/device-only/unfinished-text-keeps-its-lines", test_unfinished_text_keeps_its_lines);
  return g_test_run ();
}
