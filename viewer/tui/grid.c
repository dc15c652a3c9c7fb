/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/grid.h"

#include <math.h>

#include "viewer/tui/terminal.h"

#define MARGIN 2 /* holds the cursor's mark */
#define WIDEST_BAR 60
#define NARROWEST_TEXT 18
#define NARROWEST_ESSENTIAL_TEXT 26
#define HEADER_ROWS 2

void grid_free(struct grid *grid)
{
    for (size_t index = 0; index < grid->lines.count; index++)
        free(grid->lines.items[index].gap);
    free(grid->lines.items);
    sheet_free(&grid->sheet);
    *grid = (struct grid){0};
}

void grid_add_column(struct grid *grid, const char *title, const char *subtitle, bool numeric,
                     enum importance importance)
{
    grid->importance[grid->sheet.column_count] = importance;
    sheet_add_column(&grid->sheet, title, subtitle, numeric);
}

/* Titles are short here: the legend below the grid gives units and evidence. */
void grid_add_result_column(struct grid *grid, const struct trace *trace, enum column column,
                            enum importance importance)
{
    const char *title = column_definitions[column].name;
    const char *subtitle = column == MEASURE_LATENCY ? latency_unit(trace) : NULL;
    if (column == MEASURE_LATENCY_SHARE) {
        title = "latency";
        subtitle = "share";
    }
    grid_add_column(grid, title, subtitle, column_is_numeric(column), importance);
}

void grid_add_bar_column(struct grid *grid, enum column measure)
{
    char *legend = xasprintf("%sload %sstore", glyph(GLYPH_LOAD), glyph(GLYPH_STORE));
    grid->bar_column = grid->sheet.column_count;
    grid_add_column(
        grid, measure == MEASURE_LATENCY_SHARE ? "latency sum" : column_definitions[measure].name,
        legend, false, IMPORTANCE_HIGH);
    free(legend);
}

void grid_add_line(struct grid *grid, struct grid_line line)
{
    LIST_ADD(grid->lines, line);
    sheet_add_row(&grid->sheet);
}

size_t grid_longest_bar(const struct grid *grid)
{
    size_t longest = 0;
    for (size_t index = 1; index < grid->lines.count; index++)
        if (grid->lines.items[index].bar > grid->lines.items[longest].bar)
            longest = index;
    return longest;
}

void grid_move(const struct grid *grid, struct grid_position *position, long lines)
{
    long last = (long)grid->lines.count - 1;
    long cursor = MIN(MAX((long)position->cursor + lines, 0), last);
    /* A gap is never first or last. */
    if (cursor >= 0 && grid->lines.items[cursor].gap)
        cursor += lines < 0 ? -1 : 1;
    position->cursor = (size_t)MAX(cursor, 0);
}

/* 0 hides a column. */
struct layout {
    int widths[SHEET_MAX_COLUMNS];
};

static bool is_bar(const struct grid *grid, size_t column)
{
    return column > 0 && column == grid->bar_column;
}

static int spare_width(const struct grid *grid, const struct layout *layout)
{
    int spare = COLS - MARGIN + SHEET_GAP;
    for (size_t column = 0; column < grid->sheet.column_count; column++)
        spare -= layout->widths[column] ? layout->widths[column] + SHEET_GAP : 0;
    return spare;
}

/* Shows the columns of one importance, from the left. Returns whether they all fit. */
static bool admit_columns(const struct grid *grid, struct layout *layout, enum importance level)
{
    bool essential = level == IMPORTANCE_ESSENTIAL;
    int narrowest = essential ? NARROWEST_ESSENTIAL_TEXT : NARROWEST_TEXT;
    for (size_t index = 0; index < grid->sheet.column_count; index++) {
        const struct sheet_column *column = &grid->sheet.columns[index];
        bool promoted = level == IMPORTANCE_HIGH && index + 1 == grid->marked_column;
        if (layout->widths[index] || (grid->importance[index] != level && !promoted))
            continue;
        int width = column->numeric ? column->width : MIN(column->width, narrowest);
        if (!essential && width + SHEET_GAP > spare_width(grid, layout))
            return false;
        layout->widths[index] = width;
    }
    return true;
}

static void widen_cut_texts(const struct grid *grid, struct layout *layout)
{
    for (size_t index = 0; index < grid->sheet.column_count; index++) {
        int wanted = grid->sheet.columns[index].width - layout->widths[index];
        int spare = spare_width(grid, layout);
        if (layout->widths[index] && wanted > 0 && spare > 0)
            layout->widths[index] += MIN(wanted, spare);
    }
}

static struct layout lay_out(const struct grid *grid)
{
    struct layout layout = {{0}};
    enum importance level = IMPORTANCE_ESSENTIAL;
    while (admit_columns(grid, &layout, level) && level > IMPORTANCE_LOW)
        level--;
    widen_cut_texts(grid, &layout);

