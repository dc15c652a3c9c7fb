/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/grouper.h"

#include <string.h>

/* Roomy, so that the few groups of most queries are found at the first try. */
#define FIRST_GROUPS 1000

static void group_by(struct grouper *grouper, enum ear_column_id source)
{
    for (size_t part = 0; part < grouper->width; part++)
        if (grouper->sources[part] == source)
            return;
    grouper->sources[grouper->width++] = source;
    grouper->columns |= COLUMN_SET(source) | (source == EAR_COLUMN_LATENCY ? COLUMN(FLAGS) : 0);
}

struct grouper *grouper_new(const struct query *query, const struct catalog *catalog)
{
    struct grouper *grouper = xcalloc(1, sizeof *grouper);
    grouper->query = *query;
    grouper->query.bins = bins_normalized(query->bins);
    grouper->query.time_bins = bins_normalized(query->time_bins);
    grouper->query.buckets = *buckets_or_default(&query->buckets);
    grouper->catalog = catalog;
    numbering_reserve(&grouper->numbering, FIRST_GROUPS);
    for (size_t index = 0; index < query->key_count; index++)
        group_by(grouper, column_definitions[query->keys[index]].source);
    if (query->find_sites)
        group_by(grouper, EAR_COLUMN_SITE);
    if (query->find_objects)
        group_by(grouper, EAR_COLUMN_OBJECT);
    return grouper;
}

void grouper_free(struct grouper *grouper)
{
    numbering_free(&grouper->numbering);
    free(grouper->values.items);
    free(grouper);
}

/* One column of a loaded chunk, as a key sees it. */
struct key_column {
    const uint64_t *values, *flags;
    struct bins bins;
    const struct buckets *buckets;
};

static struct key_column key_column(const struct grouper *grouper, const struct decoder *decoder,
                                    size_t part)
{
    enum ear_column_id source = grouper->sources[part];
    struct key_column column = {.bins.size = 1, .flags = decoder_values(decoder, EAR_COLUMN_FLAGS)};
    if (decoder_columns(decoder) & COLUMN_SET(source))
        column.values = decoder_values(decoder, source);
    if (source == EAR_COLUMN_ADDRESS || source == EAR_COLUMN_TIME)
        column.bins = source == EAR_COLUMN_TIME ? grouper->query.time_bins : grouper->query.bins;
    if (source == EAR_COLUMN_LATENCY)
        column.buckets = &grouper->query.buckets;
    return column;
}

static inline uint64_t key_value(const struct key_column *column, size_t row)
{
    if (!column->values || (column->buckets && column->flags[row] & EAR_SAMPLE_UNTIMED))
        return NOT_KNOWN;
    return column->buckets ? bucket_start(column->buckets, (int64_t)column->values[row])
                           : bin_start(column->bins, column->values[row]);
}

/* The last loop alone would do. The first spares the usual case its branches and division. */
static void fold_column(uint64_t *restrict keys, const struct key_column *column,
                        const struct batch *batch)
{
    const uint64_t *values = column->values;
    const uint16_t *rows = batch->rows;
    size_t count = batch->count;
    struct bins bins = column->bins;
    bool binned = values && !column->buckets;
    if (binned && bins.origin == 0 && (bins.size & (bins.size - 1)) == 0) {
        for (size_t index = 0; index < count; index++)
            keys[index] = key_with(keys[index], values[rows[index]] & -bins.size);
    } else {
        for (size_t index = 0; index < count; index++)
            keys[index] = key_with(keys[index], key_value(column, rows[index]));
    }
}

void grouper_sort(struct grouper *grouper, const struct batch *batch)
{
    struct key_column columns[KEY_COUNT];
    memset(grouper->keys, 0, batch->count * sizeof *grouper->keys);
    for (size_t part = 0; part < grouper->width; part++) {
        columns[part] = key_column(grouper, batch->decoder, part);
        fold_column(grouper->keys, &columns[part], batch);
    }
    struct numbering numbering = grouper->numbering;
    for (size_t index = 0, count = batch->count; index < count; index++) {
        if (numbering.count > MOST_CACHED_GROUPS && index + NUMBERING_LEAD < count)
            numbering_expect(&numbering, grouper->keys[index + NUMBERING_LEAD]);
        size_t fresh = numbering.count;
        size_t group = number_of(&numbering, grouper->keys[index]);
        grouper->groups[index] = (uint32_t)group;
        for (size_t part = 0; group == fresh && part < grouper->width; part++)
            LIST_ADD(grouper->values, key_value(&columns[part], batch->rows[index]));
    }
    grouper->numbering = numbering;
}

static uint64_t value_of(const struct grouper *grouper, size_t group, size_t part)
{
    return grouper->values.items[group * grouper->width + part];
}

static uint64_t key_of(const struct grouper *grouper, size_t group)
{
    uint64_t key = 0;
    for (size_t part = 0; part < grouper->width; part++)
        key = key_with(key, value_of(grouper, group, part));
    return key;
}

size_t grouper_adopt(struct grouper *grouper, const struct grouper *other, size_t group)
{
    if (group >= NUMBERING_LEAD)
        numbering_expect(&grouper->numbering, key_of(other, group - NUMBERING_LEAD));
    size_t fresh = grouper_count(grouper);
    size_t adopted = number_of(&grouper->numbering, key_of(other, group));
    for (size_t part = 0; adopted == fresh && part < other->width; part++)
        LIST_ADD(grouper->values, value_of(other, group, part));
    return adopted;
}

struct place grouper_place(const struct grouper *grouper, size_t group)
{
    struct place place = place_unknown(grouper->catalog);
    for (size_t part = 0; part < grouper->width; part++)
        place_set(&place, grouper->catalog, grouper->sources[part], value_of(grouper, group, part));
    return place;
}

int grouper_compare(const struct grouper *grouper, size_t a, size_t b)
{
    int order = 0;
    for (size_t part = 0; !order && part < grouper->width; part++)
        order = COMPARE(value_of(grouper, a, part), value_of(grouper, b, part));
    return order;
}

uint64_t query_identity(const struct query *query, const struct place *place)
{
    uint64_t identity = 0;
    for (size_t part = 0; part < query->key_count; part++)
        identity = key_with(identity, place_identity(place, query->keys[part]));
    return identity;
}

void row_finder_init(struct row_finder *finder, const struct result *result)
{
    *finder = (struct row_finder){.grouper = grouper_new(&result->query, &result->trace->catalog),
                                  .row_count = result->rows.count};
    numbering_reserve(&finder->rows, result->rows.count);
    for (size_t row = 0; row < result->rows.count; row++)
        number_of(&finder->rows, query_identity(&result->query, &result->rows.items[row].place));
}

void row_finder_free(struct row_finder *finder)
{
    grouper_free(finder->grouper);
    numbering_free(&finder->rows);
    free(finder->row_of_group.items);
}

void row_finder_sort(struct row_finder *finder, const struct batch *batch)
{
    struct grouper *grouper = finder->grouper;
    grouper_sort(grouper, batch);
    while (finder->row_of_group.count < grouper_count(grouper)) {
        struct place place = grouper_place(grouper, finder->row_of_group.count);
        LIST_ADD(finder->row_of_group,
                 numbering_find(&finder->rows, query_identity(&grouper->query, &place)));
    }
}
