/* Floating-point arithmetic whose every bit PTX defines. */
#include "gpu/engine/sim/alu/lanes.h"
#include "gpu/engine/sim/alu/real.h"

#include <fenv.h>

#define FLOAT_SIGN (UINT32_C (1) << 31)

typedef enum {
  OPERATION_ADD,
  OPERATION_SUBTRACT,
  OPERATION_MULTIPLY,
  OPERATION_FUSE,
  OPERATION_DIVIDE,
  OPERATION_RECIPROCAL,
  OPERATION_ROOT,
} Operation;

/* A NaN gives way to a number, and -0 is less than +0. */
static inline uint32_t
lesser_float (float a, float b)
{
  uint32_t chosen = wg_float_result (a < b || isnan (b) ? a : b);
  return a == b ? wg_float_bits (a) | wg_float_bits (b) : chosen;
}

static inline uint32_t
greater_float (float a, float b)
{
  uint32_t chosen = wg_float_result (a > b || isnan (b) ? a : b);
  return a == b ? wg_float_bits (a) & wg_float_bits (b) : chosen;
}

/* A result is flushed if it is too small at full precision, which twice the result still has. */
static inline uint32_t
fuse_flushing (float a, float b, float c)
{
  float result = fmaf (a, b, c);
  return wg_float_result (fabsf (fmaf (2 * a, b, 2 * c)) < 2 * FLT_MIN ? copysignf (0, result) : result);
}

/* expf() needs this one. The nearest float is right unless it lies above the exact sum. */
static inline uint32_t
fuse_downwards (double product, double addend)
{
  double sum = -(-product - addend);
  double share = sum - product;
  double lost = (product - (sum - share)) + (addend - share);
  float nearest = (float) sum;
  uint32_t bits = wg_float_result (nearest);

  return bits + (nearest - sum > lost ? (bits & FLOAT_SIGN ? 1 : -1) : 0);
}

WG_BINARY (add_f32, uint32_t, float, float, wg_float_result (a + b))
WG_BINARY (subtract_f32, uint32_t, float, float, wg_float_result (a - b))
WG_BINARY (multiply_f32, uint32_t, float, float, wg_float_result ((a * b)))
WG_TERNARY (fuse_f32, uint32_t, float, float, wg_float_result (fmaf (a, b, c)))
WG_TERNARY (fuse_down_f32, uint32_t, float, float, fuse_downwards (WG_PRODUCT (double, a, b), c))
WG_BINARY (add_flushed, uint32_t, float, float, wg_float_result (wg_flush (wg_flush (a) + wg_flush (b))))
WG_BINARY (subtract_flushed, uint32_t, float, float, wg_float_result (wg_flush (wg_flush (a) - wg_flush (b))))
WG_BINARY (multiply_flushed, uint32_t, float, float, fuse_flushing (wg_flush (a), wg_flush (b), -0.0F))
WG_TERNARY (fuse_flushed, uint32_t, float, float, fuse_flushing (wg_flush (a), wg_flush (b), wg_flush (c)))
WG_BINARY (divide_f32, uint32_t, float, float, wg_float_result (a / b))
WG_UNARY (reciprocal_f32, uint32_t, float, wg_float_result (1 / a))
WG_UNARY (root_f32, uint32_t, float, wg_float_result (sqrtf (a)))
WG_UNARY (negate_f32, uint32_t, float, wg_float_result (-a))
WG_UNARY (absolute_f32, uint32_t, float, wg_float_result (fabsf (a)))
WG_UNARY (negate_f64, uint64_t, double, wg_double_result (-a, a, 0, 0))
WG_UNARY (absolute_f64, uint64_t, double, wg_double_result (fabs (a), a, 0, 0))
WG_BINARY (minimum_f32, uint32_t, float, float, lesser_float (a, b))
WG_BINARY (maximum_f32, uint32_t, float, float, greater_float (a, b))
WG_BINARY (copy_sign_f32, uint32_t, uint32_t, uint32_t, (a & FLOAT_SIGN) | (b & ~FLOAT_SIGN))

