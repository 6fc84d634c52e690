/* Writes and reads each key that has a name in kept work. */
#include "ui/keys/key-file.h"

#include "gpu/base/error.h"
#include "gpu/base/file.h"

#include <glib/gi18n.h>
#include <math.h>

GFile *
wg_key_file_get_file (GKeyFile *file, const char *group, GError **error)
{
  g_autofree char *uri = g_key_file_get_string (file, group, "file", error);
  return uri != NULL ? wg_file_new_for_uri (uri, error) : NULL;
}

void
wg_key_file_set_file (GKeyFile *file, const char *group, GFile *value)
{
  g_autofree char *uri = g_file_get_uri (value);
  g_key_file_set_string (file, group, "file", uri);
}

/* Each has a line of its own, such as "let-TILE=8". */
static void
write_constants (GKeyFile *file, const char *group, const char *prefix, const GArray *constants)
{
  for (uint32_t i = 0; constants != NULL && i < constants->len; i++) {
    const WgConstant *constant = &g_array_index (constants, WgConstant, i);
    g_autofree char *name = g_strconcat (prefix, constant->name, NULL);
    g_key_file_set_int64 (file, group, name, constant->value);
  }
}

static void
write_key (GKeyFile *file, const char *group, const WgKey *key, const WgKeyParts *parts)
{
  const void *member = wg_keys_find_member (key, parts);

  switch (key->type) {
  case WG_KEY_TYPE_FLAG:
    g_key_file_set_boolean (file, group, key->kept, *(const gboolean *) member);
    break;
  case WG_KEY_TYPE_U64:
    g_key_file_set_uint64 (file, group, key->kept, *(const uint64_t *) member);
    break;
  case WG_KEY_TYPE_I64:
    g_key_file_set_int64 (file, group, key->kept, *(const int64_t *) member);
    break;
  case WG_KEY_TYPE_REAL:
  case WG_KEY_TYPE_ANGLE:
    g_key_file_set_double (file, group, key->kept, *(const double *) member);
    break;
  case WG_KEY_TYPE_TEXT:
    if (*(char *const *) member != NULL)
      g_key_file_set_string (file, group, key->kept, *(char *const *) member);
    break;
  case WG_KEY_TYPE_WORDS:
    if (*(const GStrv *) member != NULL)
      g_key_file_set_string_list (file, group, key->kept, *(const char **const *) member,
                                  g_strv_length (*(const GStrv *) member));
    break;
  case WG_KEY_TYPE_CONSTANTS:
    write_constants (file, group, key->kept, ((const WgSettings *) member)->constants);
    break;
  case WG_KEY_TYPE_NAME:
    if (*(const char *const *) member != NULL)
      g_key_file_set_string (file, group, key->kept, *(const char *const *) member);
    break;
  case WG_KEY_TYPE_DEVICE:
    if (*(const WgDevice *const *) member != NULL)
      g_key_file_set_string (file, group, key->kept, (*(const WgDevice *const *) member)->id);
    break;
  case WG_KEY_TYPE_VIEW:
    g_key_file_set_uint64 (file, group, key->kept, (*(const WgView *const *) member)->page);
    break;
  default:
    g_key_file_set_int64 (file, group, key->kept, (int64_t) wg_keys_get_number (key, parts));
  }
}

void
wg_key_file_write (GKeyFile *file, const char *group, const WgSetup *setup, const WgBookmark *bookmark)
{
  const WgKeyParts parts = { (WgSetup *) setup, (WgBookmark *) bookmark };
  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);

  wg_key_file_set_file (file, group, setup->file);
  for (uint32_t i = 0; i < n_keys; i++)
    if (keys[i].kept != NULL)
      write_key (file, group, &keys[i], &parts);
}

