/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads Matrix Market files, and keeps their entries as they are stored. */
#ifndef SPMV_MARKET_H
#define SPMV_MARKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum market_format { MARKET_COORDINATE, MARKET_ARRAY };
enum market_field { MARKET_REAL, MARKET_INTEGER, MARKET_COMPLEX, MARKET_PATTERN };
enum market_symmetry { MARKET_GENERAL, MARKET_SYMMETRIC, MARKET_SKEW, MARKET_HERMITIAN };

/* The banner's words, in the order of the enumerations. Each list ends with NULL. */
extern const char *const MARKET_FORMATS[], *const MARKET_FIELDS[], *const MARKET_SYMMETRIES[];

/* Indices count from 0. Values stay text, so that no digit is lost: `value` is the offset in the
   matrix's `text` of one string, or of two in a row if the matrix is complex. */
struct market_entry {
    int32_t row, col;
    size_t value;
};

/* Unless the matrix is general, `entries` holds one triangle and the other is implied. */
struct market_matrix {
    enum market_format format;
    enum market_field field;
    enum market_symmetry symmetry;
    int32_t rows, cols;
    size_t count;
    struct market_entry *entries;
    char *text; /* starts with a string of the header's comment lines */
};

/* "-" is standard input. On failure prints "PATH:LINE: cause", and leaves nothing to free. */
bool market_read(struct market_matrix *matrix, const char *path);
void market_free(struct market_matrix *matrix);

/* Whether a stored entry implies another across the diagonal. */
static inline bool market_has_mirror(const struct market_matrix *matrix,
                                     const struct market_entry *entry)
{
    return matrix->symmetry != MARKET_GENERAL && entry->row != entry->col;
}

/* The real part of an entry, or of its mirror. In a pattern it is 1. */
double market_real(const struct market_matrix *matrix, const struct market_entry *entry,
                   bool mirrored);

#endif
