/* Drives the real window, and reads back what it shows. */
#pragma once

#include "ui/views/mapping/mapping.h"
#include "ui/views/memory/memory.h"
#include "ui/views/tiles/tiles.h"
#include "ui/widgets/picture/canvas.h"
#include "ui/widgets/timing/timing-page.h"
#include "ui/widgets/window.h"

/* Starts GTK as the program does, but with animations off. FALSE if there is no display. */
gboolean driver_init (void);
/* Waits for the workers. */
void driver_finish (void);
/* Each gives main's exit status. */
int32_t driver_skip_all (void);
int32_t driver_run_tests (void);

void driver_set_animations (gboolean enabled);

/* Runs the main loop until @condition holds. The deadline is no measure of speed: it makes a hang fail with
 * its line, instead of stalling the suite. */
#define WAIT_UNTIL(condition)                                                                                \
  do {                                                                                                       \
    G_GNUC_UNUSED g_autoptr (DriverDeadline) deadline = driver_deadline_new (G_STRLOC ": " #condition);      \
    while (!(condition))                                                                                     \
      g_main_context_iteration (NULL, TRUE);                                                                 \
  } while (0)

/* Ends the test with @what unless it is freed in time. */
typedef struct DriverDeadline DriverDeadline;
DriverDeadline *driver_deadline_new (const char *what);
void driver_deadline_free (DriverDeadline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DriverDeadline, driver_deadline_free)

void driver_wait_ms (uint32_t milliseconds);
/* Until a frame has been drawn of @widget's window as it is now. */
void driver_wait_for_frame (GtkWidget *widget);

/* A built-in's name, or a file in tests/ such as "cases/add-4x3.cu". */
GFile *driver_find_kernel (const char *kernel);

/* A window that has only just been told to show itself. */
WgWindow *driver_present (const char *kernel, WgEngineKind engine);
/* A shown window, which has settled on @kernel. */
WgWindow *driver_open (const char *kernel);
/* Until no job or stage is under way, and the outcome is on screen. */
void driver_settle (WgWindow *window);
void driver_close (WgWindow *window);

/* Such as "view.page::tiles" or "play.seek(0.5)". */
void driver_activate (WgWindow *window, const char *detailed_action);
/* Without xdotool or a display of its own, this marks the test as skipped and returns FALSE. */
gboolean driver_needs_xdotool (void);
/* Runs xdotool with @arguments, and waits until the window has settled. */
void driver_xdotool (WgWindow *window, const char *arguments);
/* Types @text into the field of a constant or of a dim, such as "blockDim.x", and presses Enter. */
void driver_type (WgWindow *window, const char *field, const char *text);

/* Whether @widget has faded as out of date. If not, this runs the kernel again, in place of the job under
 * way. */
gboolean driver_rerun_unless_faded (WgWindow *window, GtkWidget *widget);

/* The first widget whose name, template id or type is @name. */
GtkWidget *driver_find (void *root, const char *name);
WgSceneArea *driver_get_area (WgWindow *window);

/* Whether a label or text view on screen holds @text. */
gboolean driver_shows (void *root, const char *text);
/* The canvas's label that reads just @text, or NULL. */
const WgLabel *driver_find_label (WgWindow *window, const char *text);

/* What GTK draws for @widget. The test fails if that stays empty. */
GskRenderNode *driver_wait_for_drawing (GtkWidget *widget);
/* The same in device pixels, as an ARGB32 image. */
cairo_surface_t *driver_photograph (GtkWidget *widget);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)
