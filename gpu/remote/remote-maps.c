/* Answers for a run's maps from copies of them, or by asking the server. */
#include "gpu/remote/remote-maps.h"

#include "gpu/base/error.h"
#include "gpu/remote/bounds.h"
#include "gpu/remote/request.h"

#define N_MAPS (WG_MAP_BLOCK_RUNS + 1)
/* A map of up to this many entries is small. */
#define SMALL_ENTRIES (1U << 19)
/* Whoever reads a map cannot be stopped, so a silent link must not hold it for ever. */
#define FETCH_TIMEOUT_S 120

typedef struct {
  WgMaps parent;
  WgConnection *connection;
  uint32_t number;
  WgLaunch *launch;
  GMutex lock;   /* held while a copy is looked for or made */
  void **copies; /* N_MAPS for each buffer; NULL until fetched */
} RemoteMaps;

static gboolean
ask_for_bytes (RemoteMaps *self, WgMessageKind kind, GVariant *body, void *destination, size_t bytes,
               GCancellable *cancellable, GError **error)
{
  WgCall call = { kind, body, WG_MESSAGE_BYTES, FETCH_TIMEOUT_S };
  g_autoptr (WgMessage) reply = wg_connection_call (self->connection, call, cancellable, error);
  if (reply == NULL)
    return FALSE;
  if (g_variant_get_size (reply->body) != bytes) {
    wg_connection_reject (self->connection, error);
    return FALSE;
  }
  memcpy (destination, g_variant_get_data (reply->body), bytes);
  return TRUE;
}

/* In as many parts as it takes: several whole rows, or pieces of one. */
static gboolean
fetch (RemoteMaps *self, WgMap map, WgRegion region, uint8_t *destination, GCancellable *cancellable,
       GError **error)
{
  size_t entry_bytes = wg_bounds_get_entry_bytes (self->launch, map, region.buffer);
  uint64_t most = WG_MAX_FETCH_BYTES / entry_bytes;
  for (uint64_t done = 0; done < region.rows * region.columns;) {
    uint64_t row = done / region.columns;
    uint64_t column = done % region.columns;
    uint64_t columns = MIN (region.columns - column, most);
    uint64_t rows = columns < region.columns ? 1 : MIN (region.rows - row, most / columns);
    uint8_t *entries = destination + done * entry_bytes;
    GVariant *body =
        g_variant_new ("(uu(utttt))", self->number, map, region.buffer,
                       region.first + row * region.stride + column, columns, rows, region.stride);
    if (!ask_for_bytes (self, WG_MESSAGE_READ, body, entries, rows * columns * entry_bytes, cancellable,
                        error))
      return FALSE;
    if (!wg_bounds_admit_entries (self->launch, map, entries, rows * columns)) {
      wg_connection_reject (self->connection, error);
      return FALSE;
    }
    done += rows * columns;
  }
  return TRUE;
}

static gboolean
is_small (const RemoteMaps *self, WgMap map, uint32_t buffer)
{
  return wg_bounds_count_entries (self->launch, map, buffer) <= SMALL_ENTRIES;
}

/* Sets @copy to the whole of a small map, which lasts as long as @self; or to NULL if the run has no such
 * map.
 */
static gboolean
get_copy (RemoteMaps *self, WgMap map, uint32_t buffer, const void **copy, GCancellable *cancellable,
          GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  void **kept = &self->copies[buffer * N_MAPS + map];
  gboolean exists =
      map == WG_MAP_READS ? self->parent.has_reads : map != WG_MAP_BLOCK_RUNS || self->parent.has_block_runs;
  if (*kept == NULL && exists) {
    uint64_t count = wg_bounds_count_entries (self->launch, map, buffer);
    g_autofree void *entries = g_malloc_n (count, wg_bounds_get_entry_bytes (self->launch, map, buffer));
    if (!fetch (self, map, (WgRegion){ buffer, 0, count, 1, count }, entries, cancellable, error))
      return FALSE;
    *kept = g_steal_pointer (&entries);
  }
  *copy = *kept;
  return TRUE;
}

