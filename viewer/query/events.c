/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/events.h"

#include <math.h>

#include "viewer/query/scan.h"

#define PLACE_COLUMNS                                                                              \
    (SUM_KEYS | COLUMN(CORE) | COLUMN(ADDRESS) | COLUMN(NODE) | COLUMN(LEVEL) | COLUMN(TLB))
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

/* What decides the order. The other columns are decoded only where an event is kept. */
struct rank {
    uint64_t time;
    double latency;
};
#define RANK_COLUMNS (COLUMN(TIME) | COLUMN(FLAGS) | COLUMN(LATENCY))

static int compare_ranks(const struct search *search, struct rank a, struct rank b)
{
    int order = 0;
    if (search->order == EVENTS_SLOWEST) {
        if (!isnan(a.latency) != !isnan(b.latency))
            return isnan(a.latency) ? 1 : -1;
        order = COMPARE(b.latency, a.latency);
    }
    return search->direction * (order ? order : COMPARE(a.time, b.time));
}

static int compare_events(const void *left, const void *right, void *context)
{
    const struct event *a = left;
    const struct event *b = right;
    int order = compare_ranks(context, (struct rank){a->time, a->latency},
                              (struct rank){b->time, b->latency});
    return order ? order : COMPARE(a->place.thread, b->place.thread);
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

struct rank_columns {
    const uint64_t *times, *flags, *latencies;
    column_set present;
};

static struct rank rank_of(const struct rank_columns *columns, uint32_t row)
{
    bool timed = columns->present & COLUMN(LATENCY) && !(columns->flags[row] & EAR_SAMPLE_UNTIMED);
    return (struct rank){columns->present & COLUMN(TIME) ? columns->times[row] : NOT_KNOWN,
                         timed ? (double)(int64_t)columns->latencies[row] : NAN};
}

static void complete_event(struct event *event, const struct catalog *catalog,
                           const struct decoder *samples, uint32_t row)
{
    event->place = place_of_row(catalog, samples, row);
    event->size = decoder_value(samples, EAR_COLUMN_SIZE, row);
    event->weight = decoder_value(samples, EAR_COLUMN_WEIGHT, row);
    event->flags = decoder_value(samples, EAR_COLUMN_FLAGS, row);
}

static void keep(struct search *search, const struct event *event)
{
    LIST_ADD(search->events.kept, *event);
    if (search->events.kept.count == 2 * search->limit)
        sort_and_trim(search);
}

static bool take_samples(void *context, const struct batch *batch)
{
    struct search *search = context;
    struct events *events = &search->events;
    const struct decoder *samples = batch->decoder;
    const struct rank_columns columns = {
        decoder_values(samples, EAR_COLUMN_TIME), decoder_values(samples, EAR_COLUMN_FLAGS),
        decoder_values(samples, EAR_COLUMN_LATENCY), decoder_columns(samples)};
    bool loaded = false;
    events->selected += batch->count;
    for (size_t index = 0; index < batch->count; index++) {
        struct rank rank = rank_of(&columns, batch->rows[index]);
        const struct event *last = search->trimmed ? &events->kept.items[search->limit - 1] : NULL;
        if (last && compare_ranks(search, rank, (struct rank){last->time, last->latency}) >= 0)
            continue;
        if (!loaded && !(loaded = decoder_load(batch->decoder, batch->chunk, EVENT_COLUMNS)))
            break;
        struct event event = {.time = rank.time, .latency = rank.latency};
        complete_event(&event, search->catalog, batch->decoder, batch->rows[index]);
        keep(search, &event);
    }
    return true;
}

static void *fork_search(void *context)
{
    return xmemdup(context, sizeof(struct search), sizeof(struct search));
}

static void join_search(void *context, void *forked)
{
    struct search *search = context, *other = forked;
    search->events.selected += other->events.selected;
    for (size_t index = 0; index < other->events.kept.count; index++)
        keep(search, &other->events.kept.items[index]);
    free(other->events.kept.items);
    free(other);
}

struct events find_events(struct trace *trace, const struct selection *selection,
                          enum event_order order, bool reverse, size_t limit)
{
    struct search search = {
        .catalog = &trace->catalog, .order = order, .direction = reverse ? -1 : 1, .limit = limit};
    scan(trace, selection,
         &(struct scanner){.columns = RANK_COLUMNS,
                           .take_samples = take_samples,
                           .context = &search,
                           .fork = fork_search,
                           .join = join_search,
                           .backwards = order == EVENTS_EARLIEST && reverse});
    sort_and_trim(&search);
    return search.events;
}
