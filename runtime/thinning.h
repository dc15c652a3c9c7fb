/* SPDX-License-Identifier: MIT */
/* Holds the trace to its size. Each rewrite keeps a random half of the bursts at double weight, and
   later bursts are admitted half as often, so every part of the run is thinned alike. For the
   recorder's thread. */
#ifndef EAR_THINNING_H
#define EAR_THINNING_H

#include "runtime/trace/samples.h"

void ear_thinning_start(void);

/* One burst in this many is in the trace. */
uint64_t ear_thinning_factor(void);

/* Whether a new sample goes into the trace. Corrects its weight. */
bool ear_thinning_admits(struct ear_sample *sample);

/* What a rewrite needs of the recorder. These return false to give up. */
struct ear_rewrite {
    uint64_t columns; /* as for ear_sample_batch_init */
    uint32_t batch_rows;
    /* Adds new samples to the old trace. With `is_ending`, only those that it has taken in. */
    bool (*keep_recording)(bool is_ending);
    /* Writes all the counts of the run. */
    bool (*write_counts)(struct ear_encoder *encoder);

    uint64_t samples, untimed; /* that the new trace holds */
};

bool ear_halve_trace(struct ear_rewrite *rewrite);

#endif
