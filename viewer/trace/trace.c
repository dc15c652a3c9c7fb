/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/trace.h"

#include <inttypes.h>

#include "viewer/support/progress.h"
#include "viewer/support/text.h"
#include "viewer/trace/definitions.h"
#include "viewer/trace/union.h"

/* These stay readable even if a new run renames them. Any others are opened when read. */
#define FILES_KEPT_OPEN 16

static column_set columns_of(const struct chunk *chunk)
{
    column_set columns = COLUMN(PROCESS);
    for (size_t index = 0; index < chunk->header.columns; index++)
        if (chunk->columns[index].id < EAR_COLUMN_LIMIT)
            columns |= COLUMN_SET(chunk->columns[index].id);
    return columns;
}

static void count_summarized(struct trace *trace, struct chunk *summary)
{
    if (!decoder_load(trace->decoder, summary, COLUMN(SAMPLES)))
        return;
    for (uint32_t row = 0; row < summary->header.rows; row++)
        trace->summarized += decoder_values(trace->decoder, EAR_COLUMN_SAMPLES)[row];
}

static void index_chunk(struct trace *trace, struct chunk *chunk, const struct chunk *before)
{
    uint16_t table = chunk->header.table;
    if (table == EAR_TABLE_SAMPLES) {
        LIST_ADD(trace->segments, (struct segment){.samples = chunk});
        trace->samples += chunk->header.rows;
        trace->sample_columns |= columns_of(chunk);
    } else if (table == EAR_TABLE_SUMS) {
        /* Sums that outlived their samples are dropped, so that all queries agree. */
        if (before && before->header.table == EAR_TABLE_SAMPLES && before->end == chunk->start)
            trace->segments.items[trace->segments.count - 1].sums = chunk;
    } else if (table > EAR_TABLE_SUMS && table != EAR_TABLE_END && table != EAR_TABLE_PROCESSES) {
        LIST_ADD(trace->tables, chunk);
        if (table == EAR_TABLE_SUMMARY)
            count_summarized(trace, chunk);
    }
}

static bool has_table(const struct trace_file *file, enum ear_table table)
{
    for (size_t index = 0; index < file->chunks.count; index++)
        if (file->chunks.items[index]->header.table == table)
            return true;
    return false;
}

/* Whether some file has the table, and so do all that recorded anything. */
static bool all_have(const struct trace *trace, enum ear_table table)
{
    bool any = false;
    for (size_t index = 0; index < trace->files.count; index++) {
        const struct trace_file *file = trace->files.items[index];
        if (has_table(file, table))
            any = true;
        else if (has_table(file, EAR_TABLE_SAMPLES) || has_table(file, EAR_TABLE_SUMMARY) ||
                 has_table(file, EAR_TABLE_TOTALS))
            return false;
    }
    return any;
}

/* The counts of just some files would pass for those of all, so then they are left out. */
static void index_files(struct trace *trace)
{
    trace->counted = all_have(trace, EAR_TABLE_TOTALS);
    trace->concluded = all_have(trace, EAR_TABLE_CONFLICTS);
    for (size_t number = 0; number < trace->files.count; number++) {
        const chunk_list *chunks = &trace->files.items[number]->chunks;
        for (size_t index = 0; index < chunks->count; index++) {
            uint16_t table = chunks->items[index]->header.table;
            bool comes_last = table >= EAR_TABLE_REUSE && table <= EAR_TABLE_FIRST_TOUCH &&
                              trace_is(trace, "engine", "exact");
            if (table == EAR_TABLE_TOTALS ? trace->counted : trace->concluded || !comes_last)
                index_chunk(trace, chunks->items[index], index ? chunks->items[index - 1] : NULL);
        }
    }
    trace->samples += trace->summarized;
}

/* Returns NULL or the cause. */
static char *add_file(struct trace *trace, const char *path, struct catalog_union *joined)
{
    struct trace_file *file = xmalloc(sizeof *file);
    LIST_ADD(trace->files, file);
    char *cause = trace_file_open(file, path);
    if (cause)
        return cause;
    if (!joined) {
        definitions_read(&trace->catalog, file, trace->decoder);
        return NULL;
    }
    struct catalog part = {.texts = trace->catalog.texts};
    definitions_read(&part, file, trace->decoder);
    cause = describe_unlikeness(&trace->catalog, &part);
    if (!cause)
        union_add(joined, &part, file);
    catalog_free(&part);
    if (trace->files.count > FILES_KEPT_OPEN)
        trace_file_release(file);
    return cause ? reconcat(cause, "measured unlike the traces before it: ", cause, NULL) : NULL;
}

