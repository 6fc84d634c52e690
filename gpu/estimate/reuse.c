/* Works out device memory's traffic from how blocks overlap, and from how much L2 holds. */
#include "gpu/estimate/reuse.h"

#include <math.h>

#define CHUNK_BYTES 256
#define PIECE_WORDS 16
/* A stream that stores less than this share of its pieces leaves sectors partly written. */
#define FULL_SHARE 0.9

static uint32_t
count_pieces (uint32_t words)
{
  return (uint32_t) ((uint16_t) words != 0) + (uint32_t) (words >> PIECE_WORDS != 0);
}

/* All the words of each piece that has one of @words. */
static uint32_t
widen (uint32_t words)
{
  return ((uint16_t) words != 0 ? UINT16_MAX : 0) | (words >> PIECE_WORDS != 0 ? ~(uint32_t) UINT16_MAX : 0);
}

static void
find_steps (const WgSm *sm, WgOverlap *overlaps)
{
  g_autofree uint64_t (*lowest)[2] = g_malloc0_n (sm->n_streams, sizeof *lowest);
  for (const WgCacheLine *line = sm->cache.lines; line < sm->cache.lines + sm->cache.n_entries; line++) {
    for (uint32_t i = 0; line->number != 0 && i < 4; i++) {
      uint64_t *known = &lowest[2 * line->array + i / 2][i % 2];
      if (line->words[i / 2][i % 2] != 0 && (*known == 0 || line->number < *known))
        *known = line->number;
    }
  }
  for (uint32_t i = 0; i < sm->n_streams; i++) {
    if (lowest[i][0] != 0 && lowest[i][1] > lowest[i][0])
      overlaps[i].step_bytes = (double) (lowest[i][1] - lowest[i][0]) * WG_LINE_BYTES;
  }
}

WgOverlap *
wg_sm_find_overlaps (const WgSm *sm)
{
  WgOverlap *overlaps = g_new0 (WgOverlap, sm->n_streams);
  for (const WgCacheLine *line = sm->cache.lines; line < sm->cache.lines + sm->cache.n_entries; line++) {
    for (uint32_t writes = 0; line->number != 0 && writes < 2; writes++) {
      WgOverlap *overlap = &overlaps[2 * line->array + writes];
      const uint32_t *words = line->words[writes];
      for (uint32_t i = 0; i < WG_N_NEIGHBOURS; i++) {
        overlap->shared_pieces[i] += count_pieces (widen (words[0]) & words[i]);
        overlap->shared_words[i] += wg_lanes_count (words[0] & words[i]);
      }
    }
  }

  for (uint32_t stream = 0; stream < sm->n_streams; stream++) {
    WgOverlap *overlap = &overlaps[stream];
    overlap->filling = overlap->shared_pieces[0] == 0
                           ? 1
                           : overlap->shared_words[0] / overlap->shared_pieces[0] / PIECE_WORDS;
    for (uint32_t i = 1; i < WG_N_NEIGHBOURS; i++) {
      overlap->shared_pieces[i] /= MAX (overlap->shared_pieces[0], 1);
      overlap->shared_words[i] /= MAX (overlap->shared_words[0], 1);
    }
    const WgStream *seen = &sm->streams[stream];
    overlap->near_bytes = seen->highest > seen->lowest ? (double) (seen->highest - seen->lowest) : 0;
  }
  find_steps (sm, overlaps);
  return overlaps;
}

typedef struct {
  WgSm *sm;
  const WgOverlap *overlaps;
  const WgStreamFigures *streams;
  WgDim3 grid;
  double n_blocks;
  double wave; /* the blocks that run at once */
  gboolean has_ends;
} Reuse;

static gboolean
is_local (const Reuse *self, uint32_t stream)
{
  return stream + 2 >= self->sm->n_streams;
}

