/* What `warpglass doctor` finds out about this computer. Nothing here judges it; advice.h does. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum {
  WG_PLATFORM_LINUX,
  WG_PLATFORM_WSL1,
  WG_PLATFORM_WSL2,
} WgPlatform;

typedef enum {
  WG_GRAPHICS_NOT_BUILT, /* -Dgui=false */
  WG_GRAPHICS_NO_DISPLAY,
  WG_GRAPHICS_FAILED,
  WG_GRAPHICS_SOFTWARE,
  WG_GRAPHICS_HARDWARE,
} WgGraphics;

/* Something that was really done, or not even tried. */
typedef struct {
  gboolean worked;
  char *failure;
} WgAttempt;

/* CUDA's versions are numbered as it does itself: 12080 is 12.8, and 0 is none. Texts are UTF-8, or NULL. */
typedef struct {
  WgPlatform platform;
  gboolean has_nvidia_card; /* on the PCI bus, whatever drives it */
  gboolean has_other_card;

  char *driver_release;    /* of the kernel's module: "580.65.06" */
  uint32_t driver_version; /* the newest CUDA that the driver's library offers */
  char *driver_failure;

  uint32_t n_gpus;
  char *gpu_name; /* of the first */
  uint32_t compute_capability;
  char *visible_devices; /* CUDA_VISIBLE_DEVICES */
  WgAttempt gpu_run;

  uint32_t built_major;
  uint32_t nvrtc_version;
  char *nvrtc_folder;
  WgAttempt compiling;
  gboolean has_headers;
  gboolean has_cublas;

  char *nvcc_path;
  uint32_t nvcc_version; /* 0 if it does not run */
  gboolean has_host_compiler;

  char *ffmpeg_path;

  WgGraphics graphics;
  char *gl_description; /* the renderer and its version, or why there is none */
  gboolean gl_is_nvidia;
  WgAttempt interop;
} WgFacts;

/* This takes a second or two: it compiles a kernel, and runs one if there is a GPU. */
void wg_facts_gather (WgFacts *self);
void wg_facts_clear (WgFacts *self);

/* For wg_facts_gather, once the GPU has been tried. It needs GTK, so only a build with the window has it. */
void wg_facts_gather_graphics (WgFacts *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgFacts, wg_facts_clear)
