/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/union.h"

#include <inttypes.h>
#include <string.h>

#include "viewer/support/text.h"

#define KEY_OF(...)                                                                                \
    key_of((const uint64_t[]){__VA_ARGS__}, ARRAY_SIZE(((const uint64_t[]){__VA_ARGS__})))
#define TEXT(pointer) ((uintptr_t)(pointer))

static uint64_t key_of(const uint64_t *parts, size_t count)
{
    uint64_t key = 0;
    for (size_t index = 0; index < count; index++)
        key = key_with(key, parts[index]);
    return key;
}

static void note_id(renumbering *pairs, uint64_t own, uint64_t common)
{
    if (own <= UINT32_MAX)
        LIST_ADD(*pairs, (struct id_pair){(uint32_t)own, (uint32_t)common});
}

/* Returns the entry with that key, which is a copy of `entry` under a common id if it is new. */
static void *adopt(struct registry *registry, struct numbering *numbering, uint64_t key,
                   const void *entry, size_t size, renumbering *pairs)
{
    uint64_t id = 1 + number_of(numbering, key);
    note_id(pairs, *(const uint64_t *)entry, id);
    void *adopted = registry_find(registry, id);
    if (!adopted) {
        adopted = memcpy(registry_entry(registry, id, size), entry, size);
        *(uint64_t *)adopted = id;
    }
    return adopted;
}

static void add_code(struct catalog_union *joined, const struct catalog *part, renumbering *modules,
                     renumbering *sites)
{
    for (size_t index = 0; index < part->modules.entries.count; index++) {
        const struct module *module = part->modules.entries.items[index];
        adopt(&joined->catalog->modules, &joined->modules,
              KEY_OF(TEXT(module->path), TEXT(module->build_id)), module, sizeof *module, modules);
    }
    for (size_t index = 0; index < part->sites.entries.count; index++) {
        struct site site = *(const struct site *)part->sites.entries.items[index];
        site.module_id = renumber(modules, site.module_id);
        uint64_t key = KEY_OF(site.module_id, site.offset, site.element_size, site.line_number,
                              site.flags, TEXT(site.function), TEXT(site.expression),
                              TEXT(site.field), TEXT(site.inline_stack), TEXT(site.file),
                              TEXT(site.directory), TEXT(site.loops), TEXT(site.named_fields));
        adopt(&joined->catalog->sites, &joined->sites, key, &site, sizeof site, sites);
    }
}

static void add_data(struct catalog_union *joined, const struct catalog *part,
                     const renumbering *modules, renumbering *objects)
{
    for (size_t index = 0; index < part->objects.entries.count; index++) {
        struct object object = *(const struct object *)part->objects.entries.items[index];
        object.module_id = renumber(modules, object.module_id);
        uint64_t key =
            KEY_OF(TEXT(object.identity), TEXT(object.file), object.memory, object.module_id);
        struct object *adopted = adopt(&joined->catalog->objects, &joined->objects, key, &object,
                                       sizeof object, objects);
        if (adopted->size == NOT_KNOWN || (object.size != NOT_KNOWN && object.size > adopted->size))
            adopted->size = object.size;
    }
    for (size_t index = 0; index < part->blocks.count; index++) {
        struct block block = part->blocks.items[index];
        block.object_id = renumber(objects, block.object_id);
        LIST_ADD(joined->catalog->blocks, block);
    }
}

/* A parent has a lower id than its children, so it is renumbered first. */
static void add_regions(struct catalog_union *joined, const struct catalog *part,
                        renumbering *pairs)
{
    for (size_t index = 0; index < part->regions.entries.count; index++) {
        struct region region = *(const struct region *)part->regions.entries.items[index];
        region.parent = renumber(pairs, region.parent);
        adopt(&joined->catalog->regions, &joined->regions,
              KEY_OF(region.parent, TEXT(region.name), TEXT(region.event)), &region, sizeof region,
              pairs);
    }
}

