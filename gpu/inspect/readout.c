/* Works out a variable's value from the effects before a moment, and writes it by its type. */
#include "gpu/inspect/readout.h"

#include "gpu/compile/dwarf-types.h"
#include "gpu/compile/symbol.h"

#include <glib/gi18n.h>
#include <math.h>

#define ENCODING_BOOL 2
#define ENCODING_FLOAT 4
#define ENCODING_SIGNED 5
#define ENCODING_SIGNED_CHAR 6

/* Values */

/* Takes the bytes that no later effect has @settled, and returns how many. */
static size_t
apply_effect (WgReadout *self, const WgEffect *effect, uint8_t *settled)
{
  gboolean forgets = effect->kind == WG_EFFECT_FORGET;
  uint32_t bytes = forgets ? self->variable->bytes : effect->bytes;
  size_t count = 0;

  WG_FOR_EACH_LANE (lane, effect->lanes) {
    size_t at =
        (size_t) lane * self->variable->bytes + wg_journal_get_number (self->journal, effect->offsets, lane);
    uint64_t bits = wg_journal_get_number (self->journal, effect->bits, lane);
    for (uint32_t byte = 0; byte < bytes; byte++, at++, bits >>= 8) {
      if (settled[at])
        continue;
      self->values[at] = (uint8_t) bits;
      self->known[at] = !forgets && !wg_lanes_have (effect->undefined, lane);
      settled[at] = TRUE;
      count++;
    }
  }
  return count;
}

WgReadout *
wg_readout_new (const WgJournal *journal, const WgSourceVariable *variable, uint32_t depth, uint32_t moment)
{
  size_t bytes = (size_t) variable->bytes * WG_WARP_LANES;
  WgReadout *self = g_new (WgReadout, 1);
  *self = (WgReadout){ journal, variable, depth, g_malloc0 (bytes + 1), g_malloc0 (bytes + 1) };

  for (uint32_t lane = 0; variable->storage == WG_STORAGE_CONSTANT && lane < WG_WARP_LANES; lane++) {
    memcpy (self->values + (size_t) lane * variable->bytes, variable->constant, variable->bytes);
    memset (self->known + (size_t) lane * variable->bytes, TRUE, variable->bytes);
  }
  const WgInstance *instance = wg_journal_find_instance (journal, variable, depth);
  if (instance == NULL)
    return self;

  g_autofree uint8_t *settled = g_malloc0 (bytes);
  size_t n_open = (size_t) variable->bytes * wg_lanes_count (journal->threads);
  memcpy (self->values, instance->values, bytes);
  memcpy (self->known, instance->known, bytes);
  for (guint i = instance->effects->len; i-- > 0 && n_open > 0;) {
    uint32_t effect = g_array_index (instance->effects, uint32_t, i);
    if (effect < moment)
      n_open -= apply_effect (self, wg_journal_get_effect (journal, effect), settled);
  }
  return self;
}

WgReadout *
wg_readout_new_at_step (const WgJournal *journal, const WgSourceVariable *variable, uint32_t step)
{
  const WgWarpStep *taken = wg_journal_get_step (journal, step);
  return wg_readout_new (journal, variable, taken->depth, taken->first_effect);
}

void
wg_readout_free (WgReadout *self)
{
  g_free (self->values);
  g_free (self->known);
  g_free (self);
}

