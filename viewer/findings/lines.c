/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/lines.h"

#include "viewer/findings/cost.h"
#include "viewer/query/scan.h"
#include "viewer/query/sharing.h"
#include "viewer/support/order.h"

/* Sightings of contention, before all of a line's accesses are taken to be contended. */
#define ENOUGH_SIGHTINGS 3
/* Bursts on a line for each different address that a thread used in it, before all are known. */
#define BURSTS_PER_ADDRESS 3
#define SLIGHT 0.002

static void find_line_and_time(const void *item, uint64_t *keys, const void *context)
{
    (void)context;
    const struct visit *visit = *(const struct visit *const *)item;
    keys[0] = visit->address / LINE;
    keys[1] = visit->epoch;
    keys[2] = visit->time;
}

static int by_thread(const void *left, const void *right)
{
    const struct line_use *a = left, *b = right;
    int order = COMPARE(a->thread, b->thread);
    order = order ? order : COMPARE(a->stream, b->stream);
    return order ? order : COMPARE(a->is_store, b->is_store);
}

static void merge_uses(struct contended_line *line)
{
    LIST_SORT(line->uses, by_thread);
    struct line_use *uses = line->uses.items;
    size_t kept = 0;
    for (size_t index = 0; index < line->uses.count; index++) {
        if (kept > 0 && by_thread(&uses[kept - 1], &uses[index]) == 0) {
            uses[kept - 1].bytes |= uses[index].bytes;
            uses[kept - 1].accesses += uses[index].accesses;
        } else {
            uses[kept++] = uses[index];
        }
    }
    line->uses.count = kept;
}

/* One store that sets a line up says nothing about how it is shared. */
static void drop_slight_uses(struct contended_line *line)
{
    double most = 0;
    for (size_t index = 0; index < line->uses.count; index++)
        most = MAX(most, line->uses.items[index].accesses);
    size_t kept = 0;
    for (size_t index = 0; index < line->uses.count; index++)
        if (line->uses.items[index].accesses >= SLIGHT * most)
            line->uses.items[kept++] = line->uses.items[index];
    line->uses.count = kept;
}

/* What the samples of one line show. */
struct sightings {
    size_t epochs;            /* in which one thread wrote it and another used it */
    size_t bursts;            /* in those epochs */
    size_t turns;             /* by a thread that had already had one in that epoch */
    struct numbering streams; /* that took part */
};

static void sight_epoch(struct sightings *sightings, const struct visit *const *visits,
                        size_t count)
{
    bool has_store = false, has_company = false;
    for (size_t index = 0; index < count; index++) {
        has_store |= visits[index]->is_store;
        has_company |= visits[index]->thread != visits[0]->thread;
    }
    if (!has_store || !has_company)
        return;
    struct numbering threads = {0}, bursts = {0};
    for (size_t index = 0; index < count; index++) {
        number_of(&bursts, key_with(0, visits[index]->burst));
        number_of(&sightings->streams, key_with(0, visits[index]->stream));
        if (index == 0 || visits[index]->thread != visits[index - 1]->thread)
            sightings->turns += !numbering_is_new(&threads, key_with(0, visits[index]->thread));
    }
    sightings->epochs++;
    sightings->bursts += bursts.count;
    numbering_free(&threads);
    numbering_free(&bursts);
}

/* Whether any of its uses has one of the flags, or is slow. */
static bool looks_contended(const struct survey *survey, const struct contended_line *line,
                            enum ear_site_flag flags)
{
    for (size_t index = 0; index < line->uses.count; index++) {
        const struct stream *stream = line->uses.items[index].stream;
        if (stream_has_flag(stream, flags) || stream_latency(survey, stream) > SLOW_NS)
            return true;
    }
    return false;
}

/* Whether threads alternate on the line, rather than have it for long turns. */
static bool alternate(const struct survey *survey, const struct contended_line *line,
                      const struct sightings *sightings, bool has_epochs)
{
    /* Volatile accesses are never timed. */
    bool is_suspect = looks_contended(survey, line, EAR_SITE_ATOMIC | EAR_SITE_VOLATILE);
    if (line->is_thin)
        return is_suspect;
    /* Outside OpenMP no barrier is seen, so it takes more. */
    size_t bursts_per_turn = has_epochs || looks_contended(survey, line, EAR_SITE_ATOMIC) ? 400 : 8;
    if (sightings->turns >= MAX(ENOUGH_SIGHTINGS, sightings->bursts / bursts_per_turn))
        return true;
    /* Epochs can be too brief for a second sample. */
    return is_suspect && sightings->epochs >= ENOUGH_SIGHTINGS &&
           sightings->bursts <= 2 * sightings->epochs * line->uses.count;
}

