/* What the compiler is shown of an experiment: its source with the constants put in, and its headers. */
#pragma once

#include "gpu/formats/experiment.h"
#include "gpu/model/source-file.h"

/* The header that is to be included before anything else. */
#define WG_UNIT_PRELUDE "warpglass-prelude.h"

typedef struct {
  GPtrArray *sources; /* of WgSourceFile, with paths in characters that PTX can hold */
  char *text;
  char *instance;               /* of a kernel template, as in "scale<float>"; or NULL */
  GHashTable *headers;          /* from a name as it is included to its text */
  gboolean calls_host_function; /* from device code, which is a mistake */
} WgUnit;

WgUnit *wg_unit_prepare (const WgExperiment *experiment, GError **error);
void wg_unit_free (WgUnit *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgUnit, wg_unit_free)
