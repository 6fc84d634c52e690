/* What must be said of a whole program, however well the launch that is shown has gone. */
#pragma once

#include "ui/state/program-session.h"

/* Its title is NULL if there is nothing to say. The caller clears it. */
WgVerdict wg_verdict_of_program (const WgProgramSessionState *state);
