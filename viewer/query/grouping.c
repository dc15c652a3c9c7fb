/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/grouping.h"

#define ROWS_FREED_AT_ONCE 16384
#define MISS_SOURCES (COLUMN(LEVEL) | COLUMN(TLB))
#define REQUIRED_SUMS (COLUMN(SAMPLES) | COLUMN(ACCESSES) | COLUMN(FLAGS))

static void make_room(struct grouping *grouping)
{
    while (grouping->rows.count < grouper_count(grouping->grouper))
        LIST_ADD(grouping->rows, (struct row){.totals = NO_TOTALS});
}

static void sort_batch(struct grouping *grouping, const struct batch *batch)
{
    grouper_sort(grouping->grouper, batch);
    make_room(grouping);
}

static struct totals *totals_at(const struct grouping *grouping, size_t index)
{
    return &grouping->rows.items[grouping->grouper->groups[index]].totals;
}

/* Many groups do not fit in the caches. */
static inline __attribute__((always_inline)) void
expect_totals(const struct grouping *grouping, const struct batch *batch, size_t index)
{
    if (grouping->rows.count > MOST_CACHED_GROUPS && index + NUMBERING_LEAD < batch->count) {
        const struct totals *totals = totals_at(grouping, index + NUMBERING_LEAD);
        __builtin_prefetch(&totals->samples);
        __builtin_prefetch(&totals->missing);
    }
}

static double signed_at(const uint64_t *values, size_t row)
{
    return (double)(int64_t)values[row];
}

static void add_sampled_misses(struct grouping *grouping, const struct batch *batch)
{
    const uint64_t *weights = decoder_values(batch->decoder, EAR_COLUMN_WEIGHT);
    const uint64_t *level = decoder_values(batch->decoder, EAR_COLUMN_LEVEL);
    const uint64_t *tlb = decoder_values(batch->decoder, EAR_COLUMN_TLB);
    for (size_t index = 0; index < batch->count; index++) {
        size_t row = batch->rows[index];
        struct totals *totals = totals_at(grouping, index);
#define ADD_MISS(column, member, source, values, least)                                            \
    if ((values)[row])                                                                             \
        totals_add_count(totals, EAR_COLUMN_##column,                                              \
                         (double)(int64_t)(weights[row] * ((values)[row] >= (least))));
        EAR_SAMPLED_MISSES(ADD_MISS)
    }
}

bool grouping_take_samples(void *context, const struct batch *batch)
{
    struct grouping *grouping = context;
    const struct decoder *samples = batch->decoder;
    const uint64_t *weights = decoder_values(samples, EAR_COLUMN_WEIGHT);
    const uint64_t *flags = decoder_values(samples, EAR_COLUMN_FLAGS);
    const uint64_t *latencies = decoder_values(samples, EAR_COLUMN_LATENCY);
    const uint64_t *new_lines = decoder_values(samples, EAR_COLUMN_NEW_LINES);
    const uint64_t *addresses = decoder_values(samples, EAR_COLUMN_ADDRESS);
    column_set missing = WEIGHED_COLUMNS & ~decoder_columns(samples);
    uint64_t untimed = missing & COLUMN(LATENCY) ? EAR_SAMPLE_UNTIMED : 0;

    sort_batch(grouping, batch);
    for (size_t index = 0, count = batch->count; index < count; index++) {
        size_t row = batch->rows[index];
        struct totals *totals = totals_at(grouping, index);
        expect_totals(grouping, batch, index);
        uint64_t weight = weights[row], flag = flags[row] | untimed, address = addresses[row];
        double timed = (double)(int64_t)(weight * !(flag & EAR_SAMPLE_UNTIMED));
        totals->samples++;
        totals->accesses += (double)(int64_t)weight;
        totals->stores += (double)(int64_t)(weight * (flag & EAR_SAMPLE_STORE));
        totals->timed_accesses += timed;
        totals->latency_sum += timed * signed_at(latencies, row);
        totals->new_lines += (double)(int64_t)(weight * new_lines[row]);
        totals->addresses.first = MIN(totals->addresses.first, address);
        totals->addresses.last = MAX(totals->addresses.last, address);
        totals->missing |= missing;
    }
    if (decoder_columns(samples) & MISS_SOURCES)
        add_sampled_misses(grouping, batch);
    return true;
}

