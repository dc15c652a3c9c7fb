/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/sharing.h"

#include "viewer/query/grouper.h"
#include "viewer/query/line_bytes.h"
#include "viewer/support/order.h"

/* A table's rows on their way into a list. */
struct gathering {
    const struct query *query;
    const struct catalog *catalog;
    const struct selection *selection;
    struct numbering numbering;
    sharing_list pairs;
    contention_list rows;
    first_touch_list touches;
};

static uint64_t cell(const struct batch *batch, size_t index, enum ear_column_id id)
{
    return decoder_values(batch->decoder, id)[batch->rows[index]];
}

static struct place place_at(const struct gathering *gathering, const struct batch *batch,
                             size_t index)
{
    return place_of_row(gathering->catalog, batch->decoder, batch->rows[index]);
}

/* Scans without the conditions on one column, which `take` applies in its own way. */
static void gather(struct gathering *gathering, struct trace *trace, enum ear_table table,
                   enum ear_column_id own, void (*take)(void *context, const struct batch *batch))
{
    struct selection rest = {0};
    for (size_t index = 0; index < gathering->selection->conditions.count; index++)
        if (gathering->selection->conditions.items[index].column != own)
            LIST_ADD(rest.conditions, gathering->selection->conditions.items[index]);
    gathering->catalog = &trace->catalog;
    scan_table(trace, table, &rest, take, gathering);
    free(rest.conditions.items);
}

static bool allows_any(const struct selection *selection, enum ear_column_id column,
                       struct range span)
{
    for (size_t index = 0; index < selection->conditions.count; index++) {
        const struct condition *condition = &selection->conditions.items[index];
        if (condition->column == column && ranges_cover(&condition->ranges, span) == COVERS_NONE)
            return false;
    }
    return true;
}

static void take_pairs(void *context, const struct batch *batch)
{
    struct gathering *gathering = context;
    for (size_t index = 0; index < batch->count; index++) {
        struct place place = place_at(gathering, batch, index);
        uint64_t one = place.thread, other = cell(batch, index, EAR_COLUMN_OTHER_THREAD);
        if (!allows_any(gathering->selection, EAR_COLUMN_THREAD, (struct range){one, one}) &&
            !allows_any(gathering->selection, EAR_COLUMN_THREAD, (struct range){other, other}))
            continue;
        uint64_t key = key_with(key_with(query_identity(gathering->query, &place), one), other);
        size_t number = number_of(&gathering->numbering, key);
        if (number == gathering->pairs.count)
            LIST_ADD(gathering->pairs, (struct sharing){.place = place, .other_thread = other});
        gathering->pairs.items[number].lines += cell(batch, index, EAR_COLUMN_LINES);
        gathering->pairs.items[number].written_lines +=
            cell(batch, index, EAR_COLUMN_WRITTEN_LINES);
    }
}

static int compare_pairs(const void *left, const void *right)
{
    const struct sharing *a = left, *b = right;
    int order = COMPARE(b->lines, a->lines);
    order = order ? order : COMPARE(a->place.thread, b->place.thread);
    return order ? order : COMPARE(a->other_thread, b->other_thread);
}

sharing_list find_sharing(const struct query *query, struct trace *trace,
                          const struct selection *selection)
{
    struct gathering gathering = {.query = query, .selection = selection};
    gather(&gathering, trace, EAR_TABLE_SHARING, EAR_COLUMN_THREAD, take_pairs);
    numbering_free(&gathering.numbering);
    LIST_SORT(gathering.pairs, compare_pairs);
    return gathering.pairs;
}

static uint64_t line_key(const struct batch *batch, size_t index)
{
    return key_with(key_with(0, cell(batch, index, EAR_COLUMN_PROCESS)),
                    cell(batch, index, EAR_COLUMN_ADDRESS));
}

static void note_lines(void *context, const struct batch *batch)
{
    struct gathering *gathering = context;
    uint64_t size = catalog_number(gathering->catalog, "line_size");
    for (size_t index = 0; index < batch->count; index++) {
        uint64_t first = cell(batch, index, EAR_COLUMN_ADDRESS);
        struct range line = {first, size - 1 < NOT_KNOWN - 1 - first ? first + size - 1 : first};
        if (allows_any(gathering->selection, EAR_COLUMN_ADDRESS, line))
            number_of(&gathering->numbering, line_key(batch, index));
    }
}

