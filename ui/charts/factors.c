/* Lays runs out as a table of settings, and names each from the columns that vary. */
#include "ui/charts/factors.h"

#include "gpu/model/titles.h"

#include <glib/gi18n.h>

static const WgReport *
get_report (const WgFactors *self, guint run)
{
  return self->reports->pdata[run];
}

static GHashTable *
new_string_table (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

/* The table */

/* "Matrix product, tiled" is of the family "Matrix product". */
static char *
find_family (const GPtrArray *reports)
{
  g_autofree char *family = NULL;

  for (guint i = 0; i < reports->len; i++) {
    const WgReport *report = reports->pdata[i];
    const char *title = wg_title_translate (report->title);
    g_autofree char *head = g_strndup (title, strcspn (title, ",:"));

    if (report->is_baseline)
      continue;
    if (family != NULL && !g_str_equal (family, head))
      return NULL;
    if (family == NULL)
      family = g_steal_pointer (&head);
  }
  return g_steal_pointer (&family);
}

static char *
name_kernel (const WgFactors *self, const WgReport *report)
{
  const char *title = wg_title_translate (report->title);
  if (self->family == NULL || report->is_baseline)
    return g_strdup (title);

  const char *rest = title + strlen (self->family);
  rest += strspn (rest, ",: ");
  if (*rest == '\0')
    return g_strdup (title);

  g_autofree char *initial = g_utf8_strup (rest, g_utf8_next_char (rest) - rest);
  return g_strconcat (initial, g_utf8_next_char (rest), NULL);
}

/* Counts each kernel's texts from 1. @seen holds the count for each title, and the number of each text. */
static char *
name_edit (const WgReport *report, GHashTable *seen)
{
  g_autofree char *key = g_strjoin ("\n", report->title, report->source_sha256, NULL);
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (seen, key));

  if (number == 0) {
    number = GPOINTER_TO_UINT (g_hash_table_lookup (seen, report->title)) + 1;
    g_hash_table_insert (seen, g_strdup (report->title), GUINT_TO_POINTER (number));
    g_hash_table_insert (seen, g_steal_pointer (&key), GUINT_TO_POINTER (number));
  }
  return g_strdup_printf (_ ("version %u"), number);
}

static char *
name_value (const WgFactors *self, WgFactorKind kind, const WgReport *report, GHashTable *seen)
{
  g_autofree char *size = wg_dim3_format_size (kind == WG_FACTOR_GRID ? report->grid : report->block);

  if (kind == WG_FACTOR_KERNEL)
    return name_kernel (self, report);
  if (kind == WG_FACTOR_DEVICE)
    return g_strdup (report->device_name +
                     (g_str_has_prefix (report->device_name, "NVIDIA ") ? strlen ("NVIDIA ") : 0));
  if (kind == WG_FACTOR_CACHE && report->timing != NULL)
    return g_strdup (report->timing->warm_cache ? _ ("L2 warm") : _ ("L2 flushed"));

  /* A library chooses its own launch, and is not compiled here. */
  if (kind == WG_FACTOR_CACHE || report->is_baseline)
    return NULL;
  if (kind == WG_FACTOR_EDIT)
    return name_edit (report, seen);
  if (kind == WG_FACTOR_BLOCK)
    return g_strdup_printf (_ ("block %s"), size);
  if (kind == WG_FACTOR_GRID)
    return g_strdup_printf (_ ("grid %s"), size);
  if (report->options == NULL || report->options[0] == NULL)
    return g_strdup (_ ("no options"));
  return g_strjoinv (" ", report->options);
}

static WgFactor *
append_factor (WgFactors *self, WgFactorKind kind)
{
  WgFactor *factor = g_new0 (WgFactor, 1);

  factor->kind = kind;
  factor->values = g_new0 (char *, self->reports->len + 1);
  factor->numbers = g_new0 (double, self->reports->len + 1);
  g_ptr_array_add (self->factors, factor);
  return factor;
}

static void
free_factor (const WgFactors *self, WgFactor *factor)
{
  for (guint i = 0; i < self->reports->len; i++)
    g_free (factor->values[i]);
  g_free (factor->values);
  g_free (factor->numbers);
  g_free (factor->name);
  g_free (factor);
}

static void
add_setting (WgFactors *self, WgFactorKind kind)
{
  g_autoptr (GHashTable) seen = new_string_table ();
  WgFactor *factor = append_factor (self, kind);

  for (guint i = 0; i < self->reports->len; i++)
    factor->values[i] = name_value (self, kind, get_report (self, i), seen);
}

static gboolean
are_always_equal (const WgFactors *self, const char *first, const char *second)
{
  for (guint i = 0; i < self->reports->len; i++) {
    const WgConstant *a = wg_constant_list_find (get_report (self, i)->constants, first);
    const WgConstant *b = wg_constant_list_find (get_report (self, i)->constants, second);

    if ((a == NULL) != (b == NULL) || (a != NULL && a->value != b->value))
      return FALSE;
  }
  return TRUE;
}