char *trace_open_all(struct trace *trace, const char *const *paths, size_t count)
{
    *trace = (struct trace){
        .path = paths[0], .decoder = decoder_new(), .catalog.texts = XCNEW(struct registry)};
    struct catalog_union joined = {.catalog = &trace->catalog};
    char *error = NULL;
    for (size_t index = 0; index < count && !error; index++) {
        progress_tell("opening traces", (double)index / (double)count);
        char *cause = add_file(trace, paths[index], count > 1 ? &joined : NULL);
        if (cause)
            error = reconcat(cause, paths[index], ": ", cause, NULL);
    }
    progress_tell(PROGRESS_WORKING, PROGRESS_UNKNOWN);
    union_free(&joined);
    if (error) {
        trace_close(trace);
        return error;
    }
    catalog_finish(&trace->catalog);
    index_files(trace);
    return NULL;
}

char *trace_open(struct trace *trace, const char *path)
{
    return trace_open_all(trace, &path, 1);
}

void trace_close(struct trace *trace)
{
    free(trace->segments.items);
    free(trace->tables.items);
    catalog_free(&trace->catalog);
    registry_free(trace->catalog.texts);
    free(trace->catalog.texts);
    decoder_free(trace->decoder);
    for (size_t index = 0; index < trace->files.count; index++) {
        trace_file_close(trace->files.items[index]);
        free(trace->files.items[index]);
    }
    free(trace->files.items);
}

column_set trace_table_columns(const struct trace *trace, enum ear_table table)
{
    column_set columns = 0;
    for (size_t index = 0; index < trace->tables.count; index++)
        if (trace->tables.items[index]->header.table == table)
            columns |= columns_of(trace->tables.items[index]);
    return columns;
}

bool trace_is(const struct trace *trace, const char *setting, const char *value)
{
    return text_equal(catalog_setting(&trace->catalog, setting), value);
}

void trace_id(const struct trace *trace, uint8_t id[TRACE_ID_SIZE])
{
    for (size_t byte = 0; byte < TRACE_ID_SIZE; byte++) {
        id[byte] = 0;
        for (size_t file = 0; file < trace->files.count; file++)
            id[byte] += trace->files.items[file]->header.run_id[byte];
    }
}

uint64_t trace_size(const struct trace *trace)
{
    uint64_t size = 0;
    for (size_t index = 0; index < trace->files.count; index++)
        size += trace->files.items[index]->size;
    return size;
}

uint64_t trace_damaged_bytes(const struct trace *trace)
{
    uint64_t size = 0;
    for (size_t index = 0; index < trace->files.count; index++)
        size += trace->files.items[index]->damaged_bytes;
    return size;
}

/* Returns how many files are not complete, and the first of them. */
static size_t count_incomplete(const struct trace *trace, const struct trace_file **first)
{
    size_t count = 0;
    for (size_t index = 0; index < trace->files.count; index++) {
        const struct trace_file *file = trace->files.items[index];
        if ((!trace_file_has_end(file) || file->damaged_bytes > 0) && count++ == 0)
            *first = file;
    }
    return count;
}

bool trace_is_complete(const struct trace *trace)
{
    const struct trace_file *first = NULL;
    return count_incomplete(trace, &first) == 0;
}

static char *describe_incompleteness(const struct trace *trace)
{
    const struct trace_file *file = NULL;
    size_t count = count_incomplete(trace, &file);
    if (!file)
        return NULL;
    uint64_t damaged = file->damaged_bytes;
    char *cause =
        damaged == 0
            ? xstrdup("the trace is incomplete: the run was cut short or is still going")
            : xasprintf("the trace is %s: skipped %" PRIu64 " bytes, showing what is whole",
                        trace_file_has_end(file) ? "damaged" : "incomplete (cut or damaged)",
                        damaged);
    char *warning = count > 1 ? xasprintf("%s: %s (%zu of the %zu traces are not whole)",
                                          file->path, cause, count, trace->files.count)
                              : concat(file->path, ": ", cause, NULL);
    free(cause);
    text_sanitize(warning, false);
    return warning;
}

char *trace_warning(const struct trace *trace)
{
    char *warning = describe_incompleteness(trace);
    if (!trace_is(trace, "job", MIXED_SETTING))
        return warning;
    return reconcat(warning,
                    "these are ranks of different runs, added together; `earview info` shows each "
                    "trace's job",
                    warning ? "; " : NULL, warning, NULL);
}
