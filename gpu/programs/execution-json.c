/* An execution in the results format: a launch for each group, and then what only a program has. */
#include "gpu/programs/execution.h"

#include "gpu/base/json.h"
#include "gpu/formats/results.h"

static void
add_copy (WgReport *report, WgFinding finding)
{
  finding.message = g_strdup (finding.message);
  wg_report_add_finding (report, finding);
}

/* A cause comes first, and the host's advice before any about speed. */
static WgReport *
add_host_findings (const WgExecution *self, const WgReport *launch)
{
  WgReport *report = wg_report_copy (launch);
  g_array_set_size (report->findings, 0);
  for (guint i = 0; i < self->host->findings->len; i++) {
    WgFinding finding = g_array_index (self->host->findings, WgFinding, i);
    if (i < self->n_early_errors || !wg_finding_kind_is_error (finding.kind))
      add_copy (report, finding);
  }
  wg_report_add_findings (report, launch);
  wg_report_add_findings (report, self->host);
  return report;
}

/* Readers look for findings in launches, so the host's go with the last; "main" stands in if there is none.
 */
static GPtrArray *
list_reports (const WgExecution *self)
{
  GPtrArray *reports = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_report_unref);
  for (guint i = 0; i < self->launches->len; i++) {
    WgReport *report = ((const WgLaunchGroup *) self->launches->pdata[i])->report;
    g_ptr_array_add (reports,
                     i + 1 < self->launches->len ? wg_report_ref (report) : add_host_findings (self, report));
  }
  if (reports->len == 0)
    g_ptr_array_add (reports, wg_report_ref (self->host));
  return reports;
}

/* A launch's own "file" is the program's, so the file of its line is named only where that is another. */
static void
set_location (JsonObject *object, WgLocation location, const WgExecution *execution)
{
  json_object_set_int_member (object, "line", location.line);
  if (location.line != 0 && !g_str_equal (location.file, execution->host->file_name))
    json_object_set_string_member (object, "line_file", location.file);
}

static JsonObject *
make_span (WgSpan span)
{
  JsonObject *object = json_object_new ();
  json_object_set_double_member (object, "start_ms", span.start_ms);
  json_object_set_double_member (object, "end_ms", span.end_ms);
  return object;
}

static void
set_placement (JsonObject *object, const WgCallPlacement *placement)
{
  static const char *const tasks[] = {
    [WG_TASK_KERNEL] = "kernel",           [WG_TASK_UPLOAD] = "upload", [WG_TASK_DOWNLOAD] = "download",
    [WG_TASK_DEVICE_COPY] = "device-copy", [WG_TASK_MEMSET] = "memset", [WG_TASK_EVENT] = "event",
  };
  static const char *const sources[] = {
    [WG_TIME_UNKNOWN] = "unknown", [WG_TIME_ESTIMATED] = "estimated", [WG_TIME_MEASURED] = "measured"
  };
  json_object_set_int_member (object, "stream", placement->stream);
  json_object_set_object_member (object, "host", make_span (placement->host));
  if (placement->task == WG_TASK_NONE)
    return;

  JsonObject *gpu = make_span (placement->gpu);
  json_object_set_string_member (gpu, "task", tasks[placement->task]);
  if (placement->task != WG_TASK_EVENT)
    json_object_set_string_member (gpu, "length", sources[placement->source]);
  if (placement->task == WG_TASK_UPLOAD || placement->task == WG_TASK_DOWNLOAD)
    json_object_set_boolean_member (gpu, "pageable", placement->is_pageable);
  json_object_set_object_member (object, "gpu", gpu);
}

static JsonArray *
list_calls (const WgExecution *self)
{
  JsonArray *calls = json_array_new ();
  for (guint i = 0; i < self->calls->len; i++) {
    const WgRuntimeCall *call = &g_array_index (self->calls, WgRuntimeCall, i);
    JsonObject *object = json_object_new ();
    json_object_set_string_member (object, "name", call->name);
    set_location (object, call->location, self);
    if (call->launch != WG_NO_LAUNCH)
      json_object_set_int_member (object, "launch", call->launch);
    if (call->bytes != 0)
      json_object_set_int_member (object, "bytes", (int64_t) MIN (call->bytes, INT64_MAX));
    if (call->failure != NULL)
      json_object_set_string_member (object, "error", call->failure);
    set_placement (object, &call->placement);
    json_array_add_object_element (calls, object);
  }
  return calls;
}

static JsonObject *
list_shapes (const WgLaunch *launch)
{
  JsonObject *shapes = json_object_new ();
  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    const WgArray *array = &launch->arrays[i].array;
    JsonArray *sizes = json_array_new ();
    for (uint32_t axis = 3 - array->rank; axis < 3; axis++)
      json_array_add_int_element (sizes, (int64_t) array->shape[axis]);
    json_object_set_array_member (shapes, array->name, sizes);
  }
  return shapes;
}

char *
wg_execution_to_json (const WgExecution *self)
{
  g_autoptr (GPtrArray) reports = list_reports (self);
  g_autofree char *results = wg_results_to_json (reports);
  g_autoptr (JsonNode) root = json_from_string (results, NULL);
  JsonObject *object = json_node_get_object (root);
  JsonArray *launches = json_object_get_array_member (object, "launches");
  if (self->launches->len == 0 && self->host->findings->len == 0)
    json_array_remove_element (launches, 0);

  for (guint i = 0; i < self->launches->len; i++) {
    const WgLaunchGroup *group = self->launches->pdata[i];
    JsonObject *launch = json_array_get_object_element (launches, i);
    set_location (launch, group->location, self);
    json_object_set_int_member (launch, "count", (int64_t) group->count);
    if (group->launch != NULL)
      json_object_set_object_member (launch, "shapes", list_shapes (group->launch));
  }
  json_object_set_int_member (object, "exit_status", self->status);
  json_object_set_array_member (object, "calls", list_calls (self));
  return wg_json_format (root);
}
