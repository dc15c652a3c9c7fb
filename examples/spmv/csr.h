/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A real matrix in compressed sparse row form. */
#ifndef SPMV_CSR_H
#define SPMV_CSR_H

#include "market.h"

/* Row i is the entries from row_start[i] up to, but not including, row_start[i + 1]. */
struct csr {
    int32_t rows, cols;
    size_t *row_start;
    int32_t *col;
    double *val;
};

/* Both return false when memory runs out, and then leave nothing to free. */

/* Writes out the implied triangle, and keeps the real part of complex values. */
bool csr_from_market(struct csr *m, const struct market_matrix *source);
/* The same square matrix every time: the diagonal, and other columns drawn at random. */
bool csr_generate(struct csr *m, int32_t rows, size_t row_length);

void csr_free(struct csr *m);

#endif
