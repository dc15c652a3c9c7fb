/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "market.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t\r\n\f\v";
static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

struct reader {
    const char *path;
    FILE *file;
    size_t line_number;
    char *line;
    size_t line_capacity;
    char *unread; /* the rest of the line */
    size_t entry_capacity;
    bool seen_lower, seen_upper;
};

/* Always returns false, for the caller to pass on. */
__attribute__((format(printf, 2, 3))) static bool reject(const struct reader *reader,
                                                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%zu: ", reader->path, reader->line_number ? reader->line_number : 1);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

/* Moves to the next line that is not blank. */
static bool next_line(struct reader *reader)
{
    while (getline(&reader->line, &reader->line_capacity, reader->file) >= 0) {
        reader->unread = reader->line;
        size_t mark = strlen(BYTE_ORDER_MARK);
        if (++reader->line_number == 1 && strncmp(reader->line, BYTE_ORDER_MARK, mark) == 0)
            reader->unread += mark;
        reader->unread += strspn(reader->unread, BLANKS);
        if (*reader->unread)
            return true;
    }
    return false;
}

static bool next_data_line(struct reader *reader)
{
    while (next_line(reader))
        if (*reader->unread != '%')
            return true;
    return false;
}

/* The empty string at the end of the line. */
static char *next_word(struct reader *reader)
{
    char *word = reader->unread + strspn(reader->unread, BLANKS);
    reader->unread = word + strcspn(word, BLANKS);
    if (*reader->unread)
        *reader->unread++ = '\0';
    return word;
}

static bool reject_word(const struct reader *reader, const char *expected, const char *word)
{
    if (!*word)
        return reject(reader, "expected %s, but the line ends", expected);
    return reject(reader, "expected %s, found '%.40s'", expected, word);
}

static bool reject_end(const struct reader *reader, const char *expected)
{
    if (ferror(reader->file))
        return reject(reader, "%s", strerror(errno));
    return reject(reader, "expected %s, but the file ends", expected);
}

static bool read_line_end(struct reader *reader)
{
    const char *word = next_word(reader);
    return !*word || *word == '%' || reject_word(reader, "the end of the line", word);
}

/* `choices` ends with NULL. Returns the index of the one that was read, or -1. */
static int read_keyword(struct reader *reader, const char *expected, const char *const *choices)
{
    const char *word = next_word(reader);
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(word, choices[i]) == 0)
            return i;
    reject_word(reader, expected, word);
    return -1;
}

static bool read_integer(struct reader *reader, const char *what, long low, long high, long *value)
{
    const char *word = next_word(reader);
    char *end;
    errno = 0;
    *value = strtol(word, &end, 10);
    if (end == word || *end)
        return reject_word(reader, what, word);
    if (errno || *value < low || *value > high)
        return reject(reader, "expected %s from %ld to %ld, found %.40s", what, low, high, word);
    return true;
}

static bool read_real(struct reader *reader, const char *what, double *value)
{
    char *word = next_word(reader);
    char *end;
    *value = strtod(word, &end);
    if (end != word && (*end == 'D' || *end == 'd')) {
        /* Fortran writes 1.5D+03. */
        *end = 'E';
        *value = strtod(word, &end);
    }
    return (end != word && !*end && isfinite(*value)) || reject_word(reader, what, word);
}

static bool read_banner(struct reader *reader, struct market_matrix *matrix)
{
    static const char *const objects[] = {"matrix", NULL};
    static const char *const formats[] = {"coordinate", NULL};
    static const char *const fields[] = {"real", "integer", "complex", "pattern", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             NULL};
    if (!next_line(reader))
        return reject_end(reader, "%%MatrixMarket");
    if (strcasecmp(next_word(reader), "%%MatrixMarket") != 0)
        return reject(reader, "expected %%%%MatrixMarket; the file must be uncompressed text");
    if (read_keyword(reader, "'matrix'", objects) < 0 ||
        read_keyword(reader, "'coordinate' (a sparse matrix)", formats) < 0)
        return false;

    int field = read_keyword(reader, "real, integer, complex or pattern", fields);
    if (field < 0)
        return false;
    int symmetry =
        read_keyword(reader, "general, symmetric, skew-symmetric or hermitian", symmetries);
    if (symmetry < 0)
        return false;
    matrix->field = (enum market_field)field;
    matrix->symmetry = (enum market_symmetry)symmetry;
    return read_line_end(reader);
}

