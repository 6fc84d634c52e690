/* Reads and writes contents chunk by chunk, copying those that another version shares. */
#include "gpu/model/contents.h"

#include <string.h>

/* The part of a range that lies in one chunk. */
typedef struct {
  uint64_t chunk;
  size_t start;
  size_t bytes;
} Part;

static uint8_t zeros[WG_CHUNK_BYTES];

static Part
first_part (uint64_t offset, uint64_t bytes)
{
  size_t start = offset % WG_CHUNK_BYTES;
  return (Part){ offset / WG_CHUNK_BYTES, start, MIN (bytes, WG_CHUNK_BYTES - start) };
}

static size_t
measure_chunk (const WgContents *self, uint64_t chunk)
{
  return MIN (self->bytes - chunk * WG_CHUNK_BYTES, WG_CHUNK_BYTES);
}

static const uint8_t *
get_values (const WgContents *self, Part part)
{
  GBytes *values = self->chunks[part.chunk].values;
  return (values != NULL ? (const uint8_t *) g_bytes_get_data (values, NULL) : zeros) + part.start;
}

WgContents *
wg_contents_new (uint64_t bytes, gboolean starts_written)
{
  uint64_t n_chunks = (bytes + WG_CHUNK_BYTES - 1) / WG_CHUNK_BYTES;
  WgContents *self = g_malloc0 (sizeof (WgContents) + n_chunks * sizeof (WgChunk));
  g_atomic_ref_count_init (&self->references);
  self->bytes = bytes;
  self->starts_written = starts_written;
  self->n_chunks = n_chunks;
  return self;
}

WgContents *
wg_contents_new_from_bytes (GBytes *values)
{
  WgContents *self = wg_contents_new (g_bytes_get_size (values), TRUE);
  for (uint64_t i = 0; i < self->n_chunks; i++)
    self->chunks[i].values = g_bytes_new_from_bytes (values, i * WG_CHUNK_BYTES, measure_chunk (self, i));
  return self;
}

WgContents *
wg_contents_ref (WgContents *self)
{
  g_atomic_ref_count_inc (&self->references);
  return self;
}

void
wg_contents_unref (WgContents *self)
{
  if (!g_atomic_ref_count_dec (&self->references))
    return;
  for (uint64_t i = 0; i < self->n_chunks; i++) {
    g_bytes_unref (self->chunks[i].values);
    g_bytes_unref (self->chunks[i].unwritten);
  }
  g_free (self);
}

void
wg_contents_read (const WgContents *self, uint64_t offset, uint64_t bytes, uint8_t *destination)
{
  for (uint64_t done = 0; done < bytes;) {
    Part part = first_part (offset + done, bytes - done);
    memcpy (destination + done, get_values (self, part), part.bytes);
    done += part.bytes;
  }
}

/* Of the bytes that @among flags, or of all if that is NULL. */
static size_t
count_unwritten_in (const WgContents *self, Part part, const uint8_t *among)
{
  const WgChunk *chunk = &self->chunks[part.chunk];
  gboolean is_blank = chunk->values == NULL && !self->starts_written;
  if (chunk->unwritten == NULL && (!is_blank || among == NULL))
    return is_blank ? part.bytes : 0;

  const uint8_t *flags = is_blank ? NULL : g_bytes_get_data (chunk->unwritten, NULL);
  size_t count = 0;
  for (size_t i = 0; i < part.bytes; i++)
    count += (is_blank || flags[part.start + i]) && (among == NULL || among[i]);
  return count;
}

uint64_t
wg_contents_count_unwritten (const WgContents *self, uint64_t offset, uint64_t bytes)
{
  uint64_t count = 0;
  for (uint64_t done = 0; done < bytes;) {
    Part part = first_part (offset + done, bytes - done);
    count += count_unwritten_in (self, part, NULL);
    done += part.bytes;
  }
  return count;
}

gboolean
wg_contents_is_blank (const WgContents *self)
{
  for (uint64_t i = 0; i < self->n_chunks; i++) {
    if (self->chunks[i].values != NULL)
      return FALSE;
  }
  return !self->starts_written;
}

static GBytes *
share (GBytes *bytes)
{
  return bytes == NULL ? NULL : g_bytes_ref (bytes);
}

