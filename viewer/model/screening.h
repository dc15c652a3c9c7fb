/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Rank correlations, and MuMMI's choice of counters. A set of counters has a bit for each. */
#ifndef EARVIEW_MODEL_SCREENING_H
#define EARVIEW_MODEL_SCREENING_H

#include "viewer/model/model.h"

/* Of a counter's rate with another's, or with the target for NO_COUNTER. Ties get their mean rank.
   NAN if either is constant. */
double spearman(struct sample sample, enum basis basis, size_t counter, size_t other);

uint64_t varying_counters(struct sample sample, enum basis basis);

/* Of the rates per cycle that correlate with the target, the one that loads most on each leading
   principal component. */
uint64_t screen_counters(struct sample sample, double least_spearman);

#endif
