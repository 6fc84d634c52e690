/* Takes an access to global or local memory through L1, and prices what goes on to L2.
 *
 * L1 looks up four lines in a pass, and has banks as shared memory has. It keeps what is loaded, and passes
 * every store on. What device memory has to move is worked out later, for the whole grid, in reuse.c. */
#include "gpu/estimate/request.h"

#include <math.h>

#define LINES_A_PASS 4
#define SECTOR_WORDS (WG_SECTOR_BYTES / WG_BANK_BYTES)
#define LINE_SECTORS (WG_LINE_BYTES / WG_SECTOR_BYTES)
#define HALF_WORDS 16
/* A line that is far from the last is likely to take a page of our own memory. */
#define NEW_PAGE_EFFORT 30
/* An access to fewer lines than this is taken to be in order. */
#define FEWEST_SCATTERED_LINES 4

typedef struct {
  uint64_t numbers[WG_WARP_LANES];
  uint32_t words[WG_WARP_LANES];
  uint32_t n_lines;
} Lines;

/* What one access comes to. */
typedef struct {
  uint32_t n_sectors;
  uint32_t n_words;
  uint32_t n_far_lines; /* that L2 is asked for */
  uint32_t n_far_sectors;
  uint32_t n_packets;
  uint32_t n_new_pieces; /* that may be in device memory only */
  double ready_ns;       /* of lines that others have asked for already */
  WgCacheLine *far_line; /* the last, if the table has not moved since */
  WgStreamFigures moved;
} Trip;

static void
list_lines (const WgRequest *self, Lines *lines)
{
  uint32_t lane_words = wg_lanes_below (MAX (self->bytes / WG_BANK_BYTES, 1));
  uint64_t highest = 0;
  lines->n_lines = 0;
  WG_FOR_EACH_LANE (lane, self->lanes) {
    uint64_t number = self->addresses[lane] / WG_LINE_BYTES;
    uint32_t at = number > highest ? 0 : lines->n_lines;
    while (at > 0 && lines->numbers[at - 1] != number)
      at--;
    if (at == 0) {
      at = ++lines->n_lines;
      lines->numbers[at - 1] = number;
      lines->words[at - 1] = 0;
      highest = MAX (highest, number);
    }
    lines->words[at - 1] |= lane_words << self->addresses[lane] % WG_LINE_BYTES / WG_BANK_BYTES;
  }
}

static gboolean
is_scattered (const Lines *lines)
{
  if (lines->n_lines < FEWEST_SCATTERED_LINES)
    return FALSE;
  /* Rows at even steps are up to a line off, and may each reach into a second line. */
  uint64_t last_jump = lines->numbers[1] - lines->numbers[0];
  uint32_t n_odd = 0;
  for (uint32_t i = 2; i < lines->n_lines; i++) {
    uint64_t jump = lines->numbers[i] - lines->numbers[i - 1];
    n_odd += jump != 1 && jump - last_jump + 2 > 4;
    last_jump = jump != 1 ? jump : last_jump;
  }
  return 2 * n_odd > lines->n_lines;
}

static uint32_t
find_sectors (uint32_t words)
{
  uint32_t sectors = 0;
  for (uint32_t i = 0; i < LINE_SECTORS; i++)
    sectors |= (uint32_t) ((words >> i * SECTOR_WORDS & UINT8_MAX) != 0) << i;
  return sectors;
}

static uint32_t
find_halves (uint32_t sectors)
{
  return (uint32_t) ((sectors & 0x3) != 0) | (uint32_t) ((sectors & 0xC) != 0) << 1;
}

/* Notes that the block touches @words, and returns the halves that it had touched before. */
static uint32_t
touch (const WgRequest *self, WgCacheLine *line, uint32_t words)
{
  uint32_t place = self->meter->place;
  if (self->sm->compares_neighbours) {
    uint32_t *known = &line->words[self->work->writes][place];
    uint32_t before = find_halves (find_sectors (*known));
    *known |= words;
    return before;
  }

  uint32_t *blocks = line->blocks[self->work->writes];
  uint32_t before = (blocks[0] >> place & 1) | (blocks[1] >> place & 1) << 1;
  blocks[0] |= (uint32_t) ((uint16_t) words != 0) << place;
  blocks[1] |= (uint32_t) (words >> HALF_WORDS != 0) << place;
  return before;
}

