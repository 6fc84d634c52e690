/* A pack is a table from URIs to bytes. Its files leave the arithmetic of paths to an ordinary GFile, which
 * is never opened unless the pack is recording. */
#include "gpu/base/pack.h"

#include "gpu/base/file.h"

#include <glib/gi18n.h>

#define MAX_RECORDED_BYTES (1U << 30)

struct WgPack {
  GHashTable *entries; /* from a URI to an Entry */
  gboolean is_recording;
};

typedef struct {
  char *name;
  GBytes *contents;
} Entry;

G_DECLARE_FINAL_TYPE (WgPackedFile, wg_packed_file, WG, PACKED_FILE, GObject)

struct _WgPackedFile {
  GObject parent_instance;

  WgPack *pack;
  GFile *place;
};

static void implement_file (GFileIface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WgPackedFile, wg_packed_file, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_FILE, implement_file))

/* The pack */

static void
free_entry (void *data)
{
  g_autofree Entry *entry = data;
  g_free (entry->name);
  g_bytes_unref (entry->contents);
}

WgPack *
wg_pack_new (void)
{
  WgPack *self = g_atomic_rc_box_new0 (WgPack);
  self->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_entry);
  return self;
}

WgPack *
wg_pack_new_recording (void)
{
  WgPack *self = wg_pack_new ();
  self->is_recording = TRUE;
  return self;
}

static void
clear_pack (void *pack)
{
  g_hash_table_unref (((WgPack *) pack)->entries);
}

void
wg_pack_unref (WgPack *self)
{
  g_atomic_rc_box_release_full (self, clear_pack);
}

static void
insert (WgPack *self, const char *uri, const char *name, GBytes *contents)
{
  Entry entry = { g_strdup (name), g_bytes_ref (contents) };
  g_hash_table_replace (self->entries, g_strdup (uri), g_memdup2 (&entry, sizeof entry));
}

void
wg_pack_add (WgPack *self, GFile *file, const char *name, GBytes *contents)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *usual_name = wg_file_describe (file);
  insert (self, uri, name != NULL ? name : usual_name, contents);
}

void
wg_pack_add_text (WgPack *self, GFile *file, const char *name, const char *text)
{
  g_autoptr (GBytes) contents = g_bytes_new (text, strlen (text));
  wg_pack_add (self, file, name, contents);
}

GVariant *
wg_pack_to_variant (WgPack *self)
{
  GVariantBuilder files;
  GHashTableIter entries;
  g_variant_builder_init (&files, G_VARIANT_TYPE (WG_PACK_TYPE));
  g_hash_table_iter_init (&entries, self->entries);
  for (void *uri, *value; g_hash_table_iter_next (&entries, &uri, &value);) {
    const Entry *entry = value;
    g_variant_builder_add (&files, "(ss@ay)", uri, entry->name,
                           g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, entry->contents, TRUE));
  }
  return g_variant_builder_end (&files);
}

WgPack *
wg_pack_new_from_variant (GVariant *files)
{
  WgPack *self = wg_pack_new ();
  for (size_t i = 0; i < g_variant_n_children (files); i++) {
    g_autofree char *uri = NULL;
    g_autofree char *name = NULL;
    g_autoptr (GVariant) bytes = NULL;
    g_variant_get_child (files, i, "(ss@ay)", &uri, &name, &bytes);
    /* A copy, which is aligned for any kind of element. */
    g_autoptr (GBytes) contents = g_bytes_new (g_variant_get_data (bytes), g_variant_get_size (bytes));
    insert (self, uri, name, contents);
  }
  return self;
}

/* Its files */

/* Takes @place, which may be NULL. */
static GFile *
new_file (WgPack *pack, GFile *place)
{
  if (place == NULL)
    return NULL;
  WgPackedFile *self = g_object_new (wg_packed_file_get_type (), NULL);
  self->pack = g_atomic_rc_box_acquire (pack);
  self->place = place;
  return G_FILE (self);
}

GFile *
wg_pack_get_file (WgPack *self, const char *uri)
{
  return new_file (self, wg_file_new_for_uri (uri, NULL));
}

