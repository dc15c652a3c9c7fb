/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/support/order.h"

#define FEWEST_FOR_RADIX 48
#define DIGIT_BITS 8
#define DIGITS (1u << DIGIT_BITS)
#define LOOK_AHEAD 8
#define LINE_SIZE 64

struct entry {
    uint64_t key;
    size_t index;
};

struct work {
    struct sorting sorting;
    char *items;
    size_t item_size;
    uint64_t **keys; /* by stage, then item; NULL for a stage in which all are equal */
    struct entry *spare;
};

static void insertion_sort(struct entry *entries, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        struct entry entry = entries[next];
        size_t at = next;
        for (; at > 0 && entries[at - 1].key > entry.key; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

/* Stable. Goes by the highest bits in which the keys differ, and then into each digit's run. */
static void sort_entries(struct entry *entries, struct entry *spare, size_t count)
{
    if (count < FEWEST_FOR_RADIX) {
        insertion_sort(entries, count);
        return;
    }
    uint64_t differing = 0;
    bool is_sorted = true;
    for (size_t at = 1; at < count; at++) {
        differing |= entries[at].key ^ entries[0].key;
        is_sorted &= entries[at - 1].key <= entries[at].key;
    }
    if (is_sorted)
        return;

    int shift = MAX(64 - __builtin_clzll(differing) - DIGIT_BITS, 0);
    size_t ends[DIGITS + 1] = {0};
    for (size_t at = 0; at < count; at++)
        ends[(entries[at].key >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        ends[digit] += ends[digit - 1];
    for (size_t at = 0; at < count; at++)
        spare[ends[(entries[at].key >> shift) % DIGITS]++] = entries[at];
    memcpy(entries, spare, count * sizeof *entries);
    for (size_t digit = 0, first = 0; digit < DIGITS && shift > 0; first = ends[digit++])
        sort_entries(entries + first, spare, ends[digit] - first);
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const struct work *work = context;
    const struct entry *a = left, *b = right;
    int order =
        work->sorting.compare(work->items + a->index * work->item_size,
                              work->items + b->index * work->item_size, work->sorting.context);
    return order ? order : COMPARE(a->index, b->index);
}

/* The entries are equal in the keys before `stage`. */
static void refine(struct work *work, struct entry *entries, size_t count, size_t stage)
{
    while (stage < work->sorting.width && !work->keys[stage])
        stage++;
    if (stage == work->sorting.width) {
        if (work->sorting.compare)
            qsort_r(entries, count, sizeof *entries, compare_entries, work);
        return;
    }
    for (size_t at = 0; at < count; at++)
        entries[at].key = work->keys[stage][entries[at].index];
    sort_entries(entries, work->spare, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].key == entries[first].key)
            end++;
        if (end - first > 1)
            refine(work, entries + first, end - first, stage + 1);
    }
}

/* Items can be large, so each moves just once, along the cycles of the order. */
static void move_items(const struct work *work, struct entry *entries)
{
    size_t size = work->item_size;
    char *held = xmalloc(size);
    for (size_t start = 0; start < work->sorting.count; start++) {
        if (entries[start].index == start)
            continue;
        size_t ahead = start;
        for (int step = 0; step < LOOK_AHEAD; step++)
            ahead = entries[ahead].index;

        memcpy(held, work->items + start * size, size);
        for (size_t to = start, from; (from = entries[to].index) != to; to = from) {
            ahead = entries[ahead].index;
            for (size_t offset = 0; offset < size; offset += LINE_SIZE)
                __builtin_prefetch(work->items + ahead * size + offset);
            memcpy(work->items + to * size, from == start ? held : work->items + from * size, size);
            entries[to].index = to;
        }
    }
    free(held);
}

static void find_all_keys(struct work *work)
{
    const struct sorting *sorting = &work->sorting;
    uint64_t *first = xcalloc(2 * sorting->width, sizeof *first), *own = first + sorting->width;
    sorting->find_keys(work->items, first, sorting->context);
    for (size_t index = 1; index < sorting->count; index++) {
        sorting->find_keys(work->items + index * work->item_size, own, sorting->context);
        for (size_t stage = 0; stage < sorting->width; stage++) {
            if (!work->keys[stage] && own[stage] != first[stage]) {
                work->keys[stage] = xmalloc(sorting->count * sizeof *own);
                for (size_t earlier = 0; earlier < index; earlier++)
                    work->keys[stage][earlier] = first[stage];
            }
            if (work->keys[stage])
                work->keys[stage][index] = own[stage];
        }
    }
    free(first);
}

void sort_by_keys(void *items, size_t item_size, struct sorting sorting)
{
    if (sorting.count < 2)
        return;

    struct work work = {sorting, items, item_size, xcalloc(sorting.width, sizeof *work.keys),
                        xmalloc(sorting.count * sizeof *work.spare)};
    struct entry *entries = xmalloc(sorting.count * sizeof *entries);
    for (size_t index = 0; index < sorting.count; index++)
        entries[index].index = index;
    find_all_keys(&work);
    refine(&work, entries, sorting.count, 0);
    move_items(&work, entries);
    for (size_t stage = 0; stage < sorting.width; stage++)
        free(work.keys[stage]);
    free(work.keys);
    free(work.spare);
    free(entries);
}

void find_own_key(const void *item, uint64_t *keys, const void *context)
{
    (void)context;
    *keys = *(const uint64_t *)item;
}
