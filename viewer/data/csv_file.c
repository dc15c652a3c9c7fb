/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/data/csv_file.h"

#include <csv.h>
#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "viewer/data/number.h"
#include "viewer/support/text.h"

#define MOST_MIB 256
#define MOST_ROWS_ABOVE_HEADER 100
#define SEPARATORS ",;\t|"

struct parsing {
    struct dataset *data;
    cell_list cells;
    size_t line, first_line; /* of the record being read; 0 between records */
};

/* Excel's "Unicode text". */
static bool convert_from_utf16(char **text, size_t *size)
{
    size_t room = *size * 2;
    char *converted = xmalloc(room + 1), *in = *text, *out = converted;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool is_done = iconv(converter, &in, size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    free(*text);
    *out = '\0';
    *text = converted;
    *size = (size_t)(out - converted);
    return is_done;
}

static char *read_text(const char *path, char **text)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return xasprintf("%s: %s", path, strerror(errno));
    size_t limit = (size_t)MOST_MIB << 20, size = 0;
    for (size_t room = 1 << 16; size <= limit && !feof(file) && !ferror(file);
         room = MIN(2 * room, limit + 1)) {
        *text = xrealloc(*text, room + 1);
        size += fread(*text + size, 1, room - size, file);
    }
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error || !*text)
        return xasprintf("%s: %s", path, strerror(error));
    if (size > limit)
        return xasprintf("%s is larger than the limit of %d MiB", path, MOST_MIB);
    (*text)[size] = '\0';
    bool is_utf16 = strncmp(*text, "\xff\xfe", 2) == 0 || strncmp(*text, "\xfe\xff", 2) == 0;
    if ((is_utf16 && !convert_from_utf16(text, &size)) || strlen(*text) != size)
        return xasprintf("%s is not text; save it as CSV", path);
    return NULL;
}

static void take_cell(void *bytes, size_t size, void *context)
{
    struct parsing *parsing = context;
    const char *text = bytes;
    for (; size > 0 && strchr(" \t", *text); size--)
        text++;
    while (size > 0 && strchr(" \t\x1a", text[size - 1]))
        size--;
    LIST_ADD(parsing->cells, size ? dataset_keep(parsing->data, text, size) : "");
}

static size_t filled_cells(const char *const *cells, size_t count)
{
    size_t filled = 0;
    for (size_t index = 0; index < count; index++)
        filled += *cells[index] != '\0';
    return filled;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    struct parsing *parsing = context;
    if (filled_cells(parsing->cells.items, parsing->cells.count) > 0)
        dataset_add_record(parsing->data, parsing->first_line, &parsing->cells);
    parsing->cells.count = parsing->first_line = 0;
}

/* Returns the line of a row whose quote is never closed, or 0. */
static size_t parse(struct dataset *data, const char *text, char separator, size_t most_rows)
{
    struct csv_parser parser;
    struct parsing parsing = {.data = data};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    while (*text && data->records.count < most_rows) {
        size_t length = strcspn(text, "\r\n");
        parsing.line++;
        if (!parsing.first_line)
            parsing.first_line = parsing.line;
        csv_parse(&parser, text, length, take_cell, end_row, &parsing);
        csv_parse(&parser, "\n", 1, take_cell, end_row, &parsing);
        text += length +
                strspn(text + length, "\r") * (text[length] == '\r' && text[length + 1] == '\n');
        text += *text != '\0';
    }
    csv_free(&parser);
    free(parsing.cells.items);
    return parsing.first_line;
}

bool is_heading(const char *cell, const void *name)
{
    return is_same_name(cell, name);
}

static const char *heading_of(const char *cell)
{
    return cell + strspn(cell, "# ");
}

struct layout {
    char separator;
    size_t header, rank;
};

