/* Infers the length of a buffer's rows, and the channels of an image's pixels, from the steps between the
 * addresses that a block uses. */
#include "gpu/programs/shapes.h"

#include "gpu/base/error.h"

#include "gpu/engine/sim/sim.h"
#include "gpu/jobs/verdicts/verdicts.h"
#include "gpu/model/image.h"

#include <glib/gi18n.h>

#define MAX_EVENTS 4096
/* A smaller step is more likely from one member of a struct, or one colour of a pixel, to the next. */
#define SHORTEST_UNNAMED_ROW 5

typedef struct {
  const WgLaunch *launch;
  const WgArray *array;
  uint64_t best;
  gboolean best_is_named;
} ShapeGuess;

static gboolean
is_an_argument (const WgLaunch *launch, uint64_t number)
{
  for (guint i = 0; i < launch->kernel->signature->len; i++) {
    const WgType *type = launch->kernel->signature->pdata[i];
    if (type->kind != WG_TYPE_NUMBER)
      continue;
    WgElement element = g_array_index (type->fields, WgField, 0).element;
    if (wg_element_to_double (element, wg_element_read (element, launch->parameters[i].value, 0)) ==
        (double) number)
      return TRUE;
  }
  return FALSE;
}

/* The shortest step that divides the buffer wins, but one that the kernel was told beats one that it was not.
 */
static void
consider (ShapeGuess *self, const WgEvent *event, int64_t step_bytes)
{
  uint64_t step = (uint64_t) ABS (step_bytes) / wg_element_bytes (self->array->element);
  uint64_t count = wg_array_count (self->array);
  if ((uint64_t) ABS (step_bytes) <= event->bytes || step < 2 || step >= count || count % step != 0)
    return;

  const WgLaunch *launch = self->launch;
  /* A kernel for images may be told that there are three channels, but those are no rows. */
  if (self->array->element == WG_ELEMENT_U8 && step < SHORTEST_UNNAMED_ROW)
    return;
  gboolean is_named = is_an_argument (launch, step);
  gboolean is_flat = launch->block.y == 1 && launch->grid.y == 1;
  if (!is_named && (is_flat || step < SHORTEST_UNNAMED_ROW))
    return;
  if (self->best == 0 || is_named > self->best_is_named ||
      (is_named == self->best_is_named && step < self->best)) {
    self->best = step;
    self->best_is_named = is_named;
  }
}

/* Where @thread went at the same moment of the code as @like. */
static gboolean
find_offset (const WgTrace *trace, const WgEvent *like, uint64_t thread, int64_t *offset)
{
  for (guint i = 0; trace != NULL && i < trace->events->len; i++) {
    const WgEvent *event = &g_array_index (trace->events, WgEvent, i);
    if (event->kind == like->kind && event->array == like->array && event->ptx_line == like->ptx_line &&
        event->phase == like->phase && event->repeat == 0 && event->warp == thread / WG_WARP_LANES &&
        event->active >> thread % WG_WARP_LANES & 1) {
      *offset = event->offsets[thread % WG_WARP_LANES];
      return TRUE;
    }
  }
  return FALSE;
}

/* A thread that walks down a column, as in a product. Only a step that the kernel was told is believed. */
static void
consider_loops (ShapeGuess *self, uint32_t buffer, const WgTrace *trace)
{
  const WgEvent *previous = NULL;
  for (guint i = 0; i < trace->events->len; i++) {
    const WgEvent *event = &g_array_index (trace->events, WgEvent, i);
    if (event->kind > WG_EVENT_ATOMIC || event->array != buffer || event->warp != 0 || !(event->active & 1))
      continue;
    int64_t step_bytes = previous == NULL ? 0 : ABS (event->offsets[0] - previous->offsets[0]);
    if (is_an_argument (self->launch, (uint64_t) step_bytes / wg_element_bytes (self->array->element)))
      consider (self, event, step_bytes);
    previous = event;
  }
}

