/* Turns the options of `render` into a viewport and a view state. */
#include "app/commands/view-options.h"

#include "gpu/base/error.h"
#include "ui/charts/chart.h"
#include "ui/views/mapping/mapping.h"

#include <glib/gi18n.h>

#define DEFAULT_SIZE "1200x900"
#define MIN_SIDE 200
/* What a number holds while its option has not been given. */
#define UNSET G_MININT32

/* What --view takes: the views, and last the Why chart. */
static GStrv
list_views (void)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_auto (GStrv) views = wg_views_list_names (FALSE);

  g_strv_builder_addv (names, (const char **) views);
  g_strv_builder_add (names, wg_chart_kind_get_id (WG_CHART_WHY));
  return g_strv_builder_end (names);
}

static GOptionArg
choose_argument (const WgKey *key)
{
  switch (key->type) {
  case WG_KEY_TYPE_FLAG:
    return G_OPTION_ARG_NONE;
  case WG_KEY_TYPE_U32:
  case WG_KEY_TYPE_I32:
  case WG_KEY_TYPE_U64:
  case WG_KEY_TYPE_I64:
    return G_OPTION_ARG_INT64;
  case WG_KEY_TYPE_REAL:
  case WG_KEY_TYPE_ANGLE:
    return G_OPTION_ARG_DOUBLE;
  default:
    return G_OPTION_ARG_STRING;
  }
}

static void
add_key (WgViewOptions *self, const WgKey *key, WgOptionValue *value, GOptionContext *context)
{
  const GOptionEntry entries[] = {
    { key->option, 0, 0, choose_argument (key), value,
      key->type == WG_KEY_TYPE_VIEW ? self->view_help : key->help, key->placeholder },
    G_OPTION_ENTRY_NULL,
  };

  if (entries[0].arg == G_OPTION_ARG_INT64)
    value->whole = UNSET;
  else if (entries[0].arg == G_OPTION_ARG_DOUBLE)
    value->real = UNSET;
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

void
wg_view_options_add (WgViewOptions *self, GOptionContext *context)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "size", 0, 0, G_OPTION_ARG_STRING, &self->size, N_("The picture’s size in pixels (1200x900)"), N_("WIDTHxHEIGHT") },
    { "scale", 0, 0, G_OPTION_ARG_DOUBLE, &self->scale, N_("Enlarge text and lines within that size"), N_("FACTOR") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &self->dark, N_("Draw on a dark background"), NULL },
    { "high-contrast", 0, 0, G_OPTION_ARG_NONE, &self->high_contrast, N_("Use stronger colours"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */

  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);
  g_auto (GStrv) names = list_views ();
  g_autofree char *views = g_strjoinv (", ", names);

  *self = (WgViewOptions){ .scale = 1,
                           .values = g_new0 (WgOptionValue, n_keys),
                           .destination = WG_DESTINATION_NONE };
  /* Translators: the first is a list such as "mapping, tiles, memory". */
  self->view_help = g_strdup_printf (_ ("One of %s; the default is %s"), views, names[0]);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  for (uint32_t i = 0; i < n_keys; i++)
    if (keys[i].option != NULL)
      add_key (self, &keys[i], &self->values[i], context);
}

void
wg_view_options_clear (WgViewOptions *self)
{
  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);

  for (uint32_t i = 0; self->values != NULL && i < n_keys; i++)
    if (choose_argument (&keys[i]) == G_OPTION_ARG_STRING)
      g_free (self->values[i].text);
  g_free (self->values);
  g_free (self->view_help);
  g_free (self->size);
  wg_destination_clear (&self->destination);
}

static WgOptionValue
get_value (const WgViewOptions *self, const char *option)
{
  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);

  for (uint32_t i = 0; i < n_keys; i++)
    if (g_strcmp0 (keys[i].option, option) == 0)
      return self->values[i];
  g_assert_not_reached ();
}

