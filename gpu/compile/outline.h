/* The declarations of a C++ file, found by its brackets and without a compiler. */
#pragma once

#include <glib.h>

typedef enum {
  WG_PIECE_DEVICE,        /* it is marked as the GPU's, or it is not understood */
  WG_PIECE_SHARED,        /* a type or a constant, which either side may use */
  WG_PIECE_MACRO,         /* a #define */
  WG_PIECE_HOST_FUNCTION, /* with no __device__ or __global__ */
  WG_PIECE_HOST_METHOD,   /* the same, inside a struct */
  WG_PIECE_HOST_OTHER,    /* such as a variable */
} WgPieceKind;

typedef struct {
  WgPieceKind kind;
  char *place; /* in the text that was read */
  size_t length;
  char *code;  /* without comments, literals, directives and a struct's host methods */
  GStrv names; /* that it declares */
} WgPiece;

/* The WgPiece of all the NULL-terminated @texts, which may use each other's macros. */
GPtrArray *wg_outline_read (char *const *texts);
