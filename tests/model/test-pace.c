/* How long work has yet to run. */
#include "gpu/base/pace.h"

#include <glib.h>

static void
note (WgPace *pace, int64_t now_s, double fraction)
{
  wg_pace_note (pace, now_s * G_USEC_PER_SEC, fraction);
}

static void
test_what_came_before_does_not_count (void)
{
  WgPace pace = { 0 };
  note (&pace, 1, -1);
  note (&pace, 100, 0.125);
  g_assert_cmpfloat (wg_pace_get_left_s (&pace), ==, 0);
  note (&pace, 102, 0.25);
  g_assert_cmpfloat (wg_pace_get_left_s (&pace), ==, 12);
}

static void
test_a_new_start_is_timed_afresh (void)
{
  WgPace pace = { 0 };
  note (&pace, 1, 0.25);
  note (&pace, 50, 0.75);
  note (&pace, 51, 0.25);
  note (&pace, 52, 0.5);
  g_assert_cmpfloat (wg_pace_get_watched_s (&pace), ==, 1);
  g_assert_cmpfloat (wg_pace_get_left_s (&pace), ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pace/what-came-before-does-not-count", test_what_came_before_does_not_count);
  g_test_add_func ("/pace/a-new-start-is-timed-afresh", test_a_new_start_is_timed_afresh);
  return g_test_run ();
}
