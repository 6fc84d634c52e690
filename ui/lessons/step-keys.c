/* How a step spells each type of key in the table, and the few keys that only a step has. */
#include "ui/lessons/step-keys.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/formats/expression.h"
#include "gpu/formats/results.h"
#include "ui/base/names.h"
#include "ui/keys/keys.h"

#include <glib/gi18n.h>
#include <math.h>

/* A double holds every whole number up to this. */
#define MAX_WHOLE 0x1p53
/* In one value. */
#define MAX_NUMBERS 3
#define FULL_TURN_DEGREES 360

/* One line that is being read. */
typedef struct {
  WgLessonStep *step;
  GHashTable *files;
  const char *value;
  GError **error; /* a failure may leave it unset, and the message then shows the key's example */
  WgKeyParts parts;
  const WgKey *key; /* these two are NULL for a key that only a step has */
  void *member;
} StepLine;

static const char *const flag_names[] = { "no", "yes", NULL };

/* How many rows of the table, from @key on, make one setting. */
static uint32_t
count_rows (const WgKey *key)
{
  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);
  uint32_t count = 1;

  while (key + count < keys + n_keys && g_strcmp0 (key[count].step, key->step) == 0)
    count++;
  return count;
}

/* Reading the table's keys */

static gboolean
choose (const StepLine *line, const char *const *names, uint32_t *index)
{
  for (*index = 0; names[*index] != NULL; ++*index)
    if (g_ascii_strcasecmp (line->value, names[*index]) == 0)
      return TRUE;

  g_autofree char *advice = wg_text_suggest (line->value, names);
  g_set_error (line->error, WG_ERROR, WG_ERROR_FORMAT, _ ("“%s” is not known here. %s"), line->value, advice);
  return FALSE;
}

/* How many there are, or 0 if anything else is there too. */
static uint32_t
scan_numbers (const char *text, double numbers[MAX_NUMBERS])
{
  const char *const separators = " \t,()";
  uint32_t count = 0;

  for (text += strspn (text, separators); *text != '\0'; text += strspn (text, separators)) {
    char *end;
    double number = g_ascii_strtod (text, &end);
    if (end == text || count == MAX_NUMBERS || !(fabs (number) <= MAX_WHOLE))
      return 0;
    numbers[count++] = number;
    text = end;
  }
  return count;
}

static gboolean
is_index (double number)
{
  return number >= 0 && number == floor (number);
}

static gboolean
read_choice (const StepLine *line)
{
  uint32_t index;
  if (!choose (line, line->key->choices != NULL ? line->key->choices : flag_names, &index))
    return FALSE;

  wg_keys_set_number (line->key, &line->parts, index);
  return TRUE;
}

static gboolean
read_whole_number (const StepLine *line)
{
  gint64 number;
  /* A step can say 0 for "none", where an option is simply left out. */
  if (!g_ascii_string_to_signed (line->value, 10, INT64_MIN, INT64_MAX, &number, NULL) ||
      (number != 0 && !wg_keys_allows_number (line->key, (double) number)))
    return FALSE;

  wg_keys_set_number (line->key, &line->parts, (double) number);
  return TRUE;
}

static gboolean
read_reals (const StepLine *line)
{
  double numbers[MAX_NUMBERS];
  uint32_t count = scan_numbers (line->value, numbers);

  for (uint32_t i = 0; i < MIN (count, count_rows (line->key)); i++) {
    const WgKey *key = line->key + i;
    gboolean goes_round = key->type == WG_KEY_TYPE_ANGLE && key->most == FULL_TURN_DEGREES;
    if (!goes_round && !wg_keys_allows_number (key, numbers[i]))
      return FALSE;
    wg_keys_set_number (key, &line->parts, numbers[i]);
  }
  return count == count_rows (line->key);
}

static gboolean
read_text (const StepLine *line)
{
  char **text = line->member;

  g_free (*text);
  *text = g_strdup (line->value);
  return TRUE;
}

static gboolean
read_words (const StepLine *line)
{
  g_auto (GStrv) words = g_strsplit_set (line->value, " \t", -1);
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();

  for (char **word = words; *word != NULL; word++)
    if (**word != '\0' && !g_str_equal (*word, "none"))
      g_strv_builder_add (kept, *word);
  g_strfreev (*(GStrv *) line->member);
  *(GStrv *) line->member = g_strv_builder_end (kept);
  return TRUE;
}

