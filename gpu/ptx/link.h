/* Joins the PTX of a program's source files into one module, so that everything else knows only one. */
#pragma once

#include <glib.h>

/* Where several files have a name each for themselves, the later ones get this and their number after it. */
#define WG_PTX_UNIT_MARK "$unit"

typedef struct {
  const char *text;
  const char *debug_text;  /* the same file built with -G, or NULL */
  gboolean is_relocatable; /* built with -rdc, so that its visible names are every such file's */
} WgPtxUnit;

typedef struct {
  char *text;
  char *debug_text;   /* NULL unless every unit has one */
  GHashTable *marked; /* the set of names that got WG_PTX_UNIT_MARK, with it */
} WgLinkedPtx;

/* Units are numbered from 0. */
void wg_ptx_link (const WgPtxUnit *units, guint n_units, WgLinkedPtx *linked);
void wg_linked_ptx_clear (WgLinkedPtx *self);
/* Whether @text declares any function or variable. */
gboolean wg_ptx_has_code (const char *text);
/* Adds the path in each of the text's .file directives to @paths. */
void wg_ptx_list_files (const char *text, GPtrArray *paths);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgLinkedPtx, wg_linked_ptx_clear)
