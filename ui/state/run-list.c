/* Keeps runs, and decides which ones make way for new ones. */
#include "ui/state/run-list.h"

#include "ui/base/names.h"
#include "ui/base/object.h"
#include "ui/charts/same-work.h"

typedef struct {
  WgRunOrigin origin;
  gboolean pinned;
  gboolean is_unrelated;   /* to the kernel that the user has turned to since */
  gboolean is_just_opened; /* from a file, and the window has made no run since */
} RunFlags;

struct _WgRunList {
  GObject parent_instance;

  GPtrArray *reports;
  GArray *flags;     /* of RunFlags, one for each report */
  WgReport *current; /* these two are among the reports */
  WgReport *baseline;
  WgReport *latest; /* the window's, even if it is no longer current; a reference */
  guint change_source;
};

G_DEFINE_FINAL_TYPE (WgRunList, wg_run_list, G_TYPE_OBJECT)

GPtrArray *
wg_run_list_copy_reports (const GPtrArray *reports)
{
  GPtrArray *copy = g_ptr_array_new_full (reports->len, (GDestroyNotify) wg_report_unref);

  for (guint i = 0; i < reports->len; i++)
    g_ptr_array_add (copy, wg_report_ref (reports->pdata[i]));
  return copy;
}

static void
emit_changed (void *data)
{
  WgRunList *self = data;

  self->change_source = 0;
  g_signal_emit_by_name (self, "changed");
}

static void
note_change (WgRunList *self)
{
  if (self->change_source == 0)
    self->change_source = g_idle_add_once (emit_changed, self);
}

static RunFlags *
get_flags (WgRunList *self, guint index)
{
  return &g_array_index (self->flags, RunFlags, index);
}

const GPtrArray *
wg_run_list_get_reports (WgRunList *self)
{
  return self->reports;
}

GPtrArray *
wg_run_list_copy_related (WgRunList *self)
{
  GPtrArray *related = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_report_unref);

  for (guint i = 0; i < self->reports->len; i++) {
    WgReport *report = self->reports->pdata[i];

    if (!get_flags (self, i)->is_unrelated || get_flags (self, i)->pinned || report == self->baseline)
      g_ptr_array_add (related, wg_report_ref (report));
  }
  return related;
}

/* Reports never change once they are handed out, so a new label takes a copy. */
static WgReport *
relabel (WgReport *report, const char *label)
{
  if (g_strcmp0 (report->label, label) == 0)
    return wg_report_ref (report);

  WgReport *copy = wg_report_copy (report);
  g_free (copy->label);
  copy->label = g_strdup (label);
  return copy;
}

/* Takes @report. */
static void
replace (WgRunList *self, guint index, WgReport *report)
{
  WgReport *old = self->reports->pdata[index];

  if (self->current == old)
    self->current = report;
  if (self->baseline == old)
    self->baseline = report;
  self->reports->pdata[index] = report;
  wg_report_unref (old);
  note_change (self);
}

static gboolean
is_superseded (WgRunList *self, guint index, const WgReport *report)
{
  const WgReport *old = self->reports->pdata[index];
  const RunFlags *flags = get_flags (self, index);

  if (flags->origin == WG_RUN_FROM_FILE || !wg_report_same_experiment (old, report) ||
      old->engine != report->engine || !g_str_equal (old->device_name, report->device_name))
    return FALSE;
  if (old->timing == NULL)
    return TRUE;
  return !flags->pinned && report->timing != NULL && old->timing->warm_cache == report->timing->warm_cache;
}

/* The ratio of a transpose to a histogram means nothing. The user's own kernel might be either. */
static gboolean
differ_in_topic (const WgReport *a, const WgReport *b)
{
  const WgBuiltin *first = wg_names_find_builtin (a->name);
  const WgBuiltin *second = wg_names_find_builtin (b->name);

  return first != NULL && second != NULL && !g_str_equal (first->topic, second->topic);
}

static gboolean
are_related (const WgReport *a, const WgReport *b)
{
  if (wg_names_find_builtin (a->name) != NULL && wg_names_find_builtin (b->name) != NULL)
    return !differ_in_topic (a, b);
  return g_strcmp0 (a->file_name, b->file_name) == 0 || wg_same_problem (a, b);
}

/* What was swept or opened beside a kernel stays beside it, however it is edited. Results that were just
 * opened are spared, since a lesson or the command line opens them together with a kernel. */