/* In pieces, as all sizes here are. */
static double
find_span (const Reuse *self, uint32_t index)
{
  if (is_local (self, index))
    return self->streams[index].touches / self->n_blocks * self->wave;
  const WgStream *stream = &self->sm->streams[index];
  uint64_t place_bytes = self->sm->code->layout->places[index / 2].bytes;
  double bytes = (double) place_bytes;
  if (self->has_ends && stream->highest > stream->lowest)
    bytes = MIN (bytes, (double) (stream->highest - stream->lowest));
  return ceil (bytes / WG_PIECE_BYTES);
}

static double
count_distinct_blocks (const Reuse *self, const double *shared, double n_blocks)
{
  double along_x = MIN (n_blocks, (double) self->grid.x);
  double along_y = MIN (n_blocks / along_x, (double) self->grid.y);
  double along_z = n_blocks / along_x / along_y;
  return (1 + (along_x - 1) * (1 - shared[1])) * (1 + (along_y - 1) * (1 - shared[2])) *
         (1 + (along_z - 1) * (1 - shared[3]));
}

/* What @n_blocks in a row touch between them. */
static double
find_footprint (const Reuse *self, uint32_t index, double n_blocks)
{
  const WgOverlap *overlap = &self->overlaps[index];
  double span = find_span (self, index);
  if (is_local (self, index))
    return span;

  /* Blocks that share pieces need not share words, as when each has one element. */
  double own = self->streams[index].touches / self->n_blocks;
  double pieces =
      own * MAX (count_distinct_blocks (self, overlap->shared_pieces, n_blocks),
                 count_distinct_blocks (self, overlap->shared_words, n_blocks) * overlap->filling);

  /* Blocks whose steps take them through the array many times find there what they left of each piece before.
   */
  double blocks_a_lap = span * WG_PIECE_BYTES / MAX (overlap->step_bytes, 1);
  if (overlap->step_bytes > 0 && 2 * blocks_a_lap <= (double) self->grid.x)
    pieces = MIN (pieces, own * MAX (blocks_a_lap, n_blocks * overlap->filling));
  else
    blocks_a_lap = self->n_blocks;

  double near = MIN (overlap->near_bytes / WG_PIECE_BYTES, span);
  double reach = near + (span - near) * MIN (n_blocks / blocks_a_lap, 1);

  /* Scattered accesses come back to any part of their reach, however few of them there are at a time. */
  return self->sm->streams[index].is_scattered ? reach : MIN (pieces, reach);
}

/* An array that is both read and written takes its room once. */
static double
sum_footprints (const Reuse *self, double n_blocks)
{
  double sum = 0;
  for (uint32_t i = 0; i < self->sm->n_streams; i += 2)
    sum += MAX (find_footprint (self, i, n_blocks), find_footprint (self, i + 1, n_blocks));
  return sum;
}

static double
count_pieces_moved (const Reuse *self, uint32_t index, double window, double miss_chance)
{
  const WgStreamFigures *stream = &self->streams[index];
  if (is_local (self, index))
    return stream->requests * miss_chance;
  if (!self->sm->streams[index].is_scattered)
    return MIN (find_footprint (self, index, window) * self->n_blocks / window + stream->refetches,
                MAX (stream->requests, stream->touches));

  double span = find_span (self, index);
  double first = MIN (span * -expm1 (-stream->touches / span), stream->requests);
  return first + (stream->requests - first) * miss_chance;
}

static WgStreamTraffic
price (const Reuse *self, uint32_t index, double pieces)
{
  const WgStreamFigures *stream = &self->streams[index];
  const double *ns = self->sm->ns;
  double footprint = MAX (find_footprint (self, index, self->n_blocks), 1);
  double chunks_a_piece = self->sm->streams[index].is_scattered ? 1 : stream->lines / stream->touches;
  if (!self->sm->streams[index].is_scattered && !is_local (self, index))
    chunks_a_piece = MIN (chunks_a_piece, find_span (self, index) * WG_PIECE_BYTES / CHUNK_BYTES / footprint);
  return (WgStreamTraffic){ pieces,
                            pieces * (ns[WG_COST_MEMORY_PIECE] + chunks_a_piece * ns[WG_COST_MEMORY_CHUNK]) };
}