static inline double
apply (Operation operation, double a, double b, double c)
{
  switch (operation) {
  case OPERATION_ADD:
    return a + b;
  case OPERATION_SUBTRACT:
    return a - b;
  case OPERATION_MULTIPLY:
    return a * b;
  case OPERATION_FUSE:
    return fma (a, b, c);
  case OPERATION_DIVIDE:
    return a / b;
  case OPERATION_RECIPROCAL:
    return 1 / a;
  default:
    return sqrt (a);
  }
}

static uint64_t
double_result (Operation operation, double value, double a, double b, double c)
{
  if (operation == OPERATION_DIVIDE)
    return wg_double_result (value, a, b, c);
  return wg_double_result (value, b, c, a);
}

static void
mend_nans (uint8_t *registers, const WgAluCall *call, Operation operation, uint32_t n_sources)
{
  double *results = WG_SLOT (double, 0);
  for (uint32_t lane = 0; lane < WG_LANES; lane++) {
    double values[4] = { 0 };
    for (uint32_t i = 0; i <= n_sources; i++)
      values[i] = WG_SLOT (double, i)[lane];
    results[lane] = wg_bits_double (double_result (operation, values[0], values[1], values[2], values[3]));
  }
}

/* Choosing among NaNs costs more than the arithmetic, so it is done only when one comes out. */
#define DOUBLE_LOOP(name, operation, n_sources)                                                              \
  WG_WARP_FUNCTION (name)                                                                                    \
  {                                                                                                          \
    double *results = WG_SLOT (double, 0);                                                                   \
    const double *first = WG_SLOT (double, 1);                                                               \
    const double *second = WG_SLOT (double, MIN (2, n_sources));                                             \
    const double *third = WG_SLOT (double, n_sources);                                                       \
    uint64_t any_nan = 0;                                                                                    \
    WG_EACH_LANE {                                                                                           \
      results[lane] = apply (operation, first[lane], second[lane], third[lane]);                             \
      any_nan |= isnan (results[lane]) ? wg_double_bits (results[lane]) : 0;                                 \
    }                                                                                                        \
    if (G_UNLIKELY (any_nan))                                                                                \
      mend_nans (registers, call, operation, n_sources);                                                     \
  }

DOUBLE_LOOP (add_f64, OPERATION_ADD, 2)
DOUBLE_LOOP (subtract_f64, OPERATION_SUBTRACT, 2)
DOUBLE_LOOP (multiply_f64, OPERATION_MULTIPLY, 2)
DOUBLE_LOOP (fuse_f64, OPERATION_FUSE, 3)
DOUBLE_LOOP (divide_f64, OPERATION_DIVIDE, 2)
DOUBLE_LOOP (reciprocal_f64, OPERATION_RECIPROCAL, 1)
DOUBLE_LOOP (root_f64, OPERATION_ROOT, 1)

static double
value_of (const WgAluLane *lane, uint64_t bits)
{
  return wg_real_value (bits, lane->types[0], lane->flags);
}

/* Nothing wider is at hand, so the processor rounds. Volatile keeps the arithmetic between the calls. */
static uint64_t
compute_directed_double (const WgAluLane *lane, Operation operation)
{
  volatile double a = wg_bits_double (lane->a);
  volatile double b = wg_bits_double (lane->b);
  volatile double c = wg_bits_double (lane->c);

  fesetround (lane->flags & WG_ALU_UP ? FE_UPWARD : lane->flags & WG_ALU_DOWN ? FE_DOWNWARD : FE_TOWARDZERO);
  volatile double result = apply (operation, a, b, c);
  fesetround (FE_TONEAREST);
  return double_result (operation, result, a, b, c);
}

/* For narrower types, a double's product is exact, and its quotient or root is too close to the true one to
 * round differently. Only a sum needs care. */
static inline uint64_t
compute (const WgAluLane *lane, Operation operation)
{
  if (lane->types[0]->bits == 64)
    return compute_directed_double (lane, operation);

  double a = value_of (lane, lane->a);
  double b = value_of (lane, lane->b);
  double result;

  if (operation == OPERATION_FUSE)
    result = wg_real_sum (a * b, value_of (lane, lane->c), lane->flags);
  else if (operation == OPERATION_ADD || operation == OPERATION_SUBTRACT)
    result = wg_real_sum (a, operation == OPERATION_ADD ? b : -b, lane->flags);
  else
    result = apply (operation, a, b, 0);
  return wg_real_round (result, lane->types[0], lane->flags);
}

