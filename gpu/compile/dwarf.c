/* Reads DWARF 2, which is what NVIDIA's compiler writes. */
#include "gpu/compile/dwarf.h"

#include "gpu/compile/dwarf-details.h"
#include "gpu/compile/symbol.h"
#include "gpu/ptx/link.h"

#define OPERATION_ADDRESS 0x03
#define OPERATION_UNSIGNED 0x10
#define OPERATION_SIGNED 0x11
#define OPERATION_ADD_CONSTANT 0x23
#define OPERATION_REGISTER 0x90
#define OPERATION_PIECE 0x93
#define OPERATION_IS_VALUE 0x9F

typedef enum {
  ATTRIBUTE_LOCATION = 0x02,
  ATTRIBUTE_NAME = 0x03,
  ATTRIBUTE_BYTE_SIZE = 0x0B,
  ATTRIBUTE_BIT_OFFSET = 0x0C,
  ATTRIBUTE_BIT_SIZE = 0x0D,
  ATTRIBUTE_LOW_PC = 0x11,
  ATTRIBUTE_HIGH_PC = 0x12,
  ATTRIBUTE_CONSTANT = 0x1C,
  ATTRIBUTE_UPPER_BOUND = 0x2F,
  ATTRIBUTE_ABSTRACT_ORIGIN = 0x31,
  ATTRIBUTE_COUNT = 0x37,
  ATTRIBUTE_MEMBER_LOCATION = 0x38,
  ATTRIBUTE_LINE = 0x3B,
  ATTRIBUTE_DECLARATION = 0x3C,
  ATTRIBUTE_ENCODING = 0x3E,
  ATTRIBUTE_SPECIFICATION = 0x47,
  ATTRIBUTE_TYPE = 0x49,
  ATTRIBUTE_LINKAGE_NAME = 0x6E,
  ATTRIBUTE_MIPS_LINKAGE_NAME = 0x2007,
} Attribute;

typedef enum {
  FORM_ADDRESS = 0x01,
  FORM_BLOCK2 = 0x03,
  FORM_BLOCK4 = 0x04,
  FORM_DATA2 = 0x05,
  FORM_DATA4 = 0x06,
  FORM_DATA8 = 0x07,
  FORM_STRING = 0x08,
  FORM_BLOCK = 0x09,
  FORM_BLOCK1 = 0x0A,
  FORM_DATA1 = 0x0B,
  FORM_FLAG = 0x0C,
  FORM_SIGNED = 0x0D,
  FORM_UNSIGNED = 0x0F,
  FORM_FAR_REFERENCE = 0x10,
  FORM_REFERENCE4 = 0x13,
  FORM_SECTION_OFFSET = 0x17,
  FORM_FLAG_PRESENT = 0x19,
} Form;

struct WgDwarf {
  GBytes *info;        /* which the names point into */
  GHashTable *entries; /* by their position in it */
  GHashTable *symbols;
  GPtrArray *variables;
  GPtrArray *functions; /* those that have code */
  GBytes *places;       /* .debug_loc, or NULL */
};

/* Reading past the end gives zeros, which end every list. */
typedef struct {
  const uint8_t *at;
  const uint8_t *end;
} Cursor;

typedef struct {
  uint64_t number;
  const char *text;
  Cursor block;
} Value;

static Cursor
open_section (GBytes *section)
{
  gsize length = 0;
  const uint8_t *data = g_bytes_get_data (section, &length);
  return (Cursor){ data, data + length };
}

static Cursor
take_bytes (Cursor *cursor, uint64_t count)
{
  Cursor taken = { cursor->at, cursor->at + MIN (count, (uint64_t) (cursor->end - cursor->at)) };
  cursor->at = taken.end;
  return taken;
}

static uint64_t
read_fixed (Cursor *cursor, uint32_t bytes)
{
  Cursor taken = take_bytes (cursor, bytes);
  uint64_t number = 0;
  memcpy (&number, taken.at, taken.end - taken.at);
  return number;
}

/* Seven bits a byte, lowest first; the top bit says that more follow. */
static uint64_t
read_variable (Cursor *cursor)
{
  uint64_t number = 0;
  for (uint32_t shift = 0; shift < 64; shift += 7) {
    uint64_t byte = read_fixed (cursor, 1);
    number |= (byte & 0x7F) << shift;
    if (byte < 0x80)
      break;
  }
  return number;
}

static uint64_t
read_signed (Cursor *cursor)
{
  const uint8_t *start = cursor->at;
  uint64_t number = read_variable (cursor);
  uint64_t bits = 7 * (uint64_t) (cursor->at - start);
  return bits > 0 && bits < 64 && number >> (bits - 1) != 0 ? number | UINT64_MAX << bits : number;
}

