/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "market.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scanner.h"

const char *const MARKET_FORMATS[] = {"coordinate", "array", NULL};
const char *const MARKET_FIELDS[] = {"real", "integer", "complex", "pattern", NULL};
const char *const MARKET_SYMMETRIES[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                         NULL};

/* The arrays grow with what is really there, whatever the size line promises. */
struct reader {
    struct scanner in;
    struct market_matrix *matrix;
    size_t promised;
    size_t entry_capacity, text_size, text_capacity;
    bool seen_lower, seen_upper;
};

static bool keep_text(struct reader *reader, const char *text, char ending)
{
    size_t length = strlen(text);
    if (reader->text_size + length >= reader->text_capacity) {
        reader->text_capacity = 2 * (reader->text_size + length + 1);
        char *grown = realloc(reader->matrix->text, reader->text_capacity);
        if (!grown)
            return scanner_reject(&reader->in, "out of memory");
        reader->matrix->text = grown;
    }
    memcpy(reader->matrix->text + reader->text_size, text, length + 1);
    reader->text_size += length;
    reader->matrix->text[reader->text_size++] = ending;
    return true;
}

static bool keep_entry(struct reader *reader, const struct market_entry *entry)
{
    struct market_matrix *matrix = reader->matrix;
    if (matrix->count == reader->entry_capacity) {
        reader->entry_capacity = 2 * reader->entry_capacity + 1024;
        struct market_entry *grown =
            reallocarray(matrix->entries, reader->entry_capacity, sizeof *grown);
        if (!grown)
            return scanner_reject(&reader->in, "out of memory");
        matrix->entries = grown;
    }
    matrix->entries[matrix->count++] = *entry;
    return true;
}

static bool read_banner(struct scanner *in, struct market_matrix *matrix)
{
    if (!scanner_next_line(in))
        return scanner_reject_end(in, "%%MatrixMarket");
    /* A printf format turns "%%" into "%", and some published files were written that way. */
    const char *const marks[] = {"%%MatrixMarket", "%MatrixMarket", NULL};
    if (scanner_keyword(in, "%%MatrixMarket, in uncompressed text", marks) < 0 ||
        scanner_keyword(in, "'matrix'", (const char *[]){"matrix", NULL}) < 0)
        return false;
    int format = scanner_keyword(in, "coordinate or array", MARKET_FORMATS);
    if (format < 0)
        return false;
    int field = scanner_keyword(in, "real, integer, complex or pattern", MARKET_FIELDS);
    if (field < 0)
        return false;
    int symmetry =
        scanner_keyword(in, "general, symmetric, skew-symmetric or hermitian", MARKET_SYMMETRIES);
    if (symmetry < 0)
        return false;
    if (field == MARKET_PATTERN && (format == MARKET_ARRAY || symmetry == MARKET_SKEW))
        return scanner_reject(in, "a pattern has no values, so cannot be an array or skew");
    matrix->format = (enum market_format)format;
    matrix->field = (enum market_field)field;
    matrix->symmetry = (enum market_symmetry)symmetry;
    return scanner_line_end(in);
}

/* Stops at the size line. */
static bool read_comments(struct reader *reader)
{
    while (scanner_next_line(&reader->in)) {
        if (*reader->in.unread != '%')
            return keep_text(reader, "", '\0');
        if (!keep_text(reader, reader->in.unread, '\n'))
            return false;
    }
    return scanner_reject_end(&reader->in, "the size line");
}

/* An array lists column after column, each from this row down. */
static int32_t first_array_row(const struct market_matrix *matrix, int32_t col)
{
    return matrix->symmetry == MARKET_GENERAL ? 0 : col + (matrix->symmetry == MARKET_SKEW);
}

static bool read_sizes(struct reader *reader)
{
    struct scanner *in = &reader->in;
    struct market_matrix *matrix = reader->matrix;
    long rows, cols;
    if (!scanner_integer(in, "a number of rows", 1, INT32_MAX, &rows) ||
        !scanner_integer(in, "a number of columns", 1, INT32_MAX, &cols))
        return false;
    long side = rows - first_array_row(matrix, 0);
    long count = matrix->symmetry == MARKET_GENERAL ? rows * cols : side * (side + 1) / 2;
    if (matrix->format == MARKET_COORDINATE &&
        !scanner_integer(in, "a number of entries", 0, PTRDIFF_MAX, &count))
        return false;
    if (matrix->symmetry != MARKET_GENERAL && rows != cols)
        return scanner_reject(in, "a matrix with a symmetry must be square, not %ld x %ld", rows,
                              cols);
    matrix->rows = (int32_t)rows;
    matrix->cols = (int32_t)cols;
    reader->promised = (size_t)count;
    return scanner_line_end(in);
}

