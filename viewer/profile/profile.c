/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/profile/profile.h"

#include <math.h>
#include <string.h>

#include "viewer/profile/accounts.h"
#include "viewer/profile/energy.h"
#include "viewer/query/scan.h"
#include "viewer/support/numbering.h"
#include "viewer/support/text.h"

static const char *const figure_names[FIGURE_COUNTER] = {
    "calls",          "time_ns",         "self_time_ns", "thread_time_ns", "node_energy_j",
    "cpu_energy_j",   "memory_energy_j", "gpu_energy_j", "node_power_w",   "cpu_power_w",
    "memory_power_w", "gpu_power_w",     "frequency_mhz"};

#define LEADERS_FIGURES ((uint64_t)1 << FIGURE_TIME | (uint64_t)1 << FIGURE_SELF_TIME)

/* One thread's part in a row. */
struct share {
    size_t row;
    double time, self_time;
    bool has_begun;
    uint64_t estimated;
};

struct gathering {
    struct profile profile;
    struct profile_query query;
    struct numbering rows, share_numbers;
    LIST(struct share) shares;
};

bool profile_answers(const struct trace *trace, const struct selection *selection)
{
    return trace_table_columns(trace, EAR_TABLE_COUNTS) & COLUMN(VALUE) &&
           !(selection_columns(selection) & ~(COLUMN(REGION) | COLUMN(THREAD) | COLUMN(PROCESS)));
}

/* A caller's id is lower, so even a damaged trace has no cycles. */
const struct region *caller_of(const struct catalog *catalog, const struct region *region)
{
    bool has_caller = region->parent > 0 && region->parent < region->id;
    return has_caller ? catalog_region(catalog, region->parent) : NULL;
}

static uint64_t group_key(const struct gathering *gathering, const struct region *region)
{
    enum profile_grouping grouping = gathering->query.grouping;
    return key_with(0, grouping == PROFILE_PATHS   ? region->id
                       : grouping == PROFILE_NAMES ? (uintptr_t)region->name
                                                   : 1);
}

/* Whether a region around it is in the same row, and so includes it already. */
static bool is_nested_in_its_row(const struct gathering *gathering, const struct region *region)
{
    const struct catalog *catalog = &gathering->profile.trace->catalog;
    for (const struct region *outer = region; (outer = caller_of(catalog, outer));)
        if (group_key(gathering, outer) == group_key(gathering, region))
            return true;
    return false;
}

static size_t find_row(struct gathering *gathering, const struct account *account)
{
    struct profile *profile = &gathering->profile;
    const struct catalog *catalog = &profile->trace->catalog;
    struct profile_row row = {
        .region = account->region,
        .thread = gathering->query.by_thread ? account->thread : NOT_KNOWN,
        .rank = gathering->query.by_rank ? catalog_rank(catalog, account->process) : NOT_KNOWN};
    uint64_t key = group_key(gathering, account->region);
    if (gathering->query.by_thread || gathering->query.by_rank)
        key = key_with(key_with(key, row.thread), row.rank);
    size_t number = number_of(&gathering->rows, key);
    if (number < profile->rows.count)
        return number;
    for (const struct region *outer = row.region; (outer = caller_of(catalog, outer));)
        row.depth++;
    for (enum figure figure = FIGURE_ENERGY; figure < FIGURE_COUNTER; figure++)
        row.figures[figure] = NAN;
    LIST_ADD(profile->rows, row);
    return number;
}

static void add_account(struct gathering *gathering, const struct account *account)
{
    size_t number = find_row(gathering, account);
    size_t index =
        number_of(&gathering->share_numbers,
                  key_with(key_with(key_with(0, number), account->process), account->thread));
    if (index == gathering->shares.count)
        LIST_ADD(gathering->shares, (struct share){.row = number});
    struct share *share = &gathering->shares.items[index];
    double *figures = gathering->profile.rows.items[number].figures;
    bool is_nested = is_nested_in_its_row(gathering, account->region);
    share->estimated |= account->estimated & (is_nested ? 1 << FIGURE_SELF_TIME : LEADERS_FIGURES);
    share->self_time += fmax(account->figures[FIGURE_SELF_TIME], 0);
    if (!is_nested || gathering->query.grouping != PROFILE_WHOLE)
        figures[FIGURE_CALLS] += account->figures[FIGURE_CALLS] +
                                 (gathering->query.by_thread ? account->teams_joined : 0);
    if (is_nested)
        return;
    gathering->profile.rows.items[number].estimated |= account->estimated & ~LEADERS_FIGURES;
    share->has_begun |= account->figures[FIGURE_CALLS] > 0;
    share->time += account->figures[FIGURE_TIME];
    figures[FIGURE_THREAD_TIME] += account->figures[FIGURE_TIME];
    for (size_t figure = FIGURE_COUNTER; figure < gathering->profile.figure_count; figure++)
        figures[figure] += account->figures[figure];
}

