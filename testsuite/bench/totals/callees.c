/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Accesses only in callees: one called always, one rarely, and one with a short loop. */
#include "totals.h"

enum { LENGTH = 4096, RUN = 6 };
static const long CALLS = 1 << 28;

enum { ONE_LINE = __LINE__ + 3 };
static OPAQUE double read_one(const double *values, long i)
{
    return values[i];
}

enum { PAIR_LINE = __LINE__ + 3 };
static OPAQUE double read_pair(const double *values, long i)
{
    return values[i] * values[i + 1];
}

enum { RUN_LINE = __LINE__ + 5 };
static OPAQUE double read_run(const double *values, long length)
{
    double sum = 0;
    for (long i = 0; i < length; i++)
        sum += values[i];
    return sum;
}

int main(void)
{
    double *singles = make_values(LENGTH);
    double *pairs = make_values(LENGTH + 1);
    double *runs = make_values(LENGTH + RUN);

#pragma ear begin
#pragma omp parallel for
    for (long call = 0; call < CALLS; call++) {
        read_one(singles, call % LENGTH);
        if (call % 4 == 1)
            read_pair(pairs, call % LENGTH);
        if (call % 8 == 2)
            read_run(runs + call % LENGTH, RUN);
    }
#pragma ear end

    expect_object("singles", CALLS);
    expect_object("pairs", CALLS / 4 * 2);
    expect_object("runs", CALLS / 8 * RUN);
    expect_line(ONE_LINE, CALLS);
    expect_line(PAIR_LINE, CALLS / 4 * 2);
    expect_line(RUN_LINE, CALLS / 8 * RUN);
    free(singles);
    free(pairs);
    free(runs);
}
