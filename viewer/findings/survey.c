/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/survey.h"

#include <string.h>

#include "viewer/findings/bursts.h"
#include "viewer/findings/cost.h"
#include "viewer/query/scan.h"
#include "viewer/support/text.h"
#include "viewer/support/order.h"
#include "runtime/trace/checksum.h"

/* Of a longer trace, chunks at even intervals are read. */
#define MOST_VISITS 500000.0
/* With more of the samples lost, some thread may be missing a large part of its own. */
#define MOST_LOST 0.02
#define LONGEST_EXPRESSION 40
#define VISIT_COLUMNS                                                                              \
    (SUM_KEYS | COLUMN(ADDRESS) | COLUMN(TIME) | COLUMN(EPOCH) | COLUMN(WEIGHT) | COLUMN(CORE) |   \
     COLUMN(SIZE) | COLUMN(FLAGS) | COLUMN(NODE) | COLUMN(TLB) | COLUMN(LEVEL) | COLUMN(LATENCY))

static const struct query by_stream_and_thread = {
    .key_count = 5, .keys = {KEY_INSTRUCTION, KEY_LINE, KEY_OBJECT, KEY_REGION, KEY_THREAD}};

static uint64_t stream_key(const struct place *place)
{
    const struct site *site = place->site;
    const void *names[] = {site->line, site->expression ? site->expression : site->instruction,
                           place->object->identity, place->region->name};
    uint64_t key = key_with(0, site->flags & EAR_SITE_STORE);
    for (size_t index = 0; index < ARRAY_SIZE(names); index++)
        key = key_with(key, (uintptr_t)names[index]);
    return key;
}

struct stream *survey_stream(struct survey *survey, const struct place *place)
{
    size_t key = numbering_find(&survey->stream_keys, stream_key(place));
    return key < survey->streams.count ? &survey->streams.items[key] : NULL;
}

static struct phase *phase_of(struct survey *survey, struct numbering *names,
                              const struct place *place)
{
    size_t index = number_of(names, key_with(0, (uintptr_t)place->region->name));
    if (index == survey->phases.count) {
        LIST_ADD(survey->phases, xcalloc(1, sizeof(struct phase)));
        survey->phases.items[index]->region = place->region;
        survey->phases.items[index]->index = index;
    }
    return survey->phases.items[index];
}

/* A long subscript is left out. */
static const char *short_expression(struct catalog *catalog, const struct place *place)
{
    const char *text = place->site->expression ? place->site->expression : place->object->name;
    /* An OpenMP body reaches a shared variable through a pointer of the same name. */
    if (text[0] == '*' && place->object->memory == EAR_MEMORY_STACK)
        text++;
    const char *open = strchr(text, '['), *close = strrchr(text, ']');
    if (strlen(text) <= LONGEST_EXPRESSION || !open || !close || close < open)
        return text;
    char *start = xstrndup(text, (size_t)(open - text));
    return catalog_intern(catalog, reconcat(start, start, "[...", close, NULL));
}

static void add_row(struct stream *stream, const struct row *row)
{
    totals_add(&stream->totals, &row->totals);
    stream->flags |= row->place.site->flags;
    stream->phase->accesses += row->totals.accesses;
    size_t count = stream->parts.count;
    if (count == 0 || stream->parts.items[count - 1].thread != (uint32_t)row->place.thread)
        LIST_ADD(stream->parts, (struct part){(uint32_t)row->place.thread, 0});
    stream->parts.items[stream->parts.count - 1].accesses += row->totals.accesses;
}

/* Goes by the object's name, so that the order in which traces were merged changes nothing. */
static void find_object_and_thread(const void *item, uint64_t *keys, const void *context)
{
    (void)context;
    const struct row *row = item;
    keys[0] = ear_checksum(row->place.object->identity, strlen(row->place.object->identity));
    keys[1] = row->place.thread;
    keys[2] = ~real_key(row->totals.accesses);
    keys[3] = row->place.site->id;
}

/* The event that a region samples, or NULL if that is accesses. An import names its regions' events
   as perf does, so there only the trace's tells. */
static const char *other_event(const struct trace *trace, const struct region *region)
{
    const struct catalog *catalog = &trace->catalog;
    bool has_own = region->event && (!catalog_setting(catalog, "imported_from") ||
                                     text_equal(region->event, "faults"));
    const char *event = has_own ? region->event : catalog_setting(catalog, "event");
    return text_equal(event, "data") || text_equal(event, "loads") || text_equal(event, "stores")
               ? NULL
               : event;
}

