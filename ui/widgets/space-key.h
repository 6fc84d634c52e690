/* Space plays and pauses. It is left to text that can be edited, to an open menu or dialog, and to a control
 * that the user has just gone to with Tab or an arrow. A button that only happens to have the focus, after a
 * click, a menu or a dialog, does not get it. */
#pragma once

#include <adwaita.h>

void wg_space_key_attach (AdwApplicationWindow *window);
