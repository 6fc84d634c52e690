/* Surveys a buffer: samples its maps, has its fit found, and has it laid out. */
#include "ui/views/mapping/survey.h"

#include "ui/views/mapping/evidence.h"
#include "ui/views/mapping/layout.h"

#define SAMPLE_RUNS 64
#define SAMPLE_RUN_LENGTH 1024

static void
clear_survey (void *data)
{
  WgSurvey *self = data;

  g_ptr_array_unref (self->visits);
}

void
wg_survey_unref (WgSurvey *self)
{
  g_atomic_rc_box_release_full (self, clear_survey);
}

static void
widen_range (double *range, double value)
{
  if (!isfinite (value))
    return;
  range[0] = MIN (range[0], value);
  range[1] = MAX (range[1], value);
}

static gboolean
sample_run (WgSurvey *self, const WgRun *run, WgRegion region, GError **error)
{
  uint32_t bytes = wg_element_bytes (self->array->element);
  gboolean is_output = run->launch->arrays[self->buffer].initial.fill == WG_FILL_OUT;
  WgWriter writers[SAMPLE_RUN_LENGTH];
  uint8_t values[SAMPLE_RUN_LENGTH * sizeof (uint64_t)];
  uint32_t reads[SAMPLE_RUN_LENGTH] = { 0 };

  if (!wg_maps_read (run->maps, WG_MAP_WRITERS, region, writers, error) ||
      !wg_maps_read (run->maps, WG_MAP_VALUES, region, values, error) ||
      (run->maps->has_reads && !wg_maps_read (run->maps, WG_MAP_READS, region, reads, error)))
    return FALSE;

  for (uint64_t i = 0; i < region.columns; i++) {
    uint64_t bits = 0;
    memcpy (&bits, &values[i * bytes], bytes);
    if (writers[i] != 0 || !is_output)
      widen_range (self->value_range, wg_element_to_double (self->array->element, bits));
    if (reads[i] != 0)
      widen_range (self->reads_range, reads[i]);
    self->written |= writers[i] != 0;
    self->has_unwritten |= writers[i] == 0;
    self->has_several |= wg_writer_is_one_of_several (writers[i]);
  }
  return TRUE;
}

/* Reads runs that are spread evenly from the buffer's first element to its last. */
static gboolean
sample_maps (WgSurvey *self, const WgRun *run, GError **error)
{
  uint64_t count = (uint64_t) self->count;
  uint64_t length = MIN (count, SAMPLE_RUN_LENGTH);
  uint64_t n_runs = MIN (SAMPLE_RUNS, (count + length - 1) / length);
  double *ranges[] = { self->value_range, self->reads_range };

  for (uint32_t i = 0; i < G_N_ELEMENTS (ranges); i++) {
    ranges[i][0] = INFINITY;
    ranges[i][1] = -INFINITY;
  }
  for (uint64_t i = 0; i < n_runs; i++) {
    uint64_t first = (count - length) * i / MAX (1, n_runs - 1);
    if (!sample_run (self, run, (WgRegion){ self->buffer, first, length, 1, length }, error))
      return FALSE;
  }
  for (uint32_t i = 0; i < G_N_ELEMENTS (ranges); i++)
    if (ranges[i][0] > ranges[i][1])
      ranges[i][0] = ranges[i][1] = 0;
  return TRUE;
}

static void
read_report (WgSurvey *self, const WgRun *run)
{
  const WgReport *report = run->report;
  gboolean is_output = run->launch->arrays[self->buffer].initial.fill == WG_FILL_OUT;

  self->written = is_output || (self->buffer < report->arrays->len &&
                                g_array_index (report->arrays, WgArrayCounters, self->buffer).writes > 0);
  self->must_be_written = is_output && report->blocks_run >= wg_dim3_volume (report->grid);
  for (uint32_t i = 0; i < report->findings->len; i++) {
    const WgFinding *finding = &g_array_index (report->findings, WgFinding, i);
    if (finding->array != self->buffer)
      continue;
    self->races |= finding->kind == WG_FINDING_GLOBAL_RACE;
    self->has_unwritten |= finding->kind == WG_FINDING_UNWRITTEN_OUTPUT;
  }
}

/* Whether each of the block's threads that reads at all reads the fit's pattern, and no more. */
static gboolean
reads_as_predicted (const WgFit *fit, const WgVisit *visit)
{
  if (visit->n_elements > (uint64_t) visit->n_touching * fit->n_repeats)
    return FALSE;

  for (uint32_t thread = 0; visit->complete && thread < visit->n_threads; thread++) {
    WgFitPlace lowest = wg_fit_place_of (fit, (WgOwner){ visit->block, thread });
    for (uint32_t i = 1; i < fit->n_repeats && visit->lowest[thread] != WG_NO_INDEX; i++) {
      WgFitPlace place = lowest;
      for (uint32_t axis = 0; axis < WG_N_AXES; axis++)
        place.on[axis] += fit->repeats[i].on[axis];
      if (wg_fit_axes_outside (fit, place) == 0 &&
          !wg_visit_has_element (visit, wg_fit_element_at (fit, place)))
        return FALSE;
    }
  }
  return TRUE;
}

