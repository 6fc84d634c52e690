/* The things that a program holds by a pointer. They are listed, so that one which is gone is known as such.
 */
#include "link.h"

#include <stdlib.h>

typedef struct Handle Handle;
struct Handle {
  Handle *next;
  WgHandleKind kind;
  max_align_t contents[];
};

static Handle *handles;

void *
wg_resize (void *memory, size_t bytes)
{
  void *resized = realloc (memory, bytes + 1);
  if (resized == NULL)
    wg_give_up (WG_SAY_NO_MEMORY);
  return resized;
}

void *
wg_handle_new (WgHandleKind kind, size_t bytes)
{
  Handle *handle = memset (wg_resize (NULL, sizeof *handle + bytes), 0, sizeof *handle + bytes);
  wg_lock ();
  *handle = (Handle){ handles, kind };
  handles = handle;
  wg_unlock ();
  return handle->contents;
}

/* The link that leads to @handle, or else the last. It needs the lock. */
static Handle **
find_link (const void *handle)
{
  Handle **link = &handles;
  while (*link != NULL && (*link)->contents != handle)
    link = &(*link)->next;
  return link;
}

int
wg_handle_is (const void *handle, WgHandleKind kind)
{
  wg_lock ();
  const Handle *found = *find_link (handle);
  int is_known = found != NULL && found->kind == kind;
  wg_unlock ();
  return is_known;
}

void *
wg_handle_find (WgHandleKind kind, uint64_t key)
{
  wg_lock ();
  Handle *found = handles;
  while (found != NULL && (found->kind != kind || memcmp (found->contents, &key, sizeof key) != 0))
    found = found->next;
  wg_unlock ();
  return found == NULL ? NULL : found->contents;
}

void
wg_handle_free (void *handle)
{
  wg_lock ();
  Handle **link = find_link (handle);
  Handle *found = *link;
  if (found != NULL)
    *link = found->next;
  wg_unlock ();
  free (found);
}
