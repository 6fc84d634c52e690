/* Traces a kernel's findings back to what the host code did, and drops those that only echo a mistake. */
#include "gpu/programs/server.h"

#include "gpu/base/error.h"
#include "gpu/programs/buffers.h"

#include <glib/gi18n.h>

#define MAX_COUNTED_ARGUMENTS 8
/* An access this near to 0 went through a null pointer. */
#define NULL_REACH ((uint64_t) 1 << 20)

/* The error that a GPU gives for each mistake that it notices. */
static const struct {
  WgFindingKind kind;
  gboolean is_trap;
  cudaError_t status;
} faults[] = {
  { WG_FINDING_OUT_OF_BOUNDS, FALSE, cudaErrorIllegalAddress },
  { WG_FINDING_MISALIGNED, FALSE, cudaErrorMisalignedAddress },
  { WG_FINDING_ASSERTION, FALSE, cudaErrorAssert },
  { WG_FINDING_ASSERTION, TRUE, cudaErrorLaunchFailure },
  { WG_FINDING_STACK_OVERFLOW, FALSE, cudaErrorIllegalAddress },
  { WG_FINDING_WRONG_ADDRESS_SPACE, FALSE, cudaErrorInvalidAddressSpace },
  { WG_FINDING_DID_NOT_FINISH, FALSE, cudaErrorLaunchTimeout },
};

static gboolean
is_stray (const WgLaunch *launch, const WgFinding *finding)
{
  return finding->kind == WG_FINDING_OUT_OF_BOUNDS &&
         (finding->array == WG_NO_ARRAY || finding->offset < -WG_GPU_PAGE_BYTES ||
          finding->offset > (int64_t) launch->arrays[finding->array].array.bytes + WG_GPU_PAGE_BYTES);
}

static const WgFinding *
get_finding (const WgReport *report, guint index)
{
  return &g_array_index (report->findings, WgFinding, index);
}

cudaError_t
wg_run_find_fault (const WgRun *run)
{
  for (guint i = 0; i < run->report->findings->len; i++) {
    const WgFinding *finding = get_finding (run->report, i);
    if (finding->kind == WG_FINDING_OUT_OF_BOUNDS && !is_stray (run->launch, finding))
      continue;
    for (size_t j = 0; j < G_N_ELEMENTS (faults); j++) {
      if (faults[j].kind == finding->kind && faults[j].is_trap == finding->is_trap)
        return faults[j].status;
    }
  }
  return cudaSuccess;
}

/* Why the kernel had no memory at @address, if the host gave it that pointer; or NULL. */
static char *
explain_pointer (WgServer *self, const WgLaunch *launch, uint64_t address)
{
  WgStrayPointer pointer =
      wg_launch_find_stray_pointer (launch, address, self->memory, self->build->code.dwarf);
  g_autofree char *name = pointer.name;
  uint64_t value = name != NULL ? pointer.value : address;
  const char *kernel = launch->kernel->name;

  const WgFreedMemory *freed = wg_server_find_freed (self, value);
  g_autofree char *call =
      freed == NULL ? NULL : wg_call_site_describe (freed->call, wg_server_get_file_name (self));
  if (freed != NULL)
    return name != NULL
               ? g_strdup_printf (_ ("%s is given a pointer for “%s” that %s has freed"), kernel, name, call)
               : g_strdup_printf (_ ("%s uses memory that %s has freed"), kernel, call);
  if (wg_address_is_device (value))
    return name == NULL
               ? NULL
               : g_strdup_printf (
                     _ ("%s is given a pointer for “%s” that has been freed, or lies outside its allocation"),
                     kernel, name);
  if (!wg_server_is_host_memory (self, value))
    return NULL;

  g_autofree char *variable = wg_server_name_device_variable (self, value);
  if (variable != NULL)
    return g_strdup_printf (
        _ ("%s is given the host’s address of %s, which means nothing on the GPU; name the variable in the kernel, or use cudaGetSymbolAddress"),
        kernel, variable);
  if (name == NULL)
    return g_strdup_printf (
        _ ("%s uses a host address; a kernel needs memory from cudaMalloc or cudaMallocManaged"), kernel);
  if (strstr (name, "__vptr") != NULL)
    return g_strdup_printf (
        _ ("%s calls a virtual function of an object that the host has made; make the object in a kernel, with new"),
        kernel);
  if (strpbrk (name, ".[*") != NULL)
    return g_strdup_printf (
        _ ("%s is given a host pointer in “%s”; what such a pointer leads to needs device memory of its own, and the pointer has to be set to that"),
        kernel, name);
  return g_strdup_printf (
      _ ("%s is given a host pointer for “%s”; a kernel needs memory from cudaMalloc or cudaMallocManaged"),
      kernel, name);
}

