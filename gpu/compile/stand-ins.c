/* Gives the host's headers their stand-ins, and chooses those that a kernel gets without including them. */
#include "gpu/compile/stand-ins.h"

#include "gpu/base/text.h"
#include "gpu/compile/unit.h"

#define FOLDER "/org/warpglass/stand-ins/"
#define OWN_PREFIX "warpglass/"

/* Those with no file declare nothing more that a kernel can use. */
static const struct {
  const char *names;
  const char *file;
} stand_ins[] = {
  { "assert.h cassert", "assert.h" },
  { "stdint.h cstdint inttypes.h cinttypes", "stdint.h" },
  { "float.h cfloat", "float.h" },
  { "type_traits", "type_traits.h" },
  { "utility array tuple", "utility.h" },
  { "limits.h climits limits math.h cmath algorithm stdbool.h stddef.h cstddef stdio.h cstdio stdlib.h cstdlib "
    "string.h cstring time.h ctime alloca.h malloc.h memory.h ctype.h cctype errno.h cerrno stdarg.h cstdarg "
    "unistd.h sys/time.h sys/types.h initializer_list new chrono fstream iomanip iostream memory numeric random "
    "sstream stdexcept string vector cuda.h cuda_runtime.h cuda_profiler_api.h cublas_v2.h "
    "device_launch_parameters.h device_functions.h",
    NULL },
  /* The toolkit has these, but they are for the host, and NVRTC cannot read them. */
  { "cublas.h cufft.h cusparse.h cuda_gl_interop.h nvToolsExt.h nvtx3/nvToolsExt.h "
    "thrust/copy.h thrust/count.h thrust/device_ptr.h thrust/device_vector.h thrust/execution_policy.h "
    "thrust/extrema.h thrust/fill.h thrust/generate.h thrust/host_vector.h thrust/reduce.h thrust/scan.h "
    "thrust/sequence.h thrust/sort.h thrust/transform.h",
    NULL },
};

/* Macros of overloads.h, with the functions that each is for. All of them would slow a compilation by a
 * sixth. */
static const struct {
  const char *macro;
  const char *functions;
} overloads[] = {
  { "WARPGLASS_UNARY",
    "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor ilogb isfinite isinf "
    "isnan lgamma llrint llround log log10 log1p log2 logb lrint lround nearbyint rint round signbit sin sinh "
    "sqrt tan tanh tgamma trunc" },
  { "WARPGLASS_BINARY", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder" },
  { "WARPGLASS_TERNARY", "fma" },
  { "WARPGLASS_WITH_EXPONENT", "frexp ldexp scalbln scalbn" },
};

/* nvcc includes <cmath>, <limits>, <type_traits> and <utility> in every file. */
static const struct {
  const char *file;
  const char *wanted_by;
  const char *ruled_out_by;
} implied[] = {
  /* It renames pow, which must not happen to a kernel of that name. */
  { "pow.h", "\\bpow\\s*\\(", "\\bvoid\\s+pow\\b" },
  { "extremes.h", "(?s)^(?=.*\\b(min|max)\\b).*int(_[a-z]+)?(64|ptr|max)_t\\b" },
  { "std.h", "\\bstd\\b" },
  { "limits.h", "\\bnumeric_limits\\b" },
  { "type_traits.h",
    "(?<!cuda::)\\bstd::(is_|enable_if|conditional|decay|decl|common_|remove_|make_(un)?signed|"
    "(true|false|underlying)_type|(bool|integral)_constant|void_t)" },
  { "utility.h", "(?<!cuda::)\\bstd::(make_)?(pair|(index|integer)_sequence)" },
};

/* A resource always ends in a zero byte. */
static char *
read_stand_in (const char *file)
{
  g_autofree char *path = g_strconcat (FOLDER, file, NULL);
  g_autoptr (GBytes) text = g_resources_lookup_data (path, 0, NULL);
  return g_strdup (g_bytes_get_data (text, NULL));
}

static char *
format_include (const char *file)
{
  return file == NULL ? g_strdup ("") : g_strconcat ("#include <" OWN_PREFIX, file, ">\n", NULL);
}

static gboolean
holds (const char *code, const char *pattern)
{
  return pattern != NULL && g_regex_match_simple (pattern, code, 0, 0);
}

static void
append_overloads (GString *prelude, const char *code)
{
  g_autofree char *spaced = g_strcanon (g_strconcat (" ", code, " ", NULL), WG_NAME_CHARACTERS, ' ');
  for (size_t i = 0; i < G_N_ELEMENTS (overloads); i++) {
    g_auto (GStrv) functions = g_strsplit (overloads[i].functions, " ", -1);
    for (char **function = functions; *function != NULL; function++) {
      g_autofree char *word = g_strconcat (" ", *function, " ", NULL);
      if (strstr (spaced, word) != NULL)
        g_string_append_printf (prelude, "%s(%s)\n", overloads[i].macro, *function);
    }
  }
}

static char *
make_prelude (const char *code)
{
  GString *prelude = g_string_new ("#include <" OWN_PREFIX "prelude.h>\n");
  append_overloads (prelude, code);
  for (size_t i = 0; i < G_N_ELEMENTS (implied); i++) {
    g_autofree char *line = format_include (implied[i].file);
    if (holds (code, implied[i].wanted_by) && !holds (code, implied[i].ruled_out_by))
      g_string_append (prelude, line);
  }
  return g_string_free (prelude, FALSE);
}

void
wg_stand_ins_add (GHashTable *headers, const char *code)
{
  g_auto (GStrv) files = g_resources_enumerate_children (FOLDER, 0, NULL);
  for (char **file = files; *file != NULL; file++)
    g_hash_table_insert (headers, g_strconcat (OWN_PREFIX, *file, NULL), read_stand_in (*file));

  for (size_t i = 0; i < G_N_ELEMENTS (stand_ins); i++) {
    g_auto (GStrv) names = g_strsplit (stand_ins[i].names, " ", -1);
    for (char **name = names; *name != NULL; name++)
      g_hash_table_insert (headers, g_strdup (*name), format_include (stand_ins[i].file));
  }
  g_hash_table_insert (headers, g_strdup (WG_UNIT_PRELUDE), make_prelude (code));
}
