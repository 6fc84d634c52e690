/* Follows a launch's pointers, through structs and tables of pointers too. They are known by their values,
 * and the debugging entries give them names and types. */
#include "gpu/programs/buffers.h"

#include "gpu/compile/dwarf-types.h"
#include "gpu/compile/symbol.h"
#include "gpu/programs/allocations.h"

#define HEAP_NAME "heap"
#define POINTER_BYTES sizeof (uint64_t)
/* Nothing lies at a lower address, so a smaller number is no pointer. */
#define LOWEST_POINTER 65536
#define FARTHEST_INDEX_BYTES ((uint64_t) 4 << 30)

typedef struct {
  WgLaunch *launch;
  WgDeviceMemory *memory;
  const WgDwarf *dwarf;
  GHashTable *listed; /* the allocations */
  GArray *holders;    /* of Holder: those that have been or are to be looked through */

  /* While a stray pointer is looked for. */
  uint64_t bad_address;
  WgStrayPointer stray;
} Search;

/* Some bytes that may hold pointers: one value of @type, or an array of them. */
typedef struct {
  const char *name;
  const WgDwarfEntry *type;
  WgAllocation *allocation; /* NULL for a parameter */
  uint32_t parameter;       /* that led here */
} Holder;

static const WgDwarfEntry *
strip (const WgDwarfEntry *type)
{
  while (type != NULL &&
         (type->tag == WG_DWARF_TYPEDEF || type->tag == WG_DWARF_CONST || type->tag == WG_DWARF_ARRAY ||
          type->tag == WG_DWARF_VOLATILE || type->tag == WG_DWARF_RESTRICT))
    type = type->type;
  return type;
}

static gboolean
is_part (const WgDwarfEntry *entry)
{
  return (entry->tag == WG_DWARF_MEMBER && !entry->is_static) || entry->tag == WG_DWARF_INHERITANCE;
}

static gboolean
may_hold_pointers (const WgDwarfEntry *type)
{
  type = strip (type);
  if (type == NULL || type->tag == WG_DWARF_POINTER)
    return TRUE;
  if (type->tag == WG_DWARF_BASE_TYPE || type->tag == WG_DWARF_ENUMERATION)
    return FALSE;
  for (const WgDwarfEntry *member = type->first_child; member != NULL; member = member->next) {
    if (is_part (member) && may_hold_pointers (member->type))
      return TRUE;
  }
  return type->first_child == NULL;
}

/* The pointer's type at @offset of a @type, or NULL. The members on the way are added to @name. */
static const WgDwarfEntry *
find_pointer (const WgDwarfEntry *type, uint64_t offset, GString *name)
{
  type = strip (type);
  if (type == NULL || type->tag == WG_DWARF_POINTER)
    return type;

  const WgDwarfEntry *found = NULL;
  offset %= MAX (type->bytes, 1);
  for (const WgDwarfEntry *member = type->first_child; member != NULL; member = member->next) {
    if (is_part (member) && member->member_offset <= offset)
      found = member;
  }
  if (found == NULL)
    return NULL;
  /* The compiler lists a base class as a member, under a name that it makes up. */
  if (found->tag == WG_DWARF_MEMBER && found->name != NULL && !g_str_has_prefix (found->name, "__b_"))
    g_string_append_printf (name, ".%s", found->name);
  return find_pointer (found->type, offset - found->member_offset, name);
}

/* Without debugging entries a parameter's mangled type may still tell. */
static gboolean
find_element (const Search *self, const Holder *holder, const WgDwarfEntry *pointer, WgElement *element)
{
  WgArray pointee = { 0 };
  if (pointer != NULL && wg_dwarf_read_shape (pointer, &pointee)) {
    *element = pointee.element;
    return TRUE;
  }
  const WgType *type =
      holder->allocation == NULL ? self->launch->kernel->signature->pdata[holder->parameter] : NULL;
  g_auto (GStrv) words = g_regex_split_simple ("[234]?( const)?\\*$",
                                               type != NULL && type->name != NULL ? type->name : "?", 0, 0);
  return wg_element_from_name (words[0], element);
}