static gboolean
find_name (const char *flag, const char *name, const char *const *names, uint32_t *index, GError **error)
{
  for (*index = 0; names[*index] != NULL; ++*index)
    if (g_ascii_strcasecmp (name, names[*index]) == 0)
      return TRUE;

  g_autofree char *choices = g_strjoinv (", ", (char **) names);
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("%s cannot be “%s”. Choose from: %s."), flag, name,
               choices);
  return FALSE;
}

static gboolean
check_range (const char *flag, double value, double low, double high, GError **error)
{
  if (value >= low && value <= high)
    return TRUE;
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("%s cannot be %.10g. Give a number from %.10g to %.10g."),
               flag, value, low, high);
  return FALSE;
}

/* Reads from @least to @most whole numbers, each below its limit. */
static gboolean
parse_numbers (const char *text, uint32_t least, uint32_t most, const uint64_t *limits, uint64_t *numbers)
{
  g_auto (GStrv) parts = g_strsplit_set (text, ",xX", -1);
  uint32_t count = g_strv_length (parts);
  gboolean valid = count >= least && count <= most;

  for (uint32_t i = 0; valid && i < count; i++)
    valid = g_ascii_string_to_unsigned (g_strstrip (parts[i]), 10, 0, limits[i] - 1, &numbers[i], NULL);
  return valid;
}

static gboolean
prepare_viewport (const WgViewOptions *self, WgExport *export, GError **error)
{
  const uint64_t limits[] = { WG_MAX_PICTURE_SIDE + 1, WG_MAX_PICTURE_SIDE + 1 };
  const char *size = self->size != NULL ? self->size : DEFAULT_SIZE;
  uint64_t sides[2];

  if (!parse_numbers (size, 2, 2, limits, sides) || MIN (sides[0], sides[1]) < MIN_SIDE) {
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
                 _ ("--size cannot be “%s”. Give a width and a height from %d to %d, such as 1920x1080."),
                 size, MIN_SIDE, WG_MAX_PICTURE_SIDE);
    return FALSE;
  }
  if (!check_range ("--scale", self->scale, 0.5, (double) MIN (sides[0], sides[1]) / MIN_SIDE, error))
    return FALSE;

  export->scale = self->scale;
  export->viewport = (WgViewport){ (float) ((double) sides[0] / self->scale),
                                   (float) ((double) sides[1] / self->scale),
                                   1,
                                   self->dark,
                                   self->high_contrast,
                                   TRUE };
  return TRUE;
}

static gboolean
store_text (const WgKey *key, const char *flag, const char *text, const WgKeyParts *parts, GError **error)
{
  void *member = wg_keys_find_member (key, parts);
  g_auto (GStrv) views = list_views ();
  uint32_t index;

  switch (key->type) {
  case WG_KEY_TYPE_CHOICE:
    return find_name (flag, text, key->choices, member, error);
  case WG_KEY_TYPE_VIEW:
    if (!find_name (flag, text, (const char *const *) views, &index, error))
      return FALSE;
    if (wg_views[index] != NULL)
      *(const WgView **) member = wg_views[index];
    return TRUE;
  case WG_KEY_TYPE_TEXT:
    *(char **) member = g_strdup (text);
    return TRUE;
  default:
    /* A selection is read later, when the run can say which indices exist. */
    return TRUE;
  }
}

/* Checks an option's value, and puts it in its key's member. An option that was not given changes nothing. */
static gboolean
store_value (const WgKey *key, WgOptionValue value, const WgKeyParts *parts, GError **error)
{
  g_autofree char *flag = g_strconcat ("--", key->option, NULL);
  GOptionArg argument = choose_argument (key);
  if (argument == G_OPTION_ARG_STRING)
    return value.text == NULL || store_text (key, flag, value.text, parts, error);

  double number = value.real;
  if (argument == G_OPTION_ARG_INT64)
    number = (double) value.whole;
  else if (argument == G_OPTION_ARG_NONE)
    number = value.flag ? TRUE : UNSET;
  if (number == UNSET)
    return TRUE;
  if (!wg_keys_allows_number (key, number) && !check_range (flag, number, key->least, key->most, error))
    return FALSE;

  if (key->part != WG_KEY_PART_NONE)
    wg_keys_set_number (key, parts, number);
  return TRUE;
}

