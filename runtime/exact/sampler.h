/* SPDX-License-Identifier: MIT */
/* Draws a weighted sample from a stream of events. The stream is cut into strata, and from each one
   burst is taken at random. */
#ifndef EAR_EXACT_SAMPLER_H
#define EAR_EXACT_SAMPLER_H

#include <stdbool.h>
#include <stdint.h>

struct exact_sampler {
    uint64_t skip;    /* events before the next burst; the caller counts them off */
    uint32_t left;    /* in that burst, and these too */
    bool is_starting; /* none of it has been queued */
    int32_t period;
    uint64_t weight, rest_of_stratum, seen, random;
};

/* Call it before looking at `skip`. With period 0, bursts are `length` events long, and strata grow
   with the run; with another, it is the length of a stratum, and a burst is one event. */
void exact_draw_burst(struct exact_sampler *sampler, int32_t period, uint32_t length);

#endif
