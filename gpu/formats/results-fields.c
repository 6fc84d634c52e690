/* Which member of the JSON holds which field. Names here are a promise: add, but never change. */
#include "gpu/formats/results-fields.h"

#define PLAIN(type, field, kind_)                                                                            \
  {                                                                                                          \
    .name = #field, .kind = WG_MEMBER_##kind_, .offset = offsetof (type, field)                              \
  }
#define NAMED(name_, type, field, kind_, members_)                                                           \
  {                                                                                                          \
    .name = (name_), .kind = WG_MEMBER_##kind_, .offset = offsetof (type, field), .members = (members_)      \
  }
#define CHOICE(type, field, choices_)                                                                        \
  {                                                                                                          \
    .name = #field, .kind = WG_MEMBER_CHOICE, .offset = offsetof (type, field), .choices = (choices_)        \
  }

static const char *const limit_names[] = {
  [WG_LIMIT_WARPS] = "warps",         [WG_LIMIT_BLOCKS] = "blocks",
  [WG_LIMIT_REGISTERS] = "registers", [WG_LIMIT_SHARED_MEMORY] = "shared-memory",
  [WG_LIMIT_BARRIERS] = "barriers",   NULL,
};

static const char *const verdict_names[] = {
  [WG_REFERENCE_NOT_CHECKED] = "not-checked",
  [WG_REFERENCE_MATCHES] = "matches",
  [WG_REFERENCE_DIFFERS] = "differs",
  NULL,
};

static const WgMember counter_members[] = {
  PLAIN (WgCounters, global_load_requests, U64),
  PLAIN (WgCounters, global_load_sectors, U64),
  PLAIN (WgCounters, global_load_fewest_sectors, U64),
  PLAIN (WgCounters, global_load_bytes, U64),
  PLAIN (WgCounters, global_store_requests, U64),
  PLAIN (WgCounters, global_store_sectors, U64),
  PLAIN (WgCounters, global_store_fewest_sectors, U64),
  PLAIN (WgCounters, global_store_bytes, U64),
  PLAIN (WgCounters, atomic_requests, U64),
  PLAIN (WgCounters, shared_load_requests, U64),
  PLAIN (WgCounters, shared_store_requests, U64),
  PLAIN (WgCounters, shared_wavefronts, U64),
  PLAIN (WgCounters, shared_excess_wavefronts, U64),
  PLAIN (WgCounters, warp_instructions, U64),
  PLAIN (WgCounters, active_lanes, U64),
  { NULL },
};

const WgMember wg_location_members[] = {
  PLAIN (WgLocation, file, NAME),
  PLAIN (WgLocation, line, U32),
  { NULL },
};

static const WgMember line_members[] = {
  NAMED ("file", WgLineCounters, location.file, NAME, NULL),
  NAMED ("line", WgLineCounters, location.line, U32, NULL),
  NAMED ("counters", WgLineCounters, counters, SPARSE_OBJECT, counter_members),
  { NULL },
};

static const WgMember array_members[] = {
  PLAIN (WgArrayCounters, name, TEXT),
  PLAIN (WgArrayCounters, elements, U64),
  PLAIN (WgArrayCounters, reads, U64),
  PLAIN (WgArrayCounters, writes, U64),
  { NULL },
};

static const WgMember occupancy_members[] = {
  PLAIN (WgOccupancy, warps_per_sm, U32),
  PLAIN (WgOccupancy, max_warps_per_sm, U32),
  PLAIN (WgOccupancy, blocks_per_sm, U32),
  PLAIN (WgOccupancy, registers, U32),
  PLAIN (WgOccupancy, shared_bytes, U64),
  CHOICE (WgOccupancy, limit, limit_names),
  { NULL },
};

static const WgMember moment_members[] = {
  PLAIN (WgMoment, block, U64),
  PLAIN (WgMoment, thread, INDEX),
  PLAIN (WgMoment, phase, U32),
  NAMED ("file", WgMoment, location.file, NAME, NULL),
  NAMED ("line", WgMoment, location.line, U32, NULL),
  { NULL },
};

