/* Keeps what has been read until it makes a whole line. */
#include "gpu/remote/lines.h"

#include <errno.h>
#include <unistd.h>

#define READ_BYTES 65536

gboolean
wg_lines_read (WgLines *self)
{
  if (self->text == NULL)
    self->text = g_string_new (NULL);
  g_string_erase (self->text, 0, (gssize) self->start);
  self->searched -= self->start;
  self->start = 0;
  size_t length = self->text->len;
  self->is_overlong = length > self->max_line_bytes;
  if (self->is_overlong)
    return FALSE;

  g_string_set_size (self->text, length + READ_BYTES);
  ssize_t added = read (self->descriptor, self->text->str + length, READ_BYTES);
  gboolean goes_on = added > 0 || (added < 0 && errno == EINTR);
  g_string_set_size (self->text, length + MAX (added, 0));
  return goes_on;
}

char *
wg_lines_next (WgLines *self)
{
  char *line = self->text->str + self->start;
  char *end = memchr (self->text->str + self->searched, '\n', self->text->len - self->searched);
  self->searched = end == NULL ? self->text->len : (size_t) (end + 1 - self->text->str);
  if (end == NULL)
    return NULL;

  self->start = self->searched;
  *(end > line && end[-1] == '\r' ? end - 1 : end) = '\0';
  return line;
}

const char *
wg_lines_get_rest (const WgLines *self)
{
  return self->text == NULL ? "" : self->text->str + self->start;
}

void
wg_lines_clear (WgLines *self)
{
  if (self->text != NULL)
    g_string_free (g_steal_pointer (&self->text), TRUE);
}
