/* Recognises a product of two matrices, and keeps its three panes in line, as on a blackboard: each cell of
 * the output lies level with its row of one input, and under its column of the other. */
#include "ui/views/tiles/picture.h"

static gboolean
spans_alike (const WgArrayUse *a, const WgArrayUse *b, uint32_t axis)
{
  return a->whole.first[axis] == b->whole.first[axis] && a->whole.last[axis] == b->whole.last[axis];
}

/* Whether the block reads whole rows of the left input and whole columns of the upper one, and writes the
 * output where they cross. */
static gboolean
is_product (const WgScript *script, WgCross cross)
{
  const WgArray *a = wg_script_array (script, cross.left->array);
  const WgArray *b = wg_script_array (script, cross.upper->array);
  const WgArray *c = wg_script_array (script, cross.output->array);
  const WgArrayUse *left = &script->usages[cross.left->array];
  const WgArrayUse *upper = &script->usages[cross.upper->array];
  const WgArrayUse *output = &script->usages[cross.output->array];

  return a->rank == 2 && b->rank == 2 && c->rank == 2 && a->shape[1] == c->shape[1] &&
         b->shape[2] == c->shape[2] && a->shape[2] == b->shape[1] && output->writes > 0 &&
         left->writes + upper->writes == 0 && spans_alike (left, output, 1) &&
         spans_alike (upper, output, 2) && left->whole.last[2] - left->whole.first[2] + 1 == a->shape[2] &&
         upper->whole.last[1] - upper->whole.first[1] + 1 == b->shape[1];
}

WgCross
wg_tiles_find_cross (const WgTiles *self)
{
  WgPane *panes[3];
  uint32_t count = 0;

  for (uint32_t array = 0; array < self->script->launch->n_arrays; array++) {
    if (!self->panes[array].is_shown || wg_script_is_shared (self->script, array))
      continue;
    if (count == G_N_ELEMENTS (panes))
      return (WgCross){ 0 };
    panes[count++] = &self->panes[array];
  }
  for (uint32_t output = 0; count == 3 && output < 3; output++) {
    for (uint32_t turn = 1; turn <= 2; turn++) {
      WgCross cross = { panes[(output + turn) % 3], panes[(output + 3 - turn) % 3], panes[output] };

      if (is_product (self->script, cross))
        return cross;
    }
  }
  return (WgCross){ 0 };
}

/* A matrix of one row is wrapped, and so cannot be in line with the others. */
static gboolean
can_line_up (WgCross cross)
{
  return !cross.left->is_linear && !cross.upper->is_linear && !cross.output->is_linear;
}

static void
show_part (WgPane *pane, uint32_t rows, uint32_t columns)
{
  pane->shown_rows = rows;
  pane->shown_columns = columns;
  pane->is_close_up = rows < pane->rows || columns < pane->columns;
}

void
wg_cross_match_shapes (WgCross self)
{
  if (!can_line_up (self))
    return;

  show_part (self.left, self.output->shown_rows, self.left->shown_columns);
  show_part (self.upper, self.upper->shown_rows, self.output->shown_columns);
}

/* As a rule the inputs go with the followed thread's results. The output goes with @input instead if a
 * mistake or the selection is in that, or if the trace does not reach the results yet. */
static gboolean
leads (const WgTiles *self, const WgPane *input)
{
  uint32_t pointed_at = self->mistake != NULL ? self->mistake->array : self->state->selection.array;

  return input->array == pointed_at || !wg_script_has_phase (self->script, self->script->phases->len - 1);
}

void
wg_tiles_line_up_cross (WgTiles *self)
{
  WgCross cross = self->cross;
  if (!self->is_crossed || !can_line_up (cross))
    return;

  if (leads (self, cross.left))
    cross.output->top = cross.left->top;
  if (leads (self, cross.upper))
    cross.output->left = cross.upper->left;
  cross.left->top = cross.output->top;
  cross.upper->left = cross.output->left;
}
