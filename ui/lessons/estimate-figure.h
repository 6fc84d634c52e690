/* A lesson's figures that come from a run's estimate, such as "estimate" and "estimate busy l2". Any thread
 * may call this. */
#pragma once

#include "ui/lessons/figure.h"

/* @words are those after "estimate", and @report may be NULL. Otherwise it is as wg_figure_find. */
gboolean wg_estimate_figure_find (char **words, const WgReport *report, WgFigure *figure, GError **error);
