/* Does a debugger's searches, and puts their outcomes into words. */
#include "ui/state/debug-search.h"

#include "gpu/inspect/earlier.h"
#include "gpu/inspect/expected.h"
#include "gpu/programs/execution.h"

#include <glib/gi18n.h>

/* One that leads nowhere. Takes @news. */
static WgDebugAnswer *
new_answer (char *news)
{
  WgDebugAnswer *answer = g_new (WgDebugAnswer, 1);
  *answer = (WgDebugAnswer){ { .thread = WG_NO_THREAD }, WG_NO_ARRAY, 0, WG_NO_LAUNCH, news };
  return answer;
}

void *
wg_debug_search_breakpoint (void *input, GCancellable *cancellable, GError **error)
{
  const WgDebugSearch *self = input;
  WgStop stop = { 0 };
  if (!wg_breakpoints_find (self->breakpoints, self->journal, self->from, self->direction, &stop, cancellable,
                            error))
    return NULL;

  WgDebugAnswer *answer = new_answer (
      stop.thread == WG_NO_THREAD ? g_strdup (_ ("No further thread stops at a breakpoint.")) : NULL);
  answer->stop = stop;
  return answer;
}

void *
wg_debug_search_wrong_element (void *input, GCancellable *cancellable, GError **error)
{
  const WgDebugSearch *self = input;
  const WgArray *array = &self->run->launch->arrays[self->buffer].array;
  g_autoptr (WgReport) report =
      wg_expected_compare (self->run, self->buffer, self->expected, cancellable, error);
  if (report == NULL)
    return NULL;
  if (report->findings->len == 0)
    return new_answer (g_strdup_printf (_ ("Every element of %s is as expected."), array->name));

  const WgFinding *finding = &g_array_index (report->findings, WgFinding, 0);
  WgDebugAnswer *answer = new_answer (g_strdup (finding->message));
  answer->buffer = self->buffer;
  answer->element = (uint64_t) finding->offset / wg_element_bytes (array->element);
  return answer;
}

void *
wg_debug_search_earlier_launch (void *input, GCancellable *cancellable, GError **error)
{
  const WgDebugSearch *self = input;
  WgJobOptions options = wg_setup_get_job_options (&self->setup);
  WgEarlierWrite write = { NULL };
  if (!wg_earlier_find_write (self->launches, self->run->experiment, self->address, self->bits, &options,
                              &write, cancellable, error))
    return NULL;
  if (write.run == NULL)
    return new_answer (g_strdup_printf (
        _ ("No earlier launch left %s. It comes from the host, a copy, or a repeat of a launch."),
        self->value));

  WgDebugAnswer *answer = new_answer (
      g_strdup_printf (_ ("%s was left by this launch of %s"), self->value, write.run->launch->kernel->name));
  answer->launch = write.index;
  answer->buffer = write.buffer;
  answer->element = write.element;
  wg_run_unref (write.run);
  return answer;
}

void
wg_debug_search_free (void *search)
{
  WgDebugSearch *self = search;

  g_clear_pointer (&self->breakpoints, g_array_unref);
  g_clear_pointer (&self->journal, wg_journal_unref);
  g_clear_pointer (&self->run, wg_run_unref);
  g_clear_object (&self->expected);
  g_clear_pointer (&self->launches, g_array_unref);
  wg_setup_clear (&self->setup);
  g_free (self->value);
  g_free (self);
}

void
wg_debug_answer_free (void *answer)
{
  g_free (((WgDebugAnswer *) answer)->news);
  g_free (answer);
}
