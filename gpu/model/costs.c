/* The keys of the costs in a profile. */
#include "gpu/model/costs.h"

const char *
wg_cost_get_key (WgCost cost)
{
  static const char *const keys[WG_N_COSTS] = {
    [WG_COST_LAUNCH] = "Launch",
    [WG_COST_STARTUP] = "Startup",
    [WG_COST_RAMP] = "Ramp",
    [WG_COST_BLOCK_START] = "BlockStart",
    [WG_COST_BLOCK_LATENCY] = "BlockLatency",
    [WG_COST_WARP_START] = "WarpStart",
    [WG_COST_ISSUE] = "Issue",
    [WG_COST_FLOAT] = "Float",
    [WG_COST_MULTIPLY] = "Multiply",
    [WG_COST_INTEGER] = "Integer",
    [WG_COST_SPECIAL] = "Special",
    [WG_COST_DOUBLE] = "Double",
    [WG_COST_BARRIER] = "Barrier",
    [WG_COST_CONSTANT] = "Constant",
    [WG_COST_PASS] = "Pass",
    [WG_COST_SHARED_RETRY] = "SharedRetry",
    [WG_COST_FETCH] = "Fetch",
    [WG_COST_SEND] = "Send",
    [WG_COST_L2_SECTOR] = "L2Sector",
    [WG_COST_L2_LINE] = "L2Line",
    [WG_COST_L2_WRITE] = "L2Write",
    [WG_COST_L2_ATOMIC] = "L2Atomic",
    [WG_COST_HOT_ATOMIC] = "HotAtomic",
    [WG_COST_HOT_FLOAT] = "HotFloat",
    [WG_COST_MEMORY_PIECE] = "MemoryPiece",
    [WG_COST_MEMORY_CHUNK] = "MemoryChunk",
    [WG_COST_MEMORY_TURN] = "MemoryTurn",
    [WG_COST_ARITHMETIC_LATENCY] = "ArithmeticLatency",
    [WG_COST_DOUBLE_LATENCY] = "DoubleLatency",
    [WG_COST_SPECIAL_LATENCY] = "SpecialLatency",
    [WG_COST_BRANCH_LATENCY] = "BranchLatency",
    [WG_COST_BARRIER_LATENCY] = "BarrierLatency",
    [WG_COST_SHARED_LATENCY] = "SharedLatency",
    [WG_COST_L1_LATENCY] = "L1Latency",
    [WG_COST_L2_LATENCY] = "L2Latency",
    [WG_COST_MEMORY_LATENCY] = "MemoryLatency",
    [WG_COST_MEMORY_SPREAD] = "MemorySpread",
    [WG_COST_STORE_LATENCY] = "StoreLatency",
    [WG_COST_L1_HOLDS] = "L1Holds",
    [WG_COST_L2_HOLDS] = "L2Holds",
    [WG_COST_L2_KEEPS_WRITES] = "L2KeepsWrites",
  };
  return keys[cost];
}
