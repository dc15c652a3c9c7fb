/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/grid.h"

#include <math.h>
#include <string.h>

#include "viewer/tui/terminal.h"

#define MOST_MEASURES_NAMED 2 /* only the last kind of evidence can have more */
#define HEAT_STEP 3           /* each level is this many times hotter than the one below */

void grid_free(struct grid *grid)
{
    for (size_t index = 0; index < grid->lines.count; index++) {
        free(grid->lines.items[index].text);
        free(grid->lines.items[index].remark);
    }
    for (size_t index = 0; index < grid->strip.labels.count; index++)
        free(grid->strip.labels.items[index]);
    free(grid->strip.labels.items);
    free(grid->strip.heat.items);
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

/* Titles are short here: the legend below the grid gives the evidence. */
void grid_add_result_column(struct grid *grid, const struct result *result, enum column column,
                            enum importance importance)
{
    grid_note_evidence(grid, result, column);
    grid_add_column(grid, measure_name(result->trace, column),
                    column == MEASURE_LATENCY ? latency_unit(result->trace) : NULL,
                    column_is_numeric(column), importance);
}

void grid_note_evidence(struct grid *grid, const struct result *result, enum column measure)
{
    grid->evidence[measure] = result_evidence(result, measure);
}

void grid_weigh_by(struct grid *grid, const struct result *result)
{
    grid->weighed = result;
    grid_note_evidence(grid, result, result->ranking);
}

char *grid_describe_evidence(const struct grid *grid, const struct trace *trace)
{
    static const char *const kinds[] = {"Measured", "Exact", "Estimated", "Modelled"};
    char *text = xstrdup("");
    for (size_t kind = 0; kind < ARRAY_SIZE(kinds); kind++) {
        char *names = NULL;
        size_t count = 0;
        for (enum column measure = FIRST_MEASURE; measure < COLUMN_COUNT; measure++) {
            if (!grid->evidence[measure] || strcasecmp(grid->evidence[measure], kinds[kind]) != 0)
                continue;
            names = reconcat(names, count ? names : "", count ? ", " : "",
                             measure_name(trace, measure), NULL);
            if (measure == MEASURE_LATENCY)
                names = reconcat(names, names, " (", latency_unit(trace), ")", NULL);
            count++;
        }
        if (count > 0)
            text = reconcat(text, text, *text ? " " : "", kinds[kind], ": ",
                            count > MOST_MEASURES_NAMED ? "the rest" : names, ".", NULL);
        free(names);
    }
    return text;
}

void grid_add_bar_column(struct grid *grid, const char *title, bool shows_stores)
{
    char *legend = xasprintf("%sload %sstore", glyph(GLYPH_LOAD), glyph(GLYPH_STORE));
    grid_add_column(grid, title, shows_stores ? legend : NULL, false, IMPORTANCE_HIGH);
    grid->bar_column = grid->sheet.column_count;
    free(legend);
}

void grid_add_strip_column(struct grid *grid, size_t length)
{
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);
    grid->strip_column = grid->sheet.column_count;
    grid->strip.length = length;
    while (grid->strip.labels.count < length)
        LIST_ADD(grid->strip.labels, NULL);
}

void grid_add_line(struct grid *grid, struct grid_line line)
{
    LIST_ADD(grid->lines, line);
    sheet_add_row(&grid->sheet);
    if (line.bar > grid->full_bar)
        grid->full_bar = line.bar;
    for (size_t cell = 0; cell < grid->strip.length; cell++)
        LIST_ADD(grid->strip.heat, NAN);
}

void grid_add_note(struct grid *grid, enum line_kind kind, char *text)
{
    grid_add_line(grid, (struct grid_line){.kind = kind, .text = text});
}

void grid_add_paragraph(struct grid *grid, enum line_kind kind, char *text)
{
    for (const char *rest = text; *rest;) {
        size_t length = wrapped_length(rest);
        grid_add_note(grid, kind, xstrndup(rest, length));
        rest += length + (rest[length] == ' ');
    }
    free(text);
}

void grid_add_own_cell(struct grid *grid, char *text)
{
    sheet_add_text(&grid->sheet, text);
    free(text);
}

void grid_set_heat(struct grid *grid, size_t line, size_t cell, double heat)
{
    struct strip *strip = &grid->strip;
    strip->heat.items[line * strip->length + cell] = heat;
    strip->hottest = fmax(strip->hottest, heat);
}

double strip_threshold(const struct strip *strip, int level)
{
    return strip->hottest / pow(HEAT_STEP, HEAT_LEVELS - level);
}

int strip_level(const struct strip *strip, double heat)
{
    int level = 0;
    while (level + 1 < HEAT_LEVELS && heat > strip_threshold(strip, level + 1))
        level++;
    return level;
}

size_t grid_longest_bar(const struct grid *grid)
{
    size_t longest = 0;
    for (size_t index = 1; index < grid->lines.count; index++)
        if (grid->lines.items[index].bar > grid->lines.items[longest].bar)
            longest = index;
    return longest;
}

static bool takes_cursor(const struct grid *grid, size_t line)
{
    return line < grid->lines.count && grid->lines.items[line].kind <= LINE_TEXT;
}

const struct grid_line *grid_cursor_line(const struct grid *grid,
                                         const struct grid_position *position)
{
    return takes_cursor(grid, position->cursor) ? &grid->lines.items[position->cursor] : NULL;
}

/* Gives a number past the end if there is no such line. */
static size_t next_for_cursor(const struct grid *grid, size_t line, bool upwards)
{
    while (line < grid->lines.count && !takes_cursor(grid, line))
        line = upwards ? line - 1 : line + 1;
    return line;
}

void grid_move(const struct grid *grid, struct grid_position *position, long lines)
{
    long last = (long)grid->lines.count - 1;
    size_t aim = (size_t)MAX(MIN((long)position->cursor + lines, last), 0);
    size_t line = next_for_cursor(grid, aim, lines < 0);
    if (line >= grid->lines.count)
        line = next_for_cursor(grid, aim, lines >= 0);
    position->cursor = line < grid->lines.count ? line : 0;
    position->cell = MIN(position->cell, MAX(grid->strip.length, 1) - 1);
    /* Notes beyond the first and the last row come into view when the cursor can go no further. */
    if (lines < 0 && position->cursor > aim)
        position->top = 0;
    else if (lines > 0 && position->cursor < aim)
        position->top = aim;
}

void grid_jump(const struct grid *grid, struct grid_position *position, size_t line, int height)
{
    position->cursor = line;
    position->top = line - MIN(line, (size_t)height / 2);
    position->placed = true;
    grid_move(grid, position, 0);
}

bool grid_line_matches(const struct grid *grid, size_t line, const char *text)
{
    const char *own_text = grid->lines.items[line].text;
    bool found = own_text && strcasestr(own_text, text);
    for (size_t column = 0; column < grid->sheet.column_count && !found; column++) {
        const char *cell = sheet_cell(&grid->sheet, line, column);
        found = cell && strcasestr(cell, text);
    }
    return found && takes_cursor(grid, line);
}
