/* Follows the editor, the disk and the document. While the editor's text equals the file's, the document has
 * no source of its own, and jobs read the file. */
#include "ui/state/edited-file.h"

#include "gpu/base/text-format.h"
#include "gpu/base/text.h"
#include "gpu/programs/building/project.h"
#include "ui/base/object.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

#define TYPING_PAUSE_MS 100
/* Other editors save in several steps. */
#define DISK_PAUSE_MS 150

struct _WgEditedFile {
  GObject parent_instance;

  WgDocument *document;
  GtkTextBuffer *buffer;
  WgSetup setup; /* the latest that was about this text */

  char *saved; /* the file's text as it was last read or written, or NULL */
  WgTextFormat format;
  GFileMonitor *monitor;
  WgDraft *draft;
  guint typing_source;
  guint disk_source;

  gboolean edited;  /* the user has made the text differ from the file's */
  gboolean missing; /* the file has gone since it was read */
  gboolean waiting; /* for the answer to a signal */
  gboolean filling; /* the buffer is being changed, and not by the user */
  gboolean draft_failed;
  gboolean skips_recent_files;
};

G_DEFINE_FINAL_TYPE (WgEditedFile, wg_edited_file, G_TYPE_OBJECT)

static char *
dup_text (WgEditedFile *self)
{
  char *text = NULL;
  g_object_get (self->buffer, "text", &text, NULL);
  wg_text_normalize (text);
  return text;
}

/* NULL if it cannot be read, or, like a pipe, could not be read twice. */
static char *
read_file (GFile *file)
{
  if (g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) != G_FILE_TYPE_REGULAR)
    return NULL;
  return wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL);
}

/* Takes @text. */
static void
set_saved (WgEditedFile *self, char *text)
{
  g_free (self->saved);
  self->saved = text;
}

static void
show_afresh (WgEditedFile *self, const char *text)
{
  GtkTextIter start;
  self->filling = TRUE;
  gtk_text_buffer_set_text (self->buffer, text == NULL ? "" : text, -1);
  self->filling = FALSE;
  gtk_text_buffer_get_start_iter (self->buffer, &start);
  gtk_text_buffer_place_cursor (self->buffer, &start);
}

/* Only the part that differs is replaced, so the cursor and the scroll stay, and Undo brings it back. */
static void
replace_text (WgEditedFile *self, const char *text)
{
  g_autofree char *shown = NULL;
  g_object_get (self->buffer, "text", &shown, NULL);
  glong old_length = 0;
  glong new_length = 0;
  g_autofree gunichar *old = g_utf8_to_ucs4_fast (shown, -1, &old_length);
  g_autofree gunichar *new = g_utf8_to_ucs4_fast (text, -1, &new_length);
  glong first = 0;
  while (first < MIN (old_length, new_length) && old[first] == new[first])
    first++;
  for (; MIN (old_length, new_length) > first && old[old_length - 1] == new[new_length - 1]; old_length--)
    new_length--;

  GtkTextIter start;
  GtkTextIter end;
  g_autofree char *middle = g_utf8_substring (text, first, new_length);
  gtk_text_buffer_get_iter_at_offset (self->buffer, &start, (int32_t) first);
  gtk_text_buffer_get_iter_at_offset (self->buffer, &end, (int32_t) old_length);
  self->filling = TRUE;
  gtk_text_buffer_begin_user_action (self->buffer);
  gtk_text_buffer_delete (self->buffer, &start, &end);
  gtk_text_buffer_insert (self->buffer, &start, middle, -1);
  gtk_text_buffer_end_user_action (self->buffer);
  self->filling = FALSE;
}

static void
update_draft (WgEditedFile *self)
{
  if (!wg_edited_file_is_unsaved (self)) {
    g_clear_pointer (&self->draft, wg_draft_discard);
    return;
  }
  if (self->draft == NULL)
    self->draft = wg_draft_new ();

  g_autofree char *text = dup_text (self);
  g_autoptr (GError) error = NULL;
  if (!wg_draft_write (self->draft, self->setup.file, text, self->saved, &error) && !self->draft_failed)
    wg_document_announce (self->document, _ ("Unsaved work will not survive a crash: %s"), error->message);
  self->draft_failed = error != NULL;
}

/* The draft comes first, in case it is this very run that crashes. */
static void
run_text (WgEditedFile *self)
{
  g_clear_handle_id (&self->typing_source, g_source_remove);
  update_draft (self);

  g_autofree char *text = dup_text (self);
  const char *before = wg_document_get_source (self->document);
  if (before != NULL)
    wg_setup_yield_to_edit (&self->setup, before, text);
  g_free (self->setup.source);
  self->setup.source = self->missing || g_strcmp0 (text, self->saved) != 0 ? g_steal_pointer (&text) : NULL;
  wg_document_set_setup (self->document, &self->setup);
  g_signal_emit_by_name (self, "changed");
}

static void
on_typing_paused (void *data)
{
  WgEditedFile *self = data;
  self->typing_source = 0;
  run_text (self);
}

