/* Is preloaded into every process of a project's build, and acts in three of them before they start. nvcc and
 * the linker are handed to Warpglass. The compiler of host code is given our headers, and told to record
 * lines. */
#include "protocol.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define HOOK_COMPILER "compiler"
#define MAX_ADDED_WORDS 8

static const char *
recognise (const char *name)
{
  if (strcmp (name, "nvcc") == 0)
    return WG_HOOK_NVCC;
  if (strcmp (name, "cc1") == 0 || strcmp (name, "cc1plus") == 0)
    return HOOK_COMPILER;
  return fnmatch ("?(*-)ld?(.bfd|.gold)", name, FNM_EXTMATCH) == 0 ? WG_HOOK_LINKER : NULL;
}

static int
has_word (char **words, const char *wanted)
{
  while (*words != NULL && strcmp (*words, wanted) != 0)
    words++;
  return *words != NULL;
}

/* Runs @program with the words of @before, and then those of @rest. */
static void
replace_process (const char *program, char **before, char **rest, int n_rest)
{
  char **command = calloc ((size_t) n_rest + MAX_ADDED_WORDS, sizeof *command);
  size_t count = 0;
  for (; command != NULL && before[count] != NULL; count++)
    command[count] = before[count];
  if (command != NULL) {
    memcpy (command + count, rest, (size_t) n_rest * sizeof *command);
    execv (program, command);
  }
  fprintf (stderr, "warpglass: %s: %s\n", program, strerror (errno));
  _exit (1);
}

__attribute__ ((constructor)) static void
take_over (int argc, char **argv)
{
  char tool[PATH_MAX] = "";
  const char *folder = getenv (WG_HOOK_FOLDER);
  const char *kind = folder != NULL && readlink ("/proc/self/exe", tool, sizeof tool - 1) > 0
                         ? recognise (basename (tool))
                         : NULL;
  const char *pass = getenv (WG_HOOK_PASS);
  if (kind == NULL)
    return;
  if (pass != NULL && strcmp (pass, kind) == 0) {
    unsetenv (WG_HOOK_PASS);
    return;
  }

  char ours[PATH_MAX];
  char toolkits[PATH_MAX];
  if (strcmp (kind, HOOK_COMPILER) != 0) {
    snprintf (ours, sizeof ours, "%s/" WG_LINK_TO_WARPGLASS, folder);
    replace_process (ours, (char *[]){ "warpglass", (char *) kind, tool, NULL }, argv + 1, argc - 1);
  }
  snprintf (ours, sizeof ours, "-I%s/include", folder);
  snprintf (toolkits, sizeof toolkits, "-idirafter%s/toolkit/include", folder);
  setenv (WG_HOOK_PASS, kind, 1);
  replace_process (tool, (char *[]){ argv[0], ours, toolkits, has_word (argv, "-E") ? NULL : "-g", NULL },
                   argv + 1, argc - 1);
}
