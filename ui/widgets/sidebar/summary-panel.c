/* This Launch: the few figures that matter on the page that is shown. */
#include "ui/widgets/sidebar/summary-panel.h"

#include "gpu/model/estimate-words.h"
#include "ui/charts/why.h"
#include "ui/widgets/common/terms.h"

#include <glib/gi18n.h>
#include <inttypes.h>

struct _WgSummaryPanel {
  WgPanel parent_instance;

  GtkBox *rows; /* a child for each of the table's, hidden while it has no value */
  uint32_t page;
};

G_DEFINE_FINAL_TYPE (WgSummaryPanel, wg_summary_panel, WG_TYPE_PANEL)

/* Each of these gives a row's value, or NULL to leave the row out. */

static char *
format_count (uint64_t count)
{
  return g_strdup_printf ("%'" PRIu64, count);
}

static char *
format_threads (const WgRun *run)
{
  uint64_t blocks = wg_dim3_volume (run->report->grid);
  uint64_t threads = wg_dim3_volume (run->report->block);
  g_autofree char *n_blocks = format_count (blocks);
  g_autofree char *n_threads = format_count (threads);
  g_autofree char *total = g_strdup_printf ("%'.0f", (double) blocks * (double) threads);
  return g_strdup_printf (ngettext ("%s block × %s = %s", "%s blocks × %s = %s", blocks), n_blocks, n_threads,
                          total);
}

/* The simulator's counts are shown only if they cover the whole grid. */
static char *
format_counter (const WgRun *run, uint64_t count)
{
  return run->report->complete ? format_count (count) : NULL;
}

static char *
format_idle (const WgRun *run)
{
  return format_counter (run, run->report->idle_threads);
}

static char *
format_warps (const WgRun *run)
{
  uint32_t threads = (uint32_t) wg_dim3_volume (run->report->block);
  uint32_t warps = (threads + WG_WARP_LANES - 1) / WG_WARP_LANES;
  if (threads % WG_WARP_LANES == 0)
    return format_count (warps);
  return g_strdup_printf (_ ("%u (%u of %u lanes)"), warps, threads, warps * WG_WARP_LANES);
}

static char *
format_occupancy (const WgRun *run)
{
  const WgOccupancy *occupancy = &run->report->occupancy;
  if (occupancy->warps_per_sm == 0)
    return NULL;

  double percent = 100.0 * occupancy->warps_per_sm / occupancy->max_warps_per_sm;
  if (occupancy->warps_per_sm == occupancy->max_warps_per_sm)
    return g_strdup_printf (_ ("%.0f %%"), percent);

  switch (occupancy->limit) {
  case WG_LIMIT_BLOCKS:
    return g_strdup_printf (_ ("%.0f %%, by block count"), percent);
  case WG_LIMIT_REGISTERS:
    return g_strdup_printf (_ ("%.0f %%, by registers"), percent);
  case WG_LIMIT_SHARED_MEMORY:
    return g_strdup_printf (_ ("%.0f %%, by shared memory"), percent);
  case WG_LIMIT_BARRIERS:
    return g_strdup_printf (_ ("%.0f %%, by barriers"), percent);
  default:
    return g_strdup_printf (_ ("%.0f %%, by block size"), percent);
  }
}

static char *
format_registers (const WgRun *run)
{
  return format_count (run->launch->kernel->registers);
}

static char *
format_shared (const WgRun *run)
{
  uint64_t bytes = run->launch->kernel->static_shared_bytes + run->launch->dynamic_shared_bytes;
  g_autofree char *count = format_count (bytes);
  return bytes == 0 ? g_strdup (_ ("none")) : g_strdup_printf (_ ("%s B a block"), count);
}

static uint64_t
count_reads (const WgRun *run, WgSpace space)
{
  uint64_t reads = 0;
  for (uint32_t i = 0; i < run->report->arrays->len; i++)
    if (run->launch->arrays[i].array.space == space)
      reads += g_array_index (run->report->arrays, WgArrayCounters, i).reads;
  return reads;
}

static char *
format_global_reads (const WgRun *run)
{
  return format_counter (run, count_reads (run, WG_SPACE_GLOBAL));
}

