/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An imaginary run whose totals can be worked out by hand. A failed write ends the program. */
#ifndef EAR_TEST_WORKLOAD_H
#define EAR_TEST_WORKLOAD_H

#include "runtime/trace/samples.h"
#include "viewer/support/allocation.h"

/* Below `limit`; seeded by srand48. */
uint64_t draw(uint64_t limit);

void require_written(bool written);
void write_table(struct ear_encoder *encoder, const struct ear_table_view *table);

void write_catalog(struct ear_encoder *encoder, bool timed);

/* Renames the objects of the catalog. */
void write_awkward_names(struct ear_encoder *encoder);

void write_known_samples(struct ear_encoder *encoder, bool timed);
void write_mixed_samples(struct ear_encoder *encoder, uint64_t count);

#endif
