/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/layout.h"

#define NARROWEST_BAR 8
#define WIDEST_BAR 60
#define NARROWEST_TEXT 14
#define NARROWEST_ESSENTIAL_TEXT 26
#define NARROWEST_STRETCHED_TEXT 72
#define BESIDE_STRETCHED_TEXT 34 /* room for a bar, a share and a number */
#define WIDEST_CUT_TEXT 64
#define WIDEST_STRIP_CELL 8
#define STRIP_EDGES 2

static int screen_width(void)
{
    return pen_for_row(0).end;
}

static int spare_width(const struct grid *grid, const struct layout *layout)
{
    int spare = screen_width() - GRID_MARGIN + SHEET_GAP - 1;
    for (size_t column = 0; column < grid->sheet.column_count; column++)
        spare -= layout->widths[column] ? layout->widths[column] + SHEET_GAP : 0;
    return spare;
}

static int least_width(const struct grid *grid, size_t index)
{
    const struct sheet_column *column = &grid->sheet.columns[index];
    if (index + 1 == grid->strip_column)
        return MIN((int)grid->strip.length + STRIP_EDGES, screen_width() * 2 / 3);
    if (index + 1 == grid->stretched_column)
        return MIN(MIN(column->width, NARROWEST_STRETCHED_TEXT),
                   MAX(screen_width() / 2, screen_width() - BESIDE_STRETCHED_TEXT));
    if (index + 1 == grid->bar_column)
        return MAX(column->width, NARROWEST_BAR);
    if (column->numeric || index + 1 == grid->picture_column)
        return column->width;
    bool essential = grid->importance[index] == IMPORTANCE_ESSENTIAL;
    return MIN(column->width,
               essential ? MIN(NARROWEST_ESSENTIAL_TEXT, screen_width() / 3 + 1) : NARROWEST_TEXT);
}

/* Shows the columns of one importance, from the left. Returns whether they all fit. */
static bool admit_columns(const struct grid *grid, struct layout *layout, enum importance level)
{
    for (size_t index = 0; index < grid->sheet.column_count; index++) {
        bool promoted = level == IMPORTANCE_HIGH && index + 1 == grid->marked_column;
        if (layout->widths[index] || (grid->importance[index] != level && !promoted))
            continue;
        int width = least_width(grid, index);
        if (level != IMPORTANCE_ESSENTIAL && width + SHEET_GAP > spare_width(grid, layout))
            return false;
        layout->widths[index] = width;
    }
    return true;
}

/* `column` is one more than an index, or 0. */
static void widen(const struct grid *grid, struct layout *layout, size_t column, int wanted)
{
    int *width = column ? &layout->widths[column - 1] : NULL;
    if (width && *width)
        *width = MAX(*width, MIN(wanted, *width + spare_width(grid, layout)));
}

struct layout lay_out(const struct grid *grid)
{
    struct layout layout = {{0}};
    enum importance level = IMPORTANCE_ESSENTIAL;
    while (admit_columns(grid, &layout, level) && level > IMPORTANCE_LOW)
        level--;

    widen(grid, &layout, grid->strip_column, (int)grid->strip.length + STRIP_EDGES);
    widen(grid, &layout, grid->stretched_column, screen_width());
    for (size_t index = 0; index < grid->sheet.column_count; index++) {
        bool last = index + 1 == grid->sheet.column_count;
        int width = grid->sheet.columns[index].width;
        widen(grid, &layout, index + 1, last ? width : MIN(width, WIDEST_CUT_TEXT));
    }
    widen(grid, &layout, grid->bar_column, WIDEST_BAR);
    widen(grid, &layout, grid->strip_column,
          (int)grid->strip.length * WIDEST_STRIP_CELL + STRIP_EDGES);
    return layout;
}

struct pen layout_pen(const struct layout *layout, int y, size_t column)
{
    struct pen pen = pen_for_row(y);
    pen_take(&pen, GRID_MARGIN);
    for (size_t before = 0; before < column; before++)
        pen_take(&pen, layout->widths[before] ? layout->widths[before] + SHEET_GAP : 0);
    return pen_take(&pen, layout->widths[column]);
}
