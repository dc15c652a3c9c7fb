/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/sampler.h"

#include <errno.h>

#include "runtime/machine.h"

/* An adaptive period aims at one sample of each source in this much of the thread's time. */
#define SAMPLE_INTERVAL_NS 250000
#define SHORTEST_TUNING_NS 1000000
#define SAMPLES_PER_VARIATION 16
#define LONGEST_PERIOD 0x7fff0000u

#define FOR_EACH_STREAM(stream, sampler)                                                           \
    for (struct pmu_stream * (stream) = (sampler)->streams;                                        \
         (stream) < (sampler)->streams + (sampler)->plan->count; (stream)++)

static uint64_t random_below(struct pmu_sampler *sampler, uint64_t limit)
{
    sampler->random = sampler->random * 6364136223846793005u + 1442695040888963407u;
    return (sampler->random >> 32) * limit >> 32;
}

static uint64_t legal_period(const struct pmu_source *source, uint64_t period)
{
    period = period < LONGEST_PERIOD ? period : LONGEST_PERIOD;
    period -= period % source->period_step;
    return period > source->least_period ? period : source->least_period;
}

static uint64_t draw_period(struct pmu_sampler *sampler, const struct pmu_source *source)
{
    const struct pmu_request *request = &sampler->request;
    uint64_t variation = request->variation < request->period ? request->variation : 0;
    return legal_period(source, request->period ? request->period - variation +
                                                      random_below(sampler, 2 * variation + 1)
                                                : source->first_period);
}

static void close_streams(struct pmu_sampler *sampler)
{
    FOR_EACH_STREAM (stream, sampler)
        pmu_group_close(&stream->group);
    sampler->plan = NULL;
}

bool pmu_sampler_open(struct pmu_sampler *sampler, const struct pmu_plan *plan,
                      struct pmu_request request, struct pmu_obstacle *obstacle)
{
    *sampler = (struct pmu_sampler){.plan = plan, .request = request, .random = ear_ticks()};
    FOR_EACH_STREAM (stream, sampler) {
        const struct pmu_source *source = &plan->sources[stream - sampler->streams];
        uint64_t period = draw_period(sampler, source);
        stream->source = source;
        stream->period = source->is_thinned ? 1 : period;
        stream->until_sample = 1 + (int64_t)random_below(sampler, period);
        if (!pmu_group_open(&stream->group, source, stream->period, request.min_latency,
                            obstacle)) {
            close_streams(sampler);
            return false;
        }
    }

    const struct pmu_group *owner = &sampler->streams[0].group;
    int error = pmu_ring_map(&sampler->ring, owner->files[PMU_SAMPLED], request.ring_size,
                             plan->sources[0].form == PMU_PACKETS);
    for (unsigned index = 1; index < plan->count && !error; index++)
        error = pmu_group_share_ring(&sampler->streams[index].group, owner) ? 0 : errno;
    if (error)
        pmu_ring_unmap(&sampler->ring);
    return !error || pmu_explain_ring(obstacle, error);
}

void pmu_sampler_close(struct pmu_sampler *sampler)
{
    pmu_ring_unmap(&sampler->ring);
    if (sampler->plan)
        close_streams(sampler);
}

bool pmu_sampler_switch(struct pmu_sampler *sampler, bool is_on)
{
    bool is_switched = true;
    FOR_EACH_STREAM (stream, sampler)
        is_switched &= pmu_group_switch(&stream->group, is_on);
    return is_switched;
}

static void note_losses(struct pmu_stream *stream, uint64_t total)
{
    if (total <= stream->lost)
        return;
    stream->unweighed += total - stream->lost;
    stream->lost = total;
}

/* A LOST record comes only ahead of the next that fits, so the last loss is never announced. */
static void read_streams(struct pmu_sampler *sampler)
{
    FOR_EACH_STREAM (stream, sampler)
        if (pmu_group_read(&stream->group, &stream->reading))
            note_losses(stream, sampler->ring.page
                                    ? stream->reading.lost
                                    : stream->reading.sampled_events / stream->period);
}