#define ROUNDED(name, operation)                                                                             \
  static uint64_t name (WgAluLane *lane)                                                                     \
  {                                                                                                          \
    return compute (lane, operation);                                                                        \
  }

ROUNDED (add, OPERATION_ADD)
ROUNDED (subtract, OPERATION_SUBTRACT)
ROUNDED (multiply, OPERATION_MULTIPLY)
ROUNDED (fuse, OPERATION_FUSE)
ROUNDED (divide, OPERATION_DIVIDE)
ROUNDED (reciprocal, OPERATION_RECIPROCAL)
ROUNDED (root, OPERATION_ROOT)

static uint64_t
negate (WgAluLane *lane)
{
  double a = value_of (lane, lane->a);
  return wg_real_round (isnan (a) ? a : -a, lane->types[0], lane->flags);
}

static uint64_t
absolute (WgAluLane *lane)
{
  double a = value_of (lane, lane->a);
  return wg_real_round (isnan (a) ? a : fabs (a), lane->types[0], lane->flags);
}

static uint64_t
copy_sign (WgAluLane *lane)
{
  uint64_t sign = wg_real_sign (lane->types[0]);
  return (lane->a & sign) | (lane->b & ~sign);
}

static uint64_t
choose (const WgAluLane *lane, gboolean wants_greater)
{
  double a = value_of (lane, lane->a);
  double b = value_of (lane, lane->b);
  double sign = copysign (1, a) * copysign (1, b);

  if (lane->flags & WG_ALU_XOR_SIGN) {
    a = fabs (a);
    b = fabs (b);
  }

  gboolean a_is_greater = a == b ? !signbit (a) : a > b;
  double chosen = a_is_greater == wants_greater ? a : b;
  if (isunordered (a, b))
    chosen = (lane->flags & WG_ALU_KEEP_NAN) ? NAN : isnan (a) ? b : a;
  return wg_real_round (lane->flags & WG_ALU_XOR_SIGN ? chosen * sign : chosen, lane->types[0], lane->flags);
}

static uint64_t
minimum (WgAluLane *lane)
{
  return choose (lane, FALSE);
}

static uint64_t
maximum (WgAluLane *lane)
{
  return choose (lane, TRUE);
}

#define ROUNDING "rn|rz|rm|rp"
#define DIRECTED "rz|rm|rp"
#define HALVES "f16|f16x2"
#define BFLOATS "bf16|bf16x2"

