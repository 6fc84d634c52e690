/* Writes reports as a results file. */
#include "gpu/formats/results.h"

#include "gpu/base/json.h"
#include "gpu/base/saving.h"
#include "gpu/formats/results-fields.h"

#include <math.h>

static void add_members (JsonBuilder *json, const WgMember *members, const void *fields,
                         gboolean skips_zeros);

static void
add_text (JsonBuilder *json, const char *name, const char *text)
{
  json_builder_add_string_value (json_builder_set_member_name (json, name), text);
}

static void
add_count (JsonBuilder *json, uint64_t count)
{
  json_builder_add_int_value (json, (gint64) MIN (count, INT64_MAX));
}

static void
add_object (JsonBuilder *json, const WgMember *members, const void *fields, gboolean skips_zeros)
{
  json_builder_begin_object (json);
  add_members (json, members, fields, skips_zeros);
  json_builder_end_object (json);
}

static void
add_finding (JsonBuilder *json, const WgFinding *finding)
{
  json_builder_begin_object (json);
  add_text (json, "kind", wg_finding_kind_name (finding->kind));
  add_text (json, "severity", wg_finding_kind_is_error (finding->kind) ? "error" : "advice");
  json_builder_begin_array (json_builder_set_member_name (json, "lines"));
  for (uint32_t i = 0; i < finding->n_locations; i++)
    add_count (json, finding->locations[i].line);
  json_builder_end_array (json);
  json_builder_begin_array (json_builder_set_member_name (json, "locations"));
  for (uint32_t i = 0; i < finding->n_locations; i++)
    add_object (json, wg_location_members, &finding->locations[i], FALSE);
  json_builder_end_array (json);
  add_members (json, wg_finding_members, finding, FALSE);
  json_builder_end_object (json);
}

static void
add_list (JsonBuilder *json, const WgMember *member, GArray *list)
{
  json_builder_begin_array (json);
  for (size_t i = 0; i < list->len; i++) {
    if (member->kind == WG_MEMBER_SAMPLES)
      json_builder_add_double_value (json, g_array_index (list, double, i));
    else if (member->kind == WG_MEMBER_FINDINGS)
      add_finding (json, &g_array_index (list, WgFinding, i));
    else
      add_object (json, member->members, list->data + i * g_array_get_element_size (list), FALSE);
  }
  json_builder_end_array (json);
}

static void
add_dims (JsonBuilder *json, const WgDim3 *dims)
{
  json_builder_begin_array (json);
  add_count (json, dims->x);
  add_count (json, dims->y);
  add_count (json, dims->z);
  json_builder_end_array (json);
}

static void
add_options (JsonBuilder *json, char **options)
{
  json_builder_begin_array (json);
  for (; options != NULL && *options != NULL; options++)
    json_builder_add_string_value (json, *options);
  json_builder_end_array (json);
}

static void
add_constants (JsonBuilder *json, const GArray *constants)
{
  json_builder_begin_object (json);
  for (guint i = 0; i < constants->len; i++) {
    const WgConstant *constant = &g_array_index (constants, WgConstant, i);
    json_builder_add_int_value (json_builder_set_member_name (json, constant->name), constant->value);
  }
  json_builder_end_object (json);
}

static void
add_timing (JsonBuilder *json, const WgTiming *timing)
{
  if (timing == NULL) {
    json_builder_add_null_value (json);
    return;
  }
  g_autofree char *method = wg_timing_format_method (timing);
  json_builder_begin_object (json);
  add_text (json, "method", method);
  add_members (json, wg_timing_members, timing, FALSE);
  json_builder_end_object (json);
}

