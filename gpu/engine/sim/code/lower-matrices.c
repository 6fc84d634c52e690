/* Lowers the tensor cores' instructions to ordinary loads and stores, which the checks and the views know,
 * and to products of tiles. A fragment's registers are laid out as on an H100; alu/matrices.h describes a
 * tile. */
#include "gpu/engine/sim/code/decoder.h"

#include "gpu/engine/sim/alu/matrices.h"
#include "gpu/engine/sim/code/moves.h"
#include "gpu/model/lanes.h"

#define MAX_REGISTERS 8

/* In the order of WgMatrixType. */
static const char *const type_names[] = { "f16", "bf16", "tf32", "s8", "u8", "f64", "f32", "s32" };
static const uint32_t type_bytes[] = { 2, 2, 4, 1, 1, 8, 4, 4 };

typedef struct {
  uint32_t m;
  uint32_t n;
  uint32_t k;
  WgMatrixType types[4]; /* in the order of the mnemonic */
  uint32_t n_types;
  /* A product of 8 rows and 32 columns is worked out as its transpose, with B in the place of A. */
  gboolean is_swapped;
} Shape;

/* A fragment, as a grid of tiles. */
typedef struct {
  WgMatrixType type;
  uint32_t n_across; /* tiles along the lines' own axis: M for A, and N for B */
  uint32_t n_along;
  uint32_t part_elements;
  gboolean is_first; /* the operand whose lines are the accumulator's rows */
  gboolean is_accumulator;
} Fragment;

static gboolean
has (const WgDecoder *self, const char *modifier)
{
  return wg_ptx_instruction_has (self->instruction, modifier);
}

static Shape
read_shape (WgDecoder *self)
{
  Shape shape = { 0 };
  for (const char *const *modifier = self->instruction->modifiers; *modifier != NULL; modifier++) {
    char *next = NULL;
    if ((*modifier)[0] == 'm' && g_ascii_isdigit ((*modifier)[1])) {
      shape.m = (uint32_t) g_ascii_strtoull (*modifier + 1, &next, 10);
      shape.n = *next == 'n' ? (uint32_t) g_ascii_strtoull (next + 1, &next, 10) : 0;
      shape.k = *next == 'k' ? (uint32_t) g_ascii_strtoull (next + 1, &next, 10) : 0;
    }
    for (WgMatrixType type = 0;
         type < G_N_ELEMENTS (type_names) && shape.n_types < G_N_ELEMENTS (shape.types); type++) {
      if (g_str_equal (*modifier, type_names[type]))
        shape.types[shape.n_types++] = type;
    }
  }
  shape.is_swapped = shape.m < shape.n;
  self->refused |= shape.k == 0 || shape.n_types == 0 || self->instruction->guard != NULL;
  self->needs_whole_warp = TRUE;
  return shape;
}

/* @which is 'a', 'b', or any other letter for an accumulator. */
static Fragment
describe_fragment (const Shape *shape, char which, WgMatrixType type)
{
  if (which != 'a' && which != 'b')
    return (Fragment){ type, MAX (shape->m, shape->n) / WG_TILE_LINES,
                       MIN (shape->m, shape->n) / WG_TILE_LINES, 2, .is_accumulator = TRUE };
  uint32_t part_elements = MAX (sizeof (uint32_t) / type_bytes[type], 1);
  return (Fragment){ type, (which == 'a' ? shape->m : shape->n) / WG_TILE_LINES,
                     shape->k / (WG_TILE_PARTS * part_elements), part_elements,
                     (which == 'a') != shape->is_swapped };
}

static uint32_t
count_tile_registers (const Fragment *fragment)
{
  return fragment->is_accumulator && fragment->type != WG_MATRIX_F16 ? 2 : 1;
}

static uint32_t
count_registers (const Fragment *fragment)
{
  return fragment->n_across * fragment->n_along * count_tile_registers (fragment);
}

