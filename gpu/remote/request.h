/* A job as it travels: the bodies of WG_MESSAGE_RUN and WG_MESSAGE_BASELINE. What is made here is floating.
 */
#pragma once

#include "gpu/jobs/job.h"
#include "gpu/remote/message.h"

/* A WG_SOURCE_TYPE: @file, among the files that it may use. */
GVariant *wg_request_make_source (GFile *file, WgPack *pack);
/* The same for the file that holds @experiment's header, with its fills and its reference. */
GVariant *wg_request_pack_header (const WgExperiment *experiment);

/* @header is NULL for the kernel's own. The two share no files, so a kernel cannot read what another's
 * header names. */
GVariant *wg_request_make (GVariant *kernel, GVariant *header, const WgSettings *settings,
                           const WgJobOptions *options);
GVariant *wg_request_make_for (const WgExperiment *experiment, const WgJobOptions *options);
GVariant *wg_request_make_options (const WgJobOptions *options);

/* The server's side. The experiment can read only the files that came with it. */
WgExperiment *wg_request_read_experiment (GVariant *request, GError **error);
gboolean wg_request_read_options (GVariant *options, WgJobOptions *into, GError **error);

/* The device that a profile's @text describes. It lives as long as the process. */
const WgDevice *wg_request_read_device (const char *text, GError **error);
