/* A mark as one HTML file for its student. It has no script, and nothing of the reference or of other
 * submissions. Any thread may call. */
#pragma once

#include "gpu/marking/mark.h"

/* @submission is NULL if it could not be read. */
char *wg_feedback_page_format (const WgMark *mark, const WgSubmission *submission);
