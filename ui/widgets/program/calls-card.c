/* The chart of the streams, and under it a row for each call. The calls of a loop share a row. */
#include "ui/widgets/program/calls-card.h"

#include "ui/charts/streams.h"
#include "ui/widgets/program/streams-card.h"

#include <glib/gi18n.h>

#define MAX_ROWS 80
#define NAME_CHARACTERS 36

struct _WgCallsCard {
  AdwBin parent_instance;

  WgProgramSession *session;
};

G_DEFINE_FINAL_TYPE (WgCallsCard, wg_calls_card, ADW_TYPE_BIN)

typedef struct {
  WgRuntimeCall first;
  uint32_t count;
  double gpu_ms;       /* of them all */
  WgTimeSource source; /* the least sure of theirs */
} CallRow;

static gboolean
is_alike (const WgRuntimeCall *a, const WgRuntimeCall *b)
{
  return a->name == b->name && wg_location_equal (a->location, b->location) && a->bytes == b->bytes &&
         a->failure == b->failure && a->placement.task == b->placement.task;
}

static GArray *
list_rows (const GArray *calls)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (CallRow));
  for (guint i = 0; i < calls->len; i++) {
    const WgRuntimeCall *call = &g_array_index (calls, WgRuntimeCall, i);
    guint row = 0;
    while (row < rows->len && !is_alike (&g_array_index (rows, CallRow, row).first, call))
      row++;
    if (row == MAX_ROWS)
      continue;
    if (row == rows->len)
      g_array_append_vals (rows, &(CallRow){ *call, .source = WG_TIME_MEASURED }, 1);
    CallRow *alike = &g_array_index (rows, CallRow, row);
    alike->count++;
    alike->gpu_ms += call->placement.gpu.end_ms - call->placement.gpu.start_ms;
    alike->source = MIN (alike->source, call->placement.source);
  }
  return rows;
}

static GtkWidget *
new_label (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);
  gtk_widget_add_css_class (label, css_class);
  return label;
}

static void
add_row (GtkGrid *grid, int position, const CallRow *row, const char *main_file)
{
  const WgRuntimeCall *call = &row->first;
  const char *css_class = call->failure != NULL ? "error" : call->launch != WG_NO_LAUNCH ? "accent" : "call";
  const char *line = call->location.line != 0 ? wg_location_describe (call->location, main_file) : "";
  g_autofree char *count = row->count == 1 ? g_strdup ("") : g_strdup_printf ("× %u", row->count);
  g_autofree char *size = call->bytes == 0 ? g_strdup (call->launch != WG_NO_LAUNCH ? _ ("kernel") : "")
                                           : g_format_size (call->bytes);
  GtkWidget *name = new_label (call->name, css_class);
  g_object_set (name, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", NAME_CHARACTERS, NULL);
  gboolean is_work = call->placement.task != WG_TASK_NONE && call->placement.task != WG_TASK_EVENT;
  g_autofree char *time = is_work ? wg_streams_chart_format_length (row->gpu_ms, row->source) : g_strdup ("");

  GtkWidget *cells[] = { new_label (line, "dim-label"), name, new_label (count, "numeric"),
                         call->failure != NULL ? new_label (call->failure, "error")
                                               : new_label (size, "dim-label"),
                         new_label (time, "numeric") };
  for (size_t i = 0; i < G_N_ELEMENTS (cells); i++)
    gtk_grid_attach (grid, cells[i], (int) i, position, 1, 1);
}

static GtkWidget *
new_table (const WgExecution *execution)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 18, "row-spacing", 3, NULL);
  g_autoptr (GArray) rows = list_rows (execution->calls);
  gboolean is_cut = rows->len == MAX_ROWS || execution->n_calls > execution->calls->len;
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3, NULL);
  GtkWidget *remark =
      new_label (_ ("Each row has the time that all its calls take on the GPU."), "dim-label");

  for (guint i = 0; i < rows->len; i++)
    add_row (grid, (int) i, &g_array_index (rows, CallRow, i), execution->host->file_name);
  /* A grid cannot tell its size if a label that wraps spans its columns. */
  g_object_set (remark, "wrap", TRUE, "margin-bottom", 6, NULL);
  gtk_box_append (
      box, new_label (is_cut ? _ ("The program’s first calls") : _ ("The program’s calls"), "heading"));
  gtk_box_append (box, remark);
  gtk_box_append (box, GTK_WIDGET (grid));
  return GTK_WIDGET (box);
}

static GtkWidget *
new_content (WgProgramSession *session, const WgExecution *execution)
{
  GtkBox *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 18, "margin-start", 24,
                    "margin-end", 24, "margin-top", 6, "margin-bottom", 12, NULL);
  if (wg_streams_chart_get_extent (execution).end_ms > 0)
    gtk_box_append (box, wg_streams_card_new (session));
  gtk_box_append (box, new_table (execution));
  return GTK_WIDGET (box);
}

static void
update (WgCallsCard *self)
{
  const WgExecution *execution = wg_program_session_get_state (self->session)->execution;
  if (execution == NULL)
    adw_bin_set_child (ADW_BIN (self), NULL);
  else if (adw_bin_get_child (ADW_BIN (self)) == NULL && execution->calls->len > 0)
    adw_bin_set_child (ADW_BIN (self), new_content (self->session, execution));
}

void
wg_calls_card_watch (WgCallsCard *self, WgProgramSession *session)
{
  self->session = session;
  g_signal_connect_object (session, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
}

GtkWidget *
wg_calls_card_find_streams (WgCallsCard *self)
{
  GtkWidget *content = adw_bin_get_child (ADW_BIN (self));
  GtkWidget *first = content == NULL ? NULL : gtk_widget_get_first_child (content);
  return WG_IS_STREAMS_CARD (first) ? first : NULL;
}

static void
wg_calls_card_class_init (WgCallsCardClass *class)
{
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
wg_calls_card_init (WgCallsCard *self G_GNUC_UNUSED)
{
}
