/* Compiles an experiment, and keeps the latest kernels. */
#include "gpu/compile/kernel.h"

#include "gpu/base/error.h"
#include "gpu/base/pack.h"
#include "gpu/compile/built.h"
#include "gpu/compile/dwarf-types.h"
#include "gpu/compile/entry.h"
#include "gpu/compile/log.h"
#include "gpu/compile/nvrtc.h"
#include "gpu/compile/symbol.h"
#include "gpu/compile/unit.h"
#include "gpu/compile/unshare.h"

#include <glib/gi18n.h>

#define MAX_KEPT_KERNELS 48
#define LONGEST_TEMPLATE_ARGUMENTS 80

/* Only a compilation with -G tells the shapes of arrays and the members of structs. */
typedef struct {
  WgNvrtcRequest request;
  GThread *thread; /* if it was started beside the main compilation */
} SideCompile;

static GMutex kept_lock;
static GQueue kept_kernels = G_QUEUE_INIT; /* the most recently used first */

static WgKernel *
find_kept (const char *hash)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kept_lock);
  for (GList *link = kept_kernels.head; link != NULL; link = link->next) {
    WgKernel *kernel = link->data;
    if (g_str_equal (kernel->hash, hash)) {
      g_queue_unlink (&kept_kernels, link);
      g_queue_push_head_link (&kept_kernels, link);
      return wg_kernel_ref (kernel);
    }
  }
  return NULL;
}

static void
keep (WgKernel *kernel)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kept_lock);
  g_queue_push_head (&kept_kernels, wg_kernel_ref (kernel));
  if (kept_kernels.length > MAX_KEPT_KERNELS)
    wg_kernel_unref (g_queue_pop_tail (&kept_kernels));
}

static gboolean
asks_for_debug (const WgExperiment *experiment)
{
  return g_strv_contains ((const char *const *) experiment->options, "-G");
}

static char *
spell_for_nvrtc (const char *option)
{
  /* NVRTC has no such option, but a pragma before every loop does the same, and overrides the loop's own. */
  if (g_str_has_prefix (option, "-unroll="))
    return g_strdup_printf ("-Dfor=_Pragma(\"unroll %s\") for", option + strlen ("-unroll="));
  return g_strconcat (g_str_has_prefix (option, "-dlcm=") ? "--ptxas-options=" : "", option, NULL);
}

static GStrv
list_options (const WgExperiment *experiment, const WgUnit *unit, gboolean is_debug)
{
  g_autoptr (GStrvBuilder) options = g_strv_builder_new ();
  g_strv_builder_add_many (options, "--pre-include=" WG_UNIT_PRELUDE, "--device-int128",
                           is_debug ? "-G" : "-lineinfo", NULL);
  /* The constexpr functions are all that is left of such a kernel's host code. */
  if (experiment->settings.header_file != NULL && !unit->calls_host_function)
    g_strv_builder_add (options, "--device-as-default-execution-space");
  for (char **option = experiment->options; *option != NULL; option++) {
    g_autofree char *passed = spell_for_nvrtc (*option);
    if (!g_str_equal (passed, "-G"))
      g_strv_builder_add (options, passed);
  }
  return g_strv_builder_end (options);
}

static void
add_unshared_header (void *name, void *text, void *headers)
{
  g_hash_table_insert (headers, name, wg_unshare (text));
}

static void *
compile_for_dwarf (void *original)
{
  WgNvrtcRequest request = *(WgNvrtcRequest *) original;
  g_autofree char *source = wg_unshare (request.source);
  g_autoptr (GHashTable) headers = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_hash_table_foreach (request.headers, add_unshared_header, headers);
  request.source = source;
  request.headers = headers;

  g_autoptr (WgNvrtcOutput) output = wg_nvrtc_compile (&request, NULL);
  g_autoptr (WgPtxModule) module = output == NULL ? NULL : wg_ptx_module_parse (output->ptx, NULL, NULL);
  return module == NULL ? NULL : wg_dwarf_read (module);
}

/* NULL if the side compilation failed, which only costs the shapes. */
static WgDwarf *
finish_side_compile (SideCompile *side)
{
  return side->thread != NULL ? g_thread_join (g_steal_pointer (&side->thread))
                              : compile_for_dwarf (&side->request);
}