static uint64_t
find_row_length (const WgLaunch *launch, uint32_t buffer, const WgTrace *first, const WgTrace *below)
{
  ShapeGuess guess = { launch, &launch->arrays[buffer].array };
  WgDim3 block = launch->block;
  for (guint i = 0; i < first->events->len; i++) {
    const WgEvent *event = &g_array_index (first->events, WgEvent, i);
    if (event->kind > WG_EVENT_ATOMIC || event->array != buffer || event->repeat > 0 || event->active == 0)
      continue;
    uint32_t lane = (uint32_t) g_bit_nth_lsf (event->active, -1);
    uint64_t thread = event->warp * WG_WARP_LANES + lane;
    int64_t other = 0;
    if ((thread + 1) % block.x != 0 && find_offset (first, event, thread + 1, &other))
      consider (&guess, event, other - event->offsets[lane]);
    if (find_offset (first, event, thread + block.x, &other))
      consider (&guess, event, other - event->offsets[lane]);
    if (find_offset (below, event, thread, &other))
      consider (&guess, event, other - event->offsets[lane]);
  }
  if (guess.best == 0)
    consider_loops (&guess, buffer, first);
  return guess.best;
}

/* How many elements lie between neighbouring threads at the first access to @buffer that has two; or 0. */
static uint64_t
find_thread_step (const WgLaunch *launch, uint32_t buffer, const WgTrace *trace)
{
  for (guint i = 0; launch->block.x > 1 && i < trace->events->len; i++) {
    const WgEvent *event = &g_array_index (trace->events, WgEvent, i);
    uint32_t pairs = event->active & event->active >> 1;
    if (event->kind > WG_EVENT_ATOMIC || event->array != buffer || pairs == 0)
      continue;
    int lane = g_bit_nth_lsf (pairs, -1);
    int64_t step_bytes = event->offsets[lane + 1] - event->offsets[lane];
    /* Threads that are clamped to an edge go to the same place. */
    if (step_bytes != 0)
      return (uint64_t) ABS (step_bytes) / wg_element_bytes (launch->arrays[buffer].array.element);
  }
  return 0;
}

/* A row holds colour pixels if each thread takes three or four bytes of it, or three floats, unless the
 * kernel was told the row's length in elements. */
static void
find_channels (WgLaunch *self, uint32_t buffer, const WgTrace *trace)
{
  WgArray *array = &self->arrays[buffer].array;
  uint64_t row = array->shape[2];
  uint64_t step = find_thread_step (self, buffer, trace);
  gboolean is_bytes = array->element == WG_ELEMENT_U8;

  if (array->rank != 2 || (step != 3 && step != 4) || row % step != 0 || is_an_argument (self, row))
    return;
  if (is_bytes || (step == 3 && wg_element_is_float (array->element) && is_an_argument (self, row / step)))
    wg_array_set_shape (array, (uint64_t[]){ array->shape[1], row / step, step }, 3);
}

/* The value of the first number whose parameter's name matches @pattern; or 0. */
static uint64_t
find_named_size (const WgLaunch *launch, const char *pattern)
{
  for (guint i = 0; i < launch->kernel->signature->len; i++) {
    const WgType *type = launch->kernel->signature->pdata[i];
    if (type->kind != WG_TYPE_NUMBER ||
        !g_regex_match_simple (pattern, launch->parameters[i].name, G_REGEX_CASELESS, 0))
      continue;
    WgElement element = g_array_index (type->fields, WgField, 0).element;
    double size = wg_element_to_double (element, wg_element_read (element, launch->parameters[i].value, 0));
    return size >= 1 && size <= INT32_MAX ? (uint64_t) size : 0;
  }
  return 0;
}

/* A kernel that takes an image as a list of pixels shows no rows, but may still be told its size. */
static void
shape_by_named_sizes (WgLaunch *self)
{
  uint64_t rows = find_named_size (self, "^h$|height|rows");
  uint64_t columns = find_named_size (self, "^w$|width|col(umn)?s");

  for (guint i = 0; rows > 0 && columns > 0 && i < self->n_buffers; i++) {
    WgArray *array = &self->arrays[i].array;
    uint32_t channels = wg_image_of_size (array, rows, columns).channels;
    if (array->element == WG_ELEMENT_U8 && array->rank < 3 && channels > 0)
      wg_array_set_shape (array, (uint64_t[]){ rows, columns, channels }, channels > 1 ? 3 : 2);
  }
}

