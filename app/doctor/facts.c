/* Asks the system, the driver and CUDA what they have, and tries each. */
#include "app/doctor/facts.h"

#include "app/cuda/libraries.h"
#include "gpu/compile/nvrtc.h"
#include "gpu/compile/toolkit.h"
#include "gpu/jobs/job.h"
#include "gpu/jobs/library.h"

#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>

#define PCI_DEVICES "/sys/bus/pci/devices"
#define PCI_DISPLAY_CLASS "0x03"
#define PCI_NVIDIA "0x10de"
#define TRIAL_KERNEL "matrix-add"
#define MAX_NAME_BYTES 256

/* "" if it cannot be read. */
static char *
read_line (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char *text = NULL;
  return g_file_get_contents (path, &text, NULL, NULL) ? g_strstrip (text) : g_strdup ("");
}

static void
gather_system (WgFacts *self)
{
  g_autofree char *kernel = read_line ("/proc/sys/kernel", "osrelease");
  if (strstr (kernel, "microsoft") != NULL)
    self->platform = WG_PLATFORM_WSL2;
  else if (strstr (kernel, "Microsoft") != NULL)
    self->platform = WG_PLATFORM_WSL1;

  g_autoptr (GDir) devices = g_dir_open (PCI_DEVICES, 0, NULL);
  for (const char *name = NULL; devices != NULL && (name = g_dir_read_name (devices)) != NULL;) {
    g_autofree char *folder = g_build_filename (PCI_DEVICES, name, NULL);
    g_autofree char *class = read_line (folder, "class");
    g_autofree char *vendor = read_line (folder, "vendor");
    if (g_str_has_prefix (class, PCI_DISPLAY_CLASS))
      *(g_str_equal (vendor, PCI_NVIDIA) ? &self->has_nvidia_card : &self->has_other_card) = TRUE;
  }

  g_autofree char *release = read_line ("/sys/module/nvidia", "version");
  self->driver_release = release[0] != '\0' ? g_steal_pointer (&release) : NULL;
  const char *visible = g_getenv ("CUDA_VISIBLE_DEVICES");
  self->visible_devices = visible == NULL ? NULL : g_utf8_make_valid (visible, -1);
}

static void
gather_gpus (WgFacts *self, void *driver)
{
  CUresult (*get_count) (int *) = dlsym (driver, "cuDeviceGetCount");
  CUresult (*get_device) (CUdevice *, int) = dlsym (driver, "cuDeviceGet");
  CUresult (*get_name) (char *, int, CUdevice) = dlsym (driver, "cuDeviceGetName");
  CUresult (*get_attribute) (int *, CUdevice_attribute, CUdevice) = dlsym (driver, "cuDeviceGetAttribute");
  char name[MAX_NAME_BYTES] = "";
  CUdevice device = 0;
  int count = 0;
  int major = 0;
  int minor = 0;
  if (get_count (&count) != CUDA_SUCCESS || get_device (&device, 0) != CUDA_SUCCESS ||
      get_name (name, sizeof name, device) != CUDA_SUCCESS ||
      get_attribute (&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) != CUDA_SUCCESS ||
      get_attribute (&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device) != CUDA_SUCCESS)
    return;

  self->n_gpus = (uint32_t) count;
  self->gpu_name = g_utf8_make_valid (name, -1);
  self->compute_capability = (uint32_t) (10 * major + minor);
}

/* The driver is asked directly, because the runtime says nothing of a GPU whose driver is too old for it. */
static void
gather_driver (WgFacts *self)
{
  void *driver = dlopen ("libcuda.so.1", RTLD_LAZY);
  if (driver == NULL)
    return;

  CUresult (*start) (unsigned int) = dlsym (driver, "cuInit");
  CUresult (*get_version) (int *) = dlsym (driver, "cuDriverGetVersion");
  CUresult (*explain) (CUresult, const char **) = dlsym (driver, "cuGetErrorString");
  if (start == NULL || get_version == NULL || explain == NULL)
    return;
  CUresult result = start (0);
  int version = 0;
  if (result == CUDA_ERROR_STUB_LIBRARY || get_version (&version) != CUDA_SUCCESS)
    return;

  self->driver_version = (uint32_t) version;
  const char *reason = NULL;
  if (result == CUDA_SUCCESS)
    gather_gpus (self, driver);
  else if (result != CUDA_ERROR_NO_DEVICE)
    self->driver_failure =
        explain (result, &reason) == CUDA_SUCCESS ? g_strdup (reason) : g_strdup_printf ("%d", result);
}