static struct pmu_stream *stream_with_id(struct pmu_sampler *sampler, uint64_t id)
{
    FOR_EACH_STREAM (stream, sampler)
        if (stream->group.ids[PMU_SAMPLED] == id)
            return stream;
    return sampler->streams;
}

/* Where the hardware follows only some accesses, a sample stands for all that were counted since
   the last. Above a threshold they are no fair draw from those. */
static uint64_t weight_of(const struct pmu_sampler *sampler, struct pmu_stream *stream,
                          const struct pmu_sample *sample)
{
    const struct pmu_source *source = stream->source;
    uint64_t all = sample->counts[0] - stream->counts[0];
    uint64_t followed = sample->counts[1] - stream->counts[1];
    bool has_gap = stream->has_gap;
    stream->counts[0] = sample->counts[0];
    stream->counts[1] = sample->counts[1];
    stream->has_gap = false;
    if (source->is_clock)
        return has_gap ? stream->period : all;
    if (!source->counter ||
        (source->threshold.mask && sampler->request.min_latency > source->least_threshold + 1))
        return sample->period;
    return has_gap && followed > sample->period
               ? (uint64_t)((unsigned __int128)all * sample->period / followed)
               : all;
}

/* On a hybrid processor, the time that a source does not run is another source's. */
static uint64_t unscheduled_ns(const struct pmu_sampler *sampler, const struct pmu_reading *reading)
{
    bool was_kept_out = !sampler->plan->is_hybrid && reading->enabled_ns > reading->running_ns;
    return was_kept_out ? reading->enabled_ns - reading->running_ns : 0;
}

/* The kernel takes turns when there are more events than counters. */
static uint64_t make_up_for_turns(const struct pmu_sampler *sampler,
                                  const struct pmu_stream *stream, uint64_t events)
{
    const struct pmu_reading *reading = &stream->reading;
    return unscheduled_ns(sampler, reading) && reading->running_ns
               ? (uint64_t)((unsigned __int128)events * reading->enabled_ns / reading->running_ns)
               : events;
}

/* Returns the weight, or 0 if these events give no sample. */
static uint64_t thin(struct pmu_sampler *sampler, struct pmu_stream *stream, uint64_t events)
{
    uint64_t weight = 0;
    for (stream->until_sample -= (int64_t)events; stream->until_sample <= 0;) {
        uint64_t period = draw_period(sampler, stream->source);
        stream->until_sample += (int64_t)period;
        weight += period;
    }
    return weight;
}

/* Adds what the event itself says. Returns false if the sample is not of the event. */
static bool complete(const struct pmu_stream *stream, struct pmu_sample *sample)
{
    const struct pmu_source *source = stream->source;
    if (source->form == PMU_FETCH_RECORDS && !pmu_decode_fetch(sample))
        return false;
    if (source->form == PMU_CODE_RECORDS ||
        (source->form == PMU_MIXED_RECORDS &&
         (!sample->address || sample->address == sample->instruction))) {
        sample->address = sample->instruction;
        sample->operation = PMU_FETCH;
    }
    sample->operation = source->operation ? source->operation : sample->operation;
    sample->tlb = source->tlb ? source->tlb : sample->tlb;
    switch (source->filter) {
    case PMU_LOADS:
        return sample->operation == PMU_LOAD;
    case PMU_STORES:
        return sample->operation == PMU_STORE;
    case PMU_TLB_MISSES:
        return sample->tlb >= EAR_TLB_SECOND_LEVEL;
    case PMU_L1_MISSES:
        return sample->level != EAR_LEVEL_L1;
    default:
        return true;
    }
}

/* Lost samples are shared among those that wait in the ring with this one, as the nearest in time.
 */
