/* The elements from WG_ELEMENT_I32 on are in the order of C's conversions, so two meet in the later one. */
#include "gpu/inspect/arithmetic.h"

static const WgOperand undefined = { 0 };

WgOperand
wg_operand_from_whole (WgElement type, uint64_t whole)
{
  uint32_t spare = 64 - 8 * wg_element_bytes (type);
  whole = wg_element_is_signed_integer (type) ? (uint64_t) ((int64_t) (whole << spare) >> spare)
                                              : whole << spare >> spare;
  return (WgOperand){ TRUE, MAX (type, WG_ELEMENT_I32), whole };
}

WgOperand
wg_operand_from_real (WgElement type, double real)
{
  return (WgOperand){ TRUE, MAX (type, WG_ELEMENT_F32), 0, type == WG_ELEMENT_F64 ? real : (float) real };
}

WgOperand
wg_operand_from_bits (WgElement type, uint64_t bits)
{
  return wg_element_is_float (type) ? wg_operand_from_real (type, wg_element_to_double (type, bits))
                                    : wg_operand_from_whole (type, bits);
}

gboolean
wg_operand_is_true (WgOperand self)
{
  return self.whole != 0 || self.real != 0;
}

static WgOperand
from_truth (gboolean truth)
{
  return wg_operand_from_whole (WG_ELEMENT_I32, truth != FALSE);
}

/* @type is no earlier than its own. */
static WgOperand
convert (WgOperand self, WgElement type)
{
  if (!self.is_defined)
    return undefined;
  if (!wg_element_is_float (type))
    return wg_operand_from_whole (type, self.whole);
  if (wg_element_is_float (self.type))
    return wg_operand_from_real (type, self.real);
  return wg_operand_from_real (type, wg_element_is_signed_integer (self.type) ? (double) (int64_t) self.whole
                                                                              : (double) self.whole);
}

WgOperand
wg_operand_apply_prefix (char sign, WgOperand operand)
{
  if (!operand.is_defined || sign == '+')
    return operand;
  if (sign == '!')
    return from_truth (!wg_operand_is_true (operand));
  if (wg_element_is_float (operand.type))
    return sign == '-' ? wg_operand_from_real (operand.type, -operand.real) : undefined;
  return wg_operand_from_whole (operand.type, sign == '-' ? -operand.whole : ~operand.whole);
}

static WgOperand
shift (char direction, WgOperand left, WgOperand right)
{
  if (wg_element_is_float (MAX (left.type, right.type)) ||
      right.whole >= 8 * (uint64_t) wg_element_bytes (left.type))
    return undefined;
  if (direction == '<')
    return wg_operand_from_whole (left.type, left.whole << right.whole);
  return wg_operand_from_whole (left.type, wg_element_is_signed_integer (left.type)
                                               ? (uint64_t) ((int64_t) left.whole >> right.whole)
                                               : left.whole >> right.whole);
}

/* From here on, both have one type. */

static gboolean
is_less (WgOperand a, WgOperand b)
{
  if (wg_element_is_float (a.type))
    return a.real < b.real;
  return wg_element_is_signed_integer (a.type) ? (int64_t) a.whole < (int64_t) b.whole : a.whole < b.whole;
}

static gboolean
compare (const char *sign, WgOperand a, WgOperand b)
{
  gboolean is_equal = a.whole == b.whole && a.real == b.real;
  if (sign[0] == '!')
    return !is_equal;
  return (sign[1] == '=' && is_equal) || (sign[0] == '<' && is_less (a, b)) ||
         (sign[0] == '>' && is_less (b, a));
}

static WgOperand
combine_reals (char sign, WgOperand a, WgOperand b)
{
  switch (sign) {
  case '+':
    return wg_operand_from_real (a.type, a.real + b.real);
  case '-':
    return wg_operand_from_real (a.type, a.real - b.real);
  case '*':
    return wg_operand_from_real (a.type, a.real * b.real);
  case '/':
    return wg_operand_from_real (a.type, a.real / b.real);
  default:
    return undefined;
  }
}

static WgOperand
divide (WgOperand a, WgOperand b)
{
  if (b.whole == 0)
    return undefined;
  if (!wg_element_is_signed_integer (a.type))
    return wg_operand_from_whole (a.type, a.whole / b.whole);
  /* The lowest number over -1 would trap. */
  return wg_operand_from_whole (
      a.type, b.whole == UINT64_MAX ? -a.whole : (uint64_t) ((int64_t) a.whole / (int64_t) b.whole));
}

static WgOperand
combine_wholes (char sign, WgOperand a, WgOperand b)
{
  switch (sign) {
  case '|':
    return wg_operand_from_whole (a.type, a.whole | b.whole);
  case '^':
    return wg_operand_from_whole (a.type, a.whole ^ b.whole);
  case '&':
    return wg_operand_from_whole (a.type, a.whole & b.whole);
  case '+':
    return wg_operand_from_whole (a.type, a.whole + b.whole);
  case '-':
    return wg_operand_from_whole (a.type, a.whole - b.whole);
  case '*':
    return wg_operand_from_whole (a.type, a.whole * b.whole);
  case '/':
    return divide (a, b);
  default:
    return b.whole == 0 ? undefined : wg_operand_from_whole (a.type, a.whole - divide (a, b).whole * b.whole);
  }
}

WgOperand
wg_operand_apply (const char *sign, WgOperand left, WgOperand right)
{
  gboolean is_doubled = sign[0] == sign[1];
  gboolean is_logical = is_doubled && (sign[0] == '|' || sign[0] == '&');

  if (is_logical && left.is_defined && wg_operand_is_true (left) == (sign[0] == '|'))
    return from_truth (wg_operand_is_true (left));
  if (!left.is_defined || !right.is_defined)
    return undefined;
  if (is_logical)
    return from_truth (wg_operand_is_true (right));
  if (is_doubled && sign[0] != '=')
    return shift (sign[0], left, right);

  WgElement type = MAX (left.type, right.type);
  WgOperand a = convert (left, type), b = convert (right, type);
  if (strchr ("=!<>", sign[0]) != NULL)
    return from_truth (compare (sign, a, b));
  return wg_element_is_float (type) ? combine_reals (sign[0], a, b) : combine_wholes (sign[0], a, b);
}

WgOperand
wg_operand_choose (WgOperand test, WgOperand if_true, WgOperand if_false)
{
  if (!test.is_defined)
    return undefined;
  return convert (wg_operand_is_true (test) ? if_true : if_false, MAX (if_true.type, if_false.type));
}
