/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/catalog.h"

#include <inttypes.h>
#include <string.h>

#include "viewer/support/text.h"

#define UNKNOWN_OBJECT "[unknown]"

/* Blocks of one object overlap when memory is reused; this many are tried for an address. */
#define OVERLAPPING_BLOCKS 64

static hashval_t hash_key(const void *entry)
{
    return (hashval_t)(*(const uint64_t *)entry * 0x9e3779b97f4a7c15u >> 32);
}

static int same_key(const void *a, const void *b)
{
    return *(const uint64_t *)a == *(const uint64_t *)b;
}

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(**(const uint64_t *const *)a, **(const uint64_t *const *)b);
}

static void *registry_find(const struct registry *registry, uint64_t key)
{
    return registry->by_key ? htab_find(registry->by_key, &key) : NULL;
}

/* Finds the entry, or adds one that is zero but for its key. */
static void *registry_entry(struct registry *registry, uint64_t key, size_t size)
{
    if (!registry->by_key)
        registry->by_key = htab_create_alloc(64, hash_key, same_key, free, xcalloc, free);
    void **slot = htab_find_slot(registry->by_key, &key, INSERT);
    if (!*slot) {
        *slot = xmemdup(&key, sizeof key, size);
        LIST_ADD(registry->entries, *slot);
    }
    return *slot;
}

static void registry_free(struct registry *registry)
{
    if (registry->by_key)
        htab_delete(registry->by_key);
    free(registry->entries.items);
}

/* Takes over `text`. */
static const char *intern(struct catalog *catalog, char *text)
{
    void **slot = htab_find_slot(catalog->texts, text, INSERT);
    if (*slot)
        free(text);
    else
        *slot = text;
    return *slot;
}

/* One row of a loaded chunk. */
struct source {
    struct catalog *catalog;
    const struct decoder *decoder;
    uint32_t row;
};

static uint64_t number(const struct source *source, enum ear_column_id id)
{
    return decoder_value(source->decoder, id, source->row);
}

/* For the columns in which 0 means "not known". */
static uint64_t nonzero(const struct source *source, enum ear_column_id id)
{
    uint64_t value = number(source, id);
    return value ? value : NOT_KNOWN;
}

static const char *text(const struct source *source, enum ear_column_id id)
{
    const char *value = decoder_text(source->decoder, id, source->row);
    return value ? intern(source->catalog, xstrdup(value)) : NULL;
}

static const char *base_name(const struct source *source, enum ear_column_id id)
{
    const char *path = decoder_text(source->decoder, id, source->row);
    return path ? intern(source->catalog, xstrdup(lbasename(path))) : NULL;
}

static const char *file_and_line(const struct source *source)
{
    const char *file = base_name(source, EAR_COLUMN_FILE);
    uint64_t line = nonzero(source, EAR_COLUMN_LINE);
    if (!file || line == NOT_KNOWN)
        return file;
    return intern(source->catalog, xasprintf("%s:%" PRIu64, file, line));
}

static void read_setting(const struct source *source)
{
    const char *name = text(source, EAR_COLUMN_NAME);
    if (!name)
        return;
    struct setting *setting =
        registry_entry(&source->catalog->settings, (uintptr_t)name, sizeof *setting);
    setting->name = name;
    setting->text = text(source, EAR_COLUMN_TEXT);
}

static void read_module(const struct source *source)
{
    struct module *module =
        registry_entry(&source->catalog->modules, number(source, EAR_COLUMN_ID), sizeof *module);
    module->name = base_name(source, EAR_COLUMN_NAME);
}

static void read_site(const struct source *source)
{
    struct site *site =
        registry_entry(&source->catalog->sites, number(source, EAR_COLUMN_ID), sizeof *site);
    site->module_id = number(source, EAR_COLUMN_MODULE);
    site->offset = number(source, EAR_COLUMN_INSTRUCTION);
    site->element_size = nonzero(source, EAR_COLUMN_ELEMENT_SIZE);
    site->function = text(source, EAR_COLUMN_FUNCTION);
    site->expression = text(source, EAR_COLUMN_TEXT);
    site->field = text(source, EAR_COLUMN_FIELD);
    site->inline_stack = text(source, EAR_COLUMN_INLINE_STACK);
    site->line = file_and_line(source);
}

static void read_object(const struct source *source)
{
    struct object *object =
        registry_entry(&source->catalog->objects, number(source, EAR_COLUMN_ID), sizeof *object);
    const char *name = text(source, EAR_COLUMN_NAME);
    const char *origin = file_and_line(source);
    object->name = name ? name : "[unnamed]";
    object->origin = origin;
    object->identity =
        intern(source->catalog, xasprintf("%s\n%s", object->name, origin ? origin : ""));
    object->memory = number(source, EAR_COLUMN_MEMORY);
    object->size = nonzero(source, EAR_COLUMN_SIZE);
}

