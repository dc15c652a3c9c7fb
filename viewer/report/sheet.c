/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/sheet.h"

#include "viewer/query/readable.h"
#include "viewer/support/text.h"

/* A longer text is printed whole, but does not widen the other rows. */
#define WIDEST_PADDING 48

void sheet_free(struct sheet *sheet)
{
    for (size_t column = 0; column < sheet->column_count; column++) {
        free(sheet->columns[column].title);
        free(sheet->columns[column].subtitle);
    }
    for (size_t index = 0; index < sheet->cells.count; index++)
        free(sheet->cells.items[index]);
    free(sheet->cells.items);
    free(sheet->rows.items);
    *sheet = (struct sheet){0};
}

static char *place_in(struct sheet_column *column, const char *text)
{
    if (!text)
        return NULL;
    int width = text_width(text);
    column->width = MAX(column->width, width);
    return xstrdup(text);
}

void sheet_add_column(struct sheet *sheet, const char *title, const char *subtitle, bool numeric)
{
    struct sheet_column *column = &sheet->columns[sheet->column_count++];
    column->title = place_in(column, title);
    column->subtitle = place_in(column, subtitle);
    column->numeric = numeric;
}

char *column_title(const struct trace *trace, enum column column)
{
    const char *name = column_definitions[column].name;
    if (column == MEASURE_LATENCY || column == MEASURE_LATENCY_SUM || column == KEY_BUCKET)
        return xasprintf("%s (%s)", name, latency_unit(trace));
    if (column == MEASURE_ACCESSES)
        name = weight_name(trace);
    if (column == MEASURE_ACCESSES_MARGIN || column == MEASURE_LATENCY_MARGIN)
        name = "+/-";
    return xstrdup(column == MEASURE_CUMULATIVE_SHARE ? "cumulative" : name);
}

void sheet_add_row(struct sheet *sheet)
{
    LIST_ADD(sheet->rows, (struct sheet_row){.first = sheet->cells.count});
}

void sheet_add_text(struct sheet *sheet, const char *text)
{
    struct sheet_row *row = &sheet->rows.items[sheet->rows.count - 1];
    LIST_ADD(sheet->cells, place_in(&sheet->columns[row->count], text));
    row->count++;
}

void sheet_add_value(struct sheet *sheet, struct value value)
{
    sheet_add_text(sheet, READABLE(value));
}

void sheet_add_facts(struct sheet *sheet, const struct trace *trace)
{
    sheet_add_column(sheet, NULL, NULL, false);
    sheet_add_column(sheet, NULL, NULL, false);
    fact_list facts = run_facts(trace);
    for (size_t index = 0; index < facts.count; index++) {
        const struct fact *fact = &facts.items[index];
        const char *value = fact->value.kind == VALUE_UNKNOWN ? "unknown" : READABLE(fact->value);
        char *text = fact->note ? xasprintf("%s (%s)", value, fact->note) : xstrdup(value);
        sheet_add_row(sheet);
        sheet_add_text(sheet, fact->name);
        sheet_add_text(sheet, text);
        free(text);
    }
    free(facts.items);
}

const char *sheet_cell(const struct sheet *sheet, size_t row, size_t column)
{
    struct sheet_row cells = sheet->rows.items[row];
    return column < cells.count ? sheet->cells.items[cells.first + column] : NULL;
}

int sheet_width(const struct sheet *sheet)
{
    int width = -SHEET_GAP;
    for (size_t index = 0; index < sheet->column_count; index++)
        if (!sheet->columns[index].hidden)
            width += SHEET_GAP + MIN(sheet->columns[index].width, WIDEST_PADDING);
    return width;
}

/* Prints nothing if every cell is blank. */
static void print_cells(const struct sheet *sheet, const char *const *cells, FILE *out)
{
    int spaces = 0;
    bool printed = false;
    for (size_t index = 0; index < sheet->column_count; index++) {
        const struct sheet_column *column = &sheet->columns[index];
        if (column->hidden)
            continue;
        const char *text = cells[index];
        int padding = MIN(column->width, WIDEST_PADDING) - (text ? text_width(text) : 0);
        padding = MAX(padding, 0);
        spaces += column->numeric ? padding : 0;
        if (text) {
            for (; spaces > 0; spaces--)
                putc_unlocked(' ', out);
            fputs_unlocked(text, out);
            printed = true;
        }
        spaces += SHEET_GAP + (column->numeric ? 0 : padding);
    }
    if (printed)
        fputc('\n', out);
}

void sheet_print(const struct sheet *sheet, FILE *out)
{
    const char *cells[SHEET_MAX_COLUMNS], *subtitles[SHEET_MAX_COLUMNS];
    for (size_t column = 0; column < sheet->column_count; column++) {
        cells[column] = sheet->columns[column].title;
        subtitles[column] = sheet->columns[column].subtitle;
    }
    print_cells(sheet, cells, out);
    print_cells(sheet, subtitles, out);

    for (size_t row = 0; row < sheet->rows.count; row++) {
        for (size_t column = 0; column < sheet->column_count; column++)
            cells[column] = sheet_cell(sheet, row, column);
        print_cells(sheet, cells, out);
    }
}