static gboolean
read_constants (const StepLine *line)
{
  g_autoptr (GRegex) equals = g_regex_new ("\\s*=\\s*", 0, 0, NULL);
  g_autofree char *tight = g_regex_replace_literal (equals, line->value, -1, 0, "=", 0, NULL);
  g_auto (GStrv) words = g_strsplit_set (tight, " \t,", -1);

  for (char **word = words; *word != NULL; word++) {
    size_t length = strspn (*word, WG_NAME_CHARACTERS);
    gint64 value;
    if (**word == '\0')
      continue;
    if (length == 0 || (*word)[length] != '=' ||
        !g_ascii_string_to_signed (*word + length + 1, 10, INT64_MIN, INT64_MAX, &value, NULL))
      return FALSE;

    (*word)[length] = '\0';
    wg_settings_set_constant (line->member, *word, value);
  }
  return TRUE;
}

static gboolean
read_grid (const StepLine *line)
{
  WgSettings *settings = line->member;

  settings->fit_grid = g_ascii_strcasecmp (line->value, "auto") == 0;
  settings->has_grid = !settings->fit_grid;
  return settings->fit_grid || wg_expression_evaluate_dims (line->value, NULL, &settings->grid, NULL);
}

static gboolean
read_block (const StepLine *line)
{
  WgSettings *settings = line->member;

  settings->has_block = TRUE;
  return wg_expression_evaluate_dims (line->value, NULL, &settings->block, NULL);
}

/* A lesson reads no file outside itself, so it cannot name a profile's file. */
static const WgDevice *
find_builtin_device (const char *id, GError **error)
{
  uint32_t count;
  const WgDevice *devices = wg_device_list (&count);
  g_autoptr (GString) known = g_string_new (NULL);

  for (uint32_t i = 0; i < count; i++) {
    if (g_ascii_strcasecmp (devices[i].id, id) == 0)
      return &devices[i];
    g_string_append_printf (known, "%s%s", i == 0 ? "" : ", ", devices[i].id);
  }
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("There is no device profile “%s”. Choose one of: %s."), id,
               known->str);
  return NULL;
}

static gboolean
read_device (const StepLine *line)
{
  const WgDevice **device = line->member;

  *device = find_builtin_device (line->value, line->error);
  return *device != NULL;
}

static gboolean
read_view (const StepLine *line)
{
  g_auto (GStrv) names = wg_views_list_names (TRUE);
  WgBookmark *bookmark = line->parts.bookmark;
  uint32_t index;
  if (!choose (line, (const char *const *) names, &index))
    return FALSE;

  bookmark->page = wg_views_page_from_name (names[index]);
  bookmark->view.view = wg_views[bookmark->page == WG_PAGE_TIMING ? 0 : index];
  return TRUE;
}

static gboolean
read_index (const StepLine *line)
{
  double parts[MAX_NUMBERS] = { 0 };
  if (scan_numbers (line->value, parts) == 0 || !is_index (parts[0]) || !is_index (parts[1]) ||
      !is_index (parts[2]))
    return FALSE;

  *(WgOptionalIndex *) line->member =
      (WgOptionalIndex){ TRUE, { (uint64_t) parts[0], (uint64_t) parts[1], (uint64_t) parts[2] } };
  return TRUE;
}

static gboolean
read_element (const StepLine *line)
{
  WgDestination *destination = line->member;
  const char *bracket = strrchr (line->value, '[');
  char *end = NULL;
  if (bracket == NULL)
    return FALSE;

  g_free (destination->array);
  destination->array = g_strchomp (g_strndup (line->value, (size_t) (bracket - line->value)));
  destination->element = g_ascii_strtoll (bracket + 1, &end, 10);
  return end > bracket + 1 && g_str_equal (end, "]") && destination->element >= 0;
}

static gboolean
read_finding (const StepLine *line)
{
  return wg_finding_kind_from_name (line->value, line->member);
}

static gboolean
read_playhead (const StepLine *line)
{
  WgDestination *destination = line->parts.destination;
  double parts[MAX_NUMBERS] = { 0 };
  uint32_t count = scan_numbers (line->value, parts);

  if (count == 1) {
    destination->position = parts[0];
    return parts[0] >= 0 && parts[0] <= 1;
  }
  if (count != MAX_NUMBERS || !is_index (parts[0]) || !is_index (parts[1]) || parts[1] > UINT32_MAX)
    return FALSE;

  destination->has_playhead = TRUE;
  *(WgPlayhead *) line->member = (WgPlayhead){ (uint64_t) parts[0], (uint32_t) parts[1], parts[2] };
  return parts[2] >= 0 && parts[2] <= 1;
}

