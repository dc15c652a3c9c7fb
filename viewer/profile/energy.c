/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/profile/energy.h"

#include <math.h>
#include <string.h>

#include "viewer/query/scan.h"
#include "viewer/support/text.h"

#define LEAST_COVERAGE 0.9

static const enum figure sensed[] = {FIGURE_POWER + COMPONENT_NODE, FIGURE_POWER + COMPONENT_CPU,
                                     FIGURE_POWER + COMPONENT_MEMORY, FIGURE_POWER + COMPONENT_GPU,
                                     FIGURE_FREQUENCY};
static const char *const sensed_names[] = {EAR_SENSED_NAMES};
#define SENSED ARRAY_SIZE(sensed)

/* One process spent this part of the time in a row's regions. */
struct presence {
    size_t row;
    uint64_t process;
    double start, end, part;
};

struct node {
    uint64_t key;
    const char *name;
    stretch_list readings[SENSED];
    LIST(struct presence) presences;
};

struct timeline {
    struct catalog *catalog;
    struct registry nodes;
    row_finder_of_region *row_of;
    void *context;
};

/* Of one row on one node. */
struct usage {
    double seconds, covered[SENSED], integrals[SENSED];
};

static void take_timeline(void *context, const struct batch *batch)
{
    struct timeline *timeline = context;
    const struct decoder *decoder = batch->decoder;
    for (size_t index = 0; index < batch->count; index++) {
        uint32_t row = batch->rows[index];
        const char *host = decoder_text(decoder, EAR_COLUMN_TEXT, row),
                   *name = decoder_text(decoder, EAR_COLUMN_NAME, row);
        host = catalog_intern(timeline->catalog, xstrdup(host ? host : "?"));
        struct node *node = registry_entry(&timeline->nodes, (uintptr_t)host, sizeof *node);
        node->name = host;
        double length = (double)decoder_values(decoder, EAR_COLUMN_PERIOD)[row];
        double value = (double)decoder_values(decoder, EAR_COLUMN_VALUE)[row];
        double end = (double)decoder_values(decoder, EAR_COLUMN_EPOCH)[row] / 1e9,
               start = end - length / 1e9;
        struct place place = place_of_row(timeline->catalog, decoder, row);
        size_t number = text_equal(name, EAR_COUNT_TIME)
                            ? timeline->row_of(timeline->context, place.region)
                            : SIZE_MAX;
        if (number != SIZE_MAX && end > start)
            LIST_ADD(node->presences,
                     (struct presence){number, place.process, start, end, value / length});
        for (size_t kind = 0; kind < SENSED && end > start; kind++)
            if (text_equal(name, sensed_names[kind]))
                LIST_ADD(node->readings[kind],
                         (struct stretch){host, sensed[kind], start, end,
                                          sensed[kind] == FIGURE_FREQUENCY ? value / 1e3
                                                                           : value * 1e3 / length});
    }
}

static int compare_stretches(const void *a, const void *b)
{
    return COMPARE(((const struct stretch *)a)->start, ((const struct stretch *)b)->start);
}

/* Every rank of a node reads the same sensors, so each moment is taken from just one reading. */
static void drop_overlaps(stretch_list *readings)
{
    LIST_SORT(*readings, compare_stretches);
    size_t kept = 0;
    for (size_t index = 0; index < readings->count; index++) {
        struct stretch stretch = readings->items[index];
        stretch.start = kept ? fmax(stretch.start, readings->items[kept - 1].end) : stretch.start;
        if (stretch.end > stretch.start)
            readings->items[kept++] = stretch;
    }
    readings->count = kept;
}

/* node7 is node7.cluster.example. */
static bool is_same_host(const char *a, const char *b)
{
    size_t length = MIN(strlen(a), strlen(b));
    return strncasecmp(a, b, length) == 0 && strchr(".", a[length]) && strchr(".", b[length]);
}

static void prepare_readings(struct node *node, const stretch_list *meter, bool is_only_node)
{
    for (size_t kind = 0; kind < SENSED; kind++) {
        stretch_list metered = {0};
        bool is_metered = false;
        for (size_t index = 0; meter && index < meter->count; index++) {
            const struct stretch *stretch = &meter->items[index];
            is_metered |= stretch->figure == sensed[kind];
            if (stretch->figure == sensed[kind] &&
                (stretch->host ? is_same_host(stretch->host, node->name) : is_only_node))
                LIST_ADD(metered, *stretch);
        }
        if (is_metered) {
            free(node->readings[kind].items);
            node->readings[kind] = metered;
        }
        drop_overlaps(&node->readings[kind]);
    }
}

