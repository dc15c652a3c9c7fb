/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Estimates of time. All are in nanoseconds summed over threads, unless they say otherwise. */
#ifndef EARVIEW_FINDINGS_COST_H
#define EARVIEW_FINDINGS_COST_H

#include "viewer/findings/survey.h"

/* No change to its accesses saves all of a phase's time. */
#define MOST_SAVED 0.9

/* Fills in the phases' times, and the survey's. */
void time_phases(struct survey *survey);

void lengthen_phase(struct survey *survey, struct phase *phase, double cost);

/* Since the visit before, which must exist; 0 if that is another thread's. */
uint64_t gap_before(const struct visit *visit);

/* The modelled lines that a tier past L1 delivers: those that a prefetcher hides, or the rest. */
double lines_from(const struct stream *stream, enum tier tier, bool streamed);

/* Of one access, on average: measured, or modelled from its misses. 0 if it is not known. */
double stream_latency(const struct survey *survey, const struct stream *stream);

/* What its latency costs, beyond that of hits. */
double stream_wait(const struct survey *survey, const struct stream *stream);

/* The part of the wall time that a cost in a phase stands for, from 0 to 1. */
double wall_share(const struct survey *survey, const struct phase *phase, double cost);

/* The mean process's part of an INFO key that sums a time; 0 if it is not known. */
double time_of_process(const struct survey *survey, const char *key);

/* The wall time that shares are of. */
double wall_time(const struct survey *survey);

#endif
