/* One arrangement of the panes, as rows and columns within each other. layout.c builds them. */
#pragma once

#include "ui/views/tiles/picture.h"

#define WG_MOST_NODES (WG_MOST_PANES + 8)

typedef enum {
  WG_NODE_PANE,
  WG_NODE_ROW,
  WG_NODE_COLUMN,
  WG_NODE_SQUARE, /* four children: two above, two below */
  WG_NODE_BLANK,  /* a corner of a square that is left free */
} WgTreeNodeKind;

typedef struct WgTreeNode {
  WgTreeNodeKind kind;
  WgPane *pane;
  double weight; /* a pane's cell, at scale 1 */
  gboolean is_panel;
  gboolean is_in_panel;
  struct WgTreeNode *children[WG_MOST_PANES];
  uint32_t n_children;
  float width;
  float height;
} WgTreeNode;

typedef struct {
  WgTiles *tiles;
  WgTreeNode nodes[WG_MOST_NODES];
  uint32_t n_nodes;
  WgTreeNode *root;
  double scale;
  float buffer_cell;     /* the least for a buffer, when there is room to spare */
  float overview_growth; /* added to an overview's share of its close-up's side */
} WgTree;

/* Finds the largest scale that fits the frame, and measures the tree at it. */
void wg_tree_fit (WgTree *tree);
/* After that, gives the panes and the panel their rectangles, as the camera sees them. */
void wg_tree_place (WgTree *tree);
