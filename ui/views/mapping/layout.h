/* The shape in which a buffer is drawn, which need not be the one that it was declared with. */
#pragma once

#include "ui/views/mapping/survey.h"

/* @array with the rank and shape to draw it in, and its name borrowed. @fit is for @array as declared. */
WgArray wg_layout_choose (const WgArray *array, const WgFit *fit);
/* Sets the survey's size and extent, from its layout and its fit. */
void wg_survey_lay_out (WgSurvey *self);
/* The shape in which an image is surveyed: the channels of a pixel lie side by side in its row, unless each
 * has a plane of its own. */
WgArray wg_layout_of_image (const WgArray *array, const WgImage *image);
