/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/printer.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "viewer/query/readable.h"
#include "viewer/report/records.h"
#include "viewer/support/text.h"

#define USUAL_WIDTH 132
#define MOST_PENDING (1u << 16)

static void write_pending(struct printer *printer)
{
    if (printer->pending.count > 0)
        fwrite(printer->pending.items, 1, printer->pending.count, printer->out);
    printer->pending.count = 0;
}

/* Where the next `size` bytes go. */
static char *make_room(struct printer *printer, size_t size)
{
    if (printer->pending.count + size > printer->pending.capacity) {
        write_pending(printer);
        printer->pending.capacity = MAX(size, MOST_PENDING);
        printer->pending.items = xrealloc(printer->pending.items, printer->pending.capacity);
    }
    return printer->pending.items + printer->pending.count;
}

static void add_to_csv(struct printer *printer, struct value value, bool ends_row)
{
    char *end = csv_value(make_room(printer, record_room(value)), value);
    *end++ = ends_row ? '\n' : ',';
    printer->pending.count = (size_t)(end - printer->pending.items);
}

static void add_csv_header(struct printer *printer)
{
    for (size_t index = 0; index < printer->columns.count; index++)
        add_to_csv(printer, text_value(printer->columns.items[index].name),
                   index + 1 == printer->columns.count);
}

static struct printed_column printed_column(const struct printer *printer, const char *name)
{
    char *lead = xmalloc(record_room(text_value(name)));
    const char *before = printer->is_record ? ",\n  " : ", ";
    if (printer->columns.count == 0)
        before = printer->is_record ? "{\n  " : "\n  {";
    char *end = stpcpy(json_value(stpcpy(lead, before), text_value(name)), ": ");
    return (struct printed_column){xstrdup(name), lead, (size_t)(end - lead)};
}

void printer_add_column(struct printer *printer, const char *name, const char *title,
                        const char *evidence, bool numeric)
{
    title = title ? title : name;
    struct printed_column column = printed_column(printer, name);
    LIST_ADD(printer->columns, column);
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
    const struct printed_column *column = &printer->columns.items[printer->filled];
    char *end = make_room(printer, column->lead_length + record_room(value));
    if (printer->filled == 0 && !printer->is_record)
        *end++ = printer->rows ? ',' : '[';
    end = json_value(mempcpy(end, column->lead, column->lead_length), value);
    if (ends_row)
        end = stpcpy(end, printer->is_record ? "\n}\n" : "}");
    printer->pending.count = (size_t)(end - printer->pending.items);
}

void printer_add(struct printer *printer, struct value value)
{
    bool ends_row = printer->filled + 1 == printer->columns.count;
    if (printer->format == FORMAT_TEXT) {
        if (printer->filled == 0)
            sheet_add_row(&printer->sheet);
        sheet_add_text(&printer->sheet,
                       value.kind == VALUE_TEXT && !*value.text ? NULL : READABLE(value));
    } else if (printer->format == FORMAT_CSV) {
        if (printer->rows == 0 && printer->filled == 0)
            add_csv_header(printer);
        add_to_csv(printer, value, ends_row);
    } else {
        add_to_json(printer, value, ends_row);
    }
    printer->filled = ends_row ? 0 : printer->filled + 1;
    printer->rows += ends_row;
}

void printer_can_spare_run(struct printer *printer, const char *name, size_t count)
{
    for (size_t index = 0; index < printer->sheet.column_count; index++)
        if (text_equal(printer->columns.items[index].name, name))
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
        add_csv_header(printer);
    write_pending(printer);
    if (printer->format == FORMAT_JSON && !printer->is_record)
        fputs(printer->rows ? "\n]\n" : "[]\n", printer->out);
    sheet_free(&printer->sheet);
    for (size_t index = 0; index < printer->columns.count; index++) {
        free(printer->columns.items[index].name);
        free(printer->columns.items[index].lead);
    }
    free(printer->columns.items);
    free(printer->pending.items);
}
