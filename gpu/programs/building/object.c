/* Compiles a .cu file, and puts its PTX into the object. Beside the real build, one with -G tells the names
 * of parameters and the shapes of shared arrays, and shows what the optimiser erases. */
#include "gpu/programs/building/object.h"

#include "gpu/base/error.h"
#include "gpu/programs/building/cache.h"
#include "gpu/programs/runtime/protocol.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* A record is this, three numbers, the PTX and the PTX built with -G; each of the three parts ends with a 0.
 */
#define HEADING "warpglass-code-1 "

static char *
name_kept (const WgObjectRecipe *recipe, const char *ending)
{
  g_autofree char *name = g_path_get_basename (recipe->source);
  char *dot = strrchr (name, '.');
  if (dot != NULL)
    *dot = '\0';
  return g_strconcat (recipe->keep_folder, "/", name, ending, NULL);
}

static char *
locate (const WgToolPlace *place, const char *path)
{
  return g_canonicalize_filename (path, place->folder);
}

static char *
read_kept (const WgToolPlace *place, const WgObjectRecipe *recipe, const char *ending, gsize *length)
{
  g_autofree char *name = name_kept (recipe, ending);
  g_autofree char *path = locate (place, name);
  return wg_folder_read ("/", path, length);
}

static gboolean
write_record (const WgToolPlace *place, const WgObjectRecipe *recipe, const char *name, GError **error)
{
  gsize n_bytes = 0;
  g_autofree char *binary = read_kept (place, recipe, ".fatbin", &n_bytes);
  g_autofree char *ptx = read_kept (place, recipe, ".ptx", NULL);
  g_autofree char *debug = read_kept (place, recipe, recipe->is_debug ? ".ptx" : ".debug.ptx", NULL);
  if (ptx == NULL || n_bytes < sizeof (WgFatBinaryHead)) {
    wg_set_error_at (error, WG_ERROR_COMPILE, recipe->source, 0, _ ("nvcc left no PTX for this file."));
    return FALSE;
  }

  g_autoptr (GString) record = g_string_new (NULL);
  g_string_printf (record, HEADING "%" G_GUINT64_FORMAT " %d %u%c%s%c%s", wg_fingerprint (binary),
                   recipe->is_relocatable, recipe->max_registers, 0, ptx, 0, debug != NULL ? debug : "");
  g_autofree char *path = locate (place, name);
  return g_file_set_contents_full (path, record->str, (gssize) record->len + 1, G_FILE_SET_CONTENTS_NONE,
                                   0600, error);
}

static int
add_section (const WgToolPlace *place, const WgObjectRecipe *recipe, GError **error)
{
  g_autofree char *record = name_kept (recipe, WG_CODE_SECTION);
  g_autofree char *option = g_strconcat ("--add-section=" WG_CODE_SECTION "=", record, NULL);
  g_autoptr (GPtrArray) command = wg_words_new ();
  wg_words_add (command, "objcopy", option, "--", recipe->object, NULL);
  int status =
      write_record (place, recipe, record, error) ? wg_tool_run (place, command, "objcopy-log", error) : -1;

  /* Make must not take an object without its code for a finished one. */
  g_autofree char *leftover = locate (place, status == 0 ? record : recipe->object);
  g_unlink (leftover);
  return status;
}

static GPtrArray *
begin_command (const WgObjectRecipe *recipe)
{
  GPtrArray *command = wg_words_new ();
  wg_words_add_all (command, (const char *const *) recipe->command->pdata);
  wg_words_add (command, recipe->is_relocatable ? "-rdc=true" : "-rdc=false", recipe->source, NULL);
  return command;
}

int
wg_object_compile (const WgToolPlace *place, const WgObjectRecipe *recipe, const char *log, GError **error)
{
  g_autoptr (GPtrArray) real = begin_command (recipe);
  wg_words_add_all (real, recipe->own == NULL ? NULL : (const char *const *) recipe->own->pdata);
  wg_words_add (real, "-g", "--keep", "--keep-dir", recipe->keep_folder, "-c", "-o", recipe->object,
                recipe->is_debug ? NULL : "-lineinfo", NULL);
  g_autofree char *debug_name = name_kept (recipe, ".debug.ptx");
  g_autoptr (GPtrArray) debug = begin_command (recipe);
  wg_words_add (debug, "-G", "-w", "-ptx", "-o", debug_name, NULL);

  g_autoptr (GSubprocess) side = recipe->is_debug ? NULL : wg_tool_start (place, debug, NULL, NULL);
  int status = wg_tool_run (place, real, log, error);
  if (side != NULL)
    wg_tool_wait (place, side, NULL);
  if (status == 0 && g_cancellable_set_error_if_cancelled (place->cancellable, error))
    return -1;
  return status == 0 ? add_section (place, recipe, error) : status;
}

/* The text at *@at, which moves past its 0; or NULL if it has none before @end. */
static const char *
take_text (const char **at, const char *end)
{
  const char *text = *at;
  const char *zero = memchr (text, 0, end - text);
  *at = zero != NULL ? zero + 1 : end;
  return zero != NULL ? text : NULL;
}

gboolean
wg_object_read_codes (const char *section, size_t bytes, GArray *codes)
{
  for (const char *at = section, *end = section + bytes; at < end;) {
    const char *heading = take_text (&at, end);
    WgObjectCode code = { .ptx.text = take_text (&at, end) };
    const char *debug = take_text (&at, end);
    if (debug == NULL || !g_str_has_prefix (heading, HEADING))
      return FALSE;

    char *next = NULL;
    code.fingerprint = g_ascii_strtoull (heading + strlen (HEADING), &next, 10);
    code.ptx.is_relocatable = g_ascii_strtoull (next, &next, 10) != 0;
    code.max_registers = (uint32_t) g_ascii_strtoull (next, &next, 10);
    code.ptx.debug_text = debug[0] != '\0' ? debug : NULL;
    g_array_append_val (codes, code);
  }
  return TRUE;
}
