/* A kernel run in the simulator and put on show, as the window would, for these tests to look at. */
#pragma once

#include "ui/views/mapping/mapping.h"
#include "ui/views/memory/memory.h"
#include "ui/views/script/script.h"
#include "ui/views/tiles/tiles.h"
#include "ui/views/views.h"

typedef struct {
  WgRun *run;
  WgStage *stage;
  WgViewState state;
  WgViewport viewport;
  WgScene *scene; /* the latest drawn */
} Show;

/* c = a × b, with a and b holding their elements' indices. Lines 7 and 8 load, 9 and 12 wait, 11 uses and 14
 * stores. */
Show *show_product (uint32_t size, uint32_t tile, const WgView *view);
Show *show_source (const char *source, const WgView *view);
/* @path starts at the project's root. */
Show *show_file (const char *path, const WgView *view);
void show_free (Show *self);

/* Loads stages until one covers the state. */
void show_settle (Show *self);
void show_go (Show *self, uint32_t phase, double within);
gboolean show_step (Show *self, WgStepUnit unit, int32_t direction);
void show_go_to_finding (Show *self, WgFindingKind kind);
const WgScene *show_draw (Show *self);
/* Free it. */
char *show_caption (Show *self);
void show_assert_caption (Show *self, const char *expected);

/* These look at the latest scene. The first label with that text, or NULL. */
const WgLabel *show_find_label (const Show *self, const char *text);
uint32_t show_count_cells (const Show *self, WgHatching pattern);
/* The middle of what stands for an element, a thread or a line; it must be there. */
WgPoint show_find_element (const Show *self, uint32_t array, int64_t element);
WgPoint show_find_target (const Show *self, WgPickKind kind, uint32_t number);
float show_distance (WgPoint a, WgPoint b);
/* The label in the middle of an element's cell, or NULL. */
const char *show_read_element (const Show *self, uint32_t array, int64_t element);
/* A label's box without the blank above and below the letters. */
WgRect show_measure_ink (const WgLabel *label);
/* Fails if a label is cut off by the scene's edge, or lies on another. */
void show_assert_legible (const Show *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Show, show_free)
