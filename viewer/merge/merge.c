/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/merge/merge.h"

#include <math.h>

#include "viewer/merge/catalog.h"
#include "viewer/query/scan.h"
#include "viewer/query/query.h"
#include "viewer/support/progress.h"

/* Gathers rows of integers, and encodes them as chunks of one table. */
struct table_writer {
    struct ear_encoder *encoder;
    enum ear_table table;
    column_set columns;
    uint32_t rows;
    bool failed;
    int64_t values[EAR_COLUMN_LIMIT][EAR_MAX_ROWS];
};

static void flush(struct table_writer *writer)
{
    struct ear_column columns[EAR_COLUMN_LIMIT];
    uint32_t count = 0;
    for (enum ear_column_id id = EAR_COLUMN_ID; id < EAR_COLUMN_LIMIT; id++)
        if (writer->columns & COLUMN_SET(id))
            columns[count++] = (struct ear_column){id, EAR_CODING_PLAIN, writer->values[id], NULL};
    if (writer->rows > 0)
        writer->failed |= !ear_encode_table(
            writer->encoder, &(struct ear_table_view){writer->table, writer->rows, count, columns});
    writer->rows = 0;
}

/* Rows whose columns differ go in different chunks. */
static void add_row(struct table_writer *writer, enum ear_table table, column_set columns,
                    const int64_t values[EAR_COLUMN_LIMIT])
{
    if (writer->table != table || writer->columns != columns || writer->rows == EAR_MAX_ROWS)
        flush(writer);
    writer->table = table;
    writer->columns = columns;
    for (enum ear_column_id id = EAR_COLUMN_ID; id < EAR_COLUMN_LIMIT; id++)
        if (columns & COLUMN_SET(id))
            writer->values[id][writer->rows] = values[id];
    writer->rows++;
}

static void write_processes(struct table_writer *writer, const struct registry *processes)
{
    for (size_t index = 0; index < processes->entries.count; index++) {
        const struct process *process = processes->entries.items[index];
        add_row(writer, EAR_TABLE_PROCESSES, COLUMN(ID) | COLUMN(RANK),
                (const int64_t[EAR_COLUMN_LIMIT]){[EAR_COLUMN_ID] = (int64_t)process->id,
                                                  [EAR_COLUMN_RANK] = (int64_t)process->rank});
    }
    flush(writer);
}

/* With common ids, and its process. Returns false if the chunk turns out to be damaged. */
static bool copy_chunk(struct table_writer *writer, struct decoder *decoder, struct chunk *chunk)
{
    if (!decoder_load(decoder, chunk, EVERY_COLUMN))
        return false;
    struct ear_column columns[EAR_COLUMN_LIMIT];
    uint32_t count = 0;
    column_set present = decoder_columns(decoder) & ~TEXT_COLUMNS;
    for (enum ear_column_id id = EAR_COLUMN_ID; id < EAR_COLUMN_LIMIT; id++) {
        const struct ear_column_header *header = chunk_column(chunk, id);
        bool keeps_coding = header && header->coding < EAR_CODING_TEXT && id != EAR_COLUMN_SITE &&
                            present & COLUMN(SITE);
        if (present & COLUMN_SET(id))
            columns[count++] =
                (struct ear_column){id, keeps_coding ? header->coding : EAR_CODING_PLAIN,
                                    (const int64_t *)decoder_values(decoder, id), NULL};
    }
    const char **texts = NULL;
    if (decoder_columns(decoder) & (COLUMN(NAME) | COLUMN(TEXT)))
        texts = XNEWVEC(const char *, 2 * chunk->header.rows);
    for (enum ear_column_id id = EAR_COLUMN_NAME; texts && id <= EAR_COLUMN_TEXT; id++) {
        const char **column = texts + (id - EAR_COLUMN_NAME) * chunk->header.rows;
        for (uint32_t row = 0; row < chunk->header.rows; row++)
            column[row] = decoder_text(decoder, id, row) ? decoder_text(decoder, id, row) : "";
        columns[count++] = (struct ear_column){id, EAR_CODING_TEXT, NULL, column};
    }
    writer->failed |= !ear_encode_table(
        writer->encoder,
        &(struct ear_table_view){chunk->header.table, chunk->header.rows, count, columns});
    free(texts);
    return true;
}

static int64_t whole(double sum)
{
    return fabs(sum) < 0x1p63 ? (int64_t)sum : INT64_MAX;
}

