/* Reads a results file. A member that is unknown is skipped, and one that is missing keeps its default. */
#include "gpu/formats/results.h"

#include "gpu/base/error.h"
#include "gpu/base/json.h"
#include "gpu/base/text.h"
#include "gpu/formats/results-fields.h"

#include <glib/gi18n.h>

#define MAX_RESULTS_BYTES (256 << 20)
#define MAX_LAUNCHES 65536
#define MAX_SHORT_LIST 4096

/* Each of these returns FALSE for a value of the wrong kind, and the member's name goes to @culprit. */
static gboolean read_object (JsonNode *node, const WgMember *members, void *fields, const char **culprit);

static gboolean
holds (JsonNode *node, GType type)
{
  return node != NULL && json_node_get_value_type (node) == type;
}

static JsonNode *
get_member (JsonNode *node, const char *name)
{
  return holds (node, JSON_TYPE_OBJECT) ? json_object_get_member (json_node_get_object (node), name) : NULL;
}

/* json-glib takes octal escapes, which can spell any bytes. */
static const char *
get_text (JsonNode *node)
{
  const char *text = holds (node, G_TYPE_STRING) ? json_node_get_string (node) : NULL;
  return text != NULL && g_utf8_validate (text, -1, NULL) ? text : NULL;
}

/* 0 for anything but a list. */
static guint
get_length (JsonNode *node)
{
  return holds (node, JSON_TYPE_ARRAY) ? json_array_get_length (json_node_get_array (node)) : 0;
}

static JsonNode *
get_element (JsonNode *node, guint index)
{
  return json_array_get_element (json_node_get_array (node), index);
}

static gboolean
read_real (JsonNode *node, double *real)
{
  if (!holds (node, G_TYPE_DOUBLE) && !holds (node, G_TYPE_INT64))
    return FALSE;
  *real = json_node_get_double (node);
  return isfinite (*real);
}

/* Other tools write 6 as 6.0. */
static gboolean
read_whole (JsonNode *node, int64_t least, int64_t most, int64_t *whole)
{
  double real = 0;
  if (!read_real (node, &real) || real != rint (real) ||
      (holds (node, G_TYPE_DOUBLE) && fabs (real) >= (double) INT64_MAX))
    return FALSE;
  *whole = json_node_get_int (node);
  return *whole >= least && *whole <= most;
}

static gboolean
read_u32 (JsonNode *node, uint32_t *number)
{
  int64_t whole = 0;
  gboolean is_valid = read_whole (node, 0, UINT32_MAX, &whole);
  *number = whole;
  return is_valid;
}

static gboolean
read_dims (JsonNode *node, WgDim3 *dims)
{
  int64_t sizes[3] = { 1, 1, 1 };
  for (guint axis = 0; axis < get_length (node); axis++) {
    if (axis == 3 || !read_whole (get_element (node, axis), 0, INT64_MAX, &sizes[axis]))
      return FALSE;
  }
  *dims = (WgDim3){ sizes[0], sizes[1], sizes[2] };
  return get_length (node) > 0;
}