/* Returns those of @sectors that have to go to L2, or come from it. */
static uint32_t
look_in_l1 (const WgRequest *self, WgCacheLine *line, uint32_t sectors, Trip *trip)
{
  WgCache *cache = &self->sm->cache;
  gboolean is_kept = self->work->writes ? self->work->space == WG_SPACE_LOCAL : !self->op->traits.is_strong;
  if (!is_kept)
    return sectors;

  if (!wg_cache_holds (cache, line)) {
    line->sectors = 0;
    line->l1_stamp = ++cache->n_filled;
  }
  uint32_t missing = sectors & ~line->sectors;
  line->sectors |= sectors;
  trip->ready_ns = MAX (trip->ready_ns, line->ready_ns);
  return self->work->writes ? sectors : missing;
}

static void
visit_line (const WgRequest *self, WgCacheLine *line, uint32_t words, Trip *trip)
{
  WgCache *cache = &self->sm->cache;
  uint32_t sectors = find_sectors (words);
  uint32_t known = touch (self, line, words);
  uint32_t far = look_in_l1 (self, line, sectors, trip);
  trip->n_sectors += wg_lanes_count (sectors);
  trip->n_words += wg_lanes_count (words);
  trip->moved.touches += wg_lanes_count (find_halves (sectors) & ~known);
  trip->moved.lines += known == 0;
  if (far == 0)
    return;

  uint32_t n_dropped =
      cache->n_moved - line->l2_stamp > self->sm->l2_pieces ? wg_lanes_count (find_halves (far) & known) : 0;
  gboolean is_random = self->sm->streams[self->work->stream].is_scattered;
  trip->n_new_pieces += is_random ? wg_lanes_count (find_halves (far))
                                  : wg_lanes_count (find_halves (far) & ~known) + n_dropped;
  trip->moved.refetches += n_dropped;
  trip->moved.requests += wg_lanes_count (find_halves (far));
  cache->n_moved += wg_lanes_count (find_halves (far));
  line->l2_stamp = cache->n_moved;

  /* A store of less than a line takes one more packet, which says which bytes it is for. */
  trip->n_far_lines++;
  trip->n_far_sectors += wg_lanes_count (far);
  trip->n_packets += wg_lanes_count (far) + (words != UINT32_MAX);
  trip->far_line = line;
}

static double
find_far_latency (const WgRequest *self, const Trip *trip)
{
  const double *ns = self->sm->ns;
  WgWarpMeter *warp = self->warp;
  double latency_ns = ns[WG_COST_L2_LATENCY] + trip->n_far_sectors * ns[WG_COST_FETCH];
  if (trip->n_new_pieces == 0)
    return latency_ns;

  if (self->at_ns > warp->burst_end_ns)
    warp->burst_pieces = 0;
  warp->burst_pieces += trip->n_new_pieces;
  warp->burst_end_ns = MAX (warp->burst_end_ns, self->at_ns + ns[WG_COST_L2_LATENCY] / 2);

  /* A warp waits for the slowest of its pieces. Where they are scattered, each has a chance of its own. */
  const WgStream *stream = &self->sm->streams[self->work->stream];
  double chance =
      stream->is_scattered ? 1 - pow (1 - stream->miss_chance, trip->n_new_pieces) : stream->miss_chance;
  return latency_ns + chance * (MAX (ns[WG_COST_MEMORY_LATENCY] - ns[WG_COST_L2_LATENCY], 0) +
                                ns[WG_COST_MEMORY_SPREAD] * log2 (MAX (warp->burst_pieces / 2, 1)));
}

static void
charge (WgRequest *self, const Trip *trip, uint32_t passes)
{
  const double *ns = self->sm->ns;
  wg_request_charge (self, WG_UNIT_L1, passes * ns[WG_COST_PASS]);
  if (self->op->kind == WG_OP_ATOMIC) {
    uint32_t n_turns = wg_request_note_global_atomic (self);
    wg_request_charge (self, WG_UNIT_SEND, MAX (n_turns, trip->n_packets) * ns[WG_COST_SEND]);
    wg_request_charge (self, WG_UNIT_L2, n_turns * ns[WG_COST_L2_ATOMIC]);
  } else if (self->work->writes) {
    wg_request_charge (self, WG_UNIT_SEND, trip->n_packets * ns[WG_COST_SEND]);
    wg_request_charge (self, WG_UNIT_L2, trip->n_packets * ns[WG_COST_L2_WRITE]);
  } else {
    wg_request_charge (self, WG_UNIT_FETCH,
                       MAX (trip->n_far_sectors, 2 * trip->n_far_lines) * ns[WG_COST_FETCH]);
    wg_request_charge (
        self, WG_UNIT_L2,
        MAX (trip->n_far_sectors * ns[WG_COST_L2_SECTOR], trip->n_far_lines * ns[WG_COST_L2_LINE]));
  }
}

