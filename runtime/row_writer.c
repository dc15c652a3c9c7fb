/* SPDX-License-Identifier: MIT */
#include "runtime/row_writer.h"

#include <string.h>

#include "runtime/clock.h"

#define ROWS_PER_CHUNK 1024
/* Longer texts are cut, so that a chunk can always take one more row. */
#define LONGEST_TEXT (EAR_MAX_TEXT_BYTES / 16)

static struct {
    const struct ear_row *model;
    uint32_t rows;
    size_t text_bytes;
    int64_t numbers[EAR_MAX_CELLS][ROWS_PER_CHUNK];
    const char *texts[EAR_MAX_CELLS][ROWS_PER_CHUNK];
} chunk;

static bool write_chunk(struct ear_encoder *encoder)
{
    if (chunk.rows == 0)
        return true;
    struct ear_column columns[EAR_MAX_CELLS];
    for (uint32_t index = 0; index < chunk.model->cell_count; index++) {
        const struct ear_cell *cell = &chunk.model->cells[index];
        columns[index] =
            (struct ear_column){cell->column, cell->text ? EAR_CODING_TEXT : EAR_CODING_DELTA,
                                chunk.numbers[index], chunk.texts[index]};
    }
    struct ear_table_view view = {chunk.model->table, chunk.rows, chunk.model->cell_count, columns};
    chunk.rows = 0;
    chunk.text_bytes = 0;
    return ear_encode_table(encoder, &view);
}

static void add_row(const struct ear_row *row)
{
    for (uint32_t index = 0; index < row->cell_count; index++) {
        const struct ear_cell *cell = &row->cells[index];
        bool is_time = cell->column == EAR_COLUMN_TIME || cell->column == EAR_COLUMN_END_TIME;
        chunk.numbers[index][chunk.rows] =
            is_time ? (int64_t)ear_time_of((uint64_t)cell->number) : cell->number;
        chunk.texts[index][chunk.rows] = cell->text;
        size_t length = cell->text ? strlen(cell->text) : 0;
        if (length > LONGEST_TEXT)
            ((char *)cell->text)[length = LONGEST_TEXT] = '\0';
        chunk.text_bytes += length + 1;
    }
    chunk.model = row;
    chunk.rows++;
}

bool ear_write_rows(struct ear_encoder *encoder, const struct ear_row *rows)
{
    for (enum ear_table table = EAR_TABLE_INFO; table < EAR_TABLE_SAMPLES; table++) {
        for (const struct ear_row *row = rows; row; row = row->next) {
            if (row->table == table)
                add_row(row);
            bool is_full =
                chunk.rows == ROWS_PER_CHUNK || chunk.text_bytes > EAR_MAX_TEXT_BYTES / 2;
            if (is_full && !write_chunk(encoder))
                return false;
        }
        if (!write_chunk(encoder))
            return false;
    }
    return true;
}
