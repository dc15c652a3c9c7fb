/* SPDX-License-Identifier: MIT */
/* Turns the processor's ticks into time. Not for hooks. */
#ifndef EAR_CLOCK_H
#define EAR_CLOCK_H

#include <stdint.h>

/* Starts the run's time. */
void ear_clock_start(void);

/* Sets the rate of the conversions below from the time since the start. Returns the ticks in a
   second. */
uint64_t ear_clock_calibrate(void);

uint64_t ear_nanoseconds(uint64_t ticks);

/* Since the start of the run. 0 stays 0. */
uint64_t ear_time_of(uint64_t ticks);

#endif
