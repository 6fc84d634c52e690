/* The verdict on a run, its findings, and what the kernel printed. */
#include "ui/widgets/sidebar/findings-panel.h"

#include "ui/state/verdict.h"
#include "ui/widgets/common/terms.h"

#include <glib/gi18n.h>

/* What style.css puts at the top of the sidebar and under the verdict. */
#define PADDING_PIXELS 18

struct _WgFindingsPanel {
  WgPanel parent_instance;

  GtkWidget *content;
  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *detail;
  GtkWidget *whereabouts;
  AdwBin *list_home;
  GtkListBox *list;
  GtkWidget *output_group;
  GtkWidget *output_cut;
  GtkTextBuffer *output;

  WgReport *report; /* the one that is listed, or NULL */
};

G_DEFINE_FINAL_TYPE (WgFindingsPanel, wg_findings_panel, WG_TYPE_PANEL)

static char *
format_heading (const WgFinding *finding, const char *main_file)
{
  const char *title = wg_verdict_finding_title (finding);
  const WgLocation *at = finding->locations;
  if (finding->n_locations == 0)
    return g_strdup (title);
  if (finding->n_locations == 1)
    return g_strdup_printf (_ ("%s, line %s"), title, wg_location_format_line (at[0], main_file));

  /* "lines 3 and 5 of tile.cuh", or "lines 3 of tile.cuh and 9 of main.cu" */
  gboolean is_one_file = at[0].file == at[1].file;
  return g_strdup_printf (_ ("%s, lines %s and %s"), title,
                          wg_location_format_line (at[0], is_one_file ? at[0].file : NULL),
                          wg_location_format_line (at[1], is_one_file ? main_file : NULL));
}

static GtkWidget *
new_text (const char *text, const char *style, const char *colour)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, NULL);
  gtk_widget_set_css_classes (label, (const char *[]){ style, colour, NULL });
  wg_terms_underline (GTK_LABEL (label));
  return label;
}

static GtkWidget *
new_moment_button (const WgFinding *finding, uint32_t index)
{
  const char *text = finding->kind == WG_FINDING_WRONG_RESULT ? _ ("Where Did This Come From?")
                     : finding->other.thread != WG_NO_THREAD  ? _ ("Show Both Threads’ Variables")
                                                              : _ ("Show the Thread’s Variables");
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", label, "name", "moment", "halign",
                                    GTK_ALIGN_START, "tooltip-text", _ ("Go to this moment in Lanes"), NULL);

  gtk_widget_set_css_classes (button, (const char *[]){ "flat", "caption", "lead", NULL });
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", index);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "play.finding");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  return button;
}

static GtkWidget *
new_row (const WgFinding *finding, uint32_t index, const char *main_file)
{
  gboolean is_error = wg_finding_kind_is_error (finding->kind);
  gboolean has_place = finding->kind != WG_FINDING_INVALID_LAUNCH;
  g_autofree char *heading = format_heading (finding, main_file);
  g_autofree char *advice = g_strdup_printf (_ ("Advice: %s"), heading);

  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 2));
  gtk_box_append (box,
                  new_text (is_error ? heading : advice, "caption-heading", is_error ? "error" : "warning"));
  gtk_box_append (box, new_text (finding->message, "caption", NULL));
  if (has_place && finding->moment.thread != WG_NO_THREAD)
    gtk_box_append (box, new_moment_button (finding, index));

  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", has_place,
                                 "tooltip-text", has_place ? _ ("Show where this happens") : NULL, NULL);
  wg_terms_explain_within (GTK_WIDGET (box));
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, heading,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, finding->message, -1);
  return row;
}

static void
show_report (WgFindingsPanel *self, WgReport *report)
{
  if (report == self->report)
    return;

  g_clear_pointer (&self->report, wg_report_unref);
  self->report = report == NULL ? NULL : wg_report_ref (report);

  wg_widget_clear_list (self->list);
  for (uint32_t i = 0; report != NULL && i < report->findings->len; i++)
    gtk_list_box_append (self->list,
                         new_row (&g_array_index (report->findings, WgFinding, i), i, report->file_name));
  gtk_widget_set_visible (GTK_WIDGET (self->list), report != NULL && report->findings->len > 0);

  g_autofree char *output = g_utf8_make_valid (report == NULL ? "" : report->output->str, -1);
  gtk_widget_set_visible (self->output_group, output[0] != '\0');
  gtk_widget_set_visible (self->output_cut, report != NULL && report->output_cut);
  gtk_text_buffer_set_text (self->output, g_strchomp (output), -1);
}

