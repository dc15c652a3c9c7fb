/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns a perf.data file into a trace. */
#ifndef EARVIEW_IMPORT_IMPORT_H
#define EARVIEW_IMPORT_IMPORT_H

#include "runtime/trace/encode.h"

struct import_counts {
    uint64_t samples, lost, throttled;
    uint64_t without_address, damaged; /* samples that were left out */
    bool is_cut;                       /* the file ends early */
};

/* Returns NULL, or a message that the caller frees; what the sink has had is then no trace. */
char *import_perf_data(const void *bytes, size_t size, ear_chunk_sink *sink, void *context,
                       struct import_counts *counts);

#endif