static void
compare_with_saved (WgEditedFile *self)
{
  g_autofree char *text = dup_text (self);
  self->edited = !g_str_equal (text, self->saved == NULL ? "" : self->saved);
}

static void
on_buffer_changed (WgEditedFile *self)
{
  if (self->filling || self->setup.file == NULL)
    return;

  compare_with_saved (self);
  g_clear_handle_id (&self->typing_source, g_source_remove);
  self->typing_source = g_timeout_add_once (TYPING_PAUSE_MS, on_typing_paused, self);
  g_signal_emit_by_name (self, "changed");
}

/* The file on disk */

void
wg_edited_file_resolve (WgEditedFile *self, gboolean reload)
{
  char *text = read_file (self->setup.file);
  self->waiting = FALSE;
  if (text != NULL) {
    set_saved (self, text);
    self->format = wg_text_format_of_file (self->setup.file);
  }
  if (text != NULL && reload)
    replace_text (self, text);
  compare_with_saved (self);
  run_text (self);
}

static void
check_disk (WgEditedFile *self)
{
  if (self->waiting || wg_edited_file_is_built_in (self))
    return;

  g_autofree char *on_disk = read_file (self->setup.file);
  g_autofree char *text = dup_text (self);
  gboolean was_missing = self->missing;
  self->missing = self->saved != NULL && !g_file_query_exists (self->setup.file, NULL);
  if (on_disk == NULL || g_strcmp0 (on_disk, self->saved) == 0) {
    if (self->missing && !was_missing)
      wg_document_announce (self->document, _ ("The file has been moved or deleted. Save to keep this text"));
    if (self->missing != was_missing)
      run_text (self);
  } else if (!self->edited || g_str_equal (on_disk, text)) {
    wg_edited_file_resolve (self, TRUE);
  } else {
    update_draft (self);
    self->waiting = TRUE;
    g_signal_emit_by_name (self, "conflicted");
  }
}

static void
on_disk_paused (void *data)
{
  WgEditedFile *self = data;
  self->disk_source = 0;
  check_disk (self);
}

static void
check_disk_soon (WgEditedFile *self)
{
  g_clear_handle_id (&self->disk_source, g_source_remove);
  self->disk_source = g_timeout_add_once (DISK_PAUSE_MS, on_disk_paused, self);
}

/* The desktop keeps the list. ui/widgets/editor/recent-menu.c shows our part of it. */
static void
add_to_recent_files (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  GtkRecentData data = { .mime_type = wg_file_is_folder (file) ? "inode/directory" : "text/x-cuda",
                         .app_name = WG_APP_ID,
                         .app_exec = "warpglass %f" };

  /* GTK 4.8 does not make the list's folder, which a new account lacks. */
  g_mkdir_with_parents (g_get_user_data_dir (), S_IRWXU);
  gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri, &data);
}

static void
watch_file (WgEditedFile *self)
{
  g_clear_object (&self->monitor);
  self->missing = FALSE;
  if (wg_edited_file_is_built_in (self))
    return;

  if (!self->skips_recent_files && (self->saved != NULL || wg_file_is_folder (self->setup.file)))
    add_to_recent_files (self->setup.file);
  g_autoptr (GFile) target = wg_file_follow_links (self->setup.file);
  self->monitor = g_file_monitor_file (target, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (check_disk_soon), self, G_CONNECT_SWAPPED);
}

gboolean
wg_edited_file_save (WgEditedFile *self, GFile *file, GError **error)
{
  if (g_file_equal (file, self->setup.file))
    check_disk (self);
  if (self->waiting)
    return FALSE;

  g_autofree char *text = dup_text (self);
  const char *encoding = self->format.encoding;
  if (!wg_text_save (file, text, &self->format, error))
    return FALSE;
  if (!g_str_equal (encoding, self->format.encoding))
    wg_document_announce (self->document, _ ("Saved as UTF-8, since %s lacks some of the characters"),
                          encoding);

  set_saved (self, g_steal_pointer (&text));
  g_set_object (&self->setup.file, file);
  self->edited = FALSE;
  watch_file (self);
  run_text (self);
  return TRUE;
}

/* The document */

static void
keep_setup (WgEditedFile *self)
{
  wg_setup_clear (&self->setup);
  wg_setup_copy (wg_document_get_setup (self->document), &self->setup);
}

static gboolean
is_in_document (WgEditedFile *self)
{
  const WgSetup *setup = wg_document_get_setup (self->document);
  return self->setup.file != NULL && g_file_equal (setup->file, self->setup.file) &&
         g_strcmp0 (setup->source, self->setup.source) == 0;
}

static void
follow_document (WgEditedFile *self)
{
  g_clear_handle_id (&self->typing_source, g_source_remove);
  g_clear_pointer (&self->draft, wg_draft_discard);
  keep_setup (self);
  set_saved (self, read_file (self->setup.file));
  self->format = self->saved == NULL ? WG_TEXT_FORMAT_PLAIN : wg_text_format_of_file (self->setup.file);
  self->edited = FALSE;
  show_afresh (self, self->setup.source != NULL ? self->setup.source : self->saved);
  watch_file (self);
  g_signal_emit_by_name (self, "changed");
}

