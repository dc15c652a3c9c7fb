/* SPDX-License-Identifier: MIT */
#include "runtime/exact/log.h"

#include "runtime/exact/epochs.h"
#include "runtime/exact/events.h"
#include "runtime/exact/run.h"

/* Above this, stamps still have room for a sweep of so many turns. */
#define LARGEST_STAMP (1 << 30)
#define MOST_TURNS (1u << 20)

static void keep_stamps_small(struct exact_model *model)
{
    if (model->now < LARGEST_STAMP)
        return;
    exact_machine.loops->run_lower_levels(model);
    exact_settle_lines(model, 0, UINT64_MAX);
    exact_restart_stamps(model);
}

static void run_accesses(struct exact_model *model, const struct ear_logged *next,
                         const struct ear_logged *end)
{
    keep_stamps_small(model);
    while (next < end) {
        uint64_t count = exact_unobserved(model, (uint64_t)(end - next));
        if (count == 0) {
            exact_observe(model, next++);
            continue;
        }
        exact_machine.loops->run_accesses(model, next, count);
        exact_pass_over(model, count);
        next += count;
    }
}

static const struct ear_logged *write_out(struct exact_model *model,
                                          const struct exact_repeat *repeat, uint64_t turn,
                                          uint64_t turns)
{
    for (uint64_t site = 0; site < repeat->sites; site++) {
        struct ear_logged access = repeat->first[site];
        uint64_t step = repeat->first[repeat->sites + site].address - access.address;
        access.address += turn * step;
        for (uint64_t index = 0; index < turns; index++, access.address += step)
            model->written_out[index * repeat->sites + site] = access;
    }
    return model->written_out;
}

/* Turns are written out where they hold a sample, or cannot be taken as a sweep. */
static void run_repeat(struct exact_model *model, const struct exact_repeat *repeat)
{
    uint64_t sites = repeat->sites;
    for (uint64_t turn = 0, turns; turn < repeat->turns && !ear_run.failure; turn += turns) {
        uint64_t left = repeat->turns - turn;
        turns = exact_unobserved(model, ear_at_most(left, MOST_TURNS) * sites) / sites;
        keep_stamps_small(model);
        const struct ear_logged *first = turn ? write_out(model, repeat, turn, 2) : repeat->first;
        if (exact_machine.loops->run_sweep(model, first, sites, turns)) {
            exact_pass_over(model, turns * sites);
            continue;
        }
        turns = ear_at_most(turns + EXACT_BURST_LENGTH / sites + 1,
                            ear_at_most(left, EXACT_WRITTEN_OUT / sites));
        first = write_out(model, repeat, turn, turns);
        run_accesses(model, first, first + turns * sites);
    }
}

void exact_run_log(struct exact_model *model, const struct ear_logged *end)
{
    model->event = model->region ? model->region->selection.event : EAR_EVENT_DATA;
    exact_begin_batch(model);
    const struct ear_logged *next = model->log + model->done_entries;
    while (model->done_repeats < model->repeat_count &&
           model->repeats[model->done_repeats].first < end) {
        /* A signal handler may have come between its turns. */
        const struct exact_repeat *repeat = &model->repeats[model->done_repeats++];
        const struct ear_logged *after = repeat->first + 2 * repeat->sites;
        if (repeat->first < next || after > end ||
            !exact_has_two_turns(repeat->first, repeat->sites))
            continue;
        run_accesses(model, next, repeat->first);
        run_repeat(model, repeat);
        next = after;
    }
    run_accesses(model, next, end);
    exact_machine.loops->run_lower_levels(model);
    model->done_entries = (size_t)(end - model->log);
}

const struct ear_logged *exact_end_of_whole_entries(const struct exact_model *model)
{
    const struct ear_logged *end = __atomic_load_n(&model->state->log_next, __ATOMIC_ACQUIRE);
    for (size_t index = model->done_repeats; index < model->repeat_count; index++) {
        const struct exact_repeat *repeat = &model->repeats[index];
        if (repeat->first < end && repeat->first + 2 * repeat->sites > end)
            return repeat->first;
    }
    return end;
}

void exact_restart_log(struct exact_model *model)
{
    model->repeat_count = model->repeated_turns = model->done_entries = model->done_repeats = 0;
    model->emptied_ticks = ear_ticks();
}
