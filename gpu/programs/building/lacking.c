/* Tells NVIDIA's libraries by the names of their calls. */
#include "gpu/programs/building/lacking.h"

#include "gpu/programs/building/tool.h"
#include "gpu/ptx/reach.h"

#include <glib/gi18n.h>

#define MAX_NAMED_CALLS 4

/* The first that fits is taken. */
static const struct {
  const char *pattern;
  const char *name;
} families[] = {
  { "^cufft[A-Z]", "cuFFT" },
  { "^cusparse[A-Z]", "cuSPARSE" },
  { "^cusolver[A-Z]", "cuSOLVER" },
  { "^cudnn[A-Z]", "cuDNN" },
  { "^nccl[A-Z]", "NCCL" },
  { "^npp[is]?[A-Z]", "NPP" },
  { "^nvrtc[A-Z]", "NVRTC" },
  { "^nvml[A-Z]", "NVML" },
  { "^nvjpeg[A-Z]", "nvJPEG" },
  { "^cublasLt[A-Z]", "cuBLASLt" },
  { "^cublas[A-Z]", N_ ("this part of cuBLAS") },
  { "^curand[A-Z]", N_ ("this part of cuRAND") },
  { "^cuda\\w*Peer", N_ ("several GPUs") },
  { "^cuda(Graphics|GL)", N_ ("CUDA’s calls for OpenGL and other graphics") },
  { "^cudaOccupancy\\w*Cluster", N_ ("clusters") },
  { "^cudaIpc", N_ ("memory that several processes share") },
  { "^" WG_DEVICE_RUNTIME_PREFIX, N_ ("these calls inside a kernel") },
  { "^(__)?cuda[A-Z]", N_ ("this part of the CUDA runtime") },
  { "^cu(Init|Driver|Device|Ctx|Module|Library|Link|Mem|Array|Launch|Stream|Event|Func|Get|Graph|Occupancy|Tex|Surf|"
    "TensorMap|Pointer|Profiler)",
    N_ ("CUDA’s driver API") },
};

static const char *
find_family (const char *symbol)
{
  for (size_t i = 0; strspn (symbol, "cn_") > 0 && i < G_N_ELEMENTS (families); i++) {
    if (g_regex_match_simple (families[i].pattern, symbol, G_REGEX_RAW, 0))
      return families[i].name;
  }
  return NULL;
}

gboolean
wg_library_is_nvidias (const char *name)
{
  return g_regex_match_simple (
      "^(cuda|cudart|cublas(Lt)?|curand|cufftw?|cusparse|cusolver|cudnn|culibos|nccl|npp\\w+|"
      "nvrtc|nvjpeg|nvToolsExt|nvidia-ml)(_static)?$",
      name, G_REGEX_RAW, 0);
}

gboolean
wg_call_is_nvidias (const char *symbol)
{
  /* Device code is linked by nvcc, which defines these. */
  return find_family (symbol) != NULL && !g_str_has_prefix (symbol, "__cudaRegisterLinkedBinary") &&
         strchr (symbol, '(') == NULL;
}

GPtrArray *
wg_link_log_list_undefined (const char *log, gboolean nvidias)
{
  g_autoptr (GRegex) regex = g_regex_new ("undefined reference to [`']([^']*)'", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GPtrArray *names = wg_words_new ();
  for (g_regex_match (regex, log, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL)) {
    g_autofree char *name = g_match_info_fetch (match, 1);
    if (wg_call_is_nvidias (name) == nvidias &&
        !g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
      g_ptr_array_add (names, g_steal_pointer (&name));
  }
  return names;
}

/* "cuFFT (cufftPlan1d, cufftExecC2C)". CUDA's headers add endings such as "_v2" to the names. */
static void
describe_family (GString *text, const char *family, const GPtrArray *calls)
{
  guint count = 0;
  g_string_append_printf (text, "%s%s (", text->len > 0 ? "; " : "", _ (family));
  for (guint i = 0; i < calls->len; i++) {
    const char *call = calls->pdata[i];
    if (find_family (call) != family || count++ > MAX_NAMED_CALLS)
      continue;
    const char *ending = strstr (call, "_v2") != NULL ? strstr (call, "_v2") : strstr (call, "_pt");
    g_string_append (text, count > 1 ? ", " : "");
    g_string_append_len (text, count > MAX_NAMED_CALLS ? "…" : call,
                         count > MAX_NAMED_CALLS || ending == NULL ? -1 : ending - call);
  }
  g_string_append_c (text, ')');
  g_string_replace (text, WG_DEVICE_RUNTIME_PREFIX, "cuda", 0);
}

char *
wg_describe_lacking_calls (const GPtrArray *calls)
{
  g_autoptr (GString) list = g_string_new (NULL);
  g_autoptr (GHashTable) named = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < calls->len; i++) {
    if (g_hash_table_add (named, (void *) find_family (calls->pdata[i])))
      describe_family (list, find_family (calls->pdata[i]), calls);
  }
  return g_strdup_printf (
      _ ("The program uses what Warpglass does not have: %s. As it is, it runs only on a GPU, built without Warpglass."),
      list->str);
}
