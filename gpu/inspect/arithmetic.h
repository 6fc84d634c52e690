/* C's operators on C's numbers, with its conversions, for values that may be undefined. */
#pragma once

#include "gpu/model/element.h"

#include <glib.h>

/* All zeros is undefined. */
typedef struct {
  gboolean is_defined;
  WgElement type; /* no narrower than an int or a float */
  uint64_t whole; /* extended by its sign, if the type has one */
  double real;
} WgOperand;

/* These two convert to @type, and promote that. */
WgOperand wg_operand_from_whole (WgElement type, uint64_t whole);
WgOperand wg_operand_from_real (WgElement type, double real);
WgOperand wg_operand_from_bits (WgElement type, uint64_t bits);

/* FALSE if it is zero or undefined. */
gboolean wg_operand_is_true (WgOperand self);

/* What C leaves undefined or forbids, such as 1 / 0 or 1.5 & 1, is undefined. Signed numbers wrap round. */
WgOperand wg_operand_apply_prefix (char sign, WgOperand operand);
WgOperand wg_operand_apply (const char *sign, WgOperand left, WgOperand right);
/* test ? if_true : if_false */
WgOperand wg_operand_choose (WgOperand test, WgOperand if_true, WgOperand if_false);
