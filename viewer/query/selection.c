/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/selection.h"

void selection_require_all(struct selection *selection, const struct selection *other)
{
    for (size_t index = 0; index < other->conditions.count; index++) {
        struct condition condition = other->conditions.items[index];
        size_t size = condition.ranges.capacity * sizeof(struct range);
        if (size > 0)
            condition.ranges.items = xmemdup(condition.ranges.items, size, size);
        LIST_ADD(selection->conditions, condition);
    }
}

void selection_free(struct selection *selection)
{
    for (size_t index = 0; index < selection->conditions.count; index++)
        free(selection->conditions.items[index].ranges.items);
    free(selection->conditions.items);
    *selection = (struct selection){0};
}

void selection_require(struct selection *selection, enum ear_column_id column, range_list ranges)
{
    ranges_normalize(&ranges);
    LIST_ADD(selection->conditions, (struct condition){column, UINT64_MAX, ranges});
}

void selection_require_range(struct selection *selection, enum ear_column_id column,
                             struct range range)
{
    range_list ranges = {0};
    LIST_ADD(ranges, range);
    selection_require(selection, column, ranges);
}

void selection_require_flag(struct selection *selection, enum ear_sample_flag flag, bool set)
{
    struct condition condition = {.column = EAR_COLUMN_FLAGS, .mask = flag};
    uint64_t value = set ? flag : 0;
    LIST_ADD(condition.ranges, (struct range){value, value});
    LIST_ADD(selection->conditions, condition);
}

struct range selection_bounds(const struct selection *selection, enum ear_column_id column)
{
    struct range bounds = WHOLE_RANGE;
    for (size_t index = 0; index < selection->conditions.count; index++) {
        const struct condition *condition = &selection->conditions.items[index];
        const range_list *ranges = &condition->ranges;
        if (condition->column == column && ranges->count > 0)
            bounds =
                range_intersection(bounds, (struct range){ranges->items[0].first,
                                                          ranges->items[ranges->count - 1].last});
    }
    return bounds;
}

column_set selection_columns(const struct selection *selection)
{
    column_set columns = 0;
    for (size_t index = 0; index < selection->conditions.count; index++)
        columns |= COLUMN_SET(selection->conditions.items[index].column);
    return columns;
}

/* NULL for a column that holds plain numbers. */
static const struct registry *registry_of(const struct catalog *catalog, enum ear_column_id column)
{
    if (column == EAR_COLUMN_SITE)
        return &catalog->sites;
    if (column == EAR_COLUMN_OBJECT)
        return &catalog->objects;
    if (column == EAR_COLUMN_PROCESS)
        return &catalog->processes;
    return column == EAR_COLUMN_REGION ? &catalog->regions : NULL;
}

bool add_matching_ids(range_list *ids, const struct catalog *catalog, enum ear_column_id column,
                      place_test *test, const void *wanted)
{
    const struct registry *registry = registry_of(catalog, column);
    struct place place = place_unknown(catalog);
    bool undefined_match = test(catalog, &place, wanted);
    size_t count_before = ids->count;
    uint64_t first_undefined = 0;
    for (size_t index = 0; registry && index < registry->entries.count; index++) {
        uint64_t id = *(const uint64_t *)registry->entries.items[index];
        if (undefined_match && first_undefined < id)
            LIST_ADD(*ids, (struct range){first_undefined, id - 1});
        first_undefined = id + 1;
        place_set(&place, catalog, column, id);
        if (test(catalog, &place, wanted))
            LIST_ADD(*ids, (struct range){id, id});
    }
    if (undefined_match)
        LIST_ADD(*ids, (struct range){first_undefined, UINT64_MAX});
    return ids->count > count_before;
}

struct identity {
    enum column key;
    uint64_t value;
};

static bool has_identity(const struct catalog *catalog, const struct place *place,
                         const void *wanted)
{
    (void)catalog;
    const struct identity *identity = wanted;
    return place_identity(place, identity->key) == identity->value;
}

void selection_require_same(struct selection *selection, const struct catalog *catalog,
                            enum column key, const struct place *place)
{
    enum ear_column_id column = column_definitions[key].source;
    struct identity identity = {key, place_identity(place, key)};
    range_list ids = {0};
    if (registry_of(catalog, column))
        add_matching_ids(&ids, catalog, column, has_identity, &identity);
    else
        LIST_ADD(ids, (struct range){identity.value, identity.value});
    selection_require(selection, column, ids);
}