static void
study_visits (WgSurvey *self)
{
  /* An input is coloured from the fit alone. If threads read different numbers of elements, as in a
   * triangular loop, the fit would colour elements that nobody reads. */
  for (uint32_t i = 0; !self->written && self->fit.overlays && i < self->visits->len; i++)
    if (!reads_as_predicted (&self->fit, g_ptr_array_index (self->visits, i)))
      self->fit.overlays = self->fit.tiles = FALSE;

  for (uint32_t i = 0; i < self->visits->len; i++) {
    const WgVisit *visit = g_ptr_array_index (self->visits, i);
    self->has_others_busy |= visit->n_touching + visit->n_idle < visit->n_threads;

    for (uint32_t thread = 0; self->fit.overlays && thread < visit->n_threads; thread++)
      if (visit->lowest[thread] != WG_NO_INDEX)
        self->unguarded_axes |=
            wg_fit_axes_outside (&self->fit, wg_fit_place_of (&self->fit, (WgOwner){ visit->block, thread }));
  }
}

WgSurvey *
wg_survey_load (const WgRun *run, WgTrace *trace, uint32_t buffer, GCancellable *cancellable, GError **error)
{
  g_autoptr (WgSurvey) self = g_atomic_rc_box_new0 (WgSurvey);

  self->buffer = buffer;
  self->array = &run->launch->arrays[buffer].array;
  self->count = (int64_t) wg_array_count (self->array);
  self->visits = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_visit_unref);
  self->image = wg_launch_find_image (run->launch, buffer);
  read_report (self, run);
  if (!sample_maps (self, run, error) || !wg_image_pair_load (&self->images, run, buffer, error) ||
      !wg_survey_find_fit (self, run, trace, cancellable, error))
    return NULL;

  self->has_several |= self->races && self->written;
  study_visits (self);
  wg_survey_lay_out (self);
  return g_steal_pointer (&self);
}

WgSpot
wg_survey_spot_of_element (const WgSurvey *self, int64_t element)
{
  int64_t column = (element % self->size.column + self->size.column) % self->size.column;
  int64_t row = (element - column) / self->size.column;
  int64_t slice = CLAMP (row / self->size.row, 0, self->size.slice - 1);

  return (WgSpot){ slice, row - slice * self->size.row, column };
}

static int64_t
flatten_spot (const WgSurvey *self, WgSpot spot)
{
  return (spot.slice * self->size.row + spot.row) * self->size.column + spot.column;
}

int64_t
wg_survey_element_at (const WgSurvey *self, WgSpot spot)
{
  if (spot.slice < 0 || spot.row < 0 || spot.column < 0 || spot.row >= self->size.row ||
      spot.column >= self->size.column)
    return WG_NO_INDEX;
  return flatten_spot (self, spot) < self->count ? flatten_spot (self, spot) : WG_NO_INDEX;
}

WgFitPlace
wg_survey_place_at (const WgSurvey *self, WgSpot spot)
{
  if (self->fit.planar)
    return (WgFitPlace){ { spot.slice, spot.row, spot.column } };
  return (WgFitPlace){ { 0, 0, flatten_spot (self, spot) } };
}

WgSpot
wg_survey_spot_of_owner (const WgSurvey *self, WgOwner owner)
{
  WgFitPlace place = wg_fit_place_of (&self->fit, owner);

  if (self->fit.planar)
    return (WgSpot){ place.on[WG_AXIS_SLICE], place.on[WG_AXIS_ROW], place.on[WG_AXIS_COLUMN] };
  return wg_survey_spot_of_element (self, place.on[WG_AXIS_COLUMN]);
}

gboolean
wg_survey_owner_at (const WgSurvey *self, WgSpot spot, WgOwner *owner)
{
  /* Under a flat fit, what follows a slice's last row is the next slice, and is drawn there. */
  if (!self->fit.planar && spot.row >= self->size.row && spot.slice < self->size.slice - 1)
    return FALSE;
  if (!wg_fit_owner_at (&self->fit, wg_survey_place_at (self, spot), owner))
    return FALSE;
  if (self->fit.tiles || wg_survey_element_at (self, spot) != WG_NO_INDEX)
    return TRUE;

  /* A thread whose loop stops at the buffer's end is not idle, so only its first place is shown past the end.
   */
  WgSpot lowest = wg_survey_spot_of_owner (self, *owner);
  return lowest.slice == spot.slice && lowest.row == spot.row && lowest.column == spot.column;
}

static const WgVisit *
find_visit (const WgSurvey *self, uint64_t block)
{
  for (uint32_t i = 0; i < self->visits->len; i++) {
    const WgVisit *visit = g_ptr_array_index (self->visits, i);
    if (visit->block == block)
      return visit;
  }
  return NULL;
}

WgThreadAction
wg_survey_find_action (const WgSurvey *self, WgOwner owner, WgSpot spot)
{
  const WgVisit *visit = find_visit (self, owner.block);
  WgFitPlace place = wg_survey_place_at (self, spot);
  uint32_t outside = wg_fit_axes_outside (&self->fit, place);
  int64_t element = wg_fit_element_at (&self->fit, place);
  gboolean touches = (outside & ~self->unguarded_axes) == 0;

  if (visit != NULL && visit->lowest[owner.thread] == WG_NO_INDEX)
    touches = FALSE;
  else if (visit != NULL && outside != 0)
    touches = visit->lowest[owner.thread] == element ||
              (visit->n_outside > 0 && wg_visit_find_touch (visit, owner.thread, element) != NULL);

  if (!touches)
    return WG_THREAD_IDLES;
  if (outside == 0)
    return WG_THREAD_TOUCHES;
  return element >= 0 && element < self->count ? WG_THREAD_SPILLS : WG_THREAD_OVERRUNS;
}
