/* Lets a condition use the macros of the kernel's file. */
#pragma once

#include "gpu/formats/experiment.h"

/* @text, with each macro that the file defines in just one way, and without parameters, written out. The
 * header's constants stay, since the file's text does not have their values. */
char *wg_macros_expand (const WgExperiment *experiment, const char *text);