gboolean
wg_view_options_prepare (WgViewOptions *self, WgExport *export, WgEngineOptions *engine, GError **error)
{
  WgBookmark bookmark = wg_bookmark_initial ();
  const WgKeyParts parts = { .bookmark = &bookmark, .destination = &self->destination };
  uint32_t n_keys;
  const WgKey *keys = wg_keys_list (&n_keys);

  for (uint32_t i = 0; i < n_keys; i++)
    if (keys[i].option != NULL && !store_value (&keys[i], self->values[i], &parts, error))
      return FALSE;

  const char *view = get_value (self, "view").text;
  self->shows_why = view != NULL && g_ascii_strcasecmp (view, wg_chart_kind_get_id (WG_CHART_WHY)) == 0;

  WgExtras extras = wg_views_get_extras (&bookmark.view);
  engine->count_reads = (extras & WG_EXTRA_READS) != 0;
  engine->block_runs = (extras & WG_EXTRA_BLOCK_RUNS) != 0;
  export->state = bookmark.view;
  return prepare_viewport (self, export, error);
}

static gboolean
choose_buffer (const WgViewOptions *self, WgExport *export, GError **error)
{
  const WgLaunch *launch = export->run->launch;
  const char *wanted = self->destination.buffer;
  int64_t slice = wg_mapping_options (&export->state)->slice;
  g_autofree const char **names = g_new0 (const char *, launch->n_buffers + 1);

  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    names[i] = launch->arrays[i].array.name;
    if (g_strcmp0 (names[i], wanted) == 0)
      export->state.buffer = i;
  }
  if (wanted != NULL && export->state.buffer == WG_NO_ARRAY &&
      !find_name ("--buffer", wanted, names, &export->state.buffer, error))
    return FALSE;
  return slice == -1 ||
         check_range ("--slice", (double) slice, 0,
                      (double) wg_mapping_count_slices (export->run, &export->state) - 1, error);
}

static gboolean
check_maps (const WgViewState *state, const WgMaps *maps, GError **error)
{
  WgExtras extras = wg_views_get_extras (state);

  if ((extras & WG_EXTRA_BLOCK_RUNS) != 0 && !maps->has_block_runs) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_USAGE,
        _ ("Only a GPU can say which SM ran a block, and when. Run this on one, or leave out --colour sm and --hardware-order."));
    return FALSE;
  }
  if ((extras & WG_EXTRA_READS) != 0 && !maps->has_reads) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("This run did not count reads. Try --engine sim."));
    return FALSE;
  }
  return TRUE;
}

gboolean
wg_view_options_parse_index (const char *flag, const char *text, WgDim3 size, uint64_t *number,
                             GError **error)
{
  uint64_t parts[3] = { 0 };

  if (parse_numbers (text, 1, 3, (const uint64_t[]){ size.x, size.y, size.z }, parts)) {
    *number = wg_dim3_flatten ((WgDim3){ parts[0], parts[1], parts[2] }, size);
    return TRUE;
  }

  g_autofree char *last = wg_dim3_format_index (wg_dim3_volume (size) - 1, size);
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("%s cannot be “%s”. Give an index from 0 up to %s."), flag,
               text, last);
  return FALSE;
}

