/* Sizes a tree of panes to fit the frame, and puts each in its place. */
#include "ui/views/tiles/tree.h"

#include "ui/scene/camera.h"

#include <math.h>

#define LARGEST_CELL 60.0F
#define SMALLEST_CELL 4.0F
#define COMFORTABLE_CELL 10.0F
#define SMALLEST_PANE 64.0F
#define LARGEST_ZOOMED_CELL 72.0
#define OVERVIEW_SHARE 0.42F
#define LARGEST_OVERVIEW_SHARE 0.93F
#define SMALLEST_OVERVIEW 40.0F
#define THINNEST_OVERVIEW 9.0F
#define BISECTIONS 14
/* Panes grow into spare room by steps, up to about twice their size. */
#define GROWTH 1.05
#define MOST_GROWTHS 15
#define LARGEST_GROWN_THREAD 26.0F

static float
gap_of (const WgTree *tree, const WgTreeNode *node)
{
  return tree->tiles->sheet->spacing * (node->is_panel ? 1.5F : 2);
}

/* Room for the numbers of the rows or slices. */
static float
gutter_of (const WgTree *tree, const WgPane *pane)
{
  if (!wg_pane_has_numbers (pane))
    return 0;

  float letters = pane->is_linear ? floorf (log10f ((float) pane->count)) + 1
                                  : floorf (log10f ((float) pane->rows / (float) pane->slice_rows)) + 2;
  return roundf (letters * tree->tiles->sheet->small_size * 0.6F + 4);
}

/* Sizes the pane, with its corner at the origin of its node. */
static void
measure_pane (const WgTree *tree, WgTreeNode *node)
{
  const WgSheet *sheet = tree->tiles->sheet;
  WgPane *pane = node->pane;
  float cell = MIN ((float) (tree->scale * node->weight), LARGEST_CELL);
  gboolean is_array = pane->array != WG_NO_ARRAY;

  /* A vast shared array does not shrink the buffers out of sight. */
  if (is_array && !wg_script_is_shared (tree->tiles->script, pane->array))
    cell = MAX (cell, tree->buffer_cell);
  cell = MAX (cell, MIN (SMALLEST_CELL, SMALLEST_PANE / (float) MAX (pane->shown_rows, pane->shown_columns)));

  pane->cell = cell >= 2 ? floorf (cell) : cell;
  pane->rect = (WgRect){ gutter_of (tree, pane), is_array ? wg_tiles_title_height (tree->tiles) : 0,
                         pane->cell * (float) pane->shown_columns, pane->cell * (float) pane->shown_rows };
  node->width = pane->rect.x + pane->rect.width;
  node->height = pane->rect.y + pane->rect.height;

  if (pane->is_close_up && wg_pane_is_flat (pane)) {
    pane->overview =
        (WgRect){ pane->rect.x, node->height + 2 * sheet->spacing, pane->rect.width, THINNEST_OVERVIEW };
    node->height = pane->overview.y + pane->overview.height;
  } else if (pane->is_close_up) {
    float side = MAX ((OVERVIEW_SHARE + tree->overview_growth) * MAX (pane->rect.width, pane->rect.height),
                      SMALLEST_OVERVIEW);
    float scale = side / (float) MAX (pane->rows, pane->columns);
    pane->overview = (WgRect){ node->width + sheet->spacing + 4, pane->rect.y,
                               roundf (MAX (scale * (float) pane->columns, THINNEST_OVERVIEW)),
                               roundf (MAX (scale * (float) pane->rows, THINNEST_OVERVIEW)) };
    node->width = pane->overview.x + pane->overview.width;
    if (pane->has_overview_on_left) {
      pane->overview.x = 0;
      pane->rect.x = node->width - pane->rect.width;
    }
    node->height = MAX (node->height, pane->overview.y + pane->overview.height + sheet->small_size * 1.3F);
  }
  if (is_array) {
    size_t letters = MIN (strlen (wg_script_array (tree->tiles->script, pane->array)->name), 12);
    node->width = MAX (node->width, pane->rect.x + (float) letters * sheet->text_size * 0.65F);
  }
}

static void
measure (const WgTree *tree, WgTreeNode *node)
{
  WgTreeNode **children = node->children;
  float gap = gap_of (tree, node);

  if (node->kind == WG_NODE_PANE) {
    measure_pane (tree, node);
    return;
  }

  node->width = node->kind == WG_NODE_ROW ? -gap : 0;
  node->height = node->kind == WG_NODE_COLUMN ? -gap : 0;
  for (uint32_t i = 0; i < node->n_children; i++) {
    measure (tree, children[i]);
    node->width = node->kind == WG_NODE_ROW ? node->width + gap + children[i]->width
                                            : MAX (node->width, children[i]->width);
    node->height = node->kind == WG_NODE_COLUMN ? node->height + gap + children[i]->height
                                                : MAX (node->height, children[i]->height);
  }
  if (node->kind == WG_NODE_SQUARE) {
    node->width =
        MAX (children[0]->width, children[2]->width) + gap + MAX (children[1]->width, children[3]->width);
    node->height =
        MAX (children[0]->height, children[1]->height) + gap + MAX (children[2]->height, children[3]->height);
  }
  if (node->is_panel) {
    node->width = MAX (node->width + 2 * gap, 13 * tree->tiles->sheet->text_size);
    node->height += gap * 1.5F + wg_tiles_title_height (tree->tiles);
  }
}

