/* Conversions. */
#include "gpu/engine/sim/alu/lanes.h"
#include "gpu/engine/sim/alu/real.h"

#define TWO_TO_31 2147483648.0F

/* Unlike C's, it saturates, and makes 0 of a NaN. */
static inline int32_t
truncate_float (float value)
{
  int32_t truncated = (int32_t) (fabsf (value) < TWO_TO_31 ? value : 0);
  return value >= TWO_TO_31 ? INT32_MAX : value <= -TWO_TO_31 ? INT32_MIN : truncated;
}

/* Of a double, a NaN becomes the least. */
static inline int32_t
truncate_double (double value)
{
  return (int32_t) (value > INT32_MIN ? MIN (value, INT32_MAX) : INT32_MIN);
}

WG_UNARY (extend_u8, uint32_t, uint32_t, (uint8_t) a)
WG_UNARY (extend_s8, int32_t, uint32_t, (int32_t) (a << 24) >> 24)
WG_UNARY (extend_u16, uint32_t, uint32_t, (uint16_t) a)
WG_UNARY (extend_s16, int32_t, uint32_t, (int16_t) a)
WG_UNARY (extend_u32, uint64_t, uint32_t, a)
WG_UNARY (extend_s32, int64_t, int32_t, a)
WG_UNARY (keep_32, uint32_t, uint32_t, a)
WG_UNARY (keep_64, uint64_t, uint64_t, a)
WG_UNARY (cut_to_32, uint32_t, uint64_t, (uint32_t) a)
WG_UNARY (s32_to_f32, float, int32_t, (float) a)
WG_UNARY (u32_to_f32, float, uint32_t, (float) a)
WG_UNARY (s32_to_f64, double, int32_t, a)
WG_UNARY (u32_to_f64, double, uint32_t, a)
WG_UNARY (f32_to_f64, double, float, a)
WG_UNARY (f64_to_f32, float, double, (float) a)
WG_UNARY (truncate_to_s32, int32_t, float, truncate_float (a))
WG_UNARY (round_to_s32, int32_t, float, truncate_float (rintf (a)))
WG_UNARY (truncate_to_u32, uint32_t, float, (uint32_t) (int64_t) (a > 0 ? MIN ((double) a, UINT32_MAX) : 0))
WG_UNARY (truncate_f64_to_s32, int32_t, double, truncate_double (a))
WG_UNARY (round_f64_to_s32, int32_t, double, truncate_double (rint (a)))
WG_UNARY (u16_to_f32, float, uint32_t, (float) (a &UINT16_MAX))
WG_UNARY (round_f32, uint32_t, float, wg_float_result (rintf (a)))
WG_UNARY (truncate_f32, uint32_t, float, wg_float_result (truncf (a)))
WG_UNARY (floor_f32, uint32_t, float, wg_float_result (floorf (a)))
WG_UNARY (ceiling_f32, uint32_t, float, wg_float_result (ceilf (a)))
WG_UNARY (saturate_f32, float, float, a > 0 ? MIN (a, 1) : 0)

static uint64_t
integer_to_integer (WgAluLane *lane)
{
  const WgAluType *to = lane->types[0];
  return lane->flags & WG_ALU_SATURATE ? wg_saturate (wg_exact (lane->a, lane->types[1]), to->bits, to->kind)
                                       : lane->a;
}

/* In a conversion, .ftz is about floats alone, and the GPU ignores it on the way to a half. */
static uint32_t
flags_for (const WgAluLane *lane, const WgAluType *type)
{
  return type->bits == 32 && lane->types[0]->holder != WG_PTX_F16 ? lane->flags : lane->flags & ~WG_ALU_FLUSH;
}

static double
read_real (const WgAluLane *lane, uint64_t bits)
{
  double value = wg_real_value (bits, lane->types[1], flags_for (lane, lane->types[1]));

  if (!(lane->flags & WG_ALU_INTEGRAL))
    return value;
  if (lane->flags & WG_ALU_TOWARDS_ZERO)
    return trunc (value);
  return lane->flags & WG_ALU_DOWN ? floor (value) : lane->flags & WG_ALU_UP ? ceil (value) : rint (value);
}

static uint64_t
integer_to_real (WgAluLane *lane)
{
  return wg_real_from_integer (wg_exact (lane->a, lane->types[1]), lane->types[0], lane->flags);
}

static uint64_t
real_to_integer (WgAluLane *lane)
{
  const double beyond_any_integer = 0x1p65;
  const WgAluType *to = lane->types[0];
  double value = read_real (lane, lane->a);

  if (isnan (value))
    return to->bits == 64 || lane->types[1]->bits == 64 ? UINT64_C (1) << (to->bits - 1) : 0;
  return wg_saturate ((WgExact) CLAMP (value, -beyond_any_integer, beyond_any_integer), to->bits, to->kind);
}