static gboolean
select_element (const char *text, WgExport *export, GError **error)
{
  uint32_t buffer = wg_view_state_buffer (&export->state, export->run);
  if (buffer == WG_NO_ARRAY) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("This kernel has no buffer. Leave out --select-element."));
    return FALSE;
  }

  const WgArray *array = &export->run->launch->arrays[buffer].array;
  uint32_t unused = 3 - array->rank;
  uint64_t parts[3] = { 0 };
  if (!parse_numbers (text, array->rank, array->rank, &array->shape[unused], &parts[unused])) {
    g_autofree char *shape = wg_array_format_shape (array);
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
                 _ ("“%s” is no element of %s, which is %s. Give one index for each axis, from 0."), text,
                 array->name, shape);
    return FALSE;
  }
  export->state.selection.array = buffer;
  export->state.selection.element =
      (int64_t) ((parts[0] * array->shape[1] + parts[1]) * array->shape[2] + parts[2]);
  return TRUE;
}

static gboolean
choose_selection (const WgViewOptions *self, WgExport *export, GError **error)
{
  const WgReport *report = export->run->report;
  WgSelection *selection = &export->state.selection;
  const char *block_text = get_value (self, "select-block").text;
  const char *thread_text = get_value (self, "select-thread").text;
  const char *element_text = get_value (self, "select-element").text;
  uint64_t thread = WG_NO_THREAD;

  if (thread_text != NULL)
    selection->block = 0;
  if ((block_text != NULL &&
       !wg_view_options_parse_index ("--select-block", block_text, report->grid, &selection->block, error)) ||
      (thread_text != NULL &&
       !wg_view_options_parse_index ("--select-thread", thread_text, report->block, &thread, error)))
    return FALSE;

  selection->thread = (uint32_t) thread;
  return element_text == NULL || select_element (element_text, export, error);
}

static gboolean
load_stage (WgExport *export, GError **error)
{
  g_autoptr (WgStage) previous = export->stage;

  export->stage =
      wg_export_load_stage (export->run, &export->state, &export->viewport, previous, NULL, error);
  return export->stage != NULL;
}

static gboolean
choose_moment (const WgViewOptions *self, WgExport *export, GError **error)
{
  WgViewState *state = &export->state;
  uint32_t n_findings = export->run->report->findings->len;
  const WgView *view = state->view;
  const WgDestination *destination = &self->destination;
  int64_t finding = get_value (self, "finding").whole;

  if (finding != UNSET && n_findings == 0) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("This run has no findings. Leave out --finding."));
    return FALSE;
  }
  if (finding != UNSET && !check_range ("--finding", (double) finding, 1, n_findings, error))
    return FALSE;

  wg_timeline_seek (export->stage, state, view->timeline->still_position);
  if (finding != UNSET)
    wg_views_go_to_finding (export->stage, state, (uint32_t) finding - 1);
  if (destination->line != 0)
    wg_timeline_go_to_line (export->stage, state, destination->line);
  /* A finding turns to the view that shows it best, unless one was asked for. */
  if (get_value (self, "view").text != NULL)
    state->view = view;
  if (!load_stage (export, error))
    return FALSE;
  if (destination->position >= 0)
    wg_timeline_seek (export->stage, state, destination->position);
  return TRUE;
}

gboolean
wg_view_options_apply (const WgViewOptions *self, WgExport *export, GError **error)
{
  WgViewState *state = &export->state;
  const WgView *view = state->view;
  gboolean selects_element = get_value (self, "select-element").text != NULL;
  double zoom = get_value (self, "zoom").real;

  if (export->run->maps == NULL)
    return TRUE;
  if (!check_maps (state, export->run->maps, error) || !choose_buffer (self, export, error) ||
      !choose_selection (self, export, error))
    return FALSE;

  /* Only Mapping can tell which thread an element belongs to. */
  if (selects_element)
    state->view = &wg_mapping_view;
  if (!load_stage (export, error))
    return FALSE;
  state->view = view;
  if (!load_stage (export, error) || !choose_moment (self, export, error))
    return FALSE;

  state->cameras[state->view->page].zoom = zoom != UNSET ? zoom : 1;
  if (state->view == &wg_mapping_view &&
      (selects_element || (zoom > 1 && !wg_mapping_is_solid (export->run, state))))
    wg_mapping_view.reveal_selection (export->stage, state);
  return TRUE;
}