static bool read_sizes(struct reader *reader, struct market_matrix *matrix, size_t *promised)
{
    long rows, cols, count;
    if (!next_data_line(reader))
        return reject_end(reader, "the numbers of rows, columns and entries");
    if (!read_integer(reader, "a number of rows", 1, INT32_MAX, &rows) ||
        !read_integer(reader, "a number of columns", 1, INT32_MAX, &cols) ||
        !read_integer(reader, "a number of entries", 0, PTRDIFF_MAX, &count))
        return false;
    if (matrix->symmetry != MARKET_GENERAL && rows != cols)
        return reject(reader, "a matrix with a symmetry must be square, not %ld x %ld", rows, cols);
    matrix->rows = (int32_t)rows;
    matrix->cols = (int32_t)cols;
    *promised = (size_t)count;
    return read_line_end(reader);
}

static bool read_entry(struct reader *reader, const struct market_matrix *matrix,
                       struct market_entry *entry)
{
    long row, col;
    if (!read_integer(reader, "a row index", 1, matrix->rows, &row) ||
        !read_integer(reader, "a column index", 1, matrix->cols, &col))
        return false;
    *entry = (struct market_entry){.row = (int32_t)(row - 1), .col = (int32_t)(col - 1), .real = 1};
    if (matrix->field != MARKET_PATTERN && !read_real(reader, "a finite value", &entry->real))
        return false;
    if (matrix->field == MARKET_COMPLEX &&
        !read_real(reader, "an imaginary part", &entry->imaginary))
        return false;
    return read_line_end(reader);
}

/* Either triangle may be the stored one. With both, mirroring would count entries twice. */
static bool check_symmetry(struct reader *reader, const struct market_matrix *matrix,
                           const struct market_entry *entry)
{
    reader->seen_lower |= entry->row > entry->col;
    reader->seen_upper |= entry->row < entry->col;
    if (matrix->symmetry != MARKET_GENERAL && reader->seen_lower && reader->seen_upper)
        return reject(reader, "entries on both sides of the diagonal; keep one triangle, or "
                              "declare the matrix 'general'");
    if (matrix->symmetry == MARKET_SKEW && entry->row == entry->col &&
        (entry->real != 0 || entry->imaginary != 0))
        return reject(reader, "the diagonal of a skew-symmetric matrix must be zero");
    return true;
}

/* The array grows with what is really there, whatever the size line promises. */
static bool append(struct reader *reader, struct market_matrix *matrix,
                   const struct market_entry *entry)
{
    if (matrix->count == reader->entry_capacity) {
        reader->entry_capacity = 2 * reader->entry_capacity + 1024;
        struct market_entry *entries =
            reallocarray(matrix->entries, reader->entry_capacity, sizeof *entries);
        if (!entries)
            return reject(reader, "out of memory");
        matrix->entries = entries;
    }
    matrix->entries[matrix->count++] = *entry;
    return true;
}

static bool read_entries(struct reader *reader, struct market_matrix *matrix, size_t promised)
{
    while (next_data_line(reader)) {
        struct market_entry entry;
        if (matrix->count == promised)
            return reject(reader, "more entries than the %zu on the size line", promised);
        if (!read_entry(reader, matrix, &entry) || !check_symmetry(reader, matrix, &entry) ||
            !append(reader, matrix, &entry))
            return false;
    }
    if (matrix->count == promised)
        return true;
    char missing[64];
    snprintf(missing, sizeof missing, "entry %zu of %zu", matrix->count + 1, promised);
    return reject_end(reader, missing);
}

bool market_read(struct market_matrix *matrix, const char *path)
{
    *matrix = (struct market_matrix){0};
    struct reader reader = {.path = path, .file = fopen(path, "r")};
    if (!reader.file) {
        perror(path);
        return false;
    }
    size_t promised = 0;
    bool ok = read_banner(&reader, matrix) && read_sizes(&reader, matrix, &promised) &&
              read_entries(&reader, matrix, promised);
    free(reader.line);
    fclose(reader.file);
    if (!ok)
        market_free(matrix);
    return ok;
}

void market_free(struct market_matrix *matrix)
{
    free(matrix->entries);
    *matrix = (struct market_matrix){0};
}

bool market_mirror(const struct market_matrix *matrix, const struct market_entry *stored,
                   struct market_entry *mirror)
{
    if (matrix->symmetry == MARKET_GENERAL || stored->row == stored->col)
        return false;
    *mirror = (struct market_entry){
        .row = stored->col,
        .col = stored->row,
        .real = matrix->symmetry == MARKET_SKEW ? -stored->real : stored->real,
        .imaginary = matrix->symmetry == MARKET_SYMMETRIC ? stored->imaginary : -stored->imaginary,
    };
    return true;
}
