/* One function for each topic, which goes from the gravest cause to the mildest. */
#include "app/doctor/advice.h"

#include <glib/gi18n.h>

#define OLDEST_NVCC 12080
#define LABEL_COLUMNS 9
#define INDENT "           "
#define CACHE "\"${XDG_CACHE_HOME:-$HOME/.cache}\"/warpglass/"

/* What a major version of CUDA needs, and the wheels that hold it, as in build-aux/set-up.sh. */
typedef struct {
  uint32_t major;
  uint32_t oldest_driver;
  uint32_t oldest_capability;
  const char *wheels;
} Release;

static const Release CUDA_12 = { 12, 525, 50, "nvidia-cuda-{runtime,nvrtc,nvcc,cccl}-cu12'==12.9.*'" };
static const Release CUDA_13 = {
  13, 580, 75, "nvidia-cuda-{runtime,nvrtc,crt,cccl,nvcc,profiler-api}'==13.0.*' 'nvidia-nvvm==13.0.*'"
};

static const Release *
get_release (uint32_t major)
{
  return major == CUDA_12.major ? &CUDA_12 : &CUDA_13;
}

static char *
format_version (uint32_t version)
{
  return g_strdup_printf ("%u.%u", version / 1000, version % 1000 / 10);
}

/* Takes @finding and @commands. */
static WgDiagnosis
gap (char *finding, const char *advice, char *commands)
{
  return (WgDiagnosis){ WG_HEALTH_GAP, finding, g_strdup (advice), commands };
}

static WgDiagnosis
absent (const char *finding)
{
  return (WgDiagnosis){ WG_HEALTH_ABSENT, g_strdup (finding) };
}

static char *
format_download (const Release *release, const char *folder)
{
  return g_strdup_printf ("python3 -m pip install --upgrade --no-deps --target " CACHE "%s %s", folder,
                          release->wheels);
}

static char *
format_cuda_12_build (void)
{
  g_autofree char *download = format_download (&CUDA_12, "cuda-12");
  return g_strconcat (download, "\nWARPGLASS_CUDA_ROOT=" CACHE "cuda-12 build-aux/warpglass", NULL);
}

static WgDiagnosis
diagnose_missing_driver (const WgFacts *facts)
{
  const char *none = _ ("No NVIDIA driver is installed.");
  if (facts->platform == WG_PLATFORM_WSL1)
    return gap (
        g_strdup (none),
        _ ("WSL 1 cannot reach a GPU. If this computer has an NVIDIA one, change to WSL 2 in Windows:"),
        g_strdup ("wsl --set-version DISTRIBUTION 2"));
  if (facts->platform == WG_PLATFORM_WSL2)
    return gap (
        g_strdup (none),
        _ ("If this computer has an NVIDIA GPU, install its driver in Windows and restart WSL 2. Do not install a driver in Linux."),
        NULL);
  if (facts->driver_release != NULL)
    return gap (
        g_strdup_printf (_ ("NVIDIA %s is loaded, but its library libcuda.so.1 is missing."),
                         facts->driver_release),
        _ ("Install the driver’s CUDA library (libcuda1 on Debian). A container must be started with the GPU, as by “docker run --gpus all”."),
        NULL);
  if (!facts->has_nvidia_card)
    return absent (_ ("There is no NVIDIA driver, and none is needed."));

  g_autofree char *advice = g_strdup_printf (
      _ ("Install NVIDIA’s own driver, %u or later, and restart the computer. The open nouveau driver has no CUDA."),
      get_release (facts->built_major)->oldest_driver);
  return gap (g_strdup (none), advice, NULL);
}

static gboolean
is_driver_too_old (const WgFacts *facts)
{
  return facts->driver_version / 1000 < facts->built_major;
}

