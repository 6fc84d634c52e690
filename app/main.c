/* Sets up the locale, and hands over to the command that the first argument names. */
#include "app/base/folders.h"
#include "app/base/terminal.h"
#include "app/commands/commands.h"
#include "app/cuda/libraries.h"
#include "app/doctor/advice.h"
#include "app/doctor/doctor.h"
#include "app/window/missing-cuda.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>
#include <unistd.h>

#define FORM_COLUMNS 27

#define MAX_ARENAS 16

typedef struct {
  const char *name;
  const char *arguments;
  const char *summary;
  int (*run) (int argc, char **argv);
  gboolean needs_cuda;
} Command;

/* A row whose name is "" is taken when no other is named, and gets the whole command line. */
/* clang-format off */
static const Command commands[] = {
#if WG_HAS_WINDOW
  { "", N_("[KERNEL | FOLDER | RESULTS.json]"), N_("Open the window"), wg_command_open, TRUE },
#endif
  { "list", "", N_("List the built-in kernels"), wg_command_list, FALSE },
  { "run", N_("KERNEL"), N_("Run a kernel, check it, and time it on a GPU"), wg_command_run, TRUE },
  { "why", N_("KERNEL"), N_("Estimate a kernel’s time, and say what limits it"), wg_command_why, TRUE },
  { "inspect", N_("KERNEL --line L"), N_("Show a thread’s variables at a line"), wg_command_inspect, TRUE },
  { "render", N_("KERNEL -o FILE"), N_("Save a picture, an animation or a web page"), wg_command_render, TRUE },
  { "sweep", N_("KERNEL… -o RESULTS"), N_("Run kernels over constants, blocks and options"), wg_command_sweep, TRUE },
  { "chart", N_("RESULTS… -o FILE"), N_("Draw a chart of results to a file"), wg_command_chart, FALSE },
  { "build", N_("-- COMMAND…"), N_("Run a project’s own build, so that exec can run what it makes"), wg_command_build, TRUE },
  { "exec", N_("PROGRAM"), N_("Build and run a whole program, and check its launches"), wg_command_exec, TRUE },
  { "mark", N_("FOLDER -o FOLDER"), N_("Check a class’s submissions, and write their marks and feedback"), wg_command_mark, TRUE },
  { "serve", "", N_("Do the jobs of another Warpglass, which starts this through --via"), wg_command_serve, TRUE },
  { "calibrate", N_("-o PROFILE"), N_("Measure this GPU, and write a profile for estimates"), wg_command_calibrate, TRUE },
  { "doctor", "", N_("Check the driver, the GPU, CUDA and OpenGL"), wg_command_doctor, FALSE },
};
/* clang-format on */

static const Command *
find_command (const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++) {
    if (g_str_equal (commands[i].name, name))
      return &commands[i];
  }
  return NULL;
}

static char *
format_usage (void)
{
  GString *text = g_string_new (_ ("See what a CUDA kernel does, on a GPU or without one."));
  g_string_append (text, "\n\n");
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++) {
    const Command *command = &commands[i];
    g_autofree char *form =
        g_strjoin (" ", command->name, command->arguments[0] == '\0' ? "" : _ (command->arguments), NULL);
    g_strchug (form);
    int padding = (int) MAX (FORM_COLUMNS - g_utf8_strlen (form, -1), 1);
    g_string_append_printf (text, "  warpglass %s%*s%s\n", form, padding, "", _ (command->summary));
  }
  g_string_append_printf (
      text, "\n%s\n",
      _ ("KERNEL is a .cu file or a built-in’s name. “warpglass COMMAND --help” lists a command’s options."));
  return g_string_free (text, FALSE);
}

static gboolean
is_help (const char *word)
{
  return g_str_equal (word, "--help") || g_str_equal (word, "-h");
}

static int
run_command (const Command *command, int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  gboolean only_helps = argc == 2 && (is_help (argv[1]) || g_str_equal (argv[1], "--help-all"));
  if (!command->needs_cuda || only_helps || wg_libraries_load (&error))
    return command->run (argc, argv);

  g_autofree char *message = wg_advice_format_missing_cuda (error->message, wg_libraries_get_major ());
  g_printerr ("warpglass: %s\n", message);
#if WG_HAS_WINDOW
  if (command->run == wg_command_open && !isatty (STDERR_FILENO))
    wg_show_missing_cuda (message);
#endif
  return WG_EXIT_FAILURE;
}

static int
dispatch (int argc, char **argv)
{
  const char *word = argc > 1 ? argv[1] : "";
  if (g_str_equal (word, "--version"))
    return wg_terminal_print ("Warpglass " WG_VERSION "\n");

  if (g_str_has_prefix (word, "--in-place-of-"))
    return run_command (&(Command){ .run = wg_command_wrap_tool, .needs_cuda = TRUE }, argc, argv);

  g_autofree char *usage = format_usage ();
  if (is_help (word) || g_str_equal (word, "help"))
    return wg_terminal_print (usage);

  const Command *command = word[0] == '\0' ? NULL : find_command (word);
  if (command != NULL) {
    g_autofree char *program = g_strconcat ("warpglass ", command->name, NULL);
    g_set_prgname (program);
    return run_command (command, argc - 1, argv + 1);
  }
  command = find_command ("");
  if (command != NULL)
    return run_command (command, argc, argv);
  g_printerr ("warpglass: %s\n\n%s", _ ("This Warpglass was built without its window."), usage);
  return WG_EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  /* Each of malloc's arenas reserves 64 MiB of address space, and it makes eight for each core. On a
   * cluster's node that alone would pass `ulimit -v`. */
  mallopt (M_ARENA_MAX, MAX_ARENAS);
  /* With this the driver lets no launch return before its kernel has ended. Nothing could stop a kernel then,
   * and the timer could not queue its events ahead. It must go before any thread starts. */
  g_unsetenv ("CUDA_LAUNCH_BLOCKING");
  setlocale (LC_ALL, "");
  /* In the plain C locale, as in containers and batch jobs, GLib would print "?" for all but ASCII. */
  if (g_str_equal (setlocale (LC_CTYPE, NULL), "C"))
    setlocale (LC_CTYPE, "C.UTF-8");
  g_autofree char *catalogues = wg_find_folder ("po", WG_LOCALE_DIR);
  bindtextdomain (GETTEXT_PACKAGE, catalogues);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  wg_terminal_watch_output ();
  return dispatch (argc, argv);
}