/* Returns whether a bad pointer from the host explains any stray access. All else is then its echo. */
static gboolean
explain_pointers (WgServer *self, const WgRun *run, WgReport *report)
{
  gboolean is_explained = FALSE;
  g_autoptr (GHashTable) said = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < run->report->findings->len; i++) {
    const WgFinding *finding = get_finding (run->report, i);
    if (!is_stray (run->launch, finding))
      continue;
    if (wg_server_find_registered (self, (WgRange){ finding->address, finding->address + 1 }) != NULL) {
      wg_set_error_at (
          &self->execution->error, WG_ERROR_UNSUPPORTED, wg_server_get_file_name (self),
          wg_location_get_line_in (run->launch->location, wg_server_get_file_name (self)),
          _ ("Warpglass cannot follow a host pointer to registered memory that a kernel loads from memory. Store the pointer that cudaHostGetDevicePointer gives."));
      return TRUE;
    }
    is_explained |= finding->address < NULL_REACH && wg_server_blame_allocation (self);
    char *message =
        finding->address < NULL_REACH ? NULL : explain_pointer (self, run->launch, finding->address);
    if (message == NULL || !g_hash_table_add (said, message))
      continue;

    /* Each pointer has its own finding, which the line of its use keeps apart from the others. */
    WgFinding cause = wg_finding_make (WG_FINDING_FAILED_CALL,
                                       is_explained ? finding->locations[0] : run->launch->location);
    cause.message = g_strdup (message);
    cause.moment = finding->moment;
    wg_report_add_finding (report, cause);
    is_explained = TRUE;
  }
  return is_explained;
}

/* Whether @number is one of the launch's integer arguments, or the product of two or three. */
static gboolean
is_given (const WgLaunch *launch, uint64_t number)
{
  uint64_t factors[MAX_COUNTED_ARGUMENTS + 1] = { 1 };
  uint32_t n_factors = 1;
  for (guint i = 0; i < launch->kernel->signature->len && n_factors < G_N_ELEMENTS (factors); i++) {
    const WgType *type = launch->kernel->signature->pdata[i];
    if (type->kind != WG_TYPE_NUMBER)
      continue;
    WgElement element = g_array_index (type->fields, WgField, 0).element;
    double value = wg_element_to_double (element, wg_element_read (element, launch->parameters[i].value, 0));
    if (value > 1 && value <= (double) number && value == (double) (uint64_t) value)
      factors[n_factors++] = (uint64_t) value;
  }
  for (uint32_t i = 0; i < n_factors; i++) {
    for (uint32_t j = i; j < n_factors; j++) {
      for (uint32_t k = j; k < n_factors; k++) {
        if ((double) factors[i] * (double) factors[j] * (double) factors[k] == (double) number)
          return TRUE;
      }
    }
  }
  return FALSE;
}

/* Whether the launch seems to work on @count items, having overrun the @n_held that there are. */
static gboolean
works_on (const WgLaunch *launch, const WgFinding *overrun, uint64_t count, uint64_t n_held)
{
  uint64_t n_threads = wg_dim3_volume (launch->grid) * wg_dim3_volume (launch->block);
  return is_given (launch, count) || overrun->count == count - n_held ||
         (count <= n_threads && count + wg_dim3_volume (launch->block) > n_threads &&
          overrun->count > n_held);
}

static char *
explain_overrun (WgServer *self, const WgLaunch *launch, const WgFinding *finding, WgAllocation *allocation)
{
  static const struct {
    const char *text;
    uint64_t bytes;
  } types[] = { { "(float)", 4 }, { "(int)", 4 }, { "(short)", 2 }, { "(char)", 1 } };
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  WgLocation location = details->call.location;
  uint64_t bytes = allocation->bytes;
  if (details->item_bytes <= 1 || location.line == 0 || finding->offset < 0 ||
      !wg_host_source_says (self->source, location, details->call.name))
    return NULL;

  uint64_t n_held = bytes / details->item_bytes;
  g_autofree char *call = wg_call_site_describe (details->call, wg_server_get_file_name (self));
  if (!wg_host_source_counts_bytes (self->source, location))
    return !(bytes % details->item_bytes == 0 && n_held > 1 && is_given (launch, n_held)) &&
                   works_on (launch, finding, bytes, n_held)
               ? g_strdup_printf (
                     _ ("%s counts in bytes and lacks a sizeof, which leaves room for %.0f elements, not %.0f"),
                     call, (double) n_held, (double) bytes)
               : NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (types); i++) {
    if (types[i].bytes < details->item_bytes && works_on (launch, finding, bytes / types[i].bytes, n_held) &&
        wg_host_source_says (self->source, location, types[i].text))
      return g_strdup_printf (_ ("%s takes sizeof%s for elements of %.0f bytes"), call, types[i].text,
                              (double) details->item_bytes);
  }
  return NULL;
}

