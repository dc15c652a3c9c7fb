/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a burst of consecutive accesses shows about each of them. */
#ifndef EARVIEW_FINDINGS_BURSTS_H
#define EARVIEW_FINDINGS_BURSTS_H

#include "viewer/findings/survey.h"

/* Takes visits in the order of the trace, with `burst` set where one starts. Sorts them, numbers
   the bursts, and fills in what those show. Without bursts, each visit is one. */
void study_bursts(struct survey *survey);

#endif