static void
mark_unrelated (WgRunList *self)
{
  gboolean has_turned = self->latest == NULL || !are_related (self->latest, self->current);

  for (guint i = 0; i < self->reports->len; i++) {
    RunFlags *flags = get_flags (self, i);

    if (are_related (self->reports->pdata[i], self->current))
      flags->is_unrelated = FALSE;
    else if (has_turned && !flags->is_just_opened)
      flags->is_unrelated = TRUE;
    flags->is_just_opened = FALSE;
  }
  g_clear_pointer (&self->latest, wg_report_unref);
  self->latest = wg_report_ref (self->current);
}

static void
trim_history (WgRunList *self)
{
  guint count = 0;

  for (guint i = self->reports->len; i-- > 0;) {
    const RunFlags *flags = get_flags (self, i);
    const WgReport *report = self->reports->pdata[i];

    if (flags->origin == WG_RUN_FROM_WINDOW && !flags->pinned && report != self->baseline &&
        (differ_in_topic (report, self->current) || ++count > WG_RUN_LIST_HISTORY) && report != self->current)
      wg_run_list_remove (self, i);
  }
}

void
wg_run_list_add (WgRunList *self, WgReport *report, WgRunOrigin origin)
{
  guint index = origin == WG_RUN_FROM_FILE ? self->reports->len : 0;

  while (index < self->reports->len && !is_superseded (self, index, report))
    index++;

  if (index < self->reports->len) {
    replace (self, index, relabel (report, ((const WgReport *) self->reports->pdata[index])->label));
    get_flags (self, index)->origin = MAX (origin, get_flags (self, index)->origin);
    get_flags (self, index)->is_unrelated = FALSE;
  } else {
    RunFlags flags = { .origin = origin, .is_just_opened = origin == WG_RUN_FROM_FILE };

    g_ptr_array_add (self->reports, wg_report_ref (report));
    g_array_append_val (self->flags, flags);
  }

  if (origin == WG_RUN_FROM_WINDOW) {
    self->current = self->reports->pdata[index];
    mark_unrelated (self);
    trim_history (self);
  }
  note_change (self);
}

void
wg_run_list_remove (WgRunList *self, guint index)
{
  g_return_if_fail (index < self->reports->len);

  if (self->current == self->reports->pdata[index])
    self->current = NULL;
  if (self->baseline == self->reports->pdata[index])
    self->baseline = NULL;
  g_ptr_array_remove_index (self->reports, index);
  g_array_remove_index (self->flags, index);
  note_change (self);
}

void
wg_run_list_clear (WgRunList *self)
{
  for (guint i = self->reports->len; i-- > 0;)
    if (!get_flags (self, i)->pinned && self->reports->pdata[i] != self->current)
      wg_run_list_remove (self, i);
}

void
wg_run_list_rename (WgRunList *self, guint index, const char *label)
{
  g_return_if_fail (index < self->reports->len);

  g_autofree char *stripped = g_strstrip (g_strdup (label));
  replace (self, index, relabel (self->reports->pdata[index], *stripped != '\0' ? stripped : NULL));
  if (*stripped != '\0')
    wg_run_list_set_pinned (self, index, TRUE);
}

gboolean
wg_run_list_is_pinned (WgRunList *self, guint index)
{
  return index < self->reports->len && get_flags (self, index)->pinned;
}

void
wg_run_list_set_pinned (WgRunList *self, guint index, gboolean pinned)
{
  g_return_if_fail (index < self->reports->len);

  get_flags (self, index)->pinned = pinned;
  note_change (self);
}

WgReport *
wg_run_list_get_current (WgRunList *self)
{
  return self->current;
}

void
wg_run_list_forget_current (WgRunList *self)
{
  if (g_steal_pointer (&self->current) != NULL)
    note_change (self);
}

WgReport *
wg_run_list_get_baseline (WgRunList *self)
{
  return self->baseline;
}

void
wg_run_list_set_baseline (WgRunList *self, WgReport *report)
{
  self->baseline = g_ptr_array_find (self->reports, report, NULL) ? report : NULL;
  note_change (self);
}

static void
wg_run_list_finalize (GObject *object)
{
  WgRunList *self = WG_RUN_LIST (object);

  g_clear_handle_id (&self->change_source, g_source_remove);
  g_ptr_array_unref (self->reports);
  g_array_unref (self->flags);
  g_clear_pointer (&self->latest, wg_report_unref);
  G_OBJECT_CLASS (wg_run_list_parent_class)->finalize (object);
}

static void
wg_run_list_class_init (WgRunListClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_run_list_finalize;
  wg_object_add_signal (class, "changed", G_TYPE_NONE);
}

static void
wg_run_list_init (WgRunList *self)
{
  self->reports = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_report_unref);
  self->flags = g_array_new (FALSE, FALSE, sizeof (RunFlags));
}

WgRunList *
wg_run_list_new (void)
{
  return g_object_new (WG_TYPE_RUN_LIST, NULL);
}
