/* Finds the arguments of a kernel template where the header gives none. */
#include "gpu/compile/instance.h"

#include "gpu/base/cxx-text.h"
#include "gpu/base/text.h"

/* Attributes such as __launch_bounds__ (256) may stand before the name. */
#define KERNEL_NAME "\\bvoid\\s+(?:__\\w+__\\s*(?:\\([^()]*\\))?\\s*)*+(\\w+)\\s*[(<]"

static gboolean
may_be_meant (const WgExperiment *experiment, const char *name)
{
  if (experiment->kernel != NULL)
    return g_str_equal (name, experiment->kernel);
  const WgReference *reference = experiment->reference;
  return reference == NULL || !reference->is_own || g_strcmp0 (name, reference->settings.kernel) != 0;
}

/* The name of the one kernel that may be meant, if that is a template. */
static char *
find_lone_template (const WgExperiment *experiment, const char *code, gboolean *takes_one_type)
{
  g_auto (GStrv) statements = g_strsplit_set (code, ";{}", -1);
  g_autofree char *found = NULL;
  for (char **statement = statements; *statement != NULL; statement++) {
    if (strstr (*statement, "__global__") == NULL)
      continue;
    g_autofree char *name = wg_text_find_match (*statement, KERNEL_NAME);
    if (name != NULL && !may_be_meant (experiment, name))
      continue;
    if (name == NULL || !g_regex_match_simple ("\\btemplate\\s*<\\s*\\w", *statement, 0, 0) ||
        (found != NULL && !g_str_equal (found, name)))
      return NULL;
    *takes_one_type =
        g_regex_match_simple ("\\btemplate\\s*<\\s*(typename|class)\\s+\\w+\\s*>", *statement, 0, 0);
    g_free (found);
    found = g_steal_pointer (&name);
  }
  return g_steal_pointer (&found);
}

/* Adds each different NAME<…> that @code launches. */
static void
list_launched (const char *code, const char *name, GHashTable *instances)
{
  g_autofree char *pattern = g_strdup_printf ("\\b(%s\\s*<[^;{}<][^;{}]*?>)\\s*<<\\s*<", name);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (regex, code, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    g_hash_table_add (instances, g_strdelimit (g_match_info_fetch (match, 1), "\n", ' '));
}

char *
wg_instance_choose (const WgExperiment *experiment, const char *text)
{
  if (experiment->kernel != NULL && strchr (experiment->kernel, '<') != NULL)
    return g_strdup (experiment->kernel);

  g_autofree char *code = wg_cxx_keep_code (text);
  gboolean takes_one_type = FALSE;
  g_autofree char *name = find_lone_template (experiment, code, &takes_one_type);
  if (name == NULL)
    return NULL;

  g_autoptr (GHashTable) instances = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  list_launched (code, name, instances);
  if (takes_one_type && experiment->n_buffers > 0 && g_hash_table_size (instances) != 1)
    return g_strdup_printf ("%s<%s>", name, wg_element_c_name (experiment->buffers[0].array.element));
  g_autofree const char **launched = (const char **) g_hash_table_get_keys_as_array (instances, NULL);
  return g_hash_table_size (instances) == 1 ? g_strdup (launched[0]) : NULL;
}
