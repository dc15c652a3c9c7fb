/* SPDX-License-Identifier: MIT */
#include "runtime/exact/sites.h"

#include <string.h>

#include "runtime/exact/run.h"
#include "runtime/memory.h"
#include "runtime/objects/pointers.h"
#include "runtime/queue.h"

#define LARGEST_ELEMENT 8u
/* Finding a site's span again costs about as much as checking this many. */
#define CHECKS_PER_SITE 8u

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
    if (!ear_module_at(note))
        return false;
    if (entry->note) /* waiting misses point to it */
        exact_machine.loops->run_lower_levels(model);
    struct ear_access access = exact_access_of(&(struct ear_logged){0, note});
    unsigned element = element_size(access.site);
    bool is_store = access.site->flags & EAR_SITE_STORE;
    uint64_t bytes = access.size < 64 ? ((uint64_t)1 << access.size) - 1 : UINT64_MAX;
    *entry = (struct exact_site){.note = note,
                                 .uses = (char *)&model->uses[0][is_store],
                                 .reach = access.size - 1,
                                 .bytes = bytes,
                                 .starts = bytes & exact_machine.element_starts[element],
                                 .id = ear_site_id(&access),
                                 .element_size = (uint8_t)element,
                                 .lists = entry->lists,
                                 .is_store = is_store};
    return true;
}

static void put_on_list(struct exact_sites *sites, struct exact_site *site,
                        enum exact_site_list list)
{
    if (!(site->lists & 1u << list))
        sites->lists[list][sites->list_lengths[list]++] = site;
    site->lists |= (uint8_t)(1u << list);
}

static void forget_spans(struct exact_sites *sites, enum exact_site_list list)
{
    while (sites->list_lengths[list] > 0) {
        struct exact_site *site = sites->lists[list][--sites->list_lengths[list]];
        site->span = 0;
        site->lists &= (uint8_t) ~(1u << list);
    }
}

/* Once the program names blocks itself, a tag no longer tells the object. */
static bool find_block(struct exact_sites *sites, enum exact_block_kind kind, uintptr_t address)
{
    if (kind == EXACT_NO_BLOCK || ear_named_block_count)
        return false;
    if (address - sites->block.start < sites->block.size)
        return true;
    struct ear_found_block found =
        kind == EXACT_SMALL_BLOCK ? ear_find_small_block(address) : ear_find_large_block(address);
    if (found.large && (found.large->extent || found.size >= EAR_MAPPED_BLOCK_SIZE ||
                        ear_block_memory(found) != EAR_MEMORY_HEAP))
        return false;
    return exact_note_block(&sites->block, &exact_machine.layout, found, address);
}

static bool find_account(struct exact_model *model, struct exact_site *site, uintptr_t address)
{
    struct exact_sites *sites = &model->sites;
    const struct exact_span *found =
        exact_find_span(&sites->spans, model->thread, site->id, address);
    uint32_t object = found->span.object
                          ? found->span.object
                          : ear_object_behind(ear_record_of((const void *)site->note));
    struct exact_account *account = site->account;
    if (!account || account->object != object)
        account = exact_account_for(model, site->id, site->is_store, object);
    if (!account)
        return false;
    site->account = account;
    site->shift = found->shift;
    site->low = found->span.start;
    site->span = found->span.size;
    site->block_kind = (uint8_t)(find_block(sites, found->block_kind, address) ? found->block_kind
                                                                               : EXACT_NO_BLOCK);
    put_on_list(sites, site, found->is_kept ? EXACT_KEPT : EXACT_BRIEF);
    if (site->block_kind) {
        account->receiver = sites->block.receiver;
        site->by_receiver[account->receiver % EXACT_SITE_RECEIVERS] = account;
    }
    return true;
}

bool exact_resolve_site(struct exact_model *model, uint64_t note, uintptr_t address)
{
    struct exact_sites *sites = &model->sites;
    struct exact_site *site = exact_site_of(sites, note);
    if (site->note != note && !learn_site(model, site, note))
        return false;
    if (site->account && site->account->region != model->region) {
        memset(site->by_receiver, 0, sizeof site->by_receiver);
        site->account = NULL;
    }
    if (!find_block(sites, site->block_kind, address) || !exact_enter_block(&sites->block, site))
        return find_account(model, site, address);
    put_on_list(sites, site, EXACT_BRIEF);
    return true;
}

/* Spans that have gone out of use would be checked for ever, so all are forgotten once checking
   has cost as much as finding them again. */
void exact_begin_batch(struct exact_model *model)
{
    struct exact_sites *sites = &model->sites;
    forget_spans(sites, EXACT_BRIEF);
    sites->block.size = sites->spans.brief_count = 0;
    sites->checked_spans += sites->spans.kept_count;
    uint32_t unloaded = ear_unloaded_modules;
    if (unloaded == sites->unloaded_modules && model->region == sites->region &&
        sites->checked_spans <= (size_t)sites->list_lengths[EXACT_KEPT] * CHECKS_PER_SITE &&
        exact_kept_spans_hold(&sites->spans))
        return;
    forget_spans(sites, EXACT_KEPT);
    sites->checked_spans = sites->spans.kept_count = 0;
    sites->region = model->region;
    if (unloaded != sites->unloaded_modules)
        ear_clear(sites->entries, sizeof sites->entries);
    sites->unloaded_modules = unloaded;
}

struct ear_access exact_access_of(const struct ear_logged *logged)
{
    uint64_t size = logged->note >> EXACT_SIZE_SHIFT;
    const struct ear_hook_note *note = (const void *)(logged->note ^ size << EXACT_SIZE_SHIFT);
    struct ear_site *site = ear_record_of(note);
    uint64_t usual = site->flags & EAR_SITE_BULK ? 1u << exact_machine.line_bits : site->size;
    return (struct ear_access){site, note, logged->address, size ? size : usual};
}
