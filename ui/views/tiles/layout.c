/* Arranges the panes, from the arrays' shapes and from what the block does with them.
 *
 * Each way of arranging them is a small tree of rows and columns. All are tried, at each width to which long
 * rows can be wrapped, and the one with the largest cells is taken. */
#include "ui/views/tiles/tree.h"

#include <math.h>

/* The area of a cell goes as its pane's number of cells to the power of minus this. So a pane with more cells
 * gets smaller ones, but more room in all. */
#define CROWDING 0.6
/* A buffer's cells are at most this size, as a share of shared memory's. */
#define BUFFER_SHARE 0.7
/* A large product's rows and columns show only in its overviews, so those start larger. */
#define PRODUCT_OVERVIEW_GROWTH 0.35F
/* The most of a cross's width or height that the panel in its corner should take. */
#define LARGEST_CORNER 0.7F

typedef enum {
  PLAN_ACROSS,      /* inputs, the panel and outputs from left to right */
  PLAN_DOWN,        /* or from top to bottom */
  PLAN_ABOVE,       /* the panel above the buffers */
  PLAN_BESIDE,      /* or beside them */
  PLAN_IN_CROSS,    /* a product's cross, with the panel in its free corner */
  PLAN_ABOVE_CROSS, /* for a panel that is too large for the corner */
  PLAN_BESIDE_CROSS,
  N_PLANS,
} PlanKind;

typedef struct {
  PlanKind kind;
  uint32_t wrap; /* of long rows in the panel */
  uint32_t buffer_wrap;
  gboolean stacks_panel;
  gboolean stacks_buffers;
} Plan;

static gboolean
has_cross (Plan plan)
{
  return plan.kind == PLAN_IN_CROSS || plan.kind == PLAN_ABOVE_CROSS || plan.kind == PLAN_BESIDE_CROSS;
}

float
wg_tiles_title_height (const WgTiles *self)
{
  return roundf (self->sheet->text_size * 1.55F);
}

static gboolean
is_used (const WgScript *script, uint32_t array)
{
  return script->usages[array].reads + script->usages[array].writes > 0;
}

void
wg_tiles_choose_panes (WgTiles *self)
{
  const WgScript *script = self->script;
  uint32_t n_shown = 0;

  /* What the block uses comes first; then the other buffers, so that an idle block has a picture too. */
  for (uint32_t round = 0; round < 2; round++) {
    for (uint32_t array = 0; array < script->launch->n_arrays && n_shown < WG_MOST_PANES - 1; array++) {
      WgPane *pane = &self->panes[array];
      gboolean is_wanted = round == 0 ? is_used (script, array) : array < script->launch->n_buffers;
      if (pane->is_shown || !is_wanted || script->launch->arrays[array].is_internal ||
          wg_array_count (wg_script_array (script, array)) == 0)
        continue;

      *pane = (WgPane){ TRUE, array, wg_script_hue (script, self->sheet->palette, array) };
      self->has_shared |= wg_script_is_shared (script, array);
      n_shown++;
    }
  }
  self->threads = (WgPane){ TRUE, WG_NO_ARRAY, self->sheet->palette->dim };
  self->cross = wg_tiles_find_cross (self);
}

static WgTreeNode *
add_node (WgTree *tree, WgTreeNodeKind kind)
{
  WgTreeNode *node = &tree->nodes[tree->n_nodes++];

  *node = (WgTreeNode){ .kind = kind };
  return node;
}

static void
add_child (WgTreeNode *parent, WgTreeNode *child)
{
  if (child->kind == WG_NODE_PANE || child->kind == WG_NODE_BLANK || child->n_children > 0)
    parent->children[parent->n_children++] = child;
}

static WgTreeNode *
add_pane (WgTree *tree, WgPane *pane)
{
  WgTreeNode *node = add_node (tree, WG_NODE_PANE);

  node->pane = pane;
  node->weight = pow (MAX ((double) pane->shown_rows * pane->shown_columns, 9), -CROWDING / 2);
  return node;
}

static double
least_weight (const WgTreeNode *group, double least)
{
  for (uint32_t i = 0; i < group->n_children; i++)
    least = MIN (least, group->children[i]->weight);
  return least;
}

static void
cap_weights (WgTreeNode *group, double most)
{
  for (uint32_t i = 0; i < group->n_children; i++)
    group->children[i]->weight = MIN (group->children[i]->weight, most);
}