/* Returns the number of samples. */
static double find_streams(struct survey *survey)
{
    struct result result = query_run(&by_stream_and_thread, survey->trace, survey->scope);
    struct numbering names = {0};
    LIST_SORT_BY(result.rows, .width = 4, .find_keys = find_object_and_thread);
    for (size_t index = 0; index < result.rows.count; index++) {
        const struct row *row = &result.rows.items[index];
        const char *event = other_event(survey->trace, row->place.region);
        if (event) {
            survey->other_event = event;
            continue;
        }
        size_t key = number_of(&survey->stream_keys, stream_key(&row->place));
        if (key == survey->streams.count) {
            LIST_ADD(survey->streams,
                     (struct stream){.place = row->place,
                                     .phase = phase_of(survey, &names, &row->place),
                                     .totals = NO_TOTALS,
                                     .expression =
                                         short_expression(&survey->trace->catalog, &row->place),
                                     .loops = source_loops_of(row->place.site)});
        }
        add_row(&survey->streams.items[key], row);
    }
    double samples = (double)result.totals.samples;
    numbering_free(&names);
    result_free(&result);
    return samples;
}

static void mark_wanted(struct survey *survey, const struct selection *wanted)
{
    if (wanted->conditions.count == survey->scope->conditions.count) {
        FOR_EACH_STREAM (stream, survey)
            stream->is_wanted = true;
        return;
    }
    struct result result = query_run(&by_stream_and_thread, survey->trace, wanted);
    for (size_t index = 0; index < result.rows.count; index++) {
        struct stream *stream = survey_stream(survey, &result.rows.items[index].place);
        if (stream)
            stream->is_wanted = true;
    }
    result_free(&result);
}

struct known {
    const struct site *site;
    const struct stream *stream;
};

struct reading {
    struct survey *survey;
    double share;  /* of the samples, to keep */
    double passed; /* samples so far, kept or not */
    struct numbering ids;
    LIST(struct known) known; /* in step with `ids` */
};

static bool is_due(const struct reading *reading)
{
    return (double)reading->survey->visits.count <= reading->share * reading->passed;
}

static bool pass_over(void *context, const struct batch *batch)
{
    struct reading *reading = context;
    if (is_due(reading))
        return false;
    const uint64_t *samples = decoder_values(batch->decoder, EAR_COLUMN_SAMPLES);
    for (size_t index = 0; index < batch->count; index++)
        reading->passed += (double)samples[batch->rows[index]];
    return true;
}

static struct known identify(struct reading *reading, const struct decoder *decoder, uint32_t row)
{
    uint64_t key = key_with(0, decoder_values(decoder, EAR_COLUMN_SITE)[row]);
    key = key_with(key, decoder_values(decoder, EAR_COLUMN_OBJECT)[row]);
    key = key_with(key, decoder_values(decoder, EAR_COLUMN_REGION)[row]);
    size_t index = number_of(&reading->ids, key);
    if (index == reading->known.count) {
        struct place place = place_of_row(&reading->survey->trace->catalog, decoder, row);
        LIST_ADD(reading->known,
                 (struct known){place.site, survey_stream(reading->survey, &place)});
    }
    return reading->known.items[index];
}

static bool keep_visits(void *context, const struct batch *batch)
{
    struct reading *reading = context;
    struct survey *survey = reading->survey;
    size_t count = is_due(reading) ? batch->count : 0;
    reading->passed += (double)batch->count;
    for (size_t index = 0; index < count; index++) {
        uint32_t row = batch->rows[index];
        struct known known = identify(reading, batch->decoder, row);
        if (!known.stream)
            continue;
#define CELL(name) decoder_values(batch->decoder, EAR_COLUMN_##name)[row]
        uint64_t node = decoder_value(batch->decoder, EAR_COLUMN_NODE, row);
        survey->has_bursts |= (CELL(FLAGS) & EAR_SAMPLE_BURST_START) != 0;
        LIST_ADD(survey->visits,
                 (struct visit){.address = CELL(ADDRESS),
                                .time = CELL(TIME),
                                .epoch = CELL(EPOCH),
                                .site = known.site,
                                .weight = (float)CELL(WEIGHT),
                                .stream = (uint32_t)(known.stream - survey->streams.items),
                                .thread = (uint32_t)CELL(THREAD),
                                .burst = (CELL(FLAGS) & EAR_SAMPLE_BURST_START) != 0,
                                .core = (uint16_t)CELL(CORE),
                                .size = (uint16_t)MAX(MIN(CELL(SIZE), UINT16_MAX), 1),
                                .node = (uint16_t)MIN(node, UNKNOWN_NODE),
                                .is_store = CELL(FLAGS) & EAR_SAMPLE_STORE,
                                .on_small_page = CELL(FLAGS) & EAR_SAMPLE_SMALL_PAGE,
                                .on_huge_page = CELL(FLAGS) & EAR_SAMPLE_HUGE_PAGE,
                                .missed = CELL(LEVEL) != EAR_LEVEL_UNKNOWN
                                              ? CELL(LEVEL) > EAR_LEVEL_L1
                                              : (double)(int64_t)CELL(LATENCY) *
                                                        survey->machine.latency_ns >
                                                    2 * SLOW_NS,
                                .walked = CELL(TLB) == EAR_TLB_WALK});
#undef CELL
    }
    return true;
}