static const char *
read_string (Cursor *cursor)
{
  const uint8_t *zero = memchr (cursor->at, 0, cursor->end - cursor->at);
  Cursor taken = take_bytes (cursor, zero == NULL ? UINT64_MAX : (uint64_t) (zero - cursor->at) + 1);
  return zero == NULL ? NULL : (const char *) taken.at;
}

static Value
read_value (Cursor *cursor, Form form)
{
  switch (form) {
  case FORM_FLAG_PRESENT:
    return (Value){ .number = 1 };
  case FORM_DATA1:
  case FORM_FLAG:
    return (Value){ .number = read_fixed (cursor, 1) };
  case FORM_DATA2:
    return (Value){ .number = read_fixed (cursor, 2) };
  case FORM_DATA4:
  case FORM_REFERENCE4:
  case FORM_SECTION_OFFSET:
    return (Value){ .number = read_fixed (cursor, 4) };
  case FORM_ADDRESS:
  case FORM_DATA8:
  case FORM_FAR_REFERENCE:
    return (Value){ .number = read_fixed (cursor, 8) };
  case FORM_SIGNED:
    return (Value){ .number = read_signed (cursor) };
  case FORM_UNSIGNED:
    return (Value){ .number = read_variable (cursor) };
  case FORM_STRING:
    return (Value){ .text = read_string (cursor) };
  case FORM_BLOCK:
    return (Value){ .block = take_bytes (cursor, read_variable (cursor)) };
  case FORM_BLOCK1:
    return (Value){ .block = take_bytes (cursor, read_fixed (cursor, 1)) };
  case FORM_BLOCK2:
    return (Value){ .block = take_bytes (cursor, read_fixed (cursor, 2)) };
  case FORM_BLOCK4:
    return (Value){ .block = take_bytes (cursor, read_fixed (cursor, 4)) };
  default:
    /* Without this value's length, nothing after it can be found. */
    cursor->at = cursor->end;
    return (Value){ 0 };
  }
}

static void
set_attribute (WgDwarfEntry *entry, Attribute attribute, Value value)
{
  WgDwarfDetails *details = (WgDwarfDetails *) entry;

  switch (attribute) {
  case ATTRIBUTE_LOW_PC:
    details->code.start = (uint32_t) value.number;
    break;
  case ATTRIBUTE_HIGH_PC:
    details->code.end = (uint32_t) value.number;
    break;
  case ATTRIBUTE_CONSTANT:
    details->has_constant = TRUE;
    details->constant = value.block.at != NULL ? read_fixed (&value.block, sizeof (uint64_t)) : value.number;
    break;
  case ATTRIBUTE_ABSTRACT_ORIGIN:
  case ATTRIBUTE_SPECIFICATION:
    details->original_position = value.number;
    break;
  case ATTRIBUTE_LINE:
    details->line = (uint32_t) value.number;
    break;
  case ATTRIBUTE_BIT_OFFSET:
    details->bits_above = (uint32_t) value.number;
    break;
  case ATTRIBUTE_NAME:
    entry->name = value.text;
    break;
  case ATTRIBUTE_LINKAGE_NAME:
  case ATTRIBUTE_MIPS_LINKAGE_NAME:
    entry->symbol = value.text;
    break;
  case ATTRIBUTE_BYTE_SIZE:
    entry->bytes = value.number;
    break;
  case ATTRIBUTE_BIT_SIZE:
    entry->is_bit_field = TRUE;
    details->bits = (uint32_t) value.number;
    break;
  case ATTRIBUTE_UPPER_BOUND:
  case ATTRIBUTE_COUNT:
    entry->count = value.number + (attribute == ATTRIBUTE_UPPER_BOUND);
    break;
  case ATTRIBUTE_MEMBER_LOCATION:
    entry->member_offset = value.block.at != NULL && read_fixed (&value.block, 1) == OPERATION_ADD_CONSTANT
                               ? read_variable (&value.block)
                               : value.number;
    break;
  case ATTRIBUTE_LOCATION:
    details->expression = value.block.at;
    details->expression_end = value.block.end;
    details->place_list = value.block.at == NULL ? value.number + 1 : 0;
    if (value.block.at != NULL && read_fixed (&value.block, 1) == OPERATION_ADDRESS) {
      entry->depot = read_fixed (&value.block, sizeof (uint64_t));
      entry->member_offset =
          read_fixed (&value.block, 1) == OPERATION_ADD_CONSTANT ? read_variable (&value.block) : 0;
    }
    break;
  case ATTRIBUTE_DECLARATION:
    entry->is_static = TRUE;
    break;
  case ATTRIBUTE_ENCODING:
    entry->encoding = value.number;
    break;
  case ATTRIBUTE_TYPE:
    entry->type_position = value.number;
    break;
  }
}

