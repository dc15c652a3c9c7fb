/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/catalog.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/trace/checksum.h"
#include "viewer/support/text.h"

#define UNKNOWN_OBJECT "[unknown]"

/* Blocks of one object overlap when memory is reused; this many are tried for an address. */
#define OVERLAPPING_BLOCKS 64

/* The key is a hash of the text. */
struct interned {
    uint64_t key;
    char text[];
};

const char *catalog_intern(struct catalog *catalog, char *text)
{
    size_t length = strlen(text);
    uint64_t key = ear_checksum(text, length);
    struct interned *known = registry_find(catalog->texts, key);
    if (!known) {
        known = registry_entry(catalog->texts, key, sizeof *known + length + 1);
        memcpy(known->text, text, length + 1);
    }
    free(text);
    return known->text;
}

static void name_instructions(struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->sites.entries.count; index++) {
        struct site *site = catalog->sites.entries.items[index];
        const struct module *module = registry_find(&catalog->modules, site->module_id);
        site->module = module ? module->name : NULL;
        if (site->offset != NOT_KNOWN)
            site->instruction = catalog_intern(
                catalog, site->module ? xasprintf("%s+0x%" PRIx64, site->module, site->offset)
                                      : xasprintf("0x%" PRIx64, site->offset));
    }
}

static void share_object_sizes(struct catalog *catalog)
{
    struct largest {
        uint64_t identity, size;
    };
    struct registry sizes = {0};
    for (size_t index = 0; index < catalog->objects.entries.count; index++) {
        const struct object *object = catalog->objects.entries.items[index];
        struct largest *found = registry_entry(&sizes, (uintptr_t)object->identity, sizeof *found);
        if (object->size != NOT_KNOWN)
            found->size = MAX(found->size, object->size);
    }
    for (size_t index = 0; index < catalog->objects.entries.count; index++) {
        struct object *object = catalog->objects.entries.items[index];
        struct largest *found = registry_entry(&sizes, (uintptr_t)object->identity, sizeof *found);
        object->size = found->size ? found->size : NOT_KNOWN;
    }
    registry_free(&sizes);
}

static int compare_blocks(const void *left, const void *right)
{
    const struct block *a = left;
    const struct block *b = right;
    if (a->identity != b->identity)
        return COMPARE((uintptr_t)a->identity, (uintptr_t)b->identity);
    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->size, b->size);
}

static void sort_blocks(struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->blocks.count; index++) {
        struct block *block = &catalog->blocks.items[index];
        block->identity = catalog_object(catalog, block->object_id)->identity;
    }
    LIST_SORT(catalog->blocks, compare_blocks);
}

static void find_libraries(struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->objects.entries.count; index++) {
        struct object *object = catalog->objects.entries.items[index];
        const struct module *module = registry_find(&catalog->modules, object->module_id);
        object->in_library = module && module->name && strstr(module->name, ".so");
    }
}

void catalog_finish(struct catalog *catalog)
{
    name_instructions(catalog);
    share_object_sizes(catalog);
    find_libraries(catalog);
    sort_blocks(catalog);
}

void catalog_free(struct catalog *catalog)
{
    struct registry *registries[] = {&catalog->settings, &catalog->modules, &catalog->sites,
                                     &catalog->objects,  &catalog->threads, &catalog->regions,
                                     &catalog->processes};
    for (size_t index = 0; index < ARRAY_SIZE(registries); index++)
        registry_free(registries[index]);
    free(catalog->blocks.items);
}

const struct site *catalog_site(const struct catalog *catalog, uint64_t id)
{
    static const struct site unknown = {
        .offset = NOT_KNOWN, .element_size = NOT_KNOWN, .line_number = NOT_KNOWN};
    const struct site *site = registry_find(&catalog->sites, id);
    return site ? site : &unknown;
}

const struct object *catalog_object(const struct catalog *catalog, uint64_t id)
{
    static const struct object unknown = {.name = UNKNOWN_OBJECT,
                                          .identity = UNKNOWN_OBJECT,
                                          .size = NOT_KNOWN,
                                          .line_number = NOT_KNOWN};
    const struct object *object = registry_find(&catalog->objects, id);
    return object ? object : &unknown;
}

const struct region *catalog_region(const struct catalog *catalog, uint64_t id)
{
    static const struct region unknown = {0};
    const struct region *region = registry_find(&catalog->regions, id);
    return region ? region : &unknown;
}

uint64_t catalog_rank(const struct catalog *catalog, uint64_t process_id)
{
    const struct process *process = registry_find(&catalog->processes, process_id);
    return process ? process->rank : NOT_KNOWN;
}

size_t catalog_rank_count(const struct catalog *catalog)
{
    struct numbering ranks = {0};
    for (size_t index = 0; index < catalog->processes.entries.count; index++) {
        const struct process *process = catalog->processes.entries.items[index];
        number_of(&ranks, key_with(0, process->rank));
    }
    size_t count = ranks.count;
    numbering_free(&ranks);
    return count;
}

const char *catalog_setting(const struct catalog *catalog, const char *name)
{
    const struct interned *known = registry_find(catalog->texts, ear_checksum(name, strlen(name)));
    const struct setting *setting =
        known ? registry_find(&catalog->settings, (uintptr_t)known->text) : NULL;
    return setting ? setting->text : NULL;
}

uint64_t catalog_number(const struct catalog *catalog, const char *name)
{
    uint64_t value = 0;
    return parse_number(catalog_setting(catalog, name), &value) ? value : NOT_KNOWN;
}

/* The number of blocks that sort before the object's first one past `address`. */
static size_t blocks_up_to(const struct catalog *catalog, const struct object *object,
                           uint64_t address)
{
    const struct block key = {.identity = object->identity, .address = address, .size = NOT_KNOWN};
    size_t after = 0;
    for (size_t end = catalog->blocks.count; after < end;) {
        size_t middle = after + (end - after) / 2;
        if (compare_blocks(&catalog->blocks.items[middle], &key) <= 0)
            after = middle + 1;
        else
            end = middle;
    }
    return after;
}

bool catalog_is_renewed(const struct catalog *catalog, const struct object *object)
{
    uint64_t first_end = NOT_KNOWN, last_start = 0;
    for (size_t after = blocks_up_to(catalog, object, NOT_KNOWN);
         after > 0 && catalog->blocks.items[after - 1].identity == object->identity; after--) {
        const struct block *block = &catalog->blocks.items[after - 1];
        first_end = MIN(first_end, block->end_time);
        last_start = MAX(last_start, block->time == NOT_KNOWN ? 0 : block->time);
    }
    return last_start > first_end;
}

const struct block *catalog_block(const struct catalog *catalog, const struct object *object,
                                  uint64_t address)
{
    size_t after = blocks_up_to(catalog, object, address);
    for (size_t back = 1; back <= MIN(after, OVERLAPPING_BLOCKS); back++) {
        const struct block *block = &catalog->blocks.items[after - back];
        if (block->identity == object->identity && address - block->address < block->size)
            return block;
    }
    return NULL;
}