/* The first of a tile's registers. The first operand goes through its tiles in pairs that lie above each
 * other. */
static uint32_t
find_register (const Fragment *fragment, uint32_t across, uint32_t along)
{
  if (fragment->is_accumulator)
    return (along * fragment->n_across + across) * count_tile_registers (fragment);
  if (fragment->is_first && fragment->n_across > 1)
    return across / 2 * 2 * fragment->n_along + along * 2 + across % 2;
  return across * fragment->n_along + along;
}

static WgPtxType
find_holder (const Fragment *fragment)
{
  return fragment->type == WG_MATRIX_F64   ? WG_PTX_F64
         : fragment->type == WG_MATRIX_F32 ? WG_PTX_F32
                                           : WG_PTX_B32;
}

static void
take_sources (WgDecoder *self, uint32_t operand, const Fragment *fragment, uint32_t *values)
{
  self->refused |= count_registers (fragment) == 0 || count_registers (fragment) > MAX_REGISTERS;
  for (uint32_t i = 0; !self->refused && i < count_registers (fragment); i++)
    values[i] = wg_decoder_source (self, wg_decoder_part (self, operand, i), find_holder (fragment));
}

/* A fragment of halves has eight registers whatever its shape, and repeats its tiles in those that are left
 * over. */
static void
give_results (WgDecoder *self, const Fragment *fragment, const uint32_t *values)
{
  WgPtxType type = find_holder (fragment);
  for (uint32_t i = 0; i < MAX (wg_decoder_operand (self, 0)->n_items, 1); i++)
    wg_decoder_emit_move (self, type == WG_PTX_F64 ? wg_move_64 : wg_move_32,
                          wg_decoder_result (self, wg_decoder_part (self, 0, i), type),
                          values[i % count_registers (fragment)]);
}

/* Appends a computation with new values for its results. */
static WgOp
compute (WgDecoder *self, WgAluFunction function, WgMatrixModes modes, WgPtxType type, uint32_t n_results,
         const uint32_t *sources, uint32_t n_sources)
{
  WgOp op = wg_decoder_begin (self, WG_OP_COMPUTE);
  op.compute = function;
  op.call.modes = modes.bits;
  op.type = type;
  op.spread = function == wg_matrix_locate       ? WG_SPREAD_ALL
              : function == wg_matrix_pack_bytes ? WG_SPREAD_BY_BIT
              : function == wg_matrix_multiply   ? WG_SPREAD_ACROSS
                                                 : WG_SPREAD_ACROSS_BY_BIT;
  for (uint32_t i = 0; i < n_results; i++)
    wg_decoder_add_result (self, &op, wg_decoder_new_value (self, wg_width_of (type)));
  for (uint32_t i = 0; i < n_sources; i++)
    wg_decoder_add_source (self, &op, sources[i]);
  wg_decoder_emit (self, op);
  return op;
}

static uint32_t
transpose (WgDecoder *self, uint32_t tile)
{
  return compute (self, wg_matrix_transpose, (WgMatrixModes){ 0 }, WG_PTX_B32, 1, &tile, 1).call.slots[0];
}

/* Loads into new @values, or stores them. The instruction's address operand gives the offset, and @address
 * the rest. */
static void
emit_access (WgDecoder *self, gboolean stores, uint32_t address, WgPtxType type, uint32_t parts,
             uint32_t *values, uint32_t lanes)
{
  WgOp op = wg_decoder_begin (self, stores ? WG_OP_STORE : WG_OP_LOAD);
  op.variant = stores ? WG_ACCESS_STORE : WG_ACCESS_LOAD;
  op.banned_spaces = WG_HEAP_BIT | (stores ? 1U << WG_SPACE_CONSTANT : 0);
  op.type = type;
  op.parts = parts;
  op.part_bytes = wg_ptx_type_bytes (type);
  op.offset = (wg_ptx_instruction_space (self->instruction) == WG_SPACE_SHARED ? WG_SHARED_WINDOW : 0) +
              (uint64_t) wg_decoder_operand (self, stores ? 0 : 1)->value;
  op.guard = lanes == WG_ALL_LANES ? WG_NO_SLOT : wg_decoder_constant (self, WG_WIDTH_PREDICATE, lanes);
  for (uint32_t i = 0; !stores && i < parts; i++)
    wg_decoder_add_result (self, &op, values[i] = wg_decoder_new_value (self, wg_width_of (type)));
  wg_decoder_add_source (self, &op, address);
  for (uint32_t i = 0; stores && i < parts; i++)
    wg_decoder_add_source (self, &op, values[i]);
  wg_decoder_emit (self, op);
}

