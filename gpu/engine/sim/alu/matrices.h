/* What tensor cores compute. Unlike the rest of this folder, a lane's result here comes from other lanes too.
 *
 * Every product is cut into tiles of 8 lines: rows of A, and columns of B. Lane 4 g + t holds part t of line
 * g, as many elements as fit a register. Of an accumulator's 8 × 8 tile it holds row g, columns 2 t and 2 t
 * + 1. */
#pragma once

#include "gpu/engine/sim/alu/alu.h"

#define WG_TILE_LINES 8
#define WG_TILE_PARTS 4

typedef enum {
  WG_MATRIX_F16,
  WG_MATRIX_BF16,
  WG_MATRIX_TF32,
  WG_MATRIX_S8,
  WG_MATRIX_U8,
  WG_MATRIX_F64,
  WG_MATRIX_F32,
  WG_MATRIX_S32,
} WgMatrixType;

/* The modes of a call, for the function that names the member. */
typedef union {
  uint32_t bits;
  struct {
    uint32_t a : 3; /* each is a WgMatrixType */
    uint32_t b : 3;
    uint32_t c : 3;
    uint32_t d : 3;
    uint32_t depth : 2; /* the tiles of A, and of B, that are summed in one go: 1 or 2 */
    uint32_t saturates : 1;
  } product;
  struct {
    uint32_t major : 6; /* of the tile's corner: the index that the stride applies to, and the other */
    uint32_t minor : 6;
    uint32_t part_elements : 3;
    uint32_t element_bytes : 4;
    uint32_t lines_are_minor : 1;
  } place;
  struct {
    uint32_t index : 2; /* which eight lanes hold its rows */
    uint32_t transposes : 1;
  } rows;
} WgMatrixModes;

/* product: d0 d1 = a0 a1 b0 b1 c0 c1. Halves lie in pairs, and so only in the first register of c and d. */
void wg_matrix_multiply (uint8_t *registers, const WgAluCall *call);
/* place: address = start, stride. That of each lane's first element. */
void wg_matrix_locate (uint8_t *registers, const WgAluCall *call);
/* tile = tile, of 16-bit elements. */
void wg_matrix_transpose (uint8_t *registers, const WgAluCall *call);
/* word = four bytes, the lowest first. */
void wg_matrix_pack_bytes (uint8_t *registers, const WgAluCall *call);
/* rows: tile = the four words of each lane's row, as ldmatrix spreads them. */
void wg_matrix_spread_rows (uint8_t *registers, const WgAluCall *call);
/* The four words of each lane's row = four tiles, as stmatrix gathers them. */
void wg_matrix_gather_rows (uint8_t *registers, const WgAluCall *call);

/* cvt to tf32, with ties away from zero, to even, and towards zero. */
void wg_matrix_round_away (uint8_t *registers, const WgAluCall *call);
void wg_matrix_round_even (uint8_t *registers, const WgAluCall *call);
void wg_matrix_round_down (uint8_t *registers, const WgAluCall *call);
