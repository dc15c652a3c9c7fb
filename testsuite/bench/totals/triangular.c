/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Row i has i accesses. Half of the rows read `early`, but those are a quarter of the accesses. */
#include "totals.h"

static const long ROWS = 20000, ROUNDS = 6;

enum { ROW_LINE = __LINE__ + 7 };
static OPAQUE double sweep(const double *early, const double *late)
{
    double sum = 0;
    for (long i = 0; i < ROWS; i++) {
        const double *row = i < ROWS / 2 ? early : late;
        for (long j = 0; j < i; j++)
            sum += row[j];
    }
    return sum;
}

static long accesses_before(long row)
{
    return ROUNDS * row * (row - 1) / 2;
}

int main(void)
{
    double *early = make_values(ROWS);
    double *late = make_values(ROWS);

#pragma ear begin
#pragma omp parallel for
    for (long round = 0; round < ROUNDS; round++)
        sweep(early, late);
#pragma ear end

    expect_object("early", accesses_before(ROWS / 2));
    expect_object("late", accesses_before(ROWS) - accesses_before(ROWS / 2));
    expect_line(ROW_LINE, accesses_before(ROWS));
    free(early);
    free(late);
}
