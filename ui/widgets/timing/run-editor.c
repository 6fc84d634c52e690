/* Shows a row for each run. Rows are reused, so that the focus and the scrolling survive a change. */
#include "ui/widgets/timing/run-editor.h"

#include "ui/charts/factors.h"
#include "ui/charts/measure.h"
#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

#define WG_TYPE_RUN_ROW (wg_run_row_get_type ())
G_DECLARE_FINAL_TYPE (WgRunRow, wg_run_row, WG, RUN_ROW, GtkBox)

struct _WgRunRow {
  GtkBox parent_instance;

  GtkEditable *name_entry;
  GtkLabel *figure;
  GtkToggleButton *baseline_button;
  GtkToggleButton *pin_button;

  WgRunList *runs; /* the editor's */
  WgReport *report;
  char *name; /* as it was last shown */
};

struct _WgRunEditor {
  AdwBin parent_instance;

  GtkWidget *rows;
  WgRunList *runs;
};

G_DEFINE_FINAL_TYPE (WgRunRow, wg_run_row, GTK_TYPE_BOX)
G_DEFINE_FINAL_TYPE (WgRunEditor, wg_run_editor, ADW_TYPE_BIN)

/* A row */

/* The list may have changed since the row was filled in. */
static gboolean
find_run (WgRunRow *self, guint *index)
{
  return g_ptr_array_find ((GPtrArray *) wg_run_list_get_reports (self->runs), self->report, index);
}

static void
on_name_entered (WgRunRow *self)
{
  const char *text = gtk_editable_get_text (self->name_entry);
  guint index;

  if (self->name != NULL && !g_str_equal (text, self->name) && find_run (self, &index)) {
    g_clear_pointer (&self->name, g_free);
    wg_run_list_rename (self->runs, index, text);
  }
}

static void
on_baseline_clicked (WgRunRow *self)
{
  wg_run_list_set_baseline (self->runs,
                            gtk_toggle_button_get_active (self->baseline_button) ? self->report : NULL);
}

static void
on_pin_clicked (WgRunRow *self)
{
  guint index;

  if (find_run (self, &index))
    wg_run_list_set_pinned (self->runs, index, gtk_toggle_button_get_active (self->pin_button));
}

static void
on_remove_clicked (WgRunRow *self)
{
  guint index;

  if (find_run (self, &index))
    wg_run_list_remove (self->runs, index);
}

static void
fill_row (WgRunRow *self, guint index, const char *name)
{
  WgReport *report = wg_report_ref (wg_run_list_get_reports (self->runs)->pdata[index]);
  WgMeasure measure =
      report->engine == WG_ENGINE_GPU || report->estimate != NULL ? WG_MEASURE_TIME : WG_MEASURE_SECTORS;
  WgReading reading = wg_measure_read_best (measure, report);
  g_autofree char *figure = wg_measure_format_reading (measure, reading);
  g_autofree char *sectors = g_strdup_printf (_ ("%s sectors"), figure);

  /* What is being typed stays, unless the row now stands for something else. */
  if (report != self->report || g_strcmp0 (name, self->name) != 0) {
    g_free (self->name);
    self->name = g_strdup (name);
    gtk_editable_set_text (self->name_entry, name);
  }
  g_clear_pointer (&self->report, wg_report_unref);
  self->report = report;

  wg_widget_update_label (self->figure, !reading.known ? wg_measure_get_verdict (measure, report)
                                        : measure == WG_MEASURE_TIME ? figure
                                                                     : sectors);
  gtk_toggle_button_set_active (self->baseline_button, report == wg_run_list_get_baseline (self->runs));
  gtk_widget_set_sensitive (GTK_WIDGET (self->baseline_button), reading.known);
  gtk_toggle_button_set_active (self->pin_button, wg_run_list_is_pinned (self->runs, index));
}

static void
wg_run_row_dispose (GObject *object)
{
  WgRunRow *self = WG_RUN_ROW (object);

  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->report, wg_report_unref);
  G_OBJECT_CLASS (wg_run_row_parent_class)->dispose (object);
}

static void
wg_run_row_class_init (WgRunRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wg_run_row_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/run-row.ui");
  gtk_widget_class_bind_template_child (widget_class, WgRunRow, name_entry);
  gtk_widget_class_bind_template_child (widget_class, WgRunRow, figure);
  gtk_widget_class_bind_template_child (widget_class, WgRunRow, baseline_button);
  gtk_widget_class_bind_template_child (widget_class, WgRunRow, pin_button);
  gtk_widget_class_bind_template_callback (widget_class, on_name_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_baseline_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_pin_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_remove_clicked);
}

static void
wg_run_row_init (WgRunRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* The list */

static void
fill_rows (WgRunEditor *self)
{
  const GPtrArray *reports = wg_run_list_get_reports (self->runs);
  g_autoptr (WgFactors) factors = wg_factors_new (reports);
  g_auto (GStrv) names = wg_factors_name_runs (factors);
  GtkWidget *row = gtk_widget_get_first_child (self->rows);

  for (guint i = 0; i < reports->len; i++) {
    if (row == NULL) {
      row = g_object_new (WG_TYPE_RUN_ROW, NULL);
      WG_RUN_ROW (row)->runs = self->runs;
      gtk_box_append (GTK_BOX (self->rows), row);
    }
    fill_row (WG_RUN_ROW (row), i, names[i]);
    row = gtk_widget_get_next_sibling (row);
  }

  while (row != NULL) {
    GtkWidget *spare = row;

    row = gtk_widget_get_next_sibling (row);
    gtk_box_remove (GTK_BOX (self->rows), spare);
  }
}

static void
on_runs_changed (WgRunEditor *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    fill_rows (self);
}

static void
on_clear_clicked (WgRunEditor *self)
{
  wg_run_list_clear (self->runs);
}

void
wg_run_editor_set_runs (WgRunEditor *self, WgRunList *runs)
{
  self->runs = g_object_ref (runs);
  g_signal_connect_object (runs, "changed", G_CALLBACK (on_runs_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "map", G_CALLBACK (fill_rows), NULL);
}

static void
wg_run_editor_finalize (GObject *object)
{
  g_clear_object (&WG_RUN_EDITOR (object)->runs);
  G_OBJECT_CLASS (wg_run_editor_parent_class)->finalize (object);
}

static void
wg_run_editor_class_init (WgRunEditorClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = wg_run_editor_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/run-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, WgRunEditor, rows);
  gtk_widget_class_bind_template_callback (widget_class, on_clear_clicked);
}

static void
wg_run_editor_init (WgRunEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