static gboolean
is_output (const WgScript *script, uint32_t array)
{
  const WgLaunch *launch = script->launch;

  return script->usages[array].writes > 0 ||
         (array < launch->n_buffers && launch->arrays[array].initial.fill == WG_FILL_OUT);
}

static void
shape_panes (WgTiles *tiles, Plan plan)
{
  const WgScript *script = tiles->script;
  uint32_t longest_side = (uint32_t) CLAMP (MIN (tiles->frame.width, tiles->frame.height) / 9, 28, 64);

  for (uint32_t array = 0; array < script->launch->n_arrays; array++) {
    WgPane *pane = &tiles->panes[array];
    if (!pane->is_shown)
      continue;

    pane->has_overview_on_left = has_cross (plan) && pane == tiles->cross.left;
    wg_pane_shape_array (pane, script, wg_script_is_shared (script, array) ? plan.wrap : plan.buffer_wrap,
                         longest_side);
  }
  if (has_cross (plan))
    wg_cross_match_shapes (tiles->cross);
}

static void
sort_panes (WgTree *tree, Plan plan, WgTreeNode *inputs, WgTreeNode *panel, WgTreeNode *outputs)
{
  WgTiles *tiles = tree->tiles;
  const WgScript *script = tiles->script;

  for (uint32_t array = 0; array < script->launch->n_arrays; array++) {
    if (!tiles->panes[array].is_shown)
      continue;

    WgTreeNode *group =
        wg_script_is_shared (script, array) ? panel : (is_output (script, array) ? outputs : inputs);
    add_child (group, add_pane (tree, &tiles->panes[array]));
  }
  if (!tiles->has_shared) {
    wg_pane_shape_threads (&tiles->threads, script->launch->block, plan.wrap);
    add_child (panel, add_pane (tree, &tiles->threads));
  }

  for (uint32_t i = 0; i < panel->n_children; i++)
    panel->children[i]->is_in_panel = TRUE;

  /* Cells in the panel are all alike, and shared memory's are the largest. */
  double weight = least_weight (panel, 1);
  cap_weights (panel, weight);
  weight *= tiles->has_shared ? BUFFER_SHARE : 1;
  cap_weights (inputs, weight);
  cap_weights (outputs, weight);
}

static WgTreeNode *
find_node (WgTree *tree, const WgPane *pane)
{
  WgTreeNode *node = tree->nodes;

  while (node->pane != pane)
    node++;
  return node;
}

/* The three matrices get one size of cell. */
static void
build_cross (WgTree *tree, Plan plan, WgTreeNode *panel)
{
  WgCross cross = tree->tiles->cross;
  WgTreeNode *upper = find_node (tree, cross.upper);
  WgTreeNode *left = find_node (tree, cross.left);
  WgTreeNode *output = find_node (tree, cross.output);
  WgTreeNode *square = add_node (tree, WG_NODE_SQUARE);

  upper->weight = left->weight = output->weight = MIN (MIN (upper->weight, left->weight), output->weight);
  tree->overview_growth = PRODUCT_OVERVIEW_GROWTH;
  add_child (square, plan.kind == PLAN_IN_CROSS ? panel : add_node (tree, WG_NODE_BLANK));
  add_child (square, upper);
  add_child (square, left);
  add_child (square, output);
  tree->root = square;
  if (plan.kind == PLAN_IN_CROSS)
    return;

  tree->root = add_node (tree, plan.kind == PLAN_BESIDE_CROSS ? WG_NODE_ROW : WG_NODE_COLUMN);
  add_child (tree->root, panel);
  add_child (tree->root, square);
}

