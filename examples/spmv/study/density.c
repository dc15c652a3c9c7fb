/* SPDX-License-Identifier: GPL-3.0-or-later */
/* density A.mtx: prints the number of entries in each cell of a grid laid over the matrix. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "examples/spmv/market.h"

enum { CELLS = 200 };
static size_t entries_in[CELLS][CELLS];

/* In a small matrix an entry covers several cells. */
static void mark(const struct market_matrix *matrix, int64_t row, int64_t col)
{
    int64_t top = row * CELLS / matrix->rows, left = col * CELLS / matrix->cols;
    for (int64_t y = top; y == top || y < (row + 1) * CELLS / matrix->rows; y++)
        for (int64_t x = left; x == left || x < (col + 1) * CELLS / matrix->cols; x++)
            entries_in[y][x]++;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: density A.mtx");
    struct market_matrix matrix;
    if (!market_read(&matrix, argv[1]))
        return EXIT_FAILURE;
    for (size_t i = 0; i < matrix.count; i++) {
        const struct market_entry *entry = &matrix.entries[i];
        mark(&matrix, entry->row, entry->col);
        if (market_has_mirror(&matrix, entry))
            mark(&matrix, entry->col, entry->row);
    }
    market_free(&matrix);
    for (int y = 0; y < CELLS; y++)
        for (int x = 0; x < CELLS; x++)
            printf("%zu%c", entries_in[y][x], x + 1 < CELLS ? ' ' : '\n');
    return EXIT_SUCCESS;
}
