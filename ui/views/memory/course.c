/* Finds a flat buffer's rows from the block's accesses, and names the way that a warp goes through them. */
#include "ui/views/memory/course.h"

#include "ui/views/script/history.h"

#include <glib/gi18n.h>

#define MOST_CHANNELS 4
/* In a 1-D block, a shorter step than this is taken for a stride or a struct, and not for a row. */
#define SHORTEST_IMPLIED_ROW 16
#define STEPS_SEARCHED 8

/* Rows */

/* The element that @thread touches in @step, or -1. */
static int64_t
find_element (const WgScript *script, const WgScriptStep *step, uint32_t thread)
{
  uint32_t move = thread < script->n_threads ? wg_script_find_thread_move (script, step, thread) : WG_NO_MOVE;
  const WgEvent *event = move != WG_NO_MOVE ? wg_script_move (script, move)->event : NULL;

  if (event == NULL || wg_lanes_have (event->skipped, thread % WG_WARP_LANES))
    return -1;
  return wg_event_element (script, event, thread % WG_WARP_LANES, 0);
}

static uint32_t
first_thread (const WgScript *script, const WgScriptStep *step)
{
  const WgEvent *event = wg_script_move (script, step->first_move)->event;

  return event->warp * WG_WARP_LANES + wg_lanes_first (event->active);
}

/* How far apart the elements of threads that are @apart lie, as far as the next few of @count agree; or 0. */
static int64_t
find_thread_step (const WgScript *script, const WgScriptStep *step, uint32_t apart, uint64_t count)
{
  const uint32_t threads_compared = 4;
  uint32_t thread = first_thread (script, step);
  int64_t first = find_element (script, step, thread);
  int64_t second = find_element (script, step, thread + apart);
  if (count < 2 || first < 0 || second < 0)
    return 0;

  for (uint32_t i = 2; i < MIN (count, threads_compared); i++) {
    int64_t element = find_element (script, step, thread + i * apart);
    if (element >= 0 && element != first + i * (second - first))
      return 0;
  }
  return ABS (second - first);
}

/* How far a loop moves a thread from the step @before to @step, or 0. */
static int64_t
find_loop_step (const WgScript *script, const WgScriptStep *before, const WgScriptStep *step)
{
  if (before == NULL || before->kind != step->kind || !wg_location_equal (before->location, step->location))
    return 0;

  uint32_t thread = first_thread (script, step);
  int64_t from = find_element (script, before, thread);
  int64_t to = find_element (script, step, thread);
  return from >= 0 && to >= 0 ? ABS (to - from) : 0;
}

/* The `width` of `buffer[y * width + x]`, where y goes with a thread's index or with a loop; or 0. */
static int64_t
find_row_length (const WgScript *script, uint32_t array)
{
  WgDim3 block = script->launch->block;
  int64_t count = (int64_t) wg_array_count (wg_script_array (script, array));
  int64_t shortest = block.y > 1 ? 2 : SHORTEST_IMPLIED_ROW;
  const WgScriptStep *before = NULL;

  for (uint32_t i = 0, searched = 0; i < script->steps->len && searched < STEPS_SEARCHED; i++) {
    const WgScriptStep *step = wg_script_step (script, i);
    if (step->kind == WG_EVENT_BARRIER || step->array != array)
      continue;

    int64_t along_x = find_thread_step (script, step, 1, block.x);
    int64_t along_y = find_thread_step (script, step, (uint32_t) block.x, block.y);
    int64_t along_loop = find_loop_step (script, before, step);
    if (MAX (along_x, along_y) >= shortest)
      return MAX (along_x, along_y);
    if (along_loop >= shortest && count % along_loop == 0)
      return along_loop;
    before = step;
    searched++;
  }
  return 0;
}

