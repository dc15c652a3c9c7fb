/* SPDX-License-Identifier: MIT */
#include "runtime/counters/counts.h"

#include "runtime/clock.h"
#include "runtime/row_writer.h"
#include "runtime/run.h"

#define NOT_KNOWN (-1)

static uint64_t written_ticks;

uint64_t ear_meter_ticks(const struct ear_meter *meter, uint64_t now)
{
    uint64_t ticks = meter->ticks, weights = meter->weights;
    uint64_t start = meter->is_joined ? 0 : meter->start_ticks,
             closed = meter->entries - (start != 0);
    if (weights && weights != closed)
        ticks = (uint64_t)((double)ticks * (double)closed / (double)weights);
    return ticks + (start && now > start ? now - start : 0);
}

static bool write_count(struct ear_encoder *encoder, const struct ear_meter *meter, uint64_t now,
                        const char *name, double count, bool is_scaled)
{
    int flags = (meter->is_joined ? EAR_COUNT_JOINED : 0) | (is_scaled ? EAR_COUNT_SCALED : 0);
    return EAR_ADD_ROW(encoder, EAR_TABLE_COUNTS, EAR_NUMBER(TIME, now),
                       EAR_NUMBER(REGION, meter->region->id), EAR_NUMBER(THREAD, meter->thread_id),
                       EAR_NUMBER(FLAGS, flags), EAR_TEXT(NAME, name),
                       EAR_NUMBER(VALUE, count >= 0 && count < 0x1p62 ? count + 0.5 : NOT_KNOWN));
}

/* A counter that took turns with others is scaled to the time that it was wanted. */
static double count_of(const struct ear_meter *meter, uint32_t index, uint64_t ticks)
{
    const struct ear_summed_reading *sum = &meter->counters[index].sum;
    if (meter->lost_counters >> index & 1)
        return NOT_KNOWN;
    if (!meter->ticks || !meter->read_weights)
        return ticks ? NOT_KNOWN : 0;
    /* From the entries that were read to those timed, and on to all and to one that is open. */
    double count = (double)sum->count * (double)meter->weights / (double)meter->read_weights *
                   (double)ticks / (double)meter->ticks;
    if (ear_counters[index].source == EAR_FROM_CPU_CLOCK && count > (double)ear_nanoseconds(ticks))
        return (double)ear_nanoseconds(ticks);
    if (ear_counters[index].source != EAR_FROM_PERF)
        return count;
    return sum->running_ns ? count * (double)sum->enabled_ns / (double)sum->running_ns : NOT_KNOWN;
}

static bool write_meter(struct ear_encoder *encoder, const struct ear_meter *meter, uint64_t now)
{
    uint64_t ticks = ear_meter_ticks(meter, now);
    bool is_scaled = meter->read_entries < meter->entries || ticks != meter->ticks;
    if (!write_count(encoder, meter, now, EAR_COUNT_CALLS,
                     (double)(meter->entries + meter->reentries), false) ||
        !write_count(encoder, meter, now, EAR_COUNT_TIME, (double)ear_nanoseconds(ticks),
                     meter->timed_entries < meter->entries))
        return false;
    for (uint32_t index = 0; index < ear_counter_count; index++) {
        const struct ear_summed_reading *sum = &meter->counters[index].sum;
        if (!write_count(encoder, meter, now, ear_counters[index].name,
                         count_of(meter, index, ticks),
                         is_scaled || sum->running_ns != sum->enabled_ns))
            return false;
    }
    return true;
}

bool ear_write_counts(struct ear_encoder *encoder, bool is_forced)
{
    uint64_t now = ear_ticks();
    if (!is_forced && written_ticks > ear_run.start_ticks &&
        now - written_ticks < (written_ticks - ear_run.start_ticks) / 4)
        return true;
    written_ticks = now;
    for (const struct ear_meter *meter = ear_first_meter(); meter; meter = meter->next)
        if (meter->entries + meter->reentries > 0 && !write_meter(encoder, meter, now))
            return false;
    return ear_end_rows(encoder);
}