static void
give_shape (WgArray *array, WgAllocation *allocation)
{
  uint64_t pitch = wg_allocation_get_details (allocation)->pitch;
  if ((allocation->bytes | pitch) % wg_element_bytes (array->element) != 0)
    array->element = WG_ELEMENT_U8;
  uint64_t row_bytes = pitch != 0 ? pitch : allocation->bytes;
  uint64_t sizes[] = { allocation->bytes / row_bytes, row_bytes / wg_element_bytes (array->element) };
  uint32_t rank = pitch != 0 ? 2 : 1;
  wg_array_set_shape (array, sizes + 2 - rank, rank);
}

/* What the source would call the pointer at @offset of @holder. @pointer gets its type, or NULL. */
static GString *
name_pointer (Holder holder, uint64_t holder_bytes, uint64_t offset, const WgDwarfEntry **pointer)
{
  GString *name = g_string_new (holder.name);
  const WgDwarfEntry *type = strip (holder.type);
  uint64_t step =
      type == NULL || type->tag == WG_DWARF_POINTER || type->bytes == 0 ? POINTER_BYTES : type->bytes;
  if (holder_bytes > step)
    g_string_append_printf (name, "[%" G_GUINT64_FORMAT "]", offset / step);
  *pointer = find_pointer (type, offset, name);
  if (holder.allocation != NULL && g_str_equal (name->str, holder.name))
    g_string_prepend_c (name, '*');
  return name;
}

static void
consider_stray (Search *self, Holder holder, uint64_t holder_bytes, uint64_t offset, uint64_t value)
{
  uint64_t distance = wg_address_distance (self->bad_address, value, 0);
  if (value < LOWEST_POINTER || distance > FARTHEST_INDEX_BYTES ||
      (self->stray.name != NULL && distance >= wg_address_distance (self->bad_address, self->stray.value, 0)))
    return;
  const WgDwarfEntry *pointer = NULL;
  g_autoptr (GString) name = name_pointer (holder, holder_bytes, offset, &pointer);
  if (pointer == NULL && !may_hold_pointers (holder.type))
    return;
  g_free (self->stray.name);
  self->stray = (WgStrayPointer){ g_strdup (name->str), value };
}

/* Messages about the host's calls name an allocation as its latest launch did. */
static void
note_view (WgAllocation *allocation, const WgLaunchArray *array, uint64_t item_bytes)
{
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  details->name = g_intern_string (array->array.name);
  details->item_bytes = item_bytes;
  details->element = array->array.element;
  details->holds_structs = array->holds_structs;
}

static uint64_t
measure_item (const WgDwarfEntry *type, uint64_t otherwise)
{
  type = strip (type);
  if (type != NULL && type->tag == WG_DWARF_POINTER)
    return POINTER_BYTES;
  return type != NULL && type->bytes != 0 ? type->bytes : otherwise;
}

static void
add_pointee (Search *self, Holder holder, uint64_t holder_bytes, uint64_t offset, WgAllocation *allocation)
{
  const WgDwarfEntry *pointer = NULL;
  g_autoptr (GString) name = name_pointer (holder, holder_bytes, offset, &pointer);
  WgArray array = { name->str, WG_SPACE_GLOBAL, WG_ELEMENT_U32 };
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  gboolean is_known = find_element (self, &holder, pointer, &array.element);
  /* The handle of a texture leads here as a pointer would, but its type says nothing of the texels. */
  if (details->is_sampled && pointer == NULL) {
    array.element = details->texel_element;
    is_known = TRUE;
  }
  if (details->is_heap)
    array.name = g_string_assign (name, HEAP_NAME)->str;
  uint64_t element_bytes = is_known ? wg_element_bytes (array.element) : 0;
  give_shape (&array, allocation);
  WgLaunchArray *buffer = wg_launch_add_buffer (self->launch, &array, allocation);
  buffer->initial.position = holder.parameter;

  Holder inner = { buffer->array.name, pointer != NULL ? pointer->type : NULL, allocation, holder.parameter };
  buffer->holds_structs = details->is_heap;
  buffer->holds_structs |= strip (inner.type) != NULL && strip (inner.type)->tag != WG_DWARF_BASE_TYPE;
  note_view (allocation, buffer, measure_item (inner.type, element_bytes));
  if (pointer != NULL ? may_hold_pointers (inner.type) : !is_known)
    g_array_append_val (self->holders, inner);
}