static void
count (const WgRequest *self, const Trip *trip, gboolean is_in_no_order)
{
  double weight = self->weight;
  WgFigures *sum = self->sum;
  double bytes = weight * self->bytes * wg_lanes_count (self->lanes);
  sum->cost += weight * trip->n_sectors;
  sum->fewest += weight * ceil ((double) trip->n_words * WG_BANK_BYTES / WG_SECTOR_BYTES);
  sum->touches += weight * (trip->moved.touches + trip->moved.refetches);
  sum->bytes.threads += bytes;
  sum->bytes.l1 += weight * trip->n_sectors * WG_SECTOR_BYTES;
  sum->bytes.l2 += weight * trip->n_far_sectors * WG_SECTOR_BYTES;

  WgStreamFigures *stream = &self->meter->tallies->streams[self->work->stream];
  stream->touches += weight * trip->moved.touches;
  stream->lines += weight * trip->moved.lines;
  stream->refetches += weight * trip->moved.refetches;
  stream->requests += weight * trip->moved.requests;
  stream->scattered += is_in_no_order ? weight * trip->moved.requests : 0;
  stream->bytes += bytes;
}

double
wg_request_go_through_caches (WgRequest *self, uint32_t array)
{
  WgSm *sm = self->sm;
  Lines lines;
  Trip trip = { 0 };
  self->work->stream = 2 * array + (uint32_t) self->work->writes;
  WgStream *stream = &sm->streams[self->work->stream];

  uint32_t n_known = sm->cache.n_used;
  list_lines (self, &lines);
  for (uint32_t i = 0; i < lines.n_lines; i++) {
    WgCacheLine *line = wg_cache_find (&sm->cache, lines.numbers[i] | (uint64_t) 1 << 63);
    line->array = array;
    trip.far_line = NULL;
    visit_line (self, line, lines.words[i], &trip);
    stream->lowest = MIN (stream->lowest, lines.numbers[i] * WG_LINE_BYTES);
    stream->highest = MAX (stream->highest, (lines.numbers[i] + 1) * WG_LINE_BYTES);
  }
  gboolean is_spread = lines.n_lines >= FEWEST_SCATTERED_LINES * self->bytes / WG_BANK_BYTES;
  sm->effort += 2 * (uint64_t) lines.n_lines +
                (uint64_t) (sm->cache.n_used - n_known) * (is_spread ? NEW_PAGE_EFFORT : 1);

  uint32_t bank_passes =
      lines.n_lines == 1 && self->bytes <= WG_BANK_BYTES ? 1 : wg_request_count_passes (self)->passes;
  uint32_t passes = MIN ((lines.n_lines + LINES_A_PASS - 1) / LINES_A_PASS + bank_passes - 1,
                         MAX (lines.n_lines, bank_passes));
  charge (self, &trip, passes);
  count (self, &trip, is_scattered (&lines));

  self->warp->has_stored |= self->work->writes;
  if (self->op->n_results == 0 && self->op->kind != WG_OP_ATOMIC)
    return 0;
  if (self->op->is_poll && self->op->traits.observes && self->work->space == WG_SPACE_GLOBAL &&
      sm->loops->innermost[self->warp->previous] != WG_NO_LOOP)
    sm->waiting_op = self->op;

  double latency_ns = trip.n_far_lines > 0 ? find_far_latency (self, &trip) : sm->ns[WG_COST_L1_LATENCY];
  if (trip.far_line != NULL)
    trip.far_line->ready_ns = (float) (self->at_ns + latency_ns);

  /* Warps take turns here, so the one that asked first may have done so later by its clock. */
  double others_ns = MIN (trip.ready_ns - self->at_ns, sm->ns[WG_COST_MEMORY_LATENCY]);
  return MAX (latency_ns, others_ns) + (passes - 1) * sm->ns[WG_COST_PASS];
}
