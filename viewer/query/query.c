/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Samples are first totalled by the numbers in their columns, which is fast. The few groups that
   result are then named through the catalog, and those with the same names are merged. */
#include "viewer/query/query.h"

#include "viewer/query/scan.h"

#define MEASURED_COLUMNS (COLUMN(WEIGHT) | COLUMN(FLAGS) | COLUMN(LATENCY) | COLUMN(NEW_LINES))
#define REQUIRED_SUMS (COLUMN(SAMPLES) | COLUMN(ACCESSES) | COLUMN(FLAGS))

struct grouping {
    column_set source_set;
    enum ear_column_id sources[KEY_COUNT]; /* as many as the tally's keys are long */
    struct bins bins;
    struct tally tally;
    uint64_t keys[EAR_MAX_ROWS * KEY_COUNT]; /* those of the batch at hand, row after row */
};

static uint64_t bin_start(struct bins bins, uint64_t address)
{
    if (address < bins.origin)
        return 0;
    uint64_t offset = address - bins.origin;
    bool power_of_two = bins.size <= 1 || (bins.size & (bins.size - 1)) == 0;
    return address - (power_of_two ? offset & (bins.size - 1) : offset % bins.size);
}

/* With the lowest origin that gives the same bins, as bin_start() needs. */
static struct bins normalized(struct bins bins)
{
    uint64_t size = MAX(bins.size, 1);
    return (struct bins){bins.origin % size, size};
}

struct range bin_of(struct bins bins, uint64_t address)
{
    bins = normalized(bins);
    uint64_t first = bin_start(bins, address);
    uint64_t size = address < bins.origin ? bins.origin : bins.size;
    return (struct range){first, first + MIN(size - 1, UINT64_MAX - first)};
}

static void gather_keys(struct grouping *grouping, const struct batch *batch)
{
    size_t length = grouping->tally.key_length;
    for (size_t part = 0; part < length; part++) {
        enum ear_column_id source = grouping->sources[part];
        const uint64_t *values = decoder_values(batch->decoder, source);
        uint64_t *keys = grouping->keys + part;
        struct bins bins = source == EAR_COLUMN_ADDRESS ? grouping->bins : (struct bins){0, 1};
        bool known = decoder_columns(batch->decoder) & COLUMN_SET(source);
        for (size_t index = 0; index < batch->count; index++)
            keys[index * length] = known ? bin_start(bins, values[batch->rows[index]]) : NOT_KNOWN;
    }
}

static void add(struct grouping *grouping, size_t index, const struct totals *totals)
{
    const uint64_t *key = grouping->keys + index * grouping->tally.key_length;
    totals_add(&tally_entry(&grouping->tally, key)->totals, totals);
}

static double signed_at(const uint64_t *values, size_t row)
{
    return (double)(int64_t)values[row];
}

static bool take_samples(void *context, const struct batch *batch)
{
    const struct decoder *samples = batch->decoder;
    const uint64_t *weights = decoder_values(samples, EAR_COLUMN_WEIGHT);
    const uint64_t *flags = decoder_values(samples, EAR_COLUMN_FLAGS);
    const uint64_t *latencies = decoder_values(samples, EAR_COLUMN_LATENCY);
    const uint64_t *new_lines = decoder_values(samples, EAR_COLUMN_NEW_LINES);
    const uint64_t *addresses = decoder_values(samples, EAR_COLUMN_ADDRESS);
    column_set missing = MEASURED_COLUMNS & ~decoder_columns(samples);
    bool has_latency = !(missing & COLUMN(LATENCY));

    gather_keys(context, batch);
    for (size_t index = 0; index < batch->count; index++) {
        size_t row = batch->rows[index];
        double weight = signed_at(weights, row);
        double timed = has_latency && !(flags[row] & EAR_SAMPLE_UNTIMED) ? weight : 0;
        add(context, index,
            &(struct totals){.samples = 1,
                             .accesses = weight,
                             .stores = weight * (int)(flags[row] & EAR_SAMPLE_STORE),
                             .timed_accesses = timed,
                             .latency_sum = timed * signed_at(latencies, row),
                             .new_lines = weight * signed_at(new_lines, row),
                             .addresses = {addresses[row], addresses[row]},
                             .missing = missing});
    }
    return true;
}

static struct range summed_addresses(const struct decoder *sums, uint32_t row)
{
    return (struct range){decoder_value(sums, EAR_COLUMN_ADDRESS, row),
                          decoder_value(sums, EAR_COLUMN_LAST_ADDRESS, row)};
}

