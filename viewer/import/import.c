/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/import/import.h"

#include <inttypes.h>

#include "runtime/trace/checksum.h"
#include "viewer/import/machine.h"
#include "viewer/import/timeline.h"
#include "viewer/support/progress.h"

/* Past these a value is damage, and sums of them would overflow. */
#define LARGEST_PERIOD ((uint64_t)1 << 31)
#define LARGEST_LATENCY 0xffff
#define IDENTIFYING_BYTES (1u << 20)

struct import {
    struct perf_file file;
    struct timeline timeline;
    struct machine *machine;
    struct rows rows;
    struct ear_sample_batch *batch;
    struct import_counts counts;
    uint32_t *regions, region_count; /* an id for each event that has samples */
    const struct perf_event *first_event;
    uint64_t start_time, last_time, lost_records, lost_samples, sampled_events;
    bool knows_operations, has_failed;
};

static bool is_hardware(const struct perf_event_attr *attr)
{
    return attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_BREAKPOINT &&
           attr->type != PERF_TYPE_TRACEPOINT;
}

static bool is_faults(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_PAGE_FAULTS;
}

static const char *event_name(const struct perf_event *event)
{
    return is_faults(&event->attr)       ? "faults"
           : event->name && *event->name ? event->name
                                         : "unnamed";
}

static uint64_t optional_columns(const struct import *import)
{
    uint64_t fields = import->timeline.packet_event ? UINT64_MAX : 0;
    for (size_t index = 0; index < import->file.events.count; index++) {
        const struct perf_event_attr *attr = &import->file.events.items[index].attr;
        fields |= is_hardware(attr) ? attr->sample_type : 0;
    }
    return (fields & PERF_SAMPLE_WEIGHT_TYPE ? EAR_COLUMN_BIT(EAR_COLUMN_LATENCY) : 0) |
           (fields & PERF_SAMPLE_DATA_SRC
                ? EAR_COLUMN_BIT(EAR_COLUMN_LEVEL) | EAR_COLUMN_BIT(EAR_COLUMN_SNOOP) |
                      EAR_COLUMN_BIT(EAR_COLUMN_TLB)
                : 0);
}

/* Each of perf's events is a region, so that reports can keep them apart. */
static uint32_t region_of(struct import *import, const struct perf_event *event)
{
    uint32_t *id = &import->regions[event - import->file.events.items];
    if (!*id) {
        *id = ++import->region_count;
        import->first_event = import->first_event ? import->first_event : event;
        ADD_ROW(&import->rows, REGIONS, EAR_NUMBER(ID, *id), EAR_NUMBER(PARENT, 0),
                EAR_TEXT(NAME, event_name(event)), EAR_TEXT(TEXT, event_name(event)));
    }
    return *id;
}

static void write_batch(struct import *import)
{
    import->has_failed |= !rows_write(&import->rows);
    import->has_failed |= !ear_sample_batch_encode(import->batch, import->rows.encoder);
}

static void add_sample(struct import *import, const struct perf_event *event,
                       const struct pmu_sample *sample)
{
    if (!sample->address) {
        import->counts.without_address++;
        return;
    }
    if (import->counts.samples++ == 0)
        import->start_time = sample->time;
    import->last_time = MAX(import->last_time, sample->time);
    import->knows_operations |= sample->operation != PMU_UNKNOWN_OPERATION;

    struct ear_sample row = pmu_trace_sample(sample);
    row.time = import->last_time - import->start_time;
    row.weight = MIN(MAX(sample->period, 1), LARGEST_PERIOD);
    row.latency = MIN(row.latency, LARGEST_LATENCY);
    row.region = region_of(import, event);
    machine_resolve(import->machine, sample, &row);
    import->sampled_events += row.weight;
    if (ear_sample_batch_add(import->batch, &row))
        write_batch(import);
}

static bool take_record(struct import *import, struct span record)
{
    const struct perf_event *event;
    struct pmu_sample sample;
    switch (perf_header(record).type) {
    case PERF_RECORD_SAMPLE:
        event = perf_event_of(&import->file, record);
        if (event && pmu_decode_sample(&event->attr, record.bytes, &sample))
            add_sample(import, event, &sample);
        else
            import->counts.damaged++;
        return true;
    case PERF_RECORD_LOST:
        import->lost_records += span_u64(record, 2 * sizeof(uint64_t));
        return true;
    case PERF_RECORD_LOST_SAMPLES:
        /* Those without a time are perf's own totals, which repeat the LOST records. */
        *(perf_stamp_of(&import->file, record).time ? &import->counts.lost
                                                    : &import->lost_samples) +=
            span_u64(record, sizeof(uint64_t));
        return true;
    case PERF_RECORD_THROTTLE:
        import->counts.throttled++;
        return true;
    default:
        return machine_follow(import->machine, record);
    }
}

