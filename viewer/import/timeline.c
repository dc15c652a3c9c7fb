/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/import/timeline.h"

#include "runtime/pmu/spe.h"
#include "viewer/support/order.h"

#define AUXTRACE_ARM_SPE 4
#define NOT_GIVEN UINT32_MAX

/* As the comment on time_zero in linux/perf_event.h has it. */
static uint64_t time_of_ticks(struct span conversion, uint64_t ticks)
{
    enum { SHIFT = 8, FACTOR = 16, ZERO = 24, CYCLES = 32, MASK = 40, IS_SHORT = 49 };
    uint64_t shift = span_u64(conversion, SHIFT) % 64, factor = span_u64(conversion, FACTOR);
    if (span_number(conversion, IS_SHORT, 1))
        ticks = span_u64(conversion, CYCLES) +
                ((ticks - span_u64(conversion, CYCLES)) & span_u64(conversion, MASK));
    uint64_t remainder = ticks & (((uint64_t)1 << shift) - 1);
    return span_u64(conversion, ZERO) + (ticks >> shift) * factor + (remainder * factor >> shift);
}

/* Packets without a timestamp are put at `time`. */
static void add_packets(struct timeline *timeline, size_t first_index, struct span record,
                        struct span conversion, uint64_t time)
{
    enum { THREAD = 36, CORE = 40 };
    uint32_t thread = span_u32(record, THREAD), core = span_u32(record, CORE);
    struct span packets = span_part(record, perf_header(record).size, TO_THE_END);
    struct spe_decoder decoder = {0};
    for (size_t offset = 0; offset < packets.size; offset++) {
        const struct spe_record *decoded = spe_decode(&decoder, packets.bytes[offset]);
        if (!decoded || decoded->operation == PMU_UNKNOWN_OPERATION)
            continue;
        struct pmu_sample sample = spe_sample(decoded);
        sample.time =
            sample.time && conversion.size ? time_of_ticks(conversion, sample.time) : time;
        sample.core = core == NOT_GIVEN ? 0 : core;
        sample.period = timeline->packet_event->attr.sample_period;
        if (!sample.thread && core == NOT_GIVEN)
            sample.thread = thread;
        LIST_ADD(timeline->moments,
                 (struct moment){sample.time, first_index + timeline->packet_samples.count});
        LIST_ADD(timeline->packet_samples, sample);
    }
}

/* SPE's PMU has a type that the kernel chose at boot. */
static const struct perf_event *find_packet_event(const struct perf_file *file)
{
    for (size_t index = 0; index < file->events.count; index++)
        if (file->events.items[index].attr.type >= PERF_TYPE_MAX)
            return &file->events.items[index];
    return &file->events.items[0];
}

struct timeline timeline_of(const struct perf_file *file)
{
    struct timeline timeline = {0};
    struct span conversion = {0};
    uint64_t latest = 0;
    bool has_packets = false;
    for (size_t index = 0; index < file->records.count; index++) {
        struct span record = file->records.items[index];
        uint32_t type = perf_header(record).type;
        if (type < RECORD_ATTRIBUTES) {
            uint64_t time = perf_stamp_of(file, record).time;
            latest = MAX(latest, time);
            LIST_ADD(timeline.moments, (struct moment){time, index});
        } else if (type == RECORD_TIME_CONVERSION) {
            conversion = record;
        } else if (type == RECORD_AUXTRACE_INFO && !has_packets) {
            has_packets = span_u32(record, sizeof(struct perf_event_header)) == AUXTRACE_ARM_SPE;
            timeline.packet_event = has_packets ? find_packet_event(file) : NULL;
        } else if (type == RECORD_AUXTRACE && has_packets) {
            add_packets(&timeline, file->records.count, record, conversion, latest);
        }
    }
    LIST_SORT_BY(timeline.moments, .width = 1, .find_keys = find_own_key);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->moments.items);
    free(timeline->packet_samples.items);
}
