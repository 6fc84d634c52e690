/* One student's work: a .cu file, or a folder with such a file and its headers. */
#pragma once

#include "gpu/base/pack.h"

/* All that its compiler will be able to read. */
typedef struct {
  char *file_name;   /* of the file with the kernel, as messages have it */
  GHashTable *texts; /* from that name, and those of its other source files, to the text */
  GVariant *files;   /* see wg_request_make_source */
} WgSubmission;

/* Reads @place, and follows no link. In a folder the kernel's file is called @wanted_name; or with NULL, it
 * is the one that defines a kernel. @handouts are GFiles to put beside it, and in place of any file of their
 * names. */
WgSubmission *wg_submission_load (GFile *place, const char *wanted_name, const GPtrArray *handouts,
                                  GError **error);
void wg_submission_free (WgSubmission *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgSubmission, wg_submission_free)
