/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The time of a modelled run that its accesses do not account for. */
#ifndef EARVIEW_FINDINGS_ARITHMETIC_H
#define EARVIEW_FINDINGS_ARITHMETIC_H

#include "viewer/findings/survey.h"

/* Lengthens the phases and the survey by as much as the run's clock proves. Call it once every
   modelled cost is in. */
void add_arithmetic(struct survey *survey);

#endif