static void take_lines(void *context, const struct batch *batch)
{
    struct gathering *gathering = context;
    for (size_t index = 0; index < batch->count; index++)
        if (numbering_has(&gathering->numbering, line_key(batch, index)))
            LIST_ADD(gathering->rows,
                     (struct contention){.place = place_at(gathering, batch, index),
                                         .store = cell(batch, index, EAR_COLUMN_FLAGS) &
                                                  EAR_SAMPLE_STORE,
                                         .bytes = cell(batch, index, EAR_COLUMN_BYTES),
                                         .accesses = cell(batch, index, EAR_COLUMN_ACCESSES),
                                         .epoch = cell(batch, index, EAR_COLUMN_EPOCH),
                                         .epochs = cell(batch, index, EAR_COLUMN_EPOCHS)});
}

bool is_same_line(const struct place *a, const struct place *b)
{
    return a->address == b->address && a->process == b->process;
}

static void find_contention_keys(const void *item, uint64_t *keys, const void *context)
{
    (void)context;
    const struct contention *row = item;
    keys[0] = ~row->line_accesses;
    keys[1] = row->place.process;
    keys[2] = row->place.address;
    keys[3] = row->place.thread << 1 | row->store;
}

/* The rows are those of one line, in the order of their threads. */
static void sum_up_line(struct contention *rows, size_t count)
{
    uint64_t accesses = 0;
    struct line_bytes bytes = {0};
    for (const struct contention *row = rows; row < rows + count; row++) {
        line_bytes_add(&bytes, row->place.thread, row->bytes, row->store);
        accesses += row->accesses;
    }
    for (size_t index = 0; index < count; index++) {
        rows[index].line_accesses = accesses;
        rows[index].overlapping = truly_shared(&bytes);
    }
}

contention_list find_contention(struct trace *trace, const struct selection *selection)
{
    struct gathering gathering = {.selection = selection};
    gather(&gathering, trace, EAR_TABLE_CONTENTION, EAR_COLUMN_ADDRESS, note_lines);
    scan_table(trace, EAR_TABLE_CONTENTION, &(struct selection){0}, take_lines, &gathering);
    numbering_free(&gathering.numbering);

    contention_list rows = gathering.rows;
    LIST_SORT_BY(rows, .width = 4, .find_keys = find_contention_keys);
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        while (end < rows.count && is_same_line(&rows.items[first].place, &rows.items[end].place))
            end++;
        sum_up_line(&rows.items[first], end - first);
    }
    LIST_SORT_BY(rows, .width = 4, .find_keys = find_contention_keys);
    return rows;
}

static void take_touches(void *context, const struct batch *batch)
{
    struct gathering *gathering = context;
    struct range bounds = selection_bounds(gathering->selection, EAR_COLUMN_ADDRESS);
    for (size_t index = 0; index < batch->count; index++) {
        struct place place = place_at(gathering, batch, index);
        uint64_t size = cell(batch, index, EAR_COLUMN_SIZE);
        struct range span =
            range_intersection(bounds, (struct range){place.address, place.address + size - 1});
        if (size == 0 || span.first > span.last ||
            !allows_any(gathering->selection, EAR_COLUMN_ADDRESS, span))
            continue;
        size_t number = number_of(&gathering->numbering, query_identity(gathering->query, &place));
        if (number == gathering->touches.count)
            LIST_ADD(gathering->touches, (struct first_touch){.place = place});
        struct first_touch *touch = &gathering->touches.items[number];
        touch->place.address = MIN(touch->place.address, place.address);
        touch->bytes += span.last - span.first + 1;
    }
}

static int compare_touches(const void *left, const void *right)
{
    const struct first_touch *a = left, *b = right;
    int order = COMPARE(b->bytes, a->bytes);
    return order ? order : COMPARE(a->place.address, b->place.address);
}

first_touch_list find_first_touches(const struct query *query, struct trace *trace,
                                    const struct selection *selection)
{
    struct gathering gathering = {.query = query, .selection = selection};
    gather(&gathering, trace, EAR_TABLE_FIRST_TOUCH, EAR_COLUMN_ADDRESS, take_touches);
    numbering_free(&gathering.numbering);
    LIST_SORT(gathering.touches, compare_touches);
    return gathering.touches;
}
