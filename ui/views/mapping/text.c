/* Mapping as text: tooltips, the caption, and the index arithmetic. */
#include "ui/views/mapping/picture.h"

#include <glib/gi18n.h>

static void add_sentence (GString *text, const char *separator, const char *format, ...) G_GNUC_PRINTF (3, 4);

static void
add_sentence (GString *text, const char *separator, const char *format, ...)
{
  va_list arguments;

  if (text->len > 0)
    g_string_append (text, separator);
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

static char *
name_element (const WgSurvey *survey, int64_t element)
{
  return wg_array_format_element (survey->array, element * wg_element_bytes (survey->array->element));
}

static void
describe_thread (const WgMapping *mapping, WgOwner owner, GString *text)
{
  g_autofree char *block = wg_dim3_format_index (owner.block, mapping->grid);
  g_autofree char *thread = wg_dim3_format_index (owner.thread, mapping->block);

  add_sentence (text, "\n", _ ("Thread %s of block %s (warp %u, lane %u)"), thread, block,
                owner.thread / WG_WARP_LANES, owner.thread % WG_WARP_LANES);
}

static void
describe_action (const WgMapping *mapping, const WgLook *look, WgSpot spot, GString *text)
{
  const WgSurvey *survey = mapping->survey;

  if (look->action == WG_THREAD_IDLES)
    add_sentence (text, "\n", _ ("It would land here, but leaves %s alone."), survey->array->name);
  if (look->action != WG_THREAD_OVERRUNS && look->action != WG_THREAD_SPILLS)
    return;

  g_autofree char *name =
      name_element (survey, wg_fit_element_at (&survey->fit, wg_survey_place_at (survey, spot)));
  add_sentence (text, "\n",
                look->action == WG_THREAD_OVERRUNS ? _ ("It reaches %s, which is out of bounds.")
                                                   : _ ("It is past the edge, and so reaches %s."),
                name);
}

static void
describe_spot (const WgMapping *mapping, WgSpot spot, GString *text)
{
  const WgMaps *maps = mapping->stage->run->maps;
  WgLook look = wg_mapping_look (mapping, spot);
  gboolean is_unset = look.fetched && look.sample.writer == 0 && mapping->layer.marks_unwritten;

  if (look.element != WG_NO_INDEX) {
    g_autofree char *name = name_element (mapping->survey, look.element);
    g_autofree char *value = wg_element_format (mapping->survey->array->element, look.bits);
    g_string_append (text, name);
    if (look.fetched && !is_unset)
      g_string_append_printf (text, " = %s", value);
  }
  if (is_unset)
    add_sentence (text, "\n", "%s",
                  look.missed ? _ ("No thread wrote it.") : _ ("No block that was simulated wrote it."));
  if (wg_writer_is_one_of_several (look.sample.writer))
    add_sentence (text, "\n", "%s", _ ("Several threads wrote it, among them:"));
  if (look.has_owner && look.owner.thread != WG_NO_THREAD)
    describe_thread (mapping, look.owner, text);
  describe_action (mapping, &look, spot, text);
  if (look.sample.writer != 0 && maps->has_block_runs)
    add_sentence (text, "\n", _ ("Its block ran on SM %u."), look.sample.block_run.sm);
  if (look.fetched && maps->has_reads)
    add_sentence (text, "\n", ngettext ("Read %u time.", "Read %u times.", look.sample.reads),
                  look.sample.reads);
}

static void
describe_turn (const WgStage *stage, const WgViewState *state, uint64_t block, GString *text)
{
  const WgSchedule *schedule = stage->schedule;
  WgDim3 grid = stage->run->report->grid;
  g_autofree char *index = wg_dim3_format_index (block, grid);
  g_autofree char *position =
      g_strdup_printf ("%" G_GUINT64_FORMAT, wg_stage_position_of (stage, state, block) + 1);
  g_autofree char *count = g_strdup_printf ("%" G_GUINT64_FORMAT, wg_dim3_volume (grid));

  if (state->hardware_order && schedule != NULL)
    add_sentence (text, " ", _ ("Block %s was number %s of %s to start: on SM %u, %.1f µs after the first."),
                  index, position, count, schedule->runs[block].sm,
                  (double) schedule->runs[block].start_ns / 1000);
  else
    add_sentence (text, " ", _ ("Block %s is number %s of %s to play."), index, position, count);
}

char *
wg_mapping_tooltip (const WgStage *stage, const WgViewState *state, WgPick target)
{
  if (wg_mapping_data_of (stage)->survey == NULL)
    return NULL;

  WgMapping mapping = wg_mapping_make (NULL, stage, state);
  g_autoptr (GString) text = g_string_new (NULL);

  if (target.kind == WG_PICK_ELEMENT) {
    describe_spot (&mapping, wg_mapping_spot_of_target (&mapping, target), text);
  } else if (target.kind == WG_PICK_BLOCK && target.block < wg_dim3_volume (mapping.grid)) {
    describe_turn (stage, state, target.block, text);
  } else if (target.kind == WG_PICK_SLICE) {
    g_autofree char *slice = g_strdup_printf ("%" G_GINT64_FORMAT, target.element);
    if (target.element < 0)
      g_string_append (text, _ ("Show the whole launch as a solid"));
    else
      g_string_printf (text, _ ("Show the slice z = %s flat"), slice);
  } else if (target.kind == WG_PICK_THREAD && target.array != WG_NO_ARRAY) {
    g_autofree char *name = name_element (mapping.survey, target.element);
    describe_thread (&mapping, (WgOwner){ target.block, target.thread }, text);
    add_sentence (text, "\n",
                  mapping.survey->written ? _ ("It writes %s on line %s.") : _ ("It reads %s on line %s."),
                  name, wg_location_format_line (target.location, stage->run->launch->kernel->file_name));
  } else if (target.kind == WG_PICK_THREAD && mapping.survey->fit.overlays) {
    describe_spot (&mapping,
                   wg_survey_spot_of_owner (mapping.survey, (WgOwner){ target.block, target.thread }), text);
  } else if (target.kind == WG_PICK_THREAD) {
    describe_thread (&mapping, (WgOwner){ target.block, target.thread }, text);
  }
  return text->len > 0 ? g_strdup (text->str) : NULL;
}

/* The axes past which the block's idle threads lie; 0 if any of them is inside the buffer. */
static uint32_t
where_threads_idle (const WgSurvey *survey, const WgVisit *visit)
{
  uint32_t axes = 0;

  for (uint32_t thread = 0; survey->fit.overlays && thread < visit->n_threads; thread++) {
    if (visit->lowest[thread] != WG_NO_INDEX)
      continue;
    uint32_t outside =
        wg_fit_axes_outside (&survey->fit, wg_fit_place_of (&survey->fit, (WgOwner){ visit->block, thread }));
    if (outside == 0)
      return 0;
    axes |= outside;
  }
  return axes;
}

static void
describe_idle_threads (const WgSurvey *survey, const WgVisit *visit, GString *text)
{
  uint32_t count = visit->n_threads - visit->n_touching;
  uint32_t axes = where_threads_idle (survey, visit);
  gboolean tells_of_others = axes != 0 || visit->n_idle >= count;

  /* The sentences below say "its other threads". Unless each thread has one element, it must first be said
   * how many do take part. */
  if (tells_of_others && visit->n_touching != visit->n_elements + visit->n_outside)
    add_sentence (
        text, " ",
        ngettext ("%u of its threads takes part.", "%u of its threads take part.", visit->n_touching),
        visit->n_touching);

  if (axes != 0 && visit->n_touching == 0)
    add_sentence (text, " ", "%s", _ ("All its threads fall outside the buffer."));
  else if (axes != 0 && !survey->fit.planar)
    add_sentence (text, " ",
                  ngettext ("Its %u other thread falls past the end.",
                            "Its other %u threads fall past the end.", count),
                  count);
  else if (axes == 1U << WG_AXIS_ROW)
    add_sentence (text, " ",
                  ngettext ("Its %u other thread falls below the last row.",
                            "Its other %u threads fall below the last row.", count),
                  count);
  else if (axes == 1U << WG_AXIS_COLUMN)
    add_sentence (text, " ",
                  ngettext ("Its %u other thread falls past the last column.",
                            "Its other %u threads fall past the last column.", count),
                  count);
  else if (axes != 0)
    add_sentence (text, " ",
                  ngettext ("Its %u other thread falls outside the buffer.",
                            "Its other %u threads fall outside the buffer.", count),
                  count);
  else if (visit->n_touching > 0 && visit->n_idle < count)
    add_sentence (text, " ",
                  ngettext ("Only %u of its %u threads does so.", "Only %u of its %u threads do so.",
                            visit->n_touching),
                  visit->n_touching, visit->n_threads);
  else if (visit->n_idle > 0)
    add_sentence (text, " ",
                  ngettext ("Its %u other thread has nothing to do.",
                            "Its other %u threads have nothing to do.", visit->n_idle),
                  visit->n_idle);
}

static void
describe_visit (const WgSurvey *survey, const WgVisit *visit, WgDim3 grid, GString *text)
{
  g_autofree char *index = wg_dim3_format_index (visit->block, grid);
  const char *name = survey->array->name;
  uint32_t count = (uint32_t) visit->n_elements;

  if (count == 0)
    g_string_printf (
        text, visit->writes ? _ ("Block %s writes nothing to %s.") : _ ("Block %s reads nothing from %s."),
        index, name);
  else if (!visit->complete)
    g_string_printf (text,
                     visit->writes ? _ ("Block %s writes more of %s than one trace holds.")
                                   : _ ("Block %s reads more of %s than one trace holds."),
                     index, name);
  else if (visit->writes)
    g_string_printf (
        text, ngettext ("Block %s writes %u element of %s.", "Block %s writes %u elements of %s.", count),
        index, count, name);
  else
    g_string_printf (
        text, ngettext ("Block %s reads %u element of %s.", "Block %s reads %u elements of %s.", count),
        index, count, name);

  if (visit->n_outside > 0)
    add_sentence (text, " ",
                  ngettext ("Of its threads, %u goes out of bounds.", "Of its threads, %u go out of bounds.",
                            visit->n_outside),
                  visit->n_outside);
  if (visit->n_touching < visit->n_threads && visit->complete)
    describe_idle_threads (survey, visit, text);
}

char *
wg_mapping_caption_block (const WgStage *stage, const WgViewState *state)
{
  const WgMappingData *data = wg_mapping_data_of (stage);
  if (data == NULL)
    return g_strdup (stage->why_no_trace);

  WgDim3 grid = stage->run->report->grid;
  uint64_t block = wg_stage_shown_block (stage, state);
  GString *text = g_string_new (NULL);

  if (data->visit == NULL || data->visit->block != block ||
      (state->hardware_order && stage->schedule != NULL))
    describe_turn (stage, state, block, text);
  else
    describe_visit (data->survey, data->visit, grid, text);
  return g_string_free (text, FALSE);
}

/* One axis's sum, with the indices' names or else their @values. */
static char *
format_sum (const WgFit *fit, WgBufferAxis axis, const int64_t *values)
{
  static const char *const names[WG_N_INDICES] = { "threadIdx.x", "threadIdx.y", "threadIdx.z",
                                                   "blockIdx.x",  "blockIdx.y",  "blockIdx.z" };
  GString *sum = g_string_new (NULL);
  int64_t base = fit->base.on[axis];

  for (uint32_t i = WG_N_INDICES; i-- > 0;) {
    int64_t step = fit->steps[i];
    if (step == 0 || fit->axes[i] != axis)
      continue;
    if (sum->len > 0 || step < 0)
      g_string_append (sum, sum->len == 0 ? "−" : step < 0 ? " − " : " + ");
    if (ABS (step) != 1)
      g_string_append_printf (sum, "%" G_GINT64_FORMAT "·", ABS (step));
    if (values != NULL)
      g_string_append_printf (sum, "%" G_GINT64_FORMAT, values[i]);
    else
      g_string_append (sum, names[i]);
  }
  if (sum->len == 0)
    g_string_printf (sum, "%" G_GINT64_FORMAT, base);
  else if (base != 0)
    g_string_append_printf (sum, " %s %" G_GINT64_FORMAT, base < 0 ? "−" : "+", ABS (base));
  return g_string_free (sum, FALSE);
}

static void
explain_axis (const WgFit *fit, WgBufferAxis axis, WgOwner owner, const char *name, int32_t width,
              GStrvBuilder *lines)
{
  int64_t indices[WG_N_INDICES];

  wg_fit_split_owner (fit, owner, indices);
  g_autofree char *in_names = format_sum (fit, axis, NULL);
  g_autofree char *in_numbers = format_sum (fit, axis, indices);
  g_autofree char *result = g_strdup_printf ("%" G_GINT64_FORMAT, wg_fit_place_of (fit, owner).on[axis]);
  g_autofree char *first =
      g_strdup_printf ("%s%*s = %s", name, width - (int32_t) g_utf8_strlen (name, -1), "", in_names);
  g_autofree char *second = g_str_equal (in_numbers, result)
                                ? g_strdup_printf ("%*s = %s", width, "", result)
                                : g_strdup_printf ("%*s = %s = %s", width, "", in_numbers, result);

  g_strv_builder_add (lines, first);
  if (!g_str_equal (in_names, result))
    g_strv_builder_add (lines, second);
}

/* Where a flat buffer is drawn in rows that the fit found, how its index comes from them. */
static void
explain_folding (const WgFit *fit, WgOwner owner, const char *const *names, int32_t width,
                 GStrvBuilder *lines)
{
  const char *name = _ ("index");
  WgFitPlace place = wg_fit_place_of (fit, owner);
  g_autoptr (GString) in_names = g_string_new (NULL);
  g_autoptr (GString) in_numbers = g_string_new (NULL);

  g_string_printf (in_names, "%s%*s = ", name, width - (int32_t) g_utf8_strlen (name, -1), "");
  g_string_printf (in_numbers, "%*s = ", width, "");
  for (WgBufferAxis axis = fit->shape[WG_AXIS_SLICE] > 1 ? WG_AXIS_SLICE : WG_AXIS_ROW; axis < WG_AXIS_COLUMN;
       axis++) {
    int64_t step = fit->shape[WG_AXIS_COLUMN] * (axis == WG_AXIS_SLICE ? fit->shape[WG_AXIS_ROW] : 1);
    g_string_append_printf (in_names, "%" G_GINT64_FORMAT "·%s + ", step, names[axis]);
    g_string_append_printf (in_numbers, "%" G_GINT64_FORMAT "·%" G_GINT64_FORMAT " + ", step, place.on[axis]);
  }
  g_string_append (in_names, names[WG_AXIS_COLUMN]);
  g_string_append_printf (in_numbers, "%" G_GINT64_FORMAT " = %" G_GINT64_FORMAT, place.on[WG_AXIS_COLUMN],
                          wg_fit_element_at (fit, place));
  g_strv_builder_add (lines, in_names->str);
  g_strv_builder_add (lines, in_numbers->str);
}

/* The fit's evidence need not have included this thread. */
static gboolean
holds_for (const WgMappingData *data, WgOwner owner)
{
  const WgFit *fit = &data->survey->fit;
  const WgVisit *visit = data->visit;

  if (!fit->exact || owner.block >= wg_dim3_volume (fit->grid) || owner.thread >= wg_dim3_volume (fit->block))
    return FALSE;
  if (visit == NULL || visit->block != owner.block || visit->lowest[owner.thread] == WG_NO_INDEX)
    return fit->overlays;
  return visit->lowest[owner.thread] == wg_fit_element_at (fit, wg_fit_place_of (fit, owner));
}

GStrv
wg_mapping_explain_index (const WgStage *stage, uint64_t block, uint32_t thread)
{
  WgOwner owner = { block, thread };
  if (wg_mapping_data_of (stage) == NULL || wg_mapping_data_of (stage)->survey == NULL ||
      !holds_for (wg_mapping_data_of (stage), owner))
    return NULL;

  const WgSurvey *survey = wg_mapping_data_of (stage)->survey;
  const char *names[WG_N_AXES] = { _ ("slice"), _ ("row"), survey->fit.planar ? _ ("column") : _ ("index") };
  uint32_t first_axis = survey->fit.planar ? WG_N_AXES - survey->layout.rank : WG_AXIS_COLUMN;
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  gboolean folded = survey->fit.planar && survey->array->rank < 2;
  int32_t width = folded ? (int32_t) g_utf8_strlen (_ ("index"), -1) : 0;

  for (uint32_t axis = first_axis; axis < WG_N_AXES; axis++)
    width = MAX (width, (int32_t) g_utf8_strlen (names[axis], -1));
  for (uint32_t axis = WG_N_AXES; axis-- > first_axis;)
    explain_axis (&survey->fit, axis, owner, names[axis], width, lines);
  if (folded)
    explain_folding (&survey->fit, owner, names, width, lines);
  return g_strv_builder_end (lines);
}
