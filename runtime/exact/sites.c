/* SPDX-License-Identifier: MIT */
#include "runtime/exact/sites.h"

#include <string.h>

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
static bool learn_site(struct exact_model *model, struct exact_site *entry, uint64_t note)
{
    const struct ear_loaded_module *module = ear_module_at(note);
    if (!module)
        return false;
    struct ear_access access = exact_access_of(&(struct ear_logged){0, note});
    unsigned element = element_size(access.site), parts = element * 64 >> exact_machine.line_bits;
    uint64_t bytes = access.size < 64 ? ((uint64_t)1 << access.size) - 1 : UINT64_MAX;
    uint64_t all_starts = parts ? UINT64_MAX / (((uint64_t)1 << parts) - 1) : UINT64_MAX;
    *entry =
        (struct exact_site){.note = note,
                            .uses = (char *)&model->uses[0][access.site->flags & EAR_SITE_STORE],
                            .reach = access.size - 1,
                            .bytes = bytes,
                            .starts = bytes & all_starts,
                            .all_starts = all_starts,
                            .element_size = element,
                            .id = ear_site_id(&access),
                            .module = module,
                            .is_in_batch = entry->is_in_batch};
    return true;
}

static void join_batch(struct exact_model *model, struct exact_site *site)
{
    if (site->account && site->account->region != model->region) {
        memset(site->receivers, 0, sizeof site->receivers);
        site->account = NULL;
    }
    model->sites.in_batch[model->sites.in_batch_count++] = site;
    site->is_in_batch = true;
}

static struct exact_span find_span(struct exact_model *model, struct exact_site *site,
                                   uintptr_t address)
{
    struct exact_sites *sites = &model->sites;
    for (size_t index = 0; index < sites->span_count && index < EXACT_SPANS; index++)
        if (address - sites->spans[index].span.start < sites->spans[index].span.size)
            return sites->spans[index];
    struct ear_span span = ear_span_at(model->thread, &site->object, address);
    if (!span.object && ear_note_deep_frame(model->thread, address))
        span = ear_span_at(model->thread, &site->object, address);
    return sites->spans[sites->span_count++ % EXACT_SPANS] =
               (struct exact_span){span, exact_shift_of(&exact_machine.layout, span, address)};
}

static bool find_account(struct exact_model *model, struct exact_site *site, uintptr_t address)
{
    struct exact_span found = find_span(model, site, address);
    struct ear_span span = found.span;
    struct exact_account *account = site->account;
    if (!account || account->object != span.object)
        account =
            exact_account_for(model, site->id, site->uses != (char *)model->uses, span.object);
    if (!account)
        return false;
    site->account = account;
    site->shift = found.shift;
    site->low = span.start;
    site->span = span.size;
    site->is_in_small_block = span.is_small_block;
    if (span.is_small_block) {
        uint32_t number = ear_find_small_block(address).tag >> EAR_RECEIVER_SHIFT;
        site->receivers[number % EXACT_SITE_RECEIVERS] = (struct exact_receiver){number, account};
    }
    return true;
}

bool exact_resolve_site(struct exact_model *model, uint64_t note, uintptr_t address)
{
    struct exact_site *site = exact_site_of(&model->sites, note);
    if ((site->note != note || !site->module->is_loaded) && !learn_site(model, site, note))
        return false;
    if (!site->is_in_batch)
        join_batch(model, site);
    return exact_enter_small_block(&model->sites, site, address) ||
           find_account(model, site, address);
}

void exact_end_batch(struct exact_sites *sites)
{
    while (sites->in_batch_count > 0) {
        struct exact_site *site = sites->in_batch[--sites->in_batch_count];
        site->span = 0;
        site->is_in_batch = false;
    }
    sites->small_block.size = sites->span_count = 0;
}

struct ear_access exact_access_of(const struct ear_logged *logged)
{
    uint64_t size = logged->note >> EXACT_SIZE_SHIFT;
    const struct ear_hook_note *note = (const void *)(logged->note ^ size << EXACT_SIZE_SHIFT);
    struct ear_site *site = ear_record_of(note);
    uint64_t usual = site->flags & EAR_SITE_BULK ? 1u << exact_machine.line_bits : site->size;
    return (struct ear_access){site, note, logged->address, size ? size : usual};
}
