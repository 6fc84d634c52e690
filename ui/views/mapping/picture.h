/* One frame of the Mapping view while it is being drawn, and the parts that draw it. Only this folder uses
 * it. It borrows everything that it points to. */
#pragma once

#include "ui/scene/camera.h"
#include "ui/views/mapping/data.h"
#include "ui/views/mapping/parts.h"

#define WG_MAX_TAG_LIFT 7

/* A pick with this index names a spot, not an element, since cells can lie past the edge of the buffer. Its
 * `element` counts spots along the rows of the survey's extent. */
#define WG_INDEX_COUNTS_SPOTS 1

typedef struct {
  WgSheet *sheet;
  WgScene *scene;
  const WgPalette *palette;
  const WgStage *stage;
  const WgViewState *state;
  const WgMappingData *data;
  const WgSurvey *survey;
  WgDim3 grid;
  WgDim3 block;
  uint64_t focus;
  WgLayer layer;     /* its colours and playhead also colour what is drawn cell by cell */
  gboolean by_owner; /* colours say who touched an element, and not what it holds or how often it was read */
  gboolean as_image; /* the buffer is drawn in its own colours */
  WgColouring cell_text; /* the colouring whose text the cells carry */
  gboolean titles_below; /* the axes are named under the buffer, because links come from above */
  float growth;          /* of cells and blocks: large text, or a large sheet, makes it more than 1 */

  /* Set once the buffer has been placed. */
  WgPlacement placement;     /* in cells */
  uint32_t columns_per_cell; /* 1; but the channels of an image's pixel share its square */
  WgSpot first;              /* the cells on screen */
  WgSpot end;
  WgRect shown;     /* where they are */
  gboolean dense;   /* they are not drawn one by one */
  float label_size; /* of the text in them; 0 if they have none */
  float tag_size;   /* of a tag, the small plate that names a block */
  float tag_height;
  float tag_lift; /* how far such tags are raised, to clear the cells' text */
} WgMapping;

/* How one cell looks, and why. Its owner is the thread that writes it, or reads it if the buffer is an input.
 */
typedef struct {
  int64_t element; /* WG_NO_INDEX outside the buffer */
  gboolean has_owner;
  WgOwner owner;
  WgThreadAction action;
  gboolean fetched;
  WgSample sample;
  uint64_t bits;
  gboolean missed; /* an output that was never written */
  gboolean waits;  /* its block has not played yet */
  WgColour fill;   /* 0 outside the buffer */
} WgLook;

/* looks.c. Without a sheet nothing can be drawn, but cells can still be looked up. */
WgMapping wg_mapping_make (WgSheet *sheet, const WgStage *stage, const WgViewState *state);
WgLook wg_mapping_look (const WgMapping *self, WgSpot spot);
/* The shape of a cell of that look, without its rectangle. */
WgCell wg_mapping_style (const WgMapping *self, const WgLook *look);
/* The colour of a thread that has no fetched cell. */
WgColour wg_mapping_owner_fill (const WgMapping *self, WgOwner owner);
WgColour wg_mapping_block_fill (const WgMapping *self, uint64_t block);
/* For a block's outline and tag. */
WgColour wg_mapping_block_ink (const WgMapping *self, uint64_t block);
/* Coarsens the colours for cells of @scale pixels, so that they do not alias. */
void wg_mapping_set_detail (WgMapping *self, double scale);
/* Where the selection lies on the buffer, if it does. */
gboolean wg_mapping_find_selection (const WgMapping *self, WgSpot *spot);

/* plane.c: the buffer, flat. */
void wg_mapping_draw_plane (WgMapping *self, WgRect area);
/* The size that it would take up in @area, with its axes. */
WgRect wg_mapping_measure_plane (const WgMapping *self, WgRect area);
WgRect wg_mapping_rect (const WgMapping *self, WgSpot first, int64_t rows, int64_t columns);
/* For an image that has been placed: what a click on it picks; and the selection, or else its first mistake.
 */
void wg_mapping_add_hits (WgMapping *self);
void wg_mapping_mark_image (WgMapping *self);

/* labels.c. The texts of the cells on screen, or NULL if they do not fit. It sizes the labels and the tags.
 */
GPtrArray *wg_mapping_fit_labels (WgMapping *self, const WgLook *looks);
/* Those that lie under one of @tags are left out. */
void wg_mapping_draw_labels (WgMapping *self, const WgLook *looks, const GPtrArray *texts,
                             const GArray *tags);

/* bands.c */
void wg_mapping_draw_bands (WgMapping *self);
/* Only the threads past the buffer's edges. */
void wg_mapping_draw_overhang (WgMapping *self);

/* gestures.c */
WgSpot wg_mapping_spot_of_target (const WgMapping *self, WgPick target);

/* axes.c */
WgRect wg_mapping_frame_inside_axes (const WgMapping *self, WgRect area);
void wg_mapping_draw_axes (WgMapping *self, WgRect area);

/* outlines.c. @looks are those of the cells on screen, or NULL. It adds a WgRect to @tags for each tag. */
void wg_mapping_draw_outlines (WgMapping *self, const WgLook *looks, GArray *tags);
/* "block 2,1", or only "2,1" if a tag of that with text of @size could be wider than @width. */
const char *wg_mapping_name_block (const WgMapping *self, uint64_t block, float size, float width);
float wg_mapping_tag_height (float text_size);
/* The room that a block's name takes at @corner. */
WgRect wg_mapping_measure_tag (const WgMapping *self, WgPoint corner, const char *text);
void wg_mapping_draw_tag (WgMapping *self, WgRect rect, const char *text, WgColour colour);

/* One box of the solid, as it lies on screen. */
typedef struct {
  uint64_t block;
  WgPolygon faces[3];  /* those that face the eye along x, y and z */
  WgRect front;        /* upright, on the last of them */
  gboolean is_nearest; /* along z, so that nothing hides its front */
} WgSolidBox;

/* solid-names.c: @boxes are in the order in which they were drawn. */
void wg_mapping_name_boxes (WgMapping *self, const WgSolidBox *boxes, uint32_t count);

/* The other parts, each in the file of its last word. Those without an area take theirs from the sheet. */
void wg_mapping_draw_beside (WgMapping *self, WgRect area);
void wg_mapping_draw_images (WgMapping *self, WgRect area);
void wg_mapping_draw_solid (WgMapping *self, WgRect area);
void wg_mapping_add_warps (WgMapping *self);
void wg_mapping_add_sms (WgMapping *self);
/* The legend's swatches follow how the buffer is drawn, so it comes last; but its room is needed first. */
void wg_mapping_reserve_legend (WgMapping *self);
void wg_mapping_add_legend (WgMapping *self, WgSheet *sheet);
/* The strip of linear memory under the lanes, which are at @lanes. @touches holds one for each, or NULL. */
void wg_mapping_draw_strip (WgMapping *self, WgRect area, const WgRect *lanes, const WgTouch *const *touches);