static WgAttempt
try_compiling (const char *source)
{
  g_autoptr (GError) error = NULL;
  WgNvrtcRequest request = { "trial.cu", source, .architecture = wg_nvrtc_nearest_architecture (0) };
  g_autoptr (WgNvrtcOutput) output = wg_nvrtc_compile (&request, &error);
  return (WgAttempt){ output != NULL, output != NULL ? NULL : g_strdup (error->message) };
}

static void
gather_nvrtc (WgFacts *self)
{
  int major = 0;
  int minor = 0;
  if (nvrtcVersion (&major, &minor) == NVRTC_SUCCESS)
    self->nvrtc_version = (uint32_t) (1000 * major + 10 * minor);
  g_autofree char *folder = wg_toolkit_find_library_folder ();
  self->nvrtc_folder = g_filename_display_name (folder != NULL ? folder : "?");

  /* The time makes it a source that no cache knows. */
  g_autofree char *source =
      g_strdup_printf ("__global__ void trial() {} // %" G_GINT64_FORMAT "\n", g_get_real_time ());
  self->compiling = try_compiling (source);
  WgAttempt including = try_compiling ("#include <cuda_fp16.h>\n#include <cuda/std/type_traits>\n");
  self->has_headers = including.worked;
  g_free (including.failure);

  g_autofree char *cublas = g_strdup_printf ("libcublas.so.%u", self->built_major);
  self->has_cublas = wg_toolkit_open_library (cublas) != NULL;
}

static void
gather_nvcc (WgFacts *self, const char *path)
{
  g_autofree char *host_compiler = g_find_program_in_path ("g++");
  self->has_host_compiler = host_compiler != NULL;
  if (path == NULL)
    return;

  g_autofree char *real = realpath (path, NULL);
  self->nvcc_path = g_filename_display_name (real != NULL ? real : path);
  g_autofree char *output = NULL;
  g_spawn_sync (NULL, (char *[]){ (char *) path, "--version", NULL }, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                NULL, &output, NULL, NULL, NULL);
  g_auto (GStrv) parts =
      g_regex_split_simple ("release (\\d+)\\.(\\d+)", output != NULL ? output : "", G_REGEX_RAW, 0);
  if (g_strv_length (parts) >= 3)
    self->nvcc_version = (uint32_t) (1000 * g_ascii_strtoull (parts[1], NULL, 10) +
                                     10 * g_ascii_strtoull (parts[2], NULL, 10));
}

static WgAttempt
try_gpu (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = wg_library_get_file (TRIAL_KERNEL);
  g_autoptr (WgExperiment) experiment = wg_experiment_load (file, NULL, &error);
  WgJobOptions options = { .engine = WG_ENGINE_GPU, .skip_timing = TRUE };
  g_autoptr (WgRun) run = experiment == NULL ? NULL : wg_job_run (experiment, &options, NULL, &error);
  if (run == NULL)
    return (WgAttempt){ .failure = g_strdup (error->message) };
  if (wg_report_has_errors (run->report))
    return (WgAttempt){ .failure = g_strdup (g_array_index (run->report->findings, WgFinding, 0).message) };
  return (WgAttempt){ .worked = TRUE };
}

void
wg_facts_gather (WgFacts *self)
{
  *self = (WgFacts){ .built_major = wg_libraries_get_major () };
  gather_system (self);
  gather_driver (self);

  g_autoptr (GError) error = NULL;
  gboolean has_cuda = wg_libraries_load (&error);
  if (has_cuda)
    gather_nvrtc (self);
  else
    self->compiling.failure = g_strdup (error->message);

  g_autofree char *nvcc = has_cuda ? wg_toolkit_find_nvcc () : g_find_program_in_path ("nvcc");
  gather_nvcc (self, nvcc);
  g_autofree char *ffmpeg = g_find_program_in_path ("ffmpeg");
  self->ffmpeg_path = ffmpeg != NULL ? g_filename_display_name (ffmpeg) : NULL;
  if (self->compiling.worked && self->n_gpus > 0)
    self->gpu_run = try_gpu ();
#if WG_HAS_WINDOW
  wg_facts_gather_graphics (self);
#endif
}

void
wg_facts_clear (WgFacts *self)
{
  char *texts[] = { self->driver_release,    self->driver_failure,  self->gpu_name,
                    self->visible_devices,   self->gpu_run.failure, self->nvrtc_folder,
                    self->compiling.failure, self->nvcc_path,       self->gl_description,
                    self->interop.failure,   self->ffmpeg_path };
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
}