static uint32_t
take_address (WgDecoder *self, gboolean stores)
{
  const WgPtxOperand *address = wg_decoder_operand (self, stores ? 0 : 1);
  return wg_decoder_source (self, address->kind == WG_PTX_ADDRESS ? address->items : address, WG_PTX_U64);
}

/* Moves one tile between @values and memory. @corner has the place of its first element. */
static void
move_tile (WgDecoder *self, gboolean stores, const Fragment *fragment, WgMatrixModes corner,
           const uint32_t *start_and_stride, uint32_t *values)
{
  uint32_t bytes = type_bytes[fragment->type];
  /* As on a GPU, halves are moved in pairs that lie together, and turned round between the lanes. */
  gboolean turns = corner.place.lines_are_minor && bytes == 2;
  corner.place.lines_are_minor &= !turns;
  uint32_t n_accesses = corner.place.lines_are_minor ? fragment->part_elements : 1;
  gboolean packs = n_accesses > 1 && bytes == 1;
  uint32_t pieces[WG_TILE_PARTS];
  if (turns && stores)
    *values = transpose (self, *values);

  for (uint32_t i = 0; i < n_accesses; i++, corner.place.major++) {
    uint32_t address =
        compute (self, wg_matrix_locate, corner, WG_PTX_U64, 1, start_and_stride, 2).call.slots[0];
    emit_access (self, stores, address, packs ? WG_PTX_B8 : find_holder (fragment),
                 n_accesses > 1 ? 1 : count_tile_registers (fragment), packs ? &pieces[i] : &values[i],
                 WG_ALL_LANES);
  }
  if (packs)
    *values = compute (self, wg_matrix_pack_bytes, corner, WG_PTX_B32, 1, pieces, n_accesses).call.slots[0];
  if (turns && !stores)
    *values = transpose (self, *values);
}

/* wmma.load.a {registers}, [address] {, stride}  or  wmma.store.d [address], {registers} {, stride} */
static void
lower_fragment_access (WgDecoder *self, gboolean stores)
{
  Shape shape = read_shape (self);
  char which = has (self, "a") ? 'a' : has (self, "b") ? 'b' : 'c';
  Fragment fragment = describe_fragment (&shape, which, shape.types[0]);
  uint32_t values[MAX_REGISTERS] = { 0 };
  self->refused |= count_registers (&fragment) == 0 || count_registers (&fragment) > MAX_REGISTERS;
  if (stores)
    take_sources (self, 1, &fragment, values);
  if (self->refused)
    return;

  gboolean lines_are_columns = which == 'b' || (which == 'c' && shape.is_swapped);
  gboolean lines_are_minor = lines_are_columns != has (self, "col");
  uint32_t tile_length = WG_TILE_PARTS * fragment.part_elements;
  uint32_t tight_stride =
      lines_are_minor ? fragment.n_across * WG_TILE_LINES : fragment.n_along * tile_length;
  uint32_t start_and_stride[] = { take_address (self, stores),
                                  self->instruction->n_operands > 2
                                      ? wg_decoder_source (self, wg_decoder_operand (self, 2), WG_PTX_U32)
                                      : wg_decoder_constant (self, WG_WIDTH_32, tight_stride) };
  for (uint32_t tile = 0; tile < fragment.n_across * fragment.n_along; tile++) {
    uint32_t across = tile / fragment.n_along;
    uint32_t along = tile % fragment.n_along;
    uint32_t offsets[] = { across * WG_TILE_LINES, along * tile_length };
    WgMatrixModes corner = { .place = { offsets[lines_are_minor], offsets[!lines_are_minor],
                                        fragment.part_elements, type_bytes[fragment.type],
                                        lines_are_minor } };
    move_tile (self, stores, &fragment, corner, start_and_stride,
               &values[find_register (&fragment, across, along)]);
  }
  if (!stores)
    give_results (self, &fragment, values);
}