/* It keeps its sign and as much of its payload as fits, and becomes quiet. */
static uint64_t
convert_nan (uint64_t bits, const WgAluType *from, const WgAluType *to)
{
  uint64_t payload = (bits << (64 - from->fraction_bits) | UINT64_C (1) << 63) >> (64 - to->fraction_bits);
  return (bits & wg_real_sign (from) ? wg_real_sign (to) : 0) | (to->largest + 1) | payload;
}

static uint64_t
real_to_real (WgAluLane *lane)
{
  const WgAluType *to = lane->types[0];
  const WgAluType *from = lane->types[1];
  double value = read_real (lane, lane->a);

  if (!isnan (value) || (lane->flags & WG_ALU_SATURATE) || (to->bits != 64 && from->bits != 64))
    return wg_real_round (value, to, flags_for (lane, to));
  return convert_nan (flags_for (lane, from) & WG_ALU_FLUSH ? WG_FLOAT_NAN : lane->a, from, to);
}

/* The first source becomes the upper part. */
static uint64_t
reals_to_pair (WgAluLane *lane)
{
  return wg_real_round (read_real (lane, lane->part == 1 ? lane->a : lane->b), lane->types[0], lane->flags);
}

/* Saturates a and b into the low bits, and shifts c above them. */
static uint64_t
pack_integers (WgAluLane *lane)
{
  const WgAluType *to = lane->types[0];
  uint64_t mask = wg_low_bits (to->bits);

  return lane->c << (2 * to->bits) |
         (wg_saturate ((int64_t) lane->a, to->bits, to->kind) & mask) << to->bits |
         (wg_saturate ((int64_t) lane->b, to->bits, to->kind) & mask);
}

#define INTEGERS "u8|u16|u32|u64|s8|s16|s32|s64"
#define NOT_BYTES "u16|u32|u64|s16|s32|s64"
#define ROUNDING "rn|rz|rm|rp"
#define INTEGRAL "rni|rzi|rmi|rpi"
#define EIGHTHS "e4m3x2|e5m2x2"

