/* The instructions that PTX defines only to within an error. These give the nearest answer, which is within
 * that error of the GPU's. */
#include "gpu/engine/sim/alu/lanes.h"
#include "gpu/engine/sim/alu/real.h"

#define UPPER_WORD UINT64_C (0xFFFFFFFF00000000)
#define COARSE_NAN UINT64_C (0x7FFFFFFF00000000)

/* 2^value, from its whole part and a series for the rest that is good to eleven digits. Unlike the C
 * library's, it can be vector code, and expf() rests on it. */
static inline float
raise_two (float value)
{
  float bounded = CLAMP (value, -200, 200);
  float whole = rintf (bounded);
  double x = (bounded - whole) * G_LN2;
  double tail = 1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040 + x * (1.0 / 40320 + x * (1.0 / 362880))));
  double series = 1 + x * (1 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * tail))));

  /* Adding this leaves the whole part in the low bits, from where it is shifted into the exponent. */
  uint64_t exponent = wg_double_bits (whole + 0x1.8p52) << (DBL_MANT_DIG - 1);
  return isnan (value) ? value : (float) wg_bits_double (wg_double_bits (series) + exponent);
}

/* A division multiplies by the reciprocal, which is flushed to zero where the divisor is huge. */
static inline double
reach_of_divisor (double divisor)
{
  return fabs (divisor) > 1 / FLT_MIN ? copysign (INFINITY, divisor) : divisor;
}

WG_UNARY (reciprocal_flushed, uint32_t, float, wg_float_result (wg_flush (1 / wg_flush (a))))
WG_UNARY (power_of_two_flushed, uint32_t, float, wg_float_result (wg_flush (raise_two (a))))

/* What the fast functions of floats become. Each is worked out in doubles, as those of one lane below are. */
WG_UNARY (reciprocal_root_f32, uint32_t, float, wg_float_result ((float) (1 / sqrt ((double) a))))
WG_UNARY (sine_f32, uint32_t, float, wg_float_result ((float) sin ((double) wg_flush (a))))
WG_UNARY (cosine_f32, uint32_t, float, wg_float_result ((float) cos ((double) a)))
WG_UNARY (logarithm_f32, uint32_t, float, wg_float_result ((float) log2 ((double) a)))
WG_UNARY (power_of_two_f32, uint32_t, float, wg_float_result ((float) exp2 ((double) a)))
WG_BINARY (divide_f32, uint32_t, float, float, wg_float_result ((float) (a / reach_of_divisor (b))))

static double
source (const WgAluLane *lane, uint64_t bits)
{
  return wg_real_value (bits, lane->types[0], lane->flags);
}

#define APPROXIMATE(name, expression)                                                                        \
  static uint64_t name (WgAluLane *lane)                                                                     \
  {                                                                                                          \
    double a = source (lane, lane->a);                                                                       \
    return wg_real_round (expression, lane->types[0], lane->flags);                                          \
  }

APPROXIMATE (reciprocal, 1 / a)
APPROXIMATE (root, sqrt (a))
APPROXIMATE (reciprocal_root, 1 / sqrt (a))
APPROXIMATE (sine, sin (fabs (a) < FLT_MIN ? copysign (0, a) : a))
APPROXIMATE (cosine, cos (a))
APPROXIMATE (logarithm, log2 (a))
APPROXIMATE (power_of_two, exp2 (a))
APPROXIMATE (hyperbolic_tangent, tanh (a))
APPROXIMATE (divide_fully, a / source (lane, lane->b))
APPROXIMATE (divide, a / reach_of_divisor (source (lane, lane->b)))

/* The seeds of Newton's method for doubles read and write the upper word only. */
static double
coarsen (double value)
{
  return fabs (value) < DBL_MIN ? copysign (0, value) : wg_bits_double (wg_double_bits (value) & UPPER_WORD);
}

static uint64_t
coarse_result (double value)
{
  return isnan (value) ? COARSE_NAN : wg_double_bits (coarsen (value));
}

static uint64_t
coarse_reciprocal (WgAluLane *lane)
{
  return coarse_result (1 / coarsen (wg_bits_double (lane->a)));
}

static uint64_t
coarse_reciprocal_root (WgAluLane *lane)
{
  return coarse_result (1 / sqrt (coarsen (wg_bits_double (lane->a))));
}

/* clang-format off */
const WgAluRow wg_alu_approximations[] = {
  { "div approx f32",                        "a = a a", .warp = divide_f32 },
  { "rsqrt approx f32",                      "a = a",   .warp = reciprocal_root_f32 },
  { "sin approx f32",                        "a = a",   .warp = sine_f32 },
  { "cos approx f32",                        "a = a",   .warp = cosine_f32 },
  { "lg2 approx f32",                        "a = a",   .warp = logarithm_f32 },
  { "ex2 approx f32",                        "a = a",   .warp = power_of_two_f32 },
  { "div approx ftz? f32",                   "a = a a", .lane = divide },
  { "div full ftz? f32",                     "a = a a", .lane = divide_fully },
  { "rcp approx ftz f32",                    "a = a",   .warp = reciprocal_flushed },
  { "rcp approx f32",                        "a = a",   .lane = reciprocal },
  { "rcp approx ftz f64",                    "a = a",   .lane = coarse_reciprocal },
  { "sqrt approx ftz? f32",                  "a = a",   .lane = root },
  { "rsqrt approx ftz? f32",                 "a = a",   .lane = reciprocal_root },
  { "rsqrt approx f64",                      "a = a",   .lane = reciprocal_root },
  { "rsqrt approx ftz f64",                  "a = a",   .lane = coarse_reciprocal_root },
  { "sin approx ftz? f32",                   "a = a",   .lane = sine },
  { "cos approx ftz? f32",                   "a = a",   .lane = cosine },
  { "lg2 approx ftz? f32",                   "a = a",   .lane = logarithm },
  { "ex2 approx ftz f32",                    "a = a",   .warp = power_of_two_flushed },
  { "ex2 approx f32|f16|f16x2",              "a = a",   .lane = power_of_two },
  { "ex2 approx ftz bf16|bf16x2",            "a = a",   .lane = power_of_two },
  { "tanh approx f32|f16|f16x2|bf16|bf16x2", "a = a",   .lane = hyperbolic_tangent },
  { NULL },
};
/* clang-format on */
