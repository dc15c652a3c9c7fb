/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How much memory some accesses range over, estimated from the addresses of a few of them. */
#ifndef EARVIEW_FINDINGS_FOOTPRINT_H
#define EARVIEW_FINDINGS_FOOTPRINT_H

#include "viewer/support/containers.h"

typedef LIST(uint64_t) number_list;

void numbers_sort(number_list *numbers);

/* Of sorted numbers; 0 if there are none. */
uint64_t numbers_quantile(const number_list *numbers, double share);

struct visit;

/* The bytes in the granules (lines or pages) that are touched. A burst's visits are together. */
double footprint_of(struct visit *const *visits, size_t count, uint64_t granule);

#endif