/* clang-format off */
const WgAluRow wg_alu_conversions[] = {
  { "cvt u64|s64 u32",                                    "a = b",   .warp = extend_u32 },
  { "cvt u64|s64 s32",                                    "a = b",   .warp = extend_s32 },
  { "cvt u32|s32 u64|s64",                                "a = b",   .warp = cut_to_32 },
  { "cvt u32|s32 u32|s32",                                "a = b",   .warp = keep_32 },
  { "cvt u64|s64 u64|s64",                                "a = b",   .warp = keep_64 },
  { "cvt u16|s16|u32|s32 u8",                             "a = b",   .warp = extend_u8 },
  { "cvt s16|u32|s32 s8",                                 "a = b",   .warp = extend_s8 },
  { "cvt u32|s32 u16",                                    "a = b",   .warp = extend_u16 },
  { "cvt u32|s32 s16",                                    "a = b",   .warp = extend_s16 },
  { "cvt u16 u32|s32",                                    "a = b",   .warp = extend_u16 },
  { "cvt " INTEGERS " " INTEGERS,                         "a = b",   .lane = integer_to_integer },
  /* .sat is allowed only where it can matter. */
  { "cvt sat u8 u16|u32|u64|s8|s16|s32|s64",              "a = b",   .lane = integer_to_integer },
  { "cvt sat u16 u32|u64|s8|s16|s32|s64",                 "a = b",   .lane = integer_to_integer },
  { "cvt sat u32 u64|s8|s16|s32|s64",                     "a = b",   .lane = integer_to_integer },
  { "cvt sat u64 s8|s16|s32|s64",                         "a = b",   .lane = integer_to_integer },
  { "cvt sat s8 u8|" NOT_BYTES,                           "a = b",   .lane = integer_to_integer },
  { "cvt sat s16 u16|u32|u64|s32|s64",                    "a = b",   .lane = integer_to_integer },
  { "cvt sat s32 u32|u64|s64",                            "a = b",   .lane = integer_to_integer },
  { "cvt sat s64 u64",                                    "a = b",   .lane = integer_to_integer },
  { "cvt pack sat u16|s16 s32",                           "u32 = b b",     .lane = pack_integers },
  { "cvt pack sat u8|s8 s32 b32",                         "u32 = b b b32", .lane = pack_integers },

  { "cvt rn f32 s32",                                     "a = b",   .warp = s32_to_f32 },
  { "cvt rn f32 u32",                                     "a = b",   .warp = u32_to_f32 },
  { "cvt rn f32 u16",                                     "a = b",   .warp = u16_to_f32 },
  { "cvt rn f64 s32",                                     "a = b",   .warp = s32_to_f64 },
  { "cvt rn f64 u32",                                     "a = b",   .warp = u32_to_f64 },
  { "cvt " ROUNDING " ftz? sat? f32 " INTEGERS,           "a = b",   .lane = integer_to_real },
  { "cvt " ROUNDING " sat? f16|f64 " INTEGERS,            "a = b",   .lane = integer_to_real },
  { "cvt " ROUNDING " bf16 " NOT_BYTES,                   "a = b",   .lane = integer_to_real },

  { "cvt rzi s32 f32",                                    "a = b",   .warp = truncate_to_s32 },
  { "cvt rzi u32 f32",                                    "a = b",   .warp = truncate_to_u32 },
  { "cvt rzi s32 f64",                                    "a = b",   .warp = truncate_f64_to_s32 },
  { "cvt rni s32 f64",                                    "a = b",   .warp = round_f64_to_s32 },
  { "cvt rni s32 f32",                                    "a = b",   .warp = round_to_s32 },
  { "cvt " INTEGRAL " ftz? sat? " INTEGERS " f32",        "a = b",   .lane = real_to_integer },
  { "cvt " INTEGRAL " sat? " INTEGERS " f16|f64",         "a = b",   .lane = real_to_integer },
  { "cvt " INTEGRAL " " INTEGERS " bf16",                 "a = b",   .lane = real_to_integer },

  { "cvt f32 f32",                                          "a = b",   .warp = keep_32 },
  { "cvt f64 f64",                                          "a = b",   .warp = keep_64 },
  { "cvt rni f32 f32",                                    "a = b",   .warp = round_f32 },
  { "cvt rzi f32 f32",                                    "a = b",   .warp = truncate_f32 },
  { "cvt rmi f32 f32",                                    "a = b",   .warp = floor_f32 },
  { "cvt rpi f32 f32",                                    "a = b",   .warp = ceiling_f32 },
  { "cvt sat f32 f32",                                    "a = b",   .warp = saturate_f32 },
  { "cvt " INTEGRAL "? ftz? sat? f32 f32",                "a = b",   .lane = real_to_real },
  { "cvt " INTEGRAL "? sat? f64 f64",                     "a = b",   .lane = real_to_real },
  { "cvt " INTEGRAL "? sat? f16 f16",                     "a = b",   .lane = real_to_real },
  { "cvt " INTEGRAL "? bf16 bf16",                        "a = b",   .lane = real_to_real },

  { "cvt f64 f32",                                        "a = b",   .warp = f32_to_f64 },
  { "cvt ftz? sat? f64 f32",                              "a = b",   .lane = real_to_real },
  { "cvt ftz? sat? f32 f16",                              "a = b",   .lane = real_to_real },
  { "cvt sat? f64 f16",                                   "a = b",   .lane = real_to_real },
  { "cvt ftz f32 bf16",                                   "a = b",   .lane = real_to_real },
  { "cvt f64 bf16",                                       "a = b",   .lane = real_to_real },

  { "cvt rn f32 f64",                                     "a = b",   .warp = f64_to_f32 },
  { "cvt " ROUNDING " ftz? sat? f32 f64",                 "a = b",   .lane = real_to_real },
  { "cvt " ROUNDING " ftz? sat? f16 f32",                 "a = b",   .lane = real_to_real },
  { "cvt " ROUNDING " sat? f16 f64",                      "a = b",   .lane = real_to_real },
  { "cvt " ROUNDING " ftz? bf16 f32",                     "a = b",   .lane = real_to_real },
  { "cvt " ROUNDING " bf16 f64|f16",                      "a = b",   .lane = real_to_real },
  { "cvt " ROUNDING " f16 bf16",                          "a = b",   .lane = real_to_real },
  { "cvt rn|rz relu? satfinite? f16|bf16 f32",            "a = b",   .lane = real_to_real },
  { "cvt rn|rz relu? satfinite? f16x2|bf16x2 f32",        "a = b b", .lane = reals_to_pair },
  { "cvt rn satfinite relu? " EIGHTHS " f32",             "a = b b", .lane = reals_to_pair },
  { "cvt rn satfinite relu? " EIGHTHS " f16x2",           "a = b",   .lane = real_to_real },
  { "cvt rn relu? f16x2 " EIGHTHS,                        "a = b",   .lane = real_to_real },
  { NULL },
};
/* clang-format on */
