/* Writes variables and origins for a terminal, or for a script. */
#include "app/commands/inspect-output.h"

#include "gpu/base/json.h"

#include <glib/gi18n.h>

/* Of one variable. JSON has them all. */
#define MAX_NUMBERS 64

void
wg_inspection_clear (WgInspection *self)
{
  for (size_t i = 0; i < G_N_ELEMENTS (self->sights); i++)
    g_clear_pointer (&self->sights[i].journal, wg_journal_unref);
  g_clear_pointer (&self->origin, g_array_unref);
  for (guint i = 0; self->earlier != NULL && i < self->earlier->len; i++) {
    wg_launch_unref (g_array_index (self->earlier, WgEarlierOrigin, i).launch);
    g_array_unref (g_array_index (self->earlier, WgEarlierOrigin, i).rows);
  }
  g_clear_pointer (&self->earlier, g_array_unref);
}

static GPtrArray *
read_variables (const WgSight *sight)
{
  const WgJournal *journal = sight->journal;
  GPtrArray *readouts = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_readout_free);
  if (journal->goal_step == WG_NO_STEP)
    return readouts;

  g_autoptr (GPtrArray) variables = wg_journal_list_variables (journal, journal->goal_step);
  for (guint i = 0; i < variables->len; i++)
    g_ptr_array_add (readouts, wg_readout_new_at_step (journal, variables->pdata[i], journal->goal_step));
  return readouts;
}

/* Text */

static void
append_heading (GString *text, const WgLaunch *launch, const WgSight *sight)
{
  const WgJournal *journal = sight->journal;
  g_autofree char *thread = wg_dim3_format_index (sight->thread, launch->block);
  g_autofree char *block = wg_dim3_format_index (journal->block, launch->grid);
  g_autofree char *source = wg_source_files_quote (launch->kernel->module->sources, sight->location);
  const char *line = wg_location_format_line (sight->location, launch->kernel->file_name);
  unsigned long n_visits = journal->n_visits;

  if (journal->goal_step != WG_NO_STEP && sight->visit != 0)
    g_string_append_printf (text, _ ("Thread %s of block %s, before line %s (visit %lu of %lu):"), thread,
                            block, line, (unsigned long) sight->visit, n_visits);
  else if (journal->goal_step != WG_NO_STEP)
    g_string_append_printf (text, _ ("Thread %s of block %s, before line %s:"), thread, block, line);
  else if (n_visits == 0)
    g_string_append_printf (text, _ ("Thread %s of block %s never reaches line %s:"), thread, block, line);
  else
    g_string_append_printf (text,
                            ngettext ("Thread %s of block %s reaches line %s only %lu time:",
                                      "Thread %s of block %s reaches line %s only %lu times:", n_visits),
                            thread, block, line, n_visits);
  g_string_append_printf (text, "\n    %s\n\n", source);
  if (!journal->finished)
    g_string_append_printf (text, "%s\n\n",
                            _ ("The block did not finish, so the thread might have gone further."));
}

static void
append_sight (GString *text, const WgLaunch *launch, const WgSight *sight)
{
  g_autoptr (GPtrArray) readouts = read_variables (sight);
  int32_t width = 0;

  append_heading (text, launch, sight);
  for (guint i = 0; i < readouts->len; i++)
    width = MAX (width, (int32_t) strlen (((WgReadout *) readouts->pdata[i])->variable->name));
  for (guint i = 0; i < readouts->len; i++) {
    const WgReadout *readout = readouts->pdata[i];
    g_autofree char *value = wg_readout_format (readout, sight->thread % WG_WARP_LANES, MAX_NUMBERS);
    g_string_append_printf (text, "  %-*s = %s\n%s", width, readout->variable->name, value,
                            i + 1 == readouts->len ? "\n" : "");
  }
}

static void
append_origin (GString *text, const WgLaunch *launch, const GArray *rows)
{
  for (guint i = 0; rows != NULL && i < rows->len; i++) {
    const WgOriginRow *row = &g_array_index (rows, WgOriginRow, i);
    g_autofree char *place = wg_origin_describe_place (rows, i, launch);
    g_string_append_printf (text, "%*s%s  (%s)\n", (int32_t) (2 * row->indent), "", row->text, place);
  }
}

char *
wg_inspection_format (const WgInspection *self)
{
  const WgLaunch *launch = self->debuggee->launch;
  GString *text = g_string_new (NULL);

  if (self->finding != NULL)
    g_string_append_printf (text, "%s\n\n", self->finding->message);
  for (size_t i = 0; i < G_N_ELEMENTS (self->sights) && self->sights[i].journal != NULL; i++)
    append_sight (text, launch, &self->sights[i]);
  if (self->matches)
    g_string_append_printf (text, "%s\n\n", _ ("Every element is as expected."));
  append_origin (text, launch, self->origin);
  for (guint i = 0; self->earlier != NULL && i < self->earlier->len; i++) {
    const WgEarlierOrigin *earlier = &g_array_index (self->earlier, WgEarlierOrigin, i);
    g_autofree char *heading = g_strdup_printf (_ ("%s was left by launch %u, %s:"), earlier->value,
                                                earlier->index + 1, earlier->launch->kernel->name);
    g_string_append_printf (text, "\n%s\n", heading);
    append_origin (text, earlier->launch, earlier->rows);
  }
  if (g_str_has_suffix (text->str, "\n\n"))
    g_string_truncate (text, text->len - 1);
  return g_string_free (text, FALSE);
}