gboolean
wg_file_is_packed (GFile *file)
{
  return WG_IS_PACKED_FILE (file);
}

static GFile *
get_place (GFile *file)
{
  return WG_PACKED_FILE (file)->place;
}

static char *
get_uri (GFile *file)
{
  return g_file_get_uri (get_place (file));
}

static const Entry *
find_entry (GFile *file)
{
  g_autofree char *uri = get_uri (file);
  return g_hash_table_lookup (WG_PACKED_FILE (file)->pack->entries, uri);
}

GBytes *
wg_packed_file_read (GFile *file)
{
  WgPackedFile *self = WG_PACKED_FILE (file);
  if (self->pack->is_recording && find_entry (file) == NULL &&
      wg_file_query_type (self->place) == G_FILE_TYPE_REGULAR) {
    g_autoptr (GBytes) contents = wg_file_read (self->place, MAX_RECORDED_BYTES, NULL);
    if (contents != NULL)
      wg_pack_add (self->pack, self->place, NULL, contents);
  }
  const Entry *entry = find_entry (file);
  return entry == NULL ? NULL : g_bytes_ref (entry->contents);
}

static GFile *
duplicate (GFile *file)
{
  return g_object_ref (file);
}

static guint
hash (GFile *file)
{
  return g_file_hash (get_place (file));
}

static gboolean
equal (GFile *file, GFile *other)
{
  return g_file_equal (get_place (file), get_place (other));
}

static gboolean
is_native (GFile *file G_GNUC_UNUSED)
{
  return FALSE;
}

static gboolean
has_uri_scheme (GFile *file G_GNUC_UNUSED, const char *scheme G_GNUC_UNUSED)
{
  return FALSE;
}

static char *
get_path (GFile *file G_GNUC_UNUSED)
{
  return NULL;
}

static char *
get_basename (GFile *file)
{
  char *name = g_file_get_basename (get_place (file));
  return name != NULL ? name : g_strdup ("");
}

static char *
get_parse_name (GFile *file)
{
  const Entry *entry = find_entry (file);
  g_autofree char *name = get_basename (file);
  return entry != NULL ? g_strdup (entry->name) : g_filename_display_name (name);
}

static GFile *
get_parent (GFile *file)
{
  return new_file (WG_PACKED_FILE (file)->pack, g_file_get_parent (get_place (file)));
}

static char *
get_relative_path (GFile *folder, GFile *file)
{
  return g_file_get_relative_path (get_place (folder), get_place (file));
}

static GFile *
resolve_relative_path (GFile *folder, const char *path)
{
  return new_file (WG_PACKED_FILE (folder)->pack, g_file_resolve_relative_path (get_place (folder), path));
}

/* wg_file_read comes here only for a file that the pack lacks. */
static GFileInputStream *
read_missing (GFile *file, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  g_autofree char *name = get_parse_name (file);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               _ ("“%s” is not among the files that came with the kernel."), name);
  return NULL;
}

static void
implement_file (GFileIface *interface)
{
  interface->dup = duplicate;
  interface->hash = hash;
  interface->equal = equal;
  interface->is_native = is_native;
  interface->has_uri_scheme = has_uri_scheme;
  interface->get_uri = get_uri;
  interface->get_path = get_path;
  interface->get_basename = get_basename;
  interface->get_parse_name = get_parse_name;
  interface->get_parent = get_parent;
  interface->get_relative_path = get_relative_path;
  interface->resolve_relative_path = resolve_relative_path;
  interface->read_fn = read_missing;
}

static void
wg_packed_file_finalize (GObject *object)
{
  wg_pack_unref (WG_PACKED_FILE (object)->pack);
  g_object_unref (WG_PACKED_FILE (object)->place);
  G_OBJECT_CLASS (wg_packed_file_parent_class)->finalize (object);
}

static void
wg_packed_file_class_init (WgPackedFileClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wg_packed_file_finalize;
}

static void
wg_packed_file_init (WgPackedFile *self G_GNUC_UNUSED)
{
}
