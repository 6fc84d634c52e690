/* Compares a launch's buffers with what its reference says they should hold. */
#include "gpu/jobs/verdicts/verdicts.h"

#include "gpu/formats/expression.h"

#include <glib/gi18n.h>

/* A relative difference below this is what another order of additions gives. */
#define ROUNDING_DIFFERENCE 1e-4
#define SCALE_SAMPLES 4096

typedef struct {
  const WgLaunch *launch;
  WgMaps *maps;
  uint32_t buffer;
  WgElement element;
  const WgBuffer *expected;
  const WgReference *reference;
  double least_scale;

  uint64_t n_wrong;
  uint64_t first_wrong;
  uint64_t first_wrong_bits;
  double worst_difference;
} Comparison;

static uint64_t
read_expected (const WgBuffer *expected, uint64_t index)
{
  uint64_t bits = 0;
  wg_initial_values_read (&expected->initial, expected->array.element, index, 1, (uint8_t *) &bits);
  return bits;
}

/* A sum that cancels to nearly 0 keeps the rounding of its terms, so it is measured against a typical
 * element. */
static double
estimate_least_scale (const WgBuffer *expected)
{
  uint64_t count = wg_array_count (&expected->array);
  uint64_t n_samples = MIN (count, SCALE_SAMPLES);
  double sum = 0;
  for (uint64_t i = 0; i < n_samples; i++) {
    double value =
        wg_element_to_double (expected->array.element, read_expected (expected, i * count / n_samples));
    sum += isfinite (value) ? fabs (value) : 0;
  }
  return CLAMP (sum / (double) n_samples, DBL_MIN, 1);
}

/* Relative; infinite where no tolerance could make the two agree. */
static double
measure_difference (const Comparison *comparison, uint64_t bits, uint64_t expected_bits)
{
  WgElement expected_element = comparison->expected->array.element;
  if (!wg_element_is_float (comparison->element) && !wg_element_is_float (expected_element)) {
    WgWhole found = wg_number_from_element (comparison->element, bits).whole;
    return found == wg_number_from_element (expected_element, expected_bits).whole ? 0 : INFINITY;
  }

  double found = wg_element_to_double (comparison->element, bits);
  double expected = wg_element_to_double (expected_element, expected_bits);
  if (found == expected || (isnan (found) && isnan (expected)))
    return 0;
  if (!isfinite (found) || !isfinite (expected))
    return INFINITY;
  return fabs (found - expected) / MAX (fabs (expected), comparison->least_scale);
}

static void
compare_piece (Comparison *comparison, WgRegion region, const uint8_t *values)
{
  WgElement expected_element = comparison->expected->array.element;
  g_autofree uint8_t *expected = g_malloc_n (region.columns, wg_element_bytes (expected_element));
  wg_initial_values_read (&comparison->expected->initial, expected_element, region.first, region.columns,
                          expected);
  if (expected_element == comparison->element &&
      memcmp (values, expected, region.columns * wg_element_bytes (expected_element)) == 0)
    return;

  for (uint64_t i = 0; i < region.columns; i++) {
    uint64_t bits = wg_element_read (comparison->element, values, i);
    double difference =
        measure_difference (comparison, bits, wg_element_read (expected_element, expected, i));
    if (difference <= comparison->reference->tolerance)
      continue;
    comparison->worst_difference = MAX (comparison->worst_difference, difference);
    if (comparison->n_wrong++ == 0) {
      comparison->first_wrong = region.first + i;
      comparison->first_wrong_bits = bits;
    }
  }
}

static char *
describe (const Comparison *comparison, int64_t offset)
{
  const WgArray *array = &comparison->launch->arrays[comparison->buffer].array;
  g_autofree char *element = wg_array_format_element (array, offset);
  g_autofree char *found = wg_element_format_exactly (array->element, comparison->first_wrong_bits);
  g_autofree char *expected = wg_element_format_exactly (
      comparison->expected->array.element, read_expected (comparison->expected, comparison->first_wrong));
  g_autofree char *message = g_strdup_printf (
      ngettext ("%s is %s, but the reference has %s; %.0f of the %.0f elements of %s differs",
                "%s is %s, but the reference has %s; %.0f of the %.0f elements of %s differ",
                comparison->n_wrong),
      element, found, expected, (double) comparison->n_wrong, (double) wg_array_count (array), array->name);
  if (comparison->worst_difference >= ROUNDING_DIFFERENCE)
    return g_steal_pointer (&message);
  return g_strconcat (
      message, "; ",
      _ ("if that is only rounding, give the reference a larger tolerance, such as tolerance=1e-4"), NULL);
}

static gboolean
add_finding (const Comparison *comparison, WgReport *report, GError **error)
{
  WgWriter writer = 0;
  WgRegion region = { comparison->buffer, comparison->first_wrong, 1, 1, 1 };
  if (!wg_maps_read (comparison->maps, WG_MAP_WRITERS, region, &writer, error))
    return FALSE;

  WgLocation location = wg_find_storing_line (
      report, wg_location_make (comparison->reference->header_name, comparison->reference->line));
  WgFinding finding = wg_finding_make (WG_FINDING_WRONG_RESULT, location);
  finding.array = comparison->buffer;
  finding.offset = (int64_t) (comparison->first_wrong * wg_element_bytes (comparison->element));
  finding.count = comparison->n_wrong;
  finding.message = describe (comparison, finding.offset);
  if (writer != 0)
    finding.moment = (WgMoment){ .block = wg_writer_block (writer),
                                 .thread = wg_writer_thread (writer),
                                 .location = location };
  wg_report_add_finding (report, finding);
  report->reference = WG_REFERENCE_DIFFERS;
  return TRUE;
}

gboolean
wg_judge_buffer (const WgLaunch *launch, WgMaps *maps, const WgReference *reference, const WgBuffer *expected,
                 WgReport *report, GCancellable *cancellable, GError **error)
{
  uint32_t buffer = wg_launch_find_buffer (launch, expected->array.name);
  if (buffer == WG_NO_ARRAY)
    return TRUE;

  Comparison comparison = {
    .launch = launch,
    .maps = maps,
    .buffer = buffer,
    .element = launch->arrays[buffer].array.element,
    .expected = expected,
    .reference = reference,
    .least_scale = estimate_least_scale (expected),
  };
  uint64_t count = wg_array_count (&expected->array);
  g_autofree uint8_t *values =
      g_malloc (MIN (count, WG_PIECE_ELEMENTS) * wg_element_bytes (comparison.element));
  for (uint64_t first = 0; first < count; first += WG_PIECE_ELEMENTS) {
    WgRegion region = wg_launch_get_piece (launch, buffer, first);
    if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
        !wg_maps_read (maps, WG_MAP_VALUES, region, values, error))
      return FALSE;
    compare_piece (&comparison, region, values);
  }
  if (report->reference == WG_REFERENCE_NOT_CHECKED)
    report->reference = WG_REFERENCE_MATCHES;
  return comparison.n_wrong == 0 || add_finding (&comparison, report, error);
}
