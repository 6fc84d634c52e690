/* What a GPU allows, from a profile in data/devices/ or from the GPU itself. */
#pragma once

#include "gpu/model/dim3.h"

typedef struct WgCosts WgCosts;

typedef struct {
  const char *id;              /* "h100" */
  const char *name;            /* "NVIDIA H100" */
  uint32_t compute_capability; /* 90 for 9.0 */
  uint32_t n_sms;
  uint32_t max_block_threads;
  WgDim3 max_block;
  WgDim3 max_grid;
  uint32_t max_sm_threads;
  uint32_t max_sm_blocks;
  uint32_t sm_registers;
  uint32_t block_registers;
  uint32_t sm_shared_bytes;
  uint32_t block_shared_bytes;       /* what a block may have without asking */
  uint32_t block_shared_bytes_optin; /* and by asking */
  uint32_t reserved_shared_bytes;    /* what the system takes from each block */
  uint64_t l2_bytes;
  uint64_t memory_bytes;
  double peak_bytes_per_s; /* the peaks are 0 where they are not known */
  double peak_f32_flops_per_s;
  double peak_f64_flops_per_s;
  const WgCosts *costs; /* NULL unless they were measured on such a GPU; see gpu/model/costs.h */
} WgDevice;

#define WG_DEFAULT_DEVICE "h100"

/* Profiles live as long as the process. The default is the first. */
const WgDevice *wg_device_list (uint32_t *count);
/* @id is a built-in profile's, or the path of a profile's file. */
const WgDevice *wg_device_find (const char *id, GError **error);