/* Takes the first of @names, and those that equal it, out of the array. */
static void
add_constant (WgFactors *self, GPtrArray *names)
{
  const char *first = g_ptr_array_steal_index (names, 0);
  GString *name = g_string_new (first);

  for (guint i = 0; i < names->len;) {
    if (are_always_equal (self, first, names->pdata[i]))
      g_string_append_printf (name, " = %s", (const char *) g_ptr_array_steal_index (names, i));
    else
      i++;
  }

  WgFactor *factor = append_factor (self, WG_FACTOR_CONSTANT);
  factor->name = g_string_free (name, FALSE);
  factor->follows_block = TRUE;
  for (guint i = 0; i < self->reports->len; i++) {
    const WgReport *report = get_report (self, i);
    const WgConstant *constant = wg_constant_list_find (report->constants, first);
    if (constant == NULL)
      continue;

    factor->values[i] = g_strdup_printf ("%s = %" G_GINT64_FORMAT, factor->name, constant->value);
    factor->numbers[i] = (double) constant->value;
    if ((uint64_t) constant->value != report->block.x && (uint64_t) constant->value != report->block.y)
      factor->follows_block = FALSE;
  }
}

GPtrArray *
wg_factors_list_constants (const GPtrArray *reports)
{
  GPtrArray *names = g_ptr_array_new ();

  for (guint i = 0; i < reports->len; i++) {
    const GArray *constants = ((const WgReport *) reports->pdata[i])->constants;

    for (guint j = 0; j < constants->len; j++) {
      char *name = g_array_index (constants, WgConstant, j).name;

      if (!g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
        g_ptr_array_add (names, name);
    }
  }
  return names;
}

static void
add_constants (WgFactors *self)
{
  g_autoptr (GPtrArray) names = wg_factors_list_constants (self->reports);

  while (names->len > 0)
    add_constant (self, names);
}

static void
count_distinct (const WgFactors *self, WgFactor *factor)
{
  g_autoptr (GHashTable) values = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < self->reports->len; i++)
    if (factor->values[i] != NULL)
      g_hash_table_add (values, factor->values[i]);
  factor->n_distinct = g_hash_table_size (values);
  factor->follows_block = factor->follows_block && factor->n_distinct > 1;
}

WgFactors *
wg_factors_new (const GPtrArray *reports)
{
  WgFactors *self = g_new0 (WgFactors, 1);

  self->reports = reports;
  self->factors = g_ptr_array_new ();
  self->family = find_family (reports);
  for (WgFactorKind kind = WG_FACTOR_KERNEL; kind <= WG_FACTOR_GRID; kind++) {
    if (kind == WG_FACTOR_CONSTANT)
      add_constants (self);
    else
      add_setting (self, kind);
  }

  for (guint i = 0; i < self->factors->len; i++)
    count_distinct (self, self->factors->pdata[i]);
  return self;
}

void
wg_factors_mark_estimates (WgFactors *self)
{
  WgFactor *factor = append_factor (self, WG_FACTOR_ESTIMATED);
  guint n_estimated = 0;

  for (guint i = 0; i < self->reports->len; i++) {
    const WgReport *report = get_report (self, i);

    if (report->engine != WG_ENGINE_GPU || (report->timing == NULL && report->estimate != NULL)) {
      factor->values[i] = g_strdup (_ ("estimated"));
      n_estimated++;
    }
  }
  factor->n_distinct = (n_estimated > 0) + (n_estimated < self->reports->len);
}

void
wg_factors_free (WgFactors *self)
{
  for (guint i = 0; i < self->factors->len; i++)
    free_factor (self, self->factors->pdata[i]);
  g_ptr_array_unref (self->factors);
  g_free (self->family);
  g_free (self);
}

const WgFactor *
wg_factors_find (const WgFactors *self, WgFactorKind kind)
{
  for (guint i = 0; i < self->factors->len; i++)
    if (((const WgFactor *) self->factors->pdata[i])->kind == kind)
      return self->factors->pdata[i];
  return NULL;
}

/* Names */

static void
append_part (char **name, const char *part)
{
  g_autofree char *before = *name;

  *name = g_strconcat (before, *before != '\0' ? ", " : "", part, NULL);
}

static gboolean
is_in_every_run (const WgFactors *self, const WgFactor *factor)
{
  for (guint i = 0; i < self->reports->len; i++)
    if (factor->values[i] == NULL && !get_report (self, i)->is_baseline)
      return FALSE;
  return TRUE;
}

/* Whether @factor usually follows from others, as the grid does from the sizes. It then goes into a name only
 * if two runs would otherwise have the same one. */
static gboolean
is_derived (const WgFactors *self, const WgFactor *factor, guint run)
{
  for (guint i = 0; factor->kind == WG_FACTOR_BLOCK && i < self->factors->len; i++) {
    const WgFactor *other = self->factors->pdata[i];

    if (other->follows_block && other->values[run] != NULL)
      return TRUE;
  }
  return factor->kind == WG_FACTOR_GRID;
}

