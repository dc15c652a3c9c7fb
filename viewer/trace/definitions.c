/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/definitions.h"

#include <string.h>

#include "viewer/support/text.h"

#include "viewer/trace/foreign_sites.h"

/* One row of a loaded chunk. */
struct source {
    struct catalog *catalog;
    const struct decoder *decoder;
    uint32_t row;
    const char **recent; /* by column: the text of the row before, which often recurs */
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
    if (value && !text_equal(value, source->recent[id]))
        source->recent[id] = catalog_intern(source->catalog, xstrdup(value));
    return value ? source->recent[id] : NULL;
}

static const char *base_name(const struct source *source, enum ear_column_id id)
{
    const char *path = decoder_text(source->decoder, id, source->row);
    return path ? catalog_intern(source->catalog, xstrdup(lbasename(path))) : NULL;
}

static const char *file_and_line(const struct source *source)
{
    const char *path = decoder_text(source->decoder, EAR_COLUMN_FILE, source->row);
    uint64_t line = nonzero(source, EAR_COLUMN_LINE);
    if (!path || line == NOT_KNOWN)
        return base_name(source, EAR_COLUMN_FILE);

    char digits[24];
    *text_digits(digits, line, 10, 1) = '\0';
    return catalog_intern(source->catalog, concat(lbasename(path), ":", digits, NULL));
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
    module->path = text(source, EAR_COLUMN_NAME);
    module->build_id = text(source, EAR_COLUMN_TEXT);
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
    site->loops = text(source, EAR_COLUMN_LOOPS);
    site->named_fields = text(source, EAR_COLUMN_NAMED_FIELDS);
    site->line = file_and_line(source);
    site->file = text(source, EAR_COLUMN_FILE);
    site->directory = text(source, EAR_COLUMN_DIRECTORY);
    site->line_number = nonzero(source, EAR_COLUMN_LINE);
    site->flags = decoder_values(source->decoder, EAR_COLUMN_FLAGS)[source->row];
}

static void read_object(const struct source *source)
{
    struct object *object =
        registry_entry(&source->catalog->objects, number(source, EAR_COLUMN_ID), sizeof *object);
    const char *name = text(source, EAR_COLUMN_NAME);
    const char *origin = file_and_line(source);
    object->name = name ? name : "[unnamed]";
    object->origin = origin;
    object->identity = catalog_intern(source->catalog, concat(object->name, "\n", origin, NULL));
    object->file = text(source, EAR_COLUMN_FILE);
    object->line_number = nonzero(source, EAR_COLUMN_LINE);
    object->module_id = number(source, EAR_COLUMN_MODULE);
    object->memory = number(source, EAR_COLUMN_MEMORY);
    object->size = nonzero(source, EAR_COLUMN_SIZE);
}

static void read_block(const struct source *source)
{
    struct block block = {.object_id = number(source, EAR_COLUMN_OBJECT),
                          .address = number(source, EAR_COLUMN_ADDRESS),
                          .size = nonzero(source, EAR_COLUMN_SIZE),
                          .time = nonzero(source, EAR_COLUMN_TIME),
                          .end_time = nonzero(source, EAR_COLUMN_END_TIME)};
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
    region->event = text(source, EAR_COLUMN_TEXT);
    region->name = text(source, EAR_COLUMN_NAME);
}

static void read_process(const struct source *source)
{
    struct process *process =
        registry_entry(&source->catalog->processes, number(source, EAR_COLUMN_ID), sizeof *process);
    process->rank = number(source, EAR_COLUMN_RANK);
}

static void read_chunk(struct catalog *catalog, struct decoder *decoder, struct chunk *chunk)
{
    static void (*const readers[])(const struct source *) = {
        [EAR_TABLE_INFO] = read_setting,   [EAR_TABLE_MODULES] = read_module,
        [EAR_TABLE_SITES] = read_site,     [EAR_TABLE_OBJECTS] = read_object,
        [EAR_TABLE_BLOCKS] = read_block,   [EAR_TABLE_THREADS] = read_thread,
        [EAR_TABLE_REGIONS] = read_region, [EAR_TABLE_PROCESSES] = read_process};
    uint16_t table = chunk->header.table;
    if (table >= ARRAY_SIZE(readers) || !readers[table] ||
        !decoder_load(decoder, chunk, EVERY_COLUMN))
        return;
    const char *recent[EAR_COLUMN_LIMIT] = {0};
    for (uint32_t row = 0; row < chunk->header.rows; row++)
        readers[table](&(struct source){catalog, decoder, row, recent});
}

/* The last folder on the file's path, for the caller to free; NULL if there is no telling. */
static char *folder_of(const struct site *site)
{
    const char *name = lbasename(site->file);
    char *path = xstrndup(site->file, (size_t)(name - site->file) - (name > site->file));
    const char *last = lbasename(path);
    if (!*path || text_equal(path, "."))
        last = site->directory ? lbasename(site->directory) : "";
    char *folder = last[strspn(last, ".")] ? xstrdup(last) : NULL;
    free(path);
    return folder;
}

/* The source files of one name. */
struct namesakes {
    uint64_t name;
    const char *folder; /* of the last one met */
    bool several;
};

/* NULL if there is no telling the site's folder. */
static struct namesakes *meet_file(struct registry *files, struct catalog *catalog,
                                   const struct site *site)
{
    char *found = site->file ? folder_of(site) : NULL;
    if (!found)
        return NULL;

    const char *folder = catalog_intern(catalog, found);
    const char *name = catalog_intern(catalog, xstrdup(lbasename(site->file)));
    struct namesakes *file = registry_entry(files, (uintptr_t)name, sizeof *file);
    file->several |= file->folder && file->folder != folder;
    file->folder = folder;
    return file;
}

/* Otherwise mesh/init.c:12 and solver/init.c:12 would be one line. */
static void tell_files_apart(struct catalog *catalog)
{
    struct registry files = {0};
    for (int pass = 0; pass < 2; pass++) {
        const struct site *before = NULL;
        const struct namesakes *file = NULL;
        for (size_t index = 0; index < catalog->sites.entries.count; index++) {
            struct site *site = catalog->sites.entries.items[index];
            if (!before || site->file != before->file || site->directory != before->directory)
                file = meet_file(&files, catalog, site);
            if (pass > 0 && file && file->several)
                site->line = catalog_intern(catalog, concat(file->folder, "/", site->line, NULL));
            before = site;
        }
    }
    registry_free(&files);
}

void definitions_read(struct catalog *catalog, struct trace_file *file, struct decoder *decoder)
{
    for (size_t index = 0; index < file->chunks.count; index++)
        read_chunk(catalog, decoder, file->chunks.items[index]);
    if (catalog->processes.entries.count == 0) {
        struct process *only = registry_entry(&catalog->processes, ONLY_PROCESS, sizeof *only);
        only->rank = catalog_number(catalog, "rank");
    }
    uint64_t threads = catalog_number(catalog, "threads");
    catalog->thread_count = threads == NOT_KNOWN ? catalog->threads.entries.count : threads;
    struct registry *by_id[] = {&catalog->modules, &catalog->sites, &catalog->objects,
                                &catalog->regions, &catalog->processes};
    for (size_t index = 0; index < ARRAY_SIZE(by_id); index++)
        registry_sort(by_id[index]);
    if (!catalog_setting(catalog, "imported_from"))
        name_foreign_sites(catalog);
    tell_files_apart(catalog);
}