static void read_block(const struct source *source)
{
    struct block block = {.object_id = number(source, EAR_COLUMN_OBJECT),
                          .address = number(source, EAR_COLUMN_ADDRESS),
                          .size = nonzero(source, EAR_COLUMN_SIZE)};
    if (block.size < NOT_KNOWN - block.address)
        LIST_ADD(source->catalog->blocks, block);
}

static void read_thread(const struct source *source)
{
    registry_entry(&source->catalog->threads, number(source, EAR_COLUMN_ID), sizeof(uint64_t));
}

static void read_region(const struct source *source)
{
    struct region *region =
        registry_entry(&source->catalog->regions, number(source, EAR_COLUMN_ID), sizeof *region);
    region->parent = number(source, EAR_COLUMN_PARENT);
    region->name = text(source, EAR_COLUMN_NAME);
}

static void read_chunk(struct catalog *catalog, struct decoder *decoder, struct chunk *chunk)
{
    static void (*const readers[])(const struct source *) = {
        [EAR_TABLE_INFO] = read_setting,  [EAR_TABLE_MODULES] = read_module,
        [EAR_TABLE_SITES] = read_site,    [EAR_TABLE_OBJECTS] = read_object,
        [EAR_TABLE_BLOCKS] = read_block,  [EAR_TABLE_THREADS] = read_thread,
        [EAR_TABLE_REGIONS] = read_region};
    uint16_t table = chunk->header.table;
    if (table >= ARRAY_SIZE(readers) || !readers[table] ||
        !decoder_load(decoder, chunk, EVERY_COLUMN))
        return;
    for (uint32_t row = 0; row < chunk->header.rows; row++)
        readers[table](&(struct source){catalog, decoder, row});
}

static void name_instructions(struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->sites.entries.count; index++) {
        struct site *site = catalog->sites.entries.items[index];
        const struct module *module = registry_find(&catalog->modules, site->module_id);
        site->module = module ? module->name : NULL;
        if (site->offset != NOT_KNOWN)
            site->instruction = intern(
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

void catalog_load(struct catalog *catalog, struct trace_file *file, struct decoder *decoder)
{
    *catalog = (struct catalog){
        .texts = htab_create_alloc(256, htab_hash_string, htab_eq_string, free, xcalloc, free)};
    for (size_t index = 0; index < file->chunks.count; index++)
        read_chunk(catalog, decoder, file->chunks.items[index]);

    LIST_SORT(catalog->sites.entries, compare_keys);
    LIST_SORT(catalog->objects.entries, compare_keys);
    LIST_SORT(catalog->regions.entries, compare_keys);
    name_instructions(catalog);
    share_object_sizes(catalog);
    sort_blocks(catalog);
}

void catalog_free(struct catalog *catalog)
{
    struct registry *registries[] = {&catalog->settings, &catalog->modules, &catalog->sites,
                                     &catalog->objects,  &catalog->threads, &catalog->regions};
    for (size_t index = 0; index < ARRAY_SIZE(registries); index++)
        registry_free(registries[index]);
    free(catalog->blocks.items);
    htab_delete(catalog->texts);
}

const struct site *catalog_site(const struct catalog *catalog, uint64_t id)
{
    static const struct site unknown = {.offset = NOT_KNOWN, .element_size = NOT_KNOWN};
    const struct site *site = registry_find(&catalog->sites, id);
    return site ? site : &unknown;
}

const struct object *catalog_object(const struct catalog *catalog, uint64_t id)
{
    static const struct object unknown = {
        .name = UNKNOWN_OBJECT, .identity = UNKNOWN_OBJECT, .size = NOT_KNOWN};
    const struct object *object = registry_find(&catalog->objects, id);
    return object ? object : &unknown;
}

const struct region *catalog_region(const struct catalog *catalog, uint64_t id)
{
    static const struct region unknown = {0};
    const struct region *region = registry_find(&catalog->regions, id);
    return region ? region : &unknown;
}

const char *catalog_setting(const struct catalog *catalog, const char *name)
{
    uintptr_t key = (uintptr_t)htab_find(catalog->texts, name);
    const struct setting *setting = registry_find(&catalog->settings, key);
    return setting ? setting->text : NULL;
}

uint64_t catalog_number(const struct catalog *catalog, const char *name)
{
    uint64_t value = 0;
    return parse_number(catalog_setting(catalog, name), &value) ? value : NOT_KNOWN;
}

const struct block *catalog_block(const struct catalog *catalog, const struct object *object,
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
    for (size_t back = 1; back <= MIN(after, OVERLAPPING_BLOCKS); back++) {
        const struct block *block = &catalog->blocks.items[after - back];
        if (block->identity == object->identity && address - block->address < block->size)
            return block;
    }
    return NULL;
}
