/* The machine instructions that a PTX instruction is likely to become. */
#pragma once

#include "gpu/estimate/registers.h"

/* Fractions are for what the assembler does only now and then, or may give to either of two units. */
typedef struct {
  float instructions;
  float floats; /* of those, for each unit */
  float multiplies;
  float integers;
  float specials;
  float doubles;
  float depth;        /* of the longest chain among them, in plain instructions */
  gboolean is_serial; /* it holds a branch, so nothing else of its warp runs meanwhile */
  float flops;        /* a lane */
} WgExpansion;

/* @reuses_divisor: it divides by what an earlier instruction has, or by what its loop does not change. */
WgExpansion wg_instruction_expand (const WgPtxInstruction *self, const WgRegisterFacts *registers,
                                   gboolean reuses_divisor);
