/* The named whole numbers of a kernel file, such as N and TILE. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
  char *name;
  int64_t value;
  gboolean is_passed; /* the header gives it to the kernel as an argument, as in n=N */
} WgConstant;

/* A GArray of WgConstant that owns their names. Finding takes NULL for an empty list. */
GArray *wg_constant_list_new (void);
WgConstant *wg_constant_list_find (const GArray *constants, const char *name);
void wg_constant_list_set (GArray *constants, const char *name, int64_t value);