/* clang-format off */
const WgAluRow wg_alu_floats[] = {
  { "add rn? f32",                             "a = a a",   .warp = add_f32 },
  { "add rn? ftz f32",                         "a = a a",   .warp = add_flushed },
  { "add rn? f64",                             "a = a a",   .warp = add_f64 },
  { "add " ROUNDING "? ftz? sat? f32",         "a = a a",   .lane = add },
  { "add " DIRECTED " f64",                    "a = a a",   .lane = add },
  { "add rn? ftz? sat? " HALVES,               "a = a a",   .lane = add },
  { "add rn? " BFLOATS,                        "a = a a",   .lane = add },

  { "sub rn? f32",                             "a = a a",   .warp = subtract_f32 },
  { "sub rn? ftz f32",                         "a = a a",   .warp = subtract_flushed },
  { "sub rn? f64",                             "a = a a",   .warp = subtract_f64 },
  { "sub " ROUNDING "? ftz? sat? f32",         "a = a a",   .lane = subtract },
  { "sub " DIRECTED " f64",                    "a = a a",   .lane = subtract },
  { "sub rn? ftz? sat? " HALVES,               "a = a a",   .lane = subtract },
  { "sub rn? " BFLOATS,                        "a = a a",   .lane = subtract },

  { "mul rn? f32",                             "a = a a",   .warp = multiply_f32 },
  { "mul rn? ftz f32",                         "a = a a",   .warp = multiply_flushed },
  { "mul rn? f64",                             "a = a a",   .warp = multiply_f64 },
  { "mul " ROUNDING "? ftz? sat? f32",         "a = a a",   .lane = multiply },
  { "mul " DIRECTED " f64",                    "a = a a",   .lane = multiply },
  { "mul rn? ftz? sat? " HALVES,               "a = a a",   .lane = multiply },
  { "mul rn? " BFLOATS,                        "a = a a",   .lane = multiply },

  { "fma|mad rn f32",                          "a = a a a", .warp = fuse_f32 },
  { "fma rn ftz f32",                          "a = a a a", .warp = fuse_flushed },
  { "fma rm f32",                              "a = a a a", .warp = fuse_down_f32 },
  { "fma|mad rn f64",                          "a = a a a", .warp = fuse_f64 },
  { "fma|mad " ROUNDING " ftz? sat? f32",      "a = a a a", .lane = fuse },
  { "fma|mad " DIRECTED " f64",                "a = a a a", .lane = fuse },
  { "fma rn ftz? sat|relu? " HALVES,           "a = a a a", .lane = fuse },
  { "fma rn relu? " BFLOATS,                   "a = a a a", .lane = fuse },

  { "div rn f32",                              "a = a a",   .warp = divide_f32 },
  { "div rn f64",                              "a = a a",   .warp = divide_f64 },
  { "div " ROUNDING " ftz? f32",               "a = a a",   .lane = divide },
  { "div " DIRECTED " f64",                    "a = a a",   .lane = divide },
  { "rcp rn f32",                              "a = a",     .warp = reciprocal_f32 },
  { "rcp rn f64",                              "a = a",     .warp = reciprocal_f64 },
  { "rcp " ROUNDING " ftz? f32",               "a = a",     .lane = reciprocal },
  { "rcp " DIRECTED " f64",                    "a = a",     .lane = reciprocal },
  { "sqrt rn f32",                             "a = a",     .warp = root_f32 },
  { "sqrt rn f64",                             "a = a",     .warp = root_f64 },
  { "sqrt " ROUNDING " ftz? f32",              "a = a",     .lane = root },
  { "sqrt " DIRECTED " f64",                   "a = a",     .lane = root },

  { "neg f32",                                 "a = a",     .warp = negate_f32 },
  { "neg ftz? f32|" HALVES,                    "a = a",     .lane = negate },
  { "neg f64",                                 "a = a",     .warp = negate_f64 },
  { "neg " BFLOATS,                            "a = a",     .lane = negate },
  { "abs f32",                                 "a = a",     .warp = absolute_f32 },
  { "abs ftz? f32|" HALVES,                    "a = a",     .lane = absolute },
  { "abs f64",                                 "a = a",     .warp = absolute_f64 },
  { "abs " BFLOATS,                            "a = a",     .lane = absolute },
  { "copysign f32",                            "a = a a",   .warp = copy_sign_f32 },
  { "copysign f64",                            "a = a a",   .lane = copy_sign },

  { "min f32",                                 "a = a a",   .warp = minimum_f32 },
  { "min f64",                                 "a = a a",   .lane = minimum },
  { "min ftz? NaN? f32|" HALVES,               "a = a a",   .lane = minimum },
  { "min NaN? " BFLOATS,                       "a = a a",   .lane = minimum },
  { "min ftz? NaN? xorsign abs f32|" HALVES,   "a = a a",   .lane = minimum },
  { "min NaN? xorsign abs " BFLOATS,           "a = a a",   .lane = minimum },
  { "max f32",                                 "a = a a",   .warp = maximum_f32 },
  { "max f64",                                 "a = a a",   .lane = maximum },
  { "max ftz? NaN? f32|" HALVES,               "a = a a",   .lane = maximum },
  { "max NaN? " BFLOATS,                       "a = a a",   .lane = maximum },
  { "max ftz? NaN? xorsign abs f32|" HALVES,   "a = a a",   .lane = maximum },
  { "max NaN? xorsign abs " BFLOATS,           "a = a a",   .lane = maximum },
  { NULL },
};
/* clang-format on */
