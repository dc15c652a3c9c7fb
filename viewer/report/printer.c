/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/printer.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "viewer/query/readable.h"
#include "viewer/report/records.h"
#include "viewer/support/text.h"

#define USUAL_WIDTH 132

void printer_add_column(struct printer *printer, const char *name, const char *title,
                        const char *evidence, bool numeric)
{
    title = title ? title : name;
    LIST_ADD(printer->record, (struct fact){.name = xstrdup(name)});
    if (printer->format == FORMAT_TEXT)
        sheet_add_column(&printer->sheet, *title ? title : NULL, evidence, numeric);
}

void printer_add_known_column(struct printer *printer, const struct trace *trace,
                              const struct result *result, enum column column)
{
    const struct column_definition *definition = &column_definitions[column];
    char *title = column_title(trace, column);
    printer_add_column(printer, definition->name, title,
                       result ? result_evidence(result, column) : definition->evidence,
                       column_is_numeric(column));
    free(title);
}

static void add_to_json(struct printer *printer, struct value value, bool ends_row)
{
    if (value.kind == VALUE_TEXT)
        value.text = xstrdup(value.text);
    printer->record.items[printer->filled].value = value;
    if (!ends_row)
        return;
    fputs(printer->rows ? ",\n  " : "[\n  ", printer->out);
    json_write_record(&printer->record, false, printer->out);
    for (size_t index = 0; index < printer->record.count; index++)
        free((char *)printer->record.items[index].value.text);
}

void printer_add(struct printer *printer, struct value value)
{
    bool ends_row = printer->filled + 1 == printer->record.count;
    if (printer->format == FORMAT_TEXT) {
        if (printer->filled == 0)
            sheet_add_row(&printer->sheet);
        sheet_add_text(&printer->sheet, value.text && !*value.text ? NULL : READABLE(value));
    } else if (printer->format == FORMAT_CSV) {
        if (printer->rows == 0 && printer->filled == 0)
            csv_write_names(&printer->record, printer->out);
        csv_write_value(value, printer->out);
        putc_unlocked(ends_row ? '\n' : ',', printer->out);
    } else {
        add_to_json(printer, value, ends_row);
    }
    printer->filled = ends_row ? 0 : printer->filled + 1;
    printer->rows += ends_row;
}

void printer_can_spare_run(struct printer *printer, const char *name, size_t count)
{
    for (size_t index = 0; index < printer->sheet.column_count; index++)
        if (text_equal(printer->record.items[index].name, name))
            printer->spare[printer->spare_count++] = (struct column_run){index, count};
}

void printer_can_spare(struct printer *printer, const char *name)
{
    printer_can_spare_run(printer, name, 1);
}

/* Text in a pipe mostly ends up on the terminal that has the errors. */
static uint64_t page_width(FILE *out)
{
    uint64_t width = 0;
    if (parse_number(getenv("COLUMNS"), &width) && width > 0)
        return width;
    struct winsize window = {0};
    struct stat status;
    int descriptor = out == stdout ? STDOUT_FILENO : fileno(out);
    bool is_piped = fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
    ioctl(is_piped ? STDERR_FILENO : descriptor, TIOCGWINSZ, &window);
    return window.ws_col ? window.ws_col : USUAL_WIDTH;
}

static void print_text(struct printer *printer)
{
    struct sheet *sheet = &printer->sheet;
    uint64_t width = page_width(printer->out);
    int whole = sheet_width(sheet);
    size_t hidden = 0;
    for (; hidden < printer->spare_count && (uint64_t)sheet_width(sheet) > width; hidden++)
        for (size_t index = 0; index < printer->spare[hidden].count; index++)
            sheet->columns[printer->spare[hidden].first + index].hidden = true;
    sheet_print(sheet, printer->out);
    if (hidden > 0)
        fprintf(printer->out, "%zu more column%s would not fit; COLUMNS=%d shows all.\n", hidden,
                plural(hidden), whole);
}

void printer_finish(struct printer *printer)
{
    if (printer->format == FORMAT_TEXT && printer->rows > 0)
        print_text(printer);
    if (printer->format == FORMAT_CSV && printer->rows == 0)
        csv_write_names(&printer->record, printer->out);
    if (printer->format == FORMAT_JSON)
        fputs(printer->rows ? "\n]\n" : "[]\n", printer->out);
    sheet_free(&printer->sheet);
    for (size_t index = 0; index < printer->record.count; index++)
        free((char *)printer->record.items[index].name);
    free(printer->record.items);
}
