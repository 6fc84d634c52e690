/* The ways in which threads fail to go on, or to go on together. */
#pragma once

#include "gpu/engine/checks/finding-log.h"

typedef enum {
  WG_HALT_REPEATS, /* the block came back to a state that it had been in */
  WG_HALT_SPINS,   /* so too, while it polls memory */
  WG_HALT_NO_ROOM, /* so too, while blocks that might help cannot start */
  WG_HALT_TIME_LIMIT,
  WG_HALT_AT_BARRIER,  /* a deadlock */
  WG_HALT_AT_EXCHANGE, /* a deadlock at a shuffle, a vote or a __syncwarp */
  WG_HALT_STACK,
  WG_HALT_BAD_JUMP,
} WgHalt;

void wg_halts_report_unfinished (WgFindingLog *log, WgHalt halt, uint32_t thread, WgLineIndex line);

/* The first block that cannot finish ends the run, so those that other workers ran into after it do not
 * count. */
void wg_halts_keep_first (WgFindingLog *log);
/* The time limit came between two blocks. Does nothing if @report already has such a finding. */
void wg_halts_report_out_of_time (WgReport *report, const WgLaunch *launch);

/* The @other thread waits at another barrier; or, if its moment is nowhere, has gone on around this one. */
void wg_halts_report_barrier (WgFindingLog *log, WgMoment waiting, WgMoment other);

/* The @other thread has reached the kernel's end without this barrier, and without a return. */
void wg_halts_report_skipped_barrier (WgFindingLog *log, WgMoment waiting, uint32_t other);
/* @other is a lane that its mask names but that gives another, or else the thread's own. */
void wg_halts_report_mask (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint32_t mask,
                           uint32_t other);
void wg_halts_report_division (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint64_t count);
void wg_halts_report_stack (WgFindingLog *log, uint32_t thread, WgLineIndex line, uint32_t depth,
                            uint64_t limit_bytes);
/* @condition is NULL for a trap. */
void wg_halts_report_assertion (WgFindingLog *log, uint32_t warp, uint32_t lanes, WgLineIndex line,
                                const char *condition);
void wg_halts_report_partial_warp (WgFindingLog *log, uint32_t warp, uint32_t lanes, WgLineIndex line);