/* Only the first chunk of an allocation is looked at, so that a launch does not cost as much as its memory.
 */
static void
follow (Search *self, Holder holder)
{
  const WgLaunch *launch = self->launch;
  uint64_t bytes = holder.allocation != NULL ? holder.allocation->bytes
                                             : launch->kernel->entry->parameters[holder.parameter]->bytes;
  uint64_t n_words = MIN (bytes, WG_CHUNK_BYTES) / POINTER_BYTES;
  g_autofree uint64_t *words = g_new (uint64_t, n_words + 1);
  if (holder.allocation != NULL)
    wg_contents_read (wg_allocation_refresh (holder.allocation), 0, n_words * POINTER_BYTES,
                      (uint8_t *) words);
  else
    memcpy (words, launch->parameters[holder.parameter].value, n_words * POINTER_BYTES);

  for (uint64_t i = 0; i < n_words; i++) {
    WgAllocation *allocation = wg_address_is_device (words[i])
                                   ? wg_device_memory_find (self->memory, words[i], WG_POINTER_REACH)
                                   : NULL;
    if (allocation != NULL && allocation->bytes > 0 && g_hash_table_add (self->listed, allocation))
      add_pointee (self, holder, bytes, i * POINTER_BYTES, allocation);
    else if (allocation == NULL && self->bad_address != 0)
      consider_stray (self, holder, bytes, i * POINTER_BYTES, words[i]);
  }
}

static const WgDwarfEntry *
find_entry (const Search *self, const char *symbol)
{
  return self->dwarf == NULL ? NULL : wg_dwarf_find (self->dwarf, symbol);
}

static void
take_parameters (Search *self, const uint8_t *arguments)
{
  const WgPtxFunction *entry = self->launch->kernel->entry;
  const WgDwarfEntry *function = find_entry (self, entry->name);
  const WgDwarfEntry *next = function == NULL ? NULL : function->first_child;
  for (uint32_t i = 0; i < entry->n_parameters; i++) {
    while (next != NULL && next->tag != WG_DWARF_PARAMETER)
      next = next->next;
    WgParameter *parameter = &self->launch->parameters[i];
    parameter->name =
        next != NULL && next->name != NULL ? g_strdup (next->name) : g_strdup_printf ("arg%u", i + 1);
    memcpy (parameter->value, arguments, entry->parameters[i]->bytes);
    Holder holder = { parameter->name, next == NULL ? NULL : next->type, NULL, i };
    g_array_append_val (self->holders, holder);
    arguments += entry->parameters[i]->bytes;
    next = next == NULL ? NULL : next->next;
  }
}