static WgDiagnosis
diagnose_driver (const WgFacts *facts)
{
  if (facts->driver_version == 0)
    return diagnose_missing_driver (facts);
  if (facts->driver_failure != NULL)
    return gap (g_strdup_printf (_ ("The driver does not start: %s."), facts->driver_failure),
                _ ("If it was just updated, restart the computer. Otherwise see what nvidia-smi says."),
                NULL);

  g_autofree char *version = format_version (facts->driver_version);
  g_autofree char *name = g_strjoin (" ", "NVIDIA", facts->driver_release, NULL);
  char *finding = g_strdup_printf (_ ("%s, for CUDA up to %s."), name, version);
  if (!is_driver_too_old (facts))
    return (WgDiagnosis){ WG_HEALTH_GOOD, finding };

  gboolean has_cuda_12 = facts->driver_version / 1000 == CUDA_12.major;
  g_autofree char *advice = g_strdup_printf (
      has_cuda_12
          ? _ ("Warpglass was built with CUDA %u. Update the driver to %u or later, or build Warpglass with CUDA 12, in its source folder:")
          : _ ("Warpglass was built with CUDA %u. Update the driver to %u or later."),
      facts->built_major, get_release (facts->built_major)->oldest_driver);
  return gap (finding, advice, has_cuda_12 ? format_cuda_12_build () : NULL);
}

static WgDiagnosis
diagnose_missing_gpu (const WgFacts *facts)
{
  if (facts->driver_version == 0 || facts->driver_failure != NULL)
    return absent (facts->has_nvidia_card ? _ ("There is an NVIDIA card, which needs a working driver.")
                                          : _ ("No NVIDIA GPU was found."));
  if (facts->visible_devices != NULL)
    return gap (
        g_strdup_printf (_ ("CUDA_VISIBLE_DEVICES is “%s”, which leaves no GPU."), facts->visible_devices),
        _ ("Unset that variable. On a cluster, ask the scheduler for a GPU."), NULL);
  return gap (
      g_strdup (_ ("The driver finds no GPU.")),
      _ ("See what nvidia-smi says. A laptop may have its NVIDIA GPU switched off, in its power settings or its firmware."),
      NULL);
}

static WgDiagnosis
diagnose_gpu (const WgFacts *facts)
{
  if (facts->n_gpus == 0)
    return diagnose_missing_gpu (facts);

  uint32_t capability = facts->compute_capability;
  char *finding = g_strdup_printf (_ ("%s, compute capability %u.%u."), facts->gpu_name, capability / 10,
                                   capability % 10);
  if (capability < CUDA_12.oldest_capability)
    return gap (
        finding,
        _ ("No CUDA that Warpglass can use supports this GPU. The simulator does everything but measure times."),
        NULL);
  if (capability < get_release (facts->built_major)->oldest_capability)
    return gap (finding, _ ("This GPU needs CUDA 12. Build Warpglass with that, in its source folder:"),
                format_cuda_12_build ());
  if (is_driver_too_old (facts) || !facts->compiling.worked)
    return (WgDiagnosis){ WG_HEALTH_ABSENT, finding };
  if (!facts->gpu_run.worked)
    return gap (finding, facts->gpu_run.failure, NULL);
  return (WgDiagnosis){ WG_HEALTH_GOOD, finding,
                        facts->n_gpus > 1
                            ? g_strdup_printf (
                                  _ ("It is the first of %u GPUs. CUDA_VISIBLE_DEVICES chooses another."),
                                  facts->n_gpus)
                            : NULL };
}

static WgDiagnosis
diagnose_missing_cuda (const char *failure, uint32_t major)
{
  return (WgDiagnosis){
    WG_HEALTH_BROKEN, g_strdup (failure),
    g_strdup (_ (
        "Warpglass compiles kernels with NVRTC, also for the simulator. Name a CUDA toolkit in WARPGLASS_CUDA_ROOT, or leave that unset and download NVIDIA’s wheels, which need no GPU:")),
    format_download (get_release (major), "cuda")
  };
}

static WgDiagnosis
diagnose_nvrtc (const WgFacts *facts)
{
  if (facts->nvrtc_version == 0)
    return diagnose_missing_cuda (facts->compiling.failure, facts->built_major);

  g_autofree char *version = format_version (facts->nvrtc_version);
  /* Translators: a version, and a folder. */
  char *finding = g_strdup_printf (_ ("%s, in %s."), version, facts->nvrtc_folder);
  if (!facts->compiling.worked)
    return (WgDiagnosis){
      WG_HEALTH_BROKEN, finding,
      g_strdup_printf (
          _ ("It cannot compile. Install CUDA anew, or name another in WARPGLASS_CUDA_ROOT. It said: %s"),
          facts->compiling.failure)
    };
  if (!facts->has_headers)
    return gap (
        finding,
        _ ("CUDA’s headers are not beside it, so kernels cannot include cuda_fp16.h or cooperative_groups.h. Install the whole toolkit, or name one in WARPGLASS_CUDA_ROOT."),
        NULL);
  return (WgDiagnosis){ WG_HEALTH_GOOD, finding };
}