gboolean
wg_readout_get (const WgReadout *self, const WgLeaf *leaf, uint32_t lane, uint64_t *bits)
{
  size_t at = (size_t) lane * self->variable->bytes + leaf->offset;
  *bits = 0;
  if (leaf->bytes == 0 || leaf->bytes > sizeof *bits || leaf->offset + leaf->bytes > self->variable->bytes)
    return FALSE;

  memcpy (bits, self->values + at, leaf->bytes);
  if (leaf->bit_field == NULL || leaf->bit_field->bits == 0 ||
      leaf->bit_field->bits_above + leaf->bit_field->bits > 8 * leaf->bytes)
    return memchr (self->known + at, FALSE, leaf->bytes) == NULL;

  uint32_t spare = 64 - leaf->bit_field->bits;
  uint32_t lowest = 8 * leaf->bytes - leaf->bit_field->bits_above - leaf->bit_field->bits;
  uint64_t top = *bits >> lowest << spare;
  *bits = wg_element_is_signed_integer (wg_leaf_get_element (leaf)) ? (uint64_t) ((int64_t) top >> spare)
                                                                    : top >> spare;
  return self->known[at + lowest / 8];
}

/* Types */

/* A piece of a variable. Each axis of an array is a level of its own. */
typedef struct {
  const WgDwarfEntry *type;
  const WgDwarfEntry *axis; /* of an array: the one that is indexed next */
  uint32_t offset;
  const WgDwarfEntry *member; /* that it is, or NULL */
  uint32_t index;             /* among its siblings */
} Part;

static Part
make_part (const WgDwarfEntry *type, uint32_t offset, const WgDwarfEntry *member, uint32_t index)
{
  type = wg_dwarf_strip_aliases (type);
  return (Part){ type, type != NULL && type->tag == WG_DWARF_ARRAY ? type->first_child : NULL, offset, member,
                 index };
}

static gboolean
is_struct (const WgDwarfEntry *type)
{
  return type != NULL && g_strcmp0 (type->name, "__half") != 0 &&
         g_strcmp0 (type->name, "__nv_bfloat16") != 0 &&
         (type->tag == WG_DWARF_STRUCT || type->tag == WG_DWARF_CLASS || type->tag == WG_DWARF_UNION);
}

static gboolean
is_leaf (Part part)
{
  return part.axis == NULL && !is_struct (part.type);
}

static uint32_t
measure_element (Part array)
{
  uint64_t bytes = wg_dwarf_measure (array.type->type);
  for (const WgDwarfEntry *axis = array.axis->next; axis != NULL; axis = axis->next)
    bytes *= axis->count;
  return (uint32_t) bytes;
}

static Part
get_element (Part array, uint32_t index)
{
  uint32_t offset = array.offset + index * measure_element (array);
  return array.axis->next != NULL ? (Part){ array.type, array.axis->next, offset, NULL, index }
                                  : make_part (array.type->type, offset, NULL, index);
}

/* The members of a base class, which is a member called __b_ and its name, count as the struct's own. */
static void
add_members (Part part, GArray *children)
{
  for (const WgDwarfEntry *member = part.type->first_child; member != NULL; member = member->next) {
    Part child =
        make_part (member->type, part.offset + (uint32_t) member->member_offset, member, children->len);
    if ((member->tag != WG_DWARF_MEMBER && member->tag != WG_DWARF_INHERITANCE) || member->is_static)
      continue;
    if (member->name != NULL && !g_str_has_prefix (member->name, "__b_"))
      g_array_append_val (children, child);
    else if (is_struct (child.type))
      add_members (child, children);
  }
}

static GArray *
list_children (Part part, uint32_t most)
{
  GArray *children = g_array_new (FALSE, FALSE, sizeof (Part));
  for (uint32_t i = 0; part.axis != NULL && i < MIN (part.axis->count, most); i++) {
    Part child = get_element (part, i);
    g_array_append_val (children, child);
  }
  if (part.axis == NULL)
    add_members (part, children);
  return children;
}

static WgLeaf
make_leaf (Part part, char *path)
{
  WgLeaf leaf = { path, part.offset, 0, part.type };
  leaf.bytes = wg_leaf_is_pointer (&leaf) ? sizeof (uint64_t) : (uint32_t) wg_dwarf_measure (part.type);
  leaf.bit_field =
      part.member != NULL && part.member->is_bit_field ? wg_dwarf_get_details (part.member) : NULL;
  return leaf;
}

