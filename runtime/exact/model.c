/* SPDX-License-Identifier: MIT */
#include "runtime/exact/model.h"

#include <string.h>
#include <sys/mman.h>

#include "runtime/exact/reuse.h"
#include "runtime/exact/run.h"
#include "runtime/exact/settle.h"
#include "runtime/memory.h"
#include "runtime/thread.h"

/* What ended threads have touched stays theirs until this many more have ended. Then their model
   goes to a new thread, which sharing takes for the same one. */
#define KEPT_ENDED_MODELS 64
#define MAX_HINTED_SLOTS 65536u
#define LARGEST_STAMP (1 << 30)

struct exact_machine exact_machine;

static struct exact_model *_Atomic models;
static _Atomic uint64_t ended_count;

static size_t slots_of(enum ear_store store)
{
    return exact_machine.sets[store].count * exact_machine.sets[store].stride;
}

const char *exact_build_machine(const struct ear_geometry *geometry)
{
    for (enum ear_store store = 0; store < EAR_STORES; store++) {
        struct ear_shape shape = geometry->stores[store];
        uint64_t set_size = shape.ways * (store < EAR_TLB ? geometry->line : 1);
        uint64_t count = shape.size / set_size;
        if (count == 0 || shape.size % set_size != 0)
            return store < EAR_TLB ? "a cache's size is not a multiple of its ways times the line"
                                   : "a TLB's entries are not a multiple of its ways";
        exact_machine.sets[store] = (struct exact_sets){
            count, shape.ways, (shape.ways + EXACT_GROUP - 1) / EXACT_GROUP * EXACT_GROUP,
            (uint32_t)__builtin_ctzll(count), (count & (count - 1)) == 0};
    }
    if (slots_of(EAR_L1) > MAX_HINTED_SLOTS)
        return "L1 has at most 4096 sets";
    exact_machine.line_bits = (unsigned)__builtin_ctzll(geometry->line);
    exact_machine.page_bits = (unsigned)__builtin_ctzll(geometry->page);
    exact_machine.run = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")
                            ? exact_run_avx2
                            : exact_run_sse2;
    exact_machine.last_level = ear_map(slots_of(EAR_L3) * sizeof(int32_t));
    return exact_machine.last_level ? NULL : "there is no memory for it";
}

/* With no memory, it only measures. */
static size_t lay_out_caches(struct exact_model *model, uintptr_t memory)
{
    uintptr_t next = memory;
#define PLACE(array, count)                                                                        \
    (array) = (void *)next;                                                                        \
    next += ((count) * sizeof *(array) + EAR_LINE_SIZE - 1) & -(size_t)EAR_LINE_SIZE
    PLACE(model->lines, slots_of(EAR_L1));
    PLACE(model->l1.tags, slots_of(EAR_L1));
    PLACE(model->l1.stamps, slots_of(EAR_L1));
    PLACE(model->line_numbers, slots_of(EAR_L1));
    PLACE(model->unsettled, slots_of(EAR_L1) / 64 + 1);
    PLACE(model->tlb.tags, slots_of(EAR_TLB));
    PLACE(model->tlb.stamps, slots_of(EAR_TLB));
    PLACE(model->tlb_pages, slots_of(EAR_TLB));
    PLACE(model->l2, slots_of(EAR_L2));
    PLACE(model->stlb, slots_of(EAR_STLB));
    PLACE(model->reuse, 1);
    return next - memory;
}

/* Stamps become each way's rank in its set. The slots past a set's ways never look oldest. */
static void rank_stamps(enum ear_store store, int32_t *stamps)
{
    const struct exact_sets *sets = &exact_machine.sets[store];
    for (int32_t *set = stamps; set < stamps + slots_of(store); set += sets->stride) {
        for (int32_t rank = 0; rank < (int32_t)sets->ways; rank++) {
            int32_t *oldest = NULL;
            for (int32_t *way = set; way < set + sets->ways; way++)
                oldest = *way >= 0 && (!oldest || *way < *oldest) ? way : oldest;
            *oldest = rank - (int32_t)sets->ways;
        }
        for (uint32_t way = 0; way < sets->stride; way++)
            set[way] = way < sets->ways ? set[way] + (int32_t)sets->ways : INT32_MAX;
    }
}

static void restart_stamps(struct exact_model *model)
{
    rank_stamps(EAR_L1, model->l1.stamps);
    rank_stamps(EAR_TLB, model->tlb.stamps);
    model->now = (int32_t)(exact_machine.sets[EAR_L1].ways + exact_machine.sets[EAR_TLB].ways);
}

void exact_keep_stamps_small(struct exact_model *model)
{
    if (model->now > LARGEST_STAMP)
        restart_stamps(model);
}

static struct exact_model *new_model(void)
{
    struct exact_model *model = ear_map(sizeof *model);
    if (!model)
        return NULL;
    void *caches = ear_map(model->cache_bytes = lay_out_caches(model, 0));
    model->details = ear_map(EXACT_DETAILS * sizeof *model->details);
    model->visits.zones = ear_map(EXACT_ZONES * sizeof *model->visits.zones);
    if (!caches || !model->details || !model->visits.zones)
        return NULL;
    lay_out_caches(model, (uintptr_t)caches);
    model->lock = true;
    EAR_PUSH(&models, model);
    return model;
}

/* Returns it locked. */
static struct exact_model *take_old_model(void)
{
    for (struct exact_model *model = exact_first_model(); model; model = model->next) {
        uint64_t number = model->end_number;
        if (!number || ended_count - number < KEPT_ENDED_MODELS ||
            !atomic_compare_exchange_strong(&model->end_number, &number, 0) ||
            !exact_take_lock(&model->lock))
            continue;
        memset(model->lines, 0, model->cache_bytes);
        memset(&model->accounts, 0, sizeof model->accounts);
        for (size_t index = 0; index < EXACT_SITES; index++)
            if (model->sites.hot[index].account)
                model->sites.hot[index].account = NULL;
        model->access_sampler = model->event_sampler = (struct exact_sampler){0};
        return model;
    }
    return NULL;
}

struct exact_model *exact_take_model(struct ear_thread *thread)
{
    struct exact_model *model = take_old_model();
    if (!model && !(model = new_model()))
        return NULL;
    restart_stamps(model);
    model->thread = thread;
    model->thread_id = thread->id;
    model->access_sampler.random = model->event_sampler.random = thread->id;
    exact_unlock(&model->lock);
    return model;
}

void exact_give_up_model(struct exact_model *model)
{
    for (size_t slot = 0; slot < slots_of(EAR_L1); slot++)
        exact_count_use(&model->lines[slot]);
    model->thread = NULL;
    model->state = NULL;
    model->end_number = atomic_fetch_add(&ended_count, 1) + 1;
}

struct exact_model *exact_first_model(void)
{
    return atomic_load(&models);
}