/* `entry` holds the previous position, from which an array's next one follows. */
static bool read_position(struct reader *reader, struct market_entry *entry)
{
    const struct market_matrix *matrix = reader->matrix;
    if (matrix->format == MARKET_ARRAY) {
        if (++entry->row == matrix->rows)
            entry->row = first_array_row(matrix, ++entry->col);
        return true;
    }
    long row, col;
    if (!scanner_integer(&reader->in, "a row index", 1, matrix->rows, &row) ||
        !scanner_integer(&reader->in, "a column index", 1, matrix->cols, &col))
        return false;
    entry->row = (int32_t)(row - 1);
    entry->col = (int32_t)(col - 1);
    return true;
}

static bool read_number(struct reader *reader, const struct market_entry *entry, const char *what)
{
    const char *number = scanner_real(&reader->in, what);
    if (!number)
        return false;
    if (reader->matrix->symmetry == MARKET_SKEW && entry->row == entry->col &&
        strtod(number, NULL) != 0)
        return scanner_reject(&reader->in, "the diagonal of a skew-symmetric matrix must be zero");
    return keep_text(reader, number, '\0');
}

/* Either triangle may be the stored one. With both, mirroring would count entries twice. */
static bool check_triangle(struct reader *reader, const struct market_entry *entry)
{
    reader->seen_lower |= entry->row > entry->col;
    reader->seen_upper |= entry->row < entry->col;
    if (reader->matrix->symmetry != MARKET_GENERAL && reader->seen_lower && reader->seen_upper)
        return scanner_reject(&reader->in, "entries on both sides of the diagonal; keep one "
                                           "triangle, or declare the matrix 'general'");
    return true;
}

static bool read_entry(struct reader *reader, struct market_entry *entry)
{
    enum market_field field = reader->matrix->field;
    entry->value = reader->text_size;
    return read_position(reader, entry) &&
           (field == MARKET_PATTERN || read_number(reader, entry, "a finite value")) &&
           (field != MARKET_COMPLEX || read_number(reader, entry, "an imaginary part")) &&
           scanner_line_end(&reader->in) && check_triangle(reader, entry) &&
           keep_entry(reader, entry);
}

static bool read_entries(struct reader *reader)
{
    struct scanner *in = &reader->in;
    const struct market_matrix *matrix = reader->matrix;
    struct market_entry entry = {.row = first_array_row(matrix, 0) - 1};
    while (scanner_next_line(in)) {
        if (*in->unread == '%')
            continue;
        if (matrix->count == reader->promised)
            return scanner_reject(in, "more entries than the %zu of the size line", matrix->count);
        if (!read_entry(reader, &entry))
            return false;
    }
    if (matrix->count == reader->promised && !scanner_failed(in))
        return true;
    char missing[64];
    snprintf(missing, sizeof missing, "entry %zu of %zu", matrix->count + 1, reader->promised);
    return scanner_reject_end(in, missing);
}

bool market_read(struct market_matrix *matrix, const char *path)
{
    *matrix = (struct market_matrix){0};
    struct reader reader = {.matrix = matrix};
    if (!scanner_open(&reader.in, path))
        return false;
    bool ok = read_banner(&reader.in, matrix) && read_comments(&reader) && read_sizes(&reader) &&
              read_entries(&reader);
    scanner_close(&reader.in);
    if (!ok)
        market_free(matrix);
    return ok;
}

void market_free(struct market_matrix *matrix)
{
    free(matrix->entries);
    free(matrix->text);
    *matrix = (struct market_matrix){0};
}

double market_real(const struct market_matrix *matrix, const struct market_entry *entry,
                   bool mirrored)
{
    double value = matrix->field == MARKET_PATTERN ? 1 : strtod(matrix->text + entry->value, NULL);
    return mirrored && matrix->symmetry == MARKET_SKEW ? -value : value;
}
