/* Compares the work that two runs' headers declare, or else their buffers, or else their constants. */
#include "ui/charts/same-work.h"

static uint64_t
find_largest_array (const WgReport *report)
{
  uint64_t largest = 0;

  for (guint i = 0; i < report->arrays->len; i++)
    largest = MAX (largest, g_array_index (report->arrays, WgArrayCounters, i).elements);
  return largest;
}

static double
count_threads (const WgReport *report)
{
  return (double) wg_dim3_volume (report->grid) * (double) wg_dim3_volume (report->block);
}

/* A constant that is a side of the block is a tile's size, and not the problem's. */
static gboolean
sizes_differ (const WgReport *a, const WgReport *b)
{
  for (guint i = 0; i < a->constants->len; i++) {
    const WgConstant *ours = &g_array_index (a->constants, WgConstant, i);
    const WgConstant *theirs = wg_constant_list_find (b->constants, ours->name);
    if (theirs == NULL || theirs->value == ours->value)
      continue;

    gboolean is_x = (uint64_t) ours->value == a->block.x && (uint64_t) theirs->value == b->block.x;
    gboolean is_y = (uint64_t) ours->value == a->block.y && (uint64_t) theirs->value == b->block.y;
    if (!is_x && !is_y)
      return TRUE;
  }
  return FALSE;
}

gboolean
wg_same_work (const WgReport *a, const WgReport *b)
{
  /* Operations come first, so that a product in doubles can be held against one in floats. */
  if (a->work_flops > 0 && b->work_flops > 0)
    return a->work_flops == b->work_flops;
  if (a->work_bytes > 0 && b->work_bytes > 0)
    return a->work_bytes == b->work_bytes;
  /* Saved results do not list their arrays. */
  if (a->arrays->len > 0 && b->arrays->len > 0)
    return find_largest_array (a) == find_largest_array (b);
  return count_threads (a) == count_threads (b) || !sizes_differ (a, b);
}

/* Whether each array of @fewer has one of its own in @more, which may have others, such as tiles. */
static gboolean
match_arrays (const GArray *fewer, const GArray *more, gboolean by_name)
{
  g_autofree gboolean *matched = g_new0 (gboolean, more->len);
  guint n_matched = 0;

  for (guint i = 0; i < fewer->len; i++) {
    const WgArrayCounters *ours = &g_array_index (fewer, WgArrayCounters, i);

    for (guint j = 0; j < more->len; j++) {
      const WgArrayCounters *theirs = &g_array_index (more, WgArrayCounters, j);

      if (!matched[j] &&
          (by_name ? g_strcmp0 (ours->name, theirs->name) == 0 : ours->elements == theirs->elements)) {
        matched[j] = TRUE;
        n_matched++;
        break;
      }
    }
  }
  return n_matched > 0 && n_matched == fewer->len;
}

static gboolean
has_constants_of (const WgReport *self, const WgReport *other)
{
  for (guint i = 0; i < other->constants->len; i++)
    if (wg_constant_list_find (self->constants, g_array_index (other->constants, WgConstant, i).name) == NULL)
      return FALSE;
  return TRUE;
}

gboolean
wg_same_problem (const WgReport *a, const WgReport *b)
{
  const WgReport *simpler = a->arrays->len <= b->arrays->len ? a : b, *other = simpler == a ? b : a;

  if (a->work_flops + a->work_bytes > 0 && a->work_flops == b->work_flops && a->work_bytes == b->work_bytes)
    return TRUE;
  return match_arrays (simpler->arrays, other->arrays, FALSE) ||
         (match_arrays (simpler->arrays, other->arrays, TRUE) &&
          (has_constants_of (a, b) || has_constants_of (b, a)));
}
