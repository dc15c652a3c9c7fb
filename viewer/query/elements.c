/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/elements.h"

#include <inttypes.h>

static uint64_t *size_slot(struct elements *elements, const struct object *object)
{
    size_t index = number_of(&elements->objects, key_with(0, (uintptr_t)object->identity));
    if (index >= elements->sizes.count)
        LIST_ADD(elements->sizes, NOT_KNOWN);
    return &elements->sizes.items[index];
}

struct elements *elements_find(struct trace *trace)
{
    struct elements *elements = xcalloc(1, sizeof *elements);
    elements->catalog = &trace->catalog;

    struct query query = {.key_count = 2, .keys = {KEY_OBJECT, KEY_INSTRUCTION}};
    struct result result = query_run(&query, trace, &(struct selection){0});
    result_sort(&result, MEASURE_ACCESSES, false);
    for (size_t index = 0; index < result.rows.count; index++) {
        const struct place *place = &result.rows.items[index].place;
        uint64_t *size = size_slot(elements, place->object);
        if (*size == NOT_KNOWN && !object_is_composite(place->object))
            *size = place->site->element_size;
    }
    result_free(&result);
    return elements;
}

void elements_free(struct elements *elements)
{
    numbering_free(&elements->objects);
    free(elements->sizes.items);
    free(elements);
}

uint64_t element_size(struct elements *elements, const struct object *object)
{
    return *size_slot(elements, object);
}

char *elements_label(struct elements *elements, const struct object *object, struct range range,
                     struct range sampled)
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
