/* Reads ELF files and their debugging information, through elfutils. */
#include "gpu/programs/building/binary.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

struct WgBinary {
  int fd;
  Elf *elf;
};

WgBinary *
wg_binary_open (const char *path)
{
  elf_version (EV_CURRENT);
  g_autoptr (WgBinary) self = g_new0 (WgBinary, 1);
  self->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  self->elf = self->fd < 0 ? NULL : elf_begin (self->fd, ELF_C_READ_MMAP, NULL);
  GElf_Ehdr header;
  return gelf_getehdr (self->elf, &header) != NULL && (header.e_type == ET_EXEC || header.e_type == ET_DYN)
             ? g_steal_pointer (&self)
             : NULL;
}

void
wg_binary_free (WgBinary *self)
{
  elf_end (self->elf);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

static Elf_Data *
find_data (const WgBinary *self, const char *name, GElf_Shdr *header)
{
  size_t names = 0;
  elf_getshdrstrndx (self->elf, &names);
  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;) {
    if (gelf_getshdr (section, header) != NULL &&
        g_strcmp0 (elf_strptr (self->elf, names, header->sh_name), name) == 0)
      return elf_getdata (section, NULL);
  }
  return NULL;
}

const char *
wg_binary_find_section (const WgBinary *self, const char *name, size_t *bytes)
{
  const Elf_Data *data = find_data (self, name, &(GElf_Shdr){ 0 });
  *bytes = data != NULL && data->d_buf != NULL ? data->d_size : 0;
  return data != NULL ? data->d_buf : NULL;
}

void
wg_binary_list_symbols (const WgBinary *self, GHashTable *offered, GHashTable *needed)
{
  GElf_Shdr header = { 0 };
  Elf_Data *table = find_data (self, ".dynsym", &header);
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym (table, i, &symbol) != NULL; i++) {
    const char *name = elf_strptr (self->elf, header.sh_link, symbol.st_name);
    if (name != NULL && (symbol.st_shndx != SHN_UNDEF || GELF_ST_BIND (symbol.st_info) != STB_WEAK))
      g_hash_table_add (symbol.st_shndx == SHN_UNDEF ? needed : offered, g_strdup (name));
  }
}

static const char *
find_main_file (Dwarf_Die *unit)
{
  Dwarf_Die child;
  for (int status = dwarf_child (unit, &child); status == 0; status = dwarf_siblingof (&child, &child)) {
    if (dwarf_tag (&child) == DW_TAG_subprogram && g_strcmp0 (dwarf_diename (&child), "main") == 0)
      return dwarf_decl_file (&child);
  }
  return NULL;
}

static void
list_unit_sources (Dwarf_Die *unit, GPtrArray *paths)
{
  Dwarf_Attribute attribute;
  const char *given = dwarf_formstring (dwarf_attr (unit, DW_AT_comp_dir, &attribute));
  const char *folder = given != NULL && g_path_is_absolute (given) ? given : NULL;
  Dwarf_Files *files = NULL;
  size_t n_files = 0;
  dwarf_getsrcfiles (unit, &files, &n_files);
  for (size_t i = 0; i < n_files; i++) {
    if (dwarf_filesrc (files, i, NULL, NULL) != NULL)
      g_ptr_array_add (paths, g_canonicalize_filename (dwarf_filesrc (files, i, NULL, NULL), folder));
  }
  const char *main_file = find_main_file (unit);
  if (main_file != NULL)
    g_ptr_array_insert (paths, 0, g_canonicalize_filename (main_file, folder));
}

void
wg_binary_list_sources (const WgBinary *self, GPtrArray *paths)
{
  Dwarf *dwarf = dwarf_begin_elf (self->elf, DWARF_C_READ, NULL);
  Dwarf_Die unit;
  for (Dwarf_CU *next = NULL; dwarf_get_units (dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;)
    list_unit_sources (&unit, paths);
  dwarf_end (dwarf);
}
