/* SPDX-License-Identifier: MIT */
#include "runtime/exact/drain.h"

#include <dlfcn.h>

#include "runtime/exact/epochs.h"
#include "runtime/exact/hooks.h"
#include "runtime/exact/log.h"
#include "runtime/exact/release.h"
#include "runtime/signals.h"

/* A log that has waited for longer is modelled for the next flush. */
#define LONGEST_LOG_WAIT_MS 50

_Atomic uint32_t exact_lazy_models;

/* A team's leader may be far ahead before the others are heard of. */
static int (*team_size)(void);

void exact_prepare_draining(void)
{
    *(void **)&team_size = dlsym(RTLD_DEFAULT, "omp_get_num_threads");
    dlerror();
}

/* With the model locked. Lines are settled under the region and epoch that they were used in. */
static void run_log(struct exact_model *model, const struct ear_logged *end)
{
    if (end <= model->log + model->done_entries)
        return;
    const struct ear_region *region = model->thread->regions.current;
    uint32_t epoch = (uint32_t)ear_epoch(model->thread);
    if (epoch != model->epoch) {
        exact_merge_epoch(model);
        exact_judge_pages();
    } else if (!region != !model->region) {
        exact_settle_lines(model, 0, UINT64_MAX);
    }
    model->region = region;
    model->has_company =
        model->has_company || ear_live_threads() > 1 || (team_size && team_size() > 1);
    model->epoch = epoch;
    exact_run_log(model, end);
    exact_thread_of(model->thread)->has_unmerged = true;
}

/* Returns the calling thread's model locked and with an empty log, or null. Meanwhile a signal
   handler finds the log full. */
static struct exact_model *drain_and_hold(struct ear_thread *thread)
{
    struct exact_model *model = exact_thread_of(thread)->model;
    if (!model || !exact_take_lock(&model->lock))
        return NULL;
    if (!ear_is_tracing()) {
        exact_unlock(&model->lock);
        return NULL;
    }
    struct ear_state *state = model->state;
    const struct ear_logged *end = state->log_next;
    state->log_next = state->log_end;
    atomic_signal_fence(memory_order_seq_cst);
    run_log(model, end);
    if (end != model->log)
        exact_restart_log(model);
    return model;
}

static void let_go(struct exact_model *model)
{
    if (!model)
        return;
    atomic_signal_fence(memory_order_seq_cst);
    model->state->log_next = model->log;
    exact_unlock(&model->lock);
}

void exact_start_thread(void *thread)
{
    exact_thread_of(thread)->model = exact_take_model(thread);
}

void exact_drain(void *thread)
{
    let_go(drain_and_hold(thread));
}

static void merge(struct exact_model *model, bool expects_company)
{
    bool had_company = model->has_company;
    model->has_company = had_company || expects_company;
    exact_merge_epoch(model);
    model->has_company = had_company;
}

/* For the model's own thread, which owes nothing afterwards. */
static void merge_own(struct exact_model *model, bool expects_company)
{
    struct exact_hand_overs *hand_overs = &model->hand_overs;
    merge(model, expects_company || hand_overs->is_lazy);
    if (!hand_overs->is_lazy)
        return;
    hand_overs->settled = hand_overs->put_off;
    hand_overs->is_lazy = false;
    exact_lazy_models--;
}

static void drain_and_merge(struct ear_thread *thread, bool expects_company)
{
    struct exact_model *model = drain_and_hold(thread);
    if (model)
        merge_own(model, expects_company);
    exact_thread_of(thread)->has_unmerged = false;
    let_go(model);
}

void exact_drain_and_merge(void *thread)
{
    drain_and_merge(thread, false);
}

/* Another thread may free these lines next, and may not have been heard of yet. */
void exact_hand_over(void *thread)
{
    drain_and_merge(thread, true);
}

static void close_model(struct exact_model *model)
{
    exact_give_up_model(model);
    exact_unlock(&model->lock);
}

void exact_end_thread(void *thread)
{
    exact_settle_hand_overs(thread);
    struct exact_model *model = drain_and_hold(thread);
    if (model) {
        merge_own(model, false);
        close_model(model);
        return;
    }
    /* Its state is about to go, and the recorder must not look there. */
    model = exact_thread_of(thread)->model;
    if (exact_take_lock(&model->lock)) {
        model->state = NULL;
        exact_unlock(&model->lock);
    }
}

void exact_settle_hand_overs(void *thread)
{
    for (struct exact_model *model = exact_lazy_models ? exact_first_model() : NULL; model;
         model = model->next) {
        struct exact_hand_overs *hand_overs = &model->hand_overs;
        uint64_t put_off = hand_overs->put_off;
        if (put_off <= hand_overs->settled || (thread && model == exact_thread_of(thread)->model) ||
            !exact_take_lock(&model->lock))
            continue;
        if (model->state && put_off > hand_overs->settled && ear_is_tracing()) {
            run_log(model, exact_end_of_whole_entries(model));
            merge(model, true);
            hand_overs->settled = put_off;
            hand_overs->unneeded = 0;
        }
        exact_unlock(&model->lock);
    }
}

void exact_drain_and_release(struct ear_thread *thread, uintptr_t start, size_t size)
{
    ear_hold_signals();
    exact_settle_hand_overs(thread);
    struct exact_model *model = thread ? drain_and_hold(thread) : NULL;
    if (model || !thread)
        exact_release(model, start, size);
    let_go(model);
    ear_allow_signals();
}

void exact_run_waiting_logs(void)
{
    for (struct exact_model *model = exact_first_model(); model; model = model->next) {
        if (!exact_try_lock(&model->lock))
            continue;
        if (model->state &&
            ear_ticks() - model->emptied_ticks > LONGEST_LOG_WAIT_MS * ear_run.ticks_per_ms)
            run_log(model, exact_end_of_whole_entries(model));
        exact_unlock(&model->lock);
    }
}

void exact_close_all_models(void)
{
    for (struct exact_model *model = exact_first_model(); model; model = model->next) {
        if (!exact_take_lock(&model->lock))
            continue;
        if (!model->state) {
            exact_unlock(&model->lock);
            continue;
        }
        run_log(model, exact_end_of_whole_entries(model));
        exact_merge_epoch(model);
        close_model(model);
    }
}