static void
clear_side_compile (SideCompile *side)
{
  WgDwarf *unused = side->thread == NULL ? NULL : finish_side_compile (side);
  g_clear_pointer (&unused, wg_dwarf_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SideCompile, clear_side_compile)

static gboolean
needs_dwarf (const WgKernel *self, gboolean has_structs)
{
  for (guint i = 0; i < self->variables->len; i++) {
    if (!g_array_index (self->variables, WgVariable, i).is_internal)
      return TRUE;
  }
  for (guint i = 0; i < self->signature->len; i++) {
    const WgType *type = g_ptr_array_index (self->signature, i);
    if (type->kind == WG_TYPE_UNKNOWN || (has_structs && type->kind == WG_TYPE_POINTER))
      return TRUE;
  }
  return FALSE;
}

static void
apply_dwarf (WgKernel *self, const WgDwarf *dwarf)
{
  wg_variables_shape (self->variables, dwarf);
  const WgDwarfEntry *function = wg_dwarf_find (dwarf, self->entry->name);
  g_autoptr (GPtrArray) described = function == NULL ? NULL : wg_dwarf_read_parameters (function);
  if (described == NULL || described->len != self->signature->len)
    return;

  for (guint i = 0; i < described->len; i++) {
    WgType *type = g_ptr_array_index (self->signature, i);
    if (type->kind == WG_TYPE_UNKNOWN) {
      self->signature->pdata[i] = described->pdata[i];
      described->pdata[i] = type;
    } else {
      type->pointee = g_steal_pointer (&((WgType *) described->pdata[i])->pointee);
    }
  }
}

static void
describe_entry (WgKernel *self)
{
  self->name = wg_symbol_format_kernel (self->entry->name);
  self->file_name = ((const WgSourceFile *) self->module->sources->pdata[0])->name;
  self->reach = wg_reach_new (self->module, self->entry);
  self->variables = wg_variables_list (self->reach->variables);
  self->signature = wg_symbol_read_parameters (self->entry->name);
  if (self->signature->len != self->entry->n_parameters)
    g_ptr_array_set_size (self->signature, 0);
  while (self->signature->len < self->entry->n_parameters)
    g_ptr_array_add (self->signature, wg_type_new (NULL));
}

static gboolean
build (WgKernel *self, const WgExperiment *experiment, const WgUnit *unit, const WgNvrtcRequest *request,
       GError **error)
{
  GPtrArray *sources = unit->sources;
  g_auto (GStrv) debug_options = list_options (experiment, unit, TRUE);
  g_auto (SideCompile) side = { .request = *request };
  side.request.options = (const char *const *) debug_options;
  side.request.ptx_only = TRUE;
  gboolean has_structs =
      g_regex_match_simple ("\\b(struct|class|union)\\b|#include \"", request->source, 0, 0);
  if (has_structs || strstr (request->source, "__shared__") != NULL ||
      strstr (request->source, "__constant__") != NULL)
    side.thread = g_thread_new ("side-compile", compile_for_dwarf, &side.request);

  g_autoptr (GError) failure = NULL;
  g_autoptr (WgNvrtcOutput) output = wg_nvrtc_compile (request, &failure);
  if (output == NULL) {
    wg_log_set_error (failure->message, sources, experiment, unit->instance, error);
    return FALSE;
  }
  self->cubin = g_bytes_ref (output->cubin);
  self->warnings = wg_log_translate (output->log, sources);
  self->module = wg_ptx_module_parse (output->ptx, sources, error);
  if (self->module == NULL)
    return FALSE;

  self->entry = wg_ptx_module_find_function (self->module, output->lowered_name);
  if (self->entry == NULL || !self->entry->is_entry)
    self->entry = wg_entry_choose (self->module, experiment, error);
  if (self->entry == NULL)
    return FALSE;
  wg_log_read_resources (output->log, self);
  describe_entry (self);
  wg_log_read_stack_frames (output->log, self);
  g_autoptr (WgDwarf) dwarf = needs_dwarf (self, has_structs) ? finish_side_compile (&side) : NULL;
  if (dwarf != NULL)
    apply_dwarf (self, dwarf);
  return TRUE;
}

static char *
hash_kernel (const WgExperiment *experiment, const WgNvrtcRequest *request)
{
  const WgReference *reference = experiment->reference;
  g_autofree char *request_hash = wg_nvrtc_request_hash (request);
  g_autofree char *all = g_strdup_printf (
      "%s\n%s\n%s\n%s\n%s\n%u", request_hash, experiment->file_name, experiment->source_sha256,
      experiment->kernel == NULL ? "" : experiment->kernel,
      reference != NULL && reference->is_own ? reference->settings.kernel : "", experiment->n_arguments);
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
}

static WgNvrtcRequest
make_request (const WgExperiment *experiment, const WgUnit *unit, GStrv options, uint32_t architecture)
{
  return (WgNvrtcRequest){
    .name = ((const WgSourceFile *) unit->sources->pdata[0])->compiler_path,
    .source = unit->text,
    .options = (const char *const *) options,
    .architecture = architecture,
    .headers = unit->headers,
    .name_expression = unit->instance,
    .is_confined = wg_file_is_internal (experiment->file) || wg_file_is_packed (experiment->file),
  };
}

WgKernel *
wg_kernel_compile (const WgExperiment *experiment, const WgDevice *device, GError **error)
{
  g_autoptr (WgUnit) unit = wg_unit_prepare (experiment, error);
  if (unit == NULL)
    return NULL;

  g_auto (GStrv) options = list_options (experiment, unit, asks_for_debug (experiment));
  WgNvrtcRequest request =
      make_request (experiment, unit, options, wg_nvrtc_nearest_architecture (device->compute_capability));
  g_autofree char *hash = hash_kernel (experiment, &request);
  g_autoptr (WgKernel) self = find_kept (hash);
  if (self != NULL)
    return g_steal_pointer (&self);

  self = g_atomic_rc_box_new0 (WgKernel);
  self->hash = g_steal_pointer (&hash);
  self->architecture = request.architecture;
  self->is_debug = asks_for_debug (experiment);
  if (!build (self, experiment, unit, &request, error))
    return NULL;
  keep (self);
  return g_steal_pointer (&self);
}

/* NVRTC describes no shared arrays, but the side compilation has done so for @optimised. */
static void
borrow_shapes (WgKernel *self, const WgKernel *optimised)
{
  for (guint i = 0; i < self->variables->len; i++) {
    WgVariable *variable = &g_array_index (self->variables, WgVariable, i);
    for (guint j = 0; j < optimised->variables->len && variable->layout == NULL; j++) {
      const WgVariable *other = &g_array_index (optimised->variables, WgVariable, j);
      if (other->layout != NULL && g_str_equal (other->variable->name, variable->variable->name))
        variable->layout = wg_type_layout_ref (other->layout);
    }
  }
}

static WgKernel *
new_unoptimised (const WgKernel *optimised, WgPtxModule *module, const WgDwarf *dwarf)
{
  const WgPtxFunction *entry =
      module == NULL ? NULL : wg_ptx_module_find_function (module, optimised->entry->name);
  if (entry == NULL || entry->n_parameters != optimised->entry->n_parameters)
    return NULL;

  WgKernel *self = g_atomic_rc_box_new0 (WgKernel);
  *self = (WgKernel){ .module = wg_ptx_module_ref (module),
                      entry,
                      .architecture = optimised->architecture,
                      .is_debug = TRUE,
                      .static_shared_bytes = optimised->static_shared_bytes };
  describe_entry (self);
  self->file_name = optimised->file_name;
  apply_dwarf (self, dwarf);
  borrow_shapes (self, optimised);
  self->locals = wg_variables_list_locals (module, dwarf);
  return self;
}

static WgKernel *
compile_unoptimised (const WgKernel *self, const WgExperiment *experiment)
{
  g_autoptr (WgUnit) unit = wg_unit_prepare (experiment, NULL);
  if (unit == NULL)
    return NULL;

  g_auto (GStrv) options = list_options (experiment, unit, TRUE);
  WgNvrtcRequest request = make_request (experiment, unit, options, self->architecture);
  request.ptx_only = TRUE;
  g_autoptr (WgNvrtcOutput) output = wg_nvrtc_compile (&request, NULL);
  g_autoptr (WgPtxModule) module =
      output == NULL ? NULL : wg_ptx_module_parse (output->ptx, self->module->sources, NULL);
  g_autoptr (WgDwarf) dwarf = module == NULL ? NULL : wg_dwarf_read (module);
  return new_unoptimised (self, module, dwarf);
}

WgKernel *
wg_kernel_get_unoptimised (WgKernel *self, const WgExperiment *experiment)
{
  if (self->hash == NULL || g_atomic_pointer_get (&self->unoptimised) != NULL)
    return self->unoptimised;

  WgKernel *made = compile_unoptimised (self, experiment);
  if (made != NULL && !g_atomic_pointer_compare_and_exchange (&self->unoptimised, NULL, made))
    wg_kernel_unref (made);
  return g_atomic_pointer_get (&self->unoptimised);
}

/* A kernel that lies in a header belongs to the main file. */
static const char *
find_own_file (const WgKernel *self)
{
  WgLocation first = self->entry->n_instructions > 0 ? self->entry->instructions[0].location : WG_NOWHERE;
  while (first.inlined_at != NULL)
    first = *first.inlined_at;
  gboolean is_main_cuda = g_str_has_suffix (self->file_name, ".cu");
  return first.line != 0 && (!is_main_cuda || g_str_has_suffix (first.file, ".cu")) ? first.file
                                                                                    : self->file_name;
}

WgKernel *
wg_kernel_new_built (const WgDeviceCode *code, const char *symbol)
{
  const WgPtxFunction *entry = wg_ptx_module_find_function (code->module, symbol);
  if (entry == NULL || !entry->is_entry)
    return NULL;

  g_autoptr (WgKernel) self = g_atomic_rc_box_new0 (WgKernel);
  self->module = wg_ptx_module_ref (code->module);
  self->entry = entry;
  self->architecture = code->architecture;
  self->cubin = code->uses_device_runtime ? NULL : g_bytes_ref (code->cubin);
  self->warnings = g_strdup ("");
  wg_log_read_resources (code->log, self);
  describe_entry (self);
  self->file_name = find_own_file (self);
  /* The arguments of a library's templates can fill a page. */
  char *arguments = strchr (self->name, '<');
  if (arguments != NULL && strlen (arguments) > LONGEST_TEMPLATE_ARGUMENTS)
    g_strlcpy (arguments, "<…>", LONGEST_TEMPLATE_ARGUMENTS);
  if (code->dwarf != NULL)
    apply_dwarf (self, code->dwarf);
  wg_log_read_stack_frames (code->log, self);
  self->unoptimised = new_unoptimised (self, code->debug_module, code->dwarf);
  return g_steal_pointer (&self);
}

GArray *
wg_kernel_list_callers (const WgKernel *self, WgLocation location)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  for (guint i = 0; location.line != 0 && location.file != self->file_name && i < self->reach->functions->len;
       i++) {
    const WgPtxFunction *function = self->reach->functions->pdata[i];
    for (const WgPtxInstruction *next = function->instructions;
         next < function->instructions + function->n_instructions; next++) {
      uint32_t line = wg_location_equal (next->location, location)
                          ? wg_location_get_line_in (next->location, self->file_name)
                          : 0;
      guint at = 0;
      while (at < lines->len && g_array_index (lines, uint32_t, at) < line)
        at++;
      if (line != 0 && (at == lines->len || g_array_index (lines, uint32_t, at) != line))
        g_array_insert_val (lines, at, line);
    }
  }
  return lines;
}

gboolean
wg_kernel_has_own_lines (const WgKernel *self)
{
  /* With -G, what the user gave a library is not inlined into its kernel. */
  const WgPtxFunction *entry =
      self->hash == NULL && self->unoptimised != NULL ? self->unoptimised->entry : self->entry;
  return self->hash != NULL || (entry->n_instructions > 0 && entry->instructions[0].location.line != 0);
}

static void
clear_kernel (void *kernel)
{
  WgKernel *self = kernel;
  g_free (self->name);
  g_free (self->warnings);
  g_clear_pointer (&self->reach, wg_reach_free);
  g_free (self->hash);
  g_clear_pointer (&self->signature, g_ptr_array_unref);
  g_clear_pointer (&self->variables, g_array_unref);
  g_clear_pointer (&self->stack_frames, g_array_unref);
  g_clear_pointer (&self->unoptimised, wg_kernel_unref);
  g_clear_pointer (&self->locals, g_array_unref);
  g_clear_pointer (&self->cubin, g_bytes_unref);
  g_clear_pointer (&self->module, wg_ptx_module_unref);
}

WgKernel *
wg_kernel_ref (WgKernel *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_kernel_unref (WgKernel *self)
{
  g_atomic_rc_box_release_full (self, clear_kernel);
}