/* JSON */

static void
set_index (JsonObject *object, const char *name, uint64_t number, WgDim3 size)
{
  WgDim3 index = wg_dim3_unflatten (number, size);
  JsonArray *parts = json_array_new ();

  json_array_add_int_element (parts, (int64_t) index.x);
  json_array_add_int_element (parts, (int64_t) index.y);
  json_array_add_int_element (parts, (int64_t) index.z);
  json_object_set_array_member (object, name, parts);
}

static void
set_place (JsonObject *object, const WgLaunch *launch, uint64_t block, uint32_t thread, WgLocation location)
{
  set_index (object, "block", block, launch->grid);
  set_index (object, "thread", thread, launch->block);
  json_object_set_string_member (object, "file", location.file);
  json_object_set_int_member (object, "line", location.line);
}

static JsonObject *
sight_to_json (const WgLaunch *launch, const WgSight *sight, gboolean counts_visits)
{
  g_autoptr (GPtrArray) readouts = read_variables (sight);
  JsonObject *object = json_object_new ();
  JsonObject *variables = json_object_new ();

  for (guint i = 0; i < readouts->len; i++) {
    const WgReadout *readout = readouts->pdata[i];
    json_object_set_member (variables, readout->variable->name,
                            wg_readout_to_json (readout, sight->thread % WG_WARP_LANES));
  }
  set_place (object, launch, sight->journal->block, sight->thread, sight->location);
  json_object_set_boolean_member (object, "reached", sight->journal->goal_step != WG_NO_STEP);
  json_object_set_boolean_member (object, "finished", sight->journal->finished);
  if (counts_visits)
    json_object_set_int_member (object, "visits", (int64_t) sight->journal->n_visits);
  json_object_set_object_member (object, "variables", variables);
  return object;
}

/* Row @index and the rows under it. It moves @index past them. */
static JsonObject *
origin_to_json (const WgLaunch *launch, const GArray *rows, guint *index)
{
  const WgOriginRow *row = &g_array_index (rows, WgOriginRow, (*index)++);
  JsonObject *object = json_object_new ();
  JsonArray *inputs = json_array_new ();

  json_object_set_string_member (object, "value", row->text);
  json_object_set_string_member (object, "remark", row->remark);
  json_object_set_boolean_member (object, "is_index", row->is_index);
  if (row->thread != WG_NO_THREAD)
    set_place (object, launch, row->block, row->thread, row->location);
  while (*index < rows->len && g_array_index (rows, WgOriginRow, *index).indent > row->indent)
    json_array_add_object_element (inputs, origin_to_json (launch, rows, index));
  json_object_set_array_member (object, "inputs", inputs);
  return object;
}

static JsonArray *
earlier_to_json (const GArray *origins)
{
  JsonArray *list = json_array_new ();

  for (guint i = 0; i < origins->len; i++) {
    const WgEarlierOrigin *earlier = &g_array_index (origins, WgEarlierOrigin, i);
    JsonObject *object = json_object_new ();
    json_object_set_string_member (object, "value", earlier->value);
    json_object_set_int_member (object, "launch", earlier->index + 1);
    if (earlier->rows->len > 0)
      json_object_set_object_member (object, "origin",
                                     origin_to_json (earlier->launch, earlier->rows, &(guint){ 0 }));
    json_array_add_object_element (list, object);
  }
  return list;
}

char *
wg_inspection_to_json (const WgInspection *self)
{
  const WgLaunch *launch = self->debuggee->launch;
  g_autoptr (JsonObject) object = self->sights[0].journal != NULL
                                      ? sight_to_json (launch, &self->sights[0], self->finding == NULL)
                                      : json_object_new ();

  if (self->finding != NULL)
    json_object_set_string_member (object, "finding", self->finding->message);
  if (self->sights[1].journal != NULL)
    json_object_set_object_member (object, "other", sight_to_json (launch, &self->sights[1], FALSE));
  if (self->origin != NULL && self->origin->len > 0)
    json_object_set_object_member (object, "origin", origin_to_json (launch, self->origin, &(guint){ 0 }));
  if (self->earlier != NULL)
    json_object_set_array_member (object, "earlier", earlier_to_json (self->earlier));
  if (self->matches)
    json_object_set_boolean_member (object, "matches", TRUE);

  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  return wg_json_format (root);
}