static void read_visits(struct survey *survey, double samples)
{
    struct reading *reading = xcalloc(1, sizeof *reading);
    reading->survey = survey;
    reading->share = MIN(MOST_VISITS / samples, 1);
    scan(survey->trace, survey->scope,
         &(struct scanner){.columns = VISIT_COLUMNS,
                           .take_samples = keep_visits,
                           .take_sums = pass_over,
                           .context = reading});
    numbering_free(&reading->ids);
    free(reading->known.items);
    free(reading);
}

static void hand_out_visits(struct survey *survey)
{
    struct visit **next = survey->visit_index = xcalloc(survey->visits.count + 1, sizeof *next);
    for (size_t index = 0; index < survey->visits.count; index++)
        survey->streams.items[survey->visits.items[index].stream].visit_count++;
    FOR_EACH_STREAM (stream, survey) {
        stream->visits = next;
        next += stream->visit_count;
        stream->visit_count = 0;
    }
    for (size_t index = 0; index < survey->visits.count; index++) {
        struct stream *stream = &survey->streams.items[survey->visits.items[index].stream];
        stream->visits[stream->visit_count++] = &survey->visits.items[index];
    }
}

void survey_take(struct survey *survey, struct trace *trace, const struct selection *scope,
                 const struct selection *wanted)
{
    *survey = (struct survey){.trace = trace,
                              .scope = scope,
                              .machine = machine_of(trace),
                              .is_modelled = trace_is(trace, "engine", "exact"),
                              .process = selection_bounds(scope, EAR_COLUMN_PROCESS).first};
    for (size_t index = 0; index < scope->conditions.count; index++)
        survey->is_narrowed |= scope->conditions.items[index].column != EAR_COLUMN_PROCESS;
    double samples = find_streams(survey);
    mark_wanted(survey, wanted);
    read_visits(survey, MAX(samples, 1));

    survey->scale = MAX(samples / (double)MAX(survey->visits.count, 1), 1);
    uint64_t threshold = catalog_number(&trace->catalog, "min_latency");
    survey->is_slow_only = threshold != 0 && threshold != NOT_KNOWN;
    uint64_t lost = catalog_number(&trace->catalog, "lost");
    survey->has_holes = !trace_is_complete(trace) ||
                        (lost != NOT_KNOWN && (double)lost > MOST_LOST * (double)trace->samples);
    survey->has_bursts &= !survey->is_slow_only;
    study_bursts(survey);
    hand_out_visits(survey);
    FOR_EACH_STREAM (stream, survey)
        stream->pattern = pattern_of(survey, stream);
    time_phases(survey);
}

void survey_free(struct survey *survey)
{
    FOR_EACH_STREAM (stream, survey) {
        free(stream->parts.items);
        source_loops_free(&stream->loops);
    }
    for (size_t index = 0; index < survey->phases.count; index++)
        free(survey->phases.items[index]);
    numbering_free(&survey->stream_keys);
    free(survey->visit_index);
    free(survey->visits.items);
    free(survey->phases.items);
    free(survey->streams.items);
}

struct streams streams_of_object(const struct survey *survey, const struct stream *member)
{
    struct stream *all = survey->streams.items;
    struct streams run = {all + (member - all), all + (member - all)};
    if (member == all + survey->streams.count)
        return run;
    const char *identity = member->place.object->identity;
    while (run.first > all && run.first[-1].place.object->identity == identity)
        run.first--;
    while (run.end < all + survey->streams.count && run.end->place.object->identity == identity)
        run.end++;
    return run;
}