static void add_info(struct import *import, const char *name, const char *text)
{
    if (text)
        ADD_ROW(&import->rows, INFO, EAR_TEXT(NAME, name), EAR_TEXT(TEXT, text));
}

static void add_info_number(struct import *import, const char *name, uint64_t number)
{
    char text[EAR_DECIMAL_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, number);
    add_info(import, name, text);
}

static void describe_run(struct import *import)
{
    const struct perf_event *event = import->first_event;
    bool is_timed = optional_columns(import) & EAR_COLUMN_BIT(EAR_COLUMN_LATENCY);
    add_info(import, "engine", "pmu");
    add_info(import, "imported_from", "perf");
    add_info(import, "version", EAR_VERSION);
    add_info(import, "host", import->file.host);
    add_info(import, "regions", "all");
    add_info(import, "event", import->knows_operations ? "data" : event_name(event));
    add_info(import, "pmu_events", event->name);
    add_info(import, "latency_unit", is_timed ? "cycles" : NULL);
    add_info(import, "access_kinds", import->knows_operations ? NULL : "unknown");
    if (event->attr.freq)
        add_info(import, "period", "adaptive");
    else
        add_info_number(import, "period", event->attr.sample_period);
    add_info_number(import, "duration_ns", import->last_time - import->start_time);
    add_info_number(import, "covered_ns", import->last_time - import->start_time);
    add_info_number(import, "first_sample_ns", import->start_time);
    add_info_number(import, "sampled_events", import->sampled_events);
    add_info_number(import, "lost", import->counts.lost + import->counts.damaged);
    add_info_number(import, "throttled", import->counts.throttled);
}

static const char *why_no_samples(const struct import *import)
{
    if (import->counts.without_address)
        return "its samples have no data addresses; record with 'perf mem record', or with "
               "'perf record -d' and an event that gives them, such as page-faults";
    return import->counts.damaged || import->file.is_cut
               ? "it is damaged or cut short: no sample can be read"
               : "it holds no samples, and so no data addresses";
}

/* A file that ends early makes a trace that does. */
static const char *convert(struct import *import)
{
    const struct timeline *timeline = &import->timeline;
    for (size_t step = 0; step < timeline->moments.count && !import->has_failed; step++) {
        size_t index = timeline->moments.items[step].index, records = import->file.records.count;
        progress_tell("importing", (double)step / (double)timeline->moments.count);
        if (index >= records)
            add_sample(import, timeline->packet_event,
                       &timeline->packet_samples.items[index - records]);
        else if (!take_record(import, import->file.records.items[index]))
            return "its processes inherit more than 8 million mappings; record fewer of them";
    }
    if (import->counts.samples == 0)
        return why_no_samples(import);
    import->counts.lost += MAX(import->lost_records, import->lost_samples);
    import->counts.is_cut = import->file.is_cut;
    describe_run(import);
    write_batch(import);
    if (!import->has_failed && !import->file.is_cut)
        import->has_failed = !ear_encode_table(import->rows.encoder,
                                               &(struct ear_table_view){.table = EAR_TABLE_END});
    return import->has_failed ? "cannot write the trace" : NULL;
}

char *import_perf_data(const void *bytes, size_t size, ear_chunk_sink *sink, void *context,
                       struct import_counts *counts)
{
    struct import import = {0};
    char *error = perf_file_read(&import.file, (struct span){bytes, size});
    if (!error) {
        void *encoder = xmalloc(ear_encoder_size()), *batch = xcalloc(1, ear_sample_batch_size());
        import.timeline = timeline_of(&import.file);
        import.rows.encoder = ear_encoder_init(encoder, sink, context);
        import.batch = ear_sample_batch_init(batch, optional_columns(&import));
        import.machine = machine_new(&import.file, &import.rows);
        import.regions = XCNEWVEC(uint32_t, import.file.events.count);

        uint64_t run_id[] = {ear_checksum(bytes, MIN(size, IDENTIFYING_BYTES)), size};
        import.has_failed = !ear_encode_file_header(import.rows.encoder, (const uint8_t *)run_id);
        const char *cause = convert(&import);
        error = cause ? xstrdup(cause) : NULL;

        rows_write(&import.rows);
        machine_free(import.machine);
        timeline_free(&import.timeline);
        free(import.regions);
        free(encoder);
        free(batch);
    }
    perf_file_close(&import.file);
    *counts = import.counts;
    return error;
}
