/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/interleaving.h"

#define FEWEST_LINES 16
#define BURSTS_PER_THREAD 12
#define MOST_THREADS 512

/* Whether an address's remainder by `period` tells which thread used it. */
static bool remainder_tells_thread(const struct stream *stream, uint64_t period)
{
    uint32_t *owners = xcalloc(period, sizeof *owners);
    size_t strays = 0, confirmed = 0;
    for (size_t index = 0; index < stream->visit_count && strays <= stream->visit_count / 50;
         index++) {
        const struct visit *visit = stream->visits[index];
        uint32_t *owner = &owners[visit->address % period];
        strays += *owner && *owner != visit->thread + 1;
        confirmed += *owner == visit->thread + 1;
        *owner = *owner ? *owner : visit->thread + 1;
    }
    free(owners);
    return strays <= stream->visit_count / 50 && confirmed > stream->visit_count / 5 * 4;
}

/* Whether the first two threads go over the same addresses, and do so in one epoch. */
static bool threads_meet(const struct stream *stream)
{
    struct range spans[2] = {{UINT64_MAX, 0}, {UINT64_MAX, 0}};
    struct numbering epochs = {0};
    bool share_epoch = false;
    for (size_t index = 0, nth = 0; index < stream->visit_count; index++) {
        const struct visit *visit = stream->visits[index];
        nth += index > 0 && visit->thread != stream->visits[index - 1]->thread;
        if (nth == 0)
            number_of(&epochs, key_with(0, visit->epoch));
        else
            share_epoch |= numbering_has(&epochs, key_with(0, visit->epoch));
        if (nth < 2)
            spans[nth] = (struct range){MIN(spans[nth].first, visit->address),
                                        MAX(spans[nth].last, visit->address)};
    }
    numbering_free(&epochs);
    struct range both = range_intersection(spans[0], spans[1]);
    return share_epoch && both.first < both.last && both.last - both.first >= FEWEST_LINES * LINE &&
           both.last - both.first > (spans[0].last - spans[0].first) / 2;
}

/* Under a dynamic schedule, the run is that of elements which a thread takes at once. */
static uint64_t dynamic_run(const struct stream *stream)
{
    const struct source_loop *loop = &stream->loops.inner;
    if (loop->schedule != SCHEDULE_DYNAMIC || loop->step_kind != STEP_CONSTANT || loop->step == 0)
        return 0;
    uint64_t steps = 0, skips = 0;
    for (size_t index = 1; index < stream->visit_count; index++) {
        const struct visit *before = stream->visits[index - 1], *visit = stream->visits[index];
        steps += before->burst == visit->burst;
        skips += before->burst == visit->burst && visit->address > before->address + loop->step;
    }
    return skips >= BURSTS_PER_THREAD && steps * loop->step < skips * LINE / 2
               ? steps / skips * loop->step
               : 0;
}

uint64_t interleaved_run(const struct stream *stream)
{
    size_t threads = stream->parts.count;
    if (threads < 2 || threads > MOST_THREADS ||
        stream->pattern.bursts < BURSTS_PER_THREAD * threads || !threads_meet(stream))
        return 0;
    uint64_t element = stream->place.site->element_size;
    element = element < LINE ? element : stream->visits[0]->size;
    for (uint64_t run = element; run < LINE; run += element)
        if (remainder_tells_thread(stream, run * threads))
            return run;
    return dynamic_run(stream);
}