typedef struct {
  Fragment fragments[4]; /* the first operand, the second, C and D */
  uint32_t values[4][MAX_REGISTERS];
  WgMatrixModes modes;
} Product;

static void
multiply_tile (WgDecoder *self, Product *product, uint32_t row, uint32_t column)
{
  const Fragment *fragments = product->fragments;
  WgMatrixModes modes = product->modes;
  const uint32_t *addend = &product->values[2][find_register (&fragments[2], row, column)];
  uint32_t sums[] = { addend[0], addend[count_tile_registers (&fragments[2]) - 1] };
  for (uint32_t along = 0; along < fragments[0].n_along; along += modes.product.depth) {
    uint32_t last = along + modes.product.depth - 1;
    const uint32_t sources[] = { product->values[0][find_register (&fragments[0], row, along)],
                                 product->values[0][find_register (&fragments[0], row, last)],
                                 product->values[1][find_register (&fragments[1], column, along)],
                                 product->values[1][find_register (&fragments[1], column, last)],
                                 sums[0],
                                 sums[1] };
    WgOp op = compute (self, wg_matrix_multiply, modes, find_holder (&fragments[3]), 2, sources,
                       G_N_ELEMENTS (sources));
    sums[0] = op.call.slots[0];
    sums[1] = op.call.slots[count_tile_registers (&fragments[3]) - 1];
    modes.product.c = modes.product.d;
  }
  memcpy (&product->values[3][find_register (&fragments[3], row, column)], sums,
          count_tile_registers (&fragments[3]) * sizeof *sums);
}

/* d, a, b, c. The mnemonic has their types in that order, but wmma leaves out those of halves. */
void
wg_decoder_lower_product (WgDecoder *self)
{
  Shape shape = read_shape (self);
  gboolean is_wmma = g_str_equal (self->instruction->opcode, "wmma");
  gboolean names_all = shape.n_types == 4;
  /* The other forms have numbers of other widths, or sparse matrices, or share the warp among four products.
   */
  self->refused |= (!names_all && !is_wmma) || self->instruction->n_operands != 4 || has (self, "popc") ||
                   has (self, "s4") || has (self, "u4") || has (self, "rz") || has (self, "rm") ||
                   has (self, "rp") || (shape.k == 4 && shape.types[1] == WG_MATRIX_F16);
  Fragment a = describe_fragment (&shape, 'a', names_all ? shape.types[1] : WG_MATRIX_F16);
  Fragment b = describe_fragment (&shape, 'b', names_all ? shape.types[2] : WG_MATRIX_F16);
  Product product = { { shape.is_swapped ? b : a, shape.is_swapped ? a : b,
                        describe_fragment (&shape, 'c', shape.types[MAX (shape.n_types, 1) - 1]),
                        describe_fragment (&shape, 'd', shape.types[0]) } };
  const Fragment *fragments = product.fragments;
  const uint32_t operands[] = { 1 + shape.is_swapped, 2 - shape.is_swapped, 3 };
  for (uint32_t i = 0; i < G_N_ELEMENTS (operands); i++)
    take_sources (self, operands[i], &fragments[i], product.values[i]);
  if (self->refused)
    return;

  /* The machine code for wmma takes tf32 four at a time. */
  gboolean is_shallow = a.n_along == 1 || a.type == WG_MATRIX_F64 || (is_wmma && a.type == WG_MATRIX_TF32);
  product.modes =
      (WgMatrixModes){ .product = { fragments[0].type, fragments[1].type, fragments[2].type,
                                    fragments[3].type, is_shallow ? 1 : 2, has (self, "satfinite") } };
  for (uint32_t tile = 0; tile < fragments[3].n_across * fragments[3].n_along; tile++)
    multiply_tile (self, &product, tile % fragments[3].n_across, tile / fragments[3].n_across);
  give_results (self, &fragments[3], product.values[3]);
}

