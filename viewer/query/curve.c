/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/curve.h"

#include "viewer/query/grouper.h"

struct drawing {
    struct row_finder finder;
    struct curves curves;
};

bool curves_known(const struct query *query, const struct trace *trace,
                  const struct selection *selection)
{
    column_set needed = query_sources(query) | COLUMN(SIZE) | COLUMN(ACCESSES);
    return table_answers(trace, EAR_TABLE_TOTALS, selection, query_sources(query)) &&
           table_answers(trace, EAR_TABLE_REUSE, selection, needed);
}

static void take_reuse(void *context, const struct batch *batch)
{
    struct drawing *drawing = context;
    row_finder_sort(&drawing->finder, batch);
    for (size_t index = 0; index < batch->count; index++) {
        size_t row = row_finder_row(&drawing->finder, index);
        if (row >= drawing->curves.list.count)
            continue;
        uint64_t hits_from = decoder_values(batch->decoder, EAR_COLUMN_SIZE)[batch->rows[index]];
        uint64_t accesses = decoder_values(batch->decoder, EAR_COLUMN_ACCESSES)[batch->rows[index]];
        struct curve *curve = &drawing->curves.list.items[row];
        size_t point = 0;
        for (; point < CURVE_POINTS && (hits_from == 0 || CURVE_SIZE(point) < hits_from); point++)
            /* The distances are estimates, and can add up to more than the counted accesses. */
            curve->misses[point] = MIN(curve->misses[point] + (double)accesses, curve->accesses);
        if (hits_from > 0)
            drawing->curves.points = MAX(drawing->curves.points, MIN(point + 1, CURVE_POINTS));
    }
}

struct curves curves_find(const struct query *query, struct trace *trace,
                          const struct selection *selection)
{
    struct drawing drawing = {.curves.points = 1};
    if (!curves_known(query, trace, selection))
        return drawing.curves;
    struct result result = query_run(query, trace, selection);
    result_sort(&result, result_natural_order(&result), false);
    for (size_t index = 0; index < result.rows.count; index++) {
        const struct row *row = &result.rows.items[index];
        LIST_ADD(drawing.curves.list,
                 (struct curve){.place = row->place, .accesses = row->totals.accesses});
    }
    row_finder_init(&drawing.finder, &result);
    scan_table(trace, EAR_TABLE_REUSE, selection, take_reuse, &drawing);
    row_finder_free(&drawing.finder);
    result_free(&result);
    return drawing.curves;
}
