/* Which instance of a kernel template an experiment means. */
#pragma once

#include "gpu/formats/experiment.h"

/* Such as "scale<float, 16>", or NULL if the kernel is no template or nothing says. The header's own
 * kernel=NAME<…> comes first, then a launch in the host code of @text, and then, for a template of one type,
 * the type of the first buffer. */
char *wg_instance_choose (const WgExperiment *experiment, const char *text);