const WgMember wg_finding_members[] = {
  PLAIN (WgFinding, count, U64),
  PLAIN (WgFinding, message, TEXT),
  PLAIN (WgFinding, array, INDEX),
  PLAIN (WgFinding, offset, I64),
  NAMED ("moment", WgFinding, moment, OBJECT, moment_members),
  NAMED ("other", WgFinding, other, OBJECT, moment_members),
  { NULL },
};

static const WgMember span_members[] = {
  PLAIN (WgSpan, start_ms, REAL),
  PLAIN (WgSpan, end_ms, REAL),
  { NULL },
};

static const WgMember step_members[] = {
  { "allocate", WG_MEMBER_OBJECT, WG_STEP_ALLOCATE * sizeof (WgSpan), span_members },
  { "upload", WG_MEMBER_OBJECT, WG_STEP_UPLOAD * sizeof (WgSpan), span_members },
  { "launch", WG_MEMBER_OBJECT, WG_STEP_LAUNCH * sizeof (WgSpan), span_members },
  { "download", WG_MEMBER_OBJECT, WG_STEP_DOWNLOAD * sizeof (WgSpan), span_members },
  { NULL },
};

static const WgMember round_trip_members[] = {
  PLAIN (WgRoundTrip, measured, FLAG),
  NAMED ("host", WgRoundTrip, host, OBJECT, step_members),
  NAMED ("gpu", WgRoundTrip, gpu, OBJECT, step_members),
  { NULL },
};

const WgMember wg_timing_members[] = {
  PLAIN (WgTiming, median_ms, REAL),
  PLAIN (WgTiming, low_ms, REAL),
  PLAIN (WgTiming, high_ms, REAL),
  PLAIN (WgTiming, samples_ms, SAMPLES),
  PLAIN (WgTiming, warm_cache, FLAG),
  PLAIN (WgTiming, settled, FLAG),
  PLAIN (WgTiming, launch_bound, FLAG),
  PLAIN (WgTiming, fits_in_l2, FLAG),
  PLAIN (WgTiming, near_watchdog, FLAG),
  PLAIN (WgTiming, empty_kernel_ms, REAL),
  PLAIN (WgTiming, cuda_version, TEXT),
  PLAIN (WgTiming, peak_bytes_per_s, REAL),
  PLAIN (WgTiming, peak_flops_per_s, REAL),
  NAMED ("pageable", WgTiming, pageable, OBJECT, round_trip_members),
  NAMED ("pinned", WgTiming, pinned, OBJECT, round_trip_members),
  { NULL },
};

#define BUSY(name, part)                                                                                     \
  {                                                                                                          \
    (name), WG_MEMBER_REAL, (part) * sizeof (double)                                                         \
  }

static const WgMember busy_members[] = {
  BUSY ("launch", WG_PART_LAUNCH),
  BUSY ("block-launch", WG_PART_BLOCK_LAUNCH),
  BUSY ("latency", WG_PART_LATENCY),
  BUSY ("instructions", WG_PART_INSTRUCTIONS),
  BUSY ("special-functions", WG_PART_SPECIAL_FUNCTIONS),
  BUSY ("doubles", WG_PART_DOUBLES),
  BUSY ("tensor-cores", WG_PART_TENSOR_CORES),
  BUSY ("shared-memory", WG_PART_SHARED_MEMORY),
  BUSY ("local-memory", WG_PART_LOCAL_MEMORY),
  BUSY ("atomics", WG_PART_ATOMICS),
  BUSY ("l1", WG_PART_L1),
  BUSY ("l2", WG_PART_L2),
  BUSY ("device-memory", WG_PART_DEVICE_MEMORY),
  { NULL },
};

static const WgMember level_members[] = {
  PLAIN (WgLevels, threads, REAL),
  PLAIN (WgLevels, l1, REAL),
  PLAIN (WgLevels, l2, REAL),
  PLAIN (WgLevels, device_memory, REAL),
  PLAIN (WgLevels, shared_memory, REAL),
  { NULL },
};

static const WgMember line_cost_members[] = {
  NAMED ("file", WgLineCost, location.file, NAME, NULL),
  NAMED ("line", WgLineCost, location.line, U32, NULL),
  PLAIN (WgLineCost, share, REAL),
  CHOICE (WgLineCost, part, wg_part_names),
  PLAIN (WgLineCost, note, TEXT),
  { NULL },
};

