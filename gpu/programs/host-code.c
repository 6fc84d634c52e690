/* Looks addresses up in the symbols and debugging information of a process, through elfutils. */
#include "gpu/programs/host-code.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

struct WgHostCode {
  GPid process;
  const GPtrArray *sources;
  Dwfl *modules;
  GHashTable *lines;  /* from an address to its interned location */
  GHashTable *scopes; /* from an address to the Dwarf_Die of its function and of each block around it */
};

/* The user's code carries its own information. The usual search would ask servers for the system's. */
static int
find_no_more_information (Dwfl_Module *module G_GNUC_UNUSED, void **data G_GNUC_UNUSED,
                          const char *name G_GNUC_UNUSED, Dwarf_Addr base G_GNUC_UNUSED,
                          const char *file G_GNUC_UNUSED, const char *link G_GNUC_UNUSED,
                          GElf_Word checksum G_GNUC_UNUSED, char **found G_GNUC_UNUSED)
{
  return -1;
}

WgHostCode *
wg_host_code_new (GPid process, const GPtrArray *sources)
{
  WgHostCode *self = g_new (WgHostCode, 1);
  *self = (WgHostCode){ process, sources, NULL, g_hash_table_new (NULL, NULL),
                        g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref) };
  return self;
}

void
wg_host_code_free (WgHostCode *self)
{
  dwfl_end (self->modules);
  g_hash_table_unref (self->lines);
  g_hash_table_unref (self->scopes);
  g_free (self);
}

/* By the time of its first call, the program's libraries have been loaded. */
static Dwfl *
get_modules (WgHostCode *self)
{
  static const Dwfl_Callbacks callbacks = { dwfl_linux_proc_find_elf, find_no_more_information };
  if (self->modules == NULL) {
    self->modules = dwfl_begin (&callbacks);
    dwfl_linux_proc_report (self->modules, self->process);
    dwfl_report_end (self->modules, NULL, NULL);
  }
  return self->modules;
}

/* Adds what holds @code inside @parent, outermost first. A lambda's body is described inside the function
 * that it was written in, and is found only by a @thorough search. */
static gboolean
descend (Dwarf_Die *parent, Dwarf_Addr code, gboolean thorough, GArray *scopes)
{
  Dwarf_Die child;
  for (int status = dwarf_child (parent, &child); status == 0; status = dwarf_siblingof (&child, &child)) {
    if (dwarf_haspc (&child, code) == 1) {
      g_array_append_val (scopes, child);
      descend (&child, code, FALSE, scopes);
      return TRUE;
    }
    if (thorough && descend (&child, code, TRUE, scopes))
      return TRUE;
  }
  return FALSE;
}

static GArray *
list_scopes (WgHostCode *self, uint64_t address, gboolean thorough)
{
  GArray *scopes = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die));
  Dwarf_Addr bias = 0;
  Dwarf_Die *unit = dwfl_addrdie (get_modules (self), address, &bias);
  if (unit != NULL && !descend (unit, address - bias, FALSE, scopes) && thorough)
    descend (unit, address - bias, TRUE, scopes);
  return scopes;
}

static WgLocation
locate (const WgHostCode *self, const char *folder, const char *file, uint64_t line)
{
  g_autofree char *path =
      file == NULL
          ? NULL
          : g_canonicalize_filename (file, folder != NULL && g_path_is_absolute (folder) ? folder : "/");
  const WgSourceFile *source = path == NULL ? NULL : wg_source_files_identify (self->sources, path, NULL);
  return source == NULL ? WG_NOWHERE : wg_location_make (source->name, (uint32_t) line);
}

/* Where the function of an inlined @scope was called. */
static WgLocation
locate_call (const WgHostCode *self, const char *folder, Dwarf_Die *scope)
{
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0;
  Dwarf_Word line = 0;
  Dwarf_Die unit;
  Dwarf_Files *files = NULL;
  if (dwarf_formudata (dwarf_attr (scope, DW_AT_call_file, &attribute), &file) != 0 ||
      dwarf_formudata (dwarf_attr (scope, DW_AT_call_line, &attribute), &line) != 0 ||
      dwarf_getsrcfiles (dwarf_diecu (scope, &unit, NULL, NULL), &files, NULL) != 0)
    return WG_NOWHERE;
  return locate (self, folder, dwarf_filesrc (files, file, NULL, NULL), line);
}

static WgLocation
look_up (WgHostCode *self, uint64_t address)
{
  Dwfl_Line *row = dwfl_getsrc (get_modules (self), address);
  if (row == NULL)
    return WG_NOWHERE;
  int line = 0;
  const char *folder = dwfl_line_comp_dir (row);
  const char *file = dwfl_lineinfo (row, NULL, &line, NULL, NULL, NULL);
  WgLocation found = locate (self, folder, file, (uint64_t) line);
  if (found.line != 0)
    return found;

  g_autoptr (GArray) scopes = list_scopes (self, address, FALSE);
  for (guint i = scopes->len; i-- > 0 && found.line == 0;)
    found = locate_call (self, folder, &g_array_index (scopes, Dwarf_Die, i));
  return found;
}