static char *
explain_unwritten (WgServer *self, const WgFinding *finding, WgAllocation *allocation)
{
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  uint64_t offset = (uint64_t) finding->offset;
  if (details->row_bytes != 0 && offset % details->pitch >= details->row_bytes)
    return g_strdup_printf (
        _ ("the rows of %s are %.0f bytes wide but lie a pitch of %.0f bytes apart, and the kernel does not step by that"),
        details->name, (double) details->row_bytes, (double) details->pitch);
  if (details->output.swapped_axes != NULL) {
    const WgLaunchGroup *writer = self->execution->launches->pdata[details->output.writer];
    g_autofree char *launch = wg_call_site_describe ((WgCallSite){ writer->report->kernel, writer->location },
                                                     wg_server_get_file_name (self));
    return g_strdup_printf (_ ("in the launch of %s, %s"), launch, details->output.swapped_axes);
  }
  return wg_server_describe_short_fill (self, allocation);
}

WgAllocation *
wg_server_find_subject (const WgServer *self, const WgLaunch *launch, const WgFinding *finding)
{
  gboolean has_one = finding->array < launch->n_arrays && launch->arrays[finding->array].address != 0;
  return has_one ? wg_device_memory_find (self->memory, launch->arrays[finding->array].address, 0) : NULL;
}

/* The message for @finding, or NULL if it only echoes a mistake that has been reported. */
static char *
explain_finding (WgServer *self, const WgLaunch *launch, const WgFinding *finding, gboolean *has_cause)
{
  gboolean is_overrun = finding->kind == WG_FINDING_OUT_OF_BOUNDS;
  WgAllocation *allocation = wg_server_find_subject (self, launch, finding);
  if (allocation == NULL || (!is_overrun && finding->kind != WG_FINDING_UNINITIALIZED_READ))
    return g_strdup (finding->message);

  g_autofree char *cause = is_overrun ? explain_overrun (self, launch, finding, allocation)
                                      : explain_unwritten (self, finding, allocation);
  if (wg_allocation_get_details (allocation)->is_spoilt && (cause != NULL || !is_overrun))
    return NULL;
  *has_cause = cause != NULL;
  /* Translators: a cause, and then the finding that it led to. */
  return cause == NULL ? g_strdup (finding->message)
                       : g_strdup_printf (_ ("%s, so %s"), cause, finding->message);
}

gboolean
wg_server_ignores_pitch (const WgServer *self, const WgLaunch *launch, const WgFinding *finding)
{
  WgAllocation *allocation = wg_server_find_subject (self, launch, finding);
  const WgAllocationDetails *details = allocation == NULL ? NULL : wg_allocation_get_details (allocation);
  return details != NULL && details->row_bytes != 0 &&
         (uint64_t) finding->offset % details->pitch >= details->row_bytes &&
         !is_given (launch, details->pitch) &&
         !is_given (launch, details->pitch / MAX (details->item_bytes, 1));
}

char *
wg_server_explain_leftover (WgServer *self, const WgLaunch *launch, const WgFinding *finding)
{
  gboolean has_cause = FALSE;
  return explain_finding (self, launch, finding, &has_cause);
}

WgReport *
wg_server_explain_run (WgServer *self, const WgProgramKernel *kernel, const WgRun *run)
{
  WgReport *report = wg_report_copy (run->report);
  g_array_set_size (report->findings, 0);
  if (explain_pointers (self, run, report))
    return report;
  for (guint i = 0; i < run->report->findings->len; i++) {
    WgFinding finding = *get_finding (run->report, i);
    gboolean has_cause = FALSE;
    if ((kernel->is_library_code && !wg_finding_kind_is_error (finding.kind)) ||
        wg_server_blame_leftover (self, run->launch, &finding))
      continue;
    finding.message = explain_finding (self, run->launch, &finding, &has_cause);
    if (has_cause) {
      WgAllocationDetails *details =
          wg_allocation_get_details (wg_server_find_subject (self, run->launch, &finding));
      details->is_spoilt = TRUE;
      details->is_too_small |= finding.kind == WG_FINDING_OUT_OF_BOUNDS;
    }
    if (finding.message != NULL)
      wg_report_add_finding (report, finding);
  }
  return report;
}

void
wg_server_spoil_outputs (WgServer *self, const WgProgramKernel *kernel, const WgLaunch *launch)
{
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    if (launch->arrays[i].address != 0 &&
        wg_kernel_accesses_find (&kernel->accesses, launch, i) & WG_MAY_STORE)
      wg_allocation_get_details (wg_device_memory_find (self->memory, launch->arrays[i].address, 0))
          ->is_spoilt = TRUE;
  }
}
