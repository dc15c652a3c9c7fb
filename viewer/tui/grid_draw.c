/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/grid_draw.h"

#include <math.h>

#include "viewer/support/text.h"
#include "viewer/tui/layout.h"

#define HEIGHT_FOR_TITLES 5
#define CELL_WIDTH_FOR_GAP 4

struct drawing {
    const struct grid *grid;
    struct layout layout;
    /* Of the strip: */
    int cell_width;
    size_t first_cell, end_cell;
};

static struct drawing start_drawing(const struct grid *grid, struct grid_position *position)
{
    struct drawing drawing = {.grid = grid, .layout = lay_out(grid)};
    size_t length = grid->strip.length;
    if (!grid->strip_column || length == 0)
        return drawing;
    struct pen pen = layout_pen(&drawing.layout, 0, grid->strip_column - 1);
    size_t room = (size_t)MAX(pen.end - pen.x - 2, 1);
    size_t visible = MIN(room, length);
    drawing.cell_width = (int)(room / visible);
    position->left = MIN(MIN(position->left, position->cell), length - visible);
    if (position->cell >= position->left + visible)
        position->left = position->cell + 1 - visible;
    drawing.first_cell = position->left;
    drawing.end_cell = position->left + visible;
    return drawing;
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

static void draw_bar(struct pen pen, const struct grid_line *line, double full_bar)
{
    int length = cells_for(line->bar / full_bar, pen.end - pen.x);
    int stores = cells_for(line->store_share, length);
    pen_fill(pen, STYLE_PLAIN, " ");
    pen_repeat(&pen, STYLE_LOAD, glyph(GLYPH_LOAD), length - stores);
    pen_repeat(&pen, STYLE_STORE, glyph(GLYPH_STORE), stores);
    if (length == 0 && line->bar > 0)
        pen_write(&pen, line->store_share > 0.5 ? STYLE_STORE : STYLE_LOAD, glyph(GLYPH_SLIVER));
}

static void draw_strip(const struct drawing *drawing, struct pen pen, size_t line,
                       const struct grid_position *cursor)
{
    const struct strip *strip = &drawing->grid->strip;
    pen_write(&pen, STYLE_FAINT, drawing->first_cell > 0 ? "<" : glyph(GLYPH_EDGE));
    for (size_t cell = drawing->first_cell; cell < drawing->end_cell; cell++) {
        double heat = strip->heat.items[line * strip->length + cell];
        struct pen part = pen_take(&pen, drawing->cell_width);
        part.end -= drawing->cell_width >= CELL_WIDTH_FOR_GAP;
        if (!isnan(heat))
            pen_heat(part, strip_level(strip, heat));
        if (cursor && cursor->cell == cell) {
            pen_take(&part, (drawing->cell_width - 1) / 2);
            pen_write(&part, STYLE_CURSOR, "X");
        }
    }
    pen_write(&pen, STYLE_FAINT, drawing->end_cell < strip->length ? ">" : glyph(GLYPH_EDGE));
}

/* Labels that would touch the one before are left out. */
static void draw_axis(const struct drawing *drawing, struct pen pen)
{
    int start = pen.x + 1;
    for (size_t cell = drawing->first_cell; cell < drawing->end_cell; cell++) {
        const char *label = drawing->grid->strip.labels.items[cell];
        int x = start + (int)(cell - drawing->first_cell) * drawing->cell_width;
        if (label && x > pen.x && x + text_width(label) <= pen.end) {
            pen.x = x;
            pen_write(&pen, STYLE_STRONG, label);
        }
    }
}

static enum style title_style(const struct grid *grid, size_t column)
{
    return column + 1 == grid->marked_column ? STYLE_ACCENT : STYLE_STRONG;
}

static int title_rows(const struct grid *grid)
{
    int rows = grid->strip_column > 0;
    for (size_t index = 0; index < grid->sheet.column_count; index++) {
        const struct sheet_column *column = &grid->sheet.columns[index];
        rows = MAX(rows, column->subtitle ? 2 : column->title != NULL);
    }
    return grid->titles_in_headings ? 0 : rows;
}

static void draw_titles(const struct drawing *drawing, int row, int y)
{
    const struct grid *grid = drawing->grid;
    for (size_t index = 0; index < grid->sheet.column_count; index++) {
        const struct sheet_column *column = &grid->sheet.columns[index];
        struct pen pen = layout_pen(&drawing->layout, y, index);
        if (row > 0)
            draw_cell(pen, STYLE_FAINT, column->subtitle, column->numeric);
        else if (index + 1 == grid->strip_column)
            draw_axis(drawing, pen);
        else
            draw_cell(pen, title_style(grid, index), column->title, column->numeric);
    }
}

/* Writes over a rule, with a space on either side. */
static void draw_on_rule(struct pen pen, enum style style, const char *text, bool numeric)
{
    if (!text || pen.x == pen.end)
        return;
    char *spaced = concat(" ", text, " ", NULL);
    draw_cell((struct pen){pen.y, pen.x - 1, MIN(pen.end + 1, pen_for_row(0).end)}, style, spaced,
              numeric);
    free(spaced);
}

static void draw_heading(const struct drawing *drawing, const struct grid_line *line, int y)
{
    const struct grid *grid = drawing->grid;
    struct pen pen = pen_for_row(y);
    pen_fill(pen, STYLE_FAINT, glyph(GLYPH_RULE));
    if (line->titled) {
        struct pen titles = layout_pen(&drawing->layout, y, grid->bar_column - 1);
        pen_fill((struct pen){titles.y, titles.x - 1, pen.end}, STYLE_PLAIN, " ");
        draw_titles(drawing, 0, y);
    }
    pen_take(&pen, GRID_MARGIN);
    pen.end--;
    draw_on_rule(pen, STYLE_PLAIN, line->remark, true);
    draw_on_rule(pen, STYLE_ACCENT, line->text, false);
}

static void draw_text(const struct grid_line *line, enum style style, int y)
{
    struct pen pen = pen_for_row(y);
    pen_take(&pen, GRID_MARGIN);
    pen.end--;
    if (line->kind == LINE_GAP) {
        pen_repeat(&pen, style, glyph(GLYPH_GAP), 3);
        pen_take(&pen, 1);
    }
    if (line->remark && text_width(line->remark) < pen.end / 2) {
        pen_write_right(&pen, style, line->remark);
        pen.end -= SHEET_GAP;
    }
    pen_write(&pen, style, line->text);
}

static void draw_cells(const struct drawing *drawing, size_t index, enum style style, int y,
                       const struct grid_position *cursor)
{
    const struct grid *grid = drawing->grid;
    for (size_t column = 0; column < grid->sheet.column_count; column++) {
        struct pen pen = layout_pen(&drawing->layout, y, column);
        if (column + 1 == grid->bar_column) {
            draw_bar(pen, &grid->lines.items[index], grid->full_bar);
        } else if (column + 1 == grid->strip_column) {
            pen_fill(pen, STYLE_PLAIN, " ");
            draw_strip(drawing, pen, index, cursor);
        } else if (column + 1 == grid->picture_column) {
            pen_write(&pen, grid->lines.items[index].store_share > 0 ? STYLE_STORE : STYLE_LOAD,
                      sheet_cell(&grid->sheet, index, column));
        } else {
            draw_cell(pen, style, sheet_cell(&grid->sheet, index, column),
                      grid->sheet.columns[column].numeric);
        }
    }
}

/* `cursor` is NULL unless it is on this line. */
static void draw_line(const struct drawing *drawing, size_t index, int y,
                      const struct grid_position *cursor)
{
    const struct grid_line *line = &drawing->grid->lines.items[index];
    enum style style = line->faint || line->kind > LINE_TEXT ? STYLE_FAINT : STYLE_PLAIN;
    if (line->kind == LINE_WARNING)
        style = STYLE_ALERT;
    else if (line->kind == LINE_STATEMENT)
        style = STYLE_PLAIN;
    if (cursor && line->kind <= LINE_TEXT) {
        style = STYLE_CURSOR;
        struct pen pen = pen_for_row(y);
        pen_write(&pen, style, ">");
        pen_fill(pen, style, " ");
    }
    if (line->kind == LINE_ROW)
        draw_cells(drawing, index, style, y, cursor);
    else if (line->kind == LINE_HEADING)
        draw_heading(drawing, line, y);
    else
        draw_text(line, style, y);
}

static void scroll_to_cursor(struct grid_position *position, bool has_cursor, size_t count,
                             size_t visible)
{
    size_t last_top = count > visible ? count - visible : 0;
    if (!has_cursor)
        position->top = position->cursor = MIN(position->cursor, last_top);
    /* A line beyond the cursor stays in view: it may be a heading or a note. */
    size_t margin = has_cursor && visible > 2;
    position->top = MIN(position->top, position->cursor - MIN(position->cursor, margin));
    if (position->cursor + margin >= position->top + visible)
        position->top = position->cursor + margin + 1 - visible;
    position->top = MIN(position->top, last_top);
}

size_t grid_draw(const struct grid *grid, struct grid_position *position, bool has_cursor, int y,
                 int height)
{
    struct drawing drawing = start_drawing(grid, position);
    int titles = height >= HEIGHT_FOR_TITLES ? title_rows(grid) : 0;
    for (int row = 0; row < titles; row++)
        draw_titles(&drawing, row, y++);
    size_t visible = (size_t)MAX(height - titles, 1);
    scroll_to_cursor(position, has_cursor, grid->lines.count, visible);
    for (size_t index = position->top; index < MIN(grid->lines.count, position->top + visible);
         index++)
        draw_line(&drawing, index, y++, has_cursor && index == position->cursor ? position : NULL);
    return grid->lines.count - MIN(grid->lines.count, position->top + visible);
}

void grid_print(const struct grid *grid, FILE *out)
{
    struct drawing drawing = start_drawing(grid, &(struct grid_position){0});
    for (int row = 0; row < title_rows(grid); row++) {
        draw_titles(&drawing, row, 0);
        capture_print_row(out);
    }
    for (size_t index = 0; index < grid->lines.count; index++) {
        draw_line(&drawing, index, 0, NULL);
        capture_print_row(out);
    }
}