/* Takes the reference to @self, and returns a version that nobody else holds. */
static WgContents *
make_private (WgContents *self)
{
  if (g_atomic_ref_count_compare (&self->references, 1))
    return self;
  WgContents *copy = wg_contents_new (self->bytes, self->starts_written);
  for (uint64_t i = 0; i < self->n_chunks; i++)
    copy->chunks[i] = (WgChunk){ share (self->chunks[i].values), share (self->chunks[i].unwritten) };
  wg_contents_unref (self);
  return copy;
}

/* Takes @bytes, and returns data that may be changed. GLib copies it only if it is shared. NULL gives @size
 * bytes that hold @initial. */
static uint8_t *
take_data (GBytes *bytes, size_t size, int initial)
{
  return bytes != NULL ? g_bytes_unref_to_data (bytes, &size) : memset (g_malloc (size), initial, size);
}

static void
write_part (WgContents *self, Part part, const uint8_t *source, const uint8_t *is_written)
{
  WgChunk *chunk = &self->chunks[part.chunk];
  size_t size = measure_chunk (self, part.chunk);
  if (part.bytes == size && is_written == NULL) {
    g_bytes_unref (chunk->values);
    g_bytes_unref (chunk->unwritten);
    /* After a memset, one chunk serves for all. */
    GBytes *before = part.chunk > 0 && size == WG_CHUNK_BYTES ? chunk[-1].values : NULL;
    gboolean is_alike = before != NULL && memcmp (g_bytes_get_data (before, NULL), source, size) == 0;
    *chunk = (WgChunk){ is_alike ? g_bytes_ref (before) : g_bytes_new (source, size) };
    return;
  }

  gboolean has_unwritten = chunk->unwritten != NULL || (chunk->values == NULL && !self->starts_written);
  uint8_t *values = take_data (chunk->values, size, 0);
  memcpy (values + part.start, source, part.bytes);
  chunk->values = g_bytes_new_take (values, size);
  if (!has_unwritten)
    return;

  g_autofree uint8_t *flags = take_data (g_steal_pointer (&chunk->unwritten), size, TRUE);
  for (size_t i = 0; i < part.bytes; i++)
    flags[part.start + i] &= is_written != NULL && !is_written[i];
  if (memchr (flags, TRUE, size) != NULL)
    chunk->unwritten = g_bytes_new_take (g_steal_pointer (&flags), size);
}

void
wg_contents_write (WgContents **self, uint64_t offset, uint64_t bytes, const uint8_t *source,
                   const uint8_t *is_written)
{
  for (uint64_t done = 0; done < bytes;) {
    Part part = first_part (offset + done, bytes - done);
    const uint8_t *flags = is_written == NULL ? NULL : is_written + done;
    if (memcmp (get_values (*self, part), source + done, part.bytes) != 0 ||
        count_unwritten_in (*self, part, flags) > 0) {
      *self = make_private (*self);
      write_part (*self, part, source + done, flags);
    }
    done += part.bytes;
  }
}

static gboolean
has_unwritten_in (const WgContents *self, Part part)
{
  const WgChunk *chunk = &self->chunks[part.chunk];
  if (chunk->unwritten == NULL)
    return chunk->values == NULL && !self->starts_written;
  const uint8_t *flags = g_bytes_get_data (chunk->unwritten, NULL);
  return memchr (flags + part.start, TRUE, part.bytes) != NULL;
}

gboolean
wg_contents_has_unwritten (const WgContents *self, uint64_t offset, uint64_t bytes)
{
  for (uint64_t done = 0; done < bytes;) {
    Part part = first_part (offset + done, bytes - done);
    if (has_unwritten_in (self, part))
      return TRUE;
    done += part.bytes;
  }
  return FALSE;
}

static void
flag_unwritten_in (const WgContents *self, Part part, uint8_t *is_unwritten)
{
  GBytes *flags = self->chunks[part.chunk].unwritten;
  if (flags != NULL)
    memcpy (is_unwritten, (const uint8_t *) g_bytes_get_data (flags, NULL) + part.start, part.bytes);
  else
    memset (is_unwritten, has_unwritten_in (self, part), part.bytes);
}

void
wg_contents_flag_unwritten (const WgContents *self, uint64_t offset, uint64_t bytes, uint8_t *is_unwritten)
{
  for (uint64_t done = 0; done < bytes;) {
    Part part = first_part (offset + done, bytes - done);
    flag_unwritten_in (self, part, is_unwritten + done);
    done += part.bytes;
  }
}

