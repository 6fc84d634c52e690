/* What the addresses in a running program's host code and data stand for. */
#pragma once

#include "gpu/model/source-file.h"
#include "gpu/programs/runtime/protocol.h"

typedef struct {
  uint64_t start;
  uint64_t bytes;
  const char *symbol; /* NULL for a block from malloc or new; "" if only the end of its frame is known */
} WgHostObject;

typedef struct WgHostCode WgHostCode;

/* @sources must outlive it. What cannot be read of the process is left out, so this never fails. */
WgHostCode *wg_host_code_new (GPid process, const GPtrArray *sources);
void wg_host_code_free (WgHostCode *self);

/* The first line of the user's among the return addresses in @frames, which end at a 0. */
WgLocation wg_host_code_find_line (WgHostCode *self, const uint64_t *frames, uint32_t n_frames);
/* The block, static variable or local variable that @place lies in. FALSE if none is known. */
gboolean wg_host_code_find_object (WgHostCode *self, const WgHostPlace *place, WgHostObject *object);