/* L2 keeps the last of the stores. A sector that is only partly written has to be read first. */
static void
adjust_stores (const Reuse *self, WgStreamTraffic *traffic, double kept_pieces)
{
  double loaded = 0;
  double stored = 0;
  for (uint32_t i = 0; i < self->sm->n_streams; i += 2) {
    loaded += traffic[i].pieces;
    stored += traffic[i + 1].pieces;
  }
  double written_share = stored > kept_pieces ? 1 - kept_pieces / stored : 0;

  for (uint32_t i = 1; i < self->sm->n_streams; i += 2) {
    if (traffic[i].pieces == 0)
      continue;
    double n_filled = is_local (self, i) ? self->streams[i].requests : traffic[i].pieces;
    gboolean is_partial = self->streams[i].bytes < FULL_SHARE * WG_PIECE_BYTES * n_filled;
    gboolean is_read_anyway = !is_local (self, i) && traffic[i - 1].pieces >= traffic[i].pieces / 2;
    double share = written_share * (is_partial && !is_read_anyway ? 2 : 1);
    double turns = traffic[i].pieces * written_share * MIN (loaded / stored, 1);
    traffic[i] = (WgStreamTraffic){ traffic[i].pieces * share,
                                    traffic[i].busy_ns * share + turns * self->sm->ns[WG_COST_MEMORY_TURN] };
  }
}

WgStreamTraffic *
wg_sm_find_traffic (WgSm *sm, const WgDemand *demand, const WgOverlap *overlaps,
                    const WgStreamFigures *streams, gboolean has_ends)
{
  const WgDevice *device = demand->launch->device;
  double n_blocks = (double) demand->n_blocks;
  Reuse self = { sm,       overlaps,
                 streams,  demand->launch->grid,
                 n_blocks, MIN ((double) demand->blocks_per_sm * device->n_sms, n_blocks),
                 has_ends };
  double l2_pieces = (double) device->l2_bytes / WG_PIECE_BYTES;
  double held = MAX (l2_pieces * sm->ns[WG_COST_L2_HOLDS], 1);

  for (uint32_t i = 0; i < sm->n_streams; i++)
    sm->streams[i].is_scattered = streams[i].scattered > streams[i].requests / 2;

  /* Blocks share what they load for as long as all of it fits. */
  double window = self.wave;
  while (window < n_blocks && sum_footprints (&self, MIN (window * G_SQRT2, n_blocks)) <= held)
    window = MIN (window * G_SQRT2, n_blocks);
  double miss_chance = MAX (1 - held / MAX (sum_footprints (&self, self.wave), 1), 0);

  WgStreamTraffic *traffic = g_new0 (WgStreamTraffic, sm->n_streams);
  double touches = 0;
  for (uint32_t i = 0; i < sm->n_streams; i++) {
    if (streams[i].touches == 0 || streams[i].requests == 0)
      continue;
    WgStream *stream = &sm->streams[i];
    traffic[i] = price (&self, i, count_pieces_moved (&self, i, window, miss_chance));

    /* All blocks that run at once wait for a piece that the first of them has asked for. */
    double asked = stream->is_scattered || is_local (&self, i)
                       ? streams[i].requests
                       : find_footprint (&self, i, self.wave) * n_blocks / self.wave;
    stream->miss_chance = MIN (traffic[i].pieces / asked, 1);
    touches += streams[i].touches;
  }

  double distinct_share = sum_footprints (&self, self.wave) / MAX (touches / n_blocks * self.wave, 1);
  sm->l2_pieces = held / MIN (n_blocks, device->n_sms) / CLAMP (distinct_share, 1e-6, 1);
  adjust_stores (&self, traffic, l2_pieces * sm->ns[WG_COST_L2_KEEPS_WRITES]);
  return traffic;
}