/* A variable that the kernel names is one array, even if a pointer leads to it too. */
static void
take_variables (Search *self)
{
  const GArray *variables = self->launch->kernel->variables;
  for (guint i = 0; i < variables->len; i++) {
    const WgVariable *variable = &g_array_index (variables, WgVariable, i);
    WgAllocation *allocation = variable->array.space == WG_SPACE_SHARED
                                   ? NULL
                                   : wg_device_memory_get_variable (self->memory, variable->variable);
    if (allocation == NULL)
      continue;
    g_hash_table_add (self->listed, allocation);
    const WgDwarfEntry *entry = find_entry (self, variable->variable->name);
    Holder holder = { variable->array.name, entry == NULL ? NULL : entry->type, allocation };
    const WgDwarfEntry *item = strip (holder.type);
    note_view (
        allocation,
        &(WgLaunchArray){ variable->array, .holds_structs = item == NULL || item->tag != WG_DWARF_BASE_TYPE },
        measure_item (item, 0));
    if (may_hold_pointers (holder.type))
      g_array_append_val (self->holders, holder);
  }
}

static void
add_extra (Search *self, WgAllocation *allocation)
{
  const WgAllocationDetails *details = wg_allocation_get_details (allocation);
  g_autofree char *name = details->is_heap ? g_strdup (HEAP_NAME)
                          : allocation->variable != NULL
                              ? wg_symbol_format_variable (allocation->variable->name)
                              : g_strdup_printf ("buffer_of_line_%u", details->call.location.line);
  g_autofree char *numbered = g_strdup_printf ("%s#%u", name, self->launch->n_buffers);
  WgArray array = { wg_launch_find_buffer (self->launch, name) == WG_NO_ARRAY ? name : numbered,
                    WG_SPACE_GLOBAL, details->is_sampled ? details->texel_element : WG_ELEMENT_U32 };
  give_shape (&array, allocation);
  wg_launch_add_buffer (self->launch, &array, allocation)->holds_structs = TRUE;
}

static void
find_plain_pointers (WgLaunch *self)
{
  for (uint32_t i = 0; i < self->kernel->entry->n_parameters; i++) {
    const WgPtxVariable *parameter = self->kernel->entry->parameters[i];
    if (!parameter->is_array && parameter->bytes == POINTER_BYTES)
      self->parameters[i].buffer =
          wg_launch_find_address (self, wg_element_read (WG_ELEMENT_U64, self->parameters[i].value, 0));
  }
}

static void
follow_all (Search *self, const uint8_t *arguments)
{
  take_parameters (self, arguments);
  take_variables (self);
  /* The list grows as it is gone through. */
  for (guint i = 0; i < self->holders->len; i++)
    follow (self, g_array_index (self->holders, Holder, i));
}

gboolean
wg_launch_add_arrays (WgLaunch *self, const uint8_t *arguments, const GArray *extras, WgDeviceMemory *memory,
                      const WgDwarf *dwarf, GError **error)
{
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) holders = g_array_new (FALSE, FALSE, sizeof (Holder));
  Search search = { self, memory, dwarf, listed, holders };
  follow_all (&search, arguments);
  for (guint i = 0; i < extras->len; i++) {
    WgAllocation *allocation = wg_device_memory_find (memory, g_array_index (extras, uint64_t, i), 0);
    if (allocation != NULL && allocation->bytes > 0 && g_hash_table_add (listed, allocation))
      add_extra (&search, allocation);
  }

  find_plain_pointers (self);
  if (!wg_launch_add_variables (self, memory, error))
    return FALSE;
  wg_launch_place_shared_arrays (self);
  return TRUE;
}

WgStrayPointer
wg_launch_find_stray_pointer (const WgLaunch *self, uint64_t address, WgDeviceMemory *memory,
                              const WgDwarf *dwarf)
{
  g_autoptr (GByteArray) arguments = g_byte_array_new ();
  for (uint32_t i = 0; i < self->kernel->entry->n_parameters; i++)
    g_byte_array_append (arguments, self->parameters[i].value, self->kernel->entry->parameters[i]->bytes);

  g_autoptr (WgLaunch) scratch = wg_launch_new (self->kernel, self->device);
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) holders = g_array_new (FALSE, FALSE, sizeof (Holder));
  Search search = { scratch, memory, dwarf, listed, holders, address };
  follow_all (&search, arguments->data);
  return search.stray;
}
