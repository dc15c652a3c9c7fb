/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Two plain loops of unlike cost per access: a stream, and a gather. */
#include "totals.h"

static const long LENGTH = 1 << 16, ROUNDS = 8000;

enum { STREAM_LINE = __LINE__ + 5 };
static OPAQUE void add(const double *a, const double *b, double *out)
{
#pragma omp for nowait
    for (long i = 0; i < LENGTH; i++)
        out[i] = a[i] + b[i];
}

enum { GATHER_LINE = __LINE__ + 6 };
static OPAQUE double gather(const double *table, const uint32_t *picks)
{
    double sum = 0;
#pragma omp for nowait
    for (long i = 0; i < LENGTH; i++)
        sum += table[picks[i]];
    return sum;
}

int main(void)
{
    double *a = make_values(LENGTH);
    double *b = make_values(LENGTH);
    double *out = make_values(LENGTH);
    uint32_t *picks = allocate(LENGTH, sizeof *picks);
    uint64_t seed = 1;
    for (long i = 0; i < LENGTH; i++)
        picks[i] = random_below(&seed, LENGTH);

#pragma ear begin
#pragma omp parallel
    for (long round = 0; round < ROUNDS; round++) {
        add(a, b, out);
        gather(a, picks);
    }
#pragma ear end

    long iterations = ROUNDS * LENGTH;
    expect_object("a", 2 * iterations);
    expect_object("b", iterations);
    expect_object("out", iterations);
    expect_object("picks", iterations);
    expect_line(STREAM_LINE, 3 * iterations);
    expect_line(GATHER_LINE, 2 * iterations);
    free(a);
    free(b);
    free(out);
    free(picks);
}
