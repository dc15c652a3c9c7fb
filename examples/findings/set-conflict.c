/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A column of 64 lines would fit in L1, but rows of 4096 bytes put them all in one set. */
#include "example.h"

#define ROWS 64
#define COLUMNS 1024
#define SWEEPS REPEATS(10000)
#ifdef FIXED
#define PADDING 16
#else
#define PADDING 0
#endif

int main(void)
{
    int(*image)[COLUMNS + PADDING] = allocate(ROWS * sizeof *image);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            image[row][column] = (row + column) % 5;

    double start = omp_get_wtime();
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int column = 0; column < COLUMNS; column++) {
            for (int row = 0; row < ROWS; row++) {
                sum += image[row][column];
                keep_accesses();
            }
        }
    }
    return finish(start, (double)sum);
}
