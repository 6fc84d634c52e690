/* Shares the column's height out among the source, the findings and the inspector. */
#include "ui/widgets/code-column.h"

#include "ui/widgets/picture/inspector-panel.h"

/* The most that each may take: the findings of the column, and the inspector of what they leave. */
#define FINDINGS_SHARE 0.42
#define INSPECTOR_SHARE 0.45

typedef struct {
  GtkPaned *column;
  GtkScrolledWindow *tray;
  WgFindingsPanel *findings;
  int32_t height;   /* of the column, when the handle was last placed */
  int32_t position; /* where it was placed */
  gboolean dragged;
} CodeColumn;

/* A lesson's question hides the findings and the inspector, which then need no room. */
static gboolean
is_asking (CodeColumn *self)
{
  return gtk_widget_has_css_class (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self->column))),
                                   "predicting");
}

/* Returns the height that they take in the column. */
static int32_t
place_findings (CodeColumn *self)
{
  GtkWidget *column = GTK_WIDGET (self->column);
  GtkWidget *bin = gtk_viewport_get_child (GTK_VIEWPORT (gtk_scrolled_window_get_child (self->tray)));
  gboolean in_tray =
      gtk_widget_get_mapped (column) && !is_asking (self) && wg_findings_panel_overflows (self->findings);

  wg_findings_panel_place_list (self->findings, in_tray ? ADW_BIN (bin) : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->tray), in_tray);
  if (!in_tray)
    return 0;

  /* A scrolled window does not ask how tall its child is at its own width. */
  int32_t needed = wg_findings_panel_measure_list (self->findings, gtk_widget_get_width (column));
  int32_t most = (int32_t) (FINDINGS_SHARE * gtk_widget_get_height (column));
  gtk_widget_set_size_request (bin, -1, needed);
  gtk_scrolled_window_set_max_content_height (self->tray, MIN (needed, most));
  return MIN (needed, most);
}

static void
place_handle (CodeColumn *self, int32_t findings_height)
{
  int32_t height = gtk_widget_get_height (GTK_WIDGET (self->column));
  int32_t least;
  int32_t most;
  g_object_get (self->column, "min-position", &least, "max-position", &most, NULL);

  /* GTK moves the handle too: with the column's height, and to its limits. */
  int32_t position = gtk_paned_get_position (self->column);
  self->dragged |=
      height == self->height && position != self->position && position != least && position != most;
  if (self->dragged)
    return;

  WgInspectorPanel *inspector = WG_INSPECTOR_PANEL (gtk_paned_get_end_child (self->column));
  int32_t needed = is_asking (self) ? 0 : wg_inspector_panel_measure_text (inspector);
  int32_t given = MIN (needed, (int32_t) (INSPECTOR_SHARE * (height - findings_height)));
  self->height = height;
  self->position = MAX (least, most - given);
  if (self->position != position)
    gtk_paned_set_position (self->column, self->position);
}

/* Sizes are known once a frame has been laid out, and no widget may be shown or moved during that. */
static void
on_painted (GtkPaned *column)
{
  CodeColumn *self = g_object_get_data (G_OBJECT (column), "code-column");
  if (gtk_widget_get_root (GTK_WIDGET (column)) == NULL)
    return;

  int32_t findings_height = place_findings (self);
  if (gtk_widget_get_mapped (GTK_WIDGET (column)) && gtk_widget_get_height (GTK_WIDGET (column)) > 0)
    place_handle (self, findings_height);
}

static void
on_window_realized (GtkWidget *window, GtkPaned *column)
{
  g_signal_connect_object (gtk_widget_get_frame_clock (window), "after-paint", G_CALLBACK (on_painted),
                           column, G_CONNECT_SWAPPED);
}

void
wg_code_column_attach (GtkPaned *column, GtkScrolledWindow *tray, WgFindingsPanel *findings)
{
  CodeColumn *self = g_new (CodeColumn, 1);
  *self = (CodeColumn){ .column = column, .tray = tray, .findings = findings };
  g_object_set_data_full (G_OBJECT (column), "code-column", self, g_free);
  g_signal_connect_object (gtk_widget_get_root (GTK_WIDGET (column)), "realize",
                           G_CALLBACK (on_window_realized), column, G_CONNECT_AFTER);
}