static char *
format_shared_reads (const WgRun *run)
{
  uint64_t reads = count_reads (run, WG_SPACE_SHARED);
  return reads == 0 ? NULL : format_counter (run, reads);
}

static char *
format_sectors (const WgRun *run)
{
  const WgCounters *counters = &run->report->counters;
  return format_counter (run, counters->global_load_sectors + counters->global_store_sectors);
}

static char *
format_fewest_sectors (const WgRun *run)
{
  const WgCounters *counters = &run->report->counters;
  return format_counter (run, counters->global_load_fewest_sectors + counters->global_store_fewest_sectors);
}

static char *
format_excess_passes (const WgRun *run)
{
  const WgCounters *counters = &run->report->counters;
  return counters->shared_wavefronts == 0 ? NULL : format_counter (run, counters->shared_excess_wavefronts);
}

static char *
format_active_lanes (const WgRun *run)
{
  const WgCounters *counters = &run->report->counters;
  if (!run->report->complete || counters->warp_instructions == 0)
    return NULL;
  return g_strdup_printf (_ ("%.1f of 32"),
                          (double) counters->active_lanes / (double) counters->warp_instructions);
}

static char *
format_time (const WgRun *run)
{
  return run->report->timing == NULL ? NULL : wg_measure_format_ms (run->report->timing->median_ms);
}

/* A measured time takes its place. */
static char *
format_estimate (const WgRun *run)
{
  const WgEstimate *estimate = wg_why_get_estimate (run->report);
  if (estimate == NULL || run->report->timing != NULL)
    return NULL;

  g_autofree char *time = wg_estimate_format_ms (estimate->ms);
  return g_strconcat ("≈ ", time, NULL);
}

static char *
format_rate (const WgRun *run)
{
  return run->report->timing == NULL ? NULL : wg_measure_format_rate (run->report);
}

static char *
format_result (const WgRun *run)
{
  if (run->report->reference == WG_REFERENCE_NOT_CHECKED)
    return NULL;
  gboolean matches = run->report->reference == WG_REFERENCE_MATCHES;
  return g_strdup (matches ? _ ("matches the reference") : _ ("differs from the reference"));
}

#define THREADS (1 << WG_SUMMARY_THREADS)
#define SHARED (1 << WG_SUMMARY_SHARED_MEMORY)
#define WASTE (1 << WG_SUMMARY_WASTE)
#define TIMING (1 << WG_SUMMARY_TIMING)
#define EVERY_PAGE UINT32_MAX

typedef struct {
  uint32_t kinds; /* a bit for each WgSummaryKind that has the row */
  char *(*format) (const WgRun *run);
  const char *name;
  const char *explanation;
} SummaryRow;

static const SummaryRow rows[] = {
  { EVERY_PAGE, format_threads, N_ ("Threads"), N_ ("The grid’s blocks, times the threads in each.") },
  { THREADS, format_idle, N_ ("With nothing to do"),
    N_ ("Threads that touched neither global nor shared memory.") },
  { THREADS, format_warps, N_ ("Warps a block"),
    N_ ("A block runs as warps of 32 threads. Lanes that are left over in its last warp do nothing.") },
  { THREADS | TIMING, format_occupancy, N_ ("Occupancy"),
    N_ ("How many warps a multiprocessor (SM) holds at once, as a share of the most that it can, and what limits them.") },
  { TIMING, format_registers, N_ ("Registers a thread"), N_ ("As counted by the compiler.") },
  { SHARED, format_shared, N_ ("Shared memory"),
    N_ ("Fast memory that the threads of one block have in common.") },
  { SHARED, format_global_reads, N_ ("Global elements read"), N_ ("By all threads, counting every read.") },
  { SHARED, format_shared_reads, N_ ("Shared elements read"), N_ ("By all threads, counting every read.") },
  { WASTE, format_sectors, N_ ("Sectors moved"),
    N_ ("Global memory is read and written in sectors of 32 bytes, however few of those bytes are wanted.") },
  { WASTE, format_fewest_sectors, N_ ("Fewest possible"),
    N_ ("The sectors that would hold the same bytes.") },
  { WASTE, format_excess_passes, N_ ("Extra bank passes"),
    N_ ("Shared memory has 32 banks. Lanes that want different words of one bank take turns.") },
  { WASTE, format_active_lanes, N_ ("Active lanes"),
    N_ ("The mean over all the instructions that warps ran.") },
  { EVERY_PAGE, format_time, N_ ("Kernel time"), N_ ("The median, measured on this GPU with CUDA events.") },
  { EVERY_PAGE, format_estimate, N_ ("Estimated time"),
    N_ ("Worked out for the simulated device, not measured. The Timing page says what limits it.") },
  { TIMING, format_rate, N_ ("Rate"), N_ ("From the work that the kernel’s header declares.") },
  { SHARED | TIMING, format_result, N_ ("Result"),
    N_ ("Compared with the reference that the kernel’s header names.") },
};

