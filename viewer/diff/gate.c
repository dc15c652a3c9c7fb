/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/diff/gate.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>

#include "viewer/query/readable.h"
#include "viewer/support/text.h"
#include "viewer/trace/union.h"

/* A smaller row can swing by far more than the limit, and not matter. */
#define LEAST_SHARE 1.0

bool gate_is_set(const struct options *options)
{
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        if (!isnan(options->limits[column]))
            return true;
    return false;
}

/* Objects of the program's own, such as a stack is not. */
static bool has_variables(const struct catalog *catalog, const renumbering *objects,
                          struct numbering *names, bool note)
{
    bool found = false;
    for (size_t index = 0; index < objects->count; index++) {
        const struct object *object = catalog_object(catalog, objects->items[index].common);
        uint64_t key = key_with(0, (uintptr_t)object->name);
        if (object->origin && note)
            number_of(names, key);
        found |= object->origin && (!names || numbering_has(names, key));
    }
    return found;
}

static bool is_another_program(const struct trace *trace)
{
    const renumbering *old = &trace->files.items[SIDE_OLD]->objects;
    const renumbering *new = &trace->files.items[SIDE_NEW]->objects;
    struct numbering names = {0};
    bool other = has_variables(&trace->catalog, old, &names, true) &&
                 has_variables(&trace->catalog, new, NULL, false) &&
                 !has_variables(&trace->catalog, new, &names, false);
    numbering_free(&names);
    return other;
}

char *describe_mismatch(const struct trace *trace)
{
    const struct trace_file *old = trace->files.items[SIDE_OLD],
                            *new = trace->files.items[SIDE_NEW];
    if (old->processes.count != new->processes.count)
        return xasprintf("the traces have %zu and %zu processes", old->processes.count,
                         new->processes.count);
    if (old->thread_count != new->thread_count)
        return xasprintf("the runs had %" PRIu64 " and %" PRIu64 " threads", old->thread_count,
                         new->thread_count);
    if (trace_is(trace, "regions", MIXED_SETTING))
        return xstrdup("the runs recorded different regions");
    return is_another_program(trace) ? xstrdup("the runs have no object in common") : NULL;
}

static char *check_columns(const struct comparison *comparison, const struct trace *trace,
                           const struct options *options)
{
    for (enum column column = FIRST_MEASURE; column < COLUMN_COUNT; column++) {
        const char *name = column_definitions[column].name;
        if (isnan(options->limits[column]))
            continue;
        if (!comparison_knows(comparison, column))
            return xasprintf("%s is not known for these traces and keys", name);
        bool follows_period =
            column == MEASURE_SAMPLES ||
            (column >= MEASURE_CONFLICTS && comparison->results[SIDE_NEW].conflicts_sampled);
        if (follows_period && trace_is(trace, "period", MIXED_SETTING))
            return xasprintf("%s depends on the sampling period, which differs", name);
    }
    return NULL;
}

char *gate_refusal(const struct comparison *comparison, const struct trace *trace,
                   const struct options *options)
{
    char *cause = NULL;
    if (!trace_is_complete(trace))
        cause = xstrdup("a trace is incomplete or damaged");
    for (enum side side = SIDE_OLD; !cause && side < SIDES; side++)
        if (comparison->results[side].rows.count == 0)
            cause =
                xasprintf("%s is empty: no samples are selected", trace->files.items[side]->path);
    cause = cause ? cause : describe_mismatch(trace);
    cause = cause ? cause : check_columns(comparison, trace, options);
    return cause ? reconcat(cause, "cannot apply --fail-above: ", cause, NULL) : NULL;
}

static char *describe_row(const struct query *query, struct row_pair pair)
{
    const struct place *place = &pair.rows[pair.rows[SIDE_NEW] ? SIDE_NEW : SIDE_OLD]->place;
    char *text = xstrdup("");
    for (size_t index = 0; index < query->key_count; index++)
        text = reconcat(text, text, index ? ", " : "", column_definitions[query->keys[index]].name,
                        " ", READABLE(place_value(place, query->keys[index])), NULL);
    return text;
}

static void complain(const struct comparison *comparison, const char *what, enum column column,
                     struct change change, double limit)
{
    char *growth =
        isinf(change.percent) ? xstrdup("from nothing") : xasprintf("by %.1f%%", change.percent);
    warnx("%s of %s grew %s (%s to %s), above the limit of %g%%%s", column_definitions[column].name,
          what, growth, READABLE(change.values[SIDE_OLD]), READABLE(change.values[SIDE_NEW]), limit,
          text_equal(change_verdict(comparison, change), "within noise") ? ", but within noise"
                                                                         : "");
    free(growth);
}

static bool column_fails(const struct comparison *comparison, enum column column, double limit)
{
    struct change total = comparison_change(comparison, comparison_totals(comparison), column);
    bool fails = total.percent > limit;
    if (fails)
        complain(comparison, "the total", column, total, limit);
    for (size_t index = 0; index < comparison->pairs.count; index++) {
        struct change change =
            comparison_change(comparison, comparison->pairs.items[index], column);
        if (!(change.share >= LEAST_SHARE && change.percent > limit))
            continue;
        char *row =
            describe_row(&comparison->results[SIDE_NEW].query, comparison->pairs.items[index]);
        complain(comparison, row, column, change, limit);
        free(row);
        fails = true;
    }
    return fails;
}

bool gate_fails(const struct comparison *comparison, const struct options *options)
{
    bool fails = false;
    for (enum column column = FIRST_MEASURE; column < COLUMN_COUNT; column++)
        if (!isnan(options->limits[column]))
            fails |= column_fails(comparison, column, options->limits[column]);
    return fails;
}
