/* A launch's PTX, decoded once into what the simulator runs. */
#pragma once

#include "gpu/engine/checks/access.h"
#include "gpu/engine/sim/alu/alu.h"
#include "gpu/engine/sim/memory/layout.h"

#define WG_NO_SLOT UINT32_MAX
#define WG_NO_SEGMENT UINT32_MAX
#define WG_MAX_FAMILIES 8
#define WG_TERM_OPS 3

/* How a slot holds its 32 lanes; see alu.h. */
typedef enum {
  WG_WIDTH_PREDICATE,
  WG_WIDTH_32,
  WG_WIDTH_64,
  WG_N_WIDTHS,
} WgWidth;

/* After each kind, its operands: the results, then the sources. */
typedef enum {
  WG_OP_COMPUTE,
  WG_OP_LOAD,          /* parts; address */
  WG_OP_STORE,         /* ; address, parts */
  WG_OP_ATOMIC,        /* old value; address, operand, second operand of cas */
  WG_OP_FRAME_ADDRESS, /* address; */
  WG_OP_ACTIVE_MASK,   /* lanes; */
  WG_OP_CLOCK,         /* ticks; */
  WG_OP_TEXTURE,       /* values; handle, layer if it has one, coordinates, values to store */
  WG_OP_BULK_COPY,     /* ; destination, source, the source's offset, bytes */
  /* These are only for the checks. */
  WG_OP_DIVISOR, /* ; what the next op divides by */
  WG_OP_FENCE,
  WG_OP_COMMIT, /* closes a group of asynchronous copies */
  WG_OP_WAIT,   /* for all but the latest @offset groups; or with a negative one, for every copy */
  /* The rest end a segment. */
  WG_OP_JUMP,
  WG_OP_JUMP_TABLE, /* ; index */
  WG_OP_CALL,       /* ; the function's address */
  WG_OP_RETURN,
  WG_OP_EXIT,
  WG_OP_TRAP,
  WG_OP_BARRIER,  /* reduction; barrier, thread count or 0, predicate */
  WG_OP_EXCHANGE, /* value, predicate; members, value, source lane, clamp */
} WgOpKind;

typedef enum {
  WG_BARRIER_SYNC,
  WG_BARRIER_ARRIVE,
  WG_BARRIER_COUNT,
  WG_BARRIER_ALL,
  WG_BARRIER_ANY,
} WgBarrier;

/* What the lanes of a warp do together. */
typedef enum {
  WG_EXCHANGE_SYNC,
  WG_EXCHANGE_SHUFFLE_UP,
  WG_EXCHANGE_SHUFFLE_DOWN,
  WG_EXCHANGE_SHUFFLE_BUTTERFLY,
  WG_EXCHANGE_SHUFFLE_INDEX,
  WG_EXCHANGE_VOTE_ALL,
  WG_EXCHANGE_VOTE_ANY,
  WG_EXCHANGE_VOTE_UNIFORM,
  WG_EXCHANGE_BALLOT,
  WG_EXCHANGE_MATCH_ANY,
  WG_EXCHANGE_MATCH_ALL,
  WG_EXCHANGE_ADD,
  WG_EXCHANGE_MINIMUM,
  WG_EXCHANGE_MAXIMUM,
  WG_EXCHANGE_AND,
  WG_EXCHANGE_OR,
  WG_EXCHANGE_XOR,
} WgExchangeKind;

typedef enum {
  WG_TEXTURE_SAMPLE,
  WG_TEXTURE_GATHER,
  WG_TEXTURE_LOAD, /* these two are for a surface */
  WG_TEXTURE_STORE,
} WgTextureAction;

/* What an access outside a surface does. */
typedef enum {
  WG_OUTSIDE_CLAMPS,
  WG_OUTSIDE_IS_ZERO,
  WG_OUTSIDE_TRAPS,
} WgSurfaceOutside;

/* The modes of a WG_OP_TEXTURE. */
typedef union {
  uint32_t bits;
  struct {
    uint32_t action : 2;
    uint32_t n_axes : 2;
    uint32_t is_layered : 1;
    uint32_t has_whole_coordinates : 1;
    uint32_t channel : 2; /* that is gathered */
    uint32_t outside : 2;
  };
} WgTextureModes;