static void
add_value (JsonBuilder *json, const WgMember *member, const void *field)
{
  switch (member->kind) {
  case WG_MEMBER_TEXT:
  case WG_MEMBER_NAME:
    json_builder_add_string_value (json, *(char *const *) field);
    break;
  case WG_MEMBER_FLAG:
  case WG_MEMBER_MARK:
    json_builder_add_boolean_value (json, *(const gboolean *) field);
    break;
  case WG_MEMBER_U32:
  case WG_MEMBER_INDEX:
    add_count (json, *(const uint32_t *) field);
    break;
  case WG_MEMBER_U64:
    add_count (json, *(const uint64_t *) field);
    break;
  case WG_MEMBER_I64:
    json_builder_add_int_value (json, *(const int64_t *) field);
    break;
  case WG_MEMBER_REAL:
    if (isfinite (*(const double *) field))
      json_builder_add_double_value (json, *(const double *) field);
    else
      json_builder_add_null_value (json);
    break;
  case WG_MEMBER_DIM3:
    add_dims (json, field);
    break;
  case WG_MEMBER_CHOICE:
    json_builder_add_string_value (json, member->choices[*(const uint32_t *) field]);
    break;
  case WG_MEMBER_OBJECT:
  case WG_MEMBER_SPARSE_OBJECT:
    add_object (json, member->members, field, member->kind == WG_MEMBER_SPARSE_OBJECT);
    break;
  case WG_MEMBER_LIST:
  case WG_MEMBER_FINDINGS:
  case WG_MEMBER_SAMPLES:
    add_list (json, member, *(GArray *const *) field);
    break;
  case WG_MEMBER_OUTPUT:
    json_builder_add_string_value (json, (*(GString *const *) field)->str);
    break;
  case WG_MEMBER_OPTIONS:
    add_options (json, *(const GStrv *) field);
    break;
  case WG_MEMBER_CONSTANTS:
    add_constants (json, *(GArray *const *) field);
    break;
  case WG_MEMBER_TIMING:
    add_timing (json, *(WgTiming *const *) field);
    break;
  case WG_MEMBER_ESTIMATE:
    add_object (json, wg_estimate_members, *(WgEstimate *const *) field, FALSE);
    break;
  }
}

/* An object goes if a member says that it stands for nothing: a moment of no thread, a trip not measured. */
static gboolean
is_left_out (const WgMember *member, const char *field, gboolean skips_zeros)
{
  if (member->kind == WG_MEMBER_TEXT || member->kind == WG_MEMBER_NAME)
    return *(char *const *) field == NULL;
  if (member->kind == WG_MEMBER_ESTIMATE)
    return *(WgEstimate *const *) field == NULL;
  if (member->kind == WG_MEMBER_REAL)
    return skips_zeros && *(const double *) field == 0;
  if (member->kind == WG_MEMBER_MARK)
    return !*(const gboolean *) field;
  if (member->kind == WG_MEMBER_INDEX)
    return *(const uint32_t *) field == UINT32_MAX;
  if (member->kind == WG_MEMBER_U64)
    return skips_zeros && *(const uint64_t *) field == 0;

  for (const WgMember *inner = member->members; member->kind == WG_MEMBER_OBJECT && inner->name != NULL;
       inner++) {
    if (inner->kind == WG_MEMBER_FLAG)
      return !*(const gboolean *) (field + inner->offset);
    if (inner->kind == WG_MEMBER_INDEX)
      return is_left_out (inner, field + inner->offset, FALSE);
  }
  return FALSE;
}

static void
add_members (JsonBuilder *json, const WgMember *members, const void *fields, gboolean skips_zeros)
{
  for (const WgMember *member = members; member->name != NULL; member++) {
    const char *field = (const char *) fields + member->offset;
    if (!is_left_out (member, field, skips_zeros))
      add_value (json_builder_set_member_name (json, member->name), member, field);
  }
}

static void
add_origin (JsonBuilder *json, const WgReport *report)
{
  add_text (json, "engine", wg_engine_kind_name (report->engine));
  json_builder_begin_object (json_builder_set_member_name (json, "device"));
  add_text (json, "name", report->device_name);
  json_builder_end_object (json);
}

char *
wg_results_to_json (const GPtrArray *reports)
{
  const WgReport *first = g_ptr_array_index (reports, 0);
  g_autoptr (JsonBuilder) json = json_builder_new ();
  json_builder_begin_object (json);
  add_count (json_builder_set_member_name (json, "format"), WG_RESULTS_FORMAT);
  add_origin (json, first);

  json_builder_begin_array (json_builder_set_member_name (json, "launches"));
  for (guint i = 0; i < reports->len; i++) {
    const WgReport *report = g_ptr_array_index (reports, i);
    json_builder_begin_object (json);
    if (report->engine != first->engine || g_strcmp0 (report->device_name, first->device_name) != 0)
      add_origin (json, report);
    add_members (json, wg_report_members, report, FALSE);
    json_builder_end_object (json);
  }
  json_builder_end_object (json_builder_end_array (json));

  g_autoptr (JsonNode) root = json_builder_get_root (json);
  return wg_json_format (root);
}

gboolean
wg_results_save (const GPtrArray *reports, GFile *file, GError **error)
{
  g_autofree char *json = wg_results_to_json (reports);
  g_autoptr (WgSaving) saving = wg_saving_begin (file, error);
  return saving != NULL && wg_saving_write (saving, json, strlen (json), error) &&
         wg_saving_finish (saving, error);
}
