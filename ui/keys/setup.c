/* Copies setups, and turns them into what gpu/ takes. */
#include "ui/keys/setup.h"

#include "gpu/base/text.h"
#include "gpu/formats/header.h"
#include "gpu/programs/building/project.h"

void
wg_setup_copy (const WgSetup *from, WgSetup *to)
{
  *to = *from;
  to->file = from->file == NULL ? NULL : g_object_ref (from->file);
  to->source = g_strdup (from->source);
  to->captured = from->captured == NULL ? NULL : wg_launch_ref (from->captured);
  to->settings = (WgSettings){ 0 };
  wg_settings_copy (&from->settings, &to->settings);
}

void
wg_setup_clear (WgSetup *self)
{
  g_clear_object (&self->file);
  g_free (self->source);
  g_clear_pointer (&self->captured, wg_launch_unref);
  wg_settings_clear (&self->settings);
  *self = (WgSetup){ 0 };
}

void
wg_setup_get_settings (const WgSetup *self, WgSettings *to)
{
  wg_settings_copy (&self->settings, to);
  /* An edit may take away a constant that the user had changed. */
  to->skips_unknown_constants = TRUE;
  if (self->unoptimised)
    wg_settings_add_option (to, "-G");
}

void
wg_setup_extract_debug_option (WgSetup *self)
{
  g_auto (GStrv) options = g_steal_pointer (&self->settings.options);

  self->unoptimised = FALSE;
  for (char **option = options; option != NULL && *option != NULL; option++) {
    if (g_str_equal (*option, "-G"))
      self->unoptimised = TRUE;
    else
      wg_settings_add_option (&self->settings, *option);
  }
}

WgJobOptions
wg_setup_get_job_options (const WgSetup *self)
{
  return (WgJobOptions){
    .engine = self->engine,
    .remote = self->remote,
    .profile = self->profile,
    .run = { .time_limit_s = self->time_limit_s,
             .budget_s = self->budget_s,
             .seed = self->seed,
             .n_threads = self->n_threads },
    .timing = self->timing,
    .skip_timing = self->skip_timing,
  };
}

WgLaunch *
wg_setup_get_captured (const WgSetup *self, const char *source)
{
  const WgSourceFile *built =
      self->captured == NULL ? NULL : self->captured->kernel->module->sources->pdata[0];
  /* A folder has no text of its own. Its launch stays until the program is run again. */
  if (built != NULL && wg_file_is_folder (self->file))
    return self->captured;
  return built != NULL && g_file_equal (built->file, self->file) && g_strcmp0 (built->text, source) == 0
             ? self->captured
             : NULL;
}

WgExperiment *
wg_setup_load_experiment (const WgSetup *self, GError **error)
{
  if (self->captured != NULL && wg_file_is_folder (self->file))
    return wg_job_make_experiment (self->file, "", self->captured, &self->settings, error);

  g_autofree char *source =
      self->source != NULL ? g_strdup (self->source) : wg_text_load (self->file, WG_MAX_SOURCE_BYTES, error);
  if (source == NULL)
    return NULL;
  return wg_job_make_experiment (self->file, source, wg_setup_get_captured (self, source), &self->settings,
                                 error);
}

gboolean
wg_setup_changes_launch (const WgSetup *self)
{
  const WgSettings *settings = &self->settings;
  return settings->has_block || settings->has_grid || settings->fit_grid || settings->large ||
         (settings->constants != NULL && settings->constants->len > 0);
}

static gboolean
differs (const WgHeader *before, const WgHeader *after, WgHeaderKey key, const char *name)
{
  const WgHeaderEntry *old = wg_header_find (before, key, name);
  const WgHeaderEntry *new = wg_header_find (after, key, name);
  return g_strcmp0 (old == NULL ? NULL : old->value, new == NULL ? NULL : new->value) != 0;
}

void
wg_setup_yield_to_edit (WgSetup *self, const char *before, const char *after)
{
  WgSettings *settings = &self->settings;
  g_autoptr (WgHeader) old = wg_header_parse (before, "", NULL);
  g_autoptr (WgHeader) new = wg_header_parse (after, "", NULL);
  if (old == NULL || new == NULL)
    return;

  if (differs (old, new, WG_KEY_LAUNCH, "block"))
    settings->has_block = FALSE;
  if (differs (old, new, WG_KEY_LAUNCH, "grid"))
    settings->has_grid = settings->fit_grid = FALSE;
  if (differs (old, new, WG_KEY_LAUNCH, "kernel"))
    g_clear_pointer (&settings->kernel, g_free);
  for (guint i = settings->constants == NULL ? 0 : settings->constants->len; i-- > 0;) {
    if (differs (old, new, WG_KEY_LET, g_array_index (settings->constants, WgConstant, i).name))
      g_array_remove_index (settings->constants, i);
  }
}