static char *
extend_path (const char *path, Part child)
{
  return child.member != NULL ? g_strdup_printf ("%s.%s", path, child.member->name)
                              : g_strdup_printf ("%s[%u]", path, child.index);
}

static void
add_leaves (Part part, const char *path, uint32_t most, GArray *leaves)
{
  if (is_leaf (part)) {
    WgLeaf leaf = make_leaf (part, g_strdup (path));
    g_array_append_val (leaves, leaf);
    return;
  }

  g_autoptr (GArray) children = list_children (part, most);
  for (guint i = 0; i < children->len && leaves->len < most; i++) {
    g_autofree char *longer = extend_path (path, g_array_index (children, Part, i));
    add_leaves (g_array_index (children, Part, i), longer, most, leaves);
  }
}

static void
clear_leaf (void *leaf)
{
  g_free (((WgLeaf *) leaf)->path);
}

GArray *
wg_leaves_list (const WgSourceVariable *variable, uint32_t most)
{
  GArray *leaves = g_array_new (FALSE, FALSE, sizeof (WgLeaf));
  g_array_set_clear_func (leaves, clear_leaf);
  add_leaves (make_part (variable->type, 0, NULL, 0), "", most, leaves);
  return leaves;
}

/* The element or member of @part that holds the byte at @offset. It has no type if there is none. */
static Part
find_child (Part part, uint32_t offset)
{
  if (part.axis != NULL)
    return get_element (part, (offset - part.offset) / MAX (measure_element (part), 1));

  g_autoptr (GArray) members = list_children (part, 0);
  Part found = { .offset = offset };
  for (guint i = 0; i < members->len; i++) {
    Part member = g_array_index (members, Part, i);
    found = member.offset <= offset && (found.type == NULL || member.offset > found.offset) ? member : found;
  }
  return found;
}

WgLeaf
wg_leaf_find (const WgSourceVariable *variable, uint32_t offset)
{
  Part part = make_part (variable->type, 0, NULL, 0);
  char *path = g_strdup ("");

  while (!is_leaf (part) && (part = find_child (part, offset)).type != NULL) {
    g_autofree char *shorter = path;
    path = extend_path (shorter, part);
  }
  return make_leaf (part, path);
}

gboolean
wg_leaf_is_pointer (const WgLeaf *self)
{
  return self->type != NULL &&
         (self->type->tag == WG_DWARF_POINTER || self->type->tag == WG_DWARF_REFERENCE ||
          self->type->tag == WG_DWARF_RVALUE_REFERENCE);
}

static gboolean
is_named (const WgLeaf *self, const char *name)
{
  return self->type != NULL && g_strcmp0 (self->type->name, name) == 0;
}

WgElement
wg_leaf_get_element (const WgLeaf *self)
{
  uint32_t doublings = g_bit_storage (CLAMP (self->bytes, 1, sizeof (uint64_t))) - 1;
  uint64_t encoding = self->type != NULL ? self->type->encoding : 0;

  if (doublings > 0 && (encoding == ENCODING_FLOAT || is_named (self, "__half")))
    return WG_ELEMENT_F16 + doublings - 1;
  gboolean is_signed = encoding == ENCODING_SIGNED || encoding == ENCODING_SIGNED_CHAR ||
                       (self->type != NULL && self->type->tag == WG_DWARF_ENUMERATION && doublings >= 2);
  return (is_signed ? WG_ELEMENT_I8 : WG_ELEMENT_U8) + 2 * doublings;
}

/* Text */

