/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/query.h"

#include "viewer/query/grouping.h"
#include "viewer/query/weights.h"

#define CONFLICT_COLUMNS (COLUMN(CONFLICTS) | COLUMN(LINE_CONFLICTS))

/* Counts take the place of all that was estimated. */
static void count_groups(struct grouping *grouping, struct trace *trace,
                         const struct selection *selection)
{
    column_set counted =
        trace_table_columns(trace, EAR_TABLE_TOTALS) & ~(COLUMN_SET(FIRST_COUNT) - 1);
    for (size_t index = 0; index < grouping->rows.count; index++) {
        struct totals *totals = &grouping->rows.items[index].totals;
        *totals = (struct totals){
            .samples = totals->samples, .addresses = totals->addresses, .known = counted};
    }
    scan_table(trace, EAR_TABLE_TOTALS, selection, grouping_take_counts, grouping);
}

struct conflict_count {
    struct result *result;
    struct row_finder finder;
};

static void take_conflicts(void *context, const struct batch *batch)
{
    struct conflict_count *count = context;
    row_finder_sort(&count->finder, batch);
    for (size_t index = 0; index < batch->count; index++) {
        size_t row = row_finder_row(&count->finder, index);
        if (row < count->result->rows.count)
            add_counts(&count->result->rows.items[row].totals, batch->decoder, batch->rows[index]);
    }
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
    struct conflict_count count = {.result = result};
    row_finder_init(&count.finder, result);
    scan_table(trace, EAR_TABLE_CONFLICTS, selection, take_conflicts, &count);
    row_finder_free(&count.finder);
}

/* Gives each group its place and the meaning of its weights. Returns their identities. */
static uint64_t *name_groups(struct result *result, struct grouping *grouping)
{
    column_set missing = trace_is(result->trace, "access_kinds", "unknown") ? COLUMN(FLAGS) : 0;
    uint64_t *identities = xmalloc(grouping->rows.count * sizeof *identities);
    const struct region *region = NULL;
    enum ear_column_id weighed = EAR_COLUMN_ACCESSES;
    result->about_tlb = true;
    for (size_t group = 0; group < grouping->rows.count; group++) {
        struct row *row = &grouping->rows.items[group];
        row->place = grouper_place(grouping->grouper, group);
        identities[group] = result->query.keep_ids ? key_with(0, group)
                                                   : query_identity(&result->query, &row->place);
        if (row->place.region != region)
            weighed = weighed_column(result->trace, region = row->place.region);
        result->about_tlb &= weighed == EAR_COLUMN_TLB_MISSES;
        row->totals.missing |= missing;
        if (!result->counted)
            totals_weigh_as(&row->totals, weighed);
    }
    return identities;
}

/* Of a row of several groups: the one that costs most, and so gives the row its place. */
struct leader {
    uint64_t row;
    size_t group;
    struct costs costs;
};

/* Takes over the groups, and joins those of equal names in the room of the first. */
static void merge_groups(struct result *result, struct grouping *grouping)
{
    numbering_free(&grouping->grouper->numbering);
    uint64_t *identities = name_groups(result, grouping);
    struct row *rows = grouping->rows.items;
    size_t count = grouping->rows.count, kept = 0;
    uint32_t *first_groups = xmalloc(count * sizeof *first_groups);
    struct registry leaders = {0};
    struct numbering numbering = {0};
    numbering_reserve(&numbering, count);
    for (size_t group = 0; group < count; group++) {
        numbering_expect(&numbering, identities[MIN(group + NUMBERING_LEAD, count - 1)]);
        size_t row = number_of(&numbering, identities[group]);
        if (row == kept) {
            first_groups[kept++] = (uint32_t)group;
            if (row < group)
                rows[row] = rows[group];
            continue;
        }
        struct leader *leader = registry_find(&leaders, row);
        if (!leader) {
            leader = registry_entry(&leaders, row, sizeof *leader);
            *leader = (struct leader){row, first_groups[row], totals_costs(&rows[row].totals)};
        }
        struct leader rival = {row, group, totals_costs(&rows[group].totals)};
        int order = costs_compare(&rival.costs, &leader->costs);
        if ((order ? order : grouper_compare(grouping->grouper, leader->group, group)) > 0) {
            rows[row].place = rows[group].place;
            *leader = rival;
        }
        totals_add(&rows[row].totals, &rows[group].totals);
    }
    result->rows = (row_list){rows, kept, grouping->rows.capacity};
    grouping->rows = (row_list){0};
    numbering_free(&numbering);
    registry_free(&leaders);
    free(first_groups);
    free(identities);
}

static struct grouping *start_grouping(const struct query *query, const struct trace *trace)
{
    struct query finer = *query;
    if (!query_has_key(query, KEY_REGION) && regions_weigh_differently(trace))
        finer.keys[finer.key_count++] = KEY_REGION;
    return grouping_new(&finer, &trace->catalog);
}

static struct scanner scanner_for(struct grouping *grouping)
{
    return (struct scanner){.columns = grouping->grouper->columns | WEIGHED_COLUMNS,
                            .take_samples = grouping_take_samples,
                            .take_sums = grouping_take_sums,
                            .context = grouping,
                            .fork = grouping_fork,
                            .join = grouping_join};
}

/* Frees the grouping. */
static struct result finish(const struct query *query, struct trace *trace,
                            const struct selection *selection, struct grouping *grouping)
{
    struct result result = {
        .query = *query,
        .trace = trace,
        .totals = NO_TOTALS,
        .line_size = catalog_number(&trace->catalog, "line_size"),
        .counted = trace->counted && !query->sampled &&
                   table_answers(trace, EAR_TABLE_TOTALS, selection, grouping->grouper->columns)};
    if (result.counted)
        count_groups(grouping, trace, selection);
    if (trace->cancelled)
        grouping->rows.count = 0;
    merge_groups(&result, grouping);
    grouping_free(grouping);
    tell_progress(trace, 1, 1);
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

void queries_run(struct query_task *tasks, size_t count, struct trace *trace)
{
    struct scan_task *scans = xcalloc(count, sizeof *scans);
    for (size_t index = 0; index < count; index++)
        scans[index] =
            (struct scan_task){.selection = tasks[index].selection,
                               .scanner = scanner_for(start_grouping(&tasks[index].query, trace))};
    scan_together(trace, scans, count);
    for (size_t index = 0; index < count; index++) {
        struct query_task *task = &tasks[index];
        task->result = finish(&task->query, trace, task->selection, scans[index].scanner.context);
        task->result.partial = scans[index].partial;
    }
    free(scans);
}

struct result query_run(const struct query *query, struct trace *trace,
                        const struct selection *selection)
{
    struct query_task task = {.query = *query, .selection = selection};
    queries_run(&task, 1, trace);
    return task.result;
}
