/* The far side of a connection: it does the jobs that come in, and answers for their maps. */
#pragma once

#include "gpu/engine/engine.h"

/* Serves until @input ends, which stops whatever is running. @gpu is NULL for CUDA. FALSE if what came was
 * damaged. It opens no port, and no file that a request names. */
gboolean wg_serve (int input, int output, const WgEngine *gpu, GError **error);
