/* SPDX-License-Identifier: MIT */
/* The INFO rows that describe the run. */
#ifndef EAR_DESCRIPTION_H
#define EAR_DESCRIPTION_H

#include "runtime/settings.h"
#include "runtime/trace/encode.h"

struct ear_totals {
    uint64_t samples, untimed, lost;
};

/* Those that are known at the start. */
void ear_describe_run(enum ear_event event);

/* Those in which a forked child differs from its parent. */
void ear_describe_child(void);

/* A task for the clerk: the caches and the NUMA nodes. */
bool ear_describe_machine(void *unused);

/* For the recorder: those that change as the run goes on. */
bool ear_write_progress(struct ear_encoder *target, const struct ear_totals *totals);

#endif
