/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Short loops of constant length with long bodies, as in a block solver, beside a light loop
   and one that makes many accesses at few sites. */
#include "totals.h"

enum { SIDE = 24, BLOCK = 100, LENGTH = 4096 };
static const long STEPS = 1 << 17;

static OPAQUE double read_block(const volatile double *values)
{
    double sum = 0;
#pragma GCC unroll BLOCK
    for (int i = 0; i < BLOCK; i++)
        sum += values[i];
    return sum;
}

int main(void)
{
    double *left = make_values(LENGTH);
    double *right = make_values(LENGTH);
    double *light = make_values(LENGTH);
    double *repeated = make_values(LENGTH);

#pragma ear begin
#pragma omp parallel for
    for (long step = 0; step < STEPS; step++) {
        for (int i = 0; i < SIDE; i++) {
            read_block(left + i);
            read_block(right + i);
            read_block(right + SIDE - i);
        }
        for (int i = 0; i < LENGTH; i++)
            (void)((volatile double *)light)[i];
        for (int row = 0; row < BLOCK; row++)
            for (int i = 0; i < SIDE; i++)
                (void)((volatile double *)repeated)[row + i];
    }
#pragma ear end

    expect_object("left", STEPS * SIDE * BLOCK);
    expect_object("right", STEPS * SIDE * BLOCK * 2);
    expect_object("light", STEPS * LENGTH);
    expect_object("repeated", STEPS * BLOCK * SIDE);
    free(repeated);
    free(left);
    free(right);
    free(light);
}
