/* SPDX-License-Identifier: MIT */
/* Whether this machine's timer can time a single load. Not for hooks. */
#ifndef EAR_PROBE_RESOLUTION_H
#define EAR_PROBE_RESOLUTION_H

/* The nanoseconds by which the timer moves at once, if that is too coarse; else 0. */
unsigned probe_coarse_step_ns(void);

#endif
