/* Elements, their fills, and the words for them. */
#include "gpu/model/array.h"
#include "gpu/model/device.h"

static void
assert_takes_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_halves_have_their_standard_values (void)
{
  g_assert_cmpfloat (wg_half_to_double (0x3C00), ==, 1);
  g_assert_cmpfloat (wg_half_to_double (0xC100), ==, -2.5);
  g_assert_cmpfloat (wg_half_to_double (0x7BFF), ==, 65504);
  g_assert_cmpfloat (wg_half_to_double (0x0001), ==, 0x1p-24);
  g_assert_cmphex (wg_half_from_double (65519.9), ==, 0x7BFF);
  g_assert_cmphex (wg_half_from_double (65520), ==, 0x7C00);
  g_assert_true (isnan (wg_half_to_double (wg_half_from_double (NAN))));
}

static void
test_halves_round_to_the_nearest_and_ties_to_even (void)
{
  for (uint16_t half = 0; half < 0x7BFF; half++) {
    double middle = (wg_half_to_double (half) + wg_half_to_double (half + 1)) / 2;
    g_assert_cmphex (wg_half_from_double (-wg_half_to_double (half)), ==, half | 0x8000);
    g_assert_cmphex (wg_half_from_double (nextafter (middle, 0)), ==, half);
    g_assert_cmphex (wg_half_from_double (middle), ==, half + half % 2);
    g_assert_cmphex (wg_half_from_double (nextafter (middle, INFINITY)), ==, half + 1);
  }
}

/* The answers are from the documented formula, worked out in Python. */
static void
test_random_follows_the_documented_hash (void)
{
  g_assert_cmpuint (wg_fill_bits (WG_FILL_RANDOM, WG_ELEMENT_I32, 0, 0), ==, 146);
  g_assert_cmpuint (wg_fill_bits (WG_FILL_RANDOM, WG_ELEMENT_U64, 2, 1000), ==, 100);
  uint64_t bits = wg_fill_bits (WG_FILL_RANDOM, WG_ELEMENT_F32, 1, 7);
  g_assert_cmpfloat (wg_element_to_double (WG_ELEMENT_F32, bits), ==, 7567904 / 0x1p24);

  g_assert_cmpuint (wg_fill_bits (WG_FILL_DIGITS, WG_ELEMENT_U8, 2, 1000), ==, 7);
  bits = wg_fill_bits (WG_FILL_DIGITS, WG_ELEMENT_F32, 1, 7);
  g_assert_cmpfloat (wg_element_to_double (WG_ELEMENT_F32, bits), ==, 3);
}

static void
test_iota_starts_anywhere_and_wraps (void)
{
  uint8_t values[3] = { 0 };
  wg_initial_values_read (&(WgInitialValues){ WG_FILL_IOTA }, WG_ELEMENT_U8, 254, 3, values);
  g_assert_cmpmem (values, 3, "\xFE\xFF\x00", 3);
  g_assert_cmpfloat (wg_element_to_double (WG_ELEMENT_I8, 0xFE), ==, -2);
}

static void
test_values_fit_a_cell (void)
{
  const struct {
    double value;
    const char *text;
  } values[] = { { 46, "46" },       { 0.73125, "0.731" },  { 1.2e9, "1.2e9" },
                 { -3e-7, "-3e-7" }, { 1234.5678, "1235" }, { 0, "0" } };
  for (size_t i = 0; i < G_N_ELEMENTS (values); i++)
    assert_takes_text (
        wg_element_format (WG_ELEMENT_F32, wg_element_from_double (WG_ELEMENT_F32, values[i].value)),
        values[i].text);
  assert_takes_text (wg_element_format_exactly (WG_ELEMENT_F32, 0x3F800001), "1.0000001");
  assert_takes_text (wg_element_format_exactly (WG_ELEMENT_U64, UINT64_MAX), "18446744073709551615");
}

static void
test_elements_are_named_inside_and_outside_an_array (void)
{
  WgArray array = { .name = "tile", .element = WG_ELEMENT_F32 };
  g_assert_true (wg_array_set_shape (&array, (const uint64_t[]){ 5, 10 }, 2));
  assert_takes_text (wg_array_format_shape (&array), "5 × 10 float");
  assert_takes_text (wg_array_format_element (&array, 92), "tile[2][3]");
  assert_takes_text (wg_array_format_element (&array, 200), "tile[5][0]");
  assert_takes_text (wg_array_format_element (&array, -1), "tile[-1][9]");
}

static void
test_profiles_are_whole (void)
{
  uint32_t count = 0;
  const WgDevice *devices = wg_device_list (&count);
  g_assert_cmpstr (devices[0].id, ==, WG_DEFAULT_DEVICE);
  for (uint32_t i = 0; i < count; i++) {
    g_assert_true (wg_device_find (devices[i].id, NULL) == &devices[i]);
    g_assert_cmpuint (devices[i].max_block_threads, <=, devices[i].max_sm_threads);
    g_assert_cmpuint (devices[i].block_shared_bytes_optin + devices[i].reserved_shared_bytes, ==,
                      devices[i].sm_shared_bytes);
    g_assert_true (devices[i].n_sms > 0 && devices[i].max_sm_blocks > 0 && devices[i].block_registers > 0);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/elements/halves-have-their-standard-values", test_halves_have_their_standard_values);
  g_test_add_func ("/elements/halves-round-to-the-nearest-and-ties-to-even",
                   test_halves_round_to_the_nearest_and_ties_to_even);
  g_test_add_func ("/elements/random-follows-the-documented-hash", test_random_follows_the_documented_hash);
  g_test_add_func ("/elements/iota-starts-anywhere-and-wraps", test_iota_starts_anywhere_and_wraps);
  g_test_add_func ("/elements/values-fit-a-cell", test_values_fit_a_cell);
  g_test_add_func ("/elements/elements-are-named-inside-and-outside-an-array",
                   test_elements_are_named_inside_and_outside_an_array);
  g_test_add_func ("/elements/profiles-are-whole", test_profiles_are_whole);
  return g_test_run ();
}