void
wg_contents_update (WgContents **self, uint64_t offset, uint64_t bytes, const uint8_t *source)
{
  for (uint64_t done = 0; done < bytes;) {
    Part part = first_part (offset + done, bytes - done);
    const uint8_t *values = get_values (*self, part);
    if (memcmp (values, source + done, part.bytes) != 0) {
      g_autofree uint8_t *has_changed = has_unwritten_in (*self, part) ? g_malloc (part.bytes) : NULL;
      for (size_t i = 0; has_changed != NULL && i < part.bytes; i++)
        has_changed[i] = values[i] != source[done + i];
      *self = make_private (*self);
      write_part (*self, part, source + done, has_changed);
    }
    done += part.bytes;
  }
}

/* A NULL for @is_unwritten clears the flags. */
static void
set_flags (WgContents *self, Part part, const uint8_t *is_unwritten)
{
  WgChunk *chunk = &self->chunks[part.chunk];
  size_t size = measure_chunk (self, part.chunk);
  gboolean is_blank = chunk->values == NULL && !self->starts_written;
  if (chunk->values == NULL)
    chunk->values = g_bytes_new_static (zeros, size);
  if (is_unwritten == NULL && part.bytes == size) {
    g_clear_pointer (&chunk->unwritten, g_bytes_unref);
    return;
  }

  g_autofree uint8_t *flags = take_data (g_steal_pointer (&chunk->unwritten), size, is_blank);
  memcpy (flags + part.start, is_unwritten != NULL ? is_unwritten : zeros, part.bytes);
  if (memchr (flags, TRUE, size) != NULL)
    chunk->unwritten = g_bytes_new_take (g_steal_pointer (&flags), size);
}

void
wg_contents_mark_written (WgContents **self, uint64_t offset, uint64_t bytes)
{
  for (uint64_t done = 0; done < bytes;) {
    Part part = first_part (offset + done, bytes - done);
    if (has_unwritten_in (*self, part)) {
      *self = make_private (*self);
      set_flags (*self, part, NULL);
    }
    done += part.bytes;
  }
}

void
wg_contents_replace (WgContents **self, uint64_t offset, uint64_t bytes, const uint8_t *source,
                     const uint8_t *is_unwritten)
{
  g_autofree uint8_t *flags = g_malloc (MIN (bytes, WG_CHUNK_BYTES));
  wg_contents_update (self, offset, bytes, source);
  for (uint64_t done = 0; done < bytes;) {
    Part part = first_part (offset + done, bytes - done);
    flag_unwritten_in (*self, part, flags);
    if (memcmp (flags, is_unwritten + done, part.bytes) != 0) {
      *self = make_private (*self);
      set_flags (*self, part, is_unwritten + done);
    }
    done += part.bytes;
  }
}

/* Looks for the first byte of a chunk that differs, or for the last. */
static gboolean
find_change_in (const WgContents *self, const WgContents *other, uint64_t chunk, gboolean wants_last,
                uint64_t *offset)
{
  if (self->chunks[chunk].values == other->chunks[chunk].values &&
      self->chunks[chunk].unwritten == other->chunks[chunk].unwritten)
    return FALSE;

  Part part = { chunk, 0, measure_chunk (self, chunk) };
  g_autofree uint8_t *flags = g_malloc (2 * part.bytes);
  flag_unwritten_in (self, part, flags);
  flag_unwritten_in (other, part, flags + part.bytes);
  const uint8_t *ours = get_values (self, part);
  const uint8_t *theirs = get_values (other, part);
  for (size_t step = 0; step < part.bytes; step++) {
    size_t i = wants_last ? part.bytes - 1 - step : step;
    *offset = chunk * WG_CHUNK_BYTES + i;
    if (ours[i] != theirs[i] || flags[i] != flags[part.bytes + i])
      return TRUE;
  }
  return FALSE;
}

gboolean
wg_contents_find_changes (const WgContents *self, const WgContents *other, uint64_t *first, uint64_t *end)
{
  uint64_t chunk = self == other ? self->n_chunks : 0;
  while (chunk < self->n_chunks && !find_change_in (self, other, chunk, FALSE, first))
    chunk++;
  if (chunk == self->n_chunks)
    return FALSE;

  for (chunk = self->n_chunks - 1; !find_change_in (self, other, chunk, TRUE, end);)
    chunk--;
  ++*end;
  return TRUE;
}
