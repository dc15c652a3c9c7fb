/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/chart/line_uses.h"

#include "viewer/chart/weight.h"
#include "viewer/query/bins.h"
#include "viewer/query/scan.h"
#include "viewer/query/sharing.h"
#include "viewer/support/numbering.h"

#define BINS_PER_STEP 16384
#define USE_COLUMNS                                                                                \
    (SUM_KEYS | COLUMN(ADDRESS) | COLUMN(SIZE) | COLUMN(WEIGHT) | COLUMN(FLAGS) | COLUMN(LATENCY))

struct gathering {
    const struct catalog *catalog;
    struct numbering numbering;
    struct line_uses uses;
};

static void add_use(struct gathering *gathering, const struct line_use *more)
{
    const struct place *place = &more->place;
    uint64_t key = key_with(key_with(key_with(0, place->thread), more->store), place->process);
    key =
        key_with(key_with(key, place_identity(place, KEY_LINE)), place_identity(place, KEY_OBJECT));
    size_t number = number_of(&gathering->numbering, key);
    if (number == gathering->uses.list.count) {
        LIST_ADD(gathering->uses.list, *more);
        return;
    }
    struct line_use *use = &gathering->uses.list.items[number];
    if (place->site->id < use->place.site->id)
        use->place = *place;
    use->parts |= more->parts;
    use->accesses += more->accesses;
    use->timed_accesses += more->timed_accesses;
    use->latency_sum += more->latency_sum;
}

/* An access of unknown size marks just its first byte. */
static uint64_t parts_of(struct range line, uint64_t address, uint64_t size)
{
    uint64_t length = line.last - line.first + 1;
    uint64_t start = MIN(address - line.first, length - 1);
    uint64_t end = start + MIN(MAX(size, 1), length - start);
    uint64_t last_part = (end * LINE_PARTS - 1) / length;
    return UINT64_MAX << start * LINE_PARTS / length & UINT64_MAX >> (LINE_PARTS - 1 - last_part);
}

static bool take_samples(void *context, const struct batch *batch)
{
    struct gathering *gathering = context;
    const struct decoder *samples = batch->decoder;
    for (size_t index = 0; index < batch->count; index++) {
        uint32_t row = batch->rows[index];
        uint64_t flags = decoder_values(samples, EAR_COLUMN_FLAGS)[row];
        struct line_use use = {.place = place_of_row(gathering->catalog, samples, row),
                               .store = flags & EAR_SAMPLE_STORE,
                               .accesses = (double)decoder_values(samples, EAR_COLUMN_WEIGHT)[row]};
        use.parts = parts_of(gathering->uses.line, use.place.address,
                             decoder_values(samples, EAR_COLUMN_SIZE)[row]);
        if (decoder_columns(samples) & COLUMN(LATENCY) && !(flags & EAR_SAMPLE_UNTIMED))
            use.timed_accesses = use.accesses;
        use.latency_sum =
            use.timed_accesses * (double)(int64_t)decoder_values(samples, EAR_COLUMN_LATENCY)[row];
        add_use(gathering, &use);
    }
    return true;
}

static void *fork_gathering(void *context)
{
    const struct gathering *gathering = context;
    struct gathering forked = {.catalog = gathering->catalog, .uses.line = gathering->uses.line};
    return xmemdup(&forked, sizeof forked, sizeof forked);
}

static void join_gathering(void *context, void *forked)
{
    struct gathering *other = forked;
    for (size_t index = 0; index < other->uses.list.count; index++)
        add_use(context, &other->uses.list.items[index]);
    numbering_free(&other->numbering);
    free(other->uses.list.items);
    free(other);
}

static contention_list contention_in(struct trace *trace, const struct selection *selection)
{
    return table_answers(trace, EAR_TABLE_CONTENTION, selection, 0)
               ? find_contention(trace, selection)
               : (contention_list){0};
}

static int compare_uses(const void *left, const void *right)
{
    const struct line_use *a = left;
    const struct line_use *b = right;
    int order = COMPARE(a->place.thread, b->place.thread);
    order = order ? order : COMPARE(__builtin_ctzll(a->parts), __builtin_ctzll(b->parts));
    order = order ? order : COMPARE(a->store, b->store);
    return order ? order : COMPARE(a->place.site->id, b->place.site->id);
}

struct line_uses find_line_uses(struct trace *trace, const struct selection *selection,
                                struct range line)
{
    struct gathering gathering = {.catalog = &trace->catalog, .uses.line = line};
    contention_list counted = contention_in(trace, selection);
    for (size_t index = 0; index < counted.count; index++) {
        const struct contention *row = &counted.items[index];
        gathering.uses.epochs = MAX(row->epochs, 1);
        if (row->bytes)
            add_use(&gathering, &(struct line_use){.place = row->place,
                                                   .store = row->store,
                                                   .parts = row->bytes,
                                                   .accesses = (double)row->accesses});
    }
    if (counted.count == 0)
        scan(trace, selection,
             &(struct scanner){.columns = USE_COLUMNS,
                               .take_samples = take_samples,
                               .context = &gathering,
                               .fork = fork_gathering,
                               .join = join_gathering});
    free(counted.items);
    numbering_free(&gathering.numbering);
    LIST_SORT(gathering.uses.list, compare_uses);
    return gathering.uses;
}

struct range bytes_of_parts(struct range line, uint64_t parts)
{
    uint64_t length = line.last - line.first + 1;
    uint64_t first = (uint64_t)__builtin_ctzll(parts);
    uint64_t end = LINE_PARTS - (uint64_t)__builtin_clzll(parts);
    return (struct range){line.first + first * length / LINE_PARTS,
                          line.first + (end * length - 1) / LINE_PARTS};
}

const char *describe_sharing(const struct line_uses *uses)
{
    struct line_bytes bytes = {0};
    for (size_t index = 0; index < uses->list.count; index++) {
        const struct line_use *use = &uses->list.items[index];
        line_bytes_add(&bytes, use->place.thread, use->parts, use->store);
    }

    if (!bytes.by_earlier_threads)
        return "Only one thread is seen on this line.";
    if (!bytes.written)
        return "The threads are seen only to read this line, which is harmless.";
    return truly_shared(&bytes)
               ? "Bytes that one thread writes are used by another: padding cannot help."
               : "No byte that one thread writes is used by another: padding would part them.";
}

struct place find_hot_line(struct trace *trace, const struct selection *selection,
                           uint64_t line_size, enum column weight)
{
    contention_list counted = contention_in(trace, selection);
    struct place place = counted.count ? counted.items[0].place : place_unknown(&trace->catalog);
    free(counted.items);
    if (place.address != NOT_KNOWN)
        return place;

    struct selection narrowed = {0};
    selection_require_all(&narrowed, selection);
    range_list extents = find_extents(trace, selection, false);
    for (uint64_t size = UINT64_MAX; extents.count > 0 && size > line_size;) {
        size = MAX(bins_rounded(&extents, 0, BINS_PER_STEP).size, line_size);
        struct query query = {.key_count = 2, .keys = {KEY_ADDRESS, KEY_RANK}, .bins.size = size};
        struct result result = query_run(&query, trace, &narrowed);
        weigh(&result, weight);
        result_sort(&result, result.ranking, false);
        extents.count = result.rows.count > 0;
        if (extents.count > 0) {
            place = result.rows.items[0].place;
            extents.items[0] = bin_of(query.bins, place.address);
            selection_require_range(&narrowed, EAR_COLUMN_ADDRESS, extents.items[0]);
        }
        result_free(&result);
    }
    free(extents.items);
    selection_free(&narrowed);
    return place;
}
