/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A piece of an untrusted file. Past its end, numbers are 0 and pieces are empty. */
#ifndef EARVIEW_IMPORT_SPAN_H
#define EARVIEW_IMPORT_SPAN_H

#include <string.h>

#include "viewer/support/containers.h"

struct span {
    const uint8_t *bytes;
    size_t size;
};

#define TO_THE_END UINT64_MAX

static inline struct span span_part(struct span span, uint64_t offset, uint64_t size)
{
    offset = MIN(offset, span.size);
    return (struct span){offset ? span.bytes + offset : span.bytes, MIN(size, span.size - offset)};
}

static inline uint64_t span_number(struct span span, uint64_t offset, size_t size)
{
    uint64_t number = 0;
    if (offset <= span.size && size <= span.size - offset)
        memcpy(&number, span.bytes + offset, size);
    return number;
}

static inline uint64_t span_u64(struct span span, uint64_t offset)
{
    return span_number(span, offset, sizeof(uint64_t));
}

static inline uint32_t span_u32(struct span span, uint64_t offset)
{
    return (uint32_t)span_number(span, offset, sizeof(uint32_t));
}

/* At most LONGEST_SPAN_TEXT bytes, for the caller to free. */
#define LONGEST_SPAN_TEXT 4096
static inline char *span_text(struct span span, uint64_t offset)
{
    span = span_part(span, offset, LONGEST_SPAN_TEXT);
    return span.size ? xstrndup((const char *)span.bytes, span.size) : xstrdup("");
}

#endif
