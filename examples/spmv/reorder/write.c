/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "write.h"

#include <string.h>

/* An entry at its new place. */
struct placed {
    int32_t row, col;
    size_t value : 63;
    bool mirrored : 1;
};

struct placing {
    const struct market_matrix *matrix;
    int32_t *row_place, *column_place;
    bool one_triangle;
};

static void put_index(FILE *file, int32_t index)
{
    char digits[10];
    int count = 0;
    for (uint32_t number = (uint32_t)index + 1; number > 0; number /= 10)
        digits[count++] = (char)('0' + number % 10);
    while (count > 0)
        putc_unlocked(digits[--count], file);
}

/* Returns the string after `text`. */
static const char *put_number(FILE *file, const char *text, bool negate)
{
    if (negate && *text != '-')
        putc_unlocked('-', file);
    for (text += negate && (*text == '-' || *text == '+'); *text; text++)
        putc_unlocked(*text, file);
    return text + 1;
}

static void put_entry(FILE *file, const struct market_matrix *matrix, const struct placed *entry)
{
    if (matrix->format == MARKET_COORDINATE) {
        put_index(file, entry->row);
        putc_unlocked(' ', file);
        put_index(file, entry->col);
        if (matrix->field != MARKET_PATTERN)
            putc_unlocked(' ', file);
    }
    const char *text = matrix->text + entry->value;
    if (matrix->field != MARKET_PATTERN)
        text = put_number(file, text, entry->mirrored && matrix->symmetry == MARKET_SKEW);
    if (matrix->field == MARKET_COMPLEX) {
        putc_unlocked(' ', file);
        put_number(file, text, entry->mirrored && matrix->symmetry != MARKET_SYMMETRIC);
    }
    putc_unlocked('\n', file);
}

/* What a stored entry becomes: one entry, or two where a symmetry is written out. */
static int place_entry(const struct placing *placing, const struct market_entry *entry,
                       struct placed *placed)
{
    size_t value = entry->value & PTRDIFF_MAX;
    placed[0] = (struct placed){placing->row_place[entry->row], placing->column_place[entry->col],
                                value & PTRDIFF_MAX, false};
    if (!market_has_mirror(placing->matrix, entry) ||
        (placing->one_triangle && placed[0].row > placed[0].col))
        return 1;
    placed[!placing->one_triangle] =
        (struct placed){placing->row_place[entry->col], placing->column_place[entry->row],
                        value & PTRDIFF_MAX, true};
    return placing->one_triangle ? 1 : 2;
}

/* Repeated entries keep their order, so that their sum rounds as it did. */
static int compare_placed(const void *left, const void *right)
{
    const struct placed *a = left, *b = right;
    return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE((size_t)a->value, (size_t)b->value);
}

/* Returns the entries grouped by column, and leaves in `end` where each column's stop. */
static struct placed *group_by_column(const struct placing *placing, int32_t *end)
{
    const struct market_matrix *matrix = placing->matrix;
    struct placed pair[2];
    for (size_t i = 0; i < matrix->count; i++)
        for (int k = place_entry(placing, &matrix->entries[i], pair); k-- > 0;)
            end[pair[k].col + 1]++;
    for (int32_t col = 0; col < matrix->cols; col++)
        end[col + 1] += end[col];
    struct placed *entries = new_zeros(end[matrix->cols], sizeof *entries);
    for (size_t i = 0; i < matrix->count; i++)
        for (int k = place_entry(placing, &matrix->entries[i], pair); k-- > 0;)
            entries[end[pair[k].col]++] = pair[k];
    return entries;
}

void write_matrix(FILE *file, const struct market_matrix *matrix, const struct ordering *ordering)
{
    struct placing placing = {
        matrix, invert_order(ordering->rows, matrix->rows),
        invert_order(ordering->cols, matrix->cols),
        matrix->symmetry != MARKET_GENERAL &&
            memcmp(ordering->rows, ordering->cols, (size_t)matrix->rows * sizeof(int32_t)) == 0};
    int32_t *end = new_indices(matrix->cols + 1, 0);
    struct placed *entries = group_by_column(&placing, end);
    int32_t count = end[matrix->cols];

    fprintf(file, "%%%%MatrixMarket matrix %s %s %s\n%s%% Reordered by ear-reorder.\n%d %d",
            MARKET_FORMATS[matrix->format], MARKET_FIELDS[matrix->field],
            MARKET_SYMMETRIES[placing.one_triangle ? matrix->symmetry : MARKET_GENERAL],
            matrix->text, matrix->rows, matrix->cols);
    fprintf(file, matrix->format == MARKET_COORDINATE ? " %d\n" : "\n", count);
    for (int32_t col = 0, first = 0; col < matrix->cols; first = end[col++])
        qsort(entries + first, (size_t)(end[col] - first), sizeof *entries, compare_placed);
    enum { LOOK_AHEAD = 16 };
    for (int32_t i = 0; i < count; i++) {
        __builtin_prefetch(matrix->text + entries[MIN(i + LOOK_AHEAD, count - 1)].value);
        put_entry(file, matrix, &entries[i]);
    }
    free(entries);
    free(end);
    free(placing.row_place);
    free(placing.column_place);
}

void write_order(FILE *file, const int32_t *order, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        put_index(file, order[i]);
        putc_unlocked('\n', file);
    }
}