/* An abbreviation is a tag, whether children follow, and pairs of attribute and form. Codes count from 1. */
static GArray *
index_abbreviations (GBytes *section, uint64_t offset)
{
  GArray *abbreviations = g_array_new (FALSE, FALSE, sizeof (Cursor));
  Cursor cursor = open_section (section);
  take_bytes (&cursor, offset);
  while (read_variable (&cursor) == abbreviations->len + 1) {
    g_array_append_val (abbreviations, cursor);
    for (gboolean is_last = FALSE; !is_last;) {
      is_last = read_variable (&cursor) == 0;
      read_variable (&cursor);
    }
  }
  return abbreviations;
}

static WgDwarfEntry *
read_entry (Cursor *cursor, Cursor abbreviation, gboolean *has_children)
{
  WgDwarfEntry *entry = g_malloc0 (sizeof (WgDwarfDetails));
  entry->tag = read_variable (&abbreviation);
  *has_children = read_fixed (&abbreviation, 1) != 0;
  for (Attribute attribute = 0; (attribute = read_variable (&abbreviation)) != 0;)
    set_attribute (entry, attribute, read_value (cursor, read_variable (&abbreviation)));
  return entry;
}

static void
adopt (WgDwarfEntry *parent, WgDwarfEntry *child)
{
  child->parent = parent;
  if (parent == NULL)
    return;
  if (parent->last_child != NULL)
    parent->last_child->next = child;
  else
    parent->first_child = child;
  parent->last_child = child;
}

/* A name that several files have for themselves is the first one's. The others' are marked, as in the code.
 */
static void
add_symbol (WgDwarf *self, const char *symbol, guint unit, WgDwarfEntry *entry, uint64_t unit_position)
{
  const WgDwarfEntry *known = g_hash_table_lookup (self->symbols, symbol);
  gboolean is_taken = known != NULL && known->position < unit_position;
  g_hash_table_insert (
      self->symbols,
      is_taken ? g_strdup_printf ("%s" WG_PTX_UNIT_MARK "%u", symbol, unit) : g_strdup (symbol), entry);
}

/* A unit begins with its length, version, place in .debug_abbrev and address size. */
static void
read_unit (WgDwarf *self, Cursor *section, GBytes *abbreviation_section, guint unit)
{
  const uint8_t *start = open_section (self->info).at;
  uint64_t unit_position = section->at - start;
  Cursor cursor = take_bytes (section, read_fixed (section, 4));
  take_bytes (&cursor, 2);
  g_autoptr (GArray) abbreviations = index_abbreviations (abbreviation_section, read_fixed (&cursor, 4));
  take_bytes (&cursor, 1);

  WgDwarfEntry *parent = NULL;
  do {
    size_t position = cursor.at - start;
    uint64_t code = read_variable (&cursor);
    if (code == 0 || code > abbreviations->len) {
      parent = code == 0 && parent != NULL ? parent->parent : NULL;
      continue;
    }

    gboolean has_children = FALSE;
    WgDwarfEntry *entry =
        read_entry (&cursor, g_array_index (abbreviations, Cursor, code - 1), &has_children);
    entry->position = position;
    entry->type_position += entry->type_position != 0 ? unit_position : 0;
    WgDwarfDetails *details = (WgDwarfDetails *) entry;
    details->original_position += details->original_position != 0 ? unit_position : 0;
    if (entry->tag == WG_DWARF_FUNCTION && details->code.start != 0)
      g_ptr_array_add (self->functions, entry);
    adopt (parent, entry);
    g_hash_table_insert (self->entries, GSIZE_TO_POINTER (position), entry);
    const char *symbol =
        entry->symbol == NULL && entry->tag == WG_DWARF_FUNCTION ? entry->name : entry->symbol;
    if (symbol != NULL)
      add_symbol (self, symbol, unit, entry, unit_position);
    if (entry->tag == WG_DWARF_VARIABLE && entry->name != NULL)
      g_ptr_array_add (self->variables, entry);
    if (has_children)
      parent = entry;
  } while (parent != NULL);
}

static void
link_type (void *position G_GNUC_UNUSED, void *data, void *entries)
{
  WgDwarfEntry *entry = data;
  entry->type = g_hash_table_lookup (entries, GSIZE_TO_POINTER (entry->type_position));
}

/* An inlined copy leaves its name and type to the original, and a method leaves them to its declaration. */
static void
inherit (void *position G_GNUC_UNUSED, void *data, void *entries)
{
  WgDwarfDetails *self = data;
  const WgDwarfDetails *original = self;

  for (uint32_t hops = 0; hops < 2; hops++) {
    original = g_hash_table_lookup (entries, GSIZE_TO_POINTER (original->original_position));
    if (original == NULL)
      return;
    self->entry.name = self->entry.name != NULL ? self->entry.name : original->entry.name;
    self->entry.type = self->entry.type != NULL ? self->entry.type : original->entry.type;
    self->line = self->line != 0 ? self->line : original->line;
  }
}

