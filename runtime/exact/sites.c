/* SPDX-License-Identifier: MIT */
#include "runtime/exact/sites.h"

#include "runtime/exact/model.h"
#include "runtime/thread.h"

#define LARGEST_ELEMENT 8u

/* A vector is made of elements, and so is anything longer than a word. */
static unsigned element_size(const struct ear_site *site)
{
    unsigned size = site->flags & EAR_SITE_BULK ? site->element_size
                    : site->part_size           ? site->part_size
                                                : site->size;
    return 1u << __builtin_ctz(size | LARGEST_ELEMENT);
}

/* A library may have been unloaded since the access, and its notes with it. */
static bool learn_site(struct exact_site *hot, struct exact_site_facts *facts, uint64_t note)
{
    const struct ear_loaded_module *module = ear_module_at(note);
    if (!module)
        return false;
    struct ear_site *site = ear_record_of((const struct ear_hook_note *)note);
    unsigned line_bits = exact_machine.line_bits, line = 1u << line_bits;
    unsigned size = site->flags & EAR_SITE_BULK ? line : site->size;
    unsigned element_parts = element_size(site) * 64 >> line_bits;
    *hot = (struct exact_site){.note = note,
                               .mask = size < 64 ? ((uint64_t)1 << size) - 1 : UINT64_MAX,
                               .grain = element_parts ? (uint64_t)__builtin_ctz(element_parts) : 0,
                               .offset_limit = line == 64 && size <= 64 ? 64 - size + 1 : 0,
                               .kind = site->flags & EAR_SITE_STORE,
                               .size = size};
    *facts = (struct exact_site_facts){
        .site = site,
        .module = module,
        .id = ear_site_id(&(struct ear_access){site, (const void *)note, 0, 0}),
        .is_in_batch = facts->is_in_batch};
    return true;
}

/* A walk through a linked structure comes here at every node. */
static struct ear_span find_object(struct exact_model *model, struct exact_site_facts *facts,
                                   uintptr_t address)
{
    struct ear_found_block block =
        facts->was_in_small_block ? ear_find_small_block(address) : (struct ear_found_block){0};
    uint32_t number = block.tag >> EAR_RECEIVER_SHIFT;
    struct exact_receiver *known = &model->sites.receivers[number % EXACT_RECEIVERS];
    if (block.size && known->number == number && known->object)
        return (struct ear_span){block.start, block.size, known->object, true};

    struct ear_span span = ear_span_at(model->thread, &facts->object, address);
    if (!span.object && ear_note_deep_frame(model->thread, address))
        span = ear_span_at(model->thread, &facts->object, address);
    if (block.size)
        *known = (struct exact_receiver){number, span.object};
    facts->was_in_small_block = span.is_small_block;
    return span;
}

bool exact_resolve_site(struct exact_model *model, uint64_t note, uintptr_t address)
{
    struct exact_sites *sites = &model->sites;
    size_t index = exact_site_index(note);
    struct exact_site *hot = &sites->hot[index];
    struct exact_site_facts *facts = &sites->facts[index];
    if ((hot->note != note || (!facts->is_in_batch && !facts->module->is_loaded)) &&
        !learn_site(hot, facts, note))
        return false;

    struct ear_span span = find_object(model, facts, address);
    struct exact_account *account = hot->account;
    if (!account || account->object != span.object || account->region != model->region)
        account = exact_account_for(model, facts->id, hot->kind, span.object);
    if (!account)
        return false;
    hot->account = account;
    hot->low = span.start;
    hot->span = span.size;
    if (!facts->is_in_batch)
        sites->in_batch[sites->in_batch_count++] = (uint16_t)index;
    facts->is_in_batch = true;
    return true;
}

void exact_end_batch(struct exact_sites *sites)
{
    while (sites->in_batch_count > 0) {
        size_t index = sites->in_batch[--sites->in_batch_count];
        sites->hot[index].span = 0;
        sites->facts[index].is_in_batch = false;
    }
}

struct ear_access exact_access_of(const struct ear_logged *logged)
{
    uint64_t size = logged->note >> EXACT_SIZE_SHIFT;
    const struct ear_hook_note *note = (const void *)(logged->note ^ size << EXACT_SIZE_SHIFT);
    struct ear_site *site = ear_record_of(note);
    uint64_t usual = site->flags & EAR_SITE_BULK ? 1u << exact_machine.line_bits : site->size;
    return (struct ear_access){site, note, logged->address, size ? size : usual};
}