static char *
format_local_pointer (const WgJournal *journal, uint64_t address, uint32_t pointee_bytes)
{
  /* The upper bits may hold a tag; see WgLocal. */
  uint32_t offset = (uint32_t) (address - WG_STACK_ADDRESS);
  const WgInstance *found = NULL;

  for (guint i = 0; i < journal->instances->len; i++) {
    const WgInstance *instance = journal->instances->pdata[i];
    if (instance->variable->storage == WG_STORAGE_FRAME &&
        offset - instance->stack_offset < instance->variable->bytes &&
        (found == NULL || instance->depth < found->depth))
      found = instance;
  }
  if (found == NULL)
    return NULL;

  const WgSourceVariable *variable = found->variable;
  WgLeaf leaf = wg_leaf_find (variable, offset - found->stack_offset);
  g_autofree char *path = leaf.path;
  return g_strconcat ("&", variable->name,
                      pointee_bytes == variable->bytes && variable->type->tag != WG_DWARF_ARRAY ? "" : path,
                      NULL);
}

/* A buffer is indexed as the kernel does it, along one axis. */
static char *
format_pointer (const WgLeaf *self, const WgJournal *journal, uint64_t address, WgValueStyle style)
{
  const WgLayout *layout = journal->debuggee->layout;
  if (address == 0)
    return g_strdup ("NULL");

  gboolean is_local = wg_address_is_in (address, WG_LOCAL_WINDOW);
  char *local = is_local
                    ? format_local_pointer (journal, address, (uint32_t) wg_dwarf_measure (self->type->type))
                    : NULL;
  uint32_t place = is_local ? WG_NO_PLACE : wg_layout_find_address (layout, address);
  if (place >= layout->launch->n_arrays)
    return local != NULL ? local : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);

  const WgArray *array = &layout->launch->arrays[place].array;
  int64_t offset = (int64_t) (address - layout->places[place].address);
  int64_t bytes = wg_element_bytes (array->element);
  int64_t rest = (offset % bytes + bytes) % bytes;
  int64_t index = (offset - rest) / bytes;
  if (style == WG_STYLE_SHORT)
    return g_strdup_printf ("[%" G_GINT64_FORMAT "]", index);

  g_autofree char *element = place < layout->launch->n_buffers
                                 ? g_strdup_printf ("%s[%" G_GINT64_FORMAT "]", array->name, index)
                                 : wg_array_format_element (array, offset - rest);
  return rest == 0 ? g_strconcat ("&", element, NULL)
                   : g_strdup_printf ("(char *) &%s + %d", element, (int32_t) rest);
}

WgElement
wg_leaf_normalise (const WgLeaf *self, uint64_t *bits)
{
  *bits &= self->bytes < sizeof *bits ? ((uint64_t) 1 << 8 * self->bytes) - 1 : UINT64_MAX;
  if (!is_named (self, "__nv_bfloat16"))
    return wg_leaf_get_element (self);
  *bits <<= 16;
  return WG_ELEMENT_F32;
}

char *
wg_leaf_format (const WgLeaf *self, const WgJournal *journal, uint64_t bits, WgValueStyle style)
{
  WgElement element = wg_leaf_normalise (self, &bits);

  if (wg_leaf_is_pointer (self))
    return format_pointer (self, journal, bits, style);
  if (self->type != NULL && self->type->encoding == ENCODING_BOOL)
    return g_strdup (style == WG_STYLE_SHORT ? (bits != 0 ? "T" : "F") : (bits != 0 ? "true" : "false"));
  for (const WgDwarfEntry *name = self->type != NULL ? self->type->first_child : NULL; name != NULL;
       name = name->next) {
    uint64_t value = wg_dwarf_get_details (name)->constant;
    wg_leaf_normalise (self, &value);
    if (style == WG_STYLE_EXACT && name->tag == WG_DWARF_ENUMERATOR && name->name != NULL && value == bits)
      return wg_symbol_format_variable (name->name);
  }
  return style == WG_STYLE_SHORT ? wg_element_format (element, bits)
                                 : wg_element_format_exactly (element, bits);
}