static void offer(struct pmu_sampler *sampler, struct pmu_stream *stream, struct pmu_sample *sample,
                  uint64_t waiting_samples, struct pmu_reader *reader)
{
    uint64_t events = weight_of(sampler, stream, sample);
    stream->samples++;
    sample->is_after =
        stream->group.attr.precise_ip == 1 || stream->group.attr.type == PERF_TYPE_BREAKPOINT;
    bool is_of_event = complete(stream, sample);
    if (reader->claims && !(sample->is_user && reader->claims(reader, sample))) {
        stream->foreign_events += events;
        return;
    }
    uint64_t extra = stream->unweighed ? stream->unweighed / waiting_samples : 0;
    stream->unweighed -= extra;
    events *= 1 + extra;
    if (!reader->claims) {
        stream->foreign_events += events;
        stream->foreign_lost += extra;
        return;
    }
    if (!is_of_event || !sample->address || sample->latency < sampler->request.min_latency)
        return;
    sample->period = stream->source->is_thinned ? thin(sampler, stream, events)
                                                : make_up_for_turns(sampler, stream, events);
    if (sample->period) {
        reader->room--;
        reader->take(reader, sample);
    }
}

/* An AUX record announces packets, and ends with the time, the core and the id. */
static bool read_packets(struct pmu_sampler *sampler, const uint64_t *words,
                         struct pmu_reader *reader)
{
    enum { OFFSET = 1, SIZE, FLAGS, TIME, CORE };
    struct pmu_ring *ring = &sampler->ring;
    uint64_t next = ring->page->aux_tail > words[OFFSET] ? ring->page->aux_tail : words[OFFSET];
    for (; next < words[OFFSET] + words[SIZE] && reader->room; next++) {
        const struct spe_record *record =
            spe_decode(&sampler->decoder, ring->packets[next & (ring->packet_size - 1)]);
        if (!record)
            continue;
        struct pmu_sample sample = spe_sample(record);
        sample.time = words[TIME];
        sample.core = (uint32_t)words[CORE];
        sample.period = sampler->streams->period;
        offer(sampler, sampler->streams, &sample, 1, reader);
    }
    __atomic_store_n(&ring->page->aux_tail, next, __ATOMIC_RELEASE);
    if (next < words[OFFSET] + words[SIZE])
        return false;
    sampler->decoder = (struct spe_decoder){0};
    sampler->dropped_by_hardware +=
        (words[FLAGS] &
         (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_PARTIAL | PERF_AUX_FLAG_COLLISION)) != 0;
    /* The kernel switches off an event whose AUX area has filled. */
    if (words[FLAGS] & PERF_AUX_FLAG_TRUNCATED)
        pmu_sampler_switch(sampler, true);
    return true;
}

static void read_loss(struct pmu_sampler *sampler, struct pmu_stream *named, uint64_t count)
{
    FOR_EACH_STREAM (stream, sampler)
        stream->has_gap = true;
    named->announced += count;
    if (pmu_group_reads_losses(&named->group) && pmu_group_read(&named->group, &named->reading))
        read_streams(sampler);
    else
        note_losses(named, named->announced);
}

/* `bytes` wait in the ring, from this record on. Returns false if it is to be read again. */
static bool read_record(struct pmu_sampler *sampler, const struct perf_event_header *record,
                        uint64_t bytes, struct pmu_reader *reader)
{
    const uint64_t *words = (const uint64_t *)record;
    struct pmu_stream *stream;
    struct pmu_sample sample;
    switch (record->type) {
    case PERF_RECORD_SAMPLE:
        stream = stream_with_id(sampler, words[1]);
        if (pmu_decode_sample(&stream->group.attr, record, &sample))
            offer(sampler, stream, &sample, stream->unweighed ? bytes / record->size : 1, reader);
        else
            sampler->dropped_by_hardware++;
        break;
    case PERF_RECORD_AUX:
        return !sampler->ring.packets || read_packets(sampler, words, reader);
    case PERF_RECORD_LOST:
        read_loss(sampler, stream_with_id(sampler, words[1]), words[2]);
        break;
    case PERF_RECORD_LOST_SAMPLES:
        sampler->dropped_by_hardware += words[1];
        break;
    case PERF_RECORD_THROTTLE:
        sampler->throttled++;
        break;
    default:
        break;
    }
    return true;
}