static void
add_row (WgSummaryPanel *self, const SummaryRow *row)
{
  GtkWidget *name =
      g_object_new (GTK_TYPE_LABEL, "label", _ (row->name), "xalign", 0.0, "yalign", 0.0, "wrap", TRUE, NULL);
  gtk_widget_add_css_class (name, "dim-label");
  wg_terms_underline (GTK_LABEL (name));

  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", 8, "tooltip-text", _ (row->explanation), NULL);
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "hexpand", TRUE, "wrap", TRUE, "wrap-mode",
                                PANGO_WRAP_WORD_CHAR, "justify", GTK_JUSTIFY_RIGHT, NULL));
  gtk_box_append (self->rows, box);
}

static void
wg_summary_panel_run_shown (WgPanel *panel, WgPlayback *playback)
{
  WgSummaryPanel *self = WG_SUMMARY_PANEL (panel);
  const WgRun *run = wg_run_controller_get_run (wg_panel_get_runs (panel));

  self->page = wg_playback_get_page (playback);
  WgSummaryKind kind = self->page == WG_PAGE_TIMING ? WG_SUMMARY_TIMING : wg_views_find (self->page)->summary;
  GtkWidget *box = gtk_widget_get_first_child (GTK_WIDGET (self->rows));
  for (size_t i = 0; i < G_N_ELEMENTS (rows); i++, box = gtk_widget_get_next_sibling (box)) {
    g_autofree char *value = run != NULL && (rows[i].kinds & 1U << kind) != 0 ? rows[i].format (run) : NULL;
    gtk_widget_set_visible (box, value != NULL);
    wg_widget_update_label (GTK_LABEL (gtk_widget_get_last_child (box)), value);
  }
}

static void
wg_summary_panel_playback_changed (WgPanel *panel, WgPlayback *playback)
{
  if (WG_SUMMARY_PANEL (panel)->page != wg_playback_get_page (playback))
    wg_summary_panel_run_shown (panel, playback);
}

/* Figures that are about to be replaced fade; those that will not be, go. */
static void
wg_summary_panel_runs_changed (WgPanel *panel, WgRunController *runs)
{
  const WgRunStatus *status = wg_run_controller_get_status (runs);
  gboolean has_run = wg_run_controller_get_run (runs) != NULL;
  gtk_widget_set_visible (GTK_WIDGET (panel), has_run && (!status->outdated || status->busy));
  wg_widget_follow_staleness (GTK_WIDGET (WG_SUMMARY_PANEL (panel)->rows), status);
}

static void
wg_summary_panel_class_init (WgSummaryPanelClass *class)
{
  WG_PANEL_CLASS (class)->run_shown = wg_summary_panel_run_shown;
  WG_PANEL_CLASS (class)->playback_changed = wg_summary_panel_playback_changed;
  WG_PANEL_CLASS (class)->runs_changed = wg_summary_panel_runs_changed;

  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (class),
                                               "/org/warpglass/ui/summary-panel.ui");
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), WgSummaryPanel, rows);
}

static void
wg_summary_panel_init (WgSummaryPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (size_t i = 0; i < G_N_ELEMENTS (rows); i++)
    add_row (self, &rows[i]);
}
