/* Links the objects' PTX, has nvcc assemble it, and parses it. */
#include "gpu/programs/building/device-code.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/compile/log.h"
#include "gpu/engine/sim/code/code.h"
#include "gpu/programs/building/cache.h"
#include "gpu/programs/building/lacking.h"
#include "gpu/programs/building/object.h"

#include <glib/gi18n.h>

#define NO_CODE ".version 8.0\n.target sm_75\n.address_size 64\n"

typedef struct {
  const char *text;
  const char *file_name;
  GPtrArray *command;
  GCancellable *cancellable;
} Assembly;

static gboolean
fill (const char *folder, void *assembly, GError **error)
{
  const Assembly *self = assembly;
  WgToolPlace place = { folder, .cancellable = self->cancellable };
  int status = wg_folder_write (folder, "program.ptx", self->text, error)
                   ? wg_tool_run (&place, self->command, "log", error)
                   : -1;
  if (status == 0) {
    wg_folder_clear (folder, (const char *[]){ "program.cubin", "log", NULL });
  } else if (status > 0) {
    g_autofree char *raw = wg_folder_read (folder, "log", NULL);
    g_autofree char *log = g_utf8_make_valid (raw != NULL ? raw : "", -1);
    g_autoptr (GPtrArray) none = wg_source_files_new ();
    g_autofree char *text = wg_log_translate (log, none);
    wg_set_error_at (error, WG_ERROR_COMPILE, self->file_name, 0, _ ("nvcc could not build the program:\n%s"),
                     text);
  }
  return status == 0;
}

