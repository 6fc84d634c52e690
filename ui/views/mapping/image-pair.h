/* The images that are shown for one buffer: what the kernel starts from, and what it makes of that. */
#pragma once

#include "gpu/jobs/job.h"

typedef struct {
  uint32_t buffer;
  WgImage image; /* without channels, there is nothing on this side */
  double white;
} WgPairedImage;

/* Plain data. A kernel that works in place has the same buffer on both sides. */
typedef struct {
  WgPairedImage before;
  WgPairedImage after;
} WgImagePair;

/* It blocks. @buffer is on one of the sides if it is an image, and otherwise both are empty. */
gboolean wg_image_pair_load (WgImagePair *self, const WgRun *run, uint32_t buffer, GError **error);