    int spare = spare_width(grid, &layout);
    int *bar = &layout.widths[grid->bar_column];
    if (grid->bar_column && *bar && spare > 0)
        *bar = MIN(*bar + spare, WIDEST_BAR);
    return layout;
}

static void draw_cell(struct pen pen, enum style style, const char *text, bool numeric)
{
    if (numeric)
        pen_write_right(&pen, style, text);
    else
        pen_write(&pen, style, text);
}

static int cells_for(double share, int width)
{
    return share > 0 ? (int)lround(MIN(share, 1) * width) : 0;
}

static void draw_bar(struct pen pen, const struct grid_line *line, double longest)
{
    int width = pen.end - pen.x;
    int length = cells_for(line->bar / longest, width);
    int stores = cells_for(line->store_share, length);
    pen_repeat(&pen, STYLE_PLAIN, " ", width);
    pen.x -= width;
    pen_repeat(&pen, STYLE_LOAD, glyph(GLYPH_LOAD), length - stores);
    pen_repeat(&pen, STYLE_STORE, glyph(GLYPH_STORE), stores);
    if (length == 0 && line->bar > 0)
        pen_write(&pen, line->store_share > 0.5 ? STYLE_STORE : STYLE_LOAD, glyph(GLYPH_SLIVER));
}

static struct pen cell_pen(const struct layout *layout, int y, size_t column)
{
    struct pen pen = pen_for_row(y);
    pen_take(&pen, MARGIN);
    for (size_t before = 0; before < column; before++)
        pen_take(&pen, layout->widths[before] ? layout->widths[before] + SHEET_GAP : 0);
    return pen_take(&pen, layout->widths[column]);
}

/* Returns the rows that it took. */
static int draw_header(const struct grid *grid, const struct layout *layout, int y, int height)
{
    int rows = 0;
    for (size_t index = 0; index < grid->sheet.column_count && height > 2 * HEADER_ROWS; index++) {
        const struct sheet_column *column = &grid->sheet.columns[index];
        enum style style = index + 1 == grid->marked_column ? STYLE_ACCENT : STYLE_STRONG;
        draw_cell(cell_pen(layout, y, index), style, column->title, column->numeric);
        draw_cell(cell_pen(layout, y + 1, index), STYLE_FAINT, column->subtitle, column->numeric);
        rows = MAX(rows, column->subtitle ? HEADER_ROWS : column->title != NULL);
    }
    return rows;
}

static void draw_gap(const char *note, const struct layout *layout, int y)
{
    struct pen pen = pen_for_row(y);
    pen_take(&pen, MARGIN);
    pen_repeat(&pen, STYLE_FAINT, glyph(GLYPH_GAP), layout->widths[0]);
    pen_take(&pen, SHEET_GAP);
    pen_write(&pen, STYLE_FAINT, note);
}

static void draw_line(const struct grid *grid, const struct layout *layout, size_t index, int y,
                      bool at_cursor, double longest_bar)
{
    const struct grid_line *line = &grid->lines.items[index];
    if (line->gap) {
        draw_gap(line->gap, layout, y);
        return;
    }
    enum style style = at_cursor ? STYLE_CURSOR : STYLE_PLAIN;
    if (at_cursor) {
        struct pen pen = pen_for_row(y);
        pen_write(&pen, style, ">");
        pen_repeat(&pen, style, " ", COLS);
    }
    for (size_t column = 0; column < grid->sheet.column_count; column++) {
        struct pen pen = cell_pen(layout, y, column);
        if (is_bar(grid, column))
            draw_bar(pen, line, longest_bar);
        else
            draw_cell(pen, style, grid->sheet.rows.items[index].cells[column],
                      grid->sheet.columns[column].numeric);
    }
}

static void scroll_to_cursor(struct grid_position *position, bool has_cursor, size_t count,
                             size_t visible)
{
    size_t last_top = count > visible ? count - visible : 0;
    if (!has_cursor)
        position->top = position->cursor = MIN(position->cursor, last_top);
    position->top = MIN(MIN(position->top, position->cursor), last_top);
    if (position->cursor >= position->top + visible)
        position->top = position->cursor + 1 - visible;
}

void grid_draw(const struct grid *grid, struct grid_position *position, bool has_cursor, int y,
               int height)
{
    struct layout layout = lay_out(grid);
    int header_rows = draw_header(grid, &layout, y, height);
    size_t visible = (size_t)MAX(height - header_rows, 1);
    scroll_to_cursor(position, has_cursor, grid->lines.count, visible);

    double longest_bar = grid->lines.items[grid_longest_bar(grid)].bar;
    y += header_rows;
    for (size_t index = position->top; index < MIN(grid->lines.count, position->top + visible);
         index++)
        draw_line(grid, &layout, index, y++, has_cursor && index == position->cursor, longest_bar);
}