WgRows
wg_rows_find (const WgScript *script, uint32_t array)
{
  const WgArray *declared = wg_script_array (script, array);
  uint32_t element_bytes = wg_element_bytes (declared->element);
  /* A program's allocation can end in part of an element. */
  int64_t count = MAX ((int64_t) ((declared->bytes + element_bytes - 1) / element_bytes), 1);
  WgRows rows = { .n_columns = MAX ((int64_t) declared->shape[2], 1), .channels = 1, .is_matrix = TRUE };

  if (declared->rank == 3 && declared->shape[2] <= MOST_CHANNELS) {
    rows.channels = rows.n_columns;
    rows.n_columns *= (int64_t) declared->shape[1];
  } else if (declared->rank < 2) {
    int64_t length = find_row_length (script, array);

    rows.is_wrapped = TRUE;
    rows.is_matrix = length > 0 && script->launch->block.y > 1;
    rows.n_columns = length > 0 ? length : MIN (count, WG_WARP_LANES);
  }
  rows.n_rows = (count + rows.n_columns - 1) / rows.n_columns;
  return rows;
}

/* Courses */

int64_t
wg_course_find_stride (const WgAccessCost *access)
{
  uint32_t first = wg_lanes_first (access->served);
  uint32_t others = access->served & ~(1U << first);
  int64_t before = access->addresses[first];
  int64_t stride = others != 0 ? access->addresses[wg_lanes_first (others)] - before : 0;

  WG_FOR_EACH_LANE (lane, others) {
    if (access->addresses[lane] - before != stride)
      return 0;
    before = access->addresses[lane];
  }
  return ABS (stride);
}

/* How many rows, or else columns, the lanes' addresses lie in. */
static uint32_t
count_lines (const WgAccessCost *access, const WgRows *rows, gboolean counts_rows)
{
  int64_t row_bytes = rows->n_columns * wg_element_bytes (access->array->element);
  int64_t lines[WG_WARP_LANES];
  uint32_t count = 0;

  WG_FOR_EACH_LANE (lane, access->served) {
    int64_t line = counts_rows ? access->addresses[lane] / row_bytes : access->addresses[lane] % row_bytes;
    uint32_t i = 0;

    while (i < count && lines[i] != line)
      i++;
    if (i == count)
      lines[count++] = line;
  }
  return count;
}

static gboolean
is_consecutive (const WgAccessCost *access)
{
  int64_t lowest = INT64_MAX;
  int64_t highest = 0;

  WG_FOR_EACH_LANE (lane, access->served) {
    lowest = MIN (lowest, access->addresses[lane]);
    highest = MAX (highest, access->addresses[lane]);
  }
  return highest - lowest + access->event->bytes == access->traffic.distinct_bytes;
}

char *
wg_course_describe (const WgAccessCost *access, const WgRows *rows)
{
  double stride = (double) wg_course_find_stride (access) / wg_element_bytes (access->array->element);
  uint32_t n_rows = count_lines (access, rows, TRUE);
  uint32_t n_columns = count_lines (access, rows, FALSE);

  if (access->n_addresses == 1)
    return g_strdup (_ ("At one address"));
  if (is_consecutive (access))
    return g_strdup (rows->is_matrix && n_rows == 1 ? _ ("Along a row") : _ ("Consecutive"));
  if (rows->is_matrix && n_columns == 1)
    return g_strdup (_ ("Down a column"));
  if (stride != 0)
    return g_strdup_printf (_ ("At a stride of %.12g"), stride);

  /* Rows or columns are worth naming if each has a few of the addresses. */
  if (!rows->is_matrix || n_rows == 1 || 3 * MIN (n_rows, n_columns) > access->n_addresses)
    return g_strdup (_ ("Unevenly spaced"));
  if (n_rows <= n_columns)
    return g_strdup_printf (ngettext ("Along %u row", "Along %u rows", n_rows), n_rows);
  return g_strdup_printf (ngettext ("Down %u column", "Down %u columns", n_columns), n_columns);
}