static gboolean
read_region (WgMaps *maps, WgMap map, WgRegion region, void *destination, GError **error)
{
  RemoteMaps *self = (RemoteMaps *) maps;
  const void *copy = NULL;
  region.buffer = map == WG_MAP_BLOCK_RUNS ? 0 : region.buffer;
  if (region.rows == 0 || region.columns == 0)
    return TRUE;
  /* A view may have taken the region from one of the server's findings. */
  if (!wg_bounds_contain_region (self->launch, map, region)) {
    wg_connection_reject (self->connection, error);
    return FALSE;
  }
  if (!is_small (self, map, region.buffer))
    return fetch (self, map, region, destination, NULL, error);
  if (!get_copy (self, map, region.buffer, &copy, NULL, error))
    return FALSE;

  size_t entry_bytes = wg_bounds_get_entry_bytes (self->launch, map, region.buffer);
  size_t row_bytes = region.columns * entry_bytes;
  for (uint64_t row = 0; row < region.rows; row++) {
    uint8_t *to = (uint8_t *) destination + row * row_bytes;
    if (copy == NULL)
      memset (to, 0, row_bytes);
    else
      memcpy (to, (const uint8_t *) copy + (region.first + row * region.stride) * entry_bytes, row_bytes);
  }
  return TRUE;
}

/* Painting */

