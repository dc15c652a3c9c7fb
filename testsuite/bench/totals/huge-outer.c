/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A nest of four outer iterations. Sampling only the start of each would never see `tail`. */
#include "totals.h"

enum { LENGTH = 4096, OUTER = 4 };
static const long HEAD_READS = 60000000, TAIL_READS = 180000000;

enum { HEAD_LINE = __LINE__ + 7, TAIL_LINE = HEAD_LINE + 2 };
static OPAQUE double sweep(const double *head, const double *tail)
{
    double sum = 0;
#pragma omp for
    for (long i = 0; i < OUTER; i++) {
        for (long j = 0; j < HEAD_READS; j++)
            sum += head[(i + j) % LENGTH];
        for (long j = 0; j < TAIL_READS; j++)
            sum += tail[(i + j) % LENGTH];
    }
    return sum;
}

int main(void)
{
    double *head = make_values(LENGTH);
    double *tail = make_values(LENGTH);

#pragma ear begin
#pragma omp parallel
    sweep(head, tail);
#pragma ear end

    expect_object("head", OUTER * HEAD_READS);
    expect_object("tail", OUTER * TAIL_READS);
    expect_line(HEAD_LINE, OUTER * HEAD_READS);
    expect_line(TAIL_LINE, OUTER * TAIL_READS);
    free(head);
    free(tail);
}