static void
wg_findings_panel_runs_changed (WgPanel *panel, WgRunController *runs)
{
  WgFindingsPanel *self = WG_FINDINGS_PANEL (panel);
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  WgReport *report = wg_run_controller_get_fresh_report (runs);

  gboolean waiting = wg_verdict_is_imminent (runs);
  WgRunStatus staleness = { .outdated = waiting, .faded = waiting && status->faded };
  gboolean list_is_away = adw_bin_get_child (self->list_home) == NULL;
  wg_widget_follow_staleness (self->content, &staleness);
  wg_widget_follow_staleness (GTK_WIDGET (self->list), list_is_away ? &staleness : &(WgRunStatus){ 0 });
  if (waiting)
    return;

  g_auto (WgVerdict) verdict = wg_verdict_make (runs);
  wg_widget_show_verdict (&verdict, self->icon, self->title);
  wg_widget_show_text (self->detail, verdict.detail);
  show_report (self, report);
}

static void
wg_findings_panel_playback_changed (WgPanel *panel, WgPlayback *playback)
{
  WgFindingsPanel *self = WG_FINDINGS_PANEL (panel);
  int32_t selected = wg_playback_get_view (playback)->selection.finding;

  GtkListBoxRow *row;
  for (int32_t i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    wg_widget_set_css_class (GTK_WIDGET (row), "current", i == selected);
}

int32_t
wg_findings_panel_measure_list (WgFindingsPanel *self, int32_t width)
{
  int32_t least_width;
  int32_t height;
  gtk_widget_measure (GTK_WIDGET (self->list), GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL,
                      NULL);
  gtk_widget_measure (GTK_WIDGET (self->list), GTK_ORIENTATION_VERTICAL, MAX (width, least_width), NULL,
                      &height, NULL, NULL);
  return height;
}

/* The answer is the same wherever the list is, or else it would go back and forth. */
gboolean
wg_findings_panel_overflows (WgFindingsPanel *self)
{
  GtkWidget *sidebar = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_SCROLLED_WINDOW);
  GtkWidget *last =
      GTK_WIDGET (gtk_widget_get_visible (GTK_WIDGET (self->detail)) ? self->detail : self->title);
  graphene_rect_t verdict;
  if (!gtk_widget_get_visible (GTK_WIDGET (self->list)) || !gtk_widget_get_mapped (sidebar) ||
      !gtk_widget_compute_bounds (last,
                                  gtk_viewport_get_child (GTK_VIEWPORT (
                                      gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (sidebar)))),
                                  &verdict))
    return FALSE;

  float list_height = (float) wg_findings_panel_measure_list (self, gtk_widget_get_width (GTK_WIDGET (self)));
  return verdict.origin.y + verdict.size.height + PADDING_PIXELS + list_height >
         (float) gtk_widget_get_height (sidebar);
}

void
wg_findings_panel_place_list (WgFindingsPanel *self, AdwBin *place)
{
  AdwBin *bin = place != NULL ? place : self->list_home;
  if (adw_bin_get_child (bin) != NULL)
    return;

  wg_widget_move (GTK_WIDGET (self->list), bin);
  gtk_widget_set_visible (self->whereabouts, place != NULL);
}

static void
on_row_activated (WgFindingsPanel *self, GtkListBoxRow *row)
{
  if (self->report == wg_run_controller_get_fresh_report (wg_panel_get_runs (self)))
    gtk_widget_activate_action (GTK_WIDGET (self), "view.finding", "u", gtk_list_box_row_get_index (row));
}

static void
wg_findings_panel_finalize (GObject *object)
{
  g_clear_pointer (&WG_FINDINGS_PANEL (object)->report, wg_report_unref);
  G_OBJECT_CLASS (wg_findings_panel_parent_class)->finalize (object);
}

static void
wg_findings_panel_class_init (WgFindingsPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->finalize = wg_findings_panel_finalize;
  WG_PANEL_CLASS (class)->runs_changed = wg_findings_panel_runs_changed;
  WG_PANEL_CLASS (class)->playback_changed = wg_findings_panel_playback_changed;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/findings-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, content);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, icon);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, title);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, detail);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, list);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, list_home);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, whereabouts);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, output_group);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, output_cut);
  gtk_widget_class_bind_template_child (widget_class, WgFindingsPanel, output);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
wg_findings_panel_init (WgFindingsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
