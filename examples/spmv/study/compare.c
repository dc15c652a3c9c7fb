/* SPDX-License-Identifier: GPL-3.0-or-later */
/* compare A.mtx B.mtx ROWS COLUMNS: succeeds if B times the permuted x is the permuted A x, in
   every element, to within the rounding of a sum taken in another order. */
#include <err.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "examples/spmv/csr.h"
#include "examples/spmv/scanner.h"
#include "viewer/support/containers.h"

static struct csr load(const char *path)
{
    struct market_matrix source;
    struct csr matrix;
    if (!market_read(&source, path) || !csr_from_market(&matrix, &source))
        errx(EXIT_FAILURE, "cannot load %s", path);
    market_free(&source);
    return matrix;
}

static int32_t *read_order(const char *path, int32_t count)
{
    struct scanner in;
    if (!scanner_open(&in, path))
        exit(EXIT_FAILURE);
    int32_t *order = XNEWVEC(int32_t, (size_t)count);
    bool *seen = XCNEWVEC(bool, (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        long index;
        if (!scanner_next_line(&in) || !scanner_integer(&in, "an index", 1, count, &index) ||
            seen[index - 1])
            errx(EXIT_FAILURE, "%s is not a permutation of 1 to %d", path, count);
        seen[index - 1] = true;
        order[i] = (int32_t)index - 1;
    }
    free(seen);
    scanner_close(&in);
    return order;
}

struct sum {
    double value, error_bound;
};

/* x is different in each of A's columns, and `column_order` leads back to those unless NULL. */
static struct sum multiply_row(const struct csr *m, int32_t row, const int32_t *column_order)
{
    struct sum sum = {0};
    double rounding = DBL_EPSILON * (double)(m->row_start[row + 1] - m->row_start[row]);
    for (size_t j = m->row_start[row]; j < m->row_start[row + 1]; j++) {
        double term = m->val[j] * sin(1 + (column_order ? column_order[m->col[j]] : m->col[j]));
        sum.value += term;
        sum.error_bound += rounding * fabs(term);
    }
    return sum;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(2, "usage: compare A.mtx B.mtx ROWS COLUMNS");
    struct csr a = load(argv[1]), b = load(argv[2]);
    if (a.rows != b.rows || a.cols != b.cols)
        errx(EXIT_FAILURE, "the matrices differ in shape");
    int32_t *row_order = read_order(argv[3], a.rows), *column_order = read_order(argv[4], a.cols);
    for (int32_t row = 0; row < b.rows; row++) {
        struct sum before = multiply_row(&a, row_order[row], NULL);
        struct sum after = multiply_row(&b, row, column_order);
        if (fabs(after.value - before.value) > before.error_bound)
            errx(EXIT_FAILURE, "row %d of the product was %.17g, and is %.17g", row_order[row] + 1,
                 before.value, after.value);
    }
    free(row_order);
    free(column_order);
    csr_free(&a);
    csr_free(&b);
    return EXIT_SUCCESS;
}
