/* SPDX-License-Identifier: MIT */
/* Applies EAR_REGIONS to each module's regions. */
#ifndef EAR_REGION_CHOICE_H
#define EAR_REGION_CHOICE_H

#include <stdbool.h>

#include "runtime/abi.h"

void ear_choose_regions(const struct ear_module *module);

/* Says so if EAR_REGIONS asks for what no module so far has. Returns whether it did. */
bool ear_report_missing_regions(void);

/* A bit for each event that the regions which would be chosen in this module ask for. */
uint32_t ear_events_of_regions(const struct ear_module *module);

#endif