static bool is_thin(const struct visit *const *visits, size_t count)
{
    struct numbering bursts = {0}, addresses = {0};
    for (size_t index = 0; index < count; index++) {
        number_of(&bursts, key_with(0, visits[index]->burst));
        number_of(&addresses, key_with(key_with(0, visits[index]->thread), visits[index]->address));
    }
    bool thin = bursts.count < BURSTS_PER_ADDRESS * addresses.count;
    numbering_free(&bursts);
    numbering_free(&addresses);
    return thin;
}

/* The visits are those of one line. Returns whether it is contended. */
static bool read_line(struct contended_line *line, struct survey *survey,
                      const struct visit *const *visits, size_t count)
{
    struct sightings sightings = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && visits[end]->epoch == visits[first]->epoch)
            end++;
        sight_epoch(&sightings, visits + first, end - first);
    }
    if (sightings.epochs == 0)
        return false;

    line->address = visits[0]->address / LINE * LINE;
    line->is_thin = is_thin(visits, count);
    line->uses.count = 0;
    struct range epochs = {UINT64_MAX, 0};
    for (size_t index = 0; index < count; index++) {
        const struct visit *visit = visits[index];
        if (!numbering_has(&sightings.streams, key_with(0, visit->stream)))
            continue;
        epochs = (struct range){MIN(epochs.first, visit->epoch), visit->epoch};
        LIST_ADD(line->uses, (struct line_use){&survey->streams.items[visit->stream], visit->thread,
                                               visit->is_store, visit_bytes(visit),
                                               visit->weight * survey->scale});
    }
    /* A team's start and its end each begin an epoch. */
    line->epochs = (double)(epochs.last - epochs.first) / 2 + 1;
    numbering_free(&sightings.streams);
    merge_uses(line);
    drop_slight_uses(line);
    return alternate(survey, line, &sightings, epochs.last > 0);
}

static void take_sampled_lines(struct survey *survey, const struct numbering *taken,
                               void (*take)(void *context, const struct contended_line *line),
                               void *context)
{
    struct numbering written = {0};
    for (size_t index = 0; index < survey->visits.count; index++)
        if (survey->visits.items[index].is_store &&
            !numbering_has(taken, key_with(0, survey->visits.items[index].address / LINE)))
            number_of(&written, key_with(0, survey->visits.items[index].address / LINE));
    LIST(const struct visit *) visits = {0};
    for (size_t index = 0; index < survey->visits.count; index++)
        if (numbering_has(&written, key_with(0, survey->visits.items[index].address / LINE)))
            LIST_ADD(visits, &survey->visits.items[index]);
    numbering_free(&written);
    LIST_SORT_BY(visits, .width = 3, .find_keys = find_line_and_time);

    struct contended_line line = {0};
    for (size_t first = 0, end = 0; first < visits.count; first = end) {
        while (end < visits.count &&
               visits.items[end]->address / LINE == visits.items[first]->address / LINE)
            end++;
        if (read_line(&line, survey, visits.items + first, end - first))
            take(context, &line);
    }
    free(line.uses.items);
    free(visits.items);
}

/* The counts do not tell whether plain accesses to the same bytes alternate, or follow one another
   in long turns under a lock. Those lines are left to the samples. */
static bool read_counted_line(struct contended_line *line, struct survey *survey,
                              const struct contention *rows, size_t count)
{
    bool is_settled = !rows[0].overlapping;
    line->address = rows[0].place.address;
    line->epochs = (double)rows[0].epochs;
    line->uses.count = 0;
    for (const struct contention *row = rows; row < rows + count; row++) {
        struct stream *stream = survey_stream(survey, &row->place);
        if (!stream)
            continue;
        is_settled |= stream_has_flag(stream, EAR_SITE_ATOMIC);
        LIST_ADD(line->uses, (struct line_use){stream, (uint32_t)row->place.thread, row->store,
                                               row->bytes, (double)row->accesses * line->epochs});
    }
    drop_slight_uses(line);
    return is_settled;
}

static void take_counted_lines(struct survey *survey, struct numbering *taken,
                               void (*take)(void *context, const struct contended_line *line),
                               void *context)
{
    contention_list rows = find_contention(survey->trace, survey->scope);
    struct contended_line line = {0};
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        while (end < rows.count && rows.items[end].place.address == rows.items[first].place.address)
            end++;
        if (!read_counted_line(&line, survey, rows.items + first, end - first))
            continue;
        number_of(taken, key_with(0, line.address / LINE));
        take(context, &line);
    }
    free(line.uses.items);
    free(rows.items);
}

void for_each_contended_line(struct survey *survey,
                             void (*take)(void *context, const struct contended_line *line),
                             void *context)
{
    struct numbering taken = {0};
    if (table_answers(survey->trace, EAR_TABLE_CONTENTION, survey->scope, 0))
        take_counted_lines(survey, &taken, take, context);
    take_sampled_lines(survey, &taken, take, context);
    numbering_free(&taken);
}