static WgDiagnosis
diagnose_nvcc (const WgFacts *facts)
{
  const char *advice = _ (
      "Only whole programs need it. Install the CUDA toolkit, 12.8 or later, and put its nvcc on the PATH or name it in WARPGLASS_NVCC.");
  if (facts->nvcc_path == NULL)
    return gap (g_strdup (_ ("It was not found.")), advice, NULL);
  if (facts->nvcc_version == 0)
    return gap (g_strdup_printf (_ ("%s does not run."), facts->nvcc_path), advice, NULL);

  g_autofree char *version = format_version (facts->nvcc_version);
  g_autofree char *folder = g_path_get_dirname (facts->nvcc_path);
  char *finding = g_strdup_printf (_ ("%s, in %s."), version, folder);
  if (facts->nvcc_version < OLDEST_NVCC)
    return gap (finding, advice, NULL);
  if (!facts->has_host_compiler)
    return gap (finding, _ ("It needs g++ to build whole programs. Install that."), NULL);
  return (WgDiagnosis){ WG_HEALTH_GOOD, finding };
}

static WgDiagnosis
diagnose_cublas (const WgFacts *facts)
{
  if (facts->has_cublas)
    return (WgDiagnosis){ WG_HEALTH_GOOD, g_strdup (_ ("It is installed.")) };
  if (!facts->gpu_run.worked)
    return absent (_ ("It is of use only where kernels run on a GPU."));
  return gap (g_strdup (_ ("It was not found.")),
              _ ("Matrix products cannot be compared with it. Install it where NVRTC is."), NULL);
}

static WgDiagnosis
diagnose_gl (const WgFacts *facts)
{
  switch (facts->graphics) {
  case WG_GRAPHICS_NOT_BUILT:
    return absent (_ ("This Warpglass was built without its window."));
  case WG_GRAPHICS_NO_DISPLAY:
    return gap (
        g_strdup (_ ("There is no display.")),
        facts->platform == WG_PLATFORM_WSL2
            ? _ ("The commands need none. The window needs WSLg: run “wsl --update” in Windows, and restart WSL 2.")
            : _ ("The commands need none. For the window, start Warpglass from a desktop, or log in with “ssh -X”."),
        NULL);
  case WG_GRAPHICS_FAILED:
    return gap (
        g_strdup (facts->gl_description),
        _ ("The window draws without OpenGL, which is slower. Install the graphics card’s driver, or Mesa."),
        NULL);
  case WG_GRAPHICS_SOFTWARE:
    return gap (
        g_strdup (facts->gl_description),
        _ ("The processor does the drawing, so large grids play slowly. That is usual on a remote or virtual desktop; elsewhere, install the graphics card’s driver."),
        NULL);
  default:
    return (WgDiagnosis){ WG_HEALTH_GOOD, g_strdup (facts->gl_description) };
  }
}

static WgDiagnosis
diagnose_interop (const WgFacts *facts)
{
  if (facts->interop.worked)
    return (WgDiagnosis){ WG_HEALTH_GOOD, g_strdup (_ ("CUDA paints straight into OpenGL’s textures.")) };
  if (facts->interop.failure == NULL)
    return absent (_ ("It needs both a GPU and OpenGL."));

  char *finding = g_strdup (facts->interop.failure);
  if (facts->platform == WG_PLATFORM_WSL2)
    return gap (finding, _ ("WSL 2 has no interop. The pictures are the same, and there is nothing to do."),
                NULL);
  if (facts->gl_is_nvidia)
    return gap (
        finding,
        _ ("If the computer has several NVIDIA GPUs, choose the one that drives the display with CUDA_VISIBLE_DEVICES."),
        NULL);
  if (facts->graphics == WG_GRAPHICS_HARDWARE && facts->has_other_card)
    return gap (
        finding,
        _ ("As on a hybrid laptop, another card draws the window. To have NVIDIA’s draw it, start Warpglass like this:"),
        g_strdup ("__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia warpglass"));
  return gap (finding,
              _ ("The pictures are the same. For interop, use a display that the NVIDIA GPU drives."), NULL);
}

