/* The types of a buffer's elements, and the values that buffers start with. Host and GPU share this file. */
#pragma once

#include "gpu/model/portable.h"

typedef enum {
  WG_ELEMENT_I8,
  WG_ELEMENT_U8,
  WG_ELEMENT_I16,
  WG_ELEMENT_U16,
  WG_ELEMENT_I32,
  WG_ELEMENT_U32,
  WG_ELEMENT_I64,
  WG_ELEMENT_U64,
  WG_ELEMENT_F16,
  WG_ELEMENT_F32,
  WG_ELEMENT_F64,
} WgElement;

typedef enum {
  WG_FILL_ZEROS,
  WG_FILL_ONES,
  WG_FILL_IOTA,
  WG_FILL_RANDOM,
  WG_FILL_CONTENTS, /* given bytes, as from a .npy file */
  WG_FILL_OUT,      /* counts as uninitialised; both engines hold zeros there */
  WG_FILL_DIGITS,
} WgFill;

WG_PORTABLE uint32_t
wg_element_bytes (WgElement element)
{
  return element >= WG_ELEMENT_F16 ? 2U << (element - WG_ELEMENT_F16) : 1U << (element / 2);
}

WG_PORTABLE int
wg_element_is_float (WgElement element)
{
  return element >= WG_ELEMENT_F16;
}

WG_PORTABLE int
wg_element_is_signed_integer (WgElement element)
{
  return element < WG_ELEMENT_F16 && element % 2 == 0;
}

/* A half has a sign, five bits of exponent and ten of fraction. */
WG_PORTABLE double
wg_half_to_double (uint16_t half)
{
  uint64_t exponent = half >> 10 & 0x1F;
  uint64_t fraction = half & 0x3FF;
  double magnitude = (double) fraction / (1 << 24);
  if (exponent != 0) {
    uint64_t bits = (exponent == 0x1F ? 0x7FF : exponent + 1023 - 15) << 52 | fraction << 42;
    memcpy (&magnitude, &bits, sizeof magnitude);
  }
  return half & 0x8000 ? -magnitude : magnitude;
}

/* Rounds to the nearest half, and a tie to the even one. */
WG_PORTABLE uint16_t
wg_half_from_double (double value)
{
  uint64_t bits = 0;
  memcpy (&bits, &value, sizeof bits);
  uint32_t sign = (uint32_t) (bits >> 48) & 0x8000;
  int32_t exponent = (int32_t) (bits >> 52 & 0x7FF) - 1023;
  double magnitude = fabs (value);
  if (exponent > 15)
    return (uint16_t) (sign | (isnan (value) ? 0x7E00 : 0x7C00));
  if (exponent < -14)
    exponent = -14;

  /* The leading 1 is counted among the steps, so a fraction that rounds up carries into the exponent. */
  uint32_t steps = (uint32_t) rint (ldexp (magnitude, 10 - exponent));
  return (uint16_t) (sign | (((uint32_t) (exponent + 14) << 10) + steps));
}

/* The value of the element whose bytes are the low bytes of @bits. */
WG_PORTABLE double
wg_element_to_double (WgElement element, uint64_t bits)
{
  if (element == WG_ELEMENT_F32) {
    uint32_t word = (uint32_t) bits;
    float value = 0;
    memcpy (&value, &word, sizeof value);
    return value;
  }
  if (element == WG_ELEMENT_F64) {
    double value = 0;
    memcpy (&value, &bits, sizeof value);
    return value;
  }
  if (element == WG_ELEMENT_F16)
    return wg_half_to_double ((uint16_t) bits);

  uint32_t unused = 64 - 8 * wg_element_bytes (element);
  if (wg_element_is_signed_integer (element))
    return (double) ((int64_t) (bits << unused) >> unused);
  return (double) (bits << unused >> unused);
}

/* The bits of the nearest value of @element, which is one of the floats. */
WG_PORTABLE uint64_t
wg_element_from_double (WgElement element, double value)
{
  if (element == WG_ELEMENT_F32) {
    float narrow = (float) value;
    uint32_t word = 0;
    memcpy (&word, &narrow, sizeof word);
    return word;
  }
  if (element == WG_ELEMENT_F16)
    return wg_half_from_double (value);

  uint64_t bits = 0;
  memcpy (&bits, &value, sizeof bits);
  return bits;
}

/* The hash behind WG_FILL_RANDOM and WG_FILL_DIGITS. Saved answers depend on it, so it never changes. */
WG_PORTABLE uint32_t
wg_fill_hash (uint32_t position, uint64_t index)
{
  uint32_t hash = (uint32_t) index + 0x9E3779B9U * (position + 1);
  hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
  return hash ^ hash >> 16;
}

/* The bits of element @index of the parameter at @position, for any fill but WG_FILL_CONTENTS. */
WG_PORTABLE uint64_t
wg_fill_bits (WgFill fill, WgElement element, uint32_t position, uint64_t index)
{
  if (fill == WG_FILL_RANDOM) {
    uint32_t hash = wg_fill_hash (position, index);
    if (!wg_element_is_float (element))
      return hash >> 24;
    return wg_element_from_double (element, (double) (int32_t) (hash >> 8) / (1 << 24));
  }
  if (fill != WG_FILL_ONES && fill != WG_FILL_IOTA && fill != WG_FILL_DIGITS)
    return 0;

  uint64_t number = fill == WG_FILL_ONES ? 1 : index;
  /* Never 0, which would look like padding, and hide a term that a sum leaves out. */
  if (fill == WG_FILL_DIGITS)
    number = 1 + wg_fill_hash (position, index) % 9;
  if (wg_element_is_float (element))
    return wg_element_from_double (element, (double) (int64_t) number);
  uint32_t unused = 64 - 8 * wg_element_bytes (element);
  return number << unused >> unused;
}