static void
append_part (const WgReadout *self, Part part, uint32_t lane, uint32_t *budget, GString *text)
{
  if (is_leaf (part)) {
    WgLeaf leaf = make_leaf (part, NULL);
    uint64_t bits = 0;
    g_autofree char *value = wg_readout_get (self, &leaf, lane, &bits)
                                 ? wg_leaf_format (&leaf, self->journal, bits, WG_STYLE_EXACT)
                                 : NULL;
    g_string_append (text, value != NULL ? value : "?");
    *budget -= *budget > 0;
    return;
  }

  g_autoptr (GArray) children = list_children (part, MAX (*budget, *budget + 1));
  g_string_append_c (text, part.axis != NULL ? '[' : '{');
  for (guint i = 0; i < children->len; i++) {
    Part child = g_array_index (children, Part, i);
    g_string_append (text, i > 0 ? ", " : "");
    if (*budget == 0) {
      g_string_append (text, "…");
      break;
    }
    if (child.member != NULL)
      g_string_append_printf (text, "%s = ", child.member->name);
    append_part (self, child, lane, budget, text);
  }
  g_string_append_c (text, part.axis != NULL ? ']' : '}');
}

char *
wg_readout_format (const WgReadout *self, uint32_t lane, uint32_t most)
{
  const WgSourceVariable *variable = self->variable;
  if (variable->storage == WG_STORAGE_NONE)
    return g_strdup (variable->bytes == 0 ? _ ("(too large to show)") : _ ("(not kept by the compiler)"));
  if (memchr (self->known + (size_t) lane * variable->bytes, TRUE, variable->bytes) == NULL)
    return g_strdup (_ ("(undefined)"));

  GString *text = g_string_new (NULL);
  append_part (self, make_part (variable->type, 0, NULL, 0), lane, &most, text);
  return g_string_free (text, FALSE);
}

/* JSON has no infinity, no NaN and no whole number beyond 63 bits, so those are text, like pointers. */
static JsonNode *
leaf_to_json (const WgReadout *self, WgLeaf leaf, uint32_t lane)
{
  JsonNode *node = json_node_alloc ();
  uint64_t bits = 0;
  if (!wg_readout_get (self, &leaf, lane, &bits))
    return json_node_init_null (node);
  if (leaf.type->encoding == ENCODING_BOOL)
    return json_node_init_boolean (node, bits != 0);

  g_autofree char *text = wg_leaf_format (&leaf, self->journal, bits, WG_STYLE_EXACT);
  WgElement element = wg_leaf_normalise (&leaf, &bits);
  double real = wg_element_to_double (element, bits);
  if (wg_leaf_is_pointer (&leaf) || !isfinite (real) || (element == WG_ELEMENT_U64 && bits > INT64_MAX))
    return json_node_init_string (node, text);
  if (wg_element_is_float (element))
    return json_node_init_double (node, real);
  return json_node_init_int (node, leaf.bytes == sizeof bits ? (int64_t) bits : (int64_t) real);
}

static JsonNode *
part_to_json (const WgReadout *self, Part part, uint32_t lane)
{
  if (is_leaf (part))
    return leaf_to_json (self, make_leaf (part, NULL), lane);

  g_autoptr (GArray) children = list_children (part, UINT32_MAX);
  g_autoptr (JsonArray) array = json_array_new ();
  g_autoptr (JsonObject) object = json_object_new ();
  for (guint i = 0; i < children->len; i++) {
    Part child = g_array_index (children, Part, i);
    if (child.member != NULL)
      json_object_set_member (object, child.member->name, part_to_json (self, child, lane));
    else
      json_array_add_element (array, part_to_json (self, child, lane));
  }
  return part.axis != NULL ? json_node_init_array (json_node_alloc (), array)
                           : json_node_init_object (json_node_alloc (), object);
}

JsonNode *
wg_readout_to_json (const WgReadout *self, uint32_t lane)
{
  if (self->variable->storage == WG_STORAGE_NONE)
    return json_node_new (JSON_NODE_NULL);
  return part_to_json (self, make_part (self->variable->type, 0, NULL, 0), lane);
}