static void add_summary(struct table_writer *writer, const struct row *row, bool store)
{
    const struct totals *totals = &row->totals;
    int64_t values[EAR_COLUMN_LIMIT] = {[EAR_COLUMN_PROCESS] = (int64_t)row->place.process,
                                        [EAR_COLUMN_SITE] = (int64_t)row->place.site->id,
                                        [EAR_COLUMN_OBJECT] = (int64_t)row->place.object->id,
                                        [EAR_COLUMN_THREAD] = (int64_t)row->place.thread,
                                        [EAR_COLUMN_REGION] = (int64_t)row->place.region->id,
                                        [EAR_COLUMN_FLAGS] = store ? EAR_SAMPLE_STORE : 0,
                                        [EAR_COLUMN_SAMPLES] = (int64_t)totals->samples,
                                        [EAR_COLUMN_ACCESSES] = whole(totals->accesses),
                                        [EAR_COLUMN_TIMED_ACCESSES] = whole(totals->timed_accesses),
                                        [EAR_COLUMN_LATENCY_SUM] = whole(totals->latency_sum),
                                        [EAR_COLUMN_NEW_LINES] = whole(totals->new_lines)};
    column_set columns = SUM_KEYS | COLUMN(FLAGS) | COLUMN(SAMPLES) | COLUMN(ACCESSES) |
                         COLUMN(TIMED_ACCESSES) | COLUMN(LATENCY_SUM) |
                         (COLUMN(NEW_LINES) & ~totals->missing);
#define ADD_MISSES(column, ...)                                                                    \
    columns |= COLUMN(column);                                                                     \
    values[EAR_COLUMN_##column] = isnan(TOTAL(totals, column)) ? -1 : whole(TOTAL(totals, column));
    EAR_SAMPLED_MISSES(ADD_MISSES)
    add_row(writer, EAR_TABLE_SUMMARY, columns, values);
}

/* A process at a time, so that memory does not grow with their number. */
static void summarize(struct table_writer *writer, struct trace *trace, uint64_t process)
{
    const struct query query = {
        .key_count = 5,
        .keys = {KEY_RANK, KEY_INSTRUCTION, KEY_OBJECT, KEY_REGION, KEY_THREAD},
        .keep_ids = true,
        .sampled = true};
    for (int store = 0; store <= 1; store++) {
        struct selection selection = {0};
        selection_require_range(&selection, EAR_COLUMN_PROCESS, (struct range){process, process});
        selection_require_flag(&selection, EAR_SAMPLE_STORE, store);
        struct result result = query_run(&query, trace, &selection);
        for (size_t index = 0; index < result.rows.count; index++)
            add_summary(writer, &result.rows.items[index], store);
        result_free(&result);
        selection_free(&selection);
    }
    flush(writer);
}

static void write_content(struct table_writer *writer, struct trace *trace, bool summary_only)
{
    const struct registry *processes = &trace->catalog.processes;
    write_processes(writer, processes);
    for (size_t index = 0; summary_only && index < processes->entries.count; index++)
        summarize(writer, trace, ((const struct process *)processes->entries.items[index])->id);
    for (size_t index = 0; !summary_only && !writer->failed && index < trace->segments.count;
         index++) {
        const struct segment *segment = &trace->segments.items[index];
        progress_tell("merging", (double)index / (double)trace->segments.count);
        if (copy_chunk(writer, trace->decoder, segment->samples) && segment->sums)
            copy_chunk(writer, trace->decoder, segment->sums);
    }
    for (size_t index = 0; index < trace->tables.count; index++) {
        struct chunk *chunk = trace->tables.items[index];
        if (!summary_only || chunk->header.table != EAR_TABLE_SUMMARY)
            copy_chunk(writer, trace->decoder, chunk);
    }
    if (trace_is_complete(trace))
        writer->failed |=
            !ear_encode_table(writer->encoder, &(struct ear_table_view){.table = EAR_TABLE_END});
}

bool merge_write(struct trace *trace, bool summary_only, ear_chunk_sink *sink, void *context)
{
    uint8_t run_id[TRACE_ID_SIZE];
    trace_id(trace, run_id);

    void *memory = xmalloc(ear_encoder_size());
    struct table_writer *writer = xcalloc(1, sizeof *writer);
    writer->encoder = ear_encoder_init(memory, sink, context);
    writer->failed = !ear_encode_file_header(writer->encoder, run_id) ||
                     !catalog_write(&trace->catalog, writer->encoder);
    write_content(writer, trace, summary_only);
    bool written = !writer->failed;
    free(writer);
    free(memory);
    return written;
}