static WgDiagnosis
diagnose_ffmpeg (const WgFacts *facts)
{
  if (facts->ffmpeg_path != NULL)
    return (WgDiagnosis){ WG_HEALTH_GOOD, g_strdup (facts->ffmpeg_path) };
  return gap (g_strdup (_ ("Not found.")),
              _ ("Only animations saved as GIF, MP4 or WebM need it. On Debian or Ubuntu:"),
              g_strdup ("sudo apt install ffmpeg"));
}

static const struct {
  const char *label;
  WgDiagnosis (*diagnose) (const WgFacts *facts);
} topics[WG_N_TOPICS] = {
  /* clang-format off */
  [WG_TOPIC_DRIVER] = { N_("Driver"), diagnose_driver },
  [WG_TOPIC_GPU] = { "GPU", diagnose_gpu },
  [WG_TOPIC_NVRTC] = { "NVRTC", diagnose_nvrtc },
  [WG_TOPIC_NVCC] = { "nvcc", diagnose_nvcc },
  [WG_TOPIC_CUBLAS] = { "cuBLAS", diagnose_cublas },
  [WG_TOPIC_GL] = { "OpenGL", diagnose_gl },
  [WG_TOPIC_INTEROP] = { N_("Interop"), diagnose_interop },
  [WG_TOPIC_FFMPEG] = { "ffmpeg", diagnose_ffmpeg },
  /* clang-format on */
};

WgDiagnosis
wg_diagnose (const WgFacts *facts, WgTopic topic)
{
  return topics[topic].diagnose (facts);
}

void
wg_diagnosis_clear (WgDiagnosis *self)
{
  g_free (self->finding);
  g_free (self->advice);
  g_free (self->commands);
}

static void
append_lines (GString *text, const char *indent, const char *lines)
{
  g_auto (GStrv) each = g_strsplit (lines != NULL ? lines : "", "\n", -1);
  for (char **line = each; *line != NULL; line++)
    g_string_append_printf (text, "%s%s\n", indent, *line);
}

static const char *
get_verdict (const WgFacts *facts)
{
  if (!facts->compiling.worked)
    return _ ("No kernel can run until NVRTC works.");
  if (facts->gpu_run.worked)
    return _ ("Kernels run on the GPU, and in the simulator.");
  return _ ("Kernels run in the simulator, which does everything but measure times.");
}

char *
wg_advice_format (const WgFacts *facts)
{
  static const char *const marks[] = {
    [WG_HEALTH_GOOD] = "✓", [WG_HEALTH_ABSENT] = "–", [WG_HEALTH_GAP] = "!", [WG_HEALTH_BROKEN] = "✗"
  };
  GString *text = g_string_new (NULL);
  for (WgTopic topic = 0; topic < WG_N_TOPICS; topic++) {
    g_auto (WgDiagnosis) diagnosis = wg_diagnose (facts, topic);
    const char *label = _ (topics[topic].label);
    int padding = (int) MAX (LABEL_COLUMNS - g_utf8_strlen (label, -1), 1);
    g_string_append_printf (text, "%s %s%*s%s\n", marks[diagnosis.health], label, padding, "",
                            diagnosis.finding);
    append_lines (text, INDENT, diagnosis.advice);
    append_lines (text, INDENT "  ", diagnosis.commands);
  }
  g_string_append_printf (text, "\n%s\n", get_verdict (facts));
  return g_string_free (text, FALSE);
}

char *
wg_advice_format_missing_cuda (const char *failure, uint32_t major)
{
  g_auto (WgDiagnosis) diagnosis = diagnose_missing_cuda (failure, major);
  return g_strdup_printf ("%s %s\n\n%s", diagnosis.finding, diagnosis.advice, diagnosis.commands);
}
