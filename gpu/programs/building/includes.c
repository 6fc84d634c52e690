/* Follows #include lines through the user's own folders. Conditions are not worked out, and a macro may stand
 * for any name that a #define or a -D holds. */
#include "gpu/programs/building/includes.h"

#include "gpu/base/error.h"
#include "gpu/base/file.h"
#include "gpu/base/text.h"
#include "gpu/formats/experiment.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define DIRECTIVE "^\\s*#\\s*(include|import|define)\\w*\\s*(?:[^\"<\\n]*[\"<]([^\">\\n]+)[\">])?"

typedef struct {
  GRegex *directive;
  GPtrArray *folders;  /* from -I */
  GPtrArray *macros;   /* the names that macros hold */
  GHashTable *visited; /* files, by device and inode */
} Search;

static gboolean check_text (Search *self, const char *name, const char *folder, const char *text,
                            GError **error);

static gboolean
check_path (Search *self, const char *path, const char *includer, uint32_t line, GError **error)
{
  GStatBuf status;
  if (g_stat (path, &status) != 0 || S_ISDIR (status.st_mode) || g_str_equal (path, "/dev/null"))
    return TRUE;
  if (!S_ISREG (status.st_mode)) {
    g_autofree char *shown = g_filename_display_name (path);
    wg_set_error_at (error, WG_ERROR_COMPILE, includer, line,
                     _ ("The header “%s” is a pipe or a device. Only a plain file can be included."), shown);
    return FALSE;
  }
  if (!g_hash_table_add (self->visited,
                         g_strdup_printf ("%ju %ju", (uintmax_t) status.st_dev, (uintmax_t) status.st_ino)))
    return TRUE;

  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *name = wg_file_describe (file);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *text = wg_text_load (file, WG_MAX_SOURCE_BYTES, NULL);
  return text == NULL || check_text (self, name, folder, text, error);
}

static gboolean
check_header (Search *self, const char *header, const char *folder, const char *includer, uint32_t line,
              GError **error)
{
  for (guint i = folder == NULL; i <= self->folders->len; i++) {
    g_autofree char *path = g_canonicalize_filename (header, i == 0 ? folder : self->folders->pdata[i - 1]);
    if (g_file_test (path, G_FILE_TEST_EXISTS))
      return check_path (self, path, includer, line, error);
  }
  return TRUE;
}

static gboolean
check_text (Search *self, const char *name, const char *folder, const char *text, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  for (uint32_t i = 0; lines[i] != NULL; i++) {
    g_autoptr (GMatchInfo) match = NULL;
    if (!g_regex_match (self->directive, lines[i], 0, &match))
      continue;
    g_autofree char *directive = g_match_info_fetch (match, 1);
    g_autofree char *header = g_match_info_fetch (match, 2);
    gboolean has_name = header != NULL && header[0] != '\0';
    if (g_str_equal (directive, "define")) {
      if (has_name)
        g_ptr_array_add (self->macros, g_steal_pointer (&header));
      continue;
    }
    /* The file's own folder serves only names in quotes. */
    gboolean is_quoted = has_name && strchr (lines[i], '"') != NULL;
    if (has_name && !check_header (self, header, is_quoted ? folder : NULL, name, i + 1, error))
      return FALSE;
    for (guint j = 0; !has_name && j < self->macros->len; j++) {
      if (!check_header (self, self->macros->pdata[j], folder, name, i + 1, error))
        return FALSE;
    }
  }
  return TRUE;
}

gboolean
wg_check_includes (GFile *file, const char *name, const char *source, const GPtrArray *command,
                   GError **error)
{
  g_autoptr (GRegex) directive = g_regex_new (DIRECTIVE, G_REGEX_RAW, 0, NULL);
  g_autoptr (GPtrArray) folders = g_ptr_array_new ();
  g_autoptr (GPtrArray) macros = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) visited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < command->len; i++) {
    char *word = command->pdata[i];
    const char *opening = strpbrk (word, "\"<");
    if (g_str_has_prefix (word, "-I"))
      g_ptr_array_add (folders, word + strlen ("-I"));
    else if (g_str_has_prefix (word, "-D") && opening != NULL)
      g_ptr_array_add (macros, g_strndup (opening + 1, strcspn (opening + 1, "\">\\")));
  }
  /* So that a name with a whole path is looked at wherever it stands. */
  g_ptr_array_add (folders, "/");

  g_autoptr (GFile) parent = g_file_get_parent (file);
  return check_text (&(Search){ directive, folders, macros, visited }, name,
                     parent == NULL ? NULL : g_file_peek_path (parent), source, error);
}
