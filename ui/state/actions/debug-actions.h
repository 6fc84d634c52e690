/* The actions of the Lanes page. They are part of the group "play". */
#pragma once

#include "ui/state/actions/actions.h"

void wg_debug_actions_add (GActionMap *actions, WgRunController *runs, WgPlayback *playback);
