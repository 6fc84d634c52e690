/* Keeps the file that we share with a program, and the details of each allocation. */
#include "gpu/programs/allocations.h"

#include "gpu/base/error.h"
#include "gpu/compile/symbol.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

/* A multiple of any page size. */
#define STEP_BYTES 65536
/* The rest of an allocation's last page holds this, so that a write there shows. */
#define FILLER 0xA5

static uint64_t
count_spare_bytes (const WgAllocation *allocation)
{
  return -allocation->bytes % (uint64_t) getpagesize ();
}

/* Makes the file longer by @bytes, and maps them. NULL if that fails. */
static uint8_t *
extend (WgSharedFile *self, uint64_t bytes)
{
  uint64_t start = self->bytes;
  uint64_t end = start + (bytes + STEP_BYTES - 1) / STEP_BYTES * STEP_BYTES;
  void *data = ftruncate (self->fd, (off_t) end) != 0
                   ? MAP_FAILED
                   : mmap (NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, self->fd, (off_t) start);
  if (data == MAP_FAILED)
    return NULL;
  self->bytes = end;
  return data;
}

WgSharedFile *
wg_shared_file_new (GError **error)
{
  g_autoptr (WgSharedFile) self = g_new0 (WgSharedFile, 1);
  self->fd = memfd_create ("warpglass-shared", MFD_CLOEXEC);
  self->head = self->fd < 0 ? NULL : (WgSharedHead *) extend (self, sizeof *self->head);
  if (self->head != NULL)
    return g_steal_pointer (&self);
  g_set_error (error, WG_ERROR, WG_ERROR_LIMIT, _ ("The program could not be started: %s."),
               g_strerror (errno));
  return NULL;
}

void
wg_shared_file_free (WgSharedFile *self)
{
  if (self->head != NULL)
    munmap (self->head, sizeof *self->head);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

gboolean
wg_shared_file_add (WgSharedFile *self, WgAllocation *allocation)
{
  WgAllocationDetails *details = wg_allocation_get_details (allocation);
  details->file_offset = self->bytes;
  details->mapped_bytes = allocation->bytes;
  details->mapping = allocation->host_data = extend (self, allocation->bytes);
  if (details->mapping == NULL)
    return FALSE;
  if (allocation->variable != NULL)
    wg_contents_read (allocation->contents, 0, allocation->bytes, details->mapping);
  memset (details->mapping + allocation->bytes, FILLER, count_spare_bytes (allocation));
  return TRUE;
}

WgAllocationDetails *
wg_allocation_get_details (WgAllocation *self)
{
  if (self->user_data == NULL) {
    WgAllocationDetails *details = self->user_data = g_new0 (WgAllocationDetails, 1);
    details->uses = g_ptr_array_new ();
  }
  return self->user_data;
}

void
wg_allocation_details_free (void *details)
{
  g_autofree WgAllocationDetails *self = details;
  g_ptr_array_unref (self->uses);
  g_free (self->watch);
  g_clear_pointer (&self->leftovers, g_array_unref);
  g_free (self->output.swapped_axes);
  if (self->mapping == NULL)
    return;
  /* This gives the file's pages back as well. */
  madvise (self->mapping, self->mapped_bytes, MADV_REMOVE);
  munmap (self->mapping, self->mapped_bytes);
}

gboolean
wg_allocation_find_overrun (WgAllocation *self, uint64_t *offset)
{
  uint64_t end = self->bytes + (self->host_data == NULL ? 0 : count_spare_bytes (self));
  for (*offset = self->bytes; *offset < end; ++*offset) {
    if (self->host_data[*offset] != FILLER)
      return TRUE;
  }
  return FALSE;
}

char *
wg_allocation_describe (WgAllocation *self, const char *main_file)
{
  const WgAllocationDetails *details = wg_allocation_get_details (self);
  if (self->variable != NULL)
    return wg_symbol_format_variable (self->variable->name);
  if (details->name != NULL)
    return g_strdup (details->name);
  g_autofree char *call = wg_call_site_describe (details->call, main_file);
  /* Translators: %s is "cudaMallocHost on line 7" or the like. */
  return g_strdup_printf (_ ("the memory from %s"), call);
}

char *
wg_allocation_describe_byte (WgAllocation *self, uint64_t offset, const char *main_file)
{
  const WgAllocationDetails *details = wg_allocation_get_details (self);
  g_autofree char *name = wg_allocation_describe (self, main_file);
  if (details->name == NULL || details->item_bytes == 0)
    return g_strdup_printf (_ ("byte %.0f of %s"), (double) offset, name);
  return self->variable != NULL && details->item_bytes == self->bytes && offset < self->bytes
             ? g_steal_pointer (&name)
             : g_strdup_printf ("%s[%" G_GUINT64_FORMAT "]", name, offset / details->item_bytes);
}

char *
wg_call_site_describe (WgCallSite site, const char *main_file)
{
  if (site.location.line == 0)
    return g_strdup (site.name);
  /* Translators: a function or a kernel, and then "line 7" or "line 7 of tile.cuh". */
  return g_strdup_printf (C_ ("call", "%s on %s"), site.name,
                          wg_location_describe (site.location, main_file));
}
