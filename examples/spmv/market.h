/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads Matrix Market coordinate files, and keeps their entries as they are stored. */
#ifndef SPMV_MARKET_H
#define SPMV_MARKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum market_field { MARKET_REAL, MARKET_INTEGER, MARKET_COMPLEX, MARKET_PATTERN };
enum market_symmetry { MARKET_GENERAL, MARKET_SYMMETRIC, MARKET_SKEW, MARKET_HERMITIAN };

/* Indices count from 0. An entry of a pattern has the value 1. */
struct market_entry {
    int32_t row, col;
    double real, imaginary;
};

/* Unless the matrix is general, `entries` holds one triangle and the other is implied. */
struct market_matrix {
    enum market_field field;
    enum market_symmetry symmetry;
    int32_t rows, cols;
    size_t count;
    struct market_entry *entries;
};

/* On failure prints "PATH:LINE: cause" on stderr, and leaves nothing to free. */
bool market_read(struct market_matrix *matrix, const char *path);
void market_free(struct market_matrix *matrix);

/* Gives the entry that a stored one implies across the diagonal, if it implies any. */
bool market_mirror(const struct market_matrix *matrix, const struct market_entry *stored,
                   struct market_entry *mirror);

#endif