static gboolean
read_cameras (const StepLine *line)
{
  double parts[MAX_NUMBERS] = { 0 };
  uint32_t count = scan_numbers (line->value, parts);

  for (uint32_t i = 0; wg_views[i] != NULL; i++)
    ((WgViewState *) line->member)->cameras[wg_views[i]->page] = (WgCamera){ parts[0], parts[1], parts[2] };
  return (count == 1 || count == MAX_NUMBERS) && parts[0] > 0;
}

static gboolean (*const readers[WG_N_KEY_TYPES]) (const StepLine *line) = {
  [WG_KEY_TYPE_FLAG] = read_choice,         [WG_KEY_TYPE_CHOICE] = read_choice,
  [WG_KEY_TYPE_U32] = read_whole_number,    [WG_KEY_TYPE_I32] = read_whole_number,
  [WG_KEY_TYPE_U64] = read_whole_number,    [WG_KEY_TYPE_I64] = read_whole_number,
  [WG_KEY_TYPE_REAL] = read_reals,          [WG_KEY_TYPE_ANGLE] = read_reals,
  [WG_KEY_TYPE_TEXT] = read_text,           [WG_KEY_TYPE_WORDS] = read_words,
  [WG_KEY_TYPE_CONSTANTS] = read_constants, [WG_KEY_TYPE_DEVICE] = read_device,
  [WG_KEY_TYPE_VIEW] = read_view,           [WG_KEY_TYPE_GRID] = read_grid,
  [WG_KEY_TYPE_BLOCK] = read_block,         [WG_KEY_TYPE_INDEX] = read_index,
  [WG_KEY_TYPE_ELEMENT] = read_element,     [WG_KEY_TYPE_FINDING] = read_finding,
  [WG_KEY_TYPE_PLAYHEAD] = read_playhead,   [WG_KEY_TYPE_CAMERAS] = read_cameras,
};

/* Reading the keys that only a step has */

static gboolean
read_kernel (const StepLine *line)
{
  WgSetup *launch = line->parts.setup;
  const char *source = g_hash_table_lookup (line->files, line->value);

  g_clear_object (&launch->file);
  g_free (launch->source);
  launch->source = g_strdup (source);
  if (source != NULL)
    launch->file = wg_lesson_kernel_file (line->value, source);
  else if (wg_names_find_builtin (line->value) != NULL)
    launch->file = wg_library_get_file (line->value);

  if (source != NULL)
    wg_lesson_put_files_beside (launch->file, line->files);
  if (launch->file == NULL)
    g_set_error (
        line->error, WG_ERROR, WG_ERROR_FORMAT,
        _ ("The lesson holds no kernel “%s”, and none is built in. Paste it in, between a line “```%s” and a line “```”."),
        line->value, line->value);
  return launch->file != NULL;
}

static gboolean
read_show (const StepLine *line)
{
  uint32_t index;
  if (!choose (line, (const char *const[]){ "original", "mended", "both", NULL }, &index))
    return FALSE;

  line->step->side_by_side = index == WG_N_SIDES;
  line->step->side = index % WG_N_SIDES;
  return TRUE;
}

static gboolean
read_name (const StepLine *line)
{
  ptrdiff_t side = line->parts.setup - line->step->launches;

  return read_text (&(StepLine){ .value = line->value, .member = &line->step->names[side] });
}

static gboolean
read_compare (const StepLine *line)
{
  return !g_str_has_prefix (line->value, "mended") && !g_str_has_prefix (line->value, "recorded") &&
         read_text (&(StepLine){ .value = line->value, .member = &line->step->compared });
}

static gboolean
read_while_asking (const StepLine *line)
{
  uint32_t index;
  if (!choose (line, (const char *const[]){ "givens", "view", NULL }, &index))
    return FALSE;

  line->step->asks_with_view = index == 1;
  return TRUE;
}

static gboolean
read_chart (const StepLine *line)
{
  line->step->chart = wg_chart_kind_from_id (line->value);
  return line->step->chart != WG_N_CHART_KINDS;
}

static gboolean
read_measure (const StepLine *line)
{
  line->step->measure = wg_measure_from_id (line->value);
  return line->step->measure != WG_N_MEASURES;
}

static gboolean
read_recording (const StepLine *line)
{
  return read_text (&(StepLine){ .value = line->value, .member = &line->step->recording });
}

static gboolean
read_results (const StepLine *line)
{
  const char *json = g_hash_table_lookup (line->files, line->value);

  g_clear_pointer (&line->step->results, g_ptr_array_unref);
  if (json == NULL)
    g_set_error (line->error, WG_ERROR, WG_ERROR_FORMAT, _ ("The lesson holds no file “%s”."), line->value);
  else
    line->step->results = wg_results_parse (json, line->value, line->error);
  return line->step->results != NULL;
}