static struct range summed_addresses(const struct decoder *sums, uint32_t row)
{
    return (struct range){decoder_value(sums, EAR_COLUMN_ADDRESS, row),
                          decoder_value(sums, EAR_COLUMN_LAST_ADDRESS, row)};
}

/* Whether each row of sums falls in a single group. */
static bool sums_suffice(const struct grouper *grouper, const struct batch *batch)
{
    if ((grouper->columns | REQUIRED_SUMS) & ~decoder_columns(batch->decoder))
        return false;
    for (size_t index = 0; grouper->columns & COLUMN(ADDRESS) && index < batch->count; index++) {
        struct range span = summed_addresses(batch->decoder, batch->rows[index]);
        if (span.first > span.last || span.last > bin_of(grouper->query.bins, span.first).last)
            return false;
    }
    return true;
}

void add_counts(struct totals *totals, const struct decoder *decoder, uint32_t row)
{
    double accesses = signed_at(decoder_values(decoder, EAR_COLUMN_ACCESSES), row);
    totals->accesses += accesses;
    if (decoder_values(decoder, EAR_COLUMN_FLAGS)[row] & EAR_SAMPLE_STORE)
        totals->stores += accesses;
    for (column_set rest = decoder_columns(decoder) & COUNT_COLUMNS; rest; rest &= rest - 1) {
        enum ear_column_id id = (enum ear_column_id)__builtin_ctzll(rest);
        uint64_t count = decoder_value(decoder, id, row);
        if (count != NOT_KNOWN)
            totals_add_count(totals, id, (double)count);
    }
}

bool grouping_take_sums(void *context, const struct batch *batch)
{
    struct grouping *grouping = context;
    if (!sums_suffice(grouping->grouper, batch))
        return false;
    const struct decoder *sums = batch->decoder;
    sort_batch(grouping, batch);
    const uint64_t *samples = decoder_values(sums, EAR_COLUMN_SAMPLES);
    const uint64_t *timed = decoder_values(sums, EAR_COLUMN_TIMED_ACCESSES);
    const uint64_t *latency_sums = decoder_values(sums, EAR_COLUMN_LATENCY_SUM);
    const uint64_t *new_lines = decoder_values(sums, EAR_COLUMN_NEW_LINES);
    column_set missing = COLUMN(NEW_LINES) & ~decoder_columns(sums);
    for (size_t index = 0; index < batch->count; index++) {
        uint32_t row = batch->rows[index];
        struct totals *totals = totals_at(grouping, index);
        expect_totals(grouping, batch, index);
        totals->samples += samples[row];
        totals->timed_accesses += signed_at(timed, row);
        totals->latency_sum += signed_at(latency_sums, row);
        totals->new_lines += signed_at(new_lines, row);
        totals->addresses = range_hull(totals->addresses, summed_addresses(sums, row));
        totals->missing |= missing;
        add_counts(totals, sums, row);
    }
    return true;
}

void grouping_take_counts(void *context, const struct batch *batch)
{
    sort_batch(context, batch);
    for (size_t index = 0; index < batch->count; index++)
        add_counts(totals_at(context, index), batch->decoder, batch->rows[index]);
}

struct grouping *grouping_new(const struct query *query, const struct catalog *catalog)
{
    struct grouping *grouping = xcalloc(1, sizeof *grouping);
    grouping->grouper = grouper_new(query, catalog);
    return grouping;
}

void grouping_free(struct grouping *grouping)
{
    grouper_free(grouping->grouper);
    free(grouping->rows.items);
    free(grouping);
}

void *grouping_fork(void *context)
{
    const struct grouper *grouper = ((struct grouping *)context)->grouper;
    return grouping_new(&grouper->query, grouper->catalog);
}

/* From the last group back, so that the other's memory is given up as this one's grows. */
void grouping_join(void *context, void *forked)
{
    struct grouping *grouping = context, *other = forked;
    numbering_free(&other->grouper->numbering);
    for (size_t index = other->rows.count; index-- > 0;) {
        size_t group = grouper_adopt(grouping->grouper, other->grouper, index);
        if (group == grouping->rows.count)
            LIST_ADD(grouping->rows, other->rows.items[index]);
        else
            totals_add(&grouping->rows.items[group].totals, &other->rows.items[index].totals);
        if (index % ROWS_FREED_AT_ONCE == 0)
            other->rows.items = xrealloc(other->rows.items, index * sizeof(struct row));
    }
    grouping_free(other);
}