/* A job reads the file too. That reveals a change on a file system that cannot be monitored, and gives the
 * text of a pipe. */
static void
notice_what_was_read (WgEditedFile *self)
{
  const char *read = wg_document_get_source (self->document);
  if (self->setup.source != NULL || read == NULL || g_strcmp0 (read, self->saved) == 0)
    return;

  if (self->saved == NULL && !self->edited)
    show_afresh (self, read);
  check_disk_soon (self);
}

/* Whatever turns the document to other text passes here, so nothing can drop unsaved work unasked. */
static void
on_setup_changed (WgEditedFile *self)
{
  if (wg_document_get_setup (self->document)->file == NULL || self->waiting)
    return;

  if (is_in_document (self)) {
    keep_setup (self);
    notice_what_was_read (self);
  } else if (wg_edited_file_is_unsaved (self)) {
    g_clear_handle_id (&self->typing_source, g_source_remove);
    update_draft (self);

    self->waiting = TRUE;
    g_signal_emit_by_name (self, "displaced");
  } else {
    follow_document (self);
  }
}

void
wg_edited_file_discard (WgEditedFile *self)
{
  gboolean is_displaced = !is_in_document (self);
  self->waiting = self->edited = self->missing = FALSE;
  if (!is_displaced)
    wg_document_set_source (self->document, NULL);
  follow_document (self);
}

gboolean
wg_edited_file_come_back (WgEditedFile *self)
{
  self->waiting = FALSE;
  if (is_in_document (self))
    return FALSE;

  wg_document_set_setup (self->document, &self->setup);
  run_text (self);
  check_disk_soon (self);
  return TRUE;
}

void
wg_edited_file_prepend (WgEditedFile *self, const char *text)
{
  g_autofree char *rest = dup_text (self);
  g_autofree char *whole = g_strconcat (text, rest, NULL);
  replace_text (self, whole);
  compare_with_saved (self);
  run_text (self);
}

gboolean
wg_edited_file_shows_draft (WgEditedFile *self, const WgDraft *draft)
{
  return self->setup.file != NULL && g_file_equal (self->setup.file, draft->file) &&
         g_strcmp0 (self->setup.source, draft->text) == 0;
}

void
wg_edited_file_recover (WgEditedFile *self, WgDraft *draft)
{
  if (self->setup.file == NULL || !g_file_equal (self->setup.file, draft->file))
    wg_document_open (self->document, draft->file);

  g_clear_pointer (&self->draft, wg_draft_discard);
  self->draft = draft;
  set_saved (self, g_strdup (draft->saved));
  replace_text (self, draft->text);
  compare_with_saved (self);
  run_text (self);
  check_disk_soon (self);
}

void
wg_edited_file_keep_out_of_recent_files (WgEditedFile *self)
{
  self->skips_recent_files = TRUE;
}

GFile *
wg_edited_file_get_file (WgEditedFile *self)
{
  return self->setup.file;
}

gboolean
wg_edited_file_is_built_in (WgEditedFile *self)
{
  return self->setup.file == NULL || g_file_has_uri_scheme (self->setup.file, "resource");
}

gboolean
wg_edited_file_is_unsaved (WgEditedFile *self)
{
  return self->edited || self->missing;
}

/* A window that is destroyed without being asked, as for a restart, leaves its draft behind. */
static void
wg_edited_file_finalize (GObject *object)
{
  WgEditedFile *self = WG_EDITED_FILE (object);
  self->draft_failed = TRUE;
  update_draft (self);
  g_clear_pointer (&self->draft, wg_draft_free);
  g_clear_handle_id (&self->typing_source, g_source_remove);
  g_clear_handle_id (&self->disk_source, g_source_remove);
  g_clear_object (&self->monitor);
  g_object_unref (self->buffer);
  g_object_unref (self->document);
  wg_setup_clear (&self->setup);
  g_free (self->saved);
  G_OBJECT_CLASS (wg_edited_file_parent_class)->finalize (object);
}

static void
wg_edited_file_class_init (WgEditedFileClass *class)
{
  static const char *const signals[] = { "changed", "displaced", "conflicted" };
  G_OBJECT_CLASS (class)->finalize = wg_edited_file_finalize;
  for (size_t i = 0; i < G_N_ELEMENTS (signals); i++)
    wg_object_add_signal (class, signals[i], G_TYPE_NONE);
}

static void
wg_edited_file_init (WgEditedFile *self)
{
  self->format = WG_TEXT_FORMAT_PLAIN;
}

WgEditedFile *
wg_edited_file_new (WgDocument *document, GtkTextBuffer *buffer)
{
  WgEditedFile *self = g_object_new (WG_TYPE_EDITED_FILE, NULL);
  self->document = g_object_ref (document);
  self->buffer = g_object_ref (buffer);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_setup_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "changed", G_CALLBACK (on_buffer_changed), self, G_CONNECT_SWAPPED);
  on_setup_changed (self);
  return self;
}
