/* The Mapping view: which thread of which block touches which element of a buffer. */
#pragma once

#include "ui/views/base/view.h"

#define WG_MAPPING_PAGE 0

extern const WgView wg_mapping_view;

typedef struct {
  WgColouring colouring;
  double spread; /* how far a 3-D grid's blocks are pulled apart, from 0 to 1 */
  int64_t slice; /* the one z that is shown flat, or -1 to show a 3-D launch as a solid */
} WgMappingOptions;

G_STATIC_ASSERT (sizeof (WgMappingOptions) <= sizeof (WgOptionStorage));

static inline const WgMappingOptions *
wg_mapping_options (const WgViewState *state)
{
  return (const WgMappingOptions *) &state->options[WG_MAPPING_PAGE];
}

static inline WgMappingOptions *
wg_mapping_edit_options (WgViewState *state)
{
  return (WgMappingOptions *) &state->options[WG_MAPPING_PAGE];
}

/* In the order of WgColouring, and then NULL. */
extern const char *const wg_mapping_colouring_names[];

/* Whether the run's engine can colour that way. */
gboolean wg_mapping_offers_colouring (const WgRun *run, WgColouring colouring);
/* Whether the buffer is an image, and @state has it drawn in its own colours. */
gboolean wg_mapping_shows_image (const WgRun *run, const WgViewState *state);
/* Whether the launch is 3-D, and @state shows it as a solid, which can be turned and pulled apart. */
gboolean wg_mapping_is_solid (const WgRun *run, const WgViewState *state);
/* How many values the slice can take beside -1. */
uint64_t wg_mapping_count_slices (const WgRun *run, const WgViewState *state);
