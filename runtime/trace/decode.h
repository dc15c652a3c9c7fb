/* SPDX-License-Identifier: MIT */
/* Reads back the samples that this runtime wrote. Allocates nothing and does no I/O. */
#ifndef EAR_TRACE_DECODE_H
#define EAR_TRACE_DECODE_H

#include "runtime/trace/samples.h"

struct ear_decoder;

size_t ear_decoder_size(void);

/* `memory` holds ear_decoder_size() bytes, aligned as by malloc, and stays the caller's. */
struct ear_decoder *ear_decoder_init(void *memory);

/* Takes a whole SAMPLES chunk. Returns its rows, which last until the next call, or null if it is
   damaged. */
const struct ear_sample *ear_decode_samples(struct ear_decoder *decoder,
                                            const struct ear_chunk_header *chunk);

#endif
