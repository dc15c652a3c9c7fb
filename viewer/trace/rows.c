/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/rows.h"

#define ROWS_PER_CHUNK 128
#define LONGEST_TEXT (EAR_MAX_TEXT_BYTES / ROWS_PER_CHUNK - 1)

void rows_add(struct rows *rows, enum ear_table table, const struct ear_cell *cells, uint32_t count)
{
    rows->tables[table].width = count;
    for (uint32_t index = 0; index < count; index++) {
        struct ear_cell cell = cells[index];
        cell.text = cell.text ? xstrndup(cell.text, LONGEST_TEXT) : NULL;
        LIST_ADD(rows->tables[table].cells, cell);
    }
}

static bool write_chunk(struct ear_encoder *encoder, struct ear_table_view view,
                        const struct ear_cell *cells)
{
    int64_t numbers[EAR_MAX_CELLS][ROWS_PER_CHUNK];
    const char *texts[EAR_MAX_CELLS][ROWS_PER_CHUNK];
    struct ear_column columns[EAR_MAX_CELLS];
    for (uint32_t column = 0; column < view.column_count; column++) {
        columns[column] = (struct ear_column){
            cells[column].column, cells[column].text ? EAR_CODING_TEXT : EAR_CODING_DELTA,
            numbers[column], texts[column]};
        for (uint32_t row = 0; row < view.rows; row++) {
            numbers[column][row] = cells[row * view.column_count + column].number;
            texts[column][row] = cells[row * view.column_count + column].text;
        }
    }
    view.columns = columns;
    return ear_encode_table(encoder, &view);
}

bool rows_write(struct rows *rows)
{
    bool is_written = true;
    for (enum ear_table table = EAR_TABLE_INFO; table < EAR_TABLE_SAMPLES; table++) {
        struct ear_cell *cells = rows->tables[table].cells.items;
        size_t count = rows->tables[table].cells.count, width = rows->tables[table].width;
        for (size_t done = 0; done < count; done += ROWS_PER_CHUNK * width) {
            struct ear_table_view view = {table,
                                          (uint32_t)MIN((count - done) / width, ROWS_PER_CHUNK),
                                          (uint32_t)width, NULL};
            is_written &= write_chunk(rows->encoder, view, cells + done);
        }
        for (size_t index = 0; index < count; index++)
            free((char *)cells[index].text);
        free(cells);
        rows->tables[table] = (__typeof__(rows->tables[table])){0};
    }
    return is_written;
}
