/* A report's life, and its list of findings. */
#include "gpu/model/report.h"

#include "gpu/model/estimate.h"

#include <glib/gi18n.h>

static void
clear_finding (void *finding)
{
  g_free (((WgFinding *) finding)->message);
}

static void
clear_array_counters (void *counters)
{
  g_free (((WgArrayCounters *) counters)->name);
}

static GArray *
new_list (guint element_bytes, GDestroyNotify clear)
{
  GArray *list = g_array_new (FALSE, TRUE, element_bytes);
  g_array_set_clear_func (list, clear);
  return list;
}

static void
make_lists (WgReport *self)
{
  self->constants = wg_constant_list_new ();
  self->findings = new_list (sizeof (WgFinding), clear_finding);
  self->lines = new_list (sizeof (WgLineCounters), NULL);
  self->arrays = new_list (sizeof (WgArrayCounters), clear_array_counters);
  self->output = g_string_new (NULL);
}

WgReport *
wg_report_new (void)
{
  WgReport *self = g_atomic_rc_box_new0 (WgReport);
  make_lists (self);
  return self;
}

static void
copy_lists (const WgReport *self, WgReport *copy)
{
  make_lists (copy);
  for (guint i = 0; i < self->constants->len; i++) {
    const WgConstant *constant = &g_array_index (self->constants, WgConstant, i);
    wg_constant_list_set (copy->constants, constant->name, constant->value);
  }
  for (guint i = 0; i < self->findings->len; i++) {
    WgFinding finding = g_array_index (self->findings, WgFinding, i);
    finding.message = g_strdup (finding.message);
    g_array_append_val (copy->findings, finding);
  }
  for (guint i = 0; i < self->arrays->len; i++) {
    WgArrayCounters counters = g_array_index (self->arrays, WgArrayCounters, i);
    counters.name = g_strdup (counters.name);
    g_array_append_val (copy->arrays, counters);
  }
  g_array_append_vals (copy->lines, self->lines->data, self->lines->len);
  g_string_append_len (copy->output, self->output->str, (gssize) self->output->len);
}

WgReport *
wg_report_copy (const WgReport *self)
{
  WgReport *copy = g_atomic_rc_box_new (WgReport);
  *copy = *self;
  copy->device_name = g_strdup (self->device_name);
  copy->name = g_strdup (self->name);
  copy->title = g_strdup (self->title);
  copy->label = g_strdup (self->label);
  copy->failure = g_strdup (self->failure);
  copy->date = g_strdup (self->date);
  copy->sweep_title = g_strdup (self->sweep_title);
  copy->file_name = g_strdup (self->file_name);
  copy->kernel = g_strdup (self->kernel);
  copy->source_sha256 = g_strdup (self->source_sha256);
  copy->options = g_strdupv (self->options);
  copy->unchecked_reason = g_strdup (self->unchecked_reason);
  copy->reference_note = g_strdup (self->reference_note);
  copy->timing = self->timing == NULL ? NULL : wg_timing_copy (self->timing);
  copy->estimate = self->estimate == NULL ? NULL : wg_estimate_ref (self->estimate);
  copy->why_no_estimate = g_strdup (self->why_no_estimate);
  copy_lists (self, copy);
  return copy;
}

static void
clear_report (void *report)
{
  WgReport *self = report;
  g_free (self->device_name);
  g_free (self->name);
  g_free (self->title);
  g_free (self->label);
  g_free (self->failure);
  g_free (self->date);
  g_free (self->sweep_title);
  g_free (self->file_name);
  g_free (self->kernel);
  g_free (self->source_sha256);
  g_strfreev (self->options);
  g_free (self->unchecked_reason);
  g_free (self->reference_note);
  g_array_unref (self->constants);
  g_array_unref (self->findings);
  g_array_unref (self->lines);
  g_array_unref (self->arrays);
  g_string_free (self->output, TRUE);
  g_clear_pointer (&self->timing, wg_timing_free);
  g_clear_pointer (&self->estimate, wg_estimate_unref);
  g_free (self->why_no_estimate);
}

WgReport *
wg_report_ref (WgReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_report_unref (WgReport *self)
{
  g_atomic_rc_box_release_full (self, clear_report);
}

void
wg_report_add_finding (WgReport *self, WgFinding finding)
{
  guint n_errors = 0;
  for (guint i = 0; i < self->findings->len; i++) {
    const WgFinding *known = &g_array_index (self->findings, WgFinding, i);
    if (wg_finding_is_like (known, &finding)) {
      g_free (finding.message);
      return;
    }
    n_errors += wg_finding_kind_is_error (known->kind);
  }
  guint position = wg_finding_kind_is_error (finding.kind) ? n_errors : self->findings->len;
  g_array_insert_val (self->findings, position, finding);
}

void
wg_report_add_findings (WgReport *self, const WgReport *from)
{
  for (guint i = 0; i < from->findings->len; i++) {
    WgFinding finding = g_array_index (from->findings, WgFinding, i);
    finding.message = g_strdup (finding.message);
    wg_report_add_finding (self, finding);
  }
}

void
wg_report_mark_output_cut (WgReport *self)
{
  self->output_cut = TRUE;
  g_string_append_printf (self->output, "%s%s\n", g_str_has_suffix (self->output->str, "\n") ? "" : "\n",
                          _ ("(The output was cut here. The kernel printed more than this.)"));
}

gboolean
wg_report_has_finding (const WgReport *self, WgFindingKind kind)
{
  for (guint i = 0; i < self->findings->len; i++) {
    if (g_array_index (self->findings, WgFinding, i).kind == kind)
      return TRUE;
  }
  return FALSE;
}

gboolean
wg_report_has_errors (const WgReport *self)
{
  return self->findings->len > 0 &&
         wg_finding_kind_is_error (g_array_index (self->findings, WgFinding, 0).kind);
}

static gboolean
same_constants (const GArray *a, const GArray *b)
{
  gboolean same = a->len == b->len;
  for (guint i = 0; same && i < a->len; i++) {
    /* Tools such as jq sort the members of an object. */
    const WgConstant *first = &g_array_index (a, WgConstant, i);
    const WgConstant *second = wg_constant_list_find (b, first->name);
    same = second != NULL && first->value == second->value;
  }
  return same;
}

static const char *const *
get_options (const WgReport *self)
{
  static const char *const none[] = { NULL };
  return self->options != NULL ? (const char *const *) self->options : none;
}

gboolean
wg_report_same_experiment (const WgReport *a, const WgReport *b)
{
  return a->is_baseline == b->is_baseline && g_str_equal (a->source_sha256, b->source_sha256) &&
         wg_dim3_equal (a->grid, b->grid) && wg_dim3_equal (a->block, b->block) &&
         same_constants (a->constants, b->constants) && g_strv_equal (get_options (a), get_options (b));
}

const char *
wg_engine_kind_name (WgEngineKind engine)
{
  static const char *const names[] = {
    [WG_ENGINE_AUTO] = "auto",
    [WG_ENGINE_SIMULATOR] = "sim",
    [WG_ENGINE_GPU] = "gpu",
  };
  return names[engine];
}
