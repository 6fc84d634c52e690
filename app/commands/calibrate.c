/* `warpglass calibrate`: measures this GPU, and writes its profile. */
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "gpu/base/error.h"
#include "gpu/base/saving.h"
#include "gpu/jobs/benchmarks.h"
#include "gpu/jobs/calibration.h"
#include "gpu/model/profile.h"

#include <glib/gi18n.h>

static const WgDevice *
take_times (const char *profile, WgCosts *costs, GError **error)
{
  const WgDevice *device = wg_device_find (profile, error);
  if (device == NULL)
    return NULL;
  for (uint32_t i = 0; i < wg_benchmarks_count (); i++) {
    if (device->costs == NULL || device->costs->benchmark_us[wg_benchmark_get_cost (i)] == 0) {
      g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("The profile “%s” holds no measured times to fit."),
                   profile);
      return NULL;
    }
  }
  *costs = *device->costs;
  return device;
}

/* The file is begun first, so that a wrong path costs no waiting. */
static gboolean
calibrate (const char *path, const char *refitted, GError **error)
{
  GCancellable *interrupt = wg_terminal_get_interrupt ();
  WgJobOptions options = { .run.progress = wg_terminal_show_progress };
  WgCosts costs = { 0 };
  g_autoptr (GFile) file = wg_options_get_file (path);
  g_autoptr (WgSaving) saving = wg_options_check_output (path, error) ? wg_saving_begin (file, error) : NULL;
  if (saving == NULL)
    return FALSE;

  const WgDevice *device = refitted != NULL ? take_times (refitted, &costs, error)
                                            : wg_calibration_measure (&costs, &options, interrupt, error);
  if (device == NULL || !wg_calibration_fit (&costs, device, &options.run, interrupt, error))
    return FALSE;

  WgDevice calibrated = *device;
  calibrated.costs = &costs;
  g_autofree char *text = wg_profile_format (&calibrated);
  return wg_saving_write (saving, text, strlen (text), error) && wg_saving_finish (saving, error);
}

int
wg_command_calibrate (int argc, char **argv)
{
  g_autofree char *path = NULL;
  g_autofree char *refitted = NULL;
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path, N_("The profile to write"), N_("PROFILE") },
    { "refit", 0, 0, G_OPTION_ARG_FILENAME, &refitted, N_("Use the times that this profile holds, and no GPU"), N_("PROFILE") },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_option_context_set_summary (context, _ ("Measure this GPU, and write a profile for estimates"));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_autoptr (GError) error = NULL;
  if (!wg_options_parse (context, &argc, &argv, &error))
    return wg_terminal_fail (error);
  if (path == NULL || argc != 1) {
    g_set_error_literal (&error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("Name the profile to write, as in “-o lab.ini”."));
    return wg_terminal_fail (error);
  }

  gboolean is_written = calibrate (path, refitted, &error);
  wg_terminal_clear_progress ();
  if (!is_written)
    return wg_terminal_fail (error);
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *text =
      g_strdup_printf (_ ("With “--device %s”, any computer now gives estimates for this GPU.\n"), name);
  return wg_terminal_print (text);
}
