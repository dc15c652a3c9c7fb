/* SPDX-License-Identifier: MIT */
/* The exact engine: every access is logged, and each thread runs its log through its own model. */
#include <dlfcn.h>

#include "runtime/definitions.h"
#include "runtime/exact/contention.h"
#include "runtime/exact/epochs.h"
#include "runtime/exact/hooks.h"
#include "runtime/exact/log.h"
#include "runtime/exact/release.h"
#include "runtime/exact/sharing.h"
#include "runtime/job.h"
#include "runtime/message.h"
#include "runtime/signals.h"

/* A log that has waited for longer is modelled for the next flush. */
#define LONGEST_LOG_WAIT_MS 50

static bool has_finished;
/* A team's leader may be far ahead before the others are heard of. */
static int (*team_size)(void);

/* Each rank takes its part of the sets of one cache. */
static void divide_last_level(struct ear_geometry *geometry, unsigned caches)
{
    unsigned ranks = (ear_ranks_on_node() + caches - 1) / caches;
    struct ear_shape *shape = &geometry->stores[EAR_L3];
    uint64_t set_size = shape->ways * geometry->line, sets = shape->size / set_size;
    if (ranks > 1 && shape->size % set_size == 0) {
        shape->size = (sets > ranks ? sets / ranks : 1) * set_size;
        ear_define_info_number("last_level_ranks", ranks);
    }
}

static bool start(void)
{
    struct ear_geometry geometry = {0};
    const char *text = ear_settings.cache ? ear_settings.cache : "";
    const char *fault = ear_parse_geometry(text, &geometry);
    if (!fault) {
        unsigned caches = geometry.stores[EAR_L3].size ? 1 : ear_last_level_count();
        ear_add_machine_geometry(&geometry);
        ear_add_common_geometry(&geometry);
        divide_last_level(&geometry, caches);
        fault = exact_build_machine(&geometry);
    }
    if (fault) {
        ear_say("not tracing: EAR_CACHE=%s is not valid: %s; use some or all of "
                "L1=32K/8,L2=1M/16,L3=32M/16,line=64,TLB=64/4,STLB=2048/16,page=4K",
                text, fault);
        return false;
    }
    ear_define_geometry(&geometry);
    ear_define_info_number("line_size", geometry.line);
    *(void **)&team_size = dlsym(RTLD_DEFAULT, "omp_get_num_threads");
    dlerror();
    return true;
}

static void check_selection(struct ear_selection *selection, const char *source)
{
    if (selection->min_latency <= 0)
        return;
    ear_say("%s%d is ignored: the exact engine has no latency; EAR_ENGINE=probe has", source,
            selection->min_latency);
    selection->min_latency = 0;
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

static void drain_and_merge(struct ear_thread *thread, bool expects_company)
{
    struct exact_model *model = drain_and_hold(thread);
    if (model) {
        bool had_company = model->has_company;
        model->has_company = had_company || expects_company;
        exact_merge_epoch(model);
        model->has_company = had_company;
    }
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
    exact_merge_epoch(model);
    exact_give_up_model(model);
    exact_unlock(&model->lock);
}

void exact_end_thread(void *thread)
{
    struct exact_model *model = drain_and_hold(thread);
    if (model) {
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

static void release(struct ear_thread *thread, uintptr_t start, size_t size)
{
    ear_hold_signals();
    struct exact_model *model = thread ? drain_and_hold(thread) : NULL;
    if (model || !thread)
        exact_release(model, start, size);
    let_go(model);
    ear_allow_signals();
}

/* A thread that hangs or sleeps does not fill its log, and the run may be killed. */
static void before_flush(void)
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

/* Threads that still run may add to their logs, but no longer empty them. */
static void finish(void)
{
    for (struct exact_model *model = exact_first_model(); model; model = model->next) {
        if (!exact_take_lock(&model->lock))
            continue;
        if (!model->state) {
            exact_unlock(&model->lock);
            continue;
        }
        run_log(model, exact_end_of_whole_entries(model));
        close_model(model);
    }
    exact_release_all();
    has_finished = true;
}

static bool write_totals(struct ear_encoder *encoder)
{
    return exact_write_totals(encoder) &&
           (!has_finished || (exact_write_reuse(encoder) && exact_write_sharing(encoder) &&
                              exact_write_contention(encoder)));
}

static void forget_parent(void)
{
    exact_forget_models();
    exact_forget_accounts();
    exact_forget_pages();
    exact_forget_epochs();
    exact_forget_contention();
    exact_forget_sharing();
    exact_forget_releases();
}

const struct ear_engine ear_exact_engine = {
    .name = "exact",
    .events = 1u << EAR_EVENT_DATA | 1u << EAR_EVENT_LOADS | 1u << EAR_EVENT_STORES |
              1u << EAR_EVENT_DTLB,
    .models_machine = true,
    .columns = EAR_COLUMN_BIT(EAR_COLUMN_LEVEL) | EAR_COLUMN_BIT(EAR_COLUMN_TLB),
    .thread_size = sizeof(struct exact_thread),
    .start = start,
    .check_selection = check_selection,
    .forget_parent = forget_parent,
    .select = exact_select,
    .grant = exact_grant,
    .access = exact_access,
    .repeat = exact_repeat,
    .catch_up = exact_catch_up,
    .release = release,
    .before_flush = before_flush,
    .finish = finish,
    .write_totals = write_totals,
    .rewind_totals = exact_rewind_totals,
};
