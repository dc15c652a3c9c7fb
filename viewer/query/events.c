/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/events.h"

#include <math.h>

#include "viewer/query/scan.h"

#define PLACE_COLUMNS (SUM_KEYS | COLUMN(CORE) | COLUMN(ADDRESS))
#define EVENT_COLUMNS                                                                              \
    (PLACE_COLUMNS | COLUMN(TIME) | COLUMN(SIZE) | COLUMN(WEIGHT) | COLUMN(FLAGS) | COLUMN(LATENCY))

struct search {
    const struct catalog *catalog;
    enum event_order order;
    int direction;
    size_t limit;
    bool trimmed; /* then the first `limit` kept events are in order */
    struct events events;
};

static int compare_events(const void *left, const void *right, void *context)
{
    const struct search *search = context;
    const struct event *a = left;
    const struct event *b = right;
    int order = 0;
    if (search->order == EVENTS_SLOWEST) {
        if (!isnan(a->latency) != !isnan(b->latency))
            return isnan(a->latency) ? 1 : -1;
        order = COMPARE(b->latency, a->latency);
    }
    return search->direction * (order ? order : COMPARE(a->time, b->time));
}

static void sort_and_trim(struct search *search)
{
    struct events *events = &search->events;
    if (events->kept.count > 0)
        qsort_r(events->kept.items, events->kept.count, sizeof(struct event), compare_events,
                search);
    events->kept.count = MIN(events->kept.count, search->limit);
    search->trimmed = true;
}

/* Reads just what decides the order. */
static struct event rank_event(const struct decoder *samples, uint32_t row)
{
    bool timed = decoder_columns(samples) & COLUMN(LATENCY) &&
                 !(decoder_values(samples, EAR_COLUMN_FLAGS)[row] & EAR_SAMPLE_UNTIMED);
    return (struct event){
        .time = decoder_value(samples, EAR_COLUMN_TIME, row),
        .latency = timed ? (double)(int64_t)decoder_value(samples, EAR_COLUMN_LATENCY, row) : NAN};
}

static void complete_event(struct event *event, const struct catalog *catalog,
                           const struct decoder *samples, uint32_t row)
{
    for (enum ear_column_id id = EAR_COLUMN_ID; id < EAR_COLUMN_LIMIT; id++)
        if (PLACE_COLUMNS & COLUMN_SET(id))
            place_set(&event->place, catalog, id, decoder_value(samples, id, row));
    event->size = decoder_value(samples, EAR_COLUMN_SIZE, row);
    event->weight = decoder_value(samples, EAR_COLUMN_WEIGHT, row);
    event->flags = decoder_value(samples, EAR_COLUMN_FLAGS, row);
}

static bool take_samples(void *context, const struct batch *batch)
{
    struct search *search = context;
    struct events *events = &search->events;
    events->selected += batch->count;
    for (size_t index = 0; index < batch->count; index++) {
        struct event event = rank_event(batch->decoder, batch->rows[index]);
        if (search->trimmed &&
            compare_events(&event, &events->kept.items[search->limit - 1], search) >= 0)
            continue;
        complete_event(&event, search->catalog, batch->decoder, batch->rows[index]);
        LIST_ADD(events->kept, event);
        if (events->kept.count == 2 * search->limit)
            sort_and_trim(search);
    }
    return true;
}

struct events find_events(struct trace *trace, const struct selection *selection,
                          enum event_order order, bool reverse, size_t limit)
{
    struct search search = {
        .catalog = &trace->catalog, .order = order, .direction = reverse ? -1 : 1, .limit = limit};
    scan(trace, selection, &(struct scanner){EVENT_COLUMNS, take_samples, NULL, &search});
    sort_and_trim(&search);
    return search.events;
}