static void add_usage(struct usage *usage, const struct node *node, double start, double end,
                      double part)
{
    usage->seconds += part * (end - start);
    for (size_t kind = 0; kind < SENSED; kind++) {
        const stretch_list *readings = &node->readings[kind];
        size_t low = 0;
        for (size_t high = readings->count; low < high;) {
            size_t middle = (low + high) / 2;
            *(readings->items[middle].end <= start ? &low : &high) =
                middle + (readings->items[middle].end <= start);
        }
        for (; low < readings->count && readings->items[low].start < end; low++) {
            const struct stretch *reading = &readings->items[low];
            double seconds = part * (fmin(end, reading->end) - fmax(start, reading->start));
            usage->covered[kind] += seconds;
            usage->integrals[kind] += seconds * reading->rate;
        }
    }
}

static int compare_presences(const void *first, const void *second)
{
    const struct presence *a = first, *b = second;
    return a->row != b->row       ? COMPARE(a->row, b->row)
           : a->start != b->start ? COMPARE(a->start, b->start)
                                  : COMPARE(a->process, b->process);
}

/* A process's regions in one row add up. */
static void join_presences(struct node *node)
{
    LIST_SORT(node->presences, compare_presences);
    struct presence *items = node->presences.items;
    size_t kept = 0;
    for (size_t index = 0; index < node->presences.count; index++)
        if (kept > 0 && compare_presences(&items[kept - 1], &items[index]) == 0)
            items[kept - 1].part += items[index].part;
        else
            items[kept++] = items[index];
    node->presences.count = kept;
}

/* At each moment the node is as much in the region as the process that is most so. */
static struct usage find_usage(const struct node *node, const struct presence *first,
                               const struct presence *end)
{
    struct usage usage = {0};
    LIST(const struct presence *) open = {0};
    for (double now = first->start; first < end || open.count > 0;) {
        for (; first < end && first->start <= now; first++)
            LIST_ADD(open, first);
        double next = first < end ? first->start : INFINITY, part = 0;
        size_t kept = 0;
        for (size_t index = 0; index < open.count; index++)
            if (open.items[index]->end > now) {
                next = fmin(next, open.items[index]->end);
                part = fmax(part, open.items[index]->part);
                open.items[kept++] = open.items[index];
            }
        open.count = kept;
        if (kept > 0)
            add_usage(&usage, node, now, next, fmin(part, 1));
        now = next;
    }
    free(open.items);
    return usage;
}

/* A sensor that never moved was too slow for the region. */
static void add_node(struct profile_row *row, const struct usage *usage, size_t nodes_before)
{
    for (size_t kind = 0; kind < SENSED; kind++) {
        bool is_known =
            usage->covered[kind] >= LEAST_COVERAGE * usage->seconds && usage->integrals[kind] > 0;
        double mean = is_known ? usage->integrals[kind] / usage->covered[kind] : NAN;
        double *figure = &row->figures[sensed[kind]], before = nodes_before ? *figure : 0;
        if (sensed[kind] == FIGURE_FREQUENCY) {
            *figure = before + (mean - before) / (double)(nodes_before + 1);
            continue;
        }
        *figure = before + mean;
        double *energy = &row->figures[FIGURE_ENERGY + kind];
        *energy = (nodes_before ? *energy : 0) + mean * usage->seconds;
    }
}

void energy_attribute(struct profile *profile, struct trace *trace, const stretch_list *meter,
                      row_finder_of_region *row_of, void *context)
{
    struct timeline timeline = {.catalog = &trace->catalog, .row_of = row_of, .context = context};
    scan_table(trace, EAR_TABLE_TIMELINE, &(struct selection){0}, take_timeline, &timeline);
    size_t *nodes_seen = XCNEWVEC(size_t, profile->rows.count);
    for (size_t index = 0; index < timeline.nodes.entries.count; index++) {
        struct node *node = timeline.nodes.entries.items[index];
        prepare_readings(node, meter, timeline.nodes.entries.count == 1);
        join_presences(node);
        const struct presence *items = node->presences.items;
        for (size_t first = 0, end = 0; first < node->presences.count; first = end) {
            size_t row = items[first].row;
            while (end < node->presences.count && items[end].row == row)
                end++;
            struct usage usage = find_usage(node, items + first, items + end);
            add_node(&profile->rows.items[row], &usage, nodes_seen[row]++);
        }
        for (size_t kind = 0; kind < SENSED; kind++)
            free(node->readings[kind].items);
        free(node->presences.items);
    }
    free(nodes_seen);
    registry_free(&timeline.nodes);
}