static const struct {
  const char *name;
  gboolean (*read) (const StepLine *line);
  const char *example;
  gboolean is_of_launch;
} own_keys[] = {
  { "kernel", read_kernel, "matrix-add", TRUE },
  { "name", read_name, "Padded", TRUE },
  { "show", read_show, "both" },
  { "compare", read_compare, "bank-passes" },
  { "while-asking", read_while_asking, "view" },
  { "chart", read_chart, "compare" },
  { "measure", read_measure, "time" },
  { "recording", read_recording, "strides" },
  { "results", read_results, "runs.json" },
};

static gboolean
read_line (StepLine line, gboolean (*read) (const StepLine *line), const char *name, const char *example,
           GError **error)
{
  GError *failure = NULL;

  line.error = &failure;
  if (*line.value != '\0' && read (&line))
    return TRUE;

  if (failure != NULL)
    g_propagate_error (error, failure);
  else
    g_set_error (error, WG_ERROR, WG_ERROR_FORMAT, _ ("“%s” cannot be “%s”. Write it like “%s: %s”."), name,
                 line.value, name, example);
  return FALSE;
}

gboolean
wg_step_keys_read (WgLessonStep *step, GHashTable *files, const char *name, const char *value, GError **error)
{
  gboolean is_mended = g_str_has_prefix (name, WG_MENDED_PREFIX);
  const char *bare_name = is_mended ? name + strlen (WG_MENDED_PREFIX) : name;
  StepLine line = { step, files, value,
                    .parts = { &step->launches[is_mended ? WG_SIDE_MENDED : WG_SIDE_ORIGINAL],
                               &step->bookmark, &step->destination } };
  g_autoptr (GPtrArray) known = g_ptr_array_new ();
  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);

  if (is_mended && !step->has_mended)
    wg_setup_copy (&step->launches[WG_SIDE_ORIGINAL], &step->launches[WG_SIDE_MENDED]);
  step->has_mended |= is_mended;
  if (!is_mended)
    g_ptr_array_add (known, "expect");

  for (size_t i = 0; i < G_N_ELEMENTS (own_keys); i++) {
    if (is_mended && !own_keys[i].is_of_launch)
      continue;
    if (g_str_equal (bare_name, own_keys[i].name))
      return read_line (line, own_keys[i].read, name, own_keys[i].example, error);
    g_ptr_array_add (known, (void *) own_keys[i].name);
  }
  for (line.key = keys; line.key < keys + n_keys;
       line.key += line.key->step != NULL ? count_rows (line.key) : 1) {
    if (line.key->step == NULL || (is_mended && line.key->part != WG_KEY_PART_SETUP))
      continue;
    line.member = wg_keys_find_member (line.key, &line.parts);
    if (g_str_equal (bare_name, line.key->step))
      return read_line (line, readers[line.key->type], name, line.key->example, error);
    g_ptr_array_add (known, (void *) line.key->step);
  }

  g_ptr_array_add (known, NULL);
  g_autofree char *advice = wg_text_suggest (bare_name, (const char *const *) known->pdata);
  g_set_error (error, WG_ERROR, WG_ERROR_FORMAT,
               _ ("A step has no setting “%s”; its sentences begin after an empty line. %s"), name, advice);
  return FALSE;
}

/* Writing */

static char *
format_dims (WgDim3 dims)
{
  return g_strdup_printf ("%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT, dims.x, dims.y,
                          dims.z);
}

static char *
format_numbers (const double *numbers, uint32_t count)
{
  GString *text = g_string_new (NULL);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  for (uint32_t i = 0; i < count; i++)
    g_string_append_printf (text, i > 0 ? " %s" : "%s",
                            g_ascii_formatd (digits, sizeof digits, "%.15g", numbers[i]));
  return g_string_free (text, FALSE);
}

static char *
format_constants (const GArray *constants)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; constants != NULL && i < constants->len; i++) {
    const WgConstant *constant = &g_array_index (constants, WgConstant, i);
    g_string_append_printf (text, "%s%s=%" G_GINT64_FORMAT, i > 0 ? " " : "", constant->name,
                            constant->value);
  }
  return g_string_free (text, text->len == 0);
}

static char *
format_rows (const WgKey *key, const WgKeyParts *parts)
{
  double numbers[MAX_NUMBERS];
  uint32_t count = MIN (count_rows (key), MAX_NUMBERS);

  for (uint32_t i = 0; i < count; i++)
    numbers[i] = wg_keys_get_number (key + i, parts);
  return format_numbers (numbers, count);
}

