/* The options that all commands which run kernels share. A command goes like this:
 *
 *   g_auto (WgOptions) options = { 0 };
 *   g_autoptr (GOptionContext) context = g_option_context_new (_("KERNEL"));
 *   wg_options_add (&options, context);
 *   g_option_context_add_main_entries (context, own_entries, GETTEXT_PACKAGE);
 *   if (!g_option_context_parse (context, &argc, &argv, &error))
 *     return wg_terminal_fail (error);
 */
#pragma once

#include "app/base/terminal.h"
#include "gpu/jobs/job.h"

typedef struct {
  /* --set --grid --block --kernel --large --no-optimise --option */
  WgSettings settings;
  /* --engine --device --time-limit --budget --seed --threads --timing --warm --round-trip --timing-budget */
  WgJobOptions job;
  gboolean has_engine;
  char *header; /* what --header names, or NULL */
} WgOptions;

/* Parsing @context then fills in @self. */
void wg_options_add (WgOptions *self, GOptionContext *context);
/* After that, these add --header and --via for the commands that take them. */
void wg_options_add_header (GOptionContext *context);
void wg_options_add_via (GOptionContext *context);
/* As g_option_context_parse, but it leaves no "--" among the arguments. */
gboolean wg_options_parse (GOptionContext *context, int *argc, char ***argv, GError **error);
/* It also ends the connection of --via. */
void wg_options_clear (WgOptions *self);

/* Reads "NAME=VALUE", as --set does. */
gboolean wg_options_parse_constant (const char *option, const char *value, WgSettings *settings,
                                    GError **error);
/* Puts the file of --header, if there is one, in the settings. */
gboolean wg_options_load_header (WgOptions *self, GError **error);
/* Refuses --large for a header that has no large sizes. */
gboolean wg_options_check_large (const WgOptions *self, const WgExperiment *experiment, GError **error);

/* Loads @kernel, a path or a built-in's name, with the settings. */
WgExperiment *wg_options_load (const WgOptions *self, const char *kernel, GError **error);

/* The same for the one kernel that parsing left in @argv. */
WgExperiment *wg_options_load_argument (const WgOptions *self, int argc, char **argv, GError **error);

/* The file that an argument names, by its path or its URI. */
GFile *wg_options_get_file (const char *argument);

/* Refuses to save results in a .cu file: a slip of the shell's completion would cost the source. */
gboolean wg_options_check_output (const char *path, GError **error);

/* Runs the job, with progress and Ctrl-C on the terminal. */
WgRun *wg_options_run (const WgOptions *self, WgExperiment *experiment, GError **error);

/* Prints @error. With @as_json it also prints a report of @kernel whose launch has that failure. Both @kernel
 * and @experiment may be NULL. */
WgExit wg_options_fail (const WgOptions *self, const char *kernel, const WgExperiment *experiment,
                        gboolean as_json, const GError *error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgOptions, wg_options_clear)