/* A team's leader waits for the others, so its time is the region's. */
static void settle_times(struct gathering *gathering)
{
    bool *is_led = XCNEWVEC(bool, gathering->profile.rows.count);
    for (size_t index = 0; index < gathering->shares.count; index++) {
        const struct share *share = &gathering->shares.items[index];
        struct profile_row *row = &gathering->profile.rows.items[share->row];
        double *figures = row->figures;
        if (share->has_begun == is_led[share->row] ? share->time <= figures[FIGURE_TIME]
                                                   : is_led[share->row])
            continue;
        is_led[share->row] = share->has_begun;
        figures[FIGURE_TIME] = share->time;
        figures[FIGURE_SELF_TIME] = fmin(share->self_time, share->time);
        row->estimated = (row->estimated & ~LEADERS_FIGURES) | share->estimated;
    }
    free(is_led);
}

static size_t row_of_region(void *context, const struct region *region)
{
    struct gathering *gathering = context;
    size_t row = numbering_find(&gathering->rows, group_key(gathering, region));
    return row != SIZE_MAX && !is_nested_in_its_row(gathering, region) ? row : SIZE_MAX;
}

/* By path, callees in the order of their first calls. */
static int compare_rows(const void *first, const void *second, void *catalog)
{
    const struct profile_row *a = first, *b = second;
    const struct region *left = a->region, *right = b->region;
    if (left == right)
        return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->thread, b->thread);
    for (size_t depth = a->depth; depth > b->depth; depth--)
        left = caller_of(catalog, left);
    for (size_t depth = b->depth; depth > a->depth; depth--)
        right = caller_of(catalog, right);
    if (left == right)
        return COMPARE(a->depth, b->depth);
    while (caller_of(catalog, left) != caller_of(catalog, right)) {
        left = caller_of(catalog, left);
        right = caller_of(catalog, right);
    }
    return COMPARE(left->id, right->id);
}

struct profile profile_find(struct trace *trace, const struct selection *selection,
                            struct profile_query query)
{
    struct gathering gathering = {.profile = {.trace = trace, .figure_count = FIGURE_COUNTER},
                                  .query = query};
    struct profile *profile = &gathering.profile;
    memcpy(profile->names, figure_names, sizeof figure_names);
    account_list accounts = accounts_read(profile, trace, selection);
    for (size_t index = 0; index < accounts.count; index++)
        if (accounts.items[index].is_selected)
            add_account(&gathering, &accounts.items[index]);
    settle_times(&gathering);
    if (!query.by_thread && !query.by_rank && !(selection_columns(selection) & ~COLUMN(REGION)))
        energy_attribute(profile, trace, query.meter, row_of_region, &gathering);
    for (size_t index = 0; index < profile->rows.count; index++) {
        const struct profile_row *row = &profile->rows.items[index];
        profile->estimated |= row->estimated;
        for (size_t figure = 0; figure < profile->figure_count; figure++)
            profile->known |= (uint64_t)!isnan(row->figures[figure]) << figure;
    }
    if (profile->rows.count > 0)
        qsort_r(profile->rows.items, profile->rows.count, sizeof *profile->rows.items, compare_rows,
                &trace->catalog);
    free(accounts.items);
    free(gathering.shares.items);
    numbering_free(&gathering.rows);
    numbering_free(&gathering.share_numbers);
    return *profile;
}

void profile_free(struct profile *profile)
{
    free(profile->rows.items);
}

bool profile_knows(const struct profile *profile, enum figure figure)
{
    return profile->known >> figure & 1;
}

struct value profile_value(const struct profile_row *row, enum figure figure)
{
    double number = row->figures[figure];
    if (figure >= FIGURE_ENERGY && figure < FIGURE_COUNTER)
        return real_value(VALUE_REAL, number);
    bool is_time = figure > FIGURE_CALLS && figure < FIGURE_ENERGY;
    return integer_value(is_time ? VALUE_NANOSECONDS : VALUE_COUNT,
                         number >= 0 && number < 0x1p63 ? (uint64_t)number : NOT_KNOWN);
}

const char *profile_evidence(const struct profile *profile, const struct profile_row *row,
                             enum figure figure)
{
    if (figure != FIGURE_CALLS && trace_is(profile->trace, "engine", "exact"))
        return "slowed";
    if (figure >= FIGURE_ENERGY && figure < FIGURE_COUNTER)
        return "estimated";
    return (row ? row->estimated : profile->estimated) >> figure & 1 ? "estimated" : "measured";
}