static gboolean
assemble (WgBuild *self, Assembly *assembly, uint32_t max_registers, GError **error)
{
  WgDeviceCode *code = &self->code;
  g_autofree char *target = wg_text_find_match (assembly->text, "\\.target sm_(\\w+)");
  code->architecture =
      MAX (code->architecture, target == NULL ? 0 : (uint32_t) g_ascii_strtoull (target, NULL, 10));
  gboolean is_specific = target != NULL && g_str_has_suffix (target, "a");
  /* Relocatable code may lack the device runtime. It tells each kernel's registers, but cannot be loaded. */
  wg_words_add (assembly->command, "-cubin", "-Xptxas=-v", "-Wno-deprecated-gpu-targets", "program.ptx",
                code->uses_device_runtime ? "-rdc=true" : NULL, NULL);
  g_ptr_array_add (assembly->command, is_specific ? g_strconcat ("-arch=sm_", target, NULL)
                                                  : g_strdup_printf ("-arch=sm_%u", code->architecture));
  if (max_registers != 0)
    g_ptr_array_add (assembly->command, g_strdup_printf ("-maxrregcount=%u", max_registers));
  if (g_regex_match_simple ("^\\.target .*debug", assembly->text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
    wg_words_add (assembly->command, "-G", NULL);

  g_autofree char *words = g_strjoinv (" ", (char **) assembly->command->pdata);
  g_autofree char *key = g_strconcat (self->runtime_folder, words, assembly->text, NULL);
  g_autofree char *folder = wg_cache_name_folder ("programs", key);
  if (!wg_cache_use (folder) && !wg_cache_fill (folder, fill, assembly, error))
    return FALSE;

  gsize n_bytes = 0;
  char *cubin = wg_folder_read (folder, "program.cubin", &n_bytes);
  g_autofree char *log = wg_folder_read (folder, "log", NULL);
  code->cubin = g_bytes_new_take (cubin, n_bytes);
  code->log = g_utf8_make_valid (log != NULL ? log : "", -1);
  if (cubin != NULL && log != NULL)
    return TRUE;
  wg_folder_clear (folder, NULL);
  g_set_error_literal (error, WG_ERROR, WG_ERROR_COMPILE,
                       _ ("The program’s build was incomplete, and has been removed. Run it again."));
  return FALSE;
}

/* With -rdc, a module also holds functions that no kernel calls. */
static gboolean
is_called_by_a_kernel (const WgPtxModule *module, const char *name)
{
  for (guint i = 0; i < module->functions->len; i++) {
    const WgPtxFunction *entry = module->functions->pdata[i];
    g_autoptr (WgReach) reach = entry->is_entry && entry->has_body ? wg_reach_new (module, entry) : NULL;
    for (guint j = 0; reach != NULL && j < reach->functions->len; j++) {
      const WgPtxFunction *function = reach->functions->pdata[j];
      for (uint32_t k = 0; k < function->n_instructions; k++) {
        if (wg_instruction_calls (&function->instructions[k], name))
          return TRUE;
      }
    }
  }
  return FALSE;
}

/* A kernel that calls the runtime runs in the simulator even where there is a GPU. */
static gboolean
check_runtime_calls (const WgPtxModule *module, const char *name, GError **error)
{
  const GPtrArray *functions = module->functions;
  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();

  for (guint i = 0; i < functions->len; i++) {
    const WgPtxFunction *function = functions->pdata[i];
    if (g_str_has_prefix (function->name, WG_DEVICE_RUNTIME_PREFIX) &&
        wg_routine_find_builtin (function->name) == WG_ROUTINE_UNUSED &&
        is_called_by_a_kernel (module, function->name))
      g_ptr_array_add (lacking, (void *) function->name);
  }
  if (lacking->len == 0)
    return TRUE;
  g_autofree char *sentence = wg_describe_lacking_calls (lacking);
  wg_set_error_at (error, WG_ERROR_UNSUPPORTED, name, 0, "%s", sentence);
  return FALSE;
}

gboolean
wg_build_link_device_code (WgBuild *self, const GArray *codes, GPtrArray *sources, const char *nvcc,
                           GCancellable *cancellable, GError **error)
{
  /* Those with no code come last among the fingerprints, so that they need no number. */
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (WgPtxUnit));
  uint32_t max_registers = 0;
  for (guint i = 0; i < codes->len; i++) {
    const WgObjectCode *code = &g_array_index (codes, WgObjectCode, i);
    gboolean has_code = wg_ptx_has_code (code->ptx.text);
    g_autofree char *digits = wg_text_find_match (code->ptx.text, "\\.target sm_(\\d+)");
    uint32_t target = digits == NULL ? 0 : (uint32_t) g_ascii_strtoull (digits, NULL, 10);
    g_array_insert_val (self->targets, units->len, target);
    g_array_insert_val (self->fingerprints, units->len, code->fingerprint);
    g_array_append_vals (units, &code->ptx, has_code ? 1 : 0);
    max_registers = MAX (max_registers, code->max_registers);
  }
  if (units->len == 0)
    g_array_append_vals (units, &(WgPtxUnit){ NO_CODE }, 1);

  g_auto (WgLinkedPtx) linked = { 0 };
  wg_ptx_link ((const WgPtxUnit *) units->data, units->len, &linked);
  self->marked = g_hash_table_ref (linked.marked);
  self->code.uses_device_runtime = strstr (linked.text, WG_DEVICE_RUNTIME_PREFIX) != NULL;
  g_autoptr (GPtrArray) command = wg_words_new ();
  wg_words_add (command, nvcc, NULL);
  Assembly assembly = { linked.text, ((const WgSourceFile *) sources->pdata[0])->name, command, cancellable };
  if (!assemble (self, &assembly, max_registers, error))
    return FALSE;

  WgDeviceCode *code = &self->code;
  code->debug_module =
      linked.debug_text == NULL ? NULL : wg_ptx_module_parse (linked.debug_text, sources, NULL);
  code->dwarf = code->debug_module == NULL ? NULL : wg_dwarf_read (code->debug_module);
  code->module = wg_ptx_module_parse (linked.text, sources, error);
  return code->module != NULL &&
         check_runtime_calls (code->module, ((const WgSourceFile *) sources->pdata[0])->name, error);
}