/* With no wanted heading the widest row wins, so that a message can list what there is. */
static struct layout find_layout(const char *text, heading_test *test, const void *wanted)
{
    struct layout best = {',', 0, 0};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        struct dataset start = {0};
        parse(&start, text, *separator, MOST_ROWS_ABOVE_HEADER);
        for (size_t row = 0; row < start.records.count; row++) {
            const struct record *record = &start.records.items[row];
            bool is_wanted = false;
            for (size_t index = 0; index < record->cell_count; index++)
                is_wanted |= test(heading_of(record->cells[index]), wanted);
            size_t width = filled_cells(record->cells, record->cell_count);
            bool may_head = is_wanted && (width > 1 || *separator == ',');
            size_t rank = may_head && width > 1 ? SIZE_MAX / 2 + width : 2 * width + may_head;
            if (rank > best.rank)
                best = (struct layout){*separator, row, rank};
        }
        dataset_free(&start);
    }
    return best;
}

/* A comment, a note under the table, or the header again where files were joined. */
static bool is_aside(const struct dataset *data, const struct record *record)
{
    const char *first = record->cells[0];
    if (first[0] == '#' && (first[1] == ' ' || record->cell_count < data->names.count))
        return true;
    if (data->names.count == 1)
        return false;
    if (record->cell_count == 1)
        return *first < '0' || *first > '9';
    size_t last = MIN(record->cell_count, data->names.count) - 1, same = 0;
    for (size_t index = 1; index <= last; index++)
        same += text_equal(record->cells[index], data->names.items[index]);
    return same == last;
}

static char *check_record(const struct dataset *data, const struct record *record)
{
    size_t width = record->cell_count;
    while (width > data->names.count && !*record->cells[width - 1])
        width--;
    if (width != data->names.count)
        return xasprintf("%s: line %zu has %zu fields, but the header has %zu", data->path,
                         record->line, width, data->names.count);
    if (is_same_name(record->cells[0], "total") || is_same_name(record->cells[0], "sum"))
        return xasprintf("%s: line %zu is a row of totals; remove it", data->path, record->line);
    return NULL;
}

static char *take_header(struct dataset *data, size_t header)
{
    const struct record *headings = &data->records.items[header];
    for (size_t index = 0; index < headings->cell_count; index++)
        LIST_ADD(data->names, xstrdup(heading_of(headings->cells[index])));
    while (data->names.count > 1 && !*data->names.items[data->names.count - 1])
        free(data->names.items[--data->names.count]);

    char *error = NULL;
    size_t kept = 0;
    for (size_t index = 0; index < data->records.count; index++) {
        struct record *record = &data->records.items[index];
        if (index <= header || is_aside(data, record))
            continue;
        error = error ? error : check_record(data, record);
        data->records.items[kept++] = *record;
    }
    data->records.count = kept;
    return error;
}

/* Commas between fields speak for decimal points, unless numbers were quoted to keep their own. */
static char find_decimal_mark(const struct dataset *data, char separator)
{
    bool has_comma = false;
    for (size_t record = 0; record < data->records.count; record++)
        for (size_t column = 0; column < data->names.count; column++) {
            const char *cell = dataset_cell(data, record, column);
            if (decimal_mark_of(cell))
                return decimal_mark_of(cell);
            has_comma |= strchr(cell, ',') && number_from(cell, ',') > 0;
        }
    return (char)(separator == ';' || has_comma ? 0 : '.');
}

char *csv_file_read(struct dataset *data, const char *path, heading_test *test, const void *wanted)
{
    *data = (struct dataset){.path = path, .record_noun = "line"};
    char *bytes = NULL;
    char *error = read_text(path, &bytes);
    if (error || !bytes) {
        free(bytes);
        return error;
    }
    const char *text = bytes + (strncmp(bytes, "\ufeff", 3) == 0 ? 3 : 0);
    struct layout layout = find_layout(text, test, wanted);
    size_t open_line = parse(data, text, layout.separator, SIZE_MAX);
    free(bytes);
    if (open_line)
        return xasprintf("%s: line %zu has a quote that is never closed", path, open_line);
    if (data->records.count == 0)
        return xasprintf("%s is empty", path);
    error = take_header(data, layout.header);
    data->decimal_mark = find_decimal_mark(data, layout.separator);
    return error;
}
