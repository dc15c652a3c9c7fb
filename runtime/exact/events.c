/* SPDX-License-Identifier: MIT */
#include "runtime/exact/events.h"

#include "runtime/exact/lru.h"

#include "runtime/exact/run.h"
#include "runtime/queue.h"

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
    struct exact_sampler *sampler = &model->event_samplers[model->region->id % EXACT_SAMPLERS];
    exact_draw_burst(sampler, model->region->selection.period, 1);
    if (sampler->skip > 0) {
        sampler->skip--;
        return;
    }
    sampler->left--;
    queue_event(model, access, sampler,
                (struct ear_sample){.level = (uint8_t)level, .tlb = (uint8_t)tlb});
}

static struct exact_sampler *access_sampler(struct exact_model *model)
{
    return &model->access_samplers[model->region->id % EXACT_SAMPLERS];
}

static bool samples_accesses(const struct exact_model *model)
{
    return model->event == EAR_EVENT_DATA || model->event == EAR_EVENT_LOADS;
}

/* Under the other events, accesses are still observed for their reuse. */
uint64_t exact_unobserved(struct exact_model *model, uint64_t most)
{
    if (!model->region)
        return most;
    struct exact_sampler *sampler = access_sampler(model);
    exact_draw_burst(sampler, samples_accesses(model) ? model->region->selection.period : 0,
                     EXACT_BURST_LENGTH);
    return sampler->skip < most ? sampler->skip : most;
}

void exact_pass_over(struct exact_model *model, uint64_t accesses)
{
    if (model->region)
        access_sampler(model)->skip -= accesses;
}

void exact_observe(struct exact_model *model, const struct ear_logged *access)
{
    struct exact_sampler *sampler = access_sampler(model);
    sampler->left--;
    uint64_t note = access->note << (64 - EXACT_SIZE_SHIFT) >> (64 - EXACT_SIZE_SHIFT);
    struct exact_site *site = exact_site_of(&model->sites, note);
    if (!exact_site_holds(site, note, access->address) &&
        !exact_resolve_site(model, note, access->address))
        return;
    exact_machine.loops->run_lower_levels(model);
    size_t slot = stamped_find(model->l1_tags, place_in(EAR_L1, access->address >> LINE_BITS));
    if (slot != EXACT_NO_SLOT)
        exact_follow_hit(model, slot, sampler->weight, site->account);

    exact_machine.loops->run_accesses(model, access, 1);
    size_t misses = exact_machine.loops->run_lower_levels(model);
    struct ear_sample sample = {.level = EAR_LEVEL_L1, .tlb = (uint8_t)model->last_tlb_miss};
    for (const struct exact_miss *miss = model->misses; miss < model->misses + misses; miss++)
        sample.level = miss->level > sample.level ? (uint8_t)miss->level : sample.level;
    if (samples_accesses(model))
        queue_event(model, access, sampler, sample);
}
