/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "neighbours.h"

struct neighbours neighbours_new(const struct pattern *by_row, const struct pattern *by_column,
                                 int32_t reach)
{
    return (struct neighbours){.by_row = by_row,
                               .by_column = by_column,
                               .reach = reach,
                               .rows = new_indices(by_row->rows + 1, 0),
                               .score = new_indices(by_row->rows, 0)};
}

void neighbours_free(struct neighbours *neighbours)
{
    free(neighbours->rows);
    free(neighbours->score);
}

void neighbours_find(struct neighbours *neighbours, int32_t row, const int32_t *column_score)
{
    const struct pattern *by_column = neighbours->by_column;
    int32_t *rows = neighbours->rows, *score = neighbours->score;
    int32_t count = 0, reach = neighbours->reach;
    for (int32_t i = 0; i < neighbours->count; i++)
        score[rows[i]] = 0;
    score[row] = 1; /* as if it were listed already */
    prefetch_columns(neighbours->by_row, by_column, row);
    FOR_EACH_IN_ROW (col, neighbours->by_row, row) {
        const int32_t *first = by_column->index + by_column->start[*col];
        const int32_t *end = by_column->index + by_column->start[*col + 1];
        if (end - first > reach + 1) {
            const int32_t *own = pattern_find(by_column, *col, row);
            first = own - MIN(own - first, reach);
            end = own + MIN(end - own, reach + 1);
        }
        int32_t points = column_score ? column_score[*col] : 1;
        for (const int32_t *other = first; other < end; other++) {
            rows[count] = *other;
            count += score[*other] == 0;
            score[*other] += points;
        }
    }
    score[row] = 0;
    neighbours->count = count;
}
