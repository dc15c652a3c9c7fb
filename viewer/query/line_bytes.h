/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which bytes of a cache line threads have in common: what tells true sharing from false. */
#ifndef EARVIEW_QUERY_LINE_BYTES_H
#define EARVIEW_QUERY_LINE_BYTES_H

#include <stdbool.h>
#include <stdint.h>

/* A line has a bit for each of so many parts, lowest address first. */
#define LINE_PARTS 64

/* Start with zeros. */
struct line_bytes {
    uint64_t written, by_several, by_earlier_threads;
    uint64_t thread, by_this_thread;
};

/* Add the uses of one thread together. */
static inline void line_bytes_add(struct line_bytes *line, uint64_t thread, uint64_t parts,
                                  bool store)
{
    if (thread != line->thread) {
        line->by_earlier_threads |= line->by_this_thread;
        line->by_this_thread = 0;
        line->thread = thread;
    }
    line->by_this_thread |= parts;
    line->by_several |= line->by_earlier_threads & parts;
    line->written |= store ? parts : 0;
}

/* Those that one thread writes and another uses. */
static inline uint64_t truly_shared(const struct line_bytes *line)
{
    return line->written & line->by_several;
}

#endif