WgDwarf *
wg_dwarf_read (const WgPtxModule *module)
{
  WgDwarf *self = g_new0 (WgDwarf, 1);
  self->entries = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->symbols = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->variables = g_ptr_array_new ();
  self->functions = g_ptr_array_new ();
  GBytes *info = g_hash_table_lookup (module->sections, ".debug_info");
  GBytes *abbreviation_section = g_hash_table_lookup (module->sections, ".debug_abbrev");
  if (info == NULL || abbreviation_section == NULL || g_bytes_get_size (info) == 0)
    return self;

  self->info = g_bytes_ref (info);
  Cursor section = open_section (info);
  for (guint unit = 0; section.at < section.end; unit++)
    read_unit (self, &section, abbreviation_section, unit);
  g_hash_table_foreach (self->entries, link_type, self->entries);
  g_hash_table_foreach (self->entries, inherit, self->entries);

  GBytes *places = g_hash_table_lookup (module->sections, ".debug_loc");
  self->places = places != NULL && g_bytes_get_size (places) > 0 ? g_bytes_ref (places) : NULL;
  return self;
}

void
wg_dwarf_free (WgDwarf *self)
{
  g_ptr_array_unref (self->variables);
  g_ptr_array_unref (self->functions);
  g_clear_pointer (&self->places, g_bytes_unref);
  g_hash_table_unref (self->symbols);
  g_hash_table_unref (self->entries);
  g_clear_pointer (&self->info, g_bytes_unref);
  g_free (self);
}

const WgDwarfEntry *
wg_dwarf_find (const WgDwarf *self, const char *symbol)
{
  const WgDwarfEntry *entry = g_hash_table_lookup (self->symbols, symbol);
  g_autofree char *plain = entry == NULL ? wg_symbol_dup_plain (symbol) : NULL;
  return entry != NULL ? entry : g_hash_table_lookup (self->symbols, plain);
}

const GPtrArray *
wg_dwarf_list_variables (const WgDwarf *self)
{
  return self->variables;
}

const WgDwarfEntry *
wg_dwarf_find_function (const WgDwarf *self, const WgPtxFunction *function)
{
  for (guint i = 0; i < self->functions->len; i++) {
    uint32_t start = wg_dwarf_get_details (self->functions->pdata[i])->code.start;
    if (start >= function->body.start && start <= function->body.end)
      return self->functions->pdata[i];
  }
  return NULL;
}

/* A register's number is its name, with the last letter in the lowest byte. */
static void
spell_register (uint64_t number, char *name)
{
  for (int32_t shift = 56; shift >= 0; shift -= 8) {
    if (number >> shift != 0)
      *name++ = (char) (number >> shift);
  }
}

/* expression = (register | constant) | ((register | constant)? piece)* */
static void
read_places (Cursor expression, WgPtxSpan code, GArray *places)
{
  WgDwarfPlace place = { code };
  gboolean is_known = FALSE;

  while (expression.at < expression.end) {
    uint64_t operation = read_fixed (&expression, 1);
    if (operation == OPERATION_REGISTER) {
      spell_register (read_variable (&expression), place.register_name);
      is_known = TRUE;
    } else if (operation == OPERATION_UNSIGNED || operation == OPERATION_SIGNED) {
      place.constant =
          operation == OPERATION_SIGNED ? read_signed (&expression) : read_variable (&expression);
      is_known = TRUE;
    } else if (operation == OPERATION_PIECE) {
      place.bytes = (uint32_t) read_variable (&expression);
      g_array_append_vals (places, &place, is_known ? 1 : 0);
      place = (WgDwarfPlace){ code, .offset = place.offset + place.bytes };
      is_known = FALSE;
    } else if (operation != OPERATION_IS_VALUE) {
      return;
    }
  }
  g_array_append_vals (places, &place, is_known ? 1 : 0);
}

GArray *
wg_dwarf_list_places (const WgDwarf *self, const WgDwarfEntry *variable)
{
  const WgDwarfDetails *details = wg_dwarf_get_details (variable);
  GArray *places = g_array_new (FALSE, FALSE, sizeof (WgDwarfPlace));

  if (details->expression != NULL)
    read_places ((Cursor){ details->expression, details->expression_end }, (WgPtxSpan){ 0, UINT32_MAX },
                 places);
  if (details->place_list == 0 || self->places == NULL)
    return places;

  Cursor list = open_section (self->places);
  take_bytes (&list, details->place_list - 1);
  for (;;) {
    uint32_t start = (uint32_t) read_fixed (&list, sizeof (uint64_t));
    uint32_t end = (uint32_t) read_fixed (&list, sizeof (uint64_t));
    if (start == 0 && end == 0)
      return places;
    read_places (take_bytes (&list, read_fixed (&list, 2)), (WgPtxSpan){ start, end }, places);
  }
}