WgLocation
wg_host_code_find_line (WgHostCode *self, const uint64_t *frames, uint32_t n_frames)
{
  for (uint32_t i = 0; i < n_frames && frames[i] != 0; i++) {
    /* A return address may belong to the line after its call. */
    void *key = GSIZE_TO_POINTER (frames[i]);
    if (!g_hash_table_contains (self->lines, key))
      g_hash_table_insert (self->lines, key, (void *) wg_location_intern (look_up (self, frames[i] - 1)));
    const WgLocation *location = g_hash_table_lookup (self->lines, key);
    if (location->line != 0)
      return *location;
  }
  return WG_NOWHERE;
}

/* The only operation of a location, or NULL. */
static const Dwarf_Op *
get_operation (Dwarf_Die *entry, unsigned name)
{
  Dwarf_Attribute attribute;
  Dwarf_Op *operations = NULL;
  size_t count = 0;
  return dwarf_getlocation (dwarf_attr (entry, name, &attribute), &operations, &count) == 0 && count == 1
             ? operations
             : NULL;
}

/* Variables of different scopes may share their bytes, so the one that reaches farthest is taken. */
static void
consider_local (Dwarf_Die *variable, const WgHostPlace *place, WgHostObject *object)
{
  const Dwarf_Op *location = get_operation (variable, DW_AT_location);
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  Dwarf_Word bytes = 0;
  if (location == NULL || location->atom != DW_OP_fbreg ||
      dwarf_formref_die (dwarf_attr_integrate (variable, DW_AT_type, &attribute), &type) == NULL ||
      dwarf_aggregate_size (&type, &bytes) != 0)
    return;
  uint64_t start = place->frame_base + location->number;
  const char *name = dwarf_diename (variable);
  if (place->address - start < bytes && start + bytes > object->start + object->bytes)
    *object = (WgHostObject){ start, bytes, name != NULL ? name : "" };
}

static gboolean
find_local (WgHostCode *self, const WgHostPlace *place, WgHostObject *object)
{
  void *key = GSIZE_TO_POINTER (place->frame_code);
  if (!g_hash_table_contains (self->scopes, key))
    g_hash_table_insert (self->scopes, key, list_scopes (self, place->frame_code, TRUE));
  const GArray *scopes = g_hash_table_lookup (self->scopes, key);
  const Dwarf_Op *base =
      scopes->len == 0 ? NULL : get_operation ((Dwarf_Die *) scopes->data, DW_AT_frame_base);

  *object = (WgHostObject){ 0 };
  for (guint i = 0; base != NULL && base->atom == DW_OP_call_frame_cfa && i < scopes->len; i++) {
    Dwarf_Die child;
    for (int status = dwarf_child (&g_array_index (scopes, Dwarf_Die, i), &child); status == 0;
         status = dwarf_siblingof (&child, &child))
      consider_local (&child, place, object);
  }
  return object->bytes > 0;
}

typedef struct {
  uint64_t address;
  Dwfl_Module *module; /* the last that starts before it, since zeroed variables lie past a module's file */
  uint64_t start;
} ModuleSearch;

static int
consider_module (Dwfl_Module *module, void **data G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                 Dwarf_Addr start, void *module_search)
{
  ModuleSearch *search = module_search;
  if (start <= search->address && start >= search->start)
    *search = (ModuleSearch){ search->address, module, start };
  return DWARF_CB_OK;
}

static gboolean
find_static (WgHostCode *self, uint64_t address, WgHostObject *object)
{
  ModuleSearch search = { address };
  dwfl_getmodules (get_modules (self), consider_module, &search, 0);
  GElf_Off offset = 0;
  GElf_Sym symbol = { 0 };
  const char *name = search.module == NULL
                         ? NULL
                         : dwfl_module_addrinfo (search.module, address, &offset, &symbol, NULL, NULL, NULL);
  *object = (WgHostObject){ address - offset, symbol.st_size, name };
  return name != NULL && GELF_ST_TYPE (symbol.st_info) == STT_OBJECT && offset < symbol.st_size;
}

gboolean
wg_host_code_find_object (WgHostCode *self, const WgHostPlace *place, WgHostObject *object)
{
  if (place->block_start != 0)
    *object = (WgHostObject){ place->block_start, place->block_bytes };
  else if (place->frame_base == 0)
    return find_static (self, place->address, object);
  else if (!find_local (self, place, object))
    *object = (WgHostObject){ place->address, place->frame_base - place->address, "" };
  return TRUE;
}
