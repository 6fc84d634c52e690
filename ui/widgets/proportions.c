/* Shares the window's width out among the sidebar, the picture and the source. */
#include "ui/widgets/proportions.h"

#include "ui/widgets/common/widget.h"

#define ROOMY_WINDOW_PIXELS 1200
#define SPACIOUS_WINDOW_PIXELS 1700

/* The built-ins' 50 columns and the gutter, in the two smaller sizes of type that style.css gives the source.
 */
#define NARROW_SOURCE_PIXELS 340
#define ROOMY_SOURCE_PIXELS 408
#define SOURCE_SHARE 0.36
#define SOURCE_AND_PTX_SHARE 0.58

typedef struct {
  GtkWidget *window;
  GtkPaned *panes;
  int32_t width;    /* of the panes, when the handle was last placed */
  int32_t position; /* where it was placed */
  gboolean with_ptx;
  gboolean dragged;
} Proportions;

static void
place_handle (Proportions *self, int32_t width, gboolean roomy)
{
  double share = self->with_ptx ? SOURCE_AND_PTX_SHARE : SOURCE_SHARE;
  int32_t source = MAX (roomy ? ROOMY_SOURCE_PIXELS : NARROW_SOURCE_PIXELS, (int32_t) (share * width));
  self->width = width;
  self->position = MAX (0, width - source);
  gtk_paned_set_position (self->panes, self->position);
}

/* Whether the user has dragged it. GTK also moves it, to its limits, when either side would get too small. */
static gboolean
handle_has_moved (Proportions *self)
{
  int32_t least;
  int32_t most;
  g_object_get (self->panes, "min-position", &least, "max-position", &most, NULL);

  int32_t position = gtk_paned_get_position (self->panes);
  return position != self->position && position != least && position != most;
}

/* What changes here has GTK lay the window out once more before it is drawn. */
static void
on_laid_out (Proportions *self)
{
  gboolean roomy = gtk_widget_get_width (self->window) >= ROOMY_WINDOW_PIXELS;
  int32_t width = gtk_widget_get_width (GTK_WIDGET (self->panes));
  wg_widget_set_css_class (self->window, "roomy", roomy);
  wg_widget_set_css_class (self->window, "spacious",
                           gtk_widget_get_width (self->window) >= SPACIOUS_WINDOW_PIXELS);

  /* The PTX brings its own need of room, wherever the handle was. */
  if (self->with_ptx != gtk_widget_has_css_class (self->window, "with-ptx")) {
    self->with_ptx = !self->with_ptx;
    self->dragged = FALSE;
    self->width = 0;
  }
  if (self->dragged || !gtk_widget_get_mapped (gtk_paned_get_end_child (self->panes)))
    return;

  if (width != self->width)
    place_handle (self, width, roomy);
  else
    self->dragged = handle_has_moved (self);
}

static void
on_realize (Proportions *self)
{
  g_signal_connect_data (gtk_native_get_surface (GTK_NATIVE (self->window)), "layout",
                         G_CALLBACK (on_laid_out), self, NULL, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void
wg_proportions_attach (GtkWindow *window, GtkPaned *panes)
{
  Proportions *self = g_new0 (Proportions, 1);
  self->window = GTK_WIDGET (window);
  self->panes = panes;
  g_object_set_data_full (G_OBJECT (window), gtk_buildable_get_buildable_id (GTK_BUILDABLE (panes)), self,
                          g_free);
  g_signal_connect_data (window, "realize", G_CALLBACK (on_realize), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
