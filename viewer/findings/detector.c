/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/detector.h"

#include <inttypes.h>
#include <string.h>

#include "viewer/support/text.h"

/* Of the names in a title, in bytes. */
#define LONGEST_LIST 30

void suspects_add(struct suspects *suspects, const struct survey *survey, struct stream *stream,
                  double cost)
{
    double share = wall_share(survey, stream->phase, cost);
    if (!suspects->leader || share > suspects->leader_share) {
        suspects->leader = stream;
        suspects->leader_share = share;
    }
    suspects->share += share;
    suspects->is_wanted |= stream->is_wanted;
    for (size_t index = 0; index < stream->parts.count; index++) {
        uint32_t thread = stream->parts.items[index].thread;
        LIST_ADD(suspects->threads, (struct range){thread, thread});
    }
}

struct finding *suspects_report(struct suspects *suspects, struct findings *findings,
                                const struct survey *survey, const char *kind, bool is_remark)
{
    ranges_normalize(&suspects->threads);
    struct finding *finding = NULL;
    if (suspects->is_wanted && (suspects->is_certain || suspects->share >= MATERIAL_SHARE)) {
        struct place place = suspects->leader->place;
        double share = MIN(suspects->share, MOST_SAVED);
        place.address = place.thread = place.core = NOT_KNOWN;
        place_set(&place, &survey->trace->catalog, EAR_COLUMN_PROCESS, survey->process);
        LIST_ADD(findings->list, (struct finding){.kind = kind,
                                                  .view = SHOW_SOURCE,
                                                  .place = place,
                                                  .location = place.site->line,
                                                  .field = place.site->field,
                                                  .threads = ranges_describe(&suspects->threads),
                                                  .is_remark = is_remark});
        finding = &findings->list.items[findings->list.count - 1];
        if (!is_remark) {
            finding->share = real_value(VALUE_PERCENT, 100 * share);
            finding->time_lost =
                integer_value(VALUE_NANOSECONDS, (uint64_t)MIN(share * wall_time(survey), 0x1p63));
        }
    }
    free(suspects->threads.items);
    *suspects = (struct suspects){0};
    return finding;
}

struct charge {
    struct stream *stream;
    double cost;
};

static const char *loop_of(const struct stream *stream)
{
    return stream->loops.inner.location ? stream->loops.inner.location : location_of(stream);
}

static int by_object_and_loop(const void *left, const void *right)
{
    const struct stream *a = ((const struct charge *)left)->stream;
    const struct stream *b = ((const struct charge *)right)->stream;
    int order = strcmp(a->place.object->identity, b->place.object->identity);
    return order ? order : strcmp(loop_of(a), loop_of(b));
}

void find_stream_fault(struct findings *findings, struct survey *survey,
                       const struct stream_fault *fault)
{
    LIST(struct charge) charges = {0};
    FOR_EACH_STREAM (stream, survey) {
        double cost = fault->cost(survey, stream);
        if (cost > 0)
            LIST_ADD(charges, (struct charge){stream, cost});
    }
    LIST_SORT(charges, by_object_and_loop);
    for (size_t first = 0, end = 0; first < charges.count; first = end) {
        struct suspects suspects = {0};
        for (;
             end < charges.count && !by_object_and_loop(&charges.items[first], &charges.items[end]);
             end++)
            suspects_add(&suspects, survey, charges.items[end].stream, charges.items[end].cost);
        const struct stream *leader = suspects.leader;
        struct finding *finding = suspects_report(&suspects, findings, survey, fault->kind, false);
        if (!finding)
            continue;

        fault->describe(finding, survey, leader);
        FOR_EACH_IN (stream, streams_of_object(survey, leader))
            stream->has_finding |= text_equal(loop_of(stream), loop_of(leader));
    }
    free(charges.items);
}

void add_question(struct findings *findings, char *question)
{
    for (size_t index = 0; index < findings->questions.count; index++) {
        if (text_equal(findings->questions.items[index], question)) {
            free(question);
            return;
        }
    }
    LIST_ADD(findings->questions, question);
}

const char *data_name(const struct stream *stream)
{
    const struct object *object = stream->place.object;
    return object->origin && !object_is_composite(object) ? object->name : stream->expression;
}

char *list_data(const stream_list *streams)
{
    struct numbering names = {0};
    char *text = xstrdup("");
    size_t left_out = 0;
    for (size_t index = 0; index < streams->count; index++) {
        const char *name = data_name(streams->items[index]);
        if (!numbering_is_new(&names, key_with(0, (uintptr_t)name)))
            continue;
        if (*text && (left_out || strlen(text) + strlen(name) > LONGEST_LIST))
            left_out++;
        else
            text = reconcat(text, text, *text ? ", " : "", name, NULL);
    }
    numbering_free(&names);
    char *whole = left_out ? xasprintf("%s and %zu more", text, left_out) : xstrdup(text);
    free(text);
    return whole;
}

const char *location_of(const struct stream *stream)
{
    const struct site *site = stream->place.site;
    const char *names[] = {site->line, site->function, site->instruction};
    for (size_t index = 0; index < ARRAY_SIZE(names); index++)
        if (names[index])
            return names[index];
    return "an unknown place";
}

char *describe_latency(struct finding *finding, const struct survey *survey,
                       const struct stream *stream)
{
    double latency = stream_latency(survey, stream);
    if (latency <= 0)
        return xstrdup("");
    finding->figures.latency_ns = real_value(VALUE_MEAN, latency);
    if (latency < tier_latency[TIER_L2])
        return xstrdup(" The loss is estimated from the lines that it moves.");
    return xasprintf(" The mean latency is %.1f ns (%s).", latency,
                     survey->is_modelled ? "modelled" : "measured");
}