static gboolean
get_copies (RemoteMaps *self, uint32_t buffer, const void **copies, GCancellable *cancellable, GError **error)
{
  for (WgMap map = 0; map < N_MAPS; map++) {
    if (!get_copy (self, map, map == WG_MAP_BLOCK_RUNS ? 0 : buffer, &copies[map], cancellable, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_painted_here (const RemoteMaps *self, uint32_t buffer)
{
  return is_small (self, WG_MAP_VALUES, buffer) &&
         (!self->parent.has_block_runs || is_small (self, WG_MAP_BLOCK_RUNS, 0));
}

static double
read_value (const WgLaunchArray *buffer, const void *values, uint64_t element, gboolean is_initial)
{
  WgElement type = buffer->array.element;
  return is_initial ? wg_initial_values_get (&buffer->initial, type, element)
                    : wg_element_to_double (type, wg_element_read (type, values, element));
}

static WgSample
sample (const WgLaunchArray *buffer, const void *const *copies, const WgLayer *layer, uint64_t cell)
{
  const WgWriter *writers = copies[WG_MAP_WRITERS];
  WgSample sample = { 0 };
  for (uint32_t channel = 0; channel < layer->channels; channel++) {
    uint64_t element = cell * layer->pixel_step + channel * layer->channel_step;
    wg_sample_add_channel (&sample, layer, channel, writers[element],
                           read_value (buffer, copies[WG_MAP_VALUES], element, FALSE),
                           read_value (buffer, NULL, element, TRUE));
  }
  if (layer->channels == 0) {
    sample.writer = writers[cell];
    sample.reads = copies[WG_MAP_READS] == NULL ? 0 : ((const uint32_t *) copies[WG_MAP_READS])[cell];
    sample.value = read_value (buffer, copies[WG_MAP_VALUES], cell, layer->shows_initial_values != 0);
  }
  if (sample.writer != 0 && copies[WG_MAP_BLOCK_RUNS] != NULL)
    sample.block_run = ((const WgBlockRun *) copies[WG_MAP_BLOCK_RUNS])[wg_writer_block (sample.writer)];
  return sample;
}

static gboolean
paint_here (RemoteMaps *self, const WgLayer *layer, uint32_t *pixels, GError **error)
{
  const void *copies[N_MAPS];
  if (!get_copies (self, layer->buffer, copies, NULL, error))
    return FALSE;

  uint64_t sampled = WG_NO_ELEMENT;
  WgSample latest = { 0 };
  for (uint32_t y = 0; y < layer->height; y++) {
    for (uint32_t x = 0; x < layer->width; x++) {
      uint64_t cell = wg_layer_element_at (layer, x, y);
      if (cell != sampled && cell != WG_NO_ELEMENT) {
        latest = sample (&self->launch->arrays[layer->buffer], copies, layer, cell);
        sampled = cell;
      }
      *pixels++ = wg_layer_colour (layer, x, y, cell, &latest);
    }
  }
  return TRUE;
}

/* In bands, if it is too large for one reply. */
static gboolean
paint_there (RemoteMaps *self, const WgLayer *layer, uint32_t *pixels, GError **error)
{
  size_t row_bytes = layer->width * sizeof *pixels;
  WgLayer band = *layer;
  for (uint32_t y = 0; row_bytes > 0 && y < layer->height; y += band.height) {
    band.height = MIN (layer->height - y, MAX (WG_MAX_FETCH_BYTES / row_bytes, 1));
    band.top = layer->top + y * layer->rows_per_pixel;
    GVariant *body = g_variant_new ("(u@ay)", self->number, wg_message_wrap_bytes (&band, sizeof band));
    if (!ask_for_bytes (self, WG_MESSAGE_PAINT, body, pixels + (size_t) y * layer->width,
                        band.height * row_bytes, NULL, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
paint (WgMaps *maps, const WgLayer *layer, uint32_t *pixels, GError **error)
{
  RemoteMaps *self = (RemoteMaps *) maps;
  return (is_painted_here (self, layer->buffer) ? paint_here : paint_there) (self, layer, pixels, error);
}

/* The maps themselves */

static size_t
count_copies (const WgLaunch *launch)
{
  return (size_t) MAX (launch->n_buffers, 1) * N_MAPS;
}

static void
free_maps (WgMaps *maps)
{
  g_autofree RemoteMaps *self = (RemoteMaps *) maps;
  for (size_t i = 0; i < count_copies (self->launch); i++)
    g_free (self->copies[i]);
  g_free (self->copies);
  g_mutex_clear (&self->lock);
  wg_connection_forget (self->connection, self->number);
  wg_connection_unref (self->connection);
  wg_launch_unref (self->launch);
}

WgMaps *
wg_remote_maps_new (WgConnection *connection, uint32_t number, WgLaunch *launch, WgResultFlags flags)
{
  static const WgMapsClass class = { read_region, paint, free_maps };
  RemoteMaps *self = g_new0 (RemoteMaps, 1);
  wg_maps_init (&self->parent, &class);
  self->parent.has_reads = (flags & WG_RESULT_HAS_READS) != 0;
  self->parent.has_block_runs = (flags & WG_RESULT_HAS_BLOCK_RUNS) != 0;
  self->connection = wg_connection_ref (connection);
  self->number = number;
  self->launch = wg_launch_ref (launch);
  self->copies = g_new0 (void *, count_copies (launch));
  return &self->parent;
}

gboolean
wg_remote_maps_fetch_small (WgMaps *maps, GCancellable *cancellable, GError **error)
{
  RemoteMaps *self = (RemoteMaps *) maps;
  const void *copies[N_MAPS];
  for (uint32_t buffer = 0; buffer < self->launch->n_buffers; buffer++) {
    if (is_painted_here (self, buffer) && !get_copies (self, buffer, copies, cancellable, error))
      return FALSE;
  }
  return TRUE;
}

WgTiming *
wg_remote_maps_time (const WgEngine *engine G_GNUC_UNUSED, WgMaps *maps, const WgBaseline *baseline,
                     const WgTimingOptions *timing, const WgEngineOptions *options, GCancellable *cancellable,
                     GError **error)
{
  g_assert (baseline != NULL);
  RemoteMaps *self = (RemoteMaps *) maps;
  GVariant *given = wg_request_make_options (&(WgJobOptions){ .run = *options, .timing = *timing });
  WgCall call = { WG_MESSAGE_BASELINE, g_variant_new ("(u@" WG_OPTIONS_TYPE ")", self->number, given),
                  WG_MESSAGE_REPORT, .progress = options->progress, options->user_data };
  g_autoptr (WgMessage) reply = wg_connection_call (self->connection, call, cancellable, error);
  g_autoptr (WgReport) report =
      reply == NULL
          ? NULL
          : wg_connection_read_report (self->connection, g_variant_get_string (reply->body, NULL), error);
  if (report == NULL)
    return NULL;
  if (report->timing == NULL && report->failure != NULL)
    g_set_error_literal (error, WG_ERROR, WG_ERROR_UNSUPPORTED, report->failure);
  else if (report->timing == NULL)
    wg_connection_reject (self->connection, error);
  return g_steal_pointer (&report->timing);
}
