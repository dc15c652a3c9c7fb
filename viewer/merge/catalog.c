/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/merge/catalog.h"

#include <inttypes.h>

#include "viewer/trace/rows.h"

#define TEXT(column, text) EAR_TEXT(column, (text) ? (text) : "")
#define UNLESS_UNKNOWN(column, number) EAR_NUMBER(column, (number) == NOT_KNOWN ? 0 : (number))

static void add_run(struct rows *rows, const struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->settings.entries.count; index++) {
        const struct setting *setting = catalog->settings.entries.items[index];
        ADD_ROW(rows, INFO, TEXT(NAME, setting->name), TEXT(TEXT, setting->text));
    }
    char *count = xasprintf("%" PRIu64, catalog->thread_count);
    ADD_ROW(rows, INFO, EAR_TEXT(NAME, "threads"), EAR_TEXT(TEXT, count));
    free(count);
    for (size_t index = 0; index < catalog->threads.entries.count; index++)
        ADD_ROW(rows, THREADS,
                EAR_NUMBER(ID, *(const uint64_t *)catalog->threads.entries.items[index]));
    for (size_t index = 0; index < catalog->regions.entries.count; index++) {
        const struct region *region = catalog->regions.entries.items[index];
        ADD_ROW(rows, REGIONS, EAR_NUMBER(ID, region->id), UNLESS_UNKNOWN(PARENT, region->parent),
                TEXT(NAME, region->name), TEXT(TEXT, region->event));
    }
}

static void add_code(struct rows *rows, const struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->modules.entries.count; index++) {
        const struct module *module = catalog->modules.entries.items[index];
        ADD_ROW(rows, MODULES, EAR_NUMBER(ID, module->id), TEXT(NAME, module->path),
                TEXT(TEXT, module->build_id));
    }
    for (size_t index = 0; index < catalog->sites.entries.count; index++) {
        const struct site *site = catalog->sites.entries.items[index];
        ADD_ROW(rows, SITES, EAR_NUMBER(ID, site->id), UNLESS_UNKNOWN(MODULE, site->module_id),
                EAR_NUMBER(INSTRUCTION, site->offset), TEXT(FUNCTION, site->function),
                TEXT(FILE, site->file), TEXT(DIRECTORY, site->directory),
                UNLESS_UNKNOWN(LINE, site->line_number), TEXT(TEXT, site->expression),
                TEXT(FIELD, site->field), TEXT(INLINE_STACK, site->inline_stack),
                TEXT(LOOPS, site->loops), TEXT(NAMED_FIELDS, site->named_fields),
                UNLESS_UNKNOWN(ELEMENT_SIZE, site->element_size), EAR_NUMBER(FLAGS, site->flags));
    }
}

static void add_data(struct rows *rows, const struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->objects.entries.count; index++) {
        const struct object *object = catalog->objects.entries.items[index];
        ADD_ROW(rows, OBJECTS, EAR_NUMBER(ID, object->id), TEXT(NAME, object->name),
                TEXT(FILE, object->file), UNLESS_UNKNOWN(LINE, object->line_number),
                UNLESS_UNKNOWN(MEMORY, object->memory), UNLESS_UNKNOWN(MODULE, object->module_id),
                UNLESS_UNKNOWN(SIZE, object->size));
    }
    for (size_t index = 0; index < catalog->blocks.count; index++) {
        const struct block *block = &catalog->blocks.items[index];
        ADD_ROW(rows, BLOCKS, EAR_NUMBER(OBJECT, block->object_id),
                EAR_NUMBER(ADDRESS, block->address), EAR_NUMBER(SIZE, block->size),
                UNLESS_UNKNOWN(TIME, block->time), UNLESS_UNKNOWN(END_TIME, block->end_time));
    }
}

bool catalog_write(const struct catalog *catalog, struct ear_encoder *encoder)
{
    struct rows rows = {.encoder = encoder};
    add_run(&rows, catalog);
    add_code(&rows, catalog);
    add_data(&rows, catalog);
    return rows_write(&rows);
}