static gboolean
fits (const WgTree *tree)
{
  measure (tree, tree->root);
  return tree->root->width <= tree->tiles->frame.width && tree->root->height <= tree->tiles->frame.height;
}

void
wg_tree_fit (WgTree *tree)
{
  double low = 0.5;
  double high = 1024;

  for (uint32_t i = 0; i < BISECTIONS; i++) {
    tree->scale = sqrt (low * high);
    if (fits (tree))
      low = tree->scale;
    else
      high = tree->scale;
  }
  tree->scale = low;
  measure (tree, tree->root);
}

/* Gives @weight to every pane that has @model's and lies on the same side of the panel's edge, so that cells
 * of one size stay so. */
static void
reweigh (WgTree *tree, WgTreeNode model, double weight)
{
  for (uint32_t i = 0; i < tree->n_nodes; i++) {
    WgTreeNode *node = &tree->nodes[i];

    if (node->kind == WG_NODE_PANE && node->weight == model.weight && node->is_in_panel == model.is_in_panel)
      node->weight = weight;
  }
}

/* Whether the tree, whose size was @before, still leaves gaps wide enough for cells to fly across. */
static gboolean
has_room_to_fly (const WgTree *tree, WgPoint before)
{
  WgRect frame = tree->tiles->frame;
  float spare = 4 * tree->tiles->sheet->spacing;

  measure (tree, tree->root);
  return tree->root->width <= MAX (before.x, frame.width - spare) &&
         tree->root->height <= MAX (before.y, frame.height - spare);
}

/* Lets @node and its like grow while they fit, until their cells are @largest. */
static void
grow (WgTree *tree, WgTreeNode *node, float largest)
{
  for (uint32_t i = 0; i < MOST_GROWTHS && tree->scale * node->weight * GROWTH <= largest; i++) {
    double before = node->weight;
    WgPoint size = { tree->root->width, tree->root->height };

    reweigh (tree, *node, before * GROWTH);
    if (has_room_to_fly (tree, size))
      continue;

    reweigh (tree, *node, before);
    measure (tree, tree->root);
    return;
  }
}

/* Overviews grow until they are almost as large as their close-ups, with a line of text under them. */
static void
grow_overviews (WgTree *tree)
{
  const float step = 0.05F;

  while (OVERVIEW_SHARE + tree->overview_growth + step <= LARGEST_OVERVIEW_SHARE) {
    WgPoint size = { tree->root->width, tree->root->height };

    tree->overview_growth += step;
    if (has_room_to_fly (tree, size))
      continue;

    tree->overview_growth -= step;
    measure (tree, tree->root);
    return;
  }
}

/* As a rule one pane limits the scale, which leaves room around the others. Overviews grow into
 * it first, then shared memory's cells, then the buffers', but never beyond shared memory's, and then the
 * threads'. */
static void
use_spare_room (WgTree *tree)
{
  gboolean has_shared = tree->tiles->has_shared;
  WgTreeNode *inside = tree->nodes;

  tree->buffer_cell = COMFORTABLE_CELL;
  while (!fits (tree) && tree->buffer_cell > 0)
    tree->buffer_cell--;

  grow_overviews (tree);
  while (!inside->is_in_panel)
    inside++;
  if (has_shared)
    grow (tree, inside, LARGEST_CELL);
  for (uint32_t i = 0; i < tree->n_nodes; i++)
    if (tree->nodes[i].kind == WG_NODE_PANE && !tree->nodes[i].is_in_panel)
      grow (tree, &tree->nodes[i], MAX (inside->pane->cell, has_shared ? 0 : LARGEST_GROWN_THREAD));
  if (!has_shared)
    grow (tree, inside, LARGEST_GROWN_THREAD);
}

static void place (WgTree *tree, WgTreeNode *node, WgRect room);

static void
place_pane (WgTreeNode *node, WgRect room)
{
  WgPane *pane = node->pane;

  pane->title_width = room.width - pane->rect.x;
  pane->rect.x += roundf (room.x);
  pane->rect.y += roundf (room.y);
  pane->overview.x += roundf (room.x);
  pane->overview.y += roundf (room.y);
}

/* Spare room widens the gaps, for things to fly across, up to a point. */
static float
widen_gap (const WgTree *tree, const WgTreeNode *node, float spare, uint32_t n_gaps)
{
  float gap = gap_of (tree, node);

  return gap + CLAMP (spare / (float) (n_gaps + 1), 0, node->is_panel ? 0 : 3 * gap);
}