/* Whether each row of sums falls in a single group. */
static bool sums_suffice(const struct grouping *grouping, const struct batch *batch)
{
    if ((grouping->source_set | REQUIRED_SUMS) & ~decoder_columns(batch->decoder))
        return false;
    for (size_t index = 0; grouping->source_set & COLUMN(ADDRESS) && index < batch->count;
         index++) {
        struct range span = summed_addresses(batch->decoder, batch->rows[index]);
        if (span.first > span.last || span.last > bin_of(grouping->bins, span.first).last)
            return false;
    }
    return true;
}

static bool take_sums(void *context, const struct batch *batch)
{
    if (!sums_suffice(context, batch))
        return false;
    const struct decoder *sums = batch->decoder;
    gather_keys(context, batch);
    for (size_t index = 0; index < batch->count; index++) {
        uint32_t row = batch->rows[index];
        double accesses = signed_at(decoder_values(sums, EAR_COLUMN_ACCESSES), row);
        bool store = decoder_value(sums, EAR_COLUMN_FLAGS, row) & EAR_SAMPLE_STORE;
        add(context, index,
            &(struct totals){
                .samples = decoder_value(sums, EAR_COLUMN_SAMPLES, row),
                .accesses = accesses,
                .stores = store ? accesses : 0,
                .timed_accesses = signed_at(decoder_values(sums, EAR_COLUMN_TIMED_ACCESSES), row),
                .latency_sum = signed_at(decoder_values(sums, EAR_COLUMN_LATENCY_SUM), row),
                .new_lines = signed_at(decoder_values(sums, EAR_COLUMN_NEW_LINES), row),
                .addresses = summed_addresses(sums, row),
                .missing = COLUMN(NEW_LINES) & ~decoder_columns(sums)});
    }
    return true;
}

static void group_by(struct grouping *grouping, enum ear_column_id source)
{
    if (!(grouping->source_set & COLUMN_SET(source)))
        grouping->sources[grouping->tally.key_length++] = source;
    grouping->source_set |= COLUMN_SET(source);
}

static int costliest_first(const void *left, const void *right)
{
    const struct tally_entry *a = *(const struct tally_entry *const *)left;
    const struct tally_entry *b = *(const struct tally_entry *const *)right;
    int order = totals_compare(&b->totals, &a->totals);
    return order ? order : COMPARE(a->index, b->index);
}

static void merge_groups(struct result *result, struct grouping *grouping,
                         const struct catalog *catalog)
{
    const struct query *query = &result->query;
    struct tally named = {.key_length = query->key_count};
    LIST_SORT(grouping->tally.entries, costliest_first);
    for (size_t index = 0; index < grouping->tally.entries.count; index++) {
        const struct tally_entry *group = grouping->tally.entries.items[index];
        struct place place = place_unknown(catalog);
        for (size_t part = 0; part < group->key_length; part++)
            place_set(&place, catalog, grouping->sources[part], group->key[part]);

        uint64_t identity[KEY_COUNT] = {0};
        for (size_t part = 0; part < query->key_count; part++)
            identity[part] = place_identity(&place, query->keys[part]);
        size_t row = tally_entry(&named, identity)->index;
        if (row < result->rows.count)
            totals_add(&result->rows.items[row].totals, &group->totals);
        else
            LIST_ADD(result->rows, (struct row){place, group->totals});
    }
    tally_free(&named);
}

struct result query_run(const struct query *query, struct trace *trace,
                        const struct selection *selection)
{
    struct grouping *grouping = xcalloc(1, sizeof *grouping);
    grouping->bins = normalized(query->bins);
    for (size_t index = 0; index < query->key_count; index++)
        group_by(grouping, column_definitions[query->keys[index]].source);
    if (query->find_sites)
        group_by(grouping, EAR_COLUMN_SITE);
    scan(trace, selection,
         &(struct scanner){grouping->source_set | MEASURED_COLUMNS, take_samples, take_sums,
                           grouping});

    struct result result = {.query = *query,
                            .totals = NO_TOTALS,
                            .line_size = catalog_number(&trace->catalog, "line_size")};
    merge_groups(&result, grouping, &trace->catalog);
    tally_free(&grouping->tally);
    free(grouping);

    for (size_t index = 0; index < result.rows.count; index++) {
        const struct totals *totals = &result.rows.items[index].totals;
        totals_add(&result.totals, totals);
        result.latency_sum += MAX(totals->latency_sum, 0);
    }
    return result;
}
