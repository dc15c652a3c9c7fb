/* SPDX-License-Identifier: MIT */
#include "runtime/exact/model.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/exact/run.h"
#include "runtime/exact/settle.h"
#include "runtime/memory.h"
#include "runtime/thread.h"

/* What ended threads have touched stays theirs until this many more have ended. Then their model
   goes to a new thread, which sharing takes for the same one. */
#define KEPT_ENDED_MODELS 64

struct exact_machine exact_machine;

static struct exact_model *_Atomic models;
static _Atomic uint64_t ended_count;

static const struct exact_loops *choose_loops(void)
{
#ifdef __x86_64__
    const struct exact_sets *l1 = &exact_machine.sets[EAR_L1];
    bool is_usual = exact_machine.line_bits == 6 && l1->stride == EXACT_GROUP && l1->count > 1 &&
                    !(l1->count & l1->mask);
    if (is_usual && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return &exact_avx2_loops;
#endif
    return &exact_general_loops;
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
        exact_machine.sets[store] =
            (struct exact_sets){count, count - 1, shape.ways,
                                (shape.ways + EXACT_GROUP - 1) / EXACT_GROUP * EXACT_GROUP,
                                (uint32_t)__builtin_ctzll(count)};
    }
    if (exact_slots_of(EAR_L1) > EXACT_L1_SLOTS)
        return "L1 has at most 1024 sets and 16384 lines";
    if (exact_slots_of(EAR_TLB) > EXACT_TLB_SLOTS)
        return "TLB has at most 256 sets";
    exact_machine.line_bits = (unsigned)__builtin_ctzll(geometry->line);
    exact_machine.page_bits = (unsigned)__builtin_ctzll(geometry->page);
    for (unsigned size = 1; size <= sizeof(uint64_t); size *= 2) {
        unsigned parts = size * 64 >> exact_machine.line_bits;
        exact_machine.element_starts[size] = parts ? UINT64_MAX / ((1u << parts) - 1) : UINT64_MAX;
    }
    exact_machine.layout = exact_find_layout(geometry->line);
    exact_machine.moved_pages = geometry->page <= (uint64_t)getpagesize() ? -geometry->page : 0;
    exact_prepare_planes();
    exact_machine.loops = choose_loops();
    exact_machine.last_level = ear_map(exact_slots_of(EAR_L3) * sizeof(int32_t));
    return exact_machine.last_level ? NULL : "there is no memory for it";
}

/* Stamps become each way's rank in its set. The slots past a set's ways never look oldest. */
static void rank_stamps(enum ear_store store, int32_t *stamps)
{
    const struct exact_sets *sets = &exact_machine.sets[store];
    for (int32_t *set = stamps; set < stamps + exact_slots_of(store); set += sets->stride) {
        for (int32_t rank = 0; rank < (int32_t)sets->ways; rank++) {
            int32_t *oldest = set;
            for (int32_t *way = set; way < set + sets->ways; way++)
                oldest = *way >= 0 && (*oldest < 0 || *way < *oldest) ? way : oldest;
            *oldest = rank - (int32_t)sets->ways;
        }
        for (uint32_t way = 0; way < sets->stride; way++)
            set[way] = way < sets->ways ? set[way] + (int32_t)sets->ways : INT32_MAX;
    }
}

void exact_restart_stamps(struct exact_model *model)
{
    rank_stamps(EAR_L1, model->l1_stamps);
    rank_stamps(EAR_TLB, model->tlb_stamps);
    model->now = model->settled =
        (int32_t)(exact_machine.sets[EAR_L1].ways + exact_machine.sets[EAR_TLB].ways);
}

static size_t model_size(void)
{
    return sizeof(struct exact_model) +
           ((size_t)exact_slots_of(EAR_L2) + exact_slots_of(EAR_STLB)) * sizeof(int32_t);
}

/* The models that these return are locked. */
static struct exact_model *new_model(void)
{
    struct exact_model *model = ear_map(model_size());
    if (!model)
        return NULL;
    model->lock = true;
    EAR_PUSH(&models, model);
    return model;
}

static bool claim(struct exact_model *model, uint64_t least_age)
{
    uint64_t number = model->end_number;
    return number && ended_count - number >= least_age &&
           atomic_compare_exchange_strong(&model->end_number, &number, 0) &&
           exact_take_lock(&model->lock);
}

/* A thread that takes another's seat in a team goes on with its caches. */
static struct exact_model *take_own_model(const struct ear_thread *thread)
{
    struct exact_model *model =
        thread->seat && thread->has_borrowed_id ? exact_first_model() : NULL;
    while (model && !(model->thread_id == thread->id && claim(model, 0)))
        model = model->next;
    return model;
}

static struct exact_model *take_old_model(void)
{
    struct exact_model *model = exact_first_model();
    while (model && !claim(model, KEPT_ENDED_MODELS))
        model = model->next;
    return model;
}

static struct exact_model *take_cold_model(const struct ear_thread *thread)
{
    struct exact_model *model = take_old_model();
    size_t own_size = model_size() - offsetof(struct exact_model, region);
    if (model &&
        ear_syscall(SYS_madvise, (long)&model->region, (long)own_size, MADV_DONTNEED, 0, 0) != 0)
        memset((char *)model + offsetof(struct exact_model, region), 0,
               own_size); /* as after mlockall */
    if (!model && !(model = new_model()))
        return NULL;
    model->next_miss = model->misses;

    model->thread_id = thread->id;
    model->stlb = model->l2 + exact_slots_of(EAR_L2);
    for (size_t index = 0; index < EXACT_SAMPLERS; index++)
        model->access_samplers[index].random = model->event_samplers[index].random =
            thread->id * EXACT_SAMPLERS + index;
    exact_restart_stamps(model);
    /* As line_hint has it, neighbouring lines must lead to different sets. */
    for (size_t hint = 1; hint < EXACT_LINE_HINTS; hint += 2)
        model->line_hints[hint] = (uint16_t)exact_machine.sets[EAR_L1].stride;
    return model;
}

struct exact_model *exact_take_model(struct ear_thread *thread)
{
    struct exact_model *model = take_own_model(thread);
    if (!model && !(model = take_cold_model(thread)))
        return NULL;
    model->thread = thread;
    model->hand_overs.unneeded = 0;
    model->emptied_ticks = ear_ticks();
    exact_unlock(&model->lock);
    return model;
}

void exact_give_up_model(struct exact_model *model)
{
    for (size_t slot = 0; slot < exact_slots_of(EAR_L1); slot++) {
        exact_count_use(&model->lines[slot], model->lines[slot].used);
        model->lines[slot].fetcher = NULL;
    }
    model->thread = NULL;
    model->state = NULL;
    model->end_number = atomic_fetch_add(&ended_count, 1) + 1;
}

struct exact_model *exact_first_model(void)
{
    return atomic_load(&models);
}

void exact_forget_models(void)
{
    models = NULL;
    ended_count = 0;
    ear_clear(exact_machine.last_level, exact_slots_of(EAR_L3) * sizeof(int32_t));
}
