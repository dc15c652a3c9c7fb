/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/stored_runs.h"

#include <err.h>

#include "viewer/support/text.h"

/* In MuMMI's order of importance. */
static const char *const usual_targets[] = {RUNTIME_NAME, "node_power_w", "cpu_power_w",
                                            "memory_power_w"};

static bool most_runs_have(const struct dataset *data, const char *name)
{
    size_t column = dataset_find(data, name), filled = 0;
    for (size_t record = 0; record < data->records.count; record++)
        filled += *dataset_cell(data, record, column) != '\0';
    return 2 * filled > data->records.count;
}

/* The times and powers of such runs are mostly the engine's own. */
static void leave_out_slowed(struct dataset *data)
{
    size_t engine = dataset_find(data, "engine"), count = data->records.count, slowed = 0;
    for (size_t record = 0; record < count; record++)
        slowed += text_equal(dataset_cell(data, record, engine), "exact");
    if (slowed == 0)
        return;
    warnx("the exact engine slowed %zu of %zu runs, %s; give its trace to 'db add' as --counts",
          slowed, count,
          slowed < count ? "which are left out" : "so this is a model of the engine");
    if (slowed == count)
        return;
    data->records.count = 0;
    for (size_t record = 0; record < count; record++)
        if (!text_equal(dataset_cell(data, record, engine), "exact"))
            data->records.items[data->records.count++] = data->records.items[record];
}

/* Repeats of one configuration are a group. Without parameters, nothing tells which those are. */
static void group_by_parameters(struct study *study, const text_list *parameters)
{
    bool has_own = false;
    for (size_t index = 0; index < parameters->count; index++)
        has_own |= !is_same_name(parameters->items[index], THREADS_NAME) &&
                   !is_same_name(parameters->items[index], PROCESSES_NAME);
    if (has_own)
        LIST_ADD(study->groups, xstrdup("program"));
    for (size_t index = 0; has_own && index < parameters->count; index++)
        LIST_ADD(study->groups, xstrdup(parameters->items[index]));
}

char *load_stored_runs(struct study *study, const char *path, struct scope_choice scope)
{
    struct stored_runs stored;
    char *error = db_export(&stored, path, scope);
    struct dataset *data = &study->data;
    *data = stored.data;
    stored.data = (struct dataset){0};
    if (!error && data->records.count == 0)
        error = xasprintf("%s has no runs", path);

    bool has_targets = study->targets.count > 0, needs_true_times = !has_targets;
    for (size_t index = 0; index < study->targets.count; index++)
        needs_true_times |= metric_of(study->targets.items[index]) != METRIC_OTHER;
    if (!error && needs_true_times)
        leave_out_slowed(data);
    for (size_t index = 0; !has_targets && index < ARRAY_SIZE(usual_targets); index++)
        if (index == 0 || most_runs_have(data, usual_targets[index]))
            LIST_ADD(study->targets, xstrdup(usual_targets[index]));

    bool has_counters = study->counters.count > 0;
    for (size_t index = 0; !has_counters && index < stored.counters.count; index++) {
        const char *name = stored.counters.items[index];
        if (most_runs_have(data, name) && text_list_find(&study->targets, name) == NO_COLUMN)
            LIST_ADD(study->counters, xstrdup(name));
    }
    if (study->groups.count == 0)
        group_by_parameters(study, &stored.parameters);
    stored_runs_free(&stored);
    return error;
}

void name_stored_inputs(struct runs *runs, const struct dataset *data)
{
    const char **names = runs->names;
    if (!names[INPUT_CYCLES] && most_runs_have(data, "cycles"))
        names[INPUT_CYCLES] = "cycles";
    if (!names[INPUT_DURATION] && runs->metric == METRIC_POWER)
        names[INPUT_DURATION] = RUNTIME_NAME;
    if (!names[INPUT_THREADS] && runs->metric == METRIC_RUNTIME)
        names[INPUT_THREADS] = THREADS_NAME;
    if (!names[INPUT_PROCESSES] && runs->metric == METRIC_RUNTIME)
        names[INPUT_PROCESSES] = PROCESSES_NAME;
}