void
wg_decoder_lower_wmma (WgDecoder *self)
{
  if (has (self, "mma"))
    wg_decoder_lower_product (self);
  else
    lower_fragment_access (self, has (self, "store"));
}

/* ldmatrix {tiles}, [row]  or  stmatrix [row], {tiles}. Eight lanes give the addresses of each tile's rows.
 */
void
wg_decoder_lower_rows (WgDecoder *self)
{
  gboolean stores = g_str_equal (self->instruction->opcode, "stmatrix");
  uint32_t count = has (self, "x4") ? 4 : has (self, "x2") ? 2 : 1;
  Fragment fragment = { WG_MATRIX_F16, count, 1 };
  uint32_t tiles[MAX_REGISTERS] = { 0 };
  uint32_t row[WG_TILE_PARTS] = { 0 };
  self->needs_whole_warp = TRUE;
  self->refused |= !has (self, "m8n8") || !has (self, "b16") || self->instruction->guard != NULL;
  if (stores)
    take_sources (self, 1, &fragment, tiles);
  if (self->refused)
    return;

  for (uint32_t i = 0; stores && i < WG_TILE_PARTS; i++)
    tiles[i] = i >= count ? tiles[0] : has (self, "trans") ? transpose (self, tiles[i]) : tiles[i];
  if (stores) {
    WgOp gathering = compute (self, wg_matrix_gather_rows, (WgMatrixModes){ 0 }, WG_PTX_B32, WG_TILE_PARTS,
                              tiles, WG_TILE_PARTS);
    memcpy (row, gathering.call.slots, sizeof row);
  }
  emit_access (self, stores, take_address (self, stores), WG_PTX_B32, WG_TILE_PARTS, row,
               wg_lanes_below (count * WG_TILE_LINES));
  for (uint32_t i = 0; !stores && i < count; i++)
    tiles[i] = compute (self, wg_matrix_spread_rows, (WgMatrixModes){ .rows = { i, has (self, "trans") } },
                        WG_PTX_B32, 1, row, WG_TILE_PARTS)
                   .call.slots[0];
  if (!stores)
    give_results (self, &fragment, tiles);
}

/* movmatrix d, a */
void
wg_decoder_lower_transposition (WgDecoder *self)
{
  self->needs_whole_warp = TRUE;
  uint32_t tile = transpose (self, wg_decoder_source (self, wg_decoder_operand (self, 1), WG_PTX_B32));
  give_results (self, &(Fragment){ WG_MATRIX_F16, 1, 1 }, &tile);
}

/* cvt.rna.tf32.f32 d, a */
void
wg_decoder_lower_tf32 (WgDecoder *self)
{
  WgOp op = wg_decoder_begin (self, WG_OP_COMPUTE);
  op.compute = has (self, "rna")  ? wg_matrix_round_away
               : has (self, "rn") ? wg_matrix_round_even
                                  : wg_matrix_round_down;
  op.type = WG_PTX_F32;
  self->refused |= has (self, "relu") || has (self, "satfinite");
  wg_decoder_add_result (self, &op, wg_decoder_result (self, wg_decoder_operand (self, 0), WG_PTX_B32));
  wg_decoder_add_source (self, &op, wg_decoder_source (self, wg_decoder_operand (self, 1), WG_PTX_F32));
  wg_decoder_emit (self, op);
}
