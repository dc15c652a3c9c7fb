/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/details.h"

#include <string.h>

#include "viewer/query/readable.h"
#include "viewer/tui/terminal.h"

#define INDENT 2
#define USUAL_ROWS 2 /* a pane that keeps its height keeps the grid still */

void details_free(struct details *details)
{
    for (size_t index = 0; index < details->paragraphs.count; index++)
        free(details->paragraphs.items[index]);
    free(details->paragraphs.items);
    free(details->title);
}

void details_add(struct details *details, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LIST_ADD(details->paragraphs, xvasprintf(format, arguments));
    va_end(arguments);
}

static void append_known(char **text, const char *before, struct value value)
{
    if (value.kind != VALUE_UNKNOWN)
        *text = reconcat(*text, *text ? *text : "", *text ? before : "", READABLE(value), NULL);
}

static char *describe_object(const struct place *place)
{
    char *text = xstrdup(place->object->name);
    if (place->object->memory != EAR_MEMORY_UNKNOWN)
        append_known(&text, ": ",
                     place->object->memory == EAR_MEMORY_GLOBAL ? text_value("global")
                                                                : place_value(place, KEY_MEMORY));
    append_known(&text, ", ", place_value(place, DETAIL_SIZE));
    append_known(&text, ", from ", place_value(place, DETAIL_ORIGIN));
    return text;
}

static char *describe_totals(const struct result *result, const struct row *row)
{
    static const enum column measures[] = {MEASURE_SAMPLES, MEASURE_ACCESSES, MEASURE_STORES,
                                           MEASURE_LATENCY, MEASURE_TRAFFIC,  MEASURE_LINE_USE};
    char *text = xstrdup("");
    for (size_t index = 0; index < ARRAY_SIZE(measures); index++) {
        struct value value = result_value(result, row, measures[index]);
        if (value.kind != VALUE_UNKNOWN && (measures[index] != MEASURE_SAMPLES || !result->counted))
            text =
                reconcat(text, text, *text ? "  " : "",
                         measure_name(result->trace, measures[index]), " ", READABLE(value), NULL);
    }
    return text;
}

static char *describe_access(const char *opening, const struct place *place)
{
    char *text = concat(opening, place->site->id == 0 ? " unknown" : "", NULL);
    append_known(&text, " ", place_value(place, DETAIL_EXPRESSION));
    append_known(&text, " at ", place_value(place, KEY_LINE));
    append_known(&text, " in ", place_value(place, KEY_FUNCTION));
    append_known(&text, ", ", place_value(place, KEY_INSTRUCTION));
    return text;
}

void describe_place(const struct place *place, struct details *details)
{
    details->title = describe_object(place);
    LIST_ADD(details->paragraphs, describe_access("access", place));
}

void describe_line(const struct grid_line *line, struct details *details)
{
    const struct place *place = line->place;
    if (place && !line->row) {
        details_add(details, "address %s", READABLE(place_value(place, KEY_ADDRESS)));
        describe_place(place, details);
    } else if (place) {
        if (!details->title && query_has_key(&line->result->query, KEY_OBJECT))
            details->title = describe_object(place);
        LIST_ADD(details->paragraphs, describe_totals(line->result, line->row));
        LIST_ADD(details->paragraphs, describe_access("costliest access", place));
    }
}

/* Draws the rows above `end`. Returns the row after the last, drawn or not. */
static int draw_paragraphs(const struct details *details, int y, int end)
{
    for (size_t index = 0; index < details->paragraphs.count; index++) {
        for (const char *text = details->paragraphs.items[index]; *text; y++) {
            size_t length = details->wrapped ? wrapped_length(text) : strlen(text);
            struct pen pen = pen_for_row(y);
            pen_take(&pen, INDENT);
            if (y < end)
                pen_print(&pen, STYLE_PLAIN, "%.*s", (int)(y + 1 < end ? length : strlen(text)),
                          text);
            text += length + (text[length] == ' ');
        }
    }
    return y;
}

int details_height(const struct details *details)
{
    int rows = draw_paragraphs(details, 0, 0);
    return rows > 0 ? 1 + MAX(rows, USUAL_ROWS) : 0;
}

void details_draw(const struct details *details, int y, int height)
{
    struct pen pen = pen_for_row(y);
    pen_fill(pen, STYLE_FAINT, glyph(GLYPH_RULE));
    pen_take(&pen, 1);
    if (details->title)
        pen_print(&pen, STYLE_STRONG, " %s ", details->title);
    draw_paragraphs(details, y + 1, y + height);
}