static void
read_constants (GKeyFile *file, const char *group, const char *prefix, WgSettings *settings, GError **error)
{
  g_auto (GStrv) names = g_key_file_get_keys (file, group, NULL, NULL);

  for (char **name = names; *name != NULL && *error == NULL; name++)
    if (g_str_has_prefix (*name, prefix))
      wg_settings_set_constant (settings, *name + strlen (prefix),
                                g_key_file_get_int64 (file, group, *name, error));
}

/* Sets @error, which must not be NULL, if the value cannot be read. FALSE means that it is out of range. */
static gboolean
read_key (GKeyFile *file, const char *group, const WgKey *key, const WgKeyParts *parts, GError **error)
{
  void *member = wg_keys_find_member (key, parts);
  g_autofree char *text = g_key_file_get_string (file, group, key->kept, NULL);

  switch (key->type) {
  case WG_KEY_TYPE_FLAG:
    *(gboolean *) member = g_key_file_get_boolean (file, group, key->kept, error);
    return TRUE;
  case WG_KEY_TYPE_U64:
    *(uint64_t *) member = g_key_file_get_uint64 (file, group, key->kept, error);
    break;
  case WG_KEY_TYPE_I64:
    *(int64_t *) member = g_key_file_get_int64 (file, group, key->kept, error);
    break;
  case WG_KEY_TYPE_I32:
    *(int32_t *) member = g_key_file_get_integer (file, group, key->kept, error);
    break;
  case WG_KEY_TYPE_REAL:
    *(double *) member = g_key_file_get_double (file, group, key->kept, error);
    break;
  case WG_KEY_TYPE_ANGLE:
    *(double *) member = g_key_file_get_double (file, group, key->kept, error);
    return isfinite (*(double *) member);
  case WG_KEY_TYPE_TEXT:
    *(char **) member = g_steal_pointer (&text);
    return TRUE;
  case WG_KEY_TYPE_WORDS:
    *(GStrv *) member = g_key_file_get_string_list (file, group, key->kept, NULL, NULL);
    return TRUE;
  case WG_KEY_TYPE_NAME:
    *(const char **) member = g_intern_string (text);
    return TRUE;
  case WG_KEY_TYPE_DEVICE:
    /* A profile's file may have gone since, which is no reason to lose the rest of the work. */
    *(const WgDevice **) member =
        text != NULL ? wg_device_find (text, g_path_is_absolute (text) ? NULL : error) : NULL;
    return TRUE;
  case WG_KEY_TYPE_VIEW:
    *(const WgView **) member =
        wg_views_find ((uint32_t) g_key_file_get_uint64 (file, group, key->kept, error));
    return *(const WgView **) member != NULL;
  default:
    *(uint32_t *) member = (uint32_t) g_key_file_get_uint64 (file, group, key->kept, error);
  }
  return wg_keys_allows_number (key, wg_keys_get_number (key, parts));
}

gboolean
wg_key_file_read (GKeyFile *file, const char *group, WgSetup *setup, WgBookmark *bookmark, GError **error)
{
  const WgKeyParts parts = { setup, bookmark };
  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);
  GError *failure = NULL;
  const char *out_of_range = NULL;

  *bookmark = wg_bookmark_initial ();
  setup->file = wg_key_file_get_file (file, group, &failure);
  for (const WgKey *key = keys; key < keys + n_keys && failure == NULL && out_of_range == NULL; key++) {
    if (key->type == WG_KEY_TYPE_CONSTANTS)
      read_constants (file, group, key->kept, wg_keys_find_member (key, &parts), &failure);
    else if (key->kept != NULL && g_key_file_has_key (file, group, key->kept, NULL) &&
             !read_key (file, group, key, &parts, &failure))
      out_of_range = key->kept;
  }
  if (wg_views_page_name (bookmark->page) == NULL)
    out_of_range = "page";

  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (out_of_range != NULL)
    g_set_error (error, WG_ERROR, WG_ERROR_FORMAT, _ ("The value of “%s” is out of range."), out_of_range);
  return failure == NULL && out_of_range == NULL;
}
