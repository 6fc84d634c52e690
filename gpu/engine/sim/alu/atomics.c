/* What atom and red leave in memory. Of a result, only as many bits as the type has mean anything. */
#include "gpu/engine/sim/alu/real.h"

#define ATOMIC(name, Type, expression)                                                                       \
  static uint64_t name (uint64_t old_bits, uint64_t operand_bits, uint64_t other G_GNUC_UNUSED,              \
                        WgSpace space G_GNUC_UNUSED)                                                         \
  {                                                                                                          \
    Type old G_GNUC_UNUSED = (Type) old_bits;                                                                \
    Type operand = (Type) operand_bits;                                                                      \
    return (expression);                                                                                     \
  }

static uint64_t
add_reals (uint64_t old, uint64_t operand, WgPtxType name)
{
  const WgAluType *type = wg_alu_type (name);
  uint64_t result = 0;

  for (uint32_t shift = 0; shift < type->bits * type->parts; shift += type->bits) {
    double sum =
        wg_real_sum (wg_real_value (old >> shift, type, 0), wg_real_value (operand >> shift, type, 0), 0);
    result |= wg_real_round (sum, type, 0) << shift;
  }
  return result;
}

/* Global memory's adder passes a NaN on as it is. */
static uint64_t
add_doubles (double old, double operand, WgSpace space)
{
  if (space != WG_SPACE_SHARED && isunordered (old, operand))
    return wg_double_bits (isnan (operand) ? operand : old);
  return wg_double_result (old + operand, old, operand, 0);
}

ATOMIC (add, uint64_t, old + operand)
ATOMIC (and_bits, uint64_t, (old & operand))
ATOMIC (or_bits, uint64_t, old | operand)
ATOMIC (xor_bits, uint64_t, old ^ operand)
ATOMIC (exchange, uint64_t, operand)
ATOMIC (swap_16, uint16_t, old == operand ? other : old)
ATOMIC (swap_32, uint32_t, old == operand ? other : old)
ATOMIC (swap_64, uint64_t, old == operand ? other : old)
ATOMIC (increment, uint32_t, old >= operand ? 0 : old + 1)
ATOMIC (decrement, uint32_t, old == 0 || old > operand ? operand : old - 1)
ATOMIC (minimum_u32, uint32_t, MIN (old, operand))
ATOMIC (minimum_s32, int32_t, (uint32_t) MIN (old, operand))
ATOMIC (minimum_u64, uint64_t, MIN (old, operand))
ATOMIC (minimum_s64, int64_t, MIN (old, operand))
ATOMIC (maximum_u32, uint32_t, MAX (old, operand))
ATOMIC (maximum_s32, int32_t, (uint32_t) MAX (old, operand))
ATOMIC (maximum_u64, uint64_t, MAX (old, operand))
ATOMIC (maximum_s64, int64_t, MAX (old, operand))

/* Global memory's adder flushes subnormal floats; shared memory's does not. */
ATOMIC (add_f32, uint32_t,
        wg_float_result (space == WG_SPACE_SHARED ? wg_bits_float (old) + wg_bits_float (operand)
                                                  : wg_flush (wg_flush (wg_bits_float (old)) +
                                                              wg_flush (wg_bits_float (operand)))))
ATOMIC (add_f64, uint64_t, add_doubles (wg_bits_double (old), wg_bits_double (operand), space))
ATOMIC (add_f16, uint16_t, add_reals (old, operand, WG_PTX_F16))
ATOMIC (add_f16x2, uint32_t, add_reals (old, operand, WG_PTX_F16X2))
ATOMIC (add_bf16, uint16_t, add_reals (old, operand, WG_PTX_BF16))
ATOMIC (add_bf16x2, uint32_t, add_reals (old, operand, WG_PTX_BF16X2))

/* A signature here reads: what is left = what was there, and the operands. */
/* clang-format off */
const WgAluRow wg_alu_atomics[] = {
  { "atom|red add u32|s32|u64",  "a = a a",   .atomic = add },
  { "atom|red add f32",          "a = a a",   .atomic = add_f32 },
  { "atom|red add f64",          "a = a a",   .atomic = add_f64 },
  { "atom|red add noftz f16",    "a = a a",   .atomic = add_f16 },
  { "atom|red add noftz f16x2",  "a = a a",   .atomic = add_f16x2 },
  { "atom|red add noftz bf16",   "a = a a",   .atomic = add_bf16 },
  { "atom|red add noftz bf16x2", "a = a a",   .atomic = add_bf16x2 },
  { "atom|red inc u32",          "a = a a",   .atomic = increment },
  { "atom|red dec u32",          "a = a a",   .atomic = decrement },
  { "atom|red min u32",          "a = a a",   .atomic = minimum_u32 },
  { "atom|red min s32",          "a = a a",   .atomic = minimum_s32 },
  { "atom|red min u64",          "a = a a",   .atomic = minimum_u64 },
  { "atom|red min s64",          "a = a a",   .atomic = minimum_s64 },
  { "atom|red max u32",          "a = a a",   .atomic = maximum_u32 },
  { "atom|red max s32",          "a = a a",   .atomic = maximum_s32 },
  { "atom|red max u64",          "a = a a",   .atomic = maximum_u64 },
  { "atom|red max s64",          "a = a a",   .atomic = maximum_s64 },
  { "atom|red and b32|b64",      "a = a a",   .atomic = and_bits },
  { "atom|red or b32|b64",       "a = a a",   .atomic = or_bits },
  { "atom|red xor b32|b64",      "a = a a",   .atomic = xor_bits },
  { "atom exch b32|b64",         "a = a a",   .atomic = exchange },
  { "atom cas b16",              "a = a a a", .atomic = swap_16 },
  { "atom cas b32",              "a = a a a", .atomic = swap_32 },
  { "atom cas b64",              "a = a a a", .atomic = swap_64 },
  { NULL },
};
/* clang-format on */