bool pmu_sampler_drain(struct pmu_sampler *sampler, uint64_t bytes, struct pmu_reader *reader)
{
    if (bytes + PMU_LONGEST_RECORD > sampler->ring.size)
        read_streams(sampler);
    while (bytes > 0 && reader->room > 0) {
        uint64_t spare[PMU_LONGEST_RECORD / 8];
        const struct perf_event_header *record = pmu_ring_peek(&sampler->ring, spare);
        uint64_t size =
            record->size >= sizeof *record && record->size <= bytes ? record->size : bytes;
        if (size == record->size && size <= PMU_LONGEST_RECORD &&
            !read_record(sampler, record, bytes, reader))
            return false;
        pmu_ring_drop(&sampler->ring, size);
        bytes -= size;
    }
    return bytes == 0;
}

/* Returns the period that it has if that is near enough, since setting one restarts the count. */
static uint64_t adapted_period(struct pmu_stream *stream)
{
    uint64_t time = stream->reading.running_ns - stream->tuned.running_ns;
    uint64_t events = stream->reading.sampled_events - stream->tuned.sampled_events;
    if (time < SHORTEST_TUNING_NS)
        return stream->period;
    stream->tuned = stream->reading;
    uint64_t wanted = (uint64_t)((unsigned __int128)events * SAMPLE_INTERVAL_NS / time);
    if (wanted < stream->period / 2)
        return legal_period(stream->source, stream->period / 2 | 1);
    return wanted > 2 * stream->period ? legal_period(stream->source, wanted | 1) : stream->period;
}

/* Packets do not say what their period was, so theirs stays. */
void pmu_sampler_tune(struct pmu_sampler *sampler)
{
    FOR_EACH_STREAM (stream, sampler) {
        if (stream->source->is_thinned || !sampler->ring.page ||
            !pmu_group_read(&stream->group, &stream->reading) ||
            stream->source->form == PMU_PACKETS)
            continue;
        uint64_t period = stream->period;
        if (!sampler->request.period) {
            period = adapted_period(stream);
        } else if (stream->samples - stream->tuned_samples >= SAMPLES_PER_VARIATION) {
            period = draw_period(sampler, stream->source);
            stream->tuned_samples = stream->samples;
        }
        if (period != stream->period && pmu_group_set_period(&stream->group, period))
            stream->period = period;
    }
}

/* Before Linux 6.0, only a count of events that each give a sample shows the last loss. */
static uint64_t lost_from(const struct pmu_sampler *sampler, const struct pmu_stream *stream)
{
    bool needs_count = stream->source->is_thinned && !pmu_group_reads_losses(&stream->group) &&
                       sampler->ring.page && pmu_ring_waiting(sampler->ring.page) == 0;
    return needs_count && stream->reading.all_events > stream->samples + stream->lost
               ? stream->reading.all_events - stream->samples
               : stream->lost;
}

void pmu_sampler_count(struct pmu_sampler *sampler, struct pmu_counts *counts)
{
    read_streams(sampler);
    counts->lost += sampler->dropped_by_hardware;
    counts->throttled += sampler->throttled;
    FOR_EACH_STREAM (stream, sampler) {
        const struct pmu_reading *reading = &stream->reading;
        /* The count is stale if the program has closed the descriptor. */
        uint64_t all = stream->source->is_thinned && reading->all_events < stream->samples
                           ? stream->samples
                           : reading->all_events;
        uint64_t events = all > stream->foreign_events ? all - stream->foreign_events : 0;
        counts->events += events;
        if (stream->source->counts_accesses)
            *(stream->source->operation == PMU_STORE ? &counts->stores : &counts->loads) += events;
        counts->lost += lost_from(sampler, stream) - stream->foreign_lost;
        counts->unscheduled_ns += unscheduled_ns(sampler, reading);
    }
}
