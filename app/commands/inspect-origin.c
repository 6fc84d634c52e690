/* Finds the value that a name or an expected buffer points to, and follows it through a program's launches.
 */
#include "app/commands/inspect-origin.h"

#include "app/base/terminal.h"
#include "gpu/base/error.h"
#include "gpu/inspect/earlier.h"
#include "gpu/inspect/expected.h"

#include <glib/gi18n.h>

#define ORIGIN_ROWS 40
#define MAX_LEAVES 65536
#define MAX_EARLIER_ORIGINS 4

/* "c[2][5]" or "c[25]". FALSE if @text is no element of @array. */
static gboolean
parse_element (const WgArray *array, const char *text, uint64_t *element)
{
  g_autofree char *indices = g_strdelimit (g_strdup (text), "[],", ' ');
  const char *at = indices;
  uint64_t numbers[3] = { 0 };
  uint32_t count = 0;

  for (char *end = NULL; count < 3 && (numbers[count] = g_ascii_strtoull (at, &end, 10), end != at); at = end)
    count++;
  *element = count == 1 ? numbers[0] : 0;
  for (uint32_t i = 0; count > 1 && i < count; i++) {
    uint64_t size = array->shape[3 - count + i];
    *element = numbers[i] < size && *element < UINT32_MAX ? *element * size + numbers[i] : UINT64_MAX;
  }
  return at[strspn (at, " ")] == '\0' && (count == 1 || count == array->rank) &&
         *element < wg_array_count (array);
}

gboolean
wg_inspection_trace_name (WgInspection *inspection, WgDebuggee *debuggee, const char *text, GError **error)
{
  GCancellable *interrupt = wg_terminal_get_interrupt ();
  const WgSight *sight = &inspection->sights[0];
  WgJournal *journal =
      sight->journal != NULL && sight->journal->goal_step != WG_NO_STEP ? sight->journal : NULL;
  g_autoptr (GPtrArray) variables =
      journal != NULL ? wg_journal_list_variables (journal, journal->goal_step) : g_ptr_array_new ();
  g_autofree char *name = g_strndup (text, strcspn (text, ".["));
  const char *path = text + strlen (name);

  for (guint i = 0; i < variables->len; i++) {
    const WgSourceVariable *variable = variables->pdata[i];
    g_autoptr (GArray) leaves =
        wg_leaves_list (variable, g_str_equal (variable->name, name) ? MAX_LEAVES : 0);
    for (guint j = 0; g_str_equal (variable->name, name) && j < leaves->len; j++) {
      const WgLeaf *leaf = &g_array_index (leaves, WgLeaf, j);
      if (g_str_equal (leaf->path, path))
        return (inspection->origin = wg_origin_trace_variable (journal, journal->goal_step, variable,
                                                               leaf->offset, sight->thread % WG_WARP_LANES,
                                                               ORIGIN_ROWS, interrupt, error)) != NULL;
    }
  }
  for (uint32_t i = 0; i < debuggee->run->launch->n_arrays; i++) {
    const WgArray *array = &debuggee->launch->arrays[i].array;
    uint64_t element = 0;
    if (g_str_equal (array->name, name) && parse_element (array, path, &element))
      return (inspection->origin = wg_origin_trace_element (debuggee, i, element, inspection->block,
                                                            ORIGIN_ROWS, interrupt, error)) != NULL;
  }
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
               _ ("“%s” is neither an element of an array nor a number that the thread holds there."), text);
  return FALSE;
}

gboolean
wg_inspection_trace_finding (WgInspection *inspection, WgDebuggee *debuggee, const WgFinding *finding,
                             GError **error)
{
  uint64_t element =
      (uint64_t) finding->offset / wg_element_bytes (debuggee->launch->arrays[finding->array].array.element);

  inspection->origin = wg_origin_trace_element (debuggee, finding->array, element, 0, ORIGIN_ROWS,
                                                wg_terminal_get_interrupt (), error);
  return inspection->origin != NULL;
}

WgReport *
wg_inspection_compare (const WgRun *run, const char *expectation, GError **error)
{
  const char *sign = strchr (expectation, '=');
  g_autofree char *name = sign != NULL ? g_strndup (expectation, sign - expectation) : NULL;
  uint32_t buffer = name != NULL ? wg_launch_find_buffer (run->launch, name) : WG_NO_ARRAY;
  if (buffer == WG_NO_ARRAY) {
    g_set_error (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("--expect cannot be “%s”. Give one of the kernel’s buffers and a file, as in out=expected.npy."),
        expectation);
    return NULL;
  }

  g_autoptr (GFile) file = g_file_new_for_commandline_arg (sign + 1);
  return wg_expected_compare (run, buffer, file, wg_terminal_get_interrupt (), error);
}

/* Earlier launches */

/* Adds the launch before number @end that left what @row found, if there is one. */
static gboolean
add_earlier (WgInspection *self, const WgExecution *execution, uint32_t end, WgOriginRow row,
             const WgJobOptions *options, GError **error)
{
  GCancellable *interrupt = wg_terminal_get_interrupt ();
  g_autoptr (GArray) launches = wg_execution_list_writers (execution, end, row.address);
  WgEarlierWrite write = { NULL };

  if (!wg_earlier_find_write (launches, self->debuggee->run->experiment, row.address, row.bits, options,
                              &write, interrupt, error))
    return FALSE;
  if (write.run == NULL)
    return TRUE;

  g_autoptr (WgRun) run = write.run;
  g_autoptr (WgDebuggee) debuggee = wg_debuggee_new (run, error);
  GArray *rows = debuggee != NULL ? wg_origin_trace_element (debuggee, write.buffer, write.element, 0,
                                                             ORIGIN_ROWS, interrupt, error)
                                  : NULL;
  if (rows != NULL)
    g_array_append_vals (
        self->earlier,
        (&(WgEarlierOrigin){ row.text, row.address, write.index, wg_launch_ref (debuggee->launch), rows }),
        1);
  return rows != NULL;
}

static gboolean
has_earlier (const WgInspection *self, WgOriginRow row, uint32_t end)
{
  for (guint i = 0; i < self->earlier->len; i++) {
    const WgEarlierOrigin *earlier = &g_array_index (self->earlier, WgEarlierOrigin, i);
    if (earlier->address == row.address && earlier->index < end && g_str_equal (earlier->value, row.text))
      return TRUE;
  }
  return FALSE;
}

gboolean
wg_inspection_trace_earlier (WgInspection *self, const WgExecution *execution, uint32_t index,
                             const WgJobOptions *options, GError **error)
{
  self->earlier = g_array_new (FALSE, FALSE, sizeof (WgEarlierOrigin));

  for (guint tree = 0; tree <= self->earlier->len; tree++) {
    WgEarlierOrigin from = tree == 0 ? (WgEarlierOrigin){ .index = index, .rows = self->origin }
                                     : g_array_index (self->earlier, WgEarlierOrigin, tree - 1);
    for (guint i = 0; i < from.rows->len && self->earlier->len < MAX_EARLIER_ORIGINS; i++) {
      WgOriginRow row = g_array_index (from.rows, WgOriginRow, i);
      if (row.address != 0 && !has_earlier (self, row, from.index) &&
          !add_earlier (self, execution, from.index, row, options, error))
        return FALSE;
    }
  }
  return TRUE;
}
