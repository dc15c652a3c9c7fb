/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/rows.h"

#include "viewer/query/readable.h"

void add_rest_note(struct grid *grid, size_t count)
{
    if (count > MOST_ROWS)
        grid_add_note(grid, LINE_GAP,
                      xasprintf("%s more rows; a filter shows them",
                                READABLE_INTEGER(VALUE_COUNT, count - MOST_ROWS)));
}

void add_row_line(struct grid *grid, const struct result *result, const struct row *row)
{
    double stores = value_number(result_value(result, row, MEASURE_STORES));
    double accesses = value_number(result_value(result, row, MEASURE_ACCESSES));
    grid_add_line(grid,
                  (struct grid_line){.bar = value_number(result_value(result, row, MEASURE_SHARE)),
                                     .store_share = accesses > 0 ? stores / accesses : 0,
                                     .place = &row->place,
                                     .result = result,
                                     .row = row});
}

static void add_measure_cell(struct grid *grid, enum column measure)
{
    const struct grid_line *line = &grid->lines.items[grid->lines.count - 1];
    sheet_add_value(&grid->sheet, result_value(line->result, line->row, measure));
}

void add_weight_columns(struct grid *grid, const struct result *result)
{
    grid_add_bar_column(grid, measure_name(result->trace, result->ranking),
                        result_total(result, MEASURE_STORES).kind != VALUE_UNKNOWN);
    grid_add_column(grid, "share", NULL, true, IMPORTANCE_HIGH);
    grid_weigh_by(grid, result);
}

void add_weight_cells(struct grid *grid)
{
    sheet_add_text(&grid->sheet, NULL);
    add_measure_cell(grid, MEASURE_SHARE);
}

void add_measure_columns(struct grid *grid, const struct result *result, size_t chief,
                         enum importance importance)
{
    grid->measures = measures_of(result);
    for (size_t index = 0; index < grid->measures.count; index++)
        grid_add_result_column(grid, result, grid->measures.items[index],
                               index < chief ? importance : IMPORTANCE_LOW);
}

void add_measure_cells(struct grid *grid)
{
    for (size_t index = 0; index < grid->measures.count; index++)
        add_measure_cell(grid, grid->measures.items[index]);
}