/* Among the spaces that an op must not reach, this stands for the heap. It only keeps such an access off the
 * quick path, so that each lane is held to its own block. */
#define WG_HEAP_BIT (1U << 7)

/* When an op may write all 32 lanes of its results, whichever are active. */
typedef enum {
  WG_OVERWRITE_NEVER,
  WG_OVERWRITE_IF_CONVERGED, /* every lane that has not exited is active */
  WG_OVERWRITE_ALWAYS,       /* the results are used up within the segment */
} WgOverwrite;

/* What a trace needs to know of a computation. */
typedef enum {
  WG_FLOW_COMPUTES,
  WG_FLOW_COPIES,
  WG_FLOW_SELECTS,
} WgDataFlow;

/* Which bits of its results an op makes undefined, if some of its sources' are. */
typedef enum {
  WG_SPREAD_ALL,
  WG_SPREAD_UPWARDS, /* as a carry does */
  WG_SPREAD_BY_BIT,  /* each bit of a result is one bit of a source, or a constant */
  WG_SPREAD_ACROSS,  /* these two are as the first and the last, but from other lanes too */
  WG_SPREAD_ACROSS_BY_BIT,
} WgSpread;

/* An op that adds an index to a pointer into a row or a member array. */
typedef struct {
  const char *name;
  const WgInnerAxis *axis;
  uint32_t operand; /* the index, in bytes */
  int64_t addend;   /* what constants add to that */
} WgIndexBound;

/* A local variable whose pointers have its number in their upper bits, so that an overrun is known for one.
 */
typedef struct {
  const WgVariable *variable;
  uint32_t routine;
  uint32_t offset; /* in the frame */
} WgLocal;

#define WG_LOCAL_TAG_SHIFT 32
#define WG_MAX_LOCALS 120

/* A variable in a function's frame. */
typedef struct {
  uint32_t offset;
  uint32_t bytes;
} WgFramePart;

typedef struct {
  WgAluFunction compute;
  WgAluCall call; /* every kind has its operands' slots here */
  uint8_t kind;   /* a WgOpKind */
  uint8_t overwrite;
  uint8_t n_results;
  uint8_t n_operands;
  uint8_t widths[WG_ALU_MAX_OPERANDS];
  uint8_t variant; /* a WgAccessKind, WgBarrier or WgExchangeKind */
  /* Plain loads of one line through one pointer are a family, whose head lists the members. It is numbered
   * from 1 among those that overlap it in the segment. */
  uint8_t family;
  uint8_t n_terms;  /* of a sum of products that begins here, each a member of two families and an fma */
  uint8_t uses_up;  /* a bit for each operand whose value is not needed afterwards */
  uint8_t can_wait; /* an atomic whose result nothing uses */
  const WgRepeats *repeats;
  uint32_t guard;   /* a predicate's slot, or WG_NO_SLOT */
  uint32_t inverse; /* all ones if the guard is negated */
  WgLineIndex line;

  uint32_t parts; /* of a vector access */
  uint32_t part_bytes;
  gboolean is_signed;
  gboolean is_poll; /* a volatile load, which may be waiting for another thread */
  WgTraits traits;
  uint8_t banned_spaces; /* a bit for each WgSpace that it must not reach */
  uint8_t spread;        /* a WgSpread */
  uint8_t is_async;      /* the store of an asynchronous copy */
  uint8_t adds_floats;   /* an atomic */
  uint64_t offset;       /* added to an address; for a 32-bit one it includes the window */
  WgAtomicFunction combine;
  /* Accesses at fixed offsets from one register, as an unrolled loop makes them, have one lane pattern. */
  uint32_t pattern_index;
  gboolean repeats_pattern; /* an earlier op of the segment has just found it */

  const uint32_t *targets; /* segments */
  uint32_t n_targets;
  const WgFramePart *arguments; /* a call's, and then what it returns */
  uint32_t n_arguments;
  uint32_t n_returns;

  const WgIndexBound *bound; /* or NULL */
  WgDataFlow flow;
  WgPtxType type; /* of the first result */
  const WgPtxInstruction *instruction;
} WgOp;