/* FALSE if the plan does not suit the kernel. */
static gboolean
build (WgTree *tree, Plan plan)
{
  if (has_cross (plan) && tree->tiles->cross.output == NULL)
    return FALSE;

  tree->n_nodes = 0;
  tree->overview_growth = 0;
  WgTreeNode *inputs = add_node (tree, plan.stacks_buffers ? WG_NODE_COLUMN : WG_NODE_ROW);
  WgTreeNode *panel = add_node (tree, plan.stacks_panel ? WG_NODE_COLUMN : WG_NODE_ROW);
  WgTreeNode *outputs = add_node (tree, inputs->kind);

  panel->is_panel = TRUE;
  shape_panes (tree->tiles, plan);
  sort_panes (tree, plan, inputs, panel, outputs);
  if (has_cross (plan)) {
    build_cross (tree, plan, panel);
    return TRUE;
  }

  tree->root =
      add_node (tree, plan.kind == PLAN_ACROSS || plan.kind == PLAN_BESIDE ? WG_NODE_ROW : WG_NODE_COLUMN);
  if (plan.kind == PLAN_ACROSS || plan.kind == PLAN_DOWN) {
    add_child (tree->root, inputs);
    add_child (tree->root, panel);
    add_child (tree->root, outputs);
    return TRUE;
  }

  WgTreeNode *buffers = add_node (tree, plan.kind == PLAN_ABOVE ? WG_NODE_ROW : WG_NODE_COLUMN);
  add_child (buffers, inputs);
  add_child (buffers, outputs);
  add_child (tree->root, panel);
  add_child (tree->root, buffers);
  return TRUE;
}

/* Whether the panel in the corner of @square leaves only a margin for the matrices. */
static gboolean
overfills_corner (const WgTreeNode *square)
{
  const WgTreeNode *panel = square->children[0];

  return panel->width > LARGEST_CORNER * square->width || panel->height > LARGEST_CORNER * square->height;
}

/* Higher is better. It is the mean size of the cells, in which shared memory's count most. Plans get a bonus
 * if they read in the order in which data moves, and if their wrapped rows are long and of one length. */
static double
score (const WgTree *tree, Plan plan)
{
  static const double bonuses[N_PLANS] = { 1.16, 1.12, 1, 1, 3, 2.2, 2.4 };
  const double shared_weight = 3;
  double sum = 0;
  double total_weight = 0;
  gboolean has_shared_close_up = FALSE;

  for (uint32_t i = 0; i < tree->n_nodes; i++) {
    const WgPane *pane = tree->nodes[i].pane;
    if (pane == NULL)
      continue;

    gboolean is_shared = pane->array != WG_NO_ARRAY && wg_script_is_shared (tree->tiles->script, pane->array);
    sum += log ((double) pane->cell) * (is_shared ? shared_weight : 1);
    total_weight += is_shared ? shared_weight : 1;
    has_shared_close_up |= is_shared && pane->is_close_up;
  }

  /* Shared arrays that need close-ups are too large for a corner. */
  gboolean is_cramped = plan.kind == PLAN_IN_CROSS && (has_shared_close_up || overfills_corner (tree->root));
  return exp (sum / total_weight) * (is_cramped ? 0.5 : bonuses[plan.kind]) * pow (plan.wrap, 0.12) *
         (plan.stacks_panel ? 0.93 : 1) * (plan.wrap == plan.buffer_wrap ? 1 : 0.98);
}

static gboolean
has_wrapped_pane (const WgTree *tree)
{
  for (uint32_t i = 0; i < tree->n_nodes; i++)
    if (tree->nodes[i].pane != NULL && tree->nodes[i].pane->is_linear)
      return TRUE;
  return FALSE;
}

static Plan
choose_plan (WgTree *tree)
{
  static const uint32_t wraps[][2] = { { 32, 32 }, { 16, 16 }, { 16, 32 }, { 8, 8 }, { 8, 16 } };
  Plan best = { PLAN_ACROSS, wraps[0][0], wraps[0][1] };
  double best_score = 0;

  for (uint32_t i = 0; i < G_N_ELEMENTS (wraps) && (i == 0 || has_wrapped_pane (tree)); i++) {
    for (uint32_t variant = 0; variant < N_PLANS * 4; variant++) {
      Plan plan = { variant / 4, wraps[i][0], wraps[i][1], (variant & 1) != 0, (variant & 2) != 0 };
      if (!build (tree, plan))
        continue;

      wg_tree_fit (tree);
      if (score (tree, plan) > best_score) {
        best = plan;
        best_score = score (tree, plan);
      }
    }
  }
  return best;
}

void
wg_tiles_lay_out (WgTiles *self)
{
  WgTree tree = { .tiles = self };
  Plan plan = choose_plan (&tree);

  self->is_crossed = has_cross (plan);
  build (&tree, plan);
  wg_tree_fit (&tree);
  wg_tree_place (&tree);
}