/* NULL if the key has no value. */
static char *
format_value (const WgKey *key, const WgKeyParts *parts)
{
  const void *member = wg_keys_find_member (key, parts);
  const WgSettings *settings = &parts->setup->settings;
  const WgDestination *destination = parts->destination;
  const WgViewState *state = &parts->bookmark->view;
  const WgCamera *camera = &state->cameras[state->view->page];
  const WgPlayhead *playhead = &state->playhead;

  switch (key->type) {
  case WG_KEY_TYPE_FLAG:
    return g_strdup (flag_names[*(const gboolean *) member != FALSE]);
  case WG_KEY_TYPE_CHOICE:
    return g_strdup (key->choices[*(const uint32_t *) member]);
  case WG_KEY_TYPE_TEXT:
    return g_strdup (*(char *const *) member);
  case WG_KEY_TYPE_WORDS:
    return *(const GStrv *) member != NULL && **(const GStrv *) member != NULL
               ? g_strjoinv (" ", *(const GStrv *) member)
               : NULL;
  case WG_KEY_TYPE_CONSTANTS:
    return format_constants (settings->constants);
  case WG_KEY_TYPE_DEVICE:
    return parts->setup->profile != NULL && find_builtin_device (parts->setup->profile->id, NULL) != NULL
               ? g_strdup (parts->setup->profile->id)
               : NULL;
  case WG_KEY_TYPE_VIEW:
    return g_strdup (parts->bookmark->page == WG_PAGE_TIMING ? wg_views_page_name (WG_PAGE_TIMING)
                                                             : state->view->name);
  case WG_KEY_TYPE_GRID:
    if (settings->fit_grid)
      return g_strdup ("auto");
    return settings->has_grid ? format_dims (settings->grid) : NULL;
  case WG_KEY_TYPE_BLOCK:
    return settings->has_block ? format_dims (settings->block) : NULL;
  case WG_KEY_TYPE_INDEX:
    return ((const WgOptionalIndex *) member)->is_given
               ? format_dims (((const WgOptionalIndex *) member)->index)
               : NULL;
  case WG_KEY_TYPE_ELEMENT:
    return destination->array != NULL
               ? g_strdup_printf ("%s[%" G_GINT64_FORMAT "]", destination->array, destination->element)
               : NULL;
  case WG_KEY_TYPE_FINDING:
    return destination->finding != WG_N_FINDING_KINDS ? g_strdup (wg_finding_kind_name (destination->finding))
                                                      : NULL;
  case WG_KEY_TYPE_PLAYHEAD:
    return destination->has_playhead
               ? format_numbers ((double[]){ (double) playhead->block, playhead->phase, playhead->within }, 3)
               : NULL;
  case WG_KEY_TYPE_CAMERAS:
    return camera->zoom != 1 ? format_numbers ((double[]){ camera->zoom, camera->pan_x, camera->pan_y }, 3)
                             : NULL;
  default:
    return format_rows (key, parts);
  }
}

static void
write_line (GString *text, const char *name, const char *value)
{
  if (value != NULL)
    g_string_append_printf (text, "%s: %s\n", name, value);
}

void
wg_step_keys_write (const WgLessonStep *step, GString *text)
{
  WgLessonStep copy = *step;
  WgBookmark initial = wg_bookmark_initial ();
  const WgKeyParts parts = { &copy.launches[WG_SIDE_ORIGINAL], &copy.bookmark, &copy.destination };
  const WgKeyParts usual_parts = { &(WgSetup){ 0 }, &initial, &WG_DESTINATION_NONE };
  gboolean shows_chart = step->bookmark.page == WG_PAGE_TIMING;
  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);

  for (const WgKey *key = keys; key < keys + n_keys; key += key->step != NULL ? count_rows (key) : 1) {
    gboolean is_view = key->type == WG_KEY_TYPE_VIEW;
    if (key->step == NULL || (shows_chart && key->part != WG_KEY_PART_SETUP && !is_view))
      continue;

    g_autofree char *value = format_value (key, &parts);
    g_autofree char *usual = format_value (key, &usual_parts);
    if (is_view || g_strcmp0 (value, usual) != 0)
      write_line (text, key->step, value);
  }
  if (!shows_chart)
    return;

  write_line (text, "chart", wg_chart_kind_get_id (step->chart));
  write_line (text, "measure", step->measure != WG_MEASURE_AUTO ? wg_measure_get_id (step->measure) : NULL);
  write_line (text, "recording", step->recording);
}
