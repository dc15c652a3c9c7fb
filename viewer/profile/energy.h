/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives regions the energy that their nodes used while they ran. */
#ifndef EARVIEW_PROFILE_ENERGY_H
#define EARVIEW_PROFILE_ENERGY_H

#include "viewer/profile/profile.h"

/* The number of a region's row in the profile, or SIZE_MAX. */
typedef size_t row_finder_of_region(void *context, const struct region *region);

/* Sets the energy, power and frequency of the rows, where readings cover their time on every node.
 */
void energy_attribute(struct profile *profile, struct trace *trace, const stretch_list *meter,
                      row_finder_of_region *row_of, void *context);

#endif