static const WgMember tried_launch_members[] = {
  NAMED ("can_try", WgRemedy, has_launch, FLAG, NULL),
  PLAIN (WgRemedy, grid, DIM3),
  PLAIN (WgRemedy, block, DIM3),
  { NULL },
};

static const WgMember remedy_members[] = {
  CHOICE (WgRemedy, kind, wg_remedy_kind_names),
  NAMED ("file", WgRemedy, location.file, NAME, NULL),
  NAMED ("line", WgRemedy, location.line, U32, NULL),
  PLAIN (WgRemedy, message, TEXT),
  PLAIN (WgRemedy, gain, REAL),
  { "launch", WG_MEMBER_OBJECT, 0, tried_launch_members },
  { NULL },
};

const WgMember wg_estimate_members[] = {
  PLAIN (WgEstimate, device, TEXT),
  PLAIN (WgEstimate, calibrated, FLAG),
  PLAIN (WgEstimate, ms, REAL),
  PLAIN (WgEstimate, low_ms, REAL),
  PLAIN (WgEstimate, high_ms, REAL),
  CHOICE (WgEstimate, limit, wg_part_names),
  NAMED ("busy_ms", WgEstimate, busy_ms, SPARSE_OBJECT, busy_members),
  NAMED ("bytes", WgEstimate, bytes, OBJECT, level_members),
  NAMED ("peak_bytes_per_s", WgEstimate, peak_bytes_per_s, SPARSE_OBJECT, level_members),
  PLAIN (WgEstimate, flops, REAL),
  PLAIN (WgEstimate, peak_flops_per_s, REAL),
  PLAIN (WgEstimate, active_lanes, REAL),
  PLAIN (WgEstimate, blocks_sampled, U64),
  PLAIN (WgEstimate, busy_sms, U32),
  PLAIN (WgEstimate, sms, U32),
  PLAIN (WgEstimate, warps_per_sm, U32),
  PLAIN (WgEstimate, waves, REAL),
  NAMED ("lines", WgEstimate, lines, LIST, line_cost_members),
  NAMED ("remedies", WgEstimate, remedies, LIST, remedy_members),
  { NULL },
};

const WgMember wg_report_members[] = {
  PLAIN (WgReport, kernel, TEXT),
  PLAIN (WgReport, name, TEXT),
  PLAIN (WgReport, title, TEXT),
  PLAIN (WgReport, label, TEXT),
  PLAIN (WgReport, sweep_title, TEXT),
  PLAIN (WgReport, date, TEXT),
  NAMED ("file", WgReport, file_name, TEXT, NULL),
  PLAIN (WgReport, source_sha256, TEXT),
  PLAIN (WgReport, constants, CONSTANTS),
  PLAIN (WgReport, options, OPTIONS),
  PLAIN (WgReport, grid, DIM3),
  PLAIN (WgReport, block, DIM3),
  PLAIN (WgReport, work_flops, REAL),
  PLAIN (WgReport, work_bytes, REAL),
  NAMED ("baseline", WgReport, is_baseline, MARK, NULL),
  PLAIN (WgReport, failure, TEXT),
  PLAIN (WgReport, blocks_run, U64),
  PLAIN (WgReport, blocks_checked, U64),
  PLAIN (WgReport, complete, FLAG),
  PLAIN (WgReport, unchecked_reason, TEXT),
  CHOICE (WgReport, reference, verdict_names),
  PLAIN (WgReport, reference_note, TEXT),
  PLAIN (WgReport, findings, FINDINGS),
  PLAIN (WgReport, output, OUTPUT),
  PLAIN (WgReport, output_cut, MARK),
  NAMED ("counters", WgReport, counters, OBJECT, counter_members),
  NAMED ("lines", WgReport, lines, LIST, line_members),
  NAMED ("arrays", WgReport, arrays, LIST, array_members),
  PLAIN (WgReport, idle_threads, U64),
  NAMED ("occupancy", WgReport, occupancy, OBJECT, occupancy_members),
  PLAIN (WgReport, timing, TIMING),
  PLAIN (WgReport, estimate, ESTIMATE),
  PLAIN (WgReport, why_no_estimate, TEXT),
  { NULL },
};
