/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a perf.data file says happened, in the order of time. */
#ifndef EARVIEW_IMPORT_TIMELINE_H
#define EARVIEW_IMPORT_TIMELINE_H

#include "runtime/pmu/records.h"
#include "viewer/import/perf_file.h"

/* One of the file's records, or past their count one of the timeline's own samples. */
struct moment {
    uint64_t time;
    size_t index;
};

struct timeline {
    LIST(struct moment) moments;
    /* Loads and stores from Arm SPE packets. Their thread is 0 if only their core is known. */
    LIST(struct pmu_sample) packet_samples;
    const struct perf_event *packet_event; /* NULL: there are no such packets */
};

struct timeline timeline_of(const struct perf_file *file);
void timeline_free(struct timeline *timeline);

#endif
