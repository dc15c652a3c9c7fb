/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Many rows of three entries, and one as long as all of them together. */
#include "totals.h"

static const long SHORT_ROWS = 100000, SHORT_LENGTH = 3, GIANT_LENGTH = 300000, ROUNDS = 1600;

struct row {
    const double *values;
    long length;
};

enum { ENTRY_LINE = __LINE__ + 7 };
static OPAQUE double sweep(const struct row *rows)
{
    double sum = 0;
    for (long i = 0; i <= SHORT_ROWS; i++) {
        struct row row = rows[i];
        for (long j = 0; j < row.length; j++)
            sum += row.values[j];
    }
    return sum;
}

int main(void)
{
    double *small = make_values(SHORT_ROWS + SHORT_LENGTH);
    double *giant = make_values(GIANT_LENGTH);
    struct row *rows = allocate(SHORT_ROWS + 1, sizeof *rows);
    for (long i = 0; i <= SHORT_ROWS; i++)
        rows[i] = (struct row){small + i, SHORT_LENGTH};
    rows[SHORT_ROWS / 3] = (struct row){giant, GIANT_LENGTH};

#pragma ear begin
#pragma omp parallel for
    for (long round = 0; round < ROUNDS; round++)
        sweep(rows);
#pragma ear end

    expect_object("rows", ROUNDS * (SHORT_ROWS + 1) * 2);
    expect_object("small", ROUNDS * SHORT_ROWS * SHORT_LENGTH);
    expect_object("giant", ROUNDS * GIANT_LENGTH);
    expect_line(ENTRY_LINE, ROUNDS * (SHORT_ROWS * SHORT_LENGTH + GIANT_LENGTH));
    free(small);
    free(giant);
    free(rows);
}
