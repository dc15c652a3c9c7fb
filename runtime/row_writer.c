/* SPDX-License-Identifier: MIT */
#include "runtime/row_writer.h"

#include <string.h>

#include "runtime/clock.h"

#define ROWS_PER_CHUNK 1024
/* Longer texts are cut, so that a chunk can always take one more row. */
#define LONGEST_TEXT (EAR_MAX_TEXT_BYTES / 16)

static struct {
    struct ear_table_view view;
    struct ear_column columns[EAR_MAX_CELLS];
    size_t text_bytes;
    int64_t numbers[EAR_MAX_CELLS][ROWS_PER_CHUNK];
    const char *texts[EAR_MAX_CELLS][ROWS_PER_CHUNK];
} chunk;

void ear_drop_rows(void)
{
    chunk.view.rows = 0;
    chunk.text_bytes = 0;
}

bool ear_end_rows(struct ear_encoder *encoder)
{
    bool is_written = chunk.view.rows == 0 || ear_encode_table(encoder, &chunk.view);
    ear_drop_rows();
    return is_written;
}

bool ear_add_row(struct ear_encoder *encoder, enum ear_table table, const struct ear_cell *cells,
                 uint32_t count)
{
    bool is_full = chunk.view.rows == ROWS_PER_CHUNK || chunk.text_bytes > EAR_MAX_TEXT_BYTES / 2;
    if ((is_full || chunk.view.table != table) && !ear_end_rows(encoder))
        return false;
    uint32_t row = chunk.view.rows;
    for (uint32_t index = 0; index < count; index++) {
        const struct ear_cell *cell = &cells[index];
        chunk.columns[index] =
            (struct ear_column){cell->column, cell->text ? EAR_CODING_TEXT : EAR_CODING_DELTA,
                                chunk.numbers[index], chunk.texts[index]};
        bool is_time = cell->column == EAR_COLUMN_TIME || cell->column == EAR_COLUMN_END_TIME;
        chunk.numbers[index][row] =
            is_time ? (int64_t)ear_time_of((uint64_t)cell->number) : cell->number;
        chunk.texts[index][row] = cell->text;
        size_t length = cell->text ? strlen(cell->text) : 0;
        if (length > LONGEST_TEXT)
            ((char *)cell->text)[length = LONGEST_TEXT] = '\0';
        chunk.text_bytes += length + 1;
    }
    chunk.view = (struct ear_table_view){table, row + 1, count, chunk.columns};
    return true;
}

bool ear_write_rows(struct ear_encoder *encoder, const struct ear_row *rows)
{
    uint64_t tables = 0;
    for (const struct ear_row *row = rows; row; row = row->next)
        tables |= (uint64_t)1 << row->table;
    for (; tables; tables &= tables - 1)
        for (const struct ear_row *row = rows; row; row = row->next)
            if ((int)row->table == __builtin_ctzll(tables) &&
                !ear_add_row(encoder, row->table, row->cells, row->cell_count))
                return false;
    return ear_end_rows(encoder);
}

bool ear_write_numbers(struct ear_encoder *encoder, const char *const *names,
                       const uint64_t *numbers, uint32_t count)
{
    char digits[EAR_MAX_CELLS][EAR_DECIMAL_SIZE];
    const char *texts[EAR_MAX_CELLS];
    for (uint32_t index = 0; index < count; index++)
        texts[index] = ear_decimal(digits[index], numbers[index]);
    const struct ear_column columns[] = {{EAR_COLUMN_NAME, EAR_CODING_TEXT, NULL, names},
                                         {EAR_COLUMN_TEXT, EAR_CODING_TEXT, NULL, texts}};
    return ear_encode_table(encoder, &(struct ear_table_view){EAR_TABLE_INFO, count, 2, columns});
}
