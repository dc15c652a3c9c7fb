/* SPDX-License-Identifier: MIT */
#include "runtime/exact/events.h"

#include "runtime/exact/lru.h"
#include "runtime/exact/reuse.h"
#include "runtime/queue.h"

/* Long enough to show strides. */
#define BURST_LENGTH 16

static void queue_event(struct exact_model *model, const struct ear_logged *logged,
                        struct exact_sampler *sampler, struct ear_sample sample)
{
    struct ear_access access = exact_access_of(logged);
    bool is_store = access.site->flags & EAR_SITE_STORE;
    if (!ear_event_takes(model->event, is_store))
        return;
    if (sampler->is_starting || sampler->weight == 1)
        model->core = ear_core();
    sample.time = ear_ticks();
    sample.address = access.address;
    sample.weight = sampler->weight;
    sample.core = model->core;
    sample.size = (uint16_t)access.size;
    sample.flags = (uint8_t)((is_store ? EAR_SAMPLE_STORE : 0) |
                             (sampler->is_starting ? EAR_SAMPLE_BURST_START : 0));
    sampler->is_starting = false;
    ear_queue_sample(model->thread, &access, &sample);
}

void exact_offer_event(struct exact_model *model, const struct ear_logged *access,
                       enum ear_level level, enum ear_tlb tlb)
{
    struct exact_sampler *sampler = &model->event_sampler;
    exact_draw_burst(sampler, model->region->selection.period, 1);
    if (sampler->skip > 0) {
        sampler->skip--;
        return;
    }
    sampler->left--;
    queue_event(model, access, sampler, (struct ear_sample){.level = level, .tlb = tlb});
}

static void run(struct exact_model *model, const struct ear_logged *first,
                const struct ear_logged *end)
{
    exact_machine.run(model, first, end);
    if (model->event != EAR_EVENT_STORES)
        return;
    for (const struct exact_miss *miss = model->misses; miss < model->next_miss; miss++)
        if (miss->account->is_store)
            exact_offer_event(model, &miss->part, miss->level, EAR_TLB_UNKNOWN);
}

/* Runs one access on its own, to see what becomes of it. */
static void observe(struct exact_model *model, const struct ear_logged *access)
{
    struct exact_sampler *sampler = &model->access_sampler;
    sampler->left--;
    uint64_t note = access->note << (64 - EXACT_SIZE_SHIFT) >> (64 - EXACT_SIZE_SHIFT);
    if (!exact_resolve_site(model, note, access->address))
        return;
    const struct exact_sets *sets = &exact_machine.sets[EAR_L1];
    uint32_t slot =
        stamped_find(sets, &model->l1, place_of(sets, access->address >> exact_machine.line_bits));
    if (slot != EXACT_NO_SLOT)
        exact_follow_hit(model, slot, sampler->weight,
                         model->sites.hot[exact_site_index(note)].account);

    run(model, access, access + 1);
    struct ear_sample sample = {.level = EAR_LEVEL_L1, .tlb = model->last_tlb_miss};
    for (const struct exact_miss *miss = model->misses; miss < model->next_miss; miss++)
        sample.level = miss->level > sample.level ? miss->level : sample.level;
    if (model->event == EAR_EVENT_DATA || model->event == EAR_EVENT_LOADS)
        queue_event(model, access, sampler, sample);
}

static void run_and_observe(struct exact_model *model, const struct ear_logged *end)
{
    struct exact_sampler *sampler = &model->access_sampler;
    bool samples_accesses = model->event == EAR_EVENT_DATA || model->event == EAR_EVENT_LOADS;
    for (const struct ear_logged *next = model->log; next < end;) {
        exact_draw_burst(sampler, samples_accesses ? model->region->selection.period : 0,
                         BURST_LENGTH);
        uint64_t left = (uint64_t)(end - next), plain = sampler->skip < left ? sampler->skip : left;
        if (plain > 0)
            run(model, next, next + plain);
        else
            observe(model, next++);
        sampler->skip -= plain;
        next += plain;
    }
}

void exact_run_log(struct exact_model *model, const struct ear_logged *end)
{
    exact_keep_stamps_small(model);
    model->event = model->region ? model->region->selection.event : EAR_EVENT_DATA;
    if (model->region)
        run_and_observe(model, end);
    else
        run(model, model->log, end);
    exact_end_batch(&model->sites);
}
