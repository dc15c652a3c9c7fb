/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/query.h"

#include "viewer/query/grouper.h"
#include "viewer/support/text.h"

#define MISS_SOURCES (COLUMN(LEVEL) | COLUMN(TLB))
#define REQUIRED_SUMS (COLUMN(SAMPLES) | COLUMN(ACCESSES) | COLUMN(FLAGS))
#define CACHE_MISSES (COLUMN(L1_MISSES) | COLUMN(L2_MISSES) | COLUMN(LLC_MISSES))
#define TLB_MISSES (COLUMN(TLB_MISSES) | COLUMN(PAGE_WALKS))
#define CONFLICT_COLUMNS (COLUMN(CONFLICTS) | COLUMN(LINE_CONFLICTS))

struct grouping {
    struct grouper *grouper;
    LIST(struct totals) totals; /* by group */
};

static void make_room(struct grouping *grouping)
{
    while (grouping->totals.count < grouper_count(grouping->grouper))
        LIST_ADD(grouping->totals, NO_TOTALS);
}

static void sort_batch(struct grouping *grouping, const struct batch *batch)
{
    grouper_sort(grouping->grouper, batch);
    make_room(grouping);
}

static struct totals *totals_at(const struct grouping *grouping, size_t index)
{
    return &grouping->totals.items[grouping->grouper->groups[index]];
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

static bool take_samples(void *context, const struct batch *batch)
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

/* Adds what a row of SUMS, TOTALS or CONFLICTS has of accesses and counts. */
static void add_counts(struct totals *totals, const struct decoder *decoder, uint32_t row)
{
    double accesses = signed_at(decoder_values(decoder, EAR_COLUMN_ACCESSES), row);
    totals->accesses += accesses;
    if (decoder_values(decoder, EAR_COLUMN_FLAGS)[row] & EAR_SAMPLE_STORE)
        totals->stores += accesses;
    for (enum ear_column_id id = FIRST_COUNT; id < FIRST_COUNT + COUNTS; id++) {
        uint64_t count = decoder_value(decoder, id, row);
        if (count != NOT_KNOWN)
            totals_add_count(totals, id, (double)count);
    }
}

static bool take_sums(void *context, const struct batch *batch)
{
    struct grouping *grouping = context;
    if (!sums_suffice(grouping->grouper, batch))
        return false;
    const struct decoder *sums = batch->decoder;
    sort_batch(grouping, batch);
    for (size_t index = 0; index < batch->count; index++) {
        uint32_t row = batch->rows[index];
        struct totals more = {
            .samples = decoder_value(sums, EAR_COLUMN_SAMPLES, row),
            .timed_accesses = signed_at(decoder_values(sums, EAR_COLUMN_TIMED_ACCESSES), row),
            .latency_sum = signed_at(decoder_values(sums, EAR_COLUMN_LATENCY_SUM), row),
            .new_lines = signed_at(decoder_values(sums, EAR_COLUMN_NEW_LINES), row),
            .addresses = summed_addresses(sums, row),
            .missing = COLUMN(NEW_LINES) & ~decoder_columns(sums)};
        add_counts(&more, sums, row);
        totals_add(totals_at(grouping, index), &more);
    }
    return true;
}

static void take_counts(void *context, const struct batch *batch)
{
    sort_batch(context, batch);
    for (size_t index = 0; index < batch->count; index++)
        add_counts(totals_at(context, index), batch->decoder, batch->rows[index]);
}

static struct grouping *grouping_new(const struct query *query, const struct catalog *catalog)
{
    struct grouping *grouping = xcalloc(1, sizeof *grouping);
    grouping->grouper = grouper_new(query, catalog);
    return grouping;
}

static void grouping_free(struct grouping *grouping)
{
    grouper_free(grouping->grouper);
    free(grouping->totals.items);
    free(grouping);
}

static void *fork_grouping(void *context)
{
    const struct grouper *grouper = ((struct grouping *)context)->grouper;
    return grouping_new(&grouper->query, grouper->catalog);
}

static void join_grouping(void *context, void *forked)
{
    struct grouping *grouping = context, *other = forked;
    for (size_t index = 0; index < other->totals.count; index++) {
        size_t group = grouper_adopt(grouping->grouper, other->grouper, index);
        make_room(grouping);
        totals_add(&grouping->totals.items[group], &other->totals.items[index]);
    }
    grouping_free(other);
}

/* Counts take the place of all that was estimated. */
static void count_groups(struct grouping *grouping, struct trace *trace,
                         const struct selection *selection)
{
    column_set counted =
        trace_table_columns(trace, EAR_TABLE_TOTALS) & ~(COLUMN_SET(FIRST_COUNT) - 1);
    for (size_t index = 0; index < grouping->totals.count; index++) {
        struct totals *totals = &grouping->totals.items[index];
        *totals = (struct totals){
            .samples = totals->samples, .addresses = totals->addresses, .known = counted};
    }
    scan_table(trace, EAR_TABLE_TOTALS, selection, take_counts, grouping);
}

static void take_conflicts(void *context, const struct batch *batch)
{
    struct result *result = context;
    struct row_finder finder;
    row_finder_init(&finder, result);
    row_finder_sort(&finder, batch);
    for (size_t index = 0; index < batch->count; index++) {
        size_t row = row_finder_row(&finder, index);
        if (row < result->rows.count)
            add_counts(&result->rows.items[row].totals, batch->decoder, batch->rows[index]);
    }
    row_finder_free(&finder);
}

/* They are counted for whole objects, so any finer key or condition leaves them unknown. */
static void count_conflicts(struct result *result, struct trace *trace,
                            const struct selection *selection)
{
    if ((selection_columns(selection) | query_sources(&result->query)) &
        ~(COLUMN(OBJECT) | COLUMN(PROCESS)))
        return;
    for (size_t index = 0; index < result->rows.count; index++)
        result->rows.items[index].totals.known |= CONFLICT_COLUMNS;
    scan_table(trace, EAR_TABLE_CONFLICTS, selection, take_conflicts, result);
}

/* Under some events only misses are sampled. Then the weights count those, and say nothing of the
   accesses or of other misses. Returns the column that they count, which can be ACCESSES. */
static enum ear_column_id weighed_column(const struct trace *trace, const struct region *region)
{
    const char *event = region->event ? region->event : catalog_setting(&trace->catalog, "event");
    if (text_equal(event, "dtlb") || text_equal(event, "itlb"))
        return EAR_COLUMN_TLB_MISSES;
    bool misses = text_equal(event, "icache") ||
                  (text_equal(event, "stores") && trace_is(trace, "engine", "exact"));
    return misses ? EAR_COLUMN_L1_MISSES : EAR_COLUMN_ACCESSES;
}

static bool regions_weigh_differently(const struct trace *trace)
{
    enum ear_column_id usual = weighed_column(trace, catalog_region(&trace->catalog, 0));
    for (size_t index = 0; index < trace->catalog.regions.entries.count; index++)
        if (weighed_column(trace, trace->catalog.regions.entries.items[index]) != usual)
            return true;
    return false;
}

static void interpret_weights(struct result *result, struct grouping *grouping)
{
    bool kinds_unknown = trace_is(result->trace, "access_kinds", "unknown");
    const struct region *region = NULL;
    enum ear_column_id weighed = EAR_COLUMN_ACCESSES;
    result->about_tlb = true;
    for (size_t group = 0; group < grouping->totals.count; group++) {
        struct place place = grouper_place(grouping->grouper, group);
        if (place.region != region)
            weighed = weighed_column(result->trace, region = place.region);
        bool tlb = weighed == EAR_COLUMN_TLB_MISSES;
        result->about_tlb &= tlb;
        struct totals *totals = &grouping->totals.items[group];
        totals->missing |= kinds_unknown ? COLUMN(FLAGS) : 0;
        if (result->counted || weighed == EAR_COLUMN_ACCESSES || totals->missing & COLUMN(WEIGHT))
            continue;
        totals->known = (totals->known & (tlb ? TLB_MISSES : CACHE_MISSES)) | COLUMN_SET(weighed);
        totals->counts[weighed - FIRST_COUNT] = totals->accesses;
        totals->missing |= COLUMN(WEIGHT);
        for (enum ear_column_id id = FIRST_COUNT; id < FIRST_COUNT + COUNTS; id++)
            totals->counts[id - FIRST_COUNT] *= (totals->known & COLUMN_SET(id)) != 0;
    }
}

static void merge_groups(struct result *result, const struct grouping *grouping)
{
    struct numbering rows = {0};
    size_t *costliest = xcalloc(grouping->totals.count, sizeof *costliest); /* group, by row */
    for (size_t group = 0; group < grouping->totals.count; group++) {
        const struct totals *totals = &grouping->totals.items[group];
        struct place place = grouper_place(grouping->grouper, group);
        size_t row = result->query.keep_ids
                         ? group
                         : number_of(&rows, query_identity(&result->query, &place));
        int order = 1;
        if (row >= result->rows.count)
            LIST_ADD(result->rows, (struct row){.totals = NO_TOTALS});
        else if ((order = totals_compare(totals, &grouping->totals.items[costliest[row]])) == 0)
            order = grouper_compare(grouping->grouper, costliest[row], group);
        if (order > 0) {
            costliest[row] = group;
            result->rows.items[row].place = place;
        }
        totals_add(&result->rows.items[row].totals, totals);
    }
    free(costliest);
    numbering_free(&rows);
}

struct result query_run(const struct query *query, struct trace *trace,
                        const struct selection *selection)
{
    struct query finer = *query;
    if (!query_has_key(query, KEY_REGION) && regions_weigh_differently(trace))
        finer.keys[finer.key_count++] = KEY_REGION;
    struct grouping *grouping = grouping_new(&finer, &trace->catalog);
    column_set sources = grouping->grouper->columns;
    struct result result = {.query = *query,
                            .trace = trace,
                            .totals = NO_TOTALS,
                            .line_size = catalog_number(&trace->catalog, "line_size"),
                            .counted = trace->counted && !query->sampled &&
                                       table_answers(trace, EAR_TABLE_TOTALS, selection, sources)};
    result.partial = !scan(trace, selection,
                           &(struct scanner){.columns = sources | WEIGHED_COLUMNS,
                                             .take_samples = take_samples,
                                             .take_sums = take_sums,
                                             .context = grouping,
                                             .fork = fork_grouping,
                                             .join = join_grouping});
    if (result.counted)
        count_groups(grouping, trace, selection);
    interpret_weights(&result, grouping);
    merge_groups(&result, grouping);
    grouping_free(grouping);
    if (result.counted && trace->concluded)
        count_conflicts(&result, trace, selection);

    for (size_t index = 0; index < result.rows.count; index++) {
        const struct totals *totals = &result.rows.items[index].totals;
        totals_add(&result.totals, totals);
        result.latency_sum += MAX(totals->latency_sum, 0);
    }
    result_rank_by(&result, result_cost(&result));
    return result;
}