/* Ops that a set of lanes runs through without a break. Parted lanes run the lowest segment first. */
typedef struct {
  const WgOp *ops;
  uint32_t n_ops; /* without the last */
  const WgOp *last;
  uint32_t next; /* for the lanes that the last op does not take elsewhere */
  uint32_t join; /* of a barrier: lanes that get there while others wait at it have gone around it */
  gboolean is_join;
  const WgPtxInstruction *for_whole_warp; /* one that all 32 lanes must run together, or NULL */
  const WgPtxInstruction *instructions;
  uint32_t n_instructions;
} WgSegment;

typedef struct {
  uint32_t slot;
  WgWidth width;
} WgSlot;

typedef enum {
  WG_ROUTINE_UNUSED,
  WG_ROUTINE_CODE,
  WG_ROUTINE_PRINTF,
  WG_ROUTINE_ASSERT,
  /* The rest are the device runtime's. */
  WG_ROUTINE_MALLOC,
  WG_ROUTINE_CUDA_MALLOC,
  WG_ROUTINE_FREE,
  WG_ROUTINE_BEGIN_LAUNCH,
  WG_ROUTINE_SEND_LAUNCH,
  WG_ROUTINE_CREATE, /* a stream or an event */
  WG_ROUTINE_SUCCEED,
} WgRoutineKind;

typedef struct {
  WgRoutineKind kind;
  uint32_t first_segment;
  uint32_t frame_bytes;
  uint32_t real_frame_bytes;     /* in the machine code; 0 unless the kernel may recurse */
  const WgFramePart *parameters; /* and then what it returns */
  uint32_t n_parameters;
  uint32_t n_returns;
  GArray *registers; /* of WgSlot: what a recursive call must save */
} WgRoutine;

typedef enum {
  WG_INPUT_CONSTANT,
  WG_INPUT_THREAD_X,
  WG_INPUT_THREAD_Y,
  WG_INPUT_THREAD_Z,
  WG_INPUT_BLOCK_X,
  WG_INPUT_BLOCK_Y,
  WG_INPUT_BLOCK_Z,
  WG_INPUT_LANE,
  WG_INPUT_WARP,
  WG_INPUT_LANES_EQUAL,
  WG_INPUT_LANES_BELOW,
  WG_INPUT_LANES_UP_TO,
  WG_INPUT_LANES_ABOVE,
  WG_INPUT_LANES_FROM,
} WgInputKind;

/* A slot that ops only read. */
typedef struct {
  WgInputKind kind;
  WgSlot slot;
  uint64_t bits;
} WgInput;

/* Immutable, so the workers share it. */
typedef struct {
  const WgLayout *layout;
  GArray *ops;         /* of WgOp */
  GArray *segments;    /* of WgSegment */
  GArray *inputs;      /* of WgInput */
  WgRoutine *routines; /* for each of the module's functions */
  uint32_t n_routines;
  const WgRoutine *entry;

  uint32_t register_bytes;       /* of one warp */
  uint32_t lasting_bytes;        /* at their start: those that outlive a segment */
  uint32_t scratch;              /* the first of WG_ALU_MAX_OPERANDS 64-bit slots */
  uint32_t n_lines;              /* more than any op's line */
  GArray *locals;                /* of WgLocal */
  gboolean has_fences;           /* or accesses that acquire or release */
  gboolean has_partial_barriers; /* __syncwarp, or a barrier for a number of threads */
  gboolean has_voting_barriers;  /* as __syncthreads_count is */
  gboolean has_async_copies;
  gboolean has_atomics;
  GPtrArray *storage;
} WgCode;

/* What stands in for a function that has no body; WG_ROUTINE_UNUSED if nothing does. */
WgRoutineKind wg_routine_find_builtin (const char *name);

/* Fails with WG_ERROR_UNSUPPORTED, naming the instruction and its line. @layout must outlive the code. */
WgCode *wg_code_new (const WgLayout *layout, GError **error);
void wg_code_free (WgCode *self);

static inline uint32_t
wg_width_bytes (WgWidth width)
{
  /* A predicate needs only four, but every slot starts on a cache line. */
  return (uint32_t) WG_CACHE_LINE_BYTES << width;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgCode, wg_code_free)