static void add_processes(struct catalog *catalog, const struct catalog *part, renumbering *pairs)
{
    for (size_t index = 0; index < part->processes.entries.count; index++) {
        const struct process *own = part->processes.entries.items[index];
        struct process *process =
            registry_entry(&catalog->processes, catalog->processes.entries.count + 1, sizeof *own);
        process->rank = own->rank;
        note_id(pairs, own->id, process->id);
    }
    for (size_t index = 0; index < part->threads.entries.count; index++)
        registry_entry(&catalog->threads, *(const uint64_t *)part->threads.entries.items[index],
                       sizeof(uint64_t));
    catalog->thread_count += part->thread_count;
}

static bool adds_up(const char *setting)
{
    static const char *const names[] = {"duration_ns",    "covered_ns",    "unseen_ns",
                                        "lost",           "untimed",       "counted_events",
                                        "sampled_events", "counted_loads", "counted_stores",
                                        "throttled",      "cpu_ns"};
    for (size_t index = 0; index < ARRAY_SIZE(names); index++)
        if (text_equal(setting, names[index]))
            return true;
    return false;
}

static void add_setting(struct catalog *catalog, const struct setting *more)
{
    struct setting *setting = registry_entry(&catalog->settings, more->key, sizeof *setting);
    uint64_t sum = 0, addend = 0;
    if (!setting->text)
        *setting = *more;
    else if (adds_up(more->name) && parse_number(setting->text, &sum) &&
             parse_number(more->text, &addend))
        setting->text = catalog_intern(catalog, xasprintf("%" PRIu64, sum + addend));
    else if (more->text && more->text != setting->text)
        setting->text = catalog_intern(catalog, xstrdup(MIXED_SETTING));
}

void union_add(struct catalog_union *joined, const struct catalog *part, struct trace_file *file)
{
    renumbering modules = {0};
    add_code(joined, part, &modules, &file->sites);
    add_data(joined, part, &modules, &file->objects);
    free(modules.items);
    add_regions(joined, part, &file->regions);
    add_processes(joined->catalog, part, &file->processes);
    for (size_t index = 0; index < part->settings.entries.count; index++)
        add_setting(joined->catalog, part->settings.entries.items[index]);
    file->renumbered = true;
    file->thread_count = part->thread_count;
    file->covered_ns = catalog_number(part, "covered_ns");
    if (file->covered_ns != NOT_KNOWN)
        file->covered_ns /= MAX(part->processes.entries.count, 1);
}

void union_free(struct catalog_union *joined)
{
    numbering_free(&joined->modules);
    numbering_free(&joined->sites);
    numbering_free(&joined->objects);
    numbering_free(&joined->regions);
}

/* A region of `b` that `a` has too, but only with other events. */
static const struct region *find_unlike_region(const struct registry *a, const struct registry *b)
{
    struct numbering known = {0};
    for (size_t index = 0; index < a->entries.count; index++) {
        const struct region *region = a->entries.items[index];
        number_of(&known, KEY_OF(TEXT(region->name)));
        number_of(&known, KEY_OF(TEXT(region->name), TEXT(region->event), 1));
    }
    const struct region *unlike = NULL;
    for (size_t index = 0; index < b->entries.count; index++) {
        const struct region *region = b->entries.items[index];
        if (region->name && region->event && numbering_has(&known, KEY_OF(TEXT(region->name))) &&
            !numbering_has(&known, KEY_OF(TEXT(region->name), TEXT(region->event), 1)))
            unlike = region;
    }
    numbering_free(&known);
    return unlike;
}

char *describe_unlikeness(const struct catalog *a, const struct catalog *b)
{
    /* Every trace describes its machine's cache, but only a model's figures are set by it. */
    bool modelled = text_equal(catalog_setting(b, "engine"), "exact");
    static const char *const deciding[] = {"engine",      "event",     "latency_unit",
                                           "min_latency", "line_size", "cache"};
    for (size_t index = 0; index < ARRAY_SIZE(deciding) - !modelled; index++) {
        const char *first = catalog_setting(a, deciding[index]);
        const char *second = catalog_setting(b, deciding[index]);
        if (first && second && !text_equal(first, second))
            return xasprintf("%s is %s, not %s", deciding[index], second, first);
    }
    const struct region *region = find_unlike_region(&a->regions, &b->regions);
    return region ? xasprintf("the event of region %s is %s", region->name, region->event) : NULL;
}