/* The titles of the kernels whose own runs @factor tells apart. */
static GHashTable *
find_kernels_split (const WgFactors *self, const WgFactor *factor, const WgFactor *across, GStrv names)
{
  GHashTable *kernels = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) first_values = new_string_table ();

  for (guint i = 0; i < self->reports->len; i++) {
    char *title = get_report (self, i)->title;
    if (factor->values[i] == NULL)
      continue;

    g_autofree char *key =
        is_derived (self, factor, i)
            ? g_strjoin ("\n", title, names[i], across != NULL ? across->values[i] : NULL, NULL)
            : g_strdup (title);
    const char *first = g_hash_table_lookup (first_values, key);
    if (first == NULL)
      g_hash_table_insert (first_values, g_steal_pointer (&key), factor->values[i]);
    else if (!g_str_equal (first, factor->values[i]))
      g_hash_table_add (kernels, title);
  }
  return kernels;
}

/* Two kernels may well differ in their blocks, but leaving out a different size or GPU would mislead. */
static gboolean
matters_between_kernels (const WgFactors *self, const WgFactor *factor, guint run)
{
  const WgReport *report = get_report (self, run);

  if (factor->kind == WG_FACTOR_CONSTANT)
    return is_in_every_run (self, factor);
  if (factor->kind == WG_FACTOR_OPTIONS)
    return report->options != NULL && report->options[0] != NULL;
  return factor->kind == WG_FACTOR_KERNEL || factor->kind == WG_FACTOR_CACHE ||
         factor->kind == WG_FACTOR_DEVICE || factor->kind == WG_FACTOR_ESTIMATED;
}

GStrv
wg_factors_name_series (const WgFactors *self, const WgFactor *across)
{
  GStrv names = g_new0 (char *, self->reports->len + 1);
  gboolean across_blocks = across != NULL && across->kind == WG_FACTOR_BLOCK;

  for (guint i = 0; i < self->reports->len; i++)
    names[i] = g_strdup ("");

  for (guint f = 0; f < self->factors->len; f++) {
    const WgFactor *factor = self->factors->pdata[f];
    if (factor == across || factor->n_distinct < 2 || (across_blocks && factor->follows_block))
      continue;

    g_autoptr (GHashTable) split = find_kernels_split (self, factor, across, names);
    for (guint i = 0; i < self->reports->len; i++)
      if (factor->values[i] != NULL && (g_hash_table_contains (split, get_report (self, i)->title) ||
                                        matters_between_kernels (self, factor, i)))
        append_part (&names[i], factor->values[i]);
  }
  return names;
}

GStrv
wg_factors_name_runs (const WgFactors *self)
{
  GStrv names = wg_factors_name_series (self, NULL);
  g_autoptr (GHashTable) uses = new_string_table ();

  for (guint i = 0; names[i] != NULL; i++) {
    const WgReport *report = get_report (self, i);

    if (report->label != NULL || names[i][0] == '\0') {
      g_free (names[i]);
      names[i] = g_strdup (report->label != NULL ? report->label : wg_title_translate (report->title));
    }

    guint use = GPOINTER_TO_UINT (g_hash_table_lookup (uses, names[i])) + 1;
    g_hash_table_insert (uses, g_strdup (names[i]), GUINT_TO_POINTER (use));
    if (use > 1 && report->label == NULL) {
      g_autofree char *repeat = g_strdup_printf (_ ("run %u"), use);
      append_part (&names[i], repeat);
    }
  }
  return names;
}

static const char *
find_shared_value (const WgFactors *self, const WgFactor *factor)
{
  if (factor->n_distinct != 1 || !is_in_every_run (self, factor))
    return NULL;

  for (guint i = 0; i < self->reports->len; i++)
    if (factor->values[i] != NULL)
      return factor->values[i];
  return NULL;
}

char *
wg_factors_describe_shared (const WgFactors *self)
{
  char *text = g_strdup ("");

  for (guint i = 0; i < self->factors->len; i++) {
    const WgFactor *factor = self->factors->pdata[i];
    const char *value = find_shared_value (self, factor);

    if (value == NULL || g_str_equal (value, _ ("no options")))
      continue;
    if (factor->kind == WG_FACTOR_CONSTANT || factor->kind == WG_FACTOR_BLOCK ||
        factor->kind == WG_FACTOR_OPTIONS)
      append_part (&text, value);
  }
  return text;
}

guint *
wg_factors_number_groups (const char *const *names, guint *n_groups)
{
  g_autoptr (GHashTable) numbers = new_string_table ();
  guint *groups = g_new0 (guint, g_strv_length ((GStrv) names) + 1);

  for (guint i = 0; names[i] != NULL; i++) {
    if (!g_hash_table_contains (numbers, names[i]))
      g_hash_table_insert (numbers, g_strdup (names[i]), GUINT_TO_POINTER (g_hash_table_size (numbers)));
    groups[i] = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, names[i]));
  }
  *n_groups = g_hash_table_size (numbers);
  return groups;
}
