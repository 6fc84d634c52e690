/* Chooses a kernel by its name, or because no other fits. */
#include "gpu/compile/entry.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/compile/symbol.h"

#include <glib/gi18n.h>

/* The namespace may be left out. */
static gboolean
is_named (const char *kernel, const char *wanted)
{
  g_autofree char *qualified = g_strconcat ("::", wanted, NULL);
  return g_str_equal (kernel, wanted) || g_str_has_suffix (kernel, qualified);
}

static gboolean
is_candidate (const WgExperiment *experiment, const char *kernel)
{
  if (experiment->kernel != NULL)
    return is_named (kernel, experiment->kernel);
  const WgReference *reference = experiment->reference;
  return reference == NULL || !reference->is_own || !is_named (kernel, reference->settings.kernel);
}

static char *
explain_failure (const WgExperiment *experiment, const char *const *kernels, guint n_candidates)
{
  if (n_candidates > 1) {
    g_autofree char *list = g_strjoinv (", ", (char **) kernels);
    return g_strdup_printf (
        _ ("This file has several kernels: %s. Choose one with kernel=NAME in the launch; each needs a name of its own."),
        list);
  }
  if (experiment->kernel != NULL && kernels[0] != NULL) {
    g_autofree char *suggestion = wg_text_suggest (experiment->kernel, kernels);
    return g_strdup_printf (_ ("There is no kernel “%s”. %s"), experiment->kernel, suggestion);
  }
  if (strstr (experiment->source, "template") != NULL)
    return g_strdup (_ (
        "A template is not a kernel until it has arguments. Give them in the launch, as in kernel=scale<float,16>."));
  return g_strdup (_ ("This file has no kernel. Write a function that begins “__global__ void”."));
}

const WgPtxFunction *
wg_entry_choose (const WgPtxModule *module, const WgExperiment *experiment, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  const WgPtxFunction *chosen = NULL;
  guint n_candidates = 0;
  guint n_fitting = 0;
  for (guint i = 0; i < module->functions->len; i++) {
    const WgPtxFunction *function = g_ptr_array_index (module->functions, i);
    if (!function->is_entry || !function->has_body)
      continue;
    g_autofree char *kernel = wg_symbol_format_kernel (function->name);
    g_strv_builder_add (names, kernel);
    if (!is_candidate (experiment, kernel))
      continue;

    /* Only overloads of a name, and a submission's kernels, are told apart by their parameters. */
    gboolean fits = (experiment->kernel != NULL || experiment->settings.header_file != NULL) &&
                    function->n_parameters == experiment->n_arguments;
    n_fitting += fits;
    if (n_candidates++ == 0 || fits)
      chosen = function;
  }
  if (n_candidates == 1 || n_fitting == 1)
    return chosen;

  g_auto (GStrv) kernels = g_strv_builder_end (names);
  g_autofree char *message = explain_failure (experiment, (const char *const *) kernels, n_candidates);
  wg_set_error_at (error, WG_ERROR_HEADER, experiment->header_name, experiment->launch_line, "%s", message);
  return NULL;
}
