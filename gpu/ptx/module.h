/* Parsed PTX. The parser knows the grammar but no instruction, so it also reads what the simulator refuses.
 */
#pragma once

#include "gpu/model/array.h"
#include "gpu/model/source-file.h"

/* An index into a module's lines. The engines keep their tables by it. 0 stands for code with no line of the
 * user's. */
typedef uint32_t WgLineIndex;

typedef enum {
  WG_PTX_NO_TYPE,
  WG_PTX_PRED,
  WG_PTX_B8,
  WG_PTX_B16,
  WG_PTX_B32,
  WG_PTX_B64,
  WG_PTX_B128,
  WG_PTX_U8,
  WG_PTX_U16,
  WG_PTX_U32,
  WG_PTX_U64,
  WG_PTX_S8,
  WG_PTX_S16,
  WG_PTX_S32,
  WG_PTX_S64,
  WG_PTX_F16,
  WG_PTX_F16X2,
  WG_PTX_BF16,
  WG_PTX_BF16X2,
  WG_PTX_F32,
  WG_PTX_F64,
} WgPtxType;

/* A range of the module's text, in bytes. The probe is made by splicing at these. */
typedef struct {
  uint32_t start;
  uint32_t end;
} WgPtxSpan;

typedef struct WgPtxFunction WgPtxFunction;
typedef struct WgPtxVariable WgPtxVariable;

/* An address in an initialiser: eight bytes at @offset point to a variable or a function. */
typedef struct {
  uint64_t offset;
  const WgPtxVariable *variable;
  const WgPtxFunction *function;
  int64_t addend;
  gboolean generic;
  int32_t byte; /* -1, or the one byte of the address that is stored, as in 0xFF00(x) */
} WgPtxRelocation;

struct WgPtxVariable {
  const char *name;
  WgSpace space;
  WgPtxType type;
  uint32_t alignment;
  uint64_t bytes; /* 0 for an extern array, such as dynamic shared memory */
  gboolean is_array;
  gboolean is_extern;
  const uint8_t *initial; /* @bytes of them, or NULL */
  const WgPtxRelocation *relocations;
  uint32_t n_relocations;
  const WgPtxFunction *owner; /* NULL at module scope */
};

typedef enum {
  WG_PTX_REGISTER, /* @index into the function's registers */
  WG_PTX_SPECIAL,  /* @name is "%tid.x" or the like */
  WG_PTX_INTEGER,  /* @value */
  WG_PTX_FLOAT,    /* @value holds the bits of a float: 0f3F800000 */
  WG_PTX_DOUBLE,   /* @value holds the bits of a double: 0d3FF0000000000000 or 1.0 */
  WG_PTX_VARIABLE, /* the address of @variable, plus @value */
  WG_PTX_FUNCTION, /* @function */
  WG_PTX_LABEL,    /* @index of the instruction that follows it; for .branchtargets, @items are the labels */
  WG_PTX_ADDRESS,  /* [items[0] + @value]; a texture's coordinates are further @items */
  WG_PTX_LIST,     /* @items, from {a, b} or (a, b) or a|b */
  WG_PTX_SINK,     /* _ */
} WgPtxOperandKind;

typedef struct WgPtxOperand WgPtxOperand;
struct WgPtxOperand {
  WgPtxOperandKind kind;
  gboolean negated;     /* !p */
  const char *selector; /* "b0" in a video instruction's %r1.b0, or NULL */
  uint32_t index;
  int64_t value;
  const char *name;
  const WgPtxVariable *variable;
  const WgPtxFunction *function;
  const WgPtxOperand *items;
  uint32_t n_items;
  WgPtxSpan span;
};

typedef struct {
  const char *mnemonic;         /* "ld.global.v4.f32" */
  const char *opcode;           /* "ld" */
  const char *const *modifiers; /* "global", "v4", "f32", NULL */
  const WgPtxOperand *guard;    /* or NULL */
  const WgPtxOperand *operands;
  uint32_t n_operands;
  /* Code that was inlined from a library's header has the user's line that called it, and code that the
   * compiler gave no line has its nearest neighbour's. In a library's function, all but the user's inlined
   * code is nowhere. */
  WgLocation location;
  WgLineIndex line_index;
  uint32_t ptx_line;
  WgPtxSpan span; /* from the guard to the semicolon */
} WgPtxInstruction;

typedef struct {
  const char *name;
  WgPtxType type;
} WgPtxRegister;

struct WgPtxFunction {
  const char *name;
  gboolean is_entry;
  gboolean has_body; /* FALSE for vprintf and the like */
  const WgPtxVariable *const *parameters;
  uint32_t n_parameters;
  const WgPtxVariable *const *returns;
  uint32_t n_returns;
  const WgPtxRegister *registers; /* those that are used; of nested scopes too, each apart */
  uint32_t n_registers;
  const WgPtxInstruction *instructions;
  uint32_t n_instructions;
  gboolean has_clusters;        /* it asks to be launched in clusters of blocks */
  uint32_t max_threads;         /* from .maxntid, or 0 */
  uint32_t required_threads[3]; /* from .reqntid, or zeros */
  WgPtxSpan parameter_list;     /* between the parentheses */
  WgPtxSpan body;               /* between the braces */
};

/* Immutable and reference-counted. It owns everything above. */
typedef struct {
  char *text;
  GPtrArray *functions; /* of WgPtxFunction */
  /* Of WgPtxVariable: every one, of any scope, in the order of the text; but not the parameters of a
   * declaration that has no body. */
  GPtrArray *variables;
  /* ".debug_info" and the like, to GBytes. In them, a section's label is its offset in that section, a
   * variable is 1 + its index in @variables, and any other name is 0. */
  GHashTable *sections;
  GPtrArray *sources; /* of WgSourceFile */
  GArray *lines;      /* of WgLocation: nowhere, and then each that an instruction has, ascending */
  GPtrArray *storage;
} WgPtxModule;

/* It keeps a reference to @sources. Without those no instruction has a location. */
WgPtxModule *wg_ptx_module_parse (const char *text, GPtrArray *sources, GError **error);
WgPtxModule *wg_ptx_module_ref (WgPtxModule *self);
void wg_ptx_module_unref (WgPtxModule *self);
const WgPtxFunction *wg_ptx_module_find_function (const WgPtxModule *self, const char *name);

/* Where a parameter lies when all are packed as a struct's members are; for their count, where the last ends.
 */
uint64_t wg_ptx_function_locate_parameter (const WgPtxFunction *self, uint32_t index);

WgPtxType wg_ptx_type_from_name (const char *name); /* "f32"; WG_PTX_NO_TYPE for anything else */
uint32_t wg_ptx_type_bytes (WgPtxType type);
/* The bits of a literal where a @type is wanted: 1.0 is a double, but may stand for a float. */
uint64_t wg_ptx_literal_bits (const WgPtxOperand *literal, WgPtxType type);

gboolean wg_ptx_instruction_has (const WgPtxInstruction *self, const char *modifier);
/* One of the block's barriers. bar.warp.sync is none. */
gboolean wg_ptx_instruction_is_barrier (const WgPtxInstruction *self);
/* The last modifier that is a type. */
WgPtxType wg_ptx_instruction_type (const WgPtxInstruction *self);
/* WG_SPACE_GENERIC if it names none. */
WgSpace wg_ptx_instruction_space (const WgPtxInstruction *self);
/* 1, or the N of .vN. */
uint32_t wg_ptx_instruction_parts (const WgPtxInstruction *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgPtxModule, wg_ptx_module_unref)
