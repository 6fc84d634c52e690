/* Output, failures and progress for the commands. */
#include "app/base/terminal.h"

#include "gpu/base/pace.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_US (G_USEC_PER_SEC / 2)
#define FORECAST_AFTER_S 3
#define LONG_WAIT_S 60
#define ERASE_LINE "\r\033[K"

/* clang-format off */
static const char *const activity_names[] = {
  [WG_ACTIVITY_COMPILING] = N_("Compiling"),
  [WG_ACTIVITY_SIMULATING] = N_("Simulating"),
  [WG_ACTIVITY_PROBING] = N_("Running on the GPU"),
  [WG_ACTIVITY_COMPARING] = N_("Checking the result"),
  [WG_ACTIVITY_TIMING] = N_("Timing"),
  [WG_ACTIVITY_WAITING] = N_("Waiting for the other computer"),
};
/* clang-format on */

static gboolean has_lost_output;

static struct {
  const char *activity; /* its name, untranslated */
  int64_t start_us;     /* of the activity, or 0 */
  WgPace pace;
  gboolean is_shown;
  gboolean has_forecast;
} progress;

/* The user's locale, once the process has left it. */
static locale_t own_locale = LC_GLOBAL_LOCALE;

void
wg_terminal_leave_locale (void)
{
  own_locale = duplocale (LC_GLOBAL_LOCALE);
  setlocale (LC_MESSAGES, "C");
  setlocale (LC_NUMERIC, "C");
}

void
wg_terminal_speak_to_user (gboolean speaking)
{
  uselocale (speaking ? own_locale : LC_GLOBAL_LOCALE);
}

WgExit
wg_terminal_print (const char *text)
{
  wg_terminal_clear_progress ();
  if (fputs (text, stdout) != EOF && fflush (stdout) != EOF)
    return WG_EXIT_CLEAN;
  if (!has_lost_output)
    g_printerr (_ ("warpglass: The output could not be written: %s.\n"), g_strerror (errno));
  has_lost_output = TRUE;
  return WG_EXIT_FAILURE;
}

static void
on_print (const char *text)
{
  wg_terminal_print (text);
}

static void
on_process_end (void)
{
  if (has_lost_output)
    _exit (WG_EXIT_FAILURE);
}

/* GLib prints a command's --help itself, and then exits with 0 whatever became of it. */
void
wg_terminal_watch_output (void)
{
  g_set_print_handler (on_print);
  atexit (on_process_end);
}

WgExit
wg_terminal_fail (const GError *error)
{
  wg_terminal_clear_progress ();
  const char *message =
      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ? _ ("Stopped.") : error->message;
  g_printerr ("%s%s\n",
              g_regex_match_simple (": (error|warning): ", message, 0, 0) ? "" : "warpglass: ", message);
  return WG_EXIT_FAILURE;
}

/* Once, and to a log too, so that a grid of billions of blocks is not taken for a hang. */
static void
forecast (double left_s)
{
  if (progress.has_forecast || wg_pace_get_watched_s (&progress.pace) < FORECAST_AFTER_S ||
      left_s < LONG_WAIT_S)
    return;

  progress.has_forecast = TRUE;
  wg_terminal_speak_to_user (TRUE);
  g_printerr ("%s", progress.is_shown ? ERASE_LINE : "");
  g_printerr (
      _ ("warpglass: Every block would take about %.0f s more. --check-for=SECONDS runs the rest fast, and --budget=SECONDS leaves it out.\n"),
      left_s);
  wg_terminal_speak_to_user (FALSE);
}

void
wg_terminal_show_first_time (double milliseconds, void *user_data G_GNUC_UNUSED)
{
  wg_terminal_clear_progress ();
  wg_terminal_speak_to_user (TRUE);
  g_printerr (_ ("warpglass: A first run took %.4g ms. The checks and the timing go on.\n"), milliseconds);
  wg_terminal_speak_to_user (FALSE);
}

static void
show_progress (const char *activity, double fraction)
{
  int64_t now_us = g_get_monotonic_time ();
  if (progress.start_us == 0 || activity != progress.activity) {
    progress.activity = activity;
    progress.start_us = now_us;
    progress.pace = (WgPace){ 0 };
  }
  wg_pace_note (&progress.pace, now_us, fraction);
  double left_s = fraction <= 0 ? 0 : wg_pace_get_left_s (&progress.pace);
  if (activity == activity_names[WG_ACTIVITY_SIMULATING])
    forecast (left_s);
  if (!isatty (STDERR_FILENO) || (!progress.is_shown && now_us - progress.start_us < QUIET_US))
    return;

  progress.is_shown = TRUE;
  wg_terminal_speak_to_user (TRUE);
  g_autofree char *text = left_s <= 0 ? g_strdup_printf ("%s…", _ (activity))
                                      /* Translators: an activity such as "Simulating", how much of it is
                                         done, and the seconds to go. */
                                      : g_strdup_printf (_ ("%s: %.0f %%, about %.0f s left"), _ (activity),
                                                         100 * fraction, ceil (left_s));
  wg_terminal_speak_to_user (FALSE);
  g_printerr (ERASE_LINE "%s", text);
}

void
wg_terminal_show_progress (WgActivity activity, double fraction, void *user_data G_GNUC_UNUSED)
{
  show_progress (activity_names[activity], fraction);
}

void
wg_terminal_show_drawing (double fraction, void *user_data G_GNUC_UNUSED)
{
  show_progress (N_ ("Drawing"), fraction);
}

void
wg_terminal_clear_progress (void)
{
  if (progress.is_shown)
    g_printerr (ERASE_LINE);
  progress.is_shown = FALSE;
  progress.start_us = 0;
}