static void
infer_from_phase (WgLaunch *self, uint32_t phase, GCancellable *cancellable)
{
  WgTraceRequest request = { 0, WG_NO_THREAD, phase, MAX_EVENTS };
  g_autoptr (WgTrace) first = wg_sim_trace (self, request, 0, FALSE, cancellable, NULL);
  if (first == NULL)
    return;
  request.block = self->grid.x;
  gboolean has_row_of_blocks = self->grid.y > 1 && self->block.y == 1;
  g_autoptr (WgTrace) below =
      has_row_of_blocks ? wg_sim_trace (self, request, 0, FALSE, cancellable, NULL) : NULL;

  for (guint i = 0; i < self->n_buffers; i++) {
    WgArray *array = &self->arrays[i].array;
    uint64_t columns = array->rank == 1 ? find_row_length (self, i, first, below) : 0;
    if (columns != 0)
      wg_array_set_shape (array, (uint64_t[]){ wg_array_count (array) / columns, columns }, 2);
    find_channels (self, i, first);
  }
  /* Results are mostly stored after the last barrier. */
  if (phase == 0 && first->finished && first->end_phase < first->phases->len && first->phases->len > 1)
    infer_from_phase (self, first->phases->len - 1, cancellable);
}

/* The trace of a long loop ends before the result is stored. A buffer then takes after one of its size. */
static void
share_shapes (WgLaunch *self)
{
  for (guint i = 0; self->block.y > 1 && i < self->n_buffers; i++) {
    WgArray *array = &self->arrays[i].array;
    for (guint j = 0; array->rank == 1 && j < self->n_buffers; j++) {
      const WgArray *other = &self->arrays[j].array;
      if (other->rank >= 2 && wg_array_count (other) == wg_array_count (array))
        wg_array_set_shape (array, other->shape + 3 - other->rank, other->rank);
    }
  }
}

void
wg_launch_infer_shapes (WgLaunch *self, GCancellable *cancellable)
{
  g_autoptr (WgReport) unused = wg_report_new ();
  /* One row of threads in one block is no matrix, and may be a long serial loop. */
  gboolean is_one_row = wg_dim3_volume (self->grid) == 1 && self->block.y == 1;
  if (!is_one_row && wg_judge_launch (self, unused))
    infer_from_phase (self, 0, cancellable);
  shape_by_named_sizes (self);
  share_shapes (self);
}

void
wg_launch_take_shapes (WgLaunch *self, const WgLaunch *other)
{
  for (uint32_t i = 0; i < MIN (self->n_buffers, other->n_buffers); i++) {
    WgArray *array = &self->arrays[i].array;
    const WgArray *known = &other->arrays[i].array;
    if (known->bytes == array->bytes && known->element == array->element)
      wg_array_set_shape (array, known->shape + 3 - known->rank, known->rank);
  }
}

static gboolean
parse_shape (const char *text, WgArray *array)
{
  g_auto (GStrv) words = g_regex_split_simple ("(?:[][,×*\\s]|(?<![a-z])x)+", text, 0, 0);
  g_autoptr (GString) type = g_string_new (NULL);
  uint64_t sizes[3];
  uint32_t rank = 0;
  for (char **word = words; *word != NULL; word++) {
    if (g_ascii_isdigit (**word)) {
      if (rank == G_N_ELEMENTS (sizes) ||
          !g_ascii_string_to_unsigned (*word, 10, 1, G_MAXINT64, &sizes[rank++], NULL))
        return FALSE;
    } else if (**word != '\0') {
      g_string_append_printf (type, "%s%s", type->len > 0 ? " " : "", *word);
    }
  }
  return rank > 0 && (type->len == 0 || wg_element_from_name (type->str, &array->element)) &&
         wg_array_set_shape (array, sizes, rank);
}

WgLaunch *
wg_launch_reshape (const WgLaunch *self, uint32_t buffer, const char *text, GError **error)
{
  g_autoptr (WgLaunch) copy = wg_launch_copy (self);
  WgArray *array = &copy->arrays[buffer].array;
  uint64_t bytes = array->bytes;
  if (!parse_shape (text, array)) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("A shape is one to three sizes, slowest first, and a type: “64 × 100 float”."));
    return NULL;
  }
  if (array->bytes != bytes) {
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("That shape takes %.0f bytes, but “%s” has %.0f."),
                 (double) array->bytes, array->name, (double) bytes);
    return NULL;
  }
  return g_steal_pointer (&copy);
}
