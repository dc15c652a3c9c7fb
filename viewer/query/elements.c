/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/elements.h"

#include <inttypes.h>
#include "viewer/query/scan.h"

/* The accesses that see an object as an array of elements of one size. */
struct vote {
    const char *identity;
    uint64_t size;
    double accesses;
};

struct element {
    uint64_t identity, size;
    double accesses;
};

struct poll {
    const struct catalog *catalog;
    struct numbering numbering;
    LIST(struct vote) votes;
};

static void add_votes(struct poll *poll, const struct batch *batch, enum ear_column_id weight)
{
    const uint64_t *objects = decoder_values(batch->decoder, EAR_COLUMN_OBJECT);
    const uint64_t *sites = decoder_values(batch->decoder, EAR_COLUMN_SITE);
    const uint64_t *weights = decoder_values(batch->decoder, weight);
    for (size_t index = 0; index < batch->count; index++) {
        size_t row = batch->rows[index];
        const struct object *object = catalog_object(poll->catalog, objects[row]);
        uint64_t size = catalog_site(poll->catalog, sites[row])->element_size;
        if (size == NOT_KNOWN || object_is_composite(object))
            continue;
        size_t number =
            number_of(&poll->numbering, key_with(key_with(0, (uintptr_t)object->identity), size));
        if (number == poll->votes.count)
            LIST_ADD(poll->votes, (struct vote){object->identity, size, 0});
        poll->votes.items[number].accesses += (double)weights[row];
    }
}

static void take_counts(void *context, const struct batch *batch)
{
    add_votes(context, batch, EAR_COLUMN_ACCESSES);
}

static bool take_rows(void *context, const struct batch *batch)
{
    bool are_samples = batch->chunk->header.table == EAR_TABLE_SAMPLES;
    add_votes(context, batch, are_samples ? EAR_COLUMN_WEIGHT : EAR_COLUMN_ACCESSES);
    return true;
}

struct elements *elements_find(struct trace *trace)
{
    struct poll poll = {.catalog = &trace->catalog};
    const struct selection all = {0};
    if (trace->counted)
        scan_table(trace, EAR_TABLE_TOTALS, &all, take_counts, &poll);
    else
        scan(trace, &all,
             &(struct scanner){.columns = COLUMN(OBJECT) | COLUMN(SITE) | COLUMN(WEIGHT),
                               .take_samples = take_rows,
                               .take_sums = take_rows,
                               .context = &poll});

    struct elements *elements = xcalloc(1, sizeof *elements);
    elements->catalog = &trace->catalog;
    for (size_t index = 0; index < poll.votes.count; index++) {
        const struct vote *vote = &poll.votes.items[index];
        struct element *element =
            registry_entry(&elements->by_identity, (uintptr_t)vote->identity, sizeof *element);
        if (vote->accesses >= element->accesses)
            *element = (struct element){element->identity, vote->size, vote->accesses};
    }
    numbering_free(&poll.numbering);
    free(poll.votes.items);
    return elements;
}

void elements_free(struct elements *elements)
{
    registry_free(&elements->by_identity);
    free(elements);
}

uint64_t element_size(const struct elements *elements, const struct object *object)
{
    const struct element *element =
        registry_find(&elements->by_identity, (uintptr_t)object->identity);
    return element ? element->size : NOT_KNOWN;
}

char *elements_label(const struct elements *elements, const struct object *object,
                     struct range range, struct range sampled)
{
    const struct block *block = catalog_block(elements->catalog, object, sampled.first);
    if (!block || object->memory == EAR_MEMORY_STACK ||
        sampled.last - block->address >= block->size)
        return xstrdup(object->name);

    range =
        range_intersection(range, (struct range){block->address, block->address + block->size - 1});
    uint64_t first = range.first - block->address;
    uint64_t last = range.last - block->address;
    uint64_t size = element_size(elements, object);
    if (size >= block->size)
        return first ? xasprintf("%s+0x%" PRIx64, object->name, first) : xstrdup(object->name);
    if (first / size == last / size)
        return xasprintf("%s[%" PRIu64 "]", object->name, first / size);
    return xasprintf("%s[%" PRIu64 "..%" PRIu64 "]", object->name, first / size, last / size);
}