static void
place_square (WgTree *tree, WgTreeNode *node, WgRect room)
{
  WgTreeNode **children = node->children;
  float gap = gap_of (tree, node);
  /* Without the panel, nothing flies between its corners. */
  gboolean is_tight = children[0]->kind == WG_NODE_BLANK;
  float across = is_tight ? gap : widen_gap (tree, node, room.width - node->width, 1);
  float down = is_tight ? gap : widen_gap (tree, node, room.height - node->height, 1);
  float left_width = MAX (children[0]->width, children[2]->width);
  float top_height = MAX (children[0]->height, children[1]->height);
  float x = room.x + (room.width - node->width - across + gap) / 2;
  float y = room.y + (room.height - node->height - down + gap) / 2;

  for (uint32_t i = 0; i < 4; i++) {
    WgTreeNode *child = children[i];
    WgRect corner = { i % 2 == 0 ? x + left_width - child->width : x + left_width + across,
                      i < 2 ? y + (top_height - child->height) / 2 : y + top_height + down, child->width,
                      child->height };
    place (tree, child, corner);
  }
}

static void
place_line (WgTree *tree, WgTreeNode *node, WgRect room)
{
  gboolean is_row = node->kind == WG_NODE_ROW;
  float length = 0;
  float tallest = 0;
  gboolean has_only_panes = TRUE;

  for (uint32_t i = 0; i < node->n_children; i++) {
    length += is_row ? node->children[i]->width : node->children[i]->height;
    tallest = MAX (tallest, node->children[i]->height);
    has_only_panes &= node->children[i]->kind == WG_NODE_PANE;
  }

  float n_gaps = (float) node->n_children - 1;
  float spare = (is_row ? room.width : room.height) - length;
  float gap = widen_gap (tree, node, spare - n_gaps * gap_of (tree, node), node->n_children - 1);
  float along = (spare - n_gaps * gap) / 2;
  for (uint32_t i = 0; i < node->n_children; i++) {
    WgTreeNode *child = node->children[i];
    WgRect slot = is_row ? (WgRect){ room.x + along, room.y, child->width, room.height }
                         : (WgRect){ room.x, room.y + along, room.width, child->height };

    /* Panes side by side share their top edge. */
    if (child->kind == WG_NODE_PANE) {
      slot.x += (slot.width - child->width) / 2;
      slot.y += (slot.height - (is_row && has_only_panes ? tallest : child->height)) / 2;
      slot.width = child->width;
    }
    place (tree, child, slot);
    along += gap + (is_row ? child->width : child->height);
  }
}

static void
place (WgTree *tree, WgTreeNode *node, WgRect room)
{
  if (node->is_panel) {
    float gap = gap_of (tree, node);
    float heading = gap / 2 + wg_tiles_title_height (tree->tiles);
    WgRect panel = { roundf (room.x + (room.width - node->width) / 2),
                     roundf (room.y + (room.height - node->height) / 2), roundf (node->width),
                     roundf (node->height) };

    tree->tiles->panel = panel;
    room = (WgRect){ panel.x + gap, panel.y + heading, panel.width - 2 * gap, panel.height - heading - gap };
  }

  if (node->kind == WG_NODE_PANE)
    place_pane (node, room);
  else if (node->kind == WG_NODE_SQUARE)
    place_square (tree, node, room);
  else if (node->kind != WG_NODE_BLANK)
    place_line (tree, node, room);
}

static WgRect
zoom_rect (WgPlacement placement, WgRect frame, WgRect rect)
{
  return wg_placement_rect (placement, rect.x - frame.x, rect.y - frame.y, rect.width, rect.height);
}

static void
zoom (WgTree *tree)
{
  WgTiles *tiles = tree->tiles;
  WgRect frame = tiles->frame;
  float smallest = LARGEST_CELL;

  for (uint32_t i = 0; i < tree->n_nodes; i++)
    if (tree->nodes[i].kind == WG_NODE_PANE)
      smallest = MIN (smallest, tree->nodes[i].pane->cell);

  WgLens *lens = &tiles->sheet->scene->lens;
  *lens = wg_lens_make (frame, frame.width, frame.height, 1, LARGEST_ZOOMED_CELL / MAX (smallest, 1));
  WgPlacement placement =
      wg_camera_place (&tiles->state->cameras[tiles->state->view->page], lens, frame.width);

  tiles->panel = zoom_rect (placement, frame, tiles->panel);
  for (uint32_t i = 0; i < tree->n_nodes; i++) {
    WgPane *pane = tree->nodes[i].pane;
    if (pane == NULL)
      continue;

    pane->rect = zoom_rect (placement, frame, pane->rect);
    pane->overview = zoom_rect (placement, frame, pane->overview);
    pane->cell *= (float) placement.scale;
    pane->title_width *= (float) placement.scale;
  }
}

void
wg_tree_place (WgTree *tree)
{
  use_spare_room (tree);
  place (tree, tree->root, tree->tiles->frame);
  zoom (tree);
}
