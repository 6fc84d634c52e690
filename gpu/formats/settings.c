/* What the user changed from a header. */
#include "gpu/formats/experiment.h"

void
wg_settings_set_constant (WgSettings *settings, const char *name, int64_t value)
{
  if (settings->constants == NULL)
    settings->constants = wg_constant_list_new ();
  wg_constant_list_set (settings->constants, name, value);
}

void
wg_settings_add_option (WgSettings *settings, const char *option)
{
  guint count = settings->options == NULL ? 0 : g_strv_length (settings->options);
  settings->options = g_renew (char *, settings->options, count + 2);
  settings->options[count] = g_strdup (option);
  settings->options[count + 1] = NULL;
}

void
wg_settings_set_header (WgSettings *settings, GFile *file, const char *text)
{
  g_set_object (&settings->header_file, file);
  g_free (settings->header_text);
  settings->header_text = g_strdup (text);
}

void
wg_settings_copy (const WgSettings *from, WgSettings *to)
{
  *to = *from;
  to->constants = NULL;
  to->options = g_strdupv (from->options);
  to->kernel = g_strdup (from->kernel);
  to->header_file = from->header_file == NULL ? NULL : g_object_ref (from->header_file);
  to->header_text = g_strdup (from->header_text);
  for (guint i = 0; from->constants != NULL && i < from->constants->len; i++) {
    const WgConstant *constant = &g_array_index (from->constants, WgConstant, i);
    wg_settings_set_constant (to, constant->name, constant->value);
  }
}

void
wg_settings_clear (WgSettings *settings)
{
  g_clear_pointer (&settings->constants, g_array_unref);
  g_strfreev (settings->options);
  g_free (settings->kernel);
  wg_settings_set_header (settings, NULL, NULL);
  *settings = (WgSettings){ 0 };
}
