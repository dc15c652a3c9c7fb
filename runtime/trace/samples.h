/* SPDX-License-Identifier: MIT */
/* Collects samples, and encodes them as a SAMPLES chunk with its SUMS chunk. */
#ifndef EAR_TRACE_SAMPLES_H
#define EAR_TRACE_SAMPLES_H

#include "runtime/trace/encode.h"

/* One row of EAR_TABLE_SAMPLES. */
struct ear_sample {
    uint64_t time, address, epoch, weight;
    uint32_t site, object, thread, region;
    int32_t latency;
    uint16_t core, size, node;
    uint8_t flags, new_lines, level, snoop, tlb;
};

/* Sets of the columns that only some engines fill. */
#define EAR_COLUMN_BIT(id) ((uint64_t)1 << (id))

struct ear_sample_batch;

size_t ear_sample_batch_size(void);

/* `memory` holds ear_sample_batch_size() bytes, which began zeroed, and stays the caller's.
   `optional_columns` names those of LATENCY, NEW_LINES, LEVEL, SNOOP, TLB and NODE that are stored.
 */
struct ear_sample_batch *ear_sample_batch_init(void *memory, uint64_t optional_columns);

/* Returns true when the batch is full, and must be encoded before the next sample. */
bool ear_sample_batch_add(struct ear_sample_batch *batch, const struct ear_sample *sample);

uint32_t ear_sample_batch_rows(const struct ear_sample_batch *batch);

/* Empties the batch, even if encoding fails. An empty batch writes nothing. */
bool ear_sample_batch_encode(struct ear_sample_batch *batch, struct ear_encoder *encoder);

/* The way back: sets the member that a column stands for. */
void ear_set_sample_column(struct ear_sample *samples, size_t count, enum ear_column_id id,
                           const uint64_t *values);

#endif