static gboolean
read_choice (JsonNode *node, const char *const *choices, uint32_t *choice)
{
  for (*choice = 0; choices[*choice] != NULL; (*choice)++) {
    if (g_strcmp0 (get_text (node), choices[*choice]) == 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean
read_options (JsonNode *node, GStrv *options)
{
  *options = g_new0 (char *, get_length (node) + 1);
  for (guint i = 0; i < get_length (node); i++) {
    (*options)[i] = g_strdup (get_text (get_element (node, i)));
    if ((*options)[i] == NULL)
      return FALSE;
  }
  return holds (node, JSON_TYPE_ARRAY);
}

static gboolean
read_constants (JsonNode *node, GArray *constants)
{
  if (!holds (node, JSON_TYPE_OBJECT) || json_object_get_size (json_node_get_object (node)) > MAX_SHORT_LIST)
    return FALSE;
  g_autoptr (GList) names = json_object_get_members (json_node_get_object (node));
  for (GList *name = names; name != NULL; name = name->next) {
    int64_t value = 0;
    if (!g_utf8_validate (name->data, -1, NULL) ||
        !read_whole (get_member (node, name->data), INT64_MIN, INT64_MAX, &value))
      return FALSE;
    wg_constant_list_set (constants, name->data, value);
  }
  return TRUE;
}

static gboolean
read_finding (JsonNode *node, WgFinding *finding, const char **culprit)
{
  *finding = wg_finding_make (WG_FINDING_INVALID_LAUNCH, WG_NOWHERE);
  JsonNode *lines = get_member (node, "lines");
  JsonNode *locations = get_member (node, "locations");
  finding->n_locations = get_length (lines);
  for (uint32_t i = 0; i < finding->n_locations; i++) {
    if (i == G_N_ELEMENTS (finding->locations) ||
        !read_u32 (get_element (lines, i), &finding->locations[i].line) ||
        (i < get_length (locations) &&
         !read_object (get_element (locations, i), wg_location_members, &finding->locations[i], culprit)))
      return FALSE;
  }
  return wg_finding_kind_from_name (get_text (get_member (node, "kind")), &finding->kind) &&
         read_object (node, wg_finding_members, finding, culprit) && finding->message != NULL;
}

static gboolean
read_list (JsonNode *node, const WgMember *member, GArray *list, const char **culprit)
{
  size_t element_bytes = g_array_get_element_size (list);
  for (guint i = 0; i < get_length (node); i++) {
    g_array_set_size (list, i + 1);
    void *element = memset (list->data + i * element_bytes, 0, element_bytes);
    JsonNode *child = get_element (node, i);
    if (member->kind == WG_MEMBER_SAMPLES && (!read_real (child, element) || *(double *) element < 0))
      return FALSE;
    if (member->kind == WG_MEMBER_FINDINGS && !read_finding (child, element, culprit))
      return FALSE;
    if (member->kind == WG_MEMBER_LIST && !read_object (child, member->members, element, culprit))
      return FALSE;
  }
  return holds (node, JSON_TYPE_ARRAY);
}

static gboolean
read_timing (JsonNode *node, WgTiming **field, const char **culprit)
{
  WgTiming *timing = *field = wg_timing_new ();
  if (!read_object (node, wg_timing_members, timing, culprit))
    return FALSE;

  double median_ms = timing->median_ms;
  if (timing->high_ms == 0 && timing->samples_ms->len > 0)
    wg_timing_summarize (timing);
  if (timing->high_ms == 0)
    timing->low_ms = timing->high_ms = median_ms;
  timing->median_ms = median_ms;
  return median_ms > 0;
}

static gboolean
read_estimate (JsonNode *node, WgEstimate **field, const char **culprit)
{
  WgEstimate *estimate = *field = wg_estimate_new ();
  if (!read_object (node, wg_estimate_members, estimate, culprit))
    return FALSE;

  estimate->low_ms = estimate->low_ms > 0 ? MIN (estimate->low_ms, estimate->ms) : estimate->ms;
  estimate->high_ms = MAX (estimate->high_ms, estimate->ms);
  for (guint i = 0; i < estimate->remedies->len; i++) {
    if (g_array_index (estimate->remedies, WgRemedy, i).message == NULL)
      return FALSE;
  }
  return estimate->ms > 0 && estimate->device != NULL;
}

static gboolean
read_value (JsonNode *node, const WgMember *member, void *field, const char **culprit)
{
  switch (member->kind) {
  case WG_MEMBER_TEXT:
    *(char **) field = g_strdup (get_text (node));
    return get_text (node) != NULL;
  case WG_MEMBER_NAME:
    *(const char **) field = g_intern_string (get_text (node));
    return get_text (node) != NULL;
  case WG_MEMBER_FLAG:
  case WG_MEMBER_MARK:
    *(gboolean *) field = holds (node, G_TYPE_BOOLEAN) && json_node_get_boolean (node);
    return holds (node, G_TYPE_BOOLEAN);
  case WG_MEMBER_U32:
  case WG_MEMBER_INDEX:
    return read_u32 (node, field);
  case WG_MEMBER_U64:
  case WG_MEMBER_I64:
    return read_whole (node, member->kind == WG_MEMBER_U64 ? 0 : INT64_MIN, INT64_MAX, field);
  case WG_MEMBER_REAL:
    return read_real (node, field);
  case WG_MEMBER_DIM3:
    return read_dims (node, field);
  case WG_MEMBER_CHOICE:
    return read_choice (node, member->choices, field);
  case WG_MEMBER_OBJECT:
  case WG_MEMBER_SPARSE_OBJECT:
    return read_object (node, member->members, field, culprit);
  case WG_MEMBER_LIST:
  case WG_MEMBER_FINDINGS:
  case WG_MEMBER_SAMPLES:
    return read_list (node, member, *(GArray **) field, culprit);
  case WG_MEMBER_OUTPUT:
    return get_text (node) != NULL && g_string_assign (*(GString **) field, get_text (node)) != NULL;
  case WG_MEMBER_OPTIONS:
    return read_options (node, field);
  case WG_MEMBER_CONSTANTS:
    return read_constants (node, *(GArray **) field);
  case WG_MEMBER_TIMING:
    return read_timing (node, field, culprit);
  case WG_MEMBER_ESTIMATE:
    return read_estimate (node, field, culprit);
  }
  g_assert_not_reached ();
}

static gboolean
blame (const char *name, const char **culprit)
{
  if (*culprit == NULL)
    *culprit = name;
  return FALSE;
}

static gboolean
read_object (JsonNode *node, const WgMember *members, void *fields, const char **culprit)
{
  for (const WgMember *member = members; member->name != NULL; member++) {
    JsonNode *value = get_member (node, member->name);
    if (value != NULL && !JSON_NODE_HOLDS_NULL (value) &&
        !read_value (value, member, (char *) fields + member->offset, culprit))
      return blame (member->name, culprit);
  }
  return holds (node, JSON_TYPE_OBJECT);
}

static gboolean
read_origin (JsonNode *root, JsonNode *launch, WgReport *report, const char **culprit)
{
  const char *engine =
      get_text (get_member (get_member (launch, "engine") != NULL ? launch : root, "engine"));
  JsonNode *device = get_member (get_member (launch, "device") != NULL ? launch : root, "device");
  report->device_name = g_strdup (get_text (get_member (device, "name")));
  report->engine =
      g_strcmp0 (engine, wg_engine_kind_name (WG_ENGINE_GPU)) == 0 ? WG_ENGINE_GPU : WG_ENGINE_SIMULATOR;
  if (g_strcmp0 (engine, wg_engine_kind_name (report->engine)) != 0)
    return blame ("engine", culprit);
  return report->device_name != NULL || blame ("device", culprit);
}

static void
default_to (char **text, const char *fallback)
{
  if (*text == NULL)
    *text = g_strdup (fallback);
}

static void
default_file (WgLocation *location, const WgReport *report)
{
  *location = wg_location_make (location->file != NULL ? location->file : report->file_name, location->line);
}

/* A line that names no file is in the launch's. */
static void
default_files (WgReport *report)
{
  for (guint i = 0; i < report->lines->len; i++)
    default_file (&g_array_index (report->lines, WgLineCounters, i).location, report);
  for (guint i = 0; report->estimate != NULL && i < report->estimate->lines->len; i++)
    default_file (&g_array_index (report->estimate->lines, WgLineCost, i).location, report);
  for (guint i = 0; report->estimate != NULL && i < report->estimate->remedies->len; i++)
    default_file (&g_array_index (report->estimate->remedies, WgRemedy, i).location, report);
  for (guint i = 0; i < report->findings->len; i++) {
    WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    WgLocation *all[] = { finding->locations, finding->locations + 1, &finding->moment.location,
                          &finding->other.location };
    for (size_t j = 0; j < G_N_ELEMENTS (all); j++)
      default_file (all[j], report);
  }
}

static int
compare_errors_first (const void *a, const void *b)
{
  return wg_finding_kind_is_error (((const WgFinding *) b)->kind) -
         wg_finding_kind_is_error (((const WgFinding *) a)->kind);
}

static WgReport *
read_launch (JsonNode *root, JsonNode *launch, const char **culprit)
{
  g_autoptr (WgReport) report = wg_report_new ();
  report->grid = report->block = (WgDim3){ 1, 1, 1 };
  if (!read_origin (root, launch, report, culprit) ||
      !read_object (launch, wg_report_members, report, culprit) || report->kernel == NULL) {
    blame ("kernel", culprit);
    return NULL;
  }

  default_to (&report->name, report->kernel);
  default_to (&report->title, report->name);
  default_to (&report->file_name, report->name);
  default_to (&report->source_sha256, "");
  default_files (report);
  for (guint i = 0; i < report->arrays->len; i++)
    default_to (&g_array_index (report->arrays, WgArrayCounters, i).name, "");
  if (report->options == NULL)
    report->options = g_new0 (char *, 1);
  report->blocks_run = MAX (report->blocks_run, report->blocks_checked);
  g_array_sort (report->findings, compare_errors_first);
  return g_steal_pointer (&report);
}

static JsonNode *
parse_root (const char *json, const char *file_name, GError **error)
{
  g_autoptr (JsonNode) root = wg_json_parse (json, file_name, error);
  if (root == NULL)
    return NULL;

  uint32_t format = 0;
  if (read_u32 (get_member (root, "format"), &format) && format > WG_RESULTS_FORMAT) {
    wg_set_error_at (error, WG_ERROR_FORMAT, file_name, 0,
                     _ ("These results are in format %u, from a newer Warpglass. Update it to open them."),
                     format);
    return NULL;
  }
  if (format == 0 || get_length (get_member (root, "launches")) == 0) {
    wg_set_error_at (
        error, WG_ERROR_FORMAT, file_name, 0,
        _ ("This file holds no results. They come from “warpglass sweep” or “warpglass run --json”."));
    return NULL;
  }
  if (get_length (get_member (root, "launches")) > MAX_LAUNCHES) {
    wg_set_error_at (error, WG_ERROR_LIMIT, file_name, 0,
                     _ ("Results may hold %d launches. Split them into several files."), MAX_LAUNCHES);
    return NULL;
  }
  return g_steal_pointer (&root);
}

GPtrArray *
wg_results_parse (const char *json, const char *file_name, GError **error)
{
  g_autoptr (JsonNode) root = parse_root (json, file_name, error);
  if (root == NULL)
    return NULL;

  JsonNode *launches = get_member (root, "launches");
  g_autoptr (GPtrArray) reports = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_report_unref);
  for (guint i = 0; i < get_length (launches); i++) {
    const char *culprit = NULL;
    WgReport *report = read_launch (root, get_element (launches, i), &culprit);
    if (report == NULL) {
      wg_set_error_at (error, WG_ERROR_FORMAT, file_name, 0,
                       _ ("In launch %u, “%s” is missing or damaged. Mend it, or make the results again."),
                       i + 1, culprit);
      return NULL;
    }
    g_ptr_array_add (reports, report);
  }
  return g_steal_pointer (&reports);
}

GPtrArray *
wg_results_load (GFile *file, GError **error)
{
  g_autofree char *json = wg_text_load (file, MAX_RESULTS_BYTES, error);
  if (json == NULL)
    return NULL;

  g_autofree char *name = wg_file_describe (file);
  return wg_results_parse (json, name, error);
}
